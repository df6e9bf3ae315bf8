//! Keeps answers that are asked for again and again.
//!
//! A subformula is evaluated within each context that asks for it. That repeats work when, say, one character is in
//! half of all events. So the work spent on each binding is counted, and each time that it doubles, the subformula
//! is tried on the whole trace with a like budget. Trying never costs more than a few times what was spent anyway.

use super::budget::{Flow, Stop};
use super::engine::{Engine, Facts, Sink};
use super::memo_table::{Answer, Entry, MemoTable};
use super::spells::Spells;
use crate::eval::plan::{Generator, Memo};
use crate::optimisation::{Optimisation, threshold};
use crate::spec::Var;
use crate::time::TimeSet;
use foldhash::HashMap;
use std::rc::Rc;

impl Engine<'_> {
    #[inline]
    pub(super) fn memoised<T: Answer>(
        &mut self,
        memo: &Memo,
        context: &TimeSet,
        evaluate: impl Fn(&mut Self, &TimeSet) -> Flow<T>,
    ) -> Flow<T> {
        if !memo.is_kept {
            return evaluate(self, context);
        }
        if self.memo_table::<T>().get(memo.slot).is_some_and(|entries| !entries.is_empty()) {
            let key = self.bindings.key(&memo.keys);
            if let Some(Entry::Known(answer)) = self.memo_table::<T>()[memo.slot].get(&key) {
                Optimisation::Memos.count();
                return Ok(answer.within(context));
            }
        }
        let before = self.budget.spent;
        let answer = evaluate(self, context)?;
        let work = self.budget.spent - before;
        // A cheap evaluation is not worth an entry.
        if work >= threshold(48, 1) && Optimisation::Memos.is_on() {
            self.record(memo, work, context, &answer, evaluate)?;
        }
        Ok(answer)
    }

    #[inline]
    fn memo_table<T: Answer>(&mut self) -> &mut MemoTable<T> {
        T::table(&mut self.cache().memos)
    }

    /// Adds `work` to the binding's account, and keeps its answer for the whole trace if that is at hand or due.
    #[cold]
    fn record<T: Answer>(
        &mut self,
        memo: &Memo,
        work: u64,
        context: &TimeSet,
        answer: &T,
        evaluate: impl Fn(&mut Self, &TimeSet) -> Flow<T>,
    ) -> Flow {
        let key = self.bindings.key(&memo.keys);
        let everywhere = self.everywhere();
        // A trace can have millions of bindings that are each asked for once, so those must earn their entries.
        let is_cheap_to_keep = memo.keys.is_empty() || matches!(self.facts, Facts::State(_));
        let is_at_hand = is_cheap_to_keep && context.is_one_run() && context.hull() == everywhere.hull();

        let table = self.memo_table::<T>();
        if table.len() <= memo.slot {
            table.resize_with(memo.slot + 1, HashMap::default);
        }
        let entry = table[memo.slot].entry(key.clone()).or_insert(Entry::Asked { spent: 0, next_try: work * 2 });
        let Entry::Asked { spent, next_try } = entry else { return Ok(()) };
        *spent += work;
        let whole = if is_at_hand {
            Some(answer.within(context))
        } else if *spent >= *next_try {
            *next_try = *spent * 2;
            let allowance = *next_try;
            self.on_trial(allowance, |engine| evaluate(engine, &everywhere))?
        } else {
            None
        };
        if let Some(whole) = whole {
            self.memo_table()[memo.slot].insert(key, Entry::Known(Rc::new(whole)));
        }
        Ok(())
    }

    /// `None` if it takes more than `allowance`.
    pub(super) fn on_trial<T>(
        &mut self,
        allowance: u64,
        evaluate: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<Option<T>> {
        let outer_limit = self.budget.limit;
        let trial_limit = self.budget.spent.saturating_add(allowance);
        self.budget.limit = outer_limit.min(trial_limit);
        let result = evaluate(self);
        self.budget.limit = outer_limit;
        self.budget.spent = self.budget.spent.min(trial_limit);
        if let Err(Stop::OverBudget(_)) = result {
            // It may be the outer limit that was reached.
            self.budget.spend(0)?;
            return Ok(None);
        }
        result.map(Some)
    }
}

impl<'t> Engine<'t> {
    pub(super) fn generate_kept(
        &mut self,
        memo: &Memo,
        vars: &[Var],
        body: &Generator,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        // Much of the trace is asked for only once, and holding all its bindings would be waste.
        if context.len() > self.visible_points() / 4 {
            return self.generate(body, context, sink);
        }
        let spells = self.memoised(memo, context, |this, context| {
            let mut found = Vec::new();
            this.generate(body, context, &mut |this, points| {
                found.push((this.bindings.key(vars), points));
                this.budget.hold(found.len())
            })?;
            Ok(Spells::new(found))
        })?;
        for (values, points) in spells.bindings {
            self.bindings.set_all(vars, &values);
            self.emit(points, sink)?;
        }
        Ok(())
    }
}
