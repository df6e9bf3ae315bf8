//! Source files, and the text and the place of a span.

use super::span::{Fault, Span};
use super::token::tokens;
use crate::error::{Code, Diagnostic, Place};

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

    /// The span's text, on one line and without comments.
    pub fn text(&self, span: Span) -> String {
        let text = self.file_text(span.file).get(span.start as usize..span.end as usize).unwrap_or_default();
        let lines = text.lines().map(|line| if text.contains('\n') { without_comment(line) } else { line }.trim());
        lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// The span's text, with its lines and comments, and without the indent that the lines share.
    pub fn block(&self, span: Span) -> String {
        let file = self.file_text(span.file);
        let before = file.get(..span.start as usize).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
        let indent = &before[..before.len() - before.trim_start().len()];
        let lines = file.get(span.start as usize..span.end as usize).unwrap_or_default().lines();
        lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }

    /// Each line of `whole`, with what it has of `marked`. Of many lines, only those around the start of that are given.
    pub fn lines(&self, whole: Span, marked: Span) -> Vec<Place> {
        const MOST_LINES: usize = 12;
        let text = self.file_text(whole.file);
        let mut start = text.get(..whole.start as usize).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
        let mut lines = Vec::new();
        for line in text[start..].split_inclusive('\n') {
            let (first, last) =
                (start + line.len() - line.trim_start().len(), start + without_comment(line).trim_end().len());
            if start < whole.end as usize && first < last {
                lines.push([first, last]);
            }
            start += line.len();
            if start >= whole.end as usize {
                break;
            }
        }
        let before = lines.iter().take_while(|[_, last]| *last <= marked.start as usize).count();
        let skipped = before.saturating_sub(MOST_LINES / 2).min(lines.len().saturating_sub(MOST_LINES));
        let place = |[first, last]: [usize; 2]| {
            let (from, to) = (first.max(marked.start as usize), last.min(marked.end as usize));
            self.place(if from < to { Span::new(whole.file, from, to) } else { Span::new(whole.file, first, first) })
        };
        lines.into_iter().skip(skipped).take(MOST_LINES).map(place).collect()
    }

    pub fn place(&self, span: Span) -> Place {
        Place::within(self.name(span.file), self.file_text(span.file), span.start as usize, span.end as usize)
    }

    pub fn diagnostic(&self, fault: Fault) -> Diagnostic {
        Diagnostic { hint: fault.hint, ..Diagnostic::new(fault.code, fault.message).at(self.place(fault.span)) }
    }

    /// In the order of the source, each once, and no more than a person would read.
    pub fn diagnostics(&self, mut faults: Vec<Fault>) -> Vec<Diagnostic> {
        const MOST: usize = 50;
        faults.sort();
        faults.dedup();
        let more = faults
            .len()
            .checked_sub(MOST + 1)
            .map(|more| Diagnostic::new(Code::LeftOut, format!("and {} more", more + 1)));
        faults.into_iter().take(MOST).map(|fault| self.diagnostic(fault)).chain(more).collect()
    }
}

fn without_comment(line: &str) -> &str {
    if line.contains('#') { &line[..tokens(line).last().map_or(0, |(_, _, end)| *end)] } else { line }
}
