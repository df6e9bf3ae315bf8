//! The fast path for tables: a chunk in which every quote is in its place, and every row has the same number of cells.
//!
//! One pass finds where all the cells end, 64 bytes at a time. Then each wanted column is read in a loop of its own,
//! where the cells are alike and branches are foreseen. A column that no property names costs nothing more.

use super::dialect::{Dialect, unquoted};
use super::digit_lines::DigitLines;
use super::evidence::Evidence;
use super::quotes::{Marks, find_unquoted_marks, lines_are_rows};
use super::rows::{Cells, Rows};
use crate::optimisation::{Optimisation, threshold};
use crate::read::records::RecordBuilder;
use crate::read::scalar::cell;
use crate::read::scalar::digits::{plain_decimal, short_number, whole_number};
use crate::read::source::count_lines;
use crate::term::Value;
use crate::trace::Ints;
use crate::vector::find_marks;
use std::borrow::Cow;

/// With more names than this, few are in the intern cache.
const MANY_NAMES: usize = 4096;

/// Scratch space of one thread.
#[derive(Default)]
pub(crate) struct Grid {
    /// Where each cell starts, and last where the text ends.
    starts: Vec<u32>,
    columns: Vec<Vec<i64>>,
}

/// The cells of one column.
struct Column<'a> {
    text: &'a str,
    /// From the start of the first on.
    starts: &'a [u32],
    width: usize,
    /// The length of what stands between a cell and the next.
    mark: usize,
    has_quotes: bool,
    dialect: &'a Dialect,
    evidence: &'a Evidence,
}

impl Grid {
    /// Adds the chunk's rows to the builder, or none of them if some line is unusual. No column may be declared.
    pub(super) fn read(&mut self, rows: &Rows<'_>, builder: &mut RecordBuilder) -> Option<()> {
        self.columns.resize_with(rows.columns.len(), Vec::new);
        let lines = match Optimisation::DigitLines.attempt(|| self.read_digits(rows)) {
            Some(lines) => Ints::counting(rows.first_line as i64, lines),
            None => self.read_cells(rows, builder)?,
        };
        let columns = rows.columns.iter().zip(&self.columns);
        let columns = columns.filter_map(|(cells, values)| Some((cells.column()?, &values[..])));
        builder.batch.add_rows(columns, lines);
        Some(())
    }

    /// Says how many lines there are.
    fn read_digits(&mut self, rows: &Rows<'_>) -> Option<usize> {
        let table = DigitLines::new(rows.text.as_bytes(), rows.columns.len(), rows.dialect.delimiter)?;
        for (position, values) in wanted(&mut self.columns, rows.columns, table.len()) {
            table.read(position, values);
            if table.has_leading_zero(position, values) {
                return None;
            }
        }
        Some(table.len())
    }

    /// Gives the line on which each row starts.
    fn read_cells(&mut self, rows: &Rows<'_>, builder: &mut RecordBuilder) -> Option<Ints> {
        let Rows { text, dialect, .. } = *rows;
        let bytes = text.as_bytes();
        let width = rows.columns.len();
        self.starts.resize(self.starts.len().max(bytes.len() + 72), 0);
        let has_quotes = memchr::memchr(b'"', bytes).is_some();
        let Marks { count, lines, returns, has_long_cells } = if has_quotes {
            Optimisation::QuotedGrid.attempt(|| find_unquoted_marks(bytes, dialect.delimiter, &mut self.starts))?
        } else {
            let (count, lines) = find_marks(bytes, dialect.delimiter, &mut self.starts);
            let returns = memchr::memchr(b'\r', bytes).map_or(0, |_| memchr::memchr_iter(b'\r', bytes).count());
            Marks { count, lines, returns, has_long_cells: false }
        };
        let starts = &self.starts[..=count];
        let is_regular = lines > 0
            && count == lines * width
            && starts[count] as usize == bytes.len()
            && [0, lines].contains(&returns);
        if !is_regular || !are_usual_rows(bytes, starts, width, returns > 0, dialect.delimiter) {
            return None;
        }
        let first_lines =
            if has_long_cells { first_lines(rows, starts)? } else { Ints::counting(rows.first_line as i64, lines) };
        for (position, values) in wanted(&mut self.columns, rows.columns, lines) {
            let mark = 1 + usize::from(position + 1 == width && returns > 0);
            let evidence = &rows.evidence[position];
            let column = Column { text, starts: starts.get(position..)?, width, mark, has_quotes, dialect, evidence };
            match rows.columns[position] {
                Cells::Codes(_) => column.read_codes(values, builder)?,
                Cells::Times(_) if column.starts_with_date() => column.read_dates(values, builder)?,
                Cells::Untyped(_) | Cells::Times(_) | Cells::Unread | Cells::Declared => {
                    column.read(values, builder)?
                }
            }
        }
        Some(first_lines)
    }
}

