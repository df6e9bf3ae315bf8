//! The aggregate of the bindings that hold at a point, as they enter and leave.

use super::median::Median;
use crate::spec::AggregateOp;
use crate::term::{Number, Term, Terms, Value};
use foldhash::HashMap;
use std::collections::BTreeMap;

#[derive(Debug)]
pub(super) struct Accumulator {
    op: AggregateOp,
    count: u64,
    /// Exact, or given up for good: taking a rounded number away again would leave an error behind.
    sum: Option<Number>,
    /// For a sum, an average or the only value: how often each value occurs.
    occurrences: HashMap<Value, u64>,
    /// How many of the addends are no numbers.
    non_numbers: u64,
    /// For a least or greatest value: how often each occurs.
    ordered: BTreeMap<Term, u64>,
    /// For a deviation: the sum of the squares, as long as it is exact.
    squares: Option<Number>,
    median: Median,
}

impl Accumulator {
    pub fn new(op: AggregateOp) -> Accumulator {
        Accumulator {
            op,
            count: 0,
            sum: Some(Number::ZERO),
            occurrences: HashMap::default(),
            non_numbers: 0,
            ordered: BTreeMap::new(),
            squares: Some(Number::ZERO),
            median: Median::default(),
        }
    }

    /// The aggregate of `count` bindings at once. Unless it is a count, they have these values.
    pub fn of_all(op: AggregateOp, count: usize, values: &[Value], terms: &mut Terms) -> Value {
        let mut accumulator = Accumulator::new(op);
        let are_decimals = || values.iter().all(|value| value.as_decimal().is_some());
        if op == AggregateOp::Count {
            accumulator.count = count as u64;
        } else if matches!(op, AggregateOp::Sum | AggregateOp::Avg)
            && let Some(sum) = decimal_sum(values)
        {
            (accumulator.count, accumulator.sum) = (count as u64, Some(sum));
        } else if matches!(op, AggregateOp::Min | AggregateOp::Max) && are_decimals() {
            let order = |a: &Value, b: &Value| terms.order(*a, *b).unwrap_or(std::cmp::Ordering::Equal);
            let values = values.iter().copied();
            let extreme = if op == AggregateOp::Min { values.min_by(order) } else { values.max_by(order) };
            return extreme.unwrap_or(Value::MISSING);
        } else {
            values.iter().for_each(|&value| accumulator.change(value, true, terms));
        }
        accumulator.result(terms)
    }

    #[inline]
    pub fn change(&mut self, value: Value, entering: bool, terms: &Terms) {
        step(&mut self.count, entering);
        match self.op {
            AggregateOp::Count | AggregateOp::Duration | AggregateOp::TotalDuration => {}
            AggregateOp::Median => {
                if let Some(number) = self.number(value, entering, terms) {
                    self.median.change(number, entering);
                }
            }
            AggregateOp::Stddev => {
                self.change_sum(value, entering, terms);
                let square = terms.as_number(value).and_then(|number| exact_product(number, number));
                let signed = square.map(|square| if entering { square } else { square.negated() });
                self.squares = self.squares.zip(signed).and_then(|(sum, square)| exact(sum.plus(square)));
            }
            AggregateOp::Only | AggregateOp::Latest => self.change_occurrences(value, entering),
            AggregateOp::Sum | AggregateOp::Avg => self.change_sum(value, entering, terms),
            AggregateOp::Min | AggregateOp::Max => {
                let term = terms.as_number(value).map_or_else(|| terms.term(value), Term::Number);
                match self.ordered.get_mut(&term) {
                    Some(1) if !entering => _ = self.ordered.remove(&term),
                    Some(times) => step(times, entering),
                    None => _ = self.ordered.insert(term, 1),
                }
            }
        }
    }

    fn change_occurrences(&mut self, value: Value, entering: bool) {
        match self.occurrences.get_mut(&value) {
            Some(1) if !entering => _ = self.occurrences.remove(&value),
            Some(times) => step(times, entering),
            None => _ = self.occurrences.insert(value, 1),
        }
    }

    /// Counts the value if it is no number.
    fn number(&mut self, value: Value, entering: bool, terms: &Terms) -> Option<Number> {
        let number = terms.as_number(value);
        if number.is_none() {
            terms.note_type_mismatch(value);
            step(&mut self.non_numbers, entering);
        }
        number
    }

    /// Whether no sum has been rounded.
    pub fn is_exact(&self) -> bool {
        self.sum.is_some()
    }

    /// The different values, if one is asked for and there are more.
    pub fn rivals(&self) -> Option<impl Iterator<Item = Value>> {
        (self.op == AggregateOp::Only && self.occurrences.len() > 1).then(|| self.occurrences.keys().copied())
    }

    /// How many values `result` has to go through.
    pub fn cost(&self) -> u64 {
        let is_afresh = self.op == AggregateOp::Stddev && self.exact_spread().is_none()
            || matches!(self.op, AggregateOp::Sum | AggregateOp::Avg) && self.sum.is_none();
        if is_afresh { self.occurrences.len() as u64 } else { 0 }
    }

