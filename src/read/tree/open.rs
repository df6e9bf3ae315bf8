//! Parses a whole document, and reads the records of each statement from it.

use super::document::Document;
use super::{columns, json, xes, xml};
use crate::error::{Code, Diagnostic, Result};
use crate::read::context::ReadContext;
use crate::read::options::ReadOptions;
use crate::read::records::RawLog;
use crate::read::source::Input;

pub(crate) fn read_json<'a>(
    input: Input<'_>,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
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
    let document = Document { file: &file, text: &text, tops, is_xml: false, is_xes: false };
    statements.iter().try_for_each(|options| document.read(options, context, log))
}

pub(crate) fn read_xml<'a>(
    input: Input<'_>,
    statements: &[&'a ReadOptions],
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    let file = input.name.clone();
    let chunk = input.whole()?;
    let text = chunk.text(&mut log.faults);
    let (top, is_xes) = xml::parse(&text).map_err(|fault| fault.located(&file, &text, 1))?;
    if is_xes {
        log.is_typed = true;
        log.is_sequence = true;
        if let Some(warning) = left_out(&xes::empty_cases(&top)) {
            log.faults.doubt(warning.in_file(&file), []);
        }
    }
    let document = Document { file: &file, text: &text, tops: vec![top], is_xml: true, is_xes };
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
