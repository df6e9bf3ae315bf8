//! Makes one report of those of the settings of a sweep, each of which was checked by itself.

use super::evidence::Evidence;
use super::failures::Failures;
use super::groups::Group;
use super::outcome::{FEATURED, Report, Summary};
use super::shard::ShardState;
use super::shown::Bindings;
use super::statistics::{estimate, for_each_seed};
use crate::error::{Code, Diagnostic};
use std::num::NonZeroU64;

/// These say that no trace has something, which is no slip if the runs of another setting have it.
const OF_ABSENCE: [Code; 7] = [
    Code::UnknownAtom,
    Code::UnknownField,
    Code::UnknownValue,
    Code::UnknownFunction,
    Code::WrongKind,
    Code::NeverTrue,
    Code::LastSort,
];

/// The reports have the same properties. `None` if there is none.
pub(crate) fn join_settings(mut settings: Vec<(Bindings, Report)>) -> Option<Report> {
    let shard_state = settings.first()?.1.shard_state.as_ref().map(|first| {
        let stored =
            |(by, report): &(Bindings, Report)| (by.clone(), serde_json::to_string(report).unwrap_or_default());
        Box::new(ShardState {
            sweep: settings.iter().map(stored).collect(),
            pictures: None,
            episodes: Vec::new(),
            sample: Vec::new(),
            ..(**first).clone()
        })
    });
    settings.iter_mut().for_each(|(by, report)| report.set_within(by));
    let warnings = warnings(&settings);
    let count = NonZeroU64::new(settings.len() as u64);
    let mut reports = settings.into_iter().map(|(_, report)| report);
    let first = reports.next()?;
    let mut whole = Report { shard_state, warnings, settings: count, ..reports.fold(first, Report::followed_by) };
    whole.results.sort_by_key(|outcome| outcome.trace.is_none());
    for summary in &mut whole.properties {
        summary.estimate();
        let [holds, runs] = for_each_seed([summary.holds, summary.checked()], count);
        summary.interval = estimate(holds, runs).map(|(_, interval)| interval);
    }
    if let Some(unmatched) = whole.baseline.take() {
        whole.baseline = Some(whole.unmatched(unmatched.gone.iter().chain(&unmatched.unchecked)));
    }
    Some(whole)
}

fn warnings(settings: &[(Bindings, Report)]) -> Vec<Diagnostic> {
    let is_same = |a: &Diagnostic, b: &Diagnostic| a.code == b.code && a.place == b.place;
    let is_in_all =
        |own: &Diagnostic| settings.iter().all(|(_, report)| report.warnings.iter().any(|other| is_same(own, other)));
    let mut kept: Vec<Diagnostic> = Vec::new();
    for (_, report) in settings {
        let stands = |own: &&Diagnostic| !OF_ABSENCE.iter().any(|code| code.name() == own.code) || is_in_all(own);
        let new = report.warnings.iter().filter(stands).filter(|own| !kept.iter().any(|other| is_same(own, other)));
        kept.extend(new.cloned().collect::<Vec<_>>());
    }
    kept
}

impl Report {
    /// Says of all that it has in which setting that was.
    fn set_within(&mut self, by: &Bindings) {
        if self.groups.is_empty() && self.shard_state.is_none() {
            let group = |summary: &Summary| {
                let rates = self.outcome(&summary.property).map(|outcome| outcome.rates.clone()).unwrap_or_default();
                Group::new(&Bindings::default(), &summary.property, [summary.holds, summary.open, summary.fails], rates)
            };
            self.groups = self.properties.iter().filter_map(group).collect();
        }
        let of_failures =
            self.properties.iter_mut().flat_map(|summary| &mut summary.failures).map(|failure| &mut failure.by);
        let of_results = self.results.iter_mut().map(|outcome| &mut outcome.by);
        for own in self.groups.iter_mut().map(|group| &mut group.by).chain(of_results).chain(of_failures) {
            *own = by.and(own);
        }
    }

    fn followed_by(mut self, later: Report) -> Report {
        let most_failures = if self.baseline.is_some() { usize::MAX } else { super::failures::MOST_FAILURES };
        for (own, mut more) in self.properties.iter_mut().zip(later.properties) {
            let mut failures = Failures::new(most_failures);
            for failing in [&mut *own, &mut more].into_iter().filter(|summary| summary.fails > 0) {
                failures.add(std::mem::take(&mut failing.failures));
            }
            own.failures = failures.finish();
            own.counts().into_iter().zip(more.counts()).for_each(|(own, more)| *own += *more);
            own.failing.extend(more.failing);
            own.failing.truncate(FEATURED);
            more.evidence.into_iter().for_each(|evidence| Evidence::join(&mut own.evidence, *evidence));
        }
        self.results.extend(later.results);
        self.diagnoses.extend(later.diagnoses);
        self.traces.extend(later.traces);
        self.groups.extend(later.groups);
        self.exhibits.extend(later.exhibits);
        self.trace_count += later.trace_count;
        for error in later.errors {
            self.errors.extend((!self.errors.contains(&error)).then_some(error));
        }
        self
    }
}
