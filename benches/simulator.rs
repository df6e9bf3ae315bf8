//! The speed of the simulator: firings a second, growth with the length of a run, and the cost of one checked story.

use criterion::{BenchmarkId, Criterion, Throughput};
use std::path::Path;
use tracecheck::{Checker, Simulator, Spec};

/// A ring of traders, each of whom regularly offers a coin to two others.
const MARKET: &str = "
    const Steps = 100
    clock 0..Steps
    sort Agent = 0..999
    given forall A: Agent. neighbour(A, (A + 1) mod 1000) & neighbour(A, (A + 37) mod 1000)
    given forall A: Agent. holds_coin(A, A mod 5) at A mod 4 every 4
    rule Offer: forall A, B, C. holds_coin(A, C) & neighbour(A, B) ->> belief(B, offers(A, coin(C)))
    rule Want: forall A, B, C. belief(B, offers(A, coin(C))) & !sated(B) ->>[0,1] desire(B, coin(C))
    rule Buy: forall B, C. desire(B, coin(C)) & C > 0 ->> chance(0.7 => buys(B, C), else => waits(B))
    rule Sate: forall B. buys(B, _) ->> sated(B)
";
/// Each agent meets another at every step, who is drawn from all of them.
const MEETINGS: &str = "
    const Size = 1
    clock 0..5
    sort Agent = 1..Size
    rule Meet: forall A: Agent, T. T = now ->> exists B: Agent. meets(A, B)
";
/// A set that grows at every step is counted at every step.
const COLLECTION: &str = "
    const Size = 1
    clock 0..Size
    persist Stays: forall X. seen(X)
    rule See: forall T. T = now ->> seen(T)
    rule Count: forall N. N = count(X where seen(X)) ->> counted(N)
";
const SEEDS: u64 = 100;

/// The throughput is in firings, and stays level if time is linear in the length of the run.
fn market(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("1000 agents");
    group.sample_size(10);
    for steps in [100, 400, 1600] {
        let model = Spec::parse(MARKET).and_then(|model| model.with_constant("Steps", &steps.to_string())).unwrap();
        let simulator = Simulator::new(&model).unwrap();
        group.throughput(Throughput::Elements(simulator.firings(0).unwrap()));
        group.bench_function(BenchmarkId::new("steps", steps), |bencher| bencher.iter(|| simulator.run(0).unwrap()));
    }
    group.finish();
}

/// The throughput is in agents or steps, and stays level if time is linear in those.
fn growth(criterion: &mut Criterion) {
    for (name, model) in [("meetings", MEETINGS), ("collection", COLLECTION)] {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for size in [5_000, 50_000] {
            let model = Spec::parse(model).and_then(|model| model.with_constant("Size", &size.to_string())).unwrap();
            let simulator = Simulator::new(&model).unwrap();
            group.throughput(Throughput::Elements(size));
            group.bench_function(BenchmarkId::new("size", size), |bencher| bencher.iter(|| simulator.run(0).unwrap()));
        }
        group.finish();
    }
}

/// The throughput is in stories.
fn soap(criterion: &mut Criterion) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("properties/soap");
    let [model, properties] = ["model.ttl", "props.ttl"].map(|name| Spec::load(folder.join(name)).unwrap());
    let simulator = Simulator::new(&model).unwrap();
    let checker = Checker::new(&properties).threads(1);
    assert!(checker.explore(&simulator, 0..1).unwrap().passed(), "the story must hold, or explaining it is timed too");
    let mut group = criterion.benchmark_group("soap");
    group.throughput(Throughput::Elements(1));
    group.bench_function("run and check", |bencher| {
        bencher.iter(|| checker.check([simulator.run(0).unwrap()]).unwrap())
    });
    let checker = checker.brief(true);
    group.throughput(Throughput::Elements(SEEDS));
    group
        .bench_function("explore 100 seeds", |bencher| bencher.iter(|| checker.explore(&simulator, 0..SEEDS).unwrap()));
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    market(&mut criterion);
    growth(&mut criterion);
    soap(&mut criterion);
    criterion.final_summary();
}
