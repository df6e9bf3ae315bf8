//! The errors, the warnings and the verdicts of one file.

use super::program::View;
use crate::check::{Report, Summary, Verdict};
use crate::error::{Diagnostic, Place, Severity};
use crate::report::{failure_lines, verdict_line};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Problem {
    pub range: Range<usize>,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
}

/// With `wait`, also those that only the sample shows. Otherwise they are there only if they have been found already.
pub(crate) fn problems(view: &View, wait: bool) -> Vec<Problem> {
    let (analysis, program) = (view.analysis(), &view.program);
    let trial = if wait { Some(program.trial()) } else { program.trial.get() };
    let report = trial.and_then(|trial| trial.report.as_ref());
    let refusals = analysis.spec.iter().flat_map(|spec| spec.refusals());
    let errors = analysis.errors().chain(refusals).chain(trial.into_iter().flat_map(|trial| trial.errors.clone()));
    let warnings = match report {
        Some(report) => report.warnings.clone(),
        None => analysis.spec.iter().flat_map(|spec| spec.warnings()).collect(),
    };
    let failures =
        report.into_iter().flat_map(|report| report.properties.iter().filter_map(|own| failure(own, report)));
    let all = errors
        .map(|error| (error, Severity::Error))
        .chain(warnings.into_iter().map(|warning| (warning, Severity::Warning)))
        .chain(failures.map(|failure| (failure, Severity::Note)));
    let mut found: Vec<Problem> = Vec::new();
    for problem in all.filter_map(|(diagnostic, severity)| placed(view, diagnostic, severity)) {
        found.extend((!found.contains(&problem)).then_some(problem));
    }
    found
}

/// The name of each property of the file that the sample decides, with its verdict in words. It waits for the check.
pub(crate) fn verdicts(view: &View) -> Vec<(Range<usize>, String)> {
    let Some(report) = &view.program.trial().report else { return Vec::new() };
    let verdict = |summary: &Summary| Some((range_of(view, &summary.place)?, verdict_line(summary, report)?));
    report.properties.iter().filter_map(verdict).collect()
}

fn failure(summary: &Summary, report: &Report) -> Option<Diagnostic> {
    let heading = verdict_line(summary, report).filter(|_| summary.verdict() == Some(Verdict::Fails))?;
    let message = [vec![format!("{heading}, on the sample")], failure_lines(summary, report)].concat().join("\n");
    Some(Diagnostic { code: String::new(), message, place: Some(summary.place.clone().into()), hint: None })
}

/// An error of an imported file stands at its import, and what is about the sample at the start of the file.
fn placed(view: &View, diagnostic: Diagnostic, severity: Severity) -> Option<Problem> {
    let Some(place) = diagnostic.place.clone() else { return Some(Problem { range: 0..0, severity, diagnostic }) };
    if let Some(range) = range_of(view, &place) {
        return Some(Problem { range, severity, diagnostic });
    }
    let range = match view.analysis().sources.names().position(|name| name == place.file) {
        Some(_) if severity != Severity::Error => return None,
        Some(source) => view.imported().into_iter().find(|(file, _)| *file as usize == source)?.1.range(),
        None => 0..0,
    };
    let message = format!("{place}: {}", diagnostic.message);
    Some(Problem { range, severity, diagnostic: Diagnostic { message, place: None, ..diagnostic } })
}

/// `None` for a place in another file.
fn range_of(view: &View, place: &Place) -> Option<Range<usize>> {
    let text = Some(view.text()).filter(|_| place.file == view.analysis().sources.name(view.file))?;
    let line: usize = text.split_inclusive('\n').take((place.line as usize).saturating_sub(1)).map(str::len).sum();
    let column: usize = text[line..].chars().take(place.column.saturating_sub(1)).map(char::len_utf8).sum();
    Some(line + column..line + column + place.marked.len())
}
