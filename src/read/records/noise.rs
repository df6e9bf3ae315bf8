//! Stamps that a program added up in floats: `0.1`, `0.2`, `0.30000000000000004`.

use crate::term::{Number, Terms, Value};
use crate::trace::Ints;

/// The finest step that is looked for has so many decimal places.
const MOST_PLACES: u32 = 6;
/// A float that is off in its last bits prints with this many digits.
const NOISY_DIGITS: std::ops::RangeInclusive<u32> = 12..=17;
/// And so does one of 32 bits, printed as such.
const NOISY_SINGLE_DIGITS: std::ops::RangeInclusive<u32> = 7..=9;

pub(super) struct Rounded {
    pub stamps: Ints,
    pub places: u32,
    /// Whether stamps that differed are now equal.
    pub merges: bool,
}

/// The stamps on the coarsest grid from which they differ only by noise. `None` if they have none, or lie on no such grid.
pub(super) fn without_noise(stamps: &Ints, terms: &mut Terms) -> Option<Rounded> {
    let numbers = || stamps.iter().filter_map(|bits| terms.as_number(Value(bits)));
    if numbers().all(|stamp| stamp.parts().is_some_and(|(_, scale)| scale <= MOST_PLACES)) {
        return None;
    }
    let places = (0..=MOST_PLACES).find(|&places| numbers().all(|stamp| nearest(stamp, places).is_some()))?;
    let rounded = on_grid(stamps, places, terms);
    let count = |stamps: &Ints| stamps.iter().collect::<foldhash::HashSet<i64>>().len();
    Some(Rounded { merges: count(&rounded) < count(stamps), stamps: rounded, places })
}

/// Each value that is a noisy form of a number with so many places becomes that number.
pub(super) fn on_grid(values: &Ints, places: u32, terms: &mut Terms) -> Ints {
    values.map(|bits| {
        let stamp = terms.as_number(Value(bits)).and_then(|stamp| nearest(stamp, places));
        stamp.map_or(bits, |stamp| terms.number(stamp).0)
    })
}

/// The number with so many places that `stamp` is, or is a noisy form of.
fn nearest(stamp: Number, places: u32) -> Option<Number> {
    let (digits, scale) = stamp.parts()?;
    if scale <= places {
        return Some(stamp);
    }
    let length = digits.unsigned_abs().ilog10() + 1;
    let unit = 10i128.pow(scale - places);
    let round = Number::decimal((digits + unit / 2).div_euclid(unit), places);
    let float = stamp.to_f64();
    let step = Number::decimal(1, places).to_f64();
    let error = stamp.minus(round)?.abs().to_f64();
    if !NOISY_DIGITS.contains(&length) {
        let is_single = NOISY_SINGLE_DIGITS.contains(&length) && (float as f32).to_string() == stamp.to_string();
        return (is_single && error <= 1e-2 * step && error <= 1e-4 * float.abs()).then_some(round);
    }
    // Errors add up along a run, so they are bounded both by the step and by the size of the stamp.
    let is_double_noise = error <= 1e-5 * step && error <= 1e-9 * float.abs().max(step);
    let is_widened_single = f64::from(round.to_f64() as f32) == float && error <= 1e-2 * step;
    (is_double_noise || is_widened_single).then_some(round)
}
