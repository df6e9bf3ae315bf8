//! Where the records of a document are, when no statement says.

use super::node::{Content, Node};
use crate::error::{Code, Diagnostic};
use crate::read::field_names::is_obvious_time;
use indexmap::IndexMap;
use std::borrow::Cow;

/// An object's members beyond this many are not searched.
const MOST_SEARCHED: usize = 200;
/// A collection with fewer items than this, in an object that has a time, is taken for a field of that one record.
pub(super) const FEW_ITEMS: usize = 8;

/// A collection of objects.
struct Collection {
    size: usize,
    has_times: bool,
}

/// The outermost collections of a document, by their paths.
pub(super) struct Places<'d> {
    tops: &'d [Node<'d>],
    is_xml: bool,
    found: IndexMap<String, Collection>,
}

impl<'d> Places<'d> {
    pub fn new(tops: &'d [Node<'d>], is_xml: bool) -> Places<'d> {
        let mut places = Places { tops, is_xml, found: IndexMap::new() };
        if let Some(top) = tops.first() {
            places.search(top, String::new());
        }
        places
    }

    fn search(&mut self, node: &Node<'_>, path: String) {
        let below = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
        let members = node.members();
        if let Some(items) = items(node).filter(|items| items.first().is_some_and(|first| holds_objects(first))) {
            self.found.insert(below("*"), Collection { size: items.len(), has_times: has_time(items[0]) });
        } else if members.len() > 1 && members.iter().all(|(_, member)| has_time(member)) {
            self.found.insert(below("*"), Collection { size: members.len(), has_times: true });
        } else if self.is_xml && has_time(node) && path.contains('.') {
            self.found.insert(path, Collection { size: 1, has_times: true });
        } else {
            for (key, member) in members.iter().take(MOST_SEARCHED) {
                self.search(member, below(key));
            }
        }
    }

    /// `None` if the records are the values at the top.
    pub fn obvious(&self) -> Result<Option<&str>, Diagnostic> {
        let [top @ Node { content: Content::Object(_), .. }] = self.tops else { return Ok(None) };
        if self.is_xml && has_unclear_roots(top) {
            return Err(self.fault("this document has several root elements".into()));
        }
        let paths: Vec<&str> = self.found.keys().map(String::as_str).collect();
        let timed: Vec<&str> = paths.iter().copied().filter(|path| self.found[*path].has_times).collect();
        let are_small = self.found.values().all(|collection| collection.size < FEW_ITEMS);
        match (paths.as_slice(), timed.as_slice()) {
            ([], _) if self.is_record(top) => Ok(None),
            ([], _) => Err(self.fault("this document has no records".into())),
            (_, []) if has_time(top) && !self.is_xml && are_small => Ok(None),
            ([only], _) | (_, [only]) => Ok(Some(only)),
            _ => Err(self.fault("this document has records in several places".into())),
        }
    }

    /// Whether a document without a collection is one record, and not what is left of a log without any.
    fn is_record(&self, top: &Node<'_>) -> bool {
        let is_empty_list = |node: &Node<'_>| matches!(&node.content, Content::List(items) if items.is_empty());
        match top.members() {
            [] => false,
            [(_, root), ..] if self.is_xml => has_time(root),
            members => has_time(top) || !members.iter().any(|(_, member)| is_empty_list(member)),
        }
    }

    /// With a hint that lists the places.
    pub fn fault(&self, message: String) -> Diagnostic {
        let known: Vec<String> =
            self.found.iter().take(12).map(|(path, collection)| format!("`{path}` ({})", collection.size)).collect();
        let known = if known.is_empty() { String::new() } else { format!("; it has {}", known.join(", ")) };
        Diagnostic::new(Code::Records, message)
            .hint(format!("say where the records are, with --records PATH or `read (at: \"PATH\")`{known}"))
    }
}

/// Roots that have one name are plainly the records, unless they hold what may be records and have no time.
fn has_unclear_roots(top: &Node<'_>) -> bool {
    let is_document = |root: &Node<'_>| !has_time(root) && root.members().iter().any(|(_, part)| holds_objects(part));
    match top.members() {
        [(_, Node { content: Content::List(roots), .. })] => roots.iter().any(is_document),
        members => members.len() > 1,
    }
}

fn has_time(node: &Node<'_>) -> bool {
    node.members().iter().any(|(key, _)| is_obvious_time(key))
}

pub(super) fn holds_objects(node: &Node<'_>) -> bool {
    if let Content::List(items) = &node.content { items.first().is_some_and(holds_objects) } else { node.is_object() }
}

/// The items of a list, or of an object that is keyed by ids: its keys all have digits, and its values are all objects.
pub(super) fn items<'n, 't>(node: &'n Node<'t>) -> Option<Vec<&'n Node<'t>>> {
    let is_entry =
        |(key, value): &(Cow<'_, str>, Node<'_>)| key.bytes().any(|byte| byte.is_ascii_digit()) && value.is_object();
    match &node.content {
        Content::List(items) => Some(items.iter().collect()),
        Content::Object(members) if !members.is_empty() && members.iter().all(is_entry) => {
            Some(members.iter().map(|(_, value)| value).collect())
        }
        _ => None,
    }
}
