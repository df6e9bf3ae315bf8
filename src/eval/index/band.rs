//! Numbers in fixed point, so that comparing two is one instruction, and ranges of them.

use crate::term::{Number, Terms, Value, power_of_ten};
use crate::trace::Ints;

/// Ticks stay below this. Sums of a few are then exact here, and in the language's own arithmetic too.
const MOST_TICKS: u128 = 10u128.pow(35);
/// The places that are kept even for whole numbers, since a limit may have more than its column.
const LEAST_PLACES: u32 = 17;

/// The numbers from `low` to `high` ticks, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Band {
    pub low: i128,
    pub high: i128,
}

impl Band {
    pub const ALL: Band = Band { low: i128::MIN, high: i128::MAX };

    /// A value without ticks may pass any comparison, for all that is known of it.
    #[inline]
    pub(super) fn of(ticks: Option<i128>) -> Band {
        ticks.map_or(Band::ALL, |ticks| Band { low: ticks, high: ticks })
    }

    #[inline]
    pub(super) fn meets(self, other: Band) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub(super) fn hull(self, other: Band) -> Band {
        Band { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// A number of decimal places that suits the numbers of one column.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Places(u32);

impl Places {
    pub(super) fn of(column: &Ints, terms: &Terms) -> Places {
        // For each scale, the bits that any number's digits have.
        let mut sizes = [0u128; 32];
        column.for_each(|bits| {
            if let Some((digits, scale)) = parts(Value(bits), terms) {
                sizes[scale as usize] |= digits.unsigned_abs();
            }
        });
        let used = || (0u32..).zip(sizes).filter(|(_, size)| *size > 0);
        let wanted = used().map(|(scale, _)| scale).fold(LEAST_PLACES, u32::max);
        Places(used().map(|(scale, size)| (scale + 34).saturating_sub(size.ilog10())).fold(wanted, u32::min))
    }

    /// For a value of the column. `None` unless it is a number that has no more places.
    #[inline(always)]
    pub(super) fn ticks(self, value: Value, terms: &Terms) -> Option<i128> {
        match value.as_decimal() {
            Some((digits, scale)) => Some(i128::from(digits) * power_of_ten(self.0.checked_sub(scale)?)?),
            None => self.exactly(terms.as_number(value)?),
        }
    }

    /// For each scale of an inline number: its last digit in ticks, or 0 unless that fits 58 bits. The ticks of such a
    /// number are then within the limit.
    pub fn small_units(self) -> [i64; 32] {
        let unit = |scale: usize| 10i64.checked_pow(self.0.checked_sub(scale as u32)?).filter(|unit| *unit < 1 << 58);
        std::array::from_fn(|scale| unit(scale).filter(|_| scale < 31).unwrap_or(0))
    }

    #[inline]
    pub fn exactly(self, number: Number) -> Option<i128> {
        let (digits, scale) = number.parts()?;
        let unit = power_of_ten(self.0.checked_sub(scale)?)?;
        // Most pairs are so small that their product needs no check.
        let is_small = digits.unsigned_abs() < 1 << 63 && unit < 1 << 63;
        let ticks = if is_small { digits * unit } else { digits.checked_mul(unit)? };
        (ticks.unsigned_abs() < MOST_TICKS).then_some(ticks)
    }

    /// To within a tick and the precision of a float.
    pub fn roughly(self, number: Number) -> Option<i128> {
        let ticks = (number.to_f64() * power_of_ten(self.0)? as f64) as i128;
        (ticks.unsigned_abs() < MOST_TICKS).then_some(ticks)
    }
}

#[inline]
fn parts(value: Value, terms: &Terms) -> Option<(i128, u32)> {
    value.as_decimal().map(|(digits, scale)| (digits.into(), scale)).or_else(|| terms.as_number(value)?.parts())
}
