//! Finds the rows of an index whose value in one column lies in a band, among the rows of some stretch of time.
//!
//! Each of four structures suits one kind of question, and is made when that is first asked:
//!
//! | Question | Structure |
//! |---|---|
//! | Is any earlier value greater? | Running extremes |
//! | Who is near, at this point? | The rows of each point, sorted by value |
//! | Which values of a window are greater? | A tree of the least and greatest value of each block of rows |
//! | Which earlier values are near? | The rows of each group, sorted by value |
//!
//! A value that is no ordinary number is found by every search.

use super::band::{Band, Places};
use super::sorted::Index;
use super::value_order::{Extreme, Sorted, ValueOrder};
use crate::optimisation::{Optimisation, threshold};
use crate::term::{Terms, Value};
use crate::trace::Ints;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering;

/// A node of the tree has `1 << fan_bits()` children.
fn fan_bits() -> usize {
    threshold(4, 1)
}

/// One column of an index.
pub(crate) struct ByValue<'i> {
    index: &'i Index,
    column: &'i Ints,
    order: &'i ValueOrder,
    terms: &'i Terms,
    /// Rows that every search finds too, in their order.
    pub odd_rows: Vec<&'i [u32]>,
}

impl Index {
    #[inline]
    pub fn by_value<'i>(&'i self, column: usize, terms: &'i Terms) -> ByValue<'i> {
        let order = self.orders[column].get_or_init(|| ValueOrder::new(&self.columns[column], terms));
        ByValue { index: self, column: &self.columns[column], order, terms, odd_rows: Vec::new() }
    }
}

