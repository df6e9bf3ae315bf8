//! What changed between two reports.

use crate::report::Report;
use crate::work::{exception, rendered};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "tracecheck._native")]
pub struct Comparison(tracecheck::Comparison);

#[pymethods]
impl Comparison {
    #[new]
    fn new(old: &Report, new: &Report, beyond_noise: bool) -> PyResult<Comparison> {
        let comparison = tracecheck::Comparison::new(&old.0, &new.0).map_err(exception)?;
        Ok(Comparison(if beyond_noise { comparison.beyond_noise() } else { comparison }))
    }

    fn passed(&self) -> bool {
        self.0.passed()
    }

    fn render(&self, format: &str) -> PyResult<String> {
        rendered(format, |format, out| self.0.write(format, out))
    }

    fn save(&self, format: &str, path: PathBuf) -> PyResult<()> {
        format.parse().and_then(|format| self.0.save(format, path)).map_err(exception)
    }
}
