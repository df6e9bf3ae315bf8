//! Range restriction: weaker formulas that can give a variable its values, where the formula itself can only test them.

use super::node::{Id, Node, Source, Vars};
use super::store::Logic;
use crate::spec::{AggregateOp, Comparison, Expr, Moment, Pattern, Relation, Var};
use crate::term::Number;
use crate::time::Window;

impl Logic {
    /// A formula that `id` implies, built from its atoms, whose only unbound variable is `var`. Below, F' is F's guard.
    pub fn guard(&mut self, id: Id, var: Var, bound: &Vars) -> Option<Id> {
        if !self.free(id).contains(&var) {
            return None;
        }
        match self.node(id).clone() {
            // p(X, Y)  =>  p(X, _)
            Node::Atom(atom) => {
                let kept = |other: Var| {
                    if other == var || bound.contains(&other) { Pattern::Var(other) } else { Pattern::Any }
                };
                Some(self.add(Node::Atom(atom.map_vars(kept))))
            }
            // p(X, Y)  =>  exists Y. p(X, Y)
            Node::Call(_) => {
                let others = self.free(id).iter().copied().filter(|other| *other != var && !bound.contains(other));
                Some(self.exists(others.collect(), id))
            }
            // F & G  =>  F'
            Node::And(parts) => parts.into_iter().find_map(|part| self.guard(part, var, bound)),
            // F | G  =>  F' | G'
            Node::Or(parts) => {
                let guards: Vec<Id> =
                    parts.into_iter().map(|part| self.guard(part, var, bound)).collect::<Option<_>>()?;
                Some(self.or(guards))
            }
            Node::Across(trace, body) => {
                let guard = self.guard(body, var, bound)?;
                Some(self.add(Node::Across(trace, guard)))
            }
            Node::Reach(window, body) => self.guard_within(window, body, var, bound),
            // F @ t  =>  reach(EVERYWHERE) F', while t has no value
            Node::At(Moment::Var(at), body) if !bound.contains(&at) => {
                self.guard_within(Window::EVERYWHERE, body, var, bound)
            }
            Node::At(moment, body) => {
                let guard = self.guard(body, var, bound)?;
                Some(self.at(moment, guard))
            }
            // F until(W) G  =>  reach(W) G', and => F' if G cannot come at once
            Node::Until(window, hold, goal) => match self.guard_within(window, goal, var, bound) {
                None if window.excludes_own_point() => self.guard(hold, var, bound),
                guard => guard,
            },
            // !reach(W) F  =>  (!F)', if W holds the current point
            Node::Not(inner) => {
                let Node::Reach(window, exception) = *self.node(inner) else { return None };
                if !window.holds_own_point() {
                    return None;
                }
                let throughout = self.not(exception);
                // An equation has no atom to be guarded by, and gives the variable its value itself.
                let is_alone = self.free(throughout).iter().all(|other| *other == var || bound.contains(other));
                self.guard(throughout, var, bound)
                    .or((is_alone && self.is_equation_for(throughout, var)).then_some(throughout))
            }
            // count(Y where F) > 0  =>  F'
            Node::With(result, Source::Aggregate(aggregate), body)
                if self.fails_on_nothing(body, result, aggregate.op) =>
            {
                let window = if aggregate.op == AggregateOp::Duration { Window::HERE } else { aggregate.window() };
                self.guard_within(window, aggregate.body, var, bound)
                    .or_else(|| self.guard_apart(body, result, var, bound))
            }
            Node::With(result, _, body) => self.guard_apart(body, result, var, bound),
            Node::Exists(_, body) => self.guard(body, var, bound),
            Node::Bool(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Landmark(_)
            | Node::In(..) => None,
        }
    }

    /// For a formula that needs something of `var` at all points or for all values: one that it implies, and that needs it for some.
    pub fn existential_form(&mut self, id: Id, var: Var) -> Option<Id> {
        // F until(W) G  =>  F, unless G comes at once
        if let Node::Until(window, hold, goal) = *self.node(id) {
            return Some(if window.excludes_own_point() { hold } else { self.or([hold, goal]) });
        }
        let Node::Not(inner) = *self.node(id) else { return None };
        if let Node::Until(window, _, goal) = *self.node(inner) {
            // !(F until(W) G)  =>  !G, if W holds the current point
            window.holds_own_point().then(|| self.not(goal))
        } else if let Node::Reach(window, exception) = *self.node(inner) {
            // !reach(W) !F  =>  reach(W) F, unless W is empty
            let (demand, truth) = (self.not(exception), self.boolean(true));
            let has_point = if window.holds_own_point() { truth } else { self.reach(window, truth) };
            let cases = [self.reach(window, demand), self.not(has_point)];
            Some(self.or(cases))
        } else if let Node::Exists(vars, exception) = self.node(inner).clone() {
            // !exists Y. P & !F  =>  exists Y. P & F, unless there is no P
            let (lapse, occasion): (Vec<Id>, Vec<Id>) =
                self.conjuncts(exception).into_iter().partition(|&part| self.free(part).contains(&var));
            let (lapse, occasion) = (self.and(lapse), self.and(occasion));
            let met = [occasion, self.not(lapse)];
            let (met, some) = (self.and(met), self.exists(vars.clone(), occasion));
            let cases = [self.exists(vars, met), self.not(some)];
            Some(self.or(cases))
        } else {
            None
        }
    }

    fn is_equation_for(&self, id: Id, var: Var) -> bool {
        if let Node::With(_, _, body) = self.node(id) {
            return self.is_equation_for(*body, var);
        }
        matches!(self.node(id), Node::Relation(Relation::Compare(Comparison::Equal), a, b) if [a, b].contains(&&Expr::Var(var)))
    }

    /// Whether running a guard would overwrite one of these variables, which the guard of a call may quantify.
    pub fn rebinds(&self, guard: Id, vars: &Vars) -> bool {
        let node = self.node(guard);
        matches!(node, Node::Exists(own, _) if own.iter().any(|var| vars.contains(var)))
            || node.children().into_iter().any(|child| self.rebinds(child, vars))
    }

    /// `reach(W) F  =>  reach(W) F'`
    fn guard_within(&mut self, window: Window, body: Id, var: Var, bound: &Vars) -> Option<Id> {
        let guard = self.guard(body, var, bound)?;
        Some(self.reach(window, guard))
    }

    /// A guard that can stand outside the `with` that gives `result` its value.
    fn guard_apart(&mut self, body: Id, result: Var, var: Var, bound: &Vars) -> Option<Id> {
        self.guard(body, var, bound).filter(|guard| !self.free(*guard).contains(&result))
    }

    /// Whether the formula is false when `result` has no value.
    fn needs_value(&self, id: Id, result: Var) -> bool {
        match self.node(id) {
            _ if !self.free(id).contains(&result) => false,
            Node::Relation(..) | Node::Match(..) | Node::Atom(_) | Node::Call(_) => true,
            Node::And(parts) => parts.iter().any(|&part| self.needs_value(part, result)),
            Node::Or(parts) => parts.iter().all(|&part| self.needs_value(part, result)),
            Node::With(_, _, body) | Node::Exists(_, body) | Node::Reach(_, body) | Node::At(_, body) => {
                self.needs_value(*body, result)
            }
            Node::Bool(_)
            | Node::Order(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Landmark(_)
            | Node::Not(_)
            | Node::Until(..)
            | Node::In(..)
            | Node::Across(..) => false,
        }
    }

    /// Whether `body` is false when `result` is the aggregate of no bindings.
    fn fails_on_nothing(&self, body: Id, result: Var, op: AggregateOp) -> bool {
        if !op.starts_at_zero() {
            return self.needs_value(body, result);
        }
        let (negated, relation) = if let Node::Not(inner) = *self.node(body) { (true, inner) } else { (false, body) };
        let Node::Relation(Relation::Compare(comparison), a, b) = self.node(relation) else { return false };
        let (comparison, other) = if *a == Expr::Var(result) {
            (*comparison, b)
        } else if *b == Expr::Var(result) {
            (comparison.swapped(), a)
        } else {
            return false;
        };
        let limit = other.as_const().and_then(|term| term.as_number());
        limit.is_some_and(|limit| comparison.accepts(Number::ZERO.cmp(&limit)) == negated)
    }
}
