//! `simulate`, `explore`, `mutate`, `why`, `pddl` and `narrate`.

use super::args::{Explore, Mutate, Narrate, Pddl, Simulate, WhyArgs};
use super::batch::{Batch, is_folder};
use super::guard::Inputs;
use super::options::{Running, given};
use super::output::{self, Progress};
use super::values::items;
use crate::api::with_setting;
use crate::check::fingerprint;
use crate::error::{Code, Diagnostic, Error, Result, printable};
use crate::explain::Question;
use crate::parallel::{STACK_BYTES, available_threads, in_order};
use crate::report::write_why;
use crate::write::{uninterrupted, write_file};
use crate::{Checker, Excerpt, MutationReport, Mutator, Simulator, Spec, StoryLine, Trace};
use std::ops::Range;
use std::path::Path;

impl Running {
    /// The model, and the properties if there are any, each with those settings that name a constant of its own.
    fn load(&self, model: &Path, properties: Option<&Path>) -> Result<(Spec, Option<Spec>)> {
        let model = Spec::load(model)?;
        let properties = properties.map(Spec::load).transpose()?;
        if model.model.clock.is_none() && properties.as_ref().is_some_and(|other| other.model.clock.is_some()) {
            let fault = Diagnostic::new(Code::Usage, "this file has no clock, and the one after it has");
            return Err(fault.in_file(model.sources.name(0)).hint("name the model first, then the properties").into());
        }
        let no_properties = Spec::parse("")?;
        let [model, own] = with_setting([&model, properties.as_ref().unwrap_or(&no_properties)], &self.constants.set)?;
        Ok((model, properties.map(|_| own)))
    }

    fn simulator<'s>(&self, model: &'s Spec) -> Result<Simulator<'s>> {
        Ok(Simulator::without(model, &self.without)?.max_atoms(self.limit))
    }

    /// The one run of the model, or each run of its family.
    fn family(&self, model: &Spec) -> Result<Vec<Trace>> {
        let member = |run: &crate::leadsto::Run| {
            let model =
                run.settings.iter().try_fold(model.clone(), |model, (name, value)| model.with_constant(name, value))?;
            let mut trace =
                self.simulator(&model)?.run(self.seed).map_err(|error| error.during(&run.label.to_string()))?;
            trace.label = Some(run.label.clone());
            Ok(trace)
        };
        if model.foreign.runs.is_empty() {
            Ok(vec![self.simulator(model)?.run(self.seed)?])
        } else {
            model.foreign.runs.iter().map(member).collect()
        }
    }

    fn seeds(&self, runs: u64) -> Result<Range<u64>> {
        Ok(self.seed
            ..self
                .seed
                .checked_add(runs)
                .ok_or_else(|| Diagnostic::new(Code::Usage, "the last seed would be too large"))?)
    }
}

pub(super) fn simulate(args: &Simulate, threads: Option<usize>) -> Result<u8> {
    let (model, _) = args.running.load(&args.model, None)?;
    let target = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let format = output::trace_format(target, args.format)?;
    let inputs = Inputs { specs: &[&model], traces: &[] };
    let Some(runs) = args.runs.filter(|runs| runs.get() > 1 || target.is_some_and(is_folder)) else {
        let traces = args.running.family(&model)?;
        return super::convert::save_traces(&traces, format, target, &inputs).map(|()| 0);
    };
    let simulator = args.running.simulator(&model)?;
    let target = target.ok_or_else(|| {
        Diagnostic::new(Code::Usage, "several runs need a place for their files").hint("add `-o FOLDER`")
    })?;
    let seeds = args.running.seeds(runs.get())?;
    let batch = Batch::new(target, "seed", seeds.clone(), format, fingerprint(simulator.identity()), &inputs)?;
    let progress = Progress::new("runs");
    let run = |seed: u64| {
        let trace = simulator.run(seed).map_err(|error| error.during(&format!("seed {seed}")))?;
        Ok(format.text(&trace))
    };
    save_each(threads.unwrap_or_else(available_threads), seeds.clone(), run, |seed, text| {
        progress.show(seed - seeds.start + 1, runs.get());
        batch.save(seed, text)
    })?;
    drop(progress);
    batch.finish().map(|()| 0)
}

/// Makes the runs on other threads, which take no signals, and saves them in order on this one. So an interrupt cannot
/// end the process through one thread while another has a draft.
fn save_each(
    threads: usize,
    seeds: Range<u64>,
    run: impl Fn(u64) -> Result<String> + Sync,
    save: impl Fn(u64, &str) -> Result<()>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (sender, receiver) = std::sync::mpsc::sync_channel(threads);
        let run = |(): &mut (), seed: u64| (seed, run(seed));
        // Sending fails once the receiver has met an error and gone, which stops the runs.
        let run_all = move || in_order(threads, seeds, run, |made| sender.send(made));
        uninterrupted(|| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run_all))
            .map_err(|cause| Diagnostic::new(Code::Io, format!("no thread could be started: {cause}")))?;
        receiver.into_iter().try_for_each(|(seed, text)| save(seed, &text?))
    })
}

