//! A main file with its imports and its sample, and one of its files seen as a part of it.

use super::project::Project;
use super::sample::{Sample, Samples, Version, files_of, version};
use crate::error::{Diagnostic, Result};
use crate::spec::{Analysis, Reference, Symbol};
use crate::syntax::{Entry, Span, SyntaxTree};
use crate::{Checker, Interrupt, Report, Simulator};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(super) struct Program {
    pub analysis: Analysis,
    /// The resolved path of each source.
    pub paths: Vec<PathBuf>,
    /// An error if the project file has one.
    pub sample_path: Result<Option<PathBuf>>,
    pub samples: Arc<Samples>,
    pub interrupt: Interrupt,
    pub trial: OnceLock<Trial>,
    /// Those of its files on the disk, when the trial began.
    pub versions: OnceLock<Vec<Version>>,
}

/// What takes too long to find out between two keys.
#[derive(Debug, Default)]
pub(super) struct Trial {
    /// That of the sample, if there is one and it could be checked.
    pub report: Option<Report>,
    pub errors: Vec<Diagnostic>,
}

impl Program {
    pub fn sample(&self) -> Result<Option<Arc<Sample>>> {
        let wanted = self.sample_path.clone()?.zip(self.analysis.spec.as_ref());
        wanted.map(|(path, spec)| self.samples.get(&path, spec)).transpose()
    }

    /// Whether a file that the trial rests on has changed since.
    pub fn is_outdated(&self) -> bool {
        self.versions.get().is_some_and(|versions| *versions != self.versions_now())
    }

    fn versions_now(&self) -> Vec<Version> {
        let sample = self.sample_path.iter().flatten().zip(&self.analysis.spec);
        let files = self.paths.iter().cloned().chain(Project::places(&self.paths[0]));
        files.chain(sample.flat_map(|(path, spec)| files_of(path, spec))).map(|file| version(&file)).collect()
    }

    /// Waits for it. Once the interrupt is raised, it is of no use.
    pub fn trial(&self) -> &Trial {
        self.trial.get_or_init(|| {
            self.versions.get_or_init(|| self.versions_now());
            let Some(spec) = &self.analysis.spec else { return Trial::default() };
            let is_model = self.analysis.faults.is_empty() && spec.is_one_model();
            let mut errors = is_model.then(|| Simulator::new(spec).err()).flatten().map_or(Vec::new(), |error| error.0);
            let checker = Checker::new(spec).threads(1).examples(1).brief(true).interrupt(&self.interrupt);
            let check = |sample: Option<Arc<Sample>>| {
                sample.filter(|_| !spec.properties.is_empty()).map(|sample| checker.check(&sample.traces)).transpose()
            };
            let report = self.sample().and_then(check).unwrap_or_else(|error| {
                errors.extend(error.0);
                None
            });
            errors.extend(report.iter().flat_map(|report| report.errors.clone()));
            Trial { report, errors }
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct View {
    pub(super) program: Arc<Program>,
    pub(super) file: u32,
}

impl View {
    pub fn text(&self) -> &str {
        self.analysis().sources.file_text(self.file)
    }

    pub fn tree(&self) -> &SyntaxTree {
        &self.analysis().trees[self.file as usize]
    }

    pub(super) fn analysis(&self) -> &Analysis {
        &self.program.analysis
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range.start, range.end)
    }

    /// The name that the cursor is in, or just after.
    pub(super) fn reference_at(&self, offset: usize) -> Option<&Reference> {
        let own = self.analysis().references_in(self.span(0..offset + 1));
        own.last().filter(|reference| offset <= reference.span.end as usize)
    }

    pub(super) fn declarations<'v>(&'v self, symbol: &'v Symbol) -> impl Iterator<Item = Span> + 'v {
        let all = self.analysis().references.iter();
        all.filter(move |one| one.is_declaration && one.symbol == *symbol).map(|one| one.span)
    }

    /// The statement that the span lies in, of any file of the program.
    pub(super) fn entry_of(&self, span: Span) -> Option<&Entry> {
        let entries = &self.analysis().trees[span.file as usize].entries;
        entries.get(entries.partition_point(|entry| entry.span.end < span.end)).filter(|entry| entry.span.covers(span))
    }

    /// The files that an import of this one leads to, each with the place of that import.
    pub(super) fn imported(&self) -> Vec<(u32, Span)> {
        let imports_of = |file: u32| self.analysis().imports.iter().filter(move |(span, _)| span.file == file);
        let mut found: Vec<(u32, Span)> = imports_of(self.file).map(|(span, file)| (*file, *span)).collect();
        let mut position = 0;
        while let Some(&(file, origin)) = found.get(position) {
            for (_, further) in imports_of(file) {
                if found.iter().all(|(known, _)| known != further) {
                    found.push((*further, origin));
                }
            }
            position += 1;
        }
        found
    }
}
