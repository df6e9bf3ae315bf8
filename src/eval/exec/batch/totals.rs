//! An aggregate over the events of each point, such as the mean of a step's rows. No binding lasts from one point to the
//! next, so each point is worked out by itself, and nothing need be sorted.

use super::columns::Batch;
use crate::eval::exec::accumulator::Accumulator;
use crate::eval::exec::budget::Flow;
use crate::eval::exec::engine::Engine;
use crate::eval::exec::steps::Steps;
use crate::eval::index::Key;
use crate::eval::plan::Generator;
use crate::spec::{AggregateOp, Var};
use crate::term::Value;
use crate::time::{Run, TimeSet, gallop};
use foldhash::HashSet;
use std::ops::Range;

impl Engine<'_> {
    /// `None` unless the generator is an atom of events, with tests on them.
    pub(in crate::eval::exec) fn total_of_each_point(
        &mut self,
        op: AggregateOp,
        value: Option<Var>,
        body: &Generator,
        context: &TimeSet,
    ) -> Flow<Option<Steps>> {
        let (first, steps) = body.first_step();
        // All the events of the hull are looked at, which would be waste for a few points far apart.
        let hull = context.hull().filter(|hull| context.len() * 16 >= hull.end - hull.start);
        let Some((hull, pipeline)) = hull.and_then(|hull| Some((hull, self.pipeline(first, steps, hull)?))) else {
            return Ok(None);
        };
        if !pipeline.rest.is_empty() || !pipeline.only_narrows() {
            return Ok(None);
        }
        let nothing = Accumulator::of_all(op, 0, &[], &mut self.bindings.terms);
        let mut steps = Vec::new();
        let mut from = hull.start;
        for batch in pipeline.batches() {
            self.budget.spend(batch.len() as u64)?;
            self.run_pipeline(&pipeline, batch, &mut |this, batch| {
                let mut start = 0;
                while let Some(&point) = batch.points.get(start) {
                    let end = gallop(start + 1, batch.len(), |row| batch.points[row] == point);
                    let total = this.total(op, value, &batch, std::mem::replace(&mut start, end)..end);
                    steps.extend((from < point).then_some((Run { start: from, end: point }, nothing)));
                    steps.push((Run { start: point, end: point + 1 }, total));
                    from = point + 1;
                }
                Ok(())
            })?;
        }
        steps.extend((from < hull.end).then_some((Run { start: from, end: hull.end }, nothing)));
        Ok(Some(Steps(steps).merged().clipped(context)))
    }

    fn total(&mut self, op: AggregateOp, value: Option<Var>, batch: &Batch, rows: Range<usize>) -> Value {
        // Rows mostly come in the order of some id, which shows at a glance that none repeats another.
        let rises = |(_, values): &(Var, Vec<Value>)| values[rows.clone()].is_sorted_by(|a, b| a < b);
        if !batch.columns.iter().any(rises) {
            let mut seen = HashSet::default();
            let key = |row: usize| Key::from_fn(batch.columns.len(), |column| batch.columns[column].1[row]);
            let distinct: Vec<u32> = rows.filter(|&row| seen.insert(key(row))).map(|row| row as u32).collect();
            return self.total_of_distinct(op, value, &batch.gather(&distinct), 0..distinct.len());
        }
        self.total_of_distinct(op, value, batch, rows)
    }

    fn total_of_distinct(&mut self, op: AggregateOp, value: Option<Var>, batch: &Batch, rows: Range<usize>) -> Value {
        let values = value.and_then(|var| batch.column(var)).map_or(&[][..], |values| &values[rows.clone()]);
        Accumulator::of_all(op, rows.len(), values, &mut self.bindings.terms)
    }
}
