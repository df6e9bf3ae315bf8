//! From traces to files.

mod atomic;
mod stepped;

pub(crate) use atomic::replace_file;
pub(crate) use stepped::write_stepped;

use crate::trace::{Table, Trace};

/// Every row of a trace, by its start and then in the order of its file.
pub(crate) fn rows_in_order(trace: &Trace) -> Vec<(&Table, usize)> {
    let mut rows: Vec<(&Table, usize)> =
        trace.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (table, row))).collect();
    rows.sort_by_key(|(table, row)| (table.times.start(*row), table.lines.get(*row)));
    rows
}
