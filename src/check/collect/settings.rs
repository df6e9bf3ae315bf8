//! The traces of each setting, where they are grouped by fields.

use super::Collector;
use crate::check::checklist::Checklist;
use crate::check::examine::Examiner;
use crate::check::findings::Findings;
use crate::check::groups::{Group, SettingTally};
use crate::check::shown::Bindings;
use crate::eval::Engine;
use crate::trace::Trace;

impl Collector<'_> {
    pub(super) fn blank_tally(&self) -> SettingTally {
        SettingTally::new(self.report.properties.len(), self.rated.len())
    }

    pub(super) fn add_to_setting(&mut self, by: Bindings, findings: &mut Findings) {
        let mut own = SettingTally { traces: 1, rated: findings.rated.clone(), ..self.blank_tally() };
        for (index, outcome) in &mut findings.outcomes {
            own.verdicts[*index][outcome.verdict as usize] += 1;
            outcome.by.clone_from(&by);
            outcome.failures.iter_mut().flatten().for_each(|failure| failure.by.clone_from(&by));
        }
        self.add_tally(by, &own);
    }

    pub(super) fn add_tally(&mut self, by: Bindings, more: &SettingTally) {
        let blank = self.blank_tally();
        self.settings.entry(by).or_insert(blank).add(more);
    }

    /// A property that compares traces has no group, since the traces are gone.
    pub(super) fn groups(&mut self, checklist: &Checklist<'_>) -> Vec<Group> {
        self.settings.sort_by(|a, _, b, _| a.order(b));
        let Checklist { spec, compiled, .. } = checklist;
        let blank = [Trace::blank()];
        let mut groups = Vec::new();
        for (by, tally) in &self.settings {
            let estimates = checklist.estimates(&tally.rated, tally.traces);
            let mut examiner =
                Examiner::new(checklist, Engine::over_all(&blank, spec.slots, estimates.values()), None, 0);
            for ((property, query), mut verdicts) in
                spec.properties.iter().zip(&compiled.queries).zip(tally.verdicts.clone())
            {
                if let Some(query) = query.as_ref().filter(|_| property.is_global() && !property.uses.compares_traces)
                    && let Some(verdict) = examiner.verdict(property, query)
                {
                    verdicts[verdict as usize] = 1;
                }
                groups.extend(Group::new(by, &property.name, verdicts, estimates.rates(property)));
            }
        }
        groups
    }
}
