//! The active domain: all the values of a trace, for a variable that nothing restricts.

use super::scope::ValueSet;
use crate::eval::index::Index;
use crate::optimisation::threshold;
use crate::term::{Terms, Value, View};
use crate::trace::{NAME_FIELD, Schema, Table, Trace};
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
    pub fn get(&mut self, position: usize, traces: &[Trace], terms: &Terms) -> Option<Value> {
        if position >= self.found.len() {
            self.gather(position + 1, traces, terms);
        }
        self.found.get_index(position).copied()
    }

    /// To be asked for each value that is tried against limits.
    pub fn index_if_due(&mut self, traces: &[Trace]) -> Option<Rc<Index>> {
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

/// The name of a record is a value only where it is one of its fields, as it is in a log.
fn holds_given_name(table: &Table, column: usize) -> bool {
    matches!(&table.schema, Schema::Records { names, fields } if *names == Some(column) && fields[column] == NAME_FIELD)
}
