//! As much of a storyline as a page has room for.

use super::thin::stamps;
use crate::explain::Narrator;
use crate::explain::phrases::shortened;
use crate::spec::Spec;
use crate::term::signed;
use crate::trace::{Table, Trace};
use serde::{Deserialize, Serialize};

const MOST_LINES: usize = 600;
/// How many facts on each side are looked through for those that are told.
const MOST_FACTS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Story {
    lines: Vec<Line>,
    /// How many facts are left out before the first line, and after the last.
    left_out: [usize; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Line {
    time: String,
    text: String,
    /// As an explanation cites it.
    atom: String,
    at: [f64; 2],
}

impl Story {
    /// The facts that begin around a point. `None` if the spec has no templates.
    pub fn new(spec: &Spec, trace: &Trace, near: u64) -> Option<Story> {
        let rows = (!spec.templates.is_empty()).then(|| trace.rows_in_order())?;
        let middle = rows.partition_point(|(table, row)| table.times.start(*row) < near);
        let mut narrator = Narrator::new(&spec.templates);
        let mut tell = |rows: &mut dyn Iterator<Item = &(&Table, usize)>| {
            let numbered = rows.take(MOST_FACTS).enumerate();
            let told = numbered
                .filter_map(|(passed, &(table, row))| Some((passed, Line::new(&mut narrator, trace, table, row)?)));
            told.take(MOST_LINES + 1).collect::<Vec<(usize, Line)>>()
        };
        let (mut earlier, mut later) = (tell(&mut rows[..middle].iter().rev()), tell(&mut rows[middle..].iter()));
        let room_before = (MOST_LINES / 2).max(MOST_LINES.saturating_sub(later.len())).min(earlier.len());
        let cut = |side: &mut Vec<(usize, Line)>, room: usize, facts: usize| {
            let passed = side.drain(room.min(side.len())..).next().map_or(MOST_FACTS, |(passed, _)| passed);
            facts.saturating_sub(passed)
        };
        let left_out =
            [cut(&mut earlier, room_before, middle), cut(&mut later, MOST_LINES - room_before, rows.len() - middle)];
        Some(Story { lines: earlier.into_iter().rev().chain(later).map(|(_, line)| line).collect(), left_out })
    }
}

impl Line {
    fn new(narrator: &mut Narrator<'_>, trace: &Trace, table: &Table, row: usize) -> Option<Line> {
        let told = narrator.line(trace, table, row)?;
        let atom = signed(table.atom(row, &trace.terms), table.truth);
        let at = stamps(trace, table.times.start(row), table.times.end(row));
        Some(Line { time: told.time, text: shortened(&told.text), atom: shortened(&atom), at })
    }
}
