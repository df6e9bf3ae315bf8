//! How variables are declared and referred to.

use super::arithmetic::is_comparison;
use super::scope::{Outcome, Scope};
use super::term::{Form, Term};

/// An entry of a list of variables: `x:S`, `x:S < E` or `E < x:S < E`.
pub(super) struct Entry<'a, 't> {
    pub name: &'a Term<'t>,
    pub sort: &'a Term<'t>,
    /// The whole entry, if it is a comparison.
    pub condition: Option<&'a Term<'t>>,
}

impl<'a, 't> Entry<'a, 't> {
    pub fn of(written: &'a Term<'t>, scope: &Scope<'t>) -> Outcome<Entry<'a, 't>> {
        let mut sides = Vec::new();
        let mut rest = written;
        while let (true, [left, right]) = (is_comparison(rest.shape().0), rest.shape().1) {
            sides.push(left);
            rest = right;
        }
        sides.push(rest);
        let declarations = sides
            .iter()
            .filter_map(|side| if let (":", [name, sort]) = side.shape() { Some((name, sort)) } else { None });
        // In `x:S < y:S`, y may be a variable from further out, written with its sort.
        let is_new = |(name, _): &(&Term<'t>, _)| scope.lookup(name).is_none();
        let chosen = if sides.len() == 3 {
            declarations.clone().find(|(name, _)| sides[1].parts().first() == Some(name))
        } else {
            declarations.clone().find(is_new)
        };
        let (name, sort) = chosen
            .or(declarations.clone().next())
            .ok_or_else(|| written.fault("a variable is declared as `name:sort`"))?;
        Ok(Entry { name, sort, condition: (sides.len() > 1).then_some(written) })
    }

    pub fn text(&self) -> String {
        key(self.name).unwrap_or("x").into()
    }
}

pub(super) fn key<'a>(name: &'a Term<'_>) -> Option<&'a str> {
    match &name.form {
        Form::Name(name) | Form::Variable(name) => Some(name),
        _ => None,
    }
}

pub(super) fn is_named(term: &Term<'_>, name: &str) -> bool {
    let term = if let (":", [inner, _]) = term.shape() { inner } else { term };
    key(term) == Some(name)
}

pub(super) fn mentions(term: &Term<'_>, name: &str) -> bool {
    term.any(&|part| is_named(part, name))
}
