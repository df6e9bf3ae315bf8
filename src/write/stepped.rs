//! `.trace` files.

use super::facts::each_fact;
use crate::term::signed;
use crate::trace::Trace;
use std::io::{Result, Write};

/// A log gets a point at every step, and its records last one step each unless they have spans.
pub(crate) fn write_stepped(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    let clock = &trace.clock;
    let step = trace.clock.step();
    writeln!(out, "clock {}..{} step {step}", clock.stamp(0), clock.end_stamp(clock.len()))?;
    each_fact(trace, |atom, truth, start, end| {
        let span = if start.plus(step) == Some(end) { start.to_string() } else { format!("{start}..{end}") };
        writeln!(out, "{span:7} {}", signed(atom, truth))
    })
}
