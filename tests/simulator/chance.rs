//! What seeds decide.

use crate::support::facts;
use std::collections::BTreeSet;
use tracecheck::{Simulator, Spec};

fn outcomes(model: &str) -> Vec<String> {
    (0..40).map(|seed| facts(model, seed)).collect::<BTreeSet<_>>().into_iter().collect()
}

#[test]
fn a_seed_has_pinned_bytes() {
    let model = "clock 0..12  given tick at 0 every 4
        rule R: forall X: {ann, bob}. tick ->>[0,2] chance(0.5 => wins(X), else => exists N: 1..6. rolls(X, N))";
    assert_eq!(
        facts(model, 7),
        "0 tick; 1 rolls(ann, 5); 1 rolls(bob, 3); 4 tick; 5 wins(ann); 7 rolls(bob, 2); 8 tick; 10 wins(ann); 10 wins(bob)"
    );
}

#[test]
fn a_stretch_has_one_delay_and_one_branch() {
    let delayed = outcomes("clock 0..9  given a during 0..3  rule R: a ->>[1,3] b");
    assert_eq!(delayed, ["0..3 a; 2..5 b", "0..3 a; 3..6 b", "0..3 a; 4..7 b"]);
    let branched = outcomes("clock 0..9  given a during 0..3  rule R: a ->> chance(0.3 => b, 0 => c, 0.3 => d)");
    assert_eq!(branched, ["0..3 a", "0..3 a; 1..4 b", "0..3 a; 1..4 d"]);
}

#[test]
fn periodic_facts_are_drawn_each_time_even_when_they_touch_or_overlap() {
    assert_eq!(outcomes("clock 0..2  given chance(0.5 => a) at 0 every 1"), ["", "0 a", "0..2 a", "1 a"]);
    assert_eq!(outcomes("clock 0..2  given chance(0.3 => a) during -9..-7 every 1"), ["", "0 a", "0..2 a", "1 a"]);
    assert_eq!(outcomes("clock 0..2  given exists X: 1..2. p(X) at 0 every 1").len(), 4);
}

#[test]
fn a_computed_value_is_no_draw() {
    assert_eq!(facts("clock 0..1e12  given p(if(2 > 1, 3, 4)) at 0 every 1", 0), "0..1000000000000 p(3)");
}

#[test]
fn branches_come_as_often_as_their_probabilities_say() {
    let model = Spec::parse("clock 0..8000  given chance(0.25 => a) at 0 every 2").unwrap();
    let count = Simulator::new(&model).unwrap().run(0).unwrap().facts();
    assert!((900..1100).contains(&count), "{count} of 4000");
}
