//! One thread's place to put the records of a chunk.

use crate::error::Diagnostic;
use crate::read::context::ReadContext;
use crate::read::faults::Faults;
use crate::read::options::ReadOptions;
use crate::read::scalar::InternCache;
use crate::term::{Dispatch, Sender, Terms, Value};
use crate::trace::{Batch, Rows};
use foldhash::HashMap;

/// The most distinct fields that are read.
pub(super) const MAX_FIELDS: usize = 100_000;

#[derive(Debug, Default)]
pub(crate) struct RecordBuilder {
    pub terms: Terms,
    pub batch: Batch,
    pub faults: Faults,
    /// `None` for a field that is not read.
    columns: HashMap<String, Option<usize>>,
    skipped_fields: Vec<String>,
    cache: InternCache,
    sender: Sender,
}

/// The records of one chunk, whose values are those of its builder's table of terms.
pub(crate) struct ParsedChunk {
    pub(super) terms: Dispatch,
    pub(super) rows: Rows,
    pub(super) faults: Faults,
    pub(super) skipped_fields: Vec<String>,
}

impl ParsedChunk {
    pub fn has_faults(&self) -> bool {
        self.faults.has_any()
    }
}

impl RecordBuilder {
    /// The value that `read` makes of `text[start..end]`. Every `read` that it is given must agree with the others.
    #[inline(always)]
    pub fn text(
        &mut self,
        text: &str,
        start: usize,
        end: usize,
        read: impl FnOnce(&str, &mut Terms) -> Option<Value>,
    ) -> Option<Value> {
        self.cache.value(text, start, end, |text| read(text, &mut self.terms))
    }

    /// The column of a field, unless nothing asks for the field.
    pub fn column(&mut self, field: &str, options: &ReadOptions, context: &ReadContext<'_>) -> Option<usize> {
        if let Some(&column) = self.columns.get(field) {
            return column;
        }
        if context.reads(field, options) {
            let column = self.batch.column(field);
            self.columns.insert(field.into(), Some(column));
            return Some(column);
        }
        if self.columns.len() < MAX_FIELDS {
            self.skipped_fields.push(field.into());
            self.columns.insert(field.into(), None);
        }
        None
    }

    /// False if the current record has the field already.
    #[inline(always)]
    pub fn set(&mut self, column: usize, value: Value) -> bool {
        self.batch.set(column, value).is_none()
    }

    /// Drops the current record.
    pub fn broken(&mut self, fault: impl FnOnce() -> Diagnostic) {
        self.batch.abandon_row();
        self.faults.push(fault);
    }

    pub fn take(&mut self) -> ParsedChunk {
        self.cache.clear();
        self.faults.has_nan |= std::mem::take(&mut self.terms.has_met_nan);
        ParsedChunk {
            terms: self.sender.send(&mut self.terms),
            rows: self.batch.take(),
            faults: std::mem::take(&mut self.faults),
            skipped_fields: std::mem::take(&mut self.skipped_fields),
        }
    }
}
