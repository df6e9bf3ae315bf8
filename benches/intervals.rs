//! Reading a `.tr` file and checking a `.fm` property over `interval` variables, as the trace grows.

#[path = "intervals/generate.rs"]
mod generate;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use std::path::Path;
use tracecheck::{Checker, Report, Spec, Trace};

fn read_and_check(trace: &Path, properties: &Path) -> Report {
    Checker::new(&Spec::load(properties).unwrap()).check([Trace::load(trace).unwrap()]).unwrap()
}

/// The throughput is in state changes, and stays level if time is linear in their number.
fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (scratch, folder) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/intervals"));
    let mut group = criterion.benchmark_group("intervals");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for changes in [10_000, 1_000_000] {
        let trace = scratch.path().join(format!("{changes}.tr"));
        std::fs::write(&trace, generate::trace(changes)).unwrap();
        group.throughput(Throughput::Elements(changes));
        for name in ["response", "three"] {
            let properties = folder.join(name).with_extension("fm");
            assert!(read_and_check(&trace, &properties).passed(), "it must hold, or explaining it is timed too");
            group.bench_function(BenchmarkId::new(name, changes), |bencher| {
                bencher.iter(|| read_and_check(&trace, &properties))
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
