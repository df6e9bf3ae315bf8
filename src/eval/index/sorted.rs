//! The matches of an atom, sorted by some of its variables and then by time.

use super::bloom::BloomFilter;
use super::directory::Directory;
use super::scan::selections;
use super::span_ends::SpanEnds;
use super::value_order::ValueOrder;
use crate::optimisation::{Optimisation, threshold};
use crate::spec::Atom;
use crate::term::{Terms, Value};
use crate::time::{Run, Runs, TimeSet, gallop, push_run};
use crate::trace::{Ints, Times, Trace};
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::OnceLock;

/// Rows are sorted by their keys, then by their start. The rows with the same keys are a *group*.
#[derive(Debug)]
pub(crate) struct Index {
    /// One for each variable, the keys first.
    pub columns: Vec<Ints>,
    keys: usize,
    pub times: Times,
    /// Of the first key.
    directory: Option<Directory>,
    /// For a large index with several keys. Many indexes are only walked, so it is made by the first lookup.
    bloom: OnceLock<BloomFilter>,
    span_ends: SpanEnds,
    /// For each column, once it has been asked about.
    pub(super) orders: Vec<OnceLock<ValueOrder>>,
    odd_rows: Vec<OnceLock<Vec<u32>>>,
}

impl Index {
    /// Outside `horizon`, if there is one, rows may be lacking.
    pub fn new(atom: &Atom, keys: usize, vars: usize, trace: &Trace, horizon: Option<Run>, terms: &mut Terms) -> Index {
        let mut columns = vec![Ints::default(); vars];
        let mut times = Times::default();
        for selection in selections(atom, trace, terms) {
            let selection = selection.near(horizon);
            let (own_times, values) =
                Optimisation::PlainAtoms.attempt(|| selection.all_rows(vars)).unwrap_or_else(|| {
                    let (rows, values) = selection.rows(vars, terms);
                    (selection.table.times.gather(&rows), values)
                });
            for (column, values) in columns.iter_mut().zip(values) {
                column.append(values);
            }
            times.append(own_times);
        }
        Index::of_columns(columns, keys, times)
    }

    /// Events of the point 0.
    pub fn of_values(values: &[Value]) -> Index {
        let times = Times { starts: Ints::repeated(0, values.len()), ends: None };
        Index::of_columns(vec![values.iter().map(|value| value.0).collect()], 0, times)
    }

    fn of_columns(columns: Vec<Ints>, keys: usize, times: Times) -> Index {
        let vars = columns.len();
        let mut index = Index {
            columns,
            keys,
            times,
            directory: None,
            bloom: OnceLock::new(),
            span_ends: SpanEnds::default(),
            orders: (0..vars).map(|_| OnceLock::new()).collect(),
            odd_rows: vec![OnceLock::new(); vars],
        };
        index.sort();
        debug_assert!((1..index.len()).all(|row| index.compare_rows(row - 1, row).is_le()));
        index.span_ends = SpanEnds::new(&index.times);
        index
    }

    pub fn len(&self) -> usize {
        self.times.starts.len()
    }

    /// Whether it is too large to stay in a core's own cache.
    #[inline]
    fn is_large(&self) -> bool {
        self.len() > threshold(1 << 16, 2)
    }

    fn sort(&mut self) {
        // The counting sort is stable, so rows that were in time order stay so within their bucket.
        let in_time_order = self.times.starts.is_sorted();
        if self.keys > 0 && self.len() > threshold(16, 1) && Optimisation::KeyDirectory.used() {
            let (directory, order) = Directory::new(&self.columns[0]);
            self.directory = Some(directory);
            if let Some(order) = order {
                self.reorder(&order);
            }
        }
        if !in_time_order || self.keys > 0 && !self.has_keys_in_order() {
            let one_bucket = [0, self.len() as u32];
            let order = self.order_within(self.directory.as_ref().map_or(&one_bucket, Directory::starts));
            self.reorder(&order);
        }
    }

    fn has_keys_in_order(&self) -> bool {
        let is_tied = |row: usize| self.columns[0].get(row - 1) == self.columns[0].get(row);
        let in_order = |row: usize| !is_tied(row) || self.compare(1..self.keys, row - 1, row).is_le();
        self.columns[0].is_sorted() && (self.keys == 1 || (1..self.len()).all(in_order))
    }

