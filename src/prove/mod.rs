//! Decides interlevel relations: whether the parent holds in every story in which its children do.
//!
//! A relation becomes a `claim` in two-valued logic. `ground` turns that into `temporal` formulas without variables,
//! which `unroll` hands to a SAT solver, point by point. `proof` does so for a window of any story, with fresh names
//! that stand for any value. `search` does so for a short story with a small cast. `judge` runs the two.

#![deny(clippy::wildcard_enum_match_arm)]

mod budget;
mod cast;
mod claim;
mod ground;
mod judge;
mod logs;
mod outcome;
mod proof;
mod search;
mod shape;
mod temporal;
mod unroll;
mod widen;

pub(crate) use judge::{DEFAULT_BUDGET, Judge, Limits, Sight, Sighting};
pub use outcome::{Judgement, ProofReport, ProofVerdict, Widening};
