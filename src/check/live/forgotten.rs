//! Forgets the lines of a run that no property reads any more, and keeps what stands for them.

use super::pass::Pass;
use super::piece::{by_line, is_in_order};
use super::setup::Setup;
use crate::check::checklist::Checklist;
use crate::check::examine::Examiner;
use crate::check::lint::Vocabulary;
use crate::error::{Code, Diagnostic, Result};
use crate::eval::CarryAtom;
use crate::optimisation::threshold;
use crate::read::{Backlog, Framing};
use crate::time::Run;
use crate::trace::{CarriedValue, Mark, Table, Trace};
use std::collections::BTreeMap;
use std::ops::Range;

/// Lines are forgotten once a quarter of them can go, and at least so many.
const LEAST_FORGOTTEN: u64 = 64;

/// By its number: where each carry is cut, and its bindings there.
type Carried = BTreeMap<usize, (Mark, Vec<Vec<CarriedValue>>)>;

#[derive(Clone, Debug)]
pub(super) struct Forgotten {
    /// A point from which all is kept, and its number in the whole run.
    first: (Mark, u64),
    /// Where records are numbered: the stamp of the first that is kept.
    pub first_stamp: i64,
    pub rows: usize,
    carried: Carried,
    pub vocabulary: Vocabulary,
    pub doubts: Vec<Diagnostic>,
}

pub(super) fn point_of(trace: &Trace, mark: Mark) -> Result<u64> {
    trace.point_of(mark).ok_or_else(|| {
        let message = format!("later records change how the time {} of an earlier one is read", mark.stamp);
        let hint = "say how times are written with `dates`, or round them in the log";
        Diagnostic::new(Code::Stream, message).in_file(trace.name()).hint(hint).into()
    })
}

/// What to add to a point of a piece for its number in the whole run, and the first point that is kept whole, if any are not.
/// The sum wraps, since a declared clock keeps its first points.
pub(super) fn position_of(forgotten: Option<&Forgotten>, trace: &Trace) -> Result<(u64, Option<u64>)> {
    let Some(&Forgotten { first: (mark, number), .. }) = forgotten else { return Ok((0, None)) };
    let point = point_of(trace, mark)?;
    Ok((number.wrapping_sub(point), Some(point)))
}

impl Forgotten {
    pub fn add_to(&self, trace: &mut Trace) -> Result<()> {
        for (&number, (mark, rows)) in &self.carried {
            let cut = point_of(trace, *mark)?;
            let (before, at_cut) = (Run { start: 0, end: cut + 1 }, Run { start: cut, end: cut + 1 });
            trace.add_atoms(&CarryAtom::Before.name(number), &[Vec::new()], before);
            trace.add_atoms(&CarryAtom::Cut.name(number), &[Vec::new()], at_cut);
            trace.add_atoms(&CarryAtom::Values.name(number), rows, at_cut);
        }
        Ok(())
    }
}

/// What can be forgotten after a pass.
pub(super) struct Cut {
    kept: Kept,
    /// The last point that no property needs.
    last_unneeded: u64,
    /// The carries whose cuts have moved.
    carried: Carried,
}

impl Cut {
    /// The first `own_tables` of the pass's trace are those of the log. `None` if too little could go.
    pub fn new(
        setup: &Setup,
        pass: &mut Pass<'_, '_>,
        own_tables: usize,
        unsettled: &[u64],
        framing: Framing,
        earlier: Option<&Forgotten>,
    ) -> Result<Option<Cut>> {
        let trace = pass.engine.trace();
        let (needed, cuts) = setup.plans.needs(unsettled, &trace.clock);
        let least = threshold(LEAST_FORGOTTEN.max(pass.backlog.lines() / 4), 1);
        let kept = kept_for(trace, &trace.tables[..own_tables], pass.backlog, framing, needed);
        let Some(kept) = kept.filter(|kept| kept.rows_gone as u64 >= least) else { return Ok(None) };
        let mut carried = Carried::new();
        // No cut lies before the last point that is not needed.
        for (number, cut) in cuts.into_iter().map(|(number, after)| (number, after - 1)) {
            let mark = trace.mark(cut);
            if earlier.and_then(|earlier| earlier.carried.get(&number)).is_none_or(|(earlier, _)| *earlier < mark) {
                let rows = pass.engine.carried(&setup.plans.carries[number], cut);
                carried.insert(number, (mark, pass.within(0, rows)?));
            }
        }
        Ok(Some(Cut { kept, last_unneeded: needed - 1, carried }))
    }

