//! One run of a log that is being followed: the lines that it still needs, and what the others came to.

use super::forgotten::{Cut, Forgotten, point_of, position_of};
use super::learned::Learned;
use super::ledger::Ledger;
use super::pass::{Ending, Pass};
use super::piece::{ClosedStep, add_frontiers, is_in_order, latest_point, require_order};
use super::screen::Screen;
use super::setup::Setup;
use super::violation::Violation;
use crate::check::checklist::Checklist;
use crate::check::counterexample::Counterexample;
use crate::check::diagnose::{Standing, diagnose};
use crate::check::examine::Examiner;
use crate::check::findings::Findings;
use crate::check::outcome::Verdict;
use crate::check::shown::Bindings;
use crate::error::Result;
use crate::eval::Engine;
use crate::optimisation::{Optimisation, threshold};
use crate::read::{Backlog, Framing};
use crate::term::Number;
use crate::time::Clock;
use crate::trace::Trace;
use std::sync::Arc;

/// Lines that seem to decide nothing are read once there are so many bytes of them, and more than were kept.
const MOST_UNREAD: usize = 64 << 10;
/// Where all is kept and it is more than this, it is read again only when it has grown by a sixteenth.
const ALWAYS_READ: usize = 256 << 10;
/// The first violations of a property are explained, and of the later ones a few in each small piece.
const FIRST_EXPLAINED: usize = 20;
const SMALL_PIECE: usize = 16 << 10;

#[derive(Clone, Debug)]
pub(super) struct Run {
    pub backlog: Backlog,
    /// How many bytes of it have been through a pass.
    read: usize,
    /// Whether the others may make a violation certain.
    is_due: bool,
    /// Whether they may do so for a keyed query, which the screen has yet to rule out.
    is_suspect: bool,
    screen: Screen,
    /// Whether the screen has spared a pass since the last one.
    is_screened: bool,
    /// For each query: whether a point that is not settled has its trigger.
    armed: Vec<bool>,
    latest: Option<Number>,
    /// Whether the last step has been said to be over, and no pass has used that yet.
    is_closing: bool,
    closed: Option<ClosedStep>,
    /// The most decimal places of a stamp so far.
    places: Option<u32>,
    ledgers: Vec<Ledger>,
    /// By the index of the property: how many violations have been reported.
    reported: Vec<usize>,
    forgotten: Option<Forgotten>,
}

impl Run {
    pub fn new(setup: &Setup, backlog: Backlog) -> Run {
        Run {
            backlog,
            read: 0,
            is_due: true,
            is_suspect: false,
            screen: Screen::default(),
            is_screened: false,
            armed: vec![true; setup.evaluated.len()],
            latest: None,
            is_closing: false,
            closed: None,
            places: None,
            ledgers: vec![Ledger::new(&setup.given.settings); setup.evaluated.len()],
            reported: vec![0; setup.given.spec.properties.len()],
            forgotten: None,
        }
    }

    /// Looks at new lines, which were read by themselves, to tell whether they may decide something. `None` if they were not read.
    pub fn note_arrival(&mut self, setup: &Setup, learned: &Learned, arrival: Option<&Trace>) {
        self.is_closing = false;
        let Some(arrival) = arrival.filter(|arrival| learned.has_roles_of(arrival) && is_in_order(&arrival.tables))
        else {
            return self.is_due = true;
        };
        let [first, last] =
            [0, arrival.tables[0].times.start(arrival.facts() - 1)].map(|point| arrival.clock.stamp(point));
        let has_own_points =
            learned.is_numbered() || learned.layout.statements.iter().any(|options| options.each_record == Some(true));
        let has_advanced = has_own_points || self.latest != Some(last);
        self.is_due |= !learned.is_numbered() && self.latest.is_none_or(|latest| first < latest);
        let is_closed = self.closed.is_some_and(|closed| first <= closed.stamp);
        self.latest = self.latest.max(Some(last));
        let mut engine = None;
        for ((query, is_armed), is_keyed) in setup.plans.queries.iter().zip(&mut self.armed).zip(&setup.is_keyed) {
            let new = || Engine::new(std::slice::from_ref(arrival), setup.given.spec.slots + 1);
            *is_armed = *is_armed || engine.get_or_insert_with(new).is_triggered(query, 0);
            let doubt = if *is_keyed && !is_closed { &mut self.is_suspect } else { &mut self.is_due };
            *doubt |= *is_armed && (has_advanced || query.is_eager);
        }
    }

