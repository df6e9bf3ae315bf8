//! Intervals: the stretches of time between the changes of the atoms that a property reads.

use super::engine::{Engine, Flow};
use super::scan::{numbered, selections};
use crate::spec::{Landmark, Partition};
use crate::term::{Function, Number};
use crate::time::{Runs, TimeSet, push_run};
use std::rc::Rc;

#[derive(Debug)]
pub(crate) struct Intervals {
    /// The first point of each.
    starts: TimeSet,
    /// Their stamps, and last the end of the last.
    stamps: Vec<Number>,
}

impl Intervals {
    /// `None` where there is no such interval.
    pub(super) fn apply(&self, function: Function, argument: Number) -> Option<Number> {
        let count = self.stamps.len() - 1;
        let index = || argument.to_i64().and_then(|index| usize::try_from(index).ok()).filter(|index| *index < count);
        match function {
            Function::Begin => Some(self.stamps[index()?]),
            Function::End => Some(self.stamps[index()? + 1]),
            Function::IntervalAt | Function::IntervalNumber => self
                .stamps
                .partition_point(|stamp| *stamp <= argument)
                .checked_sub(1)
                .filter(|index| *index < count)
                .map(|index| (index as u64).into()),
            _ => Some((count as u64 - 1).into()),
        }
    }
}

impl Engine<'_> {
    /// Cuts time for a property, unless that has been done. The engine's traces must share their clock.
    pub fn cut(&mut self, partition: &Partition) {
        if self.values.intervals.contains_key(&partition.id) {
            return;
        }
        let (clock, mut cuts) = (self.clock(), vec![0]);
        for trace in self.traces {
            cuts.extend(trace.extent.iter().flatten());
            for (_, atom) in
                partition.atoms.iter().filter(|(name, _)| name.as_ref().is_none_or(|name| *name == trace.label()))
            {
                for selection in selections(&numbered(atom, &[]), trace, &mut self.values.terms) {
                    let times = &selection.table.times;
                    selection.each(0, &self.values.terms, |row, _| {
                        cuts.extend([times.start(row as usize), times.end(row as usize)])
                    });
                }
            }
        }
        cuts.retain(|point| *point < clock.len());
        cuts.sort_unstable();
        cuts.dedup();
        let mut starts = Runs::new();
        cuts.iter().for_each(|&point| push_run(&mut starts, point, point + 1));
        let stamps = cuts.into_iter().map(|point| clock.stamp(point)).chain([clock.end_stamp(clock.len())]).collect();
        self.values.intervals.insert(
            partition.id,
            Rc::new(Intervals { starts: TimeSet::from_runs(starts).compacted(clock.len()), stamps }),
        );
    }

    pub(super) fn test_landmark(&mut self, landmark: Landmark, context: &TimeSet) -> Flow<TimeSet> {
        let (clock, mut whole) = (self.clock(), Runs::new());
        match landmark {
            Landmark::IntervalStart(id) => {
                Ok(self.values.intervals.get(&id).map(|intervals| intervals.starts.and(context)).unwrap_or_default())
            }
            Landmark::WholeStamp if clock.scale() == 0 => Ok(context.clone()),
            Landmark::WholeStamp => {
                for run in context.runs().iter() {
                    let mut point = clock.next_whole(run.start);
                    while point < run.end {
                        self.spend(super::searching::STEPS_FOR_HOLDING)?;
                        push_run(
                            &mut whole,
                            point,
                            point + u64::from(clock.stamp(point) == clock.stamp(point).floor()),
                        );
                        point = clock.next_whole(point + 1);
                    }
                }
                Ok(TimeSet::from_runs(whole))
            }
        }
    }
}
