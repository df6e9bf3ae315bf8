//! Finds the records in a JSON or XML document.

use super::Job;
use super::fields::{CASE_FIELDS, is_obvious_time};
use super::input::count_lines;
use super::node::{Content, Malformed, Node, Recorder};
use super::sheet::{Harvest, Sink};
use crate::error::{Diagnostic, Result};
use crate::spec::Layout;
use crate::trace::IntsBuilder;
use indexmap::{IndexMap, IndexSet};

pub(super) struct Document<'t> {
    pub file: &'t str,
    pub text: &'t str,
    /// The values at the top. An XML document has one, which is an object whose one member is the root element.
    pub tops: Vec<Node<'t>>,
    pub is_xml: bool,
    pub is_xes: bool,
}

struct Walk<'w, 't> {
    document: &'w Document<'t>,
    recorder: Recorder<'w>,
    ancestors: Vec<&'w Node<'t>>,
    /// The fields that a record may inherit, each with its values in the ancestors, the nearest last.
    heritage: Vec<(&'w String, Vec<Option<&'w Node<'t>>>)>,
    /// The fields that `{name}` in the path has given values.
    captured: Vec<(&'w str, Node<'t>)>,
    offsets: IntsBuilder,
    /// The offset and the line of the last record.
    last: (usize, u64),
    /// Whether anything was found at the end of the path, if only an empty list.
    arrived: bool,
}

impl<'t> Document<'t> {
    pub fn read<'a>(&self, layout: &'a Layout, job: &Job<'_>, harvest: &mut Harvest<'a>) -> Result<()> {
        let path = match &layout.at {
            Some(path) => path.clone(),
            None if self.is_xes => format!("log.trace.{{{}}}.event", CASE_FIELDS[1]),
            None => self
                .obvious_place()
                .inspect(|path| path.iter().for_each(|path| harvest.faults.note(format!("records from `{path}`"))))?
                .unwrap_or_default(),
        };
        let steps: Vec<&str> = path.trim_start_matches('$').split('.').filter(|step| !step.is_empty()).collect();
        let mut sink = Sink::default();
        let recorder = Recorder { sink: &mut sink, layout, job };
        let inherited: IndexSet<&String> = layout.inherit.iter().chain(layout.fields_with_roles()).collect();
        let mut walk = Walk {
            document: self,
            recorder,
            ancestors: Vec::new(),
            heritage: inherited.into_iter().map(|field| (field, Vec::new())).collect(),
            captured: Vec::new(),
            offsets: IntsBuilder::default(),
            last: (0, 1),
            arrived: false,
        };
        for top in &self.tops {
            // A path into XML may leave out the root element.
            let root = top
                .members()
                .first()
                .filter(|(name, _)| self.is_xml && steps.first().is_none_or(|first| first != name));
            walk.follow(root.map_or(top, |(_, root)| root), &steps);
        }
        if !walk.arrived && !steps.is_empty() {
            return Err(self.places_known(format!("there is nothing at `{path}` in this document")).into());
        }
        let offsets = walk.offsets.finish();
        harvest.add_sheet(self.file, layout, sink, offsets)
    }

