//! Decimal numbers that stay exact for as long as they can.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// The most decimal places of an exact number.
pub(crate) const MAX_SCALE: u32 = 30;
/// Exact digits stay below this, which leaves room to add or subtract any two without overflow.
const MAX_DIGITS: u128 = 10u128.pow(37);

/// A number. Sums and differences are exact decimals, so `0.1 + 0.2` is `0.3`. A product or quotient that
/// needs more than 18 digits is rounded to the nearest `f64`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number(Form);

#[derive(Clone, Copy, Debug)]
enum Form {
    /// `digits / 10^scale`, with no trailing zero after the point.
    Exact { digits: i128, scale: u32 },
    /// Always finite.
    Rounded(f64),
}

#[inline]
pub(crate) fn power_of_ten(exponent: u32) -> Option<i128> {
    static POWERS: [i128; 39] = {
        let mut powers = [1; 39];
        let mut index = 1;
        while index < powers.len() {
            powers[index] = powers[index - 1] * 10;
            index += 1;
        }
        powers
    };
    POWERS.get(exponent as usize).copied()
}

impl Number {
    pub(crate) const ZERO: Number = Number::from_parts(0, 0);
    pub(crate) const ONE: Number = Number::from_parts(1, 0);

    /// For parts that are known to be in normal form.
    pub(crate) const fn from_parts(digits: i128, scale: u32) -> Number {
        Number(Form::Exact { digits, scale })
    }

    /// `digits / 10^scale`.
    #[inline]
    pub(crate) fn decimal(mut digits: i128, mut scale: u32) -> Number {
        // Division of 128 bits is slow, so an odd number is let through without one.
        while scale > 0
            && digits & 1 == 0
            && i64::try_from(digits).map_or_else(|_| digits % 10 == 0, |short| short % 10 == 0)
        {
            digits /= 10;
            scale -= 1;
        }
        if scale <= MAX_SCALE && digits.unsigned_abs() < MAX_DIGITS {
            Number::from_parts(digits, scale)
        } else {
            Number(Form::Rounded(to_float(digits, scale)))
        }
    }

    /// `None` for an infinity or a NaN.
    pub fn from_f64(float: f64) -> Option<Number> {
        if float.fract() == 0.0 && float.abs() < 9e15 {
            return Some(Number::from(float as i64));
        }
        float.is_finite().then_some(Number(Form::Rounded(float)))
    }

