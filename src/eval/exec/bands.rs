//! Works out a lookup's limits for the values that the variables have.

use super::bindings::Bindings;
use crate::eval::index::{Band, ByValue, Index, Places};
use crate::eval::plan::Lookup;
use crate::logic::{Limit, Limits};
use crate::spec::{Expr, Var};
use crate::term::{Number, Terms, Value};
use crate::time::Clock;
use smallvec::SmallVec;

/// Rounding moves a result by less than 2^-50 of its operands, so a slack of 2^-40 is safe.
const SLACK_BITS: u32 = 40;

/// One band whose limits only add up variables and exact constants, ready to be worked out for very many bindings.
#[derive(Clone)]
pub(super) struct QuickBand {
    /// Of the index.
    pub column: usize,
    edges: SmallVec<[QuickEdge; 2]>,
    units: [i64; 32],
}

#[derive(Clone)]
struct QuickEdge {
    is_upper: bool,
    constant: i128,
    /// Each with whether it is taken away.
    vars: SmallVec<[(bool, Var); 2]>,
}

impl QuickBand {
    pub fn new(lookup: &Lookup, index: &Index, terms: &Terms) -> Option<QuickBand> {
        let limits = best_limits(lookup, index, terms)
            .filter(|limits| limits.numbers.is_empty() && index.times.ends.is_none())?;
        let [limits_of_band] = &limits.alternatives[..] else { return None };
        let column = column_of(lookup, limits.var)?;
        let places = index.by_value(column, terms).places();
        let edge = |limit: &Limit| {
            let inwards = i128::from(limit.is_strict());
            let constant = if limit.is_upper() { -inwards } else { inwards };
            let mut edge = QuickEdge { is_upper: limit.is_upper(), constant, vars: SmallVec::new() };
            for (is_taken_away, operand) in &limit.operands {
                if let Expr::Var(var) = operand {
                    edge.vars.push((*is_taken_away, *var));
                } else {
                    let ticks = places.exactly(operand.as_const()?.as_number()?)?;
                    edge.constant += if *is_taken_away { -ticks } else { ticks };
                }
            }
            (!limit.is_rough).then_some(edge)
        };
        Some(QuickBand {
            column,
            edges: limits_of_band.iter().map(edge).collect::<Option<_>>()?,
            units: places.small_units(),
        })
    }

    #[inline(always)]
    fn ticks(&self, value: Value) -> Option<i128> {
        let (digits, scale) = value.as_decimal()?;
        let unit = self.units[scale as usize % 32];
        (unit != 0).then(|| i128::from(digits) * i128::from(unit))
    }

    /// `None` if a variable has no such value.
    #[inline(always)]
    pub fn of(&self, bindings: &Bindings) -> Option<Band> {
        let mut band = Band::ALL;
        for edge in &self.edges {
            let mut sum = edge.constant;
            for &(is_taken_away, var) in &edge.vars {
                let ticks = self.ticks(bindings.get(var))?;
                sum += if is_taken_away { -ticks } else { ticks };
            }
            if edge.is_upper { band.high = band.high.min(sum) } else { band.low = band.low.max(sum) }
        }
        Some(band)
    }

    pub fn has_one_limit(&self) -> bool {
        self.edges.len() == 1
    }

    /// For one limit: the higher the rank of a value, the likelier it is to keep the limit.
    #[inline(always)]
    pub fn rank(&self, value: Value) -> i128 {
        self.ticks(value).map_or(i128::MAX, |ticks| if self.edges[0].is_upper { -ticks } else { ticks })
    }

    /// For one limit: the least rank that keeps it, in each of some rows. A variable without a column has one value.
    pub fn least_ranks<'v>(
        &self,
        column: impl Fn(Var) -> Option<&'v [Value]>,
        bindings: &Bindings,
        rows: usize,
    ) -> Vec<i128> {
        // So low that no sum of ticks brings it near the rank of a number.
        const UNKNOWN: i128 = i128::MIN / 16;
        let edge = &self.edges[0];
        let mut ranks = vec![if edge.is_upper { -edge.constant } else { edge.constant }; rows];
        for &(is_taken_away, var) in &edge.vars {
            let share = |value: Value| {
                self.ticks(value).map_or(UNKNOWN, |ticks| if is_taken_away == edge.is_upper { ticks } else { -ticks })
            };
            match column(var) {
                Some(values) => ranks.iter_mut().zip(values).for_each(|(rank, value)| *rank += share(*value)),
                None => ranks.iter_mut().for_each(|rank| *rank += share(bindings.get(var))),
            }
        }
        ranks
    }
}

