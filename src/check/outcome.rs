//! What checking finds. Every report format renders these values, and the JSON report is these values.

use super::baseline::Unmatched;
use super::counterexample::Counterexample;
use super::evidence::Evidence;
use super::exhibit::Exhibit;
use super::failures::Failure;
use super::groups::Group;
use super::rates::Rate;
use super::shard::{Shard, ShardState};
use super::shown::Bindings;
use super::statistics::estimate;
use crate::error::{Code, Diagnostic, Place};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU64;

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
    /// The earliest violations, each of another episode.
    pub counterexamples: Vec<Counterexample>,
    /// The values of its rates. One that depends on variables is there for each of their values, if their sorts list them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rates: Vec<Rate>,
    /// For a bound on the rates of simulated runs: whether more runs are unlikely to change its verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled: Option<bool>,
    /// The confidence with which a [sequential test](crate::Checker::until_sure) was to settle it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// How many of the violations the [baseline](crate::Baseline) has. Where others occur, the counterexamples are of those.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub known: u128,
    /// The setting of its trace or traces, in a sweep or where traces are [grouped](crate::Checker::by).
    #[serde(default, skip_serializing_if = "Bindings::is_empty")]
    pub by: Bindings,
    /// On their way to the summary. `None` if they were not told apart.
    #[serde(skip)]
    pub(super) failures: Option<Vec<Failure>>,
}

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}

impl Outcome {
    /// Whether it fails in a way that no baseline has.
    pub(crate) fn fails_anew(&self) -> bool {
        self.verdict == Verdict::Fails && !self.is_known()
    }

    /// Whether it fails, and only in ways that the baseline has.
    pub(crate) fn is_known(&self) -> bool {
        self.known > 0 && self.known == self.violations
    }

