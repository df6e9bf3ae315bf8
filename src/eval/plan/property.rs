//! A property as plans.

use super::planner::{Planned, Planner};
use super::types::{Filter, Generator};
use crate::logic::{Horizon, Id, Node, Reading, Translator, Vars};
use crate::optimisation::Optimisation;
use crate::spec::{Moment, Part, Property, Role, Var};
use crate::time::Window;
use std::sync::Arc;

/// Compiles properties so that they share indexes and common subformulas. An engine runs the plans of one compiler.
#[derive(Debug, Default)]
pub(crate) struct Compiler {
    pub(in crate::eval) planner: Planner,
}

#[derive(Debug)]
pub(crate) struct Query {
    pub(in crate::eval) parts: Vec<PartPlan>,
    /// The variables that range over the active domain, where that can affect the counts.
    pub unrestricted: Vec<Var>,
    /// Those of them that no atom would restrict even if the trace went on.
    pub unsupplied: Vec<Var>,
}

/// An instance is *doubtful* unless it is surely true: it is then either violated or pending.
#[derive(Clone, Debug)]
pub(crate) struct PartPlan {
    pub vars: Vec<Var>,
    /// The time variable that is evaluated as a set of points, in the place of the current point.
    pub focus: Option<Var>,
    pub at_every_point: bool,
    /// Whether there is any doubtful instance, where that is far cheaper to find out than which they are.
    pub any_doubtful: Option<Arc<Filter>>,
    pub doubtful: Arc<Generator>,
    /// Which of the doubtful instances are violated, unless all are.
    pub violated: Option<Arc<Filter>>,
    /// Further instances, all of which are pending. One that is so only because a later point could give some variables
    /// their values comes once, without those variables.
    pub awaited: Vec<Arc<Generator>>,
    /// Whether some instance is true and not idle.
    pub witness: Arc<Filter>,
    /// Whether there is such an instance at a point.
    pub witness_at_point: Option<Arc<Filter>>,
    /// How far it reads from a point, if it can be checked in chunks.
    pub horizon: Option<Horizon>,
}

/// The formulas of a part whose instances are counted.
#[derive(Clone, Copy)]
pub(super) struct Counted {
    pub focus: Option<Var>,
    pub doubtful: Id,
    pub violated: Id,
    /// Whether a doubtful instance can be pending.
    pub may_be_open: bool,
    pub witness: Id,
}

impl Compiler {
    pub fn compile(&mut self, property: &Property, complete: bool) -> Query {
        let reading = if complete { Reading::Complete } else { Reading::Surely };
        let mut unrestricted = Vars::new();
        let parts = property.parts.iter().map(|part| self.planner.part(part, reading, &mut unrestricted)).collect();
        let mut unsupplied = unrestricted.clone();
        if !complete && !unrestricted.is_empty() {
            let mut in_whole_story = Vars::new();
            for part in &property.parts {
                self.planner.part(part, Reading::Complete, &mut in_whole_story);
            }
            unsupplied = &unsupplied & &in_whole_story;
        }
        Query { parts, unrestricted: unrestricted.into_iter().collect(), unsupplied: unsupplied.into_iter().collect() }
    }
}

impl Planner {
    fn part(&mut self, part: &Part, reading: Reading, unrestricted: &mut Vars) -> PartPlan {
        let (counted, any_doubtful) = self.counted(part, reading);
        self.part_plan(part, counted, any_doubtful, unrestricted)
    }

    /// With [`PartPlan::any_doubtful`].
    pub(super) fn counted(&mut self, part: &Part, reading: Reading) -> (Counted, Option<Arc<Filter>>) {
        let vars: Vec<Var> = part.binders.iter().map(|binder| binder.var).collect();
        let times: Vec<Var> = vars.iter().copied().filter(|var| var.role == Role::Time).collect();

        let mut translator = Translator::new(&mut self.logic, &[]);
        let possibly_false = translator.negation(&part.body, reading.flipped());
        let surely_false = translator.negation(&part.body, reading);
        let doubtful = translator.sorted(&part.binders, possibly_false);
        let witness = translator.witness(part, reading);
        // With several points to an instance, there can be far more instances than points.
        let has_several_points = times.len() + usize::from(part.at_every_point) > 1;
        let some_doubtful = has_several_points.then(|| translator.some_instance(part, possibly_false));
        let any_doubtful = Optimisation::AnyDoubtful.attempt(|| self.filter_without_walk(some_doubtful?));

        let mut counted = Counted {
            focus: None,
            doubtful,
            violated: surely_false,
            may_be_open: possibly_false != surely_false,
            witness,
        };
        if !part.at_every_point {
            if any_doubtful.is_some() && times.len() == vars.len() {
                counted.doubtful =
                    Optimisation::SemiJoin.attempt(|| self.semi_join(doubtful, &times)).unwrap_or(doubtful);
            }
            counted = Optimisation::Focus.attempt(|| self.focused(counted, &times)).unwrap_or(counted);
        }
        (counted, any_doubtful)
    }

