//! Counts the violated and the pending instances of properties, and keeps the earliest violations.

mod chunked;
mod chunks;
mod distinct;
mod earliest;
mod example;
mod instances;
mod live;
mod portions;
mod tally;

pub(crate) use chunks::CHUNK_ROWS;
pub(crate) use example::{Instance, as_given};
pub(crate) use tally::{Counts, Resources};
