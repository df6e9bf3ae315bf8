//! Between byte offsets and the protocol's positions, which count UTF-16 units.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Stretch {
    pub start: Position,
    pub end: Position,
}

pub(super) struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Lines<'t> {
        Lines { text, index: LineIndex::new(text) }
    }

    pub fn position(&self, offset: usize) -> Position {
        let narrow = self.index.try_line_col(TextSize::new(offset.min(self.text.len()) as u32));
        let wide = narrow.and_then(|narrow| self.index.to_wide(WideEncoding::Utf16, narrow));
        wide.map_or(Position::default(), |WideLineCol { line, col }| Position { line, character: col })
    }

    pub fn stretch(&self, range: Range<usize>) -> Stretch {
        Stretch { start: self.position(range.start), end: self.position(range.end) }
    }

    /// A position past the end of its line means that end, and one inside a character the start of that.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.index.line(position.line) else { return self.text.len() };
        let mut units = 0;
        let before = self.text[line].trim_end_matches(['\n', '\r']).chars().take_while(|c| {
            units += c.len_utf16();
            units <= position.character as usize
        });
        usize::from(line.start()) + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn range(&self, stretch: Stretch) -> Range<usize> {
        let start = self.offset(stretch.start);
        start..self.offset(stretch.end).max(start)
    }
}
