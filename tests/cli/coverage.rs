//! `coverage`.

use crate::support::Folder;
use serde_json::json;

fn story() -> Folder {
    Folder::with(&[
        ("runs/1.csv", "turn,type,name,who\n1,knot,hall,ann\n1,knot,hall,ann\n2,knot,cellar,bob\n"),
        ("runs/2.csv", "turn,type,name,who\n1,knot,hall,bob\n2,line,attic,ann\n"),
        ("story.ttl", "read (time: turn)\nsort Knot = {hall, cellar, attic, roof}"),
        ("knots.txt", "\u{feff}hall\r\n\r\ncellar\r\nattic\r\nroof\r\n"),
    ])
}

#[test]
fn each_record_of_an_atom_counts_and_each_match_of_a_formula() {
    let run = story().ask("coverage runs story.ttl --format json", "knot(name: K)");
    assert_eq!(run.exits(0).column("values", "bindings"), json!([{"K": "hall"}, {"K": "cellar"}]));
    assert_eq!([run.column("values", "traces"), run.column("values", "occurrences")], [json!([2, 1]), json!([3, 1])]);
    let run = story().ask("coverage runs story.ttl --format json", "knot(name: K) & !line");
    assert_eq!(run.column("values", "occurrences"), json!([2, 1]));
    let lasting =
        Folder::with(&[("a.trace", "0..9 in(hall)\n12..14 in(hall)")]).ask("coverage a.trace --format json", "'in'(R)");
    assert_eq!(lasting.column("values", "occurrences"), json!([2]));
}

#[test]
fn a_list_a_file_and_a_sort_name_the_same_values_never_reached() {
    for (pattern, expect) in [
        ("knot(name: K)", "--expect hall,cellar,attic,roof"),
        ("knot(name: K)", "--expect @knots.txt"),
        ("knot(name: K)", "--expect Knot"),
        ("knot(name: K, who: P)", "--expect K=Knot"),
        ("K: Knot where knot(name: K)", ""),
    ] {
        let run = |least: &str| {
            story().ask(&format!("coverage runs story.ttl --format json {expect} --min-coverage {least}"), pattern)
        };
        assert_eq!(run("50%").exits(0).json()["missing"], json!([{"K": "attic"}, {"K": "roof"}]), "{expect}");
        run("51%").exits(1);
    }
}

#[test]
fn a_question_that_measures_nothing_is_refused() {
    for (pattern, options, complaint) in [
        ("knot(name: hall)", "", "has no variable"),
        ("knot(name: K)", "--min-coverage 90%", "needs expected values"),
        ("knot(name: K, who: P)", "--expect hall", "one of the variables K, P"),
        ("knot(name: K)", "--expect ,", "no value is expected"),
        ("K: 1..1000000000000 where knot(name: K)", "", "more than 1000000 values are expected"),
    ] {
        story().ask(&format!("coverage runs story.ttl {options}"), pattern).exits(2).complains(complaint);
    }
    let runs = Folder::with(&[("log.csv", "run,time,name\n1,0,a\n1,1,b\n2,0,a\n2,1,a\n")]);
    runs.ask("coverage log.csv", "row(name: K)").prints("may be several runs");
    story().ask("coverage runs story.ttl", "knit(name: K)").prints("did you mean `knot`?");
}

#[test]
fn shards_merge_into_the_coverage_of_one_machine() {
    let folder = story();
    let run = |options: &str| {
        folder.ask(&format!("coverage runs story.ttl --expect Knot --min-coverage 1 {options}"), "knot(name: K)")
    };
    (1..=3).for_each(|shard| _ = run(&format!("--shard {shard}/3 --report json=shards/{shard}.json")).exits(0));
    assert_eq!(folder.run("merge shards --format json").exits(1), &run("--format json"));
    assert_eq!(run("--format csv").stdout, "K,traces,occurrences\nhall,2,3\ncellar,1,1\nattic,0,0\nroof,0,0\n");
}
