//! The values of the variables, and of expressions over them.

use super::intervals::Intervals;
use super::regexes::Regexes;
use super::slips::{Several, Slips};
use crate::eval::index::Key;
use crate::spec::{Expr, Moment, Var};
use crate::term::{Function, Number, Term, Terms, Value};
use crate::time::Clock;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Debug)]
pub(crate) struct Bindings {
    /// The table that the variables' values, and all new ones, belong to.
    pub terms: Terms,
    /// By the slot of the variable.
    pub env: Vec<Value>,
    pub(super) regexes: RefCell<Regexes>,
    /// By the id of their partition.
    pub intervals: HashMap<u32, Rc<Intervals>>,
    /// The earliest that has been met.
    pub(super) several: Option<Several>,
}

impl Bindings {
    pub fn new(terms: Terms, slots: u32) -> Bindings {
        let env = vec![Value::MISSING; slots as usize];
        Bindings { terms, env, regexes: RefCell::default(), intervals: HashMap::default(), several: None }
    }

    /// Those that have been met since the last call.
    pub fn take_slips(&mut self) -> Slips {
        Slips {
            type_mismatch: self.terms.take_type_mismatch().map(String::from),
            bad_regex: self.regexes.get_mut().refused.take(),
            several: self.several.take(),
        }
    }

    #[inline]
    pub fn get(&self, var: Var) -> Value {
        self.env[var.slot as usize]
    }

    #[inline]
    pub fn each(&self, vars: &[Var]) -> impl Iterator<Item = Value> + Clone {
        vars.iter().map(|&var| self.get(var))
    }

    #[inline]
    pub fn key(&self, vars: &[Var]) -> Key {
        Key::from_fn(vars.len(), |index| self.get(vars[index]))
    }

    #[inline]
    pub fn set(&mut self, var: Var, value: Value) {
        self.env[var.slot as usize] = value;
    }

    #[inline]
    pub fn set_all(&mut self, vars: &[Var], values: &[Value]) {
        for (&var, &value) in vars.iter().zip(values) {
            self.set(var, value);
        }
    }

    #[inline]
    pub fn point(&self, moment: Moment, now: u64, clock: &Clock) -> u64 {
        match moment {
            Moment::Now => now,
            Moment::First => 0,
            Moment::Last => clock.len() - 1,
            Moment::Var(var) => self.get(var).point(),
            Moment::Point(point) => point,
        }
    }

    /// `Value::MISSING` if the expression has no value.
    #[inline]
    pub fn value(&mut self, expr: &Expr, now: u64, clock: &Clock) -> Value {
        match expr {
            Expr::Var(var) => self.get(*var),
            Expr::Const(Term::Number(number)) => self.terms.number(*number),
            Expr::Const(term) => self.terms.value(term),
            Expr::Stamp(_) | Expr::Apply(..) => {
                self.number(expr, now, clock).map_or(Value::MISSING, |number| self.terms.number(number))
            }
            Expr::OfText(function, args) => self.of_text(*function, args, now, clock),
            Expr::Compound(name, parts) => self.term(Some(name), parts, now, clock),
            Expr::List(items) => self.term(None, items, now, clock),
        }
    }

    /// A compound term, or without a name a list.
    fn term(&mut self, name: Option<&str>, parts: &[Expr], now: u64, clock: &Clock) -> Value {
        let parts: SmallVec<[Value; 4]> = parts.iter().map(|part| self.value(part, now, clock)).collect();
        if parts.contains(&Value::MISSING) {
            return Value::MISSING;
        }
        let Some(name) = name else { return self.terms.list(&parts) };
        let name = self.terms.text(name);
        self.terms.compound(name, &parts)
    }

    pub fn number(&self, expr: &Expr, now: u64, clock: &Clock) -> Option<Number> {
        match expr {
            Expr::Const(Term::Number(number)) => Some(*number),
            Expr::Var(var) => {
                let number = self.terms.as_number(self.get(*var));
                if number.is_none() {
                    self.terms.note_type_mismatch(self.get(*var));
                }
                number
            }
            Expr::Stamp(moment) => Some(clock.stamp(self.point(*moment, now, clock))),
            Expr::Apply(function, args) => self.apply(*function, args, now, clock),
            Expr::OfText(..) => self.number_of_text(expr, now, clock),
            Expr::Const(_) | Expr::Compound(..) | Expr::List(_) => None,
        }
    }

    #[inline]
    fn apply(&self, function: Function, args: &[Expr], now: u64, clock: &Clock) -> Option<Number> {
        let number = |arg: &Expr| self.number(arg, now, clock);
        match args {
            [a] => function.apply(&[number(a)?]),
            [a, partition] if function.is_about_intervals() => {
                let partition = number(partition)?.to_i64()? as u32;
                self.intervals.get(&partition)?.apply(function, number(a)?)
            }
            [a, b] => function.apply(&[number(a)?, number(b)?]),
            _ => function.apply(&args.iter().map(number).collect::<Option<Vec<Number>>>()?),
        }
    }
}
