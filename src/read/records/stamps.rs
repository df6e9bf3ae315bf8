//! From the time fields of records to their stamps.

use super::raw::RawTable;
use crate::error::{Code, Diagnostic, Place, Result};
use crate::optimisation::Optimisation;
use crate::read::faults::Faults;
use crate::read::scalar::Calendar;
use crate::term::{PackedDate, Terms, Value};
use crate::trace::{Ints, IntsBuilder, Rows};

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

    /// For the same rows of the table.
    pub fn gather(&self, rows: &[u32]) -> Stamps {
        if let Stamps::Read(stamps) = self { Stamps::Read(stamps.gather(rows)) } else { self.clone() }
    }
}

/// The stamps of a table's records, as numbers of `terms`, and whether they were dates. A record without a good time
/// is a fault, and its stamp is missing.
pub(super) fn of_table(
    table: &RawTable<'_>,
    column: usize,
    terms: &mut Terms,
    faults: &mut Faults,
) -> Result<(Stamps, bool)> {
    let values = &table.rows.columns[column];
    let dates = table.options.dates.as_ref();
    let is_plain = values.values.len() == table.rows.len() && are_whole(&values.values) && dates.is_none();
    if is_plain && Optimisation::WholeStamps.used() {
        return Ok((Stamps::Column(column), false));
    }
    let unpacked = values.values.iter().map(Value).take_while(|value| PackedDate::of(*value).is_none());
    let calendar = Calendar::new(dates, unpacked.filter_map(|value| terms.as_text(value)));
    let mut stamps = IntsBuilder::default();
    let mut dated = None;
    // Neighbouring records mostly share their time, so the last good one is kept with its stamp.
    let mut last = None;
    for row in 0..table.rows.len() {
        let value = values.get(row);
        if let Some((time, stamp)) = last
            && time == value
        {
            stamps.push(stamp);
            continue;
        }
        let packed = PackedDate::of(value);
        if let Some(date) = packed.filter(|_| *dated.get_or_insert(true)) {
            stamps.push(date.stamp().0);
            continue;
        }
        let hint = match calendar.stamp(value, terms) {
            _ if packed.is_some() => "the field holds both numbers and dates".into(),
            Ok((stamp, is_date)) if *dated.get_or_insert(is_date) == is_date => {
                let stamp = terms.number(stamp).0;
                last = Some((value, stamp));
                stamps.push(stamp);
                continue;
            }
            Ok(_) => "the field holds both numbers and dates".into(),
            Err(hint) => hint,
        };
        let place = || Place::line(&table.file, table.rows.lines.get(row) as u64);
        // Such a line is not broken, so it is not one to pass over.
        if terms.as_text(value).is_some_and(|text| calendar.is_ambiguous(text)) {
            let message = format!("the day or the month could come first in {}", terms.term(value));
            return Err(Diagnostic::new(Code::Time, message).at(place()).hint(hint).into());
        }
        faults.push(|| bad_time(&table.rows.fields[column], value, terms).at(place()).hint(hint));
        faults.go_on()?;
        stamps.push(Value::MISSING.0);
    }
    Ok((Stamps::Read(stamps.finish()), dated == Some(true)))
}

fn bad_time(field: &str, value: Value, terms: &Terms) -> Diagnostic {
    Diagnostic::new(
        Code::Time,
        match value.present() {
            Some(value) => {
                format!("the time field `{field}` holds {}, which cannot be read as a time", terms.term(value))
            }
            None => format!("this record lacks the time field `{field}`"),
        },
    )
}

/// A small whole number has none of the tag bits, so all are such if the union of their bits is one.
pub(super) fn are_whole(values: &Ints) -> bool {
    match *values {
        Ints::Line { first, stride, .. } => Value(first | stride).as_small().is_some(),
        _ => Value(values.any_bits()).as_small().is_some(),
    }
}
