//! From traces to files.

mod atomic;
mod json_lines;
mod ranges;
mod stepped;

pub(crate) use atomic::replace_file;
pub(crate) use stepped::write_stepped;

use crate::error::{Diagnostic, Result};
use crate::term::{Number, Term, Value};
use crate::trace::{Shape, Table, Trace};
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum TraceFormat {
    /// One fact a line
    Trace,
    /// As the LEADSTO simulator writes it
    Tr,
    /// JSON Lines
    Jsonl,
}

impl TraceFormat {
    pub fn of_path(path: &Path) -> Result<TraceFormat> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("tr") => Ok(TraceFormat::Tr),
            Some("jsonl" | "ndjson") => Ok(TraceFormat::Jsonl),
            Some("csv" | "tsv" | "json" | "xml" | "xes" | "parquet" | "ttl" | "lt" | "fm" | "gz" | "zst") => {
                Err(Diagnostic::new("a trace is written as `.trace`, `.tr` or `.jsonl`")
                    .in_file(&path.display().to_string())
                    .into())
            }
            _ => Ok(TraceFormat::Trace),
        }
    }

    /// Only `.tr` holds more than one trace.
    pub fn write(self, traces: &[Trace], out: &mut dyn Write) -> io::Result<()> {
        match self {
            TraceFormat::Tr => ranges::write_ranges(traces, out),
            TraceFormat::Trace => traces.iter().try_for_each(|trace| write_stepped(trace, out)),
            TraceFormat::Jsonl => traces.iter().try_for_each(|trace| json_lines::write_json_lines(trace, out)),
        }
    }
}

/// Each atom with its truth value and its span. The atoms that the true fields of a record without a type make are among them.
fn each_fact(trace: &Trace, mut visit: impl FnMut(Term, bool, Number, Number) -> io::Result<()>) -> io::Result<()> {
    rows_in_order(trace).into_iter().try_for_each(|(table, row)| {
        let (start, end) = (trace.clock.stamp(table.times.start(row)), trace.clock.end_stamp(table.times.end(row)));
        visit(table.atom(row, &trace.terms), table.truth, start, end)?;
        let (Shape::Records { fields, names }, Some(_)) = (&table.shape, &trace.log) else { return Ok(()) };
        let is_untyped = names.is_none_or(|names| table.columns[names].get(row) == Value::MISSING);
        let flags = fields
            .iter()
            .zip(&table.columns)
            .filter(|(_, column)| is_untyped && [Value::TRUE, Value::small(1)].contains(&column.get(row)));
        flags.into_iter().try_for_each(|(field, _)| visit(Term::text(field), true, start, end))
    })
}

/// Every row of a trace, by its start and then in the order of its file.
pub(crate) fn rows_in_order(trace: &Trace) -> Vec<(&Table, usize)> {
    let mut rows: Vec<(&Table, usize)> =
        trace.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row))).collect();
    rows.sort_by_key(|(table, row)| (table.times.start(*row), table.lines.get(*row)));
    rows
}
