//! `length`, `lower` and `capture`.

use super::bindings::Bindings;
use crate::spec::{Expr, TextFunction};
use crate::term::{Number, Term, Value, View};
use crate::time::Clock;
use regex::Regex;
use std::borrow::Cow;

impl Bindings {
    /// `None` if the pattern is no regular expression.
    pub(super) fn with_regex<T>(&self, pattern: &str, apply: impl FnOnce(&Regex) -> T) -> Option<T> {
        self.regexes.borrow_mut().get(pattern).map(apply)
    }

    pub(super) fn of_text(&mut self, function: TextFunction, args: &[Expr], now: u64, clock: &Clock) -> Value {
        let value = match function {
            TextFunction::Length => self.length(&args[0], now, clock).map(|length| self.terms.number(length)),
            TextFunction::Lower => {
                let value = self.value(&args[0], now, clock);
                match self.terms.view(value) {
                    // A log does not tell the texts "12" and "True" from these.
                    View::Number(_) | View::Bool(_) => Some(value),
                    View::Text(text) => Some(self.terms.literal(&text.to_lowercase())),
                    View::Missing | View::List(_) | View::Compound(..) => None,
                }
            }
            TextFunction::Capture => self.capture(args, now, clock).map(|text| self.terms.excerpt(&text)),
        };
        value.unwrap_or(Value::MISSING)
    }

    pub(super) fn number_of_text(&self, expr: &Expr, now: u64, clock: &Clock) -> Option<Number> {
        if let Expr::OfText(TextFunction::Length, args) = expr {
            return self.length(&args[0], now, clock);
        }
        if let Expr::OfText(TextFunction::Lower, args) = expr {
            return self.number(&args[0], now, clock);
        }
        Number::parse(&self.text(expr, now, clock)?)
    }

    fn length(&self, expr: &Expr, now: u64, clock: &Clock) -> Option<Number> {
        let items = match expr {
            Expr::Var(var) => {
                if let View::List(items) = self.terms.view(self.get(*var)) {
                    Some(items.len())
                } else {
                    None
                }
            }
            Expr::Const(Term::List(items)) => Some(items.len()),
            Expr::List(items) if items.iter().any(|item| self.lacks_value(item, now, clock)) => return None,
            Expr::List(items) => Some(items.len()),
            Expr::Const(_) | Expr::Stamp(_) | Expr::Compound(..) | Expr::Apply(..) | Expr::OfText(..) => None,
        };
        let length = items.or_else(|| Some(self.text(expr, now, clock)?.chars().count()))?;
        Some(Number::from(length as u64))
    }

    fn lacks_value(&self, expr: &Expr, now: u64, clock: &Clock) -> bool {
        match expr {
            Expr::Const(_) => false,
            Expr::Var(var) => self.get(*var) == Value::MISSING,
            Expr::Compound(_, parts) | Expr::List(parts) => parts.iter().any(|part| self.lacks_value(part, now, clock)),
            Expr::Stamp(_) | Expr::Apply(..) | Expr::OfText(..) => self.text(expr, now, clock).is_none(),
        }
    }

    /// The first group of the first match, or all of that match if the pattern has no group.
    fn capture(&self, args: &[Expr], now: u64, clock: &Clock) -> Option<String> {
        let text = self.text(&args[0], now, clock)?;
        let captured =
            |regex: &Regex| Some(regex.captures(&text)?.get(regex.captures_len().min(2) - 1)?.as_str().into());
        self.with_regex(&self.text(&args[1], now, clock)?, captured)?
    }

    /// A number is taken for its spelling.
    fn text<'a>(&'a self, expr: &'a Expr, now: u64, clock: &Clock) -> Option<Cow<'a, str>> {
        match expr {
            Expr::Const(Term::Text(text)) => Some(text.into()),
            Expr::Var(var) if self.terms.as_text(self.get(*var)).is_some() => {
                self.terms.as_text(self.get(*var)).map(Cow::Borrowed)
            }
            Expr::OfText(TextFunction::Lower, args) => Some(self.text(&args[0], now, clock)?.to_lowercase().into()),
            Expr::OfText(TextFunction::Capture, args) => self.capture(args, now, clock).map(Cow::Owned),
            Expr::Compound(..) | Expr::List(_) => None,
            Expr::Var(_)
            | Expr::Const(_)
            | Expr::Stamp(_)
            | Expr::Apply(..)
            | Expr::OfText(TextFunction::Length, _) => Some(self.number(expr, now, clock)?.to_string().into()),
        }
    }
}
