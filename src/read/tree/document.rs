//! Follows a path through a document, and makes a record of each node at its end.

use super::node::{Content, Malformed, Node};
use super::pieces::Piece;
use super::places::{Places, holds_objects, items};
use super::recorder::Recorder;
use crate::error::{Code, Diagnostic, Result};
use crate::read::context::ReadContext;
use crate::read::faults::Faults;
use crate::read::field_names::{CASE_POSITION, is_obvious_time};
use crate::read::file_pattern::FilePattern;
use crate::read::options::ReadOptions;
use crate::read::records::{ParsedChunk, RawLog, RecordBuilder};
use crate::read::source::count_lines;
use crate::term::quoted_if_needed;
use crate::trace::{Ints, IntsBuilder, Reliance};
use indexmap::IndexSet;

pub(super) struct Document<'t> {
    pub file: &'t str,
    pub text: &'t str,
    /// The values at the top. An XML document has one, which is an object whose members are the root elements.
    pub tops: Vec<Node<'t>>,
    pub is_xml: bool,
    pub is_xes: bool,
    pub piece: Option<Piece<'t>>,
}

/// What the reading of one statement keeps from piece to piece.
#[derive(Default)]
pub(super) struct Reading {
    builder: RecordBuilder,
    path: Option<String>,
}

/// Those of one statement.
pub(super) struct Found {
    pub chunk: ParsedChunk,
    pub offsets: Ints,
    /// In a piece: whether there are any before the long list, any in it, and any that contain it or come after it.
    pub has_earlier: bool,
    pub has_inside: bool,
    pub has_others: bool,
}

struct Walk<'w, 't> {
    document: &'w Document<'t>,
    recorder: Recorder<'w>,
    ancestors: Vec<&'w Node<'t>>,
    /// The fields that a record may inherit, each with its values in the ancestors, the nearest last.
    inheritable: Vec<(&'w String, Vec<Option<&'w Node<'t>>>)>,
    /// The fields that `{name}` in the path has given values.
    captured: Vec<(&'w str, Node<'t>)>,
    offsets: IntsBuilder,
    /// Of the last record.
    offset: usize,
    line: u64,
    /// Whether anything was found at the end of the path, if only an empty list.
    arrived: bool,
    /// Until the first record, if the time field is to be guessed.
    seeks_time: bool,
    /// Of the first record, if it has no time field: the name and the depth of one that an object around it has.
    outer_time: Option<(&'w str, usize)>,
    /// As in [`Found`].
    has_earlier: bool,
    has_inside: bool,
    has_others: bool,
}

impl Document<'_> {
    pub fn read<'a>(&self, options: &'a ReadOptions, context: &ReadContext<'_>, log: &mut RawLog<'a>) -> Result<()> {
        let records = self.records(options, context, &mut Reading::default(), &mut log.faults)?;
        log.open_table(self.file, options);
        log.add_part(records.chunk, records.offsets)
    }