    /// `points_gone` is the first of the [position](position_of) of the trace.
    pub fn forget(
        self,
        checklist: &Checklist<'_>,
        trace: &Trace,
        backlog: &mut Backlog,
        earlier: Option<Forgotten>,
        points_gone: u64,
    ) -> Forgotten {
        let Cut { kept, last_unneeded, carried } = self;
        let (vocabulary, doubts) = checklist.lint(trace, &mut Examiner::of_one(checklist, trace, false));
        let mut all = Forgotten {
            first: (trace.mark(last_unneeded), points_gone.wrapping_add(last_unneeded)),
            first_stamp: trace
                .clock
                .stamp(kept.first_point)
                .to_i64()
                .unwrap_or(0)
                .saturating_sub(kept.lasting.len() as i64),
            rows: kept.rows_gone,
            carried,
            vocabulary,
            doubts,
        };
        if let Some(earlier) = earlier {
            all.rows += earlier.rows;
            all.carried = earlier.carried.into_iter().chain(all.carried).collect();
            checklist.compiled.mentions.merge(&mut all.vocabulary, earlier.vocabulary);
            all.doubts.retain(|doubt| {
                earlier.doubts.iter().all(|known| (&known.code, &known.hint) != (&doubt.code, &doubt.hint))
            });
            all.doubts.splice(..0, earlier.doubts);
        }
        backlog.keep(&kept.lasting, kept.first_line);
        all
    }
}

/// The lines to keep so that every point from some point on is read as before, and one before it is there.
struct Kept {
    /// All from this position on.
    first_line: u64,
    /// Earlier records that last.
    lasting: Vec<Range<u64>>,
    /// The point of the row on that first line.
    first_point: u64,
    /// How many rows go.
    rows_gone: usize,
}

/// `None` if no line can go. Points are told apart by their stamps, so those of one stamp stay or go together.
fn kept_for(trace: &Trace, tables: &[Table], backlog: &Backlog, framing: Framing, needed: u64) -> Option<Kept> {
    let needed = trace.first_tie(needed.checked_sub(1)?);
    let rows_before =
        |table: &Table, point: u64| table.times.starts.first_from(&(0..table.len()), point as i64, table.len() - 1);
    let filled = || tables.iter().filter(|table| table.len() > 0);
    let first_point =
        filled().filter_map(|table| Some(table.times.start(rows_before(table, needed).checked_sub(1)?))).max()?;
    let lines =
        filled().flat_map(|table| (rows_before(table, first_point)..table.len()).map(|row| table.lines.get(row)));
    let mut first_line = lines.min()? as u64;
    if framing == Framing::MonPoly {
        let earlier = backlog.text()[..backlog.offset(first_line + 1)].split_inclusive(|byte| *byte == b'\n').rev();
        first_line -= earlier.map(<[u8]>::trim_ascii_start).position(|line| line.starts_with(b"@"))? as u64;
    }
    if is_in_order(tables) && tables[0].times.ends.is_none() {
        let rows_gone = tables[0].lines.first_from(&(0..tables[0].len()), first_line as i64, 0);
        return Some(Kept { first_line, lasting: Vec::new(), first_point, rows_gone });
    }
    let rows = by_line(tables);
    let earlier = rows.partition_point(|(line, ..)| *line < first_line);
    let pairs = rows.windows(2).take(earlier).filter(|pair| pair[0].1.times.end(pair[0].2) > first_point);
    let lasting: Vec<Range<u64>> = pairs.map(|pair| pair[0].0..pair[1].0).collect();
    Some(Kept { first_line, rows_gone: earlier - lasting.len(), lasting, first_point })
}
