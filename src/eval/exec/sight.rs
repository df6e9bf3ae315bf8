//! The rows of one atom that a single point sees, through a window and up to the event that ends an `until`.
//! For one point, a plan of that [`Shape`] needs no set of points, only a range of an index's rows.

use super::bands::QuickBand;
use super::budget::Flow;
use super::caches::{FittedWindow, IndexRef};
use super::engine::{Engine, Facts};
use super::shape::Shape;
use crate::eval::index::Index;
use crate::eval::plan::{Filter, Lookup};
use crate::time::{Clock, Run, TimeSet};
use smallvec::SmallVec;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

/// An index, and where the last search in each of some groups ended. Points come in order, so the next ends nearby.
struct Cursor {
    index: IndexRef,
    /// By a hash of the group. A wrong entry only costs time.
    hints: Vec<Cell<u32>>,
}

impl Cursor {
    const HINT_BITS: u32 = 14;

    /// The first row of the group that starts at `point` or later.
    #[inline(always)]
    fn first_from(&self, group: &Range<usize>, point: u64) -> usize {
        let slot = (group.start as u32).wrapping_mul(0x9e37_79b9) >> (32 - Cursor::HINT_BITS);
        let Some(hint) = self.hints.get(slot as usize).filter(|_| group.len() > 4) else {
            return self.index.first_from(group, point, group.start);
        };
        let row = self.index.first_from(group, point, hint.get() as usize);
        hint.set(row as u32);
        row
    }
}

/// The points that a shape sees on the current clock, before any barrier.
pub(super) struct View {
    shift: i64,
    window: Option<Rc<FittedWindow>>,
    pub looks_ahead: bool,
    /// The last point that looked, and what its window holds.
    last: Cell<(u64, Run)>,
}

impl View {
    /// The point that looks, once it has been moved, and those that it sees. They may end before they start.
    #[inline(always)]
    pub fn from(&self, point: u64, clock: &Clock) -> Option<(u64, Run)> {
        let point = point.checked_add_signed(self.shift).filter(|point| *point < clock.len())?;
        let Some(window) = &self.window else { return Some((point, Run { start: point, end: point + 1 })) };
        if self.last.get().0 != point {
            self.last.set((point, window.seen_from(point, clock)));
        }
        Some(self.last.get())
    }
}

/// A shape, with its sorted indexes on the current trace.
pub(super) struct Sight<'p> {
    shape: Shape<'p>,
    view: View,
    rows: Cursor,
    barriers: SmallVec<[(&'p Lookup, Cursor); 1]>,
    pub band: Option<Box<QuickBand>>,
}

impl Sight<'_> {
    pub fn index(&self) -> &IndexRef {
        &self.rows.index
    }
}