    pub(super) fn part_plan(
        &mut self,
        part: &Part,
        counted: Counted,
        any_doubtful: Option<Arc<Filter>>,
        unrestricted: &mut Vars,
    ) -> PartPlan {
        let vars: Vec<Var> = part.binders.iter().map(|binder| binder.var).collect();
        let witness = counted.witness;
        let witness_at_point = if part.at_every_point
            && let Node::Reach(Window::EVERYWHERE, body) = *self.logic.node(witness)
        {
            Some(body)
        } else {
            None
        };
        let wanted: Vec<Var> = vars.iter().copied().filter(|var| Some(*var) != counted.focus).collect();
        let mut doubtful = self.join_scope(counted.doubtful, &Vars::new(), &wanted);
        let mut settled = counted.doubtful;
        let mut awaited = Vec::new();
        if counted.may_be_open
            && wanted.iter().any(|var| doubtful.unrestricted.contains(var))
            && let Some((formula, known, later)) = self.apart_from_awaited(counted, &wanted)
        {
            unrestricted.extend(later.iter().flat_map(|later| &later.unrestricted));
            (settled, doubtful, awaited) = (formula, known, later.into_iter().map(|later| later.plan).collect());
        }
        let violated = counted.may_be_open.then(|| self.filter_of_rest(counted.violated, settled));
        unrestricted.extend(&doubtful.unrestricted);
        unrestricted.extend(violated.iter().flat_map(|filter| &filter.unrestricted));

        let can_be_chunked = (part.at_every_point || counted.focus.is_some())
            && any_doubtful.is_none()
            && awaited.iter().all(|awaited| starts_from_rows(awaited) == Some(true))
            && doubtful.unrestricted.is_empty()
            && starts_from_rows(&doubtful.plan) == Some(true);
        let read = [counted.doubtful, counted.violated].into_iter().chain(witness_at_point);
        PartPlan {
            vars,
            focus: counted.focus,
            at_every_point: part.at_every_point,
            horizon: if can_be_chunked { Horizon::new(&self.logic, read) } else { None },
            any_doubtful,
            doubtful: doubtful.plan,
            awaited,
            violated: violated.map(|filter| filter.plan),
            witness: self.filter(witness).plan,
            witness_at_point: witness_at_point.map(|id| self.filter(id).plan),
        }
    }

    /// For where `settled` is known to hold.
    fn filter_of_rest(&mut self, id: Id, settled: Id) -> Planned<Filter> {
        let settled = self.logic.conjuncts(settled);
        let rest: Vec<Id> = self.logic.conjuncts(id).into_iter().filter(|part| !settled.contains(part)).collect();
        let rest = self.logic.and(rest);
        self.filter(rest)
    }

    /// Splits the doubtful instances D, where only the missing future leaves the variables Y without values. With G for the
    /// atoms that give Y its values in a violation, the generators are those of `D & G` and of `exists Y. D & !G`.
    fn apart_from_awaited(
        &mut self,
        counted: Counted,
        wanted: &[Var],
    ) -> Option<(Id, Planned<Generator>, Vec<Planned<Generator>>)> {
        let mut awaited: Vec<Var> = Vec::new();
        let mut others = wanted.to_vec();
        loop {
            let rest = self.logic.exists(awaited.clone(), counted.doubtful);
            let unrestricted = self.join_all(rest, &Vars::new(), &others).unrestricted;
            let count = awaited.len();
            awaited.extend(others.extract_if(.., |var| unrestricted.contains(var)));
            if awaited.len() == count {
                break;
            }
        }
        let bound: Vars = others.iter().copied().collect();
        let all: Vars = wanted.iter().copied().collect();
        let guards: Vec<Id> =
            awaited.iter().filter_map(|&var| self.logic.guard(counted.violated, var, &bound)).collect();
        let guards = Some(self.logic.and(guards)).filter(|guards| !self.logic.rebinds(*guards, &all));
        let (guard, (formula, known)) = guards
            .into_iter()
            .chain([counted.violated])
            .find_map(|guard| Some((guard, self.restricted_instances(&[counted.doubtful, guard], wanted)?)))?;
        // A violation implies its guard, and saying so leaves only the points near the end of the trace.
        let unviolated = self.logic.not(counted.violated);
        let later = [counted.doubtful, unviolated, self.logic.not(guard)];
        let later = self.logic.and(later);
        let later = self.logic.without_settled_choices(later);
        let later = self.logic.exists(awaited.clone(), later);
        let later = self.join_all(later, &Vars::new(), &others);
        // The guards of several variables would pair the values of each with those of the others.
        if awaited.len() > 1
            && let Some((formula, violated)) = self.restricted_instances(&[counted.violated, counted.doubtful], wanted)
            && let Some((_, pending)) = self.restricted_instances(&[counted.doubtful, unviolated, guard], wanted)
        {
            return Some((formula, violated, vec![pending, later]));
        }
        Some((formula, known, vec![later]))
    }

