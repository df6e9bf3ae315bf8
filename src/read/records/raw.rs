//! Records as they are read, before they are put in time order.

use super::builder::{MAX_FIELDS, ParsedChunk, RecordBuilder};
use crate::error::{Code, Diagnostic, Result};
use crate::read::context::{Fields, ReadContext};
use crate::read::faults::Faults;
use crate::read::options::ReadOptions;
use crate::read::source::{Chunk, Input};
use crate::term::{Receiver, Terms};
use crate::trace::{Cells, Ints, Rows};
use indexmap::IndexSet;
use std::collections::BTreeSet;

/// The most names of unread fields that are remembered, to offer in place of a misspelt one.
const MOST_SKIPPED_NAMES: usize = 2000;

/// The records of one file that one statement describes.
#[derive(Clone, Debug)]
pub(crate) struct RawTable<'a> {
    pub file: String,
    pub options: &'a ReadOptions,
    pub rows: Rows,
    pub skipped_fields: IndexSet<String>,
    /// Where each record starts in its file, if the file may have records of several statements.
    pub offsets: Option<Ints>,
    /// The columns of a table that were read as codes.
    pub codes: Vec<String>,
    /// See [`LogInfo::cells`](crate::trace::LogInfo::cells).
    pub cells: Vec<(String, Cells)>,
}

/// What the readers of one trace's files fill together.
#[derive(Debug, Default)]
pub(crate) struct RawLog<'a> {
    pub terms: Terms,
    pub tables: Vec<RawTable<'a>>,
    pub faults: Faults,
    /// Whether any of the files tells strings from numbers.
    pub is_typed: bool,
    /// Whether the order of the records within a stamp is a part of the format.
    pub is_sequence: bool,
    /// Fields whose numbers are known to be seconds.
    pub in_seconds: Vec<String>,
    receiver: Receiver,
}

impl RawTable<'_> {
    /// Read or not.
    pub fn all_fields(&self) -> impl Iterator<Item = &str> {
        self.rows.fields.iter().chain(&self.skipped_fields).map(String::as_str)
    }
}

impl<'a> RawLog<'a> {
    pub fn new(faults: Faults) -> RawLog<'a> {
        RawLog { faults, ..RawLog::default() }
    }

    pub fn open_table(&mut self, file: &str, options: &'a ReadOptions) -> &mut RawTable<'a> {
        self.receiver = Receiver::default();
        let position = self.tables.len();
        let rows = Rows::default();
        self.tables.push(RawTable {
            file: file.into(),
            options,
            rows,
            skipped_fields: IndexSet::new(),
            offsets: None,
            codes: Vec::new(),
            cells: Vec::new(),
        });
        &mut self.tables[position]
    }

    /// Adds to the table that was opened last.
    pub fn absorb(&mut self, mut chunk: ParsedChunk) -> Result<()> {
        if let Some(renamed) = self.receiver.receive(&chunk.terms, &mut self.terms) {
            for column in &mut chunk.rows.columns {
                column.rename(renamed);
            }
        }
        if let Some(table) = self.tables.last_mut() {
            table.rows.append(chunk.rows);
            let room = MOST_SKIPPED_NAMES.saturating_sub(table.skipped_fields.len());
            table.skipped_fields.extend(chunk.skipped_fields.into_iter().take(room));
            if table.rows.len() > u32::MAX as usize || table.rows.fields.len() > MAX_FIELDS {
                let message = format!("a log may have at most {} records and {MAX_FIELDS} fields", u32::MAX);
                return Err(Diagnostic::new(Code::Limit, message).in_file(&table.file).into());
            }
        }
        self.faults.absorb(chunk.faults)
    }

    /// Adds a whole table.
    pub fn add_table(
        &mut self,
        file: &str,
        options: &'a ReadOptions,
        mut builder: RecordBuilder,
        offsets: Ints,
    ) -> Result<()> {
        self.open_table(file, options);
        self.add_part(builder.take(), offsets)
    }

    /// Adds to the table that was opened last, with where each record starts in its file.
    pub fn add_part(&mut self, chunk: ParsedChunk, offsets: Ints) -> Result<()> {
        if let Some(table) = self.tables.last_mut() {
            table.offsets.get_or_insert_default().append(offsets);
        }
        self.absorb(chunk)
    }

    /// Reads a new table in chunks, which `cut` ends. `parse` gets its own scratch space, a chunk's text and its first line.
    pub fn read_table<S: Default>(
        &mut self,
        input: Input<'_>,
        options: &'a ReadOptions,
        context: &ReadContext<'_>,
        cut: impl Fn(&[u8]) -> Option<usize> + Send,
        parse: impl Fn(&mut RecordBuilder, &mut S, &str, u64) + Sync,
    ) -> Result<()> {
        self.open_table(&input.name, options);
        let parse_chunk = |(builder, scratch): &mut (RecordBuilder, S), chunk: Chunk| {
            let text = chunk.text(&mut builder.faults);
            parse(builder, scratch, &text, chunk.first_line);
            Ok(builder.take())
        };
        input.parse_in_chunks(context.threads, cut, parse_chunk, |chunk| self.absorb(chunk))
    }

    /// The warning about a field that no trace has is silent when only some of the files spell it otherwise.
    pub fn note_other_case(&mut self, wanted: &Fields) {
        let wanted: BTreeSet<&String> = wanted.named.iter().collect();
        for table in &self.tables {
            let known = || table.rows.fields.iter().chain(&table.skipped_fields);
            for name in wanted.iter().filter(|name| known().all(|field| field != **name)) {
                if let Some(field) = known().find(|field| field.eq_ignore_ascii_case(name) && !wanted.contains(field)) {
                    self.faults.note(format!("its field `{field}` is not the `{name}` that the properties read"));
                }
            }
        }
    }
}
