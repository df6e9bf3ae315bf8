//! One module a format, each rendering the same [`Report`].

mod baseline;
mod comparison;
mod coverage;
mod evidence;
mod findings;
mod github;
#[cfg(feature = "lsp")]
mod glance;
mod groups;
mod html;
mod job_summary;
mod json;
mod junit;
mod listing;
mod markdown;
mod matches;
mod mutants;
mod overview;
mod page;
mod proofs;
mod sarif;
mod table;
mod text;
mod tree;
mod uri;
mod violation;
mod why;
mod words;

pub(crate) use json::Stored;
pub(crate) use listing::Listing;
pub(crate) use matches::{ListFormat, write_matches};
pub(crate) use overview::{write_contents, write_timeline};
pub(crate) use why::write_why;
pub(crate) use words::{counted, shell_word};
#[cfg(feature = "lsp")]
pub(crate) use {
    glance::{failure_lines, verdict_line},
    uri::uri,
};

use crate::check::Report;
use crate::error::Code;
use crate::workflow::Escape;
use std::io::{self, Write};

/// A way to write a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// JUnit XML, with a test case for each property and trace.
    Junit,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// Annotations for GitHub Actions.
    Github,
    /// For a job summary or a comment.
    Markdown,
    /// One page that works offline.
    Html,
    /// One JSON document.
    Json,
    /// The rates of each property, and of each setting if there are several.
    Csv,
}

/// The names that `--format` takes.
pub(crate) const FORMATS: [(&str, Format); 8] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("junit", Format::Junit),
    ("sarif", Format::Sarif),
    ("github", Format::Github),
    ("markdown", Format::Markdown),
    ("html", Format::Html),
    ("csv", Format::Csv),
];

impl std::str::FromStr for Format {
    type Err = crate::Error;

    /// By the name that `--format` takes.
    fn from_str(name: &str) -> crate::Result<Format> {
        let known = FORMATS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, format)| *format);
        let unknown = || format!("`{name}` is not one of {}", FORMATS.map(|(name, _)| name).join(", "));
        known.ok_or_else(|| crate::Diagnostic::new(Code::Usage, unknown()).into())
    }
}

impl Report {
    /// Writes the report. Text has no colour.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_styled(format, false, out)
    }

    /// Writes the report to a file, whole or not at all.
    ///
    /// A file that is replaced keeps its mode, and a read-only one is refused. A device, a pipe and the file that
    /// `GITHUB_STEP_SUMMARY` names are added to.
    pub fn save(&self, format: Format, path: impl AsRef<std::path::Path>) -> crate::Result<()> {
        job_summary::save(format == Format::Markdown, path.as_ref(), |out| self.write(format, out))
    }

    pub(crate) fn write_styled(&self, format: Format, colour: bool, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => Escape::LOOKALIKE.write(out, |out| text::write(self, colour, out)),
            Format::Junit => Escape::XML.write(out, |out| junit::write(self, out)),
            Format::Sarif => Escape::JSON.write(out, |out| sarif::write(self, out)),
            Format::Github => github::write(self, out),
            Format::Markdown => Escape::LOOKALIKE.write(out, |out| markdown::write(self, out)),
            // Users' text stands only in the page's JSON.
            Format::Html => Escape::JSON.write(out, |out| html::write(self, out)),
            Format::Csv => groups::figures(self).write_csv(out),
            Format::Json => Escape::JSON.write(out, |out| json::write(self, out)),
        }
    }
}

/// The text report.
impl std::fmt::Display for Report {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        display(out, |bytes| self.write(Format::Text, bytes))
    }
}

fn display(
    out: &mut std::fmt::Formatter<'_>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> std::fmt::Result {
    let mut bytes = Vec::new();
    write(&mut bytes).map_err(|_| std::fmt::Error)?;
    out.write_str(&String::from_utf8_lossy(&bytes))
}
