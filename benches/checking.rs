//! The speed of the kernels, the readers and the engine, on one thread. `ROWS` sets the size of the logs.

#[path = "checking/logs.rs"]
mod logs;
#[path = "growth/town.rs"]
mod town;
#[path = "checking/workloads.rs"]
mod workloads;

use criterion::{Criterion, SamplingMode, Throughput};
use std::time::Duration;
use workloads::Workloads;

fn main() {
    let brief = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = brief.measurement_time(Duration::from_secs(1)).configure_from_args();
    for workload in &Workloads::new().all {
        let mut group = criterion.benchmark_group(workload.group);
        if let Some(bytes) = workload.bytes() {
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::BytesDecimal(bytes));
        }
        let checker = workload.checker();
        group.bench_function(workload.name, |bencher| {
            bencher.iter(|| assert!(workload.run(&checker).unwrap().errors.is_empty()))
        });
    }
    criterion.final_summary();
}
