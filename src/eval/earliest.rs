//! Keeps the earliest violations of a property.

use super::engine::{Engine, Flow};
use super::query::{PartPlan, Query};
use super::translate::Given;
use crate::spec::{Role, Var};
use crate::term::{Number, Term, Value};
use crate::time::TimeSet;
use std::cmp::Ordering;

/// One instance of a property.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub part: usize,
    /// The point at which the part's body is read.
    pub point: u64,
    /// For each of the part's binders.
    pub given: Vec<(Var, Given)>,
}

/// A violation while it is a candidate for the report.
#[derive(Clone, Debug)]
pub(super) struct Example<V> {
    time: Option<Number>,
    part: usize,
    point: u64,
    values: Vec<V>,
}

impl<V> Example<V> {
    fn map<W>(self, change: impl FnMut(V) -> W) -> Example<W> {
        Example {
            time: self.time,
            part: self.part,
            point: self.point,
            values: self.values.into_iter().map(change).collect(),
        }
    }
}

/// A value on its way from one engine to another. Only those that an engine has made itself need spelling out.
pub(super) type Portable = Result<Value, Term>;

/// The earliest `most` examples.
#[derive(Debug)]
pub(super) struct Earliest {
    most: usize,
    kept: Vec<Example<Value>>,
    /// Once `most` are kept: the time after which an example is too late.
    horizon: Option<Option<Number>>,
}

impl Earliest {
    pub fn new(most: usize) -> Earliest {
        Earliest { most, kept: Vec::new(), horizon: None }
    }
}

impl Engine<'_> {
    pub(super) fn offer(&mut self, earliest: &mut Earliest, index: usize, part: &PartPlan, violated: &TimeSet) -> Flow {
        for point in violated.points().take(earliest.most) {
            part.focus.inspect(|&focus| self.set(focus, Value::from_point(point)));
            let first_time = || part.vars.iter().find(|var| var.role == Role::Time).map(|&var| self.get(var).point());
            let time =
                if part.at_every_point { Some(point) } else { first_time() }.map(|point| self.clock().stamp(point));
            let first_stamp =
                || self.values.terms.as_number(self.get(*part.vars.iter().find(|var| var.role == Role::Stamp)?));
            let time = time.or_else(first_stamp);
            if earliest.horizon.is_some_and(|horizon| time > horizon) {
                break;
            }
            let values = part.vars.iter().map(|&var| self.get(var)).collect();
            let point = if part.at_every_point { point } else { 0 };
            self.keep(earliest, Example { time, part: index, point, values })?;
        }
        Ok(())
    }

    fn keep(&self, earliest: &mut Earliest, example: Example<Value>) -> Flow {
        earliest.kept.push(example);
        if earliest.kept.len() > earliest.most.saturating_mul(2).saturating_add(16) {
            self.trim(earliest);
        }
        self.hold(earliest.kept.len())
    }

    fn trim(&self, earliest: &mut Earliest) {
        let by_values = |a: &Example<Value>, b: &Example<Value>| {
            let orders = a.values.iter().zip(&b.values).map(|(&a, &b)| self.values.terms.total_order(a, b));
            orders.into_iter().find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        earliest
            .kept
            .sort_by(|a, b| (a.time, a.point, a.part).cmp(&(b.time, b.point, b.part)).then_with(|| by_values(a, b)));
        earliest.kept.truncate(earliest.most);
        earliest.horizon = earliest.kept.last().filter(|_| earliest.kept.len() == earliest.most).map(|last| last.time);
    }

    pub(super) fn export(&self, mut earliest: Earliest) -> Vec<Example<Portable>> {
        self.trim(&mut earliest);
        let is_shared = |value: &Value| value.entry().is_none_or(|index| index < self.trace().terms.len());
        let portable = |value: Value| Some(value).filter(is_shared).ok_or_else(|| self.values.terms.term(value));
        earliest.kept.into_iter().map(|example| example.map(portable)).collect()
    }

    pub(super) fn import(&mut self, earliest: &mut Earliest, examples: Vec<Example<Portable>>) -> Flow {
        for example in examples {
            let example = example.map(|value| value.unwrap_or_else(|term| self.values.terms.value(&term)));
            self.keep(earliest, example)?;
        }
        Ok(())
    }

    pub(super) fn instances(&self, mut earliest: Earliest, query: &Query) -> Vec<Instance> {
        self.trim(&mut earliest);
        earliest.kept.into_iter().map(|example| self.instance(example, query)).collect()
    }

    fn instance(&self, example: Example<Value>, query: &Query) -> Instance {
        let given = |(&var, value): (&Var, Value)| match var.role {
            Role::Time => (var, Given::Point(value.point())),
            _ => (var, Given::Term(self.values.terms.term(value))),
        };
        Instance {
            part: example.part,
            point: example.point,
            given: query.parts[example.part].vars.iter().zip(example.values).map(given).collect(),
        }
    }
}
