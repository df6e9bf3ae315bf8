//! `--baseline` and `--update-baseline`.

use crate::support::Folder;
use serde_json::json;

const SAFE: &str = "property Safe: forall X. never falls(X)";
const CHECK: &str = "verify story.trace props.ttl --baseline known.json";

fn accepting(trace: &str, properties: &str) -> Folder {
    let folder = Folder::story(trace, properties);
    folder.run(&format!("{CHECK} --update-baseline")).exits(0);
    folder
}

#[test]
fn the_file_is_sorted_has_no_times_and_keeps_its_reasons() {
    let folder = accepting("1 falls(10)\n2 falls(bob)\n3 falls(9)\n7 falls(bob)", SAFE);
    let entry =
        |who: &str, reason: &str| format!(r#"    {{"property":"Safe","bindings":{{"X":{who}}},"reason":"{reason}"}}"#);
    let file =
        |entries: &[String]| format!("{{\n  \"version\": 1,\n  \"failures\": [\n{}\n  ]\n}}\n", entries.join(",\n"));
    assert_eq!(folder.content("known.json"), file(&[entry("9", ""), entry("10", ""), entry("\"bob\"", "")]));

    // As an editor on Windows saves it.
    let edited = file(&[entry("\"bob\"", "drunk"), entry("9", "")]);
    folder.write("known.json", &format!("\u{feff}{}", edited.replace('\n', "\r\n")));
    folder.write("story.trace", "5 falls(bob)\n6 falls(ann)");
    folder.run(&format!("{CHECK} --update-baseline")).exits(0).complains("1 added, 1 removed");
    assert_eq!(folder.content("known.json"), file(&[entry("\"ann\"", ""), entry("\"bob\"", "drunk")]));
}

#[test]
fn a_new_failure_behind_many_known_ones_fails_and_is_the_one_shown() {
    let known: String = (0..300).map(|who| format!("{who} falls(p{who})\n")).collect();
    let folder = accepting(&known, SAFE);
    folder.run(CHECK).exits(0).prints("1 fails as known");
    folder.write("story.trace", &format!("{known}900 falls(new)"));
    let report = folder.run(&format!("{CHECK} --format json")).exits(1).json();
    let outcome = &report["results"][0];
    assert_eq!([&outcome["violations"], &outcome["known"]], [301, 300]);
    assert_eq!(outcome["counterexamples"].as_array().unwrap().len(), 1);
    assert_eq!(outcome["counterexamples"][0]["bindings"], json!({"X": "new"}));
}

#[test]
fn a_known_failure_hides_no_other() {
    let group = "property Safe: forall X. never falls(X)\nproperty Dry: never rains\nproperty All: Safe & Dry";
    let calls = "define calm(X) = never falls(X)\nproperty Both: calm(ann) & calm(bob)";
    for (properties, options, after) in [
        ("property Both: (never falls(ann)) & (never rains)", "", "1 falls(ann)\n2 rains"),
        (calls, "", "1 falls(ann)\n2 falls(bob)"),
        (group, "--property All", "1 falls(ann)\n2 falls(bob)"),
        ("property Late: forall X, t: time. !falls(X) @ t", "", "4 falls(ann)\n5 falls(bob)"),
    ] {
        let folder = Folder::story("1 falls(ann)", properties);
        folder.run(&format!("{CHECK} {options} --update-baseline")).exits(0);
        folder.write("story.trace", "0 start\n3 falls(ann)\n8 falls(ann)");
        folder.run(&format!("{CHECK} {options}")).exits(0);
        folder.write("story.trace", after);
        folder.run(&format!("{CHECK} {options}")).exits(1);
    }
}

#[test]
fn an_entry_stays_with_its_side_when_the_sides_change_places() {
    let properties = |first: &str, second: &str| {
        format!("define calm(X) = never falls(X)\nproperty Both: calm({first}) & calm({second})")
    };
    let folder = accepting("1 falls(ann)", &properties("ann", "bob"));
    folder.write("props.ttl", &properties("bob", "ann"));
    folder.run(CHECK).exits(0);
    folder.write("story.trace", "1 falls(bob)");
    folder.run(CHECK).exits(1);
    folder.run(&format!("{CHECK} --update-baseline")).complains("`Both` has no bindings");
}

#[test]
fn what_no_longer_occurs_is_listed_and_what_was_not_checked_is_kept() {
    let folder = accepting("1 falls(ann)\n2 rains", &format!("{SAFE}\nproperty Dry: never rains"));
    folder.write("story.trace", "1 walks(ann)");
    let run = folder.run(&format!("{CHECK} --property Safe --update-baseline"));
    run.exits(0).prints("no longer occur\n  Safe with X = ann\n\n");
    assert!(folder.content("known.json").contains("Dry") && !folder.content("known.json").contains("Safe"));
}

#[test]
fn no_format_calls_a_known_failure_an_error() {
    let folder = accepting("1 falls(ann)", SAFE);
    let run = |format: &str| folder.run(&format!("{CHECK} --format {format}"));
    run("junit").exits(0).prints(r#"failures="0""#).prints("<skipped");
    run("markdown").prints("✗ known");
    assert!(run("github").stdout.starts_with("::notice"));
    assert_eq!(
        run("sarif").json()["runs"][0]["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| &own["level"])
            .collect::<Vec<_>>(),
        ["note"]
    );
}

#[test]
fn a_baseline_that_cannot_be_trusted_is_refused_and_left_as_it_is() {
    let folder = Folder::story("1 falls(ann)", SAFE);
    folder.run(CHECK).exits(2).complains("--update-baseline");
    for (text, complaint) in [
        (r#"{"version": 2, "failures": []}"#, "format version 2"),
        (r#"{"version": 1, "results": []}"#, "not a JSON baseline"),
        (r#"{"version": 1, "failures": [{"property": "Safe", "binding": {}}]}"#, "`binding`"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
    ] {
        folder.write("known.json", text);
        folder.run(&format!("{CHECK} --update-baseline")).exits(2).complains(complaint);
        assert_eq!(folder.content("known.json"), text);
    }
    let folder = accepting("1 falls(ann)", SAFE);
    let before = folder.content("known.json");
    folder.write("broken.trace", "1 falls(");
    folder.write("story.trace", "1 walks");
    folder.run("verify story.trace broken.trace props.ttl --baseline known.json --update-baseline").exits(2);
    folder.run(&format!("{CHECK} --report json=known.json")).exits(2);
    assert_eq!(folder.content("known.json"), before);
}

#[test]
fn shards_give_the_baseline_and_the_report_of_one_machine() {
    let folder = Folder::with(&[("props.ttl", SAFE)]);
    (0..7).for_each(|run| folder.write(&format!("runs/{run}.trace"), &format!("{} falls(p{})", 9 - run, run % 3)));
    let sharded = |options: &str| {
        for shard in 1..=3 {
            folder.run(&format!("verify runs props.ttl {options} --shard {shard}/3 --report json=shards/{shard}.json"));
        }
        folder.run(&format!("merge shards {options} --format json"))
    };
    sharded("--baseline merged.json --update-baseline").exits(0);
    folder.run("verify runs props.ttl --baseline known.json --update-baseline");
    assert_eq!(folder.content("merged.json"), folder.content("known.json"));
    folder.write("runs/4.trace", "3 falls(new)\n4 falls(p0)");
    assert_eq!(
        sharded("--baseline known.json").exits(1),
        &folder.run("verify runs props.ttl --baseline known.json --format json")
    );
    sharded("");
    folder.run("merge shards --baseline known.json").exits(2).complains("not checked with that baseline");
}
