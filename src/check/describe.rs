//! From the violations that the engine found to counterexamples and failures, explained where the report has room.

use super::checklist::Checklist;
use super::counterexample::{Counterexample, Episode};
use super::exhibit::{Episodes, Exhibit, LISTED_EPISODES, drawn_episodes};
use super::failures::{EXPLAINED_FAILURES, Failure, Way};
use super::report_quota::Soonest;
use super::shown::{Bindings, Position, Shown};
use crate::eval::{Counts, Engine, Instance, Probe};
use crate::explain::{Explainer, Explanation, Picture, Scene};
use crate::spec::{Property, Spec};
use crate::trace::Trace;
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// The violations of one property on one trace.
pub(super) struct Description {
    pub counterexamples: Vec<Counterexample>,
    /// `None` if they were not told apart.
    pub failures: Option<Vec<Failure>>,
    /// How many of them the baseline has.
    pub known: u128,
}

pub(super) struct Describer<'a, 't> {
    checklist: &'a Checklist<'a>,
    trace_name: Option<&'t str>,
    explainer: Option<Explainer<'a, 't>>,
    /// The first of each failing property, if the report keeps pictures.
    episodes: BTreeMap<usize, Vec<Instance>>,
    pub soonest: Soonest,
    /// Whether the trace is only the last piece of a run, on which nothing can be explained.
    pub is_silent: bool,
}

impl<'a, 't> Describer<'a, 't> {
    pub fn new(checklist: &'a Checklist<'a>, trace_name: Option<&'t str>) -> Self {
        Describer {
            checklist,
            trace_name,
            explainer: None,
            episodes: BTreeMap::new(),
            soonest: Soonest::new(),
            is_silent: false,
        }
    }

    /// An explainer knows only the partitions that were there when it was made.
    pub fn forget_partitions(&mut self) {
        self.explainer = None;
    }

    pub fn describe(&mut self, engine: &Engine<'t>, index: usize, counts: &Counts) -> Description {
        let distinct = counts.distinct.as_ref().filter(|_| self.checklist.quota.wants_failures(index));
        let mut failures = distinct.map(|distinct| self.failures(engine.trace(), index, distinct));
        let all = || failures.iter().flatten();
        let known = all().filter(|(failure, _)| failure.known).map(|(failure, _)| failure.violations).sum();
        let is_new = known < counts.violations;
        let instances: Vec<&Instance> = if known > 0 && is_new {
            all().filter(|(failure, _)| !failure.known).map(|(_, instance)| *instance).collect()
        } else {
            counts.examples.iter().collect()
        };
        let options = &self.checklist.settings.options;
        if options.timelines && !instances.is_empty() {
            self.episodes
                .insert(index, instances.iter().take(LISTED_EPISODES).map(|&instance| instance.clone()).collect());
        }
        let is_explained = is_new && self.checklist.quota.wants_explanation(index);
        let example = |instance: &Instance| Counterexample {
            explanation: is_explained.then(|| self.explain(engine, index, instance)).flatten(),
            ..counterexample(&self.checklist.spec.properties[index], instance, engine.trace())
        };
        let counterexamples = instances.into_iter().take(options.examples).map(example).collect();

        let new = failures.iter_mut().flatten().filter(|(failure, _)| !failure.known);
        for (failure, instance) in new.take(if self.checklist.settings.is_sifting { 0 } else { EXPLAINED_FAILURES }) {
            if self.checklist.quota.is_soonest(index, failure, &mut self.soonest) {
                failure.example.explanation = self.explain(engine, index, instance);
            }
        }
        let failures = failures.map(|all| all.into_iter().map(|(failure, _)| failure).collect());
        Description { counterexamples, failures, known }
    }

