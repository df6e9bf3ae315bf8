//! `count`, `sum` and the other aggregates, as values that change over time.

use super::accumulator::Accumulator;
use super::atoms::Rows;
use super::budget::Flow;
use super::engine::{Engine, Sink};
use super::join::Map;
use super::series::Chain;
use super::steps::Steps;
use crate::eval::plan::{Filter, Generator, Lookup, Source, Span};
use crate::optimisation::{Optimisation, threshold};
use crate::spec::{AggregateOp, Var};
use crate::term::{Number, Value};
use crate::time::{Run, Runs, TimeSet, push_run};
use smallvec::SmallVec;

/// Where the runs of some bindings start, and where they end.
#[derive(Default)]
struct Edges {
    starts: SmallVec<[u64; 64]>,
    ends: SmallVec<[u64; 64]>,
}

/// The context with its gaps filled, if it has many. Each binding's points are cut at every gap of the context that it
/// is found in, and each cut would cost the sweep two more events.
fn without_gaps(context: &TimeSet) -> TimeSet {
    match context.hull() {
        Some(hull) if context.weight() > threshold(4, 1) && Optimisation::FillGaps.used() => {
            TimeSet::range(hull.start, hull.end)
        }
        _ => context.clone(),
    }
}

impl<'t> Engine<'t> {
    pub(super) fn generate_with(
        &mut self,
        var: Var,
        source: &Source,
        body: &Generator,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        if let Some(chain) = Optimisation::ZippedValues.attempt(|| Chain::of_comparison(var, source, body)) {
            let points = self.filter_chain(&chain, context)?;
            return self.emit(points, sink);
        }
        let steps = self.steps(source, context)?;
        // Gathering the points of each value pays only if steps are long, and the body depends on the point.
        if let Generator::Filter(filter) = body
            && (steps.0.len() as u64 * 3 >= context.len() || filter.is_timeless())
            && Optimisation::FilterEachStep.used()
        {
            let points = self.filter_each_step(var, filter, steps, context)?;
            return self.emit(points, sink);
        }
        let mut by_value: Map<Value, Runs> = Map::default();
        for (run, value) in steps.0 {
            push_run(by_value.entry(value).or_default(), run.start, run.end);
        }
        for (value, runs) in by_value {
            self.bindings.set(var, value);
            self.generate(body, &TimeSet::from_runs(runs).and(context), sink)?;
        }
        Ok(())
    }

    fn filter_each_step(&mut self, var: Var, filter: &Filter, steps: Steps, context: &TimeSet) -> Flow<TimeSet> {
        let timeless = filter.is_timeless();
        let mut runs = Runs::new();
        for (run, value) in steps.0 {
            self.bindings.set(var, value);
            if !timeless && run.end - run.start > 1 {
                let points = self.filter(filter, &context.and(&TimeSet::range(run.start, run.end)))?;
                for run in points.runs().iter() {
                    push_run(&mut runs, run.start, run.end);
                }
                continue;
            }
            if self.holds(filter, run.start)? {
                push_run(&mut runs, run.start, run.end);
            }
        }
        Ok(TimeSet::from_runs(runs).and(context))
    }

    /// The source's value at each point of `context`, and perhaps at others.
    pub(super) fn steps(&mut self, source: &Source, context: &TimeSet) -> Flow<Steps> {
        match source {
            Source::Rate(index) => {
                let rate = self.scope.rates.get(*index).copied().flatten();
                Ok(Steps::constant(rate.map_or(Value::MISSING, |rate| self.bindings.terms.number(rate)), context))
            }
            Source::Aggregate { body, over_points: true, memo, .. } => {
                self.memoised(memo, context, |this, context| this.count_points(body, context))
            }
            Source::Aggregate { op, value, body, over_points: false, memo } => {
                self.memoised(memo, context, |this, context| {
                    if Optimisation::FollowedAggregates.is_on()
                        && let Some(total) = this.followed(*op, *value, body, memo)?
                    {
                        Optimisation::FollowedAggregates.count();
                        return Ok(Steps::constant(total, context));
                    }
                    if *op == AggregateOp::Count
                        && value.is_none()
                        && let Some((span, lookup)) = Optimisation::SlidingCount.attempt(|| this.windowed_events(body))
                    {
                        return this.count_events(span, lookup, context);
                    }
                    this.series(*op, *value, body, context)
                })
            }
        }
    }

    fn count_points(&mut self, body: &Generator, context: &TimeSet) -> Flow<Steps> {
        let mut count = 0i128;
        self.generate(body, &self.everywhere(), &mut |_, points| {
            count += i128::from(points.len());
            Ok(())
        })?;
        Ok(Steps::constant(self.bindings.terms.number(Number::decimal(count, 0)), context))
    }

