//! Tests at a single point. Most bindings of a log are events, and for those no set need be made at all. A window
//! also needs only one point at which its formula holds, so the search starts nearby and stops at the first.

use super::engine::{Engine, Flow, Sink};
use super::plan::{Lookup, Span, Test};
use crate::time::{Run, Runs, TimeSet, push_run};
use smallvec::SmallVec;

/// A window is searched in stretches, of which the first has this many points.
const FIRST_STRETCH: u64 = 32;
/// After a stretch that took fewer steps than this, the next is much longer.
const IDLE_STEPS: u64 = 24;

impl<'t> Engine<'t> {
    /// The commonest tests are settled here, without a call.
    #[inline(always)]
    pub(super) fn holds(&mut self, test: &Test, point: u64) -> Flow<bool> {
        self.spend(1)?;
        let (negated, test) = if let Test::Not(body) = test { (true, &**body) } else { (false, test) };
        let holds = match test {
            Test::Seen(span, lookup, _) => self.atom_seen(span, lookup, point),
            _ => self.holds_otherwise(test, point)?,
        };
        Ok(holds != negated)
    }

    fn holds_otherwise(&mut self, test: &Test, point: u64) -> Flow<bool> {
        Ok(match test {
            Test::Atom(lookup) if self.state.is_some() => self.state_has(lookup),
            Test::Atom(lookup) if !lookup.keys.is_empty() => {
                self.atom_within(lookup, Run { start: point, end: point + 1 })
            }
            Test::Relation(relation, a, b, _) => self.values.related(*relation, a, b, &self.stamps(point)),
            Test::Order(comparison, a, b) => comparison.accepts(self.point(*a, point).cmp(&self.point(*b, point))),
            Test::Not(body) => !self.holds(body, point)?,
            Test::And(parts) | Test::Or(parts) => {
                let deciding = matches!(test, Test::Or(_));
                for part in parts {
                    if self.holds(part, point)? == deciding {
                        return Ok(deciding);
                    }
                }
                !deciding
            }
            Test::At(moment, body) => self.holds(body, self.point(*moment, point))?,
            Test::Reach(span, body) => {
                let seen = self.window(span)[1].seers_of_point(point, self.clock());
                self.somewhere(body, seen, seen.end <= point + 1 && seen.start < point)?
            }
            _ => !self.test_as_set(test, &TimeSet::point(point))?.is_empty(),
        })
    }

    fn atom_seen(&mut self, span: &Span, lookup: &Lookup, point: u64) -> bool {
        let seen = self.window(span)[1].seers_of_point(point, self.clock());
        self.atom_within(lookup, seen)
    }

    /// Each binding for which an atom is true in the window of `point`.
    pub(super) fn search_seen(&mut self, span: &Span, lookup: &Lookup, point: u64, sink: Sink<'_, 't>) -> Flow {
        let (seen, mut rows) = (self.window(span)[1].seers_of_point(point, self.clock()), SmallVec::new());
        if seen.start >= seen.end {
            return Ok(());
        }
        let index = self.index(lookup);
        self.rows_by_binding(&index, lookup, &TimeSet::range(seen.start, seen.end), seen, &mut rows)?;
        for same in rows.chunk_by(|a, b| index.compare_free(*a, *b).is_eq()) {
            self.bind_row(&lookup.free, &index, lookup.keys.len(), same[0] as usize);
            self.spend(1)?;
            sink(self, TimeSet::point(point))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn atom_within(&mut self, lookup: &Lookup, run: Run) -> bool {
        let index = self.index(lookup);
        index.meets(&mut index.group(lookup.keys.iter().map(|&key| self.get(key))), run)
    }

    pub(super) fn somewhere(&mut self, test: &Test, mut rest: Run, backwards: bool) -> Flow<bool> {
        let mut length = FIRST_STRETCH;
        while rest.start < rest.end {
            let (taken, before) = (length.min(rest.end - rest.start), self.work);
            let stretch = if backwards {
                TimeSet::range(rest.end - taken, rest.end)
            } else {
                TimeSet::range(rest.start, rest.start + taken)
            };
            if !self.test(test, &stretch)?.is_empty() {
                return Ok(true);
            }
            if backwards {
                rest.end -= taken
            } else {
                rest.start += taken
            }
            length = length.saturating_mul(if self.work - before < IDLE_STEPS { 256 } else { 4 });
        }
        Ok(false)
    }

    /// Goes along the points of the context and the rows of the atom together.
    pub(super) fn windowed_atom_at_each(&mut self, span: &Span, lookup: &Lookup, context: &TimeSet) -> TimeSet {
        let (index, window, clock, mut runs) = (self.index(lookup), self.window(span), self.clock(), Runs::new());
        let mut rows = index.group(lookup.keys.iter().map(|&key| self.get(key)));
        for point in context.points() {
            if index.meets(&mut rows, window[1].seers_of_point(point, clock)) {
                push_run(&mut runs, point, point + 1);
            }
        }
        TimeSet::from_runs(runs)
    }
}
