//! The JSON Lines that `tracecheck convert` writes for a trace of facts. Each line is turned back into its `.trace` line.

use super::trace;
use crate::error::{Code, Diagnostic, Place, Result};
use crate::read::context::ReadContext;
use crate::read::faults::Faults;
use crate::read::source::Input;
use crate::trace::Trace;
use serde_json::value::RawValue;

#[derive(serde::Deserialize)]
struct Line<'t> {
    tracecheck: Option<u64>,
    #[serde(borrow)]
    start: &'t RawValue,
    end: &'t RawValue,
    step: Option<&'t RawValue>,
    value: Option<bool>,
    atom: Option<String>,
}

pub(crate) fn is_heading(head: &[u8]) -> bool {
    head.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"tracecheck\""))
}

pub(crate) fn read(input: Input<'_>, context: &ReadContext<'_>) -> Result<Vec<Trace>> {
    let file = input.name.clone();
    let chunk = input.whole()?;
    let mut lines = String::new();
    for (text, number) in chunk.text(&mut Faults::default()).lines().zip(1..) {
        let fault = |message: String| Diagnostic::new(Code::Malformed, message).at(Place::line(&file, number));
        lines += &match serde_json::from_str(text) {
            _ if text.trim().is_empty() => String::new(),
            Ok(Line { tracecheck: Some(1), start, end, step: Some(step), .. }) => {
                format!("clock {start}..{end} step {step}")
            }
            Ok(Line { tracecheck: Some(2..), .. }) => {
                return Err(
                    fault("this tracecheck reads traces up to format version 1; install a newer one".into()).into()
                );
            }
            Ok(Line { start, end, value, atom: Some(atom), .. }) => {
                format!("{start}..{end} {}{}", if value == Some(false) { "!" } else { "" }, atom.replace('\n', " "))
            }
            // It is no line of a `.trace` file either, so that reader counts it.
            _ if number > 1 && context.new_faults().skipping => format!("?{text}"),
            Ok(_) => return Err(fault("this line has neither a clock nor an atom".into()).into()),
            Err(cause) => return Err(fault(format!("this line is no fact: {cause}")).into()),
        };
        lines.push('\n');
    }
    trace::read(Input::new(&file, Box::new(lines.as_bytes()), None)?, context)
}
