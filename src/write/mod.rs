//! From traces to files.

mod atomic;
mod destination;
mod facts;
mod file;
mod json_lines;
mod ranges;
mod signals;
mod stepped;

pub(crate) use destination::{Destination, is_job_summary};
pub(crate) use file::{mark_of, write_file, write_marked};
pub(crate) use signals::uninterrupted;

use crate::error::{Code, Diagnostic, Result};
use crate::trace::Trace;
use crate::workflow::Escape;
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum TraceFormat {
    /// One fact a line
    Trace,
    /// As the LEADSTO simulator writes it
    Tr,
    /// JSON Lines
    Jsonl,
}

impl TraceFormat {
    pub fn extension(self) -> &'static str {
        ["trace", "tr", "jsonl"][self as usize]
    }

    /// The format that a file's extension names, or else the `chosen` one. The two may not disagree.
    pub fn of_path(path: &Path, chosen: Option<TraceFormat>) -> Result<TraceFormat> {
        match (TraceFormat::named_by(path)?, chosen) {
            (Some(named), Some(chosen)) if named != chosen => {
                let message = format!("a file of this name would not be read back as `{}`", chosen.extension());
                Err(Diagnostic::new(Code::Output, message).in_file(&path.display().to_string()).into())
            }
            (named, _) => Ok(named.or(chosen).unwrap_or(TraceFormat::Trace)),
        }
    }

    pub fn named_by(path: &Path) -> Result<Option<TraceFormat>> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("trace") => Ok(Some(TraceFormat::Trace)),
            Some("tr") => Ok(Some(TraceFormat::Tr)),
            Some("jsonl" | "ndjson") => Ok(Some(TraceFormat::Jsonl)),
            Some(
                "csv" | "tsv" | "json" | "xml" | "xes" | "parquet" | "monpoly" | "ttl" | "lt" | "fm" | "gz" | "zst",
            ) => Err(Diagnostic::new(Code::Output, "a trace is written as `.trace`, `.tr` or `.jsonl`")
                .in_file(&path.display().to_string())
                .into()),
            _ => Ok(None),
        }
    }

    pub fn save(self, traces: &[Trace], path: &Path) -> Result<()> {
        let is_stream = matches!(Destination::of(path), Ok(Destination::Descriptor(_)));
        write_file(path, |out| if is_stream { self.print(traces, out) } else { self.write(traces, out) })
    }

    /// For a stream, which may be a job's log. It reads back as the same traces.
    pub fn print(self, traces: &[Trace], out: &mut dyn Write) -> io::Result<()> {
        let escape = if self == TraceFormat::Jsonl { Escape::JSON } else { Escape::TERM };
        escape.write(out, |out| self.write(traces, out))
    }

    pub fn text(self, trace: &Trace) -> String {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = self.write(std::slice::from_ref(trace), &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Only `.tr` holds more than one trace.
    fn write(self, traces: &[Trace], out: &mut dyn Write) -> io::Result<()> {
        match self {
            TraceFormat::Tr => ranges::write_ranges(traces, out),
            TraceFormat::Trace => traces.iter().try_for_each(|trace| stepped::write_stepped(trace, out)),
            TraceFormat::Jsonl => traces.iter().try_for_each(|trace| json_lines::write_json_lines(trace, out)),
        }
    }
}
