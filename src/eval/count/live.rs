//! Runs the plans for a growing trace on some of its points.

use super::distinct::Distinct;
use super::earliest::Earliest;
use super::tally::{Counts, Tally};
use crate::eval::exec::{Engine, Portion, Stop};
use crate::eval::plan::{CarryPlan, LiveQuery, Query};
use crate::spec::Var;
use crate::time::{Run, TimeSet};
use crate::trace::CarriedValue;

/// Work that exceeds the budget fails, with the variable at fault if one is known.
type Within<T> = Result<T, Option<Var>>;

impl Engine<'_> {
    /// For each of the questions below.
    pub fn allow(&mut self, steps: u64) {
        self.budget.limit = steps;
    }

    /// The instances at some points, with every episode of violations as an example. A part whose instances have no
    /// point is counted whole.
    pub fn count_within(&mut self, query: &Query, points: Run) -> Within<Counts> {
        let mut tally = Tally::new(Earliest::new(usize::MAX, true), Distinct::new(0));
        self.budget.spent = 0;
        self.forget_slips();
        for (index, part) in query.parts.iter().enumerate() {
            let has_points = part.at_every_point || part.focus.is_some();
            let context = if has_points { TimeSet::range(points.start, points.end) } else { TimeSet::point(0) };
            let any_doubtful = part.any_doubtful.as_ref().map_or(Ok(true), |filter| self.holds(filter, 0));
            if any_doubtful.map_err(Stop::culprit)? {
                tally.add_part(self, query, index, &context, Portion::WHOLE).map_err(Stop::culprit)?;
            }
        }
        let mut counts = tally.counts;
        self.note_slips(query, &mut counts);
        counts.examples = tally.earliest.into_instances(query, &self.bindings.terms);
        Ok(counts)
    }

    pub fn has_witness_within(&mut self, query: &LiveQuery, points: Run) -> Within<bool> {
        self.budget.spent = 0;
        for part in &query.plain.parts {
            let found = match &part.witness_at_point {
                Some(witness) => self.holds_somewhere(witness, points, false),
                None => self.holds(&part.witness, 0),
            };
            if found.map_err(Stop::culprit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The first point from `from` on that a continuation could change, or the end of the clock.
    pub fn first_unsettled(&mut self, query: &LiveQuery, from: u64) -> Within<u64> {
        let end = self.clock().len();
        self.budget.spent = 0;
        let unsettled = self.filter(&query.unsettled, &TimeSet::range(from, end)).map_err(Stop::culprit)?;
        Ok(unsettled.hull().map_or(end, |hull| hull.start))
    }

    /// Whether an instance from `from` on may come to be violated.
    pub fn is_triggered(&mut self, query: &LiveQuery, from: u64) -> bool {
        self.budget.spent = 0;
        !self.filter(&query.trigger, &TimeSet::range(from, self.clock().len())).is_ok_and(|points| points.is_empty())
    }

    /// The bindings to carry at a point.
    pub fn carried(&mut self, plan: &CarryPlan, point: u64) -> Within<Vec<Vec<CarriedValue>>> {
        let mut rows = Vec::new();
        self.budget.spent = 0;
        let flow = self.generate(&plan.values, &TimeSet::point(point), &mut |engine, _| {
            rows.push(
                engine
                    .bindings
                    .each(&plan.vars)
                    .map(|value| CarriedValue::new(value, &engine.bindings.terms))
                    .collect(),
            );
            engine.budget.hold(rows.len())
        });
        flow.map(|()| rows).map_err(Stop::culprit)
    }
}
