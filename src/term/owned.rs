//! Terms that own their parts, and how they are written.

use super::Number;
use std::borrow::Cow;
use std::fmt::{self, Write};

/// The name of the two-argument compound that holds a named field inside a term.
pub(crate) const PAIR: &str = ":";
/// The name that matches every record, and that nameless records print with.
pub(crate) const RECORD: &str = "row";

/// A value of the property language. It prints as it would be written in a `.trace` file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    /// `true` or `false`.
    Bool(bool),
    /// A number.
    Number(Number),
    /// A name or a quoted text; the two are one kind of value.
    Text(String),
    /// `[a, b]`.
    List(Vec<Term>),
    /// `name(a, b)`. A named field is an argument that is itself a compound named `:`, of the name and the value.
    Compound(String, Vec<Term>),
}

impl Term {
    pub(crate) fn text(text: impl Into<String>) -> Term {
        Term::Text(text.into())
    }

    pub(crate) fn field(name: &str, value: Term) -> Term {
        Term::Compound(PAIR.into(), vec![Term::text(name), value])
    }

    /// The name and the value, if this is a named field.
    pub(crate) fn as_field(&self) -> Option<(&str, &Term)> {
        match self {
            Term::Compound(pair, parts) if pair == PAIR => match parts.as_slice() {
                [Term::Text(name), value] => Some((name, value)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        if let Term::Number(number) = self { Some(*number) } else { None }
    }

    pub(crate) fn parts(&self) -> &[Term] {
        match self {
            Term::List(parts) | Term::Compound(_, parts) => parts,
            _ => &[],
        }
    }

    pub(crate) fn size(&self) -> usize {
        1 + self.parts().iter().map(Term::size).sum::<usize>()
    }

    /// Like `to_string`, but a text has no quotes.
    pub(crate) fn plain(&self) -> String {
        if let Term::Text(text) = self { text.clone() } else { self.to_string() }
    }
}

fn is_plain_name(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|first| first.is_alphabetic() || first == '_')
        && chars.all(|c| c.is_alphanumeric() || c == '_')
        && !matches!(text, "_" | "true" | "false")
}

pub(crate) fn quoted_if_needed(text: &str) -> Cow<'_, str> {
    if is_plain_name(text) {
        return text.into();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            '\r' => quoted.push_str("\\r"),
            c if c.is_control() => quoted.push_str(&format!("\\u{{{:x}}}", c as u32)),
            c => quoted.push(c),
        }
    }
    (quoted + "\"").into()
}

/// The text between a pair of quotes. An unknown escape keeps its backslash, so `"\d+"` is a regular expression.
pub(crate) fn unescape(inner: &str) -> Cow<'_, str> {
    if !inner.contains('\\') {
        return inner.into();
    }
    let mut text = String::new();
    let mut rest = inner;
    while let Some((before, after)) = rest.split_once('\\') {
        let (c, used) = match after.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b't') => ('\t', 1),
            Some(b'r') => ('\r', 1),
            Some(&byte @ (b'"' | b'\'' | b'\\')) => (byte as char, 1),
            _ => code_point(after).unwrap_or(('\\', 0)),
        };
        text.push_str(before);
        text.push(c);
        rest = &after[used..];
    }
    (text + rest).into()
}

/// Reads `u{1b}`, and says how long it was.
fn code_point(text: &str) -> Option<(char, usize)> {
    let digits = text.strip_prefix("u{")?;
    let digits = &digits[..digits.bytes().take(7).position(|byte| byte == b'}')?];
    Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, digits.len() + 3))
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, close) = match self {
            Term::Bool(truth) => return write!(out, "{truth}"),
            Term::Number(number) => return write!(out, "{number}"),
            Term::Text(text) => return out.write_str(&quoted_if_needed(text)),
            Term::List(items) => out.write_char('[').map(|()| (items, ']'))?,
            Term::Compound(name, args) => write!(out, "{}(", quoted_if_needed(name)).map(|()| (args, ')'))?,
        };
        for (position, part) in parts.iter().enumerate() {
            out.write_str(if position > 0 { ", " } else { "" })?;
            match part.as_field().filter(|_| close == ')') {
                Some((name, value)) => write!(out, "{}: {value}", quoted_if_needed(name))?,
                None => write!(out, "{part}")?,
            }
        }
        out.write_char(close)
    }
}

/// An atom as a trace writes it, with `!` if it is known to be false.
pub(crate) fn signed(atom: impl std::fmt::Display, truth: bool) -> String {
    format!("{}{atom}", if truth { "" } else { "!" })
}
