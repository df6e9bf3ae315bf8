//! Definitions, references and renaming, across imports.

use super::program::View;
use super::workspace::Workspace;
use crate::error::{Code, Diagnostic, Result};
use crate::spec::{BUILT_IN_SORTS, Reference, Symbol};
use crate::syntax::{Entry, Span, Token, is_special, looks_like_variable, tokens};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

/// By the path of each file: its text, and the starts and ends of some stretches of it.
#[derive(Debug, Default)]
pub(crate) struct Places(pub BTreeMap<PathBuf, (String, BTreeSet<(usize, usize)>)>);

impl Places {
    fn add(&mut self, view: &View, span: Span) {
        let text = || (view.analysis().sources.file_text(span.file).to_owned(), BTreeSet::new());
        let (_, ranges) = self.0.entry(view.program.paths[span.file as usize].clone()).or_insert_with(text);
        ranges.insert((span.start as usize, span.end as usize));
    }
}

pub(crate) fn name_at(view: &View, offset: usize) -> Option<Range<usize>> {
    view.reference_at(offset).map(|reference| reference.span.range())
}

/// Of a name, or the start of an imported file.
pub(crate) fn definition(view: &View, offset: usize) -> Places {
    let imports = view.analysis().imports.iter().filter(|(name, _)| name.covers(view.span(offset..offset)));
    let declarations = view.reference_at(offset).into_iter().flat_map(|name| view.declarations(&name.symbol));
    let mut places = Places::default();
    imports.map(|(_, file)| Span::new(*file, 0, 0)).chain(declarations).for_each(|span| places.add(view, span));
    places
}

pub(crate) fn references(workspace: &Workspace, view: &View, offset: usize, with_declarations: bool) -> Result<Places> {
    let mut places = Places::default();
    let Some(Reference { symbol, .. }) = view.reference_at(offset) else { return Ok(places) };
    for view in sharing(workspace, view, symbol)? {
        let all = view.analysis().references.iter().filter(|one| one.symbol == *symbol);
        all.filter(|one| with_declarations || !one.is_declaration).for_each(|one| places.add(&view, one.span));
    }
    Ok(places)
}

/// The places to change. It is refused where that could change what any statement means.
pub(crate) fn rename(workspace: &Workspace, view: &View, offset: usize, name: &str) -> Result<Places> {
    let refuse = |message: String| Err(Diagnostic::new(Code::Usage, message).into());
    let Some(Reference { symbol, span, .. }) = view.reference_at(offset) else {
        return refuse("only a name that the files declare can be renamed".into());
    };
    let is_word = matches!(tokens(name).as_slice(), [(0, Token::Name(_), end)] if *end == name.len());
    if !is_word || name == "_" || is_special(name) && !looks_like_variable(name) || BUILT_IN_SORTS.contains(&name) {
        return refuse(format!("`{name}` is no plain name, or has a meaning of its own"));
    }
    let old = view.text()[span.range()].trim_matches(['"', '\'']);
    for view in sharing(workspace, view, symbol)? {
        let (analysis, is_local) = (view.analysis(), matches!(symbol, Symbol::Variable(_)));
        let uses = |entry: &Entry| analysis.references_in(entry.span).iter().any(|one| one.symbol == *symbol);
        for entry in analysis.entries().filter(|entry| !is_local || uses(entry)) {
            let first = |wanted: &str| {
                let token = entry.tokens.iter().find(|(_, token, _)| token.name() == Some(wanted));
                token.map(|(start, _, end)| analysis.sources.place(Span::new(entry.span.file, *start, *end)))
            };
            if let Some(place) = first(name).filter(|_| name != old) {
                return refuse(format!("`{name}` is in use already, at {place}"));
            }
            if let Some(place) = first(old).filter(|_| entry.statements.is_err()) {
                return refuse(format!(
                    "the statement at {place} has this name too, and cannot be read; mend it first"
                ));
            }
            if entry.tokens.is_empty() && uses(entry) {
                return refuse(format!("{} has this name too", analysis.sources.name(entry.span.file)));
            }
        }
    }
    references(workspace, view, offset, true)
}

/// The programs in which the symbol is the same one. Two that share a file which uses it must agree on its name, even if each
/// has its own declaration.
fn sharing(workspace: &Workspace, view: &View, symbol: &Symbol) -> Result<Vec<View>> {
    let (mut views, mut seen) = (vec![view.clone()], BTreeSet::new());
    let mut position = 0;
    while let Some(view) = views.get(position).filter(|_| !matches!(symbol, Symbol::Variable(_))).cloned() {
        for reference in view.analysis().references.iter().filter(|one| one.symbol == *symbol) {
            let path = &view.program.paths[reference.span.file as usize];
            for other in if seen.insert(path.clone()) { workspace.all_views(path)? } else { Vec::new() } {
                if views.iter().all(|known| known.program.paths[0] != other.program.paths[0]) {
                    views.push(other);
                }
            }
        }
        position += 1;
    }
    Ok(views)
}
