//! Standard output and standard error.

use crate::error::{Diagnostic, Error, Result, Severity, printable};
use crate::workflow::Escape;
use crate::write::TraceFormat;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::OnceLock;

/// Prints text for people, in which a CI runner finds no command.
pub(super) fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    verbatim_to_stdout(|out, _| Escape::LOOKALIKE.write(out, write))
}

/// For a format that does its own escaping. `write` is told whether to use colour. A closed pipe is no error.
pub(super) fn verbatim_to_stdout(write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>) -> Result<()> {
    let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut out = BufWriter::new(AutoStream::always(io::stdout().lock()));
    match write(&mut out, colour).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::io("standard output", &cause)),
        _ => Ok(()),
    }
}

pub(super) fn to_stderr(diagnostics: &[Diagnostic], severity: Severity) {
    let colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let mut out = AutoStream::always(io::stderr().lock());
    for diagnostic in diagnostics {
        // There is nowhere left to report a failure to.
        let _ = writeln!(out, "{}\n", diagnostic.render(severity, colour));
    }
}

/// A line on standard error, which leaves standard output to the report.
pub(super) fn note(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{}", Escape::LOOKALIKE.apply(&printable(text)));
}

/// Prints a report. CSV has no escape that keeps a value, so its text is changed only where a runner may read it.
pub(super) fn report_to_stdout(is_csv: bool, write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>) -> Result<()> {
    if is_csv && may_be_job_log() { to_stdout(|out| write(out, false)) } else { verbatim_to_stdout(write) }
}

/// Whether standard output may be the log of a job of GitHub Actions, which cannot be told from another pipe.
fn may_be_job_log() -> bool {
    let is_file = || same_file::Handle::stdout()?.as_file().metadata().map(|metadata| metadata.is_file());
    std::env::var_os("GITHUB_ACTIONS").is_some() && !is_file().unwrap_or(false)
}

/// Help, or a complaint, which may quote the name of a file.
pub(super) fn usage(usage: &clap::Error) {
    let plain = usage.to_string();
    let escaped = Escape::LOOKALIKE.apply(&plain);
    // There is nowhere left to report a failure to.
    let _ = if escaped == plain { usage.print() } else { io::stderr().write_all(escaped.as_bytes()) };
}

/// A bar on standard error, if that is a terminal and there is more than one thing to do.
pub(super) struct Progress(OnceLock<ProgressBar>, &'static str);

impl Progress {
    pub fn new(unit: &'static str) -> Progress {
        Progress(OnceLock::new(), unit)
    }

    pub fn show(&self, done: u64, total: u64) {
        let new = || {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(total).with_style(style).with_message(self.1).with_finish(ProgressFinish::AndClear)
        };
        if total > 1 {
            self.0.get_or_init(new).set_position(done);
        }
    }
}

/// A line on standard error that is written over, if that is a terminal.
pub(super) struct Status(ProgressBar);

impl Status {
    pub fn new() -> Status {
        let style =
            ProgressStyle::with_template("{spinner} {wide_msg}").unwrap_or_else(|_| ProgressStyle::default_spinner());
        Status(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, text: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_message(printable(&text()));
            self.0.tick();
        }
    }

    /// Takes the line away while something else is printed.
    pub fn hidden<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

pub(super) fn trace_format(target: Option<&Path>, chosen: Option<TraceFormat>) -> Result<TraceFormat> {
    TraceFormat::of_path(target.filter(|path| !path.is_dir()).unwrap_or(Path::new("")), chosen)
}
