//! The rows of one atom that a single point sees, through a window and up to the event that ends an `until`.
//!
//! Many plans come to this: `next p(X)`, `once (p(T) & T > S)`, `previous (!p(A) since p(A, B))`. For one point, such a plan
//! needs no set of points, only a range of an index's rows.

use super::bands::QuickBand;
use super::budget::Flow;
use super::caches::{FittedWindow, IndexRef};
use super::engine::{Engine, Facts};
use crate::eval::index::Index;
use crate::eval::plan::{Filter, Generator, Lookup, Span, Until};
use crate::time::{Clock, Run, TimeSet};
use smallvec::SmallVec;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::sync::Arc;

/// The form of such a plan.
#[derive(Clone, Copy)]
pub(super) struct Shape<'p> {
    /// By how many points `next` and `previous` move the one that looks.
    shift: i64,
    window: Option<&'p Span>,
    /// What must hold on the way.
    hold: Option<&'p Filter>,
    pub lookup: &'p Lookup,
    /// What else must hold for the row's binding.
    rest: &'p [Arc<Filter>],
    /// Whether that is read at the row's point, or at the one that looks.
    is_rest_at_row: bool,
}

impl<'p> Shape<'p> {
    fn of_atom(lookup: &'p Lookup) -> Shape<'p> {
        Shape { shift: 0, window: None, hold: None, lookup, rest: &[], is_rest_at_row: true }
    }

    pub fn of_generator(generator: &'p Generator) -> Option<Shape<'p>> {
        if let Generator::Atom(lookup, _) = generator {
            Some(Shape::of_atom(lookup))
        } else if let Generator::Reach(span, body) = generator {
            Shape::of_generator(body)?.within(span)
        } else if let Generator::Until(until, goal) = generator {
            Shape::of_generator(goal)?.until(until)
        } else {
            None
        }
    }

    pub fn of_filter(filter: &'p Filter) -> Option<Shape<'p>> {
        match filter {
            Filter::Atom(lookup) => Some(Shape::of_atom(lookup)),
            Filter::AtomInWindow(span, lookup, _) => Shape::of_atom(lookup).within(span),
            Filter::Memoised(_, body) => Shape::of_filter(body),
            Filter::Reach(span, body) => Shape::of_filter(body)?.within(span),
            Filter::Until(until, goal) => Shape::of_filter(goal)?.until(until),
            Filter::And(parts) => parts.iter().find_map(|part| {
                let Filter::Atom(lookup) = &**part else { return None };
                (!lookup.keys.is_empty()).then_some(Shape { rest: parts, ..Shape::of_atom(lookup) })
            }),
            Filter::Any(generator) => {
                let Generator::Join(steps) = &**generator else { return None };
                let [first, last] = &steps[..] else { return None };
                let (shape, Generator::Filter(rest)) = (Shape::of_generator(first)?, &**last) else { return None };
                let is_rest_at_row = shape.window.is_none() && shape.shift == 0;
                Some(Shape { rest: std::slice::from_ref(rest), is_rest_at_row, ..shape })
            }
            Filter::Bool(_)
            | Filter::Relation(..)
            | Filter::Order(..)
            | Filter::Member(..)
            | Filter::Overrun(_)
            | Filter::Landmark(_)
            | Filter::Not(_)
            | Filter::Or(_)
            | Filter::At(..)
            | Filter::In(..)
            | Filter::Across(..)
            | Filter::Call(_) => None,
        }
    }

    fn within(self, span: &'p Span) -> Option<Shape<'p>> {
        match span.window.shift() {
            _ if !self.is_rest_at_row => None,
            // A step there and back again would not notice the end of the trace.
            Some(shift) => (self.shift * shift >= 0).then_some(Shape { shift: self.shift + shift, ..self }),
            None => (self.window.is_none() && self.shift == 0).then_some(Shape { window: Some(span), ..self }),
        }
    }

    fn until(self, until: &'p Until) -> Option<Shape<'p>> {
        let is_plain = self.window.is_none() && self.shift == 0 && self.is_rest_at_row;
        is_plain.then_some(Shape { window: Some(&until.window), hold: Some(&until.hold), ..self })
    }

    /// Whether the first row that is found is likely to settle it.
    pub fn is_direct(&self) -> bool {
        self.rest.is_empty() || !self.lookup.limits.is_empty()
    }

    pub fn has_rest(&self) -> bool {
        !self.rest.is_empty()
    }

    pub fn sees_whole_past(&self) -> bool {
        self.window.is_some_and(|span| span.window.low.is_none() && span.window.min_points.is_none())
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// The atoms that end the way, if it holds just where none of them is true.
    pub fn barriers(&self) -> Option<SmallVec<[&'p Lookup; 2]>> {
        let barrier = |filter: &'p Filter| {
            let Filter::Not(body) = filter else { return None };
            let Filter::Atom(lookup) = &**body else { return None };
            lookup.keys.iter().all(|key| !self.lookup.free.contains(key)).then_some(lookup)
        };
        match self.hold {
            None => Some(SmallVec::new()),
            Some(Filter::And(parts)) => parts.iter().map(|part| barrier(part)).collect(),
            Some(only) => barrier(only).map(|lookup| SmallVec::from_iter([lookup])),
        }
    }
}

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
