//! Checks temporal properties on the traces of emergent stories and agent simulations.
//!
//! Load a [`Spec`] and a [`Trace`], and let a [`Checker`] make a [`Report`] of them.

// Parts of the lower layers serve only the command and its language server.
#![cfg_attr(not(feature = "lsp"), allow(dead_code, unused_imports))]

mod api;
mod check;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "lsp")]
mod editor;
mod error;
mod eval;
mod explain;
mod interrupt;
mod leadsto;
mod logic;
#[cfg(feature = "lsp")]
mod lsp;
mod mutate;
mod optimisation;
mod parallel;
mod prove;
mod read;
mod report;
mod simulate;
mod spec;
mod syntax;
mod term;
mod text;
mod time;
mod trace;
mod vector;
mod workflow;
mod write;

#[cfg(feature = "harness")]
pub use api::Suite;
pub use api::{
    Checker, Excerpt, Expected, Fact, Input, Monitor, Mutator, Number, Prover, Reader, ReaderOptions, Simulator, Term,
    TraceBuilder,
};
pub use check::{
    Baseline, Bindings, Case, Change, ChangeKind, ClosestCall, Comparison, Counterexample, Coverage, CoveredValue,
    Diagnosis, Episode, Evidence, Failure, Group, KnownFailure, Matches, Move, Options, Outcome, Rate, Report, Shard,
    Share, Shown, Summary, TraceSummary, Unmatched, UnusedPart, Verdict, Violation,
};
#[cfg(feature = "cli")]
pub use cli::run_command;
pub use error::{Diagnostic, Error, ErrorKind, Place, Result};
pub use explain::{CitedFact, Explanation, StoryLine};
pub use interrupt::Interrupt;
pub use mutate::{Difference, Mutant, MutantOutcome, MutationReport};
#[cfg(feature = "switches")]
#[doc(hidden)]
pub use optimisation::{Counters, Optimisation, Switches};
pub use prove::{Judgement, ProofReport, ProofVerdict, Widening};
pub use read::Frame;
pub use report::Format;
pub use spec::Spec;
pub use trace::Trace;

/// Runs the examples of the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
