//! `count`, `sum`, `min`, `max` and `avg`, as values that change over time.

use super::engine::{Engine, Flow};
use super::plan::{Lookup, Search, Source, Span};
use crate::spec::{Total, Var};
use crate::term::{Number, Term, Terms, Value};
use crate::time::{Run, TimeSet};
use std::collections::BTreeMap;

/// A value for each of some runs, which are in order and do not overlap.
#[derive(Clone, Debug, Default)]
pub(super) struct Steps(pub Vec<(Run, Value)>);

impl Steps {
    /// The steps that reach into `context`.
    pub fn clipped(&self, context: &TimeSet) -> Steps {
        let (mut kept, mut from) = (Vec::new(), 0);
        for run in context.runs().iter() {
            from += self.0[from..].partition_point(|(step, _)| step.end <= run.start);
            let count = self.0[from..].iter().take_while(|(step, _)| step.start < run.end).count();
            kept.extend(&self.0[from..from + count]);
            from += count;
        }
        Steps(kept)
    }
}

/// The values of the bindings that hold at a point.
#[derive(Debug)]
struct Tally {
    total: Total,
    count: u64,
    /// Exact, or given up for good: taking a rounded number away again would leave an error behind.
    sum: Option<Number>,
    /// How often each value occurs, for all but `count`.
    values: BTreeMap<Term, usize>,
}

impl Tally {
    pub fn new(total: Total) -> Tally {
        Tally { total, count: 0, sum: Some(Number::ZERO), values: BTreeMap::new() }
    }

    #[inline]
    pub fn change(&mut self, value: Value, entering: bool, terms: &Terms) {
        self.count = if entering { self.count + 1 } else { self.count - 1 };
        if self.total != Total::Count {
            self.change_values(value, entering, terms);
        }
    }

    fn change_values(&mut self, value: Value, entering: bool, terms: &Terms) {
        if matches!(self.total, Total::Sum | Total::Avg) && value.entry().is_some() {
            terms.note_misfit(value);
        }
        let term = terms.term(value);
        let signed = term.as_number().map_or(Number::ZERO, |number| if entering { number } else { number.negated() });
        self.sum = self.sum.and_then(|sum| sum.plus(signed)).filter(|sum| sum.parts().is_some());
        match self.values.get_mut(&term) {
            Some(1) if !entering => drop(self.values.remove(&term)),
            Some(times) => *times = if entering { *times + 1 } else { *times - 1 },
            None => drop(self.values.insert(term, 1)),
        }
    }

    /// Values that are not all numbers have no sum, and no order unless they are all texts.
    #[inline]
    pub fn result(&self, terms: &mut Terms) -> Value {
        if self.total == Total::Count { Value::small(self.count as i64) } else { self.result_of_values(terms) }
    }

    fn result_of_values(&self, terms: &mut Terms) -> Value {
        let count = Number::from(self.count);
        let ends = self
            .values
            .first_key_value()
            .zip(self.values.last_key_value())
            .map(|((least, _), (most, _))| (least, most));
        let sum = || {
            let afresh = |sum: Number, (term, times): (&Term, &usize)| {
                sum.plus(term.as_number()?.times((*times as u64).into())?)
            };
            let numbers = ends.is_none_or(|ends| matches!(ends, (Term::Number(_), Term::Number(_))));
            self.sum.filter(|_| numbers).or_else(|| self.values.iter().try_fold(Number::ZERO, afresh))
        };
        let number = match (self.total, ends) {
            (Total::Sum, _) => sum(),
            (Total::Avg, _) => sum().and_then(|sum| sum.over(count)),
            (_, Some((least, most)))
                if least == most
                    || matches!((least, most), (Term::Number(_), Term::Number(_)) | (Term::Text(_), Term::Text(_))) =>
            {
                return terms.value(if self.total == Total::Min { least } else { most });
            }
            _ => None,
        };
        number.map_or(Value::MISSING, |number| terms.number(number))
    }
}

