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

#[test]
fn an_equation_gives_its_value_wherever_it_must_hold_and_in_any_order_of_the_variables() {
    assert_cases(
        "clock 0..2\n0 r(a: 3, b: 7)\n1 r(a: 4, b: 6)\n0..2 p(a)",
        &[
            ("exists N. always (r().a + r().b = N)", Holds, 0, 0),
            ("exists N. always (r().a + 10 = N)", Fails, 1, 0),
            ("forall N. eventually !(r().a + r().b = N)", Fails, 1, 0),
            ("exists X, Y, Z. X = Y + 100 & Y = Z & !p(Z)", Holds, 0, 0),
            ("exists Z, Y, X. X = Y + 100 & Y = Z & !p(Z)", Holds, 0, 0),
            ("exists X, Y. [X] = [Y + 100] & !p(Y)", Holds, 0, 0),
        ],
    );
}

#[test]
fn an_equation_that_must_last_gives_its_value_among_other_conditions() {
    assert_cases(
        "clock 0..4\n0..4 p(a)\n0..4 r\n2 s",
        &[
            ("forall N. (N = count(Y where p(Y)) & r) ->>[0,0,2,1] q(N)", Fails, 2, 2),
            ("forall N. always (historically (N = 7 & r) => q(N))", Fails, 4, 0),
            ("forall N. always (historically (N in [7, 8] & !s) => q(N))", Fails, 4, 0),
            ("forall N. always (s & once historically (N = 7 & r) => q(N))", Fails, 1, 0),
            ("forall N, M. always (s & historically (N = 7 & M = N + 1) => q(N, M))", Fails, 1, 0),
            ("forall N. always (s & historically[1,1] (N = 7 & r) => q(N))", Fails, 1, 0),
            ("exists N. always[0,3] (s => N = 7) & !p(N)", Holds, 0, 0),
            ("exists N. (N = 7 & r) until[1,2] s", Holds, 0, 0),
            ("exists N. (N = 7 & r) until[1,2] !p(N)", Holds, 0, 0),
            ("exists N. (N = 7 & r) until s", Holds, 0, 0),
            ("exists N. (N = 7 & s) until[1,2] s", Fails, 1, 0),
            ("exists N. !(r until[0,1] N != 7)", Holds, 0, 0),
            ("exists N. always[0,1] (f(N) = f(7) & r)", Holds, 0, 0),
        ],
    );
}

#[test]
fn an_equation_under_forall_gives_its_value() {
    assert_cases(
        "clock 0..2\n0..2 is(ann)\n0..2 is(bob)\n0..2 has(ann, x)\n0..2 has(bob, y)\n1 has(bob, x)",
        &[
            ("exists N. forall A: {ann, bob}. count(Y where has(A, Y)) = N", Holds, 0, 0),
            ("always exists N. forall A. is(A) => count(Y where has(A, Y)) = N", Fails, 1, 0),
            ("exists N. always[0,1] forall A. is(A) => count(Y where has(A, Y)) = N", Fails, 1, 0),
            ("exists N. always[0,1] forall A. is(A) => count(Y where has(A, Y) & Y != z) * 0 = N", Holds, 0, 0),
            ("exists N. forall A. is_not(A) => count(Y where has(A, Y)) = N", Holds, 0, 0),
        ],
    );
}

#[test]
fn what_has_no_value_differs_from_no_pattern_and_has_no_length() {
    assert_cases(
        "clock 0..2\n0..2 r(x: g(1))\n0..2 s('4')\n0..2 w(7)",
        &[
            ("1/0 != [_]", Fails, 1, 0),
            ("r().y != f(_)", Fails, 1, 0),
            ("r().x != f(_)", Holds, 0, 0),
            ("r().x != g(_)", Fails, 1, 0),
            ("exists X. w(X) & length([X/0]) = 1", Fails, 1, 0),
            ("exists X. w(X) & length([X/2, f(X)]) = 2", Holds, 0, 0),
            ("exists X, Y. s(X) & w(Y) & lower(X) = Y - 3", Fails, 1, 0),
            ("always (f(_) in after(value(L where L = [f(1)])))", Holds, 0, 1),
        ],
    );
}

#[test]
fn an_operator_is_one_inside_any_function() {
    assert_cases(
        "clock 0..3\n1 p",
        &[
            ("never (round(if(once(p), 1, 0)) = 1)", Fails, 2, 0),
            ("never (sqrt(if(once p, 1, 0)) = 1)", Fails, 2, 0),
            ("never big(if(once(p), 1, 0))  define big(N) = N > 0", Fails, 2, 0),
            ("round(100 * rate(eventually p)) = 100", Holds, 0, 0),
        ],
    );
}

#[test]
fn a_date_is_a_time_wherever_it_meets_one() {
    assert_cases(
        "time,type\n2025-03-01T10:00:00,open\n2025-03-20T10:00:00,brawl",
        &[
            ("brawl @ '2025-03-20T10:00:00'", Holds, 0, 0),
            ("never (brawl & now in ['2025-03-20T10:00:00'])", Fails, 1, 0),
            ("never (brawl & now - '2025-03-10' > 1d)", Fails, 1, 0),
            ("max(t for t: time where brawl @ t) > '2025-03-10'", Holds, 0, 0),
        ],
    );
}

#[test]
fn a_definition_sees_only_its_own_names() {
    assert_cases(
        "clock 0..2\n0..2 q(2)\n0 p",
        &[
            ("forall K: {3}, N: 1..K. never above(0, N)  define above(K, N) = exists M > N. q(M)", Fails, 2, 0),
            ("forall K: {3}, N: 1..K. never above(0, N)  define above(J, N) = exists M > N. q(M)", Fails, 2, 0),
            ("never q(same(2))  define same(X) = X", Fails, 2, 0),
            ("forall p: {1}. never (d = p)  define d = duration(p)", Fails, 1, 0),
            ("Both  group Both = 'a b' & 'c d'  property 'a b': p  property 'c d': q(2)", Holds, 0, 0),
        ],
    );
}

#[test]
fn chance_may_do_nothing_only_if_its_odds_leave_room() {
    assert_cases(
        "clock 0..3\n0 p(1)",
        &[
            ("p(1) ->> chance(1/6 => a, 1/6 => b, 1/6 => c, 1/6 => d, 1/6 => e, 1/6 => f)", Fails, 1, 0),
            ("p(1) ->> chance(1/6 => a, 4/6 => b)", Holds, 0, 0),
            ("forall N. p(N) ->> chance(N/4 => a, 1 - N/4 => b)", Fails, 1, 0),
            ("forall N. p(N) ->> chance(N/4 => a, N/4 => b)", Holds, 0, 0),
        ],
    );
}

#[test]
fn declarations_that_name_themselves_or_nest_deeply_come_to_an_end() {
    let nested = |open: &str, times: usize| format!("property P: p({}_{})", open.repeat(times), ")".repeat(60));
    let chain: String = (0..3000).map(|link| format!("define d{link} = before(d{})\n", link + 1)).collect();
    let mut texts = vec![nested("length(", 60), nested("before(length(", 30), chain + "define d3000 = 1"];
    texts.extend(["before", "duration", "latest", "known"].map(|word| format!("define a = {word}(a)")));
    texts.push("define a(X) = length(f(a(1), a(2)))".into());
    let loads: Vec<bool> = texts.iter().map(|text| Spec::parse(text).is_ok()).collect();
    assert_eq!(loads[..3], [true, true, false]);
}
