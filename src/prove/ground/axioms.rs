//! What the facts and comparisons that have come up say of one another.

use super::{Grounder, Meaning};
use crate::prove::budget::Work;
use crate::prove::shape::{Fact, Shape};
use crate::prove::temporal::{Direction, Prop};
use crate::spec::Comparison;
use crate::term::{Number, Term};
use indexmap::{IndexMap, IndexSet};
use std::collections::BTreeSet;

const STEPS_PER_PAIR: u64 = 2;

/// An unknown that compares a fresh name or a computed value with a constant.
type Bound = (Comparison, Term, Prop);

impl Grounder<'_> {
    /// To be called once, after all instances have been added.
    pub fn finish(&mut self) -> Work<()> {
        let facts: Vec<(Fact, Prop)> = self.facts.clone().into_iter().collect();
        for (fact, prop) in &facts {
            self.add_occurrences(fact, *prop);
            self.add_exclusion(fact, *prop);
            if !fact.shape.is_value() || fact.shape.is_bare() {
                self.add_special_cases(fact, *prop, &facts)?;
            }
        }
        self.add_tail(&facts);
        self.add_orders()
    }

    /// `p(f(a))  =>  f(a) and a occur`
    fn add_occurrences(&mut self, fact: &Fact, prop: Prop) {
        for value in fact.shape.values_inside() {
            if let Some(&occurs) = self.unknowns.get(&Meaning::Occurs(value.clone())) {
                self.add_implication(&[prop], occurs);
            }
        }
    }

    /// `~p(a)  =>  !p(a)`. This is not so for a pattern, which two atoms can match, nor for a bare name, which its
    /// records match too.
    fn add_exclusion(&mut self, fact: &Fact, prop: Prop) {
        let Some(&opposite) = self.facts.get(&Fact { truth: true, ..fact.clone() }).filter(|_| !fact.truth) else {
            return;
        };
        let is_one_atom = fact.shape.is_value() && !fact.shape.is_bare();
        if is_one_atom || self.stage.is_some() && !fact.shape.has_wildcard() {
            self.add_implication(&[prop], !opposite);
        }
    }

    /// `p(a)  =>  p(_)`, and `r(x: a, y: b)  =>  r(x: a)  =>  r`
    fn add_special_cases(&mut self, general: &Fact, prop: Prop, facts: &[(Fact, Prop)]) -> Work<()> {
        self.budget.spend(STEPS_PER_PAIR * facts.len() as u64)?;
        for (special, special_prop) in facts.iter().filter(|(fact, _)| fact.truth == general.truth) {
            let condition = if general.shape.is_bare() {
                Prop::constant(
                    matches!(special.shape, Shape::Record(..)) && special.shape.name() == general.shape.name(),
                )
            } else {
                self.covers(&general.shape, &special.shape)
            };
            self.add_implication(&[condition, *special_prop], prop);
        }
        Ok(())
    }

    /// A condition under which all that matches `special` matches `general`.
    fn covers(&mut self, general: &Shape, special: &Shape) -> Prop {
        let each: Vec<Prop> = match (general, special) {
            _ if general == special => vec![],
            (Shape::Any, _) => vec![],
            (Shape::Test(..), _) if special.is_value() => vec![self.matches(general, special).unwrap_or(Prop::FALSE)],
            (Shape::Tuple(name, parts), Shape::Tuple(other_name, others))
                if name == other_name && parts.len() == others.len() =>
            {
                parts.iter().zip(others).map(|(part, other)| self.covers(part, other)).collect()
            }
            (Shape::Record(name, fields), Shape::Record(other_name, others))
                if name.is_none() || name == other_name =>
            {
                let covered = |(field, part): &(String, Shape)| {
                    let same = others.iter().filter(|(other_field, _)| other_field == field);
                    let ways: Vec<Prop> = same.map(|(_, other)| self.covers(part, other)).collect();
                    self.temporal.or(ways)
                };
                fields.iter().map(covered).collect()
            }
            _ => vec![Prop::FALSE],
        };
        self.temporal.and(each)
    }

    /// The tail comes, and no fact changes in it.
    fn add_tail(&mut self, facts: &[(Fact, Prop)]) {
        let Some(tail) = self.tail else { return };
        let comes = self.temporal.sometime(Direction::Ahead, tail);
        self.axioms.push(comes);
        for prop in facts.iter().map(|(_, prop)| *prop).chain([tail]) {
            let next = self.temporal.shift(1, prop);
            let stays = self.temporal.same(prop, next);
            self.add_implication(&[tail], stays);
        }
    }

    fn add_orders(&mut self) -> Work<()> {
        let mut bounds: IndexMap<Shape, Vec<Bound>> = IndexMap::new();
        for (meaning, &prop) in &self.unknowns {
            if let Meaning::Compare(comparison, name, Shape::Const(limit)) = meaning
                && (*comparison == Comparison::Equal || limit.as_number().is_some())
            {
                bounds.entry(name.clone()).or_default().push((*comparison, limit.clone(), prop));
            }
        }
        bounds.values().try_for_each(|bounds| self.add_order(bounds))
    }

    /// A value is one of the constants, or a number below, between or above them, or something else.
    fn add_order(&mut self, bounds: &[Bound]) -> Work<()> {
        self.budget.spend(STEPS_PER_PAIR * (bounds.len() as u64).pow(2))?;
        let numbers: BTreeSet<Number> = bounds.iter().filter_map(|(_, limit, _)| limit.as_number()).collect();
        // The numbers have the odd ranks, and the stretches around them the even ones.
        let rank_of = |limit: &Term| limit.as_number().map(|number| 2 * numbers.range(..number).count() + 1);
        let ranks: Vec<Option<usize>> = bounds.iter().map(|(_, limit, _)| rank_of(limit)).collect();
        let signed = |prop: Prop, truth: bool| if truth { prop } else { !prop };

        let mut cases = Vec::new();
        for rank in 0..=2 * numbers.len() {
            let each = bounds.iter().zip(&ranks).map(|((comparison, _, prop), limit)| {
                signed(*prop, limit.is_some_and(|limit| comparison.accepts(rank.cmp(&limit))))
            });
            cases.push(self.temporal.and(each));
        }
        let others: IndexSet<&Term> =
            bounds.iter().map(|(_, limit, _)| limit).filter(|limit| limit.as_number().is_none()).collect();
        for other in others.into_iter().map(Some).chain([None]) {
            cases.push(self.temporal.and(bounds.iter().map(|(_, limit, prop)| signed(*prop, Some(limit) == other))));
        }
        let some_case = self.temporal.or(cases);
        self.axioms.push(some_case);
        Ok(())
    }

    /// `x = a  =>  (p(x) <=> p(a))`, for facts and comparisons. Says whether there was an equation.
    pub fn add_congruences(&mut self) -> Work<bool> {
        let mut has_equation = false;
        for (meaning, equal) in self.unknowns.clone() {
            let Meaning::Compare(Comparison::Equal, name @ Shape::Fresh(_), value) = meaning else { continue };
            has_equation = true;
            let mut pairs = Vec::new();
            for (fact, prop) in self.facts.clone() {
                self.budget.spend(super::STEPS_PER_FORMULA)?;
                let other = Fact { shape: fact.shape.replaced(&name, &value), ..fact };
                pairs.push((prop, self.fact(other, self.possible.contains(&fact))));
            }
            for (meaning, prop) in self.unknowns.clone() {
                self.budget.spend(super::STEPS_PER_FORMULA)?;
                if let Meaning::Compare(comparison, a @ Shape::Fresh(_), b) = meaning {
                    pairs
                        .push((prop, self.compare(comparison, &a.replaced(&name, &value), &b.replaced(&name, &value))));
                }
            }
            for (prop, other) in pairs {
                let same = self.temporal.same(prop, other);
                self.add_implication(&[equal], same);
            }
        }
        Ok(has_equation)
    }
}
