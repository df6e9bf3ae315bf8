//! Reads a file and those that it imports.

use crate::error::{Code, Diagnostic, Error, Result};
use crate::leadsto::{Language, Run};
use crate::syntax::ast::{Name, Statement};
use crate::syntax::{self, Entry, Fault, Sources, Span, SyntaxTree};
use crate::text;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::{DirEntry, WalkDir};

const MAX_IMPORT_DEPTH: usize = 64;

/// Texts that stand in for the files at these [`resolved`] paths.
pub(crate) type Unsaved = HashMap<PathBuf, Arc<str>>;

/// The statements of all files, each file once, an imported file's at the place of its import.
#[derive(Debug, Default)]
pub(crate) struct Loader {
    pub sources: Sources,
    pub statements: Vec<Statement>,
    pub faults: Vec<Fault>,
    pub foreign: Foreign,
    /// How many of the sources are files. They come before any phrase.
    pub files: u32,
    /// The texts that imports come from, if not from the disk. Each is taken out when it is first imported.
    bundled: Option<HashMap<String, String>>,
    unsaved: Unsaved,
    /// For each file that has been loaded: its tree, and by its resolved path its number.
    pub trees: Vec<SyntaxTree>,
    seen: HashMap<PathBuf, u32>,
    /// Where each import names its file, and that file.
    pub imports: Vec<(Span, u32)>,
    depth: usize,
}

/// What the LEADSTO and TTL Checker files among the sources have beside their statements.
#[derive(Clone, Debug, Default)]
pub(crate) struct Foreign {
    pub warnings: Vec<Fault>,
    /// The constants of a model that is the main file, and the values that some have been given.
    pub constants: Vec<String>,
    pub settings: Vec<(String, String)>,
    pub runs: Vec<Run>,
}

impl Loader {
    pub fn resume(sources: Sources, files: u32, statements: Vec<Statement>, foreign: Foreign) -> Loader {
        Loader { sources, files, statements, foreign, ..Loader::default() }
    }

    pub fn with_unsaved(unsaved: Unsaved) -> Loader {
        Loader { unsaved, ..Loader::default() }
    }

    /// Loads a main file and its imports, by the names that they had, without reading the disk.
    pub fn of_texts(name: String, text: String, imports: HashMap<String, String>) -> Result<Loader> {
        let mut loader = Loader { bundled: Some(imports), ..Loader::default() };
        let path = PathBuf::from(&name);
        loader.text(name, text, folder_of(&path));
        match loader.bundled.take().and_then(|left| left.into_keys().min()) {
            Some(left) => {
                Err(Diagnostic::new(Code::Import, "this file came with the properties, and they do not import it")
                    .in_file(&left)
                    .into())
            }
            None => Ok(loader),
        }
    }

    /// Reads a formula or value that is given apart from any file.
    pub fn phrase(&mut self, source: &str, text: &str) -> Result<syntax::ast::Expr> {
        let file = self.sources.add(format!("<{source}>"), text.into());
        syntax::parse_phrase(file, text).map_err(|fault| self.sources.diagnostic(fault).into())
    }

    /// Gives its number, unless it is a bundled file that has been loaded before.
    pub fn file(&mut self, path: &Path) -> Result<Option<u32>> {
        let (name, number) = (path.display().to_string(), self.trees.len() as u32);
        let text = match &mut self.bundled {
            Some(texts) => texts.remove(&name),
            None => {
                let identity = resolved(path);
                if let Some(earlier) = self.seen.get(&identity) {
                    return Ok(Some(*earlier));
                }
                let text =
                    self.unsaved.get(&identity).map_or_else(|| text::read_source(path), |text| Ok(text.to_string()));
                let text = text.map_err(|cause| Error::io(&name, &cause))?;
                self.seen.insert(identity, number);
                Some(text)
            }
        };
        Ok(text.map(|text| self.text(name, text, folder_of(path))).map(|()| number))
    }

    /// Imports are looked for in `folder`.
    pub fn text(&mut self, name: String, text: String, folder: &Path) {
        let file = self.sources.add(name, text);
        self.files = file + 1;
        if let Some(language) = Language::of_file(self.sources.name(file)) {
            let translation = language.translate(file, self.sources.file_text(file), &self.foreign.settings);
            let span = Span::new(file, 0, self.sources.file_text(file).len());
            let whole = Entry { span, tokens: Vec::new(), statements: Ok(translation.statements.clone()) };
            self.trees.push(SyntaxTree { entries: vec![whole], comments: Vec::new() });
            self.statements.extend(translation.statements);
            self.faults.extend(translation.faults);
            self.foreign
                .warnings
                .extend(translation.warnings.into_iter().map(|warning| Fault { code: Code::Skipped, ..warning }));
            self.foreign.constants.extend(translation.constants.into_iter().filter(|_| file == 0));
            return self.foreign.runs.extend(translation.runs);
        }
        let tree = SyntaxTree::parse(file, self.sources.file_text(file));
        let statements: Vec<Statement> = tree.statements().cloned().collect();
        self.faults.extend(tree.faults().cloned());
        self.trees.push(tree);
        for statement in statements {
            if let Statement::Import(path) = statement {
                self.import(&path, folder);
            } else {
                self.statements.push(statement);
            }
        }
    }

    fn import(&mut self, path: &Name, folder: &Path) {
        if self.depth == MAX_IMPORT_DEPTH {
            return self.faults.push(Fault::new(
                Code::Limit,
                path.span,
                format!("imports are nested more than {MAX_IMPORT_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let imported = self.file(&folder.join(&path.text));
        self.imports.extend(imported.iter().flatten().map(|file| (path.span, *file)));
        if let Err(Error(causes)) = imported {
            let fault = |cause: &crate::Diagnostic| {
                Fault::new(Code::Import, path.span, format!("cannot import this file: {}", cause.message))
            };
            self.faults
                .extend(causes.iter().map(|cause| fault(cause).hint("the path is relative to the importing file")));
        }
        self.depth -= 1;
    }
}

/// The one path of a file, through whichever links it is reached. The file need not exist yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.into())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The `.ttl` files in a folder, down to this depth, but for those of hidden folders and of builds.
pub(crate) fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let entries =
        WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter().filter_entry(is_wanted).flatten();
    let paths = entries.map(DirEntry::into_path).filter(|path| path.extension().is_some_and(|end| end == "ttl"));
    paths.filter(|path| path.is_file())
}
