//! `prove`: its verdicts, what it says to mend a tree, and its outputs.

use crate::support::{Folder, Run};
use serde_json::{Value, json};

/// The parent is `Top`, and the children are `C1`, `C2` and so on.
fn relation(parent: &str, children: &[&str]) -> String {
    let names: Vec<String> = (1..=children.len()).map(|number| format!("C{number}")).collect();
    let declared = names.iter().zip(children).map(|(name, child)| format!("property {name}: {child}\n"));
    format!("property Top: {parent}\n{}interlevel Top <= {}\n", declared.collect::<String>(), names.join(" & "))
}

fn prove(properties: &str, options: &str) -> Run {
    Folder::with(&[("p.ttl", properties)]).run(&format!("prove p.ttl {options}"))
}

fn judgement(parent: &str, children: &[&str]) -> Value {
    prove(&relation(parent, children), "--format json").json()["relations"][0].take()
}

const COOK: [&str; 2] = ["forall G. orders(G) ->>[0,2] cooked(G)", "forall G. cooked(G) ->> served(G)"];

#[test]
fn valid_relations_are_proved() {
    let valid: &[(&str, &[&str])] = &[
        ("forall G. orders(G) ->>[1,3] served(G)", &COOK),
        ("always lit", &["lit", "lit ->> lit"]),
        ("always (out => once key)", &["always (out => previous door)", "always (door => once key)"]),
        ("a ->>[0,*] c", &["a ->>[0,*] b", "b ->>[0,*] c"]),
        ("never (a(x) & ~a(x))", &["true"]),
        ("never a", &["always ~a", "never (a & ~a)"]),
        ("never pays(coins > 9)", &["forall N. always (pays(coins: N) => N <= 5)"]),
        ("never pays(guest: ann, coins: 1)", &["never pays(guest: ann)"]),
        ("forall G: {ann, bob}. never sad(G)", &["never sad(ann)", "never sad(bob)"]),
        ("never knows(ann, owes(_, bob))", &["forall X. never knows(ann, X)"]),
        ("a ->>[0,2] b", &["forall t: time. a @ t => exists u: time. u > t & u <= t + 2 & b @ u"]),
        ("done @ last", &["eventually done", "done ->> done"]),
        (
            "forall C. never (exists V, W. was(C, V) & is(C, W) & V < W)",
            &["forall C. always ((exists V, W. was(C, V) & is(C, W) & V < W) => cheers(C))", "never cheers(_)"],
        ),
        ("eventually done", &["done @ last"]),
        // One child may assume another.
        ("a ->> b", &["forall X, N. has(X, N) ->> exists M. has(X, M) & M > N + 1", "C1 & a ->> b"]),
        ("!(a @ last)", &["!(a @ last & b @ last)", "a @ last <=> b @ last"]),
        // A computed value is the same wherever it stands.
        ("always (count(G where waits(G)) < 4)", &["always (count(G where waits(G)) <= 3)"]),
        ("forall A. never (agent(id: A).wealth < 0)", &["forall B. never (agent(id: B).wealth < 1)"]),
        ("never (count(G where waits(G)) > 3)", &["never alarm", "always (count(H where waits(H)) > 3 => alarm)"]),
    ];
    for (parent, children) in valid {
        assert_eq!(judgement(parent, children)["verdict"], "proved", "{parent}");
    }
}

#[test]
fn a_saved_counterexample_shows_a_gap_that_is_not_put_down_to_its_length() {
    let invalid: &[(&str, &[&str])] = &[
        ("forall G. orders(G) ->>[1,2] served(G)", &COOK),
        ("forall G. always (hungry(G) => eventually[0,6] fed(G))", &["forall G. becomes hungry(G) ->> fed(G)"]),
        ("eventually wedding", &["asks ->>[0,5] wedding"]),
        ("forall G. never sad(G)", &["never sad(ann)", "never sad(bob)"]),
        ("always ~a", &["never a"]),
        ("a ->> b", &["never c", "!C1 & a ->> b"]),
        ("never pays(coins > 4)", &["forall N. always (pays(coins: N) => N <= 5)"]),
        ("never[0,40] late", &["never[0,39] late"]),
        (
            "forall t: time. a @ t => exists u: time. u > t & b @ u",
            &["forall t: time. a @ t => exists u: time. u > t & c @ u"],
        ),
        ("exists K. always holds_key(K)", &["always holds_key(_)"]),
    ];
    for (parent, children) in invalid {
        let folder = Folder::with(&[("p.ttl", &relation(parent, children))]);
        folder.run("prove p.ttl -o gap.trace").exits(1).prints("refuted");
        let verified = folder.run("verify gap.trace p.ttl");
        assert!(!verified.exits(1).prints("Gap: Top").stdout.contains("too short"), "{}", verified.stdout);
        assert!(folder.content("gap.trace").lines().count() <= 6, "{}", folder.content("gap.trace"));
    }
}

