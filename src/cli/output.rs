//! Standard output and standard error.

use crate::error::{Diagnostic, Error, Result, Severity};
use anstream::{AutoStream, ColorChoice};
use std::io::{self, BufWriter, Write};

/// Runs `write` on standard output, telling it whether to use colour. A closed pipe is no error.
pub(super) fn to_stdout(write: impl FnOnce(&mut dyn Write, bool) -> io::Result<()>) -> Result<()> {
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