    /// A sweep line over the points at which bindings start and stop holding.
    pub(super) fn sweep(
        &mut self,
        op: AggregateOp,
        value: Option<Var>,
        body: &Generator,
        context: &TimeSet,
    ) -> Flow<Steps> {
        if op != AggregateOp::Only
            && Optimisation::TotalOfEachPoint.is_on()
            && let Some(steps) = self.total_of_each_point(op, value, body, context)?
        {
            Optimisation::TotalOfEachPoint.count();
            return Ok(steps);
        }
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        self.generate(body, &without_gaps(context), &mut |this, points| {
            let value = value.map_or(Value::MISSING, |var| this.bindings.get(var));
            starts.extend(points.runs().iter().map(|run| (run.start, value)));
            ends.extend(points.runs().iter().map(|run| (run.end, value)));
            this.budget.hold(starts.len())
        })?;
        self.budget.spend(starts.len() as u64)?;
        starts.sort_unstable_by_key(|(point, _)| *point);
        ends.sort_unstable_by_key(|(point, _)| *point);

        let mut starts = starts.into_iter().peekable();
        let mut ends = ends.into_iter().peekable();
        let mut accumulator = Accumulator::new(op);
        let mut steps = Vec::new();
        for run in context.runs().iter() {
            let mut start = run.start;
            while start < run.end {
                while let Some((_, value)) = starts.next_if(|(point, _)| *point <= start) {
                    accumulator.change(value, true, &self.bindings.terms);
                }
                while let Some((_, value)) = ends.next_if(|(point, _)| *point <= start) {
                    accumulator.change(value, false, &self.bindings.terms);
                }
                let next_start = starts.peek().map_or(u64::MAX, |(point, _)| *point);
                let next_end = ends.peek().map_or(u64::MAX, |(point, _)| *point);
                let end = run.end.min(next_start).min(next_end);
                if let Some((var, rivals)) = value.zip(accumulator.rivals()) {
                    self.note_several(var, start, rivals);
                }
                self.budget.spend(accumulator.cost())?;
                steps.push((Run { start, end }, accumulator.result(&mut self.bindings.terms)));
                start = end;
            }
        }
        Ok(Steps(steps))
    }

    /// The window and the atom, if the generator is one atom in a window and each of its rows lasts one point.
    fn windowed_events<'p>(&mut self, generator: &'p Generator) -> Option<(&'p Span, &'p Lookup)> {
        let Generator::Reach(span, body) = generator else { return None };
        let Generator::Atom(lookup, _) = &**body else { return None };
        self.index(lookup).times.ends.is_none().then_some((span, lookup))
    }

    /// The number of an atom's bindings in a window. Each binding is seen from some runs of points, and
    /// `count(p) = runs that start at or before p - runs that end at or before p`.
    fn count_events(&mut self, span: &Span, lookup: &Lookup, context: &TimeSet) -> Flow<Steps> {
        let mut edges = Edges::default();
        self.add_edges(span, lookup, context, &mut edges)?;
        self.budget.spend(edges.starts.len() as u64)?;
        for points in [&mut edges.starts, &mut edges.ends] {
            if !points.is_sorted() {
                points.sort_unstable();
            }
            points.push(u64::MAX);
        }
        let starts = edges.starts.as_slice();
        let ends = edges.ends.as_slice();
        let runs = context.runs();
        let mut steps = Vec::with_capacity(runs.len());
        let mut started = 0;
        let mut ended = 0;
        for run in runs.iter() {
            let mut start = run.start;
            while start < run.end {
                started += starts[started..].iter().take_while(|point| **point <= start).count();
                ended += ends[ended..].iter().take_while(|point| **point <= start).count();
                let end = run.end.min(starts[started]).min(ends[ended]);
                steps.push((Run { start, end }, Value::small((started - ended) as i64)));
                start = end;
            }
        }
        Ok(Steps(steps))
    }

    /// For each binding, the runs from which its rows are seen. They may reach outside `context`.
    fn add_edges(&mut self, span: &Span, lookup: &Lookup, context: &TimeSet, edges: &mut Edges) -> Flow {
        let index = self.index(lookup);
        let window = self.window(span);
        let clock = self.clock();
        let seen = window.inverse.cover(&without_gaps(context), clock);
        let Some(hull) = seen.hull() else { return Ok(()) };
        let mut rows = Rows::new();
        self.rows_by_binding(&index, lookup, &seen, hull, &mut rows)?;
        let mut previous = None;
        for &row in &rows {
            let run = window.forward.seers_of_point(index.times.start(row as usize), clock);
            if run.start >= run.end {
                continue;
            }
            let is_same_binding = previous.is_some_and(|previous| index.compare_free(previous, row).is_eq());
            previous = Some(row);
            match edges.ends.last_mut() {
                Some(end) if is_same_binding && run.start <= *end => *end = run.end,
                _ => {
                    edges.starts.push(run.start);
                    edges.ends.push(run.end);
                }
            }
        }
        Ok(())
    }
}
