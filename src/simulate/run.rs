//! One run. Time jumps from one scheduled event to the next.
//!
//! While a rule's cause holds for a binding, that stretch is one *firing*. It supports its effects from
//! `start + g + d`, and withdraws at `end + d + h`. An atom has a value as long as some firing supports it.

use super::effects::{self, Dice, MAX_ATOM_SIZE};
use super::history::{Episode, History};
use super::program::Program;
use crate::error::{Error, Result};
use crate::eval::{AtomId, Key, Monitor, Overwhelmed, Turn};
use crate::spec::{NOW_ATOM, When};
use crate::syntax::Fault;
use crate::term::{MAX_DEPTH, Number, Terms, Value};
use crate::trace::Trace;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// For each distinct atom that a run may have, it may have this many facts.
const FACTS_PER_ATOM: usize = 25;

#[derive(Clone, Debug, Default)]
struct Firing {
    origin: usize,
    values: Key,
    /// When its cause began to hold.
    since: u64,
    delay: u64,
    /// Its cause did not last long enough.
    cancelled: bool,
    /// For given facts: how long they last, and the steps until they come again.
    schedule: Option<(i64, i64, Option<i64>)>,
    supported: SmallVec<[(AtomId, bool); 2]>,
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Support(usize),
    Withdraw(usize),
}

#[derive(Clone, Copy, Debug)]
struct Support {
    atom: Value,
    /// For false and for true: how many firings support it, and the episode that is going on.
    count: [u32; 2],
    episode: [Option<u32>; 2],
    /// The firing that gave it its first support of this step.
    by: [usize; 2],
    closed: bool,
}

struct Run<'a, C> {
    program: &'a Program<'a>,
    monitor: Monitor<'a>,
    dice: Dice,
    limit: usize,
    is_closed: C,
    now: u64,
    agenda: BTreeMap<u64, Vec<Event>>,
    firings: Vec<Firing>,
    vacant: Vec<usize>,
    /// For each rule, the firing of each binding for which its cause holds.
    active: Vec<hashbrown::HashMap<Key, usize, foldhash::fast::RandomState>>,
    supports: Vec<Support>,
    touched: Vec<(AtomId, bool)>,
    settings: Vec<(Value, bool)>,
    history: History,
}

/// `limit` is the most distinct atoms.
pub(crate) fn run(program: &Program<'_>, seed: u64, limit: usize, with_causes: bool) -> Result<History> {
    let blank = Trace::blank();
    let mut monitor = Monitor::new(&blank, &program.watches, program.spec.slots, limit);
    let mut run = Run {
        program,
        is_closed: monitor.sieve(&program.spec.model.closed),
        monitor,
        dice: Dice::new(seed),
        limit,
        now: 0,
        agenda: BTreeMap::from([(0, Vec::new())]),
        firings: Vec::new(),
        vacant: Vec::new(),
        active: vec![Default::default(); program.rules.len()],
        supports: Vec::new(),
        touched: Vec::new(),
        settings: Vec::new(),
        history: History::new(program, with_causes),
    };
    (0..program.givens.len()).try_for_each(|given| run.schedule_given(given))?;
    run.play()?;
    run.history.closed = run.supports.iter().filter(|support| support.closed).map(|support| support.atom).collect();
    run.history.terms = std::mem::take(run.monitor.terms());
    Ok(run.history)
}