    /// How many violations there are beside those of the counterexamples, if there are any counterexamples.
    pub(crate) fn unlisted(&self) -> Option<u128> {
        let listed =
            self.counterexamples.iter().map(|example| example.episode.as_ref().map_or(1, |episode| episode.violations));
        let unlisted = self.violations.saturating_sub(self.known).saturating_sub(listed.map(u128::from).sum());
        (unlisted > 0 && !self.counterexamples.is_empty()).then_some(unlisted)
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
    /// How many properties under the root were not evaluated.
    pub skipped: usize,
    /// The checked properties that fail.
    pub failing: Vec<String>,
    /// Those that are open.
    pub open: Vec<String>,
    /// Those that hold and have pending instances.
    pub pending: Vec<String>,
    /// Those that hold vacuously.
    pub vacuous: Vec<String>,
    /// The children of gaps with something still due that a longer trace could settle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<String>,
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
    /// As it is written.
    #[serde(default)]
    pub formula: String,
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
    /// The share of those traces on which it holds.
    pub rate: Option<f64>,
    /// The 95% Wilson interval of that share.
    pub interval: Option<[f64; 2]>,
    /// The share on which it holds of those on which it applied, if it is vacuous on some but not on all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub applied_rate: Option<f64>,
    /// On how many traces a diagnosis found it to be a cause.
    pub cause: u64,
    /// On how many a diagnosis found it to be a gap.
    pub gap: u64,
    /// The first 20 traces on which it fails, other than as the baseline says.
    pub failing: Vec<String>,
    /// On how many of the traces on which it fails the [baseline](crate::Baseline) has every violation.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub known: u64,
    /// The ways in which it fails: new ones first, then those on more traces. Without a baseline it is empty for a
    /// single trace, and if there are over 100.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// What it rests on where it holds, if that was [asked for](crate::Checker::explain).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

/// On how many failing traces a property is explained, and how many are named.
pub(crate) const FEATURED: usize = 20;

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

    /// Whether it fails, and only in ways that the baseline has.
    pub(crate) fn is_known(&self) -> bool {
        self.known > 0 && self.known == self.fails
    }

    /// Its verdict, if what the baseline has is taken to hold.
    pub(crate) fn verdict_beside_known(&self) -> Option<Verdict> {
        match self.verdict() {
            Some(Verdict::Fails) if self.is_known() => Some(if self.open > 0 { Verdict::Open } else { Verdict::Holds }),
            verdict => verdict,
        }
    }

    pub(crate) fn counts(&mut self) -> [&mut u64; 8] {
        let Summary { holds, fails, open, vacuous, pending, cause, gap, known, .. } = self;
        [holds, fails, open, vacuous, pending, cause, gap, known]
    }

    pub(crate) fn count(&mut self, outcome: &Outcome) {
        *[&mut self.holds, &mut self.open, &mut self.fails][outcome.verdict as usize] += 1;
        self.vacuous += u64::from(outcome.vacuous);
        self.pending += u64::from(outcome.pending > 0);
        self.known += u64::from(outcome.is_known());
        if outcome.fails_anew() && self.failing.len() < FEATURED {
            self.failing.extend(outcome.trace.clone());
        }
    }

    pub(crate) fn estimate(&mut self) {
        (self.rate, self.interval) = estimate(self.holds, self.checked()).unzip();
        let [holds, applied] = [self.holds, self.checked()].map(|count| count.saturating_sub(self.vacuous));
        self.applied_rate = (self.vacuous > 0 && applied > 0).then(|| holds as f64 / applied as f64);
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
    /// How many broken lines of its files were passed over.
    pub skipped_lines: u64,
    /// What else the reader decided.
    pub notes: Vec<String>,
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
    /// Likely mistakes in the properties or the traces.
    pub warnings: Vec<Diagnostic>,
    /// Traces that could not be read, and properties that could not be checked.
    pub errors: Vec<Diagnostic>,
    /// One for each property of the spec, checked or not.
    pub properties: Vec<Summary>,
    /// The traces whose results are listed.
    pub traces: Vec<TraceSummary>,
    /// How many traces were checked. A brief report lists only the first few, and the first on which each property fails.
    pub trace_count: u64,
    /// For simulated runs: the command that writes one again, when its seed is added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// For a sweep: how many settings it has. Each has the same seeds, so their runs are not independent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<NonZeroU64>,
    /// For each setting of a [sweep](crate::Checker::sweep) or of the [grouping](crate::Checker::by), and each property.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// If there is a baseline: what it has that was not found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Unmatched>,
    /// In the report of a shard: what a merge needs.
    #[serde(rename = "shard", default, skip_serializing_if = "Option::is_none")]
    pub(crate) shard_state: Option<Box<ShardState>>,
    /// Of a few traces, for the HTML report.
    #[serde(skip)]
    pub(crate) exhibits: Vec<Exhibit>,
    /// For the HTML report too: by the index of the property, the evidence on the first trace.
    #[serde(skip)]
    pub(crate) sample: Vec<(usize, Evidence)>,
    /// For the commands that the HTML report suggests: the arguments after a trace with which `verify` checks it so again.
    #[serde(skip)]
    pub(crate) arguments: Vec<String>,
    /// Whether a vacuous property counts as a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) deny_vacuous: bool,
    /// Whether a warning does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) deny_warnings: bool,
}

impl Report {
    pub(crate) const VERSION: u32 = 1;
    /// No check has had so many traces, so a report that says so is damaged.
    pub(super) const TOO_MANY_TRACES: u64 = 1 << 40;

    /// Which part of a check it is, unless it is the whole.
    pub fn shard(&self) -> Option<Shard> {
        self.shard_state.as_ref().map(|state| state.part)
    }

    /// The worst verdict of all.
    pub fn verdict(&self) -> Verdict {
        self.properties.iter().filter_map(Summary::verdict).max().unwrap_or(Verdict::Holds)
    }

    /// The worst verdict, if what the baseline has is taken to hold.
    pub(crate) fn verdict_beside_known(&self) -> Verdict {
        self.properties.iter().filter_map(Summary::verdict_beside_known).max().unwrap_or(Verdict::Holds)
    }

    /// Whether all is well: nothing is open, nothing fails but what a baseline has, there is no error, and nothing that
    /// was denied occurs.
    pub fn passed(&self) -> bool {
        self.verdict_beside_known() == Verdict::Holds && self.errors.is_empty() && self.denials().is_empty()
    }

    /// Whether the property counts as failing because it is vacuous on every trace.
    pub(crate) fn is_denied(&self, summary: &Summary) -> bool {
        self.deny_vacuous && summary.vacuous > 0 && summary.vacuous == summary.checked()
    }

    /// Why the run fails though its properties may hold.
    pub fn denials(&self) -> Vec<Diagnostic> {
        let vacuous = self.properties.iter().filter(|summary| self.is_denied(summary)).map(|summary| {
            Diagnostic::new(
                Code::DeniedVacuous,
                format!("`{}` holds only vacuously: it never applied, and that is denied", summary.property),
            )
            .at(summary.place.clone())
        });
        vacuous
            .chain(
                (self.deny_warnings && !self.warnings.is_empty())
                    .then(|| Diagnostic::new(Code::DeniedWarnings, "there are warnings, and they are denied")),
            )
            .collect()
    }

    /// Whether the property was checked on all traces together.
    pub(crate) fn is_over_all(&self, summary: &Summary) -> bool {
        let mut together = self.results.iter().rev().filter(|outcome| outcome.trace.is_none());
        together.any(|outcome| outcome.property == summary.property)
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
