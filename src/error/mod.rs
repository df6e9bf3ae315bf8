//! Errors and warnings, each with the place that it is about.

mod code;

pub use code::ErrorKind;
pub(crate) use code::{Allowed, Code};

use crate::workflow::Escape;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most characters of a line that are kept on each side of the start of a mark.
const EXCERPT_REACH: usize = 160;

pub(crate) const NO_POINT: &str = "this trace has no time point";

/// A place in a file, with the text there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The file, as it was named.
    pub file: String,
    /// Counted from 1. It is 0 when the place is the file as a whole.
    pub line: u64,
    /// In characters, counted from 1.
    pub column: usize,
    /// The line's text before the marked part.
    pub before: String,
    /// The marked part, as far as it lies on this line.
    pub marked: String,
    /// The line's text after the marked part.
    pub after: String,
}

impl Place {
    /// A line whose text is not at hand.
    pub(crate) fn line(file: &str, line: u64) -> Place {
        Place { line, ..Place::within(file, "", 0, 0) }
    }

    /// The bytes `start..end` of `text`, whose first line counts as line 1.
    pub(crate) fn within(file: &str, text: &str, start: usize, end: usize) -> Place {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |at| start + at);
        let end = boundary(end).clamp(start, line_end);
        let column = text[line_start..start].chars().count() + 1;
        Place {
            file: file.into(),
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..start]).count() as u64 + 1,
            column,
            before: text[line_start..start].chars().skip(column.saturating_sub(EXCERPT_REACH)).collect(),
            marked: text[start..end].chars().take(EXCERPT_REACH * 2).collect(),
            after: text[end..line_end].chars().take(EXCERPT_REACH).collect(),
        }
    }

    pub(crate) fn has_text(&self) -> bool {
        !(self.before.is_empty() && self.marked.is_empty() && self.after.is_empty())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(out, "{}", self.file),
            line if self.has_text() => write!(out, "{}:{line}:{}", self.file, self.column),
            line => write!(out, "{}:{line}", self.file),
        }
    }
}

/// One error or warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of its kind, such as `unknown_atom`. It is empty in a stored report that has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// What is wrong.
    pub message: String,
    /// Where.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Box<Place>>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: code.name().into(), message: message.into(), place: None, hint: None }
    }

    pub(crate) fn empty_trace(name: &str) -> Diagnostic {
        Diagnostic::new(Code::NoTrace, NO_POINT).in_file(name).hint("nothing passes by being empty")
    }

    pub(crate) fn is_allowed(&self, allowed: Allowed) -> bool {
        Code::named(&self.code).is_some_and(|code| allowed.has(code))
    }

    pub(crate) fn at(self, place: Place) -> Diagnostic {
        Diagnostic { place: Some(Box::new(place)), ..self }
    }

    pub(crate) fn in_file(self, file: &str) -> Diagnostic {
        self.at(Place::line(file, 0))
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// As a compiler would print it.
    pub(crate) fn render(&self, severity: Severity, colour: bool) -> String {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let excerpt = self.place.as_deref().filter(|place| place.has_text());
        let mut title = match &self.place {
            Some(place) if excerpt.is_none() => format!("{place}: {}", self.message),
            _ => self.message.clone(),
        };
        // A warning is silenced by its code, so the reader needs to see it.
        if severity == Severity::Warning && !self.code.is_empty() {
            title += &format!(" [{}]", self.code);
        }
        let mut group = Group::with_title(level.primary_title(printable(&title)));
        if let Some(place) = excerpt {
            let [before, marked, after] = [&place.before, &place.marked, &place.after].map(|text| printable(text));
            // Padding keeps the printed column true where the start of a long line was cut.
            let before =
                " ".repeat(place.column.saturating_sub(place.before.chars().count() + 1).min(1 << 20)) + &before;
            let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
            let snippet = Snippet::source(before + &marked + &after).line_start(place.line as usize);
            group = group.element(snippet.path(printable(&place.file)).annotation(mark));
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.with_name("hint").message(printable(hint)));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        Escape::LOOKALIKE.apply(&renderer.render(&[group])).into_owned()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
    Note,
}

/// At most `most` characters of the text, and `…` if there were more.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.chars().take(most).chain(text.chars().nth(most).map(|_| '…')).collect()
}

/// `text` on one line, with nothing that a terminal would take as a command. Each character stays one character.
pub(crate) fn printable(text: &str) -> String {
    let visible = |c: char| match c {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(visible).collect()
}

/// Of `known`, the name that `name` is most likely a slip for.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = name.to_lowercase();
    let allowed = (name.chars().count() / 3).min(3);
    let similar = known.into_iter().filter(|other| *other != name && other.len().abs_diff(name.len()) <= 8);
    let scored = similar.map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other));
    let near = scored.filter(|(distance, _)| *distance <= allowed);
    near.min_by_key(|&(distance, other)| (distance, strsim::osa_distance(name, other), other)).map(|(_, other)| other)
}

/// Bad input, a file that cannot be read or written, or an interruption: one or more diagnostics. It prints them all, with their source lines.
#[derive(Clone)]
pub struct Error(pub(crate) Vec<Diagnostic>);

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The separate faults, in the order that they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// What the first fault is about.
    pub fn kind(&self) -> ErrorKind {
        self.0.first().and_then(|fault| Code::named(&fault.code)).map_or(ErrorKind::Other, Code::kind)
    }

    /// Makes an error of some faults, such as those of a report. `Ok` if there is none.
    pub fn unless_empty(faults: Vec<Diagnostic>) -> Result<()> {
        if faults.is_empty() { Ok(()) } else { Err(Error(faults)) }
    }

    /// Whether all that is wrong is that a trace has no time point.
    pub(crate) fn is_only_empty(&self) -> bool {
        self.0.iter().all(|fault| fault.message == NO_POINT)
    }

    /// Says in which of several runs it came about.
    pub(crate) fn during(mut self, run: &str) -> Error {
        self.0.iter_mut().for_each(|fault| fault.message = format!("{run}: {}", fault.message));
        self
    }

    pub(crate) fn io(file: &str, cause: &std::io::Error) -> Error {
        Diagnostic::new(Code::Io, cause.to_string()).in_file(file).into()
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Error {
        Error(vec![fault])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.0.iter().map(|fault| fault.render(Severity::Error, false)).collect();
        out.write_str(&rendered.join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "\n{self}")
    }
}

impl std::error::Error for Error {}
