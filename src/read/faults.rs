//! What goes wrong, or is worth a remark, while a file is read.

use crate::error::{Diagnostic, Error, Result};
use crate::text;
use crate::trace::{Doubt, Reliance, Remarks};
use std::borrow::Cow;

/// After this many broken lines, the rest of a file is not worth reading.
const MOST_FAULTS: usize = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Faults {
    first: Vec<Diagnostic>,
    count: u64,
    /// Broken lines are counted and passed over.
    pub skipping: bool,
    /// The first fault that cannot be passed over, since it takes in lines that may be sound.
    grave: Option<Diagnostic>,
    /// Whether a `NaN` was read as a missing value.
    pub has_nan: bool,
    notes: Vec<String>,
    doubts: Vec<Doubt>,
}

impl Faults {
    pub fn new(skipping: bool) -> Faults {
        Faults { skipping, ..Faults::default() }
    }

    /// Placing a fault takes a pass over the text, so that is done only for those that are shown.
    pub fn push(&mut self, fault: impl FnOnce() -> Diagnostic) {
        self.count += 1;
        if self.first.len() < MOST_FAULTS {
            self.first.push(fault());
        }
    }

    /// For a quote that takes in lines which look like records.
    pub fn push_grave(&mut self, fault: Diagnostic) {
        self.push(|| fault.clone());
        self.grave.get_or_insert(fault);
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) && self.notes.len() < MOST_FAULTS {
            self.notes.push(note);
        }
    }

    /// A doubt about lines is kept only at the first of them.
    pub fn doubt(&mut self, warning: Diagnostic, matters_if: impl IntoIterator<Item = Reliance>) {
        let doubt = Doubt::new(warning, matters_if);
        let is_of_line = doubt.warning.place.as_ref().is_some_and(|place| place.line > 0);
        let is_known = |known: &Doubt| is_of_line && known.warning.message == doubt.warning.message;
        if !self.doubts.iter().any(is_known) {
            self.doubts.push(doubt);
        }
    }

    pub fn decoded<'b>(&mut self, bytes: &'b [u8]) -> Cow<'b, str> {
        let text = text::lenient(bytes);
        if let Cow::Owned(_) = text {
            self.note("bytes that are not UTF-8 were read as Latin-1".into());
        }
        text
    }

    pub fn has_any(&self) -> bool {
        self.count > 0
    }

    /// A cut that falls inside the last value of a line leaves no other sign.
    pub fn note_open_end(&mut self, text: &str) {
        if !text.trim_end_matches([' ', '\t']).ends_with(['\n', '"']) {
            self.note("the last line has no line end, so it may be cut off".into());
        }
    }

    pub fn absorb(&mut self, other: Faults) -> Result<()> {
        self.count += other.count;
        self.has_nan |= other.has_nan;
        self.grave = self.grave.take().or(other.grave);
        self.first.extend(other.first.into_iter().take(MOST_FAULTS - self.first.len()));
        for note in other.notes {
            self.note(note);
        }
        for doubt in other.doubts {
            self.doubt(doubt.warning, doubt.matters_if);
        }
        self.go_on()
    }

    /// Fails once there are enough faults.
    pub fn go_on(&mut self) -> Result<()> {
        if self.first.len() == MOST_FAULTS { self.check() } else { Ok(()) }
    }

    pub fn check(&mut self) -> Result<()> {
        if self.skipping {
            return Error::unless_empty(Vec::from_iter(self.grave.take()));
        }
        if let Some(last) = self.first.last_mut().filter(|_| self.grave.is_none()) {
            let skip = "--skip-broken passes over broken lines, and counts them";
            last.hint = Some(last.hint.take().map_or(skip.into(), |hint| format!("{hint} ({skip})")));
        }
        Error::unless_empty(std::mem::take(&mut self.first))
    }

    pub fn finish(mut self) -> Result<Remarks> {
        self.check()?;
        Ok(Remarks {
            notes: self.notes,
            doubts: self.doubts,
            skipped_lines: self.count,
            first_skipped: self.first.into_iter().next(),
        })
    }
}
