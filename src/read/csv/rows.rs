//! The rows of a chunk, in any form that the dialect allows.

use super::dialect::{Dialect, unquoted};
use super::evidence::Evidence;
use super::quotes::{lines_are_rows, scan_quotes};
use super::record_reader::RecordReader;
use crate::error::{Code, Diagnostic, Place};
use crate::read::scalar::cell;
use crate::read::tree::Recorder;
use crate::trace::Reliance;

/// How the cells of one column are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cells {
    Unread,
    /// Each as what it looks like, into this column.
    Untyped(usize),
    /// The same, but that dates are packed.
    Times(usize),
    /// As strings that keep their spelling, into this column.
    Codes(usize),
    /// As `text` or `json` in the statement say.
    Declared,
}

impl Cells {
    pub fn column(self) -> Option<usize> {
        match self {
            Cells::Untyped(column) | Cells::Times(column) | Cells::Codes(column) => Some(column),
            Cells::Unread | Cells::Declared => None,
        }
    }
}

pub(super) struct Rows<'a> {
    pub file: &'a str,
    pub text: &'a str,
    pub first_line: u64,
    /// For each cell of a row.
    pub columns: &'a [Cells],
    pub evidence: &'a [Evidence],
    pub dialect: &'a Dialect,
    /// Whether a record's stamp is its position, so that one without any value still takes up a point.
    pub are_numbered: bool,
}

impl Rows<'_> {
    fn place(&self, start: usize, end: usize) -> Place {
        let place = Place::within(self.file, self.text, start, end);
        Place { line: place.line + self.first_line - 1, ..place }
    }

    pub fn read(&self, recorder: &mut Recorder<'_>) {
        let bytes = self.text.as_bytes();
        let quotes = scan_quotes(bytes, self.dialect.delimiter);
        let whole = if quotes.left_open.is_some() { quotes.last_record_end.unwrap_or(0) } else { bytes.len() };
        let mut reader = RecordReader::new(&bytes[..whole], self.dialect.delimiter, self.first_line);
        let mut record = csv::StringRecord::new();
        while reader.read(&mut record) {
            let span = reader.start..reader.end();
            if let Some(&open) = quotes.stray.iter().find(|open| span.contains(open)) {
                self.broken_quote(
                    &self.text[open..span.end],
                    || self.stray_quote(open, span.start, span.end),
                    recorder,
                );
                continue;
            }
            if record.as_slice().contains('\n')
                && lines_are_rows(&self.text[span], self.dialect.delimiter, self.columns.len())
            {
                let warning = Diagnostic::new(
                    Code::DoubtfulRows,
                    "the quotes in this row make one cell of several lines, which look like rows",
                );
                let hint = "if a quote is a part of the text, write it twice, and put the cell in quotes";
                recorder.builder.faults.doubt(warning.at(Place::line(self.file, reader.line)).hint(hint), []);
            }
            self.row(&record, reader.start, reader.line, recorder);
        }
        if let Some(open) = quotes.left_open {
            let fault = || {
                Diagnostic::new(Code::Malformed, "this quote is never closed")
                    .at(self.place(open, open + 1))
                    .hint("was the file cut off?")
            };
            self.broken_quote(&self.text[open..], fault, recorder);
        }
    }

    /// `quoted` is all that the quote takes in. Rows among that must not be lost along with it.
    fn broken_quote(&self, quoted: &str, fault: impl FnOnce() -> Diagnostic, recorder: &mut Recorder<'_>) {
        let is_row = |line: &str| line.split(char::from(self.dialect.delimiter)).count() >= self.dialect.least_cells;
        if quoted.lines().skip(1).any(is_row) {
            recorder.builder.faults.push_grave(fault());
        } else {
            recorder.builder.broken(fault);
        }
    }

    fn stray_quote(&self, open: usize, start: usize, end: usize) -> Diagnostic {
        let lines = self.text[start..end].trim_end().lines().count();
        Diagnostic::new(
            Code::Malformed,
            format!("this quote makes one row of {lines} lines, and ends in the middle of a cell"),
        )
        .at(self.place(open, open + 1))
        .hint("if it is a part of the text, write it twice, and put the cell in quotes")
    }

    fn row(&self, record: &csv::StringRecord, start: usize, line: u64, recorder: &mut Recorder<'_>) {
        let is_blank_from = |from: usize| record.iter().skip(from).all(|cell| cell.trim().is_empty());
        if is_blank_from(0) {
            return self.blank_row(record, start, line, recorder);
        }
        if record.len() < self.dialect.least_cells || !is_blank_from(self.columns.len()) {
            return recorder.builder.broken(|| {
                Diagnostic::new(
                    Code::Malformed,
                    format!("this row has {} cells, and the header has {}", record.len(), self.columns.len()),
                )
                .at(self.place(start, self.text.len()))
                .hint("was the file cut off, or does a cell lack its quotes?")
            });
        }
        for (position, text) in record.iter().take(self.columns.len()).enumerate() {
            if let Err(fault) = self.cell(position, text, recorder) {
                return recorder.builder.broken(|| fault.at(self.place(start, start)));
            }
        }
        recorder.builder.batch.end_row(line);
    }

    /// A line that has its delimiters, or is `""`, is a row whose cells are missing. Any other is only a blank line.
    fn blank_row(&self, record: &csv::StringRecord, start: usize, line: u64, recorder: &mut Recorder<'_>) {
        let is_row = record.len() == self.columns.len() && (record.len() > 1 || self.text[start..].starts_with('"'));
        if !is_row {
            return;
        }
        let builder = &mut *recorder.builder;
        if !self.are_numbered || recorder.options.skip_broken && !recorder.options.by_position {
            return builder.faults.note("rows with every cell missing were passed over".into());
        }
        builder.batch.end_row(line);
        // pandas writes such a row for a step without values, and a spreadsheet for a gap between two parts.
        if !recorder.options.by_position {
            let warning =
                Diagnostic::new(Code::DoubtfulRows, "this row has every cell missing, and was counted as a time point");
            let hint =
                "if such rows are steps, say `read (time: position)`; if they are gaps, say `read (skip_broken: true)`";
            builder.faults.doubt(warning.at(Place::line(self.file, line)).hint(hint), [Reliance::RelatesRecords]);
        }
    }

    fn cell(&self, position: usize, text: &str, recorder: &mut Recorder<'_>) -> Result<(), Diagnostic> {
        let builder = &mut *recorder.builder;
        let (column, value) = match self.columns[position] {
            Cells::Unread => return Ok(()),
            Cells::Declared => {
                let field = &self.dialect.header[position];
                return recorder
                    .cell(field, text.trim())
                    .map_err(|fault| Diagnostic::new(Code::Malformed, fault.message));
            }
            Cells::Codes(column) => (column, cell::code(unquoted(text), &mut builder.terms)),
            cells @ (Cells::Untyped(column) | Cells::Times(column)) => {
                let date = matches!(cells, Cells::Times(_)).then(|| cell::packed_date(text.as_bytes())).flatten();
                let value = date.or_else(|| self.dialect.value(text, &self.evidence[position], &mut builder.terms));
                (column, value.ok_or_else(|| unclear_point(text))?)
            }
        };
        builder.set(column, value);
        Ok(())
    }
}

fn unclear_point(text: &str) -> Diagnostic {
    Diagnostic::new(Code::Malformed, format!(
        "the point in `{text}` could be a decimal mark or set off thousands, as other numbers here have a decimal comma"
    ))
    .hint("say which mark is the decimal one: `read (decimal: \",\")`")
}
