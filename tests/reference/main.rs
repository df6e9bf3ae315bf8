//! Holds the checker against a slow and obvious evaluator, on random formulas and traces.
//!
//! The cases are the same on every run. `PROPTEST_CASES=5000 cargo test --test reference` tries more of them.

mod dice;
mod evaluate;
mod formula;
mod instances;
mod laws;
mod print;
mod product;
mod random_formula;
mod random_story;
mod story;
mod value;

use evaluate::{Truth, World};
use formula::Formula;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use random_formula::{Author, Room};
use story::Story;
use tracecheck::Verdict;

const SHORT: &[usize] = &[1, 2, 3, 4, 6, 9, 14];
const AROUND_A_WORD: &[usize] = &[30, 63, 64, 65, 127, 128, 130];
const LONG: &[usize] = &[300, 512, 700, 1025, 1500];

#[test]
fn deep_formulas_on_short_traces() {
    for_cases(1, 500, SHORT, 1, |author, stories| agree(&author.property(&Room::new(4, 60_000)), stories));
}

#[test]
fn traces_around_the_length_of_a_word() {
    for_cases(2, 130, AROUND_A_WORD, 1, |author, stories| agree(&author.property(&Room::new(3, 200_000)), stories));
}

#[test]
fn shallow_formulas_on_long_traces() {
    for_cases(3, 16, LONG, 1, |author, stories| agree(&author.property(&Room::new(2, 2_500_000)), stories));
}

#[test]
fn properties_over_all_traces() {
    for_cases(4, 120, SHORT, 3, |author, stories| agree(&author.global_property(&Room::new(3, 60_000)), stories));
}

#[test]
fn temporal_operators_have_their_duals() {
    for_cases(5, 30, &[1, 2, 9, 64, 65, 130, 300], 1, |author, stories| {
        let (room, traces) = (Room::new(2, 1000), product::read(stories));
        let (f, g, window) = (author.formula(&room), author.formula(&room), author.window());
        for (left, right) in laws::dualities(&f, &g, window) {
            for complete in [false, true] {
                let counts = |formula: &Formula| {
                    let outcome = product::check(&formula.clone().under("never", None), &traces, complete);
                    (outcome.violations, outcome.pending)
                };
                let law = left.clone().join("<=>", right.clone());
                prop_assert_eq!(counts(&left), counts(&right), "{}", product::inputs(&law, stories, complete));
                prop_assert_eq!(
                    counts(&law.clone().prefixed("!")).0,
                    0,
                    "{}",
                    product::inputs(&law, stories, complete)
                );
            }
        }
        Ok(())
    });
}

/// Runs `test` on `traces` traces at a time. `PROPTEST_CASES`, 256 by default, scales `cases` in proportion.
fn for_cases(
    seed: u64,
    cases: u32,
    lengths: &'static [usize],
    traces: usize,
    test: impl Fn(&mut Author, &[Story]) -> TestCaseResult,
) {
    let defaults = Config::default();
    let cases = (cases * defaults.cases).div_ceil(256);
    let config = Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..defaults };
    let plots = prop::collection::vec((select(lengths), any::<u64>().no_shrink()), traces);
    let inputs = (plots, select(&random_story::FORMS[..]), prop::collection::vec(any::<u8>(), 0..400));
    let result = TestRunner::new(config).run(&inputs, |(plots, form, tape)| {
        let stories: Vec<Story> = plots.iter().map(|&(length, seed)| random_story::story(form, length, seed)).collect();
        test(&mut Author::new(&tape, &stories), &stories)
    });
    match result {
        Err(proptest::test_runner::TestError::Fail(reason, _)) => panic!("{reason}"),
        other => other.expect("no case is rejected"),
    }
}

fn agree(property: &Formula, stories: &[Story]) -> TestCaseResult {
    let (traces, world) = (product::read(stories), World::new(stories, stories.len() > 1));
    for complete in [false, true] {
        let (found, tally) = (product::check(property, &traces, complete), world.start(complete).instances(property));
        let verdict = match tally.verdict() {
            Truth::False => Verdict::Fails,
            Truth::Open => Verdict::Open,
            Truth::True => Verdict::Holds,
        };
        let inputs = || product::inputs(property, stories, complete);
        prop_assert_eq!(
            (found.verdict, found.violations, found.pending, found.vacuous),
            (verdict, tally.violations, tally.pending, verdict == Verdict::Holds && tally.met == 0),
            "the checker is on the left\n{}",
            inputs()
        );
        // Violations without a time may come before or after those with one.
        let time = found.counterexamples.first().and_then(|example| Some(example.time.as_ref()?.to_string()));
        let earliest = tally.times.iter().flatten().next().map(ToString::to_string);
        let untimed = time.is_none() && tally.times.contains(&None);
        prop_assert!(time == earliest || untimed, "first at {:?}, not {:?}\n{}", time, earliest, inputs());
    }
    Ok(())
}
