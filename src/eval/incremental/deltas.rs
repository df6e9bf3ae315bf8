//! Turns the changes of atoms into changes of the bindings that meet each condition.

use super::delta_plan::{Choices, DeltaPlan, Polarity, Trigger};
use crate::eval::exec::{Engine, Facts, Flow, Stop};
use crate::eval::index::{AtomId, AtomMatcher, Change, Key, State};
use crate::eval::plan::Generator;
use crate::interrupt::Interrupt;
use crate::spec::{Atom, Expr, Var};
use crate::term::{Number, Terms, Value};
use crate::time::TimeSet;
use crate::trace::Trace;
use foldhash::{HashMap, HashSet};
use std::rc::Rc;

/// The steps that one change of state may take, for each binding that may be held.
const STEPS_PER_BINDING: u64 = 100;

/// The condition with this index has too many bindings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooManyBindings(pub usize);

/// A condition holds, or has stopped holding, for a binding. That may be said twice, or when it is no news.
#[derive(Clone, Debug)]
pub(crate) struct Delta {
    pub condition: usize,
    pub values: Key,
    pub holds: bool,
}

pub(crate) struct DeltaTracker<'a> {
    /// Its facts are a state.
    engine: Engine<'a>,
    conditions: &'a [DeltaPlan],
    triggers: Vec<Subscription<'a>>,
    most_bindings: usize,
    /// By the address of their plan, with the values that they were found for. Each firing may draw from a whole sort.
    last_choices: HashMap<usize, (Key, Rc<Vec<Key>>)>,
    /// Scratch space.
    hits: Vec<Hit>,
    seen: HashSet<Hit>,
}

struct Subscription<'a> {
    condition: usize,
    trigger: &'a Trigger,
    matcher: AtomMatcher,
}

/// A changed atom that matches a trigger.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Hit {
    trigger: usize,
    values: Key,
    came: bool,
}

#[inline]
fn state_of(facts: &mut Facts) -> &mut State {
    match facts {
        Facts::State(state) => state,
        Facts::Trace { .. } => unreachable!("a tracker gives its engine a state, and nothing takes it away"),
    }
}

