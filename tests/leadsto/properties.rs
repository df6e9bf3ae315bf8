//! `.fm` files, and their verdicts before and after converting.

use crate::support::{Folder, Run};
use std::collections::BTreeMap;

/// As another program might write it: ranges in any order, gaps, and two lines for one atom.
pub const TRACE: &str = "times(0, 10, 10).\r
    atom_trace(lit, lit, [range(1, 3, true), range(3, 5.5, false)]). % unknown after that
    atom_trace(_, cup(4), [range(2, 4, true)]). /* again */ atom_trace(k, cup(4), [range(7, maxinf, true)]).
    atom_trace(k, cup(2.5), [range(0, 1, true)]). atom_trace(k, cup(tea), [range(0, 1, true)]).
    atom_trace(k, (input(ann)|bell), [range(0, 2, true)]).";

pub const DEFINITIONS: &str = "sortdef(dish, [tea, pie]). constant(limit, 3).
    denotes(lit_at(t:real), holds(state(trace1, t), lit, true)).
    denotes(cup_at(t:real, x:real), holds(state(trace1, t), cup(x), true)).
    denotes(exceeded(y:integer), exists([x:between(1, 3)], x > y)).
    denotes(hot(tea), true). denotes(hot(pie), false).\n";

pub const FORMULAS: &[(&str, bool)] = &[
    ("lit_at(1)", true),
    ("closure([x:between(1,2)], 1, a:real, 2 * closure([y:between(1,2)], 1, b:real, b*a)) = 8", true),
    ("lit_at(2.99)", true),
    ("lit_at(limit)", false),
    ("or(holds(state(trace1, 6), lit, true), holds(state(trace1, 6), lit, false))", false),
    ("holds(state(trace1, 5.2), lit, false)", true),
    ("holds(state(trace9, 1), lit, true)", false),
    ("holds(state(trace1, 0, input(ann)), bell, true)", true),
    ("holds(state(trace1, 0), bell, true)", false),
    ("'|='(state(trace1, 3), and(not(lit), cup(2+2)))", true),
    ("'|='(state(trace1, 7), not(lit))", false),
    ("and(lit_at(1), last_interval = 3, begin(2) = 3, end(2) = 5.5, interval(4) = 2)", true),
    ("and(lit_at(1), cup_at(2, 4), last_interval = 6)", true),
    ("exists([i:interval], and(holds(state(trace1, time(i+1)), lit, true), i = 0))", true),
    ("exists([i:interval], and(lit_at(i), i = 2))", true),
    ("exists([i:interval], and(lit_at(begin(i)), end(i) = 3))", true),
    ("exists([i:interval], holds(state(trace1, end(i)), lit, false))", true),
    ("forall([t:integer], implies(lit_at(t), 0 < t < 3))", true),
    ("exists([t:integer], and(holds(state(trace1, t), lit, false), t > 5))", false),
    ("exists([t:integer], and(lit_at(t+2), t = -1))", true),
    ("exists([t:integer], and(lit_at(2*t), t = 1))", true),
    ("forall([t:integer], implies(lit_at(t), exists([u:integer > t], and(cup_at(u, 4), u <= t+1))))", true),
    ("forall([t:integer], implies(lit_at(t), cup_at(t+1, 4)))", true),
    ("forall([t:integer], implies(lit_at(t), lit_at(t+0.5)))", true),
    ("exists([i:integer], holds(state(trace1, time(i)), lit, true))", true),
    ("exists([i:integer], and(holds(state(trace1, time(i+5)), lit, true), i < -3))", true),
    ("exists([t:integer], holds(state(trace1, 2*t), lit, true))", true),
    ("exists([x:real], and(x > 3, cup_at(2, x)))", true),
    ("exists([t:integer], holds(state(trace1, t+limit), lit, true))", true),
    ("forall([t:between(1, 2)], lit_at(t))", true),
    ("forall([0 < t:integer < 3], lit_at(t))", true),
    ("exists([1.5 < x:integer < 4], x = 2)", true),
    ("forall([3 > t:integer >= 1], lit_at(t))", true),
    ("exists([x:real], and(cup_at(0, x), x > 2))", true),
    ("exists([x:integer], cup_at(0, x))", false),
    ("exists([x:real], and(cup_at(2, 8*x), x = 0.5))", true),
    ("exists([x:real], and(cup_at(2, 1-x), x = -3))", true),
    ("exists([x:real], and(cup_at(2, x/2), x = 8))", true),
    ("exists([x:real], and(cup_at(2, x*3), x > 1))", true),
    ("exists([x:real], and(cup_at(0, x), cup_at(2, x+1.5)))", true),
    ("exists([x:integer], cup_at(2, x*8))", false),
    ("exists([x:real], and(or(cup_at(0, x), cup_at(2, x)), x = 4))", true),
    ("forall([x:between(1, 2)], exceeded(x))", true),
    ("and(hot(tea), not(hot(pie)))", true),
    ("forall([d:dish \\= pie], holds(state(trace1, 0), cup(d), true))", true),
    ("forall([x:between(0, 0)], 1 < x < 5)", false),
    ("exists([<=(x:between(1, 5), 2)], x = 3)", false),
    ("exists([x:between(1, 1)], exists([x:between(2, 2)], x = 2))", true),
    ("exists([x:between(1, 1)], exists([y:between(1, 2) > x:between(1, 1)], y = 2))", true),
    ("forall([m:'TRACE'], holds(state(m, 1), lit, true))", true),
    ("sum([i:interval], case(holds(state(trace1, time(i)), cup(4), true), end(i) - begin(i), 0)) = 5", true),
    ("closure([x:between(1, 4)], 1, a:real, a*x) = 24", true),
    ("closure([x:between(1, 4)], 1, a:real, x+a) = 11", true),
    ("closure([x:between(1, 0)], 7, a:real, max(a, x)) = 7", true),
    ("closure([x:between(1, 3)], 0, a:real, a-x) = -6", true),
    ("itef(lit_at(0), [tev(1, 2, x:integer)], x = 2)", true),
    ("and(2** -1 = 0.5, round(-2.5) = -3, 1 = 1.0, not(3 < 2 < 5))", true),
    ("begin(99) < 1", false),
    ("not(begin(99) < 1)", true),
    ("all([x:real], imp(true, ex([y:dish], y = tea)))", true),
];

