//! A trace in memory: a clock, and atoms in columns with the lines that they came from.

mod aligned;
mod column;
mod consistency;
mod dates;
mod facts;
mod grid;
mod ints;
mod origin;
mod piece;
mod remarks;
mod rows;
mod script;
mod table;

pub(crate) use column::Column;
pub(crate) use dates::{DateUnit, WrittenDates};
pub(crate) use facts::{Fact, Facts, Groups, NAME_FIELD};
pub(crate) use grid::DeclaredClock;
pub(crate) use ints::{Ints, IntsBuilder};
pub(crate) use origin::Origin;
pub(crate) use piece::{CarriedValue, Mark};
pub(crate) use remarks::{Cells, Doubt, Reliance, Remarks};
pub(crate) use rows::{Batch, Rows};
pub(crate) use script::ScriptPlace;
pub(crate) use table::{CLASS_FIELD, Postings, Schema, Table, Times};

use crate::error::{Code, Diagnostic, Place, nearest};
use crate::term::{Number, Term, Terms, Value};
use crate::time::Clock;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::sync::Arc;

/// One run of a story or simulation: a row of time points, and the atoms that are true at each.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) name: String,
    pub(crate) clock: Arc<Clock>,
    pub(crate) terms: Arc<Terms>,
    pub(crate) tables: Vec<Table>,
    /// The tables of positional atoms by name, and those of records under `Value::MISSING`.
    by_name: HashMap<Value, SmallVec<[usize; 2]>>,
    /// `None` for a trace that was not read from a log of records.
    pub(crate) log: Option<LogInfo>,
    pub(crate) remarks: Remarks,
    /// Its name as a value, if that is not `name`.
    pub(crate) label: Option<Term>,
    /// On a clock that it shares with others: the points at which it starts and ends.
    pub(crate) extent: Option<[u64; 2]>,
    /// `None` unless a `Reader` gave it to the user.
    pub(crate) origin: Option<Origin>,
}

/// How a log of records was understood.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogInfo {
    pub time_field: Option<String>,
    pub type_field: Option<String>,
    /// Fields that the log has, and that were not read because no property names them.
    pub skipped_fields: Vec<String>,
    /// `None` unless the log has dates.
    pub dates: Option<WrittenDates>,
    /// Its times are numbers that are known to be seconds.
    pub in_seconds: bool,
    /// Whether other fields than the time were read as times.
    pub has_stamp_fields: bool,
    /// Whether it was read with `until`, `hold` or `step`, so that a record and its time do not say all of it.
    pub has_spans: bool,
    /// Those of the `read` statements.
    pub script_places: Vec<ScriptPlace>,
    /// For a piece of a longer log: what each field that has values has shown.
    pub cells: Vec<(String, Cells)>,
}

impl Trace {
    pub(crate) fn new(
        name: String,
        clock: Clock,
        terms: Arc<Terms>,
        tables: Vec<Table>,
        log: Option<LogInfo>,
    ) -> Trace {
        debug_assert!(tables.iter().all(|table| table.fits(clock.len())), "rows are sorted, and lie on the clock");
        Trace {
            name,
            clock: Arc::new(clock),
            terms,
            tables,
            by_name: HashMap::default(),
            log,
            remarks: Remarks::default(),
            label: None,
            extent: None,
            origin: None,
        }
        .indexed()
    }

    /// One point, at which nothing is true.
    pub(crate) fn blank() -> Trace {
        Trace::new(String::new(), Clock::even(0, 1, 0, 1, 1), Arc::default(), Vec::new(), None)
    }

    /// The warning that broken lines were passed over, if any were.
    pub(crate) fn skipped_lines(&self) -> Option<Diagnostic> {
        let first = self.remarks.first_skipped.clone()?;
        let count = self.remarks.skipped_lines;
        let lines = if count == 1 { "1 broken line was".into() } else { format!("{count} broken lines were") };
        let message = format!("{lines} skipped, this one first: {}", first.message);
        Some(Diagnostic { place: first.place, ..Diagnostic::new(Code::Skipped, message) })
    }

    pub(crate) fn with_remarks(self, remarks: Remarks) -> Trace {
        Trace { remarks, ..self }
    }

    fn indexed(mut self) -> Trace {
        self.by_name.clear();
        for (index, table) in self.tables.iter().enumerate() {
            let name = if let Schema::Atoms { name } = table.schema { name } else { Value::MISSING };
            self.by_name.entry(name).or_default().push(index);
        }
        self
    }

    /// What reports call the trace.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of time points.
    pub fn points(&self) -> u64 {
        self.clock.len()
    }

