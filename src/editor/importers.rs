//! Finds the files that import a file, since it may use their declarations and they may use its own.

use crate::spec::{Unsaved, resolved};
use crate::syntax::SyntaxTree;
use crate::syntax::ast::Statement;
use crate::text;
use indexmap::IndexSet;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A larger `.ttl` file is taken for a dump of RDF.
const LARGEST_IMPORTER: u64 = 4 << 20;

/// Of the candidates and the unsaved files, those that lead to the file by imports and that none of them imports, in the order of
/// their paths. That is the file itself, if none imports it.
pub(super) fn main_files(file: &Path, candidates: impl Iterator<Item = PathBuf>, unsaved: &Unsaved) -> Vec<PathBuf> {
    let candidates: BTreeSet<PathBuf> = candidates.map(|path| resolved(&path)).chain(unsaved.keys().cloned()).collect();
    let imports: Vec<(&Path, Vec<PathBuf>)> =
        candidates.iter().map(|path| (path.as_path(), imports_of(path, unsaved))).collect();
    let (mut reached, mut mains) = (IndexSet::from([file]), Vec::new());
    let mut position = 0;
    while let Some(&imported) = reached.get_index(position) {
        let importers = imports.iter().filter(|(_, own)| own.iter().any(|own| own == imported));
        let importers: Vec<&Path> = importers.map(|(path, _)| *path).collect();
        mains.extend(importers.is_empty().then(|| imported.to_owned()));
        reached.extend(importers);
        position += 1;
    }
    // Where files import each other, any of them leads to the rest.
    if mains.is_empty() {
        mains.extend(reached.last().map(PathBuf::from));
    }
    mains.sort();
    mains
}

fn imports_of(path: &Path, unsaved: &Unsaved) -> Vec<PathBuf> {
    let saved = || text::read_text(path, LARGEST_IMPORTER).unwrap_or_default().into();
    let text = unsaved.get(path).cloned().unwrap_or_else(saved);
    // Most files end their imports early, and the rest need not be parsed.
    let Some(last) = text.rfind("import") else { return Vec::new() };
    let end = text[last..].match_indices('\n').nth(1).map_or(text.len(), |(at, _)| last + at);
    let tree = SyntaxTree::parse(0, &text[..end]);
    let target = |statement: &Statement| match statement {
        Statement::Import(name) => Some(resolved(&path.parent()?.join(&name.text))),
        _ => None,
    };
    tree.statements().filter_map(target).collect()
}
