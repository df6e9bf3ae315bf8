//! What each word of a file is. No word is reserved everywhere, so only the parser can tell.

use super::program::View;
use crate::spec::Symbol;
use crate::syntax::{Span, Spanned, Token};
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Keyword,
    Comment,
    Text,
    Number,
    Variable,
    Constant,
    Definition,
    Property,
    Sort,
    Field,
    /// The name of an atom, a record or a term.
    Atom,
    Value,
}

/// Of the name that a statement of this word declares.
pub(super) fn kind_of(word: &str) -> Option<Kind> {
    match word {
        "const" => Some(Kind::Constant),
        "define" => Some(Kind::Definition),
        "sort" => Some(Kind::Sort),
        "property" | "group" | "rule" | "persist" | "action" | "infer" | "plan" => Some(Kind::Property),
        _ => None,
    }
}

/// In order, and each on one line.
pub(crate) fn highlights(view: &View) -> Vec<(Range<usize>, Kind)> {
    let heads = view.analysis().entries().filter(|entry| entry.word() != Some("sort"));
    let items: HashMap<&str, Kind> =
        heads.filter_map(|entry| Some((entry.tokens.get(1)?.1.name()?, kind_of(entry.word()?)?))).collect();
    let declared = |span: Span| {
        let reference = view.analysis().references_in(span).first().filter(|reference| reference.span == span)?;
        match &reference.symbol {
            Symbol::Item(name) => items.get(name.as_str()).copied(),
            Symbol::Sort(_) => Some(Kind::Sort),
            Symbol::Label(_) => Some(Kind::Constant),
            Symbol::Variable(_) => Some(Kind::Variable),
        }
    };
    let mut found: Vec<_> = view.tree().comments.iter().map(|comment| (comment.range(), Kind::Comment)).collect();
    for entry in &view.tree().entries {
        for (index, (start, token, end)) in entry.tokens.iter().enumerate().filter(|(_, token)| token.0 < token.2) {
            let kind = declared(view.span(*start..*end)).or_else(|| undeclared(token, entry.tokens.get(index + 1)));
            found.extend(kind.map(|kind| (*start..*end, kind)));
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

fn undeclared(token: &Token, next: Option<&Spanned>) -> Option<Kind> {
    match (token, next.map(|(_, next, _)| next)) {
        (Token::Word(_) | Token::Aggregate(_) | Token::Forall | Token::Exists, _) => Some(Kind::Keyword),
        (Token::Number(_) | Token::Duration(_), _) => Some(Kind::Number),
        (Token::Quoted(_), _) => Some(Kind::Text),
        (Token::Name(_), Some(Token::Colon)) => Some(Kind::Field),
        (Token::Name(_), Some(Token::Open)) => Some(Kind::Atom),
        _ => None,
    }
}
