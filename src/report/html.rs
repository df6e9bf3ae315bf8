//! The data of the page of a check.

use super::page::{self, MOST_BYTES, Sheet, size, within};
use super::{baseline, evidence, groups, words};
use crate::check::{
    Bindings, Counterexample, Diagnosis, Exhibit, Failure, Outcome, Report, Summary, TraceSummary, Verdict,
};
use crate::error::{Diagnostic, Severity, shortened};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::io::{Result, Write};

const MOST_TRACES: usize = 80;
/// Of one property: on a trace without a picture, the counterexamples; on all, the traces and the failures that are named.
const MOST_EXAMPLES: usize = 20;
const NAMED_TRACES: usize = 8;
const NAMED_FAILURES: usize = 20;
/// For the properties, for the points of the plots, and for the messages.
const PART_BYTES: usize = 700_000;

/// What a report has of one trace, or of all together.
#[derive(Default)]
struct Own<'r> {
    outcomes: Vec<&'r Outcome>,
    diagnoses: Vec<&'r Diagnosis>,
}

struct Page<'r> {
    report: &'r Report,
    by_trace: HashMap<Option<&'r str>, Own<'r>>,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut by_trace = HashMap::<Option<&str>, Own<'_>>::new();
    for outcome in &report.results {
        by_trace.entry(outcome.trace.as_deref()).or_default().outcomes.push(outcome);
    }
    for diagnosis in &report.diagnoses {
        by_trace.entry(diagnosis.trace.as_deref()).or_default().diagnoses.push(diagnosis);
    }
    page::write(&Page { report, by_trace }.data(), out)
}

