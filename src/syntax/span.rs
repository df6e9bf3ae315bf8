//! Spans of source files, and the faults that lie in them.

use crate::error::Code;
use std::ops::Range;

/// Bytes of one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: u32, start: usize, end: usize) -> Span {
        Span { file, start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn covers(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A diagnostic whose place is still a span.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fault {
    pub span: Span,
    pub code: Code,
    pub message: String,
    pub hint: Option<String>,
}

impl Fault {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Fault {
        Fault { span, code, message: message.into(), hint: None }
    }

    /// That nothing of this kind has been declared under a name.
    pub fn unknown_name(span: Span, kind: &str, name: &str) -> Fault {
        Fault::new(Code::UnknownName, span, format!("there is no {kind} `{name}`"))
    }

    pub fn hint(self, hint: impl Into<String>) -> Fault {
        Fault { hint: Some(hint.into()), ..self }
    }

    /// Offers `near`, if there is one, as what was meant.
    pub fn offer(self, near: Option<&str>) -> Fault {
        Fault { hint: near.map(|near| format!("did you mean `{near}`?")).or(self.hint), ..self }
    }
}
