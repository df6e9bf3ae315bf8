//! The file of a baseline, and what a report says of its entries.

use super::json;
use super::words::{counted, occurrence, way};
use crate::check::{Baseline, KnownFailure, Report};
use crate::error::Result;
use crate::workflow::Escape;
use crate::write::write_file;
use std::io::{self, Write};
use std::path::Path;

/// How many entries of each kind a report for people lists.
const MOST_LISTED: usize = 30;

impl Baseline {
    /// Reads a file that [`save`](Self::save) wrote, and that people may have edited since.
    pub fn load(path: impl AsRef<Path>) -> Result<Baseline> {
        json::load_as(path.as_ref(), Baseline::VERSION, json::BASELINE)
    }

    /// As [`load`](Self::load), from a text.
    pub fn from_json(text: &str) -> Result<Baseline> {
        json::parse("<baseline>", text, Baseline::VERSION, json::BASELINE)
    }

    /// Writes it as JSON with a line for each entry, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_file(path.as_ref(), |out| Escape::JSON.write(out, |out| self.write(out)))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\n  \"version\": {},\n  \"failures\": [", Baseline::VERSION)?;
        for (position, failure) in self.failures().enumerate() {
            write!(out, "{}\n    {}", if position > 0 { "," } else { "" }, serde_json::to_string(failure)?)?;
        }
        writeln!(out, "\n  ]\n}}")
    }
}

/// The known failures that occur, and those that no longer do: a title and some lines for each kind that has any.
pub(super) fn sections(report: &Report) -> Vec<(&'static str, Vec<String>)> {
    let because = |reason: &str| if reason.is_empty() { String::new() } else { format!(" ({reason})") };
    let known = report.properties.iter().flat_map(|summary| {
        summary.failures.iter().filter(|failure| failure.known).map(move |failure| {
            let name = way(&summary.property, failure.part.as_deref(), &failure.bindings);
            format!("{name}: {}{}", occurrence(failure, report), because(failure.reason.as_deref().unwrap_or_default()))
        })
    });
    let gone = report.baseline.iter().flat_map(|unmatched| &unmatched.gone);
    let gone = gone.map(|KnownFailure { property, part, bindings, reason }| {
        way(property, part.as_deref(), bindings) + &because(reason)
    });
    let cut = |(title, mut lines): (&'static str, Vec<String>)| {
        let more = lines.len().saturating_sub(MOST_LISTED) as u64;
        lines.truncate(MOST_LISTED);
        lines.extend((more > 0).then(|| format!("and {}", counted(more, "other"))));
        (!lines.is_empty()).then_some((title, lines))
    };
    let all = [("Known failures", known.collect()), ("Known failures that no longer occur", gone.collect())];
    all.into_iter().filter_map(cut).collect()
}
