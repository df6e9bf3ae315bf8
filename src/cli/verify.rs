//! `verify` and `diagnose`.

use super::args::{Reporting, Verify};
use super::{BAD_INPUT, output};
use crate::error::{Diagnostic, Result, Severity};
use crate::{Report, Spec, Verdict};

pub(super) fn run(args: &Verify, top_down: bool, threads: Option<usize>) -> Result<u8> {
    let Some((properties, traces)) = args.files.split_last().filter(|(_, traces)| !traces.is_empty()) else {
        return Err(Diagnostic::new("a trace and a file of properties are needed")
            .hint("as in `tracecheck verify story.trace props.ttl`")
            .into());
    };
    if let Some(misplaced) = traces.iter().find(|trace| trace.extension().is_some_and(|extension| extension == "ttl")) {
        let fault = Diagnostic::new("this file of properties stands where a trace should")
            .in_file(&misplaced.display().to_string());
        return Err(fault
            .hint("the traces come first, and one file of properties last; it can `import` others")
            .into());
    }
    let spec = Spec::load(properties)?;
    let report =
        args.checking.checker(&spec, threads).top_down(top_down).check_files(traces, &args.reading.reader())?;
    deliver(&report, &args.reporting)
}

/// Writes the report, and gives the exit status.
pub(super) fn deliver(report: &Report, args: &Reporting) -> Result<u8> {
    output::to_stdout(|out, colour| report.write_styled(args.format, colour, out))?;
    output::to_stderr(&report.errors, Severity::Error);
    Ok(match report.verdict() {
        _ if !report.errors.is_empty() => BAD_INPUT,
        Verdict::Holds => 0,
        Verdict::Fails => 1,
        Verdict::Open => 3,
    })
}
