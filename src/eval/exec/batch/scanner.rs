//! Asks a [`Sight`] for each row of many batches. Their points come in order, which allows for quicker ways than a search of
//! the sorted index. That is still used for any row that those ways do not settle.

use super::chains::Chains;
use super::columns::{Batch, Chosen, marked};
use crate::eval::exec::bands::QuickBand;
use crate::eval::exec::budget::Flow;
use crate::eval::exec::caches::IndexRef;
use crate::eval::exec::engine::Engine;
use crate::eval::exec::shape::Shape;
use crate::eval::exec::sight::{Sight, View};
use crate::eval::index::Index;
use crate::eval::plan::Lookup;
use crate::optimisation::Optimisation;
use crate::term::Value;
use crate::time::Run;
use crate::trace::Ints;
use smallvec::SmallVec;
use std::ops::ControlFlow;

pub(super) struct Scanner<'p> {
    pub shape: Shape<'p>,
    view: View,
    method: Method<'p>,
    /// Made when it is first needed.
    sight: Option<Sight<'p>>,
}

enum Method<'p> {
    /// For an atom with keys, and for each atom that ends the way to it.
    Chains(Chains, Vec<(&'p Lookup, Chains)>),
    /// The same where the way ends at any event of the atom itself with those keys.
    Latest(Chains),
    /// For "is any earlier value greater, or less?" without keys.
    Extreme(Extreme),
    Sorted,
}

struct Extreme {
    index: IndexRef,
    band: Box<QuickBand>,
    /// How many rows have been passed.
    passed: usize,
    /// The highest rank among them, and its row.
    best: (i128, usize),
}

impl Extreme {
    /// For each row of the batch, the most extreme row that it sees, unless that falls short of its limit.
    fn candidates(&mut self, view: &View, batch: &Batch, engine: &Engine<'_>) -> Vec<(u32, usize)> {
        let seen = |point: &u64| view.from(*point, engine.clock()).map_or(0, |(_, seen)| seen.end);
        let ends: Vec<u64> = batch.points.iter().map(seen).collect();
        let all = 0..self.index.len();
        let rows = self.passed
            ..self.index.first_from(&all, ends.iter().copied().max().unwrap_or(0), self.passed).max(self.passed);
        let starts = self.index.times.starts.map_range(rows.clone(), |start| start as u64);
        let ranks = self.index.columns[self.band.column].map_range(rows.clone(), |bits| self.band.rank(Value(bits)));
        let wanted = self.band.least_ranks(|var| batch.column(var), &engine.bindings, batch.len());
        let (mut next, mut found) = (0, Vec::new());
        for (row, (end, wanted)) in ends.into_iter().zip(wanted).enumerate() {
            while starts.get(next).is_some_and(|start| *start < end) {
                if ranks[next] > self.best.0 {
                    self.best = (ranks[next], rows.start + next);
                }
                next += 1;
            }
            if self.best.0 >= wanted && self.best.0 > i128::MIN && end > 0 {
                found.push((row as u32, self.best.1));
            }
        }
        self.passed = rows.end;
        found
    }
}

impl Engine<'_> {
    pub(super) fn scanner<'p>(&mut self, shape: Shape<'p>) -> Option<Scanner<'p>> {
        let view = self.view(shape);
        let barriers = shape.barriers()?;
        let mut chains = |lookup: &Lookup| {
            let index = self.index_in_order(lookup);
            index.times.ends.is_none().then(|| Chains::new(index, lookup.keys.len()))
        };
        let chained = || {
            // The next barrier of one point may lie beyond that of a later point with other keys.
            if shape.lookup.keys.is_empty() || view.looks_ahead && !barriers.is_empty() {
                return None;
            }
            let barriers: Vec<_> =
                barriers.iter().map(|&lookup| Some((lookup, chains(lookup)?))).collect::<Option<_>>()?;
            let own = chains(shape.lookup)?;
            let is_own =
                |(lookup, barrier): &(&Lookup, Chains)| lookup.keys == shape.lookup.keys && barrier.has_rows_of(&own);
            let is_latest = matches!(&barriers[..], [only] if shape.sees_own_point() && is_own(only));
            Some(if is_latest { Method::Latest(own) } else { Method::Chains(own, barriers) })
        };
        if let Some(method) = Optimisation::Chains.attempt(chained) {
            return Some(Scanner { shape, view, method, sight: None });
        }
        let sight = self.sight(shape).map(|sight| self.prepared(sight))?;
        let extreme = || {
            let is_whole_past = shape.lookup.keys.is_empty() && barriers.is_empty() && shape.sees_whole_past();
            let band = sight.band.clone().filter(|band| is_whole_past && band.has_one_limit())?;
            Some(Method::Extreme(Extreme { index: sight.index().clone(), band, passed: 0, best: (i128::MIN, 0) }))
        };
        let method = Optimisation::RunningExtremes.attempt(extreme).unwrap_or(Method::Sorted);
        Some(Scanner { shape, view, method, sight: Some(sight) })
    }

    fn sorted<'s, 'p>(&mut self, scanner: &'s mut Scanner<'p>) -> Option<&'s Sight<'p>> {
        if scanner.sight.is_none() {
            scanner.sight = self.sight(scanner.shape).map(|sight| self.prepared(sight));
        }
        debug_assert!(scanner.sight.is_some(), "chains are of events");
        scanner.sight.as_ref()
    }

    /// Visits the events that the point sees, the latest first. False if the chains do not settle which those are.
    #[inline(always)]
    fn each_chained(
        &self,
        scanner: &mut Scanner<'_>,
        point: u64,
        visit: impl FnMut(&Index, usize) -> ControlFlow<()>,
    ) -> bool {
        let Some((point, mut seen)) = scanner.view.from(point, self.clock()) else { return true };
        let (chains, barriers) = match &mut scanner.method {
            Method::Chains(chains, barriers) => (chains, barriers),
            Method::Latest(chains) => {
                return chains.search::<true>(&scanner.shape.lookup.keys, &self.bindings, seen, visit);
            }
            Method::Extreme(_) | Method::Sorted => return false,
        };
        for (lookup, barrier) in barriers {
            let way = Run { start: seen.start, end: point + 1 };
            let is_settled = barrier.search::<false>(&lookup.keys, &self.bindings, way, |index, row| {
                seen.start = index.times.start(row);
                ControlFlow::Break(())
            });
            if !is_settled {
                return false;
            }
        }
        seen.start >= seen.end || chains.search::<false>(&scanner.shape.lookup.keys, &self.bindings, seen, visit)
    }

    /// Adds the values of the free variables in each row that the point sees to `found`, a column each. Some rows may
    /// come twice. Gives the steps that it took.
    #[inline(always)]
    pub(super) fn scan(&mut self, scanner: &mut Scanner<'_>, point: u64, found: &mut [Vec<Value>]) -> u64 {
        let keys = scanner.shape.lookup.keys.len();
        let before = found[0].len();
        #[inline(always)]
        fn add(found: &mut [Vec<Value>], columns: &[Ints], row: usize) -> ControlFlow<()> {
            for (values, column) in found.iter_mut().zip(columns) {
                values.push(Value(column.get(row)));
            }
            ControlFlow::Continue(())
        }
        if self.each_chained(
            scanner,
            point,
            #[inline(always)]
            |index, row| add(found, &index.columns[keys..], row),
        ) {
            return 1;
        }
        found.iter_mut().for_each(|values| values.truncate(before));
        let Some(sight) = self.sorted(scanner) else { return 1 };
        1 + self.each_seen(sight, point, |row| add(found, &sight.index().columns[keys..], row))
    }

    /// The rows of the batch at which the filter of that shape holds.
    pub(super) fn select_seeing(&mut self, scanner: &mut Scanner<'_>, batch: &Batch) -> Flow<Chosen> {
        self.budget.spend(batch.len() as u64)?;
        if let Method::Extreme(extreme) = &mut scanner.method {
            let (index, mut chosen) = (extreme.index.clone(), Chosen::new());
            for (row, witness) in extreme.candidates(&scanner.view, batch, self) {
                let point = batch.points[row as usize];
                batch.load(row as usize, &mut self.bindings);
                if self.passes(&scanner.shape, &index, witness, point)? || self.sees_sorted(scanner, point)? {
                    chosen.push(row);
                }
            }
            return Ok(chosen);
        }
        let mut marks = Vec::with_capacity(batch.len());
        for (row, &point) in batch.points.iter().enumerate() {
            batch.load(row, &mut self.bindings);
            marks.push(match self.sees_chained(scanner, point)? {
                Some(holds) => holds,
                None => self.sees_sorted(scanner, point)?,
            });
        }
        Ok(marked(marks.into_iter()))
    }

    #[inline(never)]
    fn sees_sorted(&mut self, scanner: &mut Scanner<'_>, point: u64) -> Flow<bool> {
        self.sorted(scanner).map_or(Ok(false), |sight| self.sees(sight, point))
    }

    /// `None` if the chains do not settle it.
    #[inline(always)]
    fn sees_chained(&mut self, scanner: &mut Scanner<'_>, point: u64) -> Flow<Option<bool>> {
        if !scanner.shape.has_rest() {
            let mut is_found = false;
            let is_settled = self.each_chained(scanner, point, |_, _| {
                is_found = true;
                ControlFlow::Break(())
            });
            return Ok(is_settled.then_some(is_found));
        }
        let mut rows = SmallVec::<[u32; 16]>::new();
        let is_settled = self.each_chained(scanner, point, |_, row| {
            rows.push(row as u32);
            ControlFlow::Continue(())
        });
        if let Method::Chains(chains, _) | Method::Latest(chains) = &scanner.method {
            for &row in &rows {
                if self.passes(&scanner.shape, &chains.index, row as usize, point)? {
                    return Ok(Some(true));
                }
            }
        }
        Ok(is_settled.then_some(false))
    }
}
