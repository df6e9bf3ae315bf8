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
