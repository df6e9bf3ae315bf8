//! The members of finite sorts, and the combinations of values that a list of variables takes.

use super::arithmetic::{holds, number};
use super::entry::Entry;
use super::scope::{MAX_PARTS, Scope};
use super::term::{Form, Outcome, Term};
use crate::term::Number;

/// The most combinations that a list of variables is expanded to.
pub(super) const MAX_COMBINATIONS: usize = 1_000_000;

pub(super) fn is_infinite(sort: &Term<'_>) -> bool {
    matches!(sort.shape(), ("integer" | "INTEGER" | "real" | "REAL", []))
}

impl<'t> Scope<'t> {
    /// The members of a finite sort, which must be resolved.
    pub fn members(&mut self, sort: &Term<'t>) -> Outcome<Vec<Term<'t>>> {
        if let ("between", [low, high]) = sort.shape() {
            let bound = |bound: Number| bound.to_i64().ok_or_else(|| sort.fault("this range is too large"));
            let range = bound(number(low)?.ceiling())?..=bound(number(high)?.floor())?;
            self.charge(sort, range.size_hint().0.min(MAX_PARTS + 1))?;
            return Ok(range.map(|member| Term::leaf(Form::Number(member.into()), sort.span)).collect());
        }
        let mut members = Vec::new();
        let mut defined = false;
        let outer = std::mem::take(&mut self.names);
        let definitions: Vec<_> =
            self.sorts.iter().filter(|(head, _)| head.shape().0 == sort.shape().0).cloned().collect();
        let found = definitions.iter().try_for_each(|(head, elements)| {
            self.names.clear();
            if self.match_head(head, sort) {
                defined = true;
                let elements = self.lookup(elements).unwrap_or(elements).clone();
                elements
                    .list()?
                    .iter()
                    .try_for_each(|element| self.deeper(element, 1, |this| this.add_members(element, &mut members)))?;
            }
            Ok(())
        });
        self.names = outer;
        let problem = if is_infinite(sort) {
            "this sort is infinite, and a finite one is needed here"
        } else {
            "this sort is not defined"
        };
        found.and_then(|()| if defined { Ok(members) } else { Err(sort.fault(problem)) })
    }

    fn add_members(&mut self, element: &Term<'t>, members: &mut Vec<Term<'t>>) -> Outcome<()> {
        fn declarations<'t>(term: &Term<'t>, scope: &Scope<'t>, found: &mut Vec<Term<'t>>) {
            match term.shape() {
                (":", [name, _]) => {
                    found.extend((scope.lookup(name).is_none() && !found.contains(term)).then(|| term.clone()))
                }
                _ => term.parts().iter().for_each(|part| declarations(part, scope, found)),
            }
        }
        if let ("SUBSORT", [sort]) = element.shape() {
            let sort = self.sort(sort)?;
            members.extend(self.members(&sort)?);
            return Ok(());
        }
        let mut variables = Vec::new();
        declarations(element, self, &mut variables);
        self.each_combination(&variables, &mut |this| this.resolve(element).map(|member| members.push(member)))
    }

    /// A sort with its arguments resolved. Its own name is never a constant or a variable.
    pub fn sort(&mut self, sort: &Term<'t>) -> Outcome<Term<'t>> {
        sort.map(|argument| self.resolve(argument))
    }

    /// Calls `visit` with the variables bound to each combination of values that meets their conditions, the last changing fastest.
    pub fn each_combination(
        &mut self,
        entries: &[Term<'t>],
        visit: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let Some((first, rest)) = entries.split_first() else { return visit(self) };
        let entry = Entry::of(first, self)?;
        let sort = self.sort(entry.sort)?;
        self.members(&sort)?.into_iter().try_for_each(|member| {
            self.names.push((entry.text(), member));
            let admitted = entry.condition.map_or(Ok(true), |condition| holds(&self.value(condition)?));
            let visited = admitted.and_then(|admitted| {
                if admitted { self.deeper(first, 1, |this| this.each_combination(rest, visit)) } else { Ok(()) }
            });
            self.names.pop();
            visited
        })
    }
}