    /// Takes note of the run's own records among new lines, the first of which has this number. Without their trace,
    /// or unless each is a line, nothing is screened until they are forgotten.
    pub fn note_keys(&mut self, setup: &Setup, learned: &Learned, arrival: Option<(&Backlog, &Trace, u64)>) {
        let is_plain = |(_, trace, _): &(_, &Trace, _)| {
            let has_stamps = trace.log.as_ref().is_some_and(|log| log.time_field.is_some());
            has_stamps && is_in_order(&trace.tables) && (learned.has_roles_of(trace) || self.read == 0)
        };
        match arrival.filter(|_| setup.is_keyed.contains(&true)).filter(is_plain) {
            Some((lines, trace, first_number)) => self.screen.add(&setup.keying, lines, trace, first_number),
            None => self.screen = Screen::default(),
        }
    }

    /// To be called before [`wants_pass`](Self::wants_pass).
    pub fn screen(&mut self, setup: &Setup, learned: &Learned) {
        if std::mem::take(&mut self.is_suspect) && !self.is_due && !self.is_closing {
            let clears = || self.screen.clears(setup, learned, &self.backlog, &self.ledgers).then_some(());
            self.is_due = Optimisation::ScreenByKeys.attempt(clears).is_none();
            self.is_screened |= !self.is_due;
        }
        // A caller who ends each step gets a pass there anyway.
        if !self.is_due && self.closed.is_none() && self.armed.contains(&true) {
            let clears = || self.screen.clears_ahead(setup, learned, &self.backlog, &self.ledgers).then_some(());
            Optimisation::ScreenAhead.attempt(clears);
        }
    }

    /// It counts only if a pass follows before the next record, and none is made if no violation can come of it.
    pub fn end_step(&mut self) {
        let is_closed = self.closed.is_some_and(|closed| closed.next_line == self.backlog.next_number());
        self.is_closing = !is_closed && (self.is_due || self.armed.contains(&true));
    }

    /// With `is_idle`, there is time for a pass however much it costs.
    pub fn wants_pass(&self, setup: &Setup, is_idle: bool) -> bool {
        let (all, unread) = (self.backlog.text().len(), self.backlog.text().len() - self.read);
        let may_decide = self.is_closing || (self.is_due || is_idle && self.is_screened) && unread > 0;
        if setup.kept.is_empty() {
            may_decide || unread > self.read.max(threshold(MOST_UNREAD, 0))
        } else {
            may_decide && (is_idle || all <= ALWAYS_READ || unread >= all / 16)
        }
    }

    /// The lines as a trace, with the stamps and the step that the whole run has. `None` if they have no time point yet.
    pub fn piece(&mut self, setup: &Setup, learned: &mut Learned) -> Result<Option<Trace>> {
        let mut trace = match learned.layout.read(&self.backlog, &setup.context()) {
            Ok(mut traces) => traces.swap_remove(0),
            Err(error) if error.is_only_empty() => return Ok(None),
            Err(error) => return Err(error),
        };
        learned.add(&trace)?;
        let is_stepped = learned.layout.framing == Framing::Facts
            || learned.layout.statements.iter().any(|options| options.step.is_some());
        let (own, earlier) = (trace.clock.scale(), *self.places.get_or_insert(trace.clock.scale()));
        if let Some(forgotten) = self.forgotten.as_ref().filter(|_| learned.is_numbered()) {
            trace.clock = Arc::new(Clock::even(0, 1, forgotten.first_stamp.into(), 1, trace.points()));
        } else if own < earlier && !is_stepped {
            trace.clock = trace.clock.with_places(earlier).map_or(trace.clock, Arc::new);
        } else if own > earlier && learned.layout.statements.iter().all(|options| options.step.is_none()) {
            if is_stepped || setup.plans.queries.iter().any(|query| query.counts_steps) {
                self.start_again(setup, learned, &trace)?;
            }
            self.places = Some(own);
        }
        require_order(&trace, &self.backlog, setup.given.lateness)?;
        self.closed.iter().try_for_each(|closed| closed.require_no_more(&trace, &self.backlog))?;
        Ok(Some(trace))
    }