/// Where some cells have several lines. `None` if those look like rows, which draws a warning.
fn first_lines(rows: &Rows<'_>, starts: &[u32]) -> Option<Ints> {
    let width = rows.columns.len();
    let mut line = rows.first_line;
    let first_line = |(&start, &end): (&u32, &u32)| {
        let row = &rows.text[start as usize..end as usize];
        let lines = count_lines(row.as_bytes());
        line += lines;
        (lines == 1 || !lines_are_rows(row, rows.dialect.delimiter, width)).then_some((line - lines) as i64)
    };
    starts.iter().step_by(width).zip(starts[width..].iter().step_by(width)).map(first_line).collect()
}

/// The position of each column that is read, and room for its values on `lines` lines.
fn wanted<'a>(
    scratch: &'a mut [Vec<i64>],
    columns: &[Cells],
    lines: usize,
) -> impl Iterator<Item = (usize, &'a mut [i64])> {
    scratch.iter_mut().enumerate().filter(|(position, _)| columns[*position].column().is_some()).map(
        move |(position, values)| {
            values.resize(lines, 0);
            (position, &mut values[..])
        },
    )
}

/// Whether each row of `width` cells is one line, and none is blank.
fn are_usual_rows(bytes: &[u8], starts: &[u32], width: usize, with_returns: bool, delimiter: u8) -> bool {
    // Most tables pass a stricter test, which takes no branch.
    let is_plain_start = |byte: u8| (byte > b'"') & (byte < 0x7f) & (byte != delimiter);
    let is_plain = |all: bool, end: &u32| match bytes[*end as usize - 1..] {
        [last, next, ..] => all & (last == b'\n') & is_plain_start(next),
        _ => all & (bytes.last() == Some(&b'\n')),
    };
    if !with_returns
        && starts[1..].chunks_exact(width).map(|cells| &cells[width - 1]).fold(is_plain_start(bytes[0]), is_plain)
    {
        return true;
    }
    let mut start = 0;
    starts[1..].chunks_exact(width).all(|cells| {
        let end = cells[width - 1] as usize;
        let line = &bytes[std::mem::replace(&mut start, end)..end];
        let is_blank =
            || line.iter().all(|&byte| byte <= b' ' || byte == b'"' || byte == delimiter || !byte.is_ascii());
        let ends_right = if with_returns { line.ends_with(b"\r\n") } else { line.last() == Some(&b'\n') };
        ends_right && (line[0].is_ascii_alphanumeric() || !is_blank())
    })
}

impl Column<'_> {
    /// The first cell, without its quotes.
    fn first(&self) -> &[u8] {
        let cell = &self.text.as_bytes()[self.starts[0] as usize..self.starts[1] as usize - self.mark];
        cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell)
    }

    fn starts_with_date(&self) -> bool {
        cell::packed_date(self.first()).is_some()
    }

    fn read_dates(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        self.each(values, builder, |start, end, builder| {
            cell::packed_date(&self.text.as_bytes()[start..end]).or_else(|| self.any(start, end, builder))
        })
    }

    fn read_codes(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        self.each(values, builder, |start, end, builder| {
            Some(cell::code(unquoted(&self.content(start, end)), &mut builder.terms))
        })
    }

    /// `None` if some cell could be read in two ways.
    fn read(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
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
        // Without the cache in between, the lookups of several cells can wait for memory together.
        if builder.terms.len() > threshold(MANY_NAMES, 4) && self.is_varied() && Optimisation::ManyNames.used() {
            return self.each(values, builder, |start, end, builder| {
                let known = is_name(start).then(|| builder.terms.find_text(&self.content(start, end))).flatten();
                known.or_else(|| self.any(start, end, builder))
            });
        }
        self.each(values, builder, |start, end, builder| {
            if is_name(start) { self.name(start, end, builder) } else { self.any(start, end, builder) }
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

    fn read_wholes(&self, values: &mut [i64], builder: &mut RecordBuilder) -> Option<()> {
        let bytes = self.text.as_bytes();
        self.each(values, builder, |start, end, builder| match (end - start, bytes[start..].first_chunk::<8>()) {
            (1, Some(&[digit @ b'0'..=b'9', ..])) => Some(Value::small((digit - b'0').into())),
            (length @ 2..=8, Some(eight)) if eight[0] != b'0' => {
                whole_number(*eight, length).or_else(|| self.any(start, end, builder))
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
