//! Measures a monitor: how long single pushes take, and its peak memory on a long stream.
//!
//! `cargo bench --bench watching -- FOLDER...` pushes the rows of workloads that `benches/race/workloads.py` wrote, one by
//! one. `-- EVENTS` feeds that many made-up events as CSV to a monitor for each of some laws.

use serde_json::{Map, Value};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::time::Instant;
use tracecheck::{Checker, Reader, Spec};

const LAWS: [(&str, &str); 4] = [
    ("approve", "forall X. always (publish(x: X) => once[0,7] approve(x: X))"),
    ("respond", "forall X. always (approve(x: X) => eventually[1,10] publish(x: X))"),
    ("count", "forall U. always (publish(y: U) => count(X where once[0,30] publish(x: X, y: U)) <= 5)"),
    ("since", "forall X. always (publish(x: X) => previous (!publish(x: X) since approve(x: X)))"),
];
const EVENTS_PER_STAMP: u64 = 100;

/// Each report has a new name, and is published three stamps after its approval. One in 100,000 is published under a wrong name.
fn write_row(text: &mut String, number: u64) -> std::fmt::Result {
    let (time, report) = (number / EVENTS_PER_STAMP, number / 2);
    match report.checked_sub(3 * EVENTS_PER_STAMP / 2).filter(|_| number % 2 == 1) {
        Some(x) => writeln!(text, "{time},publish,{},{}", if x % 100_000 == 99_999 { x << 20 } else { x }, x % 1000),
        None => writeln!(text, "{time},approve,{report},{}", report % 1000),
    }
}

fn feed_many(law: &str, events: u64) -> Result<String, Box<dyn Error>> {
    let mut monitor = Checker::new(&Spec::parse(&format!("property Law: {law}"))?).monitor("events", &Reader::new())?;
    let (mut piece, mut violations) = (String::from("time,type,x,y\n"), 0);
    for number in 0..events {
        write_row(&mut piece, number)?;
        if piece.len() >= 1 << 20 || number + 1 == events {
            violations += monitor.feed(std::mem::take(&mut piece).as_bytes())?.len();
        }
    }
    violations += monitor.finish()?.0.len();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    Ok(format!("peak memory so far {peak}; {violations} violations"))
}

fn time_pushes(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut monitor = Checker::new(&Spec::load(folder.join("props.ttl"))?).monitor("events", &Reader::new())?;
    let mut table = csv::Reader::from_path(folder.join("trace.csv"))?;
    let (fields, mut times, mut violations) = (table.headers()?.clone(), Vec::new(), 0);
    for row in table.records() {
        let member = |(field, cell): (&str, &str)| (field.into(), cell.parse::<i64>().map_or(cell.into(), Value::from));
        let event: Map<String, Value> =
            fields.iter().zip(&row?).filter(|(_, cell)| !cell.is_empty()).map(member).collect();
        let started = Instant::now();
        violations += monitor.push(&event)?.len();
        times.push(started.elapsed());
    }
    violations += monitor.finish()?.0.len();
    times.sort();
    let [median, high, higher] = [500, 990, 999].map(|share| times[times.len() * share / 1000]);
    let quick = 100.0 * times.partition_point(|time| time.as_micros() < 100) as f64 / times.len() as f64;
    Ok(format!(
        "median {median:.0?}, 99% {high:.0?}, 99.9% {higher:.0?}; {quick:.2}% within 100µs; {violations} violations"
    ))
}

fn main() -> Result<(), Box<dyn Error>> {
    for argument in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        match argument.parse() {
            Ok(events) => LAWS
                .iter()
                .try_for_each(|(name, law)| feed_many(law, events).map(|result| println!("{name}: {result}")))?,
            Err(_) => println!("{argument}: {}", time_pushes(Path::new(&argument))?),
        }
    }
    Ok(())
}
