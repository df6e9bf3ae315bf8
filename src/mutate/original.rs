//! The runs of the model as it is, against which each mutant is judged.

use super::story::digest;
use crate::check::{Checklist, Collector, Verdict};
use crate::error::{Diagnostic, Error, Result};
use crate::parallel::in_order;
use crate::simulate::{self, Bounds, History, Program};
use std::ops::Range;

/// A mutant runs away if it does so many times the work of the original's largest run, and so much more.
const RUNAWAY_FACTOR: u64 = 20;
const RUNAWAY_MARGIN: u64 = 10_000;

pub(crate) struct Original<'a> {
    pub(super) program: &'a Program<'a>,
    pub(super) checklist: &'a Checklist<'a>,
    pub(super) first_seed: u64,
    /// Those that a mutant must keep within.
    pub(super) bounds: Bounds,
    pub(super) runs: Vec<Run>,
    /// By the index of each property that is about all the runs together.
    pub(super) overall: Vec<Option<Verdict>>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) struct Run {
    pub digest: u64,
    /// By the index of the property.
    pub verdicts: Vec<Option<Verdict>>,
}

impl<'a> Original<'a> {
    /// Fails if a run or a check does.
    pub fn new(
        program: &'a Program<'a>,
        bounds: &Bounds,
        checklist: &'a Checklist<'a>,
        seeds: Range<u64>,
        threads: usize,
    ) -> Result<Original<'a>> {
        let (mut runs, mut collector, mut most_work) = (Vec::new(), Collector::new(checklist), 0);
        let examine = |(): &mut (), seed: u64| -> Result<_> {
            let history = run(program, seed, bounds)?;
            let (work, digest) = (history.firings + history.episodes.len() as u64, digest(&history));
            let trace = history.into_trace(&format!("seed {seed}"))?;
            let findings = checklist.examine(&trace, &mut checklist.turn(false));
            Ok((work, digest, findings, checklist.keeps_traces().then_some(trace)))
        };
        let own_seeds = if program.is_random() { seeds.clone() } else { seeds.start..seeds.start + 1 };
        in_order(threads, own_seeds, examine, |examined| {
            let (work, digest, findings, trace) = examined?;
            most_work = work.max(most_work);
            runs.push(Run { digest, verdicts: findings.verdicts(checklist.spec) });
            collector.add(findings, trace);
            bounds.interrupt.check()
        })?;
        let report = collector.finish()?;
        bounds.interrupt.check()?;
        Error::unless_empty(report.errors)?;
        let warnings = report.warnings;
        let properties = checklist.spec.properties.iter().zip(&report.properties);
        let overall =
            properties.map(|(property, summary)| summary.verdict().filter(|_| property.is_global())).collect();

        let firings = most_work.saturating_mul(RUNAWAY_FACTOR).saturating_add(RUNAWAY_MARGIN);
        let mut tight = Bounds { atoms: bounds.atoms.min(firings as usize), firings, ..bounds.clone() };
        // The limit on atoms is also one on the values that an effect chooses from, of which a run shows only one.
        if run(program, seeds.start, &tight).is_err() {
            tight.atoms = bounds.atoms;
        }
        Ok(Original { program, checklist, first_seed: seeds.start, bounds: tight, runs, overall, warnings })
    }

    /// One, for a model without chance.
    pub fn run_count(&self) -> u64 {
        self.runs.len() as u64
    }

    /// Whether the property fails on some run, or on all together.
    pub fn fails(&self, property: usize) -> bool {
        let verdicts = self.runs.iter().map(|run| &run.verdicts).chain([&self.overall]);
        verdicts.map(|verdicts| verdicts[property]).any(|verdict| verdict == Some(Verdict::Fails))
    }
}

pub(super) fn run(program: &Program<'_>, seed: u64, bounds: &Bounds) -> Result<History> {
    simulate::run(program, seed, bounds, false).map_err(|error| error.during(&format!("seed {seed}")))
}
