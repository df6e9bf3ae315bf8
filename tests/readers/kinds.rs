//! Kinds of value: codes that look like numbers, marks for missing values, floats, dates, and JSON inside a text.

use crate::support::{expect, found, gzip, read, refusal};

const UNIQUE: &str = "forall I. always (row(id: I) => !previous once row(id: I))";

fn json_lines(field: &str, values: &[&str]) -> String {
    values.iter().map(|value| format!("{{\"{field}\": {value}}}\n")).collect()
}

#[test]
fn a_typed_string_keeps_its_spelling() {
    let ids = [r#""007""#, r#""7""#, r#""1.10""#, r#""1.1""#, r#""0e12""#, r#""0e34""#, r#""1e3""#, r#""1000""#];
    expect("a.jsonl", &json_lines("id", &ids), &[(UNIQUE, "holds")]);
    assert_eq!(found(&read("a.jsonl", json_lines("x", &ids[..3]), "")), "0=007 1=7 2=1.10");
    let cases = [
        (r#"count(t: time where row(id: "007") @ t) = 1"#, "holds"),
        (r#"count(t: time where row(id: "7") @ t) = 1"#, "holds"),
        ("count(t: time where row(id: 7) @ t) = 2", "holds"),
        (r#"never row(id: "07")"#, "holds"),
    ];
    expect("a.jsonl", &json_lines("id", &ids), &cases);
}

#[test]
fn a_numeral_stands_for_its_number_in_whatever_way_it_is_asked() {
    let log = "{\"t\":1,\"price\":\"1.10\",\"n\":\"02\"}\n{\"t\":2,\"price\":\"10.50\",\"n\":\"03\",\"paid\":1.1}\n";
    for formula in [
        "eventually row(price: 1.1)",
        "eventually row(price > 9)",
        "eventually row(price in [1.1, 4])",
        "eventually row(n in [2])",
        "never row(price != 1.1, t: 1)",
        "eventually exists P. row(price: P) & P = 1.1",
        "eventually exists P. P = 1 + 0.1 & row(price: P)",
        "eventually exists P. row(price: P) & 1.1 in [P]",
        "eventually exists P. row(price: P) & P + 1 = 2.1",
        "eventually exists N. row(n: N) & next row(n: N + 1)",
        "eventually exists N: 1..2. row(n: N)",
        "eventually exists P, Q. row(price: P) & previous row(price: Q) & Q < P",
        "eventually exists P. row(price: P) & P = max(Q for Q where once row(price: Q)) & P > 2",
        "sum(P for P, t: time where row(price: P) @ t) = 11.6",
        "max(P for P, t: time where row(price: P) @ t) = 10.5",
        "never exists P. row(paid: P) & once row(price: P)",
    ] {
        expect("a.jsonl", log, &[(formula, "holds")]);
    }
}

#[test]
fn long_ids_stay_apart_and_large_numbers_stay_numbers() {
    let ids = ["100927429609276267518924650102349871001", "100927429609276267518924650102349871002"];
    let cases = [(UNIQUE, "holds"), ("always row(id > 1e38)", "holds")];
    expect("a.jsonl", &json_lines("id", &ids), &cases);
    expect("a.csv", &format!("id\n{}\n", ids.join("\n")), &cases);
    expect("a.csv", "x\n1e300\n25e299\n", &[("always row(x > 100)", "holds"), ("eventually row(x: 1e300)", "holds")]);
}

#[test]
fn a_float_with_an_exponent_and_many_digits_is_that_float() {
    let float = "2.999999999999999889e-01";
    assert_eq!(found(&read("a.csv", format!("x\n{float}\n"), "")), "0=0.3");
    assert_eq!(found(&read("a.jsonl", json_lines("x", &[float]), "")), "0=0.3");
    assert_eq!(found(&read("a.csv", "x\n0.2999999999999999889\n", "")), "0=0.2999999999999999889");
}

#[test]
fn one_late_cell_decides_for_the_whole_column() {
    let table = |first: &str, last: &str| {
        let rows: String = (1000..31_000).map(|id| format!("{id},x\n")).collect();
        format!("id,y\n{first}{rows}{last}")
    };
    let small = "forall I. always (row(id: I) & (I < 1000 | I = 1000) => !previous once row(id: I))";
    for (first, last, verdict) in [
        ("1.10,x\n1.1,x\n", "007,x\n", "holds"),
        ("1.10,x\n1.1,x\n", "7,x\n", "fails"),
        ("1e3,x\n", "3f2a,x\n", "holds ! uses the text"),
        ("1e3,x\n", "", "fails"),
    ] {
        expect("a.csv", &table(first, last), &[(small, verdict)]);
    }
    assert_eq!(found(&read("a.csv.gz", gzip(b"x\n1.50\n01\n"), "")), "0=1.50 1=01");
    let rows: String = (0..30_000).map(|time| format!("{time};7\n")).collect();
    assert!(
        refusal("a.csv", format!("t;x\n{rows}30000;1.250\n30001;2,5\n"), "").starts_with("30002: the point in `1.250`")
    );
}

#[test]
fn marks_among_numbers_are_missing() {
    let cases = [
        ("never max(G for W, G where row(who: W, gold: G)) > 100", "fails"),
        ("never row(who: bob, gold: _)", "holds"),
        ("never row(gold: NA)", "holds ! missing value"),
        ("read (text: gold); never row(gold: NA)", "fails"),
    ];
    expect("a.csv", "t,who,gold\n1,ann,500\n1,bob,NA\n", &cases);
    expect("a.csv", "t,who,gold\n1,ann,500\n1,bob,#N/A\n", &cases[..2]);
    expect("a.json", r#"[{"t":1,"who":"ann","gold":500},{"t":1,"who":"bob","gold":"NA"}]"#, &cases);
    expect("a.csv", "t,land\n1,ZA\n2,NA\n", &[("never row(land: NA)", "fails")]);
    expect("a.csv", "t,who,gold\n1,ann,500\n1,bob,lots\n", &[(cases[0].0, "holds ! \"lots\"")]);
}

#[test]
fn a_dash_is_no_number() {
    assert_eq!(found(&read("a.csv", "x\n-\n-.\n-0\n", "")), "0=- 1=-. 2=0");
}

#[test]
fn declared_texts_are_texts_whatever_they_look_like() {
    let cases = [
        (&*format!("read (text: id); {UNIQUE}"), "holds"),
        (r#"read (text: id); eventually row(id: "10")"#, "holds"),
        (r#"read (text: id); eventually row(id in ["true", "x"])"#, "holds"),
        (r#"read (text: id); forall I: {"1.10", "9"}. eventually row(id: I)"#, "holds"),
        (r#"read (text: id); eventually (row(id: "10") & row(id < "9"))"#, "holds"),
        (&format!("read (text: ids); {UNIQUE}"), "fails ! did you mean `id`"),
    ];
    let ids = ["1.10", "1.1", "10", "9", "true", "NaN"];
    expect("a.csv", &format!("id\n{}\n", ids.join("\n")), &cases);
    expect("a.jsonl", &json_lines("id", &ids), &cases);
    assert_eq!(found(&read("a.log", "1.10\n", r#"pattern: "(?<x>.+)", text: x"#)), "0=1.10");
}

#[test]
fn the_pattern_of_a_text_test_is_a_text() {
    let test = |test: &str| format!("eventually exists T. row(text: T) & {test}");
    let cases = [
        (&*test(r#"contains(T, "007")"#), "fails"),
        (&test(r#"contains(T, "TRUE")"#), "holds"),
        (&test(r#"matches(T, "7.0")"#), "fails"),
        (&test(r#"matches(T, "1e1")"#), "fails"),
    ];
    expect("a.csv", "text\nroom 7 or 10 is TRUE\n", &cases);
}

#[test]
fn json_inside_a_text_is_read_when_asked_for() {
    let table = "t,args,pos\n1,\"{'to': \"\"o'e\"\", 3: None, 'ok': True, 'n': np.int64(4), 's': 'a\\x41(\"\"'}\",\"(61, 2,)\"\n2,,[]\n";
    let cases = [
        ("read (json: args); eventually row(args.to: \"o'e\", args.ok: true, args.n: 4, args.s: 'aA(\"')", "holds"),
        ("never row(args.n: 4)", "holds ! json: args"),
        ("read (json: pos); forall L. never (row(pos: L) & 61 in L)", "fails"),
        ("read (json: pos); never row(pos.1: 2)", "fails"),
        ("forall L. never (row(pos: L) & 61 in L)", "holds ! json"),
        ("forall X. never row(pos: [X, _])", "holds ! json"),
    ];
    expect("a.csv", table, &cases);
    let lines = r#"{"call": {"args": "{\"to\": \"ida\"}"}, "top": "[1]"}"#.to_owned() + "\n";
    expect("a.jsonl", &lines, &[("read (json: [call.args, top]); never row(call.args.to: ida, top.0: 1)", "fails")]);
    assert!(refusal("a.csv", "x\n[1]\n[1 2]\n", "json: x").starts_with("3: `x` should hold JSON"));
}

#[test]
fn other_times_become_stamps_when_asked_for() {
    let quick = "forall S. always (row(start: S) => now - S <= 1h)";
    let log = "start,time\n01/07/2021 09:00,01/07/2021 09:10\nNA,01/07/2021 09:20\n13/07/2021 09:30,13/07/2021 10:20\n";
    let later = "forall S, E. always (row(start: S, time: E) => S <= E)";
    let cases = [
        (quick, "fails ! times: start"),
        (&format!("read (times: start); {quick}"), "holds"),
        (later, "holds ! times: start"),
    ];
    expect("a.csv", log, &cases);
    let slow = "forall S, E. always (row(start: S, end: E) => E - S >= 1s)";
    let cases = [
        (&*format!("read (time: start, dates: milliseconds); {slow}"), "holds ! times: end"),
        (&format!("read (time: start, dates: milliseconds, times: end); {slow}"), "fails ! times: start"),
        (&format!("read (time: start, dates: milliseconds, times: [start, end]); {slow}"), "fails"),
        (
            "read (time: start, dates: milliseconds); forall S, E. always (row(start: S, end: E) => E - S = 240)",
            "holds",
        ),
    ];
    expect("a.csv", "start,end\n1790000000000,1790000000240\n", &cases);
    assert!(refusal("a.csv", "t,x\n2024-01-01,soon\n", "times: x").starts_with("2: `x` holds soon"));
}

#[test]
fn float_noise_in_stamps_is_rounded_away() {
    let log = |stamps: &[String]| {
        stamps
            .iter()
            .zip(0..)
            .fold("time,a,b\n".to_owned(), |log, (time, n)| log + &format!("{time},{},{}\n", 1 - n % 2, n % 2))
    };
    let doubles: Vec<String> =
        std::iter::successors(Some(0.0f64), |time| Some(time + 0.1)).take(2000).map(|time| time.to_string()).collect();
    let singles: Vec<String> = (0..20u8).map(|step| f64::from(f32::from(step) / 10.0).to_string()).collect();
    for stamps in [doubles, singles] {
        expect("a.csv", &log(&stamps), &[("a ->> b", "holds")]);
    }
    assert_eq!(found(&read("a.csv", "t,x\n0.5,a\n0.7316254981273465,b\n", "")), "0.5=a 0.7316254981273465=b");
    expect("a.csv", "t,a,b\n0.3,1,0\n0.30000000000000004,0,1\n", &[("always (a => b)", "holds ! each_record")]);
}

#[test]
fn the_dates_of_servers_are_read() {
    for date in [
        "10/Oct/2000:13:55:36 -0700",
        "[10/Oct/2000:20:55:36 +0000]",
        "Tue, 10 Oct 2000 22:55:36 +0200",
        "Tue, 10 Oct 2000 20:55:36 GMT",
        "Tue Oct 10 20:55:36 2000",
    ] {
        assert_eq!(found(&read("a.csv", format!("time,x\n\"{date}\",a\n"), "")), "971211336=a", "{date}");
    }
}

#[test]
fn dates_of_different_forms_are_not_ordered_as_texts_unsaid() {
    let log = "t,due\n1,2024-01-01 18:00:00\n2,NaT\n";
    let cases = [
        ("never row(due > \"2024-01-01T12:00\")", "holds ! times: due"),
        ("read (times: due); never row(due > \"2024-01-01T12:00\")", "fails"),
        ("read (times: due); forall D. never (row(due: D) & D > \"2024-01-01T12:00\")", "fails"),
        ("never row(due > \"2024-01-02\")", "holds"),
    ];
    expect("a.csv", log, &cases);
    let log = "t,due,done\n1,2024-01-01T12:00:00+02:00,2024-01-01T11:00:00Z\n";
    expect("a.csv", log, &[("forall A, B. never (row(due: A, done: B) & B > A)", "holds ! times")]);
}

#[test]
fn other_marks_of_a_missing_number() {
    expect("a.csv", "t,x\n1,None\n2,-nan\n3,4\n", &[("always (row(x: _) => row(x: 4))", "holds")]);
}

#[test]
fn numpy_s_table_is_read_and_python_s_log_is_no_table() {
    expect("a.txt", "# t x\n0.000000000000000000e+00 1.5e+00\n1.0e+00 2.5e+00\n", &[("row(x: 2.5) @ 1", "holds")]);
    for log in
        ["ERROR:app:boom\nINFO:app:fine\n", "2024-01-01 12:00:00,123 ERROR boom\n2024-01-01 12:00:01,004 INFO ok\n"]
    {
        assert!(crate::support::refusal("a.log", log, "").contains("pattern"), "{log}");
    }
}
