//! What a monitor reports.

use crate::check::counterexample::{Counterexample, Episode};
use crate::check::shown::{Bindings, Shown};
use crate::explain::Explanation;
use serde::Serialize;

/// A false instance of a property, as a [`Monitor`](crate::Monitor) reports it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The property's name.
    pub property: String,
    /// The trace, or the run of a log that is split. `None` for a property over all traces.
    pub trace: Option<String>,
    /// The stamp of the instance's point, else that of its first time variable.
    pub time: Option<Shown>,
    /// The same time as a dated log wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// If it stands for violations with the same bindings at further points too: how long those go on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub episode: Option<Episode>,
    /// The value of each variable, in the order of the formula.
    pub bindings: Bindings,
    /// Why it is false. In a flood of violations only some have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Box<Explanation>>,
    /// The leaves below the property that have failed so far, and to which failing properties lead from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<String>,
}

impl Violation {
    pub(super) fn new(property: &str, trace: Option<&str>, example: Counterexample) -> Violation {
        let Counterexample { time, date, episode, bindings, explanation } = example;
        Violation {
            property: property.into(),
            trace: trace.map(Into::into),
            time,
            date,
            episode,
            bindings,
            explanation,
            causes: Vec::new(),
        }
    }

    pub(crate) fn example(&self) -> Counterexample {
        let Violation { time, date, episode, bindings, explanation, .. } = self.clone();
        Counterexample { time, date, episode, bindings, explanation }
    }
}
