//! The warnings that need no trace.

use crate::{assert_warnings, spec};

fn cannot_be_broken(formula: &str) -> bool {
    spec(formula).warnings().iter().any(|warning| warning.code == "always_true")
}

#[test]
fn what_is_true_of_every_trace_is_told() {
    let silent: Vec<&str> = [
        "always (p | !p)",
        "always (p & q => p)",
        "always ((p | q) & !p => q)",
        "always ((p => q) & p => q)",
        "always ((p <=> q) & p => q)",
        "always (p & q => (p <=> q))",
        "always (always[0,2] p => p)",
        "always (p => q until p)",
        "never eventually[1,3] (p & !p)",
        "always always[1,3] (p | !p)",
        "forall t: time. p @ t => (p | q) @ t",
        "always (p(a) => p(_))",
        "always (p(a, b) => exists X. p(X, b))",
        "always ((exists X. p(X) & !p(X)) => q)",
        "always (r(x: 1, y: 2) => r(y: 2))",
        "always (r(x: 1) => row(x: _))",
        "always (r(x: 1) => r)",
        "never r(x > 3, x < 2)",
        "never r(x > 3, x <= 3)",
        "forall X. never (p(X) & X > 3 & X < 2)",
        "forall X. never (p(X) & 3 < X & X = 2)",
        "forall X. never (p(X) & X = a & X = b)",
        "forall X. never (p(X) & X = true & X = false)",
        "forall X. always (p(X) & X = a => X != b)",
        "forall X, Y. always (p(X, Y) & X < Y => X < Y)",
        "forall X. always (p(X) => abs(X) >= 0)",
        "always (count(X where p(X)) >= 0)",
        "rate(eventually p) <= 1",
    ]
    .into_iter()
    .filter(|formula| !cannot_be_broken(formula))
    .collect();
    assert_eq!(silent, [""; 0]);
}

#[test]
fn what_some_trace_can_break_is_not() {
    let told: Vec<&str> = [
        "always (p | q)",
        "always (p | p)",
        "always (always[1,2] p => p)",
        "always (p => eventually[1,2] p)",
        "forall t: time, u: time. p @ t => p @ u",
        "always (p => p @ first)",
        "always (p(_) => p(a))",
        "always (p(a) => ~p(a))",
        "always (p(a, b) => exists X. p(X, X))",
        "forall Y. always (q(Y) & p(a) => p(Y))",
        "always (p(a) => exists X: {b}. p(X))",
        "always (r(x: 1) => r(y: 1))",
        "always (r(x: 1) => r(x: 2))",
        "never r(x > 2, x < 3)",
        "never r(x > 3, y < 2)",
        "never r(x >= 3, x <= 3)",
        "forall X, Y. never (p(X, Y) & X > 3 & Y < 2)",
        "forall X. always (p(X) => X > 3 | X <= 3)",
        "forall X. never (p(X) & X != a & X = b)",
        "forall X. never (p(X) & X = a & X != b)",
        "forall X. never (p(X) & X = 7 & X = '007')",
        "always (1 < 2 | 1 >= 2 | p)",
        "always (now > 3 => (now > 3) @ first)",
        "always (3 < now => (3 < now) @ first)",
        "always (count(X where p(X)) <= 1)",
        "never (p(a) & q(b) & forall X. !p(X) | !q(X))",
        "never (p(a) & q(b) & forall X. p(X) => !q(X))",
        "never (p(a) & q(b) & forall X. p(X) <=> !q(X))",
        "never (p(a, b) & forall X. exists Y. r(Y) & !p(X, Y))",
        "never (p(a) & forall X. exists t: time. !p(X) @ t)",
        "never (p(a) & forall X. exists Y: {b}. !p(Y) & !q(X))",
    ]
    .into_iter()
    .filter(|formula| cannot_be_broken(formula))
    .collect();
    assert_eq!(told, [""; 0]);
}

#[test]
fn shapes_that_are_hardly_ever_meant() {
    assert_warnings(
        &["0..9 p(a)\n0..9 q(a)\n0..9 r\n0..9 s\n0 says('Hi')"],
        &[
            ("never forall X: {a}. p(X) & q(X)", "[forall_under_never]"),
            ("never forall X. p(X)", "[forall_under_never]"),
            ("never forall X: {a}. p(X)", ""),
            ("always exists X. p(X) => r", "close the `exists` in brackets"),
            ("always exists X: {a}. r => p(X)", ""),
            ("eventually (r => s)", "[weak_implication]"),
            ("eventually[0,3] (r => s)", ""),
            ("always once (r => s)", ""),
            ("next (r => s)", ""),
            ("r ->>[0,*] (r => s)", ""),
            ("forall X. never (p(X) & X in 'a')", "`in` needs a list"),
            ("forall X. never (p(X) & X in [a])", ""),
            ("forall X. never (says(X) & lower(X) = 'Hi')", "`lower` gives no capitals"),
            ("forall X. never (says(X) & lower(X) < 'Hi')", ""),
        ],
    );
}
