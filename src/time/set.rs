//! A set of time points, in whichever of two forms suits it.

use super::runs::{self, Run, Runs, push_run};
use super::words::{self, Words};
use std::borrow::Cow;
use std::rc::Rc;

/// Runs are faster than words up to about one run for this many points.
const POINTS_PER_RUN: usize = 512;

/// Points of one clock. Sets that are combined must belong to the same clock.
#[derive(Clone, Debug)]
pub(crate) struct TimeSet(pub(super) Form);

#[derive(Clone, Debug)]
pub(super) enum Form {
    Runs(Runs),
    /// As long as the clock, and never empty.
    Words(Rc<Words>),
}

impl Default for TimeSet {
    fn default() -> TimeSet {
        TimeSet::from_runs(Runs::new())
    }
}

impl Run {
    /// Takes up to `length` points from its start, or from its end.
    #[inline]
    pub fn split_off(&mut self, length: u64, from_end: bool) -> TimeSet {
        let taken = length.min(self.end - self.start);
        if from_end {
            self.end -= taken;
            TimeSet::range(self.end, self.end + taken)
        } else {
            self.start += taken;
            TimeSet::range(self.start - taken, self.start)
        }
    }
}

impl TimeSet {
    #[inline]
    pub fn from_runs(runs: Runs) -> TimeSet {
        debug_assert!(runs::are_canonical(&runs), "runs are sorted, not empty, and apart");
        TimeSet(Form::Runs(runs))
    }

    #[inline]
    pub fn range(start: u64, end: u64) -> TimeSet {
        TimeSet::from_runs(Runs::from_buf_and_len([Run { start, end }; 2], usize::from(start < end)))
    }

    #[inline]
    pub fn point(point: u64) -> TimeSet {
        TimeSet::range(point, point + 1)
    }

    /// From one bit for each point of a clock of `len` points.
    pub fn from_bits(raw: Vec<u64>, len: u64) -> TimeSet {
        TimeSet::from_words(words::from_raw(raw, len))
    }

    pub(super) fn from_words(words: Words) -> TimeSet {
        debug_assert!(words::is_zero_past_end(&words), "bits past the end of the clock are zero");
        let dense = words::has_more_runs(&words, words.len() / POINTS_PER_RUN + 2);
        let set = TimeSet(Form::Words(Rc::new(words)));
        if dense { set } else { TimeSet::from_runs(Runs::from_slice(&set.runs())) }
    }

    /// The same points, as words if there are many runs for a clock of `len` points.
    pub fn compacted(self, len: u64) -> TimeSet {
        match &self.0 {
            Form::Runs(runs) if runs.len() as u64 > len / POINTS_PER_RUN as u64 + 2 => {
                TimeSet(Form::Words(Rc::new(words::from_runs(runs, len))))
            }
            _ => self,
        }
    }

