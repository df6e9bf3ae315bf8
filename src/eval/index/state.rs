//! One state of a simulation, with indexes that are kept up as atoms change.

use super::atom_matcher::{AtomMatcher, Channel};
use super::key::Key;
use super::state_index::{News, StateIndex};
use crate::spec::Atom;
use crate::term::{Terms, Value};
use foldhash::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AtomId(pub u32);

/// An atom, a truth value, and whether the atom now has that value.
pub(crate) type Change = (AtomId, bool, bool);

#[derive(Clone, Copy, Debug)]
struct AtomState {
    atom: Value,
    /// By truth value: whether it is known to be false, and whether it is true.
    known: [bool; 2],
    /// In the channel of its name, and in that of its name and first argument.
    memberships: [Membership; 2],
}

/// Where an atom stands among those of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Membership {
    channel: u32,
    place: u32,
}

impl Membership {
    const NONE: Membership = Membership { channel: u32::MAX, place: 0 };
}

impl AtomState {
    #[inline]
    fn memberships(&self) -> &[Membership] {
        let has_argument = self.memberships[1] != Membership::NONE;
        &self.memberships[..if has_argument { 2 } else { 1 }]
    }
}

/// The atoms of one channel, and who hears of their changes.
#[derive(Debug, Default)]
struct Subscribers {
    atoms: Vec<AtomId>,
    indexes: Vec<usize>,
    triggers: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    /// Every atom that has ever been set.
    atoms: Vec<AtomState>,
    /// By the place of the atom in the table of terms.
    ids: Vec<Option<AtomId>>,
    /// Of the atoms that have no place there: a variable that stands as an effect may hold a number.
    inline_ids: HashMap<Value, Option<AtomId>>,
    channels: HashMap<Channel, u32>,
    /// For each channel.
    subscribers: Vec<Subscribers>,
    /// By the slot of the lookup. An index is made when it is first read.
    indexes: Vec<Option<Rc<StateIndex>>>,
}

impl State {
    fn channel_id(&mut self, channel: Channel) -> u32 {
        *self.channels.entry(channel).or_insert_with(|| {
            self.subscribers.push(Subscribers::default());
            self.subscribers.len() as u32 - 1
        })
    }

    /// Has [`triggers`](Self::triggers) give this number for each atom of the channel.
    pub fn subscribe(&mut self, channel: Channel, trigger: usize) {
        let channel = self.channel_id(channel);
        self.subscribers[channel as usize].triggers.push(trigger);
    }

    #[inline]
    pub fn triggers(&self, id: AtomId) -> impl Iterator<Item = usize> {
        let memberships = self.atoms[id.0 as usize].memberships().iter();
        memberships.flat_map(|membership| &self.subscribers[membership.channel as usize].triggers).copied()
    }

    #[inline]
    pub fn atom(&self, id: AtomId) -> Value {
        self.atoms[id.0 as usize].atom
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
        let by_name = self.join((name, Value::MISSING), id);
        let by_argument = args.first().map_or(Membership::NONE, |&first| self.join((name, first), id));
        self.atoms.push(AtomState { atom, known: [false; 2], memberships: [by_name, by_argument] });
        (id, true)
    }

    fn join(&mut self, channel: Channel, id: AtomId) -> Membership {
        let channel = self.channel_id(channel);
        let atoms = &mut self.subscribers[channel as usize].atoms;
        atoms.push(id);
        Membership { channel, place: atoms.len() as u32 - 1 }
    }

    #[inline]
    pub fn change(&mut self, (id, truth, known): Change, terms: &Terms) {
        let state = &mut self.atoms[id.0 as usize];
        state.known[usize::from(truth)] = known;
        for membership in state.memberships() {
            for &slot in &self.subscribers[membership.channel as usize].indexes {
                if let Some(index) = self.indexes[slot].as_mut().filter(|index| index.matcher.truth == truth) {
                    Rc::make_mut(index).change(state.atom, membership.place, known, terms);
                }
            }
        }
    }

    /// The index in this slot, of the matches of `atom` by its first `keys` variables.
    #[inline]
    pub fn index(&mut self, slot: usize, atom: &Atom, keys: usize, terms: &mut Terms) -> Rc<StateIndex> {
        match self.indexes.get(slot) {
            Some(Some(index)) => index.clone(),
            _ => self.add_index(slot, atom, keys, terms),
        }
    }

    /// For an index that has been made.
    pub fn news(&mut self, slot: usize, keys: &Key, seen: Option<u64>) -> Option<News> {
        Some(Rc::make_mut(self.indexes.get_mut(slot)?.as_mut()?).news(keys, seen))
    }

    fn add_index(&mut self, slot: usize, atom: &Atom, keys: usize, terms: &mut Terms) -> Rc<StateIndex> {
        let matcher = AtomMatcher::new(atom, terms);
        let channel = self.channel_id(matcher.channel());
        let mut index = StateIndex::new(matcher, keys);
        let subscribers = &mut self.subscribers[channel as usize];
        subscribers.indexes.push(slot);
        for (id, place) in subscribers.atoms.iter().zip(0..) {
            let state = &self.atoms[id.0 as usize];
            if state.known[usize::from(atom.truth)] {
                index.change(state.atom, place, true, terms);
            }
        }
        if self.indexes.len() <= slot {
            self.indexes.resize(slot + 1, None);
        }
        self.indexes[slot].insert(Rc::new(index)).clone()
    }
}
