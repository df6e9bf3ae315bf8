//! Some bindings, each at one point, in columns.

use crate::eval::exec::bindings::Bindings;
use crate::eval::index::Index;
use crate::eval::plan::Lookup;
use crate::spec::Var;
use crate::term::Value;
use crate::time::{Runs, TimeSet, push_run};
use std::ops::Range;

/// Rows may repeat. A variable without a column has one value for all rows, which is in the engine's bindings.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    /// In order.
    pub points: Vec<u64>,
    pub columns: Vec<(Var, Vec<Value>)>,
}

/// Positions in a batch, in order.
pub(super) type Chosen = Vec<u32>;

impl Batch {
    /// Of events in one group of the index.
    pub fn of_rows(lookup: &Lookup, index: &Index, rows: Range<usize>) -> Batch {
        let columns = lookup.free.iter().zip(&index.columns[lookup.keys.len()..]);
        Batch {
            points: index.times.starts.map_range(rows.clone(), |start| start as u64),
            columns: columns.map(|(&var, column)| (var, column.map_range(rows.clone(), Value))).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn all(&self) -> Chosen {
        (0..self.len() as u32).collect()
    }

    pub fn column(&self, var: Var) -> Option<&[Value]> {
        self.columns.iter().find(|(own, _)| *own == var).map(|(_, values)| &values[..])
    }

    pub fn gather(&self, rows: &[u32]) -> Batch {
        fn picked<T: Copy>(items: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| items[row as usize]).collect()
        }
        Batch {
            points: picked(&self.points, rows),
            columns: self.columns.iter().map(|(var, values)| (*var, picked(values, rows))).collect(),
        }
    }

    pub fn along_with(&self, var: Var, values: Vec<Value>) -> Batch {
        let mut longer = self.clone();
        longer.columns.push((var, values));
        longer
    }

    pub fn only(self, rows: &[u32]) -> Batch {
        if rows.len() == self.len() { self } else { self.gather(rows) }
    }

    /// Gives the variables the values of one row.
    #[inline(always)]
    pub fn load(&self, row: usize, bindings: &mut Bindings) {
        for (var, values) in &self.columns {
            bindings.set(*var, values[row]);
        }
    }

    pub fn points_of(&self, rows: &[u32]) -> TimeSet {
        let mut runs = Runs::new();
        let mut last = None;
        for point in rows.iter().map(|&row| self.points[row as usize]) {
            if last.replace(point) != Some(point) {
                push_run(&mut runs, point, point + 1);
            }
        }
        TimeSet::from_runs(runs)
    }
}

/// The positions that are marked.
pub(super) fn marked(marks: impl ExactSizeIterator<Item = bool>) -> Chosen {
    // Each position is written, and kept only if it is marked, which takes no branch.
    let mut chosen = vec![0; marks.len()];
    let mut count = 0;
    for (position, is_marked) in marks.enumerate() {
        chosen[count] = position as u32;
        count += usize::from(is_marked);
    }
    chosen.truncate(count);
    chosen
}

/// The positions below `len` that are not among `chosen`.
pub(super) fn others(chosen: &[u32], len: usize) -> Chosen {
    let mut is_other = vec![true; len];
    chosen.iter().for_each(|&position| is_other[position as usize] = false);
    marked(is_other.into_iter())
}
