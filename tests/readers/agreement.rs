//! One table means the same in every format, and a fast path reads what the general parser reads.

use crate::support::{EVERY_X, attempt, check, found, gzip, seeded, utf16, zstd};
use proptest::prelude::*;

/// A stamp and the value of `x`, which is missing if it is empty. The value is written as reports show it.
type Row = (usize, String);

fn value() -> impl Strategy<Value = String> {
    prop_oneof![
        "-?[1-9][0-9]{0,19}",
        "-?(0|[1-9][0-9]{0,9})\\.([0-9]{0,1}|[0-9]{3,12})[1-9]",
        "[a-eé夜]([a-e0-9 ,;\"'<&\\\\]{0,20}[a-e])?",
        "true|false|0|",
    ]
}

/// The stamps are distinct and out of order.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    let numbered = |values: Vec<String>| values.into_iter().enumerate().collect::<Vec<Row>>();
    prop::collection::vec(value(), 2..9).prop_map(numbered).prop_shuffle()
}

fn is_text(value: &str) -> bool {
    value.starts_with(char::is_alphabetic) && value != "true" && value != "false"
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

fn cell(value: &str) -> String {
    if value.contains([',', ';', '"']) { quoted(value) } else { value.into() }
}

fn json(value: &str) -> String {
    match value {
        "" => "null".into(),
        _ if is_text(value) => serde_json::to_string(value).unwrap(),
        _ => value.into(),
    }
}

fn each(rows: &[Row], write: impl Fn(usize, &str) -> String) -> Vec<String> {
    rows.iter().map(|(stamp, value)| write(*stamp, value)).collect()
}

/// The name of a file, its content, and the statement that it needs.
fn renderings(rows: &[Row]) -> Vec<(&'static str, Vec<u8>, &'static str)> {
    let lines = |head: &str, write: &dyn Fn(usize, &str) -> String| format!("{head}{}\n", each(rows, write).join("\n"));
    let object = |t, x: &str| format!(r#"{{"t": {t}, "x": {}}}"#, json(x));
    let markup = |x: &str| x.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
    let with_comma = |x: &str| if is_text(x) { cell(x) } else { x.replace('.', ",") };
    let field = |x: &str| if x.is_empty() { "y: 0".into() } else { format!("x: {}", json(x)) };
    let xes =
        |t, x: &str| format!(r#"<event><int key="t" value="{t}"/><string key="x" value="{}"/></event>"#, markup(x));
    let csv = lines("t,x\n", &|t, x| format!("{t},{}", cell(x)));
    vec![
        ("a.csv", csv.replace('\n', "\r\n").into(), ""),
        ("a.csv", lines("A title\n\nt;x\n", &|t, x| format!("{t};{}", with_comma(x))).into(), ""),
        ("a.tsv", lines("x\tt\n", &|t, x| format!("{}\t{t}", cell(x))).into(), ""),
        ("a.csv", utf16(&csv, u16::to_le_bytes), ""),
        ("a.gz", gzip(csv.as_bytes()), ""),
        ("a.zst", zstd(lines("", &object).as_bytes()), ""),
        ("a.json", format!("[{}]", each(rows, object).join(",")).into(), ""),
        ("a.xml", (lines("<log>", &|t, x| format!(r#"<e t="{t}" x="{}"/>"#, markup(x))) + "</log>").into(), ""),
        ("a.xes", (lines("<log><trace>", &xes) + "</trace></log>").into(), ""),
        ("a.log", lines("", &|t, x| format!("{t}:{x}")).into(), r#"read (pattern: "^(?<t>\d+):(?<x>.*)")"#),
        ("a.trace", lines("", &|t, x| format!("{t} e({})", field(x))).into(), ""),
    ]
}

/// Enough rows, with [`padding`], for three chunks.
const LONG: usize = 450;

/// An unread field of uneven length, so that the borders of chunks fall anywhere in a row.
fn padding(row: usize, shift: usize) -> String {
    "p".repeat(400 + (row * 7 + shift) % 200)
}

/// A log for the fast path, and the same for the general parser, in both formats.
fn fast_and_general(values: &[String], shift: usize) -> [(&'static str, String); 4] {
    let log = |head: &str, write: &dyn Fn(usize, &str, String) -> String| {
        let rows = values.iter().cycle().take(LONG).enumerate();
        rows.fold(head.to_owned(), |log, (t, x)| log + &write(t, x, padding(t, shift)) + "\n")
    };
    [
        ("a.csv", log("t,x,p\n", &|t, x, p| format!("{t},{x},{p}"))),
        ("a.csv", log("t,x,p\n", &|t, x, p| format!("\"{t}\",{},\"\n{p}\"", quoted(x)))),
        ("a.jsonl", log("", &|t, x, p| format!(r#"{{"t":{t},"x":{},"p":"{p}"}}"#, odd_json(x)))),
        ("a.jsonl", log("", &|t, x, p| format!(r#"{{"\u0074":{t},"\u0078":{},"\u0070":"{p}"}}"#, odd_json(x)))),
    ]
}

/// What is a JSON value stands bare, and all else in quotes.
fn odd_json(value: &str) -> String {
    if serde_json::from_str::<serde_json::Value>(value).is_ok() { value.into() } else { format!("\"{value}\"") }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_table_is_the_same_in_every_format(rows in rows()) {
        let mut present: Vec<Row> = rows.iter().filter(|(_, value)| !value.is_empty()).cloned().collect();
        present.sort();
        let expected = each(&present, |t, x| format!("{t}={x}")).join(" ");
        for (name, log, statement) in renderings(&rows) {
            let report = check(&[(name, &log)], &format!("{statement} {EVERY_X}"), 1);
            prop_assert_eq!(&found(&report), &expected, "{}: {}", name, String::from_utf8_lossy(&log));
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn fast_paths_agree_with_the_general_parsers(
        values in prop::collection::vec("-?[0-9]{1,20}(\\.[0-9]{0,19})?([eE]-?[0-9])?|[-+.0-9a é]{0,17}|true|null|NaN", LONG),
        shift in 0..200usize,
    ) {
        let logs = fast_and_general(&values, shift);
        for pair in logs.chunks(2) {
            let read = |log: usize, threads| found(&check(&pair[log..=log], EVERY_X, threads));
            let general = read(1, 1);
            prop_assert!(general.matches('=').count() > LONG / 4);
            for (log, threads) in [(0, 1), (0, 2), (1, 2)] {
                prop_assert_eq!(&read(log, threads), &general, "{} with {} threads", pair[0].0, threads);
            }
        }
    }
}

fn fact() -> impl Strategy<Value = String> {
    let argument = "-?[0-9]{1,19}(\\.[0-9]{1,3})?|[ab_][a-c_0-9.é]{0,18}|true|false|truer|f\\(a\\)|1e3|'a b'";
    let arguments = (prop::collection::vec(argument, 0..3), ", ?").prop_map(|(args, comma)| args.join(&comma));
    ("[0-9]{1,2}(\\.\\.1[0-9]{2})? {1,3}", "!q|p|p_2|true", arguments, "\r?").prop_map(
        |(time, name, arguments, end)| {
            if arguments.is_empty() { format!("{time}{name}{end}") } else { format!("{time}{name}({arguments}){end}") }
        },
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The fast path takes no line that starts with a space.
    #[test]
    fn plain_facts_agree_with_the_general_parser(facts in prop::collection::vec(fact(), 1..12)) {
        let read = |indent: &str| {
            let text: String = facts.iter().map(|fact| format!("{indent}{fact}\n")).collect();
            let traces = tracecheck::Reader::new().parse("a.trace", text);
            traces.map(|traces| traces[0].to_text()).map_err(|error| error.diagnostics()[0].message.clone())
        };
        prop_assert_eq!(read(""), read(" "));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Lines of digits with their marks in the same places, of which one may have a stray byte. A quote sends them all
    /// to the general parser.
    #[test]
    fn lines_of_digits_agree_with_the_general_parser(
        digits in prop::collection::vec("[0-9]{12}", 1..300),
        (width, end) in (0..10usize, "\r?\n"),
        stray in prop::option::of((any::<prop::sample::Index>(), "[-,. a/:]")),
    ) {
        let mut lines: Vec<String> = digits.iter().map(|digits| format!("1{},{}{end}", &digits[..2], &digits[2..2 + width])).collect();
        if let Some((line, byte)) = stray.filter(|_| width > 0) {
            line.get_mut(&mut lines).replace_range(4..5, &byte);
        }
        let read = |text: String| attempt(&[("a.csv", format!("t,x{end}{text}"))], EVERY_X, 1).map(|report| found(&report)).ok();
        prop_assert_eq!(read(lines.concat()), read(format!("\"{}\"{}", &lines[0][..3], &lines.concat()[3..])));
    }
}

#[test]
fn names_keep_their_meaning_when_a_thread_starts_a_new_table() {
    let rows = 300_000;
    let log: String = (0..rows).map(|t| format!("{t},n{t},n{}\n", t / 2)).collect();
    let halves = "property P: forall X. always (row(half: X) => once row(name: X))";
    let count = format!("property Q: count(X where eventually row(name: X)) = {rows}");
    let report = check(&[("a.csv", format!("t,name,half\n{log}"))], &format!("{halves} {count}"), 1);
    assert!(report.passed(), "{report}");
}

#[test]
fn a_fault_in_a_later_chunk_has_its_own_line() {
    for (name, log) in fast_and_general(&["1".into()], 0) {
        for threads in [1, 2] {
            let error = attempt(&[(name, format!("{log}7\n"))], EVERY_X, threads).unwrap_err();
            assert_eq!(error.diagnostics()[0].place.as_ref().unwrap().line, log.lines().count() as u64 + 1, "{name}");
        }
    }
}
