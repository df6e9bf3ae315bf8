//! From the time fields of records to a clock and each record's point on it.

use super::dates;
use super::sheet::Sheet;
use crate::error::{Diagnostic, Place, Result};
use crate::term::{Number, Terms, Value, View};
use crate::time::Clock;
use crate::trace::{Ints, IntsBuilder};

/// The stamps of a sheet's records, as numbers of `terms`, and whether they were dates.
pub(super) fn of_sheet(sheet: &Sheet<'_>, column: usize, terms: &mut Terms) -> Result<(Ints, bool)> {
    let (field, values) = (&sheet.rows.fields[column], &sheet.rows.columns[column]);
    if values.values.len() == sheet.rows.len() && are_whole(&values.values) {
        return Ok((values.values.clone(), false));
    }
    let (mut stamps, mut dated, mut last) = (IntsBuilder::default(), None, (Value::STRANGER, Value::MISSING));
    for row in 0..sheet.rows.len() {
        let value = values.get(row);
        if value != last.0 {
            let fault = |message: String| {
                Diagnostic::new(message).at(Place::line(&sheet.file, sheet.rows.lines.get(row) as u64))
            };
            let not_a_time = |hint: String| {
                fault(format!("the field `{field}` holds {}, which is not a time", terms.term(value))).hint(hint)
            };
            let (seconds, is_date) = match terms.view(value) {
                View::Number(number) => (number, false),
                View::Text(text) => (dates::seconds(text).map_err(not_a_time)?, true),
                View::Missing => {
                    return Err(fault(format!("this record lacks the time field `{field}`"))
                        .hint("name another with --time")
                        .into());
                }
                _ => return Err(not_a_time("name another field with --time".into()).into()),
            };
            if *dated.get_or_insert(is_date) != is_date {
                return Err(fault(format!("the time field `{field}` holds both numbers and dates")).into());
            }
            last = (value, terms.number(seconds));
        }
        stamps.push(last.1.0);
    }
    Ok((stamps.finish(), dated == Some(true)))
}

fn are_whole(values: &Ints) -> bool {
    match *values {
        Ints::Line { first, stride, .. } => Value(first | stride).as_small().is_some(),
        _ => {
            let mut tags = 0;
            values.for_each(|bits| tags |= bits);
            Value(tags).as_small().is_some()
        }
    }
}

/// Stamps as integers that have their order.
pub(super) struct Keys {
    pub keys: Ints,
    scale: u32,
    meaning: Meaning,
}

enum Meaning {
    WholeValues,
    Ticks,
    /// Positions in a sorted list of ticks that are too wide for a key.
    Ranks(Vec<i128>),
}

impl Keys {
    /// Fails if some stamp has too many digits to be held exactly beside the others.
    pub fn new(stamps: Ints, terms: &Terms) -> Result<Keys, Number> {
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
            return Ok(Keys { keys: keys.finish(), scale, meaning: Meaning::Ticks });
        }
        let mut sorted: Vec<i128> = numbers().map(|number| number.ticks(scale).0).collect();
        sorted.sort_unstable();
        let keys =
            numbers().map(|number| sorted.partition_point(|ticks| *ticks < number.ticks(scale).0) as i64).collect();
        Ok(Keys { keys, scale, meaning: Meaning::Ranks(sorted) })
    }

    /// The clock, and each record's point. The keys must be sorted.
    pub fn into_clock(self, each_record: bool) -> (Clock, Ints) {
        let shift = if matches!(self.meaning, Meaning::WholeValues) { Value::SPACING } else { 0 };
        if let (&Ints::Line { first, stride: stride @ 1.., len }, Meaning::WholeValues | Meaning::Ticks) =
            (&self.keys, &self.meaning)
        {
            return (
                Clock::even(self.scale, 1, (first >> shift).into(), (stride >> shift).into(), len as u64),
                Ints::counting(0, len),
            );
        }
        let mut distinct: Vec<i64> = Vec::new();
        let points = self.keys.map(|key| {
            if each_record || distinct.last() != Some(&(key >> shift)) {
                distinct.push(key >> shift);
            }
            distinct.len() as i64 - 1
        });
        match self.meaning {
            Meaning::Ranks(ticks) => {
                (Clock::listed(self.scale, distinct.iter().map(|&rank| ticks[rank as usize]).collect()), points)
            }
            _ => (Clock::listed(self.scale, distinct), points),
        }
    }
}
