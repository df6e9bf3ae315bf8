//! What users stored with a release, and what they wrote against it, keeps working. Add to these files; do not edit them.

mod program;
mod program_2;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tracecheck::{Report, Spec, Trace};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compat").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(sample(name)).unwrap()
}

fn run(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_tracecheck")).args(arguments.split(' ')).current_dir(sample("")).output().unwrap()
}

/// The members whose values are sentences for people, or depend on where a file lies.
const WORDING: &[&str] = &["message", "hint", "reasons", "nearest_miss", "notes", "file", "trace", "name", "failing"];

/// Every member of `stored` is in `now`, with the same value unless it is among `free`.
#[track_caller]
fn assert_keeps(stored: &Value, now: &Value, free: &[&str]) {
    match (stored, now) {
        (Value::Object(stored), Value::Object(now)) => {
            for (name, value) in stored {
                let kept = now.get(name).unwrap_or_else(|| panic!("`{name}` is gone"));
                if !free.contains(&name.as_str()) {
                    assert_keeps(value, kept, free);
                }
            }
        }
        (Value::Array(stored), Value::Array(now)) if stored.len() == now.len() => {
            stored.iter().zip(now).for_each(|(stored, now)| assert_keeps(stored, now, free));
        }
        _ => assert_eq!(stored, now),
    }
}

#[track_caller]
fn assert_reports(stored: &str, arguments: &str) {
    let output = run(&format!("{arguments} --format json"));
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    assert_keeps(
        &serde_json::from_str(&text(stored)).unwrap(),
        &serde_json::from_slice(&output.stdout).unwrap(),
        WORDING,
    );
}

#[test]
fn stored_properties_and_traces_give_the_stored_report() {
    assert_reports("report.json", "verify story.trace story.ttl");
    assert_eq!(
        Trace::load(sample("story.jsonl")).unwrap().to_text(),
        Trace::load(sample("story.trace")).unwrap().to_text()
    );
}

#[test]
fn a_stored_model_and_seed_give_the_stored_trace() {
    assert_eq!(String::from_utf8(run("simulate story.ttl --seed 1").stdout).unwrap(), text("seed-1.trace"));
}

#[test]
fn stored_reports_open_whole() {
    for name in ["report.json", "shard-1.json", "shard-2.json", "brief.json", "sweep-1.json", "sweep-2.json"] {
        let reread = serde_json::to_string(&Report::load(sample(name)).unwrap()).unwrap();
        assert_keeps(
            &serde_json::from_str(&text(name)).unwrap(),
            &serde_json::from_str(&reread).unwrap(),
            &["version"],
        );
    }
}

#[test]
fn stored_shards_merge() {
    assert_reports("merged.json", "merge shard-1.json shard-2.json");
}

#[test]
fn every_option_is_still_there() {
    for (command, options) in
        (text("options.txt") + &text("options-2.txt")).lines().filter_map(|line| line.split_once(':'))
    {
        let help = run(&format!("{command} --help"));
        let words: Vec<&str> = str::from_utf8(&help.stdout).unwrap().split([' ', ',', '\n']).collect();
        assert!(help.status.success(), "{command}");
        options.split_whitespace().for_each(|option| assert!(words.contains(&option), "{command} {option}"));
    }
}

#[test]
fn a_newer_format_is_refused() {
    let newer = |name: &str, old: &str| text(name).replacen(old, &old.replace('1', "999"), 1);
    let errors = [
        Spec::parse(&newer("story.ttl", "version 1")).unwrap_err(),
        Trace::parse(&newer("story.trace", "version 1")).unwrap_err(),
        Trace::parse(&newer("story.jsonl", "\"tracecheck\":1")).unwrap_err(),
        Report::from_json(&newer("report.json", "\"version\": 1").replace("results", "renamed")).unwrap_err(),
        Report::from_json(&newer("shard-1.json", "\"version\": 1")).unwrap_err(),
    ];
    for error in errors.map(|error| error.to_string()) {
        assert!(error.contains("version") && error.contains("install a newer"), "{error}");
    }
}

#[test]
fn a_stored_baseline_accepts_the_stored_failures() {
    assert_eq!(run("verify story.trace story.ttl --complete").status.code(), Some(1));
    let output = run("verify story.trace story.ttl --baseline baseline.json --format json");
    assert_ne!(output.status.code(), Some(1));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["baseline"]["gone"], Value::Array(Vec::new()));
}
