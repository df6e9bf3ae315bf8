//! Puts the records of one trace in time order.

use super::typed::Records;
use crate::term::{Terms, Value};
use crate::trace::Ints;
use std::borrow::Cow;
use std::cmp::Ordering;

/// A record among those of several files and statements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RecordId {
    pub table: u32,
    pub row: u32,
}

/// Sorts `keys`, which has the stamps of each table in turn, and says which record each key now belongs to. `None` if
/// there is one table, and it is in order. The tables of one file must stand together.
pub(super) fn sort_by_time(tables: &[Records], keys: &mut Cow<'_, Ints>, terms: &Terms) -> Option<Vec<RecordId>> {
    let has_tie_breaks = tables.len() > 1 || !tables[0].order.is_empty();
    if !has_tie_breaks && keys.is_sorted() {
        return None;
    }
    let ids_of =
        |(records, table): (&Records, u32)| (0..records.rows.len() as u32).map(move |row| RecordId { table, row });
    let mut entries: Vec<(i64, RecordId)> = keys.iter().zip(tables.iter().zip(0..).flat_map(ids_of)).collect();
    entries.sort_unstable();
    if has_tie_breaks {
        for same_stamp in entries.chunk_by_mut(|a, b| a.0 == b.0) {
            same_stamp.sort_by(|a, b| tie_break(tables, terms, a.1, b.1));
        }
    }
    *keys = Cow::Owned(entries.iter().map(|(key, _)| *key).collect());
    Some(entries.into_iter().map(|(_, id)| id).collect())
}

/// Records with one stamp go by their order fields, then by their files, then by their places in them.
fn tie_break(tables: &[Records], terms: &Terms, a: RecordId, b: RecordId) -> Ordering {
    let first = &tables[a.table as usize];
    let second = &tables[b.table as usize];
    for (&x, &y) in first.order.iter().zip(&second.order) {
        let order = value_order(first.value(x, a.row), second.value(y, b.row), terms);
        if order.is_ne() {
            return order;
        }
    }
    match (&first.offsets, &second.offsets) {
        (Some(x), Some(y)) if first.file == second.file => {
            x.get(a.row as usize).cmp(&y.get(b.row as usize)).then(a.cmp(&b))
        }
        _ => a.cmp(&b),
    }
}

/// A numeral such as `08` stands among the numbers.
fn value_order(a: Value, b: Value, terms: &Terms) -> Ordering {
    let some_number = Value::small(0);
    match (terms.as_number(a), terms.as_number(b)) {
        (Some(a), Some(b)) => a.cmp(&b),
        (Some(_), None) => terms.total_order(some_number, b),
        (None, Some(_)) => terms.total_order(a, some_number),
        (None, None) => terms.total_order(a, b),
    }
}
