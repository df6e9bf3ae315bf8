//! The JSON report, which is the one format that can be read back.

use crate::check::Report;
use crate::error::{Code, Diagnostic, Error, Place, Result};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

pub(super) fn write(report: &(impl serde::Serialize + ?Sized), out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, report)?;
    writeln!(out)
}

#[derive(serde::Deserialize)]
struct Heading {
    version: u64,
}

/// What messages call a kind of file, and how they say to make one.
pub(super) type Description = (&'static str, &'static str);

const REPORT: Description = ("report", "write one with `--format json`");
pub(super) const BASELINE: Description =
    ("baseline", "`--update-baseline` writes one, under a name that no file has yet");

/// The command that a stored report is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stored {
    Check,
    Mutants,
    Coverage,
}

impl Stored {
    /// `Check` too for a file that cannot be read, so that loading it says why.
    pub fn of(path: &Path) -> Stored {
        let text = crate::text::read_text(path, u64::MAX).unwrap_or_default();
        let members: HashMap<String, IgnoredAny> = serde_json::from_str(&text).unwrap_or_default();
        let marks = [("mutants", Stored::Mutants), ("values", Stored::Coverage)];
        marks.into_iter().find(|(member, _)| members.contains_key(*member)).map_or(Stored::Check, |(_, kind)| kind)
    }
}

impl Report {
    /// Reads a JSON report, or that of a shard, of this release or an earlier one.
    pub fn load(path: impl AsRef<Path>) -> Result<Report> {
        load(path.as_ref(), Report::VERSION)
    }

    /// As [`load`](Self::load), from a text.
    pub fn from_json(text: &str) -> Result<Report> {
        parse("<report>", text, Report::VERSION, REPORT)
    }
}

/// `newest` is the last version of its format.
pub(super) fn load<T: DeserializeOwned>(path: &Path, newest: u32) -> Result<T> {
    load_as(path, newest, REPORT)
}

pub(super) fn load_as<T: DeserializeOwned>(path: &Path, newest: u32, description: Description) -> Result<T> {
    let name = path.display().to_string();
    let text = crate::text::read_text(path, u64::MAX).map_err(|cause| Error::io(&name, &cause))?;
    parse(&name, &text, newest, description)
}

pub(super) fn parse<T: DeserializeOwned>(
    file: &str,
    text: &str,
    newest: u32,
    (noun, remedy): Description,
) -> Result<T> {
    let unreadable = |cause: serde_json::Error| {
        let message = cause.to_string();
        let message = format!(
            "this is not a JSON {noun} of tracecheck: {}",
            message.split(" at line ").next().unwrap_or_default()
        );
        let hint = match text.contains("\n<<<<<<< ") {
            true => "it has the marks of a merge conflict",
            false if cause.is_eof() && !text.trim().is_empty() => "was the file cut off?",
            false => remedy,
        };
        Diagnostic::new(Code::Report, message).at(Place::line(file, cause.line() as u64)).hint(hint)
    };
    let Heading { version } = serde_json::from_str(text).map_err(unreadable)?;
    if version > newest.into() {
        let message =
            format!("this {noun} has format version {version}, and this tracecheck reads up to version {newest}");
        return Err(Diagnostic::new(Code::Report, message).in_file(file).hint("install a newer tracecheck").into());
    }
    Ok(serde_json::from_str(text).map_err(unreadable)?)
}
