//! What each optimisation gains: for each, a workload that takes longer with it switched off, and how many times as long.
//! Name optimisations to measure only those. `ROWS` sets the size of the logs.

#[path = "checking/logs.rs"]
mod logs;
#[path = "growth/town.rs"]
mod town;
#[path = "checking/workloads.rs"]
#[allow(dead_code, reason = "no throughput is measured here")]
mod workloads;

use std::sync::mpsc;
use std::time::{Duration, Instant};
use tracecheck::{Counters, Interrupt, Optimisation, Switches};
use workloads::{Workload, Workloads};

/// A run without the optimisation is given up at this many times the usual time.
const GIVEN_UP: f64 = 10.0;
/// A gain of this size is beyond noise, and ends the search for a workload.
const CLEAR_GAIN: f64 = 1.25;
/// Without a clear gain, so many workloads are measured again with care.
const FINALISTS: usize = 3;

/// Compiles and runs the workload, and stops it after `limit`.
fn time(workload: &Workload, switches: Switches, limit: Duration) -> (Duration, Counters) {
    let interrupt = &Interrupt::default();
    let (finished, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            _ = waiting.recv_timeout(limit);
            interrupt.raise();
        });
        let start = Instant::now();
        let (report, counters) = switches.run(|| workload.run(&workload.checker().interrupt(interrupt)));
        let elapsed = start.elapsed();
        drop(finished);
        let is_answered = report.is_ok_and(|report| report.errors.is_empty());
        (if is_answered { elapsed } else { limit }, counters)
    })
}

/// The best time with the optimisation off over the best with it on, of `rounds` taken in turn.
fn gain(workload: &Workload, optimisation: Optimisation, rounds: usize) -> f64 {
    let mut on = Duration::from_secs(60);
    let mut off = Duration::MAX;
    for _ in 0..rounds {
        on = on.min(time(workload, Switches::DEFAULT, Duration::from_secs(60)).0);
        let limit = on.mul_f64(GIVEN_UP).max(Duration::from_millis(50));
        off = off.min(time(workload, Switches::DEFAULT.without(optimisation), limit).0);
    }
    off.div_duration_f64(on)
}

fn best<'w>(optimisation: Optimisation, users: impl Iterator<Item = &'w Workload>) -> Option<(f64, &'w Workload)> {
    let mut gains = Vec::new();
    for workload in users {
        let mut found = gain(workload, optimisation, 2);
        if found >= CLEAR_GAIN {
            found = gain(workload, optimisation, 5);
        }
        if found >= CLEAR_GAIN {
            return Some((found, workload));
        }
        gains.push((found, workload));
    }
    gains.sort_by(|a, b| b.0.total_cmp(&a.0));
    let finalists = gains.into_iter().take(FINALISTS).map(|(_, workload)| (gain(workload, optimisation, 15), workload));
    finalists.max_by(|a, b| a.0.total_cmp(&b.0))
}

fn main() {
    let named: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let workloads = Workloads::new();
    let usual = |workload| (workload, time(workload, Switches::DEFAULT, Duration::from_secs(60)));
    let mut runs: Vec<(&Workload, (Duration, Counters))> = workloads.all.iter().map(usual).collect();
    for &optimisation in Optimisation::ENGINE.iter().chain(Optimisation::READERS) {
        let name = format!("{optimisation:?}");
        if !named.is_empty() && !named.contains(&name) {
            continue;
        }
        // The workloads that use it most often for their time are tried first.
        let rate = |(time, counters): &(Duration, Counters)| counters.of(optimisation) as f64 / time.as_secs_f64();
        runs.sort_by(|(_, a), (_, b)| rate(b).total_cmp(&rate(a)));
        let users = runs.iter().filter(|(_, run)| rate(run) > 0.0).map(|(workload, _)| *workload);
        match best(optimisation, users) {
            Some((gain, Workload { group, name: case, .. })) if gain >= GIVEN_UP * 0.95 => {
                println!("{name:24} {GIVEN_UP} or more  {group}/{case}");
            }
            Some((gain, Workload { group, name: case, .. })) => println!("{name:24} {gain:<10.2}  {group}/{case}"),
            None => println!("{name:24} no workload uses it"),
        }
    }
}
