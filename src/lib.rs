//! Checks temporal properties on the traces of emergent stories and agent simulations.
//!
//! Load a [`Spec`] and a [`Trace`], and let a [`Checker`] make a [`Report`] of them.

mod api;
mod check;
mod cli;
mod error;
mod eval;
mod parallel;
mod read;
mod report;
mod spec;
mod syntax;
mod term;
mod text;
mod time;
mod trace;

pub use api::{Checker, Reader};
pub use check::{Counterexample, Diagnosis, Outcome, Report, Shown, Summary, TraceSummary, Verdict};
pub use cli::run_command;
pub use error::{Diagnostic, Error, Place, Result};
pub use report::Format;
pub use spec::Spec;
pub use trace::Trace;
