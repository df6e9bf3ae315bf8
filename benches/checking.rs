//! The speed of the kernels, the readers and the engine, on one thread. `ROWS` sets the size of the logs.

#[path = "checking/logs.rs"]
mod logs;

use criterion::{Criterion, SamplingMode, Throughput};
use std::time::Duration;
use tracecheck::{Checker, Reader, Spec, Trace};

const MESA: &str = "
    define jailed(A) = row(AgentID: A, state: ARRESTED)
    define rioting(A) = row(AgentID: A, state: ACTIVE)
    property Serves: forall A. always (row(AgentID: A, sentence > 0) => jailed(A))
    property Rioted: forall A. always (becomes jailed(A) => previous rioting(A))
    property Released: forall A. always (becomes jailed(A) => eventually[1,16] !jailed(A))
    property Caught: forall A. always (becomes rioting(A) => eventually[1,10] jailed(A))
    property EverCaught: forall A. eventually rioting(A) => eventually jailed(A)";

fn spec(text: &str) -> Spec {
    Spec::parse(&if text.contains("property") { text.into() } else { format!("property P: {text}") }).unwrap()
}

/// Checks a trace that is in memory, without explanations.
fn in_memory(criterion: &mut Criterion, group: &str, log: &str, formulas: &[(&str, &str)]) {
    let (trace, mut group) = (Trace::parse(log).unwrap(), criterion.benchmark_group(group));
    for (name, formula) in formulas {
        let spec = spec(formula);
        let checker = Checker::new(&spec).examples(0).threads(1);
        group.bench_function(*name, |bencher| bencher.iter(|| checker.check([&trace]).unwrap()));
    }
}

/// Reads a file and checks it, as the command does.
fn from_file(criterion: &mut Criterion, name: &str, extension: &str, log: &str, formula: &str) {
    let (scratch, spec) = (tempfile::tempdir().unwrap(), spec(formula));
    let (path, checker) = (scratch.path().join("log").with_extension(extension), Checker::new(&spec).threads(1));
    std::fs::write(&path, log).unwrap();
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::BytesDecimal(log.len() as u64));
    group.bench_function(extension, |bencher| {
        bencher.iter(|| assert!(checker.check_inputs([&path], &Reader::new()).unwrap().errors.is_empty()))
    });
}

fn kernels(criterion: &mut Criterion, rows: u64) {
    let formulas = [
        ("and", "never (p & q)"),
        ("window 10", "always (p => eventually[0,10] q)"),
        ("window 1000", "always (p => eventually[0,1000] q)"),
        ("since", "always (!p since q)"),
        ("since in TTL", "forall t: time. exists u: time. u <= t & q @ u & forall v: time. u < v & v <= t => !p @ v"),
    ];
    in_memory(criterion, "dense", &logs::flags(rows, 2), &formulas);
    in_memory(criterion, "sparse", &logs::flags(rows, 2000), &formulas);
}

fn readers_and_engine(criterion: &mut Criterion, rows: u64) {
    let table = logs::requests(rows);
    let [json, facts] = logs::other_formats(&table);
    from_file(criterion, "read", "csv", &table, "eventually asks(id: 1)");
    from_file(criterion, "read", "jsonl", &json, "eventually asks(id: 1)");
    from_file(criterion, "read", "trace", &facts, "eventually asks(1)");
    let formulas = [
        ("window 10", "forall X. always (asks(id: X) => eventually[1,10] answers(id: X))"),
        ("window 1000", "forall X. always (asks(id: X) => eventually[1,1000] answers(id: X))"),
        (
            "window 10 in TTL",
            "forall X, t: time. asks(id: X) @ t => exists u: time. t < u & u <= t + 10 & answers(id: X) @ u",
        ),
    ];
    in_memory(criterion, "response", &table, &formulas);
    let each = (1..=100)
        .map(|n| format!("property P{n}: forall X. always (asks(id: X) => eventually[1,{n}] answers(id: X))\n"));
    in_memory(criterion, "response", &table, &[("a hundred windows", &each.collect::<String>())]);
}

fn shapes(criterion: &mut Criterion, rows: u64) {
    let three = "forall A, B, C, t: time, u: time, v: time.
        meets(a: A, b: B) @ t & helps(a: B, b: C) @ u & t < u & u < v => !betrays(a: C, b: A) @ v";
    let hub = "forall A, B. always (betrays(a: A, b: B) => !helps(a: A) since meets(a: A))";
    let answered = "forall X. always (asks(id: X) => eventually[1,86400000] answers(id: X))";
    from_file(criterion, "agent snapshots", "csv", &logs::snapshots(rows), MESA);
    from_file(criterion, "three ordered events", "csv", &logs::encounters(rows, false), three);
    from_file(
        criterion,
        "distinct numbers",
        "csv",
        &logs::readings(rows),
        "forall X. always (reads(x: X) => X < 999.99)",
    );
    from_file(criterion, "one busy character", "csv", &logs::encounters(rows, true), hub);
    from_file(criterion, "sparse stamps", "csv", &logs::sparse(rows), answered);
}

fn main() {
    let rows = std::env::var("ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    kernels(&mut criterion, rows);
    readers_and_engine(&mut criterion, rows);
    shapes(&mut criterion, rows);
    criterion.final_summary();
}
