//! The facts that an explanation cites.

use super::citation::Citation;
use super::explanation::CitedFact;
use super::phrases::shortened;
use super::reasons::Explainer;
use crate::spec::Atom;
use crate::term::signed;
use crate::time::Run;

/// The most facts of one explanation.
const MOST_FACTS: usize = 12;

impl<'t> Explainer<'_, 't> {
    /// The row that matches the atom and lies nearest to `point`, with its own point that is nearest.
    pub(super) fn nearest_row(&mut self, atom: &Atom, point: u64) -> Option<Citation<'t>> {
        // The search widens until it has a hit that no row outside the radius can beat. `None` is the whole trace.
        let mut radii = std::iter::successors(Some(16u64), |radius| radius.checked_mul(64));
        loop {
            let radius = radii.next().filter(|radius| *radius < self.probe.trace().points() / 8);
            let run = radius.map(|radius| Run { start: point.saturating_sub(radius), end: point + radius + 1 });
            let mut best: Option<Citation<'t>> = None;
            self.probe.each_row_near(atom, run, |table, row| {
                let near = point.clamp(table.times.start(row), table.times.end(row) - 1);
                if best.is_none_or(|best| near.abs_diff(point) < best.point.abs_diff(point)) {
                    best = Some(Citation { table, row, point: near });
                }
            });
            if radius.is_none_or(|radius| best.is_some_and(|best| best.point.abs_diff(point) <= radius)) {
                return best;
            }
        }
    }

    pub(super) fn cite(&mut self, Citation { table, row, point }: Citation<'t>) {
        let term = table.atom(row, &self.probe.trace().terms);
        let fact = CitedFact {
            atom: shortened(&signed(&term, table.truth)),
            story: self.narrator.tell(&term, table.truth).filter(|story| !story.is_empty()),
            time: self.time(point),
            file: table.file.to_string(),
            line: table.lines.get(row) as u64,
            near_miss: self.in_miss,
            source: self.probe.trace().script_place(table, row),
        };
        let repeated = self
            .found
            .facts
            .iter()
            .any(|known| (&known.atom, known.line, &known.file) == (&fact.atom, fact.line, &fact.file));
        if !repeated {
            self.cited.push(Citation { table, row, point });
            if self.found.facts.len() < MOST_FACTS {
                self.found.facts.push(fact);
            }
        }
    }
}
