//! Running models.

use crate::error::{Code, Diagnostic, Result};
use crate::explain::{self, Question, Why};
use crate::interrupt::Interrupt;
use crate::report::shell_word;
use crate::simulate::{self, Bounds, DEFAULT_LIMIT, Program};
use crate::spec::Spec;
use crate::trace::Trace;
use crate::write::TraceFormat;
use std::path::Path;

/// Runs the rules of a model. A seed gives the same trace on every machine.
///
/// ```
/// use tracecheck::{Simulator, Spec};
///
/// let model = Spec::parse("clock 0..4  given spark at 0  rule Burn: spark ->>[0,0,1,2] fire")?;
/// let trace = Simulator::new(&model)?.run(0)?;
/// assert_eq!(trace.to_text(), "clock 0..4 step 1\n0       spark\n1..3    fire\n");
/// # Ok::<(), tracecheck::Error>(())
/// ```
#[derive(Debug)]
pub struct Simulator<'s> {
    pub(super) program: Program<'s>,
    pub(super) bounds: Bounds,
    pub(super) without: Vec<String>,
}

impl<'s> Simulator<'s> {
    /// Fails if the spec has no clock, or a rule that cannot be run.
    pub fn new(model: &'s Spec) -> Result<Simulator<'s>> {
        Simulator::without(model, [""; 0])
    }

    /// Leaves out the rules and given facts that have these names.
    pub fn without(model: &'s Spec, names: impl IntoIterator<Item = impl Into<String>>) -> Result<Simulator<'s>> {
        let without: Vec<String> = names.into_iter().map(Into::into).collect();
        let bounds = Bounds { atoms: DEFAULT_LIMIT, firings: u64::MAX, interrupt: Interrupt::default() };
        Ok(Simulator { program: Program::new(model, &without)?, bounds, without })
    }

    /// How many distinct atoms a run may have before it counts as running away. The default is two million.
    pub fn max_atoms(mut self, atoms: usize) -> Self {
        self.bounds.atoms = atoms.min(100_000_000);
        self
    }

    /// Ends a run with an error when the flag is raised.
    pub fn interrupt(mut self, interrupt: &Interrupt) -> Self {
        self.bounds.interrupt = interrupt.clone();
        self
    }

    /// One run. Its trace is named after the seed.
    pub fn run(&self, seed: u64) -> Result<Trace> {
        self.run_within(seed, &self.bounds)
    }

    pub(super) fn run_within(&self, seed: u64, bounds: &Bounds) -> Result<Trace> {
        simulate::run(&self.program, seed, bounds, false)?.into_trace(&format!("seed {seed}"))
    }

    /// The command that writes one of the runs again, when its seed is added.
    pub(super) fn replay(&self) -> String {
        let model = self.program.spec;
        let without = self.without.iter().map(|name| format!(" --without {}", shell_word(name)));
        let settings =
            model.settings.iter().map(|(name, value)| format!(" --set {}", shell_word(&format!("{name}={value}"))));
        let limit = (self.bounds.atoms != DEFAULT_LIMIT).then(|| format!(" --max-atoms {}", self.bounds.atoms));
        let options: String = without.chain(settings).chain(limit).collect();
        format!("tracecheck simulate {}{options} -o run.trace --seed", shell_word(model.sources.name(0)))
    }

    /// All that decides what a seed gives.
    pub(crate) fn identity(&self) -> impl Iterator<Item = String> {
        let mut without = self.without.clone();
        without.sort();
        self.program.spec.bundle().content().into_iter().chain(without).chain([self.bounds.atoms.to_string()])
    }

    /// How often rules fire in one run: once for each binding and each stretch on which a rule's cause holds. It is for
    /// the benchmarks.
    #[doc(hidden)]
    pub fn firings(&self, seed: u64) -> Result<u64> {
        Ok(simulate::run(&self.program, seed, &self.bounds, false)?.firings)
    }

    /// The PDDL domain and problem of the run's first search, or of the first that the named `plan` statement makes.
    pub(crate) fn pddl(&self, seed: u64, plan: Option<&str>) -> Result<(String, String)> {
        let problems = simulate::run(&self.program, seed, &self.bounds, true)?.problems;
        let found = problems.iter().find(|(rule, _)| plan.is_none_or(|name| self.program.rules[*rule].name == name));
        let which = plan.map(|name| format!(" named `{name}`")).unwrap_or_default();
        let fault = Diagnostic::new(Code::Usage, format!("no `plan` statement{which} fires in this run"));
        Ok(found.ok_or_else(|| fault.in_file(self.program.spec.sources.name(0)))?.1.to_pddl())
    }

    pub(crate) fn why(&self, seed: u64, question: &Question) -> Result<Why> {
        explain::why(&self.program, simulate::run(&self.program, seed, &self.bounds, true)?, question)
    }
}

impl Trace {
    /// The text of a `.trace` file.
    pub fn to_text(&self) -> String {
        TraceFormat::Trace.text(self)
    }

    /// Writes a `.trace` file, or a `.tr` or `.jsonl` file if that is its extension, whole or not at all.
    ///
    /// A file that is replaced keeps its mode, and a read-only one is refused. A device or a pipe is written to.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        TraceFormat::of_path(path.as_ref(), None)?.save(std::slice::from_ref(self), path.as_ref())
    }
}
