//! What a collector has, written into a shard's report and read back from it.

use super::Collector;
use super::shard_report::ShardReport;
use crate::check::evidence::Evidence;
use crate::check::exhibit::Exhibit;
use crate::check::failures::Failures;
use crate::check::findings::Findings;
use crate::check::lint::Vocabulary;
use crate::check::outcome::{Report, Summary};
use crate::check::rates::RateTally;
use crate::check::shard::{Shard, ShardState};
use crate::error::Result;

impl Collector<'_> {
    /// The report of one shard. What depends on all the traces is left for the merge.
    pub fn into_shard(mut self, part: Shard, inputs: String) -> Report {
        let settings = self.checklist.settings;
        let options = &settings.options;
        let apart: Vec<[u64; 2]> = self.rated.iter().map(|tally| [tally.left_out, tally.vacuous]).collect();
        let state = ShardState {
            part,
            properties: self.checklist.spec.bundle(),
            options: options.clone().without_reporting(),
            inputs,
            brief: options.brief,
            deny_vacuous: options.deny_vacuous,
            deny_warnings: options.deny_warnings,
            listed: self.listed,
            rated: self.rated.iter().map(|tally| tally.holds).collect(),
            rated_apart: if apart.iter().any(|counts| *counts != [0; 2]) { apart } else { Vec::new() },
            vocabulary: self.vocabulary,
            pictures: options
                .timelines
                .then(|| self.report.exhibits.iter().map(|exhibit| exhibit.picture.clone()).collect()),
            episodes: self.report.exhibits.iter().map(|exhibit| exhibit.episodes.clone()).collect(),
            sample: self.report.sample.clone(),
            baseline: settings.baseline.as_deref().cloned(),
            sampling: settings.sampling,
            covered: settings.covered.clone(),
            settings: self.settings.into_iter().collect(),
            sweep: Vec::new(),
        };
        for (summary, failures) in self.report.properties.iter_mut().zip(self.failures) {
            summary.estimate();
            summary.failures = failures.into_all();
        }
        Report { shard_state: Some(state.into()), deny_vacuous: false, deny_warnings: false, ..self.report }
    }

    /// A shard lists its own first traces and first failures, and so all of those that the whole report lists. They are
    /// added as if they had just been examined, and the others only to the counts.
    pub(in crate::check) fn add_shard(&mut self, shard: ShardReport) -> Result<()> {
        let totals = self
            .totals_with(&shard)
            .ok_or_else(|| shard.fault("this shard's report is damaged: its parts do not add up"))?;
        let ShardReport { report, mut state, .. } = shard;
        let episodes = state.episodes.into_iter().chain(std::iter::repeat_with(Default::default));
        let mut exhibits: Vec<Exhibit> = state
            .pictures
            .into_iter()
            .flatten()
            .zip(episodes)
            .map(|(picture, episodes)| Exhibit { picture, episodes })
            .collect();
        let mut results = report.results.into_iter();
        let mut diagnoses = report.diagnoses.into_iter();
        for (trace, [outcomes, walks]) in report.traces.into_iter().zip(state.listed) {
            let outcomes = results.by_ref().take(outcomes);
            let exhibit = exhibits.extract_if(.., |exhibit| exhibit.picture.trace == trace.name).next();
            let findings = Findings {
                outcomes: outcomes
                    .map(|outcome| Ok((self.checklist.spec.index_of(&outcome.property)?, outcome)))
                    .collect::<Result<_>>()?,
                diagnoses: diagnoses.by_ref().take(walks).collect(),
                exhibit,
                sample: std::mem::take(&mut state.sample),
                trace,
                by: None,
                rated: Vec::new(),
                evidence: Vec::new(),
                vocabulary: Vocabulary::default(),
                errors: Vec::new(),
                warnings: Vec::new(),
            };
            self.add(findings, None);
        }
        for (summary, total) in self.report.properties.iter_mut().zip(totals.properties) {
            *summary = Summary { failing: std::mem::take(&mut summary.failing), ..total };
        }
        self.report.trace_count = totals.traces;
        self.rated = totals.rated;
        self.failures = totals.failures;
        for (by, tally) in state.settings {
            self.add_tally(by, &tally);
        }
        self.checklist.compiled.mentions.merge(&mut self.vocabulary, state.vocabulary);
        self.add_errors(report.errors.into_iter().skip(self.checklist.compiled.refusals.len()).collect());
        for warning in report.warnings {
            self.add_warning(warning);
        }
        Ok(())
    }

    /// The counts so far, plus the shard's. `None` if its report contradicts itself or the properties.
    fn totals_with(&self, ShardReport { report, state, .. }: &ShardReport) -> Option<Totals> {
        let listed = |side: usize| state.listed.iter().try_fold(0usize, |sum, counts| sum.checked_add(counts[side]));
        let fits = listed(0)? == report.results.len()
            && listed(1)? == report.diagnoses.len()
            && state.listed.len() == report.traces.len()
            && state.rated.len() == self.rated.len()
            && state.settings.iter().all(|(_, tally)| tally.fits(&self.blank_tally(), report.trace_count))
            && (report.traces.len() as u64..Report::TOO_MANY_TRACES).contains(&report.trace_count)
            && report.properties.iter().map(|summary| summary.property.as_str()).eq(self.checklist.spec.properties());
        if !fits {
            return None;
        }
        let add = |own: u64, more: u64| if more <= report.trace_count { own.checked_add(more) } else { None };
        let total = |(own, more): (&Summary, &Summary)| {
            let mut total = own.clone();
            for (own, more) in total.counts().into_iter().zip(more.clone().counts()) {
                *own = add(*own, *more)?;
            }
            if let Some(evidence) = &more.evidence {
                Evidence::join(&mut total.evidence, (**evidence).clone());
            }
            Some(total)
        };
        let rate = |(index, (own, &holds)): (usize, (&RateTally, &u64))| {
            let [left_out, vacuous] = state.rated_apart.get(index).copied().unwrap_or_default();
            let mut total =
                Some(RateTally { holds, left_out, vacuous }).filter(|more| more.fits(report.trace_count))?;
            total.add(*own);
            Some(total)
        };
        let mut failures = self.failures.clone();
        for (own, more) in failures.iter_mut().zip(&report.properties).filter(|(_, more)| more.fails > 0) {
            own.add(more.failures.clone());
        }
        Some(Totals {
            failures,
            traces: add(self.report.trace_count, report.trace_count)?,
            rated: self.rated.iter().zip(&state.rated).enumerate().map(rate).collect::<Option<_>>()?,
            properties: self.report.properties.iter().zip(&report.properties).map(total).collect::<Option<_>>()?,
        })
    }
}

struct Totals {
    traces: u64,
    rated: Vec<RateTally>,
    failures: Vec<Failures>,
    properties: Vec<Summary>,
}
