//! A table that is in memory, column by column. A record's line is the number of its row.

use super::context::ReadContext;
use super::options::ReadOptions;
use super::records::{RawLog, RecordBuilder};
use super::scalar::cell;
use super::tree::{Content, Recorder, json};
use crate::error::{Code, Diagnostic, Result};
use crate::term::{Terms, Value};
use crate::trace::{Column, Ints, Rows};
use serde::Serialize;

/// A log that is held column by column, as a data frame is. It is read like a table in a file.
///
/// ```
/// use tracecheck::{Checker, Frame, Reader, Spec};
///
/// let frame = Frame::new("deeds")
///     .integers("time", [1, 3].map(Some))
///     .coded("type", [0, 1].map(Some), &["asks", "answers"])?
///     .floats("fee", [0.5, f64::NAN]);
/// let spec = Spec::parse("property P: always (asks(fee: 0.5) => eventually answers)")?;
/// assert!(Checker::new(&spec).check_inputs([frame], &Reader::new())?.passed());
/// # Ok::<(), tracecheck::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Frame {
    name: String,
    /// For the numbers that are too wide to be held inline.
    terms: Terms,
    columns: Vec<(String, Cells)>,
    in_seconds: Vec<String>,
}

#[derive(Clone, Debug)]
enum Cells {
    Numbers(Ints),
    /// Positions in a JSON array.
    Coded(Vec<u32>, String),
    Omitted,
}

impl Frame {
    /// A frame without columns. `name` stands in reports.
    pub fn new(name: impl Into<String>) -> Frame {
        Frame { name: name.into(), terms: Terms::default(), columns: Vec::new(), in_seconds: Vec::new() }
    }

    /// Adds a column of whole numbers.
    pub fn integers(mut self, field: impl Into<String>, values: impl IntoIterator<Item = Option<i64>>) -> Frame {
        let cells = values
            .into_iter()
            .map(|value| value.map_or(Value::MISSING, |value| cell::integer(value, &mut self.terms)).0)
            .collect();
        self.with(field, Cells::Numbers(cells))
    }

    /// Adds a column of numbers, each taken as the shortest decimal that gives it. NaN is a missing value.
    pub fn floats(mut self, field: impl Into<String>, values: impl IntoIterator<Item = f64>) -> Frame {
        let cells = values.into_iter().map(|value| cell::float(value, &mut self.terms).0).collect();
        self.with(field, Cells::Numbers(cells))
    }

    /// Adds a column of anything that JSON can hold: each code is a position in the list `values`.
    pub fn coded(
        self,
        field: impl Into<String>,
        codes: impl IntoIterator<Item = Option<u32>>,
        values: &(impl Serialize + ?Sized),
    ) -> Result<Frame> {
        let values = serde_json::to_string(values)
            .map_err(|cause| self.fault(format!("a value cannot be serialised: {cause}")))?;
        Ok(self.with(field, Cells::Coded(codes.into_iter().map(|code| code.unwrap_or(u32::MAX)).collect(), values)))
    }

    /// Names a column that is not handed over, since the checker does not [read](crate::Checker::reads) it.
    pub fn omitted(self, field: impl Into<String>) -> Frame {
        self.with(field, Cells::Omitted)
    }

    /// Says that a column's numbers are seconds. If it is the time, windows may then have units such as `5s`.
    pub fn in_seconds(mut self, field: impl Into<String>) -> Frame {
        self.in_seconds.push(field.into());
        self
    }

    fn with(mut self, field: impl Into<String>, cells: Cells) -> Frame {
        self.columns.push((field.into(), cells));
        self
    }

