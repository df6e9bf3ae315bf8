//! Holds the checker against a slow and obvious evaluator, on random formulas and traces.
//!
//! The cases are the same on every run. `PROPTEST_CASES=5000 cargo test --test reference` tries more of them, and
//! `--nocapture` shows how often each form of the language and each optimisation occurred.

mod agreement;
mod aimed;
mod calendar;
mod cases;
mod coverage;
mod dice;
mod evaluate;
mod examples;
mod exclusions;
mod formula;
mod instances;
mod intervals;
mod laws;
mod parts;
mod print;
mod product;
mod random_formula;
mod random_story;
mod recursion;
mod screening;
mod series;
mod story;
mod value;
mod watching;

use cases::{AROUND_A_WORD, Cases, LONG, SHORT};
use coverage::Coverage;
use formula::Formula;
use product::{Question, Setting};
use proptest::prelude::*;
use random_formula::{Author, Room};
use std::sync::LazyLock;

/// Cases that run once, for their own test and for the tests of what all cases cover.
type Suite = LazyLock<Result<Coverage, String>>;

static DEEP: Suite = Suite::new(|| {
    Cases { seed: 1, count: 600, lengths: SHORT, traces: 1 }
        .agree(|author| author.local_property(&Room::new(4, 60_000)))
});
static MIDDLING: Suite = Suite::new(|| {
    let cases = Cases { seed: 2, count: 130, lengths: AROUND_A_WORD, traces: 1 };
    cases.agree(|author| author.local_property(&Room::new(3, 200_000)))
});
static SHALLOW: Suite = Suite::new(|| {
    let cases = Cases { seed: 3, count: 16, lengths: LONG, traces: 1 };
    cases.agree(|author| author.local_property(&Room::new(2, 2_500_000)))
});
static GLOBAL: Suite = Suite::new(|| {
    let cases = Cases { seed: 4, count: 120, lengths: SHORT, traces: 3 };
    cases.agree(|author| author.global_property(&Room::new(3, 60_000)))
});
static VALUES: Suite = Suite::new(|| {
    let cases = Cases { seed: 6, count: 400, lengths: SHORT, traces: 1 };
    cases.agree(|author| author.property_of_values(&Room::new(4, 60_000)))
});
static RECURSIVE: Suite = Suite::new(|| {
    Cases { seed: 7, count: 200, lengths: &[1, 2, 3, 5, 8], traces: 1 }.agree(Author::recursive_property)
});
static AIMED: Suite = Suite::new(aimed::agree);

#[track_caller]
fn assert_agrees(suite: &Suite) {
    if let Err(disagreement) = &**suite {
        panic!("{disagreement}");
    }
}

fn coverage_of_all() -> Coverage {
    let mut all = Coverage::default();
    for suite in [&GLOBAL, &SHALLOW, &MIDDLING, &AIMED, &RECURSIVE, &VALUES, &DEEP] {
        let Ok(coverage) = &**suite else { panic!("some cases did not run, as another test found a disagreement") };
        all.add(coverage);
    }
    all
}

#[test]
fn deep_formulas_on_short_traces() {
    assert_agrees(&DEEP);
}

#[test]
fn traces_around_the_length_of_a_word() {
    assert_agrees(&MIDDLING);
}

#[test]
fn shallow_formulas_on_long_traces() {
    assert_agrees(&SHALLOW);
}

#[test]
fn properties_over_all_traces() {
    assert_agrees(&GLOBAL);
}

#[test]
fn fields_values_at_other_points_and_durations() {
    assert_agrees(&VALUES);
}

#[test]
fn recursive_definitions() {
    assert_agrees(&RECURSIVE);
}

#[test]
fn aimed_properties() {
    assert_agrees(&AIMED);
}

#[test]
fn every_form_occurs_in_cases_that_hold_and_in_cases_that_fail() {
    let mut missing = Vec::new();
    for (feature, holding, failing) in coverage_of_all().features() {
        println!("{feature}: {holding} hold, {failing} fail");
        if holding == 0 || failing == 0 {
            missing.push(feature);
        }
    }
    assert!(missing.is_empty(), "these lack a case that holds or one that fails: {missing:?}");
}

#[test]
fn every_optimisation_of_the_engine_is_reached() {
    let mut missed = Vec::new();
    for (optimisation, uses) in coverage_of_all().optimisations() {
        println!("{optimisation:?}: {uses}");
        if uses == 0 {
            missed.push(optimisation);
        }
    }
    assert!(missed.is_empty(), "no case reached {missed:?}; add a property for each to tests/reference/aimed.rs");
}

#[test]
fn temporal_operators_have_their_duals() {
    let cases = Cases { seed: 5, count: 30, lengths: &[1, 2, 9, 64, 65, 130, 300], traces: 1 };
    let result = cases.run(|author, stories, _| {
        let room = Room::new(2, 1000);
        let never = |formula: Formula| Question::new(&formula.under("never", None), stories);
        for (left, right) in laws::dualities(&author.formula(&room), &author.formula(&room), author.window()) {
            let differ = never(left.clone().join("<=>", right.clone()).prefixed("!"));
            let sides = [left, right].map(never);
            for complete in [false, true] {
                let counts = |question: &Question| {
                    let (outcome, _) = question.ask(Setting::USUAL, complete, 0);
                    (outcome.violations, outcome.pending)
                };
                let inputs = || differ.inputs(Setting::USUAL, complete);
                prop_assert_eq!(counts(&sides[0]), counts(&sides[1]), "{}", inputs());
                prop_assert_eq!(counts(&differ).0, 0, "{}", inputs());
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|fault| panic!("{fault}"));
}
