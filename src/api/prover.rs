//! Deciding a spec's interlevel relations.

use super::checker::Checker;
use crate::check::{Verdict, is_unfinished};
use crate::error::{Code, Diagnostic, Result};
use crate::explain::Picture;
use crate::interrupt::Interrupt;
use crate::parallel::{available_threads, in_order};
use crate::prove::{DEFAULT_BUDGET, Judge, Judgement, Limits, ProofReport, Sight, Sighting};
use crate::spec::Spec;
use crate::term::Number;
use crate::trace::Trace;
use std::collections::{BTreeMap, BTreeSet};

/// Decides whether each parent of a [`Spec`] follows from its children.
///
/// ```
/// use tracecheck::{ProofVerdict, Prover, Spec};
///
/// let spec = Spec::parse(
///     "property Cooks: orders ->> cooked
///      property Serves: cooked ->> served
///      property Fed: orders ->> served
///      interlevel Fed <= Cooks & Serves",
/// )?;
/// let fed = &Prover::new(&spec).prove()?.relations[0];
/// assert_eq!(fed.verdict, ProofVerdict::Refuted);
/// assert_eq!(fed.widening.map(|widening| widening.later), Some(1.0));
/// # Ok::<(), tracecheck::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prover<'s> {
    spec: &'s Spec,
    parents: Vec<String>,
    step: Option<f64>,
    length: Option<u64>,
    cast: Option<usize>,
    budget: u64,
    threads: Option<usize>,
    interrupt: Interrupt,
}

impl<'s> Prover<'s> {
    /// Decides every relation.
    pub fn new(spec: &'s Spec) -> Prover<'s> {
        Prover {
            spec,
            parents: Vec::new(),
            step: None,
            length: None,
            cast: None,
            budget: DEFAULT_BUDGET,
            threads: None,
            interrupt: Interrupt::default(),
        }
    }

    /// Decides the relation of this parent, and only others that are named so too.
    pub fn property(mut self, parent: impl Into<String>) -> Self {
        self.parents.push(parent.into());
        self
    }

    /// The time from one point of a story to the next. The default is the `step` of the spec's `clock` or `read`, or 1.
    pub fn step(self, step: f64) -> Self {
        Prover { step: Some(step), ..self }
    }

    /// The most points in which a counterexample may change. The default follows from the windows.
    pub fn length(self, points: u64) -> Self {
        Prover { length: Some(points.max(1)), ..self }
    }

    /// The most names that a counterexample may add to those of the properties. The default is 3.
    pub fn cast(self, names: usize) -> Self {
        Prover { cast: Some(names), ..self }
    }

    /// How many steps one relation may take. The default is 200 million.
    pub fn budget(self, steps: u64) -> Self {
        Prover { budget: steps, ..self }
    }

    /// How many threads to use. The default is one for each core. The report does not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Prover { threads: Some(threads.max(1)), ..self }
    }

    /// Ends the work with an error when the flag is raised.
    pub fn interrupt(self, interrupt: &Interrupt) -> Self {
        Prover { interrupt: interrupt.clone(), ..self }
    }

    /// Fails if there is no relation to decide.
    pub fn prove(&self) -> Result<ProofReport> {
        let limits = Limits { step: self.chosen_step()?, length: self.length, cast: self.cast, budget: self.budget };
        let mut relations = Vec::new();
        in_order(
            self.threads.unwrap_or_else(available_threads),
            self.chosen_parents()?.into_iter(),
            |(): &mut (), parent| self.judge(parent, limits),
            |judgement| self.interrupt.check().map(|()| relations.push(judgement)),
        )?;
        Ok(ProofReport { version: 1, step: limits.step.to_f64(), relations })
    }

