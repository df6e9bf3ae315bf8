//! The present matches of one lookup in a simulation.
//!
//! Atoms come and go many times, so each is matched and hashed only once, and is known by a number from then on.

use super::atom_matcher::AtomMatcher;
use super::key::Key;
use crate::term::{Terms, Value};
use foldhash::HashMap;
use smallvec::SmallVec;

/// The values of all the variables, which one or more atoms give.
#[derive(Clone, Debug)]
struct Match {
    /// How many of those atoms are present.
    count: u32,
    group: u32,
    /// In its group, while it is present.
    position: u32,
    /// The values of the variables that are no keys.
    free: Key,
}

#[derive(Clone, Copy, Debug)]
enum Fit {
    Untried,
    NoMatch,
    /// The number of its match.
    Gives(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct StateIndex {
    pub matcher: AtomMatcher,
    keys: usize,
    /// By the atom's place in its channel.
    fits: Vec<Fit>,
    matches: Vec<Match>,
    match_ids: HashMap<Key, u32>,
    /// The present matches that have the same keys.
    groups: Vec<SmallVec<[u32; 4]>>,
    group_ids: HashMap<Key, u32>,
    /// For the groups that someone follows.
    journals: HashMap<u32, Journal>,
}

/// The latest changes of a group.
#[derive(Clone, Debug, Default)]
struct Journal {
    /// How many came before those that are kept.
    dropped: u64,
    /// Each match, with whether it came.
    changes: Vec<(u32, bool)>,
}

/// What has changed in a group.
pub(crate) struct News {
    /// The values of the variables that are no keys, each with whether it came.
    pub changes: Vec<(Key, bool)>,
    /// Whether those are all the present matches.
    pub is_afresh: bool,
    /// What to ask with the next time.
    pub seen: u64,
}

impl StateIndex {
    /// The first `keys` variables of the matcher are the keys.
    pub fn new(matcher: AtomMatcher, keys: usize) -> StateIndex {
        StateIndex {
            matcher,
            keys,
            fits: Vec::new(),
            matches: Vec::new(),
            match_ids: HashMap::default(),
            groups: Vec::new(),
            group_ids: HashMap::default(),
            journals: HashMap::default(),
        }
    }

    /// `place` is that of the atom in the matcher's channel.
    #[inline]
    pub fn change(&mut self, atom: Value, place: u32, present: bool, terms: &Terms) {
        let fit = match self.fits.get(place as usize) {
            None | Some(Fit::Untried) => self.try_atom(atom, place as usize, terms),
            Some(&fit) => fit,
        };
        let Fit::Gives(id) = fit else { return };
        let found = &mut self.matches[id as usize];
        found.count = if present { found.count + 1 } else { found.count - 1 };
        let came_or_went = if present { found.count == 1 } else { found.count == 0 };
        if found.free.is_empty() || !came_or_went {
            return;
        }
        let group = &mut self.groups[found.group as usize];
        if !self.journals.is_empty()
            && let Some(journal) = self.journals.get_mut(&found.group)
        {
            // Whoever is that far behind does better to start afresh.
            if journal.changes.len() > group.len() * 2 {
                journal.dropped += journal.changes.len() as u64;
                journal.changes.clear();
            }
            journal.changes.push((id, present));
        }
        let position = found.position;
        if present {
            found.position = group.len() as u32;
            group.push(id);
        } else {
            group.swap_remove(position as usize);
            if let Some(&moved) = group.get(position as usize) {
                self.matches[moved as usize].position = position;
            }
        }
    }

    fn try_atom(&mut self, atom: Value, place: usize, terms: &Terms) -> Fit {
        let fit = self.matcher.bindings(atom, terms).map_or(Fit::NoMatch, |values| Fit::Gives(self.match_id(values)));
        self.fits.resize(self.fits.len().max(place + 1), Fit::Untried);
        self.fits[place] = fit;
        fit
    }

    fn match_id(&mut self, values: Key) -> u32 {
        *self.match_ids.entry(values).or_insert_with_key(|values| {
            let (keys, free) = values.split_at(self.keys);
            let new_group = || {
                self.groups.push(SmallVec::new());
                self.groups.len() as u32 - 1
            };
            let group = if free.is_empty() {
                0
            } else {
                *self.group_ids.entry(Key::from_slice(keys)).or_insert_with(new_group)
            };
            self.matches.push(Match { count: 0, group, position: 0, free: Key::from_slice(free) });
            self.matches.len() as u32 - 1
        })
    }

    /// For an index all of whose variables are keys.
    #[inline]
    pub fn has(&self, keys: &Key) -> bool {
        self.match_ids.get(keys).is_some_and(|&id| self.matches[id as usize].count > 0)
    }

    pub fn size(&self, keys: &Key) -> usize {
        self.group_ids.get(keys).map_or(0, |&group| self.groups[group as usize].len())
    }

    /// For someone who has seen so many changes of the group, or none of it.
    pub fn news(&mut self, keys: &Key, seen: Option<u64>) -> News {
        let Some(&group) = self.group_ids.get(keys) else {
            return News { changes: Vec::new(), is_afresh: true, seen: 0 };
        };
        let journal = self.journals.entry(group).or_default();
        let change = |(id, came): (u32, bool)| (self.matches[id as usize].free.clone(), came);
        let unseen = seen.and_then(|seen| journal.changes.get(seen.checked_sub(journal.dropped)? as usize..));
        let changes = match unseen {
            Some(unseen) => unseen.iter().copied().map(change).collect(),
            None => self.groups[group as usize].iter().map(|&id| change((id, true))).collect(),
        };
        News { changes, is_afresh: unseen.is_none(), seen: journal.dropped + journal.changes.len() as u64 }
    }

    /// The values of the other variables in each present match that has these keys.
    #[inline]
    pub fn group(&self, keys: &Key) -> impl Iterator<Item = &Key> {
        let ids = self.group_ids.get(keys).map_or(&[][..], |&group| &self.groups[group as usize]);
        ids.iter().map(|&id| &self.matches[id as usize].free)
    }
}
