//! From `tracecheck._options.Settings` to the library's options, by way of JSON.

use crate::work::bad_json;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tracecheck::{Baseline, Checker, Options, Reader, ReaderOptions, Result, Simulator, Spec};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(flatten)]
    checking: Options,
    #[serde(flatten)]
    reading: ReaderOptions,
    threads: Option<usize>,
    shard: Option<String>,
    without: Vec<String>,
    max_atoms: Option<usize>,
    /// Its JSON, so that a worker needs no file.
    baseline: Option<String>,
    confidence: Option<f64>,
    /// Must stay empty, so that an option that only Python knows is an error and is not ignored.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Settings {
    /// Raises a `TypeError` that names the first field whose value is of the wrong kind.
    pub fn from_python(settings: &Bound<'_, PyAny>) -> PyResult<Settings> {
        let mut members = Map::new();
        for (field, value) in settings.getattr("__dict__")?.cast_into::<PyDict>()? {
            let field: String = field.extract()?;
            // In Python, `properties` is the file of properties.
            let member = if field == "only" { "properties" } else { &field };
            let value = to_json(member, &value).map_err(|cause| {
                let error = PyTypeError::new_err(format!("failed to extract field Settings.{field}"));
                error.set_cause(settings.py(), Some(cause));
                error
            })?;
            members.insert(member.into(), value);
        }
        serde_json::from_value(members.into()).map_err(bad_json)
    }

    pub fn checker<'s>(&self, spec: &'s Spec) -> Result<Checker<'s>> {
        let mut checker = Checker::new(spec).options(self.checking.clone());
        if let Some(threads) = self.threads {
            checker = checker.threads(threads);
        }
        if let Some(shard) = &self.shard {
            checker = checker.shard(shard.parse()?);
        }
        if let Some(baseline) = &self.baseline {
            checker = checker.baseline(Baseline::from_json(baseline)?);
        }
        Ok(self.confidence.into_iter().fold(checker, Checker::until_sure))
    }

    pub fn reader(&self) -> Result<Reader> {
        Reader::new().options(self.reading.clone())
    }

    pub fn simulator<'s>(&self, model: &'s Spec) -> Result<Simulator<'s>> {
        let mut simulator = Simulator::without(model, &self.without)?;
        if let Some(atoms) = self.max_atoms {
            simulator = simulator.max_atoms(atoms);
        }
        Ok(simulator)
    }
}

/// Converts a value to the kind that the member takes. `json.dumps` would not do: it refuses NumPy's numbers and truth
/// values, and serde's errors do not say which member is at fault.
fn to_json(member: &str, value: &Bound<'_, PyAny>) -> PyResult<Value> {
    if value.is_none() && accepts(member, Value::Null) {
        Ok(Value::Null)
    } else if accepts(member, json!(true)) {
        value.extract::<bool>().map(Value::from)
    } else if accepts(member, json!(0.5)) {
        value.extract::<f64>().map(Value::from)
    } else if accepts(member, json!(1)) {
        value.extract::<u64>().map(Value::from)
    } else if accepts(member, json!("")) {
        value.extract::<String>().map(Value::from)
    } else if accepts(member, json!([""])) {
        value.extract::<Vec<String>>().map(Value::from)
    } else {
        Err(PyTypeError::new_err("the library has no such option, or none of a kind that can be converted"))
    }
}

fn accepts(member: &str, sample: Value) -> bool {
    serde_json::from_value::<Settings>(json!({ member: sample })).is_ok_and(|settings| settings.unknown.is_empty())
}
