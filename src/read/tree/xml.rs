//! XML text to nodes. Attributes and child elements alike are members. No entity is ever looked up or expanded
//! beyond the five of XML itself and character references.

use super::node::{Content, MAX_DOCUMENT_DEPTH, Malformed, Members, Node};
use super::xes;
use crate::optimisation::threshold;
use indexmap::IndexMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use std::borrow::Cow;
use std::collections::HashSet;

const LARGE_BYTES: usize = 16 << 20;

#[derive(Default)]
struct Element<'t> {
    name: &'t str,
    offset: usize,
    members: Members<'t>,
    text: String,
}

/// What the pieces of a document have shown so far of all of it.
#[derive(Default)]
pub(super) struct Shapes {
    pub is_xes: bool,
    /// Each tag that repeats, after that of its parent.
    repeated: HashSet<(String, String)>,
    /// The same two after the first piece, with only the number of the tags.
    at_first: Option<(bool, usize)>,
}

impl Shapes {
    pub fn have_changed_late(&self) -> bool {
        self.at_first != Some((self.is_xes, self.repeated.len()))
    }
}

/// An object whose members are the root elements.
pub(super) fn parse<'t>(text: &'t str, shapes: &mut Shapes) -> Result<Node<'t>, Malformed> {
    // The nodes take ten times the size of the text, which is in vain if it turns out to be cut off.
    if text.len() > threshold(LARGE_BYTES, 0) {
        roots(text, false)?;
    }
    Ok(finish(roots(text, true)?, shapes))
}

/// Unless it `keeps` the elements, it only looks for faults.
fn roots(text: &str, keeps: bool) -> Result<Members<'_>, Malformed> {
    let mut reader = Reader::from_str(text);
    let mut open = vec![Element::default()];
    reader.config_mut().expand_empty_elements = true;
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|cause| Malformed::at(reader.error_position() as usize, format!("this is not XML: {cause}")))?;
        let depth = open.len();
        let current = &mut open[depth - 1];
        match event {
            Event::Start(_) if depth > MAX_DOCUMENT_DEPTH => return Err(Malformed::too_deep(offset)),
            Event::Start(tag) => open.push(Element::new(&tag, text, offset)?),
            Event::End(_) => {
                if let (Some(child), Some(parent)) = (open.pop().filter(|_| keeps), open.last_mut()) {
                    parent.members.push(child.into_member());
                }
            }
            Event::Text(words) => current.text += &words.xml10_content(),
            Event::CData(words) => current.text += &words.xml10_content(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.xml10_content());
                current.text += &quick_xml::escape::unescape(&reference).map_err(|_| {
                    Malformed::at(
                        offset,
                        format!("the entity {reference} is not one of XML's own, and no other is expanded"),
                    )
                })?;
            }
            Event::Eof if depth > 1 => {
                return Err(Malformed {
                    cut_off: true,
                    ..Malformed::at(current.offset, "this element is never closed")
                });
            }
            Event::Eof => return Ok(std::mem::take(&mut current.members)),
            _ => {}
        }
    }
}

impl<'t> Element<'t> {
    fn new(tag: &BytesStart<'_>, text: &'t str, offset: usize) -> Result<Element<'t>, Malformed> {
        let name = text.get(offset + 1..offset + 1 + tag.name().0.len()).unwrap_or_default();
        let mut element = Element { name: name.rsplit(':').next().unwrap_or(name), offset, ..Element::default() };
        for attribute in tag.attributes() {
            let fault = |cause: &dyn std::fmt::Display| Malformed::at(offset, format!("this is not XML: {cause}"));
            let attribute = attribute.map_err(|cause| fault(&cause))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| {
                Malformed::at(offset, "an entity in this tag is not one of XML's own, and no other is expanded")
            })?;
            element.members.push((
                attribute.key.0.to_owned().into(),
                Node { offset, content: Content::Bare(value.into_owned().into()) },
            ));
        }
        Ok(element)
    }

    /// An empty element holds the empty text, since it may be a mark such as `<deity/>`.
    fn into_member(mut self) -> (Cow<'t, str>, Node<'t>) {
        let offset = self.offset;
        let words = self.text.trim();
        let content = if words.is_empty() { Content::Text("".into()) } else { Content::Bare(words.to_owned().into()) };
        if self.members.is_empty() {
            return (self.name.into(), Node { offset, content });
        }
        if words.is_empty() {
            self.members.shrink_to_fit();
            return (self.name.into(), Node { offset, content: Content::Object(self.members) });
        }
        let own = Node { offset, content };
        self.members.push(("text".into(), own.clone()));
        (self.name.into(), Node { offset, content: Content::Annotated(Box::new(own), self.members) })
    }
}

fn finish<'t>(roots: Members<'t>, shapes: &mut Shapes) -> Node<'t> {
    let mut top = Node { offset: 0, content: Content::Object(roots) };
    if !shapes.is_xes && xes::is_log(&top) {
        shapes.is_xes = true;
        shapes.repeated =
            [("log", "trace"), ("trace", "event")].map(|(parent, child)| (parent.into(), child.into())).into();
    }
    if shapes.is_xes {
        xes::name_attributes(&mut top);
    }
    find_repeated("", &top, &mut shapes.repeated);
    gather_lists("", &mut top, &shapes.repeated);
    shapes.at_first.get_or_insert((shapes.is_xes, shapes.repeated.len()));
    top
}

fn find_repeated(name: &str, node: &Node<'_>, repeated: &mut HashSet<(String, String)>) {
    let mut names: Vec<&str> = node.members().iter().map(|(child, _)| &**child).collect();
    names.sort_unstable();
    repeated
        .extend(names.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| (name.into(), same[0].into())));
    node.members()
        .iter()
        .filter(|(_, member)| member.is_object())
        .for_each(|(child, member)| find_repeated(child, member, repeated));
}

/// A tag that repeats under some parent is a list under every parent of that name, so that a field has one shape.
fn gather_lists(name: &str, node: &mut Node<'_>, repeated: &HashSet<(String, String)>) {
    let Some(members) = node.members_mut() else { return };
    members.iter_mut().for_each(|(child, member)| gather_lists(child, member, repeated));
    let mut groups: IndexMap<Cow<'_, str>, Vec<Node<'_>>> = IndexMap::new();
    members.drain(..).for_each(|(child, member)| groups.entry(child).or_default().push(member));
    for (child, mut items) in groups {
        let is_list = repeated.contains(&(name.into(), child.to_string()));
        members.push((
            child,
            if is_list { Node { offset: items[0].offset, content: Content::List(items) } } else { items.remove(0) },
        ));
    }
}
