//! Values that are written without a type, as in CSV.

use crate::term::{Number, Terms, Value};

/// The most digits that are sure to fit an inline value.
const INLINE_DIGITS: usize = 17;

/// Reads `12`, `-3` or `0.25` from `at` on, if it has few digits, and says where it ends. What follows is not looked at.
#[inline(always)]
pub(super) fn short_number(bytes: &[u8], at: usize) -> Option<(Value, usize)> {
    let negative = bytes.get(at) == Some(&b'-');
    let start = at + usize::from(negative);
    let (mut digits, mut end) = more_digits(bytes, start, 0);
    let mut scale = 0;
    if end == start || end - start > INLINE_DIGITS {
        return None;
    }
    if bytes.get(end) == Some(&b'.') {
        let point = end;
        (digits, end) = more_digits(bytes, point + 1, digits);
        let leading_zero = usize::from(bytes[start] == b'0');
        scale =
            Some(end - point - 1).filter(|places| *places > 0 && end - start <= INLINE_DIGITS + 1 + leading_zero)?;
        while scale > 0 && digits % 10 == 0 {
            (digits, scale) = (digits / 10, scale - 1);
        }
    }
    Some((Value::small_decimal(if negative { -digits } else { digits }, scale as u32), end))
}

#[inline(always)]
fn more_digits(bytes: &[u8], mut at: usize, mut digits: i64) -> (i64, usize) {
    while let Some(digit) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')).filter(|digit| *digit < 10) {
        digits = digits.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    (digits, at)
}

pub(super) fn number(text: &str, terms: &mut Terms) -> Option<Value> {
    match short_number(text.as_bytes(), 0) {
        Some((value, end)) if end == text.len() => Some(value),
        _ => Some(terms.number(Number::parse(text)?)),
    }
}

/// A number, a truth value, nothing, or else a text.
pub(super) fn value(text: &str, terms: &mut Terms) -> Value {
    match text.trim() {
        "" | "NaN" | "nan" | "NAN" | "null" | "NULL" => Value::MISSING,
        "inf" | "Inf" | "Infinity" => number("1.7976931348623157e308", terms).unwrap_or(Value::MISSING),
        "-inf" | "-Inf" | "-Infinity" => number("-1.7976931348623157e308", terms).unwrap_or(Value::MISSING),
        text => terms.text_or_number(text),
    }
}
