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
        let starts = &self.starts[..count];
        let is_usual = |start: usize, end: usize| {
            let is_blank =
                || bytes[start..end].iter().all(|&byte| byte <= b' ' || byte == dialect.delimiter || !byte.is_ascii());
            bytes[end - 1] == b'\n'
                && (returns == 0 || bytes[..end - 1].last() == Some(&b'\r'))
                && (bytes[start].is_ascii_alphanumeric() || !is_blank())
        };
        let is_regular = count == lines * width + 1
            && starts[count - 1] as usize == bytes.len()
            && (returns == 0 || returns == lines);
        (is_regular
            && (0..lines).all(|row| is_usual(starts[row * width] as usize, starts[row * width + width] as usize)))
        .then_some(())?;
        self.columns.resize_with(width, Vec::new);
        for (position, values) in
            self.columns.iter_mut().enumerate().filter(|(position, _)| columns[*position].is_some())
        {
            let (mark, mut readable) = (1 + usize::from(position + 1 == width && returns > 0), true);
            let cells = (0..lines).map(|row| &starts[row * width + position..][..2]);
            values.clear();
            values.extend(cells.map(|cell| {
                let (start, end) = (cell[0] as usize, cell[1] as usize - mark);
                whole_number(bytes, start, end)
                    .or_else(|| other_cell(text, start, end, dialect, sink))
                    .unwrap_or_else(|| {
                        readable = false;
                        Value::MISSING
                    })
                    .0
            }));
            readable.then_some(())?;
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

/// Also takes an empty cell.
#[inline(always)]
fn whole_number(bytes: &[u8], start: usize, end: usize) -> Option<Value> {
    match end - start {
        0 => Some(Value::MISSING),
        1 => bytes[start].is_ascii_digit().then(|| Value::small((bytes[start] - b'0').into())),
        length @ ..=8 => digits(u64::from_le_bytes(*bytes[..end].last_chunk::<8>()?), length).map(Value::small),
        _ => None,
    }
}

#[inline(never)]
fn other_cell(text: &str, start: usize, end: usize, dialect: &Dialect, sink: &mut Sink) -> Option<Value> {
    let bytes = text.as_bytes();
    let number = if bytes[start].is_ascii_alphabetic() {
        None
    } else {
        short_number(bytes, start).filter(|(_, after)| *after == end)
    };
    number.map(|(value, _)| value).or_else(|| sink.text(text, start, end, |text, terms| dialect.value(text, terms)))
}
