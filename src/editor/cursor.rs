//! What stands before the cursor, in a statement that is still being typed.

use super::contents::Slot;
use crate::syntax::{Spanned, SyntaxTree, Token, closes, ends_operand, opens};
use std::ops::Range;

/// What can come at the cursor.
#[derive(Debug, PartialEq)]
pub(super) enum Place {
    Statement,
    /// The name that a statement declares, a comment, or the like.
    Nothing,
    Sort,
    Property,
    Warning,
    /// After `agent(id: A).`
    FieldOf(String),
    /// Inside these calls, the outermost first.
    Formula(Vec<Call>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Call {
    /// `read` for the options of that statement.
    pub name: String,
    pub slot: Slot,
    /// Whether the argument at hand is still empty.
    pub is_at_start: bool,
}

#[derive(Debug)]
pub(super) struct Cursor {
    /// The word that is being typed, which a completion replaces.
    pub word: Range<usize>,
    pub place: Place,
    /// Those that the statement has bound so far.
    pub variables: Vec<String>,
}

impl Cursor {
    pub fn at(text: &str, offset: usize) -> Cursor {
        let tree = SyntaxTree::parse(0, &text[..offset]);
        let is_in_comment = tree.comments.last().is_some_and(|last| !text[last.end as usize..offset].contains('\n'));
        let entry = tree.entries.last();
        let all: &[Spanned] = entry.map_or(&[], |entry| &entry.tokens);
        let start = start_of_word(text, all, offset);
        let tokens = &all[..all.partition_point(|(own, _, _)| *own < start)];
        let word = entry.and_then(|entry| entry.word());
        let starts_line =
            text[..start].rsplit('\n').next().is_some_and(|line| line.trim_start_matches('\u{feff}').is_empty());
        let (place, variables) = match tokens {
            _ if is_in_comment => (Place::Nothing, Vec::new()),
            [] => (Place::Statement, Vec::new()),
            [.., (_, last, _)] if starts_line && ends_operand(last) && open_brackets(tokens).is_empty() => {
                (Place::Statement, Vec::new())
            }
            _ => (place(word, tokens), variables(word, tokens)),
        };
        // An editor closes a quote as soon as it is opened.
        let quote = text[start..offset].chars().next().filter(|first| matches!(first, '"' | '\''));
        let end = offset + usize::from(quote.is_some_and(|quote| text[offset..].starts_with(quote)));
        Cursor { word: start..end, place, variables }
    }
}

fn start_of_word(text: &str, tokens: &[Spanned], offset: usize) -> usize {
    let line = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let is_open_quote =
        |(start, token, _): &&Spanned| *token == Token::Stray && text[*start..].starts_with(['"', '\'']);
    if let Some((start, _, _)) = tokens.iter().filter(|token| token.0 >= line).find(is_open_quote) {
        return *start;
    }
    let is_word = |(start, _, _): &Spanned| text[*start..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
    match tokens {
        [.., last] if last.2 == offset && is_word(last) => last.0,
        // A dotted field, of which the part after a dot is yet to come.
        [.., (start, Token::Name(_), end), (_, Token::Dot, _)]
            if end + 1 == offset && !is_in_binder(&tokens[..tokens.len() - 1]) =>
        {
            *start
        }
        _ => offset,
    }
}

fn is_in_binder(tokens: &[Spanned]) -> bool {
    let last = tokens.iter().rfind(|(_, token, _)| {
        matches!(token, Token::Forall | Token::Exists | Token::Aggregate(_) | Token::Dot | Token::Word("where"))
    });
    matches!(last, Some((_, Token::Forall | Token::Exists, _)))
}

/// The positions of those that are not closed.
fn open_brackets(tokens: &[Spanned]) -> Vec<usize> {
    let mut open = Vec::new();
    for (index, (_, token, _)) in tokens.iter().enumerate() {
        if opens(token) {
            open.push(index);
        } else if closes(token) {
            open.pop();
        }
    }
    open
}

fn place(word: Option<&str>, tokens: &[Spanned]) -> Place {
    let has = |wanted: Token| tokens.iter().any(|(_, token, _)| *token == wanted);
    match (word.unwrap_or_default(), tokens) {
        ("interlevel", _) => Place::Property,
        ("group", _) if has(Token::Equal) => Place::Property,
        ("allow", _) if has(Token::Word("for")) => Place::Property,
        ("allow", _) => Place::Warning,
        ("import" | "version" | "group", _) => Place::Nothing,
        ("property" | "rule" | "persist" | "action" | "infer" | "plan", _) if !has(Token::Colon) => Place::Nothing,
        ("const" | "define" | "sort", _) if !has(Token::Equal) => Place::Nothing,
        (_, [.., (_, Token::Colon, _)]) if is_in_binder(tokens) => Place::Sort,
        _ if is_in_binder(tokens) => Place::Nothing,
        (_, [inner @ .., (_, Token::Close, _), (_, Token::Dot | Token::FieldDot, _)]) if !is_in_binder(inner) => {
            let name = open_brackets(inner).last().and_then(|open| inner[open.checked_sub(1)?].1.name());
            name.map_or(Place::Nothing, |name| Place::FieldOf(name.into()))
        }
        _ => Place::Formula(open_brackets(tokens).into_iter().filter_map(|open| call(word, tokens, open)).collect()),
    }
}

fn call(word: Option<&str>, tokens: &[Spanned], open: usize) -> Option<Call> {
    let name = if word == Some("read") && open <= 2 { "read" } else { tokens[open.checked_sub(1)?].1.name()? };
    let (mut depth, mut index, mut start) = (0, 0, open + 1);
    for (position, (_, token, _)) in tokens.iter().enumerate().skip(open + 1) {
        depth += i32::from(opens(token)) - i32::from(closes(token));
        if depth == 0 && *token == Token::Comma {
            (index, start) = (index + 1, position + 1);
        }
    }
    let slot = match &tokens[start..] {
        [(_, field, _), (_, next, _), ..] if !opens(next) && field.name().is_some() => {
            Slot::Field(field.name()?.into())
        }
        _ => Slot::Argument(index),
    };
    (tokens[open].1 == Token::Open).then(|| Call { name: name.into(), slot, is_at_start: start == tokens.len() })
}

fn variables(word: Option<&str>, tokens: &[Spanned]) -> Vec<String> {
    let mut is_binding = word == Some("define");
    let mut found = Vec::new();
    for pair in tokens.windows(2) {
        match (&pair[0].1, &pair[1].1) {
            (Token::Forall | Token::Exists | Token::Word("for"), Token::Name(name)) => {
                is_binding = true;
                found.push(name.clone());
            }
            (Token::Comma | Token::Open, Token::Name(name)) if is_binding => found.push(name.clone()),
            (Token::Aggregate(_), _) => is_binding = true,
            (_, Token::Dot | Token::Equal | Token::OpenSet | Token::Word("where")) => is_binding = false,
            _ => {}
        }
    }
    found
}
