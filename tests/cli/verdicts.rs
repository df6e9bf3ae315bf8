//! Verdicts, their counts and counterexamples, and the exit status.

use crate::support::verify;
use serde_json::json;

const STORY: &str = "clock 0..10\n1 asks(ann)\n2 answers(ann)\n4 asks(bob)\n9 asks(cy)\n9 knock";

#[test]
fn instances_decide_the_verdict_and_the_status() {
    // Formula, options, then verdict, vacuous, violations, pending and exit status.
    for (formula, options, verdict, vacuous, violations, pending, status) in [
        ("eventually knock", "", "holds", false, 0, 0, 0),
        ("eventually answers(bob)", "", "fails", false, 1, 0, 1),
        ("never asks(_)", "", "fails", false, 3, 0, 1),
        ("never knock & never answers(_)", "", "fails", false, 2, 0, 1),
        ("forall X. asks(X) ->> answers(X)", "", "fails", false, 1, 1, 1),
        ("forall X. asks(X) ->> answers(X)", "--complete", "fails", false, 2, 0, 1),
        ("forall X: {ann, cy}. asks(X) ->> answers(X)", "", "holds", false, 0, 1, 0),
        ("knock ->> answers(_)", "", "open", false, 0, 1, 3),
        ("knock ->> answers(_)", "--complete", "fails", false, 1, 0, 1),
        ("always (knock => next knock)", "", "open", false, 0, 1, 3),
        ("eventually[0,9] thunder", "", "fails", false, 1, 0, 1),
        ("eventually[0,10] thunder", "", "open", false, 0, 1, 3),
        ("thunder ->> knock", "", "holds", true, 0, 0, 0),
        ("forall X: {}. false", "", "holds", true, 0, 0, 0),
    ] {
        let run = verify(STORY, &format!("property P: {formula}"), &format!("--format json {options}"));
        let row = &run.json()["results"][0];
        assert_eq!(
            json!([row["verdict"], row["vacuous"], row["violations"], row["pending"], run.status]),
            json!([verdict, vacuous, violations, pending, status]),
            "{formula} {options}"
        );
    }
}

#[test]
fn the_status_is_the_worst_among_the_chosen_properties() {
    let properties = "property Holds: true  property Open: knock ->> knock  property Fails: false";
    for (options, status) in [("", 1), ("--property Holds", 0), ("--property Holds --property Open", 3)] {
        verify(STORY, properties, options).exits(status);
    }
}

#[test]
fn counterexamples_come_earliest_first_and_their_number_leaves_the_count_exact() {
    let run = verify(STORY, "property P: forall X. never asks(X)", "--format json --examples 2");
    let examples = run.column("results", "counterexamples");
    let shown: Vec<_> =
        examples[0].as_array().unwrap().iter().map(|example| json!([example["time"], example["bindings"]])).collect();
    assert_eq!(shown, [json!([1, {"X": "ann"}]), json!([4, {"X": "bob"}])]);
    assert_eq!(run.column("results", "violations"), json!([3]));
}

#[test]
fn the_text_report_says_what_to_act_on() {
    for (property, words) in [
        ("P: forall X. never asks(X)", "FAILS  P  3 violations\n      at 1, with X = ann"),
        ("P \"Someone knocks\": eventually knock", "holds  P  Someone knocks"),
        ("P: knock ->> knock", "open   P  1 pending"),
        ("P: thunder ->> knock", "vacuously"),
    ] {
        verify(STORY, &format!("property {property}"), "").prints(words);
    }
}

#[test]
fn violations_on_a_long_clock_are_counted_exactly() {
    let run = verify("clock 0..1000000000000\n5..8 rains", "property P: always rains", "--format json");
    assert_eq!(run.column("results", "violations"), json!([999_999_999_997_u64]));
}

#[test]
fn set_gives_a_constant_another_value_wherever_properties_are_read() {
    let folder =
        crate::support::Folder::story("0 asks\n3 answers", "const Wait = 1 property P: eventually[0,Wait] answers");
    folder.run("verify story.trace props.ttl").exits(1);
    folder.run("diagnose story.trace props.ttl --set Wait=3").exits(0);
    folder.ask("find story.trace --from props.ttl --set Wait=3", "asks & eventually[0,Wait] answers").prints("1 match");
    folder.run("verify story.trace props.ttl --set Wiat=3").exits(2).complains("did you mean `Wait`?");
}
