//! Verdicts, the top-down diagnosis, and figures over many traces.

mod collect;
mod demand;
mod diagnose;
mod examine;
mod merge;
mod outcome;
mod plan;
mod shard;
mod shown;
mod sift;
mod slips;
mod vocabulary;

pub(crate) use collect::Collector;
pub(crate) use merge::merge;
pub use outcome::{Counterexample, Diagnosis, Outcome, Report, Summary, TraceSummary, Verdict};
pub(crate) use plan::{Compiled, Plan, Settings};
pub use shard::Shard;
pub(crate) use shard::fingerprint;
pub use shown::{Bindings, Shown};
pub use sift::Matches;
pub(crate) use sift::with_query;
