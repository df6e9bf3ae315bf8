//! What the fuzz targets share. Any input may be refused, and none may panic.

use tracecheck::{Checker, Reader, Simulator, Spec, Trace};

const STEPS: u64 = 20_000;

/// Reads the bytes as a file of this name, and checks what they hold.
pub fn read(name: &str, bytes: &[u8]) {
    thread_local! {
        static SPEC: Spec = Spec::parse("property P: forall X. always (row(a: X) | p(X) => eventually[0,2] q & X > 1)").unwrap();
    }
    match Reader::new().parse(name, bytes) {
        Ok(traces) => SPEC.with(|spec| check(spec, &traces)),
        Err(error) => drop(error.to_string()),
    }
}

/// Loads the bytes as a spec with this extension, checks its properties, and runs it if it is a model.
pub fn load(extension: &str, bytes: &[u8]) {
    let file = tempfile::Builder::new().suffix(extension).tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    match Spec::load(&file) {
        Ok(spec) => {
            let run = Simulator::new(&spec).and_then(|simulator| simulator.max_atoms(200).run(0));
            check(&spec, &[run.unwrap_or_else(|_| Trace::parse("0..3 p\n1 p(1)\n2 q(a, f(b))\n4 r(a: 2)").unwrap())]);
        }
        Err(error) => drop(error.to_string()),
    }
}

fn check(spec: &Spec, traces: &[Trace]) {
    drop(Checker::new(spec).budget(STEPS).threads(1).check(traces).map(|report| report.to_string()));
}
