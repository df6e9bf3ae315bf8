//! Decides one relation: the cheap proof first, then the search, then the dearer proofs.

use super::budget::{Budget, Spent, Work};
use super::cast::Mentioned;
use super::claim::Claim;
use super::ground::Grounder;
use super::logs::doubt;
use super::outcome::{Judgement, ProofVerdict, Widening};
use super::proof::{Method, Needed, prove};
use super::search::{Candidate, Search};
use super::widen::widened;
use crate::interrupt::Interrupt;
use crate::spec::{Property, Spec};
use crate::term::Number;
use std::sync::Arc;

pub(crate) const DEFAULT_BUDGET: u64 = 200_000_000;
const DEFAULT_CAST: usize = 3;
/// The points that a search adds to those which the windows take.
const SPARE_POINTS: i64 = 4;
/// The checker must also see the gap when the last state lasts this much longer than all the windows.
const PROLONGATION: i64 = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub step: Number,
    pub length: Option<u64>,
    pub cast: Option<usize>,
    /// For each relation.
    pub budget: u64,
}

/// What the checker sees on a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sight {
    NoGap,
    /// The parent fails and no child does, but `verify` would say that the trace may only be too short.
    UnfinishedGap,
    Gap,
}

#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    pub sight: Sight,
    /// The time and the bindings of the parent's earliest violation, as a text.
    pub violation: String,
}

/// The work on one relation.
pub(crate) struct Judge<'a> {
    pub spec: &'a Spec,
    pub parent: usize,
    pub limits: Limits,
    pub interrupt: &'a Interrupt,
    /// Runs the checker on the text of a trace.
    pub check: &'a dyn Fn(&str) -> Sighting,
}

