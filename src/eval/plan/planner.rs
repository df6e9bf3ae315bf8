//! What the planner keeps from one formula to the next: the plans that it has made, and the slots that they share.

use super::types::{Binding, Filter, Generator, Lookup, Memo, Rules, Sort, Source, Span};
use crate::eval::index::numbered;
use crate::logic::{Aggregate, AlphaKey, Id, Logic, Node, Vars};
use crate::optimisation::Optimisation;
use crate::spec::{Atom, Pattern, Universe, Var};
use crate::time::Window;
use foldhash::HashMap;
use indexmap::IndexSet;
use std::sync::Arc;

/// A rough guess at how many bindings a generator finds. The cheapest goes first.
pub(super) mod cost {
    pub const ONE_VALUE: u32 = 0;
    pub const KEYED: u32 = 10;
    pub const AGGREGATE: u32 = 15;
    pub const UNKEYED: u32 = 20;
    pub const SORT: u32 = 30;
    pub const EVERY_POINT: u32 = 50;
    pub const EVERY_VALUE: u32 = 90;
}

/// Where a generator may get values from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Range {
    /// Atoms, sorts and equations.
    Restricted,
    /// Also the values of the trace, one after another.
    ActiveDomain,
}

/// A plan, and the variables that it lets range over the active domain.
#[derive(Debug)]
pub(crate) struct Planned<T> {
    pub plan: Arc<T>,
    pub(super) cost: u32,
    pub unrestricted: Vars,
}

impl<T> Clone for Planned<T> {
    fn clone(&self) -> Self {
        Planned { plan: self.plan.clone(), cost: self.cost, unrestricted: self.unrestricted.clone() }
    }
}

impl<T> Planned<T> {
    pub(super) fn new(plan: T, cost: u32) -> Planned<T> {
        Planned { plan: Arc::new(plan), cost, unrestricted: Vars::new() }
    }

    pub(super) fn map<U>(self, wrap: impl FnOnce(Arc<T>) -> U) -> Planned<U> {
        Planned { plan: Arc::new(wrap(self.plan)), cost: self.cost, unrestricted: self.unrestricted }
    }

    pub(super) fn dearer(self, extra: u32) -> Planned<T> {
        Planned { cost: self.cost + extra, ..self }
    }

    pub(super) fn along_with(mut self, unrestricted: &Vars) -> Planned<T> {
        self.unrestricted.extend(unrestricted);
        self
    }

    pub(super) fn combine(parts: Vec<Planned<T>>, cost: u32, wrap: impl FnOnce(Vec<Arc<T>>) -> T) -> Planned<T> {
        let unrestricted = parts.iter().flat_map(|part| part.unrestricted.iter().copied()).collect();
        Planned { plan: Arc::new(wrap(parts.into_iter().map(|part| part.plan).collect())), cost, unrestricted }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Planner {
    pub logic: Logic,
    pub(super) slots: Slots,
    pub(super) filters: HashMap<Id, Planned<Filter>>,
    pub(super) generators: HashMap<(Id, Vars, Range), Option<Planned<Generator>>>,
    pub(super) sources: HashMap<Aggregate, Planned<Source>>,
    /// For each circle: the positions of the inputs of each relation, and its plan once that is made.
    pub(super) inputs: HashMap<u32, Vec<Vec<usize>>>,
    pub(super) rules: HashMap<u32, Planned<Rules>>,
}

/// Numbers the things that an engine builds on first use and then keeps. Equal things get one number.
#[derive(Debug, Default)]
pub(super) struct Slots {
    indexes: IndexSet<(Arc<Atom>, usize)>,
    windows: IndexSet<Window>,
    sorts: IndexSet<Universe>,
    bindings: usize,
    memos: usize,
    memos_by_key: HashMap<Vec<Node>, usize>,
}

impl Slots {
    pub fn lookup(&mut self, atom: &Atom, bound: &Vars) -> Lookup {
        let vars: IndexSet<Var> = atom.vars().into_iter().collect();
        let (keys, free): (Vec<Var>, Vec<Var>) = vars.into_iter().partition(|var| bound.contains(var));
        let atom = Arc::new(numbered(atom, &[keys.as_slice(), &free].concat()));
        let [slot, slot_in_order] = [keys.len(), 0].map(|keys| self.indexes.insert_full((atom.clone(), keys)).0);
        Lookup { slot, slot_in_order, atom, keys, free, limits: Vec::new() }
    }

    pub fn span(&mut self, window: Window) -> Span {
        Span { slot: self.windows.insert_full(window).0, window }
    }

    pub fn sort(&mut self, universe: Universe) -> Sort {
        Sort { slot: self.sorts.insert_full(universe.clone()).0, universe }
    }

    pub fn binding(&mut self, pattern: Pattern, bound: &Vars) -> Binding {
        self.bindings += 1;
        Binding { slot: self.bindings - 1, pattern, bound: bound.iter().copied().collect() }
    }

    /// One that nothing shares.
    pub fn own_memo(&mut self, keys: &Vars, is_kept: bool) -> Memo {
        self.memos += 1;
        Memo { slot: self.memos - 1, keys: keys.iter().copied().collect(), is_kept }
    }

    pub fn memo(&mut self, key: AlphaKey, is_kept: bool) -> Memo {
        let shared = Optimisation::SharedMemos.attempt(|| self.memos_by_key.get(&key.nodes).copied());
        let slot = shared.unwrap_or_else(|| {
            self.memos_by_key.insert(key.nodes, self.memos);
            self.memos += 1;
            self.memos - 1
        });
        Memo { slot, keys: key.free, is_kept }
    }
}
