//! Tests at a single point. Most bindings of a log are events, and for those no set need be made at all. A window
//! also needs only one point at which its formula holds, so the search starts nearby and stops at the first.

use super::engine::{Engine, Flow};
use super::plan::{Lookup, Span, Test};
use crate::time::{Run, Runs, TimeSet, push_run};

/// A window is searched in stretches, of which the first has this many points.
const FIRST_STRETCH: u64 = 32;
/// After a stretch that took fewer steps than this, the next is much longer.
const IDLE_STEPS: u64 = 24;

/// The window and the atom, if the test is no more than an atom with variables in a window.
#[inline]
pub(super) fn windowed_atom(test: &Test) -> Option<(&Span, &Lookup)> {
    match test {
        Test::Reach(span, body) => {
            if let Test::Atom(lookup) = &**body {
                (!lookup.keys.is_empty()).then_some((span, lookup))
            } else {
                None
            }
        }
        _ => None,
    }
}

impl Engine<'_> {
    pub(super) fn holds(&mut self, test: &Test, point: u64) -> Flow<bool> {
        self.spend(1)?;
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
            Test::Remembered(_, body) if windowed_atom(body).is_some() => self.holds(body, point)?,
            Test::Reach(span, body) => {
                let seen = self.window(span)[1].seers_of_point(point, self.clock());
                match &**body {
                    Test::Atom(lookup) if !lookup.keys.is_empty() => self.atom_within(lookup, seen),
                    _ => self.somewhere(body, seen, seen.end <= point + 1 && seen.start < point)?,
                }
            }
            _ => !self.test_as_set(test, &TimeSet::point(point))?.is_empty(),
        })
    }

    #[inline]
    fn atom_within(&mut self, lookup: &Lookup, run: Run) -> bool {
        let index = self.index(lookup);
        index.meets(&mut index.group(lookup.keys.iter().map(|&key| self.get(key))), run)
    }

    fn somewhere(&mut self, test: &Test, mut rest: Run, backwards: bool) -> Flow<bool> {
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