impl Engine<'_> {
    /// The source's value at each point of `context`, and perhaps at others.
    pub(super) fn steps(&mut self, source: &Source, context: &TimeSet) -> Flow<Steps> {
        match source {
            Source::Rate(index) => {
                let rate = self
                    .rates
                    .get(*index)
                    .copied()
                    .flatten()
                    .map_or(Value::MISSING, |rate| self.values.terms.number(rate));
                Ok(Steps(context.hull().map(|hull| (hull, rate)).into_iter().collect()))
            }
            Source::Aggregate { body, over_points: true, memo, .. } => {
                self.remembered(memo, context, |this, context| this.count_points(body, context))
            }
            Source::Aggregate { total, value, body, memo, .. } => {
                self.remembered(memo, context, |this, context| this.sweep(*total, *value, body, context))
            }
        }
    }

    fn count_points(&mut self, body: &Search, context: &TimeSet) -> Flow<Steps> {
        let mut count = 0i128;
        self.search(body, &self.everywhere(), &mut |_, points| {
            count += i128::from(points.len());
            Ok(())
        })?;
        let count = self.values.terms.number(Number::decimal(count, 0));
        Ok(Steps(context.hull().map(|hull| (hull, count)).into_iter().collect()))
    }

    fn sweep(&mut self, total: Total, value: Option<Var>, body: &Search, context: &TimeSet) -> Flow<Steps> {
        let Some(hull) = context.hull() else { return Ok(Steps::default()) };
        // Within one run each binding's points are few runs too, however ragged the context is.
        let filled = if context.weight() > 4 { &TimeSet::range(hull.start, hull.end) } else { context };
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        let mut add = |run: Run, value: Value| {
            starts.push((run.start, value));
            ends.push((run.end, value));
            starts.len()
        };
        match self.windowed_events(body).filter(|_| value.is_none()) {
            Some((span, lookup)) => self.each_window(span, lookup, filled, |run| add(run, Value::MISSING))?,
            None => self.search(body, filled, &mut |this, points| {
                let value = value.map_or(Value::MISSING, |var| this.get(var));
                this.hold(points.runs().iter().map(|&run| add(run, value)).last().unwrap_or(0))
            })?,
        }
        self.spend(starts.len() as u64)?;
        [&mut starts, &mut ends].into_iter().for_each(|changes| changes.sort_unstable_by_key(|(point, _)| *point));
        let (mut starts, mut ends) = (starts.into_iter().peekable(), ends.into_iter().peekable());
        let (mut tally, mut steps) = (Tally::new(total), Vec::<(Run, Value)>::new());
        for &Run { mut start, end: run_end } in context.runs().iter() {
            while start < run_end {
                while let Some((_, value)) = starts.next_if(|(point, _)| *point <= start) {
                    tally.change(value, true, &self.values.terms);
                }
                while let Some((_, value)) = ends.next_if(|(point, _)| *point <= start) {
                    tally.change(value, false, &self.values.terms);
                }
                let end = starts
                    .peek()
                    .map_or(run_end, |next| next.0)
                    .min(ends.peek().map_or(run_end, |next| next.0))
                    .min(run_end);
                steps.push((Run { start, end }, tally.result(&mut self.values.terms)));
                start = end;
            }
        }
        Ok(Steps(steps))
    }

    /// The window and the atom, if the search is for one atom in a window and each of its rows lasts one point.
    fn windowed_events<'p>(&mut self, search: &'p Search) -> Option<(&'p Span, &'p Lookup)> {
        let Search::Reach(span, body) = search else { return None };
        let Search::Atom(lookup, _) = &**body else { return None };
        self.index(lookup).times.ends.is_none().then_some((span, lookup))
    }

    /// Visits, for each binding, the runs from which its rows are seen. They may reach outside `context`.
    fn each_window(
        &mut self,
        span: &Span,
        lookup: &Lookup,
        context: &TimeSet,
        mut visit: impl FnMut(Run) -> usize,
    ) -> Flow {
        let (index, window, clock, mut rows) =
            (self.index(lookup), self.window(span), self.clock(), smallvec::SmallVec::new());
        let wider = window[1].cover(context, clock);
        wider.hull().map_or(Ok(()), |hull| self.rows_by_binding(&index, lookup, &wider, hull, &mut rows))?;
        for same in rows.chunk_by(|a, b| index.compare_free(*a, *b).is_eq()) {
            let mut runs = same
                .iter()
                .map(|&row| window[0].seers_of_point(index.times.start(row as usize), clock))
                .filter(|run| run.start < run.end);
            let Some(mut current) = runs.next() else { continue };
            for run in runs {
                if run.start > current.end {
                    visit(std::mem::replace(&mut current, run));
                }
                current.end = run.end;
            }
            visit(current);
        }
        Ok(())
    }
}
