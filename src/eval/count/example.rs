//! One violation: as an engine holds it, on its way to another engine, and as it is handed out.

use crate::eval::exec::Engine;
use crate::eval::plan::{PartPlan, Query};
use crate::logic::Given;
use crate::spec::{Role, Var};
use crate::term::{Number, Term, Terms, Value};
use std::cmp::Ordering;

/// One instance of a property.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub part: usize,
    /// The point at which the part's body is read.
    pub point: u64,
    /// At how many points in a row it is violated, from that one on.
    pub length: u64,
    /// For each of the part's binders.
    pub given: Vec<(Var, Given)>,
}

impl Instance {
    /// The points of its time variables.
    pub fn given_points(&self) -> impl Iterator<Item = u64> {
        self.given.iter().filter_map(|(_, given)| if let Given::Point(point) = given { Some(*point) } else { None })
    }
}

/// A violation while it is a candidate for the report.
#[derive(Clone, Debug)]
pub(super) struct Example<V> {
    pub time: Option<Number>,
    pub part: usize,
    pub point: u64,
    pub length: u64,
    pub values: Vec<V>,
}

/// A value on its way from one engine to another.
pub(super) enum Portable {
    /// It means the same to every engine on the trace.
    Shared(Value),
    /// The engine made it itself.
    Own(Term),
}

impl<V> Example<V> {
    fn map<W>(self, change: impl FnMut(V) -> W) -> Example<W> {
        let values = self.values.into_iter().map(change).collect();
        Example { time: self.time, part: self.part, point: self.point, length: self.length, values }
    }
}

impl Example<Value> {
    /// The earlier comes first.
    pub fn order(&self, other: &Example<Value>, terms: &Terms) -> Ordering {
        (self.time, self.point, self.part).cmp(&(other.time, other.point, other.part)).then_with(|| {
            let mut orders = self.values.iter().zip(&other.values).map(|(&a, &b)| terms.total_order(a, b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    pub fn export(self, engine: &Engine<'_>) -> Example<Portable> {
        self.map(|value| {
            let is_shared = value.entry().is_none_or(|index| index < engine.trace().terms.len());
            if is_shared { Portable::Shared(value) } else { Portable::Own(engine.bindings.terms.term(value)) }
        })
    }

    pub fn into_instance(self, query: &Query, terms: &Terms) -> Instance {
        let Example { part, point, length, values, .. } = self;
        let given = query.parts[part].vars.iter().zip(values).map(|(&var, value)| (var, as_given(var, value, terms)));
        Instance { part, point, length, given: given.collect() }
    }
}

impl Example<Portable> {
    pub fn import(self, engine: &mut Engine<'_>) -> Example<Value> {
        self.map(|value| match value {
            Portable::Shared(value) => value,
            Portable::Own(term) => engine.bindings.terms.value(&term),
        })
    }
}

/// A variable's value, apart from any table of terms.
pub(crate) fn as_given(var: Var, value: Value, terms: &Terms) -> Given {
    if var.role == Role::Time { Given::Point(value.point()) } else { Given::Term(terms.term(value)) }
}

/// The stamp of the instance's point, else that of its first time variable.
pub(super) fn time_of(engine: &Engine<'_>, part: &PartPlan, point: u64) -> Option<Number> {
    if part.at_every_point {
        return Some(engine.clock().stamp(point));
    }
    let first = |role: Role| part.vars.iter().find(|var| var.role == role).map(|&var| engine.bindings.get(var));
    match first(Role::Time) {
        Some(time) => Some(engine.clock().stamp(time.point())),
        None => engine.bindings.terms.as_number(first(Role::Stamp)?),
    }
}
