//! From a failure to its playthrough: failures by their bindings, the names of runs, excerpts, and the story's source.

use crate::support::Folder;
use serde_json::json;

const QUIET: &str = "property Quiet: forall T. never (line(text: T) & once dies)\nnarrate line(text: T): \"{T}\"";

/// Mae dies in every run, and speaks afterwards in two of three.
fn playthroughs(runs: usize, read: &str) -> Folder {
    let run = |run: usize| {
        let record = |time: usize, kind: &str, text: &str, line: usize| {
            format!(
                "{}\n",
                json!({"run": run, "time": time, "type": kind, "text": text, "file": "main.ink", "at": line})
            )
        };
        let late =
            [("Boo", 7), ("Farewell", 9)].get(run % 3).map(|(text, line)| record(9 - run % 7, "line", text, *line));
        [record(0, "line", "Hello", 1), record(1, "dies", "", 2), late.unwrap_or_default()].concat()
    };
    Folder::with(&[("log.jsonl", &(0..runs).map(run).collect::<String>()), ("props.ttl", &format!("{read}\n{QUIET}"))])
}

#[test]
fn failures_are_grouped_by_bindings_and_shown_where_they_come_soonest() {
    let folder = playthroughs(90, "read (split: run)");
    let failures = folder.run("verify log.jsonl props.ttl --format json").json()["properties"][0]["failures"].take();
    let row = |at: usize| {
        json!([
            failures[at]["bindings"]["T"],
            failures[at]["traces"],
            failures[at]["trace"],
            failures[at]["example"]["time"]
        ])
    };
    assert_eq!(
        [row(0), row(1)],
        [json!(["Boo", 30, "log.jsonl#run=6", 3]), json!(["Farewell", 30, "log.jsonl#run=13", 3])]
    );
    folder.run("verify log.jsonl props.ttl").prints("Quiet fails in 2 ways").prints("at 3, with T = Farewell:");
}

#[test]
fn failures_with_an_id_in_them_are_not_listed() {
    let folder = Folder::with(&[("props.ttl", "property P: forall X. never falls(X)")]);
    (0..4).for_each(|run| {
        folder.write(
            &format!("runs/{run}.trace"),
            &(0..60).map(|n| format!("{n} falls(p{run}_{n})\n")).collect::<String>(),
        )
    });
    assert_eq!(folder.run("verify runs props.ttl --format json").json()["properties"][0].get("failures"), None);
    folder.run("verify runs props.ttl").prints("First failure of P: runs/0.trace");
}

#[test]
fn the_name_of_a_run_is_accepted_wherever_a_trace_is() {
    for read in ["read (split: run)", ""] {
        let folder = playthroughs(9, read);
        let run = folder.run("verify log.jsonl#run=6 log.jsonl#run=2 props.ttl --format json");
        assert_eq!(run.column("results", "trace"), json!(["log.jsonl#run=6", "log.jsonl#run=2"]));
        assert_eq!(run.column("results", "verdict"), json!(["fails", "holds"]));
        folder.run("show log.jsonl#run=6").exits(0).prints("3 records");
        folder.ask("show", "log.jsonl#run=6 (policy = random)").exits(0);
        folder.run("convert log.jsonl#run=6").exits(0).prints("Boo");
        folder.ask("find log.jsonl#run=6", "T where line(text: T)").prints("2 matches");
        folder.run("narrate log.jsonl#run=60 props.ttl").exits(2).complains("from log.jsonl#run=0 to log.jsonl#run=8");
        folder.run("verify log.jsonl#run=6 props.ttl --report json=log.jsonl").exits(2).complains("an input");
    }
}

#[test]
fn narrate_takes_patterns_and_a_span_of_time() {
    let folder = playthroughs(9, "read (split: run)");
    let told = |options: &str| folder.run(&format!("narrate log.jsonl#run=6 props.ttl {options}"));
    assert_eq!(told("line").stdout, "0  Hello.\n3  Boo.\n");
    assert_eq!(told("line --since 1 --until 3").stdout, "3  Boo.\n");
    told("--since noon").exits(2).complains("`noon` is not a time");
    folder.write(
        "dated.csv",
        "time,type,text\n2024-05-01T10:00:00+02:00,line,Early\n2024-05-01T12:00:00+02:00,line,Late\n",
    );
    folder.write("props.ttl", QUIET);
    assert_eq!(
        folder.run("narrate dated.csv props.ttl --since 2024-05-01T09:00Z").stdout,
        "2024-05-01T12:00:00+02:00  Late.\n"
    );
}

#[test]
fn annotations_point_into_the_source_of_the_story() {
    for (source, file) in [("[file, at]", "main.ink"), ("\"story/{file}:{at}\"", "story/main.ink")] {
        let folder = playthroughs(9, &format!("read (split: run, source: {source})"));
        let run = folder.run("verify log.jsonl props.ttl --format github");
        run.prints(&format!("::error file={file},line=7,")).prints(&format!("::error file={file},line=9,"));
        let sarif = folder.run("verify log.jsonl#run=1 props.ttl --format sarif").json();
        let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place, &json!({"artifactLocation": {"uri": file}, "region": {"startLine": 9}}));
    }
    playthroughs(3, "read (source: [fiel, at])")
        .run("verify log.jsonl props.ttl")
        .exits(2)
        .complains("did you mean `file`?");
}

#[test]
fn a_brief_report_does_not_grow_with_the_runs() {
    for more in ["", "property Alike: forall a: trace, b: trace. (line @ a) => (line @ b)"] {
        let size = |runs: usize| {
            let folder = playthroughs(runs, &format!("read (split: run)\n{more}"));
            folder.run("verify log.jsonl props.ttl --brief --format json").stdout.len()
        };
        assert!(size(300).abs_diff(size(60)) < 100);
    }
}
