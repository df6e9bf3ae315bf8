//! The matches of an atom, sorted by some of its variables and then by time.

use super::scan;
use super::screen::Screen;
use crate::spec::Atom;
use crate::term::{Terms, Value};
use crate::time::{Run, Runs, TimeSet, gallop, push_run};
use crate::trace::{Ints, Times, Trace};
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::ops::Range;

/// Up to this many rows are looked at one by one.
const FEW: usize = 16;
/// An index of up to this many rows stays in a core's own cache.
const CACHED_ROWS: usize = 1 << 16;

/// Rows are sorted by their keys, then by their start.
#[derive(Debug)]
pub(super) struct Index {
    /// One for each variable, the keys first.
    pub columns: Vec<Ints>,
    keys: usize,
    pub times: Times,
    directory: Directory,
    /// For a large index with several keys. Many indexes are only walked, so it is made by the first lookup.
    screen: OnceCell<Screen>,
    /// For rows with spans: a binary tree over blocks of `FEW` rows, of the latest end in each.
    latest_ends: Vec<u64>,
}

/// Where the rows for each range of first keys start. Ids that are close together, as numbers and texts mostly
/// are, get a range each, so that a lookup is one step; other keys fall back on a binary search within their range.
#[derive(Debug, Default)]
struct Directory {
    least: i64,
    shift: u32,
    starts: Vec<u32>,
}

impl Directory {
    #[inline]
    fn bucket(&self, key: i64) -> usize {
        (key.wrapping_sub(self.least) as u64 >> self.shift) as usize
    }

