//! Plans a conjunction case by case, where each case has its own source of values.

use super::join_order::{MAX_SPLITS, PartialJoin, Step};
use super::planner::{Planned, Planner, Range, cost};
use super::types::Generator;
use crate::logic::{FieldJoin, Id, Node, Vars};
use crate::spec::Var;

impl Planner {
    /// `(F | G) & H  =  F & H | G & H`, where a branch can give some variable its values.
    pub(super) fn split(&mut self, join: &PartialJoin, splits: usize) -> Option<Step> {
        let splits = splits.checked_sub(1)?;
        let (chosen, branches) = join.parts.iter().find_map(|&part| {
            let Node::Or(branches) = self.logic.node(part).clone() else { return None };
            let helps = branches.iter().any(|&branch| self.binds_any(branch, &join.bound));
            helps.then_some((part, branches))
        })?;
        let case =
            |branch: Id| self.logic.and(join.parts.iter().map(|&part| if part == chosen { branch } else { part }));
        let cases = branches.into_iter().map(case).collect();
        Some(self.either(cases, join, splits))
    }

    /// Settles all that is left of the conjunction, which is the disjunction of the cases.
    fn either(&mut self, cases: Vec<Id>, join: &PartialJoin, splits: usize) -> Step {
        let wanted: Vec<Var> = join.wanted.iter().copied().collect();
        let mut plans = Vec::new();
        for case in cases {
            let case = self.start(case, &join.bound, &wanted);
            plans.push(self.complete(case, splits));
        }
        let either = Planned::combine(plans, cost::EVERY_VALUE, Generator::Or);
        let generator = either.map(|either| Generator::Distinct(wanted, either));
        Step { generator, settles: join.parts.clone(), binds: join.wanted.clone() }
    }

    fn binds_any(&mut self, id: Id, bound: &Vars) -> bool {
        let mut trial = self.start(id, bound, &[]);
        self.advance(&mut trial);
        trial.bound.len() > bound.len()
    }

    /// Splits "whenever P, Q(X)" by whether P ever comes. Only where it does not must X run over the active domain.
    pub(super) fn by_occasions(&mut self, var: Var, join: &PartialJoin, splits: usize) -> Option<Step> {
        let (part, cases) =
            join.parts.iter().find_map(|&part| Some((part, self.logic.cases_of(part, var, &join.bound)?)))?;
        let Node::Or(branches) = self.logic.node(cases).clone() else { return None };
        let [never, met] = branches[..] else { return None };
        let splits = splits.checked_sub(1).filter(|_| self.binds_any(met, &join.bound))?;
        let without = join.parts.iter().map(|&other| if other == part { never } else { other });
        let cases = vec![self.logic.and(without), self.logic.and(join.parts.iter().copied().chain([met]))];
        Some(self.either(cases, join, splits))
    }

    /// Starts from the pairs of records whose fields can pass their comparisons.
    pub(super) fn through_fields(&mut self, join: &PartialJoin) -> Option<Planned<Generator>> {
        let FieldJoin { join: implied, lacking } = self.logic.field_join(&join.parts, &join.bound)?;
        let generator = self.generator(Range::Restricted, implied, &join.bound)?;
        let mut usual = join.clone();
        usual.take(Step { generator, settles: Vec::new(), binds: self.logic.free(implied) - &join.bound });
        let mut cases = vec![self.complete(usual, MAX_SPLITS)];
        for lacks in lacking {
            // The record that lacks its field comes first, since few do.
            let mut case = join.clone();
            case.parts.push(lacks);
            case.parts.sort_by_key(|&part| !self.logic.free(part).is_subset(self.logic.free(lacks)));
            cases.push(self.complete(case, MAX_SPLITS));
        }
        let plain = self.complete(join.clone(), MAX_SPLITS);
        let all = match cases.len() {
            1 => cases.remove(0),
            _ => Planned::combine(cases, plain.cost, Generator::Or)
                .map(|all| Generator::Distinct(join.wanted.iter().copied().collect(), all)),
        };
        // Which variables are unrestricted is a part of the result.
        (all.unrestricted == plain.unrestricted).then_some(all)
    }
}
