//! The README says what the binary does.

use crate::support::{Folder, run_in_repository};

const README: &str = include_str!("../../README.md");
const PROPERTIES: &str = include_str!("../../properties/soap/props.ttl");
const NARRATION: &str = include_str!("../../properties/soap/narration.ttl");

/// The lines of all the code blocks in a language.
fn blocks(language: &str) -> Vec<&'static str> {
    let fenced = README.split("```").skip(1).step_by(2);
    let lines: Vec<_> =
        fenced.filter_map(|block| block.strip_prefix(language)).flat_map(|text| text.trim().lines()).collect();
    assert!(!lines.is_empty(), "the README has no {language} block");
    lines
}

#[test]
fn the_first_command_finds_that_everything_holds() {
    let run = run_in_repository(blocks("sh")[0].strip_prefix("cargo run -- ").unwrap());
    run.exits(0).prints("35 properties: 35 hold");
    assert!(README.contains("all 35 properties"));
    assert!(!run.stdout.contains("warning") && run.stderr.is_empty(), "{run:#?}");
}

#[test]
fn the_broken_story_gets_the_diagnosis_that_is_shown() {
    let (simulate, diagnose) = blocks("sh").iter().find_map(|line| line.split_once(" | tracecheck ")).unwrap();
    let story = run_in_repository(simulate.strip_prefix("tracecheck ").unwrap());
    let folder =
        Folder::with(&[("properties/soap/props.ttl", PROPERTIES), ("properties/soap/narration.ttl", NARRATION)]);
    let run = folder.run_with_input(diagnose, &story.exits(0).stdout);
    run.exits(1).prints(&blocks("text").join("\n"));
    assert!(!run.stdout.contains("warning") && run.stderr.is_empty(), "{run:#?}");
}

#[test]
fn the_excerpts_come_from_the_bundled_files() {
    for (language, file) in [("trace", include_str!("../../traces/soap.trace")), ("ttl", PROPERTIES)] {
        blocks(language).iter().for_each(|line| assert!(file.contains(line), "{line}"));
    }
}
