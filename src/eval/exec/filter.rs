//! Runs filters: where, within a context, a formula holds for the values that its variables have.

use super::budget::{Flow, STEPS_FOR_HOLDING, Stop, until_enough};
use super::engine::{Engine, Facts};
use super::scope::ValueSet;
use crate::eval::plan::{Filter, Generator, Lookup, Sort};
use crate::logic::Trend;
use crate::spec::{Comparison, Expr, Landmark, Moment, Relation, Universe, Var};
use crate::term::{Number, Term};
use crate::time::{Run, Runs, TimeSet, Union, gallop, push_run};
use std::rc::Rc;
use std::sync::Arc;

fn all_or_nothing(holds: bool, context: &TimeSet) -> TimeSet {
    if holds { context.clone() } else { TimeSet::default() }
}

/// The points of `context` at which `comparison` holds between a rising value and another, which it equals in `equal`.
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
    pub(in crate::eval) fn filter(&mut self, filter: &Filter, context: &TimeSet) -> Flow<TimeSet> {
        match context.only_point() {
            Some(point) => self.holds(filter, point).map(|holds| TimeSet::range(point, point + u64::from(holds))),
            None if context.is_empty() => Ok(TimeSet::default()),
            None => self.filter_as_set(filter, context),
        }
    }

    pub(super) fn filter_as_set(&mut self, filter: &Filter, context: &TimeSet) -> Flow<TimeSet> {
        if matches!(filter, Filter::Reach(..) | Filter::Until(..))
            && let Some(points) = self.filter_by_limits(filter, context)?
        {
            return Ok(points);
        }
        let points = match filter {
            Filter::Bool(truth) => all_or_nothing(*truth, context),
            Filter::Atom(lookup) => self.filter_atom(lookup, context)?,
            Filter::Relation(relation, a, b, trend) => self.filter_relation(*relation, [a, b], *trend, context)?,
            Filter::Order(comparison, a, b) => self.filter_order(*comparison, *a, *b, context),
            Filter::Member(var, sort) => all_or_nothing(self.is_member(*var, sort), context),
            Filter::Overrun(window) => context.and(&window.overrun(self.clock())),
            Filter::Landmark(Landmark::IntervalStart(partition)) => self
                .bindings
                .intervals
                .get(partition)
                .map(|intervals| intervals.starts.and(context))
                .unwrap_or_default(),
            Filter::Landmark(Landmark::WholeStamp) => self.whole_stamps(context)?,
            Filter::Not(body) => context.minus(&self.filter(body, context)?),
            Filter::And(parts) => self.filter_all(parts, context)?,
            Filter::Or(parts) => self.filter_either(parts, context)?,
            Filter::Reach(span, body) => {
                let window = self.window(span);
                let found = self.filter(body, &window.inverse.cover(context, self.clock()))?;
                window.forward.apply(&found, self.clock()).and(context)
            }
            Filter::AtomInWindow(span, lookup, _) if context.is_scattered() => {
                self.atom_in_each_window(span, lookup, context)
            }
            Filter::AtomInWindow(_, _, general) => self.filter_as_set(general, context)?,
            Filter::Until(until, goal) => {
                let seen = self.window(&until.window).inverse.cover(context, self.clock());
                let goal = self.filter(goal, &seen)?;
                self.hold_until(until, &goal, context)?
            }
            Filter::At(moment, body) => all_or_nothing(self.holds(body, self.point(*moment, 0))?, context),
            Filter::In(name, body) => match self.trace_named(name) {
                Some(trace) => all_or_nothing(self.visit(trace, |this| this.holds(body, 0))?, context),
                None => TimeSet::default(),
            },
            Filter::Across(name, body) => match self.trace_named(name) {
                Some(trace) => self.visit(trace, |this| this.filter(body, context))?,
                None => TimeSet::default(),
            },
            Filter::Call(call) => self.filter_call(call, context)?,
            Filter::Any(generator) => self.filter_any(generator, context)?,
            Filter::Memoised(memo, body) => self.memoised(memo, context, |this, context| this.filter(body, context))?,
        };
        debug_assert!(points.minus(context).is_empty(), "an answer lies within its context");
        self.budget.spend(1 + points.weight() / 4)?;
        Ok(points)
    }

    /// Where a window's atom has limits, short runs are best asked point by point: the rows that keep the limits in the
    /// windows of all the points may be many.
    fn filter_by_limits(&mut self, filter: &Filter, context: &TimeSet) -> Flow<Option<TimeSet>> {
        let Some(sight) = self.limited_sight(filter).filter(|_| context.len() <= context.weight() * 64) else {
            return Ok(None);
        };
        self.budget.spend(context.len())?;
        let mut runs = Runs::new();
        for point in context.points() {
            if self.sees(&sight, point)? {
                push_run(&mut runs, point, point + 1);
            }
        }
        Ok(Some(TimeSet::from_runs(runs)))
    }

    /// Each part is asked only where those before it hold.
    fn filter_all(&mut self, parts: &[Arc<Filter>], context: &TimeSet) -> Flow<TimeSet> {
        let Some((first, rest)) = parts.split_first() else { return Ok(context.clone()) };
        let points = self.filter(first, context)?;
        rest.iter().try_fold(points, |points, part| self.filter(part, &points))
    }

    /// Each part is asked only where those before it fail.
    fn filter_either(&mut self, parts: &[Arc<Filter>], context: &TimeSet) -> Flow<TimeSet> {
        let mut unsettled = context.clone();
        for part in parts {
            unsettled = unsettled.minus(&self.filter(part, &unsettled)?);
        }
        Ok(context.minus(&unsettled))
    }

    fn filter_atom(&mut self, lookup: &Lookup, context: &TimeSet) -> Flow<TimeSet> {
        if let Facts::State(_) = self.facts {
            return Ok(all_or_nothing(self.atom_holds(lookup, 0), context));
        }
        if lookup.keys.is_empty() {
            return Ok(self.closed_atom(lookup).and(context));
        }
        let index = self.index(lookup);
        let rows = index.group(self.bindings.each(&lookup.keys));
        match context.hull() {
            Some(hull) if !rows.is_empty() => {
                let (points, seen) = index.points(rows, context, hull);
                self.budget.spend(seen)?;
                Ok(points)
            }
            _ => Ok(TimeSet::default()),
        }
    }

    fn filter_any(&mut self, generator: &Generator, context: &TimeSet) -> Flow<TimeSet> {
        let mut union = Union::default();
        let all = context.len();
        let outer = std::mem::replace(&mut self.budget.runs_to_the_end, false);
        let flow = self.generate(generator, context, &mut |_, points| {
            let covers_context = points.len() == all;
            union.add(points);
            if covers_context { Err(Stop::Enough) } else { Ok(()) }
        });
        self.budget.runs_to_the_end = outer;
        until_enough(flow).map(|()| union.finish())
    }

    fn filter_order(&mut self, comparison: Comparison, a: Moment, b: Moment, context: &TimeSet) -> TimeSet {
        let Some(hull) = context.hull() else { return TimeSet::default() };
        let (comparison, fixed) = match (a == Moment::Now, b == Moment::Now) {
            (true, false) => (comparison, self.point(b, 0)),
            (false, true) => (comparison.swapped(), self.point(a, 0)),
            _ => return all_or_nothing(comparison.accepts(self.point(a, 0).cmp(&self.point(b, 0))), context),
        };
        compared(comparison, Run { start: fixed, end: fixed + 1 }, context, hull)
    }

    fn filter_relation(
        &mut self,
        relation: Relation,
        [a, b]: [&Expr; 2],
        trend: Trend,
        context: &TimeSet,
    ) -> Flow<TimeSet> {
        let Some(hull) = context.hull() else { return Ok(TimeSet::default()) };
        let clock = self.clock();
        let has_several_points = hull.end - hull.start > 1;
        if has_several_points && trend == Trend::Unknown {
            self.budget.spend(context.len())?;
            let mut runs = Runs::new();
            for point in context.points() {
                if self.bindings.related(relation, a, b, point, clock) {
                    push_run(&mut runs, point, point + 1);
                }
            }
            return Ok(TimeSet::from_runs(runs));
        }
        if has_several_points
            && trend != Trend::Flat
            && let Relation::Compare(comparison) = relation
        {
            let (comparison, sides) =
                if trend == Trend::Rising { (comparison, [a, b]) } else { (comparison.swapped(), [b, a]) };
            if let Some(equal) = self.crossing(sides, hull) {
                self.budget.spend(8)?;
                return Ok(compared(comparison, equal, context, hull));
            }
        }
        Ok(all_or_nothing(self.bindings.related(relation, a, b, hull.start, clock), context))
    }

    /// Where in `hull` a side that gains on the other is equal to it, by bisection. `None` unless both are numbers.
    fn crossing(&self, [rising, other]: [&Expr; 2], hull: Run) -> Option<Run> {
        let order = |point: u64| Some(self.number(rising, point)?.cmp(&self.number(other, point)?));
        order(hull.start)?;
        let Run { mut start, mut end } = hull;
        while start < end {
            let middle = start.midpoint(end);
            if order(middle)?.is_lt() { start = middle + 1 } else { end = middle }
        }
        let is_equal = |ahead: usize| order(start + ahead as u64).is_some_and(|order| order.is_eq());
        let equal_points = gallop(0, (hull.end - start) as usize, is_equal);
        Some(Run { start, end: start + equal_points as u64 })
    }

    fn whole_stamps(&mut self, context: &TimeSet) -> Flow<TimeSet> {
        let clock = self.clock();
        if clock.scale() == 0 {
            return Ok(context.clone());
        }
        let mut whole = Runs::new();
        for run in context.runs().iter() {
            let mut point = clock.next_whole(run.start);
            while point < run.end {
                self.budget.spend(STEPS_FOR_HOLDING)?;
                if clock.stamp(point) == clock.stamp(point).floor() {
                    push_run(&mut whole, point, point + 1);
                }
                point = clock.next_whole(point + 1);
            }
        }
        Ok(TimeSet::from_runs(whole))
    }

    pub(super) fn members(&mut self, slot: usize, members: &[Term]) -> Rc<ValueSet> {
        self.caches.sorts.get_or_make(slot, || members.iter().map(|member| self.bindings.terms.value(member)).collect())
    }

    /// The least and the greatest integer of a range.
    pub(super) fn range(&self, low: &Expr, high: &Expr) -> Option<(Number, Number)> {
        Some((self.number(low, 0)?.ceiling(), self.number(high, 0)?.floor()))
    }

    fn is_member(&mut self, var: Var, sort: &Sort) -> bool {
        let value = self.bindings.get(var);
        let number = self.bindings.terms.as_number(value);
        let integer = number.filter(|number| *number == number.floor());
        match &sort.universe {
            Universe::Members(members) => {
                self.members(sort.slot, members).contains(&value)
                    || self.bindings.terms.has_numerals()
                        && members.iter().any(|member| self.bindings.terms.spellings(member).contains(&value))
            }
            Universe::Numbers { whole: true } => integer.is_some(),
            Universe::Numbers { whole: false } => number.is_some(),
            Universe::Traces => self.scope.labels.contains(&value),
            Universe::Range(low, high) => integer
                .zip(self.range(low, high))
                .is_some_and(|(integer, (low, high))| low <= integer && integer <= high),
        }
    }
}