    fn chosen_step(&self) -> Result<Number> {
        let Some(step) = self.step else { return self.stated_step() };
        let exact = Number::parse(&step.to_string()).filter(|_| (1e-9..=1e9).contains(&step));
        let exact = exact.filter(|step| step.parts().is_some_and(|(_, places)| places <= 9));
        let message = "the step must be above 0, at most a billion, and have at most nine places";
        exact.ok_or_else(|| Diagnostic::new(Code::Usage, message).into())
    }

    fn stated_step(&self) -> Result<Number> {
        let of_logs = self.spec.read_statements.iter().filter_map(|statement| Some(statement.step.as_ref()?.length));
        let steps: BTreeSet<Number> = of_logs.chain(self.spec.model.clock.map(|clock| clock.step)).collect();
        let mut steps = steps.into_iter();
        let step = steps.next().unwrap_or(1_i64.into());
        let Some(other) = steps.next() else { return Ok(step) };
        let fault = Diagnostic::new(Code::Usage, format!("this file has both the step {step} and the step {other}"));
        Err(fault.in_file(self.spec.sources.name(0)).hint("a proof is for one step: choose it with `--step`").into())
    }

    fn chosen_parents(&self) -> Result<Vec<usize>> {
        let Spec { properties, tree, sources, .. } = self.spec;
        let mut parents: Vec<usize> = (0..properties.len()).filter(|&node| !tree.children(node).is_empty()).collect();
        if parents.is_empty() {
            let fault =
                Diagnostic::new(Code::NoProperty, "this file has no interlevel relation").in_file(sources.name(0));
            return Err(fault.hint("write one as `interlevel Top <= A & B`; nothing passes by being empty").into());
        }
        let names = || parents.iter().map(|&parent| properties[parent].name.as_str());
        if let Some(unknown) = self.parents.iter().find(|wanted| names().all(|name| name != *wanted)) {
            return Err(self.spec.lacks("relation with the parent", unknown, names()));
        }
        parents.retain(|&parent| self.parents.is_empty() || self.parents.contains(&properties[parent].name));
        Ok(parents)
    }

    fn judge(&self, parent: usize, limits: Limits) -> Judgement {
        let spec = self.spec;
        let name = |node: usize| spec.properties[node].name.as_str();
        let children = spec.tree.children(parent);
        let checker = Checker::new(spec).threads(1).examples(1).brief(true).interrupt(&self.interrupt);
        let checked = children.iter().flat_map(|&child| spec.with_named(child)).chain([parent]);
        let checker = checked.fold(checker, |checker, node| checker.property(name(node)));
        let sighting = |text: &str| {
            let trace = Trace::parse(text).ok()?;
            let report = checker.check([&trace]).ok()?;
            let is_due = |node: usize| report.outcome(name(node)).is_some_and(|outcome| outcome.pending > 0);
            let mut sight = Sight::Gap;
            for &child in children {
                report.outcome(name(child)).filter(|outcome| outcome.verdict != Verdict::Fails)?;
                if is_unfinished(spec, child, &trace, is_due) {
                    sight = Sight::UnfinishedGap;
                }
            }
            let failure = report.outcome(name(parent)).filter(|outcome| outcome.verdict == Verdict::Fails)?;
            let earliest = failure.counterexamples.first().map(|example| (&example.time, &example.bindings));
            Some(Sighting { sight, violation: format!("{earliest:?}") })
        };
        let check = |text: &str| sighting(text).unwrap_or(Sighting { sight: Sight::NoGap, violation: String::new() });
        let mut judgement = Judge { spec, parent, limits, interrupt: &self.interrupt, check: &check }.judgement();
        if let Some(Ok(trace)) = judgement.trace.as_deref().map(Trace::parse) {
            judgement.story =
                spec.narrate(&trace).into_iter().map(|line| format!("{}: {}", line.time, line.text)).collect();
            judgement.picture = Some(Picture::new(spec, &trace, true, &BTreeMap::new()).into());
        }
        judgement.formulas =
            [parent].iter().chain(children).map(|&node| spec.formula_text(&spec.properties[node])).collect();
        judgement
    }
}
