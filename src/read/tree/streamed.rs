//! Reads a large document piece by piece, so that memory follows the fields that are kept.
//!
//! This gives the same records as reading it whole, or gives up: on any fault, and on a document whose records do not
//! simply lie in its long list. It is then read whole, which also finds the right words for the fault.

use super::document::{Document, Found, Reading};
use super::pieces::{LongList, Piece, long_json_list, long_xml_list, next_bytes};
use super::xml::Shapes;
use super::{columns, json, xes, xml};
use crate::error::Result;
use crate::read::context::ReadContext;
use crate::read::faults::Faults;
use crate::read::options::ReadOptions;
use crate::read::records::RawLog;
use crate::read::source::{Replay, count_lines};
use std::io::{BufReader, Read};

pub(super) struct PieceReader<'s, 'a> {
    pub file: &'s str,
    pub replay: &'s Replay,
    pub is_xml: bool,
    pub statements: &'s [&'a ReadOptions],
    pub context: &'s ReadContext<'s>,
}

/// What has been read of one statement.
#[derive(Default)]
struct Progress {
    reading: Reading,
    parts: Vec<Found>,
    /// Whether its records lie in the envelope, and so came with the first piece.
    is_done: bool,
}

impl<'a> PieceReader<'_, 'a> {
    /// `None` if it gave up, and then `log` is as it was.
    pub fn read(&self, log: &mut RawLog<'a>) -> Option<Result<()>> {
        let list = if self.is_xml { long_xml_list(self.open()?) } else { long_json_list(self.open()?) }?;
        let mut shapes = Shapes::default();
        let (mut faults, mut progress) = self.pass(&list, &mut shapes)?;
        // A tag that repeats anywhere is a list everywhere, which a late piece may be the first to show.
        if shapes.have_changed_late() {
            drop(progress);
            (faults, progress) = self.pass(&list, &mut shapes)?;
        }
        log.is_typed |= !self.is_xml || shapes.is_xes;
        log.is_sequence |= shapes.is_xes;
        Some(log.faults.absorb(faults).and_then(|()| {
            self.statements.iter().zip(progress).try_for_each(|(options, progress)| {
                log.open_table(self.file, options);
                progress.parts.into_iter().try_for_each(|part| log.add_part(part.chunk, part.offsets))
            })
        }))
    }

    fn open(&self) -> Option<BufReader<impl Read>> {
        Some(BufReader::with_capacity(1 << 16, self.replay.open(self.file, self.context.interrupt).ok()?.into_reader()))
    }

    fn decoded(&self, bytes: &[u8], faults: &mut Faults) -> String {
        let text = faults.decoded(bytes);
        if self.is_xml { text.into() } else { json::mended(&text, &mut faults.has_nan).into() }
    }

    fn pass(&self, list: &LongList, shapes: &mut Shapes) -> Option<(Faults, Vec<Progress>)> {
        let (mut faults, mut text, mut ending) = (Faults::default(), self.open()?, Vec::new());
        std::io::copy(&mut text.by_ref().take(list.end), &mut std::io::sink())
            .and_then(|_| text.read_to_end(&mut ending))
            .ok()?;
        let mut text = self.open()?;
        let opening = self.decoded(&next_bytes(&mut text, list.start)?, &mut faults);
        let ending = self.decoded(&ending, &mut faults);
        let around: Vec<usize> = list.around.iter().map(|offset| *offset as usize).collect();
        let mut progress: Vec<Progress> = self.statements.iter().map(|_| Progress::default()).collect();
        let (mut start, mut items, mut lines) = (list.start, 0, 0);
        // Decoding may have moved the offsets that the cutting saw.
        if opening.len() as u64 != list.start {
            return None;
        }
        for (end, items_then) in list.cuts.iter().map(|cut| (cut.offset, cut.items)).chain([(list.end, 0)]) {
            let own = self.decoded(&next_bytes(&mut text, end - start)?, &mut faults);
            let own = if self.is_xml || items == 0 {
                &own
            } else {
                own.strip_prefix(',').filter(|rest| !rest.trim().is_empty())?
            };
            let whole = [&opening, own, &ending].concat();
            let inside = opening.len()..opening.len() + own.len();
            let piece = Piece { inside, around: &around, items, lines, bytes: (start - list.start) as usize };
            let document = self.parse(&whole, piece, shapes)?;
            for (options, progress) in self.statements.iter().zip(&mut progress) {
                let records = document.records(options, self.context, &mut progress.reading, &mut faults).ok()?;
                if progress.is_done {
                    // A later piece of the long list may have some of its records after all.
                    if records.has_inside || records.has_others {
                        return None;
                    }
                    continue;
                }
                progress.is_done = records.has_earlier && !records.has_inside && items == 0;
                if records.chunk.has_faults() || records.has_others || records.has_earlier && !progress.is_done {
                    return None;
                }
                progress.parts.push(records);
            }
            (start, items, lines) = (end, items_then, lines + count_lines(own.as_bytes()));
        }
        Some((faults, progress))
    }

    fn parse<'t>(&'t self, text: &'t str, piece: Piece<'t>, shapes: &mut Shapes) -> Option<Document<'t>> {
        let tops = if self.is_xml {
            let top = xml::parse(text, shapes).ok()?;
            (!shapes.is_xes || xes::empty_cases(&top).is_empty()).then(|| vec![top])?
        } else {
            let (tops, None) = json::parse(text) else { return None };
            Some(tops).filter(|tops| !columns::is_table(tops))?
        };
        Some(Document { file: self.file, text, tops, is_xml: self.is_xml, is_xes: shapes.is_xes, piece: Some(piece) })
    }
}
