//! Groups the facts that match a pattern into lanes: one for each atom, or for each quantity that varies.

use super::patterns;
use crate::eval::Probe;
use crate::explain::phrases::pattern_label;
use crate::explain::timeline::{label, telling_columns};
use crate::spec::{Arguments, Atom, Pattern};
use crate::term::Value;
use crate::trace::{Schema, Table, Trace};
use indexmap::IndexMap;
use smallvec::SmallVec;

/// The points `start..end`, and the value of a quantity on them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub start: u64,
    pub end: u64,
    pub value: Option<f64>,
}

pub(super) struct Lane {
    pub label: String,
    pub truth: bool,
    /// By their start.
    pub stretches: Vec<Stretch>,
}

/// Some lanes, and whether there would be more.
type Survey = (Vec<Lane>, bool);
/// What tells one lane from another, without the cost of making a term for every fact: the name of an atom, and
/// the values. A lane's facts may lie in many tables, as when each step has a file.
type Key = (Option<Value>, SmallVec<[Value; 4]>);
type ByKey<T> = IndexMap<Key, T, foldhash::fast::RandomState>;

pub(super) struct Surveyor<'t> {
    probe: Probe<'t>,
}

impl<'t> Surveyor<'t> {
    pub fn new(trace: &'t Trace) -> Surveyor<'t> {
        Surveyor { probe: Probe::new(trace, 0) }
    }

    /// At most `most` lanes, which the patterns share so that none crowds out another.
    pub fn survey(&mut self, atoms: &[Atom], near: u64, most: usize) -> Survey {
        let shown = &atoms[..atoms.len().min(most)];
        let (mut lanes, crowded) = self.survey_each(shown, near, most);
        let mut rank = IndexMap::<String, usize>::new();
        let mut next_rank = |lane: &Lane| {
            let count = rank.entry(lane.label.split('(').next().unwrap_or_default().into()).or_default();
            std::mem::replace(count, *count + 1)
        };
        let mut order: Vec<(usize, usize)> = lanes.iter().map(&mut next_rank).zip(0..).collect();
        order.sort_unstable();
        let (kept, count): (Vec<usize>, usize) = (order.iter().take(most).map(|(_, at)| *at).collect(), lanes.len());
        lanes = lanes.into_iter().enumerate().filter(|(at, _)| kept.contains(at)).map(|(_, lane)| lane).collect();
        lanes.sort_by_key(|lane| lane.stretches.first().map_or(u64::MAX, |first| first.start));
        (lanes, crowded || count > most || shown.len() < atoms.len())
    }

    /// For each pattern the `most` lanes that come nearest to a point, or an empty one if nothing matches.
    pub fn survey_each(&mut self, atoms: &[Atom], near: u64, most: usize) -> Survey {
        let mut lanes = IndexMap::new();
        let mut crowded = false;
        for (found, more) in atoms.iter().flat_map(|atom| self.of_pattern(atom, near, most)) {
            crowded |= more;
            lanes.extend(found.into_iter().map(|lane| ((lane.label.clone(), lane.truth), lane)));
        }
        (lanes.into_values().collect(), crowded)
    }

    fn of_pattern(&mut self, atom: &Atom, near: u64, most: usize) -> Vec<Survey> {
        let curve = |tries: Vec<Atom>| tries.iter().find_map(|open| self.curves(open, near, most));
        let mut surveys: Vec<Survey> = patterns::quantities(atom).into_iter().filter_map(curve).collect();
        // A curve says all that a lane for each of its values would.
        let asks_for_value = matches!(atom.args.patterns().last(), Some(Pattern::Const(_) | Pattern::Test(..)));
        if surveys.is_empty() || asks_for_value {
            let (mut lanes, more) = self.gather(atom, false, near, most);
            let never = || Lane { label: pattern_label(atom), truth: atom.truth, stretches: Vec::new() };
            lanes.extend(lanes.is_empty().then(never));
            surveys.insert(0, (lanes, more));
        }
        surveys.iter_mut().flat_map(|(lanes, _)| lanes).for_each(Lane::join);
        surveys
    }

    /// The last argument as a quantity, if it behaves as one and not as a name.
    fn curves(&mut self, atom: &Atom, near: u64, most: usize) -> Option<Survey> {
        let (lanes, more) = self.gather(atom, true, near, most);
        (lanes.iter().all(Lane::has_one_number_at_a_time) && lanes.iter().any(Lane::varies_steadily))
            .then_some((lanes, more))
    }

    fn gather(&mut self, atom: &Atom, measuring: bool, near: u64, most: usize) -> Survey {
        let trace = self.probe.trace();
        let mut more = false;
        let mut lanes = IndexMap::<String, Vec<Stretch>>::new();
        let mut place = |(table, row): (&Table, usize)| {
            let entry = lanes.entry(name(table, row, atom, measuring, trace));
            let index = entry.index();
            entry.or_default();
            index
        };
        let nearest = self.nearest(atom, measuring, near, most);
        let places: ByKey<usize> = nearest.into_iter().map(|(key, (_, fact))| (key, place(fact))).collect();
        self.probe.each_row(atom, |table, row| {
            let Some(&place) = places.get(&key(table, row, atom, measuring)) else { return more = true };
            let column = measured_column(table, atom).filter(|_| measuring);
            let number = column.and_then(|column| trace.terms.as_number(table.columns[column].get(row)));
            let start = table.times.start(row);
            let end = table.times.end(row);
            lanes[place].push(Stretch { start, end, value: number.map(|number| number.to_f64()) });
        });
        lanes.values_mut().for_each(|stretches| stretches.sort_by_key(|stretch| stretch.start));
        (lanes.into_iter().map(|(label, stretches)| Lane { label, truth: atom.truth, stretches }).collect(), more)
    }

    /// The keys of the `most` lanes that come nearest to a point, each with its distance and one of its facts.
    fn nearest(&mut self, atom: &Atom, measuring: bool, near: u64, most: usize) -> ByKey<(u64, (&'t Table, usize))> {
        let mut best = ByKey::default();
        let mut limit = u64::MAX;
        let trim = |best: &mut ByKey<(u64, (&'t Table, usize))>| {
            best.sort_by(|_, a, _, b| a.0.cmp(&b.0));
            best.truncate(most);
            best.last().map_or(0, |(_, (distance, _))| *distance)
        };
        self.probe.each_row(atom, |table, row| {
            let distance = near.clamp(table.times.start(row), table.times.end(row) - 1).abs_diff(near);
            if distance < limit {
                let known = best.entry(key(table, row, atom, measuring)).or_insert((distance, (table, row)));
                known.0 = distance.min(known.0);
                if best.len() > 2 * most {
                    limit = trim(&mut best);
                }
            }
        });
        trim(&mut best);
        best
    }
}

fn measured_column(table: &Table, atom: &Atom) -> Option<usize> {
    match (&table.schema, &atom.args) {
        (Schema::Records { fields, .. }, Arguments::Named(named)) => fields.get_index_of(&named.last()?.0),
        (Schema::Records { .. }, Arguments::Positional(_)) => None,
        (Schema::Atoms { .. }, _) => table.columns.len().checked_sub(1),
    }
}

fn key(table: &Table, row: usize, atom: &Atom, measuring: bool) -> Key {
    let measured = measuring.then(|| measured_column(table, atom)).flatten();
    let columns = telling_columns(table, atom).into_iter().filter(|column| Some(*column) != measured);
    let name = if let Schema::Atoms { name } = table.schema { Some(name) } else { None };
    (name, columns.map(|column| table.columns[column].get(row)).collect())
}

/// The atom of a fact, with a test as the pattern has it and `_` for a quantity.
fn name(table: &Table, row: usize, atom: &Atom, measuring: bool, trace: &Trace) -> String {
    let term = label(table, row, atom, trace);
    let crate::term::Term::Compound(name, parts) = &term else { return term.to_string() };
    let mut args = match &atom.args {
        Arguments::Positional(_) => Arguments::Positional(parts.iter().cloned().map(Pattern::Const).collect()),
        Arguments::Named(fields) => {
            let filled = |(field, pattern): &(String, Pattern)| {
                let found = parts.iter().filter_map(|part| part.as_field()).find(|(known, _)| known == field);
                let found = found.filter(|_| !matches!(pattern, Pattern::Test(..)));
                (field.clone(), found.map_or_else(|| pattern.clone(), |(_, value)| Pattern::Const(value.clone())))
            };
            Arguments::Named(fields.iter().map(filled).collect())
        }
    };
    let last = match &mut args {
        Arguments::Positional(args) => args.last_mut(),
        Arguments::Named(fields) => fields.last_mut().map(|(_, pattern)| pattern),
    };
    last.into_iter().filter(|_| measuring).for_each(|last| *last = Pattern::Any);
    pattern_label(&Atom { name: Some(name.clone()), args, truth: atom.truth })
}

impl Lane {
    fn has_one_number_at_a_time(&self) -> bool {
        self.stretches.iter().all(|stretch| stretch.value.is_some())
            && self.stretches.windows(2).all(|pair| pair[0].end <= pair[1].start || pair[0].value == pair[1].value)
    }

    /// A number that turns up only now and then is more likely the name of something.
    fn varies_steadily(&self) -> bool {
        let [first, .., last] = self.stretches[..] else { return false };
        let covered = self.stretches.iter().fold(0u64, |sum, stretch| sum.saturating_add(stretch.end - stretch.start));
        covered > 2
            && covered >= (last.end - first.start) / 2
            && self.stretches.iter().any(|stretch| stretch.value != first.value)
    }

    /// Joins the stretches that touch and have the same value.
    fn join(&mut self) {
        self.stretches.dedup_by(|next, last| {
            let joins = next.start <= last.end && next.value == last.value;
            last.end = if joins { last.end.max(next.end) } else { last.end };
            joins
        });
    }
}
