//! A second pass over an input.

use super::input::{Input, SharedText};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use std::io::Cursor;
use std::path::PathBuf;

/// A stream of up to this size is kept in memory, since it cannot be opened again.
const MOST_KEPT_BYTES: usize = 64 << 20;

pub(crate) enum Replay {
    File { path: PathBuf, encoding: Option<String> },
    Text(SharedText),
}

impl Input<'_> {
    /// To be called before anything is used up. `None` for a long stream.
    pub fn replay(&mut self) -> Result<Option<Replay>> {
        if let Some(path) = &self.regular_file {
            return Ok(Some(Replay::File { path: path.clone(), encoding: self.encoding.clone() }));
        }
        let kept = if self.kept.is_some() { self.kept.take() } else { self.keep(MOST_KEPT_BYTES)? };
        Ok(kept.map(Replay::Text))
    }
}

impl Replay {
    pub fn open(&self, name: &str, interrupt: &Interrupt) -> Result<Input<'static>> {
        match self {
            Replay::File { path, encoding } => {
                let file = std::fs::File::open(path).map_err(|cause| Error::io(name, &cause))?;
                Input::new(name, Box::new(interrupt.guard(file)), encoding.as_deref())
            }
            Replay::Text(text) => Ok(Input::of_text(name, Box::new(interrupt.guard(Cursor::new(text.clone()))))),
        }
    }
}
