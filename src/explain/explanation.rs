//! The one value that every format shows.

use crate::error::Place;
use serde::{Deserialize, Serialize};

/// Why an instance of a property is false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The part of the formula that broke.
    pub broken: Place,
    /// If the instance's formula has several lines: each of them, with what it has of the broken part marked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Place>,
    /// What is wrong with it, a sentence each.
    pub reasons: Vec<String>,
    /// What came closest to making it right.
    pub nearest_miss: Option<String>,
    /// The facts that show it.
    pub facts: Vec<CitedFact>,
    /// The first and last stamp of the stretch in which something was due, if there is one.
    pub window: Option<[f64; 2]>,
    /// The [source](CitedFact::source) of the fact at the time of the violation, or else of the first that has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Place>,
}

/// A fact or record of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CitedFact {
    /// As it would stand in a `.trace` file, with the fields that were read.
    pub atom: String,
    /// In the story's words, if a template tells it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<String>,
    /// The time at which it matters here, as the trace writes times.
    pub time: String,
    /// Its file.
    pub file: String,
    /// Its line there.
    pub line: u64,
    /// Whether it belongs to the nearest miss, and not to the violation itself.
    pub near_miss: bool,
    /// Where in the story's own source it comes from, if the log is read with the option `source`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Place>,
}

impl Explanation {
    pub(super) fn of(broken: Place) -> Explanation {
        Explanation {
            broken,
            lines: Vec::new(),
            reasons: Vec::new(),
            nearest_miss: None,
            facts: Vec::new(),
            window: None,
            source: None,
        }
    }
}
