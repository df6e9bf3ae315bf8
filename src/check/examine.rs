//! Checks one trace, or all of them together.

use super::checklist::Checklist;
use super::describe::{Describer, Description};
use super::diagnose::Standing;
use super::evidence::{Evidence, Inquiry};
use super::exhibit::Exhibit;
use super::failures::MOST_FAILURES;
use super::lint::slip_warnings;
use super::occurrences::count_facts;
use super::outcome::{Outcome, Verdict};
use super::rates::{RateQueries, RateTally};
use super::shown::Bindings;
use crate::error::{Code, Diagnostic};
use crate::eval::{Counts, Engine, Instance, Query, Resources};
use crate::spec::{Property, Rated, Spec, Var};
use crate::syntax::Fault;
use crate::trace::Trace;
use std::collections::VecDeque;
use std::collections::btree_map::{BTreeMap, Entry};

/// Evidence that nobody asked for is found only on a trace of up to so many facts, and with so many steps for each question.
const SAMPLE_FACTS: usize = 200_000;
const SAMPLE_STEPS: u64 = 5_000_000;

/// Checks each property at most once.
pub(super) struct Examiner<'a, 't> {
    checklist: &'a Checklist<'a>,
    engine: Engine<'t>,
    trace_name: Option<&'t str>,
    resources: Resources,
    pub describer: Describer<'a, 't>,
    /// Up to how many ways of failing are told apart.
    most_failures: usize,
    /// The properties that a sequential test has left open.
    pub unsettled: Vec<usize>,
    /// All that was evaluated. A child that a parent names is among them, even where only the parent is reported.
    counted: BTreeMap<usize, Option<Counts>>,
    pub outcomes: BTreeMap<usize, Option<Outcome>>,
    pub evidence: Vec<(usize, Evidence)>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

fn verdict(counts: &Counts) -> Verdict {
    match counts {
        Counts { violations: 1.., .. } => Verdict::Fails,
        Counts { pending: 1.., witnessed: false, .. } => Verdict::Open,
        _ => Verdict::Holds,
    }
}

impl<'a, 't> Examiner<'a, 't> {
    pub fn of_one(checklist: &'a Checklist<'a>, trace: &'t Trace, is_one_of_many: bool) -> Self {
        let mut examiner = Examiner::new(
            checklist,
            Engine::new(std::slice::from_ref(trace), checklist.spec.slots),
            Some(trace.name()),
            trace.facts(),
        );
        if is_one_of_many && !checklist.settings.is_sifting {
            examiner.most_failures = examiner.most_failures.max(MOST_FAILURES);
        }
        examiner
    }

