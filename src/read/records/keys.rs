//! From the stamps of records to a clock and each record's point on it.

use super::stamps::are_whole;
use crate::term::{Number, Terms, Value};
use crate::time::{Clock, MAX_POINTS};
use crate::trace::{Ints, IntsBuilder};
use std::borrow::Cow;

/// Stamps as integers that have their order.
pub(super) struct Keys<'a> {
    /// One for each record.
    pub keys: Cow<'a, Ints>,
    /// The times at which records end, in order and each once.
    ends: Vec<i64>,
    scale: u32,
    meaning: Meaning,
}

enum Meaning {
    WholeValues,
    Ticks,
    /// Positions in a sorted list of ticks that are too wide for a key.
    Ranks(Vec<i128>),
}

/// Why there is no clock with a point at each step.
pub(super) enum Misfit {
    Between { stamp: Number, first: Number },
    TooFine,
}

/// The stamps at their finest scale, and that scale. `None` unless all are short decimals, and stay short.
fn short_ticks(stamps: &Ints) -> Option<(Ints, u32)> {
    let mut finest = 0;
    stamps.for_each(|bits| finest = finest.max(Value(bits).as_decimal().map_or(u32::MAX, |(_, scale)| scale)));
    let units: Vec<i64> = (0..=finest).rev().map(|places| 10i64.checked_pow(places)).collect::<Option<_>>()?;
    let mut are_short = true;
    let ticks = stamps.map(|bits| {
        let (digits, scale) = Value(bits).as_decimal().unwrap_or_default();
        let ticks = digits.saturating_mul(units[scale as usize]);
        are_short &= ticks.unsigned_abs() < 1 << 62;
        ticks
    });
    are_short.then_some((ticks, finest))
}

