//! All that a file has: its statements with their spans and tokens, and its comments.

use super::ast::{Expr, Statement};
use super::keywords::STATEMENTS;
use super::span::{Fault, Span};
use super::token::{Spanned, Token, tokens};
use super::{classify, literature, messages};
use crate::error::nearest;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports, unreachable_pub)]
    grammar,
    "/property.rs"
);

#[derive(Clone, Debug, Default)]
pub(crate) struct SyntaxTree {
    pub entries: Vec<Entry>,
    /// Each from its `#` to its last visible character.
    pub comments: Vec<Span>,
}

/// One statement of the text.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub span: Span,
    /// As the parser took them. One that it only supposes has no width.
    pub tokens: Vec<Spanned>,
    /// What it stands for, or why it cannot be read.
    pub statements: Result<Vec<Statement>, Fault>,
}

impl SyntaxTree {
    pub fn parse(file: u32, text: &str) -> SyntaxTree {
        let tokens = tokens(text);
        let comments = comments(file, text, &tokens);
        let mut entries = Vec::new();
        for tokens in classify::statements(text, &literature::rewritten(tokens)) {
            let mut entry = Entry::parse(file, text, tokens);
            entries.extend(entry.take_whole_start(text));
            entries.push(entry);
        }
        SyntaxTree { entries, comments }
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.entries.iter().flat_map(|entry| entry.statements.iter().flatten())
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.entries.iter().filter_map(|entry| entry.statements.as_ref().err())
    }

    pub fn comments_between(&self, start: usize, end: usize) -> &[Span] {
        let first_from = |offset: usize| self.comments.partition_point(|comment| (comment.start as usize) < offset);
        &self.comments[first_from(start)..first_from(end)]
    }
}

impl Entry {
    fn parse(file: u32, text: &str, tokens: Vec<Spanned>) -> Entry {
        let parsed = grammar::StatementsParser::new().parse(file, tokens.iter().cloned());
        Entry {
            span: Span::new(file, tokens[0].0, tokens[tokens.len() - 1].2),
            statements: parsed.map_err(|error| messages::explain(error, file, text, &tokens)),
            tokens,
        }
    }

    /// A statement whose word is misspelt has been taken for more of the one before it. That one is not at fault.
    fn take_whole_start(&mut self, text: &str) -> Option<Entry> {
        let at = self.statements.as_ref().err()?.span;
        let cut = self.tokens.iter().position(|(start, _, _)| *start == at.start as usize).filter(|cut| *cut > 0)?;
        let starts_line = text[..at.start as usize].trim_end_matches([' ', '\t']).ends_with('\n');
        nearest(self.tokens[cut].1.name().filter(|_| starts_line)?, STATEMENTS.iter().copied())?;
        let start =
            Some(Entry::parse(at.file, text, self.tokens[..cut].into())).filter(|own| own.statements.is_ok())?;
        self.tokens.drain(..cut);
        self.span.start = at.start;
        Some(start)
    }

    /// The word that it starts with, such as `property`.
    pub fn word(&self) -> Option<&'static str> {
        if let Some((_, Token::Word(word), _)) = self.tokens.first() { Some(word) } else { None }
    }
}

/// A text that is one formula or value.
pub(crate) fn parse_phrase(file: u32, text: &str) -> Result<Expr, Fault> {
    let tokens = classify::phrase(text, &literature::rewritten(tokens(text)));
    let parsed = grammar::PhraseParser::new().parse(file, tokens.iter().cloned());
    parsed.map_err(|error| messages::explain(error, file, text, &tokens))
}

/// Between two tokens there is nothing but white space and comments.
fn comments(file: u32, text: &str, tokens: &[Spanned]) -> Vec<Span> {
    let starts = [0].into_iter().chain(tokens.iter().map(|(_, _, end)| *end));
    let ends = tokens.iter().map(|(start, _, _)| *start).chain([text.len()]);
    let mut found = Vec::new();
    for (mut offset, end) in starts.zip(ends) {
        for line in text[offset..end].split_inclusive(['\n', '\r']) {
            found.extend(line.find('#').map(|at| Span::new(file, offset + at, offset + line.trim_end().len())));
            offset += line.len();
        }
    }
    found
}

/// Whether this is RDF Turtle, whose files end in `.ttl` too.
pub(crate) fn is_turtle(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default().to_lowercase();
    ["@prefix", "@base", "prefix ", "base <", "<http", "<urn:", "_:"].iter().any(|start| first.starts_with(start))
}
