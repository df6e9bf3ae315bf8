//! The account of one property on one run, over the points that are settled.

use crate::check::counterexample::{Counterexample, Episode};
use crate::check::describe::Description;
use crate::check::failures::{Failure, Failures};
use crate::check::settings::Settings;
use crate::check::shown::Bindings;
use crate::eval::{Counts, Slips};
use crate::trace::Mark;
use std::collections::HashSet;

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    /// The last settled point.
    pub settled: Option<Mark>,
    /// Without examples.
    pub counts: Counts,
    known: u128,
    examples: Vec<Example>,
    most_examples: usize,
    failures: Failures,
    /// The violations after that point that have been reported: their parts, points and bindings.
    pub reported: HashSet<(usize, Vec<Mark>, Bindings)>,
}

#[derive(Clone, Debug)]
struct Example {
    part: usize,
    example: Counterexample,
    /// Its last point, by the number that it has in the whole run.
    last: u64,
}

impl Ledger {
    pub fn new(settings: &Settings) -> Ledger {
        Ledger {
            settled: None,
            counts: Counts::default(),
            known: 0,
            examples: Vec::new(),
            most_examples: settings.options.examples,
            failures: Failures::new(settings.most_failures()),
            reported: HashSet::new(),
        }
    }

    /// Whether the report may show the next episode, which then needs its explanation.
    pub fn wants_example(&self) -> bool {
        self.examples.len() < self.most_examples
    }

    pub fn add_counts(&mut self, more: &Counts) {
        let counts = &mut self.counts;
        counts.violations += more.violations;
        counts.pending += more.pending;
        // Each piece numbers its points from 0, so those of two pieces cannot be compared.
        let several = more.slips.several.clone().filter(|_| counts.slips.several.is_none());
        counts.slips.extend(Slips { several, ..more.slips.clone() });
    }

    /// Takes an episode, which starts at the point of this number in the whole run. One that goes on from the points that
    /// were settled before is joined to its start.
    pub fn add_episode(&mut self, part: usize, first: u64, failure: &Failure) {
        let Failure { example, violations, .. } = failure;
        let last = first + (*violations as u64 - 1);
        self.known += if failure.known { *violations } else { 0 };
        if !self.failures.is_given_up() {
            self.failures
                .add(vec![Failure { example: Counterexample { episode: None, ..example.clone() }, ..failure.clone() }]);
        }
        let is_start =
            |own: &&mut Example| own.last + 1 == first && own.part == part && own.example.bindings == example.bindings;
        if let Some((start, time)) = self.examples.iter_mut().find(is_start).zip(example.time.clone()) {
            let (end, date) =
                example.episode.as_ref().map_or((time, &example.date), |episode| (episode.last.clone(), &episode.date));
            let earlier = start.example.episode.as_ref().map_or(1, |episode| episode.violations);
            start.example.episode =
                Some(Episode { last: end, date: date.clone(), violations: earlier + *violations as u64 });
            start.last = last;
        } else if self.wants_example() {
            self.examples.push(Example { part, example: example.clone(), last });
        }
    }

    pub fn finish(mut self) -> (Counts, Description) {
        self.counts.witnessed &= self.counts.violations == 0;
        let is_given_up = self.failures.is_given_up();
        let failures: Vec<Failure> =
            self.failures.into_all().into_iter().map(|failure| Failure { traces: 1, ..failure }).collect();
        let counterexamples = if (1..self.counts.violations).contains(&self.known) {
            let new = failures.iter().filter(|failure| !failure.known);
            new.take(self.most_examples).map(|failure| failure.example.clone()).collect()
        } else {
            self.examples.into_iter().map(|own| own.example).collect()
        };
        (self.counts, Description { counterexamples, failures: (!is_given_up).then_some(failures), known: self.known })
    }
}
