//! Existential quantifiers, moved as far in as they go. A time variable becomes a window where it can, so that
//! classic TTL runs on the same kernels as the temporal operators.

use super::linear::{as_window, overlap};
use super::logic::{Aggregate, Id, Logic, Node, Source};
use crate::spec::{Comparison, Expr, Moment, Pattern, Relation, Role, Var};
use crate::time::Window;

impl Logic {
    pub fn exists(&mut self, mut vars: Vec<Var>, body: Id) -> Id {
        match self.node(body).clone() {
            _ if vars.is_empty() => return body,
            Node::Exists(inner, body) => return self.exists(vars.into_iter().chain(inner).collect(), body),
            Node::Or(branches) => {
                let branches: Vec<Id> = branches.into_iter().map(|branch| self.exists(vars.clone(), branch)).collect();
                return self.or(branches);
            }
            _ => {}
        }
        let mut conjuncts = self.conjuncts(body);
        while let Some((var, others)) = self.remove_one(&vars, &conjuncts) {
            vars.retain(|other| *other != var);
            conjuncts = self.conjuncts(others);
        }
        let (inside, mut outside): (Vec<Id>, Vec<Id>) =
            conjuncts.into_iter().partition(|&part| vars.iter().any(|var| self.free(part).contains(var)));
        if !vars.is_empty() {
            let inside = self.and(inside);
            outside.push(self.add(Node::Exists(vars, inside)));
        }
        self.and(outside)
    }

    /// One of the variables, and the conjunction with that variable quantified inside it.
    fn remove_one(&mut self, vars: &[Var], conjuncts: &[Id]) -> Option<(Var, Id)> {
        // The end of a chain `t < u < v` goes first, since it leaves a shorter chain.
        let mut order: Vec<Var> = vars.iter().rev().copied().collect();
        order.sort_by_cached_key(
            |&var| if var.role == Role::Time { self.neighbours(var, conjuncts) } else { usize::MAX },
        );
        order.into_iter().find_map(|var| {
            let (own, others): (Vec<Id>, Vec<Id>) = conjuncts.iter().partition(|&&part| self.free(part).contains(&var));
            let replaced = match own[..] {
                _ if var.role == Role::Time => self.as_reach(var, &own)?,
                [only] => self.push_inside(var, only)?,
                _ => self.push_into_window(var, &own)?,
            };
            Some((var, self.and(others.into_iter().chain([replaced]))))
        })
    }

    /// How many other points the conjuncts tie `var` to.
    fn neighbours(&self, var: Var, conjuncts: &[Id]) -> usize {
        let own = || conjuncts.iter().filter(|&&part| self.free(part).contains(&var));
        let others = own().flat_map(|&part| self.free(part)).filter(|other| other.role == Role::Time);
        others.collect::<std::collections::BTreeSet<_>>().len() + usize::from(own().any(|&part| self.reads_now(part)))
    }

    /// `exists X. (eventually p(X)) & X > 3` is `eventually exists X. p(X) & X > 3`, which can stop at the first witness.
    fn push_into_window(&mut self, var: Var, own: &[Id]) -> Option<Id> {
        let is_test = |part: &Id| matches!(self.node(*part), Node::Relation(..)) && !self.reads_now(*part);
        let (tests, others): (Vec<Id>, Vec<Id>) = own.iter().copied().partition(is_test);
        let (&[only], true) = (
            others.as_slice(),
            tests.iter().all(|&test| {
                !matches!(self.node(test), Node::Relation(Relation::Compare(Comparison::Equal) | Relation::In, ..))
            }),
        ) else {
            return None;
        };
        let Node::Reach(window, body) = *self.node(only) else { return None };
        let body = self.and([body].into_iter().chain(tests));
        let body = self.exists(vec![var], body);
        Some(self.reach(window, body))
    }