pub(super) fn explore(args: &Explore, threads: Option<usize>) -> Result<u8> {
    let (model, properties) = args.running.load(&args.model, args.properties.as_deref())?;
    let simulator = args.running.simulator(&model)?;
    let properties = properties.as_ref().unwrap_or(&model);
    let progress = Progress::new("runs");
    args.reporting.guard_inputs(&[&model, properties], &[])?;
    let report_progress = |done: u64, total: u64| progress.show(done, total);
    let checker = args.checking.checker(properties, &args.reporting, threads).brief(true).progress(&report_progress);
    let confidence = args.until_sure.then(|| args.confidence.unwrap_or(0.95));
    let checker = given(args.reporting.with_baseline(checker)?, confidence, Checker::until_sure);
    let runs = args.runs.map_or(if args.until_sure { 10_000 } else { 100 }, u64::from);
    let sweep = args.sweep.iter().map(|(name, values)| (name, items(values)));
    let report = checker.sweep(&simulator, args.running.seeds(runs)?, sweep)?;
    drop(progress);
    super::verify::deliver(&report, &args.reporting)
}

pub(super) fn mutate(args: &Mutate, threads: Option<usize>) -> Result<u8> {
    args.formats.allow::<MutationReport>()?;
    let (model, properties) = args.running.load(&args.model, Some(&args.properties))?;
    let simulator = args.running.simulator(&model)?;
    let properties = properties.as_ref().unwrap_or(&model);
    Inputs { specs: &[&model, properties], traces: &[] }.guard(args.formats.paths())?;
    let progress = Progress::new("mutants");
    let report_progress = |done: u64, total: u64| progress.show(done, total);
    let mut mutator = args.rule.iter().fold(Mutator::new(&simulator, properties), Mutator::rule);
    mutator = mutator.seeds(args.running.seeds(args.runs.get())?).progress(&report_progress);
    mutator = given(mutator, args.min_score, Mutator::min_score);
    mutator = given(mutator, args.shard, Mutator::shard);
    let report = given(mutator, threads, Mutator::threads).mutate()?;
    drop(progress);
    args.formats.deliver(&report).map(|()| u8::from(!report.passed()))
}

pub(super) fn pddl(args: &Pddl) -> Result<u8> {
    let (model, _) = args.running.load(&args.model, None)?;
    let (domain, problem) = args.running.simulator(&model)?.pddl(args.running.seed, args.plan.as_deref())?;
    let Some(folder) = args.output.as_deref().filter(|path| *path != Path::new("-")) else {
        return output::to_stdout(|out| write!(out, "{domain}{problem}")).map(|()| 0);
    };
    let files = [(folder.join("domain.pddl"), domain), (folder.join("problem.pddl"), problem)];
    Inputs { specs: &[&model], traces: &[] }.guard(files.iter().map(|(path, _)| path))?;
    for (path, text) in files {
        write_file(&path, |out| out.write_all(text.as_bytes()))?;
    }
    Ok(0)
}

pub(super) fn why(args: &WhyArgs) -> Result<u8> {
    let (model, _) = args.running.load(&args.model, None)?;
    let negated = args.atom.trim_start().strip_prefix(['!', '¬']);
    let atom = model.atom(negated.unwrap_or(&args.atom))?;
    let question = Question { atom, is_negated: negated.is_some(), at: args.at, wants_all: args.all };
    let answer = args.running.simulator(&model)?.why(args.running.seed, &question)?;
    output::to_stdout(|out| write_why(&answer, args.all, out)).map(|()| 0)
}

pub(super) fn narrate(args: &Narrate, threads: Option<usize>) -> Result<u8> {
    let model = Spec::load(&args.model)?;
    if model.templates.is_empty() {
        let fault =
            Diagnostic::new(Code::Usage, "this file has no narration").in_file(&args.model.display().to_string());
        return Err(Error::from(fault.hint("add templates, as `narrate likes(X, Y): \"{X} likes {Y}\"`")));
    }
    let traces: Vec<Trace> = args.reading.reader(threads)?.for_spec(&model).read(&args.trace)?;
    let excerpt = args.patterns.iter().fold(Excerpt::new(), Excerpt::pattern);
    let excerpt = given(given(excerpt, args.since.as_ref(), Excerpt::since), args.until.as_ref(), Excerpt::until);
    let stories: Vec<Vec<StoryLine>> =
        traces.iter().map(|trace| model.narrate_excerpt(trace, &excerpt)).collect::<Result<_>>()?;
    if stories.iter().all(Vec::is_empty) {
        output::note("There is nothing to tell: no fact fits, or the templates leave out all that do.");
    }
    output::to_stdout(|out| {
        for (trace, story) in traces.iter().zip(stories) {
            let mut last = "";
            let width = story.iter().map(|line| line.time.len()).max().unwrap_or(0);
            if traces.len() > 1 {
                writeln!(out, "{}", printable(trace.name()))?;
            }
            for StoryLine { time, text } in &story {
                let shown = if std::mem::replace(&mut last, time) == time { "" } else { time };
                writeln!(out, "{:>width$}  {}", printable(shown), printable(text))?;
            }
        }
        Ok(())
    })
    .map(|()| 0)
}
