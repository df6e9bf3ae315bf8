//! Likely slips draw a warning, and saying what is meant removes it.

use crate::support::verify;
use serde_json::json;

const STORY: &str = "0 rains\n1 knock\n2 gives(ann, ring)\n3 says(actor: ann)";

#[test]
fn a_slip_draws_one_warning_and_its_remedy_none() {
    // Formula and further statements with the slip, marked part, words of the warning or its hint, and the remedy.
    for (slip, marked, words, remedy) in [
        ("always knock => rains", "rains", "first point alone", "always knock => rains @ first"),
        ("never knok", "knok", "did you mean `knock`?", "never knok  absent knok"),
        ("never gives(ann)", "gives", "with 2 arguments", "never gives(ann, _)"),
        ("never says(acter: ann)", "acter", "did you mean `actor`?", "never says(acter: ann)  absent acter"),
        ("never gives(zed, _)", "zed", "no trace has the value `zed`", "never gives('zed', _)"),
        ("never gives(zed, _)", "zed", "`absent zed`", "never gives(zed, _)  sort Person = {zed}"),
        ("never knock  define knock = false", "knock", "hides", "never 'knock'  define knock = false"),
        ("forall X. eventually gives(X, _)", "X", "every value", "forall X: {ann}. eventually gives(X, _)"),
        ("eventually[0,2s] knock", "2s", "no trace has dates", "eventually[0,2] knock"),
    ] {
        let run = |source| verify(STORY, &format!("property P: {source}"), "--format json");
        let warned = run(slip);
        assert_eq!(warned.json()["warnings"].as_array().unwrap().len(), 1, "{slip}: {}", warned.stdout);
        assert_eq!(warned.prints(words).json()["warnings"][0]["place"]["marked"], marked, "{slip}");
        assert_eq!(run(remedy).json()["warnings"], json!([]), "{remedy}");
    }
}

#[test]
fn a_warning_is_part_of_the_text_report_and_leaves_the_status() {
    verify(STORY, "property P: never knok", "").exits(0).prints("props.ttl:1:19").prints("1 warning");
}

const LOG: &str = r#"{"time": "2025-03-14T18:00:00Z", "type": "npc.killed", "by": {"name": "Ana"}, "session": "s-3"}
{"time": "2025-03-14T18:20:00Z", "type": "quest", "tags": ["combat"]}
"#;

fn on_log(formula: &str) -> crate::support::Run {
    crate::support::Folder::with(&[("a.jsonl", LOG), ("p.ttl", &format!("property P: {formula}"))])
        .run("verify a.jsonl p.ttl")
}

#[test]
fn a_pattern_that_no_record_could_match_draws_a_warning() {
    for (slip, words, remedy) in [
        ("never quest(tags: combat)", "`tags` holds lists", "never (exists L. quest(tags: L) & combat in L)"),
        ("never row(by: 'Ana')", "as `by.name`", "never row(by.name: 'Ana')"),
        ("never row(by.name: 'ana')", "did you mean \"Ana\"?", "never row(by.name: 'Ana')"),
        ("never row(session: 's3')", "did you mean \"s-3\"?", "never row(session: 's-3')"),
        ("never row(session: s3)", "s-3", "never row(session: 's-3')"),
        ("never quest(session: _)", "no `quest` record has the field `session`", "never row(session: _)"),
        ("never killed(session: _)", "did you mean `npc.killed`?", "never npc.killed(session: _)"),
    ] {
        on_log(slip).exits(0).prints(words).prints("1 warning");
        assert!(!on_log(remedy).exits(1).stdout.contains("warning"), "{remedy}");
    }
    assert!(!on_log("never quest(session: 'other') absent session").exits(0).stdout.contains("warning"));
}

#[test]
fn a_time_is_compared_with_a_date_in_quotes() {
    on_log(r#"never (quest & now > "2025-03-14T19:10:00+01:00")"#).exits(1);
    on_log(r#"forall t: time. quest @ t => "2025-03-14" <= t & t - 1h < "2025-03-14T17:21""#).exits(0);
    on_log("never (quest & now < 2025-03-15)").exits(2).complains("a date needs quotes");
    on_log("never (quest & now < 'soon')").prints("as a number");
    verify(STORY, "property P: never now > '2025-03-14'", "").prints("no trace has dates");
}
