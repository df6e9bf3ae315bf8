//! Parses a document, and reads the records of each statement from it.

use super::document::Document;
use super::pieces::piece_bytes;
use super::streamed::PieceReader;
use super::{columns, json, xes, xml};
use crate::error::{Code, Diagnostic, Result};
use crate::optimisation::Optimisation;
use crate::read::context::ReadContext;
use crate::read::options::ReadOptions;
use crate::read::records::RawLog;
use crate::read::source::Input;

/// Whether it has been read, in pieces.
fn read_in_pieces<'a>(
    input: &mut Input<'_>,
    is_xml: bool,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<bool> {
    let Some(replay) = input.replay()? else { return Ok(false) };
    if !input.has(piece_bytes() as usize * 4)? {
        return Ok(false);
    }
    let stream = PieceReader { file: &input.name, replay: &replay, is_xml, statements, context };
    Ok(Optimisation::DocumentInPieces.attempt(|| stream.read(log)).transpose()?.is_some())
}

pub(crate) fn read_json<'a>(
    mut input: Input<'_>,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    if read_in_pieces(&mut input, false, statements, context, log)? {
        return Ok(());
    }
    let file = input.name.clone();
    let chunk = input.whole()?;
    let text = chunk.text(&mut log.faults);
    let text = json::mended(&text, &mut log.faults.has_nan);
    log.is_typed = true;
    let (mut tops, fault) = json::parse(&text);
    match fault {
        // Only a last value that was cut off can be passed over: after any other fault, more might follow.
        Some(fault) if fault.cut_off && !tops.is_empty() => log.faults.push(|| fault.located(&file, &text, 1)),
        Some(fault) => return Err(fault.located(&file, &text, 1).into()),
        None => {}
    }
    if statements.iter().all(|options| options.at.is_none()) {
        tops = columns::as_rows(tops);
    }
    let document = Document { file: &file, text: &text, tops, is_xml: false, is_xes: false, piece: None };
    statements.iter().try_for_each(|options| document.read(options, context, log))
}

pub(crate) fn read_xml<'a>(
    mut input: Input<'_>,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    if read_in_pieces(&mut input, true, statements, context, log)? {
        return Ok(());
    }
    let file = input.name.clone();
    let chunk = input.whole()?;
    let text = chunk.text(&mut log.faults);
    let mut shapes = xml::Shapes::default();
    let top = xml::parse(&text, &mut shapes).map_err(|fault| fault.located(&file, &text, 1))?;
    let is_xes = shapes.is_xes;
    if is_xes {
        log.is_typed = true;
        log.is_sequence = true;
        if let Some(warning) = left_out(&xes::empty_cases(&top)) {
            log.faults.doubt(warning.in_file(&file), []);
        }
    }
    let document = Document { file: &file, text: &text, tops: vec![top], is_xml: true, is_xes, piece: None };
    statements.iter().try_for_each(|options| document.read(options, context, log))
}

fn left_out(empty_cases: &[String]) -> Option<Diagnostic> {
    let message = match empty_cases {
        [] => return None,
        [only] => format!("the case {only} has no event, so it is no trace, and counts in no verdict or rate"),
        [first, ..] => {
            format!("{} cases have no event, {first} the first, so they count in no verdict or rate", empty_cases.len())
        }
    };
    Some(
        Diagnostic::new(Code::DoubtfulRows, message)
            .hint("a trace needs a time point; give each case an event, or remove the empty ones"),
    )
}
