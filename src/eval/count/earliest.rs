//! Keeps the earliest violations of a property, or the earliest episodes of them.

use super::example::{Example, Instance, Portable, time_of};
use crate::eval::exec::{Engine, Flow};
use crate::eval::plan::{PartPlan, Query};
use crate::term::{Number, Terms, Value};
use crate::time::{Run, TimeSet};
use foldhash::HashMap;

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
        self.kept.sort_by(|a, b| a.order(b, terms));
        self.kept.truncate(self.most);
        if self.kept.len() == self.most {
            self.cutoff = self.kept.last().map(|last| last.time);
        }
    }

    pub fn export(mut self, engine: &Engine<'_>) -> Exported {
        self.trim(&engine.bindings.terms);
        let [at_border, others] = [self.at_border, self.kept]
            .map(|examples| examples.into_iter().map(|example| example.export(engine)).collect());
        Exported { at_border, others }
    }

    /// Chunks must come in their order. An episode whose start was dropped is too late to be kept under a later start.
    pub fn import(&mut self, engine: &mut Engine<'_>, examples: Exported) -> Flow {
        let mut own = |example: Example<Portable>| example.import(engine);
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
        self.kept.into_iter().map(|example| example.into_instance(query, terms)).collect()
    }
}