    /// A conjunction and its generator, unless some of `wanted` would run over the active domain.
    fn restricted_instances(&mut self, parts: &[Id], wanted: &[Var]) -> Option<(Id, Planned<Generator>)> {
        let formula = self.logic.and(parts.iter().copied());
        let formula = self.logic.without_settled_choices(formula);
        let generator = self.join_scope(formula, &Vars::new(), wanted);
        wanted.iter().all(|var| !generator.unrestricted.contains(var)).then_some((formula, generator))
    }

    /// Unless it would walk over points or over the active domain.
    fn filter_without_walk(&mut self, id: Id) -> Option<Arc<Filter>> {
        if self.walks_points(id) {
            return None;
        }
        let filter = self.filter(id);
        filter.unrestricted.is_empty().then_some(filter.plan)
    }

    /// `F(t, u, v)  =  F(t, u, v) & exists u, v. F(t, u, v)`, so that `t` walks only over the points from which the
    /// others can still be found.
    fn semi_join(&mut self, doubtful: Id, times: &[Var]) -> Option<Id> {
        let others_exist = self.logic.exists(times[1..].to_vec(), doubtful);
        (!self.walks_points(others_exist)).then(|| self.logic.and([doubtful, others_exist]))
    }

    /// Makes one time variable the current point, so that its values are counted as sets. The part itself is read at
    /// the first point.
    fn focused(&mut self, counted: Counted, times: &[Var]) -> Option<Counted> {
        times.iter().rev().find_map(|&var| {
            let doubtful = self.logic.refocus(counted.doubtful, var, Some(Moment::First))?;
            let violated = self.logic.refocus(counted.violated, var, Some(Moment::First))?;
            Some(Counted { focus: Some(var), doubtful, violated, ..counted })
        })
    }

    /// Whether a time variable of the formula's outer quantifiers is left, which no window took the place of.
    fn walks_points(&self, id: Id) -> bool {
        match self.logic.node(id) {
            Node::Exists(vars, body) => vars.iter().any(|var| var.role == Role::Time) || self.walks_points(*body),
            Node::And(parts) | Node::Or(parts) => parts.iter().any(|&part| self.walks_points(part)),
            Node::Reach(_, body) | Node::At(_, body) => self.walks_points(*body),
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
            | Node::Until(..)
            | Node::In(..)
            | Node::Across(..)
            | Node::With(..) => false,
        }
    }
}

/// Whether the generator gets its first values from an atom, so that it does less in a smaller context. `None` if it
/// gets no values at all.
fn starts_from_rows(generator: &Generator) -> Option<bool> {
    match generator {
        Generator::Filter(_) | Generator::Respell(..) => None,
        Generator::Atom(..) => Some(true),
        Generator::Join(steps) => steps.iter().find_map(|step| starts_from_rows(step)),
        Generator::Or(branches) => Some(branches.iter().all(|branch| starts_from_rows(branch) == Some(true))),
        Generator::Distinct(_, body) | Generator::Kept(_, _, body) | Generator::Reach(_, body) => {
            starts_from_rows(body)
        }
        Generator::Match { .. }
        | Generator::Member(..)
        | Generator::ActiveDomain(..)
        | Generator::With(..)
        | Generator::Until(..)
        | Generator::At(..)
        | Generator::In(..)
        | Generator::Across(..)
        | Generator::Call(_)
        | Generator::Walk(..) => Some(false),
    }
}
