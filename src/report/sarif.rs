//! SARIF 2.1.0, within what GitHub's code scanning accepts.

use super::findings::{ERROR_RULE, Finding, Level, WARNING_RULE, findings, passing_rates, repetitions};
use super::uri::uri;
use super::words::counted;
use crate::check::Report;
use crate::error::{Place, shortened};
use indexmap::IndexMap;
use serde_json::{Value, json};
use std::collections::HashSet;
use std::io::{Result, Write};

/// GitHub keeps this many results of a run, and rejects a run with five times as many.
const MOST_RESULTS: usize = 5_000;
/// Of the results, without white space. GitHub rejects a file that has over 10 MB when it is compressed.
const MOST_BYTES: usize = 9_000_000;
/// In characters. With it, no one result takes the room of all the others.
const LONGEST_MESSAGE: usize = 16_000;
const LONGEST_DESCRIPTION: usize = 1_000;

/// What a log says besides its results.
struct Run<'a> {
    /// GitHub rejects a result without a location, so what has no place of its own stands here.
    home: Option<Place>,
    /// By its id, the description of each.
    rules: IndexMap<&'a str, &'a str>,
    notes: Vec<String>,
    is_successful: bool,
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let rules = report.properties.iter().map(|summary| {
        let description = summary.description.as_deref().filter(|description| !description.is_empty());
        (summary.property.as_str(), description.unwrap_or(&summary.property))
    });
    let run = Run {
        home: report.properties.first().map(|summary| Place::line(&summary.place.file, 0)),
        rules: rules.collect(),
        notes: passing_rates(report).collect(),
        is_successful: report.errors.is_empty(),
    };
    let (findings, repetitions) = (findings(report), repetitions(report));
    run.write(findings.len() + repetitions.len(), findings.into_iter().chain(repetitions), out)
}

/// For findings that name their own rules.
pub(super) fn write_findings(findings: Vec<Finding<'_>>, out: &mut dyn Write) -> Result<()> {
    let rules = findings.iter().map(|finding| (finding.rule, finding.rule)).collect();
    let run = Run {
        home: findings.iter().find_map(|finding| Some(Place::line(&finding.place?.file, 0))),
        rules,
        notes: Vec::new(),
        is_successful: findings.iter().all(|finding| finding.rule != ERROR_RULE),
    };
    run.write(findings.len(), findings.into_iter(), out)
}

impl Run<'_> {
    fn write<'f>(&self, total: usize, findings: impl Iterator<Item = Finding<'f>>, out: &mut dyn Write) -> Result<()> {
        let (mut results, mut notifications) = (Vec::new(), Vec::new());
        let (mut bytes, mut told) = (0, 0);
        for finding in findings {
            if let Some(place) = finding.place.or(self.home.as_ref()) {
                let result = result(&finding, place);
                bytes += result.to_string().len();
                if results.len() == MOST_RESULTS || bytes > MOST_BYTES {
                    break;
                }
                results.push(result);
            } else {
                notifications.push(json!({ "level": level(finding.level), "message": message(&finding.full_text()) }));
            }
            told += 1;
        }
        notifications.extend(self.notes.iter().map(|line| json!({ "level": "note", "message": message(line) })));
        let omitted = total - told;
        if omitted > 0 {
            let text = format!("Left out, to stay within GitHub's limits: {}.", counted(omitted as u64, "more result"));
            notifications.push(json!({ "level": "warning", "message": message(&text) }));
        }
        let run = json!({
            "tool": { "driver": { "name": "tracecheck", "version": env!("CARGO_PKG_VERSION"), "rules": self.rules(&results) } },
            "invocations": [{ "executionSuccessful": self.is_successful, "toolExecutionNotifications": notifications }],
            "columnKind": "unicodeCodePoints",
            "properties": { "omittedResults": omitted },
            "results": results,
        });
        let log =
            json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
        serde_json::to_writer_pretty(&mut *out, &log)?;
        writeln!(out)
    }

    /// GitHub limits the rules too, so of very many only those with a result are listed.
    fn rules(&self, results: &[Value]) -> Vec<Value> {
        let used: HashSet<&str> = results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
        let mut listed = self.rules.clone();
        listed.retain(|id, _| self.rules.len() <= MOST_RESULTS || used.contains(id));
        let own = [(WARNING_RULE, "A likely slip"), (ERROR_RULE, "Input that could not be read or checked")];
        let rule =
            |(id, text)| json!({ "id": id, "shortDescription": { "text": shortened(text, LONGEST_DESCRIPTION) } });
        listed.extend(own);
        listed.into_iter().map(rule).collect()
    }
}

/// In a SARIF message, braces mark a placeholder and `[text](target)` a link. A backslash would not do against
/// links, since the text may already have one there.
fn message(text: &str) -> Value {
    json!({ "text": shortened(text, LONGEST_MESSAGE).replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    }
}

fn result(finding: &Finding<'_>, place: &Place) -> Value {
    let cited = finding.facts.iter().enumerate().map(|(id, fact)| {
        json!({
            "id": id,
            "physicalLocation": location(&Place::line(&fact.file, fact.line)),
            "message": message(&format!("at {}: {}", fact.time, fact.atom)),
        })
    });
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding.level),
        "message": message(&finding.full_text()),
        "locations": [{ "physicalLocation": location(place) }],
        "relatedLocations": cited.collect::<Vec<_>>(),
    });
    if let Some(code) = finding.code {
        result["properties"] = json!({ "code": code });
    }
    result
}

/// GitHub needs a line, so a file as a whole gets its first.
fn location(place: &Place) -> Value {
    let mut region = json!({ "startLine": place.line.max(1) });
    if place.line > 0 && !place.marked.is_empty() {
        region["startColumn"] = place.column.into();
        region["endColumn"] = (place.column + place.marked.chars().count()).into();
    }
    json!({ "artifactLocation": { "uri": uri(&place.file) }, "region": region })
}
