//! CSV and TSV. `table` leaves the usual chunk to `grid` or `digit_lines`, and any other to `rows`.

mod column;
mod dialect;
mod digit_lines;
mod evidence;
mod grid;
mod quotes;
mod record_reader;
mod rows;
mod table;

pub(super) use dialect::Dialect;
pub(super) use quotes::late_record_end;
pub(super) use table::read;
