//! JUnit XML: a suite for each trace, and a case for each property.

use super::findings::{account, headline};
use super::words;
use crate::check::{Bindings, Outcome, Report, Verdict};
use crate::error::{Diagnostic, Severity, printable};
use indexmap::IndexMap;
use std::io::{Result, Write};

/// What a case that did not simply pass has inside it.
pub(crate) struct Problem {
    pub element: &'static str,
    pub message: String,
    pub text: String,
}

pub(crate) struct Case {
    pub name: String,
    pub problem: Option<Problem>,
    /// What there is to say of one that passed.
    pub output: Option<String>,
}

/// XML 1.0 has no way to write most control characters, so those become their pictures.
fn escaped(text: &str) -> String {
    let lines: Vec<String> =
        text.split('\n').map(|line| printable(line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).collect();
    quick_xml::escape::escape(lines.join("\n")).into_owned()
}

fn case(outcome: &Outcome, report: &Report) -> Case {
    let denied = report.summary(&outcome.property).is_some_and(|summary| report.is_denied(summary));
    let element = match outcome.verdict {
        Verdict::Holds if !denied => None,
        Verdict::Open => Some("skipped"),
        _ if outcome.is_known() => Some("skipped"),
        _ => Some("failure"),
    };
    let problem = element.map(|element| Problem {
        element,
        message: headline(outcome),
        text: account(outcome, report).join("\n"),
    });
    let output = (problem.is_none() && !outcome.rates.is_empty()).then(|| headline(outcome));
    // The settings of a sweep share the suite of all traces.
    let setting = if outcome.trace.is_none() { &outcome.by } else { &Bindings::default() };
    Case { name: words::way(&outcome.property, None, setting), problem, output }
}

/// Errors, denied warnings, and each property's rate where the report does not list every trace.
fn run_cases(report: &Report) -> Vec<Case> {
    let warnings =
        report.warnings.iter().filter(|_| report.deny_warnings).map(|warning| (warning, "failure", Severity::Warning));
    let diagnostics = report.errors.iter().map(|error| (error, "error", Severity::Error)).chain(warnings).map(
        |(diagnostic, element, severity)| {
            let problem =
                Problem { element, message: diagnostic.message.clone(), text: diagnostic.render(severity, false) };
            Case {
                name: diagnostic.place.as_ref().map_or("input".into(), ToString::to_string),
                problem: Some(problem),
                output: None,
            }
        },
    );
    let rates = report
        .properties
        .iter()
        .filter(|summary| report.trace_count > report.traces.len() as u64 && summary.checked() > 1)
        .map(|summary| {
            let problem = match words::failing_traces(summary) {
                Some(text) => Some(Problem { element: "failure", message: words::share(summary), text }),
                None if summary.open > 0 || summary.known > 0 => {
                    Some(Problem { element: "skipped", message: words::share(summary), text: String::new() })
                }
                None => None,
            };
            let output = problem.is_none().then(|| words::share(summary));
            Case { name: summary.property.clone(), problem, output }
        });
    diagnostics.chain(rates).collect()
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> (String, usize) {
    let count = |element: &str| {
        cases.clone().filter(|case| case.problem.as_ref().is_some_and(|problem| problem.element == element)).count()
    };
    (
        format!(r#"tests="{}" failures="{}" errors="{}""#, cases.clone().count(), count("failure"), count("error")),
        count("skipped"),
    )
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    const WHOLE_RUN: &str = "all traces";
    let mut suites: IndexMap<&str, Vec<Case>> = IndexMap::new();
    report.results.iter().for_each(|outcome| {
        suites.entry(outcome.trace.as_deref().unwrap_or(WHOLE_RUN)).or_default().push(case(outcome, report))
    });
    run_cases(report).into_iter().for_each(|case| suites.entry(WHOLE_RUN).or_default().push(case));
    write_suites(&suites, &report.warnings, out)
}

pub(super) fn write_suites(
    suites: &IndexMap<&str, Vec<Case>>,
    warnings: &[Diagnostic],
    out: &mut dyn Write,
) -> Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<testsuites name="tracecheck" {}>"#, counts(suites.values().flatten()).0)?;
    for (position, (name, cases)) in suites.iter().enumerate() {
        let (name, (counts, skipped)) = (escaped(name), counts(cases.iter()));
        writeln!(out, r#"  <testsuite name="{name}" {counts} skipped="{skipped}">"#)?;
        for case in cases {
            write!(out, r#"    <testcase classname="{name}" name="{}""#, escaped(&case.name))?;
            match &case.problem {
                Some(Problem { element, message, text }) => {
                    writeln!(
                        out,
                        ">\n      <{element} message=\"{}\">{}</{element}>\n    </testcase>",
                        escaped(message),
                        escaped(text)
                    )?;
                }
                None => match &case.output {
                    Some(text) => {
                        writeln!(out, ">\n      <system-out>{}</system-out>\n    </testcase>", escaped(text))?
                    }
                    None => writeln!(out, "/>")?,
                },
            }
        }
        let warnings: Vec<String> =
            warnings.iter().filter(|_| position == 0).map(|warning| warning.render(Severity::Warning, false)).collect();
        if !warnings.is_empty() {
            writeln!(out, "    <system-err>{}</system-err>", escaped(&warnings.join("\n\n")))?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}
