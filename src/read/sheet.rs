//! Records as they are read, before they are put in time order.

use super::input::Chunk;
use super::{Job, fields};
use crate::error::{Diagnostic, Error, Result};
use crate::parallel::in_order;
use crate::spec::Layout;
use crate::term::{Terms, Value};
use crate::trace::{Batch, Rows};
use foldhash::HashMap;
use indexmap::IndexSet;

/// After this many broken lines, the rest of a file is not worth reading.
const MOST_FAULTS: usize = 10;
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
}

/// What the readers of one trace's files fill together.
#[derive(Debug, Default)]
pub(super) struct Harvest<'a> {
    pub terms: Terms,
    pub sheets: Vec<Sheet<'a>>,
    pub faults: Faults,
}

/// Broken lines.
#[derive(Debug, Default)]
pub(super) struct Faults(Vec<Diagnostic>);

impl Faults {
    pub fn push(&mut self, fault: Diagnostic) {
        if self.0.len() < MOST_FAULTS {
            self.0.push(fault);
        }
    }

    /// Fails as soon as there are enough faults.
    pub fn absorb(&mut self, other: Faults) -> Result<()> {
        other.0.into_iter().for_each(|fault| self.push(fault));
        if self.0.len() == MOST_FAULTS { self.check() } else { Ok(()) }
    }

    pub fn check(&mut self) -> Result<()> {
        Error::unless_empty(std::mem::take(&mut self.0))
    }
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
}

impl Sink {
    /// The column of a field, unless nothing asks for the field.
    pub fn column(&mut self, field: &str, layout: &Layout, job: &Job<'_>) -> Option<usize> {
        if let Some(&column) = self.columns.get(field) {
            return column;
        }
        let wanted = job.wants(field) || fields::has_role(field, layout);
        let column = wanted.then(|| self.batch.column(field));
        if wanted || self.columns.len() < MAX_FIELDS {
            self.skipped_fields.extend((!wanted).then(|| field.to_owned()));
            self.columns.insert(field.into(), column);
        }
        column
    }

    #[inline]
    pub fn set(&mut self, column: usize, value: Value) {
        self.batch.set(column, value);
    }

    pub fn broken(&mut self, fault: Diagnostic) {
        self.batch.abandon_row();
        self.faults.push(fault);
    }

    pub fn take(&mut self) -> Piece {
        let (terms, faults) = (std::mem::take(&mut self.terms), std::mem::take(&mut self.faults));
        Piece { terms, rows: self.batch.take(), faults, skipped_fields: std::mem::take(&mut self.skipped_fields) }
    }
}

/// The records of one chunk, in a table of terms of their own.
pub(super) struct Piece {
    terms: Terms,
    rows: Rows,
    faults: Faults,
    skipped_fields: Vec<String>,
}

impl<'a> Harvest<'a> {
    pub fn open_sheet(&mut self, file: &str, layout: &'a Layout) {
        self.sheets.push(Sheet { file: file.into(), layout, rows: Rows::default(), skipped_fields: IndexSet::new() });
    }

    /// Adds to the last sheet.
    pub fn absorb(&mut self, mut piece: Piece) -> Result<()> {
        let renamed = self.terms.absorb(&piece.terms);
        piece.rows.columns.iter_mut().for_each(|column| column.rename(&renamed));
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
            parse(sink, state, &chunk.text(file)?, chunk.first_line);
            Ok(sink.take())
        };
        in_order(job.threads, chunks, work, |piece: Result<Piece>| self.absorb(piece?))
    }
}
