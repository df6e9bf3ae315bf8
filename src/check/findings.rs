//! All that is found on one trace: verdicts, diagnoses, and what the lints and the HTML report need.

use super::checklist::Checklist;
use super::diagnose::{children_of_gaps, diagnose};
use super::evidence::Evidence;
use super::examine::Examiner;
use super::exhibit::Exhibit;
use super::groups::setting_of;
use super::lint::Vocabulary;
use super::outcome::{Diagnosis, Outcome, TraceSummary, Verdict};
use super::rates::RateTally;
use super::report_quota::{Failing, Turn};
use super::shown::Bindings;
use super::steady::is_unfinished;
use crate::error::{Code, Diagnostic};
use crate::spec::Spec;
use crate::trace::{Doubt, Trace};

#[derive(Debug)]
pub(crate) struct Findings {
    pub(super) trace: TraceSummary,
    /// `None` unless traces are grouped.
    pub(super) by: Option<Bindings>,
    /// By the index of the property.
    pub(super) outcomes: Vec<(usize, Outcome)>,
    pub(super) diagnoses: Vec<Diagnosis>,
    /// What the trace adds to each rate.
    pub(super) rated: Vec<RateTally>,
    /// By the index of the property.
    pub(super) evidence: Vec<(usize, Evidence)>,
    pub(super) vocabulary: Vocabulary,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) exhibit: Option<Exhibit>,
    /// Of a first trace, for the HTML report: the evidence for all that holds on it.
    pub(super) sample: Vec<(usize, Evidence)>,
}

impl Checklist<'_> {
    /// To be passed to `examine` for traces that follow one another.
    pub fn turn(&self, is_one_of_many: bool) -> Turn {
        self.quota.turn(is_one_of_many)
    }

    pub fn examine(&self, trace: &Trace, turn: &mut Turn) -> Findings {
        let words = self.spec.words.filter(|name, arity| trace.has_atom_or_term(name, arity));
        let mut findings = self
            .leaving(words, |checklist| checklist.findings(trace, turn))
            .unwrap_or_else(|errors| Findings::of_errors(trace, errors, self.spec.rated.len()));
        findings.vocabulary.words = words;
        match setting_of(trace, &self.settings.options.by) {
            Ok(by) => findings.by = Some(by).filter(|by| !by.is_empty()),
            Err(fault) => findings.errors.push(fault),
        }
        findings
    }

    fn findings(&self, trace: &Trace, turn: &mut Turn) -> Findings {
        self.findings_of(trace, turn, Examiner::of_one(self, trace, turn.is_one_of_many))
    }

    /// The examiner may have some outcomes already.
    pub(super) fn findings_of(&self, trace: &Trace, turn: &mut Turn, mut examiner: Examiner<'_, '_>) -> Findings {
        examiner.describer.soonest = std::mem::take(&mut turn.soonest);
        // Under a root over all traces, what is needed is known only later, when the trace may be gone.
        let global_roots = if self.keeps_traces() { &[][..] } else { &self.compiled.global_roots };
        let shared = global_roots.iter().flat_map(|&root| self.spec.tree.below(root));
        let needed = self.compiled.always.iter().copied().chain(shared);
        examiner.check_all(needed.filter(|&index| !self.spec.properties[index].is_global()));
        let diagnoses = self.diagnoses(trace, &mut examiner);
        let rated = examiner.rated();
        let (vocabulary, doubts) = self.lint(trace, &mut examiner);
        let sample = if std::mem::take(&mut turn.is_sampled) { examiner.sample_evidence() } else { Vec::new() };
        let outcomes =
            std::mem::take(&mut examiner.outcomes).into_iter().filter_map(|(index, outcome)| Some((index, outcome?)));
        let mut findings = Findings {
            exhibit: None,
            sample,
            by: None,
            trace: TraceSummary::of(trace),
            outcomes: outcomes.collect(),
            diagnoses,
            rated,
            evidence: std::mem::take(&mut examiner.evidence),
            vocabulary,
            errors: std::mem::take(&mut examiner.errors),
            warnings: trace.skipped_lines().into_iter().chain(doubts).chain(examiner.warnings.drain(..)).collect(),
        };
        let faults = findings.faults();
        findings.exhibit = turn.pictures.admits(&faults).then(|| examiner.exhibit(!faults.is_empty()));
        turn.soonest = examiner.describer.soonest;
        findings
    }

    /// What the warnings about names need of the trace, and the reader's doubts that matter.
    pub(super) fn lint(&self, trace: &Trace, examiner: &mut Examiner<'_, '_>) -> (Vocabulary, Vec<Diagnostic>) {
        let mut vocabulary = self.compiled.mentions.vocabulary(trace);
        self.compiled.suspicions.examine(
            trace,
            &self.cleared,
            &mut |query| examiner.is_violated(query),
            &mut vocabulary,
        );
        let matters = |doubt: &&Doubt| {
            let mut heeding = self.compiled.reliances.iter().filter(|(_, allowed)| !doubt.warning.is_allowed(*allowed));
            heeding.any(|(reliances, _)| reliances.matters(doubt))
                || self.settings.covered.is_some() && doubt.warning.code == Code::SeveralRuns.name()
        };
        (vocabulary, trace.remarks.doubts.iter().filter(matters).map(|doubt| doubt.warning.clone()).collect())
    }

    fn diagnoses(&self, trace: &Trace, examiner: &mut Examiner<'_, '_>) -> Vec<Diagnosis> {
        let (spec, top_down) = (self.spec, self.settings.options.top_down);
        let walk = |root: usize, examiner: &mut Examiner<'_, '_>| {
            (root, diagnose(spec, root, Some(trace.name()), |node| examiner.standing_in_walk(node)))
        };
        let mut walks: Vec<_> = self.compiled.local_roots.iter().map(|&root| walk(root, examiner)).collect();
        walks.retain(|(_, walk)| top_down || !walk.failing.is_empty());
        // Where the verdicts are at hand, a gap is told even if no walk comes down to it.
        for node in self.compiled.local_roots.iter().flat_map(|&root| spec.tree.below(root)) {
            if examiner.is_gap(node) && !walks.iter().any(|(_, walk)| walk.gaps.contains(&spec.properties[node].name)) {
                walks.push(walk(node, examiner));
            }
        }
        walks.retain(|(_, walk)| top_down || walk.failing.iter().any(|name| !examiner.is_known(name)));
        for (root, walk) in &mut walks {
            walk.skipped = spec.tree.below(*root).iter().filter(|node| !examiner.has_evaluated(**node)).count();
            let is_due = |index: usize| examiner.has_pending(index);
            walk.unfinished = children_of_gaps(spec, &walk.gaps, |child| is_unfinished(spec, child, trace, is_due));
        }
        walks.into_iter().map(|(_, walk)| walk).collect()
    }
}