impl Engine<'_> {
    pub(super) fn view(&mut self, shape: Shape<'_>) -> View {
        View {
            shift: shape.shift,
            window: shape.window.map(|span| self.window(span)),
            looks_ahead: shape.window.is_some_and(|span| span.window.is_future()),
            last: Cell::new((u64::MAX, Run { start: 0, end: 0 })),
        }
    }

    /// `None` where rows that last would have to be taken point by point.
    pub(super) fn sight<'p>(&mut self, shape: Shape<'p>) -> Option<Sight<'p>> {
        if matches!(self.facts, Facts::State(_)) {
            return None;
        }
        let barriers = shape.barriers()?;
        let mut cursor = |lookup: &Lookup| Cursor { index: self.index(lookup), hints: Vec::new() };
        let rows = cursor(shape.lookup);
        let barriers: SmallVec<[_; 1]> = barriers.into_iter().map(|lookup| (lookup, cursor(lookup))).collect();
        let has_events = |cursor: &Cursor| cursor.index.times.ends.is_none();
        let needs_point = shape.is_rest_at_row && shape.has_rest() && shape.has_window();
        let fits = barriers.iter().all(|(_, cursor)| has_events(cursor)) && (has_events(&rows) || !needs_point);
        fits.then(|| Sight { shape, view: self.view(shape), rows, barriers, band: None })
    }

    /// For very many points, which come in their order.
    pub(super) fn prepared<'p>(&self, mut sight: Sight<'p>) -> Sight<'p> {
        for cursor in [&mut sight.rows].into_iter().chain(sight.barriers.iter_mut().map(|(_, cursor)| cursor)) {
            cursor.hints = vec![Cell::new(0); usize::from(cursor.index.len() > 1024) << Cursor::HINT_BITS];
        }
        Sight { band: QuickBand::new(sight.shape.lookup, sight.index(), &self.bindings.terms).map(Box::new), ..sight }
    }

    /// For a filter that looks for an event in a range of values.
    #[inline]
    pub(super) fn limited_sight<'p>(&mut self, filter: &'p Filter) -> Option<Sight<'p>> {
        let sight = self.sight(Shape::of_filter(filter).filter(|shape| !shape.lookup.limits.is_empty())?)?;
        sight.index().times.ends.is_none().then_some(sight)
    }

    /// The rows that have the atom's keys, and the points that are seen. `None` if there are none of either.
    #[inline(always)]
    fn seen(&self, sight: &Sight<'_>, point: u64) -> Option<(Range<usize>, Run)> {
        let group =
            Some(sight.index().group(self.bindings.each(&sight.shape.lookup.keys))).filter(|rows| !rows.is_empty())?;
        let (point, mut seen) = sight.view.from(point, self.clock())?;
        // The goal may lie at the very point at which the hold fails.
        for (lookup, barrier) in &sight.barriers {
            let rows = barrier.index.group(self.bindings.each(&lookup.keys));
            let next = barrier.first_from(&rows, point + u64::from(!sight.view.looks_ahead));
            if sight.view.looks_ahead && next < rows.end {
                seen.end = seen.end.min(barrier.index.times.start(next) + 1);
            } else if !sight.view.looks_ahead && next > rows.start {
                seen.start = seen.start.max(barrier.index.times.start(next - 1));
            }
        }
        (seen.start < seen.end).then_some((group, seen))
    }

    /// Visits at least the rows that the point sees and that can keep the lookup's limits, some perhaps twice, until
    /// `visit` breaks. Without limits the nearest come first. Gives the number of steps that the search took.
    #[inline(always)]
    pub(super) fn each_seen(
        &self,
        sight: &Sight<'_>,
        point: u64,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> u64 {
        let Some((group, seen)) = self.seen(sight, point) else { return 0 };
        let index = sight.index();
        if index.times.ends.is_some() {
            let mut steps = 0;
            let mut flow = ControlFlow::Continue(());
            index.each_in(group, &TimeSet::range(seen.start, seen.end), seen, |row| {
                steps += 1;
                if flow.is_continue() {
                    flow = visit(row);
                }
            });
            return steps;
        }
        let rows = if sight.view.looks_ahead {
            let start = sight.rows.first_from(&group, seen.start);
            start..if seen.end == self.clock().len() { group.end } else { index.first_from(&group, seen.end, start) }
        } else {
            let end = sight.rows.first_from(&group, seen.end);
            (if seen.start == 0 { group.start } else { index.first_from(&group, seen.start, end) })..end
        };
        if let Some((column, band)) = sight.band.as_ref().and_then(|band| Some((band.column, band.of(&self.bindings)?)))
        {
            return index.by_value(column, &self.bindings.terms).each(&group, rows, band, &mut visit);
        }
        if rows.len() > 1
            && let Some((values, bands)) = self.bindings.bands(sight.shape.lookup, index, self.clock())
        {
            return bands.into_iter().map(|band| values.each(&group, rows.clone(), band, &mut visit)).sum();
        }
        _ = if sight.view.looks_ahead { rows.into_iter().try_for_each(visit) } else { rows.rev().try_for_each(visit) };
        0
    }

    /// Whether the filter of that shape holds at the point.
    #[inline]
    pub(super) fn sees(&mut self, sight: &Sight<'_>, point: u64) -> Flow<bool> {
        let index = sight.index();
        if !sight.shape.has_rest() {
            return Ok(self.seen(sight, point).is_some_and(|(mut group, seen)| {
                if group.len() > 4 && index.times.ends.is_none() {
                    let start = if seen.start == 0 { group.start } else { sight.rows.first_from(&group, seen.start) };
                    return start < group.end && index.times.start(start) < seen.end;
                }
                index.meets(&mut group, seen)
            }));
        }
        // The search cannot be left and taken up again, so it is repeated for ever more rows until one passes.
        let mut tried = 0;
        let mut rows = SmallVec::<[u32; 16]>::new();
        loop {
            let most = (tried * 4).max(2);
            rows.clear();
            let steps = self.each_seen(sight, point, |row| {
                rows.push(row as u32);
                if rows.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            self.budget.spend(steps)?;
            for &row in &rows {
                if self.passes(&sight.shape, index, row as usize, point)? {
                    return Ok(true);
                }
            }
            if rows.len() < most {
                return Ok(false);
            }
            tried = rows.len();
        }
    }

    /// Whether the rest of the shape holds for a row that the point sees.
    pub(super) fn passes(&mut self, shape: &Shape<'_>, index: &Index, row: usize, point: u64) -> Flow<bool> {
        let lookup = shape.lookup;
        self.bind_row(&lookup.free, index, lookup.keys.len(), row);
        let point = match (shape.is_rest_at_row, shape.window) {
            (true, Some(_)) => index.times.start(row),
            (true, None) => point.saturating_add_signed(shape.shift),
            (false, _) => point,
        };
        let is_own_atom = |part: &Filter| matches!(part, Filter::Atom(own) if std::ptr::eq(own, lookup));
        for part in shape.rest.iter().filter(|part| !is_own_atom(part)) {
            if !self.holds(part, point)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
