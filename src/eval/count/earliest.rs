//! Keeps the earliest violations of a property, or the earliest episodes of them.

use crate::eval::exec::{Engine, Flow};
use crate::eval::plan::{PartPlan, Query};
use crate::logic::Given;
use crate::spec::{Role, Var};
use crate::term::{Number, Term, Terms, Value};
use crate::time::{Run, TimeSet};
use foldhash::HashMap;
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

/// A violation while it is a candidate for the report.
#[derive(Clone, Debug)]
struct Example<V> {
    time: Option<Number>,
    part: usize,
    point: u64,
    length: u64,
    values: Vec<V>,
}

impl<V> Example<V> {
    fn map<W>(self, change: impl FnMut(V) -> W) -> Example<W> {
        let values = self.values.into_iter().map(change).collect();
        Example { time: self.time, part: self.part, point: self.point, length: self.length, values }
    }
}

/// A value on its way from one engine to another.
enum Portable {
    /// It means the same to every engine on the trace.
    Shared(Value),
    /// The engine made it itself.
    Own(Term),
}

pub(super) struct Exported {
    at_border: Vec<Example<Portable>>,
    others: Vec<Example<Portable>>,
}

/// The earliest `most` examples.
#[derive(Debug)]
pub(super) struct Earliest {
    most: usize,
    episodes: bool,
    kept: Vec<Example<Value>>,
    /// Once `most` are kept: the time after which an example is too late.
    cutoff: Option<Option<Number>>,
    /// The first point of a later chunk. An episode that starts there may go on from the chunk before, so all such are kept.
    border: Option<u64>,
    at_border: Vec<Example<Value>>,
}

impl Earliest {
    pub fn new(most: usize, episodes: bool) -> Earliest {
        Earliest { most, episodes, kept: Vec::new(), cutoff: None, border: None, at_border: Vec::new() }
    }

    /// One that wants the same examples, and has none yet.
    pub fn like(&self) -> Earliest {
        Earliest::new(self.most, self.episodes)
    }

    /// For a chunk that starts at this point.
    pub fn starting_at(self, start: u64) -> Earliest {
        Earliest { border: Some(start).filter(|start| *start > 0 && self.episodes), ..self }
    }

    /// Takes the violations of the binding that the engine holds.
    pub fn offer(&mut self, engine: &mut Engine<'_>, index: usize, part: &PartPlan, violated: &TimeSet) -> Flow {
        let has_episodes = self.episodes && part.at_every_point;
        let mut points = violated.points();
        let mut runs = None;
        for position in 0..self.most.saturating_add(usize::from(self.most > 0 && self.border.is_some())) {
            let start = match runs.as_deref() {
                Some::<&[Run]>(runs) => runs.get(position).map(|run| run.start),
                None => points.next(),
            };
            let Some(start) = start else { break };
            if let Some(focus) = part.focus {
                engine.bindings.set(focus, Value::from_point(start));
            }
            let time = time_of(engine, part, start);
            let is_at_border = has_episodes && self.border == Some(start);
            if !is_at_border && self.cutoff.is_some_and(|cutoff| time > cutoff) {
                break;
            }
            // Most bindings are too late, so the runs are worked out only now.
            let length =
                if has_episodes { runs.get_or_insert_with(|| violated.runs())[position].end - start } else { 1 };
            let values = engine.bindings.each(&part.vars).collect();
            let point = if part.at_every_point { start } else { 0 };
            let example = Example { time, part: index, point, length, values };
            if is_at_border {
                self.at_border.push(example);
            } else {
                self.keep(engine, example)?;
            }
        }
        Ok(())
    }

    /// Sorting is put off until there are twice as many as are wanted.
    fn keep(&mut self, engine: &Engine<'_>, example: Example<Value>) -> Flow {
        self.kept.push(example);
        if self.kept.len() > self.most.saturating_mul(2).saturating_add(16) {
            self.trim(&engine.bindings.terms);
        }
        engine.budget.hold(self.kept.len())
    }

    fn trim(&mut self, terms: &Terms) {
        let by_values = |a: &Example<Value>, b: &Example<Value>| {
            let mut orders = a.values.iter().zip(&b.values).map(|(&a, &b)| terms.total_order(a, b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        self.kept
            .sort_by(|a, b| (a.time, a.point, a.part).cmp(&(b.time, b.point, b.part)).then_with(|| by_values(a, b)));
        self.kept.truncate(self.most);
        if self.kept.len() == self.most {
            self.cutoff = self.kept.last().map(|last| last.time);
        }
    }

    pub fn export(mut self, engine: &Engine<'_>) -> Exported {
        let terms = &engine.bindings.terms;
        self.trim(terms);
        let portable = |value: Value| {
            let is_shared = value.entry().is_none_or(|index| index < engine.trace().terms.len());
            if is_shared { Portable::Shared(value) } else { Portable::Own(terms.term(value)) }
        };
        let [at_border, others] = [self.at_border, self.kept]
            .map(|examples| examples.into_iter().map(|example| example.map(portable)).collect());
        Exported { at_border, others }
    }

    /// Chunks must come in their order. An episode whose start was dropped is too late to be kept under a later start.
    pub fn import(&mut self, engine: &mut Engine<'_>, examples: Exported) -> Flow {
        let mut own = |example: Example<Portable>| {
            example.map(|value| match value {
                Portable::Shared(value) => value,
                Portable::Own(term) => engine.bindings.terms.value(&term),
            })
        };
        let border = examples.at_border.first().map(|example| example.point);
        let reaching = self.kept.iter_mut().filter(|kept| Some(kept.point + kept.length) == border);
        let mut reaching: HashMap<_, _> =
            reaching.map(|kept| ((kept.part, kept.values.clone()), &mut kept.length)).collect();
        let mut new = Vec::new();
        for example in examples.at_border.into_iter().map(&mut own) {
            match reaching.remove(&(example.part, example.values.clone())) {
                Some(length) => *length += example.length,
                None => new.push(example),
            }
        }
        new.extend(examples.others.into_iter().map(own));
        new.into_iter().try_for_each(|example| self.keep(engine, example))
    }

    pub fn into_instances(mut self, query: &Query, terms: &Terms) -> Vec<Instance> {
        self.trim(terms);
        let instance = |Example { part, point, length, values, .. }: Example<Value>| {
            let given =
                query.parts[part].vars.iter().zip(values).map(|(&var, value)| (var, as_given(var, value, terms)));
            Instance { part, point, length, given: given.collect() }
        };
        self.kept.into_iter().map(instance).collect()
    }
}

/// A variable's value, apart from any table of terms.
pub(crate) fn as_given(var: Var, value: Value, terms: &Terms) -> Given {
    if var.role == Role::Time { Given::Point(value.point()) } else { Given::Term(terms.term(value)) }
}

/// The stamp of the instance's point, else that of its first time variable.
fn time_of(engine: &Engine<'_>, part: &PartPlan, point: u64) -> Option<Number> {
    if part.at_every_point {
        return Some(engine.clock().stamp(point));
    }
    let first = |role: Role| part.vars.iter().find(|var| var.role == role).map(|&var| engine.bindings.get(var));
    match first(Role::Time) {
        Some(time) => Some(engine.clock().stamp(time.point())),
        None => engine.bindings.terms.as_number(first(Role::Stamp)?),
    }
}
