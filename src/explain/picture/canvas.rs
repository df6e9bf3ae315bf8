//! Draws the views of one picture, which share its rows and its room.

use super::lanes::Lane;
use super::thin::{self, Mark};
use crate::explain::phrases::{shortened, time_text};
use crate::trace::Trace;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

/// The marks of the rows that are drawn exactly, and the most of one such row.
const EXACT_MARKS: usize = 45_000;
const LONGEST_EXACT: usize = 2_000;
/// The marks of a row that is thinned, however many rows there are or however few.
const DETAIL: std::ops::RangeInclusive<usize> = 12..=600;
/// Of how many points the time is written out, where the page cannot work it out.
const MOST_TIMES: usize = 5_000;
/// Those include so many points on each side of a counterexample and of the facts that it cites.
const TIMES_AROUND: u64 = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    rows: Vec<RowOrIndex>,
    /// Whether matching facts have no row, for want of room.
    crowded: bool,
    /// The stamps of a counterexample and of the facts that it cites.
    focus: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum RowOrIndex {
    /// Among the picture's exact rows.
    Index(usize),
    Row(Row),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    atom: String,
    /// False for an atom that is known to be false.
    truth: bool,
    marks: Vec<Mark>,
}

pub(super) struct Canvas<'t> {
    trace: &'t Trace,
    /// By their label, their truth and their number of marks.
    exact: IndexMap<(String, bool, usize), Row>,
    room: usize,
    focus: Vec<u64>,
    /// The points at which marks start and end, in the order of drawing.
    edges: IndexSet<u64>,
}

impl<'t> Canvas<'t> {
    pub fn new(trace: &'t Trace) -> Canvas<'t> {
        Canvas { trace, exact: IndexMap::new(), room: EXACT_MARKS, focus: Vec::new(), edges: IndexSet::new() }
    }

    /// The rows for which there is no room any more share `marks`.
    pub fn view(&mut self, (lanes, crowded): (Vec<Lane>, bool), marks: usize, focus: &[u64]) -> View {
        // Short rows leave their share to the long ones.
        let long = lanes.iter().filter(|lane| lane.stretches.len() > *DETAIL.start()).count();
        let detail = (marks / long.max(1)).clamp(*DETAIL.start(), *DETAIL.end());
        self.focus.extend(focus);
        let stamps = focus.iter().map(|&point| self.trace.clock.stamp(point).to_f64()).collect();
        View { rows: lanes.into_iter().map(|lane| self.row(lane, detail, focus)).collect(), crowded, focus: stamps }
    }

    fn row(&mut self, lane: Lane, detail: usize, focus: &[u64]) -> RowOrIndex {
        let count = lane.stretches.len();
        let key = (lane.label.clone(), lane.truth, count);
        if let Some(index) = self.exact.get_index_of(&key) {
            return RowOrIndex::Index(index);
        }
        let is_exact = count <= self.room.min(LONGEST_EXACT);
        let groups = thin::groups(&lane.stretches, if is_exact { count.max(1) } else { detail }, focus, self.trace);
        let edges = groups.iter().flat_map(|group| [group[0].start, group[group.len() - 1].end - 1]);
        self.edges.extend(edges.take(MOST_TIMES.saturating_sub(self.edges.len())));
        let marks = groups.into_iter().map(|group| Mark::of(group, self.trace)).collect();
        let row = Row { atom: shortened(&lane.label), truth: lane.truth, marks };
        if !is_exact {
            return RowOrIndex::Row(row);
        }
        self.room -= count;
        RowOrIndex::Index(self.exact.insert_full(key, row).0)
    }

    /// Some points in their order, each with its stamp and its time as the trace writes it. None if the times are plain
    /// numbers at every step.
    pub fn times(&self) -> Vec<(f64, String)> {
        let (trace, points) = (self.trace, self.trace.points());
        if trace.clock.is_stepped() && trace.date(0).is_none() {
            return Vec::new();
        }
        let spread = |count: u64| (0..points).step_by(points.div_ceil(count) as usize);
        let around = self
            .focus
            .iter()
            .flat_map(|&point| point.saturating_sub(TIMES_AROUND)..points.min(point + TIMES_AROUND + 1));
        let wanted = self.focus.iter().copied().chain([points - 1]).chain(spread(200)).chain(around);
        let mut chosen: IndexSet<u64> = wanted.chain(self.edges.iter().copied()).chain(spread(2_000)).collect();
        chosen.truncate(MOST_TIMES);
        chosen.sort_unstable();
        let mut times: Vec<_> =
            chosen.into_iter().map(|point| (trace.clock.stamp(point).to_f64(), time_text(trace, point))).collect();
        times.dedup_by(|later, earlier| later.0 == earlier.0);
        times
    }

    pub fn into_rows(self) -> Vec<Row> {
        self.exact.into_values().collect()
    }
}