    fn change_sum(&mut self, value: Value, entering: bool, terms: &Terms) {
        self.change_occurrences(value, entering);
        let Some(number) = self.number(value, entering, terms) else { return };
        let signed = if entering { number } else { number.negated() };
        self.sum = exact(self.sum.and_then(|sum| sum.plus(signed)));
    }

    /// Values that are not all numbers have no sum, and no order unless they are all texts.
    #[inline]
    pub fn result(&self, terms: &mut Terms) -> Value {
        let number = match self.op {
            AggregateOp::Duration | AggregateOp::TotalDuration => None,
            AggregateOp::Median => self.median.value().filter(|_| self.non_numbers == 0),
            AggregateOp::Stddev => self.deviation(terms),
            AggregateOp::Count => return Value::small(self.count as i64),
            AggregateOp::Min | AggregateOp::Max => {
                return self.extreme(terms).map_or(Value::MISSING, |term| terms.value(term));
            }
            AggregateOp::Only | AggregateOp::Latest => {
                return self
                    .occurrences
                    .keys()
                    .next()
                    .copied()
                    .filter(|_| self.occurrences.len() == 1)
                    .unwrap_or(Value::MISSING);
            }
            AggregateOp::Sum => self.sum(terms),
            AggregateOp::Avg => self.sum(terms).and_then(|sum| sum.over(self.count.into())),
        };
        number.map_or(Value::MISSING, |number| terms.number(number))
    }

    fn extreme(&self, terms: &mut Terms) -> Option<&Term> {
        let (least, _) = self.ordered.first_key_value()?;
        let (most, _) = self.ordered.last_key_value()?;
        let alike = matches!((least, most), (Term::Number(_), Term::Number(_)) | (Term::Text(_), Term::Text(_)));
        if !alike && let Some((Term::Text(text), _)) = self.ordered.range(Term::text("")..).next() {
            let text = terms.text(text);
            terms.note_type_mismatch(text);
        }
        (alike || least == most).then_some(if self.op == AggregateOp::Min { least } else { most })
    }

    fn sum(&self, terms: &Terms) -> Option<Number> {
        if self.non_numbers > 0 {
            return None;
        }
        self.sum.or_else(|| self.sum_afresh(terms))
    }

    /// `n * sum(x^2) - sum(x)^2`, which is `n (n - 1)` times the variance.
    fn exact_spread(&self) -> Option<Number> {
        let scaled = exact_product(self.squares?, self.count.into())?;
        exact(scaled.minus(exact_product(self.sum?, self.sum?)?))
    }

    fn deviation(&self, terms: &Terms) -> Option<Number> {
        if self.count < 2 || self.non_numbers > 0 {
            return None;
        }
        let count = self.count as f64;
        let variance = match self.exact_spread() {
            Some(spread) => spread.to_f64() / (count * (count - 1.0)),
            None => {
                let mean = self.sum(terms)?.over(self.count.into())?;
                let square = |(number, times): (Number, u64)| Some(number.minus(mean)?.to_f64().powi(2) * times as f64);
                self.addends(terms)?.into_iter().map(square).sum::<Option<f64>>()? / (count - 1.0)
            }
        };
        Number::from_f64(libm::sqrt(variance))
    }

    /// Rounding depends on the order, so they are sorted.
    fn addends(&self, terms: &Terms) -> Option<Vec<(Number, u64)>> {
        let addends = self.occurrences.iter().map(|(&value, &times)| Some((terms.as_number(value)?, times)));
        let mut addends: Vec<(Number, u64)> = addends.collect::<Option<_>>()?;
        addends.sort_unstable();
        Some(addends)
    }

    fn sum_afresh(&self, terms: &Terms) -> Option<Number> {
        self.addends(terms)?
            .into_iter()
            .try_fold(Number::ZERO, |sum, (number, times)| sum.plus(number.times(times.into())?))
    }
}

/// `None` unless all the values are short decimals, and their sum is exact.
fn decimal_sum(values: &[Value]) -> Option<Number> {
    if Value(values.iter().fold(0, |bits, value| bits | value.0)).as_small().is_some() {
        return Some(Number::decimal(values.iter().map(|value| i128::from(value.0 >> Value::SPACING)).sum(), 0));
    }
    let mut by_scale = [0i128; 32];
    for value in values {
        let (digits, scale) = value.as_decimal()?;
        by_scale[scale as usize % 32] += i128::from(digits);
    }
    let mut sums = (0..).zip(by_scale).filter(|(_, digits)| *digits != 0);
    sums.try_fold(Number::ZERO, |sum, (scale, digits)| exact(sum.plus(Number::decimal(digits, scale))))
}

fn exact(number: Option<Number>) -> Option<Number> {
    number.filter(|number| number.parts().is_some())
}

fn exact_product(a: Number, b: Number) -> Option<Number> {
    let ((a, a_scale), (b, b_scale)) = (a.parts()?, b.parts()?);
    exact(Some(Number::decimal(a.checked_mul(b)?, a_scale + b_scale)))
}

#[inline]
fn step(count: &mut u64, up: bool) {
    *count = if up { *count + 1 } else { *count - 1 };
}
