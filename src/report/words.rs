//! Phrases that several formats share.

use crate::check::{Bindings, Diagnosis, Failure, Outcome, Rate, Report, Shown, Summary, TraceSummary, Verdict};
use crate::error::{Place, shortened};
use crate::explain::{CitedFact, Explanation};

pub(crate) fn counted(count: impl Into<u128>, noun: &str) -> String {
    match (count.into(), noun) {
        (1, _) => format!("1 {noun}"),
        (count, "property") => format!("{count} properties"),
        (count, "match") => format!("{count} matches"),
        (count, _) => format!("{count} {noun}s"),
    }
}

/// `97.0%`. Only all is 100.0%, and only none is 0.0%.
pub(super) fn percent(share: f64) -> String {
    let share = if 0.0 < share && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", share * 100.0)
}

/// `3 violations, 2 pending`, or nothing for a property that simply holds.
pub(super) fn counts(outcome: &Outcome) -> String {
    let violations = (outcome.violations > 0).then(|| counted(outcome.violations, "violation"));
    let known = (outcome.known > 0).then(|| format!("{} of them known", outcome.known));
    let is_undecided = outcome.confidence.is_some() && outcome.settled == Some(false);
    let pending =
        (outcome.pending > 0 && !is_undecided).then(|| format!("{} pending at the end of the trace", outcome.pending));
    let vacuous = outcome.vacuous.then(|| "vacuously: it never applied".to_owned());
    let counts = [violations, known, pending, vacuous].into_iter().flatten().collect::<Vec<_>>().join(", ");
    let parts = [counts].into_iter().filter(|counts| !counts.is_empty()).chain(outcome.rates.iter().map(rate));
    parts.chain(sureness(outcome)).collect::<Vec<_>>().join("; ")
}

/// `these runs do not settle it (95% interval 0.83 to 0.99)`.
fn sureness(outcome: &Outcome) -> Option<String> {
    let confidence = (outcome.confidence.unwrap_or(0.95) * 1e6).round() / 1e4;
    let spans =
        outcome.rates.iter().filter_map(|rate| rate.interval).map(|[low, high]| format!("{low:.3} to {high:.3}"));
    let spans =
        spans.reduce(|all, next| format!("{all}, {next}")).map(|spans| format!(" ({confidence}% interval {spans})"));
    let verdict = if outcome.settled? { outcome.confidence.map(|_| "settled")? } else { "these runs do not settle it" };
    Some(verdict.to_owned() + &spans.unwrap_or_default())
}

/// `NoDebt with N = gold`.
pub(super) fn way(property: &str, part: Option<&str>, bindings: &Bindings) -> String {
    let part = part.map(|part| format!(" in `{}`", shortened(part, 60))).unwrap_or_default();
    let bindings =
        if bindings.is_empty() { String::new() } else { format!(" with {}", shortened(&bindings.listed(), 200)) };
    format!("{property}{part}{bindings}")
}

/// `on 62 of 3000 traces, soonest on log.jsonl#run=614`.
pub(super) fn occurrence(failure: &Failure, report: &Report) -> String {
    match &failure.trace {
        Some(trace) if report.trace_count > 1 => {
            let soonest = if failure.traces > 1 { "soonest on " } else { "" };
            format!("on {} of {}, {soonest}{}", failure.traces, traces(report), run(trace, &failure.by))
        }
        _ => counted(failure.violations, "violation"),
    }
}

/// `50 runs`, or `50 traces`.
pub(super) fn traces(report: &Report) -> String {
    counted(report.trace_count, if report.replay.is_some() { "run" } else { "trace" })
}

/// A trace, with those of its parameters that its name does not have.
pub(super) fn run(name: &str, by: &Bindings) -> String {
    let others = by.iter().filter(|(parameter, value)| {
        !is_swept(name, parameter, value) && !name.contains(&format!("{parameter}={value}"))
    });
    let others = Bindings::of(others.map(|(parameter, value)| (parameter.into(), value.clone())));
    if others.is_empty() { name.into() } else { format!("{name} ({})", others.listed()) }
}

fn is_swept(run: &str, constant: &str, value: &Shown) -> bool {
    run.contains(&format!(" {constant} = {value}"))
}

