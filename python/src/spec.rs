//! Properties and models.

use crate::inputs::Trace;
use crate::work::{bad_json, patiently};
use pyo3::prelude::*;
use std::path::PathBuf;
use tracecheck::Excerpt;

/// A `.ttl` file with its imports: properties, a model, or both.
#[pyclass(frozen, module = "tracecheck")]
pub struct Spec(pub tracecheck::Spec);

#[pymethods]
impl Spec {
    /// Reads a file and those that it imports.
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Spec> {
        patiently(py, None, |_| tracecheck::Spec::load(path)).map(Spec)
    }

    /// Reads a text. Its imports are relative to the current folder.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> PyResult<Spec> {
        patiently(py, None, |_| tracecheck::Spec::parse(text)).map(Spec)
    }

    /// The names of the properties, in the order of the file.
    #[getter]
    fn properties(&self) -> Vec<&str> {
        self.0.properties().collect()
    }

    /// The names of the constants.
    #[getter]
    fn constants(&self) -> Vec<&str> {
        self.0.constants().collect()
    }

    /// The same spec with another value for a constant, written as in a `.ttl` file.
    fn with_constant(&self, py: Python<'_>, name: &str, value: &str) -> PyResult<Spec> {
        patiently(py, None, |_| self.0.with_constant(name, value)).map(Spec)
    }

    /// The storyline of a trace, told by the `narrate` templates: a time and a sentence for each fact, or for each that
    /// matches one of the patterns and begins between two times.
    #[pyo3(signature = (trace, *patterns, since=None, until=None))]
    fn narrate(
        &self,
        trace: &Bound<'_, Trace>,
        patterns: Vec<String>,
        since: Option<&Bound<'_, PyAny>>,
        until: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Vec<(String, String)>> {
        let mut excerpt = patterns.into_iter().fold(Excerpt::new(), Excerpt::pattern);
        excerpt = until.into_iter().fold(since.into_iter().fold(excerpt, Excerpt::since), Excerpt::until);
        let own = &trace.get().0;
        let story = patiently(trace.py(), None, |_| self.0.narrate_excerpt(own, &excerpt))?;
        Ok(story.into_iter().map(|line| (line.time, line.text)).collect())
    }

    #[staticmethod]
    fn _from_json(py: Python<'_>, json: &str) -> PyResult<Spec> {
        patiently(py, None, |_| Ok(serde_json::from_str(json)))?.map(Spec).map_err(bad_json)
    }

    /// A pickle has the texts of all the files, so that a worker needs none of them.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Spec>().getattr("_from_json")?, (serde_json::to_string(&self.0).map_err(bad_json)?,)))
    }

    fn __repr__(&self) -> String {
        format!("<Spec of {} properties>", self.0.properties().count())
    }
}
