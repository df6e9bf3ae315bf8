//! Questions on logs, which the benchmarks time.

use crate::logs;
use crate::town::{DEFINITIONS, Log};
use std::path::PathBuf;
use tempfile::TempDir;
use tracecheck::{Checker, Reader, Report, Spec, Trace};

const MESA: &str = "
    define jailed(A) = row(AgentID: A, state: ARRESTED)
    define rioting(A) = row(AgentID: A, state: ACTIVE)
    property Serves: forall A. always (row(AgentID: A, sentence > 0) => jailed(A))
    property Rioted: forall A. always (becomes jailed(A) => previous rioting(A))
    property Released: forall A. always (becomes jailed(A) => eventually[1,16] !jailed(A))
    property Caught: forall A. always (becomes rioting(A) => eventually[1,10] jailed(A))
    property EverCaught: forall A. eventually rioting(A) => eventually jailed(A)";

const ON_FLAGS: &[(&str, &str)] = &[
    ("and", "never (p & q)"),
    ("window 10", "always (p => eventually[0,10] q)"),
    ("window 1000", "always (p => eventually[0,1000] q)"),
    ("since", "always (!p since q)"),
    ("since in TTL", "forall t: time. exists u: time. u <= t & q @ u & forall v: time. u < v & v <= t => !p @ v"),
    ("nearby in TTL", "forall t: time. p @ t => exists u: time. abs(u - t) <= 10 & q @ u"),
    ("count of points", "count(t: time where p @ t) > 10"),
    ("deadline", "always (p => now <= 2 * last / 3)"),
];

const ON_REQUESTS: &[(&str, &str)] = &[
    ("window 10", "forall X. always (asks(id: X) => eventually[1,10] answers(id: X))"),
    ("window 1000", "forall X. always (asks(id: X) => eventually[1,1000] answers(id: X))"),
    (
        "window 10 in TTL",
        "forall X, t: time. asks(id: X) @ t => exists u: time. t < u & u <= t + 10 & answers(id: X) @ u",
    ),
    ("a later, greater id", "forall X. always (asks(id: X) => exists Y. (eventually asks(id: Y)) & Y > X - 1)"),
    ("never answered early", "forall X, t: time, u: time. asks(id: X) @ t & answers(id: X) @ u => t <= u"),
];

const ON_SNAPSHOTS: &[(&str, &str)] = &[
    ("somebody is quiet", "always exists A. row(AgentID: A, state: QUIET)"),
    (
        "few terms of late",
        "forall A. always (row(AgentID: A, state: ACTIVE) => count(S where once[0,20] row(AgentID: A, sentence: S)) < 15)",
    ),
    (
        "longest term of late",
        "forall A. always (row(AgentID: A, state: ACTIVE) => max(S for S where once[0,20] row(AgentID: A, sentence: S)) < 15)",
    ),
    (
        "against the mean",
        "forall A, S. always (row(AgentID: A, sentence: S) => S <= 3 * avg(T for B, T where row(AgentID: B, sentence: T)))",
    ),
];

const ON_VALUES: &[(&str, &str)] = &[
    ("field", "forall A. never (row(AgentID: A).sentence > 100)"),
    ("value", "forall A. never (value(S where row(AgentID: A, sentence: S)) > 100)"),
    ("before", "forall A. never (row(AgentID: A).sentence - before(row(AgentID: A).sentence) > 100)"),
    ("after", "forall A. never (after(row(AgentID: A).sentence) - row(AgentID: A).sentence > 100)"),
    ("at", "forall A. never (row(AgentID: A).sentence - (row(AgentID: A).sentence @ first) > 100)"),
    (
        "latest",
        "forall A. always (row(AgentID: A, state: QUIET) => !(latest(row(AgentID: A, state: ARRESTED).sentence) > 100))",
    ),
    ("duration", "forall A. never (duration(row(AgentID: A, state: ARRESTED)) > 1000)"),
    ("total_duration", "forall A. !(total_duration(row(AgentID: A, state: ACTIVE)) > last + 1)"),
    ("median", "always (median(S for A, S where row(AgentID: A, sentence: S)) < 100)"),
    ("stddev", "always (stddev(S for A, S where row(AgentID: A, sentence: S)) < 100)"),
    ("texts", "forall A. never (length(capture(lower(row(AgentID: A).state), 'a(.*)')) > 100)"),
];

const ON_RUMOURS: &[(&str, &str)] = &[
    (
        "over time",
        "define knows(A) = meets(a: A) & now < 9 | previous knows(A) | exists B. helps(a: B, b: A) & previous knows(B)
        property P: forall A. never (betrays(a: A) & knows(A) & now < 0)",
    ),
    (
        "with forgetting",
        "define knows(A) = !betrays(a: A) & (meets(a: A) | previous knows(A) | exists B. helps(a: B, b: A) & previous knows(B))
        property P: forall A. never (knows(A) & previous betrays(a: A) & !meets(a: A) & !helps(b: A))",
    ),
    (
        "at one point",
        "define link(A, B) = once[0,1000] helps(a: A, b: B)
        define depends(A, B) = link(A, B) | exists C. depends(A, C) & link(C, B)
        property P: forall A. never depends(A, A)",
    ),
    (
        "point by point",
        "define streak = if(meets, if(now = first, 0, before(streak)) + 1, 0) property P: always streak < 100",
    ),
];

