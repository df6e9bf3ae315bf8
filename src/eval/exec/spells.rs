//! The bindings of a generator with their points, kept so that those of a few points are found at once.

use crate::eval::index::{Key, SpanEnds};
use crate::time::{Runs, TimeSet, gallop, push_run};
use crate::trace::Times;
use std::cell::OnceCell;

pub(super) struct Spells {
    pub bindings: Vec<(Key, TimeSet)>,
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
    pub fn new(bindings: Vec<(Key, TimeSet)>) -> Spells {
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
