//! What can be made of files that have errors, and that need not be saved.

use super::Spec;
use super::load::{Loader, Unsaved};
use super::references::{Reference, Symbol, references};
use crate::error::{Diagnostic, Result, nearest};
use crate::syntax::ast::Statement;
use crate::syntax::{Entry, Fault, STATEMENTS, Sources, Span, Spanned, SyntaxTree, Token};
use std::collections::HashSet;
use std::path::Path;

/// A file with its imports.
#[derive(Debug)]
pub(crate) struct Analysis {
    pub sources: Sources,
    /// One for each source. A file of another language is a single entry.
    pub trees: Vec<SyntaxTree>,
    /// Where each import names its file, and that file.
    pub imports: Vec<(Span, u32)>,
    /// In the order of their spans.
    pub references: Vec<Reference>,
    pub faults: Vec<Fault>,
    /// Of the statements that have no error, and use none that has. `None` if the error of an `import`, a `read` or a
    /// declaration without a name may change what any of them means.
    pub spec: Option<Spec>,
}

impl Analysis {
    pub fn of(path: &Path, unsaved: Unsaved) -> Result<Analysis> {
        let mut loader = Loader::with_unsaved(unsaved);
        loader.file(path)?;
        let (trees, imports) = (std::mem::take(&mut loader.trees), std::mem::take(&mut loader.imports));
        let (sources, foreign, files) = (loader.sources.clone(), loader.foreign.clone(), loader.files);
        let (whole, faults) = Spec::lowered(loader, Default::default());
        let references = references(&whole.statements, &sources);
        let mut analysis = Analysis { sources, trees, imports, references, faults, spec: None };
        analysis.spec = if analysis.faults.is_empty() {
            Some(whole)
        } else {
            let loader = |statements| Loader::resume(analysis.sources.clone(), files, statements, foreign.clone());
            analysis.sound_part(|statements| Spec::lowered(loader(statements), Default::default()))
        };
        Ok(analysis)
    }

    pub fn errors(&self) -> impl Iterator<Item = Diagnostic> {
        let mut faults = self.faults.clone();
        faults.sort();
        faults.dedup();
        faults.into_iter().map(|fault| self.sources.diagnostic(fault))
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.trees.iter().flat_map(|tree| &tree.entries)
    }

    pub fn references_in(&self, span: Span) -> &[Reference] {
        let first_from =
            |offset: u32| self.references.partition_point(|one| (one.span.file, one.span.start) < (span.file, offset));
        &self.references[first_from(span.start)..first_from(span.end)]
    }

    /// Leaves out more statements until the rest have no fault.
    fn sound_part(&self, lower: impl Fn(Vec<Statement>) -> (Spec, Vec<Fault>)) -> Option<Spec> {
        let (mut kept, mut faults): (Vec<&Entry>, _) = (self.entries().collect(), self.faults.clone());
        let mut lost: HashSet<&str> = HashSet::new();
        loop {
            let count = kept.len();
            let mut gone: Vec<&Entry> =
                kept.extract_if(.., |entry| faults.iter().any(|fault| entry.span.covers(fault.span))).collect();
            while !gone.is_empty() {
                if gone.iter().any(|entry| self.may_bear_on_all(entry)) {
                    return None;
                }
                lost.extend(gone.iter().flat_map(|entry| self.declared_by(entry)));
                gone = kept.extract_if(.., |entry| names(entry).any(|name| lost.contains(name))).collect();
            }
            if kept.len() == count {
                return None;
            }
            let statements = kept.iter().flat_map(|entry| entry.statements.iter().flatten());
            let statements = statements.filter(|statement| !matches!(statement, Statement::Import(_)));
            let (spec, found) = lower(statements.cloned().collect());
            if found.is_empty() {
                return Some(spec);
            }
            faults = found;
        }
    }

    fn declared_by<'e>(&'e self, entry: &'e Entry) -> Vec<&'e str> {
        if entry.statements.is_ok() {
            let own = self.references_in(entry.span).iter().filter(|reference| reference.is_declaration);
            return own
                .filter_map(|reference| match &reference.symbol {
                    Symbol::Item(name) | Symbol::Sort(name) => Some(name.as_str()),
                    Symbol::Label(_) | Symbol::Variable(_) => None,
                })
                .collect();
        }
        self.heads(entry).filter_map(|(_, name)| name.name()).collect()
    }

    fn may_bear_on_all(&self, entry: &Entry) -> bool {
        let is_nameless = |word, next: &Token| matches!(word, "const" | "define" | "sort") && next.name().is_none();
        entry.tokens.is_empty()
            || self.heads(entry).any(|(word, next)| matches!(word, "import" | "read") || is_nameless(word, next))
    }

    /// The word of each statement that may lie in the entry, and the token after it. One that cannot be read may have
    /// swallowed another whose word is misspelt.
    fn heads<'e>(&'e self, entry: &'e Entry) -> impl Iterator<Item = (&'e str, &'e Token)> {
        let text = self.sources.file_text(entry.span.file);
        let head = move |(index, (start, token, _)): (usize, &'e Spanned)| {
            let starts_line = || text[..*start].trim_end_matches([' ', '\t']).ends_with('\n');
            let word = token.name().filter(|_| entry.statements.is_err() && (index == 0 || starts_line()));
            let meant = |word: &'e str| {
                STATEMENTS.contains(&word).then_some(word).or(nearest(word, STATEMENTS.iter().copied()))
            };
            let next = entry.tokens.get(index + 1).map_or(&Token::Stray, |(_, next, _)| next);
            Some((entry.word().filter(|_| index == 0).or_else(|| meant(word?))?, next))
        };
        entry.tokens.iter().enumerate().filter_map(head)
    }
}

/// Whether one of them is a use of a declaration cannot be told without that, so they all count.
fn names(entry: &Entry) -> impl Iterator<Item = &str> {
    entry.tokens.iter().map(|(_, token, _)| token).filter_map(Token::name)
}
