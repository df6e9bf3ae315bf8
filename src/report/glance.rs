//! A property's result as an editor shows it beside the property.

use super::findings::counterexample;
use super::words::{conclusions, counts, share};
use crate::check::{Outcome, Report, Summary, Verdict};

/// `✗ fails: 2 violations`. `None` if it was not checked.
pub(crate) fn verdict_line(summary: &Summary, report: &Report) -> Option<String> {
    let (mark, word) = match summary.verdict()? {
        Verdict::Holds => ('✓', "holds"),
        Verdict::Fails => ('✗', "fails"),
        Verdict::Open => ('?', "open"),
    };
    Some(match outcomes(summary, report).next().filter(|_| summary.checked() == 1).map(counts) {
        None => format!("{mark} {}", share(summary)),
        Some(counts) if counts.is_empty() => format!("{mark} {word}"),
        Some(counts) => format!("{mark} {word}, {counts}"),
    })
}

/// The first counterexample with its explanation, and what the diagnosis found.
pub(crate) fn failure_lines(summary: &Summary, report: &Report) -> Vec<String> {
    let Some(outcome) = outcomes(summary, report).find(|outcome| outcome.verdict == Verdict::Fails) else {
        return Vec::new();
    };
    let trace = outcome.trace.iter().filter(|_| report.trace_count > 1).map(|trace| format!("on {trace}"));
    let diagnoses = report.diagnoses.iter().filter(|walk| walk.root == summary.property && walk.trace == outcome.trace);
    let example = outcome.counterexamples.iter().take(1).flat_map(counterexample);
    trace.chain(example).chain(diagnoses.flat_map(|walk| conclusions(walk, report))).collect()
}

fn outcomes<'r>(summary: &'r Summary, report: &'r Report) -> impl Iterator<Item = &'r Outcome> {
    report.results.iter().filter(|outcome| outcome.property == summary.property)
}
