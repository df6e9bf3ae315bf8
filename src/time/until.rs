//! The kernel behind `until` and `since`.

use super::runs::{Runs, push_run, skip_to};
use super::set::Form;
use super::{Clock, Reach, TimeSet, words};

/// The points whose window holds a point of `goal`, with `hold` on every point from there up to it.
/// The window looks ahead for `until`, and back for `since`.
pub(crate) fn until(hold: &TimeSet, goal: &TimeSet, window: &Reach, future: bool, clock: &Clock) -> TimeSet {
    let dense = matches!(hold.0, Form::Words(_)) || matches!(goal.0, Form::Words(_));
    if dense && window.counts_points() {
        on_words(hold, goal, window, future, clock)
    } else {
        on_runs(hold, goal, window, future, clock)
    }
}

/// `F until[a,b] G = always[0,a) F & (F until G) shifted by a & eventually[a,b] G`, since the first G from `a`
/// on is the one to take.
fn on_words(hold: &TimeSet, goal: &TimeSet, window: &Reach, future: bool, clock: &Clock) -> TimeSet {
    let len = clock.len() as usize;
    let unbounded = TimeSet::from_words(words::propagate(&hold.words(len), &goal.words(len), future));
    let in_window = window.apply(goal, clock);
    let near = if future { window.min_points } else { window.max_points };
    if near == 0 {
        return unbounded.and(&in_window);
    }
    let approach = if future { Reach::of_points(0, near - 1) } else { Reach::of_points(near + 1, 0) };
    let broken = approach.apply(&TimeSet::range(0, clock.len()).minus(hold), clock);
    Reach::of_points(near, near).apply(&unbounded, clock).and(&in_window).minus(&broken)
}

/// Within one run of `hold`, the goals that count are those in the run and the one just past its far end.
fn on_runs(hold: &TimeSet, goal: &TimeSet, window: &Reach, future: bool, clock: &Clock) -> TimeSet {
    let (goals, mut out, mut at) = (goal.runs(), Runs::new(), 0);
    for run in hold.runs().iter() {
        let (start, end) = if future { (run.start, run.end + 1) } else { (run.start.saturating_sub(1), run.end) };
        at = skip_to(&goals, at, start);
        let mut reachable = Runs::new();
        for goal in goals[at..].iter().take_while(|goal| goal.start < end) {
            push_run(&mut reachable, goal.start.max(start), goal.end.min(end));
        }
        let seers = window.apply(&TimeSet::from_runs(reachable), clock).and(&TimeSet::range(run.start, run.end));
        seers.runs().iter().for_each(|seers| push_run(&mut out, seers.start, seers.end));
    }
    let reached = TimeSet::from_runs(out);
    if window.holds_own_point() { reached.or(goal) } else { reached }
}