#[test]
fn a_search_that_finds_nothing_is_no_proof() {
    let distinct = "A != B & A != C & A != D & B != C & B != D & C != D";
    let crowd = relation(&format!("forall A, B, C, D. never (p(A) & p(B) & p(C) & p(D) & {distinct})"), &["never q"]);
    prove(&crowd, "").exits(3).prints("bounded").prints("3 names");
    prove(&crowd, "--cast 4").exits(1);
    let late = relation("never[0,40] late", &["never[0,39] late"]);
    prove(&late, "--length 8").exits(3).prints("up to 8 points");
    prove(&late, "--budget 1000").exits(3).prints("The budget ran out");
}

#[test]
fn what_cannot_be_encoded_is_named() {
    let counts = relation("always (count(G where waits(G)) < 4)", &["never waits(_)"]);
    prove(&counts, "").exits(3).prints("cannot encode: an aggregate");
    prove(&relation("rate(eventually a) > 0.5", &["eventually a"]), "").exits(3).prints("cannot encode: a rate");
}

#[test]
fn a_bare_name_may_be_known_false_and_have_a_record() {
    let properties = relation("never (~p & p)", &["true"]);
    prove(&properties, "").exits(3).prints("cannot encode: that `~p` excludes a bare `p`");
    let folder = Folder::with(&[("p.ttl", &properties), ("a.trace", "0 !p\n0 p(x: 1)\n")]);
    folder.run("verify a.trace p.ttl").exits(1);
}

#[test]
fn it_says_what_helps_to_mend_a_tree() {
    let spare = judgement("forall G. orders(G) ->>[1,3] served(G)", &[COOK[0], "never brawl", COOK[1]]);
    assert_eq!(spare["unneeded"], json!(["C2"]));
    let clash = judgement("never brawl", &["always open", "never rain", "eventually !open"]);
    assert_eq!([&clash["verdict"], &clash["contradictory"]], [&json!("proved"), &json!(["C1", "C3"])]);
    assert_eq!(judgement("never a", &["never a", "always (b => once b)"])["tautologies"], json!(["C2"]));
    let narrow = judgement("forall G. orders(G) ->>[2,2] served(G)", &COOK);
    assert_eq!(narrow["widening"], json!({"earlier": 1.0, "later": 1.0}));
}

#[test]
fn the_step_comes_from_the_clock_or_the_option() {
    let properties = relation("always (a => eventually[0,1] c)", &["a ->> b", "b ->> c"]);
    prove(&properties, "").exits(1).prints("at step 1:");
    prove(&properties, "--step 0.5").exits(0).prints("at step 0.5:");
    prove(&format!("clock 0..9 step 0.25\n{properties}"), "").exits(0).prints("at step 0.25:");
    prove(&properties, "--step 0").exits(2).complains("the step must be above 0");
}

#[test]
fn a_counterexample_is_told_in_the_storys_words() {
    let properties = relation("forall G. never sad(G)", &["never brawl"]) + "narrate sad(G): \"{G} weeps\"";
    prove(&properties, "").prints("0: Ann weeps.");
}

#[test]
fn a_file_without_relations_does_not_pass() {
    prove("property P: never a", "").exits(2).complains("no interlevel relation");
    prove(&relation("a", &["a"]), "--property Tpo").exits(2).complains("did you mean `Top`?");
}

