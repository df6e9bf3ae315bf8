//! Checks the properties that are about all the traces together, once those are in.

use super::Collector;
use crate::check::checklist::Checklist;
use crate::check::diagnose::{Standing, diagnose};
use crate::check::examine::Examiner;
use crate::check::open_rates::open_rates;
use crate::check::rates::RateTally;
use crate::check::settle::Estimates;
use crate::eval::Engine;
use crate::term::Number;
use crate::trace::Trace;

impl<'a> Checklist<'a> {
    pub(super) fn estimates<'t>(&'t self, tallies: &'t [RateTally], traces: u64) -> Estimates<'t> {
        Estimates::new(self.spec, tallies, traces, self.settings.sampling, self.compiled.rated.iter().flatten().count())
    }

    /// The properties that a sequential test leaves open.
    fn unsettled(&self, estimates: &Estimates<'_>) -> Vec<usize> {
        let is_open = |index: &usize| {
            self.compiled.queries[*index].is_some() && estimates.settles(&self.spec.properties[*index]) == Some(false)
        };
        self.settings
            .sampling
            .confidence()
            .map_or_else(Vec::new, |_| (0..self.spec.properties.len()).filter(is_open).collect())
    }
}

impl Collector<'_> {
    /// Whether there is a sequential test, and it needs no further run.
    pub fn is_sure(&self) -> bool {
        let checklist = self.checklist;
        checklist.settings.sampling.confidence().is_some()
            && checklist.unsettled(&checklist.estimates(&self.rated, self.report.trace_count)).is_empty()
    }

    pub(super) fn check_all_together(&mut self, checklist: &Checklist<'_>) {
        let mut traces = std::mem::take(&mut self.kept);
        let mut globals = checklist
            .compiled
            .always
            .iter()
            .copied()
            .filter(|&index| checklist.spec.properties[index].is_global())
            .peekable();
        if globals.peek().is_none() && checklist.compiled.global_roots.is_empty() {
            return;
        }
        if traces.is_empty() {
            traces.push(Trace::blank())
        } else {
            Trace::share_terms(&mut traces)
        }
        let count = self.report.trace_count;
        let tallies = self.rated.clone();
        let estimates = checklist.estimates(&tallies, count);
        let rates = estimates.values();
        let applied_rates: Vec<Option<Number>> =
            self.rated.iter().map(|tally| tally.where_applied().value(count)).collect();
        let needs_one_clock = checklist
            .compiled
            .queries
            .iter()
            .zip(&checklist.spec.properties)
            .any(|(query, property)| query.is_some() && property.is_aligned());
        let aligned =
            needs_one_clock.then(|| Trace::aligned(&traces).map_err(|error| self.add_errors(error.0)).ok()).flatten();
        for warning in aligned.iter().flat_map(|aligned| checklist.naming_warnings(aligned)) {
            self.add_warning(warning);
        }
        let examiner = |traces, rates: &Vec<Option<Number>>| {
            Examiner::new(
                checklist,
                Engine::over_all(traces, checklist.spec.slots, rates.clone()),
                None,
                traces.iter().map(Trace::facts).sum(),
            )
        };
        let mut examiners = [Some(&traces[..]), aligned.as_deref()].map(|traces| Some(examiner(traces?, &rates)));
        for examiner in examiners.iter_mut().flatten() {
            examiner.unsettled = checklist.unsettled(&estimates);
        }
        let mut standing = |index: usize| {
            examiners[usize::from(checklist.spec.properties[index].is_aligned())].as_mut()?.standing(index)
        };
        for index in globals {
            standing(index);
        }
        for &root in &checklist.compiled.global_roots {
            let walk = diagnose(checklist.spec, root, None, |node| {
                if checklist.spec.properties[node].is_global() {
                    standing(node)
                } else {
                    self.standing_on_each(checklist, node, &traces, &estimates)
                }
            });
            if checklist.settings.options.top_down || !walk.failing.is_empty() {
                self.report.diagnoses.push(walk);
            }
        }
        for examiner in examiners.into_iter().flatten() {
            self.absorb(examiner, &estimates);
        }
        for outcome in self.report.results.iter_mut().filter(|outcome| outcome.trace.is_none()) {
            let property = checklist.spec.properties.iter().find(|property| property.name == outcome.property);
            let complete = checklist.settings.options.complete;
            outcome
                .rates
                .extend(property.into_iter().flat_map(|own| open_rates(checklist.spec, own, &traces, complete)));
        }
        let mut strict = [Some(&traces[..]), aligned.as_deref()].map(|traces| Some(examiner(traces?, &applied_rates)));
        self.doubt_vacuous_rates(checklist, &mut strict);
    }

    /// `strict` leave out of each rate the traces on which it never applied: one for all traces, one for those on one clock.
    fn doubt_vacuous_rates(&mut self, checklist: &Checklist<'_>, strict: &mut [Option<Examiner<'_, '_>>; 2]) {
        let Checklist { spec, compiled, .. } = checklist;
        for (&index, rates) in &compiled.vacuous_rates {
            let property = &spec.properties[index];
            if let Some(verdict) = self.report.properties[index].verdict()
                && let Some(warning) = rates.warning(spec, &self.rated, self.report.trace_count)
                && let Some(query) = rates.query.as_ref().or(compiled.queries[index].as_ref())
                && let Some(examiner) = &mut strict[usize::from(property.is_aligned())]
                && examiner.verdict(property, query).is_some_and(|strict| strict != verdict)
            {
                self.add_warning(spec.sources.diagnostic(warning));
            }
        }
    }

    /// Under a root over all traces, a property of one trace fails if it fails on any.
    fn standing_on_each(
        &mut self,
        checklist: &Checklist<'_>,
        index: usize,
        traces: &[Trace],
        estimates: &Estimates<'_>,
    ) -> Option<Standing> {
        let done: std::collections::HashSet<String> = self
            .report
            .results
            .iter()
            .filter(|outcome| outcome.property == self.report.properties[index].property)
            .filter_map(|outcome| outcome.trace.clone())
            .collect();
        let all_done =
            self.report.properties[index].checked() == self.report.trace_count || !self.checklist.keeps_traces();
        for trace in traces.iter().filter(|trace| !all_done && !done.contains(trace.name())) {
            let mut examiner = Examiner::of_one(checklist, trace, traces.len() > 1);
            examiner.standing(index);
            self.absorb(examiner, estimates);
        }
        Standing::overall(&self.report.properties[index])
    }

    fn absorb(&mut self, examiner: Examiner<'_, '_>, estimates: &Estimates<'_>) {
        let Checklist { spec, settings, .. } = self.checklist;
        self.report.errors.extend(examiner.errors);
        self.add_evidence(examiner.evidence);
        examiner.warnings.into_iter().for_each(|warning| self.add_warning(warning));
        for (index, outcome) in examiner.outcomes {
            if let Some(mut outcome) = outcome {
                let property = &spec.properties[index];
                outcome.rates = estimates.rates(property);
                outcome.settled = estimates.settles(property).filter(|_| !settings.sampling.is_given());
                outcome.confidence = outcome.settled.and(settings.sampling.confidence());
                self.add_outcome(index, outcome, true);
            }
        }
    }
}
