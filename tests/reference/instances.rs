//! Splits a property into instances, and gives the verdict.

use crate::evaluate::{Bound, Place, Truth};
use crate::formula::{Formula, Sort};
use crate::value::Value;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Tally {
    pub violations: u128,
    pub pending: u128,
    /// True instances that are not idle.
    pub met: u128,
    /// The times of the violations; `None` for one that has no time.
    pub times: BTreeSet<Option<Value>>,
}

impl Tally {
    pub fn verdict(&self) -> Truth {
        match self {
            Tally { violations: 1.., .. } => Truth::False,
            Tally { pending: 1.., met: 0, .. } => Truth::Open,
            _ => Truth::True,
        }
    }

    /// `in_time` says that the one split through time has been made.
    fn split(&mut self, place: Place, formula: &Formula, in_time: bool, time: Option<Value>) {
        match formula {
            Formula::Defined(arguments, body) => {
                self.split(place.with(&place.arguments(arguments)), body, in_time, time);
            }
            Formula::Quantified("forall", sorts, body) => {
                let timed = sorts.iter().position(|sort| matches!(sort, Sort::Time));
                let stamp = |scope: &[Bound]| Some(place.as_value(scope[place.scope.len() + timed?].clone()));
                for scope in place.bindings(sorts) {
                    self.split(place.with(&scope), body, in_time, time.clone().or(stamp(&scope)));
                }
            }
            _ if in_time => self.add(place, formula, time),
            Formula::Connective(a, "&", b) => {
                self.split(place, a, false, time.clone());
                self.split(place, b, false, time);
            }
            Formula::Temporal("always", None, body) => self.at_every_point(place, body),
            Formula::Temporal("never", None, body) => self.at_every_point(place, &body.clone().prefixed("!")),
            Formula::LeadsTo(a, delay, b) => self.at_every_point(place, &place.rule(a, *delay, b)),
            _ => self.add(place, formula, time),
        }
    }

    fn at_every_point(&mut self, place: Place, body: &Formula) {
        for (point, &stamp) in place.story.stamps.iter().enumerate() {
            self.split(place.at(point), body, true, Some(Value::time(stamp)));
        }
    }

    fn add(&mut self, place: Place, instance: &Formula, time: Option<Value>) {
        if matches!(instance, Formula::Connective(condition, "=>", _) if place.truth(condition) == Truth::False) {
            return;
        }
        match place.truth(instance) {
            Truth::True => self.met += 1,
            Truth::Open => self.pending += 1,
            Truth::False => {
                self.violations += 1;
                self.times.insert(time);
            }
        }
    }
}

impl Place<'_> {
    pub fn instances(self, property: &Formula) -> Tally {
        let mut tally = Tally::default();
        tally.split(self, property, false, None);
        tally
    }
}
