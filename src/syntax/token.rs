//! The tokens of `.ttl` files.

use super::ast::AggregateOp;
use super::keywords::{INFIXES, PREFIXES, STATEMENTS};
use crate::term::{Number, unescape};
use logos::Logos;

/// Those without a pattern are words that [`classify`](super::classify) finds to be keywords where they stand.
#[derive(Logos, Clone, Debug, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r"#[^\n\r]*", allow_greedy = true))]
pub(crate) enum Token {
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}\p{N}_]*", |lexer| lexer.slice().to_owned())]
    Name(String),
    #[regex(r#""([^"\\\n]|\\.)*""#, quoted)]
    #[regex(r"'([^'\\\n]|\\.)*'", quoted)]
    Quoted(String),
    #[regex(r"[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", |lexer| Number::parse(lexer.slice()))]
    #[regex(r"[0-9]+(\.[0-9]+)?%", percentage)]
    Number(Number),
    /// In seconds.
    #[regex(r"[0-9]+(\.[0-9]+)?(ms|s|m|min|h|d|w)", duration)]
    Duration(Number),
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{")]
    OpenSet,
    #[token("}")]
    CloseSet,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("..")]
    Dots,
    #[token("@")]
    At,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("=")]
    Equal,
    #[token("!=")]
    #[token("≠")]
    Unequal,
    #[token("<")]
    Less,
    #[token("<=")]
    #[token("≤")]
    AtMost,
    #[token(">")]
    Greater,
    #[token(">=")]
    #[token("≥")]
    AtLeast,
    #[token("!")]
    #[token("¬")]
    Not,
    #[token("~")]
    KnownFalse,
    #[token("&")]
    #[token("∧")]
    #[token("^")]
    And,
    #[token("|")]
    #[token("∨")]
    Or,
    #[token("=>")]
    #[token("⇒")]
    Implies,
    #[token("⇐")]
    FollowsFrom,
    #[token("<=>")]
    #[token("⇔")]
    Iff,
    #[token("|=")]
    #[token("⊨")]
    Satisfies,
    #[token("⊭")]
    #[token("|≠")]
    NotSatisfies,
    #[token("->>")]
    #[token("→")]
    #[token("→→")]
    #[token("↠")]
    LeadsTo,
    #[token("->")]
    PlainArrow,
    #[token("∀")]
    Forall,
    #[token("∃")]
    Exists,
    /// A keyword, or the word that starts a statement.
    Word(&'static str),
    /// The name of an aggregate.
    Aggregate(AggregateOp),
    /// The dot of `agent(id: A).wealth`.
    FieldDot,
    /// `[` or `(` where it starts a window; true for `[`.
    OpenWindow(bool),
    /// No statement has one. It would otherwise pass for two subtractions.
    #[regex(r"(19|20)[0-9][0-9]-(0[1-9]|1[0-2])-[0-3][0-9]")]
    BareDate,
    /// Text that is no token.
    Stray,
}

impl Token {
    /// The text of a name, quoted or not.
    pub fn name(&self) -> Option<&str> {
        if let Token::Name(text) | Token::Quoted(text) = self { Some(text) } else { None }
    }
}

fn quoted(lexer: &logos::Lexer<'_, Token>) -> String {
    let text = lexer.slice();
    unescape(&text[1..text.len() - 1]).into_owned()
}

fn percentage(lexer: &logos::Lexer<'_, Token>) -> Option<Number> {
    Number::parse(lexer.slice().trim_end_matches('%'))?.times(Number::decimal(1, 2))
}

fn duration(lexer: &logos::Lexer<'_, Token>) -> Option<Number> {
    let (amount, unit) = lexer.slice().split_at(lexer.slice().find(char::is_alphabetic)?);
    let milliseconds = match unit {
        "ms" => 1,
        "s" => 1000,
        "m" | "min" => 60_000,
        "h" => 3_600_000,
        "d" => 86_400_000,
        _ => 604_800_000,
    };
    Number::parse(amount)?.times(Number::decimal(milliseconds, 3))
}

/// A token between two byte offsets, as the parser takes it.
pub(crate) type Spanned = (usize, Token, usize);

/// `t'`, `t′` and `t’` are one name.
pub(crate) fn is_prime(mark: char) -> bool {
    matches!(mark, '\'' | '′' | '’' | '″')
}

pub(crate) fn tokens(text: &str) -> Vec<Spanned> {
    let mut lexer = Token::lexer(text);
    let mut tokens: Vec<Spanned> = Vec::new();
    while let Some(token) = lexer.next() {
        let mut token = token.unwrap_or(Token::Stray);
        if let Token::Name(name) = &mut token
            && !opens_quote(name, tokens.last().map(|(_, token, _)| token), lexer.remainder())
        {
            for mark in lexer.remainder().chars().take_while(|mark| is_prime(*mark)) {
                name.push_str(if mark == '″' { "''" } else { "'" });
                lexer.bump(mark.len_utf8());
            }
        }
        tokens.push((lexer.span().start, token, lexer.span().end));
    }
    tokens
}

/// Whether a quote follows the name without a space, as in `never'bar fight'` and `property P'its description':`.
fn opens_quote(name: &str, previous: Option<&Token>, rest: &str) -> bool {
    let Some(inside) = rest.strip_prefix('\'') else { return false };
    let is_label = matches!(previous, Some(Token::Name(word)) if STATEMENTS.contains(&word.as_str()));
    let describes = || {
        let line = inside.lines().next().unwrap_or_default();
        !line.starts_with(':') && line.match_indices('\'').any(|(at, _)| line[at + 1..].trim_start().starts_with(':'))
    };
    [STATEMENTS, PREFIXES, INFIXES].iter().any(|words| words.contains(&name)) || is_label && describes()
}
