//! Two-valued first-order temporal logic, and the rewrites on it. Nothing here knows a trace.
//!
//! `from_core` translates the core language. The constructors of [`Logic`] keep each formula in negation normal form
//! (`nnf`), with its quantifiers as far in as they go (`miniscope`) and its time variables turned into windows
//! (`time_variables`).

#![deny(clippy::wildcard_enum_match_arm)]

mod alpha;
mod carry;
mod certainty;
mod fields;
mod from_core;
mod horizon;
mod implied;
mod limits;
mod linear;
mod miniscope;
mod nnf;
mod node;
mod range_restrict;
mod recursion;
mod store;
mod time_bounds;
mod time_variables;
mod trend;
mod until;

pub(crate) use alpha::AlphaKey;
pub(crate) use carry::{Carry, CarryAtom, Lookback, Obstacle};
pub(crate) use certainty::{Certainty, Frontier};
pub(crate) use fields::FieldJoin;
pub(crate) use from_core::{Given, Reading, Translator};
pub(crate) use horizon::Horizon;
pub(crate) use limits::{Limit, Limits};
pub(crate) use node::{Aggregate, Call, Id, Node, Source, Vars};
pub(crate) use recursion::Derivative;
pub(crate) use store::{Definitions, Logic};
pub(crate) use time_bounds::{as_window, overlap};
pub(crate) use trend::Trend;
