//! Sample traces, which are read once and kept until their files or their `read` statements change.

use super::contents::Contents;
use crate::error::Result;
use crate::read::{RunName, files_read};
use crate::{Reader, Spec, Trace};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

const MOST_KEPT: usize = 4;

#[derive(Debug)]
pub(super) struct Sample {
    pub traces: Vec<Trace>,
    pub contents: Contents,
}

/// What tells one content of a file from the next. `None` if there is no such file.
pub(super) type Version = Option<(SystemTime, u64)>;

pub(super) fn version(file: &Path) -> Version {
    file.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

pub(super) fn files_of(sample: &Path, spec: &Spec) -> Vec<PathBuf> {
    let file = RunName::of(sample).map_or_else(|| sample.into(), |name| name.file);
    files_read(&[file], &spec.read_statements)
}

/// All that a reading depends on.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    path: PathBuf,
    statements: String,
    versions: Vec<Version>,
}

type Reading = Arc<OnceLock<Result<Arc<Sample>>>>;

/// The one that was used last comes last.
#[derive(Debug, Default)]
pub(super) struct Samples(Mutex<IndexMap<Key, Reading>>);

impl Samples {
    /// Waits if another thread is reading the same.
    pub fn get(&self, path: &Path, spec: &Spec) -> Result<Arc<Sample>> {
        let versions = files_of(path, spec).iter().map(|file| version(file)).collect();
        let key = Key { path: path.into(), statements: format!("{:?}", spec.read_statements), versions };
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let reading = kept.shift_remove(&key).unwrap_or_default();
        kept.retain(|other, _| (&other.path, &other.statements) != (&key.path, &key.statements));
        if kept.len() == MOST_KEPT {
            kept.shift_remove_index(0);
        }
        kept.insert(key, reading.clone());
        drop(kept);
        let read = || {
            let traces = Reader::new().threads(1).for_spec(spec).read(path)?;
            Ok(Arc::new(Sample { contents: Contents::of(&traces), traces }))
        };
        reading.get_or_init(read).clone()
    }
}
