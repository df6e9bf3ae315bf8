//! Checking, sifting and simulating.

use crate::inputs::{Input, Trace};
use crate::report::Report;
use crate::spec::Spec;
use crate::work::{Watch, bad_json, exception, patiently};
use pyo3::prelude::*;
use tracecheck::{Checker, Reader, Result, Simulator};

/// The attributes of `tracecheck._options.Settings`.
#[derive(FromPyObject)]
struct Settings {
    top_down: bool,
    complete: bool,
    only: Vec<String>,
    roots: Vec<String>,
    examples: usize,
    budget: Option<u64>,
    threads: Option<usize>,
    brief: bool,
    timelines: bool,
    deny_vacuous: bool,
    deny_warnings: bool,
    shard: Option<String>,
    time: Option<String>,
    r#type: Option<String>,
    split: Option<String>,
    each_record: bool,
    records: Option<String>,
    dates: Option<String>,
    encoding: Option<String>,
    skip_broken: bool,
    without: Vec<String>,
    max_atoms: Option<usize>,
}

/// Applies a builder's method to each value that was given.
fn given<B, T>(builder: B, values: impl IntoIterator<Item = T>, set: impl FnMut(B, T) -> B) -> B {
    values.into_iter().fold(builder, set)
}

impl Settings {
    fn checker<'s>(&self, spec: &'s tracecheck::Spec) -> Result<Checker<'s>> {
        let mut checker = Checker::new(spec).top_down(self.top_down).complete(self.complete).examples(self.examples);
        checker = checker.brief(self.brief).timelines(self.timelines);
        checker = checker.deny_vacuous(self.deny_vacuous).deny_warnings(self.deny_warnings);
        checker = given(given(checker, &self.only, Checker::property), &self.roots, Checker::root);
        checker = given(given(checker, self.budget, Checker::budget), self.threads, Checker::threads);
        Ok(given(checker, self.shard.as_deref().map(str::parse).transpose()?, Checker::shard))
    }

    fn reader(&self) -> Result<Reader> {
        let mut reader = Reader::new().each_record(self.each_record).skip_broken(self.skip_broken);
        reader = given(given(reader, &self.time, Reader::time), &self.r#type, Reader::type_field);
        reader = given(given(reader, &self.split, Reader::split), &self.records, Reader::records);
        self.dates.iter().try_fold(given(reader, &self.encoding, Reader::encoding), |reader, form| reader.dates(form))
    }

    fn simulator<'s>(&self, model: &'s tracecheck::Spec) -> Result<Simulator<'s>> {
        Ok(given(Simulator::without(model, &self.without)?, self.max_atoms, Simulator::max_atoms))
    }
}

/// Properties, and how to check them.
#[pyclass(frozen)]
pub struct Check {
    spec: Py<Spec>,
    settings: Settings,
}

impl Check {
    fn run<T>(&self, watch: &Watch, work: impl FnOnce(Checker<'_>) -> Result<T>) -> Result<T> {
        let advance = |done: u64, total: u64| watch.advance(done, total);
        work(self.settings.checker(&self.spec.get().0)?.interrupt(&watch.interrupt).progress(&advance))
    }
}

#[pymethods]
impl Check {
    #[new]
    fn new(spec: Py<Spec>, settings: Settings) -> Check {
        Check { spec, settings }
    }

    /// Whether each of these fields of a log may be read.
    fn reads(&self, py: Python<'_>, fields: Vec<String>) -> PyResult<Vec<bool>> {
        let reader = self.settings.reader().map_err(exception)?;
        let each = |checker: Checker<'_>| fields.iter().map(|field| checker.reads(field, &reader)).collect();
        patiently(py, None, |watch| self.run(watch, each))
    }

    fn verify(
        &self,
        py: Python<'_>,
        inputs: Vec<PyRefMut<'_, Input>>,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let inputs = Input::take_all(inputs)?;
        let check = |checker: Checker<'_>| checker.check_inputs(inputs, &self.settings.reader()?);
        patiently(py, progress, |watch| self.run(watch, check)).map(Report)
    }

    /// The matches as JSON, and as a table.
    fn find(
        &self,
        py: Python<'_>,
        inputs: Vec<PyRefMut<'_, Input>>,
        query: &str,
        limit: Option<usize>,
    ) -> PyResult<(String, String)> {
        let inputs = Input::take_all(inputs)?;
        let find = |checker: Checker<'_>| checker.find_in_inputs(query, limit, inputs, &self.settings.reader()?);
        let matches = patiently(py, None, |watch| self.run(watch, find))?;
        tracecheck::Error::unless_empty(matches.errors.clone()).map_err(exception)?;
        py.detach(|| Ok((serde_json::to_string(&matches).map_err(bad_json)?, matches.to_string())))
    }

    fn explore(
        &self,
        py: Python<'_>,
        model: &Spec,
        first: u64,
        end: u64,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let explore = |checker: Checker<'_>| checker.explore(&self.settings.simulator(&model.0)?, first..end);
        patiently(py, progress, |watch| self.run(watch, explore)).map(Report)
    }
}

#[pyfunction]
pub fn simulate(py: Python<'_>, model: &Spec, settings: &Bound<'_, PyAny>, seed: u64) -> PyResult<Trace> {
    let settings: Settings = settings.extract()?;
    patiently(py, None, |watch| settings.simulator(&model.0)?.interrupt(&watch.interrupt).run(seed)).map(Trace)
}
