//! The forms in which pandas saves a table as JSON, other than as a list of records.

use super::node::{Content, Members, Node};
use crate::read::field_names::{INDEX, is_obvious_time};
use std::borrow::Cow;

/// The rows of a document of such a form, with their labels as the field `index`. Any other is left as it is.
pub(super) fn as_rows(tops: Vec<Node<'_>>) -> Vec<Node<'_>> {
    rows(&tops).map_or(tops, |rows| vec![Node { offset: 0, content: Content::List(rows) }])
}

/// For a piece of a document: whether the whole may have such a form.
pub(super) fn is_table(tops: &[Node<'_>]) -> bool {
    // Columns of one length are no longer so once one of them has been cut.
    let is_column = |(_, node): &(_, Node<'_>)| list(node).is_some_and(|items| !items.iter().any(Node::is_object));
    rows(tops).is_some() || matches!(tops, [top] if top.members().len() > 1 && top.members().iter().all(is_column))
}

fn rows<'t>(tops: &[Node<'t>]) -> Option<Vec<Node<'t>>> {
    let [top] = tops else { return None };
    split(top).or_else(|| table(top)).or_else(|| by_columns(top)).or_else(|| by_index(top))
}

fn list<'n, 't>(node: &'n Node<'t>) -> Option<&'n [Node<'t>]> {
    if let Content::List(items) = &node.content { Some(items) } else { None }
}

/// A column of that name keeps it.
fn row<'t>(mut members: Members<'t>, label: Option<Content<'t>>, offset: usize) -> Node<'t> {
    if let Some(content) = label
        && members.iter().all(|(name, _)| name != INDEX)
    {
        members.insert(0, (INDEX.into(), Node { offset, content }));
    }
    Node { offset, content: Content::Object(members) }
}

/// Keys are strings whatever the index held, so they have no type.
fn label<'t>(key: &Cow<'t, str>) -> Option<Content<'t>> {
    Some(Content::Bare(key.clone()))
}

/// A number, a date, or a tuple of several levels.
fn is_label(key: &str) -> bool {
    key.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit() || first == '(')
}

fn has_labels(node: &Node<'_>) -> bool {
    !node.members().is_empty() && node.members().iter().all(|(key, _)| is_label(key))
}

/// `{"columns": ["t", "x"], "index": [0], "data": [[1, 5]]}`, or with a `name` in the place of `columns` for one column.
fn split<'t>(top: &Node<'t>) -> Option<Vec<Node<'t>>> {
    if !top.members().iter().all(|(key, _)| ["columns", "name", "index", "data"].contains(&&**key)) {
        return None;
    }
    let data = list(top.member("data")?)?;
    let labels = top.member("index").and_then(list);
    let columns = top.member("columns").and_then(list);
    let names = columns.or_else(|| labels.and(top.member("name")).map(std::slice::from_ref))?;
    let names: Vec<Cow<'t, str>> = names.iter().map(column_name).collect();
    let rows = data.iter().enumerate().map(|(position, item)| {
        let cells = if columns.is_some() { list(item)? } else { std::slice::from_ref(item) };
        let label = labels.and_then(|labels| labels.get(position)).map(|label| label.content.clone());
        (cells.len() == names.len())
            .then(|| row(names.iter().cloned().zip(cells.iter().cloned()).collect(), label, item.offset))
    });
    rows.collect()
}

fn column_name<'t>(name: &Node<'t>) -> Cow<'t, str> {
    match &name.content {
        Content::Bare(text) if text == "null" => "value".into(),
        Content::Bare(text) | Content::Text(text) => text.clone(),
        Content::List(levels) => levels.iter().map(column_name).collect::<Vec<_>>().join(".").into(),
        Content::Object(_) | Content::Annotated(..) => "value".into(),
    }
}

/// `{"schema": {"fields": [...]}, "data": [{"index": 0, "t": 1}]}`
fn table<'t>(top: &Node<'t>) -> Option<Vec<Node<'t>>> {
    top.member("schema.fields")?;
    (top.members().len() == 2).then(|| list(top.member("data")?).map(<[Node<'t>]>::to_vec))?
}

/// `{"t": {"0": 1}, "x": {"0": 5}}`, which is the default, or `{"t": [1, 2], "x": [5, 6]}`.
fn by_columns<'t>(top: &Node<'t>) -> Option<Vec<Node<'t>>> {
    let columns = top.members();
    let (_, first) = columns.first()?;
    let cell = |name: &Cow<'t, str>, node: &Node<'t>| (name.clone(), node.clone());
    if let Some(items) = list(first) {
        let is_column = |column: &Node<'_>| {
            list(column).is_some_and(|own| {
                own.len() == items.len()
                    && own.first().is_some_and(|first| list(first).is_none())
                    && !own.iter().any(Node::is_object)
            })
        };
        if columns.len() < 2 || !columns.iter().all(|(_, column)| is_column(column)) {
            return None;
        }
        let members =
            |at: usize| columns.iter().filter_map(|(name, column)| Some(cell(name, list(column)?.get(at)?))).collect();
        return Some(items.iter().enumerate().map(|(at, item)| row(members(at), None, item.offset)).collect());
    }
    let is_aligned =
        |column: &Node<'_>| column.members().iter().map(|(key, _)| key).eq(first.members().iter().map(|(key, _)| key));
    let is_plain =
        |column: &Node<'_>| !column.members().is_empty() && !column.members().iter().any(|(_, cell)| cell.is_object());
    let has_time = columns.iter().any(|(name, _)| is_obvious_time(name));
    // Objects under ids are a collection of records, unless other columns show that this is a table.
    let is_table = if has_labels(first) {
        columns.iter().any(|(_, column)| is_plain(column))
    } else {
        has_time && columns.len() > 1 && is_plain(first)
    };
    if !is_table || !columns.iter().all(|(_, column)| is_aligned(column)) {
        return None;
    }
    let members = |at: usize| columns.iter().map(|(name, column)| cell(name, &column.members()[at].1)).collect();
    Some(
        first.members().iter().enumerate().map(|(at, (key, cell))| row(members(at), label(key), cell.offset)).collect(),
    )
}

/// `{"0": {"t": 1, "x": 5}}`, or `{"0": 5}` for one column.
fn by_index<'t>(top: &Node<'t>) -> Option<Vec<Node<'t>>> {
    if !has_labels(top) {
        return None;
    }
    let record = |(key, node): &(Cow<'t, str>, Node<'t>)| match &node.content {
        Content::Object(members) => Some(row(members.clone(), label(key), node.offset)),
        Content::Bare(_) | Content::Text(_) => Some(row(vec![("value".into(), node.clone())], label(key), node.offset)),
        Content::List(_) | Content::Annotated(..) => None,
    };
    top.members().iter().map(record).collect()
}
