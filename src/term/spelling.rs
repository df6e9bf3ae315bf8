//! What the spelling of a value in a log says of its kind.

use super::Number;

/// With so many digits and an exponent, a number was printed from a float, which has fewer.
const FLOAT_DIGITS: usize = 17;

pub(crate) fn truth_value(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// The number that a log means by `text`.
#[inline]
pub(crate) fn log_number(text: &str) -> Option<Number> {
    if !matches!(text.as_bytes().first()?, b'0'..=b'9' | b'-' | b'+' | b'.') {
        return None;
    }
    let number = Number::parse(text)?;
    match text.split_once(['e', 'E']) {
        Some((mantissa, _)) if mantissa.bytes().filter(u8::is_ascii_digit).count() >= FLOAT_DIGITS => {
            Number::from_f64(text.parse().ok()?).map(Number::canonical)
        }
        _ => Some(number),
    }
}

/// As in `007`. No program prints a number so, unless it is a code.
pub(crate) fn has_leading_zero(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether an untyped `text`, which spells `number`, is rather a code, of which the number would lose something.
pub(super) fn is_code(text: &str, number: Number) -> bool {
    // `0.5e300`, `12e+300` and `1e300` are plainly measurements. `12e300` may be hexadecimal.
    let is_measurement = || {
        let unsigned = text.trim_start_matches(['-', '+']);
        unsigned.contains(['.', '-', '+']) || unsigned.find(['e', 'E']) == Some(1)
    };
    has_leading_zero(text) || number.parts().is_none() && !is_measurement()
}

/// Whether `number` prints as `text`.
pub(super) fn is_own_spelling(text: &str, number: Number) -> bool {
    let is_short_whole = text.len() < 30 && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_short_whole { !has_leading_zero(text) } else { number.to_string() == text }
}
