//! Counts the instances of properties: in chunks where that can be done, and else on the whole trace, in portions if it is long.

use super::chunked::count_in_chunks;
use super::distinct::Distinct;
use super::earliest::Earliest;
use super::portions::count_in_portions;
use super::tally::{Counts, Request, Resources, Tally};
use crate::eval::exec::{Engine, Flow, Portion, Stop};
use crate::eval::plan::Query;
use crate::optimisation::count_steps;
use crate::spec::Var;
use crate::time::TimeSet;

impl Engine<'_> {
    /// A query that exceeds the budget fails, with the variable at fault if one is known.
    pub fn count(&mut self, requests: &[Request<'_>], resources: Resources) -> Vec<Result<Counts, Option<Var>>> {
        self.budget.limit = resources.budget;
        let mut tallies: Vec<Flow<Tally>> = requests
            .iter()
            .map(|&(_, examples)| {
                Ok(Tally::new(Earliest::new(examples, resources.episodes), Distinct::new(resources.distinct)))
            })
            .collect();
        if !self.scope.is_between_traces() && self.bindings.intervals.is_empty() {
            count_in_chunks(self, requests, resources, &mut tallies);
        }
        let finish = |(&(query, _), tally): (&Request<'_>, Flow<Tally>)| {
            let counts = tally.and_then(|tally| self.finish(query, tally, resources));
            count_steps(self.budget.spent);
            counts.map_err(Stop::culprit)
        };
        requests.iter().zip(tallies).map(finish).collect()
    }

    /// Counts the parts that are left, and looks for a witness.
    fn finish(&mut self, query: &Query, mut tally: Tally, resources: Resources) -> Flow<Counts> {
        self.budget.spent = tally.steps;
        self.forget_slips();
        for (index, part) in query.parts.iter().enumerate() {
            if tally.done.contains(&index) {
                continue;
            }
            if let Some(any_doubtful) = &part.any_doubtful
                && !self.holds(any_doubtful, 0)?
            {
                continue;
            }
            let context =
                if part.at_every_point || part.focus.is_some() { self.everywhere() } else { TimeSet::point(0) };
            if !count_in_portions(self, query, index, resources, &mut tally)? {
                tally.add_part(self, query, index, &context, Portion::WHOLE)?;
            }
        }

        let mut counts = tally.counts;
        self.note_slips(query, &mut counts);
        counts.witnessed = counts.violations == 0 && (counts.witnessed || self.has_witness(query)?);
        counts.examples = tally.earliest.into_instances(query, &self.bindings.terms);
        counts.distinct = tally.distinct.into_instances(query, &self.bindings.terms);
        Ok(counts)
    }

    pub(super) fn forget_slips(&mut self) {
        self.bindings.take_slips();
    }

    /// Adds what the engine has met since then that draws a warning.
    pub(super) fn note_slips(&mut self, query: &Query, counts: &mut Counts) {
        let slips = &mut counts.slips;
        slips.extend(self.bindings.take_slips());
        // A variable that no atom supplies meets all the texts of the trace, and a story's terms mix kinds freely.
        let is_telling = query.unsupplied.is_empty();
        slips.bad_regex.take_if(|_| !is_telling);
        slips.type_mismatch.take_if(|_| !is_telling || self.trace().log.is_none());
    }

    fn has_witness(&mut self, query: &Query) -> Flow<bool> {
        for part in &query.parts {
            if self.holds(&part.witness, 0)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
