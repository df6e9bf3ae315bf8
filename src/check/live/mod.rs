//! Checks a log while it grows.
//!
//! A `stream` hands whole lines to each `run`, which keeps those that are still needed. Whenever they may decide something,
//! it reads them as a `piece` of its trace, and a `pass` of the engine counts the points that are newly settled into a `ledger`.
//! A `screen` spares that where the lines of a few `keys` show that no violation would come of it.

mod forgotten;
mod keys;
mod learned;
mod ledger;
mod needs;
mod pass;
mod piece;
mod run;
mod screen;
mod setup;
mod stream;
mod violation;

pub(crate) use pass::Ending;
pub(crate) use setup::StreamSetup;
pub(crate) use stream::Stream;
pub use violation::Violation;
