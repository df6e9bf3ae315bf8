//! The project file, which names sample traces.

use crate::error::{Code, Diagnostic, Error, Place, Result};
use crate::spec::resolved;
use crate::text;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const NAME: &str = "tracecheck.json";

/// Its paths are relative to its folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Project {
    #[serde(skip)]
    folder: PathBuf,
    /// For all the files in the folder and below it.
    trace: Option<PathBuf>,
    /// For single files, with all that they import.
    traces: BTreeMap<PathBuf, PathBuf>,
}

impl Project {
    /// That of the nearest folder which has one, from that of the file upwards.
    pub fn of(file: &Path) -> Result<Project> {
        let Some(folder) = file.ancestors().skip(1).find(|folder| folder.join(NAME).is_file()) else {
            return Ok(Project::default());
        };
        let (path, hint) = (folder.join(NAME), r#"write it as {"trace": "runs/story.jsonl"}"#);
        let name = path.display().to_string();
        let text = text::read_source(&path).map_err(|cause| Error::io(&name, &cause))?;
        let project: Project = serde_json::from_str(&text).map_err(|cause| {
            Diagnostic::new(Code::Usage, cause.to_string()).at(Place::line(&name, cause.line() as u64)).hint(hint)
        })?;
        Ok(Project { folder: folder.into(), ..project })
    }

    /// Where one may lie that counts for the file.
    pub fn places(file: &Path) -> impl Iterator<Item = PathBuf> {
        file.ancestors().skip(1).map(|folder| folder.join(NAME))
    }

    /// The sample that is named for just this file.
    pub fn sample_for(&self, file: &Path) -> Option<PathBuf> {
        let named = self.traces.iter().find(|(own, _)| resolved(&self.folder.join(own)) == file);
        named.map(|(_, trace)| self.folder.join(trace))
    }

    pub fn common_sample(&self) -> Option<PathBuf> {
        self.trace.as_ref().map(|trace| self.folder.join(trace))
    }
}
