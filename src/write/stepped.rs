//! `.trace` files.

use super::rows_in_order;
use crate::trace::Trace;
use std::io::{Result, Write};

/// The trace must have a point at every step.
pub(crate) fn write_stepped(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    let clock = &trace.clock;
    writeln!(out, "clock {}..{} step {}", clock.stamp(0), clock.stamp(clock.len()), clock.step())?;
    for (table, row) in rows_in_order(trace) {
        let (start, end) = (table.times.start(row), table.times.end(row));
        let span = if end == start + 1 {
            clock.stamp(start).to_string()
        } else {
            format!("{}..{}", clock.stamp(start), clock.stamp(end))
        };
        writeln!(out, "{span:7} {}{}", if table.truth { "" } else { "!" }, table.atom(row, &trace.terms))?;
    }
    Ok(())
}
