//! Quoted cells, which may hold line ends.

use crate::optimisation::Optimisation;
use crate::read::source::after_last_line;
use crate::term::Number;
use crate::vector::{each_block, write_places};
use memchr::memchr;

pub(super) struct Quotes {
    pub last_record_end: Option<usize>,
    /// Where a quote opens that is not closed.
    pub left_open: Option<usize>,
    /// Where a quoted cell of several lines opens, and text follows the quote that closes it.
    pub stray: Vec<usize>,
}

/// Follows the quotes of a text, 64 bytes at a time, as long as each stands where RFC 4180 puts it.
struct QuoteScan {
    /// All ones if the last block ended inside quotes.
    inside: u64,
    /// Whether its last byte was one after which a quote may open, and whether it closed a quote.
    may_open: bool,
    has_closed: bool,
    is_regular: bool,
}

impl QuoteScan {
    const START: QuoteScan = QuoteScan { inside: 0, may_open: true, has_closed: false, is_regular: true };

    /// The bytes of a block that lie outside quotes. `marks` are its delimiters and line ends.
    #[inline(always)]
    fn outside(&mut self, quotes: u64, marks: u64) -> u64 {
        // Each bit becomes the parity of the quotes up to it, so an opening quote is inside and a closing one is not.
        let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ self.inside;
        let (opening, closing) = (quotes & inside, quotes & !inside);
        let may_open = marks & !inside | closing;
        let after_closing = closing << 1 | u64::from(self.has_closed);
        self.is_regular &=
            opening & !(may_open << 1 | u64::from(self.may_open)) == 0 && after_closing & !(marks | quotes) == 0;
        (self.inside, self.may_open, self.has_closed) =
            (0u64.wrapping_sub(inside >> 63), may_open >> 63 == 1, closing >> 63 == 1);
        !inside
    }
}

/// What stands outside the quotes of a chunk.
#[derive(Default)]
pub(super) struct Marks {
    /// Delimiters and line feeds.
    pub count: usize,
    pub lines: usize,
    pub returns: usize,
    /// Whether some quoted cell has a line end.
    pub has_long_cells: bool,
}

/// As [`find_marks`](crate::vector::find_marks), for the marks outside quotes. `None` if a quote is out of place.
pub(super) fn find_unquoted_marks(bytes: &[u8], delimiter: u8, places: &mut [u32]) -> Option<Marks> {
    let (mut scan, mut found, mut base) = (QuoteScan::START, Marks::default(), 1);
    each_block(
        bytes,
        [b'"', delimiter, b'\n', b'\r'],
        0,
        #[inline(always)]
        |[quotes, delimiters, feeds, returns]| {
            let outside = scan.outside(quotes, delimiters | feeds | returns);
            found.count += write_places((delimiters | feeds) & outside, base, &mut places[found.count + 1..]);
            found.lines += (feeds & outside).count_ones() as usize;
            found.returns += (returns & outside).count_ones() as usize;
            found.has_long_cells |= (feeds | returns) & !outside != 0;
            base += 64;
        },
    );
    (scan.is_regular && scan.inside == 0).then_some(found)
}

/// Where some record ends that is close to the end of `bytes`.
pub(crate) fn late_record_end(bytes: &[u8], delimiter: u8) -> Option<usize> {
    let regular = || {
        let (mut scan, mut last, mut base) = (QuoteScan::START, None, 0);
        each_block(
            bytes,
            [b'"', delimiter, b'\n', b'\r'],
            delimiter,
            #[inline(always)]
            |[quotes, delimiters, feeds, returns]| {
                let feeds = feeds & scan.outside(quotes, delimiters | feeds | returns);
                base += 64;
                if feeds != 0 {
                    last = Some(base - feeds.leading_zeros() as usize);
                }
            },
        );
        last.filter(|_| scan.is_regular)
    };
    if memchr(b'"', bytes).is_none() {
        return after_last_line(bytes);
    }
    Optimisation::QuotedGrid.attempt(regular).or_else(|| scan_quotes(bytes, delimiter).last_record_end)
}

/// A quote opens only at the start of a cell.
pub(super) fn scan_quotes(bytes: &[u8], delimiter: u8) -> Quotes {
    let mut quotes = Quotes { last_record_end: None, left_open: None, stray: Vec::new() };
    let ends_cell = |byte: &u8| [delimiter, b'\n', b'\r'].contains(byte);
    let mut at = 0;
    loop {
        let quote = memchr(b'"', &bytes[at..]).map(|offset| at + offset);
        if let Some(end) = after_last_line(&bytes[at..quote.unwrap_or(bytes.len())]) {
            quotes.last_record_end = Some(at + end);
        }
        let Some(open) = quote else { return quotes };
        at = open + 1;
        if open > 0 && !ends_cell(&bytes[open - 1]) {
            continue;
        }
        let Some(end) = after_closing_quote(bytes, at) else { return Quotes { left_open: Some(open), ..quotes } };
        let next = bytes[end..].iter().find(|byte| **byte != b' ' || delimiter == b' ');
        if !next.is_none_or(ends_cell) && bytes[open..end].contains(&b'\n') {
            quotes.stray.push(open);
        }
        at = end;
    }
}

/// Two quotes in a row stand for one.
fn after_closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr(b'"', &bytes[at..])? + 1;
        if bytes.get(at) != Some(&b'"') {
            return Some(at);
        }
        at += 1;
    }
}

/// Whether the lines of one record would make rows by themselves: each has `width` cells, with numbers in the same places.
pub(super) fn lines_are_rows(record: &str, delimiter: u8, width: usize) -> bool {
    let numbers =
        |line: &str| line.split(char::from(delimiter)).map(|cell| Number::parse(cell.trim()).is_some()).collect();
    let rows: Vec<Vec<bool>> = record.trim_end().lines().map(numbers).collect();
    rows.len() > 1 && rows[0].len() == width && rows[0].contains(&true) && rows.iter().all(|row| *row == rows[0])
}
