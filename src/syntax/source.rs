//! Source files, and spans in them.

use crate::error::{Diagnostic, Place};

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

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A diagnostic whose place is still a span.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fault {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

const UNKNOWN: &str = "there is no ";

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Fault {
        Fault { span, message: message.into(), hint: None }
    }

    /// That nothing of this kind has been declared under a name.
    pub fn unknown_name(span: Span, kind: &str, name: &str) -> Fault {
        Fault::new(span, format!("{UNKNOWN}{kind} `{name}`"))
    }

    pub fn is_unknown_name(&self) -> bool {
        self.message.starts_with(UNKNOWN)
    }

    pub fn hint(self, hint: impl Into<String>) -> Fault {
        Fault { hint: Some(hint.into()), ..self }
    }

    /// Offers `near`, if there is one, as what was meant.
    pub fn offer(self, near: Option<&str>) -> Fault {
        Fault { hint: near.map(|near| format!("did you mean `{near}`?")).or(self.hint), ..self }
    }
}

/// The name and the text of each file that was loaded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<(String, String)>);

impl Sources {
    pub fn add(&mut self, name: String, text: String) -> u32 {
        self.0.push((name, text));
        self.0.len() as u32 - 1
    }

    pub fn name(&self, file: u32) -> &str {
        &self.0[file as usize].0
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn file_text(&self, file: u32) -> &str {
        &self.0[file as usize].1
    }

    /// The span's text, on one line.
    pub fn text(&self, span: Span) -> String {
        let text = self.file_text(span.file).get(span.start as usize..span.end as usize).unwrap_or_default();
        text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    pub fn place(&self, span: Span) -> Place {
        Place::within(self.name(span.file), self.file_text(span.file), span.start as usize, span.end as usize)
    }

    pub fn diagnostic(&self, fault: Fault) -> Diagnostic {
        Diagnostic { hint: fault.hint, ..Diagnostic::new(fault.message).at(self.place(fault.span)) }
    }

    /// In the order of the source, each once, and no more than a person would read.
    pub fn diagnostics(&self, mut faults: Vec<Fault>) -> Vec<Diagnostic> {
        const MOST: usize = 50;
        faults.sort();
        faults.dedup();
        let more = faults.len().checked_sub(MOST + 1).map(|more| Diagnostic::new(format!("and {} more", more + 1)));
        faults.into_iter().take(MOST).map(|fault| self.diagnostic(fault)).chain(more).collect()
    }
}