const ON_SPELLS: &[(&str, &str)] = &[
    ("in some mood", "forall C, L. always (speaks(C, L) => mood(C, _))"),
    ("which mood", "forall C, M. always (speaks(C, _) & mood(C, M) => once[1,5000] speaks(C, _))"),
];

const ON_TRIANGLES: &[(&str, &str)] = &[
    (
        "closed",
        "forall A, B, C. always (helps(a: B, b: C) & once[0,5] meets(a: A, b: B) => eventually[0,5] betrays(a: C, b: A))",
    ),
    ("never reversed", "forall A, B. always (meets(a: A, b: B) => !once betrays(a: B, b: A))"),
];

const ON_DEALINGS: &[(&str, &str)] = &[
    ("a total never falls", "forall S. always (pay(total: S) => !once pay(total > S))"),
    ("a higher price of late", "forall S. always (pay(price: S) => once[1,90000] pay(price >= S))"),
    (
        "a like price before",
        "forall S. always (pay(price: S) => !previous once exists T. pay(price: T) & abs(T - S) < 1)",
    ),
    (
        "against the last payment",
        "forall A, S, B. always (pay(who: A, balance: S) & previous (!pay(who: A) since pay(who: A, balance: B)) => S > B)",
    ),
    (
        "against the last dealing",
        "forall A, S, B. always (pay(who: A, balance: S) & previous (!(pay(who: A) | drop(who: A, amount > 9) & touch) since pay(who: A, balance: B)) => S > B)",
    ),
    ("against the latest", "forall A, S. never (touch(who: A, amount: 1, price: S) & S < latest(balance(A)))"),
    ("few payments of late", "forall A. always (pay(who: A) => count(P where once[0,30] pay(who: A, price: P)) <= 4)"),
    (
        "a common lock",
        "forall A, X. always (touch(who: A, item: X) => exists L. historically (touch(who: A, item: X) => has(A, L)))",
    ),
];

const ON_LONG_HISTORIES: &[(&str, &str)] = &[
    ("what one has", "forall C, X, P. never (touch(who: C, amount <= 9, price: P) & has(C, X) & P < 0.5 * length(X))"),
    (
        "swaps",
        "forall C, D, X, Y. never (has(C, X) & take(who: C, item: Y, amount <= 9) & once (has(D, Y) & take(who: D, item: X) & drop(who: D, amount: 1)))",
    ),
];

const ON_CROWDS: &[(&str, &str)] = &[
    (
        "change to the next step",
        "forall A, X, Y. always (row(id: A, wealth: X) & next row(id: A, wealth: Y) => abs(Y - X) < 12)",
    ),
    ("none close", "forall A, B, X, U. never (row(id: A, x: X, y: 1) & row(id: B, x: U) & A < B & abs(X - U) <= 2)"),
    ("none close, by fields", "forall A, B. never (A < B & abs(row(id: A, y: 1).x - row(id: B).x) <= 2)"),
    ("the mean", "always avg(W for B, W where row(id: B, y: W)) < 30"),
];

const THREE_EVENTS: &str = "forall A, B, C, t: time, u: time, v: time.
    meets(a: A, b: B) @ t & helps(a: B, b: C) @ u & t < u & u < v => !betrays(a: C, b: A) @ v";
const ON_SEVERAL_POINTS: &[(&str, &str)] = &[
    ("no p long after a q", "forall t: time, u: time. q @ t & p @ u & t < u => u - t < last"),
    (
        "a q between two p",
        "forall t: time, u: time. p @ t & p @ u & t < u => exists v: time. t <= v & v <= u & (p | q) @ v",
    ),
    (
        "the last q",
        "forall t: time, u: time, v: time. q @ t & q @ u & t < u & u < v => !(q & !next eventually q) @ v | t < last - 900",
    ),
    ("first three", "forall t: time, u: time, v: time. p @ t & (q & !previous once q) @ u & t < u & u < v => !p @ v"),
];
const SINCE_MEETING: &str = "forall A, B. always (betrays(a: A, b: B) => !helps(a: A) since meets(a: A))";
const WITHIN_A_DAY: &str = "forall X. always (asks(id: X) => eventually[1,86400000] answers(id: X))";

pub struct Workload {
    pub group: &'static str,
    pub name: &'static str,
    pub spec: Spec,
    input: Input,
}

enum Input {
    InMemory(Box<Trace>),
    File(PathBuf),
}

impl Workload {
    /// On one thread.
    pub fn checker(&self) -> Checker<'_> {
        let checker = Checker::new(&self.spec).threads(1);
        match self.input {
            Input::InMemory(_) => checker.examples(0),
            Input::File(_) => checker,
        }
    }

    /// A file is read and checked, as the command does it. A trace in memory is checked without explanations.
    pub fn run(&self, checker: &Checker<'_>) -> tracecheck::Result<Report> {
        match &self.input {
            Input::InMemory(trace) => checker.check([&**trace]),
            Input::File(path) => checker.check_inputs([path], &Reader::new()),
        }
    }

    /// The size of its file, if it reads one.
    pub fn bytes(&self) -> Option<u64> {
        let Input::File(path) = &self.input else { return None };
        Some(path.metadata().unwrap().len())
    }
}

