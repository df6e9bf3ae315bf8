//! The matches of a query, as a table, JSON Lines or CSV.

use super::table::Table;
use super::words::counted;
use crate::check::Matches;
use crate::workflow::Escape;
use indexmap::IndexMap;
use std::io::{Result, Write};

/// A way to list matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum ListFormat {
    /// A table for a terminal
    #[default]
    #[cfg_attr(feature = "cli", value(alias = "table"))]
    Text,
    /// One JSON object a line
    Jsonl,
    /// With a header
    Csv,
}

pub(crate) fn write_matches(matches: &Matches, format: ListFormat, out: &mut dyn Write) -> Result<()> {
    let mut rows = matches.rows.iter().map(|row| matches.columns.iter().zip(row));
    match format {
        ListFormat::Text => Escape::LOOKALIKE.write(out, |out| table(matches, out)),
        ListFormat::Jsonl => Escape::JSON.write(out, |out| {
            rows.try_for_each(|row| writeln!(out, "{}", serde_json::to_string(&row.collect::<IndexMap<_, _>>())?))
        }),
        // CSV has no way to write a row without cells.
        ListFormat::Csv if matches.columns.is_empty() => {
            writeln!(out, "match")?;
            matches.rows.iter().try_for_each(|_| writeln!(out, "true"))
        }
        ListFormat::Csv => as_table(matches).write_csv(out),
    }
}

fn as_table(matches: &Matches) -> Table {
    Table { header: matches.columns.clone(), rows: matches.rows.clone() }
}

/// The table for a terminal.
impl std::fmt::Display for Matches {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        super::display(out, |bytes| write_matches(self, ListFormat::Text, bytes))
    }
}

fn table(matches: &Matches, out: &mut dyn Write) -> Result<()> {
    if !matches.rows.is_empty() && !matches.columns.is_empty() {
        as_table(matches).lines().iter().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    let shown = if matches.total > matches.rows.len() as u128 {
        format!(", the first {} shown", matches.rows.len())
    } else {
        String::new()
    };
    let pending = if matches.pending > 0 {
        format!("; {} more undecided at the end of the trace", matches.pending)
    } else {
        String::new()
    };
    writeln!(out, "{}{shown}{pending}", counted(matches.total, "match"))
}
