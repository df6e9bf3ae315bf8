//! The tallies behind `rate(...)`, and the warning that traces on which nothing applied decide a verdict.

use crate::error::{Allowed, Code};
use crate::eval::{Compiler, Query};
use crate::spec::{Formula, Kind, OpenRate, Property, Rated, Source, Spec};
use crate::syntax::Fault;
use crate::term::Number;
use serde::{Deserialize, Serialize};

/// The value of one `rate(...)` of a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rate {
    /// As it is written, with the word `rate`.
    pub formula: String,
    /// `None` if no trace counts.
    pub value: Option<f64>,
    /// On how many of the traces that count its formula holds.
    pub holds: u64,
    /// How many traces count: all, or those on which its `given` holds.
    pub traces: u64,
    /// On how many of them it holds without having applied. With `given`, that is not looked for.
    pub vacuous: u64,
    /// The 95% Wilson interval of the value, or the interval of the [sequential test](crate::Checker::until_sure).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// Whether the property asks for a high value or a low one. `None` if it bounds it on both sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub higher_is_better: Option<bool>,
}

/// Numbers of traces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RateTally {
    pub holds: u64,
    /// Those on which its `given` does not hold.
    pub left_out: u64,
    pub vacuous: u64,
}

impl RateTally {
    pub fn add(&mut self, more: RateTally) {
        self.holds += more.holds;
        self.left_out += more.left_out;
        self.vacuous += more.vacuous;
    }

    /// Whether it can be that of so many traces.
    pub fn fits(self, traces: u64) -> bool {
        self.vacuous <= self.holds && self.holds.checked_add(self.left_out).is_some_and(|sum| sum <= traces)
    }

    pub fn value(self, traces: u64) -> Option<Number> {
        Number::from(self.holds).over((traces - self.left_out).into())
    }

    /// As if the traces on which it never applied had been left out.
    pub fn where_applied(self) -> RateTally {
        RateTally { holds: self.holds - self.vacuous, left_out: self.left_out + self.vacuous, vacuous: 0 }
    }
}

/// The plans of the properties of a [`Rated`].
#[derive(Debug)]
pub(super) struct RateQueries {
    pub property: Query,
    pub given: Option<Query>,
    pub applied: Option<Query>,
}

/// The rates of one property that may count traces on which nothing applied.
#[derive(Debug)]
pub(super) struct VacuousRates {
    /// With the index of each that is tallied.
    rates: Vec<(Rated, Option<usize>)>,
    /// The plan of the property with those that are not tallied taken only where they applied.
    pub query: Option<Query>,
}

impl VacuousRates {
    pub fn of(property: &Property, spec: &Spec, compiler: &mut Compiler, complete: bool) -> Option<VacuousRates> {
        let mut rates = Vec::new();
        let is_heeded = |(_, allowed): &(&Property, Allowed)| !allowed.has(Code::VacuousRate);
        for (owner, _) in spec.reached(property).into_iter().filter(is_heeded) {
            owner.formula.walk(&mut |formula| {
                if let Kind::With(_, Source::Rate(index), _) = &*formula.kind {
                    rates.push((spec.rated[*index].clone(), Some(*index)));
                }
            });
            rates.extend(owner.uses.open_rates.iter().map(|open| (open.rated.clone(), None)));
        }
        rates.retain(|(rated, _)| rated.applied.is_some());
        let has_own_open = property.uses.open_rates.iter().any(|open| open.rated.applied.is_some());
        let strict = || property.variant(where_applied(&property.formula, &property.uses.open_rates));
        (!rates.is_empty())
            .then(|| VacuousRates { rates, query: has_own_open.then(|| compiler.compile(&strict(), complete)) })
    }

    /// The warning to give if the verdict is another without those traces. `None` if there are none.
    pub fn warning(&self, spec: &Spec, tallies: &[RateTally], traces: u64) -> Option<Fault> {
        let counts_some = |(_, index): &&(Rated, Option<usize>)| index.is_none_or(|index| tallies[index].vacuous > 0);
        let (rated, index) = self.rates.iter().find(counts_some)?;
        let mut message = format!(
            "`{}` counts traces on which it never applied, and they decide the verdict",
            spec.sources.text(rated.span)
        );
        if let Some(tally) = index.map(|index| tallies[index]) {
            message += &format!(
                ": it applied on {} of {traces}, and holds on {} of those",
                traces - tally.vacuous,
                tally.holds - tally.vacuous
            );
        }
        let formula = &rated.property.name;
        let mut names: Vec<Option<&str>> = rated.property.leaves().into_iter().map(|(_, name)| name).collect();
        names.dedup();
        let conditions: Option<Vec<String>> =
            names.into_iter().map(|name| Some(format!("applies({})", name?))).collect();
        let remedy = match conditions {
            Some(conditions) => format!("write `rate({formula} given {})`", conditions.join(" | ")),
            None => "say on which it applies, as in `rate(always (a => b) given eventually a)`".into(),
        };
        let hint = format!("to leave them out, {remedy}; to count them, add `given true`");
        Some(Fault::new(Code::VacuousRate, rated.span, message).hint(hint))
    }
}

/// The formula, with both counts of each rate kept to the traces on which that rate applied.
fn where_applied(formula: &Formula, rates: &[OpenRate]) -> Formula {
    formula.rewritten(&mut |part| {
        let Kind::With(count, Source::Aggregate { op, binders, value, body: counted }, body) = &*part.kind else {
            return None;
        };
        let applied = rates.iter().find_map(|rate| {
            let (_, trace) = rate.counts.iter().find(|(own, _)| own == count)?;
            Some(rate.rated.applied.as_ref()?.holding_in(*trace))
        })?;
        let counted = counted.with_kind(Kind::And(vec![counted.clone(), applied]));
        let source = Source::Aggregate { op: *op, binders: binders.clone(), value: *value, body: counted };
        Some(part.with_kind(Kind::With(*count, source, where_applied(body, rates))))
    })
}