    /// The same `reading` serves all the pieces of one document.
    pub fn records(
        &self,
        options: &ReadOptions,
        context: &ReadContext<'_>,
        reading: &mut Reading,
        faults: &mut Faults,
    ) -> Result<Found> {
        let Reading { builder, path: known } = reading;
        let is_first = known.is_none();
        let places = || Places::new(&self.tops, self.is_xml);
        let path = match known.as_ref().or(options.at.as_ref()) {
            Some(path) => path.clone(),
            None if self.is_xes => format!("log.trace.{{{}}}.event", CASE_POSITION),
            None => match places().obvious().map_err(|fault| fault.in_file(self.file))? {
                Some(path) => {
                    faults.note(format!("records from `{path}`"));
                    path.into()
                }
                None => String::new(),
            },
        };
        let steps: Vec<&str> = path.trim_start_matches('$').split('.').filter(|step| !step.is_empty()).collect();
        *known = Some(path.clone());
        let inherited: IndexSet<&String> = options.inherit.iter().chain(options.inherited_roles()).collect();
        let has_time_in_path = options.file.iter().flat_map(FilePattern::fields).any(|field| is_obvious_time(field));
        let mut walk = Walk {
            document: self,
            recorder: Recorder { builder, options, context },
            ancestors: Vec::new(),
            inheritable: inherited.into_iter().map(|field| (field, Vec::new())).collect(),
            captured: Vec::new(),
            offsets: IntsBuilder::default(),
            offset: 0,
            line: 1,
            arrived: false,
            seeks_time: is_first && options.guesses_time() && !self.is_xes && !has_time_in_path,
            outer_time: None,
            has_earlier: false,
            has_inside: false,
            has_others: false,
        };
        for top in &self.tops {
            let roots = if self.is_xml { top.members() } else { &[] };
            if !roots.is_empty() && roots.iter().all(|(name, _)| steps.first() != Some(&&**name)) {
                // A path into XML may leave out the root element.
                roots.iter().for_each(|(_, root)| walk.follow(root, &steps));
            } else if steps.is_empty() && self.tops.len() > 1 && top.is_object() {
                walk.arrive(top, false);
            } else {
                walk.follow(top, &steps);
            }
        }
        if !walk.arrived && !steps.is_empty() {
            return Err(places()
                .fault(format!("there is nothing at `{path}` in this document"))
                .in_file(self.file)
                .into());
        }
        // The one time at the top of a document is that of the export, unless there are more such documents.
        let is_one_of_many = self.tops.len() > 1 || options.file.as_ref().is_some_and(FilePattern::has_wildcard);
        let top = usize::from(self.is_xml);
        if let Some((field, _)) = walk.outer_time.filter(|(_, depth)| *depth > top || is_one_of_many) {
            let warning = Diagnostic::new(
                Code::TimeField,
                format!("the records were numbered, though the `{field}` around them may be their time"),
            );
            let hint = format!("say `read (time: {})`, or `read (time: position)`", quoted_if_needed(field));
            faults.doubt(warning.in_file(self.file).hint(hint), [Reliance::RelatesRecords]);
        }
        let Walk { offsets, has_earlier, has_inside, has_others, .. } = walk;
        Ok(Found { chunk: builder.take(), offsets: offsets.finish(), has_earlier, has_inside, has_others })
    }
}

/// The field that a step such as `{game}` names.
fn captured_field(step: &str) -> Option<&str> {
    step.strip_prefix('{')?.strip_suffix('}')
}

fn is_wildcard(step: &str) -> bool {
    step == "*" || captured_field(step).is_some()
}

impl<'w, 't> Walk<'w, 't> {
    fn follow(&mut self, node: &'w Node<'t>, steps: &[&'w str]) {
        let Some((&step, rest)) = steps.split_first() else { return self.arrive(node, true) };
        self.arrived |= is_wildcard(step) && rest.is_empty();
        self.ancestors.push(node);
        for (field, values) in &mut self.inheritable {
            values.push(node.member(field));
        }
        match &node.content {
            Content::List(items) if is_wildcard(step) => {
                for (position, item) in (self.items_before(node)..).zip(items) {
                    self.descend(step, &position, item, rest);
                }
            }
            Content::List(items) => match step.parse::<usize>() {
                Ok(_) if self.is_long_list(node) => self.has_others = true,
                Ok(position) if position < items.len() => self.follow(&items[position], rest),
                Ok(_) => {}
                // A name passes through a list, to that member of each item.
                Err(_) => items.iter().for_each(|item| self.follow(item, steps)),
            },
            Content::Object(members) | Content::Annotated(_, members) => {
                for (key, member) in members.iter().filter(|(key, _)| is_wildcard(step) || key == step) {
                    self.descend(step, key, member, rest);
                }
            }
            Content::Bare(_) | Content::Text(_) => {}
        }
        self.ancestors.pop();
        for (_, values) in &mut self.inheritable {
            values.pop();
        }
    }

    /// Whether some of the items of this list are left out of the piece.
    fn is_long_list(&self, list: &Node<'t>) -> bool {
        let (Some(piece), Content::List(items)) = (&self.document.piece, &list.content) else { return false };
        let is_inside = |node: &Node<'_>| piece.inside.contains(&node.offset);
        // The list of an XML element's children starts where its first item does, so its parent must tell.
        let parent = if self.document.is_xml { self.ancestors.iter().rev().nth(1).copied() } else { Some(list) };
        parent.is_some_and(|parent| !is_inside(parent)) && items.iter().any(is_inside)
    }

    fn items_before(&mut self, list: &Node<'t>) -> usize {
        let Some(piece) = self.document.piece.as_ref().filter(|_| self.is_long_list(list)) else { return 0 };
        // In XML, the envelope may have more elements of that name.
        self.has_others |= items(list).into_iter().flatten().any(|item| !piece.inside.contains(&item.offset));
        piece.items
    }

    /// Takes `step` to the child that has this key.
    fn descend(&mut self, step: &'w str, key: &dyn ToString, child: &'w Node<'t>, rest: &[&'w str]) {
        let outer = self.captured.len();
        if let Some(field) = captured_field(step) {
            self.captured.push((field, Node { offset: child.offset, content: Content::Text(key.to_string().into()) }));
        }
        if rest.is_empty() && is_wildcard(step) {
            self.arrive(child, false);
        } else {
            self.follow(child, rest);
        }
        self.captured.truncate(outer);
    }

