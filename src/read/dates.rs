//! Dates, as seconds since 1970.

use crate::term::Number;
use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;

/// An ISO date, with or without a day, a time and a zone. Without a zone it is taken as UTC.
pub(super) fn seconds(text: &str) -> Result<Number, String> {
    let text = text.trim();
    let completed = if text.len() == 7 && text.as_bytes()[4] == b'-' { &format!("{text}-01") } else { text };
    let pieces =
        Pieces::parse(completed).map_err(|_| "a time is a number, or an ISO date such as 2024-03-01T12:00:00")?;
    let offset = pieces.to_numeric_offset().map_or(0, |offset| offset.seconds());
    Ok(since_epoch(pieces.date().to_datetime(pieces.time().unwrap_or_default()), offset))
}

fn since_epoch(moment: DateTime, offset_seconds: i32) -> Number {
    let elapsed = moment.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0));
    let whole = elapsed.as_secs() - i64::from(offset_seconds);
    if elapsed.subsec_nanos() == 0 {
        return whole.into();
    }
    Number::decimal(i128::from(whole) * 1_000_000_000 + i128::from(elapsed.subsec_nanos()), 9)
}
