//! From the text of a `.ttl` file to a tree with spans.

pub(crate) mod ast;
mod brackets;
mod children;
mod classify;
mod format;
mod keywords;
mod literature;
mod messages;
pub(crate) mod print;
mod source;
mod span;
mod sugar;
mod token;
mod tree;

pub(crate) use brackets::{closes, ends_operand, opens};
pub(crate) use format::formatted;
pub(crate) use keywords::{PREFIXES, STATEMENTS, is_special, looks_like_variable};
pub(crate) use source::Sources;
pub(crate) use span::{Fault, Span};
pub(crate) use token::{Spanned, Token, is_prime, tokens};
pub(crate) use tree::{Entry, SyntaxTree, is_turtle, parse_phrase};
