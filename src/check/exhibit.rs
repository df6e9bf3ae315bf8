//! What the HTML report shows of one trace, beyond its results.

use super::counterexample::Counterexample;
use crate::explain::Picture;
use indexmap::IndexMap;

/// How many episodes of one property are listed.
pub(super) const LISTED_EPISODES: usize = 200;

/// By property: its first episodes. Those that are explained have a view in the picture, in the same order.
pub(crate) type Episodes = IndexMap<String, Vec<Counterexample>>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Exhibit {
    pub picture: Picture,
    pub episodes: Episodes,
}

/// How many episodes of each failing property are explained and drawn. Each takes some passes over the trace.
pub(super) fn drawn_episodes(facts: usize, properties: usize) -> usize {
    ((20_000_000 / facts.max(1)).min(300) / properties.max(1)).clamp(5, 100)
}
