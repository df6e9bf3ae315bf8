//! Several traces, folders, standard input and imports.

use crate::support::Folder;
use serde_json::json;

fn runs() -> Folder {
    Folder::with(&[
        ("runs/b.trace", "0 rains"),
        ("runs/a.trace", "0 knock"),
        ("runs/more/c.csv", "t,type\n0,knock\n"),
        ("runs/README.md", "Not a trace."),
        ("broken.trace", "0 knock("),
        ("specs/knock.ttl", "property Knock: eventually knock"),
        ("specs/rate.ttl", "import 'knock.ttl'  property Mostly: rate(Knock) > 0.6"),
    ])
}

#[test]
fn a_folder_stands_for_its_traces_in_the_order_of_their_names() {
    let run = runs().run("verify runs specs/knock.ttl --format json");
    let traces = run.exits(1).column("results", "trace").to_string().replace("\\\\", "/");
    assert_eq!(traces, r#"["runs/a.trace","runs/b.trace","runs/more/c.csv"]"#);
    assert_eq!(run.column("results", "verdict"), json!(["holds", "fails", "holds"]));
}

#[test]
fn a_rate_is_checked_once_over_all_traces() {
    for (traces, verdict) in [("runs", "holds"), ("runs/a.trace runs/b.trace", "fails")] {
        let run = runs().run(&format!("verify {traces} specs/rate.ttl --property Mostly --format json"));
        assert_eq!(run.column("results", "verdict"), json!([verdict]));
        assert_eq!(run.column("results", "trace"), json!([null]));
    }
}

#[test]
fn a_broken_trace_does_not_hide_the_others() {
    let run = runs().run("verify broken.trace runs/a.trace specs/knock.ttl --format json");
    run.exits(2).complains("broken.trace:1:9");
    assert_eq!(run.column("results", "trace"), json!(["runs/a.trace"]));
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let folder = runs();
    let run = |threads| folder.run(&format!("verify runs specs/rate.ttl --threads {threads}"));
    assert_eq!(run(1).exits(1), &run(4));
}

#[test]
fn the_format_of_standard_input_is_recognised() {
    let folder = runs();
    for input in ["# a story\n3 knock", "t,type\n3,knock", r#"{"t": 3, "type": "knock"}"#, "@3 knock"] {
        folder.run_with_input("verify - specs/knock.ttl", input).exits(0).prints("<stdin>");
    }
    folder.run_with_input("verify - specs/knock.ttl", "").exits(2).complains("no time point");
}