    /// For a trace whose step has turned out to be finer.
    fn start_again(&mut self, setup: &Setup, learned: &Learned, trace: &Trace) -> Result<()> {
        if self.forgotten.is_some() || self.reported.iter().any(|count| *count > 0) {
            let step = trace.clock.step();
            let message =
                format!("a later time makes the step {step}, and the first records were judged with a longer one");
            let hint = if trace.log.is_some() {
                format!("say `read (step: {step})`, or write `->>` as a window")
            } else {
                format!("start the file with `clock step {step}`, or write `->>` as a window")
            };
            return Err(learned.contradiction(message, hint).into());
        }
        *self = Run::new(setup, std::mem::take(&mut self.backlog));
        Ok(())
    }

    fn unsettled(&self, trace: &Trace) -> Result<Vec<u64>> {
        let first = |ledger: &Ledger| ledger.settled.map_or(Ok(0), |mark| point_of(trace, mark).map(|point| point + 1));
        self.ledgers.iter().map(first).collect()
    }

    /// Settles what the piece decides, and gives the new violations. Without an ending, it then forgets what it can.
    pub fn advance(
        &mut self,
        setup: &Setup,
        checklist: &Checklist<'_>,
        learned: &mut Learned,
        mut trace: Trace,
        ending: Option<Ending>,
    ) -> Result<(Vec<Violation>, Trace)> {
        let own_tables = trace.tables.len();
        self.latest = Some(trace.clock.stamp(latest_point(&trace, learned)));
        if std::mem::take(&mut self.is_closing) {
            self.closed = self.latest.map(|stamp| ClosedStep { stamp, next_line: self.backlog.next_number() });
        }
        if ending != Some(Ending::Ended) {
            let is_closed = self.closed.is_some_and(|closed| Some(closed.stamp) == self.latest);
            add_frontiers(&mut trace, &self.backlog, learned, setup.given.lateness, is_closed);
        }
        self.forgotten.iter().try_for_each(|forgotten| forgotten.add_to(&mut trace))?;
        let (position, mut unsettled) = (position_of(self.forgotten.as_ref(), &trace)?, self.unsettled(&trace)?);
        let is_small = self.backlog.text().len() - self.read <= SMALL_PIECE;
        let mut pass = Pass::new(setup, checklist, &self.backlog, &trace, position);
        for (position, (ledger, from)) in self.ledgers.iter_mut().zip(&mut unsettled).enumerate() {
            let few = if is_small { setup.given.settings.options.examples } else { 0 };
            pass.explanations = FIRST_EXPLAINED.saturating_sub(self.reported[setup.evaluated[position]]).max(few);
            *from = pass.advance(position, ledger, *from, ending)?;
            self.armed[position] = pass.engine.is_triggered(&setup.plans.queries[position], *from);
        }
        let found = std::mem::take(&mut pass.found);
        let cut = match ending {
            None if setup.kept.is_empty() => {
                Cut::new(setup, &mut pass, own_tables, &unsettled, learned.layout.framing, self.forgotten.as_ref())?
            }
            _ => None,
        };
        drop(pass);
        let trace = trace.with_first_tables(own_tables);
        if let Some(cut) = cut {
            self.forgotten = Some(cut.forget(checklist, &trace, &mut self.backlog, self.forgotten.take(), position.0));
            learned.layout.declare_step(trace.clock.step());
        }
        learned.is_relied_on |= self.forgotten.is_some() || !found.is_empty();
        (self.read, self.is_due, self.is_screened) = (self.backlog.text().len(), false, false);
        self.screen.catch_up(&self.backlog);
        Ok((self.diagnosed(setup, found, trace.name()), trace))
    }

