//! The report as one page that needs nothing else. The data is embedded as JSON, and `html/page.js` draws it.

use super::{evidence, words};
use crate::check::{Counterexample, Diagnosis, Outcome, Report, Summary, TraceSummary, Verdict};
use crate::error::{Diagnostic, Severity};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::io::{Result, Write};

const TEMPLATE: &str = include_str!("html/page.html");
const STYLE: &str = include_str!("html/page.css");
const SCRIPTS: [&str; 4] = [
    include_str!("html/dom.js"),
    include_str!("html/tree.js"),
    include_str!("html/timeline.js"),
    include_str!("html/page.js"),
];

const MOST_TRACES: usize = 60;
const MOST_EXAMPLES: usize = 20;
/// No further trace is added to a page that has this many bytes of them.
const TRACE_BYTES: usize = 3_000_000;

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    // The data goes in last, so that a user's text is never taken for a slot.
    let page = TEMPLATE.replace("/*style*/", STYLE).replace("/*script*/", &SCRIPTS.join("\n"));
    out.write_all(page.replacen("/*data*/", &embedded(&data(report)), 1).as_bytes())
}

/// JSON without a `<`, which alone could end its script element or open a comment in it.
fn embedded(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

fn data(report: &Report) -> Value {
    let rendered = |all: &[Diagnostic], severity| all.iter().map(|one| one.render(severity, false)).collect::<Vec<_>>();
    let has_global = report.results.iter().any(|outcome| outcome.trace.is_none());
    json!({
        "verdict": if report.passed() || report.verdict() == Verdict::Open { report.verdict() } else { Verdict::Fails },
        "totals": words::totals(report),
        "traceCount": report.trace_count,
        "properties": report.properties.iter().map(property).collect::<Vec<_>>(),
        "causes": words::ranked_causes(report),
        "traces": traces(report),
        "together": has_global.then(|| section(report, None)),
        "errors": rendered(&[report.errors.clone(), report.denials()].concat(), Severity::Error),
        "warnings": rendered(&report.warnings, Severity::Warning),
    })
}

fn property(summary: &Summary) -> Value {
    json!({
        "name": summary.property,
        "description": summary.description,
        "place": summary.place.to_string(),
        "children": summary.children,
        "verdict": summary.verdict(),
        "rate": summary.rate,
        "share": words::share(summary),
        "evidence": evidence::lines(summary),
        "fails": summary.fails,
        "failing": summary.failing,
    })
}

/// As many as fit: those with a picture, then each property's first failure, then other failures, then the rest.
fn traces(report: &Report) -> Vec<Value> {
    let failing = |most: usize| -> HashSet<&String> {
        report.properties.iter().flat_map(|summary| summary.failing.iter().take(most)).collect()
    };
    let ranks = [report.pictures.iter().map(|picture| &picture.trace).collect(), failing(1), failing(usize::MAX)];
    let mut traces: Vec<&TraceSummary> = report.traces.iter().collect();
    traces.sort_by_cached_key(|trace| ranks.iter().take_while(|names| !names.contains(&trace.name)).count());
    let mut bytes = 0;
    let fits = |section: &Value| {
        let is_first = bytes == 0;
        bytes += embedded(section).len();
        is_first || bytes <= TRACE_BYTES
    };
    traces.into_iter().take(MOST_TRACES).map(|trace| section(report, Some(trace))).take_while(fits).collect()
}

/// What was found on one trace, or on all together.
fn section(report: &Report, trace: Option<&TraceSummary>) -> Value {
    let name = trace.map(|trace| &trace.name);
    let outcomes: Vec<&Outcome> = report.results.iter().filter(|outcome| outcome.trace.as_ref() == name).collect();
    let diagnoses = report.diagnoses.iter().filter(|diagnosis| diagnosis.trace.as_ref() == name);
    let walk = |walk: &Diagnosis| json!({ "causes": walk.causes, "gaps": walk.gaps, "conclusions": words::conclusions(walk, report) });
    json!({
        "name": name,
        "reading": trace.map(words::reading),
        "replay": outcomes.first().and_then(|outcome| words::replay(report, outcome.trace.as_deref(), &outcome.by)),
        "outcomes": outcomes.into_iter().map(outcome).collect::<Vec<_>>(),
        "diagnoses": diagnoses.map(walk).collect::<Vec<_>>(),
        "picture": report.pictures.iter().find(|picture| Some(&picture.trace) == name),
    })
}

fn outcome(outcome: &Outcome) -> Value {
    let example = |example: &Counterexample| {
        let time = example.time.as_ref().and_then(|time| time.as_f64());
        json!({ "heading": example.heading(), "time": time, "explanation": example.explanation })
    };
    json!({
        "property": outcome.property,
        "verdict": outcome.verdict,
        "vacuous": outcome.vacuous,
        "counts": words::counts(outcome),
        "examples": outcome.counterexamples.iter().take(MOST_EXAMPLES).map(example).collect::<Vec<_>>(),
    })
}
