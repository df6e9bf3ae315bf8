//! Runs a checker on simulated runs, in one setting of the constants or in several.

use super::{Checker, Simulator};
use crate::check::{Bindings, Collector, Report, Sampling, Settings, Shown, fingerprint, join_settings};
use crate::error::{Code, Diagnostic, Result};
use crate::simulate::Bounds;
use crate::spec::Spec;
use std::ops::Range;

/// Each takes compiling the model again, and has rows in the report.
const MOST_SETTINGS: usize = 10_000;

/// Some constants, each with its value as it was written.
type Setting = Vec<(String, String)>;

impl Checker<'_> {
    /// Simulates a run for each seed and checks it, keeping no trace unless a property compares traces.
    pub fn explore(&self, simulator: &Simulator<'_>, seeds: Range<u64>) -> Result<Report> {
        self.explore_setting(simulator, seeds, &Bindings::default())
    }

    /// [Explores](Self::explore) each combination of the values of some constants, with the same seeds. The values are
    /// written as for [`Spec::with_constant`]. A property over all traces is judged on each setting by itself.
    ///
    /// ```
    /// use tracecheck::{Checker, Simulator, Spec};
    ///
    /// let spec = Spec::parse("clock 0..5  const Day = 1  given rain at Day  property Early: eventually[0,2] rain")?;
    /// let report = Checker::new(&spec).sweep(&Simulator::new(&spec)?, 0..10, [("Day", [1, 4])])?;
    /// assert_eq!(report.groups.iter().map(|group| group.rate).collect::<Vec<_>>(), [1.0, 0.0]);
    /// # Ok::<(), tracecheck::Error>(())
    /// ```
    pub fn sweep(
        &self,
        simulator: &Simulator<'_>,
        seeds: Range<u64>,
        constants: impl IntoIterator<Item = (impl Into<String>, impl IntoIterator<Item = impl ToString>)>,
    ) -> Result<Report> {
        let mut settings: Vec<Setting> = vec![Vec::new()];
        for (name, values) in constants {
            let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
            settings = combined(&settings, &name.into(), &values, [simulator.program.spec, self.spec])?;
        }
        self.sweep_settings(simulator, seeds, &settings)
    }

    fn sweep_settings(&self, simulator: &Simulator<'_>, seeds: Range<u64>, settings: &[Setting]) -> Result<Report> {
        if settings.iter().all(Vec::is_empty) {
            return self.explore(simulator, seeds);
        }
        let mut reports = Vec::new();
        for (done, setting) in (0u64..).zip(settings) {
            let by = Bindings::of(setting.iter().map(|(name, value)| (name.clone(), Shown::typed(value))));
            let [model, properties] = with_setting([simulator.program.spec, self.spec], setting)?;
            let own = Simulator { bounds: simulator.bounds.clone(), ..Simulator::without(&model, &simulator.without)? };
            let progress = |runs: u64, total: u64| {
                let overall = |settings: u64| total.saturating_mul(settings);
                self.progress
                    .inspect(|report| report(overall(done).saturating_add(runs), overall(settings.len() as u64)));
            };
            let mut checker = self.of(&properties, self.settings.clone()).progress(&progress);
            (checker.shard, checker.settings.follows_another) = (self.shard, done > 0);
            let report = checker.explore_setting(&own, seeds.clone(), &by)?;
            reports.push((by, report));
        }
        let whole = join_settings(reports).ok_or_else(|| Diagnostic::new(Code::Usage, "there is no setting"))?;
        Ok(Report { replay: Some(simulator.replay()), ..whole })
    }

    fn explore_setting(&self, simulator: &Simulator<'_>, seeds: Range<u64>, by: &Bindings) -> Result<Report> {
        // The model's narration serves the properties too.
        let mut spec = self.spec.clone();
        spec.templates.extend(simulator.program.spec.templates.iter().cloned());
        let settings = Settings { sampling: self.sampling()?, ..self.settings.clone() };
        let mut checklist = self.checklist()?;
        (checklist.spec, checklist.settings) = (&spec, &settings);
        checklist.allow_sampling()?;
        let bounds = Bounds { interrupt: self.settings.interrupt.clone(), ..simulator.bounds.clone() };
        let setting = if by.is_empty() { String::new() } else { format!(" with {}", by.listed()) };
        let run = |seed: u64| {
            let name = format!("seed {seed}{setting}");
            Ok(vec![simulator.run_within(seed, &bounds).map_err(|error| error.during(&name))?.named(name)])
        };
        let identity = || fingerprint(simulator.identity().chain([format!("{seeds:?}")]));
        let own = self.shard.map_or(seeds.clone(), |shard| shard.of(seeds.clone()));
        let report = self.run(&checklist, Collector::new(&checklist), own, identity, run)?;
        Ok(Report { replay: Some(simulator.replay()), ..report })
    }

    fn sampling(&self) -> Result<Sampling> {
        match self.confidence {
            None => Ok(Sampling::Fixed),
            Some(confidence) if (0.5..1.0).contains(&confidence) => Ok(Sampling::UntilSure(confidence)),
            Some(_) => Err(Diagnostic::new(Code::Usage, "a confidence is at least 50% and below 100%").into()),
        }
    }
}

/// Each of the settings with each value of one more constant.
fn combined(settings: &[Setting], name: &str, values: &[String], specs: [&Spec; 2]) -> Result<Vec<Setting>> {
    let mut given = settings.iter().take(1).chain(specs.map(|spec| &spec.settings)).flatten();
    let distinct: std::collections::HashSet<Shown> = values.iter().map(|value| Shown::typed(value)).collect();
    let refusal = if given.any(|(other, _)| other == name) {
        format!("`{name}` is given values twice")
    } else if values.is_empty() || distinct.len() < values.len() {
        format!("the sweep of `{name}` needs some values, each once")
    } else if settings.len().saturating_mul(values.len()) > MOST_SETTINGS {
        format!("a sweep may have at most {MOST_SETTINGS} settings")
    } else {
        // A wrong value is told now, and not after the runs of those before it.
        values.iter().try_for_each(|value| with_setting(specs, &[(name.into(), value.clone())]).map(drop))?;
        let with = |setting: &Setting, value: &String| [setting.as_slice(), &[(name.into(), value.clone())]].concat();
        return Ok(settings.iter().flat_map(|setting| values.iter().map(move |value| with(setting, value))).collect());
    };
    Err(Diagnostic::new(Code::Usage, refusal).into())
}

/// Each value goes to those of a model and its properties that have the constant. If neither has, the model complains.
pub(crate) fn with_setting(specs: [&Spec; 2], setting: &[(String, String)]) -> Result<[Spec; 2]> {
    let [mut model, mut properties] = specs.map(Spec::clone);
    for (name, value) in setting {
        let has = |spec: &Spec| spec.constants().any(|known| known == name);
        if has(&model) || !has(&properties) {
            model = model.with_constant(name, value)?;
        }
        if has(&properties) {
            properties = properties.with_constant(name, value)?;
        }
    }
    Ok([model, properties])
}