    /// Reads `12`, `-0.5`, `.5`, `+3.` or `1e-7`.
    pub fn parse(text: &str) -> Option<Number> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.bytes().position(|byte| byte | 0x20 == b'e') {
            Some(at) => (&unsigned[..at], unsigned[at + 1..].parse::<i32>().ok()?),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let mut digits = Some(0i128);
        for byte in whole.bytes().chain(fraction.bytes()) {
            let digit = byte.is_ascii_digit().then(|| i128::from(byte - b'0'))?;
            digits = digits.filter(|d| d.unsigned_abs() < MAX_DIGITS).map(|d| d * 10 + digit);
        }
        if whole.len() + fraction.len() == 0 {
            return None;
        }
        let digits = digits.map(|d| if text.starts_with('-') { -d } else { d });
        let exact = digits.and_then(|d| shifted(d, fraction.len() as i64 - i64::from(exponent)));
        exact.or_else(|| Number::from_f64(text.parse().ok()?))
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self.0 {
            Form::Exact { digits, scale } => to_float(digits, scale),
            Form::Rounded(float) => float,
        }
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(self) -> Option<i64> {
        self.parts().filter(|(_, scale)| *scale == 0).and_then(|(digits, _)| digits.try_into().ok())
    }

    /// Digits and scale, if the number is exact.
    pub(crate) fn parts(self) -> Option<(i128, u32)> {
        match self.0 {
            Form::Exact { digits, scale } => Some((digits, scale)),
            Form::Rounded(_) => None,
        }
    }

    /// The one form in which equal numbers are stored: a rounded number becomes its shortest decimal.
    #[inline]
    pub(crate) fn canonical(self) -> Number {
        match self.0 {
            Form::Exact { .. } => self,
            Form::Rounded(float) => Number::parse(&format!("{float:e}")).unwrap_or(self),
        }
    }

    /// `self * 10^scale`, rounded down, and whether nothing was lost. Saturates.
    pub(crate) fn ticks(self, scale: u32) -> (i128, bool) {
        const FAR: i128 = MAX_DIGITS as i128;
        let far = if self.is_negative() { -FAR } else { FAR };
        match self.canonical().0 {
            Form::Exact { digits, scale: own } if own <= scale => {
                let ticks = power_of_ten(scale - own).and_then(|unit| digits.checked_mul(unit));
                ticks.filter(|ticks| ticks.abs() < FAR).map_or((far, false), |ticks| (ticks, true))
            }
            Form::Exact { digits, scale: own } => (digits.div_euclid(10i128.pow(own - scale)), false),
            Form::Rounded(float) => (((float * 10f64.powi(scale as i32)).floor() as i128).clamp(-FAR, FAR), false),
        }
    }

    pub(crate) fn is_negative(self) -> bool {
        self < Number::ZERO
    }

    /// Both numbers' digits at their common scale.
    fn aligned(self, other: Number) -> Option<(i128, i128, u32)> {
        let (a, a_scale) = self.parts()?;
        let (b, b_scale) = other.parts()?;
        match a_scale.cmp(&b_scale) {
            Ordering::Equal => Some((a, b, a_scale)),
            Ordering::Less => Some((a.checked_mul(power_of_ten(b_scale - a_scale)?)?, b, b_scale)),
            Ordering::Greater => Some((a, b.checked_mul(power_of_ten(a_scale - b_scale)?)?, a_scale)),
        }
    }

    pub(crate) fn negated(self) -> Number {
        match self.0 {
            Form::Exact { digits, scale } => Number::from_parts(-digits, scale),
            Form::Rounded(float) => Number(Form::Rounded(-float)),
        }
    }

    pub(crate) fn abs(self) -> Number {
        if self.is_negative() { self.negated() } else { self }
    }

    pub(crate) fn plus(self, other: Number) -> Option<Number> {
        let exact = self.aligned(other).and_then(|(a, b, scale)| Some(Number::decimal(a.checked_add(b)?, scale)));
        exact.or_else(|| Number::from_f64(self.to_f64() + other.to_f64()))
    }

    pub(crate) fn minus(self, other: Number) -> Option<Number> {
        self.plus(other.negated())
    }

    pub(crate) fn times(self, other: Number) -> Option<Number> {
        let exact = || {
            let (a, a_scale) = self.parts()?;
            let (b, b_scale) = other.parts()?;
            let product = Number::decimal(a.checked_mul(b)?, a_scale + b_scale);
            product.parts().filter(|&(digits, scale)| scale == 0 || i64::try_from(digits).is_ok()).map(|_| product)
        };
        exact().or_else(|| Number::from_f64(self.to_f64() * other.to_f64()))
    }

    pub(crate) fn over(self, other: Number) -> Option<Number> {
        const PLACES: u32 = 15;
        let exact = || {
            let (a, b, _) = self.aligned(other)?;
            if a.checked_rem(b)? == 0 {
                return Some(Number::decimal(a / b, 0));
            }
            let scaled = a.checked_mul(10i128.pow(PLACES))?;
            (scaled % b == 0).then(|| Number::decimal(scaled / b, PLACES))
        };
        exact().or_else(|| Number::from_f64(self.to_f64() / other.to_f64()))
    }

    /// The remainder, with the sign of the divisor.
    pub(crate) fn modulo(self, other: Number) -> Option<Number> {
        if let Some((a, b, scale)) = self.aligned(other) {
            let rest = a.checked_rem(b)?;
            return Some(Number::decimal(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }, scale));
        }
        let a = self.to_f64();
        let b = other.to_f64();
        Number::from_f64(a - b * (a / b).floor())
    }

