//! The dates that a log gives its points.

use super::order::RecordId;
use super::typed::Records;
use crate::term::{Terms, Value};
use crate::time::Clock;
use crate::trace::{Ints, IntsBuilder, WrittenDates};

/// A point has the date of its first record, or else of one that ends there. `points` has the point of each record, in
/// time order. `None` if the log has no dates.
pub(super) fn written_dates(
    timed: &[Records],
    order: Option<&[RecordId]>,
    points: &Ints,
    clock: &Clock,
    terms: &Terms,
) -> Option<WrittenDates> {
    let own = timed[0].dates.as_ref()?;
    // In most logs with fine stamps, each record is a point.
    if order.is_none() && timed[0].end_dates.is_none() && matches!(points, Ints::Line { first: 0, stride: 1, .. }) {
        return Some(WrittenDates { points: points.clone(), dates: own.clone(), unit: timed[0].date_unit });
    }
    let id = |position: usize| order.map_or(RecordId { table: 0, row: position as u32 }, |order| order[position]);
    let row = |position: usize| (&timed[id(position).table as usize], id(position).row as usize);

    let mut ends: Vec<(i64, i64)> = Vec::new();
    if timed.iter().any(|records| records.end_dates.is_some()) {
        ends.extend((0..points.len()).filter_map(|position| {
            let (records, row) = row(position);
            let end = clock.first_from(terms.as_number(records.end(row))?, points.get(position) as u64);
            Some((end as i64, records.end_dates.as_ref()?.get(row).0))
        }));
        ends.sort_by_key(|(point, _)| *point);
        ends.dedup_by_key(|(point, _)| *point);
    }

    let (mut dated, mut dates) = (IntsBuilder::default(), IntsBuilder::default());
    let mut add = |(point, date): (i64, i64)| {
        dated.push(point);
        dates.push(date);
    };
    let mut ends = ends.into_iter().peekable();
    for position in (0..points.len()).filter(|&at| at == 0 || points.get(at) != points.get(at - 1)) {
        let (point, (records, row)) = (points.get(position), row(position));
        std::iter::from_fn(|| ends.next_if(|end| end.0 <= point)).filter(|end| end.0 < point).for_each(&mut add);
        add((point, records.dates.as_ref().map_or(Value::MISSING, |dates| dates.get(row)).0));
    }
    ends.for_each(add);
    Some(WrittenDates { points: dated.finish(), dates: dates.finish().into(), unit: timed[0].date_unit })
}
