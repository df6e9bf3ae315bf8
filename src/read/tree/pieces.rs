//! Cuts a large document into small ones, so that it need not be held in memory.
//!
//! Most large documents are one long list in a small envelope. A *piece* is that envelope around some of the list's items,
//! and is a document in its own right. Finding where to cut checks no syntax.

use super::node::{Content, MAX_DOCUMENT_DEPTH, Node};
use crate::optimisation::threshold;
use quick_xml::events::Event;
use std::io::{BufRead, Read};
use std::ops::Range;

/// The least size of a piece, and the greatest of an envelope.
pub(super) fn piece_bytes() -> u64 {
    threshold(256 << 10, 48)
}

/// How a piece of a large document lies in the whole.
pub(super) struct Piece<'t> {
    /// Where its text has the items of the long list.
    pub inside: Range<usize>,
    /// Where the nodes start that contain that list.
    pub around: &'t [usize],
    /// What the list has before those items.
    pub items: usize,
    pub lines: u64,
    pub bytes: usize,
}

impl Piece<'_> {
    /// Whether a value that a record inherits may be more than this piece has of it.
    pub fn may_cut(&self, value: &Node<'_>) -> bool {
        let is_nested = value.is_object() || matches!(value.content, Content::List(_));
        is_nested && (self.around.contains(&value.offset) || value.offset == self.inside.start)
    }
}

/// A place between two items. In JSON a comma stands there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub offset: u64,
    /// How many items come before it.
    pub items: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct LongList {
    /// Where its first item starts, and where its last ends.
    pub start: u64,
    pub end: u64,
    pub cuts: Vec<Cut>,
    /// Where the values or elements start that contain it.
    pub around: Vec<u64>,
    items: usize,
}

impl LongList {
    fn starting(start: u64) -> LongList {
        LongList { start, end: start, ..LongList::default() }
    }

    /// Another item follows. The first piece has enough items for the list to be recognised as the document's records.
    fn goes_on(&mut self, offset: u64) {
        self.items += 1;
        let last = self.cuts.last().map_or(self.start, |cut| cut.offset);
        if offset - last >= piece_bytes() && self.items >= super::places::FEW_ITEMS {
            self.cuts.push(Cut { offset, items: self.items });
        }
    }
}

/// Keeps the list that is cut most often, and of those the outermost.
fn offer(best: &mut Option<LongList>, list: LongList, around: impl Iterator<Item = u64>) {
    if list.cuts.len() >= best.as_ref().map_or(1, |best| best.cuts.len()) {
        *best = Some(LongList { around: around.collect(), ..list });
    }
}

fn with_small_envelope(list: Option<LongList>, length: u64) -> Option<LongList> {
    list.filter(|list| length - (list.end - list.start) <= piece_bytes() * 4)
}

pub(super) fn long_json_list(mut text: impl BufRead) -> Option<LongList> {
    // Each open value's start, and for an array its items.
    let mut open: Vec<(u64, Option<LongList>)> = Vec::new();
    let (mut best, mut offset, mut is_in_string, mut is_escaped) = (None, 0, false, false);
    while let Some(bytes) = Some(text.fill_buf().ok()?).filter(|bytes| !bytes.is_empty()) {
        for &byte in bytes {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'"' => is_in_string = !is_in_string,
                _ if is_in_string => is_escaped = byte == b'\\',
                b'[' | b'{' if open.len() > MAX_DOCUMENT_DEPTH => return None,
                b'[' | b'{' => open.push((offset, (byte == b'[').then(|| LongList::starting(offset + 1)))),
                b',' => open.last_mut()?.1.iter_mut().for_each(|list| list.goes_on(offset)),
                b']' | b'}' => {
                    if let (start, Some(list)) = open.pop()? {
                        let around = open.iter().map(|(start, _)| *start).chain([start]);
                        offer(&mut best, LongList { end: offset, ..list }, around);
                    }
                }
                _ => {}
            }
            offset += 1;
        }
        let length = bytes.len();
        text.consume(length);
    }
    with_small_envelope(best, offset).filter(|_| open.is_empty())
}

/// The list is a run of elements of one name, with nothing but spaces between them.
pub(super) fn long_xml_list(text: impl BufRead) -> Option<LongList> {
    let mut reader = quick_xml::Reader::from_reader(text);
    reader.config_mut().expand_empty_elements = true;
    // Each open element's start, and the last run of its children with their name.
    let mut open: Vec<(u64, Option<(String, LongList)>)> = vec![(0, None)];
    let (mut best, mut buffer) = (None, Vec::new());
    loop {
        let offset = reader.buffer_position();
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).ok()?;
        let goes_on = match (&event, &mut open.last_mut()?.1) {
            (Event::Start(tag), Some((name, list))) if tag.name().0 == name => {
                list.goes_on(offset);
                true
            }
            (Event::Text(words), _) => words.xml10_content().trim().is_empty(),
            _ => matches!(event, Event::Comment(_)),
        };
        if !goes_on && let Some((_, list)) = open.last_mut()?.1.take() {
            offer(&mut best, list, open.iter().map(|(start, _)| *start));
        }
        match event {
            Event::Start(_) if open.len() > MAX_DOCUMENT_DEPTH => return None,
            Event::Start(tag) => {
                open.last_mut()?.1.get_or_insert_with(|| (tag.name().0.into(), LongList::starting(offset)));
                open.push((offset, None));
            }
            Event::End(_) => {
                open.pop();
                open.last_mut()?.1.iter_mut().for_each(|(_, list)| list.end = reader.buffer_position());
            }
            Event::Eof => return with_small_envelope(best, offset).filter(|_| open.len() == 1),
            _ => {}
        }
    }
}

/// The next `length` bytes, if there are so many.
pub(super) fn next_bytes(text: &mut impl Read, length: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    text.take(length).read_to_end(&mut bytes).ok().filter(|got| *got as u64 == length).map(|_| bytes)
}
