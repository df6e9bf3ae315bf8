//! Reads one column of a grid, in a loop for the kind of cell that it starts with.

use super::dialect::{Dialect, unquoted};
use super::evidence::Evidence;
use crate::optimisation::{Optimisation, threshold};
use crate::read::records::RecordBuilder;
use crate::read::scalar::cell;
use crate::read::scalar::digits::{plain_decimal, short_number, short_whole, whole_number};
use crate::term::Value;
use std::borrow::Cow;

/// With more names than this, few are in the intern cache.
const MANY_NAMES: usize = 4096;

/// The cells of one column.
pub(super) struct Column<'a> {
    pub text: &'a str,
    /// From the start of the first on.
    pub starts: &'a [u32],
    pub width: usize,
    /// The length of what stands between a cell and the next.
    pub mark: usize,
    pub has_quotes: bool,
    pub dialect: &'a Dialect,
    pub evidence: &'a Evidence,
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; 8] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

impl Column<'_> {
    /// The first cell, without its quotes.
    fn first(&self) -> &[u8] {
        let cell = &self.text.as_bytes()[self.starts[0] as usize..self.starts[1] as usize - self.mark];
        cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell)
    }

    pub fn starts_with_date(&self) -> bool {
        cell::packed_date(self.first()).is_some()
    }

    pub fn read_dates(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        self.each(values, builder, |start, end, builder| {
            cell::packed_date(&self.text.as_bytes()[start..end]).or_else(|| self.any(start, end, builder))
        })
    }

    pub fn read_codes(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        self.each(values, builder, |start, end, builder| {
            Some(cell::code(unquoted(&self.content(start, end)), &mut builder.terms))
        })
    }

    /// `None` if some cell could be read in two ways.
    pub fn read(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        let bytes = self.text.as_bytes();
        let is_name = |start: usize| bytes[start].is_ascii_alphabetic();
        // A column is guessed to go on as it starts, and each guess has a loop of its own.
        if !self.first().first().is_some_and(u8::is_ascii_alphabetic) {
            return if self.first().contains(&b'.') {
                self.read_decimals(values, builder)
            } else {
                self.read_wholes(values, builder)
            };
        }
        if builder.terms.len() > threshold(MANY_NAMES, 4) && self.is_varied() && Optimisation::ManyNames.used() {
            return self.read_many_names(values, builder);
        }
        self.each(values, builder, |start, end, builder| {
            if is_name(start) { self.name(start, end, builder) } else { self.any(start, end, builder) }
        })
    }

    /// Past the cache, which would seldom have them.
    fn read_many_names(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        let mut names = Vec::with_capacity(values.len());
        self.each(values, builder, |start, end, _| {
            names.push(&self.text[start..end]);
            Some(Value::MISSING)
        })?;
        let mut known = builder.terms.find_texts(&names).into_iter();
        self.each(values, builder, |start, end, builder| {
            let cell = &self.text.as_bytes()[start..end];
            let is_plain =
                cell.first().is_some_and(u8::is_ascii_alphabetic) && !(self.has_quotes && cell.contains(&b'"'));
            known.next().flatten().filter(|_| is_plain).or_else(|| self.any(start, end, builder))
        })
    }

    /// Whether the first cell is not repeated in the next few rows, as a kind of event would be.
    fn is_varied(&self) -> bool {
        let cells = self.starts.chunks(self.width).zip(self.starts[1..].chunks(self.width));
        let mut cells = cells
            .map(|(start, next)| &self.text.as_bytes()[start[0] as usize..next[0] as usize])
            .take(threshold(24, 1));
        cells.next().is_some_and(|first| cells.all(|cell| cell != first))
    }

    /// Reads all cells as numbers of one to eight digits, in a loop that takes no branch on them. False if any is not one.
    fn read_short_wholes(&self, values: &mut [i64]) -> bool {
        let bytes = self.text.as_bytes();
        let mut are_short = true;
        for (value, cell) in
            values.iter_mut().zip(self.starts.chunks(self.width).zip(self.starts[1..].chunks(self.width)))
        {
            let (start, length) = (cell.0[0] as usize, (cell.1[0] - cell.0[0]) as usize - self.mark);
            let eight = bytes
                .get(start..)
                .and_then(<[u8]>::first_chunk::<8>)
                .copied()
                .unwrap_or_else(|| padded(&bytes[start..]));
            let (number, is_whole) = short_whole(eight, length);
            (*value, are_short) = (number.0, are_short & is_whole);
        }
        are_short
    }

    fn read_wholes(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        let bytes = self.text.as_bytes();
        // A column that has other cells mostly shows them soon, or at its end if it is one that grows.
        let (sample, last) = (values.len().min(16), &self.starts[(values.len() - 1) * self.width..]);
        let is_likely = (last[1] - last[0]) as usize - self.mark <= 8 && self.read_short_wholes(&mut values[..sample]);
        if is_likely && self.read_short_wholes(values) {
            return Some(());
        }
        self.each(values, builder, |start, end, builder| match (end - start, bytes[start..].first_chunk::<8>()) {
            (1, Some(&[digit @ b'0'..=b'9', ..])) => Some(Value::small((digit - b'0').into())),
            (length @ 2..=8, Some(eight)) if eight[0] != b'0' => {
                whole_number(*eight, length).or_else(|| self.any(start, end, builder))
            }
            (length @ 9..=16, Some(eight)) if eight[0] != b'0' => {
                let rest = bytes[end - 8..].first_chunk().and_then(|rest| whole_number(*rest, 8)?.as_small());
                let first = whole_number(*eight, length - 8).and_then(Value::as_small);
                first
                    .zip(rest)
                    .map(|(first, rest)| Value::small(first * 100_000_000 + rest))
                    .or_else(|| self.any(start, end, builder))
            }
            (0, _) => Some(Value::MISSING),
            _ => self.any(start, end, builder),
        })
    }

    fn read_decimals(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        self.each(values, builder, |start, end, builder| {
            let bytes =
                self.text.as_bytes()[start..].first_chunk::<16>().filter(|bytes| bytes[0] != b'0' || bytes[1] == b'.');
            bytes.and_then(|bytes| plain_decimal(bytes, end - start)).or_else(|| self.any(start, end, builder))
        })
    }

    /// `read` gets where each cell starts and ends, inside its quotes if it has any.
    #[inline(always)]
    fn each(
        &self,
        values: &mut [i64],
        builder: &mut RecordBuilder,
        mut read: impl FnMut(usize, usize, &mut RecordBuilder) -> Option<Value>,
    ) -> Option<()> {
        let Column { starts, width, mark, has_quotes, .. } = *self;
        let mut at = 0;
        for value in values {
            let &[start, next] = starts.get(at..at + 2)? else { return None };
            let quote = usize::from(has_quotes && self.text.as_bytes()[start as usize] == b'"');
            *value = read(start as usize + quote, next as usize - mark - quote, builder)?.0;
            at += width;
        }
        Some(())
    }

    /// Inside quotes, two quotes stand for one.
    #[inline(always)]
    fn content(&self, start: usize, end: usize) -> Cow<'_, str> {
        let text = &self.text[start..end];
        if self.has_quotes && text.bytes().any(|byte| byte == b'"') {
            text.replace("\"\"", "\"").into()
        } else {
            text.into()
        }
    }

    #[inline(always)]
    fn number(&self, start: usize, end: usize) -> Option<Value> {
        let bytes = self.text.as_bytes();
        let (value, after) = short_number(bytes, start)?;
        (after == end && !matches!(bytes[start..], [b'0', b'0'..=b'9', ..])).then_some(value)
    }

    /// For a cell that starts with a letter. If an earlier cell gave a text of just that spelling, so does this one.
    #[inline]
    fn name(&self, start: usize, end: usize, builder: &mut RecordBuilder) -> Option<Value> {
        builder.text(self.text, start, end, |_, terms| {
            let text = self.content(start, end);
            terms.find_text(&text).or_else(|| self.dialect.value(&text, self.evidence, terms))
        })
    }

    #[inline(never)]
    fn any(&self, start: usize, end: usize, builder: &mut RecordBuilder) -> Option<Value> {
        if start == end {
            return Some(Value::MISSING);
        }
        // The cache serves all columns, and each must see its own evidence.
        self.number(start, end)
            .or_else(|| self.dialect.value(&self.content(start, end), self.evidence, &mut builder.terms))
    }
}