    fn order_within(&self, bucket_starts: &[u32]) -> Vec<u32> {
        let compare = |a: &u32, b: &u32| self.compare_rows(*a as usize, *b as usize);
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        for bucket in bucket_starts.windows(2).filter(|bucket| bucket[1] > bucket[0] + 1) {
            match &mut order[bucket[0] as usize..bucket[1] as usize] {
                [a, b] if compare(a, b).is_gt() => std::mem::swap(a, b),
                [_, _] => {}
                rows => rows.sort_unstable_by(compare),
            }
        }
        order
    }

    fn reorder(&mut self, order: &[u32]) {
        for column in self.columns.iter_mut().chain([&mut self.times.starts]).chain(&mut self.times.ends) {
            *column = column.gather(order);
        }
    }

    /// The order in which the index keeps its rows.
    #[inline]
    fn compare_rows(&self, a: usize, b: usize) -> Ordering {
        self.compare(0..self.keys, a, b).then_with(|| self.times.start(a).cmp(&self.times.start(b)))
    }

    /// Compares two rows by some columns.
    #[inline(always)]
    fn compare(&self, columns: Range<usize>, a: usize, b: usize) -> Ordering {
        for column in &self.columns[columns] {
            let order = column.get(a).cmp(&column.get(b));
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// Compares two rows by the variables that are no keys.
    #[inline(always)]
    pub fn compare_free(&self, a: u32, b: u32) -> Ordering {
        match &self.columns[self.keys..] {
            [only] => only.get(a as usize).cmp(&only.get(b as usize)),
            _ => self.compare(self.keys..self.columns.len(), a as usize, b as usize),
        }
    }

    /// The rows that have these keys.
    #[inline(always)]
    pub fn group(&self, keys: impl Iterator<Item = Value> + Clone) -> Range<usize> {
        if self.keys > 1 && self.is_large() && Optimisation::BloomFilter.used() {
            let bloom = self.bloom.get_or_init(|| BloomFilter::new(&self.columns[..self.keys]));
            if !bloom.may_have(keys.clone().map(|key| key.0)) {
                return 0..0;
            }
        }
        let mut rows = 0..self.len();
        for (position, (column, key)) in self.columns.iter().zip(keys).enumerate() {
            if position == 0
                && let Some(directory) = &self.directory
            {
                rows = directory.rows(key.0);
            }
            rows = equal_range(column, rows, key.0);
        }
        rows
    }

    /// The rows that have the same keys as `row`, from it on.
    #[inline]
    pub fn group_from(&self, row: usize) -> Range<usize> {
        let is_alike = |other: usize| self.compare(0..self.keys, row, other).is_eq();
        if row + 1 == self.len() || !is_alike(row + 1) {
            row..row + 1
        } else {
            row..gallop(row + 2, self.len(), is_alike)
        }
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let from =
            |row: usize| (row < self.len()).then(|| if self.keys == 0 { 0..self.len() } else { self.group_from(row) });
        std::iter::successors(from(0), move |group| from(group.end))
    }

    /// Some rows of one group, cut where their start changes.
    #[inline]
    pub(super) fn points_of(&self, mut rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let next = self.times.start(rows.clone().next()?) + 1;
            let is_last = self.times.start(rows.end - 1) < next;
            let end = if is_last { rows.end } else { self.first_from(&rows, next, rows.start) };
            Some(std::mem::replace(&mut rows.start, end)..end)
        })
    }

    /// The first of some rows of one group that starts at `point` or later. The search starts at the row `near`.
    #[inline(always)]
    pub fn first_from(&self, rows: &Range<usize>, point: u64, near: usize) -> usize {
        self.times.starts.first_from(rows, point as i64, near)
    }

    /// Whether the rows are events, and some column rises among those of each point. No two of them are then alike.
    pub fn has_rising_column(&self) -> bool {
        let rises = |column: &Ints| {
            let mut points = self.groups().flat_map(|group| self.points_of(group));
            points.all(|rows| rows.len() == 1 || column.map_range(rows, |bits| bits).is_sorted_by(|a, b| a < b))
        };
        self.times.ends.is_none() && self.columns.iter().any(rises)
    }

