//! Finds the rows that last beyond a point, among rows that are sorted by their starts.

use crate::optimisation::{Optimisation, threshold};
use crate::trace::Times;
use std::ops::Range;

/// So many rows are looked at one by one.
#[inline]
fn block_rows() -> usize {
    threshold(16, 1)
}

/// A segment tree over blocks of rows, of the latest end in each. Node 1 is the root, and node n has the children 2n
/// and 2n + 1. For few rows it is empty.
#[derive(Debug, Default)]
pub(crate) struct SpanEnds(Vec<u64>);

/// A node of the tree, and the rows under it.
struct Subtree {
    node: usize,
    rows: Range<usize>,
}

impl Subtree {
    /// Its two halves, each with its part of `wanted`.
    fn split(&self, wanted: Range<usize>) -> [(Subtree, Range<usize>); 2] {
        let middle = self.rows.start.midpoint(self.rows.end);
        let left = Subtree { node: self.node * 2, rows: self.rows.start..middle };
        let right = Subtree { node: self.node * 2 + 1, rows: middle..self.rows.end };
        [(left, wanted.start..wanted.end.min(middle)), (right, wanted.start.max(middle)..wanted.end)]
    }
}

impl SpanEnds {
    pub fn new(times: &Times) -> SpanEnds {
        let rows = times.starts.len();
        if times.ends.is_none() || rows <= block_rows() || !Optimisation::SpanEndTree.used() {
            return SpanEnds::default();
        }
        let leaves = rows.div_ceil(block_rows()).next_power_of_two();
        let mut tree = vec![0; leaves * 2];
        for row in 0..rows {
            let leaf = &mut tree[leaves + row / block_rows()];
            *leaf = times.end(row).max(*leaf);
        }
        for node in (1..leaves).rev() {
            tree[node] = tree[node * 2].max(tree[node * 2 + 1]);
        }
        SpanEnds(tree)
    }

    fn root(&self) -> Subtree {
        Subtree { node: 1, rows: 0..self.0.len() / 2 * block_rows() }
    }

    /// Visits, in order, those of `rows` that end after `point`.
    pub fn each_after(&self, times: &Times, rows: Range<usize>, point: u64, visit: &mut impl FnMut(usize)) {
        self.each_under(self.root(), times, rows, point, visit);
    }

    fn each_under(&self, tree: Subtree, times: &Times, rows: Range<usize>, point: u64, visit: &mut impl FnMut(usize)) {
        match self.0.get(tree.node) {
            Some(&latest) if latest <= point => {}
            Some(_) if rows.len() > block_rows() => {
                for (half, rows) in tree.split(rows) {
                    self.each_under(half, times, rows, point, visit);
                }
            }
            _ => rows.filter(|&row| times.end(row) > point).for_each(visit),
        }
    }

    /// Whether one of `rows` ends after `point`.
    pub fn any_after(&self, times: &Times, rows: Range<usize>, point: u64) -> bool {
        self.any_under(self.root(), times, rows, point)
    }

    /// Later rows are tried first, since they start nearer to the point.
    fn any_under(&self, tree: Subtree, times: &Times, rows: Range<usize>, point: u64) -> bool {
        match self.0.get(tree.node) {
            Some(&latest) if latest <= point => false,
            Some(_) if rows.len() > block_rows() => {
                tree.split(rows).into_iter().rev().any(|(half, rows)| self.any_under(half, times, rows, point))
            }
            _ => rows.rev().any(|row| times.end(row) > point),
        }
    }
}
