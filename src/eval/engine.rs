//! The state of an evaluation: the traces, the values of the variables, and all that is worth keeping.

use super::domain::Domain;
use super::index::Index;
use super::key::Key;
use super::matcher::Matcher;
use super::memo::Memos;
use super::plan::{Lookup, Span};
use super::scan;
use super::values::Values;
use crate::interrupt::Interrupt;
use crate::spec::{Expr, Moment, Var};
use crate::term::{Number, Terms, Value};
use crate::time::{Clock, Reach, Run, TimeSet};
use crate::trace::Trace;
use indexmap::IndexSet;
use std::rc::Rc;

/// Why an evaluation ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Whoever started the search has seen enough.
    Enough,
    /// With the variable that was getting its values then, once that is known.
    OverBudget(Option<Var>),
}

pub(super) type Flow<T = ()> = Result<T, Stop>;
pub(super) type ValueSet = IndexSet<Value, foldhash::fast::RandomState>;

/// Takes each binding that a search finds, which is in the engine's variables, with its points.
pub(super) type Sink<'s, 't> = &'s mut dyn FnMut(&mut Engine<'t>, TimeSet) -> Flow;

/// What is kept for one trace. Each list is indexed by the slots of the plans, and filled when first needed.
#[derive(Default)]
pub(super) struct Kept {
    indexes: Vec<Option<Rc<Index>>>,
    closed_atoms: Vec<Option<Rc<TimeSet>>>,
    /// Each window, and its mirror.
    windows: Vec<Option<Rc<[Reach; 2]>>>,
    pub memos: Memos,
    pub domain: Domain,
}

pub(crate) struct Engine<'t> {
    /// They share one table of terms.
    pub(super) traces: &'t [Trace],
    pub(super) current: usize,
    /// In a property over all traces, and in none of them.
    pub(super) between_traces: bool,
    pub(super) values: Values,
    pub(super) rates: Vec<Option<Number>>,
    /// One for each trace, and one for between them.
    kept: Vec<Kept>,
    pub(super) sorts: Vec<Option<Rc<ValueSet>>>,
    pub(super) matchers: Vec<Option<Rc<Matcher>>>,
    labels: ValueSet,
    /// In a simulation, atoms are read from here, and the trace is one blank point.
    pub(super) state: Option<Box<super::state::State>>,
    pub(super) work: u64,
    pub(super) budget: u64,
    /// Once it is raised, every step is over the budget.
    pub interrupt: Interrupt,
    /// While one stretch of a trace is checked: the points whose rows can matter to it. Other rows may go unseen.
    horizon: Option<Run>,
}

/// The item in a slot, made on first use.
#[inline(always)]
pub(super) fn slot<T>(slots: &mut Vec<Option<Rc<T>>>, index: usize, make: impl FnOnce() -> T) -> Rc<T> {
    #[cold]
    fn fill<T>(slots: &mut Vec<Option<Rc<T>>>, index: usize, make: impl FnOnce() -> T) -> Rc<T> {
        slots.resize_with(slots.len().max(index + 1), || None);
        slots[index].insert(Rc::new(make())).clone()
    }
    if let Some(Some(item)) = slots.get(index) { item.clone() } else { fill(slots, index, make) }
}

impl<'t> Engine<'t> {
    /// `traces` must not be empty.
    pub fn new(traces: &'t [Trace], variables: u32) -> Engine<'t> {
        let mut terms = Terms::extending(traces[0].terms.clone());
        terms.texts_may_be_numbers = traces.iter().any(|trace| trace.log.is_some() || trace.terms.texts_may_be_numbers);
        Engine {
            traces,
            current: 0,
            between_traces: false,
            values: Values::new(terms, variables),
            rates: Vec::new(),
            kept: (0..=traces.len()).map(|_| Kept::default()).collect(),
            sorts: Vec::new(),
            matchers: Vec::new(),
            labels: ValueSet::default(),
            state: None,
            work: 0,
            budget: u64::MAX,
            interrupt: Interrupt::default(),
            horizon: None,
        }
    }

    /// For properties over all traces. `rates` are those of the spec's rated properties.
    pub fn over_all(traces: &'t [Trace], variables: u32, rates: Vec<Option<Number>>) -> Engine<'t> {
        let mut engine = Engine { between_traces: true, rates, ..Engine::new(traces, variables) };
        engine.labels = traces.iter().map(|trace| engine.values.terms.value(&trace.label())).collect();
        engine
    }

    pub fn trace(&self) -> &'t Trace {
        &self.traces[self.current]
    }

    pub(super) fn clock(&self) -> &'t Clock {
        &self.traces[self.current].clock
    }

    pub(super) fn everywhere(&self) -> TimeSet {
        TimeSet::range(0, self.clock().len())
    }

