//! `verify` and `diagnose`.

use super::args::Verify;
use super::guard::Inputs;
use super::options::{Reporting, given};
use super::output;
use super::output::Progress;
use super::status::BAD_INPUT;
use crate::error::{Code, Diagnostic, Result, Severity};
use crate::syntax::{Sources, parse_phrase};
use crate::term::quoted_if_needed;
use crate::{Checker, Format, Report, Spec, Verdict};
use std::path::PathBuf;

/// What messages call the formulas of `-e`.
const FORMULA_SOURCE: &str = "<-e>";

pub(super) fn run(args: &Verify, top_down: bool, threads: Option<usize>) -> Result<u8> {
    let is_spec = |file: &PathBuf| {
        args.formula.is_empty() || file.extension().is_some_and(|extension| extension == "ttl" || extension == "fm")
    };
    let properties = args.files.last().filter(|last| is_spec(last));
    let traces = &args.files[..args.files.len() - usize::from(properties.is_some())];
    if traces.is_empty() {
        return Err(Diagnostic::new(Code::Usage, "a trace and a file of properties are needed")
            .hint("as in `tracecheck verify story.trace props.ttl`; for one formula, `-e 'always p'` takes the file's place")
            .into());
    }
    if let Some(misplaced) = traces.iter().find(|trace| trace.extension().is_some_and(|extension| extension == "ttl")) {
        let fault = Diagnostic::new(Code::Usage, "this file of properties stands where a trace should")
            .in_file(&misplaced.display().to_string());
        return Err(fault
            .hint("the traces come first, and one file of properties last; it can `import` others")
            .into());
    }
    let (spec, asked) = match properties {
        Some(path) if args.formula.is_empty() => (Spec::load(path)?, Vec::new()),
        _ => with_formulas(properties, &args.formula)?,
    };
    let spec = args.constants.apply(spec)?;
    args.reporting.guard_inputs(&[&spec], traces)?;
    let progress = Progress::new("files");
    let report_progress = |done: u64, total: u64| progress.show(done, total);
    let checker = args.checking.checker(&spec, &args.reporting, threads).top_down(top_down).progress(&report_progress);
    let checker = asked.into_iter().fold(given(checker, args.memory_limit, Checker::memory_limit), Checker::property);
    let mut report = args.reporting.with_baseline(checker)?.check_inputs(traces, &args.reading.reader(threads)?)?;
    drop(progress);
    report.arguments.retain(|argument| argument != FORMULA_SOURCE);
    report.arguments.extend(properties.filter(|_| !args.formula.is_empty()).map(|path| path.display().to_string()));
    report.arguments.extend(args.formula.iter().map(|formula| format!("--formula={formula}")));
    report.arguments.extend(args.constants.arguments().chain(args.reading.arguments()));
    deliver(&report, &args.reporting)
}

/// A spec that imports the file and has a property for each formula, and the names of those. Since it is a text like any
/// other, a shard can carry it.
fn with_formulas(file: Option<&PathBuf>, formulas: &[String]) -> Result<(Spec, Vec<String>)> {
    let import = |path: &PathBuf| format!("import {}\n", quoted_if_needed(&path.to_string_lossy()));
    let (mut text, mut names) = (file.map(import).unwrap_or_default(), Vec::new());
    for formula in formulas {
        // It must be one formula, and no further statement.
        let mut sources = Sources::default();
        parse_phrase(sources.add(FORMULA_SOURCE.into(), formula.clone()), formula)
            .map_err(|fault| sources.diagnostic(fault))?;
        let name = format!("formula {}", names.len() + 1);
        text += &format!("property \"{name}\":\n{formula}\n");
        names.push(name);
    }
    Ok((Spec::parse_named(FORMULA_SOURCE, &text)?, names))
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
