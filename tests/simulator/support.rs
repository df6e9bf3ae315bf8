//! Runs models that are given as text.

use tracecheck::{Result, Simulator, Spec, Trace};

/// Low enough that a runaway model stops soon.
const LIMIT: usize = 2_000;

pub fn run(model: &str, seed: u64) -> Result<Trace> {
    Simulator::new(&Spec::parse(model)?)?.max_atoms(LIMIT).run(seed)
}

/// The lines of the trace after its clock, joined by `; `.
#[track_caller]
pub fn facts(model: &str, seed: u64) -> String {
    let text = run(model, seed).unwrap_or_else(|error| panic!("{error}\n{model}")).to_text();
    text.lines()
        .skip(1)
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect::<Vec<_>>()
        .join("; ")
}

/// Each model must be refused with an error that has the given part.
#[track_caller]
pub fn assert_refused(clock: &str, table: &[(&str, &str)]) {
    for (model, part) in table {
        let error = run(&format!("{clock} {model}"), 0).err().map(|error| error.to_string());
        assert!(error.as_ref().is_some_and(|error| error.contains(part)), "{model}\nlacks {part:?}: {error:?}");
    }
}
