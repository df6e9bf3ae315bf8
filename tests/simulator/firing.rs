//! When facts and effects hold.

use crate::support::{facts, run};
use tracecheck::{Simulator, Spec};

#[track_caller]
fn assert_traces(table: &[(&str, &str)]) {
    for (model, expected) in table {
        assert_eq!(facts(&format!("clock 0..12 {model}"), 0), *expected, "{model}");
    }
}

#[test]
fn an_effect_follows_each_stretch_of_its_cause() {
    assert_traces(&[
        ("given a during 1..4  rule R: a ->> b", "1..4 a; 2..5 b"),
        ("given a during 1..4  rule R: a ->>[2,2] b", "1..4 a; 4..7 b"),
        ("given a during 1..4  rule R: a ->>[1,1,3,2] b", "1..4 a; 5..7 b"),
        ("given a during 1..5  rule R: a ->>[1,1,3,2] b", "1..5 a; 5..8 b"),
        ("given a during 1..3  rule R: a ->>[1,1,3,2] b", "1..3 a"),
        ("given a during 1..3  rule R: a ->>[2,2,0,0] b", "1..3 a; 3..5 b"),
        ("given a during 1..3  rule R: a ->>[2,2,0,1] b", "1..3 a; 3..6 b"),
        ("given a at 1  given a at 3  rule R: a ->>[0,0,1,2] b", "1 a; 2..6 b; 3 a"),
        ("given p(1) at 0  given p(2) at 1  rule R: forall X. p(X) ->>[0,0,2,1] b", "0 p(1); 1 p(2)"),
        ("given p(1) at 0  given p(2) at 1  rule R: p(_) ->>[0,0,2,1] b", "0 p(1); 1 p(2); 2 b"),
        ("given a during -5..1  rule R: a ->>[0,0,2,1] b", "0 a"),
        ("given a at 10  rule R: a ->>[0,0,1,9] b  rule S: b ->> c", "10 a; 11 b"),
        ("given ~a at 2  rule R: ~a ->> b  rule S: !a ->> c", "1..12 c; 2 !a; 3 b"),
        ("given a at 1  given b at 4  persist R: a unless b", "1..5 a; 4 b"),
        ("const On = 0  given p(1) at 0  rule R: forall X. On = 1 & p(X) ->> q(X)", "0 p(1)"),
        ("rule R: forall T. T = now & T mod 5 = 4 ->> was(T)", "5 was(4); 10 was(9)"),
    ]);
}

#[test]
fn given_facts_hold_at_their_times() {
    assert_traces(&[
        ("given a", "0..12 a"),
        ("given a during 1..3 every 5", "1..3 a; 6..8 a; 11 a"),
        ("given a during -11..-9 every 5", "0 a; 4..6 a; 9..11 a"),
        ("given a during 2..5 every 2", "2..12 a"),
        ("given forall X: 1..2. p(X) at X * 3", "3 p(1); 6 p(2)"),
        ("given a at 12  given b during 3..3 every 1  given c at 0", "0 c"),
    ]);
}

#[test]
fn closed_atoms_are_false_wherever_they_are_not_true() {
    assert_traces(&[
        ("closed a  given a during 2..4", "0..2 !a; 2..4 a; 4..12 !a"),
        ("closed _  given a at 0", "0 a; 1..12 !a"),
        ("closed p(1, _)  given p(1, 1) & p(2, 1) at 0", "0 p(1, 1); 0 p(2, 1); 1..12 !p(1, 1)"),
        ("closed a  given a at 0  given ~a", "0 a; 1..12 !a"),
        ("closed a, b  given a", "0..12 a"),
        ("closed p(1)  given ~p(2) at 0  rule R: ~p(2) ->> b", "0 !p(2); 1 b"),
    ]);
}

#[test]
fn fractional_steps_do_not_drift() {
    let model = "clock 0..1 step 0.1  given v(0) at 0  rule R: forall X. v(X) ->>[0.2,0.2] v(X + 0.1)";
    assert_eq!(facts(model, 0), "0 v(0); 0.3 v(0.1); 0.6 v(0.2); 0.9 v(0.3)");
}

#[test]
fn quiet_time_costs_nothing() {
    let model = "clock 0..1e12  given a at 5  given on at 0 every 1  persist Keep: a  rule R: a & on ->>[1e11,1e11] b";
    assert_eq!(run(model, 0).unwrap().points(), 1_000_000_000_000);
    assert_eq!(facts(model, 0), "0..1000000000000 on; 5..1000000000000 a; 100000000006..1000000000000 b");
    assert_eq!(Simulator::new(&Spec::parse(model).unwrap()).unwrap().firings(0).unwrap(), 2);
}
