//! Fields as values: their warnings, their explanations, and that their names are not reserved.

use crate::support::{Folder, Run, verify};
use serde_json::json;

const LOG: &str = "step,type,id,wealth,tags
0,agent,ann,5,\"[1, 2]\"
0,agent,bob,5,[]
1,agent,ann,4,[]
1,agent,bob,6,[]
2,agent,ann,9,[]
";

fn on_log(formula: &str, options: &str) -> Run {
    let properties = format!("define wealth(A) = agent(id: A).wealth\nproperty P: {formula}");
    Folder::with(&[("a.csv", LOG), ("p.ttl", &properties)]).run(&format!("verify a.csv p.ttl {options}"))
}

#[test]
fn an_explanation_gives_each_value_and_its_line() {
    on_log("forall A. never (abs(wealth(A) - before(wealth(A))) > 1)", "")
        .prints("`agent(id: ann).wealth` is 9")
        .prints("`before(wealth(ann))` is 4")
        .prints("a.csv:6, at 2")
        .prints("a.csv:4, at 1");
    on_log("always (latest(wealth(bob)) < 6 | now < 2)", "")
        .prints("`latest(wealth(bob))` is 6")
        .prints("a.csv:5, at 1");
    on_log("always (wealth(bob) > 0)", "").prints("`agent(id: bob).wealth` has no value at 2");
    verify("clock 0..20\n8..15 asleep", "property P: never (duration(asleep) > 6)", "")
        .prints("`duration(asleep)` is 7")
        .prints("that spell lasts from 8 to 14")
        .prints("story.trace:2");
}

#[test]
fn a_value_that_cannot_be_meant_is_warned_of() {
    for (formula, code, words) in [
        ("never (agent().wealth > 100)", "several_values", "several values at 1 in a.csv, such as `4` and `6`"),
        ("never (previous(wealth(ann)) > wealth(ann))", "shift_covers_comparison", "write `before(...)`"),
        ("never (next(wealth(ann)) < wealth(bob) - 9)", "shift_covers_comparison", "write `after(...)`"),
        ("never (agent(id: ann).welth < 0)", "unknown_field", "did you mean `wealth`?"),
        ("never (before(wealth(ann)) = true)", "wrong_kind", "`wealth` holds numbers"),
        ("never (length(agent(id: bob).tags) = 0)", "wrong_kind", "`length` counts their characters"),
    ] {
        let run = on_log(formula, "--format json");
        assert_eq!(run.exits(0).prints(words).column("warnings", "code"), json!([code]), "{formula}");
    }
    for formula in ["never (previous(wealth(ann)) > 9)", "always (now = first => agent().wealth = 5)"] {
        on_log(formula, "--deny warnings").exits(0);
    }
}

#[test]
fn a_misplaced_value_is_refused_with_the_way_to_write_it() {
    for (formula, hint) in [
        ("always (wealth(ann) = previous wealth(ann))", "`before(VALUE)`"),
        ("forall W. never (agent(wealth: W) & W < before(W))", "a variable is the same at every point"),
        ("always agent(id: ann).wealth", "compare it"),
        ("never (len(agent(id: ann).id) > 3)", "did you mean `length`?"),
        ("never (before(wealth(ann)).x > 3)", "take the field of the record itself"),
        ("never (capture(agent(id: ann).id, '(') = 3)", "not a regular expression"),
    ] {
        on_log(formula, "").exits(2).complains(hint);
    }
}

#[test]
fn a_comparison_with_what_comes_after_the_end_is_open() {
    for (formula, options, status) in [
        ("(after(wealth(ann)) > 0) @ last", "", 3),
        ("(after(wealth(ann)) > 0) @ last", "--complete", 1),
        ("(before(after(wealth(ann))) = 9) @ last", "", 0),
        ("big(after(wealth(ann))) @ last  define big(N) = once N > 3", "", 3),
        ("big(after(wealth(ann))) @ last  define big(N) = N > 3 & agent(id: bob)", "", 1),
    ] {
        on_log(formula, options).exits(status);
    }
}

#[test]
fn fields_keep_their_spelling_and_their_dates() {
    let log = r#"{"time": "2025-03-01", "type": "a", "code": "007", "due": "2025-03-05"}
{"time": "2025-03-01", "type": "b", "code": "7"}"#;
    let formula = r#"(a().code != b().code & a().code = 7 & a().due > "2025-03-04" & a().due - now = 4d) @ first"#;
    let properties = format!("read (times: due)\nproperty P: {formula}");
    Folder::with(&[("a.jsonl", log), ("p.ttl", &properties)]).run("verify a.jsonl p.ttl --deny warnings").exits(0);
}

#[test]
fn values_work_in_find_and_in_chained_tests_of_a_field() {
    let find =
        |query: &str| Folder::with(&[("a.csv", LOG)]).ask("find a.csv --format csv", query).exits(0).stdout.clone();
    assert_eq!(
        find("A, D where D = agent(id: A).wealth - before(agent(id: A).wealth) & D > 0"),
        "time,A,D\n1,bob,1\n2,ann,5\n"
    );
    assert_eq!(find("A where agent(id: A, 5 < wealth <= 6)"), "time,A\n1,bob\n");
}

#[test]
fn a_rule_reads_values_of_its_own_point() {
    let model = |cause: &str| {
        let text =
            format!("clock 0..3\ngiven hero(name: 'Ann', gold: 4) & mood(7)\nrule R: forall N. {cause} ->> score(N)");
        Folder::with(&[("m.ttl", &text)]).run("simulate m.ttl")
    };
    model("N = hero().gold + length(hero().name) + value(M where mood(M))").exits(0).prints("score(14)");
    model("N = latest(hero().gold)").exits(2).complains("a rule can read only the current state");
}

#[test]
fn a_trace_or_a_model_that_has_such_a_term_keeps_it() {
    let properties = "property Term: forall C, N. always (hears(C) & C = length(N) => N = 7)
        property Atom: forall N. always (level(N) => known(N + 1))
        property Rate: rate(eventually (exists C. hears(C) & C = length(7))) = 50%";
    let folder = Folder::with(&[
        ("a.trace", "0 hears(length(7))\n0 level(1)\n1 known(2)"),
        ("b.trace", "0 level(1)"),
        ("p.ttl", properties),
    ]);
    let run = folder.run("verify a.trace b.trace p.ttl --format json");
    assert_eq!(run.column("results", "verdict"), json!(["holds", "fails", "holds", "holds", "holds"]));
    assert_eq!(
        (run.column("results", "vacuous")[0].clone(), run.column("warnings", "code")),
        (json!(false), json!([]))
    );
    verify("0 duration(3)\n0..4 rain", "property P: (duration(rain) = 4) @ first", "").exits(0);

    let model = "clock 0..3\ngiven hears(length(7))\nrule R: forall C, N. hears(C) & C = length(N) ->> got(N)";
    Folder::with(&[("m.ttl", model)]).run("simulate m.ttl").exits(0).prints("got(7)");
}

#[test]
fn a_constant_that_a_word_of_the_language_hides_is_warned_of() {
    verify("0 level(3)", "const last = 3  property P: never level(last)", "")
        .prints("is not the constant of that name");
}

#[test]
fn a_sum_that_is_added_up_afresh_at_each_point_spends_the_budget() {
    let trace: String = (0..1500).map(|time| format!("{time} p({})\n", time + 2)).collect();
    let run = |addend: &str| {
        verify(&trace, &format!("property P: always (sum({addend} for X where once p(X)) > 0)"), "--budget 200000")
    };
    run("X").exits(0);
    run("1e-25 / X").exits(2).complains("more than 200000 steps");
}
