//! Records of any format. A `builder` takes those of one chunk, a `raw` log those of all the files of a trace, and
//! `assemble` splits, orders and clocks them.

mod assemble;
mod builder;
mod dated;
mod keys;
mod kinds;
mod lasting;
mod noise;
mod order;
mod path_fields;
mod raw;
mod roles;
mod runs;
mod split;
mod stamps;
mod steps;
mod typed;

pub(super) use assemble::assemble;
pub(super) use builder::{ParsedChunk, RecordBuilder};
pub(super) use raw::RawLog;