impl Page<'_> {
    fn data(&self) -> Value {
        let report = self.report;
        let verdict = if report.errors.is_empty() && report.denials().is_empty() {
            report.verdict_beside_known()
        } else {
            Verdict::Fails
        };
        let mut sheets: Vec<Sheet> =
            baseline::sections(report).into_iter().map(|(title, lines)| Sheet::of_lines(title, lines)).collect();
        sheets.extend(groups::overview(report).map(|table| Sheet::new("By setting", table, [])));
        let mut data = page::of_sheets(verdict, words::totals(report), &sheets);
        let rendered =
            |all: &[Diagnostic], severity| within(PART_BYTES / 2, all.iter().map(|one| one.render(severity, false)));
        data["errors"] = json!(rendered(&[report.errors.clone(), report.denials()].concat(), Severity::Error));
        data["warnings"] = json!(rendered(&report.warnings, Severity::Warning));
        data["traceCount"] = json!(report.trace_count);
        data["counted"] = json!(words::traces(report));
        data["properties"] = self.properties();
        data["causes"] = json!(
            words::ranked_causes(report)
                .into_iter()
                .zip(words::blamed(report))
                .map(|(text, (_, _, summary))| [text, summary.property.clone()])
                .collect::<Vec<_>>()
        );
        data["points"] = json!(within(
            PART_BYTES,
            groups::points(report).into_iter().filter(|point| !point.by.is_empty() && !point.is_verdict)
        ));
        data["together"] = json!(self.by_trace.contains_key(&None).then(|| self.section(None, None)));
        data["traces"] = json!(self.traces(MOST_BYTES.saturating_sub(size(&data))));
        data
    }

    /// Each has its explanations and its evidence while there is room.
    fn properties(&self) -> Value {
        let mut room = PART_BYTES;
        let property = |(index, summary): (usize, &Summary)| {
            let full = self.property(index, summary, true);
            room.checked_sub(size(&full))
                .inspect(|left| room = *left)
                .map_or_else(|| self.property(index, summary, false), |_| full)
        };
        self.report.properties.iter().enumerate().map(property).collect()
    }

    fn property(&self, index: usize, summary: &Summary, is_full: bool) -> Value {
        let report = self.report;
        let failure = |failure: &&Failure| {
            json!({
                "text": format!("{} {}", words::way("", failure.part.as_deref(), &failure.bindings), words::occurrence(failure, report)).trim_start(),
                "command": failure.trace.as_deref().map(|trace| self.command(trace, &failure.by)),
                "example": example(&failure.example),
            })
        };
        let mut failures = words::new_failures(summary, report);
        // One without bindings says no more than the property's rate does.
        failures.retain(|failure| failure.part.is_some() || !failure.bindings.is_empty());
        let sample =
            report.sample.iter().find(|(own, _)| *own == index).map(|(_, own)| evidence::of_first_trace(own, report));
        json!({
            "name": summary.property,
            "description": summary.description,
            "formula": shortened(&summary.formula, if is_full { 4_000 } else { 200 }),
            "place": summary.place.to_string(),
            "children": summary.children,
            "verdict": if summary.is_known() { json!("known") } else { json!(summary.verdict()) },
            "rate": summary.rate,
            "share": words::share(summary),
            "evidence": if is_full { sample.unwrap_or_else(|| evidence::lines(summary)) } else { Vec::new() },
            "fails": summary.fails.saturating_sub(summary.known),
            "failing": summary.failing.iter().take(NAMED_TRACES).collect::<Vec<_>>(),
            "failures": failures.iter().take(if is_full { NAMED_FAILURES } else { 0 }).map(failure).collect::<Vec<_>>(),
            "failureCount": failures.len(),
        })
    }

    /// What gives the trace a page of its own.
    fn command(&self, trace: &str, by: &Bindings) -> String {
        let arguments = self.report.arguments.iter().map(|argument| words::shell_word(argument));
        let properties = arguments.reduce(|all, next| format!("{all} {next}")).unwrap_or("PROPS.ttl".into());
        let verify =
            |trace: &str| format!("tracecheck verify {} {properties} --report html=run.html", words::shell_word(trace));
        words::replay(self.report, Some(trace), by)
            .map_or_else(|| verify(trace), |replay| format!("{replay}\n{}", verify("run.trace")))
    }

    /// As many as fit: those with a picture, the more frequent causes first; then each property's first failure, other
    /// failures, and the rest.
    fn traces(&self, mut room: usize) -> Vec<Value> {
        let report = self.report;
        let exhibits: HashMap<&str, &Exhibit> =
            report.exhibits.iter().map(|own| (own.picture.trace.as_str(), own)).collect();
        let failing = |most: usize| -> HashSet<&String> {
            report.properties.iter().flat_map(|summary| summary.failing.iter().take(most)).collect()
        };
        let ranks = [failing(1), failing(NAMED_TRACES), failing(usize::MAX)];
        let mut unseen: Vec<&str> =
            words::blamed(report).into_iter().map(|(_, _, summary)| summary.property.as_str()).collect();
        let mut traces: Vec<(&TraceSummary, Option<&Exhibit>)> =
            report.traces.iter().map(|trace| (trace, exhibits.get(trace.name.as_str()).copied())).collect();
        traces.sort_by_cached_key(|(trace, exhibit)| {
            let cause = exhibit.and_then(|_| self.take_causes(trace, &mut unseen));
            (exhibit.is_none(), Reverse(cause), ranks.iter().take_while(|names| !names.contains(&trace.name)).count())
        });
        // Each later trace keeps a little room, so that a link to it leads somewhere.
        let mut sections = Vec::new();
        for (trace, exhibit) in traces.into_iter().take(MOST_TRACES.max(exhibits.len())) {
            let with = exhibit
                .map(|exhibit| self.section(Some(trace), Some(exhibit)))
                .filter(|own| size(own) <= room / 10 * 9);
            let section = with.unwrap_or_else(|| self.section(Some(trace), None));
            if let Some(left) = room.checked_sub(size(&section)) {
                room = left;
                sections.push(section);
            }
        }
        sections
    }

    /// Removes the causes that the trace has, and says how often the most frequent of them is blamed.
    fn take_causes(&self, trace: &TraceSummary, unseen: &mut Vec<&str>) -> Option<u64> {
        let walks = &self.by_trace.get(&Some(trace.name.as_str()))?.diagnoses;
        let is_own =
            |name: &mut &str| walks.iter().any(|walk| walk.causes.iter().chain(&walk.gaps).any(|own| own == name));
        unseen
            .extract_if(.., is_own)
            .filter_map(|name| self.report.summary(name))
            .map(|own| own.cause.max(own.gap))
            .max()
    }

    fn section(&self, trace: Option<&TraceSummary>, exhibit: Option<&Exhibit>) -> Value {
        let name = trace.map(|trace| trace.name.as_str());
        let nothing = Own::default();
        let Own { outcomes, diagnoses } = self.by_trace.get(&name).unwrap_or(&nothing);
        let by = outcomes.first().map(|outcome| outcome.by.clone()).unwrap_or_default();
        let walk = |walk: &&Diagnosis| json!({ "causes": walk.causes, "gaps": walk.gaps, "conclusions": words::conclusions(walk, self.report) });
        json!({
            "name": name,
            "title": name.map(|name| words::run(name, &by)),
            "reading": trace.map(words::reading),
            "replay": words::replay(self.report, name, &by),
            "command": name.map(|name| self.command(name, &by)),
            "outcomes": outcomes.iter().map(|own| outcome(own, exhibit)).collect::<Vec<_>>(),
            "diagnoses": diagnoses.iter().map(walk).collect::<Vec<_>>(),
            "picture": exhibit.map(|exhibit| &exhibit.picture),
        })
    }
}

fn example(example: &Counterexample) -> Value {
    json!({
        "heading": shortened(&example.heading(), 300),
        "time": example.time.as_ref().and_then(|time| time.as_f64()),
        "values": example.bindings.iter().map(|(_, value)| shortened(value.as_str(), 300)).collect::<Vec<_>>(),
        "explanation": example.explanation,
    })
}

fn outcome(outcome: &Outcome, exhibit: Option<&Exhibit>) -> Value {
    let own = &outcome.counterexamples[..outcome.counterexamples.len().min(MOST_EXAMPLES)];
    let examples = exhibit.and_then(|exhibit| exhibit.episodes.get(&outcome.property)).map_or(own, Vec::as_slice);
    let listed: u128 =
        examples.iter().map(|own| u128::from(own.episode.as_ref().map_or(1, |episode| episode.violations))).sum();
    json!({
        "property": outcome.property,
        "setting": outcome.trace.is_none().then(|| outcome.by.listed()),
        "verdict": if outcome.is_known() { json!("known") } else { json!(outcome.verdict) },
        "vacuous": outcome.vacuous,
        "counts": words::counts(outcome),
        "examples": examples.iter().map(example).collect::<Vec<_>>(),
        "unlisted": outcome.violations.saturating_sub(listed).to_string(),
    })
}
