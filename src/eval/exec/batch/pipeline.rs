//! The stages of a join that run on batches.

use super::columns::{Batch, marked};
use super::scanner::Scanner;
use super::select::Test;
use crate::eval::exec::budget::{Flow, Stop, until_enough};
use crate::eval::exec::caches::IndexRef;
use crate::eval::exec::engine::{Engine, Facts, Sink};
use crate::eval::exec::join::Map;
use crate::eval::exec::portion::Portion;
use crate::eval::exec::shape::Shape;
use crate::eval::index::Key;
use crate::eval::plan::{Filter, Generator, Lookup};
use crate::optimisation::{Optimisation, threshold};
use crate::spec::{Expr, Pattern, Var};
use crate::term::Value;
use crate::time::{Run, Runs, TimeSet, push_run};
use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

/// The columns of so many rows stay in a core's own cache.
const BATCH_ROWS: usize = 1 << 10;
/// For a test that is asked once for each key of a batch.
const LONG_BATCH_ROWS: usize = 1 << 18;
/// With more steps than this for each event, the rows are likely to repeat work that whole bindings would share.
const STEPS_PER_ROW: u64 = 64;

enum Stage<'p> {
    Keep(Test<'p>),
    /// Each row once for each row that it sees, with that one's values too.
    Extend(Box<RefCell<Scanner<'p>>>),
    Compute(Var, &'p Expr),
}

pub(super) struct Pipeline<'p> {
    first: &'p Lookup,
    index: IndexRef,
    rows: Range<usize>,
    stages: Vec<Stage<'p>>,
    /// The variables that it gives values.
    pub vars: Vec<Var>,
    /// The steps of the join that it leaves.
    pub rest: &'p [Arc<Generator>],
}

impl<'p> Pipeline<'p> {
    /// Whether each row that comes out stems from another of the first atom.
    pub fn only_narrows(&self) -> bool {
        !self.stages.iter().any(|stage| matches!(stage, Stage::Extend(_)))
    }

    fn tests(&self) -> impl Iterator<Item = &Test<'p>> {
        self.stages.iter().filter_map(|stage| if let Stage::Keep(test) = stage { Some(test) } else { None })
    }

    /// The events of the first atom. No point is cut in two.
    pub fn batches(&self) -> impl Iterator<Item = Batch> {
        let size = threshold(if self.tests().any(Test::gathers_keys) { LONG_BATCH_ROWS } else { BATCH_ROWS }, 3);
        let mut start = self.rows.start;
        std::iter::from_fn(move || {
            let last = (start < self.rows.end).then(|| self.rows.end.min(start + size) - 1)?;
            let end = self.index.first_from(&self.rows, self.index.times.start(last) + 1, last);
            Some(Batch::of_rows(self.first, &self.index, std::mem::replace(&mut start, end)..end))
        })
    }
}

impl<'t> Engine<'t> {
    /// Like [`generate`](Self::generate), for a generator that is to be run to its end on one long run of points.
    pub(in crate::eval) fn generate_all(
        &mut self,
        generator: &Generator,
        context: &TimeSet,
        portion: Portion,
        sink: Sink<'_, 't>,
    ) -> Flow {
        if let Generator::Join(steps) = generator
            && let (Some(run), true) = (context.hull(), context.is_one_run() && Optimisation::Batches.is_on())
            && let [first, later @ ..] = &steps[..]
            && let Some(pipeline) = self.pipeline(first, later, run).filter(|own| own.tests().next().is_some())
            && let Some(found) = self.sift(&pipeline, portion).map_err(|stop| stop.blaming(pipeline.vars.first()))?
        {
            Optimisation::Batches.count();
            for (values, runs) in found {
                self.bindings.set_all(&pipeline.vars, &values);
                self.join(pipeline.rest, &TimeSet::from_runs(runs), sink)?;
            }
            return Ok(());
        }
        self.generate_portion(generator, context, portion, sink)
    }

