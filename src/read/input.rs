//! A stream of bytes, and its cutting into chunks that can be parsed apart.

use crate::error::{Diagnostic, Error, Place, Result};
use std::borrow::Cow;
use std::io::Read;

/// Small enough that a chunk and its columns stay in a core's own cache.
const CHUNK_BYTES: usize = 96 << 10;
/// The longest line or CSV record.
pub(super) const MAX_RECORD_BYTES: usize = 256 << 20;

pub(super) struct Input<'a> {
    pub name: String,
    reader: Box<dyn Read + Send + 'a>,
    /// Read, and not yet handed out.
    buffer: Vec<u8>,
    ended: bool,
    /// The line on which the buffer starts.
    line: u64,
}

/// Whole records.
pub(super) struct Chunk {
    bytes: Vec<u8>,
    pub first_line: u64,
}

impl Chunk {
    pub fn text(&self, file: &str) -> Result<Cow<'_, str>, Diagnostic> {
        std::str::from_utf8(&self.bytes).map(Cow::Borrowed).map_err(|cause| {
            let line = self.first_line + count_lines(&self.bytes[..cause.valid_up_to()]);
            Diagnostic::new("this line is not UTF-8").at(Place::line(file, line))
        })
    }
}

pub(super) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

/// The end of the last whole line.
pub(super) fn after_last_line(bytes: &[u8]) -> Option<usize> {
    memchr::memrchr(b'\n', bytes).map(|at| at + 1)
}

impl<'a> Input<'a> {
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Result<Input<'a>> {
        let mut input =
            Input { name: name.into(), reader: Box::new(reader), buffer: Vec::new(), ended: false, line: 1 };
        if input.head()?.starts_with(b"\xef\xbb\xbf") {
            input.skip(3);
        }
        Ok(input)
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

    /// The first chunk's worth of bytes, and at least the first line, without using them up.
    pub fn head(&mut self) -> Result<&[u8]> {
        self.fill_until(after_last_line)?;
        Ok(&self.buffer)
    }

    pub fn skip(&mut self, bytes: usize) {
        self.line += count_lines(&self.buffer[..bytes]);
        self.buffer.drain(..bytes);
    }

    /// Reads until `cut` finds the end of a record, or the input ends, and says where that is.
    fn fill_until(&mut self, cut: impl Fn(&[u8]) -> Option<usize>) -> Result<usize> {
        self.fill(CHUNK_BYTES)?;
        loop {
            match cut(&self.buffer) {
                _ if self.ended => return Ok(self.buffer.len()),
                Some(end) => return Ok(end),
                None if self.buffer.len() >= MAX_RECORD_BYTES => {
                    let fault = Diagnostic::new(format!("this line is longer than {} MB", MAX_RECORD_BYTES >> 20));
                    return Err(fault.at(Place::line(&self.name, self.line)).hint("is a quote left open?").into());
                }
                None => self.fill((self.buffer.len() * 2).min(MAX_RECORD_BYTES))?,
            }
        }
    }

    fn take(&mut self, end: usize) -> Chunk {
        let rest = self.buffer.split_off(end);
        let chunk = Chunk { bytes: std::mem::replace(&mut self.buffer, rest), first_line: self.line };
        self.line += count_lines(&chunk.bytes);
        chunk
    }

    /// `cut` finds the end of the last whole record in some bytes.
    pub fn chunks(
        mut self,
        cut: impl Fn(&[u8]) -> Option<usize> + Send + 'a,
    ) -> impl Iterator<Item = Result<Chunk>> + Send + 'a {
        std::iter::from_fn(move || match self.fill_until(&cut) {
            Ok(0) => None,
            Ok(end) => Some(Ok(self.take(end))),
            Err(error) => {
                (self.ended, self.buffer) = (true, Vec::new());
                Some(Err(error))
            }
        })
    }

    pub fn whole(mut self) -> Result<Chunk> {
        self.fill(usize::MAX)?;
        Ok(self.take(self.buffer.len()))
    }
}
