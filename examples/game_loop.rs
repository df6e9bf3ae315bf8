//! A small game whose loop tells a monitor what happens, and stops at the first tick that breaks a law.
//!
//! `cargo run --example game_loop` plays it. With `-- --forgetful`, the innkeeper loses an order when the room is full.

use serde::Serialize;
use std::collections::VecDeque;
use std::process::ExitCode;
use tracecheck::{Checker, Reader, Spec};

const LAWS: &str = r#"
property Served "every order is served within five ticks":
    forall G. always (orders(guest: G) => eventually[0,5] serves(guest: G))
property Ordered "nobody gets what they never asked for":
    forall G. always (serves(guest: G) => once orders(guest: G))
"#;
const TICKS: u32 = 10_000;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Event {
    Orders { time: u32, guest: u32 },
    Serves { time: u32, guest: u32 },
}

struct Inn {
    waiting: VecDeque<u32>,
    is_forgetful: bool,
}

impl Inn {
    /// Guests come alone, and now and then in a party of three.
    fn tick(&mut self, time: u32) -> Vec<Event> {
        let arrivals = if time % 97 == 96 { 3 } else { u32::from(time.is_multiple_of(3)) };
        let mut events = Vec::new();
        for guest in (time..time + arrivals).map(|number| number % 40) {
            events.push(Event::Orders { time, guest });
            if !self.is_forgetful || self.waiting.len() < 2 {
                self.waiting.push_back(guest);
            }
        }
        events.extend(self.waiting.pop_front().map(|guest| Event::Serves { time, guest }));
        events
    }
}

fn main() -> tracecheck::Result<ExitCode> {
    let laws = Spec::parse(LAWS)?;
    let mut monitor = Checker::new(&laws).monitor("inn", &Reader::new())?;
    let mut inn = Inn { waiting: VecDeque::new(), is_forgetful: std::env::args().any(|flag| flag == "--forgetful") };
    for time in 0..TICKS {
        let mut violations = Vec::new();
        for event in inn.tick(time) {
            violations.extend(monitor.push(&event)?);
        }
        violations.extend(monitor.end_step()?);
        if let Some(first) = violations.first() {
            println!("stopped at tick {time}\n{first}");
            return Ok(ExitCode::FAILURE);
        }
    }
    let (_, report) = monitor.finish()?;
    println!("{report}");
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
