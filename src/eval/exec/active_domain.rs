//! The active domain: all the values of a trace, for a variable that nothing restricts.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use super::scope::ValueSet;
use crate::eval::index::Index;
use crate::logic::Limits;
use crate::optimisation::threshold;
use crate::spec::Var;
use crate::term::{Terms, Value, View};
use crate::time::TimeSet;
use crate::trace::{NAME_FIELD, Schema, Table, Trace};
use foldhash::HashSet;
use std::ops::ControlFlow;
use std::rc::Rc;

/// Values are gathered only as far as they are asked for, since the first one often settles the question.
#[derive(Default)]
pub(super) struct ActiveDomain {
    found: ValueSet,
    /// The next cell to look at.
    table: usize,
    column: usize,
    row: usize,
    /// How many values have been tried against limits, one by one.
    tried: usize,
    /// Once that has taken longer than making this would.
    index: Option<Rc<Index>>,
}

impl ActiveDomain {
    fn get(&mut self, position: usize, traces: &[Trace], terms: &Terms) -> Option<Value> {
        if position >= self.found.len() {
            self.gather(position + 1, traces, terms);
        }
        self.found.get_index(position).copied()
    }

    /// To be asked for each value that is tried against limits.
    fn index_if_due(&mut self, traces: &[Trace]) -> Option<Rc<Index>> {
        self.tried += 1;
        if self.index.is_none() && self.tried > threshold(traces[0].facts() + 1024, 2) {
            self.gather(usize::MAX, traces, &traces[0].terms);
            self.index = Some(Index::of_values(&self.found.iter().copied().collect::<Vec<Value>>()).into());
        }
        self.index.clone()
    }

    fn gather(&mut self, count: usize, traces: &[Trace], terms: &Terms) {
        for table in traces.iter().flat_map(|trace| &trace.tables).skip(self.table) {
            while let Some(column) = table.columns.get(self.column) {
                let rows = if holds_given_name(table, self.column) { 0 } else { column.values.len() };
                while self.row < rows {
                    self.add(Value(column.values.get(self.row)), terms);
                    self.row += 1;
                    if self.found.len() >= count {
                        return;
                    }
                }
                self.column += 1;
                self.row = 0;
            }
            self.table += 1;
            self.column = 0;
        }
        // One value stands for all those of the fields that were not read.
        if traces.iter().flat_map(|trace| &trace.log).any(|log| !log.skipped_fields.is_empty()) {
            self.found.insert(Value::STRANGER);
        }
    }

    fn add(&mut self, value: Value, terms: &Terms) {
        let value = terms.as_field(value).map_or(value, |(_, value)| value);
        if value != Value::MISSING
            && self.found.insert(value)
            && let View::List(parts) | View::Compound(_, parts) = terms.view(value)
        {
            for &part in parts {
                self.add(part, terms);
            }
        }
    }
}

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

/// The name of a record is a value only where it is one of its fields, as it is in a log.
fn holds_given_name(table: &Table, column: usize) -> bool {
    matches!(&table.schema, Schema::Records { names, fields } if *names == Some(column) && fields[column] == NAME_FIELD)
}
