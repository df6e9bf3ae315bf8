//! The state of an evaluation, and its access to the facts.

use super::bindings::Bindings;
use super::budget::{Budget, Flow};
use super::caches::{Caches, FittedWindow, IndexRef, SharedIndexes, TraceCache};
use super::intervals::Intervals;
use super::scope::{Position, Scope, ValueSet};
use crate::eval::index::{Index, State, points_of};
use crate::eval::plan::{Lookup, Span};
use crate::interrupt::Interrupt;
use crate::spec::{Expr, Moment, Partition};
use crate::term::{Number, Terms, Value};
use crate::time::{Clock, Run, TimeSet};
use crate::trace::Trace;
use std::rc::Rc;
use std::sync::Arc;

/// Takes each binding that a generator finds, which is in the engine's variables, with its points.
pub(super) type Sink<'s, 't> = &'s mut dyn FnMut(&mut Engine<'t>, TimeSet) -> Flow;

pub(crate) struct Engine<'t> {
    pub(in crate::eval) scope: Scope<'t>,
    pub(in crate::eval) facts: Facts,
    pub(in crate::eval) bindings: Bindings,
    pub(in crate::eval) budget: Budget,
    pub(super) caches: Caches,
    pub(in crate::eval) shared: Option<SharedIndexes>,
}

/// Where atoms are read from.
pub(crate) enum Facts {
    /// The rows of the current trace. While one chunk is checked, those outside its horizon may go unseen.
    Trace { horizon: Option<Run> },
    /// The state of a simulation. The trace is then one blank point.
    State(Box<State>),
}

impl Facts {
    #[inline]
    fn horizon(&self) -> Option<Run> {
        match self {
            Facts::Trace { horizon } => *horizon,
            Facts::State(_) => None,
        }
    }
}

impl<'t> Engine<'t> {
    /// In the first of `traces`, which must not be empty.
    pub fn new(traces: &'t [Trace], variables: u32) -> Engine<'t> {
        let terms = Terms::extending(traces[0].terms.clone());
        Engine {
            scope: Scope { traces, position: Position::inside(0), labels: ValueSet::default(), rates: Vec::new() },
            facts: Facts::Trace { horizon: None },
            bindings: Bindings::new(terms, variables),
            budget: Budget::unlimited(),
            caches: Caches::new(traces.len()),
            shared: None,
        }
    }

    /// For properties over all traces. `rates` are those of the spec's rated properties.
    pub fn over_all(traces: &'t [Trace], variables: u32, rates: Vec<Option<Number>>) -> Engine<'t> {
        debug_assert!(traces.iter().all(|trace| std::sync::Arc::ptr_eq(&trace.terms, &traces[0].terms)));
        let mut engine = Engine::new(traces, variables);
        let labels = traces.iter().map(|trace| engine.bindings.terms.value(&trace.label())).collect();
        engine.scope = Scope { traces, position: Position::BETWEEN, labels, rates };
        engine
    }

    /// Ends the evaluation when the flag is raised.
    pub fn heed(&mut self, interrupt: &Interrupt) {
        self.budget.interrupt = interrupt.clone();
    }

    /// Cuts time for a property, unless that has been done. The engine's traces must share their clock.
    pub fn cut(&mut self, partition: &Partition) {
        if !self.bindings.intervals.contains_key(&partition.id) {
            let intervals = Intervals::new(partition, self.scope.traces, self.clock(), &mut self.bindings.terms);
            self.bindings.intervals.insert(partition.id, Rc::new(intervals));
        }
    }

    #[inline]
    pub fn trace(&self) -> &'t Trace {
        self.scope.trace()
    }

    #[inline]
    pub(in crate::eval) fn clock(&self) -> &'t Clock {
        &self.trace().clock
    }

    pub(in crate::eval) fn everywhere(&self) -> TimeSet {
        TimeSet::range(0, self.clock().len())
    }

    /// From now on, only the rows near `horizon` need be seen.
    pub(in crate::eval) fn confine(&mut self, horizon: Run) {
        self.facts = Facts::Trace { horizon: Some(horizon) };
        self.cache().forget_rows();
    }

    /// To be called when the facts have changed.
    pub(in crate::eval) fn forget_answers(&mut self) {
        self.cache().memos.clear();
    }

    /// How many points the indexes cover.
    pub(super) fn visible_points(&self) -> u64 {
        self.facts.horizon().map_or_else(|| self.clock().len(), |run| run.end - run.start)
    }

    #[inline]
    pub(super) fn cache(&mut self) -> &mut TraceCache {
        &mut self.caches.traces[self.scope.position_number()]
    }

    #[inline]
    pub(super) fn point(&self, moment: Moment, now: u64) -> u64 {
        self.bindings.point(moment, now, self.clock())
    }

    /// `Value::MISSING` if the expression has no value at the point `now`.
    #[inline]
    pub(in crate::eval) fn value(&mut self, expr: &Expr, now: u64) -> Value {
        self.bindings.value(expr, now, self.clock())
    }

    #[inline]
    pub(in crate::eval) fn number(&self, expr: &Expr, now: u64) -> Option<Number> {
        self.bindings.number(expr, now, self.clock())
    }

    #[inline]
    pub(super) fn index(&mut self, lookup: &Lookup) -> IndexRef {
        self.index_by(lookup, lookup.slot, lookup.keys.len())
    }

    /// With the same columns, and sorted by time alone.
    pub(super) fn index_in_order(&mut self, lookup: &Lookup) -> IndexRef {
        self.index_by(lookup, lookup.slot_in_order, 0)
    }

    #[inline]
    fn index_by(&mut self, lookup: &Lookup, slot: usize, keys: usize) -> IndexRef {
        self.caches.traces[self.scope.position_number()].indexes.get_or_make(slot, || {
            let vars = lookup.keys.len() + lookup.free.len();
            let (trace, horizon) = (self.scope.trace(), self.facts.horizon());
            let mut make = || Arc::new(Index::new(&lookup.atom, keys, vars, trace, horizon, &mut self.bindings.terms));
            match &self.shared {
                Some(shared) => shared.get_or_make(slot, make),
                None => make(),
            }
        })
    }

    pub(super) fn closed_atom(&mut self, lookup: &Lookup) -> Rc<TimeSet> {
        self.caches.traces[self.scope.position_number()].closed_atoms.get_or_make(lookup.slot, || {
            points_of(&lookup.atom, self.scope.trace(), self.facts.horizon(), &mut self.bindings.terms)
        })
    }

    #[inline]
    pub(super) fn window(&mut self, span: &Span) -> Rc<FittedWindow> {
        let clock = self.clock();
        self.cache().windows.get_or_make(span.slot, || FittedWindow::new(span.window, clock))
    }

    /// The trace that an expression names.
    pub(in crate::eval) fn trace_named(&mut self, name: &Expr) -> Option<Position> {
        let name = self.value(name, 0);
        self.scope.labels.get_index_of(&name).map(Position::inside)
    }

    /// Runs `inside` at another position, and comes back.
    pub(super) fn visit<T>(&mut self, position: Position, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.position, position);
        let result = inside(self);
        self.scope.position = outer;
        result
    }
}
