//! Records as they are read, before they are put in time order.

use super::faults::Faults;
use super::input::Chunk;
use super::recent::Recent;
use super::{Fields, Job};
use crate::error::{Diagnostic, Result};
use crate::parallel::in_order;
use crate::spec::Layout;
use crate::term::{Dispatch, Receiver, Sender, Terms, Value};
use crate::trace::{Batch, Ints, Rows};
use foldhash::HashMap;
use indexmap::IndexSet;

/// The most distinct fields that are read.
const MAX_FIELDS: usize = 100_000;
/// The most names of unread fields that are remembered, to offer in place of a misspelt one.
const MOST_SKIPPED_NAMES: usize = 2000;

/// The records of one file that one layout describes.
#[derive(Clone, Debug)]
pub(super) struct Sheet<'a> {
    pub file: String,
    pub layout: &'a Layout,
    pub rows: Rows,
    pub skipped_fields: IndexSet<String>,
    /// Where each record starts in its file, if the file has records of several layouts.
    pub offsets: Option<Ints>,
}

/// What the readers of one trace's files fill together.
#[derive(Debug, Default)]
pub(super) struct Harvest<'a> {
    pub terms: Terms,
    pub sheets: Vec<Sheet<'a>>,
    pub faults: Faults,
    pub receiver: Receiver,
}

/// One thread's place to put the records of a chunk.
#[derive(Debug, Default)]
pub(super) struct Sink {
    pub terms: Terms,
    pub batch: Batch,
    pub faults: Faults,
    /// `None` for a field that is not read.
    columns: HashMap<String, Option<usize>>,
    skipped_fields: Vec<String>,
    recent: Recent,
    sender: Sender,
}

impl Sink {
    /// The value that `read` makes of `text[start..end]`. Every `read` that one sink is given must agree with the others.
    #[inline(always)]
    pub fn text(
        &mut self,
        text: &str,
        start: usize,
        end: usize,
        read: impl FnOnce(&str, &mut Terms) -> Option<Value>,
    ) -> Option<Value> {
        self.recent.value(text, start, end, |text| read(text, &mut self.terms))
    }

    /// The column of a field, unless nothing asks for the field.
    pub fn column(&mut self, field: &str, layout: &Layout, job: &Job<'_>) -> Option<usize> {
        if let Some(&column) = self.columns.get(field) {
            return column;
        }
        let wanted = job.reads(field, layout);
        let column = wanted.then(|| self.batch.column(field));
        if wanted || self.columns.len() < MAX_FIELDS {
            self.skipped_fields.extend((!wanted).then(|| field.to_owned()));
            self.columns.insert(field.into(), column);
        }
        column
    }

    /// False if the current record has the field already.
    #[inline]
    pub fn set(&mut self, column: usize, value: Value) -> bool {
        self.batch.set(column, value).is_none()
    }

    pub fn broken(&mut self, fault: impl FnOnce() -> Diagnostic) {
        self.batch.abandon_row();
        self.faults.push(fault);
    }

    pub fn take(&mut self) -> Piece {
        self.recent.forget();
        let (terms, faults) = (self.sender.send(&mut self.terms), std::mem::take(&mut self.faults));
        Piece { terms, rows: self.batch.take(), faults, skipped_fields: std::mem::take(&mut self.skipped_fields) }
    }
}

/// The records of one chunk, whose values are those of its sink's table of terms.
pub(super) struct Piece {
    terms: Dispatch,
    rows: Rows,
    faults: Faults,
    skipped_fields: Vec<String>,
}

impl<'a> Harvest<'a> {
    pub fn open_sheet(&mut self, file: &str, layout: &'a Layout) {
        self.receiver = Receiver::default();
        self.sheets.push(Sheet {
            file: file.into(),
            layout,
            rows: Rows::default(),
            skipped_fields: IndexSet::new(),
            offsets: None,
        });
    }

    /// Adds to the last sheet.
    pub fn absorb(&mut self, mut piece: Piece) -> Result<()> {
        if let Some(renamed) = self.receiver.receive(&piece.terms, &mut self.terms) {
            piece.rows.columns.iter_mut().for_each(|column| column.rename(renamed));
        }
        if let Some(sheet) = self.sheets.last_mut() {
            sheet.rows.append(piece.rows);
            let room = MOST_SKIPPED_NAMES.saturating_sub(sheet.skipped_fields.len());
            sheet.skipped_fields.extend(piece.skipped_fields.into_iter().take(room));
            if sheet.rows.len() > u32::MAX as usize || sheet.rows.fields.len() > MAX_FIELDS {
                let message = format!("a log may have at most {} records and {MAX_FIELDS} fields", u32::MAX);
                return Err(Diagnostic::new(message).in_file(&sheet.file).into());
            }
        }
        self.faults.absorb(piece.faults)
    }

    /// The warning about a field that no trace has is silent when only some of the files spell it otherwise.
    pub fn note_other_case(&mut self, wanted: &Fields) {
        let wanted: std::collections::BTreeSet<&String> = wanted.named.iter().collect();
        for sheet in &self.sheets {
            let known = || sheet.rows.fields.iter().chain(&sheet.skipped_fields);
            for name in wanted.iter().filter(|name| known().all(|field| field != **name)) {
                if let Some(field) = known().find(|field| field.eq_ignore_ascii_case(name) && !wanted.contains(field)) {
                    self.faults.note(format!("its field `{field}` is not the `{name}` that the properties read"));
                }
            }
        }
    }

    /// Adds a whole sheet.
    pub fn add_sheet(&mut self, file: &str, layout: &'a Layout, mut sink: Sink, offsets: Ints) -> Result<()> {
        self.open_sheet(file, layout);
        self.sheets.last_mut().into_iter().for_each(|sheet| sheet.offsets = Some(offsets.clone()));
        self.absorb(sink.take())
    }

    /// Reads a new sheet from chunks, on several threads. `parse` gets a chunk's text and its first line.
    pub fn read_chunks<S: Default>(
        &mut self,
        file: &str,
        layout: &'a Layout,
        job: &Job<'_>,
        chunks: impl Iterator<Item = Result<Chunk>> + Send,
        parse: impl Fn(&mut Sink, &mut S, &str, u64) + Sync,
    ) -> Result<()> {
        self.open_sheet(file, layout);
        let work = |(sink, state): &mut (Sink, S), chunk: Result<Chunk>| {
            let chunk = chunk?;
            let text = chunk.text(&mut sink.faults);
            parse(sink, state, &text, chunk.first_line);
            Ok(sink.take())
        };
        in_order(job.threads, chunks, work, |piece: Result<Piece>| self.absorb(piece?))
    }
}
