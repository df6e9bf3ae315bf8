//! Values that are picked and not added up: fields, `before`, `after` and `latest`; and the lengths of spells.

use super::budget::Flow;
use super::engine::{Engine, Facts};
use super::slips::Several;
use super::steps::Steps;
use crate::eval::plan::{Filter, Generator, Lookup, Source, Span};
use crate::optimisation::{Optimisation, threshold};
use crate::spec::{AggregateOp, Pattern, Var};
use crate::term::{Number, Term, Value};
use crate::time::{Run, Runs, TimeSet, Union, push_run};
use smallvec::SmallVec;

/// Values that are worked out one inside the other, though none depends on another, and what is then done with them.
pub(super) struct Chain<'p> {
    sources: SmallVec<[(Var, &'p Source); 4]>,
    end: &'p Generator,
}

impl<'p> Chain<'p> {
    fn of(var: Var, source: &'p Source, body: &'p Generator) -> Chain<'p> {
        let mut chain = Chain { sources: SmallVec::from_iter([(var, source)]), end: body };
        while let Generator::With(var, source, body) = without_wrapping(chain.end) {
            let is_chained = |key: &Var| chain.sources.iter().any(|(earlier, _)| earlier == key);
            if matches!(&**source, Source::Aggregate { memo, .. } if memo.keys.iter().any(is_chained)) {
                break;
            }
            chain.sources.push((*var, source));
            chain.end = body;
        }
        chain
    }

    /// If it has several values, and only compares them.
    pub fn of_comparison(var: Var, source: &'p Source, body: &'p Generator) -> Option<Chain<'p>> {
        let chain = Chain::of(var, source, body);
        let compares = matches!(chain.end, Generator::Filter(filter) if filter.is_timeless());
        (compares && matches!(body, Generator::Filter(_)) && chain.sources.len() > 1).then_some(chain)
    }
}

fn without_wrapping(generator: &Generator) -> &Generator {
    if let Generator::Distinct(_, inner) = generator {
        return inner;
    }
    if let Generator::Filter(filter) = generator
        && let Filter::Any(inner) = &**filter
    {
        return inner;
    }
    generator
}