#[test]
fn reports_and_counterexamples_go_to_files_and_spare_the_input() {
    let properties = relation("never a", &["never b"]) + "property 'a/b': never c  interlevel 'a/b' <= C1";
    let folder = Folder::with(&[("p.ttl", &properties)]);
    let run = folder.run("prove p.ttl -o gaps --report junit=r.xml --report sarif=r.sarif --format github");
    run.exits(1).prints("::error file=p.ttl,line=1");
    assert_eq!(folder.files("gaps").into_keys().collect::<Vec<_>>(), ["Top.trace", "a_b.trace"]);
    assert_eq!(folder.content("r.xml").matches("<failure").count(), 2);
    let sarif: Value = serde_json::from_str(&folder.content("r.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "Top");
    folder.run("prove p.ttl --report json=p.ttl").exits(2);
    assert_eq!(folder.content("p.ttl"), properties);
}

#[test]
fn the_step_is_the_one_that_the_log_is_read_with() {
    // At step 1 nothing lies between 1 and 2.
    let relation = relation("a ->>[1,1] b | next b", &["a ->>[1,2] b"]);
    assert_eq!(prove(&relation, "--format json").json()["relations"][0]["verdict"], "proved");
    let finer = format!("read (step: 0.25)\n{relation}");
    let report = prove(&finer, "--format json").json();
    assert_eq!((&report["step"], &report["relations"][0]["verdict"]), (&json!(0.25), &json!("refuted")));

    let both = format!("clock 0..9\n{finer}");
    assert!(prove(&both, "").stderr.contains("both the step 0.25 and the step 1"));
    assert_eq!(prove(&both, "--step 2m --format json").json()["step"], 120.0);
}

#[test]
fn nothing_is_proved_of_windows_over_points_that_share_a_stamp() {
    for read in ["each_record: true", "format: monpoly"] {
        let judged = |parent, children: &[&str]| {
            let properties = format!("read ({read})\n{}", relation(parent, children));
            prove(&properties, "--format json").json()["relations"][0].take()
        };
        assert_eq!(judged("always (a => next b)", &["a ->> b"])["verdict"], "unsupported");
        let by_order =
            judged("always (a => next next c)", &["always (a => next b)", "always (b => next c)", "d ->> e"]);
        assert_eq!(by_order["verdict"], "proved");
        assert_eq!(judged("never c", &["always (next b => eventually[1,1] b)"])["tautologies"], json!([]));
    }
}

#[test]
fn nothing_is_proved_of_a_text_that_a_log_reads_as_another_value() {
    let gaps = [
        ("never r(x: '7')", "never r(x != 7)", "7"),
        ("never r(x: '007')", "forall X. always (r(x: X) => X > 3)", "\"007\""),
        ("always (r(x: 'true') => r(x != true))", "always r", "true"),
        ("forall X. never (r(x: X) & X = 'True')", "forall X. always (r(x: X) => X = 'TRUE')", "true"),
        ("forall X: {'True'}. never r(x: X)", "forall X. never (r(x: X) & X > 'A')", "true"),
        ("never r(x: 'True')", "never r(x > 'A')", "true"),
    ];
    for (parent, child, value) in gaps {
        let log = format!("{{\"time\": 0, \"type\": \"r\", \"x\": {value}}}\n");
        let folder = Folder::with(&[("p.ttl", &relation(parent, &[child])), ("l.jsonl", &log)]);
        folder.run("verify l.jsonl p.ttl").exits(1).prints("Gap: Top");
        folder.run("prove p.ttl").exits(3).prints("a text that a log reads as a number or a truth value");
    }
    let one_spelling =
        judgement("never r(x: True, n > 2)", &["never r(x: True, n > 1)", "never r(x: '7')", "never r(x: false)"]);
    assert_eq!(one_spelling["verdict"], "proved");
}

#[test]
fn a_violation_that_moves_with_the_end_of_the_trace_refutes_nothing() {
    let parent = "forall t: time. p @ t => exists u: time. u > t & (count(X where q(X)) > 0) @ u";
    assert_eq!(judgement(parent, &["always p & (p ->> q(a))"])["verdict"], "unsupported");
    assert_eq!(judgement(parent, &["always p"])["verdict"], "refuted");
    assert_eq!(judgement("always (now = last => p)", &["never q"])["verdict"], "refuted");
}

#[test]
fn long_windows_are_refuted_with_a_small_budget() {
    let properties = relation("a ->>[0,30m] c", &["a ->>[0,20m] b", "b ->>[0,20m] c"]);
    let report = prove(&properties, "--budget 20000000 --format json").json();
    assert_eq!(report["relations"][0]["verdict"], "refuted");
}
