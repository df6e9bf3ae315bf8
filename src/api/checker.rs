//! Checking a spec's properties on traces.

use super::Reader;
use crate::check::{Collector, Plan, Report, Settings};
use crate::error::{Diagnostic, Error, Result};
use crate::parallel::{available_threads, in_order};
use crate::read::{self, Job};
use crate::spec::Spec;
use crate::trace::Trace;
use std::borrow::Borrow;
use std::path::{Path, PathBuf};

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
#[derive(Clone, Debug)]
pub struct Checker<'s> {
    spec: &'s Spec,
    settings: Settings,
    threads: Option<usize>,
}

impl<'s> Checker<'s> {
    /// Checks every property, and diagnoses each failing root.
    pub fn new(spec: &'s Spec) -> Checker<'s> {
        Checker { spec, settings: Settings::default(), threads: None }
    }

    /// Checks only what the top-down walk of the interlevel relations reaches, as `tracecheck diagnose` does.
    pub fn top_down(mut self, top_down: bool) -> Self {
        self.settings.economical = top_down;
        self
    }

    /// Takes each trace as the whole story, so that nothing is open.
    pub fn complete(mut self, complete: bool) -> Self {
        self.settings.complete = complete;
        self
    }

    /// Checks this property, and only others that are named so too.
    pub fn property(mut self, name: impl Into<String>) -> Self {
        self.settings.properties.push(name.into());
        self
    }

    /// Starts the diagnosis at this property, and only at others that are named so too.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.settings.roots.push(name.into());
        self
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

    /// Checks traces that are in memory.
    pub fn check<T: Borrow<Trace> + Send>(
        &self,
        traces: impl IntoIterator<Item = T, IntoIter: Send>,
    ) -> Result<Report> {
        let plan = Plan::new(self.spec, self.settings.clone())?;
        self.run(&plan, Collector::new(&plan), traces.into_iter(), |trace| Ok(vec![trace]))
    }

    /// Reads and checks files and folders, reading only the fields that the properties name. A file that cannot be
    /// read is listed among the report's errors, and the others are still checked.
    pub fn check_files(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, reader: &Reader) -> Result<Report> {
        let plan = Plan::new(self.spec, self.settings.clone())?;
        let (files, others) =
            read::expand(&paths.into_iter().map(|path| path.as_ref().into()).collect::<Vec<PathBuf>>())?;
        let mut collector = Collector::new(&plan);
        if let Some(first) = others.first() {
            let message = format!("{} files in the folders were not taken for traces, this one first", others.len());
            collector.add_warning(
                Diagnostic::new(message)
                    .in_file(&first.display().to_string())
                    .hint("name a file itself to have it read"),
            );
        }
        let (fields, threads) = (plan.fields(), self.threads.unwrap_or_else(available_threads));
        let job =
            Job { layout: &reader.layout, fields: fields.as_ref(), threads: (threads / files.len().max(1)).max(1) };
        self.run(&plan, collector, files.into_iter(), |file| job.file(&file))
    }

    fn run<I: Send, T: Borrow<Trace>>(
        &self,
        plan: &Plan<'_>,
        mut collector: Collector<'_>,
        inputs: impl Iterator<Item = I> + Send,
        load: impl Fn(I) -> Result<Vec<T>> + Sync,
    ) -> Result<Report> {
        let keep = plan.keeps_traces();
        let examine = |trace: T| (plan.examine(trace.borrow()), keep.then(|| trace.borrow().clone()));
        let work =
            |(): &mut (), input: I| load(input).map(|traces| traces.into_iter().map(examine).collect::<Vec<_>>());
        in_order(self.threads.unwrap_or_else(available_threads), inputs, work, |found| {
            match found {
                Ok(found) => found.into_iter().for_each(|(findings, trace)| collector.add(findings, trace)),
                Err(Error(errors)) => collector.add_errors(errors),
            }
            Ok::<(), Error>(())
        })?;
        let report = collector.finish();
        if report.traces.is_empty() {
            Error::unless_empty(report.errors)?;
            return Err(Diagnostic::new("there is no trace to check").hint("nothing passes by being empty").into());
        }
        Ok(report)
    }
}
