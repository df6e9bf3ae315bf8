//! A report as a flat list of located messages, for the formats that annotate source files.

use super::words;
use crate::check::{Counterexample, Diagnosis, Failure, Outcome, Report, Summary, Verdict};
use crate::error::{Diagnostic, Place, printable};
use crate::explain::CitedFact;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

pub(crate) struct Finding<'a> {
    pub level: Level,
    /// The property, or the kind of message.
    pub rule: &'a str,
    /// Of an error or a warning.
    pub code: Option<&'a str>,
    pub title: String,
    /// Several lines.
    pub message: String,
    pub place: Option<&'a Place>,
    /// Those that stand in a file, which those of a simulated run do not.
    pub facts: &'a [CitedFact],
}

pub(super) const WARNING_RULE: &str = "tracecheck/warning";
pub(super) const ERROR_RULE: &str = "tracecheck/error";

/// `BAID1 fails on story.trace: 3 violations`.
pub(super) fn headline(outcome: &Outcome) -> String {
    let verb = if outcome.verdict == Verdict::Open { "is open".into() } else { outcome.verdict.to_string() };
    let trace = match &outcome.trace {
        Some(trace) => format!(" on {}", words::run(trace, &outcome.by)),
        None => words::way("", None, &outcome.by),
    };
    printable(&format!("{} {verb}{trace}: {}", outcome.property, words::counts(outcome)))
}

/// All that is known of an outcome, as plain lines, none of which a user's text can break in two.
pub(super) fn account(outcome: &Outcome, report: &Report) -> Vec<String> {
    let mut lines: Vec<String> =
        report.summary(&outcome.property).and_then(|summary| summary.description.clone()).into_iter().collect();
    lines.extend(outcome.counterexamples.iter().flat_map(counterexample));
    lines.extend(outcome.unlisted().map(|unlisted| format!("and {unlisted} more")));
    for diagnosis in
        report.diagnoses.iter().filter(|diagnosis| diagnosis.trace == outcome.trace && !diagnosis.failing.is_empty())
    {
        if diagnosis.root == outcome.property {
            lines.extend(words::conclusions(diagnosis, report));
        } else if diagnosis.causes.contains(&outcome.property) {
            lines.push(format!("This is a cause of the failure of {}.", diagnosis.root));
        } else {
            lines.extend(causes_below(&outcome.property, diagnosis, report).map(|cause| words::cause(cause, report)));
        }
    }
    lines.extend(
        words::replay(report, outcome.trace.as_deref(), &outcome.by)
            .filter(|_| outcome.verdict == Verdict::Fails)
            .map(|command| format!("Replay: {command}")),
    );
    lines.iter().map(|line| printable(line)).collect()
}

/// `NoDebt with N = gold fails on 62 of 3000 traces, soonest on log.jsonl#run=614`.
pub(super) fn failure_headline(summary: &Summary, failure: &Failure, report: &Report) -> String {
    let name = words::way(&summary.property, failure.part.as_deref(), &failure.bindings);
    printable(&format!("{name} fails {}", words::occurrence(failure, report)))
}

/// As [`account`].
pub(super) fn failure_account(summary: &Summary, failure: &Failure, report: &Report) -> Vec<String> {
    let replay =
        words::replay(report, failure.trace.as_deref(), &failure.by).map(|command| format!("Replay: {command}"));
    let lines = summary.description.iter().cloned().chain(counterexample(&failure.example)).chain(replay);
    lines.map(|line| printable(&line)).collect()
}

/// A finding for each new failure of the property that has a place in the story's own source.
fn in_script<'a>(summary: &'a Summary, report: &'a Report) -> Vec<Finding<'a>> {
    let finding = |failure: &'a Failure| {
        let explanation = failure.example.explanation.as_deref()?;
        Some(Finding {
            level: Level::Error,
            rule: &summary.property,
            code: None,
            title: failure_headline(summary, failure, report),
            message: failure_account(summary, failure, report).join("\n"),
            place: Some(explanation.source.as_ref()?),
            facts: &explanation.facts,
        })
    };
    words::new_failures(summary, report).into_iter().filter_map(finding).collect()
}