    #[inline]
    pub fn runs(&self) -> Cow<'_, [Run]> {
        match &self.0 {
            Form::Runs(runs) => Cow::Borrowed(runs),
            Form::Words(words) => {
                let all = Run { start: 0, end: words.len() as u64 };
                Cow::Owned(words::runs_within(words, &[all], 0).into_vec())
            }
        }
    }

    pub(super) fn words(&self, len: usize) -> Cow<'_, Words> {
        match &self.0 {
            Form::Runs(runs) => Cow::Owned(words::from_runs(runs, len as u64)),
            Form::Words(words) => {
                debug_assert_eq!(words.len(), len, "sets that are combined belong to one clock");
                Cow::Borrowed(words)
            }
        }
    }

    /// Whether it can be a set of a clock of `len` points. Runs do not know their clock, so only their end can tell.
    pub(super) fn fits(&self, len: u64) -> bool {
        match &self.0 {
            Form::Runs(runs) => runs.last().is_none_or(|run| run.end <= len),
            Form::Words(words) => words.len() as u64 == len,
        }
    }

    /// The points in rising order, found only as they are asked for.
    pub fn points(&self) -> impl Iterator<Item = u64> {
        let (runs, words) = match &self.0 {
            Form::Runs(runs) => (runs.as_slice(), None),
            Form::Words(words) => (&[][..], Some(words.iter_ones().map(|point| point as u64))),
        };
        runs.iter().flat_map(|run| run.start..run.end).chain(words.into_iter().flatten())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(&self.0, Form::Runs(runs) if runs.is_empty())
    }

    #[inline]
    pub fn only_point(&self) -> Option<u64> {
        match &self.0 {
            Form::Runs(runs) if runs.len() == 1 && runs[0].start + 1 == runs[0].end => Some(runs[0].start),
            _ => None,
        }
    }

    /// Whether the set is mostly points that stand alone.
    #[inline]
    pub fn is_scattered(&self) -> bool {
        matches!(&self.0, Form::Runs(runs) if self.len() <= runs.len() as u64 * 3)
    }

    #[inline]
    pub fn is_one_run(&self) -> bool {
        matches!(&self.0, Form::Runs(runs) if runs.len() == 1)
    }

    #[inline]
    pub fn len(&self) -> u64 {
        match &self.0 {
            Form::Runs(runs) => runs.iter().map(|run| run.end - run.start).sum(),
            Form::Words(words) => words.as_raw_slice().iter().map(|word| u64::from(word.count_ones())).sum(),
        }
    }

    /// What one pass over the set costs, in runs or words.
    #[inline]
    pub fn weight(&self) -> u64 {
        match &self.0 {
            Form::Runs(runs) => runs.len() as u64,
            Form::Words(words) => words.len() as u64 / 64,
        }
    }

    /// From the first point to just after the last.
    #[inline]
    pub fn hull(&self) -> Option<Run> {
        match &self.0 {
            Form::Runs(runs) => Some(Run { start: runs.first()?.start, end: runs.last()?.end }),
            Form::Words(words) => Some(Run { start: words.first_one()? as u64, end: words.last_one()? as u64 + 1 }),
        }
    }

    #[inline]
    pub fn and(&self, other: &TimeSet) -> TimeSet {
        match (&self.0, &other.0) {
            (Form::Runs(a), Form::Runs(b)) => match (a.as_slice(), b.as_slice()) {
                ([a], [b]) => TimeSet::range(a.start.max(b.start), a.end.min(b.end)),
                (a, b) => TimeSet::from_runs(runs::and(a, b)),
            },
            (Form::Words(words), _) => other.masked(words, 0),
            (_, Form::Words(words)) => self.masked(words, 0),
        }
    }

    #[inline]
    pub fn minus(&self, other: &TimeSet) -> TimeSet {
        match (&self.0, &other.0) {
            (Form::Runs(a), Form::Runs(b)) => TimeSet::from_runs(runs::minus(a, b)),
            (_, Form::Words(words)) => self.masked(words, !0),
            (Form::Words(a), _) => TimeSet::from_words(words::combine(a, &other.words(a.len()), |a, b| a & !b)),
        }
    }

    /// The points of `self` whose bit in `words`, flipped by `flip`, is set. A small set costs only its own size.
    fn masked(&self, words: &Words, flip: u64) -> TimeSet {
        match &self.0 {
            Form::Runs(runs) if self.len() <= words.len() as u64 / 64 => {
                TimeSet::from_runs(words::runs_within(words, runs, flip))
            }
            _ => TimeSet::from_words(words::combine(&self.words(words.len()), words, |a, b| a & (b ^ flip))),
        }
    }

    pub fn or(&self, other: &TimeSet) -> TimeSet {
        match (&self.0, &other.0) {
            (Form::Runs(a), Form::Runs(b)) => TimeSet::from_runs(runs::or(a, b)),
            (Form::Words(words), _) => {
                TimeSet::from_words(words::combine(words, &other.words(words.len()), |a, b| a | b))
            }
            (_, Form::Words(_)) => other.or(self),
        }
    }
}

/// The union of many sets, at a cost of about their total size.
#[derive(Debug, Default)]
pub(crate) struct Union {
    merged: TimeSet,
    loose: Vec<Run>,
}

impl Union {
    pub fn add(&mut self, set: TimeSet) {
        match &set.0 {
            _ if self.merged.is_empty() => self.merged = set,
            Form::Runs(runs) => {
                self.loose.extend_from_slice(runs);
                if self.loose.len() as u64 > self.merged.weight() * 2 + 256 {
                    self.merge();
                }
            }
            Form::Words(_) => self.merged = self.merged.or(&set),
        }
    }

    fn merge(&mut self) {
        let mut runs = Runs::new();
        self.loose.sort_unstable_by_key(|run| run.start);
        self.loose.drain(..).for_each(|run| push_run(&mut runs, run.start, run.end));
        self.merged = self.merged.or(&TimeSet::from_runs(runs));
    }

    pub fn finish(mut self) -> TimeSet {
        if !self.loose.is_empty() {
            self.merge();
        }
        self.merged
    }
}
