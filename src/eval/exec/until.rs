//! Runs `until` and `since`.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use crate::eval::plan::{Filter, Generator, Until};
use crate::optimisation::{Optimisation, threshold};
use crate::time::{Run, Runs, TimeSet, push_run, until};

impl<'t> Engine<'t> {
    /// The part of `context` from which the hold lasts up to a point of `goal` in the window.
    pub(super) fn hold_until(&mut self, plan: &Until, goal: &TimeSet, context: &TimeSet) -> Flow<TimeSet> {
        let clock = self.clock();
        let on_the_way = self.window(&plan.on_the_way);
        let between = on_the_way.inverse.cover(context, clock).and(&on_the_way.forward.cover(goal, clock));
        let hold = self.filter(&plan.hold, &between)?;
        let window = self.window(&plan.window);
        Ok(until(&hold, goal, &window.forward, plan.window.window.is_future(), clock).and(context))
    }

    pub(super) fn generate_until(
        &mut self,
        plan: &Until,
        goal: &Generator,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let mut seen = self.window(&plan.window).inverse.cover(context, self.clock());
        if let Some(hull) = seen.hull().filter(|_| plan.is_steady)
            && Optimisation::UntilUpToLapse.used()
        {
            seen = seen.and(&self.within_reach(&plan.hold, plan.window.window.is_future(), context, hull)?);
        }
        self.generate(goal, &seen, &mut |this, goal| {
            let points = this.hold_until(plan, &goal, context)?;
            this.emit(points, sink)
        })
    }

    /// Each run of `context`, stretched within `hull` to the nearest point at which `steady` fails. No goal lies farther.
    fn within_reach(&mut self, steady: &Filter, looks_ahead: bool, context: &TimeSet, hull: Run) -> Flow<TimeSet> {
        let runs = context.runs();
        let mut reached = Runs::new();
        for (position, run) in runs.iter().enumerate() {
            // What lies beyond the neighbouring run is reached from that one, if at all.
            if looks_ahead {
                let end = runs.get(position + 1).map_or(hull.end, |next| next.start).max(run.end);
                let lapse = self.nearest_lapse(steady, Run { start: run.end - 1, end }, true)?;
                push_run(&mut reached, run.start, lapse.map_or(end, |lapse| lapse + 1));
            } else {
                let start = position.checked_sub(1).map_or(hull.start, |last| runs[last].end).min(run.start);
                let lapse = self.nearest_lapse(steady, Run { start, end: run.start + 1 }, false)?;
                push_run(&mut reached, lapse.unwrap_or(start), run.end);
            }
        }
        Ok(TimeSet::from_runs(reached))
    }

    /// Searches `run` in blocks of growing length, from its start or from its end.
    fn nearest_lapse(&mut self, steady: &Filter, mut run: Run, from_start: bool) -> Flow<Option<u64>> {
        let mut length = threshold(64, 1);
        while run.start < run.end {
            let block = run.split_off(length, !from_start);
            if let Some(lapses) = block.minus(&self.filter(steady, &block)?).hull() {
                return Ok(Some(if from_start { lapses.start } else { lapses.end - 1 }));
            }
            length = length.saturating_mul(threshold(16, 2));
        }
        Ok(None)
    }
}
