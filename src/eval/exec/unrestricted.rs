//! Gives a variable that nothing restricts the values of the active domain.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use crate::eval::index::Index;
use crate::logic::Limits;
use crate::spec::Var;
use crate::term::Value;
use crate::time::TimeSet;
use foldhash::HashSet;
use std::ops::ControlFlow;

impl<'t> Engine<'t> {
    pub(super) fn generate_domain(
        &mut self,
        var: Var,
        mut limits: Option<&Limits>,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let traces = self.scope.visible_traces();
        let mut position = 0;
        while let Some(value) = self.cache().domain.get(position, traces, &traces[0].terms) {
            if let Some(own) = limits
                && let Some(index) = self.cache().domain.index_if_due(traces)
            {
                if self.generate_in_bands(own, &index, position, context, sink)? {
                    return Ok(());
                }
                limits = None;
            }
            self.emit_value(var, value, context, sink)?;
            position += 1;
        }
        Ok(())
    }

    /// At least the values from the position `first` on that keep the limits. False if those do not apply.
    fn generate_in_bands(
        &mut self,
        limits: &Limits,
        index: &Index,
        first: usize,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow<bool> {
        let all = 0..index.len();
        let mut given = HashSet::default();
        // The first value may be enough for the sink, so the search is repeated for ever more.
        loop {
            let column = |var: &Var| (*var == limits.var).then_some(0);
            let Some((values, bands)) = self.bindings.bands_of(limits, column, index, self.clock()) else {
                return Ok(false);
            };
            let (most, mut rows) = (given.len() * 4 + 1, Vec::new());
            let mut keep = |row: usize| {
                rows.extend((row >= first && rows.len() < most && given.insert(row)).then_some(row));
                if rows.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let steps = bands.iter().map(|band| values.each(&all, all.clone(), *band, &mut keep)).sum();
            self.budget.spend(steps)?;
            for &row in &rows {
                self.emit_value(limits.var, Value(index.columns[0].get(row)), context, sink)?;
            }
            if rows.len() < most {
                return Ok(true);
            }
        }
    }
}
