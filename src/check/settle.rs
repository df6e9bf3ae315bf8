//! Whether the runs so far settle a property that bounds rates: whether its verdict is the same for all the values that
//! the rates may still have.

use super::rates::{Rate, RateTally};
use super::statistics::{estimate, rounded, sequential_interval};
use crate::error::{Code, Diagnostic, Error, Result};
use crate::spec::{Comparison, Expr, Formula, Kind, Property, Question, Relation, Source, Spec, Var};
use crate::syntax::Fault;
use crate::term::{Function, Number};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// The least and the greatest value.
type Interval = [f64; 2];

/// Where the traces come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Sampling {
    /// They are given, and may be all that there are.
    #[default]
    Given,
    /// A number of simulated runs that was fixed beforehand.
    Fixed,
    /// Simulated runs, until the rates are settled with this confidence.
    UntilSure(f64),
}

impl Sampling {
    pub fn is_given(&self) -> bool {
        *self == Sampling::Given
    }

    pub fn confidence(self) -> Option<f64> {
        if let Sampling::UntilSure(confidence) = self { Some(confidence) } else { None }
    }
}

/// What the intervals say of a formula, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    Sure(bool),
    /// It is the same for all their values, and the engine knows what it is.
    Settled,
    Unsettled,
    /// It does something with a rate that cannot be done with an interval.
    Opaque,
}

impl Truth {
    fn not(self) -> Truth {
        if let Truth::Sure(truth) = self { Truth::Sure(!truth) } else { self }
    }

    fn and(self, other: Truth) -> Truth {
        if [self, other].contains(&Truth::Sure(false)) { Truth::Sure(false) } else { self.max(other) }
    }
}

/// The tallies of a spec's rates on some traces, with an interval for each.
pub(super) struct Estimates<'a> {
    spec: &'a Spec,
    tallies: &'a [RateTally],
    traces: u64,
    intervals: Vec<Interval>,
}

impl<'a> Estimates<'a> {
    /// A sequential test divides its risk among the `needed` rates.
    pub fn new(spec: &'a Spec, tallies: &'a [RateTally], traces: u64, sampling: Sampling, needed: usize) -> Self {
        let interval = |tally: &RateTally| {
            let counted = traces - tally.left_out;
            match sampling.confidence() {
                Some(confidence) => {
                    sequential_interval(tally.holds, counted, (1.0 - confidence) / needed.max(1) as f64)
                }
                None => estimate(tally.holds, counted).map_or([0.0, 1.0], |(_, interval)| interval),
            }
        };
        Estimates { spec, tallies, traces, intervals: tallies.iter().map(interval).collect() }
    }

    pub fn values(&self) -> Vec<Option<Number>> {
        self.tallies.iter().map(|tally| tally.value(self.traces)).collect()
    }

    /// `None` for a property without such a rate, or with one that cannot be followed.
    pub fn settles(&self, property: &Property) -> Option<bool> {
        let truth = truth_of(property, &self.intervals);
        (!property.uses.rates.is_empty() && truth != Truth::Opaque).then_some(truth != Truth::Unsettled)
    }

    /// Those of a property, each once.
    pub fn rates(&self, property: &Property) -> Vec<Rate> {
        let mut rates: Vec<Rate> = Vec::new();
        for rate in property.uses.rates.iter().map(|&index| self.rate(index, property)) {
            match rates.iter_mut().find(|known| known.formula == rate.formula && known.holds == rate.holds) {
                Some(known) => _ = known.higher_is_better.take_if(|better| Some(*better) != rate.higher_is_better),
                None => rates.push(rate),
            }
        }
        rates
    }

    fn rate(&self, index: usize, property: &Property) -> Rate {
        let tally = self.tallies[index];
        let value = tally.value(self.traces).map(Number::to_f64);
        Rate {
            formula: self.spec.rated[index].text.clone(),
            value,
            holds: tally.holds,
            traces: self.traces - tally.left_out,
            vacuous: tally.vacuous,
            interval: value.map(|_| self.intervals[index].map(rounded)),
            higher_is_better: self.direction(index, property),
        }
    }

    /// The end of the scale at which the property does better, whatever the other rates are or else as they are.
    fn direction(&self, index: usize, property: &Property) -> Option<bool> {
        let as_they_are = self.values().into_iter().map(|value| [value.map_or(0.5, Number::to_f64); 2]).collect();
        [vec![[0.0, 1.0]; self.tallies.len()], as_they_are].into_iter().find_map(|mut spans: Vec<Interval>| {
            let [low, high] = [0.0, 1.0].map(|end| {
                spans[index] = [end; 2];
                truth_of(property, &spans)
            });
            let is_higher = high == Truth::Sure(true) || low == Truth::Sure(false);
            let is_lower = low == Truth::Sure(true) || high == Truth::Sure(false);
            (is_higher != is_lower).then_some(is_higher)
        })
    }
}

/// Fails unless a sequential test has something to decide, and can decide all of it.
pub(super) fn allow_sequential<'s>(spec: &'s Spec, properties: impl Iterator<Item = &'s Property>) -> Result<()> {
    let rated: Vec<&Property> =
        properties.filter(|property| !property.uses.rates.is_empty() || !property.uses.open_rates.is_empty()).collect();
    if rated.is_empty() {
        let fault =
            Diagnostic::new(Code::Usage, "no property that is checked has a `rate`, so there is nothing to be sure of");
        return Err(fault.hint("state a bound, as `property MostlyFed: rate(Fed) >= 90%`").into());
    }
    let unknown = vec![[0.0, 1.0]; spec.rated.len()];
    let refusal = |property: &Property| {
        let message = format!("a sequential test cannot decide `{}`", property.name);
        let hint = "it takes rates without variables, compared with numbers or each other; write a bound for each value, or choose the others with --property";
        Fault::new(Code::Usage, property.span, message).hint(hint)
    };
    let opaque = rated.into_iter().filter(|property| truth_of(property, &unknown) == Truth::Opaque);
    Error::unless_empty(spec.sources.diagnostics(opaque.map(refusal).collect::<Vec<Fault>>()))
}

