//! What the first lines of a log say about all the others: its format, its header, and where a record can end.

use super::backlog::Backlog;
use crate::error::{Code, Diagnostic, Error, Result};
use crate::read::context::ReadContext;
use crate::read::csv::{Dialect, late_record_end};
use crate::read::format::{Reader, recognise};
use crate::read::options::ReadOptions;
use crate::read::source::{Input, after_last_line, count_lines};
use crate::term::Number;
use crate::trace::Trace;

/// A table whose header is not clear after so many lines has none.
const LINES_TO_HEADER: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// A record on each line.
    Lines,
    Table {
        delimiter: u8,
    },
    /// A fact on each line, on a clock with a point at each step.
    Facts,
    MonPoly,
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub name: String,
    pub framing: Framing,
    /// The lines that stand before those of every piece.
    header: Vec<u8>,
    /// With all that was found out, so that each piece is read alike.
    pub statements: Vec<ReadOptions>,
}

impl Layout {
    /// With the number of bytes of its header. `None` if more of the log must be seen.
    pub fn of(name: &str, head: &[u8], statements: &[ReadOptions], has_ended: bool) -> Result<Option<(Layout, usize)>> {
        let refusal =
            |message: &str, hint: &str| Err(Diagnostic::new(Code::Stream, message).in_file(name).hint(hint).into());
        if statements.iter().any(|options| options.file.is_some()) {
            return refusal(
                "only one file can be followed, and the `read` statements name others",
                "check them with `verify`",
            );
        }
        let head = if has_ended { head } else { &head[..after_last_line(head).unwrap_or(0)] };
        let lines = || head.split_inclusive(|byte| *byte == b'\n');
        let is_remark = |line: &&[u8]| line.trim_ascii().first().is_none_or(|first| *first == b'#');
        let Some(first) = lines().find(|line| !is_remark(line)).map(<[u8]>::trim_ascii) else { return Ok(None) };
        let format = recognise(name, head, &statements[0]);
        let mut statements = statements.to_vec();
        let (format, framing, header) = match format.map(|format| (format.name(), format.reader)) {
            Some((None, Reader::Facts(_))) => (None, Framing::Facts, lines().next().map_or(0, <[u8]>::len)),
            Some((None, _)) => (None, Framing::Lines, 0),
            Some((Some("json" | "jsonl"), _)) if first.starts_with(b"{") && first.ends_with(b"}") => {
                (Some("jsonl"), Framing::Lines, 0)
            }
            Some((Some("monpoly"), _)) => (Some("monpoly"), Framing::MonPoly, 0),
            Some((Some("trace"), _)) => {
                let is_heading =
                    |line: &&[u8]| is_remark(line) || line.trim_ascii().first().is_some_and(u8::is_ascii_alphabetic);
                let header = lines().take_while(is_heading).map(<[u8]>::len).sum();
                if header == head.len() && !has_ended {
                    return Ok(None);
                }
                (Some("trace"), Framing::Facts, header)
            }
            Some((Some("csv"), _)) => {
                let dialect = match Dialect::sniff(head, &statements[0]) {
                    Ok(dialect) if has_ended || !head[dialect.body..].trim_ascii().is_empty() => dialect,
                    Err(unclear) if has_ended || count_lines(head) > LINES_TO_HEADER => {
                        return Err(unclear.located(name).into());
                    }
                    _ => return Ok(None),
                };
                statements[0].delimiter = Some(dialect.delimiter);
                statements[0].header = statements[0].header.or(dialect.has_title.then_some(dialect.header_line));
                // The header ends with its line, of whose CR and LF the parser may have taken only the first.
                let rest =
                    usize::from(head[..dialect.body].ends_with(b"\r") && head[dialect.body..].starts_with(b"\n"));
                (Some("csv"), Framing::Table { delimiter: dialect.delimiter }, dialect.body + rest)
            }
            _ => {
                let hint = "CSV, JSON Lines, text with a `pattern`, MonPoly's format and `.trace` can; check this with `verify`";
                return refusal("a file of this format cannot be followed", hint);
            }
        };
        for options in &mut statements {
            (options.format, options.earlier) = (format, Some(Default::default()));
        }
        Ok(Some((Layout { name: name.into(), framing, header: head[..header].into(), statements }, header)))
    }

