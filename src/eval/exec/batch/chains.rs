//! A hash join for points that come in their order. Events are added as the points pass them, and each leads to the last
//! one before it whose keys have the same hash. So the recent events of a key are found without sorting any.

use crate::eval::exec::bindings::Bindings;
use crate::eval::exec::caches::IndexRef;
use crate::eval::index::Index;
use crate::optimisation::threshold;
use crate::spec::Var;
use crate::term::Value;
use crate::time::Run;
use std::ops::ControlFlow;

/// A search gives up after so many events. A sorted index then serves better.
const LONGEST_SEARCH: usize = 16;

pub(super) struct Chains {
    /// Events in the order of time. Its first columns are the keys.
    pub index: IndexRef,
    /// For each row that has been added, one more than the last row before it with that hash. 0 is none.
    earlier: Vec<u32>,
    /// The same for each hash.
    heads: Vec<u32>,
    /// The hashes of the next few rows, from the last to the first, each with the row's point.
    coming: Vec<(u64, u32)>,
    keys: usize,
    hasher: Hasher,
}

/// Ids that lie close together get a slot each, in a table that is no larger than they need. Other keys are mixed.
#[derive(Clone, Copy)]
struct Hasher {
    least: i64,
    factor: u64,
    shift: u32,
    last_slot: u64,
}

impl Hasher {
    fn new(index: &Index, keys: usize) -> Hasher {
        let bits = (index.len().max(1).ilog2() + 2).min(threshold(22, 2));
        let (least, greatest) = index.columns[..keys].first().and_then(|column| column.bounds()).unwrap_or((0, 0));
        let last_slot = greatest.wrapping_sub(least) as u64 >> Value::SPACING;
        if keys == 1 && last_slot < 1 << bits.max(threshold(16, 2)) {
            // Any other key goes to one more slot, which stays empty.
            return Hasher { least, factor: 1, shift: Value::SPACING, last_slot: last_slot + 1 };
        }
        Hasher { least: 0, factor: 0x9e37_79b9_7f4a_7c15, shift: 64 - bits, last_slot: (1 << bits) - 1 }
    }

    #[inline(always)]
    fn mixed(self, hash: u64, key: i64) -> u64 {
        (hash.rotate_left(23) ^ key.wrapping_sub(self.least) as u64).wrapping_mul(self.factor)
    }

    #[inline(always)]
    fn slot(self, hash: u64) -> u32 {
        (hash >> self.shift).min(self.last_slot) as u32
    }
}

impl Chains {
    pub fn new(index: IndexRef, keys: usize) -> Chains {
        let hasher = Hasher::new(&index, keys);
        let heads = vec![0; hasher.last_slot as usize + 1];
        Chains { earlier: Vec::with_capacity(index.len()), heads, coming: Vec::new(), index, keys, hasher }
    }

    /// Whether both have events of the same keys at the same points.
    pub fn has_rows_of(&self, other: &Chains) -> bool {
        let (own, other) = (&*self.index, &*other.index);
        let mut pairs =
            own.columns[..self.keys].iter().zip(&other.columns).chain([(&own.times.starts, &other.times.starts)]);
        own.len() == other.len() && pairs.all(|(a, b)| a.iter().eq(b.iter()))
    }

    /// Visits the events in `run` whose keys have the values of these variables, the latest first, until `visit` breaks.
    /// False if it gave up. No run may end before an earlier one did. With `ONLY_LATEST`, the first point at which it
    /// finds any is the last.
    #[inline(always)]
    pub fn search<const ONLY_LATEST: bool>(
        &mut self,
        keys: &[Var],
        bindings: &Bindings,
        mut run: Run,
        mut visit: impl FnMut(&Index, usize) -> ControlFlow<()>,
    ) -> bool {
        self.add_up_to(run.end);
        let index = &*self.index;
        let mut hash = 0;
        for &key in keys {
            hash = self.hasher.mixed(hash, bindings.get(key).0);
        }
        let mut link = self.heads[self.hasher.slot(hash) as usize];
        for _ in 0..threshold(LONGEST_SEARCH, 3) {
            let Some(row) = (link as usize).checked_sub(1) else { return true };
            debug_assert!(index.times.start(row) < run.end, "runs come in their order");
            if run.start > 0 && index.times.start(row) < run.start {
                return true;
            }
            let mut has_keys = true;
            for (&key, column) in keys.iter().zip(&index.columns) {
                has_keys &= column.get(row) == bindings.get(key).0;
            }
            if has_keys && visit(index, row).is_break() {
                return true;
            }
            if has_keys && ONLY_LATEST {
                run.start = index.times.start(row);
            }
            link = self.earlier[row];
        }
        false
    }

    #[inline(always)]
    fn add_up_to(&mut self, end: u64) {
        loop {
            match self.coming.last() {
                Some(&(point, _)) if point >= end => return,
                Some(&(_, hash)) => {
                    let link = self.earlier.len() as u32 + 1;
                    self.earlier.push(std::mem::replace(&mut self.heads[hash as usize], link));
                    self.coming.pop();
                }
                None if self.earlier.len() == self.index.len() => return,
                None => self.hash_next_rows(),
            }
        }
    }

    #[inline(never)]
    fn hash_next_rows(&mut self) {
        let rows = self.earlier.len()..self.index.len().min(self.earlier.len() + 512);
        let hasher = self.hasher;
        let mut hashes = vec![0; rows.len()];
        for column in &self.index.columns[..self.keys] {
            let keys = column.map_range(rows.clone(), |key| key);
            hashes.iter_mut().zip(keys).for_each(|(hash, key)| *hash = hasher.mixed(*hash, key));
        }
        let points = self.index.times.starts.map_range(rows, |start| start as u64);
        self.coming.resize(points.len(), (0, 0));
        for ((coming, point), hash) in self.coming.iter_mut().rev().zip(points).zip(hashes) {
            *coming = (point, hasher.slot(hash));
        }
    }
}