    fn push_inside(&mut self, var: Var, only: Id) -> Option<Id> {
        let inside = |this: &mut Logic, body: Id| this.exists(vec![var], body);
        Some(match self.node(only).clone() {
            Node::Atom(atom) if atom.vars().iter().filter(|other| **other == var).count() == 1 => self
                .add(Node::Atom(atom.map_vars(|other| if other == var { Pattern::Any } else { Pattern::Var(other) }))),
            Node::Or(_) => inside(self, only),
            Node::Reach(window, body) => {
                let body = inside(self, body);
                self.reach(window, body)
            }
            Node::At(moment, body) => {
                let body = inside(self, body);
                self.at(moment, body)
            }
            Node::Until(window, hold, goal) if !self.free(hold).contains(&var) => {
                let goal = inside(self, goal);
                self.add(Node::Until(window, hold, goal))
            }
            _ => return None,
        })
    }

    /// `exists u. u in window(t) & F @ u` is `(reach(window) F) @ t`.
    fn as_reach(&mut self, var: Var, own: &[Id]) -> Option<Id> {
        let bounds: Vec<_> = own.iter().map(|&part| as_window(self.node(part), Moment::Var(var))).collect();
        let anchors = || bounds.iter().flatten().map(|(anchor, _)| *anchor);
        let anchor = anchors().find(|anchor| *anchor == Moment::Now).or(anchors().next()).unwrap_or(Moment::Now);
        let from_anchor =
            |bound: &Option<(Moment, Window)>| bound.filter(|(from, _)| *from == anchor).map(|(_, window)| window);
        let window = bounds.iter().filter_map(from_anchor).fold(Window::EVERYWHERE, overlap);
        let outer = (anchor == Moment::Now && window == Window::HERE).then_some(Moment::Now);
        let mut rest: Vec<Id> =
            own.iter().zip(&bounds).filter(|(_, bound)| from_anchor(bound).is_none()).map(|(&part, _)| part).collect();
        let held = rest
            .iter()
            .enumerate()
            .find_map(|(position, &part)| Some((position, self.held_between(part, anchor, var, window)?)));
        held.inspect(|(position, _)| _ = rest.remove(*position));
        let body: Vec<Id> = rest.into_iter().map(|part| self.refocus(part, var, outer)).collect::<Option<_>>()?;
        let body = self.and(body);
        let reach =
            if let Some((_, hold)) = held { self.until_between(window, hold, body) } else { self.reach(window, body) };
        Some(self.at(anchor, reach))
    }

    /// The formula as it reads when `var` is made the current point, if `var` is then gone from it. `outer` is the
    /// point that was current, if there is a way to name it.
    pub fn refocus(&mut self, id: Id, var: Var, outer: Option<Moment>) -> Option<Id> {
        if !self.free(id).contains(&var) {
            return if self.reads_now(id) { Some(self.at(outer?, id)) } else { Some(id) };
        }
        let outer = if self.reads_now(id) { outer? } else { Moment::Now };
        let moved = |moment: Moment| match moment {
            Moment::Now => outer,
            _ if moment == Moment::Var(var) => Moment::Now,
            other => other,
        };
        let expr = |expr: &Expr| {
            expr.map_leaves(&mut |leaf| if let Expr::Stamp(at) = leaf { Expr::Stamp(moved(*at)) } else { leaf.clone() })
        };
        let all = |this: &mut Logic, parts: &[Id]| {
            parts.iter().map(|&part| this.refocus(part, var, Some(outer))).collect::<Option<Vec<Id>>>()
        };
        Some(match self.node(id).clone() {
            Node::At(Moment::Var(at), body) if at == var => self.refocus(body, var, Some(Moment::Now))?,
            Node::Order(comparison, a, b) => self.add(Node::Order(comparison, moved(a), moved(b))),
            Node::Relation(relation, a, b) => self.relation(relation, expr(&a), expr(&b)),
            Node::And(parts) => all(self, &parts).map(|parts| self.and(parts))?,
            Node::Or(parts) => all(self, &parts).map(|parts| self.or(parts))?,
            Node::Not(body) => all(self, &[body]).map(|body| self.not(body[0]))?,
            Node::Exists(vars, body) => all(self, &[body]).map(|body| self.exists(vars, body[0]))?,
            Node::With(result, Source::Aggregate(aggregate), body) if !aggregate.over_points => {
                let bodies = all(self, &[aggregate.body, body])?;
                self.add(Node::With(result, Source::Aggregate(Aggregate { body: bodies[0], ..aggregate }), bodies[1]))
            }
            _ => return None,
        })
    }
}
