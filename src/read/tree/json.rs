//! JSON text to nodes. serde_json checks the syntax and hands over each value's own text, so numbers stay exact.

use super::node::{Content, MAX_DOCUMENT_DEPTH, Malformed, Members, Node};
use regex::{Captures, Regex};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::LazyLock;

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

/// `part` is the text that was being parsed, and lies `offset` bytes into the whole.
fn malformed(cause: &serde_json::Error, part: &str, offset: usize) -> Malformed {
    let line_start: usize = part.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
    let at = if cause.is_eof() { part.trim_end().len() } else { line_start + cause.column() };
    let message = cause.to_string().split(" at line ").next().unwrap_or_default().to_owned();
    Malformed {
        offset: offset + at.saturating_sub(1),
        message: format!("this is not JSON: {message}"),
        cut_off: cause.is_eof(),
    }
}

/// The values that stand one after another in `text`, and the fault that ends them, if one does.
pub(crate) fn parse(text: &str) -> (Vec<Node<'_>>, Option<Malformed>) {
    let mut nodes = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        match value.map_err(|cause| malformed(&cause, text, 0)).and_then(|value| node(value.get(), text, 0)) {
            Ok(node) => nodes.push(node),
            Err(fault) => return (nodes, Some(fault)),
        }
    }
    (nodes, None)
}

/// The value with which `text` starts, and its length. It lies in `depth` others.
pub(crate) fn first(text: &str, depth: usize) -> Option<(Node<'_>, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    Some((node(values.next()?.ok()?.get(), text, depth).ok()?, values.byte_offset()))
}

/// As [`first`], for a value that is only checked.
pub(crate) fn length_of_first(text: &str, depth: usize) -> Option<usize> {
    let value = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>().next()?.ok()?.get();
    let may_be_too_deep = depth + memchr::memchr2_iter(b'[', b'{', value.as_bytes()).count() > MAX_DOCUMENT_DEPTH;
    let length = value.as_ptr().addr() + value.len() - text.as_ptr().addr();
    if may_be_too_deep { first(text, depth).map(|(_, length)| length) } else { Some(length) }
}

/// Python writes `NaN` and `Infinity`, which are not JSON, and half of a surrogate pair where it cut a text. Here they
/// become a null, the greatest number and the replacement character.
pub(crate) fn mended<'t>(text: &'t str, has_nan: &mut bool) -> Cow<'t, str> {
    static BARE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|NaN|Infinity"#).ok());
    let replace = |found: &Captures<'_>| match &found[0] {
        "NaN" => {
            *has_nan = true;
            "null".into()
        }
        "Infinity" => format!("{:e}", f64::MAX),
        quoted => without_lone_surrogates(quoted).into_owned(),
    };
    match BARE.as_ref() {
        Some(bare) if ["NaN", "Infinity", "\\ud", "\\uD"].iter().any(|sign| text.contains(sign)) => {
            bare.replace_all(text, replace)
        }
        _ => text.into(),
    }
}

fn without_lone_surrogates(string: &str) -> Cow<'_, str> {
    // An escaped backslash, a whole pair, or half of one.
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\\\\|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|(?<half>\\u(?i:d[89a-f][0-9a-f]{2}))")
            .ok()
    });
    let replace = |found: &Captures<'_>| found.name("half").map_or(&found[0], |_| "\\ufffd").to_owned();
    ESCAPE.as_ref().map_or(string.into(), |escape| escape.replace_all(string, replace))
}

fn node<'t>(part: &'t str, whole: &str, depth: usize) -> Result<Node<'t>, Malformed> {
    let offset = part.as_ptr().addr() - whole.as_ptr().addr();
    let malformed = |cause: serde_json::Error| malformed(&cause, part, offset);
    let content = match part.as_bytes().first() {
        Some(b'[' | b'{') if depth == MAX_DOCUMENT_DEPTH => return Err(Malformed::too_deep(offset)),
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
