//! Gathers the findings on many traces into one report.

mod settings;
mod shard_report;
mod shards;
mod together;

pub(super) use shard_report::ShardReport;

use super::checklist::Checklist;
use super::evidence::Evidence;
use super::failures::Failures;
use super::findings::Findings;
use super::groups::SettingTally;
use super::lint::Vocabulary;
use super::outcome::{Diagnosis, FEATURED, Outcome, Report, Summary, TraceSummary, Verdict};
use super::rates::RateTally;
use super::shown::Bindings;
use crate::error::{Code, Diagnostic, Error, Result};
use crate::trace::Trace;
use indexmap::IndexMap;
use std::collections::HashSet;

/// Takes traces in the order in which the report lists them.
#[derive(Debug)]
pub(crate) struct Collector<'a> {
    checklist: &'a Checklist<'a>,
    report: Report,
    vocabulary: Vocabulary,
    rated: Vec<RateTally>,
    /// For each property.
    failures: Vec<Failures>,
    settings: IndexMap<Bindings, SettingTally>,
    /// For each listed trace: how many results it has, and how many diagnoses.
    listed: Vec<[usize; 2]>,
    kept: Vec<Trace>,
}

impl<'a> Collector<'a> {
    pub fn new(checklist: &'a Checklist<'a>) -> Collector<'a> {
        let spec = checklist.spec;
        let summary = |(index, property): (usize, &std::sync::Arc<crate::spec::Property>)| Summary {
            property: property.name.clone(),
            description: property.description.clone(),
            place: spec.sources.place(property.span),
            formula: spec.formula_text(property),
            children: spec.tree.children(index).iter().map(|&child| spec.properties[child].name.clone()).collect(),
            holds: 0,
            fails: 0,
            open: 0,
            vacuous: 0,
            pending: 0,
            rate: None,
            interval: None,
            applied_rate: None,
            evidence: None,
            cause: 0,
            gap: 0,
            failing: Vec::new(),
            known: 0,
            failures: Vec::new(),
        };
        let report = Report {
            version: Report::VERSION,
            results: Vec::new(),
            diagnoses: Vec::new(),
            warnings: Vec::new(),
            errors: checklist.compiled.refusals.clone(),
            properties: spec.properties.iter().enumerate().map(summary).collect(),
            traces: Vec::new(),
            trace_count: 0,
            replay: None,
            settings: None,
            groups: Vec::new(),
            baseline: None,
            shard_state: None,
            exhibits: Vec::new(),
            sample: Vec::new(),
            arguments: checklist.settings.arguments(spec),
            deny_vacuous: checklist.settings.options.deny_vacuous,
            deny_warnings: checklist.settings.options.deny_warnings,
        };
        Collector {
            checklist,
            report,
            vocabulary: Vocabulary::default(),
            rated: vec![RateTally::default(); spec.rated.len()],
            failures: vec![Failures::new(checklist.settings.most_failures()); spec.properties.len()],
            settings: IndexMap::new(),
            listed: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// `trace` is needed only if the checklist keeps traces.
    pub fn add(&mut self, mut findings: Findings, trace: Option<Trace>) {
        if let Some(by) = findings.by.take() {
            self.add_to_setting(by, &mut findings);
        }
        self.report.trace_count += 1;
        self.add_exhibit(&mut findings);
        let faults = findings.faults();
        self.kept.extend(trace);
        self.checklist.compiled.mentions.merge(&mut self.vocabulary, findings.vocabulary);
        for (tally, more) in self.rated.iter_mut().zip(findings.rated) {
            tally.add(more);
        }
        self.add_evidence(findings.evidence);
        self.count_blame(&findings.diagnoses);
        self.add_errors(findings.errors);
        for warning in findings.warnings {
            self.add_warning(warning);
        }
        let featured = findings.outcomes.iter().any(|(index, outcome)| {
            let summary = &self.report.properties[*index];
            let is_first_blame = summary.cause + summary.gap == 1 && faults.contains(&(*index, true));
            outcome.fails_anew() && summary.failing.len() < FEATURED || is_first_blame
        });
        let listed = !self.checklist.settings.options.brief
            || self.checklist.keeps_traces()
            || featured
            || self.report.trace_count <= FEATURED as u64;
        if listed {
            self.listed.push([findings.outcomes.len(), findings.diagnoses.len()]);
        }
        for (index, outcome) in findings.outcomes {
            self.add_outcome(index, outcome, listed);
        }
        if listed {
            self.report.diagnoses.extend(findings.diagnoses);
            self.report.traces.push(findings.trace);
        }
    }

    /// That of a trace on which nothing fails is kept only until there is one of a failure.
    fn add_exhibit(&mut self, findings: &mut Findings) {
        if self.checklist.quota.admits_picture(&findings.faults()) {
            self.report.exhibits.retain(|kept| kept.picture.fails);
            self.report.exhibits.extend(findings.exhibit.take());
        }
        if self.report.trace_count == 1 {
            self.report.sample = std::mem::take(&mut findings.sample);
            self.report.sample.iter_mut().for_each(|(_, evidence)| evidence.finish());
        }
    }

    fn add_evidence(&mut self, evidence: Vec<(usize, Evidence)>) {
        for (index, more) in evidence {
            Evidence::join(&mut self.report.properties[index].evidence, more);
        }
    }

    fn count_blame(&mut self, diagnoses: &[Diagnosis]) {
        if diagnoses.is_empty() {
            return;
        }
        for summary in &mut self.report.properties {
            summary.cause += u64::from(diagnoses.iter().any(|diagnosis| diagnosis.causes.contains(&summary.property)));
            summary.gap += u64::from(diagnoses.iter().any(|diagnosis| diagnosis.gaps.contains(&summary.property)));
        }
    }

    fn add_outcome(&mut self, index: usize, mut outcome: Outcome, listed: bool) {
        let summary = &mut self.report.properties[index];
        // A thread that ran ahead may have explained more than is wanted.
        if summary.failing.len() == FEATURED {
            for example in &mut outcome.counterexamples {
                example.explanation = None;
            }
            self.checklist.quota.stop_explaining(index);
        }
        summary.count(&outcome);
        let failures = outcome.failures.take().unwrap_or_default();
        if outcome.verdict == Verdict::Fails {
            self.checklist.quota.note_failures(index, &failures);
            self.failures[index].add(failures);
            if self.failures[index].is_given_up() && !self.checklist.settings.wants_all_failures() {
                self.checklist.quota.give_up_failures(index);
            }
        }
        if listed {
            self.report.results.push(outcome);
        }
    }

    pub fn add_errors(&mut self, mut errors: Vec<Diagnostic>) {
        const MOST_ERRORS: usize = 200;
        // A wrong field for grouping is wrong in every trace.
        let is_of_group = |error: &Diagnostic| error.code == Code::Group.name();
        let mut of_groups = 0..3usize.saturating_sub(self.report.errors.iter().filter(|own| is_of_group(own)).count());
        errors.retain(|error| !is_of_group(error) || of_groups.next().is_some());
        let room = (MOST_ERRORS + 1).saturating_sub(self.report.errors.len());
        self.report.errors.extend(errors.into_iter().take(room));
        for last in self.report.errors.iter_mut().skip(MOST_ERRORS) {
            *last = Diagnostic::new(Code::LeftOut, "there are more errors, which are left out");
        }
    }

    /// A hint is given once for each place, and once for each message, however many files draw it.
    pub fn add_warning(&mut self, warning: Diagnostic) {
        const MOST_WARNINGS: usize = 200;
        let warnings = &mut self.report.warnings;
        let repeats = |known: &Diagnostic| {
            known.hint == warning.hint
                && (known.place == warning.place || known.hint.is_some() && known.message == warning.message)
        };
        let is_allowed =
            warning.is_allowed(self.checklist.compiled.allowed) && !self.checklist.compiled.reliances.is_empty();
        if !is_allowed && warnings.len() < MOST_WARNINGS && !warnings.iter().any(repeats) {
            warnings.push(warning);
        }
    }

    /// Fails if there was no trace.
    pub fn finish(mut self) -> Result<Report> {
        if self.report.trace_count == 0 {
            Error::unless_empty(self.report.errors)?;
            return Err(Diagnostic::new(Code::NoTrace, "there is no trace to check")
                .hint("nothing passes by being empty")
                .into());
        }
        let Checklist { spec, settings, .. } = self.checklist;
        // If this fails, the traces that have those words are among the errors already.
        let lints = self.checklist.leaving(self.vocabulary.words, |checklist| {
            self.check_all_together(checklist);
            self.report.groups = self.groups(checklist);
            let compiled = checklist.compiled;
            let mut lints =
                [compiled.warnings.clone(), compiled.mentions.warnings(&self.vocabulary, &spec.declared)].concat();
            lints.extend(compiled.suspicions.warnings(&self.vocabulary, &lints));
            lints
        });
        let lints = lints.unwrap_or_default();
        self.doubt_single_points();
        if settings.options.brief && self.checklist.keeps_traces() {
            self.keep_featured();
        }
        let lists_failures = self.report.trace_count > 1 || settings.wants_all_failures();
        for (summary, failures) in self.report.properties.iter_mut().zip(self.failures) {
            summary.estimate();
            summary.failures = if lists_failures { failures.finish() } else { Vec::new() };
            summary.evidence.iter_mut().for_each(|evidence| evidence.finish());
        }
        self.report.warnings.splice(..0, spec.sources.diagnostics(lints));
        self.report.baseline = settings.baseline.as_ref().map(|baseline| self.report.unmatched(baseline.failures()));
        Ok(self.report)
    }

    /// Makes a report brief in which every trace had to be listed until now.
    fn keep_featured(&mut self) {
        let Report { traces, properties, results, diagnoses, .. } = &mut self.report;
        let first = traces.iter().take(FEATURED).map(|trace| &trace.name);
        let featured: HashSet<String> =
            first.chain(properties.iter().flat_map(|summary| &summary.failing)).cloned().collect();
        traces.retain(|trace| featured.contains(&trace.name));
        results.retain(|outcome| outcome.trace.as_ref().is_none_or(|name| featured.contains(name)));
        diagnoses.retain(|diagnosis| diagnosis.trace.as_ref().is_none_or(|name| featured.contains(name)));
    }

    /// A program that saves a file at each step makes one run, and each of its files passes by itself.
    fn doubt_single_points(&mut self) {
        let Checklist { spec, compiled, .. } = self.checklist;
        let is_whole_file = |name: &str| !name.contains('#');
        let is_one_point = |trace: &TraceSummary| trace.log && trace.points == 1 && is_whole_file(&trace.name);
        if let [first, _, ..] = self.report.traces.as_slice()
            && self.report.traces.iter().all(is_one_point)
            && compiled
                .reliances
                .iter()
                .any(|(reliances, allowed)| reliances.orders_points && !allowed.has(Code::OneRun))
            && spec.read_statements.iter().all(|options| options.split.is_none())
        {
            let warning = Diagnostic::new(
                Code::OneRun,
                "each file was read as a trace of one point, and together they may be one run",
            );
            let hint = "to make one trace of a folder, say `read (file: \"{step}.json\", time: step)` or the like, or `file: \"*.json\"` if the records have a time; if each file is a run, say `read (split: [])`";
            self.add_warning(warning.in_file(&first.name).hint(hint));
        }
    }
}
