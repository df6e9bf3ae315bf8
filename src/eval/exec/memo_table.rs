//! Where answers for the whole trace are kept.

use super::spells::Spells;
use super::steps::Steps;
use crate::eval::index::Key;
use crate::time::TimeSet;
use foldhash::HashMap;
use std::rc::Rc;

pub(super) enum Entry<T> {
    /// With the steps spent on it so far, and how many it takes to try the whole trace again.
    Asked {
        spent: u64,
        next_try: u64,
    },
    Known(Rc<T>),
}

/// For each memo's slot: an entry for each binding of its variables.
pub(super) type MemoTable<T> = Vec<HashMap<Key, Entry<T>>>;

#[derive(Default)]
pub(super) struct MemoTables {
    sets: MemoTable<TimeSet>,
    steps: MemoTable<Steps>,
    spells: MemoTable<Spells>,
}

impl MemoTables {
    pub fn clear(&mut self) {
        self.sets.clear();
        self.steps.clear();
        self.spells.clear();
    }
}

/// A kind of answer that can be kept.
pub(super) trait Answer: Sized {
    fn table(tables: &mut MemoTables) -> &mut MemoTable<Self>;
    /// The part of an answer for the whole trace that `context` asks for.
    fn within(&self, context: &TimeSet) -> Self;
}

impl Answer for TimeSet {
    fn table(tables: &mut MemoTables) -> &mut MemoTable<TimeSet> {
        &mut tables.sets
    }

    fn within(&self, context: &TimeSet) -> TimeSet {
        self.and(context)
    }
}

impl Answer for Steps {
    fn table(tables: &mut MemoTables) -> &mut MemoTable<Steps> {
        &mut tables.steps
    }

    fn within(&self, context: &TimeSet) -> Steps {
        self.clipped(context)
    }
}

impl Answer for Spells {
    fn table(tables: &mut MemoTables) -> &mut MemoTable<Spells> {
        &mut tables.spells
    }

    fn within(&self, context: &TimeSet) -> Spells {
        Spells::within(self, context)
    }
}
