//! Miniscoping: each existential quantifier moves as far in as it goes, so that few variables have values at once.

use super::node::{Id, Node};
use super::store::Logic;
use crate::optimisation::Optimisation;
use crate::spec::{Comparison, Pattern, Relation, Role, Var};
use std::collections::BTreeSet;

impl Logic {
    pub fn exists(&mut self, mut vars: Vec<Var>, body: Id) -> Id {
        if vars.is_empty() {
            return body;
        }
        // exists X. exists Y. F  =  exists X, Y. F
        if let Node::Exists(inner, body) = self.node(body).clone() {
            vars.extend(inner);
            return self.exists(vars, body);
        }
        // exists X. F | G  =  (exists X. F) | (exists X. G)
        if let Node::Or(branches) = self.node(body).clone() {
            let branches: Vec<Id> = branches.into_iter().map(|branch| self.exists(vars.clone(), branch)).collect();
            return self.or(branches);
        }
        let mut conjuncts = self.conjuncts(body);
        while let Some((var, without_var)) = self.eliminate_one(&vars, &conjuncts) {
            vars.retain(|other| *other != var);
            conjuncts = self.conjuncts(without_var);
        }
        // exists X. F & G(X)  =  F & exists X. G(X)
        let (inside, mut outside): (Vec<Id>, Vec<Id>) =
            conjuncts.into_iter().partition(|&part| vars.iter().any(|var| self.free(part).contains(var)));
        if !vars.is_empty() {
            let inside = self.and(inside);
            outside.push(self.add(Node::Exists(vars, inside)));
        }
        self.and(outside)
    }

    /// One of the variables, and the conjunction with that variable quantified inside it.
    fn eliminate_one(&mut self, vars: &[Var], conjuncts: &[Id]) -> Option<(Var, Id)> {
        // The end of a chain `t < u < v` goes first, since it leaves a shorter chain.
        let mut order: Vec<Var> = vars.iter().rev().copied().collect();
        order.sort_by_cached_key(
            |&var| if var.role == Role::Time { self.neighbours(var, conjuncts) } else { usize::MAX },
        );
        for var in order {
            let (own, mut others): (Vec<Id>, Vec<Id>) =
                conjuncts.iter().partition(|&&part| self.free(part).contains(&var));
            let replacement = if var.role == Role::Time {
                Optimisation::TimeVariablesAsWindows.attempt(|| self.as_reach(var, &own))
            } else if let [only] = own[..] {
                Optimisation::Miniscoping.attempt(|| self.push_inside(var, only))
            } else {
                Optimisation::ComparisonsIntoWindows.attempt(|| self.push_into_window(var, &own))
            };
            if let Some(replacement) = replacement {
                others.push(replacement);
                return Some((var, self.and(others)));
            }
        }
        None
    }

    /// How many points the conjuncts tie `var` to, itself included.
    fn neighbours(&self, var: Var, conjuncts: &[Id]) -> usize {
        let own: Vec<Id> = conjuncts.iter().copied().filter(|&part| self.free(part).contains(&var)).collect();
        let times: BTreeSet<&Var> =
            own.iter().flat_map(|&part| self.free(part)).filter(|other| other.role == Role::Time).collect();
        times.len() + usize::from(own.iter().any(|&part| self.reads_now(part)))
    }

    /// `exists X. (reach(W) F) & X > 3  =  reach(W) exists X. F & X > 3`, which can stop at the first witness.
    fn push_into_window(&mut self, var: Var, own: &[Id]) -> Option<Id> {
        let is_comparison = |part: &Id| self.is_comparison(*part);
        let (comparisons, others): (Vec<Id>, Vec<Id>) = own.iter().copied().partition(is_comparison);
        // An equation gives the variable its value outside, and the window then needs only a lookup.
        let gives_values = |part: &Id| {
            matches!(self.node(*part), Node::Relation(Relation::Compare(Comparison::Equal) | Relation::In, ..))
        };
        if comparisons.iter().any(gives_values) {
            return None;
        }
        let [only] = others[..] else { return None };
        let Node::Reach(window, body) = *self.node(only) else { return None };
        let body = self.and([body].into_iter().chain(comparisons));
        let body = self.exists(vec![var], body);
        Some(self.reach(window, body))
    }

    /// `exists var. only`, if the quantifier can move inside.
    fn push_inside(&mut self, var: Var, only: Id) -> Option<Id> {
        match self.node(only).clone() {
            // exists X. p(X)  =  p(_)
            Node::Atom(atom) if atom.vars().iter().filter(|other| **other == var).count() == 1 => {
                let open = atom.map_vars(|other| if other == var { Pattern::Any } else { Pattern::Var(other) });
                Some(self.add(Node::Atom(open)))
            }
            Node::Or(_) => Some(self.exists(vec![var], only)),
            // exists X. reach(W) F  =  reach(W) exists X. F
            Node::Reach(window, body) => {
                let body = self.exists(vec![var], body);
                Some(self.reach(window, body))
            }
            // exists X. F @ t  =  (exists X. F) @ t
            Node::At(moment, body) => {
                let body = self.exists(vec![var], body);
                Some(self.at(moment, body))
            }
            // exists X. F until G(X)  =  F until exists X. G(X)
            Node::Until(window, hold, goal) if !self.free(hold).contains(&var) => {
                let goal = self.exists(vec![var], goal);
                Some(self.add(Node::Until(window, hold, goal)))
            }
            Node::Bool(_)
            | Node::Atom(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Call(_)
            | Node::Landmark(_)
            | Node::Not(_)
            | Node::And(_)
            | Node::Until(..)
            | Node::In(..)
            | Node::Across(..)
            | Node::Exists(..)
            | Node::With(..) => None,
        }
    }
}
