//! JSON text to nodes. serde_json checks the syntax and hands over each value's own text, so numbers stay exact.

use super::node::{Content, Members, Node};
use crate::error::{Diagnostic, Place};
use crate::term::MAX_DEPTH;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A text that is borrowed unless it has escapes.
#[derive(serde::Deserialize)]
struct Text<'t>(#[serde(borrow)] Cow<'t, str>);

/// An object's members in their order.
struct RawMembers<'t>(Vec<(Text<'t>, &'t RawValue)>);

impl<'t> Deserialize<'t> for RawMembers<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers(Vec::new()))
    }
}

impl<'t> Visitor<'t> for RawMembers<'t> {
    type Value = RawMembers<'t>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// A fault at a byte of the text.
pub(super) struct Malformed {
    pub offset: usize,
    pub message: String,
    pub cut_off: bool,
}

impl Malformed {
    /// `part` is the text that was being parsed, and lies `offset` bytes into the whole.
    fn new(cause: &serde_json::Error, part: &str, offset: usize) -> Malformed {
        let line_start: usize = part.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
        let at = if cause.is_eof() { part.trim_end().len() } else { line_start + cause.column() };
        let message = cause.to_string().split(" at line ").next().unwrap_or_default().to_owned();
        Malformed {
            offset: offset + at.saturating_sub(1),
            message: format!("this is not JSON: {message}"),
            cut_off: cause.is_eof(),
        }
    }

    pub fn located(self, file: &str, text: &str, first_line: u64) -> Diagnostic {
        let place = Place::within(file, text, self.offset, self.offset + 1);
        let fault = Diagnostic::new(self.message).at(Place { line: place.line + first_line - 1, ..place });
        if self.cut_off { fault.hint("was the file cut off?") } else { fault }
    }
}

/// The values that stand one after another in `text`.
pub(super) fn parse(text: &str) -> Result<Vec<Node<'_>>, Malformed> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    values.map(|value| node(value.map_err(|cause| Malformed::new(&cause, text, 0))?.get(), text, 0)).collect()
}

fn node<'t>(part: &'t str, whole: &str, depth: usize) -> Result<Node<'t>, Malformed> {
    let offset = part.as_ptr().addr() - whole.as_ptr().addr();
    let malformed = |cause: serde_json::Error| Malformed::new(&cause, part, offset);
    let content = match part.as_bytes().first() {
        Some(b'[' | b'{') if depth == MAX_DEPTH => {
            return Err(Malformed {
                offset,
                message: format!("this is nested more than {MAX_DEPTH} deep"),
                cut_off: false,
            });
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(part).map_err(malformed)?;
            Content::List(items.into_iter().map(|item| node(item.get(), whole, depth + 1)).collect::<Result<_, _>>()?)
        }
        Some(b'{') => {
            let RawMembers(members) = serde_json::from_str(part).map_err(malformed)?;
            let members =
                members.into_iter().map(|(Text(name), value)| Ok((name, node(value.get(), whole, depth + 1)?)));
            Content::Object(members.collect::<Result<Members<'t>, _>>()?)
        }
        Some(b'"') => Content::Text(serde_json::from_str::<Text<'t>>(part).map_err(malformed)?.0),
        _ => Content::Bare(part.into()),
    };
    Ok(Node { offset, content })
}
