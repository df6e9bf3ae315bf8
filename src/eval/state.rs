//! One state of a simulation, with the indexes that the engine reads it through, kept up as atoms change.

use super::engine::{Engine, Flow, Sink};
use super::key::Key;
use super::live_index::LiveIndex;
use super::plan::Lookup;
use super::sieve::{Channel, Sieve};
use crate::term::{Terms, Value};
use crate::time::TimeSet;
use foldhash::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AtomId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(super) struct AtomState {
    pub atom: Value,
    /// Whether it is known to be false, and whether it is true.
    pub known: [bool; 2],
    /// In the channel of its name, and in that of its name and first argument.
    seats: [Seat; 2],
}

/// Where an atom stands among those of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seat {
    pub channel: u32,
    place: u32,
}

impl Seat {
    const NONE: Seat = Seat { channel: u32::MAX, place: 0 };
}

impl AtomState {
    #[inline]
    pub fn seats(&self) -> &[Seat] {
        &self.seats[..if self.seats[1] == Seat::NONE { 1 } else { 2 }]
    }
}

/// The atoms of one channel, and who hears of their changes.
#[derive(Debug, Default)]
pub(super) struct Listeners {
    atoms: Vec<AtomId>,
    indexes: Vec<usize>,
    pub triggers: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct State {
    /// Every atom that has ever been set.
    pub atoms: Vec<AtomState>,
    /// By the place of the atom in the table of terms.
    ids: Vec<Option<AtomId>>,
    /// Of the atoms that have no place there: a variable that stands as an effect may hold a number.
    inline_ids: HashMap<Value, Option<AtomId>>,
    channels: HashMap<Channel, u32>,
    pub listeners: Vec<Listeners>,
    /// By the slot of the lookup. An index is made when it is first read.
    indexes: Vec<Option<Rc<LiveIndex>>>,
}

impl State {
    pub fn channel(&mut self, channel: Channel) -> u32 {
        *self.channels.entry(channel).or_insert_with(|| {
            self.listeners.push(Listeners::default());
            self.listeners.len() as u32 - 1
        })
    }

    /// Also says whether the atom is new.
    pub fn intern(&mut self, atom: Value, terms: &Terms) -> (AtomId, bool) {
        let known = match atom.entry() {
            Some(entry) => {
                self.ids.resize(terms.len(), None);
                &mut self.ids[entry]
            }
            None => self.inline_ids.entry(atom).or_default(),
        };
        if let Some(id) = *known {
            return (id, false);
        }
        let id = *known.insert(AtomId(self.atoms.len() as u32));
        let (name, args) = terms.as_compound(atom).unwrap_or((atom, &[]));
        let mut join = |first: Value| {
            let channel = self.channel((name, first));
            let atoms = &mut self.listeners[channel as usize].atoms;
            atoms.push(id);
            Seat { channel, place: atoms.len() as u32 - 1 }
        };
        let seats = [join(Value::MISSING), args.first().map_or(Seat::NONE, |&first| join(first))];
        self.atoms.push(AtomState { atom, known: [false; 2], seats });
        (id, true)
    }

    #[inline]
    pub fn change(&mut self, id: AtomId, truth: bool, known: bool, terms: &Terms) {
        let state = &mut self.atoms[id.0 as usize];
        state.known[usize::from(truth)] = known;
        for seat in state.seats() {
            for &slot in &self.listeners[seat.channel as usize].indexes {
                if let Some(index) = self.indexes[slot].as_mut().filter(|index| index.sieve.truth == truth) {
                    Rc::make_mut(index).change(state.atom, seat.place, known, terms);
                }
            }
        }
    }

    #[inline]
    fn index(&mut self, lookup: &Lookup, terms: &mut Terms) -> Rc<LiveIndex> {
        if let Some(Some(index)) = self.indexes.get(lookup.slot) {
            index.clone()
        } else {
            self.add_index(lookup, terms)
        }
    }

    fn add_index(&mut self, lookup: &Lookup, terms: &mut Terms) -> Rc<LiveIndex> {
        let (sieve, channel) = Sieve::new(&lookup.atom, terms);
        let (channel, mut index) = (self.channel(channel), LiveIndex::new(sieve, lookup.keys.len()));
        let listeners = &mut self.listeners[channel as usize];
        listeners.indexes.push(lookup.slot);
        for (state, place) in listeners.atoms.iter().map(|id| &self.atoms[id.0 as usize]).zip(0..) {
            if state.known[usize::from(lookup.atom.truth)] {
                index.change(state.atom, place, true, terms);
            }
        }
        super::engine::slot(&mut self.indexes, lookup.slot, || index)
    }
}

impl<'t> Engine<'t> {
    #[inline]
    fn live(&mut self, lookup: &Lookup) -> (Rc<LiveIndex>, Key) {
        let keys = self.key(&lookup.keys);
        (self.state.get_or_insert_default().index(lookup, &mut self.values.terms), keys)
    }

    pub(super) fn state_has(&mut self, lookup: &Lookup) -> bool {
        let (index, keys) = self.live(lookup);
        index.has(&keys)
    }

    pub(super) fn search_state(&mut self, lookup: &Lookup, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let (index, keys) = self.live(lookup);
        index.group(&keys).try_for_each(|values| {
            self.bind(&lookup.free, values);
            self.emit(context.clone(), sink)
        })
    }
}
