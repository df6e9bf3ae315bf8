//! The formats of logs, and the options that say how to read them.

use crate::support::{Folder, Run};
use serde_json::json;

const SALES: &str = "time,event,who,gold\n1,buy,ann,3\n1,sell,bob,\n4,buy,bob,7\n";

fn check(name: &str, log: &str, formula: &str, options: &str) -> Run {
    let folder = Folder::with(&[(name, log), ("props.ttl", &format!("property P: {formula}"))]);
    folder.run(&format!("verify {name} props.ttl --format json {options}"))
}

#[test]
fn a_log_is_read_as_its_format_and_the_options_say() {
    // File, content, options, and an atom with the stamps at which it is true.
    for (name, log, options, atom, stamps) in [
        ("a.csv", SALES, "", "buy(gold > 5)", json!([4])),
        ("a.csv", SALES, "", "row(who: bob)", json!([1, 4])),
        ("a.csv", SALES, "", "row(who: bob, gold: _)", json!([4])),
        ("a.csv", SALES, "", "(buy & sell)", json!([1])),
        ("a.csv", SALES, "--each-record", "(buy & sell)", json!([])),
        ("a.csv", SALES, "--each-record", "(sell & previous buy)", json!([1])),
        ("a.csv", SALES, "--type who", "bob(event: buy)", json!([4])),
        ("a.csv", "year,event\n1990,flood\n", "--time year", "flood", json!([1990])),
        ("a.csv", "Tick;Action\r\n7;buy\r\n2;buy\r\n", "", "buy", json!([2, 7])),
        ("a.csv", "wet\n0\n1\ntrue\n", "", "wet", json!([1, 2])),
        ("a.tsv", "t\ttype\n0.5\tbuy\n", "", "buy", json!([0.5])),
        ("a.jsonl", r#"{"t": 2, "type": "buy", "who": {"name": "ann"}}"#, "", "buy(who.name: ann)", json!([2])),
        ("a.jsonl", "{\"t\": 1, \"x\": null}\n{\"t\": 2, \"x\": 0}", "", "row(x: _)", json!([2])),
        ("a.log", "@3 buy(ann,1) (bob,2)\n@5 buy(ann,2)\n@8 tick", "", "buy(_, 2)", json!([3, 5])),
        ("a.trace", "\u{feff}0.5..0.7 wet # drizzle\r\n", "", "wet", json!([0.5, 0.6])),
    ] {
        let report = check(name, log, &format!("never {atom}"), options).json();
        let examples = report["results"][0]["counterexamples"].as_array().unwrap();
        let ends = examples.iter().flat_map(|example| [&example["time"], &example["episode"]["last"]]);
        assert_eq!(json!(ends.filter(|end| !end.is_null()).collect::<Vec<_>>()), stamps, "{atom} {log}");
    }
}

#[test]
fn the_report_names_the_fields_that_were_taken() {
    let trace = &check("a.csv", SALES, "true", "").json()["traces"][0];
    assert_eq!([&trace["time_field"], &trace["type_field"]], ["time", "event"]);
}

#[test]
fn split_makes_a_trace_of_each_value() {
    let run = check("a.csv", SALES, "eventually sell", "--split who");
    assert_eq!(run.column("results", "trace"), json!(["a.csv#who=ann", "a.csv#who=bob"]));
    assert_eq!(run.column("results", "verdict"), json!(["fails", "holds"]));
}

#[test]
fn windows_on_a_dated_log_take_units() {
    let log = "time,event\n2024-03-01T12:00:00Z,ask\n2024-03-01T14:00:00+01:00,answer\n";
    check("a.csv", log, "ask ->>[0,1h] answer", "").exits(0);
    check("a.csv", log, "ask ->>[0,30min] answer", "").exits(1).prints(r#""date": "2024-03-01T12:00:00Z""#);
}

#[test]
fn a_broken_log_is_refused() {
    for (name, log, options, message) in [
        ("a.csv", "time,event\n", "", "no time point"),
        ("a.csv", "time,event\n1,a,b\n", "", "a.csv:2:1"),
        ("a.csv", "time,event\n1,a\nsoon,b\n", "", "a.csv:3"),
        ("a.csv", SALES, "--time tme", "did you mean `time`?"),
        ("a.csv", SALES, "--split world", "no record has the field `world`"),
        ("a.jsonl", "{\"t\": 1}\n{\"t\": }\n", "", "a.jsonl:2"),
    ] {
        check(name, log, "true", options).exits(2).complains(message);
    }
}

#[test]
fn what_is_written_can_be_read_back() {
    let folder = Folder::with(&[
        ("a.csv", "when,time,type,run\n1,noon,eats,1\n2,dusk,eats,2\n"),
        ("m.ttl", "clock 0..2 given p"),
    ]);
    for (command, file) in [
        ("convert a.csv --time when --split run --format jsonl -o out", "out/run-1.jsonl"),
        ("convert a.csv --time when -o A.JSONL", "A.JSONL"),
        ("simulate m.ttl --runs 2 --format tr -o runs.v1", "runs.v1/seed-1.tr"),
    ] {
        folder.run(command).exits(0);
        folder.run(&format!("show {file}")).exits(0);
    }
    assert!(folder.content("A.JSONL").contains(r#""own_time":"noon""#));
    folder.run("convert a.csv --time when --format tr -o b.jsonl").exits(2).complains("would not be read back");
    folder.run("show a.csv --time position").exits(0).prints("from 0 to 1");
}

#[test]
fn a_log_that_is_converted_to_json_lines_keeps_its_lists_and_its_times() {
    let cases = [
        ("a.jsonl", "{\"t\": 1, \"pos\": [1, 2]}\n", "", "row(pos: [1, 2], pos.1: 2)"),
        ("a.csv", "t,x\n0007-04,a\n0007-06,b\n", "--dates months", "eventually[2,2] row(x: b)"),
        ("a.csv", "t,x\n-5000,a\n1000,b\n", "--dates milliseconds", "eventually[6,6] row(x: b)"),
        ("a.csv", "t,x\n2025-01-03,a\n2025-02-03,b\n", "--dates %Y-%d-%m", "eventually[86400,86400] row(x: b)"),
    ];
    for (name, log, options, formula) in cases {
        let folder = Folder::with(&[(name, log), ("p.ttl", &format!("property P: {formula}"))]);
        folder.run(&format!("verify {name} p.ttl {options}")).exits(0);
        folder.run(&format!("convert {name} b.jsonl {options}")).exits(0);
        folder.run("verify b.jsonl p.ttl").exits(0);
    }
}

#[test]
fn a_conversion_says_what_it_cannot_keep() {
    let folder = Folder::with(&[("a.csv", SALES)]);
    folder.run("convert a.csv b.jsonl --each-record").exits(0).complains("read it with `--each-record` too");
    assert_eq!(folder.run("convert a.csv b.jsonl").exits(0).stderr, "");
    folder.run("convert a.csv b.monpoly").exits(2).complains("a trace is written as");
}

#[test]
fn a_converted_trace_that_is_cut_off_can_be_read_without_its_last_line() {
    let folder = Folder::story("0 a\n1 b", "property P: a");
    folder.run("convert story.trace b.jsonl").exits(0);
    let whole = folder.content("b.jsonl");
    folder.write("b.jsonl", &whole[..whole.len() - 9]);
    folder.run("verify b.jsonl props.ttl").exits(2).complains("b.jsonl:3");
    let run = folder.run("verify b.jsonl props.ttl --skip-broken --format json");
    assert_eq!(run.exits(0).column("traces", "skipped_lines"), json!([1]));
}
