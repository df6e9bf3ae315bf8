//! The files that a list of paths stands for.

use super::format::Format;
use crate::error::{Diagnostic, Error, Result};
use std::path::{Path, PathBuf};

/// The extensions, beside those that name a format, of files in a folder that are taken for traces.
const LOG_EXTENSIONS: &[&str] = &["log", "json"];

/// Each file once, those of a folder in the order of their names. The second list has the files that were passed over.
pub(crate) fn expand(paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let (mut files, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            walk(path, &mut files, &mut others)?
        } else {
            files.push(path.clone())
        }
        if files.len() == before {
            return Err(Diagnostic::new("this folder holds no trace").in_file(&path.display().to_string()).into());
        }
    }
    if paths.len() > 1 {
        let mut seen = std::collections::HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
    }
    Ok((files, others))
}

/// Links to folders are not followed, since they may lead in a circle.
fn walk(folder: &Path, files: &mut Vec<PathBuf>, others: &mut Vec<PathBuf>) -> Result<()> {
    let entries = std::fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))).collect()
    });
    let mut entries: Vec<(PathBuf, std::fs::FileType)> =
        entries.map_err(|cause| Error::io(&folder.display().to_string(), &cause))?;
    entries.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    for (path, kind) in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        match () {
            () if name.starts_with('.') || matches!(extension, "ttl" | "md") => {}
            () if kind.is_dir() => walk(&path, files, others)?,
            () if Format::of_name(&name).is_some() || LOG_EXTENSIONS.contains(&extension) => files.push(path),
            () => others.push(path),
        }
    }
    Ok(())
}
