//! Cuts a long trace into stretches of time that can be checked apart.
//!
//! The instances of a property at different points are counted separately, and a property whose windows are bounded
//! reads only rows near the point. So a stretch needs indexes of just its own rows and those around it. They fit in a
//! core's cache, where a lookup is several times faster, and each thread can take a stretch of its own.

use super::logic::{Id, Logic, Node, Source};
use crate::time::{Reach, Run, TimeSet, Window};
use crate::trace::Trace;
use indexmap::IndexSet;

/// The rows of a stretch, unless the windows are so wide that it must be longer.
pub(crate) const STRETCH_ROWS: usize = 1 << 16;

/// The windows of some formulas, by how many others they stand in.
#[derive(Clone, Debug, Default)]
pub(super) struct Outlook(Vec<IndexSet<Window>>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub points: Run,
    /// The points whose rows can matter to it.
    pub horizon: Run,
}

impl Outlook {
    /// `None` if the formulas read points that no window leads to.
    pub fn new(logic: &Logic, formulas: impl Iterator<Item = Id>) -> Option<Outlook> {
        let (mut outlook, mut todo) = (Outlook::default(), formulas.map(|id| (id, 0)).collect::<IndexSet<_>>());
        let mut next = 0..;
        while let Some(&(id, mut depth)) = next.next().and_then(|index| todo.get_index(index)) {
            match logic.node(id) {
                Node::At(..) | Node::In(..) | Node::Across(..) | Node::Landmark(_) => return None,
                Node::With(_, Source::Aggregate(aggregate), _) if aggregate.over_points => return None,
                Node::Reach(window, _) | Node::Until(window, ..) => {
                    outlook.add(depth, *window);
                    depth += 1;
                }
                _ => {}
            }
            todo.extend(logic.node(id).children().into_iter().map(|child| (child, depth)));
        }
        Some(outlook)
    }

    fn add(&mut self, depth: usize, window: Window) {
        self.0.resize_with(self.0.len().max(depth + 1), IndexSet::new);
        self.0[depth].insert(window);
    }

    pub fn join(mut self, other: &Outlook) -> Outlook {
        for (depth, windows) in other.0.iter().enumerate() {
            windows.iter().for_each(|&window| self.add(depth, window));
        }
        self
    }

    /// At least two stretches of `rows` rows or more, which together index at most half as many rows again as the
    /// trace has. `None` if there are no such.
    pub fn stretches(&self, trace: &Trace, rows: usize) -> Option<Vec<Stretch>> {
        let longest = trace.tables.iter().max_by_key(|table| table.len()).filter(|table| table.len() / 2 >= rows)?;
        let fit = |window: &Window| Reach::new(window.mirrored(), &trace.clock);
        let reaches: Vec<Vec<Reach>> = self.0.iter().map(|windows| windows.iter().map(fit).collect()).collect();
        let cut = |rows: usize| {
            let mut cuts: Vec<u64> = (rows..longest.len()).step_by(rows).map(|row| longest.times.start(row)).collect();
            cuts.insert(0, 0);
            cuts.push(trace.points());
            cuts.dedup();
            let runs = cuts.windows(2).map(|pair| Run { start: pair[0], end: pair[1] });
            runs.map(|points| Stretch { points, horizon: horizon(points, &reaches, trace) }).collect::<Vec<_>>()
        };
        let pays = |stretches: &Vec<Stretch>| {
            let rows = |stretch: &Stretch| {
                trace.tables.iter().map(|table| table.rows_near(stretch.horizon).len()).sum::<usize>()
            };
            // On a short trace no overlap costs much.
            stretches.len() > 1
                && stretches.iter().map(rows).sum::<usize>() <= trace.facts() * 3 / 2 + STRETCH_ROWS / 16
        };
        let sizes = std::iter::successors(Some(rows.max(1)), |rows| rows.checked_mul(2));
        sizes.take_while(|rows| *rows <= longest.len() / 2).map(cut).find(pays)
    }
}

fn horizon(points: Run, reaches: &[Vec<Reach>], trace: &Trace) -> Run {
    reaches.iter().fold(points, |inner, reaches| {
        let seen = reaches
            .iter()
            .filter_map(|reach| reach.cover(&TimeSet::range(inner.start, inner.end), &trace.clock).hull());
        seen.fold(inner, |all, seen| Run { start: all.start.min(seen.start), end: all.end.max(seen.end) })
    })
}
