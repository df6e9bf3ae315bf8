//! Runs plans.
//!
//! The [`Engine`] takes one binding of the variables at a time, and all time points at once. `filter` and `join` run
//! the two kinds of plan, and call each other. Where each row is a binding of its own, `batch` takes many at once.

mod accumulator;
mod active_domain;
mod aggregate;
mod atoms;
mod bands;
mod batch;
mod bindings;
mod budget;
mod caches;
mod derived;
mod engine;
mod filter;
mod following;
mod intervals;
mod join;
mod median;
mod memo;
mod memo_table;
mod point;
mod portion;
mod recursion;
mod regexes;
mod relation;
mod scope;
mod series;
mod shape;
mod sight;
mod slips;
mod spells;
mod steps;
mod texts;
mod unrestricted;
mod until;

pub(crate) use budget::{Flow, Stop, until_enough};
pub(crate) use engine::{Engine, Facts};
pub(crate) use portion::Portion;
pub(crate) use scope::Position;
pub(crate) use slips::{Several, Slips};
