//! The values that a pattern takes.

use crate::work::{exception, rendered};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass(frozen, module = "tracecheck._native")]
pub struct Coverage(pub tracecheck::Coverage);

#[pymethods]
impl Coverage {
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Coverage> {
        tracecheck::Coverage::load(path).map(Coverage).map_err(exception)
    }

    #[staticmethod]
    fn merge(shards: Vec<PyRef<'_, Coverage>>) -> PyResult<Coverage> {
        tracecheck::Coverage::merge(shards.iter().map(|shard| shard.0.clone())).map(Coverage).map_err(exception)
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
