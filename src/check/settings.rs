//! All that a check is told.

use super::baseline::Baseline;
use super::exhibit::LISTED_EPISODES;
use super::failures::MOST_FAILURES;
use super::options::Options;
use super::settle::Sampling;
use crate::eval::CHUNK_ROWS;
use crate::interrupt::Interrupt;
use std::sync::Arc;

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
    pub(super) fn wants_all_failures(&self) -> bool {
        self.baseline.is_some() || self.covered.is_some()
    }

    /// How many episodes of one property the engine is to find.
    pub(super) fn examples(&self) -> usize {
        self.options.examples.max(if self.options.timelines { LISTED_EPISODES } else { 0 })
    }

    /// Of one property.
    pub(super) fn most_failures(&self) -> usize {
        if self.wants_all_failures() { usize::MAX } else { MOST_FAILURES }
    }
}
