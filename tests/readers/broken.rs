//! Bad input is refused with its place and cause, or passed over and counted.

use crate::support::{found, gzip, read, refusal, zstd};

const PATTERN: &str = r#"pattern: "^(?<t>\d+) (?<x>\w+)$""#;

#[test]
fn a_broken_line_is_an_error_unless_it_is_skipped_and_counted() {
    for (name, log, options, values) in [
        ("a.csv", "t,x,y\n1,a,0\n2,b", "", "1=a"),
        ("a.csv", "t,x\n1,a\n2,b,c\n3,d\n", "", "1=a 3=d"),
        ("a.csv", "t,x\n1,a\n2,\"b", "", "1=a"),
        ("a.csv", "t,x\n1,a\nsoon,b\n3,c\n", "", "1=a 3=c"),
        ("a.jsonl", "{\"t\":1,\"x\":1}\n\n{\"t\":2,\"x\":", "", "1=1"),
        ("a.jsonl", "{\"t\":1,\"x\":1}\n\n{\"x\":2}\n", "", "1=1"),
        ("a.json", "{\n\"t\":1,\"x\":1}\n{\"t\":2,", "", "1=1"),
        ("a.log", "1 a\n2 b\n3\n", PATTERN, "1=a 2=b"),
        ("a.log", "@1 p(a)\n@2 p(b)\n@3 p(c", "", ""),
        ("a.trace", "1 p(x: a)\n2 p(x: b)\n3 p(x:", "", "1=a 2=b"),
    ] {
        let message = refusal(name, log, options);
        assert!(message.starts_with("3: "), "{log}: {message}");
        let report = read(name, log, format!("{options}, skip_broken: true").trim_start_matches(", "));
        assert_eq!((found(&report).as_str(), report.traces[0].skipped_lines), (values, 1), "{log}");
    }
}

#[test]
fn what_bears_on_a_whole_file_is_never_skipped() {
    for (name, log, cause) in [
        ("a.trace", "version 2\n1 p\n", "1: this tracecheck reads traces up to format version 1"),
        ("a.trace", "1 p\n  clock 0..x\n", "2: expected the end of the span"),
        ("a.trace", "Clock 0..9\n1 p\n", "1: expected a time"),
        ("a.trace", "clock 0..9 step 1 2\n1 p\n", "1: expected the end of the line"),
        ("a.csv", "t,x,x\n1,2,3\n", "the field `x` twice"),
        ("a.csv", "1,2\n3,4\n", "no header"),
        ("a.txt", "t x\n1 2\n", "delimiter"),
        ("a.json", "[{\"t\": 1},\n{\"t\":", "cut off"),
        ("a.json", r#"{"a": [{"t": 1}], "b": [{"t": 2}]}"#, "`a.*` (1), `b.*` (1)"),
        ("a.xml", "<log><e t='1'/>", "never closed"),
    ] {
        let message = refusal(name, log, "skip_broken: true");
        assert!(message.contains(cause), "{log}: {message}");
    }
}

#[test]
fn nothing_passes_by_being_empty() {
    let of_any_format = ["a.csv", "a.json", "a.jsonl", "a.xml", "a.trace", "a.log"].map(|name| (name, ""));
    let json = ["[]", "{}", r#"{"seed": 1, "events": []}"#].map(|log| ("a.json", log));
    let xml = ["<log/>", "<log version='1'><events/></log>", "crashed"].map(|log| ("a.xml", log));
    for (name, log) in of_any_format.into_iter().chain(json).chain(xml) {
        let message = refusal(name, log, "");
        assert!(message.contains("no time point") || message.contains("no records"), "{name} {log}: {message}");
    }
}

#[test]
fn a_point_among_decimal_commas_is_not_guessed() {
    for log in ["t;x\n1;2,5\n2;1.250\n", "t\tx\n1\t2,5\n2\t1.250\n"] {
        assert!(refusal("a.csv", log, "").starts_with("3: the point in `1.250`"), "{log}");
    }
}

#[test]
fn a_last_value_that_may_be_cut_off_is_noted() {
    for (name, log, options) in [("a.csv", "t,x\n1,12", ""), ("a.log", "1 12", PATTERN)] {
        assert_eq!(read(name, log, options).traces[0].notes, ["the last line has no line end, so it may be cut off"]);
        assert_eq!(read(name, format!("{log}\n"), options).traces[0].notes, [""; 0]);
    }
}

#[test]
fn a_compressed_file_that_is_cut_off_is_refused() {
    for packed in [gzip(b"t,x\n1,a\n"), zstd(b"t,x\n1,a\n")] {
        assert!(refusal("a.csv", &packed[..packed.len() - 6], "").contains("damaged or cut off"));
    }
}