/// The causes that the walk reached through this property, so that its message can be read by itself.
fn causes_below<'a>(property: &'a str, diagnosis: &'a Diagnosis, report: &'a Report) -> impl Iterator<Item = &'a str> {
    let (mut reached, mut todo) = (HashSet::new(), vec![property]);
    while let Some(name) = todo.pop() {
        if diagnosis.failing.iter().any(|failing| failing == name) && reached.insert(name) {
            todo.extend(report.summary(name).iter().flat_map(|summary| &summary.children).map(String::as_str));
        }
    }
    diagnosis.causes.iter().map(String::as_str).filter(move |cause| reached.contains(cause))
}

pub(super) fn counterexample(example: &Counterexample) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(explanation) = &example.explanation {
        let facts = |near_miss: bool| {
            explanation
                .facts
                .iter()
                .filter(move |fact| fact.near_miss == near_miss)
                .map(|fact| format!("  {}", words::cited(fact)))
        };
        let source =
            words::excerpts(explanation).into_iter().flat_map(|(source, carets)| [source].into_iter().chain(carets));
        lines.extend([explanation.broken.to_string()].into_iter().chain(source.map(|line| format!("  {line}"))));
        lines.extend(explanation.reasons.iter().cloned().chain(facts(false)));
        lines.extend(explanation.nearest_miss.iter().map(|miss| format!("nearest miss: {miss}")).chain(facts(true)));
    }
    match example.heading() {
        heading if heading.is_empty() => lines,
        heading => [heading].into_iter().chain(lines.into_iter().map(|line| format!("  {line}"))).collect(),
    }
}

/// One finding for each property that does not simply hold, and the errors and warnings. The most frequent causes
/// come first, since a CI service may show only the first few.
pub(super) fn findings(report: &Report) -> Vec<Finding<'_>> {
    let mut summaries: Vec<&Summary> = report.properties.iter().collect();
    summaries.sort_by_key(|summary| Reverse((summary.cause, summary.gap)));
    let worst = worst_outcomes(report);
    let with_verdict = |verdict: Verdict| {
        let chosen = summaries.iter().filter(move |summary| summary.verdict_beside_known() == Some(verdict));
        let worst = &worst;
        chosen.map(move |summary| match worst.get(summary.property.as_str()) {
            Some(_) if !in_script(summary, report).is_empty() => in_script(summary, report).swap_remove(0),
            Some(outcome) => of_outcome(outcome, report),
            // A brief report need not list a trace on which the property is open.
            None => of_summary(summary, Level::Warning, "is open", overall(summary).join("\n")),
        })
    };
    let warning_level = if report.deny_warnings { Level::Error } else { Level::Warning };
    let errors = report.errors.iter().map(|error| of_diagnostic(error, Level::Error, ERROR_RULE));
    let warnings = report.warnings.iter().map(|warning| of_diagnostic(warning, warning_level, WARNING_RULE));
    let vacuous =
        report.properties.iter().filter(|summary| summary.vacuous > 0 && summary.vacuous == summary.checked());
    let vacuous = vacuous.map(|summary| {
        let level = if report.is_denied(summary) { Level::Error } else { Level::Note };
        of_summary(summary, level, "holds only vacuously", "It never applied.".into())
    });
    let known = report.properties.iter().filter(|summary| summary.is_known());
    let known = known.map(|summary| {
        of_summary(summary, Level::Note, "fails as known", "The baseline has all its violations.".into())
    });
    with_verdict(Verdict::Fails)
        .chain(errors)
        .chain(summaries.iter().flat_map(|summary| in_script(summary, report).into_iter().skip(1)))
        .chain(with_verdict(Verdict::Open))
        .chain(warnings)
        .chain(vacuous)
        .chain(known)
        .collect()
}

/// A line for each property with rates that holds, and so has no finding.
pub(super) fn passing_rates(report: &Report) -> impl Iterator<Item = String> {
    report.results.iter().filter(|outcome| outcome.verdict == Verdict::Holds && !outcome.rates.is_empty()).map(headline)
}

