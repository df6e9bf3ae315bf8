//! Atoms and times as they read in a sentence.

use crate::spec::{Arguments, Atom, Pattern};
use crate::term::{Number, RECORD, Term, quoted_if_needed};
use crate::trace::Trace;

/// The most characters of a formula or atom that a sentence quotes.
const LONGEST_QUOTE: usize = 240;

/// As the trace writes it.
pub(crate) fn time_text(trace: &Trace, point: u64) -> String {
    trace.date(point).unwrap_or_else(|| trace.clock.stamp(point).to_string())
}

pub(super) fn shortened(text: &str) -> String {
    crate::error::shortened(text, LONGEST_QUOTE)
}

/// `3 steps`, or `90 s` in a dated log.
pub(crate) fn length_text(trace: &Trace, length: Number) -> String {
    match trace.date(0) {
        Some(_) => {
            match length.over(Number::from(86_400u64)).filter(|days| *days == days.floor() && *days > Number::ONE) {
                Some(days) => format!("{days} days"),
                None => format!("{length} s"),
            }
        }
        None if trace.clock.step() != Number::ONE => length.to_string(),
        None if length == Number::ONE => "1 step".into(),
        None => format!("{length} steps"),
    }
}

fn pattern_text(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Any | Pattern::Var(_) | Pattern::Test(..) => "_".into(),
        Pattern::Const(term) => term.to_string(),
        Pattern::List(items) => format!("[{}]", items.iter().map(pattern_text).collect::<Vec<_>>().join(", ")),
        Pattern::Compound(name, args) => call_text(name, args),
    }
}

fn call_text(name: &str, args: &Arguments) -> String {
    let field = |(field, pattern): &(String, Pattern)| match pattern {
        Pattern::Test(comparison, limit) => format!("{} {} {limit}", quoted_if_needed(field), comparison.symbol()),
        Pattern::Any | Pattern::Const(_) | Pattern::Var(_) | Pattern::List(_) | Pattern::Compound(..) => {
            format!("{}: {}", quoted_if_needed(field), pattern_text(pattern))
        }
    };
    let args: Vec<String> = match args {
        Arguments::Positional(args) => args.iter().map(pattern_text).collect(),
        Arguments::Named(fields) => fields.iter().map(field).collect(),
    };
    if args.is_empty() {
        quoted_if_needed(name).into()
    } else {
        format!("{}({})", quoted_if_needed(name), args.join(", "))
    }
}

pub(super) fn atom_text(atom: &Atom) -> String {
    format!("{}{}", if atom.truth { "" } else { "~" }, pattern_label(atom))
}

/// With `_` for each variable, and no sign of its truth value.
pub(super) fn pattern_label(atom: &Atom) -> String {
    call_text(atom.name.as_deref().unwrap_or(RECORD), &atom.args)
}

/// The one term that the atom matches, if it has no variable or wildcard.
pub(super) fn ground(atom: &Atom) -> Option<Term> {
    fn call(name: &str, args: &Arguments) -> Option<Term> {
        let args: Vec<Term> = match args {
            Arguments::Positional(args) => args.iter().map(term).collect::<Option<_>>()?,
            Arguments::Named(fields) => {
                fields.iter().map(|(field, value)| Some(Term::field(field, term(value)?))).collect::<Option<_>>()?
            }
        };
        Some(if args.is_empty() { Term::text(name) } else { Term::Compound(name.into(), args) })
    }
    fn term(pattern: &Pattern) -> Option<Term> {
        match pattern {
            Pattern::Const(term) => Some(term.clone()),
            Pattern::List(items) => items.iter().map(term).collect::<Option<_>>().map(Term::List),
            Pattern::Compound(name, args) => call(name, args),
            Pattern::Any | Pattern::Var(_) | Pattern::Test(..) => None,
        }
    }
    call(atom.name.as_deref().unwrap_or(RECORD), &atom.args)
}
