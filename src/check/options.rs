//! The choices that decide what a check reports.

use serde::{Deserialize, Serialize};
use std::ops::Not;

/// What a [`Checker`](crate::Checker) checks and reports, as one value that can be stored or sent.
///
/// A member that is left out of its JSON has its default.
///
/// ```
/// use tracecheck::{Checker, Options, Spec};
///
/// let options: Options = serde_json::from_str(r#"{"complete": true, "examples": 1}"#)?;
/// let spec = Spec::parse("property Rains: eventually rains")?;
/// let checker = Checker::new(&spec).options(options);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Checks only what the top-down walk of the interlevel relations reaches.
    pub top_down: bool,
    /// Takes each trace as the whole story, so that nothing is open.
    pub complete: bool,
    /// Checks only these properties, if there are any.
    pub properties: Vec<String>,
    /// Starts the diagnosis only at these properties, if there are any.
    pub roots: Vec<String>,
    /// How many counterexamples to give for each failure. The default is 3.
    pub examples: usize,
    /// How many steps one property may take on one trace. The default grows with the trace.
    pub budget: Option<u64>,
    /// Gives the [evidence](crate::Evidence) for these properties, where they hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explain: Vec<String>,
    /// Gives the [rates](crate::Report::groups) for each combination of the values of these fields.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub by: Vec<String>,

    // The reporting flags are not written when they are off, which keeps them out of a stored shard's `options`.
    /// Lists the results of only the first 20 traces, and of the first 20 on which each property fails.
    #[serde(skip_serializing_if = "Not::not")]
    pub brief: bool,
    /// Keeps the timelines and storyline that the HTML report draws.
    #[serde(skip_serializing_if = "Not::not")]
    pub timelines: bool,
    /// Makes a property that is vacuous on every trace a failure of the run.
    #[serde(skip_serializing_if = "Not::not")]
    pub deny_vacuous: bool,
    /// Makes a warning a failure of the run.
    #[serde(skip_serializing_if = "Not::not")]
    pub deny_warnings: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            top_down: false,
            complete: false,
            properties: Vec::new(),
            roots: Vec::new(),
            examples: 3,
            budget: None,
            explain: Vec::new(),
            by: Vec::new(),
            brief: false,
            timelines: false,
            deny_vacuous: false,
            deny_warnings: false,
        }
    }
}

impl Options {
    /// What the shards of one check must agree on. Only the exceptions are named, so that a new option is stored and
    /// compared.
    pub(super) fn without_reporting(self) -> Options {
        Options { brief: false, timelines: false, deny_vacuous: false, deny_warnings: false, ..self }
    }
}
