//! Checking a spec's properties on traces.

use super::{Reader, Simulator};
use crate::check::{Collector, Compiled, Matches, Plan, Report, Settings, with_query};
use crate::error::{Diagnostic, Error, Result};
use crate::parallel::{available_threads, in_order};
use crate::read::{Fields, Job};
use crate::spec::Spec;
use crate::trace::Trace;
use std::borrow::Borrow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Checks the properties of a [`Spec`].
///
/// ```
/// use tracecheck::{Checker, Spec, Trace, Verdict};
///
/// let spec = Spec::parse("property Answered: forall X. always (asks(X) => eventually[0,5] answers(X))")?;
/// let trace = Trace::parse("1 asks(ann)\n9 answers(ann)")?;
/// let report = Checker::new(&spec).check([&trace])?;
/// assert_eq!(report.verdict(), Verdict::Fails);
/// assert_eq!(report.results[0].counterexamples[0].bindings["X"].as_str(), "ann");
/// # Ok::<(), tracecheck::Error>(())
/// ```
#[derive(Clone)]
pub struct Checker<'s> {
    spec: &'s Spec,
    settings: Settings,
    /// Made by the first check, and kept until a setting changes what is compiled.
    compiled: OnceLock<Arc<Compiled>>,
    threads: Option<usize>,
    progress: Option<&'s (dyn Fn(u64, u64) + Sync)>,
}

impl<'s> Checker<'s> {
    /// Checks every property, and diagnoses each failing root.
    pub fn new(spec: &'s Spec) -> Checker<'s> {
        Checker { spec, settings: Settings::default(), compiled: OnceLock::new(), threads: None, progress: None }
    }

    /// Checks only what the top-down walk of the interlevel relations reaches, as `tracecheck diagnose` does.
    pub fn top_down(mut self, top_down: bool) -> Self {
        self.settings.economical = top_down;
        self.uncompiled()
    }

    /// Takes each trace as the whole story, so that nothing is open.
    pub fn complete(mut self, complete: bool) -> Self {
        self.settings.complete = complete;
        self.uncompiled()
    }

    /// Checks this property, and only others that are named so too.
    pub fn property(mut self, name: impl Into<String>) -> Self {
        self.settings.properties.push(name.into());
        self.uncompiled()
    }

    /// Starts the diagnosis at this property, and only at others that are named so too.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.settings.roots.push(name.into());
        self.uncompiled()
    }

    /// How many counterexamples to give for each failure. The default is 3.
    pub fn examples(mut self, count: usize) -> Self {
        self.settings.examples = count;
        self
    }

    /// How many steps one property may take on one trace before it is given up.
    pub fn budget(mut self, steps: u64) -> Self {
        self.settings.budget = Some(steps);
        self
    }

    /// How many threads to use. The default is one for each core. Reports do not depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Lists the results of only the first 20 traces, and of the first 20 on which each property fails, so that memory
    /// does not grow with the number of traces. The summaries still count them all.
    pub fn brief(mut self, brief: bool) -> Self {
        self.settings.brief = brief;
        self
    }

    /// Keeps the timelines and storyline that the HTML report draws, for the first three traces on which a property
    /// fails, or else for the first trace.
    pub fn timelines(mut self, timelines: bool) -> Self {
        self.settings.timelines = timelines;
        self
    }

    /// Makes a property that is vacuous on every trace a failure of the run.
    pub fn deny_vacuous(mut self, deny: bool) -> Self {
        self.settings.deny_vacuous = deny;
        self
    }

