//! The values of cells: those that are written without a type, as in CSV, and the numbers of typed tables.

use super::digits::short_number;
use crate::optimisation::Optimisation;
use crate::term::{Number, PackedDate, Terms, Value, has_leading_zero};

pub(crate) fn number(text: &str, terms: &mut Terms) -> Option<Value> {
    match short_number(text.as_bytes(), 0) {
        Some((value, end)) if end == text.len() => Some(value),
        _ => Some(terms.number(Number::parse(text)?)),
    }
}

fn trimmed(text: &str) -> &str {
    let is_tight = [text.as_bytes().first(), text.as_bytes().last()].iter().flatten().all(|end| end.is_ascii_graphic());
    if is_tight { text } else { text.trim() }
}

pub(crate) fn is_missing(text: &str) -> bool {
    matches!(text, "" | "NaN" | "nan" | "NAN" | "null" | "NULL")
}

fn missing(mark: &str, terms: &mut Terms) -> Value {
    terms.has_met_nan |= mark.eq_ignore_ascii_case("nan");
    Value::MISSING
}

/// A number, a truth value, nothing, or else a text.
pub(crate) fn value(text: &str, terms: &mut Terms) -> Value {
    match trimmed(text) {
        text if is_missing(text) => missing(text, terms),
        "inf" | "Inf" | "Infinity" => number("1.7976931348623157e308", terms).unwrap_or(Value::MISSING),
        "-inf" | "-Inf" | "-Infinity" => number("-1.7976931348623157e308", terms).unwrap_or(Value::MISSING),
        text => match short_number(text.as_bytes(), 0) {
            Some((value, end)) if end == text.len() && !has_leading_zero(text) => value,
            _ => terms.text_or_number(text),
        },
    }
}

#[inline]
pub(crate) fn packed_date(text: &[u8]) -> Option<Value> {
    Optimisation::PackedDates.attempt(|| PackedDate::parse(text)).map(PackedDate::value)
}

/// For a column of codes such as `007`, whose cells keep their spelling.
pub(crate) fn code(text: &str, terms: &mut Terms) -> Value {
    let text = trimmed(text);
    if is_missing(text) { missing(text, terms) } else { terms.string(text) }
}

#[inline]
pub(crate) fn integer(value: i64, terms: &mut Terms) -> Value {
    if value.unsigned_abs() < 1 << 56 { Value::small(value) } else { terms.number(value.into()) }
}

/// The shortest decimal that gives the float. NaN is missing.
#[inline]
pub(crate) fn float(value: f64, terms: &mut Terms) -> Value {
    // Decimals of up to 15 digits give different floats, so one that gives this float is its shortest.
    let whole = value as i64;
    let mut scale = 6;
    let mut digits = (value * 1e6 + 0.5f64.copysign(value)) as i64;
    if whole as f64 == value && whole.unsigned_abs() < 1 << 53 {
        Value::small(whole)
    } else if value.is_nan() {
        Value::MISSING
    } else if value.abs() < 1e9 && digits as f64 / 1e6 == value {
        while digits % 10 == 0 {
            (digits, scale) = (digits / 10, scale - 1);
        }
        Value::small_decimal(digits, scale)
    } else {
        let text = format!("{value:e}");
        number(&text, terms).unwrap_or_else(|| self::value(&text, terms))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_float_is_the_number_that_it_prints_as(digits in any::<i64>(), kept in 0..19u32, exponent in -12..6i32) {
            let value: f64 = format!("{}e{exponent}", digits % 10i64.pow(kept)).parse().unwrap();
            let terms = &mut Terms::default();
            prop_assert_eq!(Some(float(value, terms)), number(&format!("{value:e}"), terms));
        }
    }
}
