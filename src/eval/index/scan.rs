//! Finds the rows of a trace that match an atom.

use super::pattern::Matcher;
use crate::optimisation::{Optimisation, threshold};
use crate::spec::{Arguments, Atom, Pattern, Role, Var};
use crate::term::{Term, Terms, Value};
use crate::time::{Run, Runs, TimeSet, Union, push_run};
use crate::trace::{Ints, IntsBuilder, Schema, Table, Times, Trace};
use crate::vector::set_bits;
use roaring::RoaringBitmap;
use std::ops::Range;
use std::sync::Arc;

/// A column, and what it must match.
type Check = (usize, Matcher);

/// One way in which the rows of a table can match an atom.
pub(crate) struct Selection<'t> {
    pub table: &'t Table,
    checks: Vec<Check>,
    /// The rows that are looked at.
    range: Range<usize>,
}

/// The ways in which rows of the trace can match the atom. Its variables must be numbered from 0.
pub(crate) fn selections<'t>(atom: &Atom, trace: &'t Trace, terms: &mut Terms) -> Vec<Selection<'t>> {
    let mut bound: Vec<Var> = Vec::new();
    let matchers: Vec<Matcher> =
        atom.args.patterns().into_iter().map(|arg| Matcher::new(arg, &mut bound, terms)).collect();
    let mut found = Vec::new();
    if let Arguments::Positional(_) = atom.args
        && let Some(name) = atom.name.as_deref().and_then(|name| terms.find_text(name))
    {
        let tables =
            trace.atom_tables(name).filter(|table| table.columns.len() == matchers.len() && table.truth == atom.truth);
        found.extend(tables.map(|table| Selection::new(table, matchers.iter().cloned().enumerate())));
    }
    let fields: Vec<&str> = match &atom.args {
        Arguments::Named(fields) => fields.iter().map(|(field, _)| field.as_str()).collect(),
        Arguments::Positional(args) if args.is_empty() => Vec::new(),
        Arguments::Positional(_) => return found,
    };
    for table in trace.record_tables() {
        let Schema::Records { fields: known, names } = &table.schema else { continue };
        let checks: Option<Vec<Check>> = fields
            .iter()
            .zip(&matchers)
            .map(|(field, matcher)| Some((known.get_index_of(*field)?, matcher.clone())))
            .collect();
        if let Some(checks) = checks
            && table.truth == atom.truth
        {
            found.extend(records_named(atom.name.as_deref(), table, checks, terms));
        }
        if fields.is_empty()
            && trace.log.is_some()
            && let Some(column) = atom.name.as_ref().and_then(|name| known.get_index_of(name))
        {
            found.extend(flags(table, column, *names, atom.truth));
        }
    }
    found
}

/// The records of this name, or of any, that pass the checks.
fn records_named<'t>(
    name: Option<&str>,
    table: &'t Table,
    checks: Vec<Check>,
    terms: &mut Terms,
) -> Vec<Selection<'t>> {
    let Some(name) = name else { return vec![Selection::new(table, checks)] };
    let named = |column: usize| {
        let has_name = (column, Matcher::new(&Pattern::Const(Term::text(name)), &mut Vec::new(), terms));
        Selection::new(table, [has_name].into_iter().chain(checks.clone()))
    };
    table.schema.naming_columns().map(named).collect()
}

/// In a record without a type, a field that is true or 1 makes the atom of its name true.
fn flags(table: &Table, column: usize, names: Option<usize>, truth: bool) -> [Selection<'_>; 2] {
    [Value::boolean(truth), Value::small(truth.into())].map(|value| {
        let untyped = names.map(|names| (names, Matcher::Is(Value::MISSING)));
        Selection::new(table, [(column, Matcher::Is(value))].into_iter().chain(untyped))
    })
}

impl<'t> Selection<'t> {
    fn new(table: &'t Table, checks: impl IntoIterator<Item = Check>) -> Selection<'t> {
        Selection { table, checks: checks.into_iter().collect(), range: 0..table.len() }
    }

    /// Leaves out most of the rows that are true nowhere in `run`, if there is one.
    pub fn near(self, run: Option<Run>) -> Selection<'t> {
        Selection { range: run.map_or(self.range, |run| self.table.rows_near(run)), ..self }
    }

