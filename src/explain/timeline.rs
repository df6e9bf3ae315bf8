//! When atoms are true: the rows of a timeline.

use crate::eval::Probe;
use crate::spec::{Arguments, Atom, Pattern};
use crate::term::{RECORD, Term, Value};
use crate::time::{Runs, push_run};
use crate::trace::{Schema, Table, Trace};
use indexmap::{IndexMap, IndexSet};

/// One atom, or all the records that agree in the fields that a pattern names.
#[derive(Clone, Debug)]
pub(crate) struct TimelineRow {
    pub atom: Term,
    pub truth: bool,
    pub runs: Runs,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    /// By when they are first true.
    pub rows: Vec<TimelineRow>,
    /// How many matching facts have no row, for want of room.
    pub left_out: usize,
}

/// Patterns that between them match every fact of the trace, records by their names alone.
pub(crate) fn all_atoms(trace: &Trace) -> Vec<Atom> {
    let pattern = |table: &Table| match table.schema {
        Schema::Atoms { name } => Atom {
            name: Some(trace.terms.term(name).plain()),
            args: Arguments::Positional(vec![Pattern::Any; table.columns.len()]),
            truth: table.truth,
        },
        Schema::Records { .. } => Atom { name: None, args: Arguments::Positional(Vec::new()), truth: table.truth },
    };
    let flags = trace.tables.iter().filter(|_| trace.log.is_some()).flat_map(|table| match &table.schema {
        Schema::Records { fields, names: None } => fields
            .iter()
            .zip(&table.columns)
            .filter(|(_, column)| is_flag(column))
            .map(|(field, _)| field.clone())
            .collect(),
        Schema::Records { .. } | Schema::Atoms { .. } => Vec::new(),
    });
    let flags = flags.map(|name| Atom { name: Some(name), args: Arguments::Positional(Vec::new()), truth: true });
    trace.tables.iter().map(pattern).chain(flags).collect::<IndexSet<Atom>>().into_iter().collect()
}

/// A name alone stands for the atoms of that name too, whatever their arguments.
pub(crate) fn with_namesakes(patterns: &[Atom], trace: &Trace) -> Vec<Atom> {
    let is_named = |atom: &Atom| {
        patterns.iter().any(|pattern| pattern.name == atom.name && pattern.args == Arguments::Positional(Vec::new()))
    };
    let all: IndexSet<Atom> = patterns.iter().cloned().chain(all_atoms(trace).into_iter().filter(is_named)).collect();
    all.into_iter().collect()
}

/// In their order. Without a pattern, all the rows.
pub(crate) fn rows_matching<'t>(trace: &'t Trace, patterns: &[Atom]) -> Vec<(&'t Table, usize)> {
    let mut rows = trace.rows_in_order();
    if !patterns.is_empty() {
        let mut probe = Probe::new(trace, 0);
        let mut matching = std::collections::HashSet::new();
        for pattern in with_namesakes(patterns, trace) {
            probe.each_row(&pattern, |table, row| _ = matching.insert((std::ptr::from_ref(table), row)));
        }
        rows.retain(|&(table, row)| matching.contains(&(std::ptr::from_ref(table), row)));
    }
    rows
}

fn is_flag(column: &crate::trace::Column) -> bool {
    column.values.iter().all(|bits| {
        [Value::TRUE, Value::FALSE, Value::small(0), Value::small(1), Value::MISSING].contains(&Value(bits))
    })
}

/// At most `most` rows, for the facts that match the patterns, in which a variable matches anything.
pub(crate) fn timeline(trace: &Trace, patterns: &[Atom], most: usize) -> Timeline {
    let mut probe = Probe::new(trace, 0);
    let mut spans = IndexMap::<(Term, bool), Vec<(u64, u64)>>::new();
    let mut left_out = 0;
    for pattern in patterns {
        // Making a term for every fact would be slow, so rows are first told apart by their values.
        let mut rows = IndexMap::<(*const Table, Vec<Value>), usize, foldhash::fast::RandomState>::default();
        probe.each_row(pattern, |table, row| {
            let columns = telling_columns(table, pattern);
            let key =
                (std::ptr::from_ref(table), columns.iter().map(|&column| table.columns[column].get(row)).collect());
            let room = rows.len() < most;
            let place = rows.get(&key).copied().or_else(|| {
                let entry = room.then(|| spans.entry((label(table, row, pattern, trace), table.truth)))?;
                let place = entry.index();
                entry.or_default();
                Some(*rows.entry(key).or_insert(place))
            });
            match place {
                Some(place) => spans[place].push((table.times.start(row), table.times.end(row))),
                None => left_out += 1,
            }
        });
    }
    spans.values_mut().for_each(|spans| spans.sort_unstable());
    spans.sort_by(|_, a, _, b| a[0].0.cmp(&b[0].0));
    left_out += spans.values().skip(most).map(Vec::len).sum::<usize>();
    let row = |((atom, truth), spans): ((Term, bool), Vec<(u64, u64)>)| {
        let mut runs = Runs::new();
        spans.into_iter().for_each(|(start, end)| push_run(&mut runs, start, end));
        TimelineRow { atom, truth, runs }
    };
    Timeline { rows: spans.into_iter().take(most).map(row).collect(), left_out }
}

/// The columns that tell one row of the timeline from another.
pub(super) fn telling_columns(table: &Table, pattern: &Atom) -> smallvec::SmallVec<[usize; 4]> {
    match (&table.schema, &pattern.args) {
        (Schema::Atoms { .. }, _) => (0..table.columns.len()).collect(),
        (Schema::Records { fields, names }, Arguments::Named(named)) => {
            let shown = named.iter().filter(|(_, pattern)| !matches!(pattern, Pattern::Test(..)));
            shown.filter_map(|(field, _)| fields.get_index_of(field)).chain(*names).collect()
        }
        (Schema::Records { names, .. }, Arguments::Positional(_)) => names.iter().copied().collect(),
    }
}

pub(super) fn label(table: &Table, row: usize, pattern: &Atom, trace: &Trace) -> Term {
    let Schema::Records { fields, names } = &table.schema else { return table.atom(row, &trace.terms) };
    let value = |column: usize| table.columns[column].get(row).present().map(|value| trace.terms.term(value));
    let name = names.and_then(value).map(|name| name.plain()).or(pattern.name.clone()).unwrap_or(RECORD.into());
    let Arguments::Named(named) = &pattern.args else { return Term::Text(name) };
    let field = |(field, pattern): &(String, Pattern)| match pattern {
        Pattern::Test(comparison, limit) => {
            Some(Term::field(field, Term::Text(format!("{} {limit}", comparison.symbol()))))
        }
        Pattern::Any | Pattern::Const(_) | Pattern::Var(_) | Pattern::List(_) | Pattern::Compound(..) => {
            Some(Term::field(field, value(fields.get_index_of(field)?)?))
        }
    };
    Term::Compound(name, named.iter().filter_map(field).collect())
}
