//! The dates of a log's points, as reports print them.

use super::{Column, Ints};
use crate::term::date::{iso, seconds};
use crate::term::{Number, Terms};
use crate::time::{Clock, gallop};
use jiff::Timestamp;
use jiff::tz::Offset;

#[derive(Clone, Debug)]
pub(crate) struct WrittenDates {
    /// The points whose dates the log has, in order. The first is 0.
    pub points: Ints,
    /// The date of each of those.
    pub dates: Column,
    pub unit: DateUnit,
}

/// What it takes to write the date of a point that no record has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DateUnit {
    Seconds,
    Months,
    /// The log writes numbers, in units of `10^-places` seconds.
    Epoch {
        places: u32,
    },
}

impl WrittenDates {
    pub fn of(&self, point: u64, clock: &Clock, terms: &Terms) -> String {
        let index = gallop(0, self.points.len(), |index| self.points.get(index) as u64 <= point).saturating_sub(1);
        let earlier = terms.term(self.dates.get(index)).plain();
        if self.points.get(index) as u64 == point || point >= clock.len() {
            return earlier;
        }
        let stamp = clock.stamp(point);
        match self.unit {
            DateUnit::Months => stamp.to_i64().map(|months| format!("{:04}-{:02}", months / 12, months % 12 + 1)),
            DateUnit::Epoch { places } => stamp.times(10u64.pow(places).into()).map(|count| count.to_string()),
            DateUnit::Seconds => written_like(&earlier, stamp),
        }
        .unwrap_or_else(|| stamp.to_string())
    }

    /// A date that the log has, or any other in ISO 8601 or in the log's unit.
    pub fn stamp_of(&self, date: &str, clock: &Clock, terms: &Terms) -> Option<Number> {
        let is_written = |index: &usize| terms.term(self.dates.get(*index)).plain() == date;
        if let Some(index) = (0..self.points.len()).find(is_written) {
            return Some(clock.stamp(self.points.get(index) as u64));
        }
        let is_time_of_day = clock.stamp(0) < Number::from(86_400_i64);
        let moment =
            iso(date).or_else(|| iso(&format!("1970-01-01T{date}")).filter(|_| is_time_of_day && date.contains(':')));
        match (self.unit, Number::parse(date)) {
            (DateUnit::Epoch { places }, Some(count)) => count.over(10u64.pow(places).into()),
            (DateUnit::Months, _) => {
                moment.map(|(day, _)| Number::from(i64::from(day.year()) * 12 + i64::from(day.month()) - 1))
            }
            (DateUnit::Epoch { .. } | DateUnit::Seconds, _) => moment.map(seconds),
        }
    }
}

/// In ISO 8601, and in the zone of the `model` if that is such a date too.
fn written_like(model: &str, stamp: Number) -> Option<String> {
    let zone = Offset::from_seconds(iso(model).map_or(0, |(_, zone)| zone)).ok()?;
    let instant = Timestamp::from_nanosecond(stamp.ticks(9).0).ok()?;
    let moment = zone.to_datetime(instant);
    Some(if !zone.is_zero() {
        instant.display_with_offset(zone).to_string()
    } else if !model.contains(':') && moment.time() == jiff::civil::Time::midnight() {
        moment.date().to_string()
    } else if moment.date() == jiff::civil::date(1970, 1, 1) && !model.contains("1970") {
        // A time of day, or a duration.
        moment.time().to_string()
    } else {
        moment.to_string()
    })
}
