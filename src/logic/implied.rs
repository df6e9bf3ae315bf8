//! Rewrites of a conjunction that follow from its other parts.

use super::node::{Id, Node, Vars};
use super::store::Logic;
use crate::spec::Var;

impl Logic {
    /// `F & (F | G) = F` and `!F & (F | G) = !F & G`
    pub fn without_settled_choices(&mut self, id: Id) -> Id {
        let parts = self.conjuncts(id);
        let mut kept = Vec::new();
        for &part in &parts {
            let Node::Or(branches) = self.node(part).clone() else {
                kept.push(part);
                continue;
            };
            if !branches.iter().any(|branch| parts.contains(branch)) {
                let open: Vec<Id> = branches.into_iter().filter(|&branch| !parts.contains(&self.not(branch))).collect();
                kept.push(self.or(open));
            }
        }
        let simpler = self.and(kept);
        if simpler == id { id } else { self.without_settled_choices(simpler) }
    }

    /// For `!reach(W) (P & !Q(X))`, where P needs no new value: `!reach(W) P | reach(W) (P & Q'(X))`, with Q' the guard
    /// of Q, or Q itself if it is a `since` that binds X. "Whenever P, Q(X)" leaves X free only if P never comes.
    pub fn cases_of(&mut self, id: Id, var: Var, bound: &Vars) -> Option<Id> {
        let Node::Not(inner) = *self.node(id) else { return None };
        let Node::Reach(window, exception) = *self.node(inner) else { return None };
        let (occasion, lapse): (Vec<Id>, Vec<Id>) =
            self.conjuncts(exception).into_iter().partition(|&part| self.free(part).is_subset(bound));
        if occasion.is_empty() {
            return None;
        }
        let (occasion, lapse) = (self.and(occasion), self.and(lapse));
        let demand = self.not(lapse);
        let guard = self.guard(demand, var, bound).filter(|guard| !self.rebinds(*guard, self.free(id)))?;
        let is_own_guard = matches!(self.node(demand), Node::Until(_, _, goal) if matches!(self.node(*goal), Node::Atom(_)) && self.free(*goal).contains(&var))
            && self.free(demand).iter().all(|other| *other == var || bound.contains(other));
        let met = [occasion, if is_own_guard { demand } else { guard }];
        let (met, ever) = (self.and(met), self.reach(window, occasion));
        let cases = [self.not(ever), self.reach(window, met)];
        Some(self.or(cases))
    }
}
