//! Reports.

use crate::work::{bad_json, exception, patiently};
use pyo3::prelude::*;
use std::path::PathBuf;
use tracecheck::{Baseline, Format};

#[pyclass(frozen)]
pub struct Report(pub tracecheck::Report);

#[pymethods]
impl Report {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Report> {
        patiently(py, None, |_| tracecheck::Report::load(path)).map(Report)
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, json: &str) -> PyResult<Report> {
        patiently(py, None, |_| tracecheck::Report::from_json(json)).map(Report)
    }

    #[staticmethod]
    fn merge(py: Python<'_>, shards: Vec<Py<Report>>) -> PyResult<Report> {
        patiently(py, None, |_| tracecheck::Report::merge(shards.iter().map(|shard| shard.get().0.clone()))).map(Report)
    }

    fn save_baseline(&self, path: PathBuf) -> PyResult<()> {
        self.0.to_baseline().and_then(|baseline| baseline.save(path)).map_err(exception)
    }

    fn passed(&self) -> bool {
        self.0.passed()
    }

    fn verdict(&self) -> String {
        self.0.verdict().to_string()
    }

    /// Raises the report's errors, if it has any.
    fn raise_errors(&self) -> PyResult<()> {
        tracecheck::Error::unless_empty(self.0.errors.clone()).map_err(exception)
    }

    /// As a JSON array of diagnostics.
    fn denials(&self) -> PyResult<String> {
        serde_json::to_string(&self.0.denials()).map_err(bad_json)
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let (format, mut bytes) = (format.parse::<Format>().map_err(exception)?, Vec::new());
        py.detach(|| self.0.write(format, &mut bytes))?;
        Ok(String::from_utf8(bytes)?)
    }

    fn save(&self, py: Python<'_>, format: &str, path: PathBuf) -> PyResult<()> {
        patiently(py, None, |_| self.0.save(format.parse()?, path))
    }
}

/// The JSON of the baseline in a file, or of an empty one.
#[pyfunction]
pub fn read_baseline(path: Option<PathBuf>) -> PyResult<String> {
    let baseline = path.map(Baseline::load).transpose().map_err(exception)?;
    serde_json::to_string(&baseline.unwrap_or_default()).map_err(bad_json)
}
