//! Names, fields and values that the traces lack.

use crate::{assert_warnings, spec, told};
use tracecheck::{Checker, Frame, Input, Reader};

const LOG: &str = r#"{"t": 1, "type": "opens", "door": {"id": 1}, "keys": ["a"], "any": [1], "by": "commander", "ok": true}
{"t": 2, "type": "$seen", "any": 1, "also": [1], "by": "Light-House"}
{"t": 3, "type": "$seen", "also": 2, "by": "lighthousf"}
{"t": 4, "type": 404, "url": "x"}"#;

#[test]
fn an_atom_that_looks_like_an_operator_gets_its_spelling() {
    for (formula, meant) in [
        ("or(p, q)", "p | q"),
        ("implies(p, q)", "p => q"),
        ("iff(p, q)", "p <=> q"),
        ("xor(p, q)", "!(p <=> q)"),
        ("Until(p, q)", "p until q"),
        ("globally(p)", "always p"),
        ("finally(p)", "eventually p"),
        ("prev(p)", "previous p"),
        ("Once(p)", "once p"),
        ("alwys(p)", "always p"),
        ("eventualy(p)", "eventually p"),
    ] {
        let told = |more: &str| told(&spec(&format!("never {formula} {more}")).warnings()).concat();
        assert!(told("").contains(&format!("write `{meant}`")), "{formula}: {}", told(""));
        assert_eq!(told("allow unknown_atom"), "", "{formula}");
        assert_eq!(told(&format!("absent {}", formula.split('(').next().unwrap())), "", "{formula}");
    }
    // A short operator is a letter from too many names.
    for name in ["nest", "fever", "ounce"] {
        assert_eq!(spec(&format!("never {name}(p)")).warnings(), []);
    }
}

#[test]
fn in_a_log() {
    assert_warnings(
        &[LOG],
        &[
            ("never opens(keys: a)", "`keys` holds lists"),
            ("never opens(keys: [a])", ""),
            ("never opens(door: 1)", "`door` holds objects"),
            ("never opens(door: _)", ""),
            ("never row(any: 1)", ""),
            ("never row(also: 1)", ""),
            ("never '404'(url: x)", ""),
            ("never '404'(by: commander)", "no `404` record has the field `by`"),
            ("never seen", "did you mean `$seen`?"),
            ("never slams(1)", "a log's records have named fields"),
            ("never slams", ""),
            ("never opens(ok: True)", ""),
            ("never opens(by: Maybe)", "in a field that the properties read"),
            ("never opens(by: trace2)", ""),
            ("never row(by: 'lighthouse')", "did you mean \"Light-House\"?"),
            ("never row(by: 'kommandor')", "did you mean \"commander\"?"),
            ("never row(by: 'kommandorr')", ""),
            ("never row(by: 'cummandir')", "did you mean \"commander\"?"),
            ("never row(by: 'c😀mmand😀r')", "did you mean \"commander\"?"),
            ("never row(by: 'commander😀😀')", "did you mean \"commander\"?"),
            ("never opens(keys: a, by: Zed)  absent Zed", "bind the list and look into it"),
            ("never slammed(door: _)", ""),
            ("never (opens & by = 'commander')", "`by` is a text here"),
            ("never opens  define opened = false", ""),
            ("never opens(by: _)  allow unknown_atom", ""),
        ],
    );
}

#[test]
fn in_a_story() {
    assert_warnings(
        &["0 says(who: ann)\n0 level(abs(1))\n0 word(größenwahn)"],
        &[
            ("never slams(1)", ""),
            ("never level(abs(1))", ""),
            ("never level(floor(1))", "as an argument, `floor(...)` is a term"),
            ("never says(who: Maybe)", "no trace has the value `Maybe` ("),
            ("never word('grössenwahn')", "did you mean \"größenwahn\"?"),
        ],
    );
}

#[test]
fn in_a_table_without_types() {
    assert_warnings(
        &["t,lit,dark\n1,true,false"],
        &[
            ("never dark", ""),
            ("never dark  define dusk = false  define dart = false", ""),
            ("never lit  define lit = false", "hides the trace's own `lit`"),
            ("never lit(1)  define lit(X) = false", ""),
            ("never brawl", ""),
        ],
    );
    for (field, is_named) in [("event name", true), ("my_action2", true), ("the kind", true), ("kindness", false)] {
        let words = if is_named { "say `read (type: " } else { "" };
        assert_warnings(&[&format!("t,{field}\n1,a")], &[("never brawl", words)]);
    }
}

#[test]
fn what_any_trace_has_counts() {
    let (story, numbered, dated) = ("0 a", "t,type\n1,a", "t,type\n2025-01-01,a");
    assert_warnings(&[story, dated, story], &[("eventually[0,2s] a", "")]);
    assert_warnings(&[story, numbered], &[("eventually[0,2s] a", "no trace has dates")]);
    assert_warnings(&[numbered], &[("eventually[0,2s] a  read (dates: seconds)", "")]);
    assert_warnings(
        &[story, "t,type,x\n1,a,b", story],
        &[("never a(x: Maybe)", "in a field that the properties read")],
    );
}

#[test]
fn a_frame_of_durations_has_seconds_too() {
    let spec = spec("eventually[0,2s] row");
    let frame = || Frame::new("frame").integers("t", [Some(1)]);
    let lacks_dates = |frames: Vec<Frame>| {
        let inputs = frames.into_iter().map(|frame| Input::frames("log", [frame]));
        let report = Checker::new(&spec).threads(1).check_inputs(inputs, &Reader::new()).unwrap();
        report.warnings.iter().any(|own| own.code == "no_dates")
    };
    assert!(lacks_dates(vec![frame()]));
    assert!(!lacks_dates(vec![frame(), frame().in_seconds("t"), frame()]));
}

#[test]
fn among_thousands_of_names_those_of_the_properties_are_kept() {
    let story: String =
        (0..2100).map(|number| format!("0 atom{number:04}x\n")).collect::<String>() + "0 zebra\n0 zygote";
    assert_warnings(
        &[&story],
        &[("never zebra(1)", "with 0 arguments"), ("never atom1999", "`atom1999x`"), ("never zygot", "")],
    );
}
