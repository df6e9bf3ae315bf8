//! Keeps printed text from being obeyed by a CI runner.
//!
//! GitHub's runner takes `##[name]` anywhere in a line for a command, and `::name::` at the start of one, after any
//! white space. Azure's takes `##vso[name]`. Several pieces of text may make one together, so whole lines are looked at.

use std::borrow::Cow;
use std::io::{self, Write};

/// Something that writes. Code that takes it in a box is compiled once, and not for each caller.
pub(crate) type Writing<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// What a format writes for the `[` of `##[name]`, and for the first `:` of `::name::`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Escape {
    bracket: &'static str,
    colon: &'static str,
}

impl Escape {
    /// For people. Each character stays one character, so columns stay aligned.
    pub const LOOKALIKE: Escape = Escape { bracket: "⟦", colon: "∶" };
    /// These three change no value, since in their formats a command can only stand within a text.
    pub const JSON: Escape = Escape { bracket: r"\u005b", colon: r"\u003a" };
    pub const XML: Escape = Escape { bracket: "&#91;", colon: "&#58;" };
    pub const TERM: Escape = Escape { bracket: r"\u{5b}", colon: r"\u{3a}" };

    /// `text` must start at the start of a line.
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        if !text.contains("##") && !text.contains("::") {
            return text.into();
        }
        let mut escaped = String::with_capacity(text.len());
        for line in text.split_inclusive(['\n', '\r']) {
            let indent = line.len() - line.trim_start().len();
            let opens_line = line[indent..].strip_prefix("::").is_some_and(|rest| is_name(rest) && rest.contains("::"));
            for (at, c) in line.char_indices() {
                match c {
                    ':' if opens_line && at == indent => escaped.push_str(self.colon),
                    '[' if is_marker(&line[..at]) && is_name(&line[at + 1..]) => escaped.push_str(self.bracket),
                    c => escaped.push(c),
                }
            }
        }
        escaped.into()
    }

    /// Passes on what `write` writes, with each command escaped.
    pub fn write(self, out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.write_boxed(out, Box::new(write))
    }

    fn write_boxed(self, out: &mut dyn Write, write: Writing<'_>) -> io::Result<()> {
        let mut lines = Lines { escape: self, held: Vec::new(), out };
        // A report comes in many small parts.
        let mut buffered = io::BufWriter::new(&mut lines);
        write(&mut buffered)?;
        buffered.into_inner()?;
        lines.pass_on()
    }
}

fn is_marker(before: &str) -> bool {
    before.ends_with("##") || before.ends_with("##vso")
}

fn is_name(after: &str) -> bool {
    after.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// Holds bytes back until their line is whole.
struct Lines<'a> {
    escape: Escape,
    held: Vec<u8>,
    out: &'a mut dyn Write,
}

impl Lines<'_> {
    fn pass_on(&mut self) -> io::Result<()> {
        self.out.write_all(self.escape.apply(&String::from_utf8_lossy(&self.held)).as_bytes())?;
        self.held.clear();
        Ok(())
    }
}

impl Write for Lines<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (ended, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1));
        if !ended.is_empty() {
            self.held.extend_from_slice(ended);
            self.pass_on()?;
        }
        self.held.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::Escape;

    #[test]
    fn only_commands_change_however_the_text_is_cut() {
        let text = "a ##[error]é\n\u{a0} ::error::x\r::stop a=b::\n::1 a::b::c ## [x] ##[]\n###vso[task.x]";
        let expected = "a ##⟦error]é\n\u{a0} ∶:error::x\r∶:stop a=b::\n::1 a::b::c ## [x] ##[]\n###vso⟦task.x]";
        for size in 1..=text.len() {
            let mut out = Vec::new();
            let mut pieces = text.as_bytes().chunks(size);
            Escape::LOOKALIKE.write(&mut out, |out| pieces.try_for_each(|piece| out.write_all(piece))).unwrap();
            assert_eq!(String::from_utf8(out).unwrap(), expected);
        }
    }
}