impl<'a> Keys<'a> {
    /// Fails if some stamp has too many digits to be held exactly beside the others.
    pub fn new(mut stamps: Cow<'a, Ints>, ends: Ints, terms: &Terms) -> Result<Keys<'a>, Number> {
        if ends.len() == 0 {
            return Keys::of_stamps(stamps, terms);
        }
        let records = stamps.len();
        stamps.to_mut().append(ends);
        let all = Keys::of_stamps(stamps, terms)?;
        let mut ends: Vec<i64> = (records..all.keys.len()).map(|index| all.keys.get(index)).collect();
        ends.sort_unstable();
        ends.dedup();
        Ok(Keys { keys: Cow::Owned(all.keys.iter().take(records).collect()), ends, ..all })
    }

    fn of_stamps(stamps: Cow<'a, Ints>, terms: &Terms) -> Result<Keys<'a>, Number> {
        let ends = Vec::new();
        if are_whole(&stamps) {
            return Ok(Keys { keys: stamps, ends, scale: 0, meaning: Meaning::WholeValues });
        }
        if let Some((keys, scale)) = short_ticks(&stamps) {
            return Ok(Keys { keys: Cow::Owned(keys), ends, scale, meaning: Meaning::Ticks });
        }
        let numbers = || stamps.iter().filter_map(|bits| terms.as_number(Value(bits)));
        let scale = numbers().filter_map(Number::parts).map(|(_, scale)| scale).max().unwrap_or(0);
        let mut keys = IntsBuilder::default();
        let mut narrow = true;
        for number in numbers() {
            let (ticks, true) = number.ticks(scale) else { return Err(number) };
            narrow &= ticks.abs() < 1 << 62;
            keys.push(ticks as i64);
        }
        if narrow {
            return Ok(Keys { keys: Cow::Owned(keys.finish()), ends, scale, meaning: Meaning::Ticks });
        }
        let mut sorted: Vec<i128> = numbers().map(|number| number.ticks(scale).0).collect();
        sorted.sort_unstable();
        let keys =
            numbers().map(|number| sorted.partition_point(|ticks| *ticks < number.ticks(scale).0) as i64).collect();
        Ok(Keys { keys: Cow::Owned(keys), ends, scale, meaning: Meaning::Ranks(sorted) })
    }

    /// The clock, and each record's point. The keys must be sorted.
    pub fn into_clock(self, each_record: bool) -> (Clock, Ints) {
        let shift = if matches!(self.meaning, Meaning::WholeValues) { Value::SPACING } else { 0 };
        if let (&Ints::Line { first, stride: stride @ 1.., len }, Meaning::WholeValues | Meaning::Ticks, []) =
            (&*self.keys, &self.meaning, self.ends.as_slice())
        {
            return (
                Clock::even(self.scale, 1, (first >> shift).into(), (stride >> shift).into(), len as u64),
                Ints::counting(0, len),
            );
        }
        let (points, mut distinct) = if !self.ends.is_empty() {
            self.merged_with_ends(each_record)
        } else if each_record {
            (Ints::counting(0, self.keys.len()), self.keys.iter().collect())
        } else {
            self.keys.ranks()
        };
        distinct.iter_mut().for_each(|key| *key >>= shift);
        match self.meaning {
            Meaning::Ranks(ticks) => {
                (Clock::listed(self.scale, distinct.iter().map(|&rank| ticks[rank as usize]).collect()), points)
            }
            _ => (Clock::listed(self.scale, distinct), points),
        }
    }

    /// Each record's point, and each point's key. An end makes a point only where no record starts.
    fn merged_with_ends(&self, each_record: bool) -> (Ints, Vec<i64>) {
        let mut ends = self.ends.iter().copied().peekable();
        let mut all = Vec::new();
        let points = self.keys.map(|key| {
            while let Some(end) = ends.next_if(|end| *end <= key) {
                all.extend((end < key).then_some(end));
            }
            all.extend((each_record || all.last() != Some(&key)).then_some(key));
            all.len() as i64 - 1
        });
        all.extend(ends);
        (points, all)
    }

    /// As [`into_clock`](Self::into_clock), with a point at each step from the first stamp to the last.
    pub fn into_stepped_clock(self, step: Number) -> Result<(Clock, Ints), Misfit> {
        let scale = step.parts().ok_or(Misfit::TooFine)?.1.max(self.scale);
        let stamp = |key: i64| Number::decimal(self.ticks(key), self.scale);
        let exact = |number: Number| Some(number.ticks(scale)).filter(|(_, exact)| *exact).ok_or(Misfit::TooFine);
        let first = stamp(self.keys.get(0));
        let last = self.keys.get(self.keys.len() - 1).max(self.ends.last().copied().unwrap_or(i64::MIN));
        let ((start, _), (end, _), (stride, _)) = (exact(first)?, exact(stamp(last))?, exact(step)?);
        let len = u64::try_from((end - start) / stride + 1).ok().filter(|len| *len <= MAX_POINTS);
        let len = len.ok_or(Misfit::TooFine)?;

        // The first and the last stamp fit in these finer ticks, so all do.
        let finer = 10i128.pow(scale - self.scale);
        let mut between = None;
        let mut point = |key: i64| {
            let elapsed = self.ticks(key) * finer - start;
            let steps = if stride == 1 { elapsed } else { elapsed / stride };
            if steps * stride != elapsed {
                between.get_or_insert(key);
            }
            steps as i64
        };
        let points = self.keys.map(&mut point);
        self.ends.iter().for_each(|&end| _ = point(end));
        match between {
            Some(key) => Err(Misfit::Between { stamp: stamp(key), first }),
            None => Ok((Clock::even(scale, stride, start, stride, len), points)),
        }
    }

    fn ticks(&self, key: i64) -> i128 {
        match &self.meaning {
            Meaning::WholeValues => (key >> Value::SPACING).into(),
            Meaning::Ticks => key.into(),
            Meaning::Ranks(ticks) => ticks[key as usize],
        }
    }
}