    /// Values that the engine tells apart may be shown alike, and are then one failure.
    fn failures<'i>(
        &self,
        trace: &Trace,
        index: usize,
        distinct: &'i [(Instance, u128)],
    ) -> Vec<(Failure, &'i Instance)> {
        let mut failures = IndexMap::<Way, (Failure, &Instance)>::new();
        for (instance, violations) in distinct {
            let failure = self.failure(trace, index, instance);
            failures.entry(failure.way()).or_insert((failure, instance)).0.violations += violations;
        }
        failures.into_values().collect()
    }

    /// With the instance as its example, which is not explained, and with no violation counted.
    pub fn failure(&self, trace: &Trace, index: usize, instance: &Instance) -> Failure {
        let Checklist { spec, settings, .. } = self.checklist;
        let property = &spec.properties[index];
        let example = counterexample(property, instance, trace);
        let telling =
            property.parts[instance.part].binders.iter().filter(|binder| !binder.var.role.says_when_or_where());
        let values = telling.map(|binder| (binder.name.clone(), example.bindings[&binder.name].clone()));
        let way = Way { part: part_name(spec, property, instance.part), bindings: Bindings::of(values) };
        let entry = settings.baseline.as_ref().and_then(|baseline| baseline.find(&property.name, &way));
        Failure {
            part: way.part,
            bindings: way.bindings,
            traces: 1,
            violations: 0,
            known: entry.is_some(),
            reason: entry.map(|entry| entry.reason.clone()).filter(|reason| !reason.is_empty()),
            trace: self.trace_name.map(Into::into),
            by: Bindings::default(),
            after: how_soon(&example, trace),
            example,
        }
    }

    /// `None` for a group, whose members are explained.
    pub fn explain(&mut self, engine: &Engine<'t>, index: usize, instance: &Instance) -> Option<Box<Explanation>> {
        let Checklist { spec, settings, compiled, .. } = self.checklist;
        let property = Some(&spec.properties[index])
            .filter(|property| !self.is_silent && !spec.groups.contains(&property.name))?;
        let new = || {
            let checked = spec.properties.iter().zip(&compiled.queries).filter(|(_, query)| query.is_some());
            let explainer = Explainer::new(spec, Probe::like(engine), settings.options.complete);
            explainer.beside(checked.map(|(property, _)| property.name.as_str()).collect())
        };
        Some(Box::new(self.explainer.get_or_insert_with(new).explain(&property.parts[instance.part], instance)))
    }

    pub fn exhibit(&mut self, engine: &Engine<'t>, fails: bool) -> Exhibit {
        let (spec, trace) = (self.checklist.spec, engine.trace());
        let drawn = drawn_episodes(trace.facts(), self.episodes.len());
        let mut scenes = BTreeMap::<usize, Vec<Scene>>::new();
        let mut episodes = Episodes::new();
        for (index, instances) in std::mem::take(&mut self.episodes) {
            let property = &spec.properties[index];
            for (position, instance) in instances.iter().enumerate() {
                let explanation = (position < drawn).then(|| self.explain(engine, index, instance)).flatten();
                if let Some(explainer) = self.explainer.as_ref().filter(|_| explanation.is_some()) {
                    let part = &property.parts[instance.part];
                    let point = Position::of(part, instance, trace).point;
                    scenes.entry(index).or_default().push(Scene::new(part, instance, point, explainer));
                }
                let listed = episodes.entry(property.name.clone()).or_default();
                listed.push(Counterexample { explanation, ..counterexample(property, instance, trace) });
            }
        }
        Exhibit { picture: Picture::new(spec, trace, fails, &scenes), episodes }
    }
}

/// Without an explanation.
pub(super) fn counterexample(property: &Property, instance: &Instance, trace: &Trace) -> Counterexample {
    let Position { time, date, bindings, .. } = Position::of(&property.parts[instance.part], instance, trace);
    let last = instance.point + instance.length - 1;
    let episode = (instance.length > 1).then(|| Episode {
        last: Shown::stamp(trace, last),
        date: trace.date(last),
        violations: instance.length,
    });
    Counterexample { time, date, episode, bindings, explanation: None }
}

/// Its text, which stays when the sides of a conjunction change places. Sides with the same text and arguments are
/// numbered.
fn part_name(spec: &Spec, property: &Property, part: usize) -> Option<String> {
    let text = |part: usize| {
        let body = &property.parts[part].body;
        spec.sources.text(body.span) + &body.scope.arguments()
    };
    let own = (property.parts.len() > 1).then(|| text(part))?;
    Some(match (0..part).filter(|&earlier| text(earlier) == own).count() {
        0 => own,
        earlier => format!("{own} #{}", earlier + 1),
    })
}

/// Dated runs start at different times, so there it is the time since the start that counts.
fn how_soon(example: &Counterexample, trace: &Trace) -> f64 {
    let stamp = |point: u64| trace.clock.stamp(point).to_f64();
    let time = example.time.as_ref().and_then(Shown::as_f64).unwrap_or_else(|| stamp(trace.points() - 1));
    if trace.log.as_ref().is_some_and(|log| log.dates.is_some()) { time - stamp(0) } else { time }
}
