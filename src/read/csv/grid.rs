//! The fast path for tables: a chunk in which every quote is in its place, and every row has the same number of cells.
//!
//! One pass finds where all the cells end, 64 bytes at a time. Then each wanted column is read in a loop of its own,
//! where the cells are alike and branches are foreseen. A column that no property names costs nothing more.

use super::column::Column;
use super::digit_lines::DigitLines;
use super::quotes::{Marks, find_unquoted_marks, lines_are_rows};
use super::rows::{Cells, Rows};
use crate::optimisation::Optimisation;
use crate::read::records::RecordBuilder;
use crate::read::source::count_lines;
use crate::trace::Ints;
use crate::vector::find_marks;

/// Scratch space of one thread.
#[derive(Default)]
pub(crate) struct Grid {
    /// Where each cell starts, and last where the text ends.
    starts: Vec<u32>,
    columns: Vec<Vec<i64>>,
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
