//! The ways in which a property fails: its violations on all traces, told apart by their bindings.

use super::counterexample::Counterexample;
use super::shown::Bindings;
use indexmap::IndexMap;
use indexmap::map::Entry;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// With more ways than this, a variable holds something like an id, and the list would grow with the runs.
pub(super) const MOST_FAILURES: usize = 100;
/// How many failures of a property are explained, on one trace and in the report.
pub(super) const EXPLAINED_FAILURES: usize = 20;

/// All the violations of a property that have the same bindings, whatever their times and traces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Failure {
    /// For a property that is a conjunction: the text of the side that is violated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// The values of its variables, but for those of times and traces.
    pub bindings: Bindings,
    /// On how many traces it occurs.
    pub traces: u64,
    /// How many violations it has on all of them.
    pub violations: u128,
    /// Whether the baseline has it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
    /// The reason that the baseline gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The first of the traces on which it comes soonest. `None` for a property over all traces.
    pub trace: Option<String>,
    /// The setting of that trace.
    #[serde(default, skip_serializing_if = "Bindings::is_empty")]
    pub by: Bindings,
    /// Its first violation there.
    pub example: Counterexample,
    /// The example's stamp, or in a dated log the time since its trace began. Without a time of its own, that of the
    /// trace's end.
    pub(super) after: f64,
}

/// What tells one failure of a property from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Way {
    pub part: Option<String>,
    pub bindings: Bindings,
}

impl Way {
    pub fn order(&self, other: &Way) -> Ordering {
        self.part.cmp(&other.part).then_with(|| self.bindings.order(&other.bindings))
    }
}

impl Failure {
    pub(super) fn way(&self) -> Way {
        Way { part: self.part.clone(), bindings: self.bindings.clone() }
    }
}

/// The failures of one property so far. The result does not depend on how the traces were divided among shards.
#[derive(Clone, Debug)]
pub(super) struct Failures {
    most: usize,
    /// `None` once some violation is not among them.
    all: Option<IndexMap<Way, Failure>>,
}

impl Failures {
    pub fn new(most: usize) -> Failures {
        Failures { most, all: Some(IndexMap::new()) }
    }

    pub fn is_given_up(&self) -> bool {
        self.all.is_none()
    }

    /// Adds those of later traces, on which the property fails. It is empty if they were not told apart.
    pub fn add(&mut self, more: Vec<Failure>) {
        self.all.take_if(|_| more.is_empty());
        let Some(all) = &mut self.all else { return };
        for failure in more {
            match all.entry(failure.way()) {
                Entry::Vacant(entry) => _ = entry.insert(failure),
                Entry::Occupied(entry) => {
                    let earlier = entry.into_mut();
                    let traces = earlier.traces.saturating_add(failure.traces);
                    let violations = earlier.violations.saturating_add(failure.violations);
                    if failure.after < earlier.after {
                        *earlier = failure;
                    }
                    (earlier.traces, earlier.violations) = (traces, violations);
                }
            }
        }
        self.all.take_if(|all| all.len() > self.most);
    }

    /// With all their explanations, for a merge.
    pub fn into_all(self) -> Vec<Failure> {
        self.all.into_iter().flat_map(IndexMap::into_values).collect()
    }

    /// In the order of the report.
    pub fn finish(self) -> Vec<Failure> {
        let mut all = self.all.unwrap_or_default();
        all.sort_by(|way, own, other_way, other| {
            own.known.cmp(&other.known).then(other.traces.cmp(&own.traces)).then_with(|| way.order(other_way))
        });
        all.values_mut().skip(EXPLAINED_FAILURES).for_each(|failure| failure.example.explanation = None);
        all.into_values().collect()
    }
}
