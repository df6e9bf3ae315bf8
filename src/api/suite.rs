//! A test for each property, under `cargo test`.

use super::{Checker, Reader, Simulator};
use crate::check::Report;
use crate::error::Result;
use crate::spec::Spec;
use libtest_mimic::{Arguments, Failed, Trial};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

/// Turns a file of properties into one named test a property. Use it in a test target with `harness = false`:
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     tracecheck::Suite::of_seeds("properties/town/props.ttl", "properties/town/model.ttl", 0..200).run()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Suite {
    properties: PathBuf,
    runs: Runs,
}

#[derive(Clone, Debug)]
enum Runs {
    Stored(PathBuf),
    Simulated(PathBuf, Range<u64>),
}

impl Suite {
    /// Checks the traces in a file or folder.
    pub fn of_traces(properties: impl Into<PathBuf>, traces: impl Into<PathBuf>) -> Suite {
        Suite { properties: properties.into(), runs: Runs::Stored(traces.into()) }
    }

    /// Checks a run of the model for each seed.
    pub fn of_seeds(properties: impl Into<PathBuf>, model: impl Into<PathBuf>, seeds: Range<u64>) -> Suite {
        Suite { properties: properties.into(), runs: Runs::Simulated(model.into(), seeds) }
    }

    /// Runs the tests that the command line of `cargo test` chooses. One more test, `no_warnings`, fails on a likely slip.
    pub fn run(self) -> ExitCode {
        libtest_mimic::run(&Arguments::from_args(), self.trials()).exit_code()
    }

    fn check(&self, checker: Checker<'_>) -> Result<Report> {
        match &self.runs {
            Runs::Stored(path) => checker.brief(true).check_inputs([path], &Reader::new()),
            Runs::Simulated(model, seeds) => {
                checker.brief(true).explore(&Simulator::new(&Spec::load(model)?)?, seeds.clone())
            }
        }
    }

    /// All properties are checked in one pass, by whichever test comes first. One that fails is checked again by
    /// itself, so that its message is about it alone.
    fn trials(self) -> Vec<Trial> {
        let spec = match Spec::load(&self.properties) {
            Ok(spec) => spec,
            Err(error) => return vec![Trial::test("load", move || Err(error.into()))],
        };
        let names: Vec<String> = spec.properties().map(Into::into).collect();
        let shared = Arc::new((self, spec, OnceLock::new()));
        let trial = |name: Option<String>| {
            let shared = shared.clone();
            Trial::test(name.clone().unwrap_or("no_warnings".into()), move || {
                let (suite, spec, all) = &*shared;
                let all: &Report = all.get_or_init(|| suite.check(Checker::new(spec))).as_ref()?;
                match name {
                    _ if !all.errors.is_empty() => Err(crate::Error(all.errors.clone()).into()),
                    Some(name)
                        if all
                            .summary(&name)
                            .is_some_and(|summary| summary.verdict() == Some(crate::Verdict::Holds)) =>
                    {
                        Ok(())
                    }
                    Some(name) => Err(suite.check(Checker::new(spec).property(name))?.with_errors().into()),
                    None if all.warnings.is_empty() => Ok(()),
                    None => Err(Failed::from(crate::Error(all.warnings.clone()))),
                }
            })
        };
        names.into_iter().map(Some).chain([None]).map(trial).collect()
    }
}
