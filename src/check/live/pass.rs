//! One pass of the engine over a piece: settles what it can of each property, and finds the violations to report.

use super::ledger::Ledger;
use super::setup::Setup;
use super::violation::Violation;
use crate::check::checklist::Checklist;
use crate::check::describe::{Describer, counterexample};
use crate::check::examine::over_budget;
use crate::check::failures::Failure;
use crate::error::Result;
use crate::eval::{Counts, Engine, Instance, Query};
use crate::explain::{Explanation, time_text};
use crate::read::Backlog;
use crate::spec::Var;
use crate::time::Run;
use crate::trace::Trace;

/// A longer episode is reported as one violation, and not point by point.
const LONGEST_LISTED: u64 = 1_000;

/// Whether more of the log may come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The log is over, and is judged as `verify` does.
    Ended,
    /// It is not, so what more of it could mend is pending.
    SoFar,
}

pub(super) struct Pass<'a, 't> {
    setup: &'a Setup,
    pub backlog: &'a Backlog,
    pub engine: Engine<'t>,
    describer: Describer<'a, 't>,
    /// How many points of the run lie before the first that this piece has as it was.
    points_gone: u64,
    /// The first point that is kept with all its records, if some have been forgotten.
    whole_from: Option<u64>,
    /// How many more violations of the property at hand get an explanation, beside those that the report shows.
    pub explanations: usize,
    /// Each with the index of its property.
    pub found: Vec<(usize, Violation)>,
}

impl<'a, 't> Pass<'a, 't> {
    pub fn new(
        setup: &'a Setup,
        checklist: &'a Checklist<'a>,
        backlog: &'a Backlog,
        trace: &'t Trace,
        (points_gone, whole_from): (u64, Option<u64>),
    ) -> Self {
        let mut engine = Engine::new(std::slice::from_ref(trace), checklist.spec.slots + 1);
        engine.heed(&checklist.settings.interrupt);
        engine.allow(checklist.settings.budget(trace.facts()));
        let partitions = setup.evaluated.iter().flat_map(|&index| &checklist.spec.properties[index].uses.partitions);
        partitions.for_each(|partition| engine.cut(partition));
        let describer = Describer::new(checklist, Some(trace.name()));
        Pass { setup, backlog, engine, describer, points_gone, whole_from, explanations: 0, found: Vec::new() }
    }

    /// The answer of the engine about the query at this position, or the error that it exceeds the budget.
    pub fn within<T>(&self, position: usize, answer: Result<T, Option<Var>>) -> Result<T> {
        let (given, trace) = (&self.setup.given, self.engine.trace());
        given.settings.interrupt.check()?;
        let property = &given.spec.properties[self.setup.evaluated[position]];
        answer.map_err(|var| {
            over_budget(&given.spec, property, Some(trace.name()), given.settings.budget(trace.facts()), var).into()
        })
    }

    fn count(&mut self, position: usize, query: &Query, points: Run) -> Result<Counts> {
        let counts =
            if points.start < points.end { self.engine.count_within(query, points) } else { Ok(Counts::default()) };
        self.within(position, counts)
    }

    /// `from` is the first point that the ledger does not have. Gives the first that it has not afterwards.
    pub fn advance(&mut self, position: usize, ledger: &mut Ledger, from: u64, ending: Option<Ending>) -> Result<u64> {
        let (query, trace) = (&self.setup.plans.queries[position], self.engine.trace());
        let end = trace.points();
        let unsettled = if ending == Some(Ending::Ended) { Ok(end) } else { self.engine.first_unsettled(query, from) };
        let unsettled = self.within(position, unsettled)?;
        let (settled, rest) = (Run { start: from, end: unsettled }, Run { start: unsettled, end });

        let counts = self.count(position, &query.plain, settled)?;
        self.take(position, &counts, ledger, true);
        let mut is_undecided = false;
        if ending.is_some() || !self.setup.given.is_quiet {
            let mut certain = self.count(position, &query.certain, rest)?;
            if ending.is_some() {
                let all = self.count(position, &query.plain, rest)?;
                is_undecided = all.violations > certain.violations;
                certain.pending = (all.violations + all.pending).saturating_sub(certain.violations);
            }
            self.take(position, &certain, ledger, ending.is_some());
        }
        let tested = Run { start: from, end: if ending.is_some() { end } else { unsettled } };
        if is_undecided {
            // The story as it stands breaks the property, so that is open however many instances are true.
            ledger.counts.witnessed = false;
        } else if !ledger.counts.witnessed && ledger.counts.violations == 0 && tested.start < tested.end {
            let witnessed = self.engine.has_witness_within(query, tested);
            ledger.counts.witnessed = self.within(position, witnessed)?;
        }
        if let Some(last) = unsettled.checked_sub(1).map(|point| trace.mark(point)) {
            ledger.settled = Some(last);
            ledger.reported.retain(|(_, marks, _)| marks.iter().any(|mark| *mark > last));
        }
        Ok(unsettled)
    }

