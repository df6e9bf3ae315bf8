//! Some of the lines of a log, with the numbers that they had there.

use crate::read::source::count_lines;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct Backlog {
    text: Vec<u8>,
    lines: u64,
    /// Where each unbroken stretch of lines starts: its position here, from 0, and its number in the log.
    stretches: Vec<(u64, u64)>,
}

impl Backlog {
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// Adds whole lines, of which the first has this number. Only the last line of a log may lack its end.
    pub fn push(&mut self, text: &[u8], number: u64) {
        if self.stretches.is_empty() || self.next_number() != number {
            self.stretches.push((self.lines, number));
        }
        self.text.extend_from_slice(text);
        self.lines += count_lines(text) + u64::from(!text.is_empty() && !text.ends_with(b"\n"));
    }

    /// The number that the line at this position had in the log.
    pub fn number(&self, position: u64) -> u64 {
        let stretch = self.stretches.partition_point(|(start, _)| *start <= position).checked_sub(1);
        stretch.map_or(0, |stretch| self.stretches[stretch].1 + (position - self.stretches[stretch].0))
    }

    /// The number after that of the last line.
    pub fn next_number(&self) -> u64 {
        self.number(self.lines)
    }

    /// Where each line starts, and then where the last one ends.
    pub fn offsets(&self) -> Vec<usize> {
        let starts = memchr::memchr_iter(b'\n', &self.text).map(|end| end + 1).filter(|start| *start < self.text.len());
        [0].into_iter().chain(starts).chain([self.text.len()]).collect()
    }

    /// Adds the lines of another at these positions. `offsets` are its own.
    pub fn push_from(&mut self, other: &Backlog, offsets: &[usize], positions: Range<u64>) {
        for position in positions.start..positions.end.min(other.lines) {
            self.push(&other.text[offsets[position as usize]..offsets[position as usize + 1]], other.number(position));
        }
    }

    /// Where the line at this position starts. It is sought from the end, since that is where lines are kept.
    pub fn offset(&self, position: u64) -> usize {
        let later = (self.lines - position) as usize - usize::from(!self.text.ends_with(b"\n"));
        memchr::memrchr_iter(b'\n', &self.text).nth(later).map_or(0, |end| end + 1)
    }

    /// Keeps the lines from `first` on, and some earlier ones, which are in order.
    pub fn keep(&mut self, earlier: &[Range<u64>], first: u64) {
        let mut kept = Backlog::default();
        let offsets = if earlier.is_empty() { Vec::new() } else { self.offsets() };
        earlier.iter().for_each(|positions| kept.push_from(self, &offsets, positions.clone()));
        let later =
            self.stretches.iter().filter(|(start, _)| *start > first).map(|&(start, number)| (start - first, number));
        let stretches = [(0, self.number(first))].into_iter().chain(later);
        kept.stretches.extend(stretches.map(|(start, number)| (start + kept.lines, number)));
        self.text.splice(..self.offset(first), kept.text);
        (self.lines, self.stretches) = (kept.lines + self.lines - first, kept.stretches);
    }
}