    /// `None` if the records are the values at the top.
    fn obvious_place(&self) -> Result<Option<String>> {
        let [top @ Node { content: Content::Object(_), .. }] = self.tops.as_slice() else { return Ok(None) };
        let places = self.places();
        let timed: Vec<&String> = places.iter().filter(|(_, (_, timed))| *timed).map(|(path, _)| path).collect();
        match (places.len(), timed.as_slice()) {
            (0, _) if self.is_record(top) => Ok(None),
            (0, _) => Err(self.places_known("this document has no records".into()).into()),
            (_, []) if has_time(top) && !self.is_xml && places.values().all(|(count, _)| *count < 8) => Ok(None),
            (1, _) => Ok(places.keys().next().cloned()),
            (_, [only]) => Ok(Some((*only).clone())),
            _ => Err(self.places_known("this document has records in several places".into()).into()),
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

    /// Each outermost collection of objects: its path, its size, and whether its objects have a time.
    fn places(&self) -> IndexMap<String, (usize, bool)> {
        fn search(node: &Node<'_>, path: String, is_xml: bool, places: &mut IndexMap<String, (usize, bool)>) {
            let join = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
            let is_keyed = node.members().len() > 1 && node.members().iter().all(|(_, member)| has_time(member));
            match items(node).filter(|items| items.first().is_some_and(|first| holds_objects(first))) {
                Some(items) => drop(places.insert(join("*"), (items.len(), has_time(items[0])))),
                None if is_keyed => drop(places.insert(join("*"), (node.members().len(), true))),
                None if is_xml && has_time(node) && path.contains('.') => drop(places.insert(path, (1, true))),
                None => {
                    node.members().iter().take(200).for_each(|(key, member)| search(member, join(key), is_xml, places))
                }
            }
        }
        let mut places = IndexMap::new();
        self.tops.iter().take(1).for_each(|top| search(top, String::new(), self.is_xml, &mut places));
        places
    }

    fn places_known(&self, message: String) -> Diagnostic {
        let known: Vec<String> =
            self.places().iter().take(12).map(|(path, (count, _))| format!("`{path}` ({count})")).collect();
        let known = if known.is_empty() { String::new() } else { format!("; it has {}", known.join(", ")) };
        Diagnostic::new(message)
            .in_file(self.file)
            .hint(format!("say where the records are, with --records PATH or `read (at: \"PATH\")`{known}"))
    }
}

fn has_time(node: &Node<'_>) -> bool {
    node.members().iter().any(|(key, _)| is_obvious_time(key))
}

fn holds_objects(node: &Node<'_>) -> bool {
    if let Content::List(items) = &node.content { items.first().is_some_and(holds_objects) } else { node.is_object() }
}

/// The items of a list, or of an object that is keyed by ids: its keys all have digits, and its values are all objects.
fn items<'n, 't>(node: &'n Node<'t>) -> Option<Vec<&'n Node<'t>>> {
    let is_entry = |(key, value): &(std::borrow::Cow<'_, str>, Node<'_>)| {
        key.bytes().any(|byte| byte.is_ascii_digit()) && value.is_object()
    };
    match &node.content {
        Content::List(items) => Some(items.iter().collect()),
        Content::Object(members) if !members.is_empty() && members.iter().all(is_entry) => {
            Some(members.iter().map(|(_, value)| value).collect())
        }
        _ => None,
    }
}

impl<'w, 't> Walk<'w, 't> {
    fn follow(&mut self, node: &'w Node<'t>, steps: &[&'w str]) {
        let Some((&step, rest)) = steps.split_first() else { return self.arrive(node, true) };
        let capture = step.strip_prefix('{').and_then(|step| step.strip_suffix('}'));
        let visit = |this: &mut Self, key: &dyn Fn() -> String, child: &'w Node<'t>| {
            this.captured.extend(
                capture.map(|field| (field, Node { offset: child.offset, content: Content::Text(key().into()) })),
            );
            if rest.is_empty() && (step == "*" || capture.is_some()) {
                this.arrive(child, false)
            } else {
                this.follow(child, rest)
            }
            this.captured.truncate(this.captured.len() - usize::from(capture.is_some()));
        };
        let is_wild = step == "*" || capture.is_some();
        self.arrived |= is_wild && rest.is_empty();
        self.ancestors.push(node);
        self.heritage.iter_mut().for_each(|(field, values)| values.push(node.member(field)));
        match (&node.content, step.parse::<usize>()) {
            (Content::List(items), _) if is_wild => {
                items.iter().enumerate().for_each(|(position, item)| visit(self, &|| position.to_string(), item))
            }
            (Content::List(items), Ok(position)) => {
                items.get(position).into_iter().for_each(|item| self.follow(item, rest))
            }
            (Content::List(items), Err(_)) => items.iter().for_each(|item| self.follow(item, steps)),
            (Content::Object(members), _) => members
                .iter()
                .filter(|(key, _)| is_wild || key == step)
                .for_each(|(key, member)| visit(self, &|| key.to_string(), member)),
            _ => {}
        }
        self.ancestors.pop();
        self.heritage.iter_mut().for_each(|(_, values)| _ = values.pop());
    }

    /// A collection at the end of the path stands for its items. `named` says that no wildcard has picked the node out of one.
    fn arrive(&mut self, node: &'w Node<'t>, named: bool) {
        self.arrived = true;
        let is_list = matches!(node.content, Content::List(_));
        match items(node).filter(|items| named || is_list && items.first().is_none_or(|first| holds_objects(first))) {
            Some(items) => items.into_iter().for_each(|item| self.arrive(item, false)),
            None => match self.record(node) {
                Ok(()) => self.end_record(node.offset),
                Err(fault) => self.recorder.sink.broken(|| fault.located(self.document.file, self.document.text, 1)),
            },
        }
    }

    fn record(&mut self, node: &Node<'t>) -> Result<(), Malformed> {
        self.recorder.fields(node, &mut String::new())?;
        for (field, value) in self.captured.iter().filter(|(field, _)| node.member(field).is_none()) {
            self.recorder.fields(value, &mut field.to_string())?;
        }
        let lacks = |field: &str| node.member(field).is_none() && self.captured.iter().all(|(own, _)| *own != field);
        for (field, values) in self.heritage.iter().filter(|(field, _)| lacks(field)) {
            let nearest = values.iter().rev().find_map(|value| *value);
            nearest.map_or(Ok(()), |value| self.recorder.fields(value, &mut field.to_string()))?;
        }
        let case = self.ancestors.iter().rfind(|ancestor| self.document.is_xes && ancestor.member("event").is_some());
        let attributes = case.into_iter().flat_map(|case| case.members()).filter(|(key, _)| key != "event");
        attributes.into_iter().try_for_each(|(key, value)| self.recorder.fields(value, &mut format!("case:{key}")))
    }

    fn end_record(&mut self, offset: usize) {
        let (text, (last, line)) = (self.document.text.as_bytes(), self.last);
        let line = if offset >= last {
            line + count_lines(&text[last..offset])
        } else {
            line - count_lines(&text[offset..last])
        };
        self.last = (offset, line);
        self.recorder.sink.batch.end_row(line);
        self.offsets.push(offset as i64);
    }
}