/// `rate(Fed) = 0.95 (38 of 40, 2 of them vacuously)`.
fn rate(Rate { formula, value, holds, traces, vacuous, .. }: &Rate) -> String {
    let formula = shortened(formula, 80);
    let Some(value) = value else { return format!("{formula} has no value, since no trace counts") };
    let vacuous = if *vacuous > 0 { format!(", {vacuous} of them vacuously") } else { String::new() };
    format!("{formula} = {} ({holds} of {traces}{vacuous})", (value * 1e4).round() / 1e4)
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
    let size = if trace.log { format!("{size}; {time}, {name}") } else { size };
    [size].iter().chain(&trace.notes).cloned().collect::<Vec<_>>().join("; ")
}

pub(super) fn cause(name: &str, report: &Report) -> String {
    match report.summary(name).and_then(|summary| summary.description.as_ref()) {
        Some(description) => format!("Cause: {name} ({description})."),
        None => format!("Cause: {name}."),
    }
}

/// Its new failures, if the report has several traces and tells them apart.
pub(super) fn new_failures<'r>(summary: &'r Summary, report: &Report) -> Vec<&'r Failure> {
    let is_listed = |failure: &&Failure| !failure.known && failure.trace.is_some() && report.trace_count > 1;
    summary.failures.iter().filter(is_listed).collect()
}

/// What a diagnosis comes to, a sentence each.
pub(super) fn conclusions(diagnosis: &Diagnosis, report: &Report) -> Vec<String> {
    let mut sentences: Vec<String> = diagnosis.causes.iter().map(|name| cause(name, report)).collect();
    for gap in &diagnosis.gaps {
        let children = report.summary(gap).map_or(&[][..], |summary| &summary.children);
        let among = |names: &[String]| {
            children.iter().filter(|child| names.contains(child)).cloned().collect::<Vec<_>>().join(", ")
        };
        let (unfinished, vacuous) = (among(&diagnosis.unfinished), among(&diagnosis.vacuous));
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
    let is_known = |summary: &&Summary| summary.is_known() && summary.open == 0;
    let others = report.properties.iter().filter(|summary| !is_known(summary));
    let count =
        |verdict: Option<Verdict>| others.clone().filter(|summary| summary.verdict_beside_known() == verdict).count();
    let parts = [
        (count(Some(Verdict::Holds)), "holds", "hold"),
        (count(Some(Verdict::Fails)), "fails", "fail"),
        (report.properties.iter().filter(is_known).count(), "fails as known", "fail as known"),
        (count(Some(Verdict::Open)), "open", "open"),
        (count(None), "not checked", "not checked"),
    ];
    let mut parts: Vec<String> = parts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, one, many)| format!("{count} {}", if *count == 1 { one } else { many }))
        .collect();
    let others = [(report.warnings.len(), "warning"), (report.errors.len(), "error")];
    parts.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count as u64, noun)));
    let totals = format!("{}: {}", counted(report.properties.len() as u64, "property"), parts.join(", "));
    let vacuous = report.properties.iter().any(|summary| report.is_denied(summary));
    let totals = match (vacuous, report.deny_warnings && !report.warnings.is_empty()) {
        (true, true) => format!("{totals}; the run fails, since vacuity and warnings are denied"),
        (true, false) => format!("{totals}; the run fails, since vacuity is denied"),
        (false, true) => format!("{totals}; the run fails, since warnings are denied"),
        (false, false) => totals,
    };
    match report.shard() {
        Some(shard) => format!("Shard {shard}, {totals}. Rates and slips are checked by `tracecheck merge`."),
        None => totals,
    }
}

/// The lines of the formula that broke, each with the carets that go under it, if any do.
pub(super) fn excerpts(explanation: &Explanation) -> Vec<(String, Option<String>)> {
    let indent = |place: &Place| place.before.chars().take_while(|c| c.is_whitespace()).count();
    let Some(shared) = explanation.lines.iter().map(indent).min() else {
        let (source, carets) = excerpt(&explanation.broken, indent(&explanation.broken));
        return vec![(source, Some(carets))];
    };
    let line = |place: &Place| {
        let (source, carets) = excerpt(place, shared);
        (source, (!place.marked.is_empty()).then_some(carets))
    };
    explanation.lines.iter().map(line).collect()
}