    /// The number of facts or records.
    pub fn facts(&self) -> usize {
        self.tables.iter().map(Table::len).sum()
    }

    pub(crate) fn atom_tables(&self, name: Value) -> impl Iterator<Item = &Table> {
        self.by_name.get(&name).into_iter().flatten().map(|&index| &self.tables[index])
    }

    pub(crate) fn has_atom_or_term(&self, name: &str, arity: usize) -> bool {
        let has_atom = |name: Value| self.atom_tables(name).any(|table| table.columns.len() == arity);
        self.terms.find_text(name).is_some_and(has_atom) || self.terms.has_compound(name, arity)
    }

    pub(crate) fn record_tables(&self) -> impl Iterator<Item = &Table> {
        self.atom_tables(Value::MISSING)
    }

    /// The field, read or not, that `name` is most likely a slip for.
    pub(crate) fn nearest_field(&self, name: &str) -> Option<&str> {
        let read = self.tables.iter().filter_map(|table| match &table.schema {
            Schema::Records { fields, .. } => Some(fields),
            Schema::Atoms { .. } => None,
        });
        nearest(name, read.flatten().chain(self.log.iter().flat_map(|log| &log.skipped_fields)).map(String::as_str))
    }

    /// Every row, by its start and then in the order of its file.
    pub(crate) fn rows_in_order(&self) -> Vec<(&Table, usize)> {
        let mut rows: Vec<_> =
            self.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row))).collect();
        rows.sort_by_key(|(table, row)| (table.times.start(*row), table.lines.get(*row)));
        rows
    }

    /// The stamps at which a row starts and ends. One that lasts does so up to the point at which it is no longer true.
    pub(crate) fn span(&self, table: &Table, row: usize) -> (Number, Number) {
        let end = table.times.end(row);
        let next = (table.times.ends.is_some() && end < self.points()).then(|| self.clock.stamp(end));
        let least = self.clock.end_stamp(end);
        (self.clock.stamp(table.times.start(row)), next.map_or(least, |next| next.max(least)))
    }

    /// Whether it is a log whose records, each with its time, say all of it.
    pub(crate) fn is_plain_log(&self) -> bool {
        self.log.as_ref().is_some_and(|log| !log.has_spans)
    }

    /// Where in the story's own source a record comes from, if it says so.
    pub(crate) fn script_place(&self, table: &Table, row: usize) -> Option<Place> {
        self.log.as_ref()?.script_places.iter().find_map(|place| place.of(table, row, &self.terms))
    }

    /// The stamp of a time that is written as reports write this trace's times.
    pub(crate) fn stamp_of(&self, time: &str) -> Option<Number> {
        match self.log.as_ref().and_then(|log| log.dates.as_ref()) {
            Some(dates) => dates.stamp_of(time, &self.clock, &self.terms),
            None => Number::parse(time),
        }
    }

    /// A point's date, as a dated log wrote it.
    pub(crate) fn date(&self, point: u64) -> Option<String> {
        let dates = self.log.as_ref()?.dates.as_ref()?;
        Some(dates.of(point, &self.clock, &self.terms))
    }

    /// Moves traces to one table of terms, so that their values can be compared.
    pub(crate) fn share_terms(traces: &mut [Trace]) {
        let mut shared = Terms::default();
        let mut last: Option<(Arc<Terms>, Vec<Value>)> = None;
        for trace in traces.iter_mut() {
            let same = last.take().filter(|(terms, _)| Arc::ptr_eq(terms, &trace.terms));
            let (_, renamed) = last.insert(same.unwrap_or_else(|| (trace.terms.clone(), shared.absorb(&trace.terms))));
            *trace = trace.renamed(renamed);
        }
        for trace in traces.iter() {
            shared.value(&trace.label());
        }
        let shared = Arc::new(shared);
        traces.iter_mut().for_each(|trace| trace.terms = shared.clone());
    }

    /// The value of a variable that ranges over traces.
    pub(crate) fn label(&self) -> Term {
        self.label.clone().unwrap_or_else(|| Term::text(&self.name))
    }

    fn renamed(&self, renamed: &[Value]) -> Trace {
        let mut trace = self.clone();
        for table in &mut trace.tables {
            table.columns.iter_mut().for_each(|column| column.rename(renamed));
            if let Schema::Atoms { name } = &mut table.schema {
                *name = name.renamed(renamed);
            }
        }
        trace.log.iter_mut().flat_map(|log| &mut log.dates).for_each(|own| own.dates.rename(renamed));
        trace.indexed()
    }
}
