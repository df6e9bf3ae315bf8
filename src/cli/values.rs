//! Parses the values of arguments.

use crate::Format;
use crate::syntax::{self, ast};
use crate::term::Number;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

pub(super) fn pair(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or_else(|| "an `=` is missing".into())
}

/// A number above 1 can only be a percentage.
pub(super) fn share(text: &str) -> Result<f64, String> {
    let number = Number::parse(text.trim_end_matches('%')).filter(|number| (0.0..=100.0).contains(&number.to_f64()));
    let is_percentage = text.ends_with('%') || number > Some(Number::ONE);
    let share = number.and_then(|number| if is_percentage { number.over(100_i64.into()) } else { Some(number) });
    share.map(Number::to_f64).ok_or_else(|| "write a share from 0 to 1, or from 0% to 100%".into())
}

/// Bytes, perhaps with a binary unit such as `M` or `GB`.
pub(super) fn size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let text = text.trim_end_matches("IB").trim_end_matches('B');
    let power = ['K', 'M', 'G', 'T'].iter().position(|unit| text.ends_with(*unit)).map_or(0, |position| position + 1);
    let number = Number::parse(text[..text.len() - power.min(1)].trim()).filter(|number| *number >= Number::ZERO);
    number
        .map(|number| (number.to_f64() * 1024f64.powi(power as i32)) as u64)
        .ok_or_else(|| "write a size such as 500M or 2G".into())
}

pub(super) fn stamp(text: &str) -> Result<Number, String> {
    Number::parse(text).ok_or_else(|| "a time is a number".into())
}

/// Without the decoration that clap adds itself.
pub(super) fn parsed<T: std::str::FromStr<Err = crate::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: crate::Error| error.diagnostics().iter().map(|fault| fault.message.as_str()).collect())
}

pub(super) fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(crate::report::FORMATS.map(|(name, _)| name)).try_map(|name| parsed::<Format>(&name))
}

/// A number, or seconds with a unit.
pub(super) fn length_of_time(text: &str) -> Result<f64, String> {
    match syntax::parse_phrase(0, text).map(|phrase| *phrase.kind) {
        Ok(ast::Kind::Number(length) | ast::Kind::Duration(length)) => Ok(length.to_f64()),
        _ => Err("write a number such as 0.5, or one with a unit such as 10m".into()),
    }
}

pub(super) fn report_target(text: &str) -> Result<(Format, PathBuf), String> {
    match pair(text)? {
        (_, path) if path == "-" => Err("`--format` chooses what goes to standard output".into()),
        (_, path) if path.is_empty() => Err("the path is empty".into()),
        (format, path) => Ok((parsed(&format)?, path.into())),
    }
}

/// Splits at the commas that are outside brackets and double quotes.
pub(super) fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = move |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' if !is_quoted => depth += 1,
            ')' | ']' if !is_quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !is_quoted
    };
    list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}
