//! The bindings of a generator with their points, kept so that those of a few points are found at once.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use crate::eval::index::{Key, SpanEnds};
use crate::eval::plan::{Generator, Memo};
use crate::spec::Var;
use crate::time::{Runs, TimeSet, gallop, push_run};
use crate::trace::Times;
use std::cell::OnceCell;

pub(super) struct Spells {
    bindings: Vec<(Key, TimeSet)>,
    by_start: OnceCell<ByStart>,
}

/// The runs of all the bindings.
struct ByStart {
    times: Times,
    ends: SpanEnds,
    /// The position of each run's binding.
    owners: Vec<usize>,
}

impl Spells {
    fn new(bindings: Vec<(Key, TimeSet)>) -> Spells {
        Spells { bindings, by_start: OnceCell::new() }
    }

    pub fn within(&self, context: &TimeSet) -> Spells {
        let ByStart { times, ends, owners } = self.by_start.get_or_init(|| self.by_start());
        let mut rows = Vec::new();
        let mut from = 0;
        for run in context.runs().iter() {
            // A row that started before the last run ended, and that reaches this one, has been found with that.
            let to = gallop(from, owners.len(), |row| times.start(row) < run.end);
            ends.each_after(times, std::mem::replace(&mut from, to)..to, run.start, &mut |row| rows.push(row));
        }
        rows.sort_unstable_by_key(|&row| (owners[row], row));
        let binding = |rows: &[usize]| {
            let mut runs = Runs::new();
            rows.iter().for_each(|&row| push_run(&mut runs, times.start(row), times.end(row)));
            (self.bindings[owners[rows[0]]].0.clone(), TimeSet::from_runs(runs).and(context))
        };
        Spells::new(rows.chunk_by(|a, b| owners[*a] == owners[*b]).map(binding).collect())
    }

    fn by_start(&self) -> ByStart {
        let mut runs = Vec::new();
        for (owner, (_, points)) in self.bindings.iter().enumerate() {
            runs.extend(points.runs().iter().map(|run| (*run, owner)));
        }
        runs.sort_unstable();
        let times = Times {
            starts: runs.iter().map(|(run, _)| run.start as i64).collect(),
            ends: Some(runs.iter().map(|(run, _)| run.end as i64).collect()),
        };
        ByStart { ends: SpanEnds::new(&times), times, owners: runs.into_iter().map(|(_, owner)| owner).collect() }
    }
}

impl<'t> Engine<'t> {
    pub(super) fn generate_kept(
        &mut self,
        memo: &Memo,
        vars: &[Var],
        body: &Generator,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        // Much of the trace is asked for only once, and holding all its bindings would be waste.
        if context.len() > self.visible_points() / 4 {
            return self.generate(body, context, sink);
        }
        let spells = self.memoised(memo, context, |this, context| {
            let mut found = Vec::new();
            this.generate(body, context, &mut |this, points| {
                found.push((this.bindings.key(vars), points));
                this.budget.hold(found.len())
            })?;
            Ok(Spells::new(found))
        })?;
        for (values, points) in spells.bindings {
            self.bindings.set_all(vars, &values);
            self.emit(points, sink)?;
        }
        Ok(())
    }
}
