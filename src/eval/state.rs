//! One state of a simulation, with the indexes that the engine reads it through, kept up as atoms change.

use super::engine::{Engine, Flow, Sink};
use super::key::Key;
use super::matcher::Matcher;
use super::plan::Lookup;
use crate::spec::{Arguments, Atom, Pattern};
use crate::term::{Terms, Value, View};
use crate::time::TimeSet;
use foldhash::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;
use std::rc::Rc;

type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::RandomState>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AtomId(pub u32);

/// An atom's pattern, for matching whole atoms. Its variables are numbered from 0.
#[derive(Clone, Debug)]
pub(super) struct Sieve {
    matcher: Matcher,
    /// A name alone also matches the records of that name.
    bare: Option<Value>,
    pub truth: bool,
    vars: usize,
}

/// Atoms of one name, or of one name and first argument.
pub(super) type Channel = (Value, Value);

impl Sieve {
    /// Also gives the one channel that has all its matches.
    pub fn new(atom: &Atom, terms: &mut Terms) -> (Sieve, Channel) {
        let (text, mut bound) = (atom.name.clone().unwrap_or_default(), Vec::new());
        let name = terms.text(&text);
        let bare = matches!(&atom.args, Arguments::Positional(args) if args.is_empty()).then_some(name);
        let matcher = bare
            .map_or_else(|| Matcher::new(&Pattern::Compound(text, atom.args.clone()), &mut bound, terms), Matcher::Is);
        let first = match &matcher {
            Matcher::Compound(_, args) => {
                if let Matcher::Is(first) = args[0] {
                    first
                } else {
                    Value::MISSING
                }
            }
            _ => Value::MISSING,
        };
        (Sieve { matcher, bare, truth: atom.truth, vars: bound.len() }, (name, first))
    }

    /// The values of the variables, if the atom matches.
    #[inline]
    pub fn sift(&self, atom: Value, terms: &Terms) -> Option<Key> {
        let mut values = Key::missing(self.vars);
        let is_record = |name: Value| matches!(terms.view(atom), View::Compound(own, [first, ..]) if own == name && terms.as_field(*first).is_some());
        (self.matcher.matches(atom, terms, &mut values) || self.bare.is_some_and(is_record)).then_some(values)
    }
}

/// The present matches of one lookup.
#[derive(Clone, Debug)]
struct LiveIndex {
    sieve: Sieve,
    keys: usize,
    /// For the values of all the variables: how many atoms give them, and where they stand in their group.
    matches: Map<Key, (u32, u32)>,
    /// For the keys: the values of the other variables, if there are any.
    groups: Map<Key, SmallVec<[Key; 1]>>,
}

impl LiveIndex {
    fn add(&mut self, values: Key) {
        match self.matches.entry(values) {
            Entry::Occupied(mut known) => known.get_mut().0 += 1,
            Entry::Vacant(new) if new.key().len() == self.keys => drop(new.insert((1, 0))),
            Entry::Vacant(new) => {
                let (keys, free) = new.key().split_at(self.keys);
                let group = self.groups.entry(Key::from_slice(keys)).or_default();
                group.push(Key::from_slice(free));
                new.insert((1, group.len() as u32 - 1));
            }
        }
    }

    fn remove(&mut self, values: Key) {
        let Entry::Occupied(mut known) = self.matches.entry(values) else { return };
        known.get_mut().0 -= 1;
        if known.get().0 > 0 {
            return;
        }
        let (values, (_, position)) = known.remove_entry();
        let keys = Key::from_slice(&values[..self.keys]);
        let Some(group) = (values.len() > self.keys).then(|| self.groups.get_mut(&keys)).flatten() else { return };
        group.swap_remove(position as usize);
        if let Some(moved) = group.get(position as usize) {
            self.matches.entry(keys.joined(moved)).and_modify(|(_, place)| *place = position);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AtomState {
    pub atom: Value,
    /// Whether it is known to be false, and whether it is true.
    pub known: [bool; 2],
    pub channels: [Option<u32>; 2],
}

/// Who hears of the changes on one channel.
#[derive(Debug, Default)]
pub(super) struct Listeners {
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
        let (name, first) =
            if let View::Compound(name, [first, ..]) = terms.view(atom) { (name, Some(*first)) } else { (atom, None) };
        let channels = [Some(Value::MISSING), first].map(|first| first.map(|first| self.channel((name, first))));
        self.atoms.push(AtomState { atom, known: [false; 2], channels });
        (id, true)
    }

    pub fn change(&mut self, id: AtomId, truth: bool, known: bool, terms: &Terms) {
        let state = &mut self.atoms[id.0 as usize];
        state.known[usize::from(truth)] = known;
        for &slot in state.channels.iter().flatten().flat_map(|&channel| &self.listeners[channel as usize].indexes) {
            let Some(index) = self.indexes[slot].as_mut().map(Rc::make_mut).filter(|index| index.sieve.truth == truth)
            else {
                continue;
            };
            match index.sieve.sift(state.atom, terms) {
                Some(values) if known => index.add(values),
                Some(values) => index.remove(values),
                None => {}
            }
        }
    }

    fn index(&mut self, lookup: &Lookup, terms: &mut Terms) -> Rc<LiveIndex> {
        if let Some(Some(index)) = self.indexes.get(lookup.slot) {
            return index.clone();
        }
        let (sieve, channel) = Sieve::new(&lookup.atom, terms);
        let (channel, mut index) = (
            self.channel(channel),
            LiveIndex { sieve, keys: lookup.keys.len(), matches: Map::default(), groups: Map::default() },
        );
        self.listeners[channel as usize].indexes.push(lookup.slot);
        let present = self
            .atoms
            .iter()
            .filter(|state| state.known[usize::from(lookup.atom.truth)] && state.channels.contains(&Some(channel)));
        for state in present {
            index.sieve.sift(state.atom, terms).into_iter().for_each(|values| index.add(values));
        }
        super::engine::slot(&mut self.indexes, lookup.slot, || index)
    }
}

impl<'t> Engine<'t> {
    fn live(&mut self, lookup: &Lookup) -> (Rc<LiveIndex>, Key) {
        let keys = self.key(&lookup.keys);
        (self.state.get_or_insert_default().index(lookup, &mut self.values.terms), keys)
    }

    pub(super) fn state_has(&mut self, lookup: &Lookup) -> bool {
        let (index, keys) = self.live(lookup);
        index.matches.contains_key(&keys)
    }

    pub(super) fn search_state(&mut self, lookup: &Lookup, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let (index, keys) = self.live(lookup);
        index.groups.get(&keys).into_iter().flatten().try_for_each(|values| {
            self.bind(&lookup.free, values);
            self.emit(context.clone(), sink)
        })
    }
}
