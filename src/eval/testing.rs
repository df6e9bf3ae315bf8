//! Runs tests: where, within a context, a formula holds for the values that its variables have.

use super::engine::{Engine, Flow, Stop, ValueSet, slot, until_enough};
use super::linear::Trend;
use super::plan::{Lookup, Search, Sort, Span, Test};
use crate::spec::{Comparison, Expr, Moment, Relation, Universe, Var};
use crate::term::{Number, Term};
use crate::time::{Run, Runs, TimeSet, Union, push_run, until};
use std::rc::Rc;
use std::sync::Arc;

fn all_or_nothing(holds: bool, context: &TimeSet) -> TimeSet {
    if holds { context.clone() } else { TimeSet::default() }
}

/// The points of `context` whose side of `equal` the comparison accepts.
fn compared(comparison: Comparison, equal: Run, context: &TimeSet, hull: Run) -> TimeSet {
    let (start, end) = match comparison {
        Comparison::Unequal => return context.minus(&TimeSet::range(equal.start, equal.end)),
        Comparison::Equal => (equal.start, equal.end),
        Comparison::Less => (0, equal.start),
        Comparison::AtMost => (0, equal.end),
        Comparison::Greater => (equal.end, hull.end),
        Comparison::AtLeast => (equal.start, hull.end),
    };
    context.and(&TimeSet::range(start, end))
}

