//! How a spec's properties are to be checked.

use crate::check::{Baseline, Compiled, Options, Settings, Shard};
use crate::error::{Diagnostic, Result};
use crate::interrupt::Interrupt;
use crate::parallel::available_threads;
use crate::spec::Spec;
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
    pub(super) spec: &'s Spec,
    pub(super) settings: Settings,
    pub(super) shard: Option<Shard>,
    /// Made by the first check, and kept until a setting changes what is compiled.
    compiled: OnceLock<Arc<Compiled>>,
    threads: Option<usize>,
    pub(super) confidence: Option<f64>,
    pub(super) lateness: f64,
    pub(super) memory_limit: u64,
    pub(super) progress: Option<&'s (dyn Fn(u64, u64) + Sync)>,
}

impl std::fmt::Debug for Checker<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Checker")
            .field("settings", &self.settings)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

impl<'s> Checker<'s> {
    /// Checks every property, and diagnoses each failing root.
    pub fn new(spec: &'s Spec) -> Checker<'s> {
        Checker {
            spec,
            settings: Settings::default(),
            shard: None,
            compiled: OnceLock::new(),
            threads: None,
            confidence: None,
            lateness: 0.0,
            memory_limit: 4 << 30,
            progress: None,
        }
    }

    /// Replaces all the [`Options`] at once. The methods that set one of them can follow it.
    pub fn options(mut self, options: Options) -> Self {
        self.settings.options = options;
        self.uncompiled()
    }

    /// Checks only what the top-down walk of the interlevel relations reaches, as `tracecheck diagnose` does.
    pub fn top_down(mut self, top_down: bool) -> Self {
        self.settings.options.top_down = top_down;
        self.uncompiled()
    }

    /// Takes each trace as the whole story, so that nothing is open.
    pub fn complete(mut self, complete: bool) -> Self {
        self.settings.options.complete = complete;
        self.uncompiled()
    }

    /// Checks this property, and only others that are named so too.
    pub fn property(mut self, name: impl Into<String>) -> Self {
        self.settings.options.properties.push(name.into());
        self.uncompiled()
    }

    /// Starts the diagnosis at this property, and only at others that are named so too.
    pub fn root(mut self, name: impl Into<String>) -> Self {
        self.settings.options.roots.push(name.into());
        self.uncompiled()
    }

    /// Checks this property in any case, and gives the [evidence](crate::Summary::evidence) for it where it holds.
    pub fn explain(mut self, name: impl Into<String>) -> Self {
        self.settings.options.explain.push(name.into());
        self.uncompiled()
    }

    /// Gives the [rates](crate::Report::groups) for each value of this field, or for each combination with others that are
    /// named so too. The field must have one value in each trace.
    pub fn by(mut self, field: impl Into<String>) -> Self {
        self.settings.options.by.push(field.into());
        self
    }

    /// Reports the failures that the baseline has as known, and [passes](crate::Report::passed) in spite of them.
    pub fn baseline(mut self, baseline: Baseline) -> Self {
        self.settings.baseline = Some(Arc::new(baseline));
        self.uncompiled()
    }

    /// Makes [`explore`](Self::explore) stop once a sequential test has decided each bound on a rate with this confidence,
    /// such as 0.95. A bound that is undecided after the last seed is open.
    pub fn until_sure(mut self, confidence: f64) -> Self {
        self.confidence = Some(confidence);
        self
    }

    /// For a [monitor](Self::monitor): by how much a record's stamp may lie before that of an earlier record. Violations
    /// are reported that much later. The default is 0.
    pub fn lateness(mut self, time: f64) -> Self {
        self.lateness = time;
        self
    }

    /// A single log of more bytes than this is checked piece by piece, as a [monitor](Self::monitor) does, if it is in the
    /// order of time and the properties allow it. The default is 4 GB.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// How many counterexamples to give for each failure. The default is 3.
    pub fn examples(mut self, count: usize) -> Self {
        self.settings.options.examples = count;
        self
    }

    /// How many steps one property may take on one trace before it is given up.
    pub fn budget(mut self, steps: u64) -> Self {
        self.settings.options.budget = Some(steps);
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
        self.settings.options.brief = brief;
        self
    }

    /// Keeps the timelines and storyline that the HTML report draws, for the first three failing traces and the first with
    /// each further cause, or else for the first trace.
    pub fn timelines(mut self, timelines: bool) -> Self {
        self.settings.options.timelines = timelines;
        self
    }

    /// Makes a property that is vacuous on every trace a failure of the run.
    pub fn deny_vacuous(mut self, deny: bool) -> Self {
        self.settings.options.deny_vacuous = deny;
        self
    }

    /// Makes a warning a failure of the run.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.settings.options.deny_warnings = deny;
        self
    }

    /// How many rows of a long trace are checked at a time. Reports do not depend on it; it lets tests reach that path
    /// with short traces.
    #[doc(hidden)]
    pub fn stretch_rows(mut self, rows: usize) -> Self {
        self.settings.chunk_rows = rows.max(1);
        self
    }

    /// Calls `report` with how many files or runs are done, and how many there are.
    pub fn progress(mut self, report: &'s (dyn Fn(u64, u64) + Sync)) -> Self {
        self.progress = Some(report);
        self
    }

    /// Ends the work with an error when the flag is raised.
    pub fn interrupt(mut self, interrupt: &Interrupt) -> Self {
        self.settings.interrupt = interrupt.clone();
        self
    }

    /// Checks only one part of the inputs or seeds. The reports of all the parts [merge](crate::Report::merge) into that of the
    /// whole, and only then are `rate(...)`, the warnings about names and what is denied decided.
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = Some(shard);
        self
    }

    /// The threads that are left for each of `inputs`, when all are worked on at once.
    pub(super) fn threads_for_one(&self, inputs: Option<usize>) -> usize {
        (self.threads.unwrap_or_else(available_threads) / inputs.unwrap_or(usize::MAX).max(1)).max(1)
    }

    /// A checker of another spec, with other settings.
    pub(super) fn of<'o>(&self, spec: &'o Spec, settings: Settings) -> Checker<'o>
    where
        's: 'o,
    {
        Checker {
            spec,
            settings,
            shard: None,
            compiled: OnceLock::new(),
            threads: self.threads,
            confidence: self.confidence,
            lateness: self.lateness,
            memory_limit: self.memory_limit,
            progress: self.progress,
        }
    }

    fn uncompiled(self) -> Self {
        Checker { compiled: OnceLock::new(), ..self }
    }

    pub(super) fn compiled(&self) -> Result<&Compiled> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        let compiled = Compiled::new(self.spec, &self.settings)?;
        Ok(self.compiled.get_or_init(|| Arc::new(compiled)))
    }
}

impl Spec {
    /// The warnings that can be given without a trace.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let compiled = Compiled::new(self, &Settings::default());
        self.sources.diagnostics(
            compiled.map_or_else(|_| self.foreign.warnings.clone(), |compiled| compiled.warnings_without_traces(self)),
        )
    }
}