    /// Also gives the rows in the order of their buckets, unless they are in it already.
    fn new(keys: &Ints) -> (Directory, Option<Vec<u32>>) {
        let (least, greatest) = keys.bounds().unwrap_or((0, 0));
        let width = greatest.wrapping_sub(least) as u64;
        let shift = (Value::SPACING..63).find(|shift| width >> shift <= keys.len() as u64 * 3 / 2).unwrap_or(63);
        let mut directory = Directory { least, shift, starts: Vec::new() };
        // Counted two places on, so that placing the rows leaves each bucket's start in its own place.
        let mut starts = vec![0u32; (width >> shift) as usize + 3];
        keys.for_each(|key| starts[directory.bucket(key) + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let order = (!keys.is_sorted()).then(|| {
            let (mut order, mut row) = (vec![0; keys.len()], 0);
            keys.for_each(|key| {
                let next = &mut starts[directory.bucket(key) + 1];
                order[*next as usize] = row;
                (*next, row) = (*next + 1, row + 1);
            });
            order
        });
        if order.is_none() {
            starts.remove(0);
        }
        directory.starts = starts;
        (directory, order)
    }
}

impl Index {
    /// Outside `horizon`, if there is one, rows may be lacking.
    pub fn new(atom: &Atom, keys: usize, vars: usize, trace: &Trace, horizon: Option<Run>, terms: &mut Terms) -> Index {
        let (mut columns, mut times) = (vec![Ints::default(); vars], Times::default());
        for selection in scan::selections(atom, trace, terms) {
            let selection = selection.near(horizon);
            let (rows, values) = selection.rows(vars, terms);
            columns.iter_mut().zip(values).for_each(|(column, values)| column.append(values));
            times.append(selection.table.times.gather(&rows));
        }
        let mut index = Index {
            columns,
            keys,
            times,
            directory: Directory::default(),
            screen: OnceCell::new(),
            latest_ends: Vec::new(),
        };
        index.sort();
        index.latest_ends = index.tree_of_ends();
        index
    }

    pub fn len(&self) -> usize {
        self.times.starts.len()
    }

    fn sort(&mut self) {
        let (in_time_order, whole) = (self.times.starts.is_sorted(), [0, self.len() as u32]);
        let mut order = None;
        if self.keys > 0 && self.len() > FEW {
            (self.directory, order) = Directory::new(&self.columns[0]);
            order.take().inspect(|order| self.reorder(order));
        }
        let buckets = if self.directory.starts.is_empty() { &whole[..] } else { &self.directory.starts };
        if !in_time_order || self.keys > 0 && !self.has_keys_in_order() {
            order = Some(self.order_within(buckets));
        }
        order.inspect(|order| self.reorder(order));
    }

    fn has_keys_in_order(&self) -> bool {
        let is_tied = |row: usize| self.columns[0].get(row - 1) == self.columns[0].get(row);
        let in_order = |row: usize| !is_tied(row) || self.compare(1..self.keys, row - 1, row).is_le();
        self.columns[0].is_sorted() && (self.keys == 1 || (1..self.len()).all(in_order))
    }

    fn order_within(&self, buckets: &[u32]) -> Vec<u32> {
        let compare = |a: &u32, b: &u32| {
            let (a, b) = (*a as usize, *b as usize);
            self.compare(0..self.keys, a, b).then_with(|| self.times.start(a).cmp(&self.times.start(b)))
        };
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        for bucket in buckets.windows(2).filter(|bucket| bucket[1] > bucket[0] + 1) {
            match &mut order[bucket[0] as usize..bucket[1] as usize] {
                [a, b] if compare(a, b).is_gt() => std::mem::swap(a, b),
                [_, _] => {}
                rows => rows.sort_unstable_by(compare),
            }
        }
        order
    }

    fn reorder(&mut self, order: &[u32]) {
        let columns = self.columns.iter_mut().chain([&mut self.times.starts]).chain(&mut self.times.ends);
        columns.for_each(|column| *column = column.gather(order));
    }

    fn tree_of_ends(&self) -> Vec<u64> {
        if self.times.ends.is_none() || self.len() <= FEW {
            return Vec::new();
        }
        let leaves = self.len().div_ceil(FEW).next_power_of_two();
        let mut tree = vec![0; leaves * 2];
        (0..self.len()).for_each(|row| tree[leaves + row / FEW] = tree[leaves + row / FEW].max(self.times.end(row)));
        (1..leaves).rev().for_each(|node| tree[node] = tree[node * 2].max(tree[node * 2 + 1]));
        tree
    }

    /// Compares two rows by some columns.
    #[inline(always)]
    fn compare(&self, columns: Range<usize>, a: usize, b: usize) -> Ordering {
        for column in &self.columns[columns] {
            let (a, b) = (column.get(a), column.get(b));
            if a != b {
                return a.cmp(&b);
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
        if self.keys > 1 && self.len() > CACHED_ROWS {
            let screen = self.screen.get_or_init(|| Screen::new(&self.columns[..self.keys]));
            if !screen.may_have(keys.clone().map(|key| key.0)) {
                return 0..0;
            }
        }
        let mut rows = 0..self.len();
        for (position, (column, key)) in self.columns.iter().zip(keys).enumerate() {
            if position == 0 && !self.directory.starts.is_empty() {
                let bucket = self.directory.bucket(key.0);
                let Some(&[start, end]) = self.directory.starts.get(bucket..bucket.saturating_add(2)) else {
                    return 0..0;
                };
                rows = start as usize..end as usize;
                // Reading these now lets their cache misses overlap that of the first key.
                if start < end && self.len() > CACHED_ROWS {
                    std::hint::black_box((
                        self.times.start(rows.start),
                        self.columns[self.columns.len() - 1].get(rows.start),
                    ));
                }
            }
            if rows.len() <= 1 {
                rows.end -= usize::from(!rows.is_empty() && column.get(rows.start) != key.0);
                continue;
            }
            let start = gallop(rows.start, rows.end, |row| column.get(row) < key.0);
            let whole = start < rows.end && column.get(rows.end - 1) == key.0;
            rows = start..if whole { rows.end } else { gallop(start, rows.end, |row| column.get(row) == key.0) };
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

    /// Visits, in order and each once, the rows of one group that may be true somewhere in `context`.
    #[inline]
    pub fn each_in(&self, rows: Range<usize>, context: &TimeSet, hull: Run, mut visit: impl FnMut(usize)) {
        if rows.len() <= 4 {
            return rows
                .filter(|&row| self.times.start(row) < hull.end && self.times.end(row) > hull.start)
                .for_each(visit);
        }
        let mut from = rows.start;
        let sparse = context.weight() > 1 && context.weight() * 8 < rows.len() as u64;
        let runs = if sparse { context.runs() } else { std::slice::from_ref(&hull).into() };
        for run in runs.iter() {
            let to = gallop(from, rows.end, |row| self.times.start(row) < run.end);
            match self.times.ends {
                None => (to - gallop(0, to - from, |back| self.times.start(to - 1 - back) >= run.start)..to)
                    .for_each(&mut visit),
                Some(_) => {
                    self.each_ending_after(from..to, run.start, (1, 0..self.latest_ends.len() / 2 * FEW), &mut visit)
                }
            }
            from = to;
        }
    }

    fn each_ending_after(
        &self,
        rows: Range<usize>,
        point: u64,
        (node, covered): (usize, Range<usize>),
        visit: &mut impl FnMut(usize),
    ) {
        if self.latest_ends.get(node).is_some_and(|&latest| latest <= point) {
            return;
        }
        if rows.len() <= FEW {
            return rows.filter(|&row| self.times.end(row) > point).for_each(visit);
        }
        let middle = covered.start.midpoint(covered.end);
        self.each_ending_after(rows.start..rows.end.min(middle), point, (node * 2, covered.start..middle), visit);
        self.each_ending_after(rows.start.max(middle)..rows.end, point, (node * 2 + 1, middle..covered.end), visit);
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
        self.any_ending_after(rows.start..begun, run.start, (1, 0..self.latest_ends.len() / 2 * FEW))
    }

    fn any_ending_after(&self, rows: Range<usize>, point: u64, (node, covered): (usize, Range<usize>)) -> bool {
        let middle = covered.start.midpoint(covered.end);
        match self.latest_ends.get(node) {
            Some(&latest) if latest <= point => false,
            _ if rows.len() <= FEW => rows.rev().any(|row| self.times.end(row) > point),
            _ => {
                self.any_ending_after(rows.start.max(middle)..rows.end, point, (node * 2 + 1, middle..covered.end))
                    || self.any_ending_after(rows.start..rows.end.min(middle), point, (node * 2, covered.start..middle))
            }
        }
    }

    /// The points of `context` at which a row of the group is true, and how many rows that took.
    #[inline(always)]
    pub fn points(&self, rows: Range<usize>, context: &TimeSet, hull: Run) -> (TimeSet, u64) {
        if rows.len() == 1 && context.is_one_run() {
            return (
                TimeSet::range(self.times.start(rows.start).max(hull.start), self.times.end(rows.start).min(hull.end)),
                1,
            );
        }
        let is_few_events = self.times.ends.is_none() && rows.len() <= 4 * FEW;
        let (mut runs, mut seen) = (Runs::with_capacity(if is_few_events { rows.len() } else { 0 }), 0);
        self.each_in(rows, context, hull, |row| {
            seen += 1;
            push_run(&mut runs, self.times.start(row).max(hull.start), self.times.end(row).min(hull.end));
        });
        let points = TimeSet::from_runs(runs);
        (if context.is_one_run() { points } else { points.and(context) }, seen)
    }
}
