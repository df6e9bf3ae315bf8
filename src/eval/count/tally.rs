//! The count of one property's instances, as far as it has come.

use super::distinct::Distinct;
use super::earliest::Earliest;
use super::example::Instance;
use crate::eval::exec::{Engine, Flow, Portion, Slips};
use crate::eval::plan::Query;
use crate::time::TimeSet;

#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    pub violations: u128,
    pub pending: u128,
    /// Whether some instance is true and not idle. It is not looked for when there is a violation.
    pub witnessed: bool,
    /// The earliest violations.
    pub examples: Vec<Instance>,
    /// For each binding that is violated: its earliest violation, and how many it has. `None` if they are more than were wanted.
    pub distinct: Option<Vec<(Instance, u128)>>,
    pub slips: Slips,
}

/// What counting may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// The steps of one property.
    pub budget: u64,
    pub threads: usize,
    pub chunk_rows: usize,
    /// Whether consecutive violations with the same bindings make one example.
    pub episodes: bool,
    /// Up to how many bindings the violations are counted for each.
    pub distinct: usize,
}

/// A query, and how many of its earliest violations are wanted.
pub(super) type Request<'q> = (&'q Query, usize);

pub(super) struct Tally {
    pub counts: Counts,
    pub earliest: Earliest,
    pub distinct: Distinct,
    pub steps: u64,
    /// The parts that have been counted.
    pub done: Vec<usize>,
}

impl Tally {
    pub fn new(earliest: Earliest, distinct: Distinct) -> Tally {
        Tally { counts: Counts::default(), earliest, distinct, steps: 0, done: Vec::new() }
    }

    /// Adds the instances of one part, at the points of `context`.
    pub fn add_part(
        &mut self,
        engine: &mut Engine<'_>,
        query: &Query,
        index: usize,
        context: &TimeSet,
        portion: Portion,
    ) -> Flow {
        let part = &query.parts[index];
        for awaited in part.awaited.iter().filter(|_| portion.number == 0) {
            engine.generate(awaited, context, &mut |_, points| {
                self.counts.pending += u128::from(points.len());
                Ok(())
            })?;
        }
        engine.budget.runs_to_the_end = true;
        let flow = engine.generate_all(&part.doubtful, context, portion, &mut |engine, doubtful| {
            let all = doubtful.len();
            let violated = match &part.violated {
                Some(filter) => engine.filter(filter, &doubtful)?,
                None => doubtful,
            };
            self.counts.violations += u128::from(violated.len());
            self.counts.pending += u128::from(all - violated.len());
            self.distinct.offer(engine, index, part, &violated)?;
            self.earliest.offer(engine, index, part, &violated)
        });
        engine.budget.runs_to_the_end = false;
        flow
    }
}
