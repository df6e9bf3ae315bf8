//! Turns away most of the keys that a large index lacks, at the cost of one look into a table that fits the cache.
//!
//! A join on several variables mostly asks for combinations that do not occur, and finding that out in the index
//! itself takes three or four trips to memory.

use crate::trace::Ints;

const BITS_PER_ROW: usize = 8;

/// A Bloom filter whose two bits for a key lie in one word.
#[derive(Debug)]
pub(super) struct Screen(Vec<u64>);

#[inline(always)]
fn mix(hash: u64, key: i64) -> u64 {
    (hash.rotate_left(29) ^ key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Screen {
    /// There must be a column.
    pub fn new(columns: &[Ints]) -> Screen {
        let mut screen = Screen(vec![0; columns[0].len() * BITS_PER_ROW / 64 + 1]);
        for row in 0..columns[0].len() {
            let (word, bits) = screen.place(columns.iter().map(|column| column.get(row)));
            screen.0[word] |= bits;
        }
        screen
    }

    #[inline(always)]
    fn place(&self, keys: impl Iterator<Item = i64>) -> (usize, u64) {
        let hash = mix(keys.fold(0, mix), 0);
        ((((hash >> 32) * self.0.len() as u64) >> 32) as usize, 1 << ((hash >> 26) % 64) | 1 << ((hash >> 20) % 64))
    }

    /// False only if no row has these keys.
    #[inline(always)]
    pub fn may_have(&self, keys: impl Iterator<Item = i64>) -> bool {
        let (word, bits) = self.place(keys);
        self.0[word] & bits == bits
    }
}