impl Engine<'_> {
    #[inline]
    pub(super) fn test(&mut self, test: &Test, context: &TimeSet) -> Flow<TimeSet> {
        match context.only_point() {
            Some(point) => self.holds(test, point).map(|holds| TimeSet::range(point, point + u64::from(holds))),
            None if context.is_empty() => Ok(TimeSet::default()),
            None => self.test_as_set(test, context),
        }
    }

    pub(super) fn test_as_set(&mut self, test: &Test, context: &TimeSet) -> Flow<TimeSet> {
        let points = match test {
            Test::Bool(truth) => all_or_nothing(*truth, context),
            Test::Atom(lookup) => self.test_atom(lookup, context)?,
            Test::Relation(relation, a, b, trend) => self.test_relation(*relation, [a, b], *trend, context)?,
            Test::Order(comparison, a, b) => self.test_order(*comparison, *a, *b, context),
            Test::Member(var, sort) => all_or_nothing(self.is_member(*var, sort), context),
            Test::Overrun(window) => context.and(&window.overrun(self.clock())),
            Test::Not(body) => context.minus(&self.test(body, context)?),
            Test::And(parts) => self.test_all(parts, context)?,
            Test::Or(parts) => self.test_any(parts, context)?,
            Test::Reach(span, body) => {
                let (window, clock) = (self.window(span), self.clock());
                let found = self.test(body, &window[1].cover(context, clock))?;
                window[0].apply(&found, clock).and(context)
            }
            Test::Until(span, held, hold, goal) => {
                let (window, clock) = (self.window(span), self.clock());
                let goal = self.test(goal, &window[1].cover(context, clock))?;
                self.hold_until(span, held, hold, &goal, context)?
            }
            Test::At(moment, body) => {
                all_or_nothing(!self.test(body, &TimeSet::point(self.point(*moment, 0)))?.is_empty(), context)
            }
            Test::In(name, body) => match self.trace_named(name) {
                Some(trace) => all_or_nothing(
                    !self.visit(Some(trace), |this| this.test(body, &TimeSet::point(0)))?.is_empty(),
                    context,
                ),
                None => TimeSet::default(),
            },
            Test::Across(name, body) => match self.trace_named(name) {
                Some(trace) => self.visit(Some(trace), |this| this.test(body, context))?,
                None => TimeSet::default(),
            },
            Test::Landmark(landmark) => self.test_landmark(*landmark, context)?,
            Test::Any(search) => self.test_search(search, context)?,
            Test::Seen(span, lookup, _) if context.is_scattered() => self.windowed_atom_at_each(span, lookup, context),
            Test::Seen(_, _, general) => self.test_as_set(general, context)?,
            Test::Remembered(memo, body) => self.remembered(memo, context, |this, context| this.test(body, context))?,
        };
        self.spend(1 + points.weight() / 4)?;
        Ok(points)
    }

    fn test_all(&mut self, parts: &[Arc<Test>], context: &TimeSet) -> Flow<TimeSet> {
        let Some((first, rest)) = parts.split_first() else { return Ok(context.clone()) };
        let points = self.test(first, context)?;
        rest.iter().try_fold(points, |points, part| self.test(part, &points))
    }

    fn test_any(&mut self, parts: &[Arc<Test>], context: &TimeSet) -> Flow<TimeSet> {
        let mut unsettled = context.clone();
        for part in parts {
            unsettled = unsettled.minus(&self.test(part, &unsettled)?);
        }
        Ok(context.minus(&unsettled))
    }

    fn test_atom(&mut self, lookup: &Lookup, context: &TimeSet) -> Flow<TimeSet> {
        if lookup.keys.is_empty() {
            return Ok(self.closed_atom(lookup).and(context));
        }
        let index = self.index(lookup);
        let rows = index.group(lookup.keys.iter().map(|&key| self.get(key)));
        let Some(hull) = context.hull().filter(|_| !rows.is_empty()) else { return Ok(TimeSet::default()) };
        let (points, seen) = index.points(rows, context, hull);
        self.spend(seen).map(|()| points)
    }

    /// The part of `context` from which `hold` lasts up to a point of `goal` in the window.
    pub(super) fn hold_until(
        &mut self,
        span: &Span,
        held: &Span,
        hold: &Test,
        goal: &TimeSet,
        context: &TimeSet,
    ) -> Flow<TimeSet> {
        let (window, held, clock) = (self.window(span), self.window(held), self.clock());
        let between = held[1].cover(context, clock).and(&held[0].cover(goal, clock));
        let hold = self.test(hold, &between)?;
        Ok(until(&hold, goal, &window[0], span.window.is_future(), clock).and(context))
    }

    fn test_search(&mut self, search: &Search, context: &TimeSet) -> Flow<TimeSet> {
        let (mut union, all) = (Union::default(), context.len());
        until_enough(self.search(search, context, &mut |_, points| {
            let covers = points.len() == all;
            union.add(points);
            if covers { Err(Stop::Enough) } else { Ok(()) }
        }))?;
        Ok(union.finish())
    }

    fn test_order(&mut self, comparison: Comparison, a: Moment, b: Moment, context: &TimeSet) -> TimeSet {
        let (comparison, fixed) = match (a, b, context.hull()) {
            (Moment::Now, other, Some(hull)) if other != Moment::Now => (comparison, (other, hull)),
            (other, Moment::Now, Some(hull)) if other != Moment::Now => (comparison.swapped(), (other, hull)),
            _ => return all_or_nothing(comparison.accepts(self.point(a, 0).cmp(&self.point(b, 0))), context),
        };
        let start = self.point(fixed.0, 0);
        compared(comparison, Run { start, end: start + 1 }, context, fixed.1)
    }

    fn test_relation(
        &mut self,
        relation: Relation,
        [a, b]: [&Expr; 2],
        trend: Trend,
        context: &TimeSet,
    ) -> Flow<TimeSet> {
        let Some(hull) = context.hull() else { return Ok(TimeSet::default()) };
        match (relation, trend) {
            (_, Trend::Unknown) if hull.end - hull.start > 1 => {
                self.spend(context.len())?;
                let mut runs = Runs::new();
                let holding =
                    context.points().filter(|&point| self.values.related(relation, a, b, &self.stamps(point)));
                holding.for_each(|point| push_run(&mut runs, point, point + 1));
                return Ok(TimeSet::from_runs(runs));
            }
            (Relation::Compare(comparison), Trend::Rising | Trend::Falling) if hull.end - hull.start > 1 => {
                let (comparison, sides) =
                    if trend == Trend::Rising { (comparison, [a, b]) } else { (comparison.swapped(), [b, a]) };
                if let Some(equal) = self.crossing(sides, hull) {
                    return self.spend(8).map(|()| compared(comparison, equal, context, hull));
                }
            }
            _ => {}
        }
        Ok(all_or_nothing(self.values.related(relation, a, b, &self.stamps(hull.start)), context))
    }

    /// Where in `hull` a side that gains on the other is equal to it. `None` if they are not both numbers.
    fn crossing(&self, [rising, other]: [&Expr; 2], hull: Run) -> Option<Run> {
        let order = |point: u64| {
            let stamps = self.stamps(point);
            Some(self.values.number(rising, &stamps)?.cmp(&self.values.number(other, &stamps)?))
        };
        order(hull.start)?;
        let (mut start, mut high) = (hull.start, hull.end);
        while start < high {
            let middle = start.midpoint(high);
            if order(middle)?.is_lt() { start = middle + 1 } else { high = middle }
        }
        let equal = crate::time::gallop(0, (hull.end - start) as usize, |ahead| {
            order(start + ahead as u64).is_some_and(|order| order.is_eq())
        });
        Some(Run { start, end: start + equal as u64 })
    }

    pub(super) fn members(&mut self, sort: usize, members: &[Term]) -> Rc<ValueSet> {
        slot(&mut self.sorts, sort, || members.iter().map(|member| self.values.terms.value(member)).collect())
    }

    /// The least and the greatest integer of a range.
    pub(super) fn range(&self, low: &Expr, high: &Expr) -> Option<(Number, Number)> {
        let stamps = self.stamps(0);
        Some((self.values.number(low, &stamps)?.ceiling(), self.values.number(high, &stamps)?.floor()))
    }

    fn is_member(&mut self, var: Var, sort: &Sort) -> bool {
        let value = self.get(var);
        match &sort.universe {
            Universe::Members(members) => self.members(sort.slot, members).contains(&value),
            Universe::Numbers { whole } => {
                self.values.terms.as_number(value).is_some_and(|number| !whole || number == number.floor())
            }
            Universe::Traces => self.labels().contains(&value),
            Universe::Range(low, high) => {
                let whole = self.values.terms.as_number(value).filter(|number| *number == number.floor());
                whole.zip(self.range(low, high)).is_some_and(|(number, (low, high))| low <= number && number <= high)
            }
        }
    }
}
