//! `.trace` files: one fact a line, on a stepped clock.

use super::fact_parser::{Cursor, Slip};
use super::faults::Faults;
use super::input::{Chunk, Input, after_last_line};
use super::plain_fact::PlainFacts;
use crate::error::{Diagnostic, Place, Result};
use crate::parallel::in_order;
use crate::term::{Dispatch, Receiver, Sender, Value};
use crate::trace::{DeclaredClock, Facts, Groups, Trace};

/// What one thread keeps from chunk to chunk.
#[derive(Default)]
struct Worker {
    facts: Facts,
    sender: Sender,
    plain: PlainFacts,
    args: Vec<Value>,
}

/// What one chunk holds.
struct Piece {
    terms: Dispatch,
    groups: Groups,
    clocks: Vec<DeclaredClock>,
    faults: Faults,
}

pub(super) fn read(input: Input<'_>, threads: usize, skipping: bool) -> Result<Trace> {
    let (file, mut faults) = (input.name.clone(), Faults::new(skipping));
    let (mut facts, mut receiver, mut clocks) = (Facts::default(), Receiver::default(), Vec::new());
    let work = |worker: &mut Worker, chunk: Result<Chunk>| worker.parse(&file, &chunk?);
    in_order(threads, input.chunks(after_last_line), work, |piece: Result<Piece>| {
        let piece = piece?;
        let renamed = receiver.receive(&piece.terms, &mut facts.terms);
        facts.absorb(piece.groups, renamed);
        clocks.extend(piece.clocks);
        faults.absorb(piece.faults)
    })?;
    let remarks = faults.finish()?;
    if let Some(second) = clocks.get(1) {
        return Err(Diagnostic::new("a trace has one `clock` line").at(Place::line(&file, second.line)).into());
    }
    Ok(facts.stepped(&file, clocks.first().copied().unwrap_or_default())?.consistent()?.with_remarks(remarks))
}

impl Worker {
    fn parse(&mut self, file: &str, chunk: &Chunk) -> Result<Piece> {
        let (mut faults, mut clocks) = (Faults::default(), Vec::new());
        let text = chunk.text(&mut faults);
        let (whole, mut at, mut line) = (&*text, 0, chunk.first_line);
        while at < whole.len() {
            at = match self.plain.read(whole, at, line, &mut self.facts) {
                Some(next) => next,
                None => {
                    let text = whole[at..].split('\n').next().unwrap_or_default();
                    self.any_line(file, text, line, &mut clocks, &mut faults)?;
                    at + text.len() + 1
                }
            };
            line += 1;
        }
        self.plain.recent.forget();
        Ok(Piece { groups: self.facts.take(), terms: self.sender.send(&mut self.facts.terms), clocks, faults })
    }

    #[inline(never)]
    fn any_line(
        &mut self,
        file: &str,
        text: &str,
        line: u64,
        clocks: &mut Vec<DeclaredClock>,
        faults: &mut Faults,
    ) -> Result<()> {
        let mut cursor = Cursor { text, at: 0 };
        if let Err(Slip(start, message)) = cursor.line(line, &mut self.args, &mut self.facts, clocks) {
            let place = || Place { line, ..Place::within(file, text, start, cursor.at.max(start + 1)) };
            if is_declaration(text) {
                return Err(Diagnostic::new(message).at(place()).into());
            }
            faults.push(|| Diagnostic::new(message).at(place()));
        }
        Ok(())
    }
}

/// A `version` or `clock` line bears on every other, so a wrong one is never passed over.
fn is_declaration(line: &str) -> bool {
    let word = line.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    ["version", "clock"].iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}
