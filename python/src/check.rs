//! Checking, sifting and simulating.

use crate::coverage::Coverage;
use crate::inputs::{Input, Trace};
use crate::report::Report;
use crate::settings::Settings;
use crate::spec::Spec;
use crate::work::{Watch, bad_json, exception, patiently};
use pyo3::prelude::*;
use tracecheck::{Checker, Expected, Result};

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
    fn new(spec: Py<Spec>, #[pyo3(from_py_with = Settings::from_python)] settings: Settings) -> Check {
        Check { spec, settings }
    }

    /// Whether each of these fields of a log may be read. With `unstated`, it may be one of several frames that no `read`
    /// statement is about, whose time is found as if there were none.
    fn reads(&self, py: Python<'_>, fields: Vec<String>, unstated: bool) -> PyResult<Vec<bool>> {
        let reader = self.settings.reader().map_err(exception)?;
        let each = |checker: Checker<'_>| {
            let blank = tracecheck::Spec::parse("property Any: true")?;
            let plain = Checker::new(&blank);
            let reads = |field: &String| Ok(checker.reads(field, &reader)? || unstated && plain.reads(field, &reader)?);
            fields.iter().map(reads).collect()
        };
        patiently(py, None, |watch| self.run(watch, each))
    }

    /// Whether a property or the query, a `read` statement or an option names this field.
    #[pyo3(signature = (field, query=None))]
    fn names(&self, py: Python<'_>, field: &str, query: Option<&str>) -> PyResult<bool> {
        patiently(py, None, |watch| self.run(watch, |checker| checker.names(field, query, &self.settings.reader()?)))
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

    /// `lists` and `sorts` have what is expected, each perhaps with its variable.
    fn coverage(
        &self,
        py: Python<'_>,
        inputs: Vec<PyRefMut<'_, Input>>,
        pattern: &str,
        lists: Vec<(Option<String>, Vec<String>)>,
        sorts: Vec<(Option<String>, String)>,
        min_share: Option<f64>,
    ) -> PyResult<Coverage> {
        let inputs = Input::take_all(inputs)?;
        let mut expected = min_share.into_iter().fold(Expected::new(), Expected::at_least);
        expected = lists.into_iter().fold(expected, |all, (variable, values)| all.values(variable.as_deref(), values));
        expected = sorts.into_iter().fold(expected, |all, (variable, sort)| all.sort(variable.as_deref(), sort));
        let cover = |checker: Checker<'_>| checker.coverage(pattern, &expected, inputs, &self.settings.reader()?);
        let coverage = patiently(py, None, |watch| self.run(watch, cover))?;
        tracecheck::Error::unless_empty(coverage.errors.clone()).map_err(exception)?;
        Ok(Coverage(coverage))
    }

    fn explore(
        &self,
        py: Python<'_>,
        model: &Spec,
        first: u64,
        end: u64,
        sweep: Vec<(String, Vec<String>)>,
        progress: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Report> {
        let explore = |checker: Checker<'_>| checker.sweep(&self.settings.simulator(&model.0)?, first..end, sweep);
        patiently(py, progress, |watch| self.run(watch, explore)).map(Report)
    }
}

#[pyfunction]
pub fn simulate(py: Python<'_>, model: &Spec, settings: &Bound<'_, PyAny>, seed: u64) -> PyResult<Trace> {
    let settings = Settings::from_python(settings)?;
    patiently(py, None, |watch| settings.simulator(&model.0)?.interrupt(&watch.interrupt).run(seed)).map(Trace)
}
