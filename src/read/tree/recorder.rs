//! How a node becomes a record.

use super::node::{Content, Malformed, Node};
use super::{embedded, json};
use crate::read::context::{ReadContext, is_inside};
use crate::read::options::ReadOptions;
use crate::read::records::RecordBuilder;
use crate::read::scalar::cell;

/// When all fields are read, the items of a list this short become fields too.
const SHORT_LIST: usize = 4;

/// Sets the fields of the current record.
pub(crate) struct Recorder<'a> {
    pub builder: &'a mut RecordBuilder,
    pub options: &'a ReadOptions,
    pub context: &'a ReadContext<'a>,
}

impl Recorder<'_> {
    /// Sets the fields that `node` gives, whose names start with `path`. Fails on a field that is set twice.
    pub fn fields(&mut self, node: &Node<'_>, path: &mut String) -> Result<(), Malformed> {
        match &node.content {
            Content::Text(text) | Content::Bare(text)
                if self.options.json.contains(path) && self.context.may_read(path) =>
            {
                self.embedded(text, path).map_err(|fault| Malformed::at(node.offset, fault.message))
            }
            _ => self.fields_as_they_stand(node, path),
        }
    }

    /// Sets a field whose kind the statement declares, from a cell or the like.
    pub fn cell(&mut self, field: &str, text: &str) -> Result<(), Malformed> {
        if text.is_empty() {
            return Ok(());
        }
        self.fields(&Node { offset: 0, content: Content::Text(text.into()) }, &mut field.into())
    }

    fn embedded(&mut self, text: &str, path: &mut String) -> Result<(), Malformed> {
        if cell::is_missing(text.trim()) || text == "NA" {
            return Ok(());
        }
        let text = embedded::as_json(text);
        let text = json::mended(&text, &mut self.builder.faults.has_nan);
        match json::parse(&text) {
            (nodes, None) if nodes.len() == 1 => self.fields_as_they_stand(&nodes[0], path),
            (_, fault) => {
                let cause = fault.map_or("it has several values".into(), |fault| fault.message);
                Err(Malformed::at(0, format!("`{path}` should hold JSON or a Python list or dict, but {cause}")))
            }
        }
    }

    fn fields_as_they_stand(&mut self, node: &Node<'_>, path: &mut String) -> Result<(), Malformed> {
        match &node.content {
            Content::Object(members) => {
                members.iter().try_for_each(|(name, node)| self.below(name, node, path))?;
                // An object is a value of its own too, but only where it is needed as one.
                if !self.context.needs_whole(path, self.options) {
                    return Ok(());
                }
            }
            Content::Annotated(_, members) => {
                members.iter().try_for_each(|(name, node)| self.below(name, node, path))?;
                if path.is_empty() {
                    return Ok(());
                }
            }
            Content::List(items) => {
                self.pairs(items, path)?;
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
        if outer > 0 {
            path.push('.');
        }
        path.push_str(name);
        // In XML, a list of one item is just that item.
        if node.is_object() {
            self.pairs(std::slice::from_ref(node), path)?;
        }
        self.fields(node, path)?;
        path.truncate(outer);
        Ok(())
    }

    fn wants_items(&self, list: &str, items: &[Node<'_>]) -> bool {
        let is_inside = |field: &String| is_inside(field, list);
        let all_wanted = self.context.fields.all && items.len() <= SHORT_LIST && !items.iter().any(Node::is_object);
        all_wanted || self.context.fields.named.iter().chain(self.options.fields_with_roles()).any(is_inside)
    }

    fn field(&mut self, name: &str, node: &Node<'_>) -> Result<(), Malformed> {
        let Some(column) = self.builder.column(name, self.options, self.context) else { return Ok(()) };
        let is_text = self.options.text.iter().any(|field| field == name);
        let value = if is_text { node.text(&mut self.builder.terms) } else { node.value(&mut self.builder.terms) };
        if self.builder.set(column, value) {
            Ok(())
        } else {
            Err(Malformed::at(node.offset, format!("this record has the field `{name}` twice")))
        }
    }

    /// Makes fields of the list at `path`, if it is one of pairs. A name that several have gets the list of their values.
    fn pairs(&mut self, items: &[Node<'_>], path: &str) -> Result<(), Malformed> {
        let Some([_, name, value]) = self.options.pairs.iter().find(|[list, ..]| list == path) else { return Ok(()) };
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
                if self.context.wants(field) {
                    self.builder
                        .faults
                        .note(format!("`{field}` is a list in the records that have several pairs of that name"));
                }
                self.field(field, &Node { offset: first.offset, content: Content::List(values.clone()) })
            }
        })
    }
}