impl Judge<'_> {
    pub fn judgement(&self) -> Judgement {
        let (parent, children) = (&self.spec.properties[self.parent], self.children());
        let mut judgement = Judgement {
            parent: parent.name.clone(),
            children: children.iter().map(|child| child.name.clone()).collect(),
            place: self.spec.sources.place(parent.span),
            verdict: ProofVerdict::Unsupported,
            trace: None,
            story: Vec::new(),
            widening: None,
            length: None,
            cast: None,
            out_of_budget: false,
            unconfirmed: false,
            unsupported: Vec::new(),
            unneeded: Vec::new(),
            contradictory: Vec::new(),
            tautologies: Vec::new(),
            formulas: Vec::new(),
            picture: None,
        };
        let all = || children.iter().copied().chain([parent]);
        if all().any(|property| property.refusal.is_some()) {
            judgement.unsupported.push("a property that could not be translated".into());
            return judgement;
        }
        let mut claim = Claim::new(Some(parent), &children, self.limits.step);
        let mut needed = claim.repeated.clone();
        let is_global = all().any(|property| property.is_global());
        if is_global && !claim.goals.is_empty() {
            judgement.unsupported.push("a rate or a quantifier over traces".into());
            return judgement;
        }
        if self.decide(&mut claim, &mut needed, &mut judgement) {
            let needed_children: Vec<_> = needed.iter().map(|&child| children[child]).collect();
            if let Some(reason) = doubt(&Claim::new(Some(parent), &needed_children, self.limits.step), self.spec) {
                judgement.unsupported.push(reason.into());
            } else {
                judgement.verdict = ProofVerdict::Proved;
                judgement.unneeded = names(&children, |child| !needed.contains(&child));
            }
        }
        if !is_global {
            self.add_remarks(&mut judgement);
        }
        judgement
    }

    fn children(&self) -> Vec<&Arc<Property>> {
        self.spec.tree.children(self.parent).iter().map(|&child| &self.spec.properties[child]).collect()
    }

    /// So many hundredths of the relation's budget. The shares of the stages that one relation goes through add up to less than the whole.
    fn share(&self, percent: u64) -> Budget {
        Budget::new(self.limits.budget / 100 * percent, self.interrupt)
    }

    /// Says whether the claim is proved. If it is not, the judgement is given the reason.
    fn decide(&self, claim: &mut Claim, needed: &mut Needed, judgement: &mut Judgement) -> bool {
        let mut is_cut_short = false;
        let mut discharge = |claim: &mut Claim, method: Method, percent: u64| {
            let budget = self.share(percent);
            let mut open = claim.goals.clone();
            open.retain(|&goal| {
                let proof = prove(claim, goal, method, &budget);
                is_cut_short |= proof.is_err();
                proof.ok().flatten().map(|rests_on| needed.extend(rests_on)).is_none()
            });
            claim.goals = open;
            claim.goals.is_empty()
        };
        let in_strides = self.refute_in_strides(claim);
        if in_strides.is_none() && discharge(claim, Method::Window, 25) {
            return true;
        }
        if let Some(trace) = in_strides.or_else(|| self.refute(claim, judgement)) {
            judgement.forget_search();
            (judgement.verdict, judgement.trace, judgement.widening) =
                (ProofVerdict::Refuted, Some(trace), self.widening(claim));
            return false;
        }
        let is_proved = discharge(claim, Method::Induction, 15) || discharge(claim, Method::Witnesses, 15);
        if !is_proved {
            judgement.unsupported = self.unsupported(claim);
        }
        if is_proved || !judgement.unsupported.is_empty() {
            judgement.forget_search();
        } else {
            judgement.verdict = ProofVerdict::Bounded;
            judgement.out_of_budget |= is_cut_short;
        }
        is_proved
    }

    /// A search with few points far apart, which is quick however many steps the windows have.
    fn refute_in_strides(&self, claim: &Claim) -> Option<String> {
        let stride = claim.stride().filter(|_| self.limits.length.is_none() && !claim.goals.is_empty())?;
        let parent = &self.spec.properties[self.parent];
        let coarse = Claim::new(Some(parent), &self.children(), self.limits.step).in_strides(stride);
        let mentioned = Mentioned::of(&coarse);
        let cast = mentioned.cast(self.limits.cast.unwrap_or(2).min(2), true);
        let budget = self.share(4);
        // The checker is given every step, so that these count too.
        budget.spend(claim.long_span() as u64).ok()?;
        let search = Search { claim: &coarse, cast: &cast, budget: &budget };
        let found = search.shortest(coarse.long_span() + SPARE_POINTS, &mut 0).ok()??;
        self.confirmed(&found.stretched(stride), claim)
    }

    /// A confirmed counterexample. The judgement is told how far the search came without finding any.
    fn refute(&self, claim: &Claim, judgement: &mut Judgement) -> Option<String> {
        let budget = self.share(30);
        let mentioned = Mentioned::of(claim);
        let most_points =
            self.limits.length.map_or(claim.long_span() + SPARE_POINTS, |length| length.min(1 << 40) as i64);
        let most_names = if mentioned.needs_cast { self.limits.cast.unwrap_or(DEFAULT_CAST) } else { 0 };
        let with_constants = (mentioned.needs_cast && mentioned.has_constants()).then_some((most_names, true));
        (judgement.length, judgement.cast) = (Some(0), Some(0));
        let mut is_first = true;
        for (names, has_constants) in (most_names.min(1)..=most_names).map(|names| (names, false)).chain(with_constants)
        {
            let mut cleared = 0;
            let search = Search { claim, cast: &mentioned.cast(names, has_constants), budget: &budget };
            let found = search.shortest(most_points, &mut cleared);
            // A story that the checker does not confirm says nothing of those that are longer.
            if is_first || found.is_ok() {
                let known = if is_first { u64::MAX } else { judgement.length.unwrap_or(0) };
                (judgement.length, judgement.cast) = (Some(known.min(cleared as u64)), Some(names));
            }
            is_first = false;
            let confirmed = found.and_then(|found| {
                judgement.unconfirmed |= found.is_some();
                found.map_or(Ok(None), |shortest| self.confirmed_or_longer(&shortest, &search))
            });
            match confirmed {
                Ok(None) => {}
                Ok(trace) => return trace,
                Err(Spent) => {
                    judgement.out_of_budget = true;
                    break;
                }
            }
        }
        None
    }

    /// A child that asks for a later time fails at the end of a trace, if its cause lasts until then. So where the
    /// checker does not confirm the shortest story, it may confirm one that is long enough for the cause to stop.
    fn confirmed_or_longer(&self, shortest: &Candidate, search: &Search<'_>) -> Work<Option<String>> {
        let mut trace = self.confirmed(shortest, search.claim);
        for more in [2, SPARE_POINTS + search.claim.long_span()] {
            if trace.is_none() {
                trace = search.quiet(shortest.length + more)?.and_then(|story| self.confirmed(&story, search.claim));
            }
        }
        Ok(trace)
    }

    /// The story with as few more points as let the checker see its gap, if it still sees that much later.
    fn confirmed(&self, candidate: &Candidate, claim: &Claim) -> Option<String> {
        let text = |more: i64| candidate.text(candidate.length + more, self.limits.step);
        let sighting = |more: i64| (self.check)(&text(more));
        let enough = 2 * claim.short_span();
        let (soon, later) = (sighting(enough), sighting(enough + PROLONGATION));
        // Where the search had to guess, the parent may fail only because the trace ends. That violation moves with the end.
        let is_of_the_end = !candidate.is_exact && soon.violation != later.violation && !claim.compares_with_last();
        let lasting = soon.sight.min(later.sight);
        (lasting > Sight::NoGap && !is_of_the_end).then(|| text(least(enough, |more| sighting(more).sight >= lasting)))
    }

    fn unsupported(&self, claim: &Claim) -> Vec<String> {
        let budget = self.share(2);
        let mut grounder = Grounder::new(claim, None, &budget);
        // What has been met by the time that the budget ends is reason enough.
        let _ = claim.goals.iter().try_for_each(|&goal| grounder.goal(goal).map(drop));
        let _ = grounder.premises().and_then(|_| grounder.saturate());
        grounder.unsupported.into_iter().map(String::from).collect()
    }

    /// What one method can prove of a claim, within a budget.
    fn quick_proof(
        &self,
        parent: Option<&Arc<Property>>,
        children: &[&Arc<Property>],
        method: Method,
        budget: &Budget,
    ) -> Option<Needed> {
        let claim = Claim::new(parent, children, self.limits.step);
        if doubt(&claim, self.spec).is_some() {
            return None;
        }
        let each = claim.goals.iter().map(|&goal| prove(&claim, goal, method, budget).ok().flatten());
        Some(each.collect::<Option<Vec<Needed>>>()?.into_iter().flatten().chain(claim.repeated).collect())
    }

    fn widening(&self, claim: &Claim) -> Option<Widening> {
        let (budget, children) = (self.share(10), self.children());
        let time = |steps: i64| self.limits.step.times(steps.into());
        let is_proved = |earlier: i64, later: i64| {
            let wider = time(earlier)
                .zip(time(later))
                .and_then(|(earlier, later)| widened(&self.spec.properties[self.parent], earlier, later));
            wider.is_some_and(|wider| self.quick_proof(Some(&wider), &children, Method::Window, &budget).is_some())
        };
        let most = claim.long_span();
        if !is_proved(most, most) {
            return None;
        }
        let earlier = least(most, |earlier| is_proved(earlier, most));
        let later = least(most, |later| is_proved(earlier, later));
        Some(Widening { earlier: time(earlier)?.to_f64(), later: time(later)?.to_f64() })
    }

    fn add_remarks(&self, judgement: &mut Judgement) {
        let (budget, children) = (self.share(2), self.children());
        let mut doubtful: Vec<_> = [&self.spec.properties[self.parent]].into_iter().chain(children.clone()).collect();
        for method in [Method::Window, Method::Induction] {
            let proved =
                doubtful.extract_if(.., |property| self.quick_proof(Some(property), &[], method, &budget).is_some());
            judgement.tautologies.extend(proved.map(|property| property.name.clone()));
        }
        if judgement.verdict != ProofVerdict::Refuted
            && let Some(core) = self.quick_proof(None, &children, Method::Induction, &self.share(2))
        {
            judgement.contradictory = names(&children, |child| core.contains(&child));
        }
    }
}

fn names(children: &[&Arc<Property>], is_chosen: impl Fn(usize) -> bool) -> Vec<String> {
    (0..children.len()).filter(|&child| is_chosen(child)).map(|child| children[child].name.clone()).collect()
}

/// By bisection, a number from 0 that passes the test while the one before it does not. `most` must pass.
fn least(most: i64, passes: impl Fn(i64) -> bool) -> i64 {
    let (mut failing, mut passing) = (-1, most);
    while passing - failing > 1 {
        let halfway = failing + (passing - failing) / 2;
        if passes(halfway) { passing = halfway } else { failing = halfway }
    }
    passing
}
