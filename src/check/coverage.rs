//! Which values a pattern takes on many traces, and which of those that were expected it never does.

use super::failures::Failure;
use super::merge::{SAME_COMMAND, merge, no_shards};
use super::outcome::Report;
use super::shard::Shard;
use super::shown::{Bindings, Shown};
use crate::error::{Code, Diagnostic, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The most combinations of values that can be expected.
pub(crate) const MOST_EXPECTED: usize = 1_000_000;

/// The values that the variables of a pattern take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Of the JSON format.
    pub version: u32,
    /// The names of the pattern's variables.
    pub variables: Vec<String>,
    /// How many traces were searched.
    pub trace_count: u64,
    /// Those on more traces first.
    pub values: Vec<CoveredValue>,
    /// The expected values that were never reached. Where several variables have such, each combination is expected.
    pub missing: Vec<Bindings>,
    /// How many values were expected, if any were.
    pub expected: Option<u64>,
    /// The share of them that was reached.
    pub share: Option<f64>,
    /// The share below which it has not passed.
    pub min_share: Option<f64>,
    /// Likely mistakes in the pattern.
    pub warnings: Vec<Diagnostic>,
    /// Traces that could not be read or searched.
    pub errors: Vec<Diagnostic>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Box<(Goal, Report)>>,
}

/// One binding of the variables of a pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoveredValue {
    /// The value of each variable.
    pub bindings: Bindings,
    /// On how many traces it occurs.
    pub traces: u64,
    /// On all of them: for one atom, how many facts or records match; for a formula, how many matches `find` lists.
    pub occurrences: u128,
    /// The first of the traces on which it comes soonest.
    pub trace: Option<String>,
    /// Whether values were expected, and it is not among them.
    pub unexpected: bool,
}

/// What is to be reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub variables: Vec<String>,
    /// Some of the variables, each with its values. They make at most `MOST_EXPECTED` combinations.
    pub lists: Vec<(String, Vec<Shown>)>,
    pub min_share: Option<f64>,
}

impl Goal {
    pub fn is_within_limit(&self) -> bool {
        let combinations = self.lists.iter().try_fold(1usize, |all, (_, values)| all.checked_mul(values.len()));
        combinations.is_some_and(|count| count <= MOST_EXPECTED)
    }

    fn combinations(&self) -> Vec<Bindings> {
        let extend = |all: Vec<Bindings>, (name, values): &(String, Vec<Shown>)| {
            let with = |own: &Bindings, value: &Shown| own.and(&Bindings::of([(name.clone(), value.clone())]));
            all.iter().flat_map(|own| values.iter().map(move |value| with(own, value))).collect()
        };
        self.lists.iter().fold(vec![Bindings::default()], extend)
    }

    /// Lists are typed, so a value is known by its text: `7` is both the number and the string.
    fn texts<'b>(&self, bindings: &'b Bindings) -> Vec<Option<&'b str>> {
        self.lists.iter().map(|(name, _)| bindings.get(name).map(Shown::as_str)).collect()
    }
}

impl Coverage {
    pub(crate) const VERSION: u32 = 1;

    /// The last property of the report says that the pattern has no match.
    pub(crate) fn new(report: Report, goal: Goal) -> Coverage {
        let found = report.properties.last().map_or(&[][..], |summary| &summary.failures);
        let is_judged = !goal.lists.is_empty() && report.shard().is_none();
        let expected = if is_judged { goal.combinations() } else { Vec::new() };
        let wanted: HashSet<_> = expected.iter().map(|bindings| goal.texts(bindings)).collect();
        let reached: HashSet<_> = found.iter().map(|failure| goal.texts(&failure.bindings)).collect();
        let missing: Vec<Bindings> =
            expected.iter().filter(|own| !reached.contains(&goal.texts(own))).cloned().collect();
        let value = |failure: &Failure| CoveredValue {
            bindings: failure.bindings.clone(),
            traces: failure.traces,
            occurrences: failure.violations,
            trace: failure.trace.clone(),
            unexpected: is_judged && !wanted.contains(&goal.texts(&failure.bindings)),
        };
        Coverage {
            version: Coverage::VERSION,
            variables: goal.variables.clone(),
            trace_count: report.trace_count,
            values: found.iter().map(value).collect(),
            expected: is_judged.then_some(expected.len() as u64),
            share: is_judged.then(|| (expected.len() - missing.len()) as f64 / expected.len() as f64),
            missing,
            min_share: goal.min_share,
            warnings: report.warnings.clone(),
            errors: report.errors.clone(),
            shard: report.shard().map(|_| Box::new((goal, report))),
        }
    }

    /// Whether there is no error, and as much was reached as was asked for. A shard leaves the latter to the merge.
    pub fn passed(&self) -> bool {
        self.errors.is_empty() && !self.is_short()
    }

    pub(crate) fn is_short(&self) -> bool {
        self.share.zip(self.min_share).is_some_and(|(share, least)| share < least)
    }

    /// Which part of the traces it covers, unless it is all.
    pub fn shard(&self) -> Option<Shard> {
        self.shard.as_ref()?.1.shard()
    }

    /// The coverage of all the traces, from that of each [shard](crate::Checker::shard) in any order.
    pub fn merge(shards: impl IntoIterator<Item = Coverage>) -> Result<Coverage> {
        Coverage::merge_named(shards.into_iter().zip(1..).map(|(own, number)| (format!("report {number}"), own)))
    }

    pub(crate) fn merge_named(shards: impl Iterator<Item = (String, Coverage)>) -> Result<Coverage> {
        let mut common: Option<Goal> = None;
        let mut reports = Vec::new();
        for (name, coverage) in shards {
            let fault = |message: &str| Diagnostic::new(Code::Shard, message).in_file(&name).hint(SAME_COMMAND);
            let (goal, report) = *coverage.shard.ok_or_else(|| fault("this report is not that of a shard"))?;
            if *common.get_or_insert_with(|| goal.clone()) != goal || !goal.is_within_limit() {
                return Err(fault("this shard expects other values than the first").into());
            }
            reports.push((name, report));
        }
        let goal = common.ok_or_else(no_shards)?;
        Ok(Coverage::new(merge(reports.into_iter(), &|_| {})?, goal))
    }
}