pub struct Workloads {
    pub all: Vec<Workload>,
    folder: TempDir,
}

fn spec(text: &str) -> Spec {
    Spec::parse(&if text.contains("property") { text.into() } else { format!("{DEFINITIONS}property P: {text}") })
        .unwrap()
}

impl Workloads {
    /// `ROWS` sets the size of the logs.
    pub fn new() -> Workloads {
        let rows = std::env::var("ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
        let mut workloads = Workloads { all: Vec::new(), folder: tempfile::tempdir().unwrap() };
        workloads.add_engine(rows);
        workloads.add_files(rows);
        workloads
    }

    fn add_engine(&mut self, rows: u64) {
        self.in_memory("dense", &logs::flags(rows, 2), ON_FLAGS);
        self.in_memory("sparse", &logs::flags(rows, 2000), ON_FLAGS);
        self.in_memory("sparse", &logs::flags(rows, 200), ON_SEVERAL_POINTS);
        self.in_memory("response", &logs::requests(rows), ON_REQUESTS);
        self.in_memory("snapshots", &logs::snapshots(rows), ON_SNAPSHOTS);
        self.in_memory("values", &logs::snapshots(rows), ON_VALUES);
        self.in_memory("recursion", &logs::encounters(rows, false), ON_RUMOURS);
        self.in_memory("spells", &logs::spells(rows), ON_SPELLS);
        self.in_memory("triangles", &logs::triangles(rows), ON_TRIANGLES);
        self.in_memory("dealings", &Log::Events.text(rows, 1000, 1), ON_DEALINGS);
        self.in_memory("histories", &Log::Events.text(rows, 40, 1), ON_LONG_HISTORIES);
        self.in_memory("crowds", &Log::Snapshots.text(rows, 1000, 1), ON_CROWDS);
        let window = |n| format!("property P{n}: forall X. always (asks(id: X) => eventually[1,{n}] answers(id: X))\n");
        self.in_memory(
            "response",
            &logs::requests(rows),
            &[("a hundred windows", &(1..=100).map(window).collect::<String>())],
        );
        let mean =
            |n| format!("property P{n}: always avg(S{n} for A, S{n} where row(AgentID: A, sentence: S{n})) < {n}\n");
        self.in_memory(
            "snapshots",
            &logs::snapshots(rows),
            &[("one mean, five limits", &(1..=5).map(mean).collect::<String>())],
        );
    }

    fn add_files(&mut self, rows: u64) {
        let table = logs::requests(rows);
        let [json, facts] = logs::other_formats(&table);
        self.in_file("read", "csv", &table, "eventually asks(id: 1)");
        self.in_file("read", "jsonl", &json, "eventually asks(id: 1)");
        self.in_file("read", "trace", &facts, "eventually asks(1)");
        self.in_file("quotes and dates", "csv", &logs::dialogue(rows), "never says(who: nobody)");
        self.in_file("nested", "jsonl", &logs::calls(rows), "never call(tool.name: none)");
        self.in_file("two flags", "csv", &logs::flags(rows, 2), "always (p => eventually[0,10] q)");
        self.in_file("eight flags", "csv", &logs::wide_flags(rows), "never (a & b & c & d & e & f & g & h)");
        self.in_file("one of eight flags", "csv", &logs::wide_flags(rows), "always eventually[0,30] a");
        self.in_file("distinct ids", "csv", &logs::tickets(rows), "never opens(id: t0)");
        self.in_file("agent snapshots", "csv", &logs::snapshots(rows), MESA);
        self.in_file("three ordered events", "csv", &logs::encounters(rows, false), THREE_EVENTS);
        self.in_file("distinct numbers", "csv", &logs::readings(rows), "forall X. always (reads(x: X) => X < 999.99)");
        self.in_file(
            "computed numbers",
            "csv",
            &logs::readings(rows),
            "forall X. always (reads(x: X) => X / 7 < 142.8)",
        );
        self.in_file("one busy character", "csv", &logs::encounters(rows, true), SINCE_MEETING);
        self.in_file("sparse stamps", "csv", &logs::sparse(rows), WITHIN_A_DAY);
    }

    fn in_memory(&mut self, group: &'static str, log: &str, formulas: &[(&'static str, &str)]) {
        let trace = Trace::parse(log).unwrap();
        for &(name, formula) in formulas {
            self.all.push(Workload { group, name, spec: spec(formula), input: Input::InMemory(trace.clone().into()) });
        }
    }

    fn in_file(&mut self, group: &'static str, extension: &'static str, log: &str, formula: &str) {
        let path = self.folder.path().join(group).with_extension(extension);
        std::fs::write(&path, log).unwrap();
        self.all.push(Workload { group, name: extension, spec: spec(formula), input: Input::File(path) });
    }
}