    /// In parts that start small, for a search that may end at the first row.
    pub fn blocks(&self) -> impl Iterator<Item = Selection<'t>> {
        let Range { start, end } = self.range;
        let starts = std::iter::successors(Some(start), move |&from| Some(from + (from - start).clamp(16, 1 << 16)));
        let ranges = starts.clone().zip(starts.skip(1)).take_while(move |(from, _)| *from < end);
        ranges.map(move |(from, to)| Selection {
            table: self.table,
            checks: self.checks.clone(),
            range: from..to.min(end),
        })
    }

    fn is_whole_table(&self) -> bool {
        self.range.len() == self.table.len()
    }

    /// The rows that have all the constants, and the checks that those rows must still pass.
    fn narrowed(&self) -> (Vec<u32>, Vec<&Check>) {
        let method = if self.is_whole_table() { Optimisation::PostingLists } else { Optimisation::ColumnScan };
        // With few rows, looking at each costs less.
        let by_column = self.range.len() >= threshold(256, 1) && method.is_on();
        let mut constants = Vec::new();
        let mut rest = Vec::new();
        for check in &self.checks {
            match check {
                (column, Matcher::Is(value)) if by_column && *value != Value::MISSING => {
                    constants.push((*column, *value));
                }
                _ => rest.push(check),
            }
        }
        let rows =
            method.attempt(|| if self.is_whole_table() { self.posted(&constants) } else { self.scanned(&constants) });
        (rows.unwrap_or_else(|| (self.range.start as u32..self.range.end as u32).collect()), rest)
    }

    /// Posting lists are kept with the table, and so serve every later question. `None` if there is no constant.
    fn posted(&self, constants: &[(usize, Value)]) -> Option<Vec<u32>> {
        let lists = constants.iter().map(|&(column, value)| self.table.rows_with(column, value));
        let posted = lists.reduce(|a, b| Arc::<RoaringBitmap>::new(&*a & &*b))?;
        let mut rows = vec![0; posted.len() as usize];
        _ = posted.iter().next_many(&mut rows);
        Some(rows)
    }

    /// For a part of the table, which is looked at once. `None` if there is no constant.
    fn scanned(&self, constants: &[(usize, Value)]) -> Option<Vec<u32>> {
        let each =
            constants.iter().map(|&(column, value)| self.table.columns[column].equal_bits(value, self.range.clone()));
        let bits = each.reduce(|a, b| a.iter().zip(b).map(|(a, b)| a & b).collect())?;
        Some(set_bits(&bits, self.range.start as u32))
    }

    /// Calls `visit` with each matching row, and the values of the atom's variables in it.
    pub fn each(&self, vars: usize, terms: &Terms, mut visit: impl FnMut(u32, &[Value])) {
        let (rows, checks) = self.narrowed();
        let mut env = vec![Value::MISSING; vars];
        for row in rows {
            let passes = |(column, matcher): &&Check| {
                let value = self.table.columns[*column].get(row as usize);
                // A selection may ask for a missing value, which no pattern matches.
                if let Matcher::Is(wanted) = matcher {
                    value == *wanted
                } else {
                    matcher.matches(value, terms, &mut env)
                }
            };
            if checks.iter().all(passes) {
                visit(row, &env);
            }
        }
    }

    /// The matching rows, and a column of values for each variable.
    pub fn rows(&self, vars: usize, terms: &Terms) -> (Vec<u32>, Vec<Ints>) {
        if let Some(found) = Optimisation::PlainAtoms.attempt(|| self.plain_rows(vars)) {
            return found;
        }
        let mut rows = Vec::new();
        if let Some(columns) = self.columns_of_vars(vars) {
            self.each(vars, terms, |row, _| rows.push(row));
            let values = self.gather(&columns, &rows);
            return (rows, values);
        }
        let mut columns: Vec<IntsBuilder> = (0..vars).map(|_| IntsBuilder::default()).collect();
        self.each(vars, terms, |row, values| {
            rows.push(row);
            for (column, value) in columns.iter_mut().zip(values) {
                column.push(value.0);
            }
        });
        (rows, columns.into_iter().map(IntsBuilder::finish).collect())
    }

    /// As [`rows`](Self::rows) with their times, if it is plain without a look at any row that all of them match.
    pub fn all_rows(&self, vars: usize) -> Option<(Times, Vec<Ints>)> {
        let whole =
            |column: usize| Some(&self.table.columns[column].values).filter(|values| values.len() == self.table.len());
        let passes_all = |(column, matcher): &Check| match (matcher, whole(*column)) {
            (Matcher::Is(wanted), Some(Ints::Line { first, stride: 0, .. })) => wanted.0 == *first,
            (matcher, values) => matches!(matcher, Matcher::Bind(_)) && values.is_some(),
        };
        if !self.checks.iter().all(passes_all) {
            return None;
        }
        let part = |values: &Ints| values.slice(self.range.clone());
        let values: Vec<Ints> = self.columns_of_vars(vars)?.into_iter().filter_map(whole).map(part).collect();
        let times = Times { starts: part(&self.table.times.starts), ends: self.table.times.ends.as_ref().map(part) };
        values.iter().all(|column| !column.contains(Value::MISSING.0)).then_some((times, values))
    }

    /// The column that gives each variable its value, unless one is bound inside a term.
    fn columns_of_vars(&self, vars: usize) -> Option<Vec<usize>> {
        let column_of = |var: usize| {
            let binds = |(_, matcher): &&Check| matches!(matcher, Matcher::Bind(slot) if *slot == var);
            self.checks.iter().find(binds).map(|(column, _)| *column)
        };
        (0..vars).map(column_of).collect()
    }

    fn gather(&self, columns: &[usize], rows: &[u32]) -> Vec<Ints> {
        columns.iter().map(|&column| self.table.columns[column].gather(rows, self.table.len())).collect()
    }

    /// Most atoms are constants and variables side by side. The constants then give the rows, and no row is looked at.
    fn plain_rows(&self, vars: usize) -> Option<(Vec<u32>, Vec<Ints>)> {
        if !self.checks.iter().all(|(_, matcher)| matches!(matcher, Matcher::Bind(_) | Matcher::Is(_))) {
            return None;
        }
        let (rows, unchecked) = self.narrowed();
        if unchecked.len() > vars {
            return None;
        }
        let values = self.gather(&self.columns_of_vars(vars)?, &rows);
        let is_complete = values.iter().all(|column| !column.contains(Value::MISSING.0));
        is_complete.then_some((rows, values))
    }

    /// The points at which some row matches, on a clock of `len` points.
    fn points(&self, len: u64, terms: &Terms) -> TimeSet {
        let times = &self.table.times;
        let is_row_per_point = matches!(times.starts, Ints::Line { first: 0, stride: 1, len: rows } if rows as u64 == len)
            && self.range.len() as u64 == len
            && times.ends.is_none();
        if let [(column, Matcher::Is(value))] = self.checks[..]
            && is_row_per_point
            && Optimisation::ColumnAsTimeSet.used()
        {
            return TimeSet::from_bits(self.table.columns[column].equal_bits(value, self.range.clone()), len);
        }
        let mut runs = Runs::new();
        self.each(0, terms, |row, _| push_run(&mut runs, times.start(row as usize), times.end(row as usize)));
        let points = TimeSet::from_runs(runs);
        // One bit for each point of the clock would be too much for a part of the table.
        if self.is_whole_table() { points.compacted(len) } else { points }
    }
}

/// The points at which an atom without variables is true. Outside `horizon`, some may be lacking.
pub(crate) fn points_of(atom: &Atom, trace: &Trace, horizon: Option<Run>, terms: &mut Terms) -> TimeSet {
    let mut union = Union::default();
    for selection in selections(atom, trace, terms) {
        union.add(selection.near(horizon).points(trace.points(), terms));
    }
    union.finish()
}

/// The atom with its variables numbered from 0, in the order of `vars`. Any other becomes a wildcard.
pub(crate) fn numbered(atom: &Atom, vars: &[Var]) -> Atom {
    atom.map_vars(|var| match vars.iter().position(|other| *other == var) {
        Some(position) => Pattern::Var(Var { slot: position as u32, role: Role::Data }),
        None => Pattern::Any,
    })
}
