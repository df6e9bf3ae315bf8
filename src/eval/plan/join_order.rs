//! Orders the parts of a conjunction: filters as soon as they can run, then the cheapest source of new values.
//!
//! When nothing can give a variable its values, the planner tries a weaker formula that can, then splits a
//! disjunction, and last lets the variable run over the active domain. So every formula has a plan.

use super::planner::{Planned, Planner, Range, cost};
use super::types::{Filter, Generator};
use crate::logic::{Id, Limits, Node, Vars, as_window, overlap};
use crate::optimisation::Optimisation;
use crate::spec::{Comparison, Moment, Role, Var};
use crate::time::Window;

/// How many disjunctions of one conjunction may be split, each of which multiplies the plan.
pub(super) const MAX_SPLITS: usize = 4;

/// A conjunction that is being planned.
#[derive(Clone)]
pub(super) struct PartialJoin {
    /// Those that no step has settled yet.
    pub parts: Vec<Id>,
    pub bound: Vars,
    /// The variables that are still without values.
    pub wanted: Vars,
    steps: Vec<Planned<Generator>>,
    /// Of the first generator, which decides how often the rest runs.
    cost: Option<u32>,
    guarded: Vars,
}

/// A generator that settles some parts of the conjunction and binds some variables.
pub(super) struct Step {
    pub generator: Planned<Generator>,
    pub settles: Vec<Id>,
    pub binds: Vars,
}

impl PartialJoin {
    pub(super) fn take(&mut self, step: Step) {
        self.parts.retain(|part| !step.settles.contains(part));
        self.wanted.retain(|var| !step.binds.contains(var));
        self.bound.extend(step.binds);
        self.cost.get_or_insert(step.generator.cost);
        self.steps.push(step.generator);
    }

    fn finish(mut self) -> Planned<Generator> {
        debug_assert!(self.steps.iter().all(|step| !step.plan.may_repeat()));
        if self.steps.len() == 1 {
            self.steps.remove(0)
        } else {
            Planned::combine(self.steps, self.cost.unwrap_or(0), Generator::Join)
        }
    }
}

impl Planner {
    /// A generator for `wanted` and the formula's other unbound variables, if all of them are range-restricted.
    pub(super) fn join_restricted(&mut self, id: Id, bound: &Vars, wanted: &[Var]) -> Option<Planned<Generator>> {
        let mut join = self.start(id, bound, wanted);
        self.advance(&mut join);
        join.wanted.is_empty().then(|| join.finish())
    }

    /// A generator for `wanted` and the formula's other unbound variables.
    pub fn join_all(&mut self, id: Id, bound: &Vars, wanted: &[Var]) -> Planned<Generator> {
        let join = self.start(id, bound, wanted);
        self.complete(join, MAX_SPLITS)
    }

    /// As [`join_all`](Self::join_all), for all that a property, a quantifier or an aggregate covers.
    pub(super) fn join_scope(&mut self, id: Id, bound: &Vars, wanted: &[Var]) -> Planned<Generator> {
        let join = self.start(id, bound, wanted);
        Optimisation::FieldsAsJoin
            .attempt(|| self.through_fields(&join))
            .unwrap_or_else(|| self.complete(join, MAX_SPLITS))
    }

    pub(super) fn start(&self, id: Id, bound: &Vars, wanted: &[Var]) -> PartialJoin {
        PartialJoin {
            parts: self.logic.conjuncts(id),
            bound: bound.clone(),
            wanted: wanted.iter().chain(self.logic.free(id)).copied().filter(|var| !bound.contains(var)).collect(),
            steps: Vec::new(),
            cost: None,
            guarded: Vars::new(),
        }
    }

    pub(super) fn complete(&mut self, mut join: PartialJoin, splits: usize) -> Planned<Generator> {
        loop {
            self.advance(&mut join);
            let Some(var) = self.least_defined(&join) else { return join.finish() };
            let step = self
                .split(&join, splits)
                .or_else(|| self.through_equation(var, &join))
                .or_else(|| Optimisation::ValuesFromOccasions.attempt(|| self.by_occasions(var, &join, splits)))
                .or_else(|| self.through_universal_equation(var, &join));
            join.take(step.unwrap_or_else(|| over_active_domain(var, self.domain_limits(var, &join))));
        }
    }

    /// Goes as far as it can without the active domain.
    pub(super) fn advance(&mut self, join: &mut PartialJoin) {
        loop {
            let ready: Vec<Id> =
                join.parts.extract_if(.., |part| self.logic.free(*part).is_subset(&join.bound)).collect();
            if !ready.is_empty() {
                join.steps.push(self.cheapest_first(&ready, Filter::And).map(Generator::Filter));
            }
            let cheapest = self.cheapest(join);
            // A guard is preferred to walking all the points of a clock.
            let is_cheap = cheapest.as_ref().is_some_and(|step| step.generator.cost < cost::EVERY_POINT);
            if !is_cheap && self.add_guard(join) {
                continue;
            }
            let Some(mut step) = cheapest else { return };
            let narrowed = || self.narrowed(&step.generator.plan, &join.parts, &join.bound, false);
            if let Some(narrowed) = Optimisation::Limits.attempt(narrowed) {
                step.generator.plan = narrowed.into();
            }
            join.take(step);
        }
    }

