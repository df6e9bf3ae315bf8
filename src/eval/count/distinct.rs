//! Counts the violations of a property by their bindings, whatever their times.

use super::example::{Example, Instance, Portable, time_of};
use crate::eval::exec::{Engine, Flow};
use crate::eval::plan::{PartPlan, Query};
use crate::spec::Var;
use crate::term::{Terms, Value};
use crate::time::TimeSet;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::collections::hash_map::Entry;

/// The index of a part, and the values of those of its variables that do not say when or where.
type Key = (usize, SmallVec<[Value; 4]>);

/// The earliest violation of each key, and how many it has.
#[derive(Debug)]
pub(super) struct Distinct {
    most: usize,
    /// `None` if they are not wanted, or are more than `most`.
    found: Option<HashMap<Key, (Example<Value>, u128)>>,
}

pub(super) struct Exported(Option<Vec<(Example<Portable>, u128)>>);

impl Distinct {
    pub fn new(most: usize) -> Distinct {
        Distinct { most, found: (most > 0).then(HashMap::default) }
    }

    /// One that wants as many, and has none yet.
    pub fn like(&self) -> Distinct {
        Distinct::new(self.most)
    }

    /// Takes the violations of the binding that the engine holds.
    pub fn offer(&mut self, engine: &mut Engine<'_>, index: usize, part: &PartPlan, violated: &TimeSet) -> Flow {
        let Some(start) = self.found.as_ref().and_then(|_| violated.points().next()) else { return Ok(()) };
        if let Some(focus) = part.focus {
            engine.bindings.set(focus, Value::from_point(start));
        }
        let example = Example {
            time: time_of(engine, part, start),
            part: index,
            point: if part.at_every_point { start } else { 0 },
            length: 1,
            values: engine.bindings.each(&part.vars).collect(),
        };
        self.add(engine, &part.vars, example, violated.len().into())
    }

    fn add(&mut self, engine: &Engine<'_>, vars: &[Var], example: Example<Value>, violations: u128) -> Flow {
        let Some(found) = &mut self.found else { return Ok(()) };
        let telling = vars.iter().zip(&example.values).filter(|(var, _)| !var.role.says_when_or_where());
        match found.entry((example.part, telling.map(|(_, value)| *value).collect())) {
            Entry::Vacant(entry) => _ = entry.insert((example, violations)),
            Entry::Occupied(entry) => {
                let (earliest, count) = entry.into_mut();
                *count += violations;
                if example.order(earliest, &engine.bindings.terms).is_lt() {
                    *earliest = example;
                }
            }
        }
        let held = found.len();
        self.found.take_if(|_| held > self.most);
        engine.budget.hold(held)
    }

    pub fn export(self, engine: &Engine<'_>) -> Exported {
        let portable = |(example, count): (Example<Value>, u128)| (example.export(engine), count);
        Exported(self.found.map(|found| found.into_values().map(portable).collect()))
    }

    pub fn import(&mut self, engine: &mut Engine<'_>, query: &Query, Exported(more): Exported) -> Flow {
        self.found.take_if(|_| more.is_none());
        more.into_iter().flatten().try_for_each(|(example, count)| {
            let example = example.import(engine);
            self.add(engine, &query.parts[example.part].vars, example, count)
        })
    }

    /// The earliest first.
    pub fn into_instances(self, query: &Query, terms: &Terms) -> Option<Vec<(Instance, u128)>> {
        let mut found: Vec<(Example<Value>, u128)> = self.found?.into_values().collect();
        found.sort_by(|(a, _), (b, _)| a.order(b, terms));
        Some(found.into_iter().map(|(example, count)| (example.into_instance(query, terms), count)).collect())
    }
}
