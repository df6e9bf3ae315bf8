//! Hands the terms that threads find in the chunks of a file on to one table.
//!
//! A thread keeps its own table from chunk to chunk and sends only its new entries, so a name that recurs
//! throughout a log is moved once. A term's first chunk always sends it, and chunks are received in the order of the
//! file, so the common table does not depend on which thread read what.

use super::{Terms, Value};
use crate::optimisation::{Optimisation, threshold};
use foldhash::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A thread's table is emptied if it is larger than this and still grows at nearly its highest rate. Its values then
/// rarely recur, so keeping them saves nothing.
const MOST_KEPT: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Sender {
    id: usize,
    /// How many entries of the table have been sent.
    sent: usize,
    /// The most entries of one dispatch.
    most: usize,
}

/// The entries that a table has gained.
pub(crate) struct Dispatch {
    sender: usize,
    is_first: bool,
    terms: Terms,
}

impl Default for Sender {
    fn default() -> Sender {
        static SENDERS: AtomicUsize = AtomicUsize::new(0);
        Sender { id: SENDERS.fetch_add(1, Ordering::Relaxed), sent: 0, most: 0 }
    }
}

impl Sender {
    /// May leave `terms` empty, and then none of its values may be used again.
    pub fn send(&mut self, terms: &mut Terms) -> Dispatch {
        let dispatch = Dispatch { sender: self.id, is_first: self.sent == 0, terms: terms.tail(self.sent) };
        let new = terms.len() - self.sent;
        self.most = self.most.max(new);
        // new > 7/8 * most
        let still_grows = new * 8 > self.most * 7;
        if terms.len() > threshold(MOST_KEPT, 4) && still_grows && Optimisation::ForgetRareTerms.used() {
            *terms = Terms::default();
        }
        self.sent = terms.len();
        dispatch
    }
}

/// How the entries of one sender map to the common table.
#[derive(Debug, Default)]
struct Renaming {
    /// The common value of each entry.
    values: Vec<Value>,
    /// Whether any entry has another index there.
    differs: bool,
}

/// The renaming of each sender, by its id.
#[derive(Debug, Default)]
pub(crate) struct Receiver(HashMap<usize, Renaming>);

impl Receiver {
    /// Gives what the sender's entries are called in `common`, unless each has kept its place.
    pub fn receive(&mut self, dispatch: &Dispatch, common: &mut Terms) -> Option<&[Value]> {
        let renaming = self.0.entry(dispatch.sender).or_default();
        if dispatch.is_first {
            *renaming = Renaming::default();
        }
        let Renaming { values: renamed, differs } = renaming;
        let known = renamed.len();
        common.absorb_rest(&dispatch.terms, renamed);
        *differs |= (known..renamed.len()).any(|index| renamed[index].entry() != Some(index));
        differs.then_some(renamed)
    }
}
