//! What is in a trace, for a terminal.

use super::words::{counted, reading};
use crate::check::TraceSummary;
use crate::error::printable;
use crate::explain::{Timeline, time_text};
use crate::term::{RECORD, Value, signed};
use crate::trace::{Schema, Table, Trace};
use indexmap::{IndexMap, IndexSet};
use std::io::{Result, Write};

const EXAMPLES: usize = 4;
const MOST_NAMES: usize = 60;
const MOST_FIELDS: usize = 40;
const LABEL_WIDTH: usize = 56;
const CELLS: u64 = 60;

fn clipped(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.chars().count() > width { text.chars().take(width - 1).chain(['…']).collect() } else { text }
}

/// The span, and each name with its fields or arguments and some of their values.
pub(crate) fn write_contents(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}  {}", printable(trace.name()), printable(&reading(&TraceSummary::of(trace))))?;
    writeln!(
        out,
        "from {} to {}, step {}\n",
        printable(&time_text(trace, 0)),
        printable(&time_text(trace, trace.points() - 1)),
        trace.clock.step()
    )?;
    let groups: Vec<(String, &Table, Vec<u32>)> = trace.tables.iter().flat_map(|table| by_name(table, trace)).collect();
    for (name, table, rows) in groups.iter().take(MOST_NAMES) {
        let (is_record, sign) = (matches!(table.schema, Schema::Records { .. }), if table.truth { "" } else { "!" });
        writeln!(
            out,
            "{sign}{}  ({})",
            clipped(name, LABEL_WIDTH),
            counted(rows.len() as u64, if is_record { "record" } else { "fact" })
        )?;
        let columns: Vec<(String, String)> = (0..table.columns.len())
            .filter_map(|column| Some((column_name(table, column)?, examples(table, column, rows, trace)?)))
            .collect();
        let width = columns.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        columns
            .iter()
            .take(MOST_FIELDS)
            .try_for_each(|(name, examples)| writeln!(out, "    {name:width$}  {examples}"))?;
        if columns.len() > MOST_FIELDS {
            writeln!(out, "    and {}", counted((columns.len() - MOST_FIELDS) as u64, "more field"))?;
        }
    }
    if groups.len() > MOST_NAMES {
        writeln!(out, "and {}", counted((groups.len() - MOST_NAMES) as u64, "more name"))?;
    }
    writeln!(out)
}

fn by_name<'t>(table: &'t Table, trace: &Trace) -> Vec<(String, &'t Table, Vec<u32>)> {
    let mut groups = IndexMap::<Value, Vec<u32>>::new();
    let name = |row: usize| match table.schema {
        Schema::Atoms { name } => name,
        Schema::Records { names, .. } => names.map_or(Value::MISSING, |names| table.columns[names].get(row)),
    };
    (0..table.len()).for_each(|row| groups.entry(name(row)).or_default().push(row as u32));
    groups
        .into_iter()
        .map(|(name, rows)| {
            (name.present().map_or(RECORD.into(), |name| trace.terms.term(name).to_string()), table, rows)
        })
        .collect()
}

fn column_name(table: &Table, column: usize) -> Option<String> {
    match &table.schema {
        Schema::Atoms { .. } => Some(format!("argument {}", column + 1)),
        Schema::Records { fields, names } => {
            (*names != Some(column)).then(|| clipped(&crate::term::quoted_if_needed(&fields[column]), LABEL_WIDTH))
        }
    }
}

/// A range if there are many numbers, else the first few values.
fn examples(table: &Table, column: usize, rows: &[u32], trace: &Trace) -> Option<String> {
    // Where each record has keys of its own, a column spans few of the rows.
    let column = &table.columns[column];
    let position = |row: usize| rows.partition_point(|other| (*other as usize) < row);
    let rows = &rows[position(column.first)..position(column.first + column.values.len())];
    let values = || rows.iter().filter_map(|&row| column.get(row as usize).present());
    let mut first = IndexSet::new();
    let more = values().any(|value| first.insert(value) && first.len() > EXAMPLES);
    let numbers = || values().map(|value| trace.terms.as_number(value));
    if let (true, Some(least), Some(most)) = (more, numbers().min()?, numbers().max()?) {
        return Some(format!("{least} to {most}"));
    }
    let shown: Vec<String> =
        first.iter().take(EXAMPLES).map(|&value| clipped(&trace.terms.term(value).to_string(), 36)).collect();
    Some(shown.join(", ") + if more { ", …" } else { "" })
}

/// Atoms down, points across. A cell is full if the atom has its value on all the cell's points, and shaded if on some.
pub(crate) fn write_timeline(trace: &Trace, timeline: &Timeline, out: &mut dyn Write) -> Result<()> {
    if timeline.rows.is_empty() {
        return if timeline.left_out == 0 { writeln!(out, "No fact matches.") } else { write_left_out(timeline, out) };
    }
    let (stride, labels) =
        (trace.points().div_ceil(CELLS), timeline.rows.iter().map(|row| signed(&row.atom, row.truth)));
    let labels: Vec<String> = labels.map(|label| clipped(&label, LABEL_WIDTH)).collect();
    let (width, cells) =
        (labels.iter().map(|label| label.chars().count()).max().unwrap_or(0), trace.points().div_ceil(stride));
    let mut axis = String::new();
    for cell in (0..cells).step_by(10) {
        if cell == 0 || axis.chars().count() < cell as usize {
            axis = format!("{axis:width$}{}", printable(&time_text(trace, cell * stride)), width = cell as usize);
        }
    }
    writeln!(out, "{:width$}  {axis}", "")?;
    for (label, row) in labels.iter().zip(&timeline.rows) {
        let cell = |cell: u64| {
            let (start, end) = (cell * stride, (cell * stride + stride).min(trace.points()));
            match row.runs.get(row.runs.partition_point(|run| run.end <= start)) {
                Some(run) if run.start <= start && run.end >= end => '█',
                Some(run) if run.start < end => '▒',
                _ => '·',
            }
        };
        writeln!(out, "{label:width$}  {}", (0..cells).map(cell).collect::<String>())?;
    }
    if stride > 1 {
        writeln!(out, "Each cell is {stride} points: █ all of them, ▒ some.")?;
    }
    write_left_out(timeline, out)
}

fn write_left_out(timeline: &Timeline, out: &mut dyn Write) -> Result<()> {
    match timeline.left_out {
        0 => Ok(()),
        more => writeln!(out, "{} left out: name a pattern, or raise --limit.", counted(more as u64, "fact")),
    }
}
