//! From a stream of bytes to chunks of text.

mod binary;
mod compressed;
mod input;
mod replay;

pub(crate) use binary::write_ahead_log;
pub(super) use binary::{PARQUET_SIGNATURE, SQLITE_SIGNATURE};
pub(crate) use input::MAX_RECORD_BYTES;
pub(super) use input::{Chunk, Input, after_last_line, count_lines};
pub(super) use replay::Replay;
