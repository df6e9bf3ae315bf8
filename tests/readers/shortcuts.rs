//! Files whose quotes, dates, nesting or size take them through the readers' shortcuts read as they do without those.

use crate::support::{attempt, in_every_setting};
use proptest::prelude::*;
use proptest::test_runner::TestCaseError;
use tracecheck::Counters;

/// A file's name, its text, and a `read` statement.
pub type Case = (&'static str, String, &'static str);

/// The examples show the time and the line of each record.
const PROPERTIES: &str = "property P: forall X. never row(x: X)
property Q: forall N, R. never row(tool.name: N, run: R)
property R: forall L. never row(tag: L)";

pub fn reads_alike((name, text, statement): &Case) -> Result<Vec<Counters>, TestCaseError> {
    let read = |threads: usize| match attempt(&[(name, text)], &format!("{statement} {PROPERTIES}"), threads) {
        Ok(report) => format!("{:?}", report.results),
        Err(error) => error.to_string(),
    };
    // Each run has a folder of its own, and a cited fact has those of its fields that were read.
    let folder = regex::Regex::new(r"[^\s\x22]*\.tmp\w+|atom: .*?, story:").unwrap();
    Ok(in_every_setting(|threads| folder.replace_all(&read(threads), "").into_owned())?.1)
}

fn date() -> impl Strategy<Value = String> {
    prop_oneof![
        20 => "2024-0[1-3]-[12][0-8][T ][01][0-9]:[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?(|Z|\\+02:00|-05:00)",
        2 => "2024-03-01T10:00:00(\\.123456789Z|\\+09:30)|1960-01-01",
    ]
}

fn quoted_table() -> impl Strategy<Value = Case> {
    let cell = prop_oneof![
        8 => "[a-c]{0,2}|[0-9]{1,3}(\\.[0-9]{1,9})?|0\\.[0-9]",
        8 => "\"([a-c1, ]|\"\"){0,5}\"",
        2 => "\"[a1],?\r?\n[b2],?\"",
    ];
    let odd = prop::option::weighted(0.2, "a\"b|\"a\"b|\"| \"a\"|NA|7");
    let rows = prop::collection::vec((date(), any::<bool>(), cell.clone(), cell), 1..12);
    (rows, odd, prop_oneof![Just("\n"), Just("\r\n")]).prop_map(|(rows, odd, end)| {
        let row = |(date, is_quoted, x, note): (String, bool, String, String)| {
            format!("{0}{date}{0},{x},{note}{end}", if is_quoted { "\"" } else { "" })
        };
        let odd = odd.map_or(String::new(), |odd| format!("{odd},{odd},z{end}"));
        ("a.csv", format!("time,x,note{end}{}{odd}", rows.into_iter().map(row).collect::<String>()), "")
    })
}

fn json_record() -> impl Strategy<Value = String> {
    let inner = r#"\{\}|\{"name": ?("a"|"b\\n"|7|null|\[1\]|\{"z":1\})(,"args":(\[\{"q":"\],"\}\]|\{"deep":\{"er":true\}\}))? ?\}|null|"t""#;
    (date(), inner, 0..4).prop_map(|(date, tool, x)| format!(r#"{{"time":"{date}","tool":{tool},"x":{x},"run":1}}"#))
}

fn json_lines() -> impl Strategy<Value = Case> {
    prop::collection::vec(json_record(), 1..10).prop_map(|records| ("a.jsonl", records.join("\n") + "\n", ""))
}

fn json_document() -> impl Strategy<Value = Case> {
    let forms = vec![
        ("[LIST]", ""),
        ("{\"meta\": {\"v\": 2},\n\"events\": [LIST]}", ""),
        ("{\"events\": [LIST], \"seed\": 5}", "read (at: \"events.{tag}\", inherit: seed)"),
        ("{\"cast\": [{\"x\": 9}], \"events\": [LIST]}", "read (at: \"cast\", timeless: true) read (at: \"events\")"),
        ("{\"events\": [LIST],\n\"cast\": [{\"x\": 9}]}", "read (at: \"cast\", timeless: true) read (at: \"events\")"),
        ("[{\"time\": 1, \"tag\": [LIST]}]", ""),
        ("[LIST]", "read (at: \"3\")"),
        ("[LIST,]", ""),
    ];
    (prop::collection::vec(json_record(), 9..14), prop::sample::select(forms))
        .prop_map(|(records, (form, statement))| ("a.json", form.replace("LIST", &records.join(",\n")), statement))
}

fn xml_document() -> impl Strategy<Value = Case> {
    let event = prop_oneof![
        9 => "<e time=\"[0-9]\"><x>[a-c]</x><tag>[a-c]</tag></e>",
        1 => "<e time=\"[0-9]\"><tag>a</tag><tag>b</tag></e>",
    ];
    let case = "<trace><string key=\"concept:name\" value=\"[a-c]\"/>(<event><int key=\"x\" value=\"[0-9]\"/></event>){1,2}</trace>";
    let forms = vec![
        ("<log>LIST</log>", ""),
        ("<log><run>4</run><all>LIST</all></log>", "read (at: \"all.e.{tool.name}\", inherit: run)"),
        ("<log><e time=\"0\"/><run>4</run>LIST</log>", ""),
    ];
    let plain = (prop::collection::vec(event, 9..16), prop::sample::select(forms))
        .prop_map(|(events, (form, statement))| ("a.xml", form.replace("LIST", &events.join("\n")), statement));
    let xes =
        prop::collection::vec(case, 9..12).prop_map(|cases| ("a.xes", format!("<log>{}</log>", cases.join("\n")), ""));
    prop_oneof![3 => plain, 1 => xes]
}

pub fn cases() -> impl Strategy<Value = Case> {
    prop_oneof![3 => quoted_table(), 1 => json_lines(), 2 => json_document(), 2 => xml_document()]
}
