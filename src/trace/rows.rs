//! Rows of named fields on their way into a table.

use super::{Column, Ints};
use crate::term::Value;
use indexmap::IndexSet;

/// Rows that are being read, at full width. A batch is small, and is used again once it has been taken.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    fields: IndexSet<String, foldhash::fast::RandomState>,
    /// For each field, the first row that has it and the values from there on.
    columns: Vec<(usize, Vec<i64>)>,
    lines: Vec<i64>,
    /// Rows that came as whole columns.
    whole: Option<Rows>,
}

impl Batch {
    pub fn column(&mut self, field: &str) -> usize {
        self.fields.get_index_of(field).unwrap_or_else(|| {
            self.columns.push((0, Vec::new()));
            self.fields.insert_full(field.into()).0
        })
    }

    /// Sets a field of the current row. If the row has it already, that value is returned and replaced.
    #[inline(always)]
    pub fn set(&mut self, column: usize, value: Value) -> Option<Value> {
        let row = self.lines.len();
        let (first, values) = &mut self.columns[column];
        let mut old = None;
        if *first + values.len() != row {
            if values.is_empty() {
                *first = row;
            }
            old = values.get(row - *first).and_then(|&bits| Value(bits).present());
            values.resize(row - *first, Value::MISSING.0);
        }
        values.push(value.0);
        old
    }

    #[inline]
    pub fn end_row(&mut self, line: u64) {
        self.lines.push(line as i64);
    }

    /// Fills an empty batch with whole columns. It must be taken next.
    pub fn add_rows<'a>(&mut self, columns: impl Iterator<Item = (usize, &'a [i64])>, lines: Ints) {
        let mut columns: Vec<(usize, Column)> =
            columns.map(|(column, values)| (column, Ints::from_slice(values).into())).collect();
        columns.sort_by_key(|(column, _)| *column);
        let (fields, columns) =
            columns.into_iter().map(|(column, values)| (self.fields[column].clone(), values)).unzip();
        self.whole = Some(Rows { fields, columns, lines });
    }

    /// Forgets the fields that were set since the last row ended.
    pub fn abandon_row(&mut self) {
        let row = self.lines.len();
        self.columns.iter_mut().for_each(|(first, values)| values.truncate(row.saturating_sub(*first)));
    }

    pub fn take(&mut self) -> Rows {
        if let Some(rows) = self.whole.take() {
            return rows;
        }
        let pack = |(first, values): &mut (usize, Vec<i64>)| {
            let column = Column { first: std::mem::take(first), values: Ints::from_slice(values) };
            values.clear();
            column
        };
        let columns: Vec<Column> = self.columns.iter_mut().map(pack).collect();
        let used = self.fields.iter().cloned().zip(columns).filter(|(_, column)| column.values.len() > 0);
        let (fields, columns) = used.unzip();
        let lines = Ints::from_slice(&self.lines);
        self.lines.clear();
        Rows { fields, columns, lines }
    }
}

/// Rows in packed columns, in the order that they were read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub fields: IndexSet<String>,
    pub columns: Vec<Column>,
    pub lines: Ints,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn append(&mut self, other: Rows) {
        let offset = self.len();
        for (field, column) in other.fields.into_iter().zip(other.columns) {
            let (index, _) = self.fields.insert_full(field);
            self.columns.resize_with(self.fields.len(), Column::default);
            self.columns[index].append(offset, column);
        }
        self.lines.append(other.lines);
    }

    pub fn gather(&self, rows: &[u32]) -> Rows {
        let columns = self.columns.iter().map(|column| column.gather(rows, self.len()).repacked().into()).collect();
        Rows { fields: self.fields.clone(), columns, lines: self.lines.gather(rows) }
    }
}
