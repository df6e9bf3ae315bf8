//! From a report to the baseline that accepts its failures, and to the entries of its baseline that it lacks.

use super::baseline::{Baseline, KnownFailure, Unmatched};
use super::failures::Failure;
use super::outcome::{Report, Summary};
use crate::error::{Code, Diagnostic, Result};

impl Report {
    /// The baseline that has all the failures of this report, and keeps the reasons of the one that it was checked with,
    /// and its entries for what was not checked.
    ///
    /// Fails unless the report is of a whole check that had a [baseline](crate::Checker::baseline), perhaps an empty
    /// one, and no error.
    pub fn to_baseline(&self) -> Result<Baseline> {
        let refusal = |message: &str, hint: &str| Err(Diagnostic::new(Code::Usage, message).hint(hint).into());
        match &self.baseline {
            _ if self.shard().is_some() => {
                refusal("one shard does not have all the failures", "merge the shards first")
            }
            _ if !self.errors.is_empty() => {
                refusal("the baseline is not updated, since not everything could be checked", "mend the errors first")
            }
            None => refusal("this check did not look for all failures", "check with a baseline, which may be empty"),
            Some(unmatched) => Ok(Baseline::of(self.entries().chain(unmatched.unchecked.iter().cloned()))),
        }
    }

    fn entries(&self) -> impl Iterator<Item = KnownFailure> {
        let entry = |summary: &Summary, failure: &Failure| KnownFailure {
            property: summary.property.clone(),
            part: failure.part.clone(),
            bindings: failure.bindings.clone(),
            reason: failure.reason.clone().unwrap_or_default(),
        };
        self.properties
            .iter()
            .flat_map(move |summary| summary.failures.iter().map(move |failure| entry(summary, failure)))
    }

    pub(super) fn unmatched<'b>(&self, entries: impl Iterator<Item = &'b KnownFailure>) -> Unmatched {
        let found = Baseline::of(self.entries());
        let is_checked = |summary: &Summary| summary.checked() == self.trace_count || self.is_over_all(summary);
        let (gone, unchecked) = entries
            .filter(|entry| found.find(&entry.property, &entry.way()).is_none())
            .cloned()
            .partition(|entry| self.errors.is_empty() && self.summary(&entry.property).is_none_or(is_checked));
        Unmatched { gone, unchecked }
    }
}
