//! What an index keeps about the order of one column's values.

use super::band::{Band, Places};
use crate::term::{Terms, Value};
use crate::time::gallop;
use crate::trace::Ints;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

#[derive(Debug)]
pub(super) struct ValueOrder {
    pub places: Places,
    /// The distance between the quartiles of a sample.
    pub spread: f64,
    /// The row of the most extreme value from each row to an end of its group, by [`Extreme::slot`].
    pub extremes: [OnceLock<Vec<u32>>; 4],
    pub by_point: OnceLock<Sorted>,
    /// The lowest level first.
    pub tree: OnceLock<Vec<Vec<Band>>>,
    /// How many nodes and rows the searches of the tree for two-sided bands have looked at.
    pub tree_work: AtomicU64,
    pub by_group: OnceLock<Sorted>,
}

/// The rows, with each of some stretches sorted by value. Those without ticks have `i128::MAX`.
#[derive(Debug)]
pub(super) struct Sorted {
    pub ticks: Vec<i128>,
    pub rows: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Extreme {
    pub is_greatest: bool,
    pub from_start: bool,
}

impl Extreme {
    pub fn slot(self) -> usize {
        usize::from(self.is_greatest) * 2 + usize::from(self.from_start)
    }
}

impl ValueOrder {
    pub fn new(column: &Ints, terms: &Terms) -> ValueOrder {
        let sample = (0..column.len()).step_by(column.len() / 64 + 1);
        let mut sample: Vec<f64> =
            sample.filter_map(|row| Some(terms.as_number(Value(column.get(row)))?.to_f64())).collect();
        sample.sort_by(f64::total_cmp);
        ValueOrder {
            places: Places::of(column, terms),
            spread: sample.get(sample.len() * 3 / 4).map_or(0.0, |upper| upper - sample[sample.len() / 4]),
            extremes: Default::default(),
            by_point: OnceLock::new(),
            tree: OnceLock::new(),
            tree_work: AtomicU64::new(0),
            by_group: OnceLock::new(),
        }
    }
}

impl Sorted {
    /// The positions in `stretch` of the values in the band, and of those without ticks.
    #[inline]
    pub fn find(&self, stretch: Range<usize>, band: Band) -> [Range<usize>; 2] {
        let ticks = &self.ticks[stretch.clone()];
        let ordered = ticks.len() - gallop(0, ticks.len(), |back| ticks[ticks.len() - 1 - back] == i128::MAX);
        let start = ticks[..ordered].partition_point(|ticks| *ticks < band.low);
        let end = gallop(start, ordered, |position| ticks[position] <= band.high);
        [stretch.start + start..stretch.start + end, stretch.start + ordered..stretch.end]
    }
}
