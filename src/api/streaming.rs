//! Checks a log that is too large for memory, as a monitor would.

use super::{Checker, Input, Reader};
use crate::check::{Ending, Report, Stream, StreamSetup};
use crate::error::{Error, Result};
use crate::read::decoded_file;
use std::io::Read;
use std::path::Path;

const PIECE_BYTES: u64 = 1 << 20;

impl Checker<'_> {
    /// The one file among the inputs, if it is larger than the limit on memory.
    pub(super) fn large_file<'i>(&self, inputs: &'i [Input]) -> Option<&'i Path> {
        let [only] = inputs else { return None };
        let is_large =
            |path: &&Path| path.metadata().is_ok_and(|file| file.is_file() && file.len() > self.memory_limit);
        only.path().map(|path| path.as_path()).filter(is_large)
    }

    /// Fails, with the reason, wherever reading it whole may do better.
    pub(super) fn check_in_pieces(&self, path: &Path, reader: &Reader) -> Result<Report> {
        let name = path.display().to_string();
        let mut stream = Stream::new(StreamSetup { is_quiet: true, ..self.stream_setup(&name, reader)? })?;
        Error::unless_empty(stream.kept().to_vec())?;
        let mut file = decoded_file(path)?;
        let mut piece = Vec::new();
        while file.by_ref().take(PIECE_BYTES).read_to_end(&mut piece).map_err(|cause| Error::io(&name, &cause))? > 0 {
            stream.feed(&piece)?;
            piece.clear();
        }
        Ok(stream.finish(Ending::Ended)?.1)
    }
}
