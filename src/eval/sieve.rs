//! Matching whole atoms, as a simulation holds them.

use super::key::Key;
use super::matcher::Matcher;
use crate::spec::{Arguments, Atom, Pattern};
use crate::term::{Terms, Value, View};

/// An atom's pattern, for matching whole atoms. Its variables are numbered from 0.
#[derive(Clone, Debug)]
pub(super) struct Sieve {
    matcher: Matcher,
    /// A name alone also matches the records of that name.
    bare: Option<Value>,
    pub truth: bool,
    vars: usize,
}

/// Atoms of one name, or of one name and first argument.
pub(super) type Channel = (Value, Value);

impl Sieve {
    /// Also gives the one channel that has all its matches.
    pub fn new(atom: &Atom, terms: &mut Terms) -> (Sieve, Channel) {
        let (text, mut bound) = (atom.name.clone().unwrap_or_default(), Vec::new());
        let name = terms.text(&text);
        let bare = matches!(&atom.args, Arguments::Positional(args) if args.is_empty()).then_some(name);
        let matcher = bare
            .map_or_else(|| Matcher::new(&Pattern::Compound(text, atom.args.clone()), &mut bound, terms), Matcher::Is);
        let first = match &matcher {
            Matcher::Compound(_, args) => {
                if let Matcher::Is(first) = args[0] {
                    first
                } else {
                    Value::MISSING
                }
            }
            _ => Value::MISSING,
        };
        (Sieve { matcher, bare, truth: atom.truth, vars: bound.len() }, (name, first))
    }

    /// The values of the variables, if the atom matches.
    #[inline]
    pub fn sift(&self, atom: Value, terms: &Terms) -> Option<Key> {
        let mut values = Key::missing(self.vars);
        let is_record = |name: Value| matches!(terms.view(atom), View::Compound(own, [first, ..]) if own == name && terms.as_field(*first).is_some());
        (self.matcher.matches(atom, terms, &mut values) || self.bare.is_some_and(is_record)).then_some(values)
    }
}
