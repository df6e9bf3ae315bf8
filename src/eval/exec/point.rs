//! Filters at a single point. Most bindings of a log are events, and for those no set need be made at all. A window
//! also needs only one point at which its formula holds, so the search starts nearby and stops at the first.

use super::budget::Flow;
use super::engine::{Engine, Facts};
use crate::eval::plan::{Filter, Lookup, Span};
use crate::optimisation::{Optimisation, threshold};
use crate::time::{Run, Runs, TimeSet, push_run};
use std::sync::Arc;

/// After a block of points that took fewer steps than this, the next block is much longer.
const IDLE_STEPS: u64 = 24;

impl Engine<'_> {
    /// An atom in a window, or its negation, is the commonest filter, and is settled here without a call.
    #[inline]
    pub(in crate::eval) fn holds(&mut self, filter: &Filter, point: u64) -> Flow<bool> {
        self.budget.spend(1)?;
        if !Optimisation::SinglePoints.used() {
            return self.holds_as_set(filter, point);
        }
        let (negated, filter) = if let Filter::Not(body) = filter { (true, &**body) } else { (false, filter) };
        let holds = if let Filter::AtomInWindow(span, lookup, _) = filter {
            self.atom_in_window(span, lookup, point)
        } else {
            self.holds_otherwise(filter, point)?
        };
        Ok(holds != negated)
    }

    fn holds_otherwise(&mut self, filter: &Filter, point: u64) -> Flow<bool> {
        match filter {
            // In a trace, the points of an atom without variables are kept as a set.
            Filter::Atom(lookup) if !lookup.keys.is_empty() || matches!(self.facts, Facts::State(_)) => {
                Ok(self.atom_holds(lookup, point))
            }
            Filter::Relation(relation, a, b, _) => Ok(self.bindings.related(*relation, a, b, point, self.clock())),
            Filter::Order(comparison, a, b) => {
                Ok(comparison.accepts(self.point(*a, point).cmp(&self.point(*b, point))))
            }
            Filter::Not(body) => Ok(!self.holds(body, point)?),
            Filter::And(parts) => Ok(!self.any_part_is(false, parts, point)?),
            Filter::Or(parts) => self.any_part_is(true, parts, point),
            Filter::At(moment, body) => self.holds(body, self.point(*moment, point)),
            Filter::Reach(span, body) => {
                if let Some(sight) = self.limited_sight(filter) {
                    return self.sees(&sight, point);
                }
                let seen = self.window(span).seen_from(point, self.clock());
                let looks_back = seen.start < point && seen.end <= point + 1;
                self.holds_somewhere(body, seen, looks_back)
            }
            Filter::Bool(_)
            | Filter::Atom(_)
            | Filter::Member(..)
            | Filter::Overrun(_)
            | Filter::Landmark(_)
            | Filter::AtomInWindow(..)
            | Filter::Until(..)
            | Filter::In(..)
            | Filter::Across(..)
            | Filter::Any(_)
            | Filter::Call(_)
            | Filter::Memoised(..) => self.holds_as_set(filter, point),
        }
    }

    fn holds_as_set(&mut self, filter: &Filter, point: u64) -> Flow<bool> {
        Ok(!self.filter_as_set(filter, &TimeSet::point(point))?.is_empty())
    }

    #[inline]
    fn any_part_is(&mut self, truth: bool, parts: &[Arc<Filter>], point: u64) -> Flow<bool> {
        for part in parts {
            if self.holds(part, point)? == truth {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub(super) fn atom_holds(&mut self, lookup: &Lookup, point: u64) -> bool {
        match &mut self.facts {
            Facts::Trace { .. } => self.atom_within(lookup, Run { start: point, end: point + 1 }),
            Facts::State(state) => {
                let index = state.index(lookup.slot, &lookup.atom, lookup.keys.len(), &mut self.bindings.terms);
                index.has(&self.bindings.key(&lookup.keys))
            }
        }
    }

    fn atom_in_window(&mut self, span: &Span, lookup: &Lookup, point: u64) -> bool {
        let seen = self.window(span).seen_from(point, self.clock());
        self.atom_within(lookup, seen)
    }

    #[inline(always)]
    fn atom_within(&mut self, lookup: &Lookup, run: Run) -> bool {
        let index = self.index(lookup);
        index.meets(&mut index.group(self.bindings.each(&lookup.keys)), run)
    }

    /// Searches `run` in blocks of growing length, from its start or from its end.
    pub(in crate::eval) fn holds_somewhere(&mut self, filter: &Filter, mut run: Run, from_end: bool) -> Flow<bool> {
        let mut length = if Optimisation::NearestWitness.used() { threshold(32, 1) } else { u64::MAX };
        while run.start < run.end {
            let block = run.split_off(length, from_end);
            let before = self.budget.spent;
            if !self.filter(filter, &block)?.is_empty() {
                return Ok(true);
            }
            let was_idle = self.budget.spent - before < IDLE_STEPS;
            length = length.saturating_mul(if was_idle { threshold(256, 3) } else { threshold(4, 2) });
        }
        Ok(false)
    }

    /// A merge of the points of the context with the rows of the atom.
    pub(super) fn atom_in_each_window(&mut self, span: &Span, lookup: &Lookup, context: &TimeSet) -> TimeSet {
        let index = self.index(lookup);
        let window = self.window(span);
        let clock = self.clock();
        let mut rows = index.group(self.bindings.each(&lookup.keys));
        let mut runs = Runs::new();
        for point in context.points() {
            if index.meets(&mut rows, window.seen_from(point, clock)) {
                push_run(&mut runs, point, point + 1);
            }
        }
        TimeSet::from_runs(runs)
    }
}
