//! Properties of all models.

use crate::dice::Dice;
use crate::model::Model;
use crate::{naive, random};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestError, TestRunner};
use std::cell::Cell;
use tracecheck::{Checker, Optimisation, Reader, Simulator, Spec, Switches, Verdict};

/// Runs `test` on `PROPTEST_CASES` models, 256 by default, and makes sure that rules fire in most of them.
fn for_models(seed: u64, with_chance: bool, test: impl Fn(&Model, &Spec, &Simulator) -> TestCaseResult) {
    let (cases, lively) = (Config::default().cases, Cell::new(0));
    let config = Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&prop::collection::vec(any::<u8>(), 900), |tape| {
        let model = random::model(Dice::of_tape(&tape), with_chance);
        let spec = Spec::parse(&model.text()).map_err(|error| refused(&model, &error))?;
        let simulator = Simulator::new(&spec).map_err(|error| refused(&model, &error))?;
        lively.set(lively.get() + u32::from(simulator.firings(0).is_ok_and(|firings| firings >= 3)));
        test(&model, &spec, &simulator)
    });
    match result {
        Err(TestError::Fail(reason, _)) => panic!("{reason}"),
        other => other.expect("no case is rejected"),
    }
    assert!(lively.get() * 2 > cases, "rules fire in only {} of {cases} models", lively.get());
}

fn refused(model: &Model, error: &tracecheck::Error) -> TestCaseError {
    TestCaseError::fail(format!("{error}\n{}", model.text()))
}

fn facts(model: &Model, trace: &str) -> naive::Facts {
    let point =
        |stamp: &str| (0..=model.points).find(|&point| model.stamp(point) == stamp).expect("it is on the clock");
    let facts = trace.lines().skip(1).flat_map(|line| {
        let (span, atom) = line.split_once(' ').expect("a fact has a time");
        let points = span.split_once("..").map_or_else(|| point(span)..point(span) + 1, |(a, b)| point(a)..point(b));
        points.map(move |point| (point, atom.trim().to_string()))
    });
    facts.collect()
}

#[test]
fn a_run_without_chance_equals_the_naive_one() {
    for_models(1, false, |model, _, simulator| {
        match (simulator.run(0), naive::run(model)) {
            (Ok(trace), Ok(expected)) => {
                let found = facts(model, &trace.to_text());
                let (extra, missing) = (&found - &expected, &expected - &found);
                prop_assert!(found == expected, "extra: {:?}\nmissing: {:?}\n{}", extra, missing, model.text());
            }
            (Err(error), Err(point))
                if error.to_string().contains(&format!("contradiction at {}:", model.stamp(point))) => {}
            (found, expected) => {
                prop_assert!(false, "{:?} against {:?}\n{}", found.err(), expected.err(), model.text())
            }
        }
        Ok(())
    });
}

#[test]
fn no_written_trace_violates_its_models_rules() {
    for_models(2, true, |model, spec, simulator| {
        let text = match simulator.run(0) {
            Ok(trace) if trace.facts() == 0 => return Ok(()),
            Ok(trace) => trace.to_text(),
            Err(error) if error.to_string().contains("contradiction at") => return Ok(()),
            Err(error) => return Err(refused(model, &error)),
        };
        prop_assert_eq!(&simulator.run(0)?.to_text(), &text, "{}", model.text());
        let report = Checker::new(spec).threads(1).check(Reader::new().parse("run.trace", text.clone())?)?;
        prop_assert!(report.errors.is_empty(), "{:?}\n{}", report.errors, model.text());
        prop_assert_eq!(report.results.len(), model.rules.len().div_ceil(2));
        prop_assert_ne!(report.verdict(), Verdict::Fails, "{}{}", model.text(), text);
        Ok(())
    });
}

#[test]
fn an_aggregate_that_follows_its_changes_gives_the_same_story() {
    let model = "clock 0..40
sort Kind = {a, b}
rule Drops: forall T, K: Kind. T = now ->>[0,3,1,4] exists N: 1..4. item(K, T, N)
rule Clears: forall T. T = now & T mod 9 = 0 ->> quiet
rule Counts: forall N. N = count(K, T where item(K, T, _)) ->> counted(N)
rule Sums: forall K: Kind, S. !quiet & S = sum(N / 4 + T for T, N where item(K, T, N) & N > 1) ->> summed(K, S)
rule Thirds: forall S. S = avg(N / 3 for K, T, N where item(K, T, N)) ->> averaged(S)
rule Tops: forall M. quiet & M = max(T * N for T, N where item(a, T, N)) ->> topped(M)";
    let spec = Spec::parse(model).unwrap();
    let simulator = Simulator::new(&spec).unwrap();
    for seed in 0..4 {
        let [(plain, _), (followed, counters)] =
            [Switches::ALL_OFF, Switches::TINY].map(|switches| switches.run(|| simulator.run(seed).unwrap().to_text()));
        assert!(counters.of(Optimisation::FollowedAggregates) > 0);
        assert_eq!(followed, plain);
    }
}