/// The further traces on which properties fail, then those on which they are open. There may be very many, so each
/// finding is made only when it is asked for.
pub(super) fn repetitions(report: &Report) -> impl ExactSizeIterator<Item = Finding<'_>> {
    let worst = worst_outcomes(report);
    let causes: HashSet<&String> =
        report.properties.iter().filter(|summary| summary.cause > 0).map(|summary| &summary.property).collect();
    // A property whose findings lie in the story's source has none for its first failing trace.
    let placed: HashSet<&String> = report
        .properties
        .iter()
        .filter(|summary| !in_script(summary, report).is_empty())
        .map(|summary| &summary.property)
        .collect();
    let is_further = |outcome: &&Outcome| {
        placed.contains(&outcome.property)
            || worst.get(outcome.property.as_str()).is_some_and(|first| !std::ptr::eq(*first, *outcome))
    };
    let mut outcomes: Vec<&Outcome> = report.results.iter().filter(needs_attention).filter(is_further).collect();
    outcomes.sort_by_key(|outcome| Reverse((outcome.verdict, causes.contains(&outcome.property))));
    outcomes.into_iter().map(|outcome| of_outcome(outcome, report))
}

fn needs_attention(outcome: &&Outcome) -> bool {
    outcome.verdict != Verdict::Holds && !outcome.is_known()
}

/// For each property, its first failure, or else the first outcome that is open.
fn worst_outcomes(report: &Report) -> HashMap<&str, &Outcome> {
    let mut worst = HashMap::new();
    for outcome in report.results.iter().filter(needs_attention) {
        let known = worst.entry(outcome.property.as_str()).or_insert(outcome);
        if outcome.verdict > known.verdict {
            *known = outcome;
        }
    }
    worst
}

/// How a property fared over all the traces, if there are several.
fn overall(summary: &Summary) -> Vec<String> {
    if summary.checked() <= 1 {
        return Vec::new();
    }
    let failing = words::failing_traces(summary).map(|traces| printable(&format!("It {traces}.")));
    [format!("Over all traces it {}.", words::share(summary))].into_iter().chain(failing).collect()
}

fn of_summary<'a>(summary: &'a Summary, level: Level, state: &str, message: String) -> Finding<'a> {
    let title = printable(&format!("{} {state}", summary.property));
    Finding { level, rule: &summary.property, code: None, title, message, place: Some(&summary.place), facts: &[] }
}

fn of_outcome<'a>(outcome: &'a Outcome, report: &'a Report) -> Finding<'a> {
    let (explanation, summary) = (
        outcome.counterexamples.first().and_then(|example| example.explanation.as_deref()),
        report.summary(&outcome.property),
    );
    let overall = summary.map(overall).unwrap_or_default();
    Finding {
        level: if outcome.verdict == Verdict::Fails { Level::Error } else { Level::Warning },
        rule: &outcome.property,
        code: None,
        title: headline(outcome),
        message: [account(outcome, report), overall].concat().join("\n"),
        place: explanation
            .map(|explanation| explanation.source.as_ref().unwrap_or(&explanation.broken))
            .or(summary.map(|summary| &summary.place)),
        facts: explanation.filter(|_| report.replay.is_none()).map_or(&[], |explanation| &explanation.facts),
    }
}

pub(super) fn of_diagnostic<'a>(diagnostic: &'a Diagnostic, level: Level, rule: &'a str) -> Finding<'a> {
    let code = Some(diagnostic.code.as_str()).filter(|code| !code.is_empty());
    Finding {
        level,
        rule,
        code,
        title: printable(&diagnostic.message)
            + &code.filter(|_| rule == WARNING_RULE).map(|code| format!(" [{code}]")).unwrap_or_default(),
        message: printable(diagnostic.hint.as_deref().unwrap_or_default()),
        place: diagnostic.place.as_deref(),
        facts: &[],
    }
}

impl Finding<'_> {
    pub fn full_text(&self) -> String {
        format!("{}\n{}", self.title, self.message).trim_end().into()
    }
}
