//! What an engine builds on first use and then keeps, in the slots that the planner has numbered.

use super::accumulator::Accumulator;
use super::active_domain::ActiveDomain;
use super::derived::Derivation;
use super::memo_table::MemoTables;
use super::scope::ValueSet;
use crate::eval::index::{Index, Key, Matcher};
use crate::time::{Clock, Reach, Run, TimeSet, Window};
use foldhash::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Threads may share an index. Each counts its own uses of it, since counting them together would be slow.
pub(super) type IndexRef = Rc<Arc<Index>>;

/// The indexes of one whole trace, by their slots, for all the engines that work on it.
#[derive(Clone, Default)]
pub(crate) struct SharedIndexes(Arc<Mutex<HashMap<usize, SharedSlot>>>);

type SharedSlot = Arc<OnceLock<Arc<Index>>>;

impl SharedIndexes {
    /// The first thread to ask makes it, and the others wait.
    pub(super) fn get_or_make(&self, slot: usize, make: impl FnOnce() -> Arc<Index>) -> Arc<Index> {
        let shared = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(slot).or_default().clone();
        shared.get_or_init(make).clone()
    }
}

pub(super) struct Slots<T>(Vec<Option<Rc<T>>>);

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Slots(Vec::new())
    }
}

impl<T> Slots<T> {
    #[inline]
    pub fn get_or_make(&mut self, slot: usize, make: impl FnOnce() -> T) -> Rc<T> {
        match self.0.get(slot) {
            Some(Some(item)) => item.clone(),
            _ => self.fill(slot, make),
        }
    }

    #[cold]
    fn fill(&mut self, slot: usize, make: impl FnOnce() -> T) -> Rc<T> {
        if self.0.len() <= slot {
            self.0.resize(slot + 1, None);
        }
        self.0[slot].insert(Rc::new(make())).clone()
    }
}

pub(super) struct Caches {
    /// By the number of the position.
    pub traces: Vec<TraceCache>,
    pub sorts: Slots<ValueSet>,
    pub matchers: Slots<Matcher>,
    /// In a simulation: by the address of an aggregate's plan, and the values of its keys.
    pub followers: HashMap<(usize, Key), Follower>,
}

/// An aggregate of a simulation, for one binding of its keys.
pub(super) struct Follower {
    pub accumulator: Accumulator,
    /// How many changes of its group it has taken in.
    pub seen: u64,
}

#[derive(Default)]
pub(super) struct TraceCache {
    pub indexes: Slots<Arc<Index>>,
    pub closed_atoms: Slots<TimeSet>,
    pub windows: Slots<FittedWindow>,
    pub memos: MemoTables,
    pub domain: ActiveDomain,
    /// By the id of their circle.
    pub circles: HashMap<u32, Derivation>,
}

impl Caches {
    pub fn new(traces: usize) -> Caches {
        let traces = (0..=traces).map(|_| TraceCache::default()).collect();
        Caches { traces, sorts: Slots::default(), matchers: Slots::default(), followers: HashMap::default() }
    }
}

impl TraceCache {
    /// Drops all that depends on which rows are seen.
    pub fn forget_rows(&mut self) {
        self.indexes.0.clear();
        self.closed_atoms.0.clear();
        self.memos.clear();
    }
}

/// A window on one clock.
pub(super) struct FittedWindow {
    /// From a set of points to the points whose window holds one of them.
    pub forward: Reach,
    /// From a set of points to the points in their windows.
    pub inverse: Reach,
}

impl FittedWindow {
    pub fn new(window: Window, clock: &Clock) -> FittedWindow {
        FittedWindow { forward: Reach::new(window, clock), inverse: Reach::new(window.mirrored(), clock) }
    }

    /// The points in the window of `point`. If there are none, the run may end before it starts.
    #[inline(always)]
    pub fn seen_from(&self, point: u64, clock: &Clock) -> Run {
        self.inverse.seers_of_point(point, clock)
    }
}
