//! Holds a monitor that is fed in random pieces against the reference, and against a check of the whole trace.

use crate::cases::{Cases, SHORT};
use crate::evaluate::World;
use crate::examples::Example;
use crate::formula::Formula;
use crate::product::{Question, Setting};
use crate::random_formula::{Author, Room};
use crate::story::{Form, Story};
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

/// How a log reaches the monitor.
#[derive(Debug, Default)]
struct Delivery {
    pieces: Vec<String>,
    /// Whether each piece is all of a step, and is said to be.
    in_steps: bool,
    lateness: f64,
}

impl Delivery {
    /// Cut anywhere, in about so many pieces.
    fn in_pieces(story: &Story, count: usize) -> Delivery {
        let (mut rest, mut pieces) = (story.text_in_order(), Vec::new());
        let longest = 2 * rest.len() / count + 20;
        while !rest.is_empty() {
            let length = 1 + rest.len().wrapping_mul(2_654_435_761) % 100_003 % longest;
            pieces.push(rest.drain(..length.min(rest.len())).collect());
        }
        Delivery { pieces, ..Delivery::default() }
    }

    /// `None` unless each record is a line.
    fn in_steps(story: &Story) -> Option<Delivery> {
        let text = Some(story.text()).filter(|_| matches!(story.form, Form::JsonLines { .. }))?;
        let stamps = story.stamps.iter().zip(&story.facts).flat_map(|(stamp, facts)| facts.iter().map(move |_| stamp));
        let lines: Vec<_> = stamps.zip(text.lines()).collect();
        let step = |lines: &[(&i64, &str)]| lines.iter().map(|(_, line)| format!("{line}\n")).collect();
        Some(Delivery { pieces: lines.chunk_by(|a, b| a.0 == b.0).map(step).collect(), in_steps: true, lateness: 0.0 })
    }

    /// Every third step comes after the next one.
    fn late(story: &Story) -> Option<Delivery> {
        let mut pieces = Delivery::in_steps(story)?.pieces;
        pieces.chunks_exact_mut(3).for_each(|three| three.swap(1, 2));
        let widest_gap = story.stamps.windows(2).map(|pair| pair[1] - pair[0]).max()?;
        Some(Delivery { pieces, in_steps: false, lateness: widest_gap as f64 / 100.0 })
    }

    /// The violations that came before the end, those that came with it, and the outcome.
    fn to(&self, mut monitor: Monitor) -> tracecheck::Result<(u128, u128, Outcome)> {
        let count = |found: Vec<Violation>| -> u128 {
            found.iter().map(|one| one.episode.as_ref().map_or(1, |episode| u128::from(episode.violations))).sum()
        };
        let mut early = 0;
        for piece in &self.pieces {
            early += count(monitor.feed(piece.as_bytes())?);
            early += if self.in_steps { count(monitor.end_step()?) } else { 0 };
        }
        let (last, mut report) = monitor.finish()?;
        assert_eq!(report.results.len(), 1, "{:?}", report.errors);
        Ok((early, count(last), report.results.remove(0)))
    }
}

fn agree(property: &Formula, stories: &[Story], most: usize, reach: &Reach) -> TestCaseResult {
    let (question, story) = (Question::new(property, stories), &stories[0]);
    let bump = |counter: &Cell<u32>, is_so: bool| counter.set(counter.get() + u32::from(is_so));
    let summary = |outcome: &Outcome| {
        let examples: Vec<Example> = outcome.counterexamples.iter().map(Example::reported).collect();
        (outcome.verdict, outcome.violations, outcome.pending, outcome.vacuous, examples)
    };
    let deliveries = [
        (false, Some(Delivery::in_pieces(story, 16))),
        (true, Some(Delivery::in_pieces(story, 4))),
        (true, Delivery::in_steps(story)),
        (false, Delivery::late(story)),
    ];
    for (complete, delivery) in deliveries.into_iter().filter_map(|(complete, delivery)| Some((complete, delivery?))) {
        let inputs = || format!("{}{delivery:#?}", question.inputs(Setting::USUAL, complete));
        // With these switches even a short log is forgotten as soon as it can be.
        let (watched, _) = Switches::TINY.run(|| {
            let monitor = question.monitor(complete, most, delivery.lateness);
            let forgets = monitor.kept().is_empty();
            delivery.to(monitor).map(|watched| (forgets, watched))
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
