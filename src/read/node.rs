//! A part of a structured document, and how it becomes a record.

use super::sheet::Sink;
use super::{Job, cell};
use crate::error::{Diagnostic, Place};
use crate::spec::Layout;
use crate::term::{RECORD, Terms, Value};
use std::borrow::Cow;

pub(super) const MAX_DOCUMENT_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Node<'t> {
    /// Where it starts in the text.
    pub offset: usize,
    pub content: Content<'t>,
}

pub(super) type Members<'t> = Vec<(Cow<'t, str>, Node<'t>)>;

#[derive(Clone, Debug)]
pub(super) enum Content<'t> {
    /// Written without quotes: a number, a truth value or a null.
    Bare(Cow<'t, str>),
    Text(Cow<'t, str>),
    List(Vec<Node<'t>>),
    Object(Members<'t>),
}

impl<'t> Node<'t> {
    /// An object inside a list is a term named `row`, with named fields.
    pub fn value(&self, terms: &mut Terms) -> Value {
        match &self.content {
            Content::Bare(text) => cell::number(text, terms).unwrap_or_else(|| cell::value(text, terms)),
            Content::Text(text) => terms.text_or_number(text),
            Content::List(items) => {
                let items: Vec<Value> = items
                    .iter()
                    .map(|item| item.value(terms).present().unwrap_or_else(|| terms.text("null")))
                    .collect();
                terms.list(&items)
            }
            Content::Object(members) => {
                let field = |(name, node): &(Cow<'_, str>, Node<'_>)| {
                    node.value(terms).present().map(|value| terms.field(name, value))
                };
                let (fields, name): (Vec<Value>, _) = (members.iter().filter_map(field).collect(), terms.text(RECORD));
                if fields.is_empty() { name } else { terms.compound(name, &fields) }
            }
        }
    }

    pub fn members(&self) -> &[(Cow<'t, str>, Node<'t>)] {
        if let Content::Object(members) = &self.content { members } else { &[] }
    }

    /// The member with this name, which may be dotted.
    pub fn member(&self, name: &str) -> Option<&Node<'t>> {
        self.members().iter().find_map(|(key, node)| match name.strip_prefix(&**key)? {
            "" => Some(node),
            rest => node.member(rest.strip_prefix('.')?),
        })
    }

    pub fn is_object(&self) -> bool {
        matches!(self.content, Content::Object(_))
    }
}

/// When all fields are read, the items of a list this short become fields too.
const SHORT_LIST: usize = 4;

/// Sets the fields of the current record.
pub(super) struct Recorder<'a> {
    pub sink: &'a mut Sink,
    pub layout: &'a Layout,
    pub job: &'a Job<'a>,
}

impl Recorder<'_> {
    /// Sets the fields that `node` gives, whose names start with `path`. Fails on a field that is set twice.
    pub fn fields(&mut self, node: &Node<'_>, path: &mut String) -> Result<(), Malformed> {
        match &node.content {
            Content::Object(members) => {
                members.iter().try_for_each(|(name, node)| self.below(name, node, path))?;
                // An object is a value of its own too, but only where a property names it.
                if !self.job.fields.named.contains(path) {
                    return Ok(());
                }
            }
            Content::List(items) => {
                let pairs = self.layout.pairs.iter().find(|[list, ..]| list == path);
                pairs.map_or(Ok(()), |[_, name, value]| self.pairs(items, name, value))?;
                if path.is_empty() || self.wants_items(path, items) {
                    items
                        .iter()
                        .enumerate()
                        .try_for_each(|(position, item)| self.below(&position.to_string(), item, path))?;
                }
            }
            Content::Bare(_) | Content::Text(_) => {}
        }
        self.field(if path.is_empty() { "value" } else { path }, node)
    }

    fn below(&mut self, name: &str, node: &Node<'_>, path: &mut String) -> Result<(), Malformed> {
        let outer = path.len();
        path.extend((outer > 0).then_some('.'));
        path.push_str(name);
        // In XML, a list of one item is just that item.
        let pairs = self.layout.pairs.iter().find(|[list, ..]| list == path && node.is_object());
        pairs.map_or(Ok(()), |[_, name, value]| self.pairs(std::slice::from_ref(node), name, value))?;
        self.fields(node, path).map(|()| path.truncate(outer))
    }

    fn wants_items(&self, list: &str, items: &[Node<'_>]) -> bool {
        let is_inside = |field: &String| field.strip_prefix(list).is_some_and(|rest| rest.starts_with('.'));
        let all_wanted = self.job.fields.all && items.len() <= SHORT_LIST && !items.iter().any(Node::is_object);
        all_wanted || self.job.fields.named.iter().chain(self.layout.fields_with_roles()).any(is_inside)
    }

    fn field(&mut self, name: &str, node: &Node<'_>) -> Result<(), Malformed> {
        let Some(column) = self.sink.column(name, self.layout, self.job) else { return Ok(()) };
        let value = node.value(&mut self.sink.terms);
        if self.sink.set(column, value) {
            Ok(())
        } else {
            Err(Malformed::at(node.offset, format!("this record has the field `{name}` twice")))
        }
    }

    /// A name that several pairs have gets the list of their values.
    fn pairs(&mut self, items: &[Node<'_>], name: &str, value: &str) -> Result<(), Malformed> {
        let mut fields = indexmap::IndexMap::<&str, Vec<Node<'_>>>::new();
        for item in items {
            let Some(Content::Text(field) | Content::Bare(field)) = item.member(name).map(|name| &name.content) else {
                return Err(Malformed::at(item.offset, format!("this pair has no `{name}`")));
            };
            fields.entry(field).or_default().extend(item.member(value).cloned());
        }
        fields.into_iter().try_for_each(|(field, values)| match values.as_slice() {
            [] => Ok(()),
            [only] => self.fields(only, &mut field.into()),
            [first, ..] => {
                if self.job.wants(field) {
                    self.sink
                        .faults
                        .note(format!("`{field}` is a list in the records that have several pairs of that name"));
                }
                self.field(field, &Node { offset: first.offset, content: Content::List(values.clone()) })
            }
        })
    }
}

/// A fault at a byte of a text.
pub(super) struct Malformed {
    pub offset: usize,
    pub message: String,
    pub cut_off: bool,
}

impl Malformed {
    pub fn at(offset: usize, message: impl Into<String>) -> Malformed {
        Malformed { offset, message: message.into(), cut_off: false }
    }

    pub fn too_deep(offset: usize) -> Malformed {
        Malformed::at(offset, format!("this is nested more than {MAX_DOCUMENT_DEPTH} deep"))
    }

    pub fn located(self, file: &str, text: &str, first_line: u64) -> Diagnostic {
        let place = Place::within(file, text, self.offset, self.offset + 1);
        let fault = Diagnostic::new(self.message).at(Place { line: place.line + first_line - 1, ..place });
        if self.cut_off { fault.hint("was the file cut off?") } else { fault }
    }
}
