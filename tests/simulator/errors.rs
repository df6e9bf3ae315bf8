//! Models that cannot be run, or not to their end.

use crate::support::assert_refused;

#[test]
fn a_contradiction_names_the_atom_the_time_and_both_rules() {
    let model = "given a at 2\nrule Up: a ->> p(1)\nrule Down: a ->> ~p(1)";
    let parts =
        ["contradiction at 3: the rule `Up` (", ":2) makes p(1) true, and the rule `Down` (", ":3) makes it false"];
    assert_refused("clock 0..9", &parts.map(|part| (model, part)));
    assert_refused("clock 0..9", &[("given Fact: p  given ~p at 4", "contradiction at 4: the given `Fact`")]);
    assert_refused("clock 0..9", &[("given m(a: 1, b: 2) & ~m(b: 2, a: 1)", "contradiction at 0")]);
}

#[test]
fn a_runaway_model_stops_and_names_the_rule() {
    let table = [
        ("given p(a) at 0  rule Deep: forall X. p(X) ->> p(f(X))", "nested more than 128 deep"),
        ("given p(a) at 0  rule Wide: forall X. p(X) ->> p(f(X, X))", "more than 100000 parts"),
        ("given p(0) at 0  rule Count: forall X. p(X) ->> p(X + 1)", "past 2000 distinct atoms"),
        ("given forall X: 1..99. p(X)  rule Join: forall X, Y, Z. p(X) & p(Y) & p(Z) ->> q", "more than 2000 bindings"),
        ("rule Blink: !a ->> a", "past 50000 facts"),
        ("given p(2) at 0  rule Square: forall X. p(X) ->> p(X * X)", "this has no value"),
    ];
    for (model, what) in table {
        let name = model.split_once("rule ").and_then(|(_, rest)| rest.split_once(':')).unwrap().0;
        assert_refused("clock 0..1e12", &[(model, what), (model, &format!("the rule `{name}`"))]);
    }
}

#[test]
fn a_rule_that_cannot_be_run_is_refused() {
    assert_refused(
        "clock 0..9  given a",
        &[
            ("rule R: always a", "a rule is `forall VARIABLES. CAUSE ->> EFFECT`"),
            ("rule R: once a ->> b", "only the current state"),
            ("rule R: a ->> b | c", "cannot be brought about"),
            ("rule R: a ->> (b => c)", "cannot depend on the state"),
            ("rule R: a ->> p(now)", "only in its cause"),
            ("rule R: forall X. !p(X) ->> q(X)", "nothing gives `X` its values"),
            ("rule R: forall X. a ->> q(X)", "nothing gives `X` its values"),
            ("sort S = X where p(X)  rule R: forall X: S. a ->> q(X)", "taken from the whole trace"),
            ("rule R: a ->>[0,*] b", "no upper bound"),
            ("rule R: a ->>[0,0,0,1] b", "would come with its cause"),
            ("rule R: a ->>[0,0,1,0] b", "would last no time"),
            ("rule R: a ->>[0.5,1] b", "0.5 is not a multiple of the model's step"),
            ("rule R: a ->> chance(0.6 => b, 0.6 => c)", "add up to more than 1"),
            ("given p(2)  rule R: forall X. p(X) ->> chance(X => b)", "add up to more than 1"),
            ("given p(0)  rule R: forall X. p(X) ->> q(1 / X)", "this has no value"),
            ("closed b  rule R: ~b ->> c", "cannot read a closed atom"),
            ("closed p(1)  rule R: count(X where ~p(X)) > 0 ->> c", "cannot read a closed atom"),
        ],
    );
}

#[test]
fn bad_clocks_and_times_are_refused() {
    assert_refused(
        "",
        &[
            ("given a", "no clock"),
            ("clock 0..1  clock 0..2", "one clock"),
            ("clock 3..1", "runs forwards"),
            ("clock 0..1e41 step 1e40", "exact decimal"),
            ("clock 0..1e18", "more than 10^17 steps"),
            ("clock 0..9  given a during 3..2", "end before they start"),
            ("clock 0..9  given a at 0 every 0", "must be above 0"),
            ("clock 0..9  given a at 0.5", "not a multiple"),
        ],
    );
}
