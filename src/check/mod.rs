//! Verdicts, the top-down diagnosis, and figures over many traces.

// A new variant must be a compile error wherever it has to be thought about.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod accept;
mod baseline;
mod checklist;
mod collect;
mod compare;
mod counterexample;
mod coverage;
mod describe;
mod diagnose;
mod evidence;
mod examine;
mod exhibit;
mod failures;
mod findings;
mod groups;
mod lint;
mod live;
mod merge;
mod occurrences;
mod open_rates;
mod options;
mod outcome;
mod rates;
mod report_quota;
mod settings;
mod settle;
mod shard;
mod shown;
mod sift;
mod statistics;
mod steady;
mod sweep;

pub use baseline::{Baseline, KnownFailure, Unmatched};
pub(crate) use checklist::{Checklist, Compiled};
pub(crate) use collect::Collector;
pub use compare::{Change, ChangeKind, Comparison, Move, Share};
pub use counterexample::{Counterexample, Episode};
pub use coverage::{Coverage, CoveredValue};
pub(crate) use coverage::{Goal, MOST_EXPECTED};
pub use evidence::{Case, ClosestCall, Evidence, UnusedPart};
pub(crate) use exhibit::Exhibit;
pub use failures::Failure;
pub use groups::Group;
pub use live::Violation;
pub(crate) use live::{Ending, Stream, StreamSetup};
pub(crate) use merge::{SAME_COMMAND, merge, miscounted, no_shards};
pub use options::Options;
pub use outcome::{Diagnosis, Outcome, Report, Summary, TraceSummary, Verdict};
pub use rates::Rate;
pub(crate) use settings::Settings;
pub(crate) use settle::Sampling;
pub use shard::Shard;
pub(crate) use shard::fingerprint;
pub use shown::{Bindings, Shown};
pub use sift::Matches;
pub(crate) use sift::with_query;
pub(crate) use statistics::estimate;
pub(crate) use steady::is_unfinished;
pub(crate) use sweep::join_settings;
