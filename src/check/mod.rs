//! Verdicts, the top-down diagnosis, and figures over many traces.

mod collect;
mod diagnose;
mod examine;
mod outcome;
mod plan;
mod shown;
mod slips;

pub(crate) use collect::Collector;
pub use outcome::{Counterexample, Diagnosis, Outcome, Report, Summary, TraceSummary, Verdict};
pub(crate) use plan::{Plan, Settings};
pub use shown::Shown;