    pub(crate) fn floor(self) -> Number {
        match self.0 {
            Form::Exact { digits, scale } => Number::from_parts(digits.div_euclid(10i128.pow(scale)), 0),
            Form::Rounded(float) => Number::from_f64(float.floor()).unwrap_or(self),
        }
    }

    pub(crate) fn ceiling(self) -> Number {
        self.negated().floor().negated()
    }
}

/// `digits / 10^scale` for a scale of either sign, if that can be held exactly.
fn shifted(digits: i128, scale: i64) -> Option<Number> {
    let number = match u32::try_from(scale) {
        _ if digits == 0 => Number::ZERO,
        Ok(scale) => Number::decimal(digits, scale),
        Err(_) => Number::decimal(digits.checked_mul(power_of_ten(u32::try_from(-scale).ok()?)?)?, 0),
    };
    number.parts().map(|_| number)
}

fn to_float(digits: i128, scale: u32) -> f64 {
    // Both operands are exact doubles here, so their quotient is correctly rounded.
    if digits.unsigned_abs() < 1 << 53 && scale <= 19 {
        return digits as i64 as f64 / 10u64.pow(scale) as f64;
    }
    format!("{digits}e-{scale}").parse().unwrap_or(0.0)
}

impl From<i64> for Number {
    fn from(whole: i64) -> Number {
        Number::from_parts(whole.into(), 0)
    }
}

impl From<u64> for Number {
    fn from(whole: u64) -> Number {
        Number::from_parts(whole.into(), 0)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        match self.aligned(*other) {
            Some((a, b, _)) => a.cmp(&b),
            None => self.to_f64().total_cmp(&other.to_f64()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Stored numbers are canonical. Long neighbours share their float, so an exact one is known by its digits.
        match self.canonical().0 {
            Form::Exact { digits, scale } => (digits, scale).hash(state),
            Form::Rounded(float) => float.to_bits().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.canonical().0 {
            Form::Exact { digits, scale: 0 } => write!(out, "{digits}"),
            Form::Exact { digits, scale } => {
                let unit = 10u128.pow(scale);
                let size = digits.unsigned_abs();
                let sign = if digits < 0 { "-" } else { "" };
                write!(out, "{sign}{}.{:0places$}", size / unit, size % unit, places = scale as usize)
            }
            Form::Rounded(float) => write!(out, "{float:e}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn n(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn spellings_of_one_number_print_alike() {
        for (text, printed) in [("3.0", "3"), ("-.50", "-0.5"), ("1e3", "1000"), ("25E-3", "0.025"), ("-0.0", "0")] {
            assert_eq!(n(text).to_string(), printed);
        }
        assert_eq!(n("1e300").to_string(), "1e300");
        for text in ["", "-", ".", "1e", "e1", "1.2.3", "inf", "NaN", "1e999", "0x10", "1 "] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }

    #[test]
    fn arithmetic_is_decimal() {
        assert_eq!(n("0.1").plus(n("0.2")), Some(n("0.3")));
        assert_eq!(n("1.1").times(n("1.1")), Some(n("1.21")));
        assert_eq!(n("0.3").over(n("0.1")), Some(n("3")));
        assert_eq!(n("1").over(n("3")).unwrap().times(n("3")), Some(n("1")));
        assert_eq!(n("1").over(n("0")), None);
        assert_eq!(n("-7").modulo(n("3")), Some(n("2")));
        assert_eq!(n("7").modulo(n("0")), None);
        assert_eq!(n("-2.5").floor(), n("-3"));
        assert_ne!(n("9007199254740993"), n("9007199254740992"));
    }
}
