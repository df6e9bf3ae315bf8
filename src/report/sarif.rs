//! SARIF 2.1.0, for code scanning.

use super::findings::{ERROR_RULE, Finding, Level, WARNING_RULE, findings};
use crate::check::Report;
use crate::error::Place;
use serde_json::{Value, json};
use std::io::{Result, Write};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let properties = report
        .properties
        .iter()
        .map(|summary| (summary.property.as_str(), summary.description.as_deref().unwrap_or(&summary.property)));
    let rules =
        properties.chain([(WARNING_RULE, "A likely slip"), (ERROR_RULE, "Input that could not be read or checked")]);
    let rules: Vec<Value> =
        rules.map(|(id, description)| json!({ "id": id, "shortDescription": { "text": description } })).collect();
    let run = json!({
        "tool": { "driver": { "name": "tracecheck", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": report.errors.is_empty() }],
        "columnKind": "unicodeCodePoints",
        "results": findings(report).iter().map(result).collect::<Vec<_>>(),
    });
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

/// In a SARIF message, braces mark a placeholder and `[text](target)` a link. A backslash would not do against
/// links, since the text may already have one there.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn result(finding: &Finding<'_>) -> Value {
    let cited = finding.facts.iter().enumerate().map(|(id, fact)| {
        json!({ "id": id, "physicalLocation": location(&Place::line(&fact.file, fact.line)), "message": message(&format!("at {}: {}", fact.time, fact.atom)) })
    });
    let level = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    json!({
        "ruleId": finding.rule,
        "level": level,
        "message": message(&finding.full_text()),
        "locations": finding.place.iter().map(|place| json!({ "physicalLocation": location(place) })).collect::<Vec<_>>(),
        "relatedLocations": cited.collect::<Vec<_>>(),
    })
}

fn location(place: &Place) -> Value {
    let mut location = json!({ "artifactLocation": { "uri": uri(&place.file) } });
    if place.line > 0 {
        location["region"] = json!({ "startLine": place.line });
    }
    if place.line > 0 && !place.marked.is_empty() {
        location["region"]["startColumn"] = place.column.into();
        location["region"]["endColumn"] = (place.column + place.marked.chars().count()).into();
    }
    location
}

fn uri(path: &str) -> String {
    let encoded = path.replace(std::path::MAIN_SEPARATOR, "/").bytes().fold(String::new(), |text, byte| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'~' | b'/' => {
            text + &char::from(byte).to_string()
        }
        _ => text + &format!("%{byte:02X}"),
    });
    if encoded.starts_with('/') { format!("file://{encoded}") } else { encoded }
}