impl<'a> DeltaTracker<'a> {
    /// `blank` is a trace of one point and no atoms.
    pub fn new(
        blank: &'a Trace,
        conditions: &'a [DeltaPlan],
        variables: u32,
        most_bindings: usize,
    ) -> DeltaTracker<'a> {
        let mut engine = Engine::new(std::slice::from_ref(blank), variables);
        engine.bindings.terms = Terms::default();
        let mut state = State::default();
        let mut triggers = Vec::new();
        for (condition, plan) in conditions.iter().enumerate() {
            for trigger in &plan.triggers {
                let matcher = AtomMatcher::new(&trigger.atom, &mut engine.bindings.terms);
                state.subscribe(matcher.channel(), triggers.len());
                triggers.push(Subscription { condition, trigger, matcher });
            }
        }
        engine.facts = Facts::State(Box::new(state));
        engine.budget.limit = (most_bindings as u64).saturating_mul(STEPS_PER_BINDING).max(1 << 20);
        DeltaTracker {
            engine,
            conditions,
            triggers,
            most_bindings,
            last_choices: HashMap::default(),
            hits: Vec::new(),
            seen: HashSet::default(),
        }
    }

    pub fn heed(&mut self, interrupt: &Interrupt) {
        self.engine.heed(interrupt);
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.engine.bindings.terms
    }

    /// Also says whether the atom is new. Ids count from 0.
    pub fn intern(&mut self, atom: Value) -> (AtomId, bool) {
        state_of(&mut self.engine.facts).intern(atom, &self.engine.bindings.terms)
    }

    /// A test of whether an atom matches one of some patterns without variables. A pattern without a name matches all.
    pub fn matcher(&mut self, patterns: &[Atom]) -> impl Fn(Value, &Terms) -> bool + use<> {
        let all = patterns.iter().any(|pattern| pattern.name.is_none());
        let matchers: Vec<AtomMatcher> =
            patterns.iter().map(|pattern| AtomMatcher::new(pattern, self.terms())).collect();
        move |atom, terms| all || matchers.iter().any(|matcher| matcher.bindings(atom, terms).is_some())
    }

    pub fn bind(&mut self, vars: &[Var], values: &[Value]) {
        self.engine.bindings.set_all(vars, values);
    }

    #[inline]
    pub fn get(&self, var: Var) -> Value {
        self.engine.bindings.get(var)
    }

    pub fn value(&mut self, expr: &Expr) -> Value {
        self.engine.value(expr, 0)
    }

    pub fn number(&self, expr: &Expr) -> Option<Number> {
        self.engine.number(expr, 0)
    }

    /// `None` if there are too many.
    pub fn choices(&mut self, choices: &Choices) -> Option<Rc<Vec<Key>>> {
        let (id, outer) = (std::ptr::from_ref(choices).addr(), self.engine.bindings.key(&choices.outer));
        if let Some((_, found)) = self.last_choices.get(&id).filter(|(last, _)| *last == outer) {
            return Some(found.clone());
        }
        let mut found = Vec::new();
        self.engine.budget.spent = 0;
        let take = |values| found.push(values);
        collect(&mut self.engine, &choices.generator, &choices.vars, self.most_bindings, take).ok()?;
        let found = Rc::new(found);
        self.last_choices.insert(id, (outer, found.clone()));
        Some(found)
    }

    /// Makes the first state.
    pub fn start(&mut self, changes: &[Change], deltas: &mut Vec<Delta>) -> Result<(), TooManyBindings> {
        self.apply(changes);
        for (condition, plan) in self.conditions.iter().enumerate() {
            self.gather(condition, &plan.all, true, deltas)?;
        }
        Ok(())
    }

    /// Moves to the next state, by delete and rederive. The deltas that end a binding come first.
    pub fn advance(&mut self, changes: &[Change], deltas: &mut Vec<Delta>) -> Result<(), TooManyBindings> {
        let hits = self.hits_of(changes);
        self.engine.budget.spent = 0;

        // The bindings that may end are found in the old state, and checked in the new.
        let mut doubtful = Vec::new();
        for hit in &hits {
            let Subscription { condition, trigger, .. } = self.triggers[hit.trigger];
            if trigger.polarity.can_make_false(hit.came) {
                self.bind_trigger(trigger, &hit.values);
                self.gather(
                    condition,
                    &trigger.generator,
                    false,
                    if trigger.decisive { deltas } else { &mut doubtful },
                )?;
            }
        }
        self.apply(changes);
        for delta in doubtful {
            let plan = &self.conditions[delta.condition];
            self.bind(&plan.vars, &delta.values);
            if !self.engine.holds(&plan.filter, 0).map_err(|_| TooManyBindings(delta.condition))? {
                deltas.push(delta);
            }
        }

        for hit in &hits {
            let Subscription { condition, trigger, .. } = self.triggers[hit.trigger];
            if trigger.polarity.can_make_true(hit.came) {
                self.bind_trigger(trigger, &hit.values);
                self.gather(condition, &trigger.generator, true, deltas)?;
            }
        }
        self.hits = hits;
        Ok(())
    }

    fn hits_of(&mut self, changes: &[Change]) -> Vec<Hit> {
        let state = state_of(&mut self.engine.facts);
        let mut hits = std::mem::take(&mut self.hits);
        hits.clear();
        self.seen.clear();
        for &(id, truth, came) in changes {
            for index in state.triggers(id) {
                let Subscription { trigger, matcher, .. } = &self.triggers[index];
                if matcher.truth != truth {
                    continue;
                }
                let Some(mut values) = matcher.bindings(state.atom(id), &self.engine.bindings.terms) else { continue };
                for (value, var) in values.iter_mut().zip(&trigger.binds) {
                    if var.is_none() {
                        *value = Value::MISSING;
                    }
                }
                // With mixed polarity, coming and going lead to the same work.
                let hit = Hit { trigger: index, values, came: came || trigger.polarity == Polarity::Mixed };
                if !trigger.repeats || self.seen.insert(hit.clone()) {
                    hits.push(hit);
                }
            }
        }
        hits
    }

    fn bind_trigger(&mut self, trigger: &Trigger, values: &[Value]) {
        for (var, &value) in trigger.binds.iter().zip(values) {
            if let Some(var) = *var {
                self.engine.bindings.set(var, value);
            }
        }
    }

    fn apply(&mut self, changes: &[Change]) {
        let state = state_of(&mut self.engine.facts);
        for &change in changes {
            state.change(change, &self.engine.bindings.terms);
        }
        self.engine.forget_answers();
    }

    fn gather(
        &mut self,
        condition: usize,
        generator: &Generator,
        holds: bool,
        deltas: &mut Vec<Delta>,
    ) -> Result<(), TooManyBindings> {
        let room = (self.most_bindings * 2).saturating_sub(deltas.len());
        let take = |values| deltas.push(Delta { condition, values, holds });
        collect(&mut self.engine, generator, &self.conditions[condition].vars, room, take)
            .map_err(|_| TooManyBindings(condition))
    }
}

/// Fails on more than `room` bindings.
fn collect(
    engine: &mut Engine<'_>,
    generator: &Generator,
    vars: &[Var],
    mut room: usize,
    mut take: impl FnMut(Key),
) -> Flow {
    engine.generate(generator, &TimeSet::point(0), &mut |engine, _| {
        room = room.checked_sub(1).ok_or(Stop::OverBudget(None))?;
        take(engine.bindings.key(vars));
        Ok(())
    })
}
