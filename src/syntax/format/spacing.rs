//! Which tokens have a space between them, and which comments go with them.

use crate::syntax::brackets::{closes, ends_operand, opens};
use crate::syntax::token::Token;
use crate::syntax::tree::{Entry, SyntaxTree};

/// A token as it is to be printed.
#[derive(Debug)]
pub(super) struct Item<'a> {
    pub token: &'a Token,
    pub text: &'a str,
    pub has_space_before: bool,
    pub follows_operand: bool,
    /// The comments between the last token and this one, each with whether it has a line to itself.
    pub comments: Vec<(&'a str, bool)>,
    /// For an opening bracket: how many items later it closes. Otherwise 0.
    pub reach: usize,
}

pub(super) fn items<'a>(text: &'a str, tree: &SyntaxTree, entry: &'a Entry) -> Vec<Item<'a>> {
    let (mut items, mut open): (Vec<Item<'a>>, Vec<usize>) = (Vec::new(), Vec::new());
    let (mut last_end, mut follows_operand) = (entry.span.start as usize, false);
    for (start, token, end) in &entry.tokens {
        let in_window = open.last().is_some_and(|&at| matches!(items[at].token, Token::OpenWindow(_)));
        let is_options = entry.word() == Some("read") && open.is_empty();
        let has_space_before = items.last().is_some_and(|last| is_options || has_space(last, token, in_window));
        let comments = tree
            .comments_between(last_end, *start)
            .iter()
            .map(|comment| (&text[comment.range()], text[last_end..comment.start as usize].contains(['\n', '\r'])));
        let (text, comments) = (&text[*start..*end], comments.collect());
        items.push(Item { token, text, has_space_before, follows_operand, comments, reach: 0 });
        if opens(token) {
            open.push(items.len() - 1);
        } else if let Some(at) = open.pop_if(|_| closes(token)) {
            items[at].reach = items.len() - 1 - at;
        }
        (last_end, follows_operand) = (*end, ends_operand(token) && !(in_window && closes(token)));
    }
    items
}

fn has_space(last: &Item<'_>, next: &Token, in_window: bool) -> bool {
    match (last.token, next) {
        (before, after) if opens(before) || closes(after) => false,
        (_, Token::Comma | Token::Colon | Token::Dot | Token::Dots | Token::FieldDot | Token::OpenWindow(_)) => false,
        (Token::Dots | Token::FieldDot | Token::Not | Token::KnownFalse, _) => false,
        (Token::Comma, _) => !in_window,
        // Two signs side by side would look like the comment of another language.
        (Token::Minus, _) => last.follows_operand || *next == Token::Minus,
        (Token::Forall | Token::Exists, _) => last.text.is_ascii(),
        (Token::Name(_) | Token::Quoted(_) | Token::Aggregate(_) | Token::Word("state"), Token::Open) => false,
        _ => true,
    }
}
