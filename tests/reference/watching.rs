//! Holds a monitor that is fed in random pieces against the reference, and against a check of the whole trace.

use crate::cases::{Cases, SHORT};
use crate::evaluate::World;
use crate::examples::Example;
use crate::formula::Formula;
use crate::product::{Question, Setting};
use crate::random_formula::{Author, Room};
use crate::story::Story;
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;
use std::cell::Cell;
use tracecheck::{Monitor, Outcome, Switches, Violation};

/// How many cases reached what they are meant to try.
#[derive(Debug, Default)]
struct Reach {
    all: Cell<u32>,
    forgetting: Cell<u32>,
    early: Cell<u32>,
    /// Those whose first records do not show the step.
    refused: Cell<u32>,
}

/// The violations that came before the end, those that came with it, and the outcome.
fn watch(mut monitor: Monitor, text: &str, longest: usize) -> tracecheck::Result<(u128, u128, Outcome)> {
    let count = |found: Vec<Violation>| -> u128 {
        found.iter().map(|one| one.episode.as_ref().map_or(1, |episode| u128::from(episode.violations))).sum()
    };
    let (mut rest, mut early) = (text.as_bytes(), 0);
    while !rest.is_empty() {
        let length = 1 + rest.len().wrapping_mul(2_654_435_761) % 1009 % longest;
        let (piece, later) = rest.split_at(length.min(rest.len()));
        early += count(monitor.feed(piece)?);
        rest = later;
    }
    let (last, mut report) = monitor.finish()?;
    assert_eq!(report.results.len(), 1, "{:?}", report.errors);
    Ok((early, count(last), report.results.remove(0)))
}

fn agree(property: &Formula, stories: &[Story], most: usize, reach: &Reach) -> TestCaseResult {
    let (question, text) = (Question::new(property, stories), stories[0].text_in_order());
    let bump = |counter: &Cell<u32>, is_so: bool| counter.set(counter.get() + u32::from(is_so));
    let summary = |outcome: &Outcome| {
        let examples: Vec<Example> = outcome.counterexamples.iter().map(Example::reported).collect();
        (outcome.verdict, outcome.violations, outcome.pending, outcome.vacuous, examples)
    };
    for (complete, longest) in [(false, text.len() / 8 + 40), (true, text.len() / 2 + 1)] {
        let inputs =
            || format!("pieces of up to {longest}, {}in order:\n{text}", question.inputs(Setting::USUAL, complete));
        // With these switches even a short log is forgotten as soon as it can be.
        let (watched, _) = Switches::TINY.run(|| {
            let monitor = question.monitor(complete, most);
            let forgets = monitor.kept().is_empty();
            watch(monitor, &text, longest).map(|watched| (forgets, watched))
        });
        bump(&reach.all, true);
        let (forgets, (early, late, outcome)) = match watched {
            Ok(watched) => watched,
            Err(error) => {
                let is_about_step = error.diagnostics()[0].code == "stream" && error.to_string().contains("step");
                prop_assert!(is_about_step, "{error}\n{}", inputs());
                bump(&reach.refused, true);
                continue;
            }
        };
        let violations = World::new(stories, property).start(complete).instances(property).violations.len() as u128;
        // A violation that was reported and then mended would be one too many.
        prop_assert_eq!(early + late, violations, "the monitor is on the left, with {} early\n{}", early, inputs());
        let (whole, _) = question.ask(Setting::USUAL, complete, most);
        prop_assert_eq!(summary(&outcome), summary(&whole), "the monitor is on the left\n{}", inputs());
        bump(&reach.forgetting, forgets);
        bump(&reach.early, early > 0);
    }
    Ok(())
}

#[track_caller]
fn assert_agrees(cases: Cases, write: impl Fn(&mut Author) -> Formula) {
    let reach = Reach::default();
    cases
        .run(|author, stories, most| agree(&write(author), stories, most, &reach))
        .unwrap_or_else(|fault| panic!("{fault}"));
    println!("{reach:?}");
    let tenth = reach.all.get() / 10;
    assert!(reach.forgetting.get() > tenth && reach.early.get() > tenth && reach.refused.get() < tenth, "{reach:?}");
}

#[test]
fn deep_formulas_on_short_streams() {
    let cases = Cases { seed: 11, count: 150, lengths: SHORT, traces: 1 };
    assert_agrees(cases, |author| author.local_property(&Room::new(3, 60_000)));
}

#[test]
fn shallow_formulas_on_longer_streams() {
    let cases = Cases { seed: 12, count: 50, lengths: &[20, 30, 65], traces: 1 };
    assert_agrees(cases, |author| author.local_property(&Room::new(2, 200_000)));
}

#[test]
fn values_at_other_points_on_streams() {
    let cases = Cases { seed: 13, count: 120, lengths: &[3, 9, 14, 20], traces: 1 };
    assert_agrees(cases, |author| author.property_of_values(&Room::new(3, 60_000)));
}