fn truth_of(property: &Property, rates: &[Interval]) -> Truth {
    Intervals { rates, variables: HashMap::new(), named: HashMap::new() }.property(property)
}

/// Interval arithmetic on a formula.
struct Intervals<'a> {
    rates: &'a [Interval],
    /// Those that hold a rate.
    variables: HashMap<Var, Interval>,
    named: HashMap<*const Property, Truth>,
}

impl Intervals<'_> {
    fn property(&mut self, property: &Property) -> Truth {
        if let Some(truth) = self.named.get(&std::ptr::from_ref(property)) {
            return *truth;
        }
        let truth = if property.uses.open_rates.is_empty() { self.formula(&property.formula) } else { Truth::Opaque };
        self.named.insert(property, truth);
        truth
    }

    fn formula(&mut self, formula: &Formula) -> Truth {
        let mut has_rate = false;
        formula.each_own_var(&mut |var| has_rate |= self.variables.contains_key(&var));
        match &*formula.kind {
            Kind::With(var, Source::Rate(index), body) => {
                self.variables.insert(*var, self.rates[*index]);
                self.formula(body)
            }
            Kind::Relation(Relation::Compare(comparison), left, right) if has_rate => {
                self.span(left).zip(self.span(right)).map_or(Truth::Opaque, |(a, b)| compare(*comparison, a, b))
            }
            _ if has_rate => Truth::Opaque,
            Kind::Bool(truth) => Truth::Sure(*truth),
            Kind::Not(inner) => self.formula(inner).not(),
            Kind::And(sides) => sides.iter().fold(Truth::Sure(true), |all, side| all.and(self.formula(side))),
            Kind::Or(sides) => {
                sides.iter().fold(Truth::Sure(true), |none, side| none.and(self.formula(side).not())).not()
            }
            Kind::Implies(condition, consequence) => self.formula(condition).and(self.formula(consequence).not()).not(),
            Kind::Verdict(named, Question::Holds) => self.property(named),
            Kind::Verdict(named, Question::Applies) => self.property(named).max(Truth::Settled),
            Kind::Atom(_)
            | Kind::Relation(..)
            | Kind::Order(..)
            | Kind::Match(..)
            | Kind::Member(..)
            | Kind::Iff(..)
            | Kind::Sometime(..)
            | Kind::Throughout(..)
            | Kind::Until(..)
            | Kind::At(..)
            | Kind::In(..)
            | Kind::Across(..)
            | Kind::Landmark(_)
            | Kind::Forall(..)
            | Kind::Exists(..)
            | Kind::With(..)
            | Kind::Call(_) => {
                formula.children().into_iter().map(|inner| self.formula(inner)).fold(Truth::Settled, Truth::max)
            }
        }
    }

    fn span(&self, expr: &Expr) -> Option<Interval> {
        match expr {
            Expr::Const(term) => Some([term.as_number()?.to_f64(); 2]),
            Expr::Var(var) => self.variables.get(var).copied(),
            Expr::Apply(function, args) => {
                apply(*function, &args.iter().map(|arg| self.span(arg)).collect::<Option<Vec<_>>>()?)
            }
            Expr::Stamp(_) | Expr::Compound(..) | Expr::List(_) | Expr::OfText(..) => None,
        }
    }
}

fn apply(function: Function, args: &[Interval]) -> Option<Interval> {
    let corners = |[a, b]: Interval, [c, d]: Interval, combine: fn(f64, f64) -> f64| {
        let all = [combine(a, c), combine(a, d), combine(b, c), combine(b, d)];
        [all.into_iter().fold(f64::INFINITY, f64::min), all.into_iter().fold(f64::NEG_INFINITY, f64::max)]
    };
    Some(match (function, args) {
        (Function::Plus, &[a, b]) => corners(a, b, |a, b| a + b),
        (Function::Minus, &[a, b]) => corners(a, b, |a, b| a - b),
        (Function::Times, &[a, b]) => corners(a, b, |a, b| a * b),
        (Function::Over, &[_, [low, high]]) if low <= 0.0 && high >= 0.0 => [f64::MIN, f64::MAX],
        (Function::Over, &[a, b]) => corners(a, b, |a, b| a / b),
        (Function::Negative, &[[low, high]]) => [-high, -low],
        (Function::Abs, &[[low, high]]) => [low.max(-high).max(0.0), high.max(-low)],
        (Function::Min, _) => args.iter().copied().reduce(|a, b| corners(a, b, f64::min))?,
        (Function::Max, _) => args.iter().copied().reduce(|a, b| corners(a, b, f64::max))?,
        _ => return None,
    })
}

fn compare(comparison: Comparison, [low, high]: Interval, [other_low, other_high]: Interval) -> Truth {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let orders =
        [(Less, low < other_high), (Equal, low <= other_high && other_low <= high), (Greater, high > other_low)];
    let may_be =
        |truth: bool| orders.iter().any(|&(order, is_possible)| is_possible && comparison.accepts(order) == truth);
    if may_be(true) == may_be(false) { Truth::Unsettled } else { Truth::Sure(may_be(true)) }
}