    pub fn new(
        checklist: &'a Checklist<'a>,
        mut engine: Engine<'t>,
        trace_name: Option<&'t str>,
        facts: usize,
    ) -> Self {
        let budget = checklist.settings.budget(facts);
        engine.heed(&checklist.settings.interrupt);
        let resources = Resources {
            budget,
            threads: checklist.threads_for_one,
            chunk_rows: checklist.settings.chunk_rows,
            episodes: !checklist.settings.is_sifting,
            distinct: 0,
        };
        Examiner {
            checklist,
            engine,
            trace_name,
            resources,
            describer: Describer::new(checklist, trace_name),
            most_failures: if checklist.settings.wants_all_failures() { usize::MAX } else { 0 },
            unsettled: Vec::new(),
            counted: BTreeMap::new(),
            outcomes: BTreeMap::new(),
            evidence: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// `None` if the property could not be checked.
    pub fn standing(&mut self, index: usize) -> Option<Standing> {
        self.check_all([index].into_iter());
        self.outcomes[&index].as_ref().map(Standing::from)
    }

    /// The walk goes on to the children of a property that fails, so those are checked at once.
    pub fn standing_in_walk(&mut self, index: usize) -> Option<Standing> {
        let standing = self.standing(index)?;
        if standing.verdict == Verdict::Fails {
            self.check_all(self.checklist.spec.tree.children(index).iter().copied());
        }
        Some(standing)
    }

    fn known_verdict(&self, index: usize) -> Option<Verdict> {
        Some(self.outcomes.get(&index)?.as_ref()?.verdict)
    }

    /// Whether the property fails only as the baseline says.
    pub fn is_known(&self, property: &str) -> bool {
        self.outcomes.values().flatten().any(|outcome| outcome.property == property && outcome.is_known())
    }

    /// By the verdicts that are known.
    pub fn is_gap(&self, index: usize) -> bool {
        let children = self.checklist.spec.tree.children(index);
        let is_cleared = |child: &usize| self.known_verdict(*child).is_some_and(|verdict| verdict != Verdict::Fails);
        self.known_verdict(index) == Some(Verdict::Fails) && !children.is_empty() && children.iter().all(is_cleared)
    }

    /// Each part of `A & B & ...` is one instance, with the verdict of the property that it names.
    fn conjoined(&self, members: &[usize]) -> Option<Counts> {
        let verdicts: Vec<Verdict> =
            members.iter().map(|&member| self.counted[&member].as_ref().map(verdict)).collect::<Option<_>>()?;
        let parts = |wanted: Verdict| verdicts.iter().enumerate().filter(move |(_, verdict)| **verdict == wanted);
        let violated =
            || parts(Verdict::Fails).map(|(part, _)| Instance { part, point: 0, length: 1, given: Vec::new() });
        Some(Counts {
            violations: parts(Verdict::Fails).count() as u128,
            pending: parts(Verdict::Open).count() as u128,
            witnessed: verdicts.contains(&Verdict::Holds),
            examples: violated().take(self.checklist.settings.examples()).collect(),
            distinct: (self.most_failures > 0).then(|| violated().map(|instance| (instance, 1)).collect()),
            ..Counts::default()
        })
    }

    pub fn check_all(&mut self, indices: impl Iterator<Item = usize>) {
        let indices: Vec<usize> = indices.filter(|index| !self.outcomes.contains_key(index)).collect();
        self.count_all(indices.iter().copied().collect());
        for index in indices {
            if !self.outcomes.contains_key(&index) {
                let outcome = self.counted[&index].clone().map(|counts| self.outcome(index, counts));
                self.outcomes.insert(index, outcome);
            }
        }
    }

    /// Properties that are counted together share more of their work. So the children that a parent names are counted
    /// with it, and if it does nothing but name them, its counts are made of theirs.
    fn count_all(&mut self, mut todo: VecDeque<usize>) {
        let Checklist { spec, compiled, settings, .. } = self.checklist;
        let mut wanted = Vec::new();
        let mut conjunctions = Vec::new();
        while let Some(index) = todo.pop_front() {
            let Entry::Vacant(entry) = self.counted.entry(index) else { continue };
            let counts =
                entry.insert(self.unsettled.contains(&index).then(|| Counts { pending: 1, ..Counts::default() }));
            let Some(query) = compiled.queries[index].as_ref().filter(|_| counts.is_none()) else { continue };
            let named = &compiled.named_children[&index];
            todo.extend(named.iter().flatten());
            match named.iter().copied().collect::<Option<Vec<usize>>>() {
                Some(members) => conjunctions.push((index, members)),
                None => wanted.push((index, query)),
            }
        }
        let asked: Vec<_> = wanted.iter().map(|&(index, query)| (&*spec.properties[index], query)).collect();
        for ((index, _), counts) in wanted.into_iter().zip(self.counts(&asked, settings.examples(), self.most_failures))
        {
            counts.iter().for_each(|counts| self.warn_of_slips(&spec.properties[index], counts));
            self.counted.insert(index, counts);
        }
        // A conjunction has more below it than any of its members, so this puts it after them.
        conjunctions.sort_by_cached_key(|&(index, _)| spec.tree.below(index).len());
        for (index, members) in conjunctions {
            self.counted.insert(index, self.conjoined(&members));
        }
    }

    /// What this trace adds to each rate. To one that is not needed, it adds nothing.
    pub fn rated(&mut self) -> Vec<RateTally> {
        let Checklist { spec, compiled, .. } = self.checklist;
        let tally = |(rated, queries): (&Rated, &Option<RateQueries>)| {
            let Some(queries) = queries else { return RateTally::default() };
            let mut holds = |property: Option<&Property>, query: Option<&Query>| {
                property
                    .zip(query)
                    .is_none_or(|(property, query)| self.verdict(property, query) == Some(Verdict::Holds))
            };
            if !holds(rated.given.as_deref(), queries.given.as_ref()) {
                return RateTally { left_out: 1, ..RateTally::default() };
            }
            let is_met = holds(Some(&rated.property), Some(&queries.property));
            let is_vacuous = is_met && !holds(rated.applied.as_deref(), queries.applied.as_ref());
            RateTally { holds: is_met.into(), left_out: 0, vacuous: is_vacuous.into() }
        };
        spec.rated.iter().zip(&compiled.rated).map(tally).collect()
    }

    /// Of a property that gets no outcome of its own. `None` if it could not be checked.
    pub fn verdict(&mut self, property: &Property, query: &Query) -> Option<Verdict> {
        let counts = self.counts(&[(property, query)], 0, 0).pop()??;
        self.warn_of_slips(property, &counts);
        Some(verdict(&counts))
    }

    /// For the question of a lint, which is dropped if it takes too long.
    pub fn is_violated(&mut self, query: &Query) -> bool {
        self.engine.count(&[(query, 0)], self.resources).iter().flatten().any(|counts| counts.violations > 0)
    }

    fn warn_of_slips(&mut self, property: &Property, counts: &Counts) {
        let spec = self.checklist.spec;
        // A rate's formula has no name by which to silence it, so the properties that it stands in decide.
        let owners = spec
            .properties
            .iter()
            .filter(|owner| owner.span == property.span || owner.formula.span.covers(property.span));
        let is_allowed = |warning: &Fault| owners.clone().any(|owner| owner.allowed.has(warning.code));
        let warnings = slip_warnings(property, &counts.slips, spec).filter(|warning| !is_allowed(warning));
        self.warnings.extend(warnings.map(|warning| spec.sources.diagnostic(warning)));
    }

    /// As far as the property has been evaluated.
    pub fn has_pending(&self, index: usize) -> bool {
        matches!(self.counted.get(&index), Some(Some(Counts { pending: 1.., .. })))
    }

    pub fn has_evaluated(&self, index: usize) -> bool {
        self.counted.contains_key(&index)
    }

    pub fn exhibit(&mut self, fails: bool) -> Exhibit {
        self.describer.exhibit(&self.engine, fails)
    }

    fn evidence_for(&self, index: usize, resources: Resources) -> Option<Evidence> {
        let Checklist { spec, settings, .. } = self.checklist;
        let (property, complete) = (&spec.properties[index], settings.options.complete);
        Inquiry { spec, engine: &self.engine, property, trace_name: self.trace_name, complete, resources }.evidence()
    }

    /// For each property that holds, as far as that is cheap. A parent that only names its children has theirs.
    pub fn sample_evidence(&self) -> Vec<(usize, Evidence)> {
        let is_wanted = |index: &usize| {
            self.engine.trace().facts() <= SAMPLE_FACTS
                && self.known_verdict(*index) == Some(Verdict::Holds)
                && !self.checklist.compiled.explained.contains(index)
                && self.checklist.compiled.named_children[index].contains(&None)
        };
        let resources = Resources { budget: SAMPLE_STEPS, ..self.resources };
        let wanted = self.outcomes.keys().copied().filter(is_wanted);
        wanted.filter_map(|index| Some((index, self.evidence_for(index, resources)?))).collect()
    }

    fn add_evidence(&mut self, index: usize) {
        let spec = self.checklist.spec;
        let property = &spec.properties[index];
        if let Some(evidence) = self.evidence_for(index, self.resources) {
            return self.evidence.push((index, evidence));
        }
        let message = format!("the evidence for `{}` takes more than {} steps", property.name, self.resources.budget);
        let fault = Fault::new(Code::Budget, property.span, message).hint("allow more steps with --budget");
        self.errors.push(spec.sources.diagnostic(fault));
    }

    fn outcome(&mut self, index: usize, mut counts: Counts) -> Outcome {
        let property = &self.checklist.spec.properties[index];
        let verdict = verdict(&counts);
        if verdict == Verdict::Holds && self.checklist.compiled.explained.contains(&index) {
            self.add_evidence(index);
        }
        if self.checklist.settings.covered.is_some() {
            count_facts(&self.engine, property, &mut counts);
        }
        let description = self.describer.describe(&self.engine, index, &counts);
        self.described(index, &counts, description)
    }

    fn described(&self, index: usize, counts: &Counts, description: Description) -> Outcome {
        let (verdict, Description { counterexamples, failures, known }) = (verdict(counts), description);
        Outcome {
            property: self.checklist.spec.properties[index].name.clone(),
            trace: self.trace_name.map(Into::into),
            verdict,
            vacuous: verdict == Verdict::Holds && !counts.witnessed,
            violations: counts.violations,
            pending: counts.pending,
            rates: Vec::new(),
            counterexamples,
            settled: None,
            confidence: None,
            known,
            by: Bindings::default(),
            failures,
        }
    }

    /// `None` for a property that takes too many steps, which is then among the errors.
    fn counts(&mut self, asked: &[(&Property, &Query)], examples: usize, distinct: usize) -> Vec<Option<Counts>> {
        for partition in asked.iter().flat_map(|(property, _)| &property.uses.partitions) {
            self.engine.cut(partition);
            self.describer.forget_partitions();
        }
        let requests: Vec<_> = asked.iter().map(|&(_, query)| (query, examples)).collect();
        let counts = self.engine.count(&requests, Resources { distinct, ..self.resources });
        counts
            .into_iter()
            .zip(asked)
            .map(|(counts, (property, _))| counts.map_err(|var| self.refuse(property, var)).ok())
            .collect()
    }

    fn refuse(&mut self, property: &Property, var: Option<Var>) {
        self.errors.push(over_budget(self.checklist.spec, property, self.trace_name, self.resources.budget, var));
    }

    /// Takes a result that was reached piece by piece, so that the property is not evaluated on this trace.
    pub fn adopt(&mut self, index: usize, counts: Counts, description: Description) {
        self.warn_of_slips(&self.checklist.spec.properties[index], &counts);
        self.outcomes.insert(index, Some(self.described(index, &counts, description)));
        self.counted.insert(index, Some(counts));
    }
}

/// `var` is the variable at fault, if one is known.
pub(super) fn over_budget(
    spec: &Spec,
    property: &Property,
    trace: Option<&str>,
    budget: u64,
    var: Option<Var>,
) -> Diagnostic {
    let culprit = var.and_then(|var| property.formula.binder(var)).filter(|binder| binder.name != "_");
    let trace = trace.map(|name| format!(" on {name}")).unwrap_or_default();
    let cause = culprit.map(|binder| format!(", most of them on the values of `{}`", binder.name)).unwrap_or_default();
    let message = format!("`{}` was not checked{trace}: it takes more than {} steps{cause}", property.name, budget);
    let fault = Fault::new(Code::Budget, culprit.map_or(property.span, |binder| binder.span), message);
    let hint = "give each variable a small sort or an atom that shares a variable with the others, as `A` in `pay(who: A) & once pay(who: A, amount: M)`; bound `once` and `eventually`, as in `once[0,100]`; or allow more steps with --budget";
    spec.sources.diagnostic(fault.hint(hint))
}