    /// A collection at the end of the path stands for its items. One that a wildcard has picked out of another, and so
    /// is not `named`, does so only if it is a list of objects.
    fn arrive(&mut self, node: &'w Node<'t>, named: bool) {
        self.arrived = true;
        let is_list = matches!(node.content, Content::List(_));
        match items(node) {
            Some(items) if named || is_list && items.first().is_none_or(|first| holds_objects(first)) => {
                for item in items {
                    self.arrive(item, false);
                }
            }
            // In XML, the list of some elements is no node of the text, and a piece may have only a part of it.
            _ if is_list && self.document.is_xml && self.document.piece.is_some() => self.has_others = true,
            _ => match self.record(node) {
                Ok(()) => self.end_record(node.offset),
                Err(fault) => self.recorder.builder.broken(|| fault.located(self.document.file, self.document.text, 1)),
            },
        }
    }

    fn find_outer_time(&mut self, record: &Node<'t>) {
        if record.members().iter().any(|(field, _)| is_obvious_time(field))
            || self.captured.iter().any(|(field, _)| is_obvious_time(field))
        {
            return;
        }
        self.outer_time = self.ancestors.iter().enumerate().rev().find_map(|(depth, ancestor)| {
            let (field, _) = ancestor
                .members()
                .iter()
                .find(|(field, value)| is_obvious_time(field) && value.members().is_empty())?;
            Some((&**field, depth))
        });
    }

    fn record(&mut self, node: &Node<'t>) -> Result<(), Malformed> {
        if std::mem::take(&mut self.seeks_time) {
            self.find_outer_time(node);
        }
        self.recorder.fields(node, &mut String::new())?;
        for (field, value) in self.captured.iter().filter(|(field, _)| node.member(field).is_none()) {
            self.recorder.fields(value, &mut field.to_string())?;
        }
        let lacks = |field: &str| node.member(field).is_none() && self.captured.iter().all(|(own, _)| *own != field);
        for (field, values) in self.inheritable.iter().filter(|(field, _)| lacks(field)) {
            if let Some(nearest) = values.iter().rev().find_map(|value| *value) {
                self.has_others |= self.document.piece.as_ref().is_some_and(|piece| piece.may_cut(nearest));
                self.recorder.fields(nearest, &mut field.to_string())?;
            }
        }
        if self.document.is_xes
            && let Some(case) = self.ancestors.iter().rfind(|ancestor| ancestor.member("event").is_some())
        {
            for (key, value) in case.members().iter().filter(|(key, _)| key != "event") {
                self.recorder.fields(value, &mut format!("case:{key}"))?;
            }
        }
        Ok(())
    }

    /// Lines are counted from the last record, which is mostly near.
    fn end_record(&mut self, offset: usize) {
        let text = self.document.text.as_bytes();
        if offset >= self.offset {
            self.line += count_lines(&text[self.offset..offset]);
        } else {
            self.line -= count_lines(&text[offset..self.offset]);
        }
        self.offset = offset;
        let (mut lines, mut bytes) = (0, 0);
        match &self.document.piece {
            Some(piece) if piece.inside.contains(&offset) => {
                (self.has_inside, lines, bytes) = (true, piece.lines, piece.bytes)
            }
            Some(piece) if offset < piece.inside.start && !piece.around.contains(&offset) => self.has_earlier = true,
            _ => self.has_others = true,
        }
        self.recorder.builder.batch.end_row(self.line + lines);
        self.offsets.push((offset + bytes) as i64);
    }
}
