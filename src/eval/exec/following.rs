//! Aggregates in a simulation, which follow the changes of a large set and do not add it all up at each step.

use super::accumulator::Accumulator;
use super::budget::Flow;
use super::caches::Follower;
use super::engine::{Engine, Facts};
use crate::eval::plan::{Generator, Memo};
use crate::optimisation::threshold;
use crate::spec::{AggregateOp, Var};
use crate::term::Value;
use crate::time::TimeSet;
use std::sync::Arc;

/// Whether the step gives the same for a binding in every state.
fn reads_no_atom(step: &Arc<Generator>) -> bool {
    matches!(&**step, Generator::Filter(filter) if filter.reads_no_atom())
        || matches!(&**step, Generator::Match { value, items: false, .. } if !value.reads_now())
}

impl Engine<'_> {
    /// `None` unless the generator is one atom with many matches, and tests of their values.
    pub(super) fn followed(
        &mut self,
        op: AggregateOp,
        value: Option<Var>,
        body: &Generator,
        memo: &Memo,
    ) -> Flow<Option<Value>> {
        let (first, steps) = body.first_step();
        let (Generator::Atom(lookup, _), Facts::State(state)) = (first, &mut self.facts) else { return Ok(None) };
        let is_plain = steps.iter().all(reads_no_atom) && memo.keys.iter().all(|key| lookup.keys.contains(key));
        if !is_plain
            || !matches!(
                op,
                AggregateOp::Count | AggregateOp::Sum | AggregateOp::Avg | AggregateOp::Min | AggregateOp::Max
            )
        {
            return Ok(None);
        }
        let keys = self.bindings.key(&lookup.keys);
        let size = state.index(lookup.slot, &lookup.atom, lookup.keys.len(), &mut self.bindings.terms).size(&keys);
        if size < threshold(64, 1) {
            return Ok(None);
        }
        let id = (std::ptr::from_ref(body).addr(), keys.clone());
        let known = self.caches.followers.remove(&id).filter(|follower| follower.accumulator.is_exact());
        let Some(news) = state.news(lookup.slot, &keys, known.as_ref().map(|follower| follower.seen)) else {
            return Ok(None);
        };
        let mut accumulator =
            known.filter(|_| !news.is_afresh).map_or_else(|| Accumulator::new(op), |known| known.accumulator);
        self.budget.spend(news.changes.len() as u64)?;
        for (values, came) in news.changes {
            self.bindings.set_all(&lookup.free, &values);
            self.join(steps, &TimeSet::point(0), &mut |this, _| {
                accumulator.change(
                    value.map_or(Value::MISSING, |var| this.bindings.get(var)),
                    came,
                    &this.bindings.terms,
                );
                Ok(())
            })?;
        }
        // A sum that has been rounded depends on the order of its addends, so it is left to the usual way.
        let result = accumulator.is_exact().then(|| accumulator.result(&mut self.bindings.terms));
        self.caches.followers.insert(id, Follower { accumulator, seen: news.seen });
        Ok(result)
    }
}
