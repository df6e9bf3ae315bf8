//! Exact arithmetic on whole columns, in fixed point.
//!
//! A row whose values are no short decimals, or for which the language would round, is marked as *unsure*, and is left
//! to the engine.

use super::columns::Batch;
use crate::eval::exec::bindings::Bindings;
use crate::spec::{Comparison, Expr};
use crate::term::{Function, MAX_SCALE, Value, power_of_ten};

/// Digits stay below this, so that the sum of two is exact in the language too.
const MOST_BITS: u32 = 120;

/// `digits / 10^scale` for each row.
struct Decimals {
    digits: Vec<i128>,
    scale: u32,
    /// All digits are below `2^bits` in size.
    bits: u32,
}

pub(super) struct Calculator<'a> {
    batch: &'a Batch,
    bindings: &'a Bindings,
    pub unsure: Vec<bool>,
}

impl<'a> Calculator<'a> {
    pub fn new(batch: &'a Batch, bindings: &'a Bindings) -> Calculator<'a> {
        Calculator { batch, bindings, unsure: vec![false; batch.len()] }
    }

    /// Whether the comparison holds in each row that is not unsure. `None` if a side has other functions.
    pub fn compare(&mut self, comparison: Comparison, a: &Expr, b: &Expr) -> Option<Vec<bool>> {
        let [a, b] = self.aligned(a, b)?;
        let [below, same, above] = [0, 1, 2].map(|number: i32| comparison.accepts(number.cmp(&1)));
        Some(
            a.digits
                .iter()
                .zip(&b.digits)
                .map(|(a, b)| (below & (a < b)) | (same & (a == b)) | (above & (a > b)))
                .collect(),
        )
    }

    fn evaluate(&mut self, expr: &Expr) -> Option<Decimals> {
        let constant = |value: Value| {
            let (digits, scale) = value.as_decimal()?;
            Some(Decimals { digits: vec![digits.into(); self.batch.len()], scale, bits: bits_of(digits.into()) })
        };
        match expr {
            Expr::Const(term) => constant(Value::inline(term.as_number()?)?),
            Expr::Var(var) => match self.batch.column(*var) {
                Some(values) => Some(self.column(values)),
                None => constant(self.bindings.get(*var)),
            },
            Expr::Apply(function, args) => self.apply(*function, args),
            Expr::Stamp(_) | Expr::OfText(..) | Expr::Compound(..) | Expr::List(_) => None,
        }
    }

    fn column(&mut self, values: &[Value]) -> Decimals {
        let parts = |value: &Value| value.as_decimal().unwrap_or((0, 0));
        for (unsure, value) in self.unsure.iter_mut().zip(values) {
            *unsure |= value.as_decimal().is_none();
        }
        let scale = values.iter().map(|value| parts(value).1).max().unwrap_or(0);
        // A unit of up to 10^18 times digits of up to 2^58 stays within the limit.
        let units: [i64; 32] =
            std::array::from_fn(|own| 10i64.checked_pow(scale.wrapping_sub(own as u32)).unwrap_or(0));
        let mut size = 0;
        let rescaled = |(value, unsure): (&Value, &mut bool)| {
            let (digits, own) = parts(value);
            let unit = units[own as usize % 32];
            let digits = i128::from(digits) * i128::from(unit);
            *unsure |= unit == 0;
            size |= digits.abs();
            digits
        };
        let digits = values.iter().zip(&mut self.unsure).map(rescaled).collect();
        Decimals { digits, scale, bits: bits_of(size) }
    }

    fn apply(&mut self, function: Function, args: &[Expr]) -> Option<Decimals> {
        match (function, args) {
            (Function::Negative, [a]) => Some(self.evaluate(a)?.each(|digits| -digits)),
            (Function::Abs, [a]) => Some(self.evaluate(a)?.each(i128::abs)),
            (Function::Plus, [a, b]) => self.pairwise(a, b, |a, b| a + b),
            (Function::Minus, [a, b]) => self.pairwise(a, b, |a, b| a - b),
            (Function::Min, [a, b]) => self.pairwise(a, b, i128::min),
            (Function::Max, [a, b]) => self.pairwise(a, b, i128::max),
            (Function::Times, [a, b]) => self.product(a, b),
            (Function::Power, [a, b]) if b.as_const()?.as_number()?.to_i64()? == 2 => self.product(a, a),
            _ => None,
        }
    }

    fn pairwise(&mut self, a: &Expr, b: &Expr, combine: impl Fn(i128, i128) -> i128) -> Option<Decimals> {
        let [mut a, b] = self.aligned(a, b)?;
        a.digits.iter_mut().zip(b.digits).for_each(|(a, b)| *a = combine(*a, b));
        Some(Decimals { bits: a.bits.max(b.bits) + 1, ..a }).filter(|result| result.bits <= MOST_BITS)
    }

    /// The language rounds a product of decimals whose digits do not fit 64 bits.
    fn product(&mut self, a: &Expr, b: &Expr) -> Option<Decimals> {
        let (mut a, b) = (self.evaluate(a)?, self.evaluate(b)?);
        for ((a, b), unsure) in a.digits.iter_mut().zip(b.digits).zip(&mut self.unsure) {
            let product = i64::try_from(*a).ok().zip(i64::try_from(b).ok()).and_then(|(a, b)| a.checked_mul(b));
            *unsure |= product.is_none();
            *a = product.unwrap_or(0).into();
        }
        Some(Decimals { scale: a.scale + b.scale, bits: (a.bits + b.bits).min(64), ..a })
            .filter(|a| a.scale <= MAX_SCALE)
    }

    /// Both at one scale.
    fn aligned(&mut self, a: &Expr, b: &Expr) -> Option<[Decimals; 2]> {
        let (a, b) = (self.evaluate(a)?, self.evaluate(b)?);
        let scale = a.scale.max(b.scale);
        Some([a.at_scale(scale)?, b.at_scale(scale)?])
    }
}

impl Decimals {
    fn each(mut self, change: impl Fn(i128) -> i128) -> Decimals {
        self.digits.iter_mut().for_each(|digits| *digits = change(*digits));
        self
    }

    fn at_scale(self, scale: u32) -> Option<Decimals> {
        if scale == self.scale {
            return Some(self);
        }
        let unit = power_of_ten(scale - self.scale)?;
        let bits = self.bits + bits_of(unit);
        (bits <= MOST_BITS).then(|| Decimals { scale, bits, ..self.each(|digits| digits * unit) })
    }
}

fn bits_of(digits: i128) -> u32 {
    128 - digits.unsigned_abs().leading_zeros()
}
