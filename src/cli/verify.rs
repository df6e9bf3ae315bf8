//! `verify` and `diagnose`.

use super::args::Verify;
use super::guard::Inputs;
use super::options::{Reporting, given};
use super::output;
use super::output::Progress;
use super::status::BAD_INPUT;
use crate::error::{Code, Diagnostic, Result, Severity};
use crate::{Checker, Format, Report, Spec, Verdict};
use std::path::PathBuf;

pub(super) fn run(args: &Verify, top_down: bool, threads: Option<usize>) -> Result<u8> {
    let Some((properties, traces)) = args.files.split_last().filter(|(_, traces)| !traces.is_empty()) else {
        return Err(Diagnostic::new(Code::Usage, "a trace and a file of properties are needed")
            .hint("as in `tracecheck verify story.trace props.ttl`")
            .into());
    };
    if let Some(misplaced) = traces.iter().find(|trace| trace.extension().is_some_and(|extension| extension == "ttl")) {
        let fault = Diagnostic::new(Code::Usage, "this file of properties stands where a trace should")
            .in_file(&misplaced.display().to_string());
        return Err(fault
            .hint("the traces come first, and one file of properties last; it can `import` others")
            .into());
    }
    let spec = args.constants.apply(Spec::load(properties)?)?;
    args.reporting.guard_inputs(&[&spec], traces)?;
    let progress = Progress::new("files");
    let report_progress = |done: u64, total: u64| progress.show(done, total);
    let checker = args.checking.checker(&spec, &args.reporting, threads).top_down(top_down).progress(&report_progress);
    let checker = given(checker, args.memory_limit, Checker::memory_limit);
    let report = args.reporting.with_baseline(checker)?.check_inputs(traces, &args.reading.reader(threads)?)?;
    drop(progress);
    deliver(&report, &args.reporting)
}

impl Reporting {
    pub(super) fn guard_inputs(&self, specs: &[&Spec], traces: &[PathBuf]) -> Result<()> {
        let [read, written] = self.baseline_paths();
        let reports = self.gating.report.iter().map(|(_, path)| path);
        Inputs { specs: &[&Spec::parse("")?], traces: read.cloned().as_slice() }.guard(reports.clone())?;
        Inputs { specs, traces }.guard(reports.chain(written))
    }
}

/// Writes the reports, and gives the exit status.
pub(super) fn deliver(report: &Report, args: &Reporting) -> Result<u8> {
    save(report, args)?;
    output::report_to_stdout(args.format == Format::Csv, |out, colour| report.write_styled(args.format, colour, out))?;
    conclude(report, args)
}

/// As [`deliver`], where standard output has another use. Warnings go to standard error.
pub(super) fn deliver_to_files(report: &Report, args: &Reporting) -> Result<u8> {
    save(report, args)?;
    output::to_stderr(&report.warnings, Severity::Warning);
    conclude(report, args)
}

fn save(report: &Report, args: &Reporting) -> Result<()> {
    args.gating.report.iter().try_for_each(|(format, path)| report.save(*format, path))
}

fn conclude(report: &Report, args: &Reporting) -> Result<u8> {
    output::to_stderr(&[report.errors.clone(), report.denials()].concat(), Severity::Error);
    args.update_baseline(report)?;
    Ok(match report.verdict_beside_known() {
        _ if !report.errors.is_empty() => BAD_INPUT,
        _ if args.gating.update_baseline => 0,
        _ if !report.denials().is_empty() => 1,
        Verdict::Holds => 0,
        Verdict::Fails => 1,
        Verdict::Open => 3,
    })
}