    fn cheapest(&mut self, join: &PartialJoin) -> Option<Step> {
        let mut steps = Vec::new();
        for &part in &join.parts {
            if let Some(generator) = self.generator(Range::Restricted, part, &join.bound) {
                steps.push(Step { generator, settles: vec![part], binds: self.logic.free(part) - &join.bound });
            }
        }
        for &var in join.wanted.iter().filter(|var| var.role == Role::Time) {
            steps.push(self.walk(var, join));
        }
        let cheapest = (0..steps.len()).min_by_key(|&position| steps[position].generator.cost)?;
        let step = steps.remove(cheapest);
        Some(self.respelled(step, &steps))
    }

    /// If the step takes its one variable from an equation or a sort, and another part could have given it, that part
    /// must be tried with every spelling. Otherwise the order of the two would change the result.
    fn respelled(&mut self, step: Step, others: &[Step]) -> Step {
        let (&[part], Some(&var), 1) = (&step.settles[..], step.binds.first(), step.binds.len()) else { return step };
        if !self.is_equation(part) || !others.iter().any(|other| other.binds.contains(&var)) {
            return step;
        }
        let respell = self.filter(part).map(|filter| Generator::Respell(var, filter));
        let cost = step.generator.cost;
        Step { generator: Planned::combine(vec![step.generator, respell], cost, Generator::Join), ..step }
    }

    fn is_equation(&self, id: Id) -> bool {
        if let Node::With(_, _, body) = self.logic.node(id) {
            return self.is_equation(*body);
        } else if let Node::Or(parts) = self.logic.node(id) {
            return parts.iter().all(|&part| self.is_equation(part));
        }
        matches!(self.logic.node(id), Node::Relation(..) | Node::Member(..))
    }

    /// Gives a time variable the points at which the parts about it alone hold.
    fn walk(&mut self, var: Var, join: &PartialJoin) -> Step {
        let mut window = Window::EVERYWHERE;
        // Each such part, and what it says of the variable's point.
        let mut local: Vec<(Id, Id)> = Vec::new();
        for &part in &join.parts {
            let unbound_times = self.logic.free(part).difference(&join.bound).filter(|other| other.role == Role::Time);
            if !unbound_times.eq([&var]) {
                continue;
            }
            if let Some((Moment::Now, bound)) = as_window(self.logic.node(part), Moment::Var(var)) {
                window = overlap(window, bound);
            } else if let Some(refocused) = self.logic.refocus(part, var, None) {
                local.push((part, refocused));
            }
        }
        let all = self.logic.and(local.iter().map(|(_, refocused)| *refocused));
        if self.join_restricted(all, &join.bound, &[]).is_none() {
            local.retain(|(_, refocused)| self.generator(Range::Restricted, *refocused, &join.bound).is_some());
        }
        let body = self.logic.and(local.iter().map(|(_, refocused)| *refocused));
        let inner = self.join_all(body, &join.bound, &[]);
        let cost = match self.selectivity(body, &join.bound) {
            _ if window == Window::HERE => cost::EVERY_POINT - 1,
            Some(cost) => cost + 3,
            None => cost::EVERY_POINT + u32::from(window == Window::EVERYWHERE),
        };
        let mut binds = self.logic.free(body) - &join.bound;
        binds.insert(var);
        let generator = Planned { cost, ..inner.map(|inner| Generator::Walk(var, self.slots.span(window), inner)) };
        Step { generator, settles: local.into_iter().map(|(part, _)| part).collect(), binds }
    }

    /// How few points the formula is likely to hold at, if an atom makes them fewer than all.
    fn selectivity(&self, id: Id, bound: &Vars) -> Option<u32> {
        match self.logic.node(id) {
            Node::Atom(_) => Some(if self.logic.free(id).is_disjoint(bound) { cost::UNKEYED } else { cost::KEYED }),
            Node::And(parts) => parts.iter().filter_map(|&part| self.selectivity(part, bound)).min(),
            Node::Or(parts) => parts.iter().try_fold(0, |worst, &part| Some(worst.max(self.selectivity(part, bound)?))),
            Node::Exists(_, body) | Node::Across(_, body) => self.selectivity(*body, bound),
            Node::Landmark(_) => Some(cost::SORT + 5),
            Node::Reach(_, body) => self.selectivity(*body, bound).map(|cost| cost.max(cost::SORT) + 1),
            Node::Order(Comparison::Equal, ..) => Some(cost::ONE_VALUE),
            Node::Bool(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Call(_)
            | Node::Not(_)
            | Node::Until(..)
            | Node::At(..)
            | Node::In(..)
            | Node::With(..) => None,
        }
    }

    /// Adds a part that the others imply, and that can give a variable its values. False if there is none.
    fn add_guard(&mut self, join: &mut PartialJoin) -> bool {
        let open: Vec<Var> =
            join.wanted.difference(&join.guarded).copied().filter(|var| var.role != Role::Time).collect();
        for var in open {
            for part in join.parts.clone() {
                if let Some(guard) = self.logic.guard(part, var, &join.bound)
                    && !join.parts.contains(&guard)
                    && self.generator(Range::Restricted, guard, &join.bound).is_some()
                {
                    join.guarded.insert(var);
                    join.parts.push(guard);
                    return true;
                }
            }
        }
        false
    }

    fn domain_limits(&self, var: Var, join: &PartialJoin) -> Option<Limits> {
        Optimisation::Limits.attempt(|| self.logic.limits(&join.parts, var, &join.bound, &Vars::from([var])))
    }
}

fn over_active_domain(var: Var, limits: Option<Limits>) -> Step {
    let binds = Vars::from([var]);
    let generator = Planned::new(Generator::ActiveDomain(var, limits), cost::EVERY_VALUE).along_with(&binds);
    Step { generator, settles: Vec::new(), binds }
}
