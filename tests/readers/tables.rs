//! Tables and text logs, as people and programs save them.

use crate::support::{check, found, gzip, read, utf16, zstd};

#[test]
fn a_table_gives_its_values_however_it_was_saved() {
    for (log, options, values) in [
        ("\u{feff}t,x\r\n1,a\r\n\r\n,\r\n2,b\r\n", "", "1=a 2=b"),
        ("t,x\r1,a\r2,b\r", "", "1=a 2=b"),
        ("sep=;\nt;x\n0,5;1,25\n2;1.250,5\n", "", "0.5=1.25 2=1250.5"),
        ("t\tx\n1\t2,5\n2\t1,250\n", "", "1=2.5 2=1.25"),
        ("t;x\n1;1.250\n", r#"decimal: ",""#, "1=1250"),
        ("t,x\n1,\"1,250\"\n", r#"decimal: ".""#, "1=1250"),
        ("t|x\n1|a\n", "", "1=a"),
        ("t x\n1 a\n", r#"delimiter: " ""#, "1=a"),
        ("Harvest of the year\n\nt,x,y\n1,a,0\n2,b,0\n", "", "1=a 2=b"),
        ("a,b\nt,x\n1,c\n", "header: 2", "1=c"),
        ("# t,x\n1.0e+00,2.5e+00\n", "", "1=2.5"),
        (",x\n7,a\n", "time: index", "7=a"),
        ("TIME,x\n\"3\",\"4.50\"\n", "", "3=4.5"),
        ("t,x\n1,True\n2,FALSE\n3,NaN\n4,\n", "", "1=true 2=false"),
        ("t,x\n1,-1\n2,NA\n3,0\n", "none: [-1, NA]", "3=0"),
        ("t,x\n1,\"a, \"\"b\"\"\nc\"\n", "", "1=a, \"b\"\nc"),
        ("t,x\n5,a\n1,b\n3,c\n", "", "1=b 3=c 5=a"),
        ("t,n,x\n1,2,a\n1,1,b\n", "order: n, each_record: true", "1=b 1=a"),
        ("t,x\n5,a\n1,b\n", "time: position", "0=a 1=b"),
    ] {
        assert_eq!(found(&read("a.csv", log, options)), values, "{log}");
    }
}

#[test]
fn behavior_space_has_a_trace_for_each_run() {
    let log = r#""BehaviorSpace results (NetLogo 6.4.0)","Table version 2.0"
"herd.nlogo"
"grazing"
"01/02/2024 10:00:00:000 +0100"
"min-pxcor","max-pxcor","min-pycor","max-pycor"
"-9","9","-9","9"
"[run number]","[step]","x"
"1","0","5"
"2","0","6"
"2","1","8"
"1","1","7"
"#;
    assert_eq!(found(&read("a.csv", log, "")), "0=5 1=7 | 0=6 1=8");
}

#[test]
fn encodings_and_compressions_are_undone() {
    let (head, body, text) = (b"t,x\n1,Zo", "ë\n".as_bytes(), "t,x\n1,Zoë\n");
    for (log, options) in [
        (utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), ""),
        (utf16(text, u16::to_be_bytes), ""),
        (b"t,x\n1,Zo\xeb\n".to_vec(), ""),
        (b"t,x\n1,Zo\x89\n".to_vec(), "encoding: cp437"),
        (b"t,x\n1,Zo\x91\n".to_vec(), "encoding: macintosh"),
        (b"<?xml version='1.0' encoding='CP437'?><log><e t='1' x='Zo\x89'/></log>".to_vec(), ""),
        ([gzip(head), gzip(body)].concat(), ""),
        ([zstd(head), zstd(body)].concat(), ""),
        (gzip(&utf16(text, u16::to_le_bytes)), ""),
    ] {
        assert_eq!(found(&read("log", &log, options)), "1=Zoë", "{log:?}");
    }
}

#[test]
fn a_text_log_is_read_by_its_pattern() {
    let options = r#"pattern: "^\[(?<t>\d+)\] (?<x>.*)", ignore: "^--""#;
    let log = "-- start\r\n[2] Ann waves \r\n\r\n\x1b[32m[1]\x1b[0m 4.0\r\n";
    assert_eq!(found(&read("a.log", log, options)), "1=4 2=Ann waves");
}

#[test]
fn a_field_in_another_letter_case_is_pointed_out() {
    for (name, log) in [("a.csv", "t,Gold\n1,9\n"), ("a.jsonl", r#"{"t": 1, "Gold": 9}"#)] {
        let report = check(&[(name, log)], "property P: never row(gold > 5)", 1);
        assert_eq!(report.warnings[0].message, "no trace has the field `gold`");
        assert_eq!(report.traces[0].notes, ["its field `Gold` is not the `gold` that the properties read"]);
    }
}
