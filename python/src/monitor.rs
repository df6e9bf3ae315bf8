//! Checking a story while it runs.

use crate::report::Report;
use crate::settings::Settings;
use crate::spec::Spec;
use crate::work::{bad_json, patiently};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tracecheck::{Result, Violation};

/// The violations as a JSON array, and the text of each.
type Found = (String, Vec<String>);

#[pyclass]
pub struct Monitor(std::sync::Mutex<Option<tracecheck::Monitor>>);

fn found(violations: &[Violation]) -> PyResult<Found> {
    Ok((serde_json::to_string(violations).map_err(bad_json)?, violations.iter().map(Violation::to_string).collect()))
}

fn finished() -> PyErr {
    PyValueError::new_err("this monitor has finished")
}

impl Monitor {
    fn slot(&mut self) -> PyResult<&mut Option<tracecheck::Monitor>> {
        self.0.get_mut().map_err(|_| finished())
    }

    fn ask(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce(&mut tracecheck::Monitor) -> Result<Vec<Violation>> + Send,
    ) -> PyResult<Found> {
        let monitor = self.slot()?.as_mut().ok_or_else(finished)?;
        found(&patiently(py, None, |_| work(monitor))?)
    }
}

#[pymethods]
impl Monitor {
    #[new]
    fn new(
        py: Python<'_>,
        spec: &Spec,
        #[pyo3(from_py_with = Settings::from_python)] settings: Settings,
        name: &str,
        lateness: f64,
    ) -> PyResult<Monitor> {
        let start = |_: &_| settings.checker(&spec.0)?.lateness(lateness).monitor(name, &settings.reader()?);
        patiently(py, None, start).map(|monitor| Monitor(Some(monitor).into()))
    }

    fn feed(&mut self, py: Python<'_>, bytes: &[u8]) -> PyResult<Found> {
        self.ask(py, |monitor| monitor.feed(bytes))
    }

    fn end_step(&mut self, py: Python<'_>) -> PyResult<Found> {
        self.ask(py, tracecheck::Monitor::end_step)
    }

    fn catch_up(&mut self, py: Python<'_>) -> PyResult<Found> {
        self.ask(py, tracecheck::Monitor::catch_up)
    }

    fn pending(&mut self, py: Python<'_>) -> PyResult<Found> {
        self.ask(py, tracecheck::Monitor::pending)
    }

    /// As a JSON array of diagnostics.
    fn kept(&mut self) -> PyResult<String> {
        serde_json::to_string(self.slot()?.as_ref().ok_or_else(finished)?.kept()).map_err(bad_json)
    }

    fn finish(&mut self, py: Python<'_>, has_ended: bool) -> PyResult<(Found, Report)> {
        let monitor = self.slot()?.take().ok_or_else(finished)?;
        let (last, report) = patiently(py, None, |_| if has_ended { monitor.finish() } else { monitor.stop() })?;
        Ok((found(&last)?, Report(report)))
    }
}
