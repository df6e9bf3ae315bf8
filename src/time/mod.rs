//! Clocks, sets of time points, and the temporal operators as functions from sets to sets.

mod clock;
mod reach;
mod runs;
mod set;
mod until;
mod window;
mod words;

pub(crate) use clock::{Clock, MAX_POINTS};
pub(crate) use reach::Reach;
pub(crate) use runs::{Run, Runs, gallop, push_run};
pub(crate) use set::{TimeSet, Union};
pub(crate) use until::until;
pub(crate) use window::{Bound, Window};

#[cfg(test)]
mod tests;
