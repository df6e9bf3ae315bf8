//! A false instance of a property, as a report has it.

use super::shown::{Bindings, Shown, heading};
use serde::{Deserialize, Serialize};

/// A false instance of a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The stamp of the instance's point, else that of its first time variable.
    pub time: Option<Shown>,
    /// The same time as a dated log wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// If the same bindings are violated at the next point too: how long that goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub episode: Option<Episode>,
    /// The value of each variable, in the order of the formula.
    pub bindings: Bindings,
    /// Why the instance is false. It is given on the first 20 traces on which the property fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Box<crate::explain::Explanation>>,
}

/// Violations with the same bindings at consecutive points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Episode {
    /// The stamp of its last point.
    pub last: Shown,
    /// The same time as a dated log wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// How many violations it has, at least two.
    pub violations: u64,
}

impl Counterexample {
    /// `at 12, with Y = GirlB` or `from 12 to 20`, or nothing if it has neither a time nor a variable.
    pub(crate) fn heading(&self) -> String {
        let time = self.date.clone().or(self.time.as_ref().map(Shown::to_string));
        let time = time.map(|first| match &self.episode {
            Some(Episode { last, date, .. }) => format!("from {first} to {}", date.as_deref().unwrap_or(last.as_str())),
            None => format!("at {first}"),
        });
        heading(time, &self.bindings)
    }
}
