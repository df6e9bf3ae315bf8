//! Hunts for questions whose work grows faster than their log and their answer. Each is run on `ROWS` rows and on ten times
//! as many, and the steps that the engine counts are compared. Unlike times, those are the same on every machine.
//! Name words to run only the questions that have them.

#[path = "growth/questions.rs"]
mod questions;
#[path = "growth/town.rs"]
mod town;

use questions::questions;
use std::time::{Duration, Instant};
use town::{DEFINITIONS, Log};
use tracecheck::{Checker, Spec, Switches, Trace};

/// For ten times the rows. Searches add a logarithm, and a short log has fewer of some things than its share.
const MOST_GROWTH: f64 = 25.0;
/// With no more steps than this for each row and instance, a change of method can explain any growth.
const FEW_STEPS: f64 = 20.0;
const CAST: u64 = 100;
const BUDGET_PER_ROW: u64 = 1000;

struct Work {
    /// `None` if the budget was spent.
    steps: Option<u64>,
    /// The instances that are violated or pending.
    answer: u128,
    time: Duration,
}

fn work(spec: &Spec, trace: &Trace) -> Work {
    let checker = Checker::new(spec).threads(1).examples(0).budget(trace.facts() as u64 * BUDGET_PER_ROW);
    let start = Instant::now();
    let (report, counters) = Switches::DEFAULT.run(|| checker.check([trace]).expect("the question is valid"));
    let outcome = report.results.first();
    let answer = outcome.map_or(0, |outcome| outcome.violations + outcome.pending);
    Work { steps: outcome.map(|_| counters.steps()), answer, time: start.elapsed() }
}

fn main() {
    let rows: u64 = std::env::var("ROWS").map_or(20_000, |rows| rows.parse().expect("ROWS is a number"));
    let logs = [Log::Events, Log::Snapshots, Log::Crowd].map(|log| {
        let trace = |rows: u64| Trace::parse(&log.text(rows, CAST, 1)).expect("the log is valid");
        (log, [trace(rows), trace(rows * 10)])
    });
    let words: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut all = questions(1);
    all.retain(|(_, formula)| words.iter().all(|word| formula.contains(word)));
    let mut steep = 0;
    for (log, formula) in &all {
        let spec = Spec::parse(&format!("{DEFINITIONS}property P: {formula}")).expect("the question is valid");
        let (_, traces) = logs.iter().find(|(own, _)| own == log).expect("each log is made");
        let [small, large] = traces.each_ref().map(|trace| work(&spec, trace));
        // Finding an instance takes a step at least, as looking at a row does.
        let size = |work: &Work, rows: u64| rows as f64 + work.answer as f64;
        let expected = (size(&large, rows * 10) / size(&small, rows)).max(10.0);
        let growth = large.steps.zip(small.steps).map(|(large, small)| large as f64 / small.max(rows) as f64);
        let is_cheap = large.steps.is_some_and(|steps| steps as f64 <= size(&large, rows * 10) * FEW_STEPS);
        let is_steep = !is_cheap && growth.is_none_or(|growth| growth > expected * MOST_GROWTH / 10.0);
        steep += usize::from(is_steep);
        let growth = growth.map_or("over budget".into(), |growth| format!("{growth:.1} times"));
        let (mark, seconds) = (if is_steep { "STEEP" } else { "" }, large.time.as_secs_f64());
        println!("{mark:5} {growth:>12} {seconds:6.2} s {:9} found  {log:?}: {formula}", large.answer);
    }
    println!("{steep} of {} questions grow faster than their rows and their answers", all.len());
}
