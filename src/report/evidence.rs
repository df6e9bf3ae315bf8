//! The evidence for a property that holds, in words.

use super::words;
use crate::check::{Case, Evidence, Report, Summary};

/// Plain lines, of which the first is a heading. None if no evidence was asked for.
pub(super) fn lines(summary: &Summary) -> Vec<String> {
    let Some(evidence) = &summary.evidence else { return Vec::new() };
    let names_traces = summary.checked() > 1;
    let traces = if names_traces { format!(" on {}", words::counted(summary.holds, "trace")) } else { String::new() };
    let mut lines = vec![format!("Why {} holds{traces}", summary.property)];
    lines.extend(body(evidence, names_traces).into_iter().map(|line| format!("  {line}")));
    lines
}

/// As [`lines`].
pub(super) fn of_first_trace(evidence: &Evidence, report: &Report) -> Vec<String> {
    let trace = report.traces.first().filter(|_| report.trace_count > 1).map(|trace| format!(" on {}", trace.name));
    [format!("Why it holds{}", trace.unwrap_or_default())].into_iter().chain(body(evidence, false)).collect()
}

fn body(evidence: &Evidence, names_traces: bool) -> Vec<String> {
    let mut lines = vec![match evidence.applied {
        0 => "It never applied.".into(),
        count => format!("It applied {}.", words::counted(count, "time")),
    }];
    if let Some(first) = &evidence.case {
        lines.push(format!("One case{}:", whereabouts(first, names_traces)));
        lines.extend(first.reasons.iter().map(|reason| format!("  {reason}")));
        lines.extend(facts(first));
    }
    for call in &evidence.closest_calls {
        let at = call.case.as_ref().map(|case| whereabouts(case, names_traces)).unwrap_or_default();
        lines.push(format!("Closest call of `{}`: {}{at}", call.place.marked, call.text));
        lines.extend(call.case.iter().flat_map(facts));
    }
    lines.extend(evidence.unused.iter().map(|part| format!("Never mattered: `{}` ({})", part.text, part.place)));
    lines.extend(evidence.unused.is_empty().then(|| "Every part of the formula mattered.".into()));
    lines
}

/// `, in a.trace, at 3, with X = ann`
fn whereabouts(case: &Case, names_traces: bool) -> String {
    let trace = case.trace.as_ref().filter(|_| names_traces).map(|trace| format!("in {trace}"));
    trace.into_iter().chain([case.heading()]).filter(|part| !part.is_empty()).map(|part| format!(", {part}")).collect()
}

fn facts(case: &Case) -> impl Iterator<Item = String> {
    case.facts.iter().map(|fact| format!("    {}", words::cited(fact)))
}
