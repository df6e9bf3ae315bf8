//! Windows, apart from any clock.

use super::{Clock, TimeSet};
use crate::term::Number;

/// One end of a window, as a difference of stamps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bound {
    pub offset: Number,
    /// Steps of the trace to add to the offset.
    pub steps: i8,
    pub included: bool,
}

impl Bound {
    pub const fn at(offset: Number) -> Bound {
        Bound { offset, steps: 0, included: true }
    }

    fn negated(self) -> Bound {
        Bound { offset: self.offset.negated(), steps: -self.steps, ..self }
    }

    /// As an upper bound: the most ticks that it admits.
    fn most_ticks(self, clock: &Clock) -> i128 {
        let (ticks, exact) = self.offset.ticks(clock.scale());
        ticks + i128::from(self.steps) * clock.step_ticks() - i128::from(exact && !self.included)
    }
}

/// Which points are seen from a point: those whose stamp, and whose position, differ from its own within bounds.
/// Earlier points have negative differences, and `None` is no bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
    pub min_points: Option<i64>,
    pub max_points: Option<i64>,
}

impl Window {
    pub const EVERYWHERE: Window = Window { low: None, high: None, min_points: None, max_points: None };
    pub const FUTURE: Window = Window { min_points: Some(0), ..Window::EVERYWHERE };
    pub const HERE: Window = Window { max_points: Some(0), ..Window::FUTURE };
    pub const NEXT: Window = Window { min_points: Some(1), max_points: Some(1), ..Window::EVERYWHERE };

    /// The window of a future operator.
    pub fn ahead(low: Bound, high: Option<Bound>) -> Window {
        Window { low: Some(low).filter(|low| *low != Bound::at(Number::ZERO)), high, ..Window::FUTURE }
    }

    /// `b` is in the mirrored window of `a` when `a` is in this window of `b`.
    pub fn mirrored(self) -> Window {
        Window {
            low: self.high.map(Bound::negated),
            high: self.low.map(Bound::negated),
            min_points: self.max_points.map(|points| -points),
            max_points: self.min_points.map(|points| -points),
        }
    }

    /// Whether it reaches an end of every trace.
    pub fn is_unbounded(self) -> bool {
        self.low.is_none() && self.min_points.is_none() || self.high.is_none() && self.max_points.is_none()
    }

    /// 1 for the window of `next`, and -1 for that of `previous`.
    pub fn shift(self) -> Option<i64> {
        self.min_points.filter(|points| {
            points.abs() == 1 && self.max_points == self.min_points && self.low.is_none() && self.high.is_none()
        })
    }

    /// For the window of a temporal operator: whether it looks ahead.
    pub fn is_future(self) -> bool {
        self.min_points.is_some_and(|points| points >= 0)
    }

    /// Whether, on every clock, a point is in its own window.
    pub fn holds_own_point(self) -> bool {
        let reaches = |window: Window| {
            let far_enough = |high: Bound| high.offset > Number::ZERO || high.offset == Number::ZERO && high.included;
            window.max_points.is_none_or(|points| points >= 0)
                && window.high.is_none_or(|high| high.steps >= 0 && far_enough(high))
        };
        reaches(self) && reaches(self.mirrored())
    }

    /// Whether, on every clock, a point is outside its own window.
    pub fn excludes_own_point(self) -> bool {
        let falls_short = |high: Bound| {
            high.steps <= 0 && (high.offset.is_negative() || high.offset == Number::ZERO && !high.included)
        };
        self.high.is_some_and(falls_short) || self.mirrored().high.is_some_and(falls_short)
    }

    /// The window of a temporal operator, stretched back to the point that it is seen from.
    pub fn stretched_to_own_point(self) -> Window {
        if self.is_future() {
            Window { low: None, min_points: Some(0), ..self }
        } else {
            Window { high: None, max_points: Some(0), ..self }
        }
    }

    pub(super) fn tick_bounds(self, clock: &Clock) -> (Option<i128>, Option<i128>) {
        (self.low.map(|low| -low.negated().most_ticks(clock)), self.high.map(|high| high.most_ticks(clock)))
    }

    /// With a point at each step: the least and the greatest difference of positions that the window holds. They are cut
    /// off at a number of points that no budget reaches, so that sums of them cannot overflow.
    pub fn in_steps(self, step: Number) -> [Option<i64>; 2] {
        const FARTHEST: i128 = 1 << 40;
        let (ticks, scale) = step.parts().unwrap_or((1, 0));
        let (low, high) = self.tick_bounds(&Clock::even(scale, ticks, 0, ticks, 1));
        let whole_steps = |bound: i128| bound.div_euclid(ticks).clamp(-FARTHEST, FARTHEST) as i64;
        let low = low.map(|low| -whole_steps(-low)).into_iter().chain(self.min_points).max();
        [low, high.map(whole_steps).into_iter().chain(self.max_points).min()]
    }

    /// The least and the greatest difference of stamps that the window holds.
    pub fn lengths(self, clock: &Clock) -> [Option<Number>; 2] {
        <[Option<i128>; 2]>::from(self.tick_bounds(clock))
            .map(|ticks| ticks.map(|ticks| Number::decimal(ticks, clock.scale())))
    }

    /// The points from which this future window also holds the missing future, after the trace's last point.
    pub fn overrun(self, clock: &Clock) -> TimeSet {
        if self == Window::NEXT {
            return TimeSet::point(clock.len() - 1);
        }
        let ((low, high), step) = (self.tick_bounds(clock), clock.step_ticks());
        let nearest = (low.unwrap_or(0).max(0) + step - 1).div_euclid(step) * step;
        let deciding = high.map_or(nearest, |high| high.div_euclid(step) * step);
        if deciding < nearest {
            return TimeSet::default();
        }
        let last = clock.len() - 1;
        TimeSet::range(clock.points_before(clock.ticks(last) - deciding + 1, last), clock.len())
    }
}