    /// Those whose value in a column is no number of up to 17 digits.
    pub fn odd_rows(&self, column: usize) -> &[u32] {
        let is_odd = |row: &u32| Value(self.columns[column].get(*row as usize)).as_decimal().is_none();
        self.odd_rows[column].get_or_init(|| (0..self.len() as u32).filter(is_odd).collect())
    }

    /// Visits, in order and each once, the rows of one group that may be true somewhere in `context`.
    #[inline]
    pub fn each_in(&self, rows: Range<usize>, context: &TimeSet, hull: Run, mut visit: impl FnMut(usize)) {
        let times = &self.times;
        if rows.len() <= threshold(4, 1) {
            rows.filter(|&row| times.start(row) < hull.end && times.end(row) > hull.start).for_each(visit);
            return;
        }
        let is_sparse = context.weight() > 1 && context.weight() * threshold(8, 1) < rows.len() as u64;
        let runs = if is_sparse && Optimisation::SparseContext.used() {
            context.runs()
        } else {
            std::slice::from_ref(&hull).into()
        };
        let mut from = rows.start;
        for run in runs.iter() {
            let to = gallop(from, rows.end, |row| times.start(row) < run.end);
            if times.ends.is_some() {
                self.span_ends.each_after(times, from..to, run.start, &mut visit);
            } else {
                let inside = gallop(0, to - from, |back| times.start(to - 1 - back) >= run.start);
                (to - inside..to).for_each(&mut visit);
            }
            from = to;
        }
    }

    /// Whether a row of one group is true somewhere in `run`. Rows that end before it may be dropped from `rows`.
    #[inline(always)]
    pub fn meets(&self, rows: &mut Range<usize>, run: Run) -> bool {
        match rows.len() {
            0 => false,
            1 if self.times.ends.is_none() => (run.start..run.end).contains(&self.times.start(rows.start)),
            _ => run.start < run.end && self.any_meets(rows, run),
        }
    }

    fn any_meets(&self, rows: &mut Range<usize>, run: Run) -> bool {
        if self.times.ends.is_none() {
            rows.start = gallop(rows.start, rows.end, |row| self.times.start(row) < run.start);
            return rows.start < rows.end && self.times.start(rows.start) < run.end;
        }
        let begun = gallop(rows.start, rows.end, |row| self.times.start(row) < run.end);
        self.span_ends.any_after(&self.times, rows.start..begun, run.start)
    }

    /// The points of `context` at which a row of the group is true, and how many rows that took.
    #[inline(always)]
    pub fn points(&self, rows: Range<usize>, context: &TimeSet, hull: Run) -> (TimeSet, u64) {
        let start = |row: usize| self.times.start(row).max(hull.start);
        let end = |row: usize| self.times.end(row).min(hull.end);
        if rows.len() == 1 && context.is_one_run() {
            return (TimeSet::range(start(rows.start), end(rows.start)), 1);
        }
        let is_few_events = self.times.ends.is_none() && rows.len() <= 64;
        let mut runs = Runs::with_capacity(if is_few_events { rows.len() } else { 0 });
        let mut seen = 0;
        self.each_in(rows, context, hull, |row| {
            seen += 1;
            push_run(&mut runs, start(row), end(row));
        });
        let points = TimeSet::from_runs(runs);
        (if context.is_one_run() { points } else { points.and(context) }, seen)
    }
}

/// Those of `rows`, in which the column is sorted, that hold `key`.
#[inline(always)]
fn equal_range(column: &Ints, rows: Range<usize>, key: i64) -> Range<usize> {
    if rows.len() <= 1 {
        let differs = !rows.is_empty() && column.get(rows.start) != key;
        return rows.start..rows.end - usize::from(differs);
    }
    let start = gallop(rows.start, rows.end, |row| column.get(row) < key);
    if start < rows.end && column.get(rows.end - 1) == key {
        start..rows.end
    } else {
        start..gallop(start, rows.end, |row| column.get(row) == key)
    }
}