impl Engine<'_> {
    /// The value of any aggregate at each point of `context`, and perhaps at others.
    pub(super) fn series(
        &mut self,
        op: AggregateOp,
        value: Option<Var>,
        body: &Generator,
        context: &TimeSet,
    ) -> Flow<Steps> {
        let Some(hull) = context.hull() else { return Ok(Steps::default()) };
        match (op, value) {
            (AggregateOp::Only, Some(value)) => self.only(value, body, context),
            (AggregateOp::Latest, Some(value)) => {
                let start = if Optimisation::NearestLatest.used() { hull.start } else { 0 };
                let mut steps = self.only(value, body, &TimeSet::range(start, hull.end))?;
                let first = steps.0.first().and_then(|(_, value)| value.present());
                let mut latest = first.map_or_else(|| self.last_before(value, body, start), Ok)?;
                for (_, value) in &mut steps.0 {
                    latest = value.present().unwrap_or(latest);
                    *value = latest;
                }
                Ok(steps.merged().clipped(context))
            }
            (AggregateOp::Duration, _) => {
                let spells = self.spells(body)?;
                let spells = spells.into_iter().filter(|(run, _)| run.start < hull.end && run.end > hull.start);
                let lengths = spells.map(|(run, length)| (run, self.bindings.terms.number(length)));
                Ok(Steps::filling(lengths, hull).clipped(context))
            }
            (AggregateOp::TotalDuration, _) => {
                let total = self.spells(body)?.into_iter().try_fold(Number::ZERO, |sum, (_, length)| sum.plus(length));
                Ok(Steps::constant(total.map_or(Value::MISSING, |total| self.bindings.terms.number(total)), context))
            }
            _ => self.sweep(op, value, body, context),
        }
    }

    /// Searches back from `end` in blocks of growing length.
    fn last_before(&mut self, value: Var, body: &Generator, end: u64) -> Flow<Value> {
        let (mut earlier, mut length) = (Run { start: 0, end }, threshold(64, 1));
        while earlier.start < earlier.end {
            let steps = self.only(value, body, &earlier.split_off(length, true))?;
            if let Some(last) = steps.0.iter().rev().find_map(|(_, value)| value.present()) {
                return Ok(last);
            }
            length = length.saturating_mul(threshold(16, 2));
        }
        Ok(Value::MISSING)
    }

    /// All the runs of the trace in which the generator finds something, with their lengths in time.
    fn spells(&mut self, body: &Generator) -> Flow<Vec<(Run, Number)>> {
        let mut points = Union::default();
        self.generate(body, &self.everywhere(), &mut |_, more| {
            points.add(more);
            Ok(())
        })?;
        let points = points.finish();
        let runs = points.runs();
        self.budget.spend(runs.len() as u64)?;
        Ok(runs.iter().filter_map(|run| Some((*run, self.clock().length(*run)?))).collect())
    }

    fn only(&mut self, value: Var, body: &Generator, context: &TimeSet) -> Flow<Steps> {
        if Optimisation::ValuesInOrder.is_on()
            && let Some(steps) = self.in_order(value, without_wrapping(body), context)?
        {
            Optimisation::ValuesInOrder.count();
            self.budget.spend(steps.0.len() as u64)?;
            return Ok(steps);
        }
        self.sweep(AggregateOp::Only, Some(value), body, context)
    }

    /// `None` unless the generator has a form whose values come in the order of time.
    fn in_order(&mut self, value: Var, body: &Generator, context: &TimeSet) -> Flow<Option<Steps>> {
        if let (Generator::Atom(lookup, _), Facts::Trace { .. }) = (body, &self.facts) {
            return Ok(if lookup.free == [value] { self.field(lookup, context) } else { None });
        }
        if let Generator::Reach(span, inner) = body
            && span.window.shift().is_some()
        {
            return self.shifted(value, span, inner, context).map(Some);
        }
        let Generator::With(var, source, inner) = body else { return Ok(None) };
        let chain = Chain::of(*var, source, inner);
        let Generator::Match { value: expr, pattern, items: false } = chain.end else { return Ok(None) };
        if pattern.pattern != Pattern::Var(value) || expr.reads_now() {
            return Ok(None);
        }
        let mut steps = Vec::new();
        self.zip(&chain, context, |this, run| {
            steps.push((run, this.value(expr, run.start)));
            Ok(())
        })?;
        Ok(Some(Steps(steps)))
    }

    /// `None` if two rows overlap, unless one only repeats the other.
    fn field(&mut self, lookup: &Lookup, context: &TimeSet) -> Option<Steps> {
        let (index, hull) = (self.index(lookup), context.hull()?);
        let column = &index.columns[lookup.keys.len()];
        let mut rows: Vec<(Run, Value)> = Vec::new();
        index.each_in(index.group(self.bindings.each(&lookup.keys)), context, hull, |row| {
            rows.push((Run { start: index.times.start(row), end: index.times.end(row) }, Value(column.get(row))));
        });
        rows.dedup();
        rows.is_sorted_by(|(earlier, _), (later, _)| earlier.end <= later.start)
            .then(|| Steps::filling(rows.into_iter(), hull))
    }

    fn shifted(&mut self, value: Var, span: &Span, body: &Generator, context: &TimeSet) -> Flow<Steps> {
        let Some(hull) = context.hull() else { return Ok(Steps::default()) };
        let seen = self.window(span).inverse.apply(context, self.clock());
        let moved = |point: u64| if span.window.is_future() { point.saturating_sub(1) } else { point + 1 };
        let steps = if seen.is_empty() { Steps::default() } else { self.only(value, body, &seen)? };
        let steps =
            steps.0.into_iter().map(|(run, value)| (Run { start: moved(run.start), end: moved(run.end) }, value));
        Ok(Steps::filling(steps, hull))
    }

    pub(super) fn filter_chain(&mut self, chain: &Chain<'_>, context: &TimeSet) -> Flow<TimeSet> {
        let Generator::Filter(filter) = chain.end else { return Ok(TimeSet::default()) };
        let mut runs = Runs::new();
        self.zip(chain, context, |this, run| {
            if this.holds(filter, run.start)? {
                push_run(&mut runs, run.start, run.end);
            }
            Ok(())
        })?;
        Ok(TimeSet::from_runs(runs))
    }

    /// Visits each piece of `context` in which no value of the chain changes, with the variables set to them.
    fn zip(&mut self, chain: &Chain<'_>, context: &TimeSet, mut visit: impl FnMut(&mut Self, Run) -> Flow) -> Flow {
        let mut cursors: SmallVec<[(Var, Steps, usize); 4]> = SmallVec::new();
        for (var, source) in &chain.sources {
            cursors.push((*var, self.steps(source, context)?, 0));
        }
        for run in context.runs().iter() {
            let mut start = run.start;
            while start < run.end {
                let mut end = run.end;
                for (var, steps, next) in &mut cursors {
                    *next += steps.0[*next..].iter().take_while(|(step, _)| step.end <= start).count();
                    let (step, value) = steps.0.get(*next).copied().unwrap_or((*run, Value::MISSING));
                    debug_assert!(step.start <= start, "steps cover their context");
                    self.bindings.set(*var, value);
                    end = end.min(step.end);
                }
                visit(self, Run { start, end })?;
                start = end;
            }
        }
        Ok(())
    }

    #[cold]
    pub(super) fn note_several(&mut self, var: Var, point: u64, values: impl Iterator<Item = Value>) {
        if self.bindings.several.as_ref().is_some_and(|known| known.point <= point) {
            return;
        }
        let mut values: Vec<Term> = values.map(|value| self.bindings.terms.term(value)).collect();
        values.sort();
        let trace = self.trace();
        let time = trace.date(point).unwrap_or_else(|| trace.clock.stamp(point).to_string());
        let values = [values[0].clone(), values[1].clone()];
        self.bindings.several = Some(Several { var, trace: trace.name().into(), point, time, values });
    }
}
