//! Nothing of a file vanishes or merges unsaid, and ordinary files are not refused.

use crate::support::{expect, found, read, refusal, xes, zstd};

#[test]
fn every_xes_case_is_a_trace_or_is_named() {
    let log = xes(&[
        ("k", &[("open", 1, "")]),
        ("k", &[("close", 2, "")]),
        ("007", &[("open", 1, "")]),
        ("7", &[("close", 2, "")]),
    ]);
    expect("a.xes", &log, &[("always (close => once open)", "holds fails holds fails")]);
    let report = read("a.xes", &log, "");
    let labels: Vec<&str> = report.traces.iter().map(|trace| trace.name.split_once("name=").unwrap().1).collect();
    assert_eq!(labels, ["k", "k,case:position=1", "007", "7"]);
    expect("a.xes", &xes(&[("k1", &[]), ("k2", &[("file", 1, "")])]), &[("eventually file", "holds ! `k1`")]);
}

#[test]
fn xes_attributes_keep_their_types_and_what_is_nested_in_them() {
    let more = r#"<string key="who" value="012"><int key="age" value="30"/></string><int key="n" value="12"/>
        <list key="tags"><values><string key="tag" value="a"/><int key="tag" value="2"/></values></list>
        <container key="box"><boolean key="open" value="true"/></container>"#;
    let cases = [
        (r#"eventually go(who: "012", who.age: 30, tags: [a, 2], box.open: true)"#, "holds"),
        ("forall X. never go(who: X, n: X)", "holds"),
    ];
    expect("a.xes", &xes(&[("k", &[("go", 1, more)])]), &cases);
}

#[test]
fn xes_events_of_one_stamp_have_an_order() {
    let first = "always (pay => once check)";
    let cases = [
        (first, "holds ! each_record"),
        (&format!("read (each_record: true); {first}"), "fails"),
        (&format!("read (each_record: false); {first}"), "holds"),
        ("eventually pay", "holds"),
    ];
    expect("a.xes", &xes(&[("k", &[("pay", 1, ""), ("check", 1, "")])]), &cases);
}

#[test]
fn an_xml_element_with_an_attribute_keeps_its_value() {
    let log = r#"<log><e t="1"><x>1</x><i>a</i><i>b</i></e><e t="2"><x unit="g">5</x><i>c</i><i n="1">d</i></e></log>"#;
    let cases = [("eventually row(x: 5, x.unit: g, x.text: 5)", "holds"), ("eventually row(i: [c, d])", "holds")];
    expect("a.xml", log, &cases);
}

#[test]
fn every_orient_of_pandas_gives_the_rows_and_their_index() {
    for log in [
        r#"{"x": {"10": "a", "30": "b"}, "y": {"10": 1, "30": null}}"#,
        r#"{"x": {"10": "a", "30": "b"}}"#,
        r#"{"10": {"x": "a"}, "30": {"x": "b"}}"#,
        r#"{"columns": ["x", "y"], "index": [10, 30], "data": [["a", 1], ["b", null]]}"#,
        r#"{"name": "x", "index": [10, 30], "data": ["a", "b"]}"#,
        r#"{"schema": {"fields": [{"name": "index"}, {"name": "x"}]}, "data": [{"index": 10, "x": "a"}, {"index": 30, "x": "b"}]}"#,
    ] {
        assert_eq!(found(&read("a.json", log, "")), "0=a 1=b", "{log}");
        assert_eq!(found(&read("a.json", log, "time: index")), "10=a 30=b", "{log}");
    }
    assert_eq!(found(&read("a.json", r#"{"t": {"ann": 4, "bob": 6}, "x": {"ann": "a", "bob": "b"}}"#, "")), "4=a 6=b");
    expect("a.json", r#"[[1, "a"], [2, "b"]]"#, &[("read (time: '0', type: '1'); always (a => next b)", "holds")]);
}

#[test]
fn a_row_without_values_is_a_point_where_rows_are_numbered() {
    assert_eq!(found(&read("a.csv", "x,y\na,0\n,\n\n,\nb,1\n", "")), "0=a 3=b");
    assert_eq!(found(&read("a.csv", "x\na\n\"\"\n\nb\n", "")), "0=a 2=b");
    let cases = [
        ("always (a => next b)", "fails ! every cell missing"),
        ("read (time: position); always (a => next b)", "fails"),
        ("read (skip_broken: true); always (a => next b)", "holds"),
    ];
    expect("a.csv", "a,b\n1,0\n,\n,\n0,1\n", &cases);
    let timed = read("a.csv", "t,x\n1,a\n,\n2,b\n", "");
    assert_eq!(found(&timed), "1=a 2=b");
    assert_eq!(timed.traces[0].notes, ["rows with every cell missing were passed over"]);
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let swallowed = refusal("a.csv", "t,x,y\n1,\"hello,1\n2,bye,5\n3,\"so\" he said,1\n", "");
    assert!(swallowed.starts_with("2: this quote makes one row of 3 lines"), "{swallowed}");
    expect("a.csv", "t,x,y\n1,\"hello,1\n2,bye,5\n3,so\",1\n", &[("never row(y: 5)", "holds ! look like rows")]);
    expect("a.csv", "t,x,y\n1,\"Hi, you\nBye, now\",1\n", &[("never row(y: 5)", "holds")]);
}

#[test]
fn r_s_tables_have_their_row_names_as_the_index() {
    for log in [
        "\"time\" \"x\"\n\"1\" 4 \"a b\"\n\"2\" 6 \"c\"\n",
        "\"time\"\t\"x\"\n\"1\"\t4\t\"a b\"\n\"2\"\t6\t\"c\"\n",
        "\"time\",\"x\"\n\"ann\",4,\"a b\"\n\"bob\",6,\"c\"\n",
        "time\tx\n1\t4\ta b\n2\t6\tc\n",
    ] {
        assert_eq!(found(&read("a.txt", log, "")), "4=a b 6=c", "{log}");
    }
    // These are decimal commas that lack their quotes.
    assert!(refusal("a.csv", "t,x\n1,5,5\n2,6,5\n", "").contains("no header"));
}

#[test]
fn half_of_a_surrogate_pair_is_replaced() {
    let line = r#"{"x": "a\ud83d \ud83d\ude00 \\ud83d \uDE00"}"#;
    for name in ["a.json", "a.jsonl"] {
        assert_eq!(found(&read(name, format!("{line}\n"), "")), "0=a\u{fffd} \u{1f600} \\ud83d \u{fffd}");
    }
}

#[test]
fn behavior_space_s_spreadsheet_is_told_from_its_table() {
    let log =
        "\"BehaviorSpace results\"\n\"[run number]\",\"1\",\"1\"\n\"[all run data]\",\"[step]\",\"x\"\n,\"0\",\"5\"\n";
    assert!(refusal("a.csv", log, "").contains("table output"));
}

#[test]
fn a_zstd_frame_may_have_a_long_window() {
    let mut packed = zstd(b"t,x\n1,a\n");
    assert_eq!(packed[4] & 0x20, 0, "the frame has a byte that gives its window");
    // The window is 2^(10 + the top five bits), here 2^27 as with `--long`.
    packed[5] = 17 << 3;
    assert_eq!(found(&read("a.csv.ZST", packed, "")), "1=a");
}

#[test]
fn records_before_a_long_list_do_not_hide_those_late_in_it() {
    let rounds = r#"{"pad": "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "events": []},"#.repeat(25_000);
    let log = format!(
        r#"{{"setup": [{{"events": [{{"t": 0, "x": "a"}}]}}], "rounds": [{rounds} {{"events": [{{"t": 5, "x": "b"}}]}}]}}"#
    );
    assert_eq!(found(&read("a.json", log, r#"at: "*.*.events.*""#)), "0=a 5=b");
}

#[test]
fn xml_with_several_roots_is_read_whole_or_refused() {
    assert_eq!(found(&read("a.xml", r#"<e t="1" x="a"/><e t="2" x="b"/>"#, "")), "1=a 2=b");
    let same = r#"<log><e t="1" x="a"/></log><log><e t="2" x="b"/></log>"#;
    let unlike = r#"<day><e t="1" x="a"/></day><night><e t="2" x="b"/></night>"#;
    for log in [same, unlike] {
        assert!(refusal("a.xml", log, "").contains("several root elements"), "{log}");
        assert_eq!(found(&read("a.xml", log, r#"at: "e""#)), "1=a 2=b", "{log}");
    }
}

#[test]
fn each_of_several_json_objects_is_one_record_whatever_its_keys() {
    let object = "{\n\"p1\": {\"hp\": 5},\n\"p2\": {\"hp\": 4}\n}\n";
    expect("a.json", &object.repeat(2), &[("always row(p1.hp: 5, p2.hp: 4)", "holds")]);
}

#[test]
fn records_of_one_stamp_go_by_the_numbers_that_their_order_fields_spell() {
    let report = read("a.csv", "t,seq,x\n1,10,c\n1,end,d\n1,09,b\n1,08,a\n", "order: seq, each_record: true");
    assert_eq!(found(&report), "1=a 1=b 1=c 1=d");
}

#[test]
fn a_broken_quote_is_not_skipped_with_the_records_that_it_takes_in() {
    let logs = [
        ("a.csv", "t,x,say\n1,a,hi\n2,b,\"oops\n3,c,x\n4,d,y\n"),
        ("a.csv", "t,x,say\n1,a,hi\n2,b,\"oops\n3,c,x\n4,d,\"y\" z\n5,e,v\n"),
        ("a.monpoly", "@1 a()\n@2 b(\"oops)\n@3 c()\n"),
    ];
    for (name, log) in logs {
        let refusal = refusal(name, log, "skip_broken: true");
        assert!(refusal.starts_with(['2', '3']) && !refusal.contains("--skip-broken"), "{refusal}");
    }
    assert_eq!(found(&read("a.csv", "t,x,say\n1,a,hi\n2,b,\"cut\noff", "skip_broken: true")), "1=a");
}

#[test]
fn a_header_that_is_short_of_a_cell_is_not_taken_for_a_title_unsaid() {
    let rows = "who,type,say\nbob,talk,y\ncy,talk,z\n";
    let cases = [("never brawl", "holds ! may be the header"), ("read (header: 2); never brawl", "holds")];
    expect("a.csv", &format!("name,kind\n{rows}"), &cases);
    for title in ["Results\n", "Run,7\n", "name,kind\n\n"] {
        expect("a.csv", &format!("{title}{rows}"), &[("never brawl", "holds")]);
    }
}

#[test]
fn a_nan_is_warned_of_in_a_python_dict_and_among_codes() {
    let dicts = "t,s\n1,{'hp': 1}\n2,{'hp': nan}\n";
    expect("a.csv", dicts, &[("read (json: s); never row(s.hp < 0)", "holds ! NaN")]);
    expect("a.csv", "t,hp\n1,007\n2,NaN\n", &[("never row(hp < 0)", "holds ! NaN")]);
}

#[test]
fn an_object_can_tell_records_and_runs_apart() {
    let log = "{\"t\": 1, \"who\": {\"id\": 1}}\n{\"t\": 2, \"who\": {\"id\": 2}}\n";
    let cases = [
        ("read (hold: who); always row(who.id: 1)", "holds"),
        ("read (split: who); eventually row(who.id: 1)", "holds fails"),
    ];
    expect("a.jsonl", log, &cases);
}

#[test]
fn a_numeral_meets_the_number_of_an_equation_and_is_warned_of_under_a_sort() {
    let log = "{\"t\": 1, \"type\": \"e\", \"c\": \"007\"}\n{\"t\": 2, \"type\": \"g\", \"c\": 7}\n";
    let cases = [
        ("forall X. never ((X = 7 | X = 8) & e(c: X))", "fails"),
        ("forall X: {7}. never (e(c: X) | g(c: 9))", "holds ! as the log spells them"),
        ("forall X: 1..9. never (e(c: X) | g(c: 9))", "holds ! as the log spells them"),
        ("forall X: {'007'}. never (e(c: X) | g(c: 9))", "fails"),
        ("forall X: {8}. never (e(c: X) | g(c: 9))", "holds"),
    ];
    expect("a.jsonl", log, &cases);
}
