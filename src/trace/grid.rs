//! Fits a clock with a point at every step to the times of some facts.

use super::Ints;
use crate::error::{Code, Diagnostic, NO_POINT, Place, Result};
use crate::term::{Number, Terms, Value};
use crate::time::{Clock, MAX_POINTS};

/// `clock START..END step STEP`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DeclaredClock {
    pub span: Option<(Number, Number)>,
    pub step: Option<Number>,
    pub line: u64,
}

/// The points of a stepped clock, in ticks.
pub(super) struct Grid {
    scale: u32,
    step: i128,
    first: i128,
    len: u64,
}

impl Grid {
    /// `spans` has the starts and the ends of each group of facts.
    pub fn fit(spans: &[[&Ints; 2]], terms: &Terms, file: &str, declared: DeclaredClock) -> Result<Grid> {
        let fault = |message: &str| Diagnostic::new(Code::Time, message).at(Place::line(file, declared.line));
        let scale_of = |number: Number| number.parts().map_or(0, |(_, scale)| scale);
        let declared_numbers = declared.span.into_iter().flat_map(|(start, end)| [start, end]).chain(declared.step);
        let own = spans.iter().flatten().map(|times| places(times, terms));
        let scale = declared_numbers.map(scale_of).chain(own).max().unwrap_or(0);
        let step = declared.step.map_or(1, |step| step.ticks(scale).0);
        let mut grid = Grid { scale, step, first: 0, len: 0 };
        let (first, end) = match declared.span {
            Some((start, end)) => (start.ticks(scale).0, end.ticks(scale).0),
            None => grid.extent(spans, terms).ok_or_else(|| fault(NO_POINT).hint("nothing passes by being empty"))?,
        };
        if step <= 0 || end <= first {
            return Err(fault(NO_POINT).hint("a clock runs forwards, with a step above 0").into());
        }
        let len = u64::try_from((end - first + step - 1) / step).ok().filter(|len| *len <= MAX_POINTS);
        grid.len =
            len.ok_or_else(|| fault("this clock has more than 10^17 steps").hint("round the times to fewer places"))?;
        grid.first = first;
        Ok(grid)
    }

    /// From the earliest start to the latest end.
    fn extent(&self, spans: &[[&Ints; 2]], terms: &Terms) -> Option<(i128, i128)> {
        let ticks = |time: i64| self.ticks(terms, Value(time));
        let span = |start: i64, end: i64| ticks(start).map(|start| (start, ticks(end).unwrap_or(start + self.step)));
        let union = |(first, last): (i128, i128), (start, end): (i128, i128)| (first.min(start), last.max(end));
        let of_group = |[starts, ends]: &[&Ints; 2]| match (starts.bounds()?, ends.bounds()?) {
            // Whole numbers have the order of their bits.
            ((first, last), (end, other)) if end == other && Value(starts.any_bits()).as_small().is_some() => {
                Some(union(span(first, end)?, span(last, end)?))
            }
            _ => starts.iter().zip(ends.iter()).filter_map(|(start, end)| span(start, end)).reduce(union),
        };
        spans.iter().filter_map(of_group).reduce(union)
    }

    pub fn clock(&self) -> Clock {
        Clock::even(self.scale, self.step, self.first, self.step, self.len)
    }

    #[inline]
    fn ticks(&self, terms: &Terms, time: Value) -> Option<i128> {
        match time.as_decimal() {
            Some((digits, scale)) if scale == self.scale => Some(digits.into()),
            None if time == Value::MISSING => None,
            _ => Some(terms.as_number(time)?.ticks(self.scale)).filter(|(_, exact)| *exact).map(|(ticks, _)| ticks),
        }
    }

    #[inline]
    pub fn point(&self, terms: &Terms, time: Value) -> Option<i64> {
        let ticks = self.ticks(terms, time)? - self.first;
        let steps = if self.step == 1 { ticks } else { (ticks % self.step == 0).then(|| ticks / self.step)? };
        Some(steps.clamp(-1, i128::from(MAX_POINTS) + 1) as i64)
    }

    pub fn off_grid(&self, terms: &Terms, time: Value, file: &str, line: u64) -> crate::Error {
        let step = Number::decimal(self.step, self.scale);
        let first = Number::decimal(self.first, self.scale);
        let message =
            format!("the time {} is not on the clock, which starts at {first} and has step {step}", terms.term(time));
        Diagnostic::new(Code::Time, message)
            .at(Place::line(file, line))
            .hint("declare a finer step in the `clock` line")
            .into()
    }
}

/// The most decimal places of any of the times.
fn places(times: &Ints, terms: &Terms) -> u32 {
    let mut most = 0;
    if !matches!(times, Ints::Line { stride: 0, first, .. } if *first == Value::MISSING.0)
        && Value(times.any_bits()).as_small().is_none()
    {
        times.for_each(|time| {
            let wide = || terms.as_number(Value(time)).and_then(Number::parts).map_or(0, |(_, places)| places);
            most = most.max(Value(time).as_decimal().map_or_else(wide, |(_, places)| places));
        });
    }
    most
}
