//! The files that a list of paths stands for, and which of them make one trace together.

use super::Job;
use super::format::extension;
use crate::error::{Diagnostic, Error, Result};
use crate::spec::{Layout, LogFormat};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Whether a name fits a pattern in which `*` matches anything.
fn fits(name: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('*');
    let (Some(mut rest), Some(last)) = (name.strip_prefix(pieces.next().unwrap_or_default()), pieces.next_back())
    else {
        return name == pattern;
    };
    pieces.all(|piece| rest.split_once(piece).map(|(_, after)| rest = after).is_some()) && rest.ends_with(last)
}

fn name_of(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// What a folder holds, in the order of the names, each with whether it is a folder itself.
pub(crate) fn entries(folder: &Path) -> Result<Vec<(PathBuf, bool)>> {
    let entries = std::fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?.is_dir())))).collect()
    });
    let mut entries: Vec<(PathBuf, bool)> =
        entries.map_err(|cause| Error::io(&folder.display().to_string(), &cause))?;
    entries.sort_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    Ok(entries)
}

impl Job<'_> {
    fn names_file(&self, path: &Path) -> bool {
        self.layouts.iter().flat_map(|layout| &layout.file).any(|pattern| fits(&name_of(path), pattern))
    }

    /// What is read in one go, each once: a log, or a folder if every layout names its file. The files of a folder come
    /// in the order of their names. The second list has those that were passed over.
    pub fn units(&self, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for path in paths {
            let before = files.len();
            if path.is_dir() {
                self.walk(path, &mut files, &mut others)?
            } else {
                files.push(path.clone())
            }
            if files.len() == before {
                return Err(Diagnostic::new("this folder holds no trace").in_file(&path.display().to_string()).into());
            }
        }
        if self.layouts.iter().all(|layout| layout.file.is_some()) {
            let unnamed = files.extract_if(.., |file| !self.names_file(file)).collect::<Vec<PathBuf>>();
            if let Some(given) =
                unnamed.iter().find(|file| paths.contains(file)).or(unnamed.first().filter(|_| files.is_empty()))
            {
                return Err(Diagnostic::new("no `read` statement names this file")
                    .in_file(&given.display().to_string())
                    .into());
            }
            others.extend(unnamed);
            files.iter_mut().for_each(|file| *file = folder_of(file).into());
        } else if files.len() > 1 {
            files.retain(|file| !self.names_file(file));
        }
        if paths.len() > 1 || self.layouts.iter().any(|layout| layout.file.is_some()) {
            let mut seen = HashSet::new();
            files.retain(|file| seen.insert(file.clone()));
        }
        Ok((files, others))
    }

    /// Links to folders are not followed, since they may lead in a circle.
    fn walk(&self, folder: &Path, files: &mut Vec<PathBuf>, others: &mut Vec<PathBuf>) -> Result<()> {
        let reads_text = self.layouts.iter().any(|layout| layout.pattern.is_some() || layout.format.is_some());
        for (path, is_folder) in entries(folder)? {
            let name = name_of(&path).into_owned();
            match extension(&name) {
                _ if name.starts_with('.') => {}
                _ if is_folder => self.walk(&path, files, others)?,
                "ttl" | "md" | "fm" | "lt" => {}
                known
                    if LogFormat::named(known).is_some()
                        || known == "log"
                        || known == "txt" && reads_text
                        || self.names_file(&path) =>
                {
                    files.push(path)
                }
                _ => others.push(path),
            }
        }
        Ok(())
    }
}

/// The files of a unit, each with the layouts that describe it.
pub(super) fn of_unit<'a>(unit: &Path, layouts: &'a [Layout]) -> Result<indexmap::IndexMap<PathBuf, Vec<&'a Layout>>> {
    let (folder, mut files) = (
        if unit.is_dir() { unit } else { unit.parent().unwrap_or(unit) },
        indexmap::IndexMap::<PathBuf, Vec<&Layout>>::new(),
    );
    for layout in layouts {
        let found = match &layout.file {
            None => vec![unit.into()],
            Some(name) if !name.contains('*') => vec![folder.join(name)],
            Some(pattern) => entries(folder_of(&folder.join("*")))?
                .into_iter()
                .map(|(path, _)| path)
                .filter(|path| fits(&name_of(path), pattern))
                .collect(),
        };
        if let (true, Some(pattern)) = (found.is_empty(), &layout.file) {
            return Err(Diagnostic::new(format!("no file here fits `{pattern}`"))
                .in_file(&folder.display().to_string())
                .into());
        }
        found.into_iter().for_each(|file| files.entry(file).or_default().push(layout));
    }
    Ok(files)
}

/// Every file that checking these paths would read.
pub(crate) fn files_read(paths: &[PathBuf], layouts: &[Layout]) -> Vec<PathBuf> {
    let layouts = if layouts.is_empty() { &[Layout::default()] } else { layouts };
    let (units, _) = Job { layouts, fields: &super::Fields::everything(), threads: 1, interrupt: &Default::default() }
        .units(paths)
        .unwrap_or_default();
    units
        .iter()
        .flat_map(|unit| of_unit(unit, layouts))
        .flat_map(|files| files.into_keys())
        .chain(paths.iter().cloned())
        .collect()
}
