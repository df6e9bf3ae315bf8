//! The README says what the binary does.

use crate::support::run_in_repository;

const README: &str = include_str!("../../README.md");

fn block(language: &str) -> Vec<&'static str> {
    let fence = format!("```{language}");
    let lines: Vec<_> =
        README.lines().skip_while(|line| *line != fence).skip(1).take_while(|line| *line != "```").collect();
    assert!(!lines.is_empty(), "the README has no {fence} block");
    lines
}

#[test]
fn the_first_command_prints_the_diagnosis_that_is_shown() {
    let arguments = block("sh")[0].strip_prefix("cargo run --release -- ").unwrap();
    let run = run_in_repository(arguments);
    run.exits(1).prints(&block("text").join("\n"));
    assert!(!run.stdout.contains("warning") && run.stderr.is_empty(), "{run:#?}");
}

#[test]
fn the_excerpts_come_from_the_bundled_files() {
    for (language, file) in [
        ("trace", include_str!("../../traces/tavern.trace")),
        ("ttl", include_str!("../../properties/tavern/props.ttl")),
    ] {
        block(language).iter().for_each(|line| assert!(file.contains(line), "{line}"));
    }
}