    /// Adds the violations of the properties that only name others, and the causes of all.
    fn diagnosed(&mut self, setup: &Setup, mut found: Vec<(usize, Violation)>, trace: &str) -> Vec<Violation> {
        let spec = &setup.given.spec;
        found.iter().for_each(|(index, _)| self.reported[*index] += 1);
        for (index, members) in setup.conjunctions.iter().filter(|_| !setup.given.is_quiet) {
            let failing = members.iter().filter(|&&member| self.reported[member] > 0).count();
            for _ in std::mem::replace(&mut self.reported[*index], failing)..failing {
                let example = Counterexample {
                    time: None,
                    date: None,
                    episode: None,
                    bindings: Bindings::default(),
                    explanation: None,
                };
                found.push((*index, Violation::new(&spec.properties[*index].name, Some(trace), example)));
            }
        }
        let standing = |node: usize| {
            (self.reported[node] > 0).then_some(Standing { verdict: Verdict::Fails, vacuous: false, pending: false })
        };
        let with_causes = |(index, violation): (usize, Violation)| match spec.tree.children(index) {
            [] => violation,
            _ => Violation { causes: diagnose(spec, index, None, standing).causes, ..violation },
        };
        found.into_iter().map(with_causes).collect()
    }

    /// The instances that are neither true nor reported as false.
    pub fn pending(&mut self, setup: &Setup, checklist: &Checklist<'_>, mut trace: Trace) -> Result<Vec<Violation>> {
        self.forgotten.iter().try_for_each(|forgotten| forgotten.add_to(&mut trace))?;
        let (position, unsettled) = (position_of(self.forgotten.as_ref(), &trace)?, self.unsettled(&trace)?);
        let mut pass = Pass::new(setup, checklist, &self.backlog, &trace, position);
        for (position, (ledger, from)) in self.ledgers.iter_mut().zip(unsettled).enumerate() {
            pass.undecided(position, ledger, from)?;
        }
        Ok(pass.found.into_iter().map(|(_, instance)| instance).collect())
    }

    /// After the last pass, over this piece. The piece comes back, with the lines of the log.
    pub fn findings(
        self,
        setup: &Setup,
        checklist: &Checklist<'_>,
        mut trace: Trace,
        ending: Ending,
        is_one_of_many: bool,
    ) -> Result<(Findings, Trace)> {
        let (points_gone, _) = position_of(self.forgotten.as_ref(), &trace)?;
        trace
            .tables
            .iter_mut()
            .for_each(|table| table.lines = table.lines.map(|line| self.backlog.number(line as u64) as i64));
        let mut turn = checklist.turn(is_one_of_many);
        if self.forgotten.is_none() && ending == Ending::Ended {
            return Ok((checklist.examine(&trace, &mut turn), trace));
        }
        let mut examiner = Examiner::of_one(checklist, &trace, is_one_of_many);
        for (&index, ledger) in setup.evaluated.iter().zip(self.ledgers) {
            let (counts, description) = ledger.finish();
            examiner.adopt(index, counts, description);
        }
        examiner.describer.is_silent = true;
        let mut findings = checklist.findings_of(&trace, &mut turn.without_pictures(), examiner);
        if let Some(forgotten) = self.forgotten {
            findings.trace.points = findings.trace.points.wrapping_add(points_gone);
            findings.trace.facts += forgotten.rows;
            checklist.compiled.mentions.merge(&mut findings.vocabulary, forgotten.vocabulary);
            findings.warnings.splice(..0, forgotten.doubts);
        }
        Ok((findings, trace))
    }
}
