//! A value in one machine word.

use super::Number;

const TAG_BITS: u32 = 5;
const TAG_MASK: i64 = (1 << TAG_BITS) - 1;
/// The tag of everything that is not an inline number.
const ENTRY: i64 = TAG_MASK;

/// A number of up to 17 digits, held inline as `digits << 5 | scale`, or the index of an entry in a
/// [`Terms`](super::Terms) table. Within one table, equal values have equal bits. Small values have small bits,
/// so columns can store them narrowly. The derived order is that of the bits and means nothing to users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(pub i64);

/// `-2^58 <= digits < 2^58`, so that making room for the tag loses no bit.
const fn fits_inline(digits: i64) -> bool {
    digits << TAG_BITS >> TAG_BITS == digits
}

impl Value {
    /// An absent field, or the result of an operation that has none.
    pub const MISSING: Value = Value(-1 << TAG_BITS | ENTRY);
    pub const FALSE: Value = Value(-2 << TAG_BITS | ENTRY);
    pub const TRUE: Value = Value(-3 << TAG_BITS | ENTRY);
    /// Equal to nothing in any trace. It stands for the values of fields that were not read.
    pub const STRANGER: Value = Value(-4 << TAG_BITS | ENTRY);
    /// So many of the negative entries are kept for values such as those above. The rest hold a payload.
    pub(super) const RESERVED: u64 = 8;
    /// Neighbouring integers and neighbouring entries differ by `1 << SPACING`.
    pub const SPACING: u32 = TAG_BITS;

    /// For integers of at most 17 digits.
    pub const fn small(whole: i64) -> Value {
        debug_assert!(fits_inline(whole));
        Value(whole << TAG_BITS)
    }

    /// For at most 17 digits, with no trailing zero after the point.
    pub const fn small_decimal(digits: i64, scale: u32) -> Value {
        debug_assert!(fits_inline(digits) && (scale as i64) < ENTRY);
        debug_assert!(scale == 0 || digits % 10 != 0, "equal values have equal bits");
        Value(digits << TAG_BITS | scale as i64)
    }

    pub const fn boolean(truth: bool) -> Value {
        if truth { Value::TRUE } else { Value::FALSE }
    }

    pub fn inline(number: Number) -> Option<Value> {
        let (digits, scale) = number.parts()?;
        (digits.unsigned_abs() < 1 << (63 - TAG_BITS)).then(|| Value::small_decimal(digits as i64, scale))
    }

    pub fn from_entry(index: usize) -> Value {
        Value((index as i64) << TAG_BITS | ENTRY)
    }

    /// For a payload of less than `2^58 - RESERVED`.
    pub(super) fn from_payload(payload: u64) -> Value {
        Value(-((payload + Value::RESERVED) as i64) << TAG_BITS | ENTRY)
    }

    #[inline]
    pub(super) fn payload(self) -> Option<u64> {
        let is_negative_entry = self.0 & TAG_MASK == ENTRY && self.0 < 0;
        (self.0 >> TAG_BITS).unsigned_abs().checked_sub(Value::RESERVED).filter(|_| is_negative_entry)
    }

    pub fn entry(self) -> Option<usize> {
        (self.0 & TAG_MASK == ENTRY && self.0 >= 0).then_some((self.0 >> TAG_BITS) as usize)
    }

    /// For the bits of several values taken together: false if none of them is an entry.
    pub fn may_be_entry(self) -> bool {
        self.0 & TAG_MASK == ENTRY
    }

    /// The same value in another table, given what each entry is called there.
    #[inline]
    pub fn renamed(self, renamed: &[Value]) -> Value {
        self.entry().map_or(self, |index| renamed[index])
    }

    pub fn as_small(self) -> Option<i64> {
        (self.0 & TAG_MASK == 0).then_some(self.0 >> TAG_BITS)
    }

    /// Digits and scale of an inline number.
    pub fn as_decimal(self) -> Option<(i64, u32)> {
        (self.0 & TAG_MASK != ENTRY).then_some((self.0 >> TAG_BITS, (self.0 & TAG_MASK) as u32))
    }

    pub fn present(self) -> Option<Value> {
        (self != Value::MISSING).then_some(self)
    }

    /// A time point, as a time variable holds it.
    pub fn from_point(point: u64) -> Value {
        Value::small(point as i64)
    }

    pub fn point(self) -> u64 {
        (self.0 >> TAG_BITS) as u64
    }
}
