//! Equations that do not restrict a variable. They may still give it values that the active domain lacks.

use super::join_order::{PartialJoin, Step};
use super::planner::{Planned, Planner, Range, cost};
use crate::logic::{Id, Node};
use crate::spec::{Comparison, Expr, Relation, Role, Universe, Var};

#[derive(Clone, Copy, PartialEq)]
enum Equations {
    All,
    /// Not `X = Y`, which only hands a value on.
    OfNewValues,
}

impl Planner {
    /// Generates from a part whose equation for `var` waits on an inner variable that nothing restricts. If `var`
    /// itself ran over the active domain, it would miss the values that only the equation gives.
    pub(super) fn through_equation(&mut self, var: Var, join: &PartialJoin) -> Option<Step> {
        join.parts.iter().find_map(|&part| {
            let source = if let Node::Until(_, _, goal) = *self.logic.node(part) { goal } else { part };
            self.defines(source, var, Equations::All).then(|| self.step_from(part, join, vec![part]))?
        })
    }

    /// The same for an equation under `always`, `until` or `forall`. Its part is still to be tested.
    pub(super) fn through_universal_equation(&mut self, var: Var, join: &PartialJoin) -> Option<Step> {
        join.parts.iter().find_map(|&part| {
            let weaker = self.logic.existential_form(part, var)?;
            self.defines(part, var, Equations::All).then(|| self.step_from(weaker, join, Vec::new()))?
        })
    }

    fn step_from(&mut self, id: Id, join: &PartialJoin, settles: Vec<Id>) -> Option<Step> {
        let generator = Planned { cost: cost::EVERY_VALUE, ..self.generator(Range::ActiveDomain, id, &join.bound)? };
        Some(Step { generator, settles, binds: self.logic.free(id) - &join.bound })
    }

    /// A variable that no equation defines, if there is one: an equation may give a value that the trace lacks.
    pub(super) fn least_defined(&mut self, join: &PartialJoin) -> Option<Var> {
        join.wanted.iter().copied().min_by_key(|&var| self.rank(var, join))
    }

    /// The lower it is, the fewer values the variable loses if it comes first.
    fn rank(&mut self, var: Var, join: &PartialJoin) -> u8 {
        let mut definers = |by: Equations| -> Vec<Id> {
            join.parts.iter().copied().filter(|&part| self.defines(part, var, by)).collect()
        };
        let (of_new_values, all) = (definers(Equations::OfNewValues), definers(Equations::All));
        let is_alone = |&part: &Id| self.logic.free(part).difference(&join.bound).eq([&var]);
        if of_new_values.is_empty() {
            if all.is_empty() { 0 } else { 2 }
        } else if all.iter().any(is_alone) {
            1
        } else {
            3
        }
    }

    fn defines(&mut self, id: Id, var: Var, by: Equations) -> bool {
        if !self.logic.free(id).contains(&var) {
            return false;
        }
        match self.logic.node(id).clone() {
            Node::Relation(Relation::Compare(Comparison::Equal), a, b) => {
                [(&a, &b), (&b, &a)].into_iter().any(|(own, other)| {
                    let mut is_matched = false;
                    own.to_pattern().inspect(|pattern| pattern.each_var(&mut |part| is_matched |= part == var));
                    let hands_on = matches!(other, Expr::Var(source) if source.role == Role::Data);
                    is_matched && (by == Equations::All || !hands_on)
                })
            }
            Node::Relation(Relation::In, item, _) => item == Expr::Var(var),
            Node::Member(member, universe) => member == var && !matches!(universe, Universe::Numbers { .. }),
            Node::And(parts) | Node::Or(parts) => parts.into_iter().any(|part| self.defines(part, var, by)),
            Node::Reach(_, body)
            | Node::At(_, body)
            | Node::In(_, body)
            | Node::Exists(_, body)
            | Node::With(_, _, body) => self.defines(body, var, by),
            Node::Until(_, hold, goal) => self.defines(hold, var, by) || self.defines(goal, var, by),
            Node::Not(inner) => {
                // In `forall Y. Y != X => ...` no value is to be gained, and all pairs would be listed.
                let by = if let Node::Exists(..) = self.logic.node(inner) { Equations::OfNewValues } else { by };
                self.logic.existential_form(id, var).is_some_and(|weaker| self.defines(weaker, var, by))
            }
            Node::Bool(_)
            | Node::Atom(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Overrun(_)
            | Node::Call(_)
            | Node::Landmark(_)
            | Node::Across(..) => false,
        }
    }
}
