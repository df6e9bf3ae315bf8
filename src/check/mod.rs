//! Verdicts, the top-down diagnosis, and figures over many traces.

mod collect;
mod demand;
mod diagnose;
mod examine;
mod outcome;
mod plan;
mod shown;
mod sift;
mod slips;

pub(crate) use collect::Collector;
pub use outcome::{Counterexample, Diagnosis, Outcome, Report, Summary, TraceSummary, Verdict};
pub(crate) use plan::{Compiled, Plan, Settings};
pub use shown::Shown;
pub use sift::Matches;
pub(crate) use sift::with_query;
