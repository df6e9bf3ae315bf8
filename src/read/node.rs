//! A part of a structured document, and how it becomes a record.

use super::sheet::Sink;
use super::{Job, cell};
use crate::spec::Layout;
use crate::term::{RECORD, Terms, Value};
use std::borrow::Cow;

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

impl Node<'_> {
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

    /// Sets the fields that this node gives the current record, whose names start with `path`.
    pub fn set_fields(&self, path: &mut String, sink: &mut Sink, layout: &Layout, job: &Job<'_>) {
        let Content::Object(members) = &self.content else {
            if let Some(column) = sink.column(if path.is_empty() { "value" } else { path }, layout, job) {
                let value = self.value(&mut sink.terms);
                sink.set(column, value);
            }
            return;
        };
        let outer = path.len();
        for (name, node) in members {
            path.extend((outer > 0).then_some('.'));
            path.push_str(name);
            node.set_fields(path, sink, layout, job);
            path.truncate(outer);
        }
    }
}
