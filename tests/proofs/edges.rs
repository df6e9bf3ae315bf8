//! For each part of the encoding, a valid relation that needs it, beside an invalid one that a slip in it would prove.

use crate::is_proved_without_search;
use tracecheck::{Judgement, Prover, Spec};

/// The verdict, and the parent with its children, as `PARENT <== CHILD ; CHILD`.
type Case<'a> = (&'a str, &'a str);

fn claim(relation: &str) -> String {
    let (parent, children) = relation.split_once(" <== ").unwrap();
    let children: Vec<&str> = children.split(" ; ").collect();
    let names: Vec<String> = (0..children.len()).map(|number| format!("C{number}")).collect();
    let declared: String =
        names.iter().zip(children).map(|(name, child)| format!("property {name}: {child}\n")).collect();
    format!("property Top: {parent}\n{declared}interlevel Top <= {}", names.join(" & "))
}

fn judgement(relation: &str) -> Judgement {
    let spec = Spec::parse(&claim(relation)).unwrap_or_else(|error| panic!("{relation}\n{error}"));
    Prover::new(&spec).threads(1).budget(10_000_000).prove().unwrap().relations.remove(0)
}

#[track_caller]
fn assert_verdicts(cases: &[Case]) {
    let differs = |(verdict, relation): &Case| {
        let mut found = judgement(relation).verdict.to_string();
        if found == "refuted" && is_proved_without_search(&claim(relation)) {
            found = "refuted and proved".into();
        }
        (found != *verdict).then(|| format!("{found}, and not {verdict}: {relation}\n"))
    };
    let faults: String = cases.iter().filter_map(differs).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
fn patterns_and_records() {
    assert_verdicts(&[
        ("proved", "never p(f(a), b) <== never p(f(_), _)"),
        ("refuted", "never p(f(a)) <== never p(g(_))"),
        ("refuted", "never p(f(a, b)) <== never p(f(_))"),
        ("proved", "never r(x: 1) <== never r"),
        ("refuted", "never s(x: 1) <== never r"),
        ("refuted", "never r(1) <== never r"),
        ("proved", "never r(x: 1) <== never row(x: _)"),
        ("refuted", "never r(x: 1) <== never s(x: _)"),
        ("proved", "never r(1 <= x < 9) <== never r(x > 0)"),
        ("proved", "never r(3 < x < 2) <== true"),
        ("refuted", "never r(x > 3, y < 2) <== true"),
        ("proved", "never (p(a) & ~p(a)) <== true"),
        ("refuted", "never (p(_) & ~p(_)) <== true"),
        ("refuted", "never ~p(a) <== true"),
        ("refuted", "never (r(x: a, y: _) & ~r(x: a, y: _)) <== true"),
        ("proved", "forall X. never (p(X) & X = f(a, b)) <== forall X. never (p(X) & X = f(a, b) & q) ; always q"),
        ("proved", "never p(f(a, b)) <== forall X. never (p(X) & X = f(_, b))"),
        ("refuted", "never p(f(a, c)) <== forall X. never (p(X) & X = f(_, b))"),
        ("refuted", "never p(g(a, b)) <== forall X. never (p(X) & X = f(_, b))"),
        ("refuted", "never p(f(a)) <== forall X. never (p(X) & X = f(_, _))"),
        ("proved", "never p(a) <== forall X. always (p(X) => X = f(_))"),
        ("proved", "never p(f(a, b)) <== forall X, Y. never (p(X) & X = f(Y, _) & Y = a)"),
        ("proved", "never p(f(a, b)) <== forall X, Y. never (p(X) & X = f(Y, _) & !q(Y)) ; never q(a)"),
        ("proved", "always (r(x: a) => q(a)) <== forall X. always (row(x: X) => q(X))"),
    ]);
}

#[test]
fn equations_and_orders() {
    assert_verdicts(&[
        ("proved", "forall X, Y. never (p(X, Y) & X < Y) <== forall X, Y. never (p(X, Y) & Y > X)"),
        ("proved", "forall X, Y. never (p(X, Y) & X = Y) <== forall X, Y. never (p(X, Y) & Y = X)"),
        ("bounded", "forall X, Y. never (p(X, Y) & X < Y & X = Y) <== forall X, Y. never (q(X, Y) & Y < X)"),
        ("refuted", "forall X, Y. never (p(X, Y) & X < Y) <== forall X, Y. never (p(X, Y) & Y < X)"),
        ("proved", "forall X. never (p(X) & 3 < X) <== forall X. never (p(X) & X > 2)"),
        ("proved", "forall X. never (p(X) & a = X) <== never p(a)"),
        ("proved", "forall X. never (p(X) & X = f(X)) <== true"),
        ("proved", "forall X, Y. never (p(X, Y) & f(X) = f(Y)) <== forall X, Y. never (p(X, Y) & X = Y)"),
        ("proved", "forall X. never (p(X) & f(X) = g(X)) <== true"),
        ("proved", "forall X. never (p(X) & f(X) = f(X, X)) <== true"),
        ("proved", "forall X. never (p(X) & X = a & X = b) <== true"),
        ("refuted", "forall X. never (p(X) & X < 1) <== forall X. never (p(X) & X = 1)"),
        ("refuted", "forall X. never (p(X) & X > 9) <== forall X. never (p(X) & (X = 1 | X = 5 | X = 9))"),
        ("refuted", "forall X. never (p(X) & 1 < X < 5) <== forall X. never (p(X) & (X = 1 | X = 5 | X = 9))"),
        ("refuted", "forall X. never (p(X) & 1 < X < 2) <== true"),
        ("proved", "forall X. never (p(X) & X > 1 & X < 9) <== forall X. never (p(X) & 1 <= X <= 5) ; never p(_)"),
        ("refuted", "forall X. never (p(X) & f(a) = f(X)) <== true"),
        ("refuted", "forall X, Y. never (p(X, Y) & f(X, Y) = f(Y, a)) <== true"),
        ("refuted", "forall X. never (p(X) & f(X, b) = f(a, _)) <== true"),
        ("proved", "forall X, Y. never (p(X, Y) & f(X) = f(Y)) <== forall X, Y. never (p(X, Y) & g(Y) = g(X))"),
        ("proved", "forall X, Y. never (p(X, Y) & X < Y) <== forall X, Y. never (p(Y, X) & X > Y)"),
        ("proved", "never p(a, a) <== forall X, Y. never (p(X, Y) & f(X, b) = f(Y, b))"),
    ]);
}

#[test]
fn sorts() {
    assert_verdicts(&[
        ("proved", "forall X: 1..3. never p(X) <== never p(1) ; never p(2) ; never p(3)"),
        ("refuted", "forall X: 1..3. never p(X) <== never p(1) ; never p(2)"),
        ("proved", "forall X: 5..900. never p(X) <== forall X: 1..1000. never p(X)"),
        ("proved", "never p(7) <== forall X: 1..1000. never p(X)"),
        ("refuted", "never p(7.5) <== forall X: 1..1000. never p(X)"),
        ("refuted", "never p(1001) <== forall X: 1..1000. never p(X)"),
        ("proved", "never p(7.5) <== forall X: real. never p(X)"),
        ("refuted", "never p(7.5) <== forall X: integer. never p(X)"),
        ("refuted", "never p(a) <== forall X: real. never p(X)"),
    ]);
}

/// A variable without a sort runs over the values that the story has, and those that an equation gives.
#[test]
fn values_that_occur() {
    assert_verdicts(&[
        ("refuted", "always q(a) <== forall X. always q(X)"),
        ("proved", "always q(a) <== forall X. always q(X) ; eventually p(f(a))"),
        ("proved", "always q(a) <== forall X. always (X = a => q(X))"),
        ("proved", "always q(a) <== forall X. always (X in [a, b] => q(X))"),
        ("proved", "always q(a) <== forall X. always (X = a & r | X = b & s => q(X)) ; always r"),
        ("proved", "always q(a) <== forall X. always (once (X = a & r) => q(X)) ; always r"),
        ("proved", "always q(a) <== forall X. always (historically (X in [a, b] & r) => q(X)) ; always r"),
        ("proved", "always q(a) <== forall X. always (historically once (X = a & r) => q(X)) ; always r"),
        ("proved", "q(a) <== forall X. always[0,1] (X in [a, b] & r) => q(X) ; always r"),
        ("proved", "always q(a) <== forall X. always (historically p(X) => q(X)) ; always p(a)"),
        ("proved", "always q(a) <== forall X. always ((exists Y. X = a & r(Y)) => q(X)) ; always r(b)"),
        ("proved", "always q(a) <== forall X: {a}. always q(X)"),
        ("refuted", "always q(a, b) <== forall X: {a}, Y. always q(X, Y) ; never q(_, b)"),
        ("refuted", "always q(a) <== forall X. always (p(X) | r => q(X)) ; always r"),
        ("refuted", "always q(a) <== forall X. always (!p(X) => q(X))"),
        ("refuted", "always q(a) <== forall X. always (historically[1,1] p(X) => q(X)) ; q(a) ->> q(a)"),
        ("refuted", "always q(a) <== forall X. always (b = b & X != b => q(X))"),
        ("proved", "forall X. always q(X) <== forall Y. always (q(Y) & r)"),
        ("refuted", "forall X. always (X = a => q(X)) <== forall Y. always q(Y)"),
        ("refuted", "forall X: {a}. always q(X) <== forall Y. always q(Y)"),
        ("refuted", "forall X. always q(X) <== forall X. always (p(X) => q(X))"),
        ("refuted", "always q(x) <== forall X. always q(X) ; eventually r(x: 1) | eventually p([f(x: 1)])"),
    ]);
}

/// Each needs an instance with a value that only chaining finds.
#[test]
fn instances() {
    let needs = |condition: &str| {
        format!("always (p(f(a)) => s) <== forall X. always ({condition} => q(g(X))) ; always (q(g(f(a))) => s)")
    };
    let relations = ["p(X)", "p(X) | r(X)", "once p(X)", "historically[0,0] p(X)", "exists Y. p(Y) & X = Y"]
        .map(|own| needs(&format!("({own})")));
    assert_verdicts(&relations.iter().map(|relation| ("proved", relation.as_str())).collect::<Vec<_>>());
    assert_verdicts(&[
        ("proved", "always (p(z) => p(s(s(s(z))))) <== forall X. always (p(X) & !(X = s(s(s(_)))) => p(s(X)))"),
        ("proved", "always (r(x: a) => s) <== forall X. always (r & r(x: X) => q(X)) ; always (q(a) => s)"),
        ("refuted", "never p(a) <== forall X. always (p(X) => X = a)"),
        ("refuted", "never p(_) <== forall X. always (p(X) => q(X)) ; forall X. never (q(X) & X != k)"),
    ]);
}

#[test]
fn times() {
    assert_verdicts(&[
        ("proved", "forall t: time, u: time. p @ t & q @ u => t != u <== never (p & q)"),
        ("refuted", "forall t: time, u: time. p @ t & q @ u => t = u <== never (p & q)"),
        ("proved", "forall t: time. t = t & t <= t <== true"),
        ("refuted", "forall t: time. t < t <== true"),
        ("proved", "forall t: time, u: time. p @ t & u = t + 2 => q @ u <== always (p => next next q)"),
        ("refuted", "forall t: time, u: time. p @ t & u = t + 1 => q @ u <== always (p => next next q)"),
        ("proved", "always (q => p @ first) <== p"),
        ("refuted", "always (q => p @ first) <== eventually p"),
        ("unsupported", "never (p & now > 3) <== never (p & now > 5)"),
        ("unsupported", "never (p & now > 5) <== never (p & now > 3)"),
        ("proved", "forall t: time. !p(t) @ t <== always q ; never p(_)"),
        ("refuted", "never (p & now > 3) <== true"),
        ("refuted", "p until[0,400] q <== p until[0,500] q"),
        ("refuted", "p until[2,3] q <== p until[2,4] q"),
        ("proved", "p until[2,4] q <== p until[2,3] q"),
        ("refuted", "p until[0,14] q <== p until[0,15] q"),
        ("proved", "eventually[0,14] q <== p until[0,14] q"),
        ("proved", "p until[0,14] q <== always p ; eventually[14,14] q"),
        ("proved", "p | q <== p until q"),
        ("proved", "always (previous previous p => previous true) <== true"),
        ("refuted", "always (q => previous previous p) <== always (q => previous p)"),
        ("refuted", "never once[3,3] p <== always (p => next !p)"),
    ]);
}

#[test]
fn the_last_state() {
    assert_verdicts(&[
        ("bounded", "(exists X. p(X) & X = a) @ last <== eventually always p(a)"),
        ("proved", "(forall X. p(X) => X = a) @ last <== always forall X. p(X) => X = a & q"),
        ("proved", "p @ last <== (previous p) @ last"),
        ("refuted", "p @ last <== eventually p"),
        // These have no one value however long the last state lasts.
        ("unsupported", "never q <== (now mod 2 = 0) @ last ; always (now mod 2 = 0 <=> next !(now mod 2 = 0))"),
        ("unsupported", "never q <== (0 = now mod 2) @ last ; always (0 = now mod 2 <=> next !(0 = now mod 2))"),
    ]);
}

#[test]
fn computed_values() {
    let count = "count(X where p(X))";
    let relations = [
        ("proved", format!("always (4 > {count}) <== always (3 >= {count})")),
        ("unsupported", format!("always ({count} < 4) <== {count} < 4")),
        ("unsupported", format!("always (sum(N for N where N = {count}) < 4) <== sum(N for N where N = {count}) < 4")),
        ("proved", "always (total_duration(p) < 4) <== total_duration(p) < 3".into()),
        (
            "unsupported",
            format!(
                "always (big({count}) => next big({count})) <== forall X. always (q(X) => next q(X))  define big(N) = q(N)"
            ),
        ),
        (
            "unsupported",
            format!("always (held({count}) => next ({count} > 3)) <== true  define held(N) = next (N > 3)"),
        ),
        (
            "unsupported",
            format!(
                "always (twice({count}) < 4) <== twice({count}) < 4  define twice(N) = sum(X for X: {{1, 2}} where X < N)"
            ),
        ),
    ];
    assert_verdicts(&relations.iter().map(|(verdict, relation)| (*verdict, relation.as_str())).collect::<Vec<_>>());
}

#[test]
fn a_counterexample_is_as_short_and_as_bare_as_can_be() {
    for (relation, trace) in [
        ("never (p & once[5,5] q) <== never (p & q)", "clock 0..6 step 1\n0 q\n1..6 p\n"),
        ("never historically[0,2] p <== !p ; always (p => eventually !p)", "clock 0..5 step 1\n1..4 p\n"),
        ("never (p & previous p) <== always (p => eventually !p)", "clock 0..3 step 1\n0..2 p\n"),
        ("forall X. never (p(X) & 1 < X < 5) <== true", "clock 0..1 step 1\n0 p(2)\n"),
    ] {
        let judgement = judgement(relation);
        assert_eq!(judgement.trace.as_deref(), Some(trace), "{relation}");
        assert_eq!((judgement.length, judgement.cast, judgement.unconfirmed), (None, None, false), "{relation}");
    }
}

#[test]
fn a_bounded_verdict_says_how_far_the_search_came() {
    let relation = "forall X, Y. never (p(X, Y) & X < Y & X = Y) <== q ->>[0,2] r ; r ->> s";
    let judgement = judgement(relation);
    assert_eq!((judgement.length, judgement.cast, judgement.out_of_budget), (Some(9), Some(3), false));
    let endless = self::judgement("never q <== always eventually p ; always eventually !p ; always (q => next q)");
    assert_eq!((endless.verdict.to_string().as_str(), endless.unconfirmed), ("bounded", false));
    let cut_off = self::judgement("never q <== forall t: time. exists u: time. u > t & p @ u");
    assert_eq!((cut_off.verdict.to_string().as_str(), cut_off.unconfirmed), ("bounded", true));
}

#[test]
fn only_a_window_that_looks_ahead_is_widened() {
    let widening = |relation: &str| judgement(relation).widening.map(|widening| (widening.earlier, widening.later));
    assert_eq!(widening("always (a => eventually[2,*] b) <== a ->> b"), Some((1.0, 0.0)));
    assert_eq!(widening("a ->>[1,1] b <== always (a => b | next b)"), None);
    assert_eq!(widening("always (a => once[0,1] b) <== always (a => next b)"), None);
}
