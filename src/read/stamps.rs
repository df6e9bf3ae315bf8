//! From the time fields of records to a clock and each record's point on it.

use super::dates::Calendar;
use super::faults::Faults;
use super::sheet::Sheet;
use crate::error::{Diagnostic, Place, Result};
use crate::term::{Number, Terms, Value, View};
use crate::time::Clock;
use crate::trace::{Ints, IntsBuilder, Rows};
use std::borrow::Cow;

/// A stamp for each record.
#[derive(Clone)]
pub(super) enum Stamps {
    /// This column holds them as it is.
    Column(usize),
    Read(Ints),
}

impl Stamps {
    pub fn of<'a>(&'a self, rows: &'a Rows) -> &'a Ints {
        match self {
            Stamps::Column(column) => &rows.columns[*column].values,
            Stamps::Read(stamps) => stamps,
        }
    }

    /// For the same rows of the sheet.
    pub fn gather(&self, rows: &[u32]) -> Stamps {
        if let Stamps::Read(stamps) = self { Stamps::Read(stamps.gather(rows)) } else { self.clone() }
    }
}

/// The stamps of a sheet's records, as numbers of `terms`, and whether they were dates. A record without a good time
/// is a fault, and its stamp is missing.
pub(super) fn of_sheet(
    sheet: &Sheet<'_>,
    column: usize,
    terms: &mut Terms,
    faults: &mut Faults,
) -> Result<(Stamps, bool)> {
    let (field, values, dates) = (&sheet.rows.fields[column], &sheet.rows.columns[column], sheet.layout.dates.as_ref());
    if values.values.len() == sheet.rows.len() && are_whole(&values.values) && dates.is_none() {
        return Ok((Stamps::Column(column), false));
    }
    let calendar = Calendar::new(dates, values.values.iter().filter_map(|bits| terms.as_text(Value(bits))));
    let (mut stamps, mut dated, mut last) = (IntsBuilder::default(), None, (Value::STRANGER, Value::MISSING));
    for row in 0..sheet.rows.len() {
        let (value, place) = (values.get(row), || Place::line(&sheet.file, sheet.rows.lines.get(row) as u64));
        let read = match terms.view(value) {
            _ if value == last.0 => Ok(None),
            View::Number(number) => calendar.of_number(number).map(Some),
            View::Text(text) => calendar.of_text(text).map(Some),
            _ => Err("name another field with --time".into()),
        };
        match read {
            Ok(None) => stamps.push(last.1.0),
            Ok(Some((stamp, is_date))) if *dated.get_or_insert(is_date) == is_date => {
                last = (value, terms.number(stamp));
                stamps.push(last.1.0);
            }
            // The line is not broken, so it is not one to pass over.
            Err(hint) if terms.as_text(value).is_some_and(|text| calendar.is_ambiguous(text)) => {
                let message = format!("the day or the month could come first in {}", terms.term(value));
                return Err(Diagnostic::new(message).at(place()).hint(hint).into());
            }
            read => {
                let holds = |value| {
                    format!("the time field `{field}` holds {}, which cannot be read as a time", terms.term(value))
                };
                let message =
                    || value.present().map_or_else(|| format!("this record lacks the time field `{field}`"), holds);
                let hint = read.err().unwrap_or_else(|| "the field holds both numbers and dates".into());
                faults.push(|| Diagnostic::new(message()).at(place()).hint(hint));
                faults.go_on()?;
                stamps.push(Value::MISSING.0);
            }
        }
    }
    Ok((Stamps::Read(stamps.finish()), dated == Some(true)))
}

pub(super) fn are_whole(values: &Ints) -> bool {
    match *values {
        Ints::Line { first, stride, .. } => Value(first | stride).as_small().is_some(),
        _ => Value(values.any_bits()).as_small().is_some(),
    }
}

/// Stamps as integers that have their order.
pub(super) struct Keys<'a> {
    pub keys: Cow<'a, Ints>,
    scale: u32,
    meaning: Meaning,
}

enum Meaning {
    WholeValues,
    Ticks,
    /// Positions in a sorted list of ticks that are too wide for a key.
    Ranks(Vec<i128>),
}

impl<'a> Keys<'a> {
    /// Fails if some stamp has too many digits to be held exactly beside the others.
    pub fn new(stamps: Cow<'a, Ints>, terms: &Terms) -> Result<Keys<'a>, Number> {
        if are_whole(&stamps) {
            return Ok(Keys { keys: stamps, scale: 0, meaning: Meaning::WholeValues });
        }
        let numbers = || stamps.iter().filter_map(|bits| terms.as_number(Value(bits)));
        let scale = numbers().filter_map(Number::parts).map(|(_, scale)| scale).max().unwrap_or(0);
        let (mut keys, mut narrow) = (IntsBuilder::default(), true);
        for number in numbers() {
            let (ticks, true) = number.ticks(scale) else { return Err(number) };
            narrow &= ticks.abs() < 1 << 62;
            keys.push(ticks as i64);
        }
        if narrow {
            return Ok(Keys { keys: Cow::Owned(keys.finish()), scale, meaning: Meaning::Ticks });
        }
        let mut sorted: Vec<i128> = numbers().map(|number| number.ticks(scale).0).collect();
        sorted.sort_unstable();
        let keys =
            numbers().map(|number| sorted.partition_point(|ticks| *ticks < number.ticks(scale).0) as i64).collect();
        Ok(Keys { keys: Cow::Owned(keys), scale, meaning: Meaning::Ranks(sorted) })
    }

    /// The clock, and each record's point. The keys must be sorted.
    pub fn into_clock(self, each_record: bool) -> (Clock, Ints) {
        let shift = if matches!(self.meaning, Meaning::WholeValues) { Value::SPACING } else { 0 };
        if let (&Ints::Line { first, stride: stride @ 1.., len }, Meaning::WholeValues | Meaning::Ticks) =
            (&*self.keys, &self.meaning)
        {
            return (
                Clock::even(self.scale, 1, (first >> shift).into(), (stride >> shift).into(), len as u64),
                Ints::counting(0, len),
            );
        }
        let (points, mut distinct) = if each_record {
            (Ints::counting(0, self.keys.len()), self.keys.iter().collect())
        } else {
            self.keys.ranks()
        };
        distinct.iter_mut().for_each(|key| *key >>= shift);
        match self.meaning {
            Meaning::Ranks(ticks) => {
                (Clock::listed(self.scale, distinct.iter().map(|&rank| ticks[rank as usize]).collect()), points)
            }
            _ => (Clock::listed(self.scale, distinct), points),
        }
    }
}
