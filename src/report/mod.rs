//! One module a format, each rendering the same [`Report`].

mod text;
mod tree;
mod words;

use crate::check::Report;
use std::io::{self, Write};

/// A way to write a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// One JSON document.
    Json,
}

impl Report {
    /// Writes the report. Text has no colour.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_styled(format, false, out)
    }

    pub(crate) fn write_styled(&self, format: Format, colour: bool, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, colour, out),
            Format::Json => {
                serde_json::to_writer_pretty(&mut *out, self)?;
                writeln!(out)
            }
        }
    }
}
