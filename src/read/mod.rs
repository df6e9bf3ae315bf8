//! From files to traces. Each of these imports only from those before it:
//!
//! - `field_names`, `file_pattern`, `options`, `context` and `faults` say how to read, and what went wrong.
//! - `source` makes chunks of text from a stream, and `scalar` makes values of small pieces of it.
//! - `records` gathers the records of a log, and assembles traces of them.
//! - `tree`, `csv`, `json_lines`, `text_log`, `parquet`, `sqlite` and `frame` read formats of records, and `facts` those of facts.
//! - `format` has the table of formats, `files` finds the files of a trace, `load` reads them, and `run_name` picks one. `live` reads a log that grows.

mod context;
mod csv;
mod facts;
mod faults;
mod field_names;
mod file_pattern;
mod files;
mod format;
mod frame;
mod json_lines;
mod live;
mod load;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod records;
mod run_name;
mod scalar;
mod source;
#[cfg(feature = "sqlite")]
mod sqlite;
mod text_log;
mod tree;

pub(crate) use context::{Fields, ReadContext};
pub(crate) use file_pattern::FilePattern;
pub(crate) use files::{files_below, files_read, folder_of_unit};
pub(crate) use format::format_named;
pub use frame::Frame;
pub(crate) use live::{Backlog, Framing, Layout};
pub(crate) use load::decoded_file;
pub(crate) use options::{Dates, ReadOptions, Step};
pub(crate) use run_name::RunName;
pub(crate) use source::{MAX_RECORD_BYTES, write_ahead_log};
