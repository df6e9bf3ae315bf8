//! A stream of bytes, and its cutting into chunks that can be parsed apart.

use super::binary::is_binary;
use super::compressed;
use crate::error::{Code, Diagnostic, Error, Place, Result};
use crate::optimisation::{Optimisation, threshold};
use crate::parallel::in_order;
use crate::read::faults::Faults;
use crate::text::{self, Stream};
use std::borrow::Cow;
use std::io::{Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

/// Small enough that a chunk and its columns stay in a core's own cache.
const CHUNK_BYTES: usize = 96 << 10;
/// The longest line or CSV record.
pub(crate) const MAX_RECORD_BYTES: usize = 128 << 20;
/// The largest file of a format that is read whole.
const MAX_DOCUMENT_BYTES: usize = 2047 << 20;

pub(crate) struct Input<'a> {
    pub name: String,
    /// The path, if it can be opened again.
    pub regular_file: Option<PathBuf>,
    pub(super) encoding: Option<String>,
    /// All of it, if that is in memory already.
    pub(super) kept: Option<SharedText>,
    reader: Stream<'a>,
    /// Read, and not yet handed out.
    buffer: Vec<u8>,
    ended: bool,
    /// The line on which the buffer starts.
    line: u64,
}

/// Decompressed and decoded.
#[derive(Clone)]
pub(crate) struct SharedText(Arc<Vec<u8>>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// Whole records.
pub(crate) struct Chunk {
    bytes: Vec<u8>,
    pub first_line: u64,
}

impl Chunk {
    pub fn text(&self, faults: &mut Faults) -> Cow<'_, str> {
        faults.decoded(&self.bytes)
    }

    #[cfg(any(feature = "parquet", feature = "sqlite"))]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// The end of the last whole line.
pub(crate) fn after_last_line(bytes: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', bytes).map(|at| at + 1)
}

impl<'a> Input<'a> {
    pub fn new(name: &str, stream: Stream<'a>, encoding: Option<&str>) -> Result<Input<'a>> {
        let opened = compressed::opened(stream).and_then(|(head, stream)| {
            if is_binary(&head) { Ok(stream) } else { text::decoded(&head, stream, encoding) }
        });
        let reader = opened.map_err(|cause| Error::io(name, &cause))?;
        Ok(Input { encoding: encoding.map(String::from), ..Input::of_text(name, reader) })
    }

    /// For a stream that has been decompressed and decoded.
    pub fn of_text(name: &str, reader: Stream<'a>) -> Input<'a> {
        Input {
            name: name.into(),
            regular_file: None,
            encoding: None,
            kept: None,
            reader,
            buffer: Vec::new(),
            ended: false,
            line: 1,
        }
    }

    /// For a text in memory that has been decompressed and decoded.
    pub fn of_bytes(name: &str, text: Vec<u8>) -> Input<'a> {
        let text = SharedText(Arc::new(text));
        Input { kept: Some(text.clone()), ..Input::of_text(name, Box::new(Cursor::new(text))) }
    }

    /// A copy of all that is left, if that is less than `most` bytes. Nothing is used up.
    pub(super) fn keep(&mut self, most: usize) -> Result<Option<SharedText>> {
        self.fill(most)?;
        let bytes = SharedText(Arc::new(std::mem::take(&mut self.buffer)));
        let is_whole = std::mem::take(&mut self.ended);
        let rest = std::mem::replace(&mut self.reader, Box::new(std::io::empty()));
        let start = Cursor::new(bytes.clone());
        self.reader = if is_whole { Box::new(start) } else { Box::new(start.chain(rest)) };
        Ok(is_whole.then_some(bytes))
    }

    fn fill(&mut self, bytes: usize) -> Result<()> {
        let wanted = bytes.saturating_sub(self.buffer.len());
        if wanted > 0 && !self.ended {
            self.buffer.reserve(wanted.min(CHUNK_BYTES));
            let got = self.reader.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
            self.ended = got.map_err(|cause| Error::io(&self.name, &cause))? < wanted;
        }
        Ok(())
    }

    /// The first bytes, without using them up.
    pub fn head(&mut self) -> Result<&[u8]> {
        // A document may be one long line, so a head without a line's end has to do.
        self.fill(CHUNK_BYTES)?;
        if after_last_line(&self.buffer).is_none() {
            self.fill(CHUNK_BYTES * 32)?;
        }
        Ok(&self.buffer)
    }

    pub fn skip(&mut self, bytes: usize) {
        self.line += count_lines(&self.buffer[..bytes]);
        self.buffer.drain(..bytes);
    }

    /// Reads until `cut` finds the end of a record, or the input ends, and says where that is.
    fn fill_until(&mut self, cut: impl Fn(&[u8]) -> Option<usize>) -> Result<usize> {
        let mut size = if Optimisation::ParseInChunks.is_on() { threshold(CHUNK_BYTES, 64) } else { MAX_RECORD_BYTES };
        loop {
            self.fill(size)?;
            if self.ended && self.buffer.len() <= size {
                return Ok(self.buffer.len());
            }
            if let Some(end) = cut(&self.buffer[..size]) {
                Optimisation::ParseInChunks.count();
                return Ok(end);
            }
            if size >= MAX_RECORD_BYTES {
                let fault =
                    Diagnostic::new(Code::Limit, format!("this line is longer than {} MB", MAX_RECORD_BYTES >> 20));
                return Err(fault.at(Place::line(&self.name, self.line)).hint("is a quote left open?").into());
            }
            size = (size * 2).min(MAX_RECORD_BYTES);
        }
    }

    fn take(&mut self, end: usize) -> Chunk {
        let rest = self.buffer.split_off(end);
        let chunk = Chunk { bytes: std::mem::replace(&mut self.buffer, rest), first_line: self.line };
        self.line += count_lines(&chunk.bytes);
        chunk
    }

    /// Has threads `parse` the chunks, each with scratch space of its own, and passes the results to `take` in the order
    /// of the file. `cut` finds the end of the last whole record in some bytes.
    pub fn parse_in_chunks<S: Default, P: Send>(
        mut self,
        threads: usize,
        cut: impl Fn(&[u8]) -> Option<usize> + Send,
        parse: impl Fn(&mut S, Chunk) -> Result<P> + Sync,
        mut take: impl FnMut(P) -> Result<()> + Send,
    ) -> Result<()> {
        let chunks = std::iter::from_fn(move || match self.fill_until(&cut) {
            Ok(0) => None,
            Ok(end) => Some(Ok(self.take(end))),
            Err(error) => {
                self.ended = true;
                self.buffer = Vec::new();
                Some(Err(error))
            }
        });
        in_order(threads, chunks, |scratch, chunk: Result<Chunk>| parse(scratch, chunk?), |parsed| take(parsed?))
    }

    /// Whether at least so many bytes are left. Nothing is used up.
    pub fn has(&mut self, bytes: usize) -> Result<bool> {
        self.fill(bytes).map(|()| self.buffer.len() >= bytes)
    }

    pub fn into_reader(self) -> impl Read + use<'a> {
        Cursor::new(self.buffer).chain(self.reader)
    }

    pub fn whole(mut self) -> Result<Chunk> {
        self.fill(MAX_DOCUMENT_BYTES)?;
        if !self.ended {
            let fault = Diagnostic::new(Code::Limit, "a file of this format may have at most 2 GB").in_file(&self.name);
            return Err(fault.hint("CSV, JSON Lines and `.trace` files have no such limit").into());
        }
        Ok(self.take(self.buffer.len()))
    }
}
