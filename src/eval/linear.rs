//! Recognises bounds between time points.

use super::logic::Node;
use crate::spec::{Comparison, Expr, Moment, Relation};
use crate::term::{Function, Number};
use crate::time::{Bound, Window};

/// One side of a comparison less the other, where both are sums of stamps and numbers.
#[derive(Debug)]
pub(super) struct Difference {
    stamps: Vec<(Moment, i64)>,
    offset: Number,
}

impl Difference {
    pub fn of(a: &Expr, b: &Expr) -> Option<Difference> {
        let mut difference = Difference { stamps: Vec::new(), offset: Number::ZERO };
        difference.add(a, 1)?;
        difference.add(b, -1)?;
        difference.stamps.retain(|(_, times)| *times != 0);
        Some(difference)
    }

    fn add(&mut self, expr: &Expr, sign: i64) -> Option<()> {
        match expr {
            Expr::Const(term) => self.offset = self.offset.plus(term.as_number()?.times(sign.into())?)?,
            Expr::Stamp(moment) => match self.stamps.iter_mut().find(|(known, _)| known == moment) {
                Some((_, times)) => *times += sign,
                None => self.stamps.push((*moment, sign)),
            },
            Expr::Apply(Function::Negative, args) => self.add(&args[0], -sign)?,
            Expr::Apply(function @ (Function::Plus | Function::Minus), args) => {
                self.add(&args[0], sign)?;
                self.add(&args[1], if *function == Function::Plus { sign } else { -sign })?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// If `node` only says that `seen` lies in some window of another point: that point and the window.
pub(super) fn as_window(node: &Node, seen: Moment) -> Option<(Moment, Window)> {
    let (from, to, window) = as_bound(node)?;
    match seen {
        _ if from == to => None,
        _ if seen == to => Some((from, window)),
        _ => (seen == from).then(|| (to, window.mirrored())),
    }
}

/// Two points, of which the second lies in the window of the first.
pub(super) fn as_bound(node: &Node) -> Option<(Moment, Moment, Window)> {
    let (from, to, comparison, offset) = match node {
        Node::Order(comparison, to, from) => (*from, *to, *comparison, None),
        Node::Relation(Relation::Compare(comparison), a, b) => {
            let difference = Difference::of(a, b)?;
            let ([(to, 1), (from, -1)] | [(from, -1), (to, 1)]) = difference.stamps[..] else { return None };
            (from, to, *comparison, Some(difference.offset.negated()))
        }
        _ => return None,
    };
    let strict = matches!(comparison, Comparison::Less | Comparison::Greater);
    let floored = matches!(comparison, Comparison::Equal | Comparison::Greater | Comparison::AtLeast);
    let capped = matches!(comparison, Comparison::Equal | Comparison::Less | Comparison::AtMost);
    let (bound, points) = (offset.map(|offset| Bound { included: !strict, ..Bound::at(offset) }), offset.is_none());
    let window = Window {
        low: bound.filter(|_| floored),
        high: bound.filter(|_| capped),
        min_points: (points && floored).then_some(i64::from(strict)),
        max_points: (points && capped).then_some(-i64::from(strict)),
    };
    (floored || capped).then_some((from, to, window))
}

/// The points that lie in both windows, whose bounds must not count steps.
pub(super) fn overlap(a: Window, b: Window) -> Window {
    let tighter = |a: Window, b: Window| Window {
        high: a.high.into_iter().chain(b.high).min_by_key(|high| (high.offset, high.included)),
        max_points: a.max_points.into_iter().chain(b.max_points).min(),
        ..Window::EVERYWHERE
    };
    let lower = tighter(a.mirrored(), b.mirrored()).mirrored();
    Window { low: lower.low, min_points: lower.min_points, ..tighter(a, b) }
}

/// How a value changes as the current point moves on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Flat,
    Rising,
    Falling,
    Unknown,
}

impl Trend {
    /// Of `a - b`.
    pub fn of_difference(a: &Expr, b: &Expr) -> Trend {
        Trend::of(a).plus(Trend::of(b).reversed())
    }

    fn of(expr: &Expr) -> Trend {
        let positive =
            |factor: &Expr| factor.as_const().and_then(|term| term.as_number()).is_some_and(|n| n > Number::ZERO);
        match expr {
            _ if !expr.reads_now() => Trend::Flat,
            Expr::Stamp(_) => Trend::Rising,
            Expr::Apply(Function::Plus, args) => Trend::of(&args[0]).plus(Trend::of(&args[1])),
            Expr::Apply(Function::Minus, args) => Trend::of_difference(&args[0], &args[1]),
            Expr::Apply(Function::Negative, args) => Trend::of(&args[0]).reversed(),
            // These always have a value, which a search between points relies on.
            Expr::Apply(Function::IntervalNumber, _) => Trend::Rising,
            Expr::Apply(Function::End, args) if args[0].interval_start().is_some() => Trend::Rising,
            Expr::Apply(Function::Floor | Function::Ceiling, args) => Trend::of(&args[0]),
            Expr::Apply(Function::Times | Function::Over, args) if positive(&args[1]) => Trend::of(&args[0]),
            Expr::Apply(Function::Times, args) if positive(&args[0]) => Trend::of(&args[1]),
            _ => Trend::Unknown,
        }
    }

    fn plus(self, other: Trend) -> Trend {
        match (self, other) {
            (Trend::Flat, trend) | (trend, Trend::Flat) => trend,
            (a, b) => {
                if a == b {
                    a
                } else {
                    Trend::Unknown
                }
            }
        }
    }

    fn reversed(self) -> Trend {
        match self {
            Trend::Rising => Trend::Falling,
            Trend::Falling => Trend::Rising,
            other => other,
        }
    }
}
