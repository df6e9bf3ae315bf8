//! Spares a pass over all the kept lines, where those of a few [keys](Keying) show that it would find no violation.
//!
//! It reports nothing and settles nothing. Whatever it is unsure of is left to the pass.

use super::keys::Keying;
use super::learned::Learned;
use super::ledger::Ledger;
use super::piece::add_frontiers;
use super::setup::Setup;
use crate::eval::{Engine, Given, Instance};
use crate::optimisation::threshold;
use crate::read::Backlog;
use crate::term::{Number, Term};
use crate::time::Run;
use crate::trace::{Schema, Trace};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// So many lines of a step are screened together before it is over.
const BATCH: usize = 24;

/// Of a value. Two values with one hash only bring in more lines than are needed.
type Key = u64;

#[derive(Clone, Debug)]
struct Line {
    number: u64,
    stamp: Number,
    text: Box<[u8]>,
    keys: SmallVec<[Key; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Screen {
    /// The last lines of a run, without a gap, in the order of their stamps.
    lines: Vec<Line>,
    by_key: HashMap<Key, SmallVec<[u32; 2]>>,
    /// So many of them are known to make no violation certain that has not been reported.
    cleared: usize,
    /// So many make none certain by the end of their own step either.
    closed: usize,
    /// Whether the others would have, when that was last tried.
    is_doubtful: bool,
}

fn key_of(value: &Term) -> Key {
    FixedState::default().hash_one(value)
}

fn keys_of(lines: &[Line]) -> impl Iterator<Item = Key> {
    lines.iter().flat_map(|line| &line.keys).copied()
}

impl Screen {
    /// `trace` has the run's own records among the lines that arrived, one to a line and in order.
    pub fn add(&mut self, keying: &Keying, arrival: &Backlog, trace: &Trace, first_number: u64) {
        let (table, offsets) = (&trace.tables[0], arrival.offsets());
        let Schema::Records { fields, .. } = &table.schema else { return };
        for row in 0..table.len() {
            let columns = keying.fields.iter().filter_map(|field| fields.get_index_of(field));
            let values = columns.filter_map(|column| table.columns[column].get(row).present());
            let position = table.lines.get(row) as usize;
            self.push(Line {
                number: first_number + position as u64,
                stamp: trace.clock.stamp(table.times.start(row)),
                text: arrival.text()[offsets[position]..offsets[position + 1]].into(),
                keys: values.map(|value| key_of(&trace.terms.term(value))).collect(),
            });
        }
    }

    fn push(&mut self, line: Line) {
        line.keys.iter().for_each(|key| self.by_key.entry(*key).or_default().push(self.lines.len() as u32));
        self.lines.push(line);
    }

    /// After a pass, which has left these lines.
    pub fn catch_up(&mut self, backlog: &Backlog) {
        let forgotten = self.lines.partition_point(|line| line.number < backlog.number(0));
        if forgotten > 0 {
            self.by_key.clear();
            std::mem::take(&mut self.lines).into_iter().skip(forgotten).for_each(|line| self.push(line));
        }
        self.closed = self.closed.saturating_sub(forgotten);
        self.clear_all();
    }

    fn clear_all(&mut self) {
        let latest = self.lines.last().map(|line| line.stamp);
        let earlier = self.lines.partition_point(|line| Some(line.stamp) < latest);
        self.is_doubtful &= earlier <= self.closed;
        (self.cleared, self.closed) = (self.lines.len(), self.closed.max(earlier));
    }

    /// Whether no keyed property has a new certain violation. There is a ledger for each query.
    pub fn clears(&mut self, setup: &Setup, learned: &Learned, backlog: &Backlog, ledgers: &[Ledger]) -> bool {
        let slice = self.suspects(&setup.keying).and_then(|suspects| self.slice(suspects, backlog));
        let is_clear = slice.is_some_and(|slice| slice.has_violation(setup, learned, ledgers, false) == Some(false));
        if is_clear {
            self.clear_all();
        }
        is_clear
    }

    /// Once enough lines wait for the end of their step: whether they would be clear if it ended now. Then only a further line
    /// of their keys, or a deadline, makes them suspects again.
    pub fn clears_ahead(&mut self, setup: &Setup, learned: &Learned, backlog: &Backlog, ledgers: &[Ledger]) -> bool {
        let waiting = &self.lines[self.closed..];
        if self.is_doubtful || waiting.len() < threshold(BATCH, 2) {
            return false;
        }
        let slice = self.slice(keys_of(waiting).collect(), backlog);
        let is_clear = slice.is_some_and(|slice| slice.has_violation(setup, learned, ledgers, true) == Some(false));
        if is_clear {
            self.closed = self.lines.len();
        }
        self.is_doubtful = !is_clear;
        is_clear
    }

    /// The keys of the new lines, and of those whose own stamp or deadline has passed since the last look.
    fn suspects(&self, keying: &Keying) -> Option<HashSet<Key>> {
        let (earlier, latest) = (self.lines[..self.cleared].last()?.stamp, self.lines.last()?.stamp);
        let first = if earlier < latest { self.closed } else { self.closed.max(self.cleared) };
        let mut suspects: HashSet<Key> = keys_of(&self.lines[first..]).collect();
        for deadline in &keying.deadlines {
            let (from, to) = (earlier.minus(deadline.offset)?, latest.minus(deadline.offset)?);
            let later = &self.lines[self.lines.partition_point(|line| line.stamp < from)..];
            let passed = later.iter().take_while(|line| line.stamp < to || line.stamp == to && !deadline.included);
            suspects.extend(passed.flat_map(|line| &line.keys));
        }
        Some(suspects)
    }

    /// The lines of these keys, and the last line for its stamp. `None` if that is most of them, or if the backlog has
    /// lines whose keys are not known.
    fn slice(&self, keys: HashSet<Key>, backlog: &Backlog) -> Option<Slice> {
        self.lines.first().filter(|first| first.number == backlog.number(0))?;
        let mut positions: Vec<u32> = keys.iter().flat_map(|key| &self.by_key[key]).copied().collect();
        positions.push(self.lines.len() as u32 - 1);
        positions.sort_unstable();
        positions.dedup();
        if positions.len() > threshold(self.lines.len() / 2, usize::MAX) {
            return None;
        }
        let mut lines = Backlog::default();
        for line in positions.iter().map(|position| &self.lines[*position as usize]) {
            lines.push(&line.text, line.number);
        }
        Some(Slice { keys, lines })
    }
}

/// All the lines of some keys. It lacks records of other keys, so their violations do not count.
struct Slice {
    keys: HashSet<Key>,
    lines: Backlog,
}

impl Slice {
    /// `None` if that cannot be told.
    fn has_violation(&self, setup: &Setup, learned: &Learned, ledgers: &[Ledger], is_step_over: bool) -> Option<bool> {
        let mut trace =
            learned.layout.read(&self.lines, &setup.context()).ok()?.pop().filter(|own| learned.has_roles_of(own))?;
        add_frontiers(&mut trace, &self.lines, learned, Number::ZERO, is_step_over);
        let mut engine = Engine::new(std::slice::from_ref(&trace), setup.given.spec.slots + 1);
        engine.allow(setup.given.settings.budget(trace.facts()));
        let queries = setup.plans.queries.iter().zip(ledgers).zip(&setup.is_keyed);
        for ((query, ledger), _) in queries.filter(|(_, is_keyed)| **is_keyed) {
            let is_suspect =
                |(_, given): &(_, Given)| matches!(given, Given::Term(value) if self.keys.contains(&key_of(value)));
            let is_new = |instance: &Instance| {
                let last = trace.clock.stamp(instance.point + instance.length - 1);
                ledger.settled.is_none_or(|settled| last > settled.stamp) && instance.given.iter().any(is_suspect)
            };
            if engine
                .count_within(&query.certain, Run { start: 0, end: trace.points() })
                .ok()?
                .examples
                .iter()
                .any(is_new)
            {
                return Some(true);
            }
        }
        Some(false)
    }
}