/// A formula that cannot be checked, and a part of the reason.
const UNCHECKABLE: &[(&str, &str)] = &[
    ("and(true, [formula])", "placeholder"),
    ("external(default)", "Prolog"),
    ("nash_distance(1, 2) < 1", "nash_distance"),
    ("holds(state(trace1, 0), lit, unknown)", "`true` or `false`"),
    ("exists([x:drink], x = tea)", "not defined"),
    ("x:real > 1", "not declared"),
    ("hot(soup)", "no definition"),
    ("bad", "itself"),
    ("exists([t:real], lit_at(t))", "from this time"),
    ("exists([t:integer], holds(state(trace1, t+0.5), lit, true))", "from this time"),
    ("exists([x:integer > 100], true)", "no atom gives"),
    ("forall([x:real], x > 0)", "no atom gives"),
];

fn verdicts(run: &Run) -> BTreeMap<String, bool> {
    let report = run.json();
    assert_eq!(report["errors"], serde_json::json!([]));
    let rows = report["results"].as_array().unwrap().iter();
    rows.map(|row| (row["property"].as_str().unwrap().into(), row["verdict"] == "holds")).collect()
}

fn all_properties() -> String {
    let definitions =
        FORMULAS.iter().enumerate().map(|(number, (formula, _))| format!("denotes(p{number}, {formula}).\n"));
    DEFINITIONS.to_owned() + &definitions.collect::<String>()
}