fn column_of(lookup: &Lookup, var: Var) -> Option<usize> {
    Some(lookup.keys.len() + lookup.free.iter().position(|own| *own == var)?)
}

/// Those on the column whose values lie farthest apart.
#[inline]
fn best_limits<'l>(lookup: &'l Lookup, index: &Index, terms: &Terms) -> Option<&'l Limits> {
    let spread =
        |limits: &Limits| column_of(lookup, limits.var).map_or(0.0, |column| index.by_value(column, terms).spread());
    lookup.limits.iter().max_by(|a, b| spread(a).total_cmp(&spread(b)))
}

impl Bindings {
    /// The column that the lookup's limits are about, and bands that hold all its values that can pass. They may overlap.
    #[inline]
    pub(super) fn bands<'i>(
        &'i self,
        lookup: &Lookup,
        index: &'i Index,
        clock: &Clock,
    ) -> Option<(ByValue<'i>, SmallVec<[Band; 2]>)> {
        self.bands_of(best_limits(lookup, index, &self.terms)?, |var| column_of(lookup, *var), index, clock)
    }

    /// `column` says where the index has a variable.
    #[inline]
    pub(super) fn bands_of<'i>(
        &'i self,
        limits: &Limits,
        column: impl Fn(&Var) -> Option<usize>,
        index: &'i Index,
        clock: &Clock,
    ) -> Option<(ByValue<'i>, SmallVec<[Band; 2]>)> {
        let mut values = index.by_value(column(&limits.var)?, &self.terms);
        for var in &limits.numbers {
            match column(var) {
                Some(column) => values.odd_rows.extend(Some(index.odd_rows(column)).filter(|rows| !rows.is_empty())),
                None => _ = self.get(*var).as_decimal()?,
            }
        }
        let mut bands = SmallVec::new();
        for alternative in &limits.alternatives {
            let narrowed = |band: Band, limit: &Limit| match self.edge(limit, values.places(), clock) {
                Some(edge) if limit.is_upper() => Band { high: band.high.min(edge), ..band },
                Some(edge) => Band { low: band.low.max(edge), ..band },
                None => band,
            };
            bands.push(Some(alternative.iter().fold(Band::ALL, narrowed)).filter(|band| *band != Band::ALL)?);
        }
        Some((values, bands))
    }

    /// The last number of ticks that may keep the limit.
    #[inline]
    fn edge(&self, limit: &Limit, places: Places, clock: &Clock) -> Option<i128> {
        let mut is_rough = limit.is_rough;
        let mut sum = 0;
        let mut size = 0;
        for (is_taken_away, operand) in &limit.operands {
            let number = self.quiet_number(operand, clock)?;
            let ticks = places.exactly(number).or_else(|| {
                is_rough = true;
                places.roughly(number)
            })?;
            sum += if *is_taken_away { -ticks } else { ticks };
            size += ticks.abs();
        }
        let outwards =
            if is_rough { (size >> SLACK_BITS) + limit.operands.len() as i128 } else { -i128::from(limit.is_strict()) };
        Some(if limit.is_upper() { sum + outwards } else { sum - outwards })
    }

    /// A text here is no slip: two texts have an order too, and the comparison may never be made.
    #[inline]
    fn quiet_number(&self, expr: &Expr, clock: &Clock) -> Option<Number> {
        if let Expr::Var(var) = expr {
            return self.terms.as_number(self.get(*var));
        }
        let mismatch = self.terms.type_mismatch();
        let number = self.number(expr, 0, clock);
        self.terms.restore_type_mismatch(mismatch);
        number
    }
}
