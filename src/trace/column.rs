//! One field or argument of all the rows of a table.

use super::Ints;
use crate::term::Value;
use std::ops::Range;

/// Values for the rows from `first` on. Rows before and after them lack the field, and take no memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub first: usize,
    pub values: Ints,
}

impl From<Ints> for Column {
    fn from(values: Ints) -> Column {
        Column { first: 0, values }
    }
}

impl Column {
    #[inline]
    pub fn get(&self, row: usize) -> Value {
        let index = row.wrapping_sub(self.first);
        if index < self.values.len() { Value(self.values.get(index)) } else { Value::MISSING }
    }

    /// Adds the rows of `other`, whose row 0 is row `offset` here.
    pub fn append(&mut self, offset: usize, other: Column) {
        if self.values.len() == 0 {
            self.first = offset + other.first;
        } else if other.values.len() > 0 {
            self.values.append(Ints::repeated(Value::MISSING.0, offset + other.first - self.first - self.values.len()));
        }
        self.values.append(other.values);
    }

    /// The values of `rows`, in that order.
    pub fn gather(&self, rows: &[u32], table_len: usize) -> Ints {
        if self.values.len() == table_len {
            self.values.gather(rows)
        } else {
            rows.iter().map(|&row| self.get(row as usize).0).collect()
        }
    }

    /// Marks at least each row whose value differs from that of the row before.
    pub fn mark_changes(&self, marks: &mut [bool]) {
        let (mut row, mut last) = (self.first, Value::MISSING.0);
        self.values.for_each(|bits| {
            marks[row] |= std::mem::replace(&mut last, bits) != bits;
            row += 1;
        });
        if let Some(after) = marks.get_mut(row) {
            *after = true;
        }
    }

    /// Moves the values to another table of terms, given what each entry is called there.
    pub fn rename(&mut self, renamed: &[Value]) {
        let is_blank = matches!(self.values, Ints::Line { stride: 0, first, .. } if first == Value::MISSING.0);
        if !is_blank && Value(self.values.any_bits()).may_be_entry() {
            self.values = self.values.map(|bits| Value(bits).renamed(renamed).0);
        }
    }

    /// Each value once, in no particular order. `entries` is the size of their table of terms.
    pub fn distinct(&self, entries: usize) -> Vec<Value> {
        let mut seen = vec![false; entries];
        let mut others = foldhash::HashSet::default();
        self.values.for_each(|bits| match Value(bits).entry() {
            Some(index) => seen[index] = true,
            None => others.extend(Value(bits).present()),
        });
        let named = seen.iter().enumerate().filter(|(_, seen)| **seen).map(|(index, _)| Value::from_entry(index));
        named.chain(others).collect()
    }

    /// One bit for each of `rows`: whether its value is `wanted`.
    pub fn equal_bits(&self, wanted: Value, rows: Range<usize>) -> Vec<u64> {
        let present = rows.start.max(self.first)..rows.end.min(self.first + self.values.len());
        if present.is_empty() {
            return vec![0; rows.len().div_ceil(64)];
        }
        let own = self.values.equal_bits(wanted.0, present.start - self.first..present.end - self.first);
        if present == rows {
            return own;
        }
        let mut bits = vec![0; rows.len().div_ceil(64) + 1];
        let skipped = present.start - rows.start;
        for (index, word) in own.into_iter().enumerate() {
            let at = skipped / 64 + index;
            let moved = u128::from(word) << (skipped % 64);
            bits[at] |= moved as u64;
            bits[at + 1] |= (moved >> 64) as u64;
        }
        bits.truncate(rows.len().div_ceil(64));
        bits
    }
}
