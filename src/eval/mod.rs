//! Compiles two-valued formulas to plans, and runs them over time-sets.
//!
//! Each of these imports only from those before it:
//!
//! - `index` finds the rows or atoms that match a pattern.
//! - `plan` decides how a formula is evaluated.
//! - `exec` runs a plan.
//! - `count` counts a property's instances, `incremental` follows a rule's cause through a simulation, and `probe`
//!   answers the questions of an explanation.

#![deny(clippy::wildcard_enum_match_arm)]

mod count;
mod exec;
mod incremental;
mod index;
mod plan;
mod probe;

pub(crate) use crate::logic::{CarryAtom, Frontier, Given, Obstacle, Reading};
pub(crate) use count::{CHUNK_ROWS, Counts, Instance, Resources};
pub(crate) use exec::{Engine, Several, Slips};
pub(crate) use incremental::{Choices, Delta, DeltaPlan, DeltaTracker, TooManyBindings};
pub(crate) use index::{AtomId, Key, Matcher};
pub(crate) use plan::{Compiler, LivePlans, Query};
pub(crate) use probe::Probe;
