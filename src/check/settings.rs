//! All that a check is told.

use super::baseline::Baseline;
use super::exhibit::LISTED_EPISODES;
use super::failures::MOST_FAILURES;
use super::options::Options;
use super::settle::Sampling;
use crate::eval::CHUNK_ROWS;
use crate::interrupt::Interrupt;
use crate::spec::Spec;
use std::sync::Arc;

/// The default budget of a property: this many steps, and so many more for each fact.
const BASE_STEPS: u64 = 200_000_000;
const STEPS_PER_FACT: u64 = 500;

/// The public options, and what is set in other ways.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub options: Options,
    pub baseline: Option<Arc<Baseline>>,
    pub sampling: Sampling,
    /// Whether the violations are the matches of a query: each is listed, and none is explained.
    pub is_sifting: bool,
    /// The query, if its matches are counted for their coverage.
    pub covered: Option<String>,
    /// Whether it is a setting of a sweep, and not the first.
    pub follows_another: bool,
    pub chunk_rows: usize,
    pub interrupt: Interrupt,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            options: Options::default(),
            baseline: None,
            sampling: Sampling::Given,
            is_sifting: false,
            covered: None,
            follows_another: false,
            chunk_rows: CHUNK_ROWS,
            interrupt: Interrupt::default(),
        }
    }
}

impl Settings {
    /// The steps that one property may take on a trace of so many facts.
    pub(super) fn budget(&self, facts: usize) -> u64 {
        self.options.budget.unwrap_or(BASE_STEPS + STEPS_PER_FACT * facts as u64)
    }

    pub(super) fn wants_all_failures(&self) -> bool {
        self.baseline.is_some() || self.covered.is_some()
    }

    /// How many episodes of one property the engine is to find.
    pub(super) fn examples(&self) -> usize {
        self.options.examples.max(if self.options.timelines { LISTED_EPISODES } else { 0 })
    }

    /// As far as a check knows them, and only for a report that keeps timelines.
    pub(super) fn arguments(&self, spec: &Spec) -> Vec<String> {
        let arguments = [Some(spec.sources.name(0)), self.options.complete.then_some("--complete")];
        arguments.into_iter().flatten().filter(|_| self.options.timelines).map(String::from).collect()
    }

    /// Of one property.
    pub(super) fn most_failures(&self) -> usize {
        if self.wants_all_failures() { usize::MAX } else { MOST_FAILURES }
    }
}
