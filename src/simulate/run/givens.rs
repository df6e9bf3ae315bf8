//! When given facts hold.

use super::Run;
use super::firing::{Event, Firing, Occurrence, Special};
use crate::error::{Code, Result};
use crate::simulate::log::Record;
use crate::spec::When;
use crate::syntax::Fault;
use crate::term::{Number, Terms, Value};

impl<C: Fn(Value, &Terms) -> bool> Run<'_, C> {
    pub(super) fn schedule_given(&mut self, given: usize) -> Result<()> {
        let program = self.program;
        let origin = program.rules.len() + given;
        let throughout = Occurrence { start: 0, end: program.len as i64, period: None };
        let bindings = self.tracker.choices(&program.given_choices[given]);
        let bindings =
            bindings.ok_or_else(|| self.runaway(origin, format!("has more than {} bindings", self.limit)))?;
        for values in bindings.iter().cloned() {
            self.tracker.bind(&program.origins[origin].vars, &values);
            let first = program.givens[given].when.as_ref().map_or(Ok(throughout), |when| self.first(when, origin));
            let first = first.map_err(|fault| self.error(fault))?;
            if let Some(log) = self.history.log.as_mut().filter(|_| !first.is_on_clock(program.len)) {
                log.records.push(Record { origin, values: values.clone(), due: program.len, ..Record::default() });
            }
            self.occur(Firing { origin, values, ..Firing::default() }, first)?;
        }
        Ok(())
    }

    fn first(&self, when: &When, origin: usize) -> Result<Occurrence, Fault> {
        let origin = &self.program.origins[origin];
        let zero = self.program.clock.start;
        let fault = |message: &str| Fault::new(Code::Simulation, origin.span, message);
        let steps = |expr, from: Number| {
            let length = self.tracker.number(expr).and_then(|time| time.minus(from));
            self.program.steps(length.ok_or_else(|| fault("the time of these facts is not a number"))?, origin.span)
        };
        let start = steps(&when.start, zero)?;
        let end = when.end.as_ref().map_or(Ok(start + 1), |end| steps(end, zero))?;
        match when.every.as_ref().map(|every| steps(every, Number::ZERO)).transpose()? {
            _ if end < start => Err(fault("these facts end before they start")),
            Some(..=0) => Err(fault("the period of these facts must be above 0")),
            // Repetitions that leave no gap are one stretch, unless each has its own draw.
            Some(period) if period <= end - start && !origin.action.is_random() => {
                Ok(Occurrence { start, end: self.program.len as i64, period: None })
            }
            period => Ok(Occurrence { start, end, period }.earliest_on_clock()),
        }
    }

    /// Schedules the occurrences that are under way at the first point, and the one after them.
    fn occur(&mut self, firing: Firing, first: Occurrence) -> Result<()> {
        for occurrence in std::iter::successors(Some(first), |occurrence| occurrence.next()) {
            let Occurrence { start, end, .. } = occurrence;
            if !occurrence.is_on_clock(self.program.len) {
                break;
            }
            let next = if start > 0 { occurrence.next() } else { None };
            let special = next.map(|next| Box::new(Special::Recurs(next)));
            let id = self.begin(Firing { special, ..firing.clone() }, start.max(0) as u64)?;
            self.schedule(end as u64, Event::Withdraw(id));
            if start > 0 {
                break;
            }
        }
        Ok(())
    }

    /// Each occurrence schedules the next as it begins, since the two may overlap.
    pub(super) fn recur(&mut self, id: usize) -> Result<()> {
        let Firing { origin, ref values, ref special, .. } = self.firings[id];
        let Some(&Special::Recurs(next)) = special.as_deref() else { return Ok(()) };
        self.occur(Firing { origin, values: values.clone(), ..Firing::default() }, next)
    }
}
