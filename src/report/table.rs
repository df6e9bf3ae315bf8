//! A table, for a terminal, Markdown or a spreadsheet.

use crate::check::Shown;
use crate::error::printable;
use std::io::{Result, Write};

pub(crate) struct Table {
    pub header: Vec<String>,
    /// Each as long as the header.
    pub rows: Vec<Vec<Shown>>,
}

/// Markdown lets a backslash make any ASCII punctuation plain.
pub(super) fn plain_markdown(text: &str) -> String {
    let escape =
        |c: char| (c.is_ascii_punctuation() && !",;'\"%=?/".contains(c)).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}

/// A spreadsheet would run a text that starts like a formula, so that gets an apostrophe before it.
fn csv_cell(value: &Shown) -> String {
    let text = value.as_str();
    let like_formula =
        text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) && value.as_f64().is_none();
    if like_formula { format!("'{text}") } else { text.into() }
}

impl Table {
    pub fn of_texts(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> Table {
        Table { header, rows: rows.map(|row| row.into_iter().map(Shown::text).collect()).collect() }
    }

    fn texts(&self, written: fn(&str) -> String) -> Vec<Vec<String>> {
        let header = self.header.iter().map(|name| written(name)).collect();
        let body = self.rows.iter().map(|row| row.iter().map(|value| written(value.as_str())).collect());
        [header].into_iter().chain(body).collect()
    }

    /// With its columns aligned.
    pub fn lines(&self) -> Vec<String> {
        let lines = self.texts(printable);
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0).min(60);
        let widths: Vec<usize> = (0..self.header.len()).map(width).collect();
        let aligned = |line: &Vec<String>| {
            let cells: Vec<String> = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            cells.join("  ").trim_end().to_owned()
        };
        lines.iter().map(aligned).collect()
    }

    pub fn write_markdown(&self, out: &mut dyn Write) -> Result<()> {
        for (position, line) in self.texts(plain_markdown).iter().enumerate() {
            writeln!(out, "| {} |", line.join(" | "))?;
            if position == 0 {
                writeln!(out, "|{}", "---|".repeat(line.len()))?;
            }
        }
        writeln!(out)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        // The writer's own errors hide a closed pipe, so it writes to memory.
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.header.iter().map(|name| csv_cell(&Shown::text(name.clone()))))?;
        self.rows.iter().try_for_each(|row| csv.write_record(row.iter().map(csv_cell)))?;
        out.write_all(&csv.into_inner().map_err(|failure| failure.into_error())?)
    }
}
