//! What checking finds. Every report format renders these values, and the JSON report is these values.

use super::Shown;
use crate::error::{Diagnostic, Place};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Whether a property holds on a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// No instance is false, and the trace was long enough to show that.
    Holds,
    /// The trace ended too soon to tell.
    Open,
    /// Some instance is false.
    Fails,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(["holds", "open", "fails"][*self as usize])
    }
}

/// One property on one trace, or on all of them together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The property's name.
    pub property: String,
    /// `None` for a property over all traces.
    pub trace: Option<String>,
    /// Whether it holds.
    pub verdict: Verdict,
    /// Whether it holds only because it never applied.
    pub vacuous: bool,
    /// The number of false instances.
    pub violations: u128,
    /// The number of instances that the trace ended too soon to decide.
    pub pending: u128,
    /// The earliest violations.
    pub counterexamples: Vec<Counterexample>,
}

/// A false instance of a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The stamp of the instance's point, else that of its first time variable.
    pub time: Option<Shown>,
    /// The same time as a dated log wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// The value of each variable, in the order of the formula.
    pub bindings: IndexMap<String, Shown>,
}

impl Counterexample {
    /// `at 12, with Y = GirlB`, or nothing if it has neither a time nor a variable.
    pub(crate) fn heading(&self) -> String {
        let time = self.date.clone().or(self.time.as_ref().map(Shown::to_string)).map(|time| format!("at {time}"));
        let bindings: Vec<String> = self.bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let bindings = (!bindings.is_empty()).then(|| format!("with {}", bindings.join(", ")));
        time.into_iter().chain(bindings).collect::<Vec<_>>().join(", ")
    }
}

/// The walk down the interlevel relations from one root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// `None` where the tree has a property over all traces.
    pub trace: Option<String>,
    /// Where the walk started.
    pub root: String,
    /// The failing leaves.
    pub causes: Vec<String>,
    /// The failing properties none of whose children fails: there the relation itself is wrong or lacks a premise.
    pub gaps: Vec<String>,
    /// The properties that the walk reached, in its order.
    pub checked: Vec<String>,
    /// How many properties under the root it did not need.
    pub skipped: usize,
    /// The checked properties that fail.
    pub failing: Vec<String>,
    /// Those that are open.
    pub open: Vec<String>,
    /// Those that hold and have pending instances.
    pub pending: Vec<String>,
    /// Those that hold vacuously.
    pub vacuous: Vec<String>,
}

/// A property, and how it fared over all the traces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The property's name.
    pub property: String,
    /// The text between its name and its formula.
    pub description: Option<String>,
    /// Where its name is declared.
    pub place: Place,
    /// The properties that an interlevel relation says it follows from.
    pub children: Vec<String>,
    /// On how many traces it holds.
    pub holds: u64,
    /// On how many it fails.
    pub fails: u64,
    /// On how many it is open.
    pub open: u64,
    /// On how many it holds vacuously.
    pub vacuous: u64,
    /// On how many it has pending instances.
    pub pending: u64,
}

impl Summary {
    /// On how many traces it was checked.
    pub fn checked(&self) -> u64 {
        self.holds + self.fails + self.open
    }

    /// The worst of its verdicts, if it was checked at all.
    pub fn verdict(&self) -> Option<Verdict> {
        [(self.fails, Verdict::Fails), (self.open, Verdict::Open), (self.holds, Verdict::Holds)]
            .into_iter()
            .find(|(count, _)| *count > 0)
            .map(|(_, verdict)| verdict)
    }

    pub(crate) fn count(&mut self, outcome: &Outcome) {
        *[&mut self.holds, &mut self.open, &mut self.fails][outcome.verdict as usize] += 1;
        self.vacuous += u64::from(outcome.vacuous);
        self.pending += u64::from(outcome.pending > 0);
    }
}

/// A trace, and how it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TraceSummary {
    /// What the results call it.
    pub name: String,
    /// The number of its time points.
    pub points: u64,
    /// The number of its facts or records.
    pub facts: usize,
    /// Whether it is a log of records.
    pub log: bool,
    /// The field that gave the stamps. In a log without one, a record's stamp is its position.
    pub time_field: Option<String>,
    /// The field that gave the records their names.
    pub type_field: Option<String>,
}

/// All that a run of the checker found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Of the JSON format.
    pub version: u32,
    /// Trace by trace, then the properties over all traces.
    pub results: Vec<Outcome>,
    /// For each trace and root.
    pub diagnoses: Vec<Diagnosis>,
    /// Likely slips.
    pub warnings: Vec<Diagnostic>,
    /// Traces that could not be read, and properties that could not be checked.
    pub errors: Vec<Diagnostic>,
    /// One for each property of the spec, checked or not.
    pub properties: Vec<Summary>,
    /// The traces that were checked.
    pub traces: Vec<TraceSummary>,
}

impl Report {
    pub(crate) const VERSION: u32 = 1;

    /// The worst verdict of all.
    pub fn verdict(&self) -> Verdict {
        self.properties.iter().filter_map(Summary::verdict).max().unwrap_or(Verdict::Holds)
    }

    /// The first result for a property.
    pub fn outcome(&self, property: &str) -> Option<&Outcome> {
        self.results.iter().find(|outcome| outcome.property == property)
    }

    /// The summary of a property.
    pub fn summary(&self, property: &str) -> Option<&Summary> {
        self.properties.iter().find(|summary| summary.property == property)
    }
}
