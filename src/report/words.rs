//! Phrases that several formats share.

use crate::check::{Diagnosis, Outcome, Report, TraceSummary, Verdict};

pub(crate) fn counted(count: impl Into<u128>, noun: &str) -> String {
    match (count.into(), noun) {
        (1, _) => format!("1 {noun}"),
        (count, "property") => format!("{count} properties"),
        (count, "match") => format!("{count} matches"),
        (count, _) => format!("{count} {noun}s"),
    }
}

/// `3 violations, 2 pending`, or nothing for a property that simply holds.
pub(super) fn counts(outcome: &Outcome) -> String {
    let violations = (outcome.violations > 0).then(|| counted(outcome.violations, "violation"));
    let pending = (outcome.pending > 0).then(|| format!("{} pending at the end of the trace", outcome.pending));
    let vacuous = outcome.vacuous.then(|| "vacuously: it never applied".to_owned());
    [violations, pending, vacuous].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `151 points, 27482 records; time from Step, no type field`.
pub(super) fn reading(trace: &TraceSummary) -> String {
    let size = format!(
        "{}, {}",
        counted(trace.points, "point"),
        counted(trace.facts as u64, if trace.log { "record" } else { "fact" })
    );
    let time = trace.time_field.as_ref().map_or("time from position".into(), |field| format!("time from `{field}`"));
    let name = trace.type_field.as_ref().map_or("no type field".into(), |field| format!("type from `{field}`"));
    if trace.log { format!("{size}; {time}, {name}") } else { size }
}

/// What a diagnosis comes to, a sentence each.
pub(super) fn conclusions(diagnosis: &Diagnosis, report: &Report) -> Vec<String> {
    let described = |name: &String| match report.summary(name).and_then(|summary| summary.description.as_ref()) {
        Some(description) => format!("Cause: {name} ({description})."),
        None => format!("Cause: {name}."),
    };
    let mut sentences: Vec<String> = diagnosis.causes.iter().map(described).collect();
    for gap in &diagnosis.gaps {
        let children = report.summary(gap).map_or(&[][..], |summary| &summary.children);
        let among = |names: &[&Vec<String>]| {
            children
                .iter()
                .filter(|child| names.iter().any(|names| names.contains(child)))
                .cloned()
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (unfinished, vacuous) = (among(&[&diagnosis.open, &diagnosis.pending]), among(&[&diagnosis.vacuous]));
        let mut sentence = format!(
            "Gap: {gap} fails though none of its children does, so its interlevel relation is wrong or lacks a premise."
        );
        if !unfinished.is_empty() {
            sentence += &format!(" The trace may only be too short: something was still due in {unfinished}.");
        }
        if !vacuous.is_empty() {
            sentence += &format!(" Vacuous children, which never applied: {vacuous}.");
        }
        sentences.push(sentence);
    }
    sentences.push(format!(
        "The walk checked {} and skipped {}.",
        counted(diagnosis.checked.len() as u64, "property"),
        diagnosis.skipped
    ));
    sentences
}

/// `26 properties: 23 hold, 3 fail`.
pub(super) fn totals(report: &Report) -> String {
    let count =
        |verdict: Option<Verdict>| report.properties.iter().filter(|summary| summary.verdict() == verdict).count();
    let parts = [
        (Some(Verdict::Holds), "holds", "hold"),
        (Some(Verdict::Fails), "fails", "fail"),
        (Some(Verdict::Open), "open", "open"),
        (None, "not checked", "not checked"),
    ];
    let parts = parts.map(|(verdict, one, many)| (count(verdict), one, many));
    let mut parts: Vec<String> = parts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, one, many)| format!("{count} {}", if *count == 1 { one } else { many }))
        .collect();
    let others = [(report.warnings.len(), "warning"), (report.errors.len(), "error")];
    parts.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count as u64, noun)));
    format!("{}: {}", counted(report.properties.len() as u64, "property"), parts.join(", "))
}
