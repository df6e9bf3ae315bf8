//! The stamps of a trace's points.

use super::runs::gallop;
use crate::term::Number;

/// The most points of a clock: every point must fit in an inline value.
pub(crate) const MAX_POINTS: u64 = 1 << 57;

/// A row of at least one time point. Stamps are counted in ticks of `10^-scale`, and never decrease.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    scale: u32,
    step: i128,
    len: u64,
    stamps: Stamps,
}

#[derive(Clone, Debug)]
enum Stamps {
    Even {
        first: i128,
        stride: i128,
    },
    Narrow(Vec<i64>),
    /// Stamps with many digits, such as those of times that were summed as floats.
    Wide(Vec<i128>),
}

impl Clock {
    /// `len` points, `stride` ticks apart.
    pub fn even(scale: u32, step: i128, first: i128, stride: i128, len: u64) -> Clock {
        debug_assert!((1..=MAX_POINTS).contains(&len), "a clock of {len} points");
        debug_assert!(step > 0 && stride > 0, "a clock runs forwards");
        Clock { scale, step, len, stamps: Stamps::Even { first, stride } }
    }

    /// A point for each of `ticks`, which must be sorted and not empty. The step is one tick.
    pub fn listed<T: Copy + Into<i128>>(scale: u32, ticks: Vec<T>) -> Clock {
        debug_assert!(!ticks.is_empty(), "a clock has a point");
        debug_assert!(ticks.is_sorted_by_key(|&tick| tick.into()), "stamps never decrease");
        let (len, first, last) = (ticks.len() as u64, ticks[0].into(), ticks[ticks.len() - 1].into());
        let stride = ticks.get(1).map_or(1, |&second| second.into() - first);
        let stamps = if stride > 0 && ticks.windows(2).all(|pair| pair[1].into() - pair[0].into() == stride) {
            Stamps::Even { first, stride }
        } else if i64::try_from(first).is_ok() && i64::try_from(last).is_ok() {
            Stamps::Narrow(ticks.into_iter().map(|tick| tick.into() as i64).collect())
        } else {
            Stamps::Wide(ticks.into_iter().map(Into::into).collect())
        };
        Clock { scale, step: 1, len, stamps }
    }

    /// The clock of a log's points, had the log also a stamp with so many places.
    pub fn with_places(&self, scale: u32) -> Option<Clock> {
        let finer = 10i128.checked_pow(scale.checked_sub(self.scale)?)?;
        Some(Clock::listed(
            scale,
            (0..self.len).map(|point| self.ticks(point).checked_mul(finer)).collect::<Option<_>>()?,
        ))
    }

    #[inline]
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn scale(&self) -> u32 {
        self.scale
    }

    pub fn step(&self) -> Number {
        Number::decimal(self.step, self.scale)
    }

    pub(super) fn step_ticks(&self) -> i128 {
        self.step
    }

    /// The ticks between neighbouring points, if they are evenly spaced.
    pub(super) fn stride(&self) -> Option<i128> {
        if let Stamps::Even { stride, .. } = self.stamps { Some(stride) } else { None }
    }

    #[inline]
    pub(super) fn ticks(&self, point: u64) -> i128 {
        match &self.stamps {
            Stamps::Even { first, stride } => first + stride * i128::from(point),
            Stamps::Narrow(ticks) => ticks[point as usize].into(),
            Stamps::Wide(ticks) => ticks[point as usize],
        }
    }

    #[inline]
    pub fn stamp(&self, point: u64) -> Number {
        Number::decimal(self.ticks(point), self.scale)
    }

    /// Where a span ends whose last point is the one before `end`.
    pub fn end_stamp(&self, end: u64) -> Number {
        Number::decimal(self.ticks(end - 1) + self.step, self.scale)
    }

    /// From the run's first stamp to that of the point after it, or to one step past the last stamp.
    pub fn length(&self, run: super::Run) -> Option<Number> {
        let end = if run.end < self.len { self.stamp(run.end) } else { self.end_stamp(run.end) };
        end.minus(self.stamp(run.start))
    }

    /// Whether there is a point at every step.
    pub fn is_stepped(&self) -> bool {
        self.len == 1 || self.stride() == Some(self.step)
    }

    /// The least time between two points of different stamps, if there are any and that is more than the step.
    pub fn wider_spacing(&self) -> Option<Number> {
        if let Some(stride) = self.stride() {
            return (self.len > 1 && stride > self.step).then(|| Number::decimal(stride, self.scale));
        }
        let mut least = None;
        for gap in (1..self.len).map(|point| self.ticks(point) - self.ticks(point - 1)).filter(|gap| *gap > 0) {
            if gap == self.step {
                return None;
            }
            least = Some(gap.min(least.unwrap_or(gap)));
        }
        least.map(|gap| Number::decimal(gap, self.scale))
    }

    /// The first point from `from` on whose stamp is at least the next whole number, or the end of the clock.
    pub fn next_whole(&self, from: u64) -> u64 {
        if from >= self.len {
            from
        } else {
            self.points_before(self.stamp(from).ceiling().ticks(self.scale).0, from).max(from)
        }
    }

    /// The first point whose stamp is at least `stamp`, which must be a whole number of ticks. The search starts at `near`.
    #[inline]
    pub fn first_from(&self, stamp: Number, near: u64) -> u64 {
        self.points_before(stamp.ticks(self.scale).0, near)
    }

    /// How many points lie before `ticks`. The search starts at the point `near`.
    #[inline]
    pub(super) fn points_before(&self, ticks: i128, near: u64) -> u64 {
        if let Stamps::Even { first, stride } = self.stamps {
            return (ticks - first + stride - 1).div_euclid(stride).clamp(0, self.len.into()) as u64;
        }
        let (near, len) = (near.min(self.len - 1) as usize, self.len as usize);
        if self.ticks(near as u64) < ticks {
            gallop(near + 1, len, |point| self.ticks(point as u64) < ticks) as u64
        } else {
            (near - gallop(0, near, |back| self.ticks((near - 1 - back) as u64) >= ticks)) as u64
        }
    }
}
