//! Rates, and the traces on which their formula never applied.

use crate::support::{Folder, Run};
use serde_json::json;

const CLUE: &str = "property Clue: always (scene => eventually clue)";

/// Of 20 runs, 4 reach the scene, and 1 of those finds the clue.
fn runs(properties: &str) -> Folder {
    let folder = Folder::with(&[("p.ttl", &format!("{CLUE}\n{properties}"))]);
    for run in 0..20 {
        let story = ["0 start\n1 scene\n2 clue", "0 start\n1 scene", "0 start\n1 walk"]
            [(run > 0) as usize + (run > 3) as usize];
        folder.write(&format!("runs/{run}.trace"), story);
    }
    folder
}

fn check(formula: &str, format: &str) -> Run {
    runs(&format!("property P: {formula}")).run(&format!("verify runs p.ttl --property P --format {format}"))
}

#[test]
fn a_rate_that_idle_runs_decide_is_warned_of_and_its_hint_leads_to_the_failure() {
    check("rate(Clue) >= 80%", "text")
        .exits(0)
        .prints("it applied on 4 of 20, and holds on 1 of those")
        .prints("write `rate(Clue given applies(Clue))`")
        .prints("[vacuous_rate]");
    for (formula, status) in [
        ("rate(Clue given applies(Clue)) >= 80%", 1),
        ("rate(Clue given true) >= 80%", 0),
        ("rate(Clue) >= 20%", 0),
        ("rate(Clue) >= 90%", 1),
    ] {
        assert_eq!(check(formula, "json").exits(status).json()["warnings"], json!([]), "{formula}");
    }
}

#[test]
fn a_rate_that_depends_on_a_variable_is_warned_of_too() {
    let run = check("forall N: {0, 1}. rate(always (scene & now >= N => eventually clue)) >= 80%", "json");
    assert_eq!(run.exits(0).column("warnings", "code"), json!(["vacuous_rate"]));
}

#[test]
fn given_counts_only_the_runs_that_meet_it() {
    for (formula, status) in [
        ("rate(Clue given eventually scene) = 25%", 0),
        ("rate(applies(Clue)) = 0.2", 0),
        ("forall N: {1}. rate(Clue given scene @ N) = 1 / 4", 0),
        ("rate(Clue given eventually storm) >= 0", 1),
        ("rate(Clue given eventually storm) != 0", 1),
        ("count(m: trace where applies(Clue) @ m) = 4", 0),
    ] {
        check(formula, "json").exits(status);
    }
}

#[test]
fn every_report_gives_the_value_of_a_rate() {
    let formula = "rate(Clue given applies(Clue)) >= 80%";
    let rate = json!({"formula": "rate(Clue given applies(Clue))", "value": 0.25, "holds": 1, "traces": 4, "vacuous": 0,
            "interval": [0.045587, 0.699358], "higher_is_better": true});
    assert_eq!(check(formula, "json").column("results", "rates"), json!([[rate]]));
    for format in ["text", "markdown", "junit", "sarif", "github"] {
        check(formula, format).prints("1 of 4");
    }
    check(formula, "html").prints("0.25");
    for format in ["text", "markdown", "junit"] {
        check("rate(Clue given applies(Clue)) >= 5%", format).exits(0).prints("1 of 4");
    }
}

#[test]
fn a_property_has_its_rate_over_the_runs_on_which_it_applied() {
    let folder = runs("");
    let summary = folder.run("verify runs p.ttl --format json").json()["properties"][0].take();
    assert_eq!([&summary["rate"], &summary["applied_rate"]], [0.85, 0.25]);
    for format in ["text", "markdown"] {
        folder.run(&format!("verify runs p.ttl --format {format}")).prints("1 of 4");
    }
}

#[test]
fn shards_merge_their_rates_and_their_evidence() {
    let folder = runs("property P: rate(Clue) >= 80%\nproperty Q: rate(Clue given applies(Clue)) >= 80%");
    let command = "verify runs p.ttl --explain Clue";
    for shard in 1..=3 {
        folder.run(&format!("{command} --shard {shard}/3 --report json=shards/{shard}.json"));
    }
    let whole = folder.run(&format!("{command} --format json"));
    assert_eq!(whole.column("warnings", "code"), json!(["vacuous_rate"]));
    assert_eq!(folder.run("merge shards --format json"), whole);
}

#[test]
fn an_atom_called_applies_keeps_its_meaning() {
    let properties = "property Law: eventually court\nproperty P: applies(Law) @ 1 & !applies(Law) @ 0";
    Folder::story("0 court\n1 applies(Law)", properties).run("verify story.trace props.ttl").exits(0);
}