    /// The instances from `from` on that are violated or pending, and have not been reported.
    pub fn undecided(&mut self, position: usize, ledger: &mut Ledger, from: u64) -> Result<()> {
        let points = Run { start: from, end: self.engine.trace().points() };
        let counts = self.count(position, &self.setup.plans.queries[position].doubtful, points)?;
        counts.examples.iter().for_each(|instance| self.report(position, instance, None, ledger, true));
        Ok(())
    }

    /// With `is_final`, these violations will not be found again.
    fn take(&mut self, position: usize, counts: &Counts, ledger: &mut Ledger, is_final: bool) {
        let (index, trace) = (self.setup.evaluated[position], self.engine.trace());
        if is_final {
            ledger.add_counts(counts);
        }
        for instance in &counts.examples {
            let mut failure =
                Failure { violations: instance.length.into(), ..self.describer.failure(trace, index, instance) };
            let is_first_new = self.setup.given.settings.baseline.is_some() && self.explanations > 0;
            if is_final && !failure.known && (ledger.wants_example() || is_first_new) {
                failure.example.explanation = self.explain(position, instance);
            }
            if is_final {
                ledger.add_episode(instance.part, self.points_gone.wrapping_add(instance.point), &failure);
            }
            if !failure.known && !self.setup.given.is_quiet {
                self.report(position, instance, failure.example.explanation, ledger, is_final);
            }
        }
    }

    fn report(
        &mut self,
        position: usize,
        episode: &Instance,
        mut explanation: Option<Box<Explanation>>,
        ledger: &mut Ledger,
        is_final: bool,
    ) {
        let (index, trace) = (self.setup.evaluated[position], self.engine.trace());
        let property = &self.setup.given.spec.properties[index];
        let (count, length) = if episode.length > LONGEST_LISTED { (1, episode.length) } else { (episode.length, 1) };
        let mut is_first = true;
        for point in episode.point..episode.point + count {
            let instance = Instance { point, length, ..episode.clone() };
            let mut example = counterexample(property, &instance, trace);
            if !is_final || !ledger.reported.is_empty() {
                let own_point = property.parts[instance.part].at_every_point.then_some(point);
                let marks = instance.given_points().chain(own_point).map(|point| trace.mark(point)).collect();
                let key = (instance.part, marks, example.bindings.clone());
                if if is_final { ledger.reported.contains(&key) } else { !ledger.reported.insert(key) } {
                    explanation = None;
                    continue;
                }
            }
            example.explanation = explanation.take();
            if std::mem::take(&mut is_first) && self.explanations > 0 {
                self.explanations -= 1;
                example.explanation = example.explanation.or_else(|| self.explain(position, &instance));
            }
            self.found.push((index, Violation::new(&property.name, Some(trace.name()), example)));
        }
    }

    fn explain(&mut self, position: usize, instance: &Instance) -> Option<Box<Explanation>> {
        let mut explanation = self.describer.explain(&self.engine, self.setup.evaluated[position], instance)?;
        explanation.facts.iter_mut().for_each(|fact| fact.line = self.backlog.number(fact.line));
        if let Some(first) = self.whole_from {
            // What it says of the whole trace, it knows only of this piece.
            (explanation.nearest_miss, explanation.facts) =
                (None, explanation.facts.into_iter().filter(|fact| !fact.near_miss).collect());
            if self.setup.plans.queries[position].is_carried {
                let first = time_text(self.engine.trace(), first);
                explanation.reasons.push(format!(
                    "(the records before {first} count for the verdict, but are no longer at hand to explain it)"
                ));
            }
        }
        Some(explanation)
    }
}