    fn fault(&self, message: String) -> Diagnostic {
        Diagnostic::new(Code::Malformed, message).in_file(&self.name)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The length that all the columns have.
    fn len(&self) -> Result<usize> {
        let mut lengths = self.columns.iter().filter_map(|(field, cells)| match cells {
            Cells::Numbers(values) => Some((field, values.len())),
            Cells::Coded(codes, _) => Some((field, codes.len())),
            Cells::Omitted => None,
        });
        let Some((first, len)) = lengths.next() else { return Ok(0) };
        match lengths.find(|(_, other)| *other != len) {
            Some((field, other)) => {
                Err(self.fault(format!("the column `{field}` has {other} rows, and `{first}` has {len}")).into())
            }
            None if len > u32::MAX as usize => {
                Err(self.fault(format!("a log may have at most {} records", u32::MAX)).into())
            }
            None => Ok(len),
        }
    }
}

pub(super) fn read<'a>(
    mut frame: Frame,
    options: &'a ReadOptions,
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    let len = frame.len()?;
    let mut omitted = Vec::new();
    let mut rows = Rows { lines: Ints::counting(1, len), ..Rows::default() };
    let renamed = log.terms.absorb(&frame.terms);
    log.is_typed = true;
    log.in_seconds.append(&mut frame.in_seconds);
    for (field, cells) in std::mem::take(&mut frame.columns) {
        let mut columns = match cells {
            Cells::Numbers(values) if context.reads(&field, options) => {
                let mut column = Column::from(values);
                column.rename(&renamed);
                vec![(field.clone(), column)]
            }
            Cells::Coded(codes, values) => decoded(&field, codes, &values, options, context, &mut log.terms)
                .map_err(|message| frame.fault(message))?,
            Cells::Omitted if context.needs(&field, options) => {
                return Err(frame.fault(format!("the column `{field}` is needed, and was left out")).into());
            }
            _ => Vec::new(),
        };
        // A field that is wanted was not skipped, even if it has no values or only others inside it.
        if !context.wants(&field) {
            omitted.push(field);
        } else if columns.is_empty() {
            columns.push((field, Ints::repeated(Value::MISSING.0, len).into()));
        }
        for (field, column) in columns {
            if !rows.fields.insert(field.clone()) {
                return Err(frame.fault(format!("this table has the field `{field}` twice")).into());
            }
            rows.columns.push(column);
        }
    }
    let table = log.open_table(&frame.name, options);
    table.skipped_fields = omitted.into_iter().filter(|field| !rows.fields.contains(field)).collect();
    table.rows = rows;
    Ok(())
}

/// The fields that a coded column gives: its own, and those inside its values. Each value is read once, as a record.
fn decoded(
    field: &str,
    mut codes: Vec<u32>,
    values: &str,
    options: &ReadOptions,
    context: &ReadContext<'_>,
    terms: &mut Terms,
) -> Result<Vec<(String, Column)>, String> {
    // In a frame, NaN is the usual mark of a missing value.
    let values = json::mended(values, &mut false);
    let Some((Content::List(mut values), _)) = json::first(&values, 1).map(|(node, length)| (node.content, length))
    else {
        return Err(format!("the values of the column `{field}` are no list, or are nested too deeply"));
    };
    // As in a table in a file, the padding of a cell is no part of it, and an empty cell is missing.
    for value in &mut values {
        let Content::Text(text) = &mut value.content else { continue };
        if text.trim().is_empty() {
            value.content = Content::Bare("null".into());
        } else if text.trim().len() < text.len() {
            *text = text.trim().to_owned().into();
        }
    }
    let mut builder = RecordBuilder::default();
    std::mem::swap(&mut builder.terms, terms);
    for value in &values {
        Recorder { builder: &mut builder, options, context }
            .fields(value, &mut field.into())
            .map_err(|fault| fault.message)?;
        builder.batch.end_row(0);
    }
    builder.batch.end_row(0);
    std::mem::swap(&mut builder.terms, terms);
    let distinct = builder.batch.take();
    let missing = values.len() as u32;
    if codes.iter().any(|&code| code >= missing && code != u32::MAX) {
        return Err(format!("the column `{field}` has a code beyond its {missing} values"));
    }
    codes.iter_mut().for_each(|code| *code = missing.min(*code));
    let column =
        |values: &Column| (0..distinct.len()).map(|row| values.get(row).0).collect::<Ints>().gather(&codes).into();
    Ok(distinct.fields.iter().cloned().zip(distinct.columns.iter().map(column)).collect())
}
