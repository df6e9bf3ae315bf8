//! Small cases at the edges of the language, each with the counts that the manual gives it.

use tracecheck::Verdict::{Fails, Holds, Open};
use tracecheck::{Checker, Spec, Trace, Verdict};

/// A formula, its verdict, its violations and its pending instances.
type Case = (&'static str, Verdict, u128, u128);

fn assert_cases(trace: &str, cases: &[Case]) {
    let trace = Trace::parse(trace).unwrap();
    let differs = |&(formula, verdict, violations, pending): &Case| {
        let spec = Spec::parse(&format!("property P: {formula}")).unwrap();
        let report = Checker::new(&spec).check([&trace]).unwrap();
        let found = report.results.first().map(|found| (found.verdict, found.violations, found.pending));
        (found != Some((verdict, violations, pending))).then(|| format!("{formula}: {found:?}"))
    };
    assert_eq!(cases.iter().filter_map(differs).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_window_is_open_only_if_it_holds_a_missing_step() {
    assert_cases(
        "clock 0..3\n0..3 p",
        &[
            ("always next p", Holds, 0, 1),
            ("eventually[0,2.5] q", Fails, 1, 0),
            ("eventually[0,3) q", Fails, 1, 0),
            ("eventually[0,3] q", Open, 0, 1),
            ("eventually(3,4) q", Fails, 1, 0),
            ("eventually[2,*] q", Fails, 1, 0),
            ("eventually(2,*] q", Open, 0, 1),
            ("p until[0,3] q", Open, 0, 1),
            ("(p & now < last) until[0,3] q", Fails, 1, 0),
            ("count(t: time where (next p) @ t) = 2", Holds, 0, 0),
        ],
    );
}

#[test]
fn points_with_one_stamp_keep_their_order() {
    assert_cases(
        "@1 p()\n@1 q()\n@2 r()",
        &[
            ("eventually[0,0] q", Holds, 0, 0),
            ("always (q => eventually[0,0] p)", Fails, 1, 0),
            ("exists t: time, u: time. t < u & t + 0 = u + 0", Holds, 0, 0),
            ("exists t: time, u: time. p @ t & q @ u & t + 0 < u", Fails, 1, 0),
            ("p @ 1 & q @ 1 & (p & q) @ 1", Fails, 1, 0),
        ],
    );
}

#[test]
fn an_equation_gives_a_value_that_the_trace_lacks() {
    assert_cases(
        "0 w(a, b)\n0 w(a, c)\n1 w(b, c)",
        &[
            ("exists N. N = 7", Holds, 0, 0),
            ("exists N, M. M = N + 1 & N = 7 & M > 7", Holds, 0, 0),
            ("exists N. eventually (N = count(Y where w(b, Y)) & N > 0)", Holds, 0, 0),
            ("forall X, N. N = count(Y where w(X, Y)) => N < 2", Fails, 1, 0),
            ("forall N, X. always (N = count(Y where w(X, Y)) => N > 0)", Fails, 4, 0),
            ("exists N. (N = 7 | N = 8) & N > 7", Holds, 0, 0),
            ("exists N. N > 1 & (w(N, N) | exists X. N = count(Y where w(X, Y)))", Holds, 0, 0),
            ("exists N. N > 1 & (w(b, c) since exists X. N = count(Y where w(X, Y))) @ last", Holds, 0, 0),
            ("forall N. (exists X. N = count(Y where w(X, Y))) ->> N = 0", Fails, 1, 2),
            ("forall m: trace, N. (exists X. N = count(Y where w(X, Y))) @ m => N < 2", Fails, 1, 0),
            ("exists N. N > 6 & (exists X. !w(X, _) & N = 7)", Holds, 0, 0),
            ("exists N. N > 6 & eventually (exists X. !w(X, _) & N = 7)", Holds, 0, 0),
            ("exists N. N > 1 & (exists X. N = count(Y where w(X, Y)))", Holds, 0, 0),
            ("exists N. N > 1 & eventually (exists X. N = count(Y where w(X, Y)))", Holds, 0, 0),
            ("exists N. N > 1 & (exists t: time. N = t + 5)", Holds, 0, 0),
            ("count(N where exists X. N = count(Y where w(X, Y))) = 2", Holds, 0, 0),
            ("max(N for N where exists X. N = count(Y where w(X, Y))) = 2", Holds, 0, 0),
            ("max(count(Y where w(X, Y)) for X where true) = 2", Holds, 0, 0),
            ("exists N. N > 0 & eventually (exists X: {a, b}. N = count(Y where w(X, Y)))", Holds, 0, 0),
            ("exists t: time, N. N > 1 & (N = count(Y where w(a, Y))) @ t", Holds, 0, 0),
        ],
    );
}

#[test]
fn as_many_facts_as_points_need_not_be_one_at_each() {
    assert_cases("clock 0..3\n0 p(a)\n0 p(b)\n2 p(b)", &[("always p(b)", Fails, 1, 0), ("p(b) @ first", Holds, 0, 0)]);
}

#[test]
fn the_matches_of_an_atom_are_in_time_order_wherever_they_come_from() {
    let record = |time: u32| {
        format!("{{\"time\": {time}, \"{}\": \"a\", \"x\": 1}}\n", if time < 20 { "__class__" } else { "type" })
    };
    let cases = [
        ("forall X. always (row(x: X) => a(x: X))", Holds, 0, 0),
        ("forall X. always (row(x: X) => once[3,3] a(x: X))", Fails, 3, 0),
    ];
    assert_cases(&(0..40).map(record).collect::<String>(), &cases);
}

#[test]
fn tests_on_texts_look_at_numbers_and_inside_terms() {
    assert_cases(
        "0 says(pale_ale)\n0 says(1250)\n0 says(toast(to: ann))\n0 says(true)",
        &[
            ("count(T where says(T) @ first & contains(T, 'ale')) = 1", Holds, 0, 0),
            ("count(T where says(T) @ first & contains(T, 25)) = 1", Holds, 0, 0),
            ("count(T where says(T) @ first & matches(T, '^a.n$')) = 1", Holds, 0, 0),
            ("count(T where says(T) @ first & matches(T, '^to$|xyzzy')) = 0", Holds, 0, 0),
        ],
    );
}

#[test]
fn a_variable_that_only_the_future_could_bind_is_pending_once() {
    assert_cases(
        "clock 0..3\n0..3 level(a, 1)\n0..3 level(b, 2)\n0 other(x, y, z)",
        &[
            ("forall A, N, M. always (level(A, N) & next level(A, M) => M = N)", Holds, 0, 2),
            ("forall A, N. always (next level(A, N) => N < 3)", Holds, 0, 1),
            ("forall A: {a, b}, N. always (next level(A, N) => N < 3)", Holds, 0, 2),
            ("forall A, N. always (level(A, N) => next level(A, N))", Holds, 0, 2),
        ],
    );
}

#[test]
fn a_value_in_brackets_is_read_at_another_time() {
    assert_cases(
        "clock 0..3\n0..3 p(a)\n1..3 p(b)\n2 p(c)",
        &[
            ("always (count(X where p(X)) = (count(X where p(X)) @ first))", Fails, 2, 0),
            ("always (count(X where p(X)) = 1 + (now @ now))", Holds, 0, 0),
            ("forall t: time. (count(X where p(X)) @ t) = t + 1", Holds, 0, 0),
            ("(count(X where p(X)) @ 2) - (count(X where p(X)) @ 1) = 1", Holds, 0, 0),
            ("(count(X where p(X)) @ 7) >= 0", Fails, 1, 0),
            ("forall m: trace. (count(X where p(X)) @ m) = 1", Holds, 0, 0),
            ("50% * 4 = 2", Holds, 0, 0),
        ],
    );
}

#[test]
fn a_long_chain_of_equivalences_holds_if_an_even_number_of_sides_is_false() {
    let trace = Trace::parse("clock 0..2\n0 p(0)\n0 p(7)\n0 p(29)").unwrap();
    for (sides, verdict) in [(5, Holds), (6, Fails), (29, Fails), (30, Fails), (31, Holds)] {
        let chain: Vec<String> = (0..sides).map(|side| format!("p({side})")).collect();
        let spec = Spec::parse(&format!("property P: {}", chain.join(" <=> "))).unwrap();
        assert_eq!(Checker::new(&spec).check([&trace]).unwrap().results[0].verdict, verdict, "{sides} sides");
    }
}

#[test]
fn an_atom_with_one_variable_twice_cuts_time_only_where_both_values_agree() {
    assert_cases(
        "clock 0..9\n2..4 likes(ann, bob)\n6..7 likes(cy, cy)",
        &[("last_interval = 2 & exists X. eventually likes(X, X)", Holds, 0, 0)],
    );
}