    /// Forgets all that was found under another horizon.
    pub(super) fn confine(&mut self, horizon: Run) {
        self.horizon = Some(horizon);
        let Kept { indexes, closed_atoms, memos, .. } = self.kept();
        indexes.clear();
        closed_atoms.clear();
        memos.forget();
    }

    /// How many points the indexes cover.
    pub(super) fn visible_points(&self) -> u64 {
        self.horizon.map_or_else(|| self.clock().len(), |run| run.end - run.start)
    }

    #[inline(always)]
    fn place(&self) -> usize {
        if self.between_traces { self.traces.len() } else { self.current }
    }

    #[inline]
    pub(super) fn kept(&mut self) -> &mut Kept {
        let place = self.place();
        &mut self.kept[place]
    }

    pub(super) fn labels(&self) -> &ValueSet {
        &self.labels
    }

    /// Counts steps against the budget.
    #[inline]
    pub(super) fn spend(&mut self, steps: u64) -> Flow {
        self.work = self.work.saturating_add(steps);
        if self.work > self.budget || self.interrupt.is_raised() { Err(Stop::OverBudget(None)) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn get(&self, var: Var) -> Value {
        self.values.env[var.slot as usize]
    }

    #[inline(always)]
    pub(super) fn key(&self, vars: &[Var]) -> Key {
        Key::from_fn(vars.len(), |index| self.get(vars[index]))
    }

    #[inline]
    pub(super) fn bind(&mut self, vars: &[Var], values: &[Value]) {
        vars.iter().zip(values).for_each(|(&var, &value)| self.set(var, value));
    }

    #[inline]
    pub(super) fn set(&mut self, var: Var, value: Value) {
        self.values.env[var.slot as usize] = value;
    }

    #[inline]
    pub(super) fn point(&self, moment: Moment, now: u64) -> u64 {
        point(moment, now, self.clock(), &self.values.env)
    }

    /// The stamps that an expression sees from the point `now`.
    #[inline]
    pub(super) fn stamps(&self, now: u64) -> impl Fn(Moment, &[Value]) -> Number + use<'t> {
        let clock = self.clock();
        move |moment, env| clock.stamp(point(moment, now, clock, env))
    }

    #[inline]
    pub(super) fn value(&mut self, expr: &Expr, now: u64) -> Value {
        self.values.value(expr, &self.stamps(now))
    }

    #[inline(always)]
    pub(super) fn index(&mut self, lookup: &Lookup) -> Rc<Index> {
        let (trace, place, keys) = (self.trace(), self.place(), lookup.keys.len());
        let make =
            || Index::new(&lookup.atom, keys, keys + lookup.free.len(), trace, self.horizon, &mut self.values.terms);
        slot(&mut self.kept[place].indexes, lookup.slot, make)
    }

    pub(super) fn closed_atom(&mut self, lookup: &Lookup) -> Rc<TimeSet> {
        let (trace, place) = (self.trace(), self.place());
        slot(&mut self.kept[place].closed_atoms, lookup.slot, || {
            scan::points(&lookup.atom, trace, self.horizon, &mut self.values.terms)
        })
    }

    /// The window on this clock, and its mirror.
    #[inline(always)]
    pub(super) fn window(&mut self, span: &Span) -> Rc<[Reach; 2]> {
        let clock = self.clock();
        slot(&mut self.kept().windows, span.slot, || {
            [span.window, span.window.mirrored()].map(|window| Reach::new(window, clock))
        })
    }

    /// The trace that an expression names.
    pub(super) fn trace_named(&mut self, name: &Expr) -> Option<usize> {
        let name = self.value(name, 0);
        self.labels.get_index_of(&name)
    }

    /// Runs `inside` in another trace, or between the traces if there is none.
    pub(super) fn visit<T>(&mut self, trace: Option<usize>, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.current, self.between_traces);
        (self.current, self.between_traces) = (trace.unwrap_or(0), trace.is_none());
        let result = inside(self);
        (self.current, self.between_traces) = outer;
        result
    }
}

#[inline]
fn point(moment: Moment, now: u64, clock: &Clock, env: &[Value]) -> u64 {
    match moment {
        Moment::Now => now,
        Moment::First => 0,
        Moment::Last => clock.len() - 1,
        Moment::Var(var) => env[var.slot as usize].point(),
        Moment::Point(point) => point,
    }
}

impl Stop {
    /// Names the variable at fault, unless one further in has been named.
    pub(super) fn blaming(self, var: Option<&Var>) -> Stop {
        if self == Stop::OverBudget(None) { Stop::OverBudget(var.copied()) } else { self }
    }
}

/// Lets a search that was stopped by its own sink count as finished.
pub(super) fn until_enough(flow: Flow) -> Flow {
    if flow == Err(Stop::Enough) { Ok(()) } else { flow }
}