impl Findings {
    /// By the index of the property. One that was not checked has none.
    pub fn verdicts(&self, spec: &Spec) -> Vec<Option<Verdict>> {
        let mut verdicts = vec![None; spec.properties.len()];
        self.outcomes.iter().for_each(|(index, outcome)| verdicts[*index] = Some(outcome.verdict));
        verdicts
    }

    pub fn diagnoses(&self) -> &[Diagnosis] {
        &self.diagnoses
    }

    /// The properties that fail in a new way, and those of them that are blamed.
    pub(super) fn faults(&self) -> Vec<Failing> {
        let is_blamed =
            |name: &String| self.diagnoses.iter().any(|walk| walk.causes.contains(name) || walk.gaps.contains(name));
        let failing = self.outcomes.iter().filter(|(_, outcome)| outcome.fails_anew());
        failing.flat_map(|(index, outcome)| [(*index, false), (*index, is_blamed(&outcome.property))]).collect()
    }

    fn of_errors(trace: &Trace, errors: Vec<Diagnostic>, rates: usize) -> Findings {
        Findings {
            trace: TraceSummary::of(trace),
            by: None,
            outcomes: Vec::new(),
            diagnoses: Vec::new(),
            rated: vec![RateTally::default(); rates],
            evidence: Vec::new(),
            vocabulary: Vocabulary::default(),
            errors,
            warnings: Vec::new(),
            exhibit: None,
            sample: Vec::new(),
        }
    }
}

impl TraceSummary {
    pub(crate) fn of(trace: &Trace) -> TraceSummary {
        let log = trace.log.as_ref();
        let time_field = log.and_then(|log| log.time_field.clone());
        let type_field = log.and_then(|log| log.type_field.clone());
        TraceSummary {
            name: trace.name.clone(),
            points: trace.points(),
            facts: trace.facts(),
            log: log.is_some(),
            skipped_lines: trace.remarks.skipped_lines,
            notes: trace.remarks.notes.clone(),
            time_field,
            type_field,
        }
    }
}
