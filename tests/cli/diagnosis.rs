//! The walk down the interlevel relations.

use crate::support::{Folder, Run, verify};
use serde_json::json;

const TREE: &str = "interlevel Top <= Left & Right  interlevel Left <= A & Both  interlevel Both & B => Right";

/// Runs a command on `TREE`, in which just the properties in `failing` fail.
fn walk(command: &str, failing: &str) -> Run {
    let property = |name| format!("property {name}: {}\n", !failing.split(' ').any(|word| word == name));
    let properties = ["Top", "Left", "Right", "A", "Both", "B"].map(property).concat() + TREE;
    Folder::story("0 start", &properties).run(&format!("{command} story.trace props.ttl"))
}

fn sorted(names: &serde_json::Value) -> String {
    let mut names: Vec<&str> = names.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn diagnose_evaluates_only_what_the_walk_reaches() {
    // Options and failing properties, then causes, gaps, checked properties and the number skipped.
    for (options, failing, causes, gaps, checked, skipped) in [
        ("", "A", "", "", "Top", 5),
        ("", "Top B", "", "Top", "Left Right Top", 3),
        ("", "Top Left A B", "A", "", "A Both Left Right Top", 1),
        ("", "Top Left Right A", "A", "Right", "A B Both Left Right Top", 0),
        ("", "Top Left Right Both", "Both", "", "A B Both Left Right Top", 0),
        ("--root Right", "Top Left A Right B", "B", "", "B Both Right", 0),
    ] {
        let run = walk(&format!("diagnose --format json {options}"), failing);
        let found = &run.json()["diagnoses"][0];
        assert_eq!(
            ["causes", "gaps", "checked"].map(|list| sorted(&found[list])),
            [causes, gaps, checked],
            "{failing}"
        );
        assert_eq!(found["skipped"], skipped, "{failing}");
        assert_eq!(sorted(&run.column("results", "property")), checked, "{failing}");
    }
}

#[test]
fn only_verify_sees_a_failure_below_a_root_that_holds() {
    walk("diagnose", "A").exits(0).prints("skipped 5");
    assert_eq!(walk("verify --format json", "A").exits(1).json()["diagnoses"], json!([]));
}

#[test]
fn both_commands_draw_the_tree_with_causes_and_gaps() {
    for command in ["verify", "diagnose"] {
        let run = walk(command, "Top Left Right A");
        for (branch, mark) in [("├─ A ", "◀ cause"), ("└─ Right ", "◀ gap")] {
            assert!(run.stdout.lines().any(|line| line.contains(branch) && line.ends_with(mark)), "{}", run.stdout);
        }
    }
}

#[test]
fn a_gap_names_its_open_and_vacuous_children() {
    let properties = "property Top: false  property Due: knock ->> opens  property Idle: thunder ->> opens  interlevel Top <= Due & Idle";
    verify("0 knock", properties, "").prints("too short: something was still due in Due").prints("applied: Idle");
    let found = &verify("0 knock", properties, "--format json").json()["diagnoses"][0];
    assert_eq!(["gaps", "open", "vacuous"].map(|list| sorted(&found[list])), ["Top", "Due", "Idle"]);
}

#[test]
fn under_a_root_over_all_traces_a_child_is_judged_on_them_all() {
    let properties = "property Top: rate(Late) > 0.9
        property Late: always (asks => eventually[0,1] answers)
        property Due: always (waits => eventually[0,9] leaves)
        property Idle: always (shouts => leaves)
        property Once: always (asks & waits => waits)
        interlevel Top <= Late & Due & Idle & Once";
    let traces = [("a.trace", "0 asks\n0 waits\n1 leaves\n5 waits"), ("b.trace", "0 asks\n1 answers")];
    let folder = Folder::with(&[traces[0], traces[1], ("props.ttl", properties)]);
    for command in ["verify", "diagnose"] {
        let walk =
            &folder.run(&format!("{command} a.trace b.trace props.ttl --format json")).exits(1).json()["diagnoses"][0];
        assert_eq!(
            [&walk["causes"], &walk["pending"], &walk["vacuous"]],
            [&json!(["Late"]), &json!(["Due"]), &json!(["Idle"])]
        );
    }
}

#[test]
fn a_name_of_any_length_is_drawn() {
    let name = "N".repeat(70_000);
    verify("0 p", &format!("property Top: !p property {name}: !p interlevel Top <= {name}"), "")
        .exits(1)
        .prints("cause");
}

#[test]
fn a_group_is_a_property_and_its_relation_and_has_no_explanation_of_its_own() {
    let leaves = "property A: never p  property B: never q  property Due: q ->> r  property Idle: r ->> p\n";
    let grouped = format!("{leaves} group Top \"all is well\" = Inner & B  group Inner = A & Due & Idle");
    let written_out = format!(
        "{leaves} property Top: Inner & B  property Inner: A & Due & Idle
        interlevel Top <= Inner & B  interlevel Inner <= A & Due & Idle"
    );
    let unrelated = format!("{leaves} property Top: Inner & B  property Inner: A & Due & Idle");
    for trace in ["0 p", "0 q", "0 s", "0 p\n0 q\n3 r"] {
        let [grouped, written_out, unrelated] =
            [&grouped, &written_out, &unrelated].map(|properties| verify(trace, properties, "--format json"));
        for field in ["verdict", "violations", "pending", "vacuous"] {
            assert_eq!(grouped.column("results", field), unrelated.column("results", field), "{trace}: {field}");
        }
        assert_eq!(grouped.json()["diagnoses"], written_out.json()["diagnoses"]);
    }
    let run = verify("0 p", &grouped, "");
    assert_eq!(run.prints("Cause: A").stdout.matches("props.ttl:").count(), 1, "{}", run.stdout);
}

#[test]
fn group_is_an_ordinary_name_inside_a_formula() {
    verify("0 group(a)\n1 group", "property P: eventually group(a) & eventually group\ngroup G = P", "").exits(0);
}

#[test]
fn what_a_conjunction_needs_is_not_counted_as_skipped() {
    let folder = Folder::story("0 p", "property A: p  property B: !q  group Top = A & B");
    let run = folder.run("diagnose story.trace props.ttl --format json");
    assert_eq!(run.exits(0).column("diagnoses", "skipped"), json!([0]));
    assert_eq!(walk("verify --format json", "Top").column("diagnoses", "skipped"), json!([0]));
}

#[test]
fn verify_reports_a_gap_below_a_root_that_holds() {
    let run = walk("verify --format json", "Left");
    assert_eq!(
        [run.column("diagnoses", "root"), run.column("diagnoses", "gaps")],
        [json!(["Left"]), json!([["Left"]])]
    );
}

#[test]
fn what_is_due_in_a_property_that_a_child_names_counts_too() {
    for child in ["group Both = Due & Calm", "property Both: Due & never z"] {
        let properties = format!(
            "property Top: always (p => eventually q)  property Due: p ->> q  property Calm: never z
            {child}  interlevel Top <= Both"
        );
        verify("0 p\n1 q\n3 p", &properties, "").prints("too short: something was still due in Both");
    }
}

#[test]
fn a_trace_that_has_come_to_rest_is_not_called_too_short() {
    let properties = "property Top: eventually wedding  property Due: loves ->>[0,2] sighs  interlevel Top <= Due";
    let says_so = |trace| verify(trace, properties, "").prints("Gap: Top").stdout.contains("too short");
    assert!(!says_so("0..30 loves\n1..30 sighs"));
    assert!(says_so("0..9 sighs\n29 loves"));
}

#[test]
fn a_conjunction_that_is_asked_for_is_reported_without_its_members() {
    let properties = "property Due: p ->> q  property Idle: r ->> q  property Fine: p  property Bad: !p
        group Top = Due & Idle & Fine  group Inner = Bad & Fine  group Outer = Inner & Fine";
    let folder = Folder::story("0 p", properties);
    for (command, status, reported) in [
        ("verify --property Top", 0, "Top"),
        ("diagnose --root Top", 0, "Top"),
        ("verify --property Inner", 1, "Inner"),
    ] {
        let run = folder.run(&format!("{command} story.trace props.ttl --deny vacuous --format json"));
        assert_eq!(run.exits(status).column("results", "property"), json!([reported]), "{command}");
    }
}
