//! Exact numbers, and the values made of them.

use std::cmp::Ordering;
use std::fmt;

/// A fraction in lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio(i64, i64);

impl Ratio {
    fn new(above: i64, below: i64) -> Ratio {
        let (mut a, mut b) = (above.abs(), below.abs());
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Ratio(above / a * below.signum(), below.abs() / a)
    }

    pub fn whole(number: i64) -> Ratio {
        Ratio(number, 1)
    }

    /// Times and lengths of time are counted in hundredths throughout these tests.
    pub fn hundredths(count: i64) -> Ratio {
        Ratio::new(count, 100)
    }

    pub fn plus(self, other: Ratio) -> Ratio {
        Ratio::new(self.0 * other.1 + other.0 * self.1, self.1 * other.1)
    }

    pub fn minus(self, other: Ratio) -> Ratio {
        self.plus(Ratio(-other.0, other.1))
    }

    pub fn times(self, other: Ratio) -> Ratio {
        Ratio::new(self.0 * other.0, self.1 * other.1)
    }

    pub fn over(self, other: Ratio) -> Option<Ratio> {
        (other.0 != 0).then(|| Ratio::new(self.0 * other.1, self.1 * other.0))
    }

    pub fn floor(self) -> Ratio {
        Ratio::whole(self.0.div_euclid(self.1))
    }

    pub fn abs(self) -> Ratio {
        Ratio(self.0.abs(), self.1)
    }
}

impl Ord for Ratio {
    fn cmp(&self, other: &Ratio) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Ratio) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Only short decimals are ever written, and those a float prints exactly.
impl fmt::Display for Ratio {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.0 as f64 / self.1 as f64)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(Ratio),
    Text(&'static str),
    Compound(&'static str, Vec<Value>),
}

impl Value {
    pub fn whole(number: i64) -> Value {
        Value::Number(Ratio::whole(number))
    }

    pub fn time(hundredths: i64) -> Value {
        Value::Number(Ratio::hundredths(hundredths))
    }

    pub fn number(&self) -> Option<Ratio> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    /// This value and all that are nested in it.
    pub fn with_parts(&self) -> Vec<Value> {
        let parts = if let Value::Compound(_, parts) = self { &parts[..] } else { &[] };
        parts.iter().flat_map(Value::with_parts).chain([self.clone()]).collect()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Number(number) => write!(out, "{number}"),
            Value::Text(text) => write!(out, "{text}"),
            Value::Compound(name, parts) => write!(out, "{name}({})", joined(parts, ", ")),
        }
    }
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
