//! The files and the settings at one moment, with what has been worked out from them.

use super::importers::main_files;
use super::program::{Program, View};
use super::project::Project;
use super::sample::Samples;
use crate::Interrupt;
use crate::error::Result;
use crate::spec::{Analysis, Unsaved, files_in, resolved};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

type Loading = Arc<OnceLock<Result<Arc<Program>>>>;

#[derive(Debug, Default)]
pub(crate) struct Workspace {
    /// The texts of the open files.
    pub unsaved: Unsaved,
    /// The folders that the editor has open, resolved.
    pub folders: Vec<PathBuf>,
    /// The sample of the editor's settings, relative to the folder that a file is in.
    pub sample: Option<PathBuf>,
    /// Raised once this moment has passed.
    pub interrupt: Interrupt,
    samples: Arc<Samples>,
    /// By their main files.
    programs: Mutex<HashMap<PathBuf, Loading>>,
}

impl Workspace {
    /// The next moment. The work on this one stops.
    pub fn next(&self) -> Workspace {
        self.interrupt.raise();
        Workspace {
            unsaved: self.unsaved.clone(),
            folders: self.folders.clone(),
            sample: self.sample.clone(),
            samples: self.samples.clone(),
            ..Workspace::default()
        }
    }

    /// Whether something that has been checked has changed on the disk.
    pub fn is_outdated(&self) -> bool {
        let programs = Vec::from_iter(self.programs.lock().unwrap_or_else(PoisonError::into_inner).values().cloned());
        programs.iter().filter_map(|loading| loading.get()?.as_ref().ok()).any(|program| program.is_outdated())
    }

    /// The file as a part of a program that imports it, if one lies in its folder or above it; and else by itself.
    pub fn view(&self, file: &Path) -> Result<View> {
        let project = Project::of(file).unwrap_or_default();
        let mains = main_files(file, self.nearby(file), &self.unsaved);
        let named = [file].into_iter().chain(mains.iter().map(PathBuf::as_path));
        let main = named.clone().find(|main| project.sample_for(main).is_some()).or(named.clone().nth(1));
        match self.view_from(main.unwrap_or(file), file)? {
            Some(view) => Ok(view),
            None => Ok(View { program: self.program(file)?, file: 0 }),
        }
    }

    /// The file as a part of each program in the open folders that has it.
    pub(super) fn all_views(&self, file: &Path) -> Result<Vec<View>> {
        let everywhere = self.folders.iter().flat_map(|folder| files_in(folder, usize::MAX));
        let mains = main_files(file, self.nearby(file).chain(everywhere), &self.unsaved);
        mains.iter().filter_map(|main| self.view_from(main, file).transpose()).collect()
    }

    fn view_from(&self, main: &Path, file: &Path) -> Result<Option<View>> {
        let program = self.program(main)?;
        Ok(program.paths.iter().position(|own| own == file).map(|file| View { program, file: file as u32 }))
    }

    fn folder_of(&self, file: &Path) -> Option<&PathBuf> {
        self.folders.iter().filter(|folder| file.starts_with(folder)).max()
    }

    /// The files of its folder, and of those above it in the workspace.
    fn nearby<'w>(&'w self, file: &'w Path) -> impl Iterator<Item = PathBuf> + 'w {
        let top = self.folder_of(file).map(PathBuf::as_path).or(file.parent());
        let folders = file.ancestors().skip(1).filter(move |folder| top.is_some_and(|top| folder.starts_with(top)));
        folders.flat_map(|folder| files_in(folder, 1))
    }

    fn program(&self, main: &Path) -> Result<Arc<Program>> {
        let cell = self.programs.lock().unwrap_or_else(PoisonError::into_inner).entry(main.into()).or_default().clone();
        let load = || {
            let analysis = Analysis::of(main, self.unsaved.clone())?;
            Ok(Arc::new(Program {
                paths: analysis.sources.names().map(|name| resolved(name.as_ref())).collect(),
                analysis,
                sample_path: self.sample_for(main),
                samples: self.samples.clone(),
                interrupt: self.interrupt.clone(),
                trial: OnceLock::new(),
                versions: OnceLock::new(),
            }))
        };
        cell.get_or_init(load).clone()
    }

    fn sample_for(&self, main: &Path) -> Result<Option<PathBuf>> {
        let project = Project::of(main)?;
        let folder = self.folder_of(main).or(self.folders.first()).map(PathBuf::as_path).or(main.parent());
        let of_settings = || Some(folder?.join(self.sample.as_ref()?));
        Ok(project.sample_for(main).or_else(|| project.common_sample()).or_else(of_settings))
    }
}
