//! Keeps answers that are asked for again and again.
//!
//! A subformula is evaluated within each context that asks for it. That repeats work when, say, one character is in
//! half of all events. So the work spent on each binding is counted, and each time that it doubles, the subformula
//! is tried on the whole trace with a like budget. Trying never costs more than a few times what was spent anyway.

use super::aggregate::Steps;
use super::engine::{Engine, Flow, Stop};
use super::key::Key;
use super::plan::Memo;
use crate::time::TimeSet;
use foldhash::HashMap;
use std::rc::Rc;

/// Evaluations that cost less than this are not worth a table entry.
const NOTABLE_WORK: u64 = 48;

pub(super) enum Entry<T> {
    Asked { spent: u64, next_try: u64 },
    Known(Rc<T>),
}

type Shelf<T> = Vec<HashMap<Key, Entry<T>>>;

#[derive(Default)]
pub(super) struct Memos {
    sets: Shelf<TimeSet>,
    steps: Shelf<Steps>,
}

impl Memos {
    pub fn forget(&mut self) {
        self.sets.clear();
        self.steps.clear();
    }
}

/// A kind of answer that can be kept.
pub(super) trait Answer: Sized {
    fn shelf(memos: &mut Memos) -> &mut Shelf<Self>;
    /// The part of an answer for the whole trace that `context` asks for.
    fn within(&self, context: &TimeSet) -> Self;
}

impl Answer for TimeSet {
    fn shelf(memos: &mut Memos) -> &mut Shelf<TimeSet> {
        &mut memos.sets
    }

    fn within(&self, context: &TimeSet) -> TimeSet {
        self.and(context)
    }
}

impl Answer for Steps {
    fn shelf(memos: &mut Memos) -> &mut Shelf<Steps> {
        &mut memos.steps
    }

    fn within(&self, context: &TimeSet) -> Steps {
        self.clipped(context)
    }
}

impl<'t> Engine<'t> {
    #[inline]
    pub(super) fn remembered<T: Answer>(
        &mut self,
        memo: &Memo,
        context: &TimeSet,
        evaluate: impl Fn(&mut Self, &TimeSet) -> Flow<T>,
    ) -> Flow<T> {
        if T::shelf(&mut self.kept().memos).get(memo.slot).is_some_and(|entries| !entries.is_empty()) {
            let key = self.key(&memo.keys);
            if let Some(Entry::Known(answer)) = T::shelf(&mut self.kept().memos)[memo.slot].get(&key) {
                return Ok(answer.within(context));
            }
        }
        let before = self.work;
        let answer = evaluate(self, context)?;
        if self.work - before >= NOTABLE_WORK {
            self.note(memo, self.work - before, context, &answer, evaluate)?;
        }
        Ok(answer)
    }

    #[cold]
    fn note<T: Answer>(
        &mut self,
        memo: &Memo,
        work: u64,
        context: &TimeSet,
        answer: &T,
        evaluate: impl Fn(&mut Self, &TimeSet) -> Flow<T>,
    ) -> Flow {
        let (key, everywhere) = (self.key(&memo.keys), self.everywhere());
        let whole = (memo.keys.is_empty() || self.state.is_some())
            && context.hull() == everywhere.hull()
            && context.is_one_run();
        let shelf = T::shelf(&mut self.kept().memos);
        shelf.resize_with(shelf.len().max(memo.slot + 1), HashMap::default);
        let entry = shelf[memo.slot].entry(key.clone()).or_insert(Entry::Asked { spent: 0, next_try: work * 2 });
        let Entry::Asked { spent, next_try } = entry else { return Ok(()) };
        *spent += work;
        let known = if whole {
            answer.within(context)
        } else if *spent >= *next_try {
            *next_try = *spent * 2;
            let allowance = *next_try;
            let Some(known) = self.on_trial(allowance, |engine| evaluate(engine, &everywhere))? else { return Ok(()) };
            known
        } else {
            return Ok(());
        };
        T::shelf(&mut self.kept().memos)[memo.slot].insert(key, Entry::Known(Rc::new(known)));
        Ok(())
    }

    /// `None` if it takes more than `allowance`.
    fn on_trial<T>(&mut self, allowance: u64, evaluate: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        let (budget, before) = (self.budget, self.work);
        self.budget = budget.min(before.saturating_add(allowance));
        let result = evaluate(self);
        self.budget = budget;
        self.work = self.work.min(before.saturating_add(allowance));
        match result {
            Err(Stop::OverBudget(_)) => self.spend(0).map(|()| None),
            result => result.map(Some),
        }
    }
}
