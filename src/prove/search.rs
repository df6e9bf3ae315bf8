//! Looks for a short, small story in which the premises hold and a goal comes true.

use super::budget::{Budget, Work};
use super::claim::Claim;
use super::ground::{Grounder, Stage};
use super::shape::Shape;
use super::temporal::Direction;
use super::unroll::{Story, Unroller};
use crate::term::{Number, signed};
use batsat::Lit;

/// A story whose last state lasts.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// Each atom as a trace writes it, and whether it is so at each point.
    facts: Vec<(String, Vec<bool>)>,
    pub length: i64,
    /// Whether all of the claim was encoded. What was not has whichever truth suited the search.
    pub is_exact: bool,
}

pub(super) struct Search<'a> {
    pub claim: &'a Claim,
    pub cast: &'a [Shape],
    pub budget: &'a Budget,
}

impl Search<'_> {
    /// The shortest story, if there is one of at most `most` points. `cleared` is raised to each length that has none.
    pub fn shortest(&self, most: i64, cleared: &mut i64) -> Work<Option<Candidate>> {
        let mut length = 1;
        let mut found = loop {
            if let Some(found) = self.of_length(length, false)? {
                break found;
            }
            *cleared = length;
            if length >= most {
                return Ok(None);
            }
            length = most.min(2 * length);
        };
        // A story that has been found is kept, even if there is no budget left to improve it.
        while found.length - *cleared > 1 {
            let halfway = (found.length + *cleared) / 2;
            match self.of_length(halfway, false) {
                Ok(Some(shorter)) => found = shorter,
                Ok(None) => *cleared = halfway,
                Err(_) => break,
            }
        }
        Ok(self.of_length(found.length, true).ok().flatten().or(Some(found)))
    }

    /// A story with as little in its late points as can be, which has room to come to rest.
    pub fn quiet(&self, length: i64) -> Work<Option<Candidate>> {
        self.of_length(length, true)
    }

    fn of_length(&self, length: i64, is_thinned: bool) -> Work<Option<Candidate>> {
        let stage = Stage { cast: self.cast, points: length + self.claim.short_span() };
        let mut grounder = Grounder::new(self.claim, Some(stage), self.budget);
        let goals: Vec<_> = self.claim.goals.iter().map(|&goal| grounder.goal(goal)).collect::<Work<_>>()?;
        let premises = grounder.premises()?;
        grounder.saturate()?;
        grounder.finish()?;
        let some_goal = grounder.temporal.or(goals);
        let goal = grounder.temporal.sometime(Direction::Ahead, some_goal);

        let mut unroller = Unroller::new(&grounder.temporal, Story::Lasting { length }, self.budget);
        for &required in premises.iter().map(|(_, premise)| premise).chain(&grounder.axioms) {
            unroller.require(None, &[required])?;
        }
        let goal = unroller.literal(goal, 0)?;
        unroller.clause([goal]);
        let mut atoms = Vec::new();
        let mut literals = Vec::new();
        for (fact, prop) in grounder.possible() {
            if let Some(term) = fact.shape.to_term() {
                atoms.push(signed(term, fact.truth));
                literals.push((0..length).map(|point| unroller.literal(prop, point)).collect::<Work<Vec<Lit>>>()?);
            }
        }
        if !unroller.allows(&[])? {
            return Ok(None);
        }
        let mut truths = solution(&unroller, &literals);
        if is_thinned {
            // What has been left out so far stays out, if the budget ends.
            let _ = thin(&mut unroller, &literals, &mut truths);
        }
        Ok(Some(Candidate {
            facts: atoms.into_iter().zip(truths).collect(),
            length,
            is_exact: grounder.unsupported.is_empty(),
        }))
    }
}

fn solution(unroller: &Unroller<'_>, literals: &[Vec<Lit>]) -> Vec<Vec<bool>> {
    literals.iter().map(|row| row.iter().map(|&literal| unroller.is_true(literal)).collect()).collect()
}

/// Makes false all that can be: first whole atoms, then single points, the latest first.
fn thin(unroller: &mut Unroller<'_>, literals: &[Vec<Lit>], truths: &mut Vec<Vec<bool>>) -> Work<()> {
    let length = literals.first().map_or(0, Vec::len);
    let whole = (0..literals.len()).rev().map(|atom| (atom, 0..length));
    let single = (0..length).rev().flat_map(|point| (0..literals.len()).map(move |atom| (atom, point..point + 1)));
    for (atom, points) in whole.chain(single) {
        let absent: Vec<Lit> = literals[atom][points.clone()].iter().map(|&literal| !literal).collect();
        if truths[atom][points].contains(&true) {
            if !unroller.allows(&absent)? {
                continue;
            }
            *truths = solution(unroller, literals);
        }
        absent.into_iter().for_each(|literal| unroller.clause([literal]));
    }
    Ok(())
}

impl Candidate {
    /// With `stride` steps from each point to the next. In between, what holds at both ends holds.
    pub fn stretched(&self, stride: i64) -> Candidate {
        let length = (self.length - 1) * stride + 1;
        let stretch = |truths: &[bool]| {
            let at = |point: usize| truths[point / stride as usize] && truths[point.div_ceil(stride as usize)];
            (0..length as usize).map(at).collect()
        };
        Candidate {
            facts: self.facts.iter().map(|(atom, truths)| (atom.clone(), stretch(truths))).collect(),
            length,
            ..*self
        }
    }

    /// As a `.trace` file of so many points, which are at least its own.
    pub fn text(&self, points: i64, step: Number) -> String {
        let stamp = |point: i64| step.times(point.into()).unwrap_or(step);
        let mut spans = Vec::new();
        for (atom, truths) in &self.facts {
            let mut start = 0;
            for run in truths.chunk_by(|a, b| a == b) {
                let end = start + run.len() as i64;
                spans.extend(run[0].then_some((start, if end == self.length { points } else { end }, atom)));
                start = end;
            }
        }
        spans.sort();
        let mut text = format!("clock 0..{} step {step}\n", stamp(points));
        for (start, end, atom) in spans {
            let until = if end > start + 1 { format!("..{}", stamp(end)) } else { String::new() };
            text += &format!("{}{until} {atom}\n", stamp(start));
        }
        text
    }
}
