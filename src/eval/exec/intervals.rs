//! Intervals: the spans of time between the changes of the atoms that a property reads.

use crate::eval::index::{numbered, selections};
use crate::spec::Partition;
use crate::term::{Function, Number, Terms};
use crate::time::{Clock, Runs, TimeSet, push_run};
use crate::trace::Trace;

#[derive(Debug)]
pub(crate) struct Intervals {
    /// The first point of each.
    pub(super) starts: TimeSet,
    /// Their stamps, and last the end of the last.
    stamps: Vec<Number>,
}

impl Intervals {
    /// The traces must all have this clock.
    pub(super) fn new(partition: &Partition, traces: &[Trace], clock: &Clock, terms: &mut Terms) -> Intervals {
        let mut cuts = vec![0];
        for trace in traces {
            cuts.extend(trace.extent.iter().flatten());
            let read_here =
                partition.atoms.iter().filter(|(name, _)| name.as_ref().is_none_or(|name| *name == trace.label()));
            for (_, atom) in read_here {
                // A variable that stands twice has the same value in both places.
                let vars = atom.vars();
                for selection in selections(&numbered(atom, &vars), trace, terms) {
                    let times = &selection.table.times;
                    selection.each(vars.len(), terms, |row, _| {
                        cuts.extend([times.start(row as usize), times.end(row as usize)])
                    });
                }
            }
        }
        cuts.retain(|point| *point < clock.len());
        cuts.sort_unstable();
        cuts.dedup();
        let mut starts = Runs::new();
        for &point in &cuts {
            push_run(&mut starts, point, point + 1);
        }
        let stamps = cuts.into_iter().map(|point| clock.stamp(point)).chain([clock.end_stamp(clock.len())]).collect();
        Intervals { starts: TimeSet::from_runs(starts).compacted(clock.len()), stamps }
    }

    /// For a function that [is about intervals](Function::is_about_intervals). `None` where there is no such interval.
    pub(super) fn apply(&self, function: Function, argument: Number) -> Option<Number> {
        let count = self.stamps.len() - 1;
        if function == Function::LastInterval {
            return Some((count as u64 - 1).into());
        }
        if matches!(function, Function::IntervalAt | Function::IntervalNumber) {
            let index = self.stamps.partition_point(|stamp| *stamp <= argument).checked_sub(1)?;
            return (index < count).then(|| (index as u64).into());
        }
        debug_assert!(matches!(function, Function::Begin | Function::End));
        let index = usize::try_from(argument.to_i64()?).ok().filter(|index| *index < count)?;
        Some(self.stamps[index + usize::from(function == Function::End)])
    }
}