impl ByValue<'_> {
    pub fn places(&self) -> Places {
        self.order.places
    }

    /// The wider it is, the fewer values a band is likely to hold.
    pub fn spread(&self) -> f64 {
        self.order.spread
    }

    #[inline(always)]
    fn ticks(&self, row: usize) -> Option<i128> {
        self.order.places.ticks(Value(self.column.get(row)), self.terms)
    }

    #[inline(always)]
    fn admits(&self, row: usize, band: Band) -> bool {
        Band::of(self.ticks(row)).meets(band)
    }

    pub fn would_find(&self, row: usize, band: Band) -> bool {
        self.admits(row, band) || self.odd_rows.iter().any(|odd| odd.binary_search(&(row as u32)).is_ok())
    }

    /// Visits those of `rows` that the band admits, in any order, until `visit` breaks. They are events of `group`.
    /// Gives the number of steps that it took.
    #[inline]
    pub fn each(
        &self,
        group: &Range<usize>,
        rows: Range<usize>,
        band: Band,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> u64 {
        for odd in &self.odd_rows {
            let later = odd[odd.partition_point(|row| (*row as usize) < rows.start)..].iter().map(|row| *row as usize);
            if later.take_while(|row| *row < rows.end).try_for_each(&mut *visit).is_break() {
                return 1;
            }
        }
        if rows.len() <= threshold(8, 1) {
            _ = rows.filter(|&row| self.admits(row, band)).try_for_each(visit);
            return 1;
        }
        if self.is_beyond_extreme(group, &rows, band) {
            return 1;
        }
        let times = &self.index.times;
        let points = times.start(rows.end - 1) - times.start(rows.start) + 1;
        let is_two_sided = band.low > i128::MIN && band.high < i128::MAX;
        let are_crowded = rows.len() as u64 / threshold(8, 2) >= points;
        if are_crowded && points <= threshold(16, 2) && Optimisation::SortedPoints.used() {
            self.each_by_point(rows, band, visit);
            return points;
        }
        if is_two_sided && let Some(steps) = self.each_by_group(group, &rows, band, visit) {
            return steps;
        }
        let work = self.each_in_tree(rows, band, visit);
        if is_two_sided {
            self.order.tree_work.fetch_add(work, Ordering::Relaxed);
        }
        1 + work / 8
    }

    /// Whether the rows reach an end of their group, and even their most extreme value falls short of the band.
    #[inline]
    fn is_beyond_extreme(&self, group: &Range<usize>, rows: &Range<usize>, band: Band) -> bool {
        let is_greatest = band.high == i128::MAX;
        let from_start = rows.start == group.start;
        if !(is_greatest || band.low == i128::MIN)
            || !(from_start || rows.end == group.end)
            || !Optimisation::RunningExtremes.used()
        {
            return false;
        }
        let extreme = Extreme { is_greatest, from_start };
        let running = self.order.extremes[extreme.slot()].get_or_init(|| self.running(extreme));
        !self.admits(running[if from_start { rows.end - 1 } else { rows.start }] as usize, band)
    }

    fn running(&self, extreme: Extreme) -> Vec<u32> {
        let mut running = vec![0; self.index.len()];
        for group in self.index.groups() {
            let mut best = (i128::MIN, 0);
            for step in 0..group.len() {
                let row = if extreme.from_start { group.start + step } else { group.end - 1 - step };
                let rank = self.ticks(row).map_or(i128::MAX, |ticks| if extreme.is_greatest { ticks } else { -ticks });
                if rank > best.0 {
                    best = (rank, row as u32);
                }
                running[row] = best.1;
            }
        }
        running
    }

    fn each_by_point(&self, rows: Range<usize>, band: Band, visit: &mut impl FnMut(usize) -> ControlFlow<()>) {
        let points = || self.index.groups().flat_map(|group| self.index.points_of(group));
        let sorted = self.order.by_point.get_or_init(|| self.sorted(points()));
        let found = self.index.points_of(rows).flat_map(|point| sorted.find(point, band)).flatten();
        _ = found.map(|position| sorted.rows[position] as usize).try_for_each(visit);
    }

    /// `None` if the tree has served well so far, or if the group has more values in the band than the tree would look at.
    fn each_by_group(
        &self,
        group: &Range<usize>,
        rows: &Range<usize>,
        band: Band,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> Option<u64> {
        let is_due = self.order.tree_work.load(Ordering::Relaxed) >= self.index.len() as u64 * threshold(16, 0);
        if !is_due || !Optimisation::SortedGroups.is_on() {
            return None;
        }
        let sorted = self.order.by_group.get_or_init(|| self.sorted(self.index.groups()));
        let found = sorted.find(group.clone(), band);
        if found[0].len() + found[1].len() > rows.len() {
            return None;
        }
        Optimisation::SortedGroups.count();
        let mut work = 0;
        let all = found.into_iter().flatten().inspect(|_| work += 1);
        _ = all.map(|position| sorted.rows[position] as usize).filter(|row| rows.contains(row)).try_for_each(visit);
        Some(1 + work / 8)
    }

    /// The stretches must cover all rows, in their order.
    fn sorted(&self, stretches: impl Iterator<Item = Range<usize>>) -> Sorted {
        let mut sorted =
            Sorted { ticks: Vec::with_capacity(self.index.len()), rows: Vec::with_capacity(self.index.len()) };
        let mut pairs = Vec::new();
        for stretch in stretches {
            pairs.clear();
            pairs.extend(stretch.map(|row| (self.ticks(row).unwrap_or(i128::MAX), row as u32)));
            pairs.sort_unstable_by_key(|(ticks, _)| *ticks);
            sorted.ticks.extend(pairs.iter().map(|(ticks, _)| ticks));
            sorted.rows.extend(pairs.iter().map(|(_, row)| row));
        }
        sorted
    }

    /// Gives how many nodes and rows it looked at.
    fn each_in_tree(&self, rows: Range<usize>, band: Band, visit: &mut impl FnMut(usize) -> ControlFlow<()>) -> u64 {
        let tree = if Optimisation::ValueTree.used() { &self.order.tree.get_or_init(|| self.tree())[..] } else { &[] };
        let mut work = 0;
        let mut row = rows.start;
        // At level 0 are the rows. The search starts with the largest node that `rows` could fill.
        let mut level = (rows.len().ilog2() as usize / fan_bits()).min(tree.len());
        while row < rows.end {
            work += 1;
            let shift = level * fan_bits();
            if level > 0 && tree[level - 1][row >> shift].meets(band) {
                level -= 1;
                continue;
            }
            if level == 0 && self.admits(row, band) && visit(row).is_break() {
                break;
            }
            row = ((row >> shift) + 1) << shift;
            level = (row.trailing_zeros() as usize / fan_bits()).min(tree.len());
        }
        work
    }

    fn tree(&self) -> Vec<Vec<Band>> {
        let (fan, len) = (1 << fan_bits(), self.index.len());
        let block =
            |start: usize| (start..len.min(start + fan)).map(|row| Band::of(self.ticks(row))).reduce(Band::hull);
        let mut levels: Vec<Vec<Band>> = vec![(0..len).step_by(fan).filter_map(block).collect()];
        while let Some(below) = levels.last().filter(|level| level.len() > fan) {
            levels.push(below.chunks(fan).filter_map(|nodes| nodes.iter().copied().reduce(Band::hull)).collect());
        }
        levels
    }
}
