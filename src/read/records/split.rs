//! One trace for each combination of the values of some fields.

use super::roles::find;
use super::typed::Records;
use crate::error::{Code, Diagnostic, Result};
use crate::read::field_names::{CASE_NAME, CASE_POSITION};
use crate::term::{Terms, Value};
use indexmap::IndexMap;
use smallvec::SmallVec;
use std::ops::Range;

/// A value for each of the fields. It is missing where a whole table lacks the field.
type Key = SmallVec<[Value; 2]>;

/// The rows of one table by their keys, in the order of first appearance.
struct Groups {
    columns: Vec<Option<usize>>,
    rows: IndexMap<Key, Vec<Range<u32>>, foldhash::fast::RandomState>,
}

impl Groups {
    fn new(records: &Records, fields: &[String]) -> Result<Groups> {
        let columns: Vec<Option<usize>> = fields.iter().map(|field| find(&records.rows, field)).collect();
        let mut rows: IndexMap<Key, Vec<Range<u32>>, _> = IndexMap::default();
        // The rows of a run mostly stand together, and only the first of such a stretch is looked up.
        let len = records.rows.len();
        let mut is_first = vec![false; len];
        for &column in columns.iter().flatten() {
            records.rows.columns[column].mark_changes(&mut is_first);
        }
        let starts: Vec<u32> = (0..len).filter(|&row| row == 0 || is_first[row]).map(|row| row as u32).collect();
        for (position, &row) in starts.iter().enumerate() {
            let mut key = Key::new();
            for (column, field) in columns.iter().zip(fields) {
                let value = column.map_or(Some(Value::MISSING), |column| records.value(column, row).present());
                key.push(value.ok_or_else(|| {
                    Diagnostic::new(
                        Code::Records,
                        format!("this record lacks the field `{field}`, which says what trace it is in"),
                    )
                    .at(records.place(row as usize))
                })?);
            }
            rows.entry(key).or_default().push(row..starts.get(position + 1).copied().unwrap_or(len as u32));
        }
        Ok(Groups { columns, rows })
    }

    /// The rows that agree with the key on the fields that their table has.
    fn get(&self, key: &Key) -> Vec<u32> {
        let own: Key =
            key.iter().zip(&self.columns).map(|(&value, column)| column.map_or(Value::MISSING, |_| value)).collect();
        self.rows.get(&own).into_iter().flatten().cloned().flatten().collect()
    }
}

/// The records of each trace, with its label, such as `beta=0.5,seed=3`. Timeless records make no trace by themselves.
pub(super) fn split<'a>(
    all: &'a [Records],
    fields: &'a [String],
    terms: &'a Terms,
) -> Result<impl Iterator<Item = (String, Vec<Records>)>> {
    let groups: Vec<Groups> = all.iter().map(|records| Groups::new(records, fields)).collect::<Result<_>>()?;
    // With a file for each step, each trace has few of the tables.
    let (timeless, timed): (Vec<usize>, Vec<usize>) = (0..all.len()).partition(|&table| all[table].timeless);
    let mut keys: IndexMap<Key, Vec<usize>> = IndexMap::new();
    for table in timed {
        groups[table].rows.keys().for_each(|key| keys.entry(key.clone()).or_default().push(table));
    }
    let mut case_names = foldhash::HashSet::default();
    Ok(keys.into_iter().map(move |(key, tables)| {
        // A case goes by its name alone, unless an earlier one has that name.
        let is_named_case = fields == [CASE_NAME, CASE_POSITION] && case_names.insert(key[0]);
        let shown = fields.iter().zip(&key).take(if is_named_case { 1 } else { fields.len() });
        let label: Vec<String> =
            shown.map(|(field, &value)| format!("{field}={}", terms.term(value).plain())).collect();
        let own = tables.iter().chain(&timeless).map(|&table| all[table].gather(&groups[table].get(&key)));
        (label.join(","), own.collect())
    }))
}
