//! The names, fields and values that a sample has.

use crate::term::{RECORD, Term, Value, quoted_if_needed};
use crate::trace::{Schema, Table, Trace};
use foldhash::HashSet;
use indexmap::{IndexMap, IndexSet};

/// Of one place in the atoms of one name.
const MOST_VALUES: usize = 500;

/// The place of a value inside an atom or a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Field(String),
    Argument(usize),
}

/// What stands in one place: at the top, the atoms themselves.
#[derive(Debug, Default)]
pub(super) struct Contents {
    /// The items of a list count as values of its place.
    pub values: IndexSet<Term>,
    /// By their names: what the compound terms have in each slot.
    pub compounds: IndexMap<String, IndexMap<Slot, Contents>>,
}

impl Contents {
    pub fn of(traces: &[Trace]) -> Contents {
        let mut contents = Contents::default();
        for trace in traces {
            trace.tables.iter().for_each(|table| contents.add_table(table, trace));
        }
        contents
    }

    /// The first few values, for people.
    pub fn examples(&self) -> String {
        const SHOWN: usize = 4;
        let terms = self.compounds.keys().map(|name| format!("{}(…)", quoted_if_needed(name)));
        let mut all = self.values.iter().map(Term::to_string).chain(terms).map(|text| text.chars().take(40).collect());
        let first: Vec<String> = all.by_ref().take(SHOWN).collect();
        first.join(", ") + if all.next().is_some() { ", …" } else { "" }
    }

    fn add_table(&mut self, table: &Table, trace: &Trace) {
        let (fields, naming) = match &table.schema {
            Schema::Atoms { .. } => (None, None),
            Schema::Records { fields, names } => (Some(fields), *names),
        };
        let name_of = |row: usize| match table.schema {
            Schema::Atoms { name } => name,
            Schema::Records { .. } => naming.map_or(Value::MISSING, |column| table.columns[column].get(row)),
        };
        let text = |name: Value| name.present().map_or(RECORD.into(), |name| trace.terms.term(name).plain());
        // For each name: which values of the column at hand have been taken.
        let mut taken: IndexMap<Value, HashSet<Value>> =
            (0..table.len()).map(|row| (name_of(row), HashSet::default())).collect();
        taken.keys().for_each(|name| _ = self.compounds.entry(text(*name)).or_default());
        for (index, column) in table.columns.iter().enumerate() {
            let slot = fields.map_or(Slot::Argument(index), |fields| Slot::Field(fields[index].clone()));
            taken.values_mut().for_each(HashSet::clear);
            for row in column.first..column.first + column.values.len() {
                let (value, known) = (column.get(row), &mut taken[&name_of(row)]);
                if value.present().is_none() || known.len() == MOST_VALUES || !known.insert(value) {
                    continue;
                }
                let own = (naming != Some(index)).then(|| text(name_of(row)));
                for name in own.into_iter().chain(fields.map(|_| RECORD.into())) {
                    let slots = self.compounds.entry(name).or_default();
                    slots.entry(slot.clone()).or_default().add(trace.terms.term(value));
                }
            }
        }
    }

    fn add(&mut self, value: Term) {
        match value {
            _ if self.values.len() + self.compounds.len() >= MOST_VALUES => {}
            Term::List(items) => items.into_iter().for_each(|item| self.add(item)),
            Term::Compound(name, parts) => {
                let slots = self.compounds.entry(name).or_default();
                for (index, part) in parts.iter().enumerate() {
                    let named = part.as_field().map(|(field, value)| (Slot::Field(field.into()), value));
                    let (slot, value) = named.unwrap_or((Slot::Argument(index), part));
                    slots.entry(slot).or_default().add(value.clone());
                }
            }
            Term::Bool(_) | Term::Number(_) | Term::Text(_) => _ = self.values.insert(value),
        }
    }
}