impl<C: Fn(Value, &Terms) -> bool> Run<'_, C> {
    fn play(&mut self) -> Result<()> {
        let (mut changes, mut turns, mut stamp) = (Vec::new(), Vec::new(), None);
        let ticking = self.program.rules.iter().position(|rule| rule.now.is_some());
        while let Some((now, events)) = self.agenda.pop_first() {
            self.now = now;
            events.into_iter().try_for_each(|event| self.handle(event))?;
            self.settle(&mut changes)?;
            if let Some(rule) = ticking {
                changes.extend(stamp.map(|old| (old, true, false)));
                changes.push((*stamp.insert(self.stamp_atom(rule)?), true, true));
                self.agenda.extend(
                    (now + 1 < self.program.len && !self.agenda.contains_key(&(now + 1)))
                        .then(|| (now + 1, Vec::new())),
                );
            }
            let watched = if now == 0 {
                self.monitor.start(&changes, &mut turns)
            } else {
                self.monitor.advance(&changes, &mut turns)
            };
            watched
                .map_err(|Overwhelmed(rule)| self.runaway(rule, format!("has more than {} bindings", self.limit)))?;
            turns.drain(..).try_for_each(|turn| self.turn(turn))?;
            changes.clear();
        }
        Ok(())
    }

    /// The atom through which rules read `now`.
    fn stamp_atom(&mut self, rule: usize) -> Result<AtomId> {
        let (stamp, terms) = (self.history.stamp(self.now), self.monitor.terms());
        let (name, stamp) = (terms.text(NOW_ATOM), terms.number(stamp));
        let atom = terms.compound(name, &[stamp]);
        let id = self.intern(atom, rule)?;
        self.supports[id.0 as usize].closed = false;
        Ok(id)
    }

    fn schedule(&mut self, when: u64, event: Event) {
        if when < self.program.len {
            self.agenda.entry(when).or_default().push(event);
        }
    }

    fn begin(&mut self, firing: Firing, when: u64) -> Result<usize> {
        let (origin, id) = (firing.origin, self.vacant.pop().unwrap_or(self.firings.len()));
        if id == self.firings.len() {
            self.firings.push(firing)
        } else {
            self.firings[id] = firing
        }
        self.schedule(when, Event::Support(id));
        if id >= self.limit * 2 {
            Err(self.runaway(origin, format!("has more than {} firings under way", self.limit * 2)))
        } else {
            Ok(id)
        }
    }

    fn schedule_given(&mut self, given: usize) -> Result<()> {
        let (program, origin) = (self.program, self.program.rules.len() + given);
        let bindings = self.monitor.choices(&program.given_choices[given]);
        for values in bindings.ok_or_else(|| self.runaway(origin, format!("has more than {} bindings", self.limit)))? {
            self.monitor.bind(&program.origins[origin].vars, &values);
            let schedule = program.givens[given]
                .when
                .as_ref()
                .map_or(Ok((0, program.len as i64, None)), |when| self.times(when, origin));
            self.recur(Firing {
                origin,
                values,
                schedule: Some(schedule.map_err(|fault| program.spec.sources.diagnostic(fault))?),
                ..Firing::default()
            })?;
        }
        Ok(())
    }

    /// The start, the end and the period, in steps.
    fn times(&self, when: &When, origin: usize) -> Result<(i64, i64, Option<i64>), Fault> {
        let (span, zero) = (self.program.origins[origin].span, self.program.clock.start);
        let steps = |expr, from: Number| {
            let length = self.monitor.number(expr).and_then(|time| time.minus(from));
            self.program.steps(length.ok_or_else(|| Fault::new(span, "the time of these facts is not a number"))?, span)
        };
        let start = steps(&when.start, zero)?;
        let end = when.end.as_ref().map_or(Ok(start + 1), |end| steps(end, zero))?;
        match when.every.as_ref().map(|every| steps(every, Number::ZERO)).transpose()? {
            _ if end < start => Err(Fault::new(span, "these facts end before they start")),
            Some(..=0) => Err(Fault::new(span, "the period of these facts must be above 0")),
            Some(period) if period <= end - start => Ok((start, self.program.len as i64, None)),
            Some(period) if end <= 0 => {
                Ok((start + (1 - end / period) * period, end + (1 - end / period) * period, Some(period)))
            }
            period => Ok((start, end, period)),
        }
    }

    /// Schedules given facts, as far as they lie on the clock.
    fn recur(&mut self, firing: Firing) -> Result<()> {
        match firing.schedule {
            Some((start, end, _)) if start.max(0) < end && start < self.program.len as i64 => {
                let id = self.begin(firing, start.max(0) as u64)?;
                self.schedule(end as u64, Event::Withdraw(id));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn turn(&mut self, Turn { watch: rule, values, holds }: Turn) -> Result<()> {
        let (timing, now) = (self.program.timings[rule], self.now);
        match (self.active[rule].entry(values), holds) {
            (Entry::Vacant(entry), true) => {
                let (values, delay) =
                    (entry.key().clone(), timing.least + self.dice.below(timing.most - timing.least + 1));
                entry.insert(self.vacant.last().copied().unwrap_or(self.firings.len()));
                self.begin(
                    Firing { origin: rule, values, since: now, delay, ..Firing::default() },
                    now + timing.held + delay,
                )?;
            }
            (Entry::Occupied(entry), false) => {
                let id = entry.remove();
                let firing = &mut self.firings[id];
                firing.cancelled = now - firing.since < timing.held;
                let (cancelled, end) = (firing.cancelled, now + firing.delay + timing.lasts);
                if !cancelled {
                    self.schedule(end, Event::Withdraw(id));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Support(id) if !self.firings[id].cancelled => self.support(id),
            Event::Support(id) | Event::Withdraw(id) => {
                let firing = std::mem::take(&mut self.firings[id]);
                for &(atom, truth) in &firing.supported {
                    self.supports[atom.0 as usize].count[usize::from(truth)] -= 1;
                    self.touched.push((atom, truth));
                }
                self.vacant.push(id);
                match firing.schedule {
                    Some((start, end, Some(period))) => self.recur(Firing {
                        schedule: Some((start + period, end + period, Some(period))),
                        supported: SmallVec::new(),
                        ..firing
                    }),
                    _ => Ok(()),
                }
            }
        }
    }

    fn support(&mut self, id: usize) -> Result<()> {
        let (index, mut settings) = (self.firings[id].origin, std::mem::take(&mut self.settings));
        let origin = &self.program.origins[index];
        self.monitor.bind(&origin.vars, &self.firings[id].values);
        effects::perform(&origin.action, &mut self.monitor, &mut self.dice, &mut settings, self.limit).map_err(
            |fault| {
                self.error(Fault {
                    message: format!(
                        "{}, in {} at {}",
                        fault.message,
                        self.program.describe(index),
                        self.history.stamp(self.now)
                    ),
                    ..fault
                })
            },
        )?;
        self.history.firings += u64::from(index < self.program.rules.len());
        for (atom, truth) in settings.drain(..) {
            let atom = self.intern(atom, index)?;
            let (support, side) = (&mut self.supports[atom.0 as usize], usize::from(truth));
            if truth || !support.closed {
                support.by[side] = if support.count[side] == 0 { id } else { support.by[side] };
                support.count[side] += 1;
                self.firings[id].supported.push((atom, truth));
                self.touched.push((atom, truth));
            }
        }
        self.settings = settings;
        Ok(())
    }

    fn intern(&mut self, atom: Value, origin: usize) -> Result<AtomId> {
        let (id, is_new) = self.monitor.intern(atom);
        if is_new {
            if !effects::is_modest(atom, self.monitor.terms(), 0, &mut { MAX_ATOM_SIZE }) {
                return Err(self.runaway(
                    origin,
                    format!(
                        "makes an atom that is nested more than {MAX_DEPTH} deep or has more than {MAX_ATOM_SIZE} parts"
                    ),
                ));
            }
            if self.supports.len() >= self.limit {
                return Err(self.runaway(origin, format!("takes the run past {} distinct atoms", self.limit)));
            }
            let closed = (self.is_closed)(atom, self.monitor.terms());
            self.supports.push(Support { atom, count: [0; 2], episode: [None; 2], by: [0; 2], closed });
        }
        Ok(id)
    }

    /// Finds which atoms have really changed, now that all the events of the step are in.
    fn settle(&mut self, changes: &mut Vec<(AtomId, bool, bool)>) -> Result<()> {
        let mut touched = std::mem::take(&mut self.touched);
        for (id, truth) in touched.drain(..) {
            let (support, side) = (&mut self.supports[id.0 as usize], usize::from(truth));
            match (support.count[side] > 0, support.episode[side]) {
                (true, _) if support.count[1 - side] > 0 => return Err(self.contradiction(id)),
                (true, None) => {
                    let Firing { origin, values, since, .. } = &self.firings[support.by[side]];
                    let episode = Episode { atom: support.atom, truth, start: self.now, end: self.program.len };
                    support.episode[side] = Some(self.history.begin(episode, *origin, values, *since));
                    if self.history.episodes.len() > self.limit * FACTS_PER_ATOM {
                        return Err(self
                            .runaway(*origin, format!("takes the trace past {} facts", self.limit * FACTS_PER_ATOM)));
                    }
                }
                (false, Some(episode)) => {
                    self.history.episodes[episode as usize].end = self.now;
                    support.episode[side] = None;
                }
                _ => continue,
            }
            changes.push((id, truth, support.count[side] > 0));
        }
        self.touched = touched;
        Ok(())
    }

    fn error(&self, fault: Fault) -> Error {
        self.program.spec.sources.diagnostic(fault).into()
    }

    fn contradiction(&mut self, atom: AtomId) -> Error {
        let origin = |truth: bool| {
            self.firings
                .iter()
                .find(|firing| firing.supported.contains(&(atom, truth)))
                .map_or(0, |firing| firing.origin)
        };
        let (affirms, denies, time) = (origin(true), origin(false), self.history.stamp(self.now));
        let atom = self.monitor.terms().term(self.supports[atom.0 as usize].atom);
        let message = format!(
            "contradiction at {time}: {} makes {atom} true, and {} makes it false",
            self.program.describe(affirms),
            self.program.describe(denies)
        );
        self.error(
            Fault::new(self.program.origins[denies].span, message)
                .hint("make the two causes exclude each other, or end a persisting atom with `unless`"),
        )
    }

    fn runaway(&self, origin: usize, what: String) -> Error {
        let message = format!(
            "the model runs away at {}: {} {what}",
            self.history.stamp(self.now),
            self.program.describe(origin)
        );
        self.error(
            Fault::new(self.program.origins[origin].span, message)
                .hint("bound what the rule builds; if the model is just large, raise --max-atoms"),
        )
    }
}