    /// Makes a warning a failure of the run.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.settings.deny_warnings = deny;
        self
    }

    /// How many rows of a long trace are checked at a time. Reports do not depend on it; it lets tests reach that path
    /// with short traces.
    #[doc(hidden)]
    pub fn stretch_rows(mut self, rows: usize) -> Self {
        self.settings.stretch_rows = rows.max(1);
        self
    }

    /// Calls `report` with how many files or runs are done, and how many there are.
    pub fn progress(mut self, report: &'s (dyn Fn(u64, u64) + Sync)) -> Self {
        self.progress = Some(report);
        self
    }

    /// Simulates a run for each seed and checks it, keeping no trace unless a property compares traces.
    pub fn explore(&self, simulator: &Simulator<'_>, seeds: std::ops::Range<u64>) -> Result<Report> {
        // The model's narration serves the properties too.
        let mut spec = self.spec.clone();
        spec.templates.extend(simulator.program.spec.templates.iter().cloned());
        let plan = Plan::new(&spec, &self.settings, self.compiled()?);
        let run = |seed: u64| {
            simulator.run(seed).map(|trace| vec![trace]).map_err(|error| error.during(&format!("seed {seed}")))
        };
        self.run(&plan, Collector::new(&plan), seeds, run)
    }

    /// Checks traces that are in memory.
    pub fn check<T: Borrow<Trace> + Send>(
        &self,
        traces: impl IntoIterator<Item = T, IntoIter: Send>,
    ) -> Result<Report> {
        let (mut plan, traces) = (Plan::new(self.spec, &self.settings, self.compiled()?), traces.into_iter());
        plan.threads_for_one = self.threads_for_one(traces.size_hint().1);
        self.run(&plan, Collector::new(&plan), traces, |trace| Ok(vec![trace]))
    }

    /// Reads and checks files and folders, reading only the fields that the properties name. A file that cannot be
    /// read is listed among the report's errors, and the others are still checked.
    pub fn check_files(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, reader: &Reader) -> Result<Report> {
        let mut plan = Plan::new(self.spec, &self.settings, self.compiled()?);
        let (named, all) = plan.compiled.fields();
        let layouts =
            if self.spec.layouts.is_empty() { reader.layouts() } else { reader.clone().for_spec(self.spec).layouts() };
        let mut job = Job { layouts: &layouts, fields: &Fields { named, all }, threads: 1 };
        let (files, others) =
            job.units(&paths.into_iter().map(|path| path.as_ref().into()).collect::<Vec<PathBuf>>())?;
        job.threads = self.threads_for_one(Some(files.len()));
        plan.threads_for_one = job.threads;
        let mut collector = Collector::new(&plan);
        if let Some(first) = others.first() {
            let message =
                format!("this file was not taken for a trace, nor were {} others in the folders", others.len() - 1);
            collector.add_warning(
                Diagnostic::new(message)
                    .in_file(&first.display().to_string())
                    .hint("name a file itself to have it read"),
            );
        }
        self.run(&plan, collector, files.into_iter(), |file| job.read(&file))
    }

    /// Lists the matches of a query such as `A, B, t: time where betrays(A, B) @ t`, or of a definition by its name.
    pub fn find<T: Borrow<Trace> + Send>(
        &self,
        query: &str,
        limit: Option<usize>,
        traces: impl IntoIterator<Item = T, IntoIter: Send>,
    ) -> Result<Matches> {
        self.sift(query, limit, |checker| checker.check(traces))
    }

    /// As [`find`](Self::find), in files and folders.
    pub fn find_in_files(
        &self,
        query: &str,
        limit: Option<usize>,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        reader: &Reader,
    ) -> Result<Matches> {
        self.sift(query, limit, |checker| checker.check_files(paths, reader))
    }

    /// The threads that are left for each of `inputs`, when all are worked on at once.
    fn threads_for_one(&self, inputs: Option<usize>) -> usize {
        (self.threads.unwrap_or_else(available_threads) / inputs.unwrap_or(usize::MAX).max(1)).max(1)
    }

    fn uncompiled(self) -> Self {
        Checker { compiled: OnceLock::new(), ..self }
    }

    fn compiled(&self) -> Result<&Compiled> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        let compiled = Compiled::new(self.spec, &self.settings)?;
        Ok(self.compiled.get_or_init(|| Arc::new(compiled)))
    }

    fn sift(
        &self,
        query: &str,
        limit: Option<usize>,
        check: impl FnOnce(Checker<'_>) -> Result<Report>,
    ) -> Result<Matches> {
        let (spec, limit) = (with_query(self.spec, query)?, limit.unwrap_or(usize::MAX));
        let (denial, Settings { complete, budget, .. }) =
            (&spec.properties[spec.properties.len() - 1], self.settings.clone());
        let settings = Settings {
            complete,
            budget,
            properties: vec![denial.name.clone()],
            examples: limit,
            explain: false,
            ..Settings::default()
        };
        Ok(Matches::new(
            check(Checker { spec: &spec, settings, compiled: OnceLock::new(), ..*self })?,
            &denial.parts[0],
            limit,
        ))
    }

    fn run<I: Send, T: Borrow<Trace>>(
        &self,
        plan: &Plan<'_>,
        mut collector: Collector<'_>,
        inputs: impl Iterator<Item = I> + Send,
        load: impl Fn(I) -> Result<Vec<T>> + Sync,
    ) -> Result<Report> {
        let (keep, total, mut done) = (plan.keeps_traces(), inputs.size_hint().0 as u64, 0);
        let examine = |traces: Vec<T>| {
            let mut quota = plan.picture_quota();
            let one = |trace: T| (plan.examine(trace.borrow(), &mut quota), keep.then(|| trace.borrow().clone()));
            traces.into_iter().map(one).collect::<Vec<_>>()
        };
        let work = |(): &mut (), input: I| load(input).map(examine);
        in_order(self.threads.unwrap_or_else(available_threads), inputs, work, |found| {
            match found {
                Ok(found) => found.into_iter().for_each(|(findings, trace)| collector.add(findings, trace)),
                Err(Error(errors)) => collector.add_errors(errors),
            }
            done += 1;
            self.progress.inspect(|report| report(done, total));
            Ok::<(), Error>(())
        })?;
        let report = collector.finish();
        if report.trace_count == 0 {
            Error::unless_empty(report.errors)?;
            return Err(Diagnostic::new("there is no trace to check").hint("nothing passes by being empty").into());
        }
        Ok(report)
    }
}

impl Spec {
    /// The warnings that can be given without a trace.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let compiled = Compiled::new(self, &Settings::default());
        self.sources.diagnostics(compiled.map_or_else(|_| self.warnings.clone(), |compiled| compiled.warnings))
    }
}
