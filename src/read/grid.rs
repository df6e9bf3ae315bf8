//! The fast path for tables: a chunk without quotes in which every line has the same number of cells.
//!
//! One pass finds where all the cells end, 64 bytes at a time. Then each wanted column is read in a loop of its own,
//! where the cells are alike and branches are foreseen. A column that no property names costs nothing more.

use super::cell::short_number;
use super::dialect::Dialect;
use super::sheet::Sink;
use crate::term::Value;
use crate::trace::flag_bits;

/// Scratch space of one thread.
#[derive(Default)]
pub(super) struct Grid {
    /// Where each cell starts, and last where the text ends.
    starts: Vec<u32>,
    columns: Vec<Vec<i64>>,
}

/// The number that is written with the `length` bytes at the top of `word`, if they are one to eight digits.
#[inline(always)]
fn digits(word: u64, length: usize) -> Option<i64> {
    let digits = (word ^ 0x3030_3030_3030_3030) & u64::MAX << (64 - 8 * length);
    if (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    // Neighbouring digits are joined, then pairs of them, then fours.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

impl Grid {
    /// Adds the chunk's rows to the sink, or none of them if some line is unusual.
    pub fn read(
        &mut self,
        text: &str,
        first_line: u64,
        columns: &[Option<usize>],
        dialect: &Dialect,
        sink: &mut Sink,
    ) -> Option<()> {
        let (bytes, width, lines) =
            (text.as_bytes(), columns.len(), super::input::count_lines(text.as_bytes()) as usize);
        let returns = memchr::memchr(b'\r', bytes).map_or(0, |_| memchr::memchr_iter(b'\r', bytes).count());
        let count = self.find_starts(bytes, dialect.delimiter);
        let (starts, ending) = (&self.starts[..count], if returns == 0 { &b"\n"[..] } else { b"\r\n" });
        let is_usual = |row: &[u32], end: usize| {
            let is_blank = || {
                bytes[row[0] as usize..end]
                    .iter()
                    .all(|&byte| byte <= b' ' || byte == dialect.delimiter || !byte.is_ascii())
            };
            bytes[..end].ends_with(ending) && (bytes[row[0] as usize].is_ascii_alphanumeric() || !is_blank())
        };
        let is_regular = count == lines * width + 1
            && starts[count - 1] as usize == bytes.len()
            && (returns == 0 || returns == lines);
        (is_regular
            && starts
                .chunks_exact(width)
                .zip(starts[width.min(count)..].iter().step_by(width))
                .all(|(row, &end)| is_usual(row, end as usize)))
        .then_some(())?;
        self.columns.resize_with(width, Vec::new);
        for (position, values) in
            self.columns.iter_mut().enumerate().filter(|(position, _)| columns[*position].is_some())
        {
            let mark = if position + 1 == width { ending.len() } else { 1 };
            values.resize(lines, 0);
            for (value, cell) in values.iter_mut().zip(starts[position.min(count)..].windows(2).step_by(width)) {
                *value = read_cell(text, cell[0] as usize, cell[1] as usize - mark, dialect, sink)?.0;
            }
        }
        sink.batch.add_rows(
            columns.iter().zip(&mut self.columns).filter_map(|(column, values)| Some(((*column)?, values))),
            first_line..first_line + lines as u64,
        );
        Some(())
    }

    /// Says how many there are. The rest of `starts` is left over.
    fn find_starts(&mut self, bytes: &[u8], delimiter: u8) -> usize {
        self.starts.resize(self.starts.len().max(bytes.len() + 72), 0);
        let mut count = 1;
        for (block, base) in bytes.chunks(64).zip((1..).step_by(64)) {
            let mut marks = flag_bits(block, |byte| (byte == delimiter) | (byte == b'\n'));
            let (found, mut slots) =
                (marks.count_ones() as usize, self.starts[count..count + 64].as_chunks_mut::<8>().0.iter_mut());
            // Eight are written whether or not there are as many, which spares a branch for each.
            while let Some(slots) = slots.next().filter(|_| marks != 0) {
                for slot in slots {
                    *slot = base + marks.trailing_zeros();
                    marks &= marks.wrapping_sub(1);
                }
            }
            count += found;
        }
        count
    }
}

#[inline(always)]
fn read_cell(text: &str, start: usize, end: usize, dialect: &Dialect, sink: &mut Sink) -> Option<Value> {
    let bytes = text.as_bytes();
    match (end - start, bytes[..end].last_chunk::<8>()) {
        (0, _) => return Some(Value::MISSING),
        (1, _) if bytes[start].is_ascii_digit() => return Some(Value::small((bytes[start] - b'0').into())),
        (length @ ..=8, Some(word)) => {
            if let Some(whole) = digits(u64::from_le_bytes(*word), length) {
                return Some(Value::small(whole));
            }
        }
        _ => {}
    }
    match bytes[start].is_ascii_alphabetic() {
        false => short_number(bytes, start).filter(|(_, after)| *after == end).map(|(value, _)| value),
        true => None,
    }
    .or_else(|| sink.text(text, start, end, |text, terms| dialect.value(text, terms)))
}