    pub fn header_lines(&self) -> u64 {
        count_lines(&self.header)
    }

    /// The end of the last whole record in some bytes that start with one.
    pub fn whole_records(&self, bytes: &[u8]) -> usize {
        match self.framing {
            Framing::Lines | Framing::Facts => after_last_line(bytes),
            Framing::Table { delimiter } => late_record_end(&bytes[..after_last_line(bytes).unwrap_or(0)], delimiter),
            Framing::MonPoly => after_last_tuple(bytes),
        }
        .unwrap_or(0)
    }

    /// Makes the step of a `.trace` file's first facts that of all.
    pub fn declare_step(&mut self, step: Number) {
        let text = String::from_utf8_lossy(&self.header).into_owned();
        let code = |line: &str| line.split('#').next().unwrap_or_default().trim().to_owned();
        let clock = text.lines().map(code).find(|line| line.starts_with("clock")).unwrap_or("clock".into());
        if self.statements[0].format == Some("trace") && !clock.contains("step") {
            let others = text.lines().filter(|line| code(line) != clock).map(|line| format!("{line}\n"));
            self.header = others.chain([format!("{clock} step {step}\n")]).collect::<String>().into();
        }
    }

    /// The traces in all of a log, from its first byte, as if it had not been followed.
    pub fn read_whole(&self, bytes: &[u8], context: &ReadContext<'_>) -> Result<Vec<Trace>> {
        let of_format = |options: &ReadOptions| ReadOptions { format: self.statements[0].format, ..options.clone() };
        let statements: Vec<ReadOptions> = context.statements.iter().map(of_format).collect();
        ReadContext { statements: &statements, ..*context }.read_stream(&self.name, Box::new(bytes))
    }

    /// The traces in some lines. The lines of their rows are positions in the backlog, and errors have those of the log.
    pub fn read(&self, lines: &Backlog, context: &ReadContext<'_>) -> Result<Vec<Trace>> {
        let context = ReadContext { statements: &self.statements, ..*context };
        let text = [&self.header, lines.text()].concat();
        let traces = match self.statements[0].encoding {
            Some(_) => context.read_stream(&self.name, Box::new(text.as_slice())),
            None => context.read_input(Input::of_bytes(&self.name, text)),
        };
        let first = self.header_lines() + 1;
        let renumber = |fault: &mut Diagnostic| {
            let places = fault.place.iter_mut().filter(|place| place.line >= first);
            places.for_each(|place| place.line = lines.number(place.line - first));
        };
        let mut traces = traces.map_err(|Error(mut faults)| {
            faults.iter_mut().for_each(renumber);
            Error(faults)
        })?;
        for trace in &mut traces {
            let doubts = trace.remarks.doubts.iter_mut().map(|doubt| &mut doubt.warning);
            doubts.chain(&mut trace.remarks.first_skipped).for_each(renumber);
            trace.tables.iter_mut().for_each(|table| table.lines = table.lines.shifted(-(first as i64)));
        }
        Ok(traces)
    }
}

/// The end of the last line that does not end inside brackets or quotes.
fn after_last_tuple(bytes: &[u8]) -> Option<usize> {
    let (mut is_quoted, mut is_open, mut is_remark, mut end) = (false, false, false, None);
    let mut bytes = bytes.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\n' if !is_quoted => (is_remark, end) = (false, if is_open { end } else { Some(at + 1) }),
            _ if is_remark => {}
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => _ = bytes.next(),
            _ if is_quoted => {}
            b'#' => is_remark = true,
            b'(' => is_open = true,
            b')' | b'@' => is_open = false,
            _ => {}
        }
    }
    end
}
