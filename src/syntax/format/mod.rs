//! The one style of `.ttl` files. Only white space changes.

mod layout;
mod spacing;
#[cfg(test)]
mod tests;

use super::span::Span;
use super::token::Token;
use super::tree::{Entry, SyntaxTree};

/// The text in that style. A statement that cannot be read stays as it is.
pub(crate) fn formatted(text: &str, tree: &SyntaxTree) -> String {
    let newline = if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) { "\r\n" } else { "\n" };
    let remarks = |start: usize, end: usize| {
        tree.comments_between(start, end).iter().map(|comment| (*comment, text[comment.range()].to_owned()))
    };
    let (mut pieces, mut end) = (Vec::new(), 0);
    for entry in &tree.entries {
        pieces.extend(remarks(end, entry.span.start as usize));
        pieces.push((entry.span, statement(text, tree, entry)));
        end = entry.span.end as usize;
    }
    pieces.extend(remarks(end, text.len()));

    let mut out = String::from(if text.starts_with('\u{feff}') { "\u{feff}" } else { "" });
    let mut previous: Option<Span> = None;
    for (span, piece) in pieces {
        out += match previous.map(|previous| line_breaks(&text[previous.end as usize..span.start as usize])) {
            None => "",
            Some(0) if piece.starts_with('#') => layout::BEFORE_COMMENT,
            Some(0 | 1) => "\n",
            Some(_) => "\n\n",
        };
        out += &piece;
        previous = Some(span);
    }
    out.extend(previous.map(|_| '\n'));
    out.replace("\r\n", "\n").replace('\n', newline)
}

fn line_breaks(gap: &str) -> usize {
    gap.replace("\r\n", "\n").matches(['\n', '\r']).count()
}

fn statement(text: &str, tree: &SyntaxTree, entry: &Entry) -> String {
    let written = &text[entry.span.range()];
    if entry.statements.is_err() {
        return written.into();
    }
    let laid_out = layout::statement(&spacing::items(text, tree, entry));
    // In a few places a space decides what a word is, as in `duration(once (p))`.
    let tokens = |entries: &[Entry]| -> Vec<Token> {
        entries.iter().flat_map(|entry| &entry.tokens).map(|(_, token, _)| token.clone()).collect()
    };
    let is_same = tokens(&SyntaxTree::parse(0, &laid_out).entries) == tokens(std::slice::from_ref(entry));
    if is_same { laid_out } else { written.into() }
}