/// The line of a place without its first characters, cut to about a terminal's width around its mark; and its carets.
fn excerpt(place: &Place, skipped: usize) -> (String, String) {
    const REACH: usize = 70;
    let (before, after) = (place.before.chars().skip(skipped).collect::<String>(), place.after.trim_end());
    let cut = before.chars().count().saturating_sub(REACH);
    let before: String = (cut > 0).then_some('…').into_iter().chain(before.chars().skip(cut)).collect();
    let after = shortened(after, if place.marked.is_empty() { 2 * REACH } else { REACH });
    let carets = " ".repeat(before.chars().count()) + &"^".repeat(place.marked.chars().count().max(1));
    (before + &place.marked + &after, carets)
}

/// `story.trace:12, at 7: likes(ann, bob) “Ann likes Bob”`.
pub(super) fn cited(fact: &CitedFact) -> String {
    let story = fact.story.as_ref().map(|story| format!("  “{story}”")).unwrap_or_default();
    let source = fact.source.as_ref().map(|source| format!("  from {source}")).unwrap_or_default();
    format!("{}, at {}: {}{story}{source}", Place::line(&fact.file, fact.line), fact.time, fact.atom)
}

/// `holds on 97 of 100: 97.0% (95% interval 91.5 to 99.0), 2 open`.
pub(super) fn share(summary: &Summary) -> String {
    let (rate, [low, high]) =
        (percent(summary.rate.unwrap_or(0.0)), summary.interval.unwrap_or_default().map(|bound| bound * 100.0));
    let others = [(summary.known, "known to fail"), (summary.open, "open"), (summary.vacuous, "vacuously")];
    let others: String =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
    let applied = summary.applied_rate.map(|rate| {
        let [holds, traces] = [summary.holds, summary.checked()].map(|count| count.saturating_sub(summary.vacuous));
        format!("; where it applied, on {holds} of {traces}: {}", percent(rate))
    });
    let applied = applied.unwrap_or_default();
    format!(
        "holds on {} of {}: {rate} (95% interval {low:.1} to {high:.1}){others}{applied}",
        summary.holds,
        summary.checked()
    )
}

/// `fails on a.trace, b.trace and 3 more`.
pub(super) fn failing_traces(summary: &Summary) -> Option<String> {
    const NAMED: usize = 8;
    let named = &summary.failing[..summary.failing.len().min(NAMED)];
    let more = Some(summary.fails.saturating_sub(summary.known).saturating_sub(named.len() as u64))
        .filter(|more| *more > 0)
        .map(|more| format!(" and {more} more"))
        .unwrap_or_default();
    (!named.is_empty()).then(|| format!("fails on {}{more}", named.join(", ")))
}

/// How often each property was a cause, and a gap, the most frequent first.
pub(super) fn blamed(report: &Report) -> Vec<(u64, &'static str, &Summary)> {
    let blames =
        report.properties.iter().flat_map(|summary| [(summary.cause, "cause", summary), (summary.gap, "gap", summary)]);
    let mut blames: Vec<_> = blames.filter(|(count, ..)| *count > 0).collect();
    blames.sort_by_key(|(count, ..)| std::cmp::Reverse(*count));
    blames
}

/// A line for each of the [`blamed`].
pub(super) fn ranked_causes(report: &Report) -> Vec<String> {
    let line = |(count, role, summary): (u64, &str, &Summary)| {
        let description =
            summary.description.as_ref().map(|description| format!(" ({description})")).unwrap_or_default();
        format!("{}{description}: a {role} on {count} of {}", summary.property, report.trace_count)
    };
    blamed(report).into_iter().map(line).collect()
}

/// The command that writes a simulated run again.
pub(super) fn replay(report: &Report, trace: Option<&str>, by: &Bindings) -> Option<String> {
    let (command, name) = report.replay.as_ref().zip(trace)?;
    let swept = by.iter().filter(|(constant, value)| is_swept(name, constant, value));
    let settings: String =
        swept.map(|(constant, value)| format!(" --set {}", shell_word(&format!("{constant}={value}")))).collect();
    Some(format!("{command} {}{settings}", name.strip_prefix("seed ")?.split(' ').next()?))
}

pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-./=".contains(c));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', "'\\''")) }
}