    /// `None` unless the first step is an atom with enough events in `run`.
    pub(super) fn pipeline<'p>(
        &mut self,
        first: &'p Generator,
        steps: &'p [Arc<Generator>],
        run: Run,
    ) -> Option<Pipeline<'p>> {
        let Generator::Atom(first, _) = first else { return None };
        if !first.limits.is_empty() || matches!(self.facts, Facts::State(_)) {
            return None;
        }
        let index = self.index(first);
        let group = index.group(self.bindings.each(&first.keys));
        let start = index.first_from(&group, run.start, group.start);
        let rows = start..index.first_from(&group, run.end, start);
        if index.times.ends.is_some() || rows.len() < threshold(256, 1) {
            return None;
        }
        let (stages, vars, rest) = self.stages(first, steps);
        Some(Pipeline { first, index, rows, stages, vars, rest })
    }

    fn stages<'p>(
        &mut self,
        first: &Lookup,
        mut steps: &'p [Arc<Generator>],
    ) -> (Vec<Stage<'p>>, Vec<Var>, &'p [Arc<Generator>]) {
        let mut vars = first.free.clone();
        let mut stages = Vec::new();
        while let [step, later @ ..] = steps {
            if let Generator::Filter(filter) = &**step {
                let parts = if let Filter::And(parts) = &**filter { &parts[..] } else { std::slice::from_ref(filter) };
                let before = stages.len();
                stages.extend(parts.iter().map_while(|part| self.test(part, &vars)).map(Stage::Keep));
                // The engine then asks all the parts again.
                if stages.len() - before < parts.len() {
                    break;
                }
            } else if let Generator::Match { value, pattern, items: false } = &**step
                && let Pattern::Var(var) = pattern.pattern
                && !pattern.bound.contains(&var)
            {
                vars.push(var);
                stages.push(Stage::Compute(var, value));
            } else if let Some(scanner) = Shape::of_generator(step).and_then(|shape| self.scanner(shape)) {
                vars.extend(&scanner.shape.lookup.free);
                stages.push(Stage::Extend(RefCell::new(scanner).into()));
            } else {
                break;
            }
            steps = later;
        }
        (stages, vars, steps)
    }

    /// The bindings that pass all stages, with their points. `None` if they are too many, or take too long to find.
    fn sift(&mut self, pipeline: &Pipeline<'_>, portion: Portion) -> Flow<Option<Map<Key, Runs>>> {
        let mut found: Map<Key, Runs> = Map::default();
        let (start, mut rows) = (self.budget.spent, 0);
        for mut batch in pipeline.batches() {
            if portion != Portion::WHOLE {
                let is_own = |row: usize| portion.has(batch.columns.iter().map(|(_, values)| values[row]));
                batch = batch.gather(&marked((0..batch.len()).map(is_own)));
            }
            rows += batch.len();
            let allowance = (rows as u64 * STEPS_PER_ROW).saturating_sub(self.budget.spent - start);
            let is_crowded = |found: &Map<Key, Runs>| found.len() > rows / 4 + threshold(1024, 4);
            let mut gather = |this: &mut Self, batch: Batch| {
                for (row, &point) in batch.points.iter().enumerate() {
                    let key = Key::from_fn(batch.columns.len(), |column| batch.columns[column].1[row]);
                    push_run(found.entry(key).or_default(), point, point + 1);
                }
                this.budget.spend(batch.len() as u64)?;
                if is_crowded(&found) { Err(Stop::Enough) } else { Ok(()) }
            };
            let done =
                self.on_trial(allowance, |this| until_enough(this.run_pipeline(pipeline, batch, &mut gather)))?;
            if done.is_none() || is_crowded(&found) {
                return Ok(None);
            }
        }
        Ok(Some(found))
    }

    /// The sink gets the rows that pass, in the order of their points.
    pub(super) fn run_pipeline(
        &mut self,
        pipeline: &Pipeline<'_>,
        batch: Batch,
        sink: &mut dyn FnMut(&mut Self, Batch) -> Flow,
    ) -> Flow {
        self.run_stages(&pipeline.stages, batch, sink)
    }

    fn run_stages(
        &mut self,
        stages: &[Stage<'_>],
        mut batch: Batch,
        sink: &mut dyn FnMut(&mut Self, Batch) -> Flow,
    ) -> Flow {
        let [stage, later @ ..] = stages else { return sink(self, batch) };
        let kept = match stage {
            _ if batch.len() == 0 => return Ok(()),
            Stage::Keep(test) => self.select(test, &batch)?,
            Stage::Extend(scanner) => {
                return self.extend(&mut scanner.borrow_mut(), &batch, &mut |this, longer| {
                    this.run_stages(later, longer, sink)
                });
            }
            Stage::Compute(var, expr) => {
                let values = self.compute(expr, &batch)?;
                let kept = values
                    .contains(&Value::MISSING)
                    .then(|| marked(values.iter().map(|value| *value != Value::MISSING)));
                batch.columns.push((*var, values));
                let Some(kept) = kept else { return self.run_stages(later, batch, sink) };
                kept
            }
        };
        self.run_stages(later, batch.only(&kept), sink)
    }

    fn compute(&mut self, expr: &Expr, batch: &Batch) -> Flow<Vec<Value>> {
        if let Expr::Var(var) = expr
            && let Some(values) = batch.column(*var)
        {
            return Ok(values.to_vec());
        }
        self.budget.spend(batch.len() as u64)?;
        let value = |(row, &point): (usize, &u64)| {
            batch.load(row, &mut self.bindings);
            self.value(expr, point)
        };
        Ok(batch.points.iter().enumerate().map(value).collect())
    }

    fn extend(
        &mut self,
        scanner: &mut Scanner<'_>,
        batch: &Batch,
        sink: &mut dyn FnMut(&mut Self, Batch) -> Flow,
    ) -> Flow {
        let lookup = scanner.shape.lookup;
        // The rows of a window may be a few bindings over and over.
        let steps_per_pair = if scanner.shape.has_window() && lookup.limits.is_empty() { 4 } else { 1 };
        let empty = || lookup.free.iter().map(|_| Vec::with_capacity(batch.len() * 2)).collect::<Vec<Vec<Value>>>();
        let (mut own, mut found) = (Vec::with_capacity(batch.len() * 2), empty());
        let mut steps = 0;
        for (row, &point) in batch.points.iter().enumerate() {
            batch.load(row, &mut self.bindings);
            steps += self.scan(scanner, point, &mut found);
            while own.len() < found[0].len() {
                own.push(row as u32);
            }
            if own.len() >= batch.len().max(BATCH_ROWS) * 2 || row + 1 == batch.len() {
                self.budget.spend(std::mem::take(&mut steps) + own.len() as u64 * steps_per_pair)?;
                let mut longer = batch.gather(&own);
                longer.columns.extend(lookup.free.iter().copied().zip(std::mem::replace(&mut found, empty())));
                sink(self, longer)?;
                own.clear();
            }
        }
        Ok(())
    }
}
