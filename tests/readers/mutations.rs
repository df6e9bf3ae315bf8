//! Damaged input is read, or refused with a message. It never causes a panic.

use crate::support::{gzip, seeded, utf16, zstd};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use tracecheck::{Reader, Spec};

const CSV: &str = "title\nt;type;x\n13/01/2024 10:00;a;1,5\n2024-01-14;\"b\"\"\né\";-2e3\n";
const STATEMENTS: &str = r#"read e (at: "a.{k}.*", pairs: r(n, v), none: [-1, "é"], dates: "%Y") const N = 2.5h
sort S = {a, 'b c'} define d(X) = p(X) since[0,N) !q(x >= -1) # why
property P "é": ∀ X: S, t: time. d(X) @ t ->>[0,1,1,2] count(Y where r(Y, [X])) > 1 interlevel P <= P"#;

/// The name of a file, the statement that reads it, and its content.
fn samples() -> Vec<(&'static str, &'static str, Vec<u8>)> {
    let nested = r#"{"a": {"7": [{"t": 1, "r": [{"n": "é\u00e9", "v": [1.5, NaN]}]}, {"t": 2e0, "r": []}]}}"#;
    vec![
        ("a.csv", "", CSV.into()),
        ("a.csv", "", "date,time,x\n2024-01-02,1:00,0.50\r\n2024-01-03,2:00,é\n".into()),
        ("a.csv", "", utf16(CSV, u16::to_le_bytes)),
        ("a.gz", "", gzip(CSV.as_bytes())),
        ("a.zst", "", zstd(CSV.as_bytes())),
        ("a.jsonl", "", "{\"t\":1,\"x\":\"é\",\"y\":{\"z\":[true]}}\n{\"t\":-2.5,\"x\":null}\n".into()),
        ("a.json", r#"read (at: "a.{k}.*", pairs: r(n, v), split: k)"#, nested.into()),
        ("a.json", "", r#"{"t": [1, 2], "x": ["é", null]}"#.into()),
        ("a.xml", "", "<?xml version='1.0'?><l><e t='1'>é&amp;<x/></e><e t='2'><![CDATA[a]]></e></l>".into()),
        ("a.xes", "", "<log><trace><event><date key='time' value='2024-01-02'/></event></trace></log>".into()),
        ("a.log", r#"read (pattern: "(?<t>\S+) (?<x>.*)")"#, "2024-01 é\n2024-02-03T04:05:06Z 7\n".into()),
        ("a.monpoly", "", "@1 p(a,\"é\\\"\") (1,2); # c\n@2.5 q\n".into()),
        ("a.trace", "", "version 1\nclock 0..9 step 0.5\n1..2 !p(é, [1, f('a')])\n3 q(x: -1e2)\n".into()),
    ]
}

/// Each replaces a few bytes, or none, by a piece that some parser cares for.
type Edits = Vec<(Index, usize, Vec<u8>)>;

fn edits() -> impl Strategy<Value = Edits> {
    let marks = "[\\]\\[{}()<>\"'\\\\,;:.@#&=é\r\n\t 0-]{0,2}|9{18,40}|e-?99".prop_map(String::into_bytes);
    let piece = prop_oneof![4 => marks, 1 => prop::collection::vec(any::<u8>(), 1..3)];
    prop::collection::vec((any::<Index>(), 0..4usize, piece), 1..4)
}

fn edited(mut bytes: Vec<u8>, edits: Edits) -> Vec<u8> {
    for (at, length, piece) in edits {
        let start = at.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), piece);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_damaged_log_is_read_or_refused((name, statement, log) in select(samples()), edits in edits(), skip: bool) {
        let spec = Spec::parse(&format!("{statement} property P: true")).unwrap();
        match Reader::new().skip_broken(skip).for_spec(&spec).parse(name, edited(log, edits)) {
            Ok(traces) => prop_assert!(!traces.is_empty() && traces.iter().all(|trace| trace.points() > 0)),
            Err(error) => prop_assert!(error.to_string().contains(name), "{error}"),
        }
    }

    #[test]
    fn damaged_statements_are_refused_with_a_place(edits in edits()) {
        // The relation is a cycle, so nearly every mutant is refused, and only after all the rest has been looked at.
        if let Err(error) = Spec::parse(&String::from_utf8_lossy(&edited(STATEMENTS.into(), edits))) {
            prop_assert!(error.to_string().contains("error: ") && error.diagnostics().iter().all(|fault| fault.place.is_some()), "{error}");
        }
    }
}
