//! The values of the rates that depend on variables, for each member of their sorts.

use super::rates::Rate;
use super::statistics::estimate;
use crate::eval::{Given, Probe, Reading};
use crate::spec::{Formula, Kind, Property, Question, Rated, Spec, Universe, Var};
use crate::term::Term;
use crate::time::TimeSet;
use crate::trace::Trace;
use indexmap::IndexSet;
use std::sync::Arc;

/// Of one rate.
const MOST_BINDINGS: usize = 100;

type Binding = Vec<(Var, Given)>;

/// A rate is left out unless each of its variables has a sort that lists its members.
pub(super) fn open_rates(spec: &Spec, property: &Property, traces: &[Trace], complete: bool) -> Vec<Rate> {
    let reading = if complete { Reading::Complete } else { Reading::Surely };
    let mut rates = Vec::new();
    for rated in property.uses.open_rates.iter().map(|open| &open.rated) {
        let bindings = bindings(property, rated).unwrap_or_default();
        let mut counts = vec![[0, 0]; bindings.len()];
        for trace in traces {
            let mut probe = Probe::new(trace, spec.slots);
            for ((_, given), [holds, counted]) in bindings.iter().zip(&mut counts) {
                let mut is_met = |own: &Arc<Property>| {
                    let verdict = Formula::new(Kind::Verdict(own.clone(), Question::Holds), own.span);
                    probe.points(&verdict, given, reading, &TimeSet::point(0)).map(|points| !points.is_empty())
                };
                let (Some(counts), Some(is_met)) =
                    (rated.given.as_ref().map_or(Some(true), &mut is_met), is_met(&rated.property))
                else {
                    return rates;
                };
                *counted += u64::from(counts);
                *holds += u64::from(counts && is_met);
            }
        }
        for ((names, _), [holds, traces]) in bindings.into_iter().zip(counts) {
            let (value, interval) = estimate(holds, traces).unzip();
            let formula = format!("{} with {}", rated.text, names.join(", "));
            rates.push(Rate { formula, value, holds, traces, vacuous: 0, interval, higher_is_better: None });
        }
    }
    rates
}

/// Each combination of the values of its outer variables, in words too.
fn bindings(property: &Property, rated: &Rated) -> Option<Vec<(Vec<String>, Binding)>> {
    let mut outer = IndexSet::new();
    for own in [&rated.property].into_iter().chain(&rated.given) {
        own.formula.walk(&mut |formula| formula.each_own_var(&mut |var| _ = outer.insert(var)));
    }
    let mut all = vec![(Vec::new(), Binding::new())];
    for binder in outer.into_iter().filter_map(|var| property.formula.own_binder(var)) {
        let Kind::Member(_, universe) = &*binder.sort.as_ref()?.kind else { return None };
        let with = |(names, given): &(Vec<String>, Binding), term: &Term| {
            let name = format!("{} = {term}", binder.name);
            (
                [names.as_slice(), &[name]].concat(),
                [given.as_slice(), &[(binder.var, Given::Term(term.clone()))]].concat(),
            )
        };
        let members = members(universe).filter(|members| members.len() * all.len() <= MOST_BINDINGS)?;
        all = all.iter().flat_map(|own| members.iter().map(move |term| with(own, term))).collect();
    }
    all.iter().all(|(names, _)| !names.is_empty()).then_some(all)
}

fn members(universe: &Universe) -> Option<Vec<Term>> {
    match universe {
        Universe::Members(members) => Some(members.to_vec()),
        Universe::Range(low, high) => {
            let [low, high] = [low, high].map(|bound| bound.as_const()?.as_number()?.to_i64());
            Some((low?..=high?).take(MOST_BINDINGS + 1).map(|member| Term::Number(member.into())).collect())
        }
        Universe::Traces | Universe::Numbers { .. } => None,
    }
}
