//! The lines that a run has kept, as a trace: whether they are in order, and which points may still change.

use super::learned::Learned;
use crate::error::{Code, Diagnostic, Place, Result};
use crate::eval::Frontier;
use crate::explain::time_text;
use crate::read::{Backlog, Framing};
use crate::term::Number;
use crate::time::Run;
use crate::trace::{Table, Trace};

/// Each row's line in the backlog, with its table and its position there, in the order of the lines.
pub(super) fn by_line(tables: &[Table]) -> Vec<(u64, &Table, usize)> {
    let rows = tables
        .iter()
        .flat_map(|table| table.lines.iter().enumerate().map(move |(row, line)| (line as u64, table, row)));
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|(line, ..)| *line);
    rows
}

/// Whether the rows plainly stand in the order of their times.
pub(super) fn is_in_order(tables: &[Table]) -> bool {
    matches!(tables, [only] if only.lines.is_sorted())
}

/// Fails at the first record that comes later than is allowed.
pub(super) fn require_order(trace: &Trace, backlog: &Backlog, lateness: Number) -> Result<()> {
    let mut latest = 0;
    for (line, table, row) in if is_in_order(&trace.tables) { Vec::new() } else { by_line(&trace.tables) } {
        let point = table.times.start(row);
        let late_by = (point < latest).then(|| trace.clock.stamp(latest).minus(trace.clock.stamp(point))).flatten();
        if let Some(late_by) = late_by.filter(|late_by| *late_by > lateness) {
            let message = format!(
                "this record comes late: its time is {}, after one at {}",
                time_text(trace, point),
                time_text(trace, latest)
            );
            let hint = format!(
                "allow that much with `--lateness {late_by}`; if another run starts here, name the field that tells them apart with `--split`"
            );
            return Err(Diagnostic::new(Code::Stream, message)
                .at(Place::line(&table.file, backlog.number(line)))
                .hint(hint)
                .into());
        }
        latest = latest.max(point);
    }
    Ok(())
}

/// A stamp that no record from some line on may have.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClosedStep {
    pub stamp: Number,
    pub next_line: u64,
}

impl ClosedStep {
    pub fn require_no_more(&self, trace: &Trace, backlog: &Backlog) -> Result<()> {
        let first = trace.clock.first_from(self.stamp, 0);
        for table in trace.tables.iter().filter(|table| table.len() > 0) {
            let rows = table.times.starts.first_from(&(0..table.len()), first as i64, table.len() - 1)..table.len();
            let rows = rows.take_while(|&row| trace.clock.stamp(table.times.start(row)) == self.stamp);
            let mut lines = rows.map(|row| backlog.number(table.lines.get(row) as u64));
            if let Some(line) = lines.find(|line| *line >= self.next_line) {
                let message = format!("this record of {} comes after the end of its step", time_text(trace, first));
                return Err(Diagnostic::new(Code::Stream, message).at(Place::line(&table.file, line)).into());
            }
        }
        Ok(())
    }
}

/// The point of the latest record. Facts that last may reach further.
pub(super) fn latest_point(trace: &Trace, learned: &Learned) -> u64 {
    let starts = trace.tables.iter().filter_map(|table| Some(table.times.start(table.len().checked_sub(1)?)));
    if learned.layout.framing == Framing::MonPoly { trace.points() - 1 } else { starts.max().unwrap_or(0) }
}

/// Adds the atoms that say how the last points may still change. With `is_step_over`, no further record has the latest stamp.
pub(super) fn add_frontiers(
    trace: &mut Trace,
    backlog: &Backlog,
    learned: &Learned,
    lateness: Number,
    is_step_over: bool,
) {
    let (end, statements) = (trace.points(), &learned.layout.statements);
    let is_monpoly = learned.layout.framing == Framing::MonPoly;
    let latest = latest_point(trace, learned);
    let has_own_points = statements.iter().any(|options| options.each_record == Some(true)) && trace.log.is_some();
    let is_reordered = has_own_points && statements.iter().any(|options| !options.order.is_empty());
    let unstable = if statements.iter().any(|options| options.timeless) {
        0
    } else if lateness > Number::ZERO && !is_monpoly && !learned.is_numbered() {
        let earliest = trace.clock.stamp(latest).minus(lateness).unwrap_or(trace.clock.stamp(0));
        trace.clock.first_from(earliest, latest).saturating_sub(1)
    } else if is_reordered {
        trace.first_tie(latest).saturating_sub(1)
    } else if statements.iter().any(|options| options.hold.is_some() || options.until.is_some()) && trace.log.is_some()
    {
        latest
    } else {
        end
    };
    let is_closed =
        has_own_points || learned.is_numbered() || is_monpoly && backlog.text().trim_ascii_end().ends_with(b";");
    let firsts = [
        (Frontier::Unstable, end),
        (Frontier::Open, if is_closed { end } else { latest + u64::from(is_step_over) }),
        (Frontier::Tied, if (has_own_points || is_monpoly) && !is_step_over { trace.first_tie(latest) } else { end }),
        (Frontier::Last, end - 1),
    ];
    for (frontier, first) in firsts {
        trace.add_atoms(&frontier.name(), &[Vec::new()], Run { start: first.min(unstable), end });
    }
}
