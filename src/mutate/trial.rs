//! Runs one mutant until its outcome is known.

use super::change::Change;
use super::original::{Original, run};
use super::outcome::{Mutant, MutantOutcome};
use super::story::{digest, first_difference};
use super::subject::Subject;
use crate::check::{Collector, Diagnosis, Verdict};
use crate::error::Result;
use crate::simulate::Program;
use indexmap::IndexSet;

/// What has become of one property on the runs so far.
#[derive(Clone, Debug, Default)]
struct Witness {
    /// It failed on a run on which it had held.
    has_broken: bool,
    /// It held on a run on which it had failed. A fault that only shifts the dice breaks some runs and mends others.
    has_mended: bool,
    /// The runs still to come on which it had failed.
    chances_to_mend: usize,
    /// For a root: the causes on the first broken run that has any.
    causes: Vec<String>,
}

impl Witness {
    fn notices(&self) -> bool {
        self.has_broken && !self.has_mended && self.chances_to_mend == 0
    }
}

struct Trial<'a> {
    original: &'a Original<'a>,
    /// By the index of the property.
    witnesses: Vec<Witness>,
}

impl Original<'_> {
    pub fn judge(&self, subject: &Subject<'_>, change: &Change) -> Mutant {
        let mut mutant = Mutant {
            rule: change.rule.clone(),
            change: change.words.clone(),
            place: subject.spec.sources.place(change.span),
            outcome: MutantOutcome::Invalid,
            causes: Vec::new(),
            failing: Vec::new(),
            difference: None,
            error: None,
        };
        let witness = |property: usize| {
            let failing = self.runs.iter().filter(|run| run.verdicts[property] == Some(Verdict::Fails));
            Witness { chances_to_mend: failing.count(), ..Witness::default() }
        };
        let mut trial = Trial { original: self, witnesses: (0..self.overall.len()).map(witness).collect() };
        let played = subject.with(change).and_then(|model| trial.play(&Program::new(&model, &[])?, &mut mutant));
        if let Err(error) = played {
            mutant.error = error.diagnostics().first().map(|fault| fault.message.clone());
        }
        mutant
    }
}

impl Trial<'_> {
    /// Fills in the mutant's outcome, unless a run fails first.
    fn play(&mut self, program: &Program<'_>, mutant: &mut Mutant) -> Result<()> {
        let Original { checklist, bounds, runs, first_seed, .. } = self.original;
        let has_rates = self.original.overall.contains(&Some(Verdict::Holds));
        let mut collector = Collector::new(checklist);
        let mut first_changed = None;
        for (before, seed) in runs.iter().zip(*first_seed..) {
            let history = run(program, seed, bounds)?;
            let is_changed = digest(&history) != before.digest;
            first_changed = first_changed.or(is_changed.then_some(seed));
            if is_changed || has_rates {
                let trace = history.into_trace(&format!("seed {seed}"))?;
                let findings = checklist.examine(&trace, &mut checklist.turn(false));
                self.note(&before.verdicts, &findings.verdicts(checklist.spec), findings.diagnoses());
                if has_rates {
                    collector.add(findings, checklist.keeps_traces().then_some(trace));
                }
            } else {
                self.note(&before.verdicts, &before.verdicts, &[]);
            }
            if self.is_settled() {
                break;
            }
        }
        let Some(seed) = first_changed else {
            mutant.outcome = MutantOutcome::Equivalent;
            return Ok(());
        };
        if has_rates && !self.is_settled() {
            let report = collector.finish()?;
            let verdicts: Vec<_> = report.properties.iter().map(|summary| summary.verdict()).collect();
            let overall: Vec<Diagnosis> = report.diagnoses.into_iter().filter(|walk| walk.trace.is_none()).collect();
            let held: Vec<_> =
                self.original.overall.iter().map(|verdict| verdict.filter(|was| *was == Verdict::Holds)).collect();
            self.note(&held, &verdicts, &overall);
        }
        if self.outcome() == MutantOutcome::Survived {
            let before = run(self.original.program, seed, bounds)?;
            mutant.difference = first_difference(&before, &run(program, seed, bounds)?, seed);
        }
        let noticing = checklist.spec.properties.iter().zip(&self.witnesses).filter(|(_, witness)| witness.notices());
        let causes: IndexSet<&String> = noticing.clone().flat_map(|(_, witness)| &witness.causes).collect();
        mutant.causes = causes.into_iter().cloned().collect();
        mutant.failing = noticing.map(|(property, _)| property.name.clone()).collect();
        mutant.outcome = self.outcome();
        Ok(())
    }

    fn note(&mut self, before: &[Option<Verdict>], after: &[Option<Verdict>], diagnoses: &[Diagnosis]) {
        let spec = self.original.checklist.spec;
        let verdicts = before.iter().zip(&self.original.overall);
        let has_failed: Vec<bool> = verdicts.map(|(here, overall)| here.or(*overall) == Some(Verdict::Fails)).collect();
        for (property, witness) in self.witnesses.iter_mut().enumerate() {
            if before[property] == Some(Verdict::Fails) {
                witness.chances_to_mend -= 1;
                witness.has_mended |= after[property] == Some(Verdict::Holds);
            } else if (before[property], after[property]) == (Some(Verdict::Holds), Some(Verdict::Fails)) {
                witness.has_broken = true;
                let walk = diagnoses.iter().find(|walk| walk.root == spec.properties[property].name);
                if let Some(walk) = walk.filter(|_| witness.causes.is_empty() && spec.tree.roots.contains(&property)) {
                    // A leaf that failed on this run before is not the mutant's doing.
                    let is_new = |cause: &&String| spec.index_of(cause).is_ok_and(|leaf| !has_failed[leaf]);
                    witness.causes = walk.causes.iter().filter(is_new).cloned().collect();
                }
            }
        }
    }

    /// Of a mutant that changes a story.
    fn outcome(&self) -> MutantOutcome {
        let roots = self.original.checklist.spec.tree.roots.iter().map(|&root| &self.witnesses[root]);
        match roots.filter(|root| root.notices()).map(|root| !root.causes.is_empty()).max() {
            Some(true) => MutantOutcome::Pinned,
            Some(false) => MutantOutcome::Gap,
            None if self.witnesses.iter().any(Witness::notices) => MutantOutcome::Caught,
            None => MutantOutcome::Survived,
        }
    }

    /// Whether no further run could change the outcome.
    fn is_settled(&self) -> bool {
        let has_tree = !self.original.checklist.spec.tree.roots.is_empty();
        self.outcome() == if has_tree { MutantOutcome::Pinned } else { MutantOutcome::Caught }
    }
}