#[test]
fn verdicts_are_right_in_every_format() {
    let folder = Folder::with(&[("a.tr", TRACE), ("p.fm", &all_properties())]);
    for conversion in ["p.fm p.ttl", "a.tr b.trace", "a.tr b.tr", "a.tr b.jsonl"] {
        folder.run(&format!("convert {conversion}")).exits(0);
    }
    for files in ["a.tr p.fm", "a.tr p.ttl", "b.trace p.fm", "b.tr p.fm", "b.jsonl p.fm"] {
        let found = verdicts(&folder.run(&format!("verify {files} --format json")));
        let wrong = FORMULAS.iter().enumerate().filter(|(number, (_, holds))| found[&format!("p{number}")] != *holds);
        assert_eq!(wrong.collect::<Vec<_>>(), [], "{files}");
    }
}

#[test]
fn an_uncheckable_property_is_named_and_the_others_are_checked() {
    for (formula, reason) in UNCHECKABLE {
        let properties = format!("denotes(bad, {formula}).\n{DEFINITIONS} denotes(good, lit_at(1)).");
        let run = Folder::with(&[("a.tr", TRACE), ("p.fm", &properties)]).run("verify a.tr p.fm");
        run.exits(2).prints("good").complains("bad").complains("p.fm:").complains(reason);
    }
}

#[test]
fn relations_can_be_laid_over_imported_properties() {
    let properties = "denotes(top, and(early, late)).
        denotes(early, holds(state(trace1, 1), lit, true)).
        denotes(late, forall([i:interval], implies(holds(state(trace1, time(i)), cup(4), true), begin(i) < 5))).";
    let tree = "import \"p.fm\" interlevel top <= early & late";
    let folder = Folder::with(&[("a.tr", TRACE), ("p.fm", properties), ("tree.ttl", tree)]);
    let run = folder.run("verify a.tr tree.ttl --format json");
    assert_eq!(run.exits(1).column("diagnoses", "causes"), serde_json::json!([["late"]]));
    for format in ["text", "junit", "sarif", "github", "markdown", "html"] {
        folder.run(&format!("verify a.tr tree.ttl --format {format}")).exits(1).prints("p.fm");
    }
}

#[test]
fn ttl_files_have_the_sorts_and_functions_too() {
    for formula in [
        "exists i: interval. lit @ time(i) & i = 1 & begin(i) = 1 & end(i) = 3 & last_interval = 3",
        "lit @ 1 & interval(4) = 2",
        "count(t: whole_time where ~lit @ t) = 3",
        "forall m: TRACE. state(m, 1) |= lit",
        "count(X: real where cup(X)) = 1 & count(X: integer where cup(X)) = 0 & cup(tea) @ first",
    ] {
        Folder::with(&[("a.tr", TRACE), ("p.ttl", &format!("property P: {formula}"))])
            .run("verify a.tr p.ttl")
            .exits(0);
    }
}

#[test]
fn a_variable_that_reaches_a_time_through_a_definition_is_solved_for_or_refused() {
    for (time, status) in [("t", 0), ("t+1", 0), ("t+0.5", 2), ("t*t", 2)] {
        let properties = format!(
            "denotes(at(u:real), holds(state(trace1, u), lit, true)). denotes(p, exists([t:integer], at({time})))."
        );
        let run =
            Folder::with(&[("a.trace", "0..4 a\n4..5 lit\n5..9 a"), ("p.fm", &properties)]).run("verify a.trace p.fm");
        assert_eq!(run.exits(status).stderr.contains("cannot get its values from this time"), status == 2);
    }
}

#[test]
fn an_atom_that_is_both_true_and_false_is_refused() {
    let trace =
        "times(0, 4, 4).\natom_trace(k, p(a), [range(0, 2, true)]).\natom_trace(k, p(a), [range(1, 3, false)]).";
    let folder = Folder::with(&[("a.tr", trace), ("p.ttl", "property P: eventually p(a)")]);
    folder.run("verify a.tr p.ttl").exits(2).complains("p(a) is both true and false at 1").complains("a.tr:3");
}
