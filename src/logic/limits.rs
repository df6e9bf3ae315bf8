//! What the comparisons of a conjunction say about one variable, once others have their values.
//!
//! Limits only narrow a search: the comparisons are still made on all that is found. So a limit may admit too much, and
//! must never leave out a number for which its comparison holds.

use super::node::{Id, Node, Vars};
use super::store::Logic;
use crate::spec::{Comparison, Expr, Relation, Var};
use crate::term::{Function, Number, Term};

/// So many operands add up without overflow where a limit is worked out.
const MOST_OPERANDS: usize = 8;

/// `var COMPARISON ± a ± b ...`
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    /// One of the four orders.
    pub comparison: Comparison,
    /// Each with whether it is taken away.
    pub operands: Vec<(bool, Expr)>,
    /// Whether the comparison that it comes from may round, so that the limit needs some slack.
    pub is_rough: bool,
}

/// A number passes if it keeps all the limits of some alternative.
type Alternatives = Vec<Vec<Limit>>;

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub var: Var,
    pub alternatives: Alternatives,
    /// The limits apply only where these are ordinary numbers.
    pub numbers: Vars,
}

impl Limits {
    /// How few values are likely to pass. Limits that depend on other values beat constants, which a filter serves nearly
    /// as well; a band beats one side; and arithmetic beats the `A < B` that orders a pair.
    pub fn strength(&self) -> (bool, bool, usize) {
        let is_band = |limits: &Vec<Limit>| limits.iter().any(Limit::is_upper) && !limits.iter().all(Limit::is_upper);
        let operands = self.alternatives.iter().flatten().map(|limit| limit.operands.len());
        (!self.are_constant(), self.alternatives.iter().all(is_band), operands.max().unwrap_or(0))
    }

    pub fn are_constant(&self) -> bool {
        self.alternatives.iter().flatten().flat_map(|limit| &limit.operands).all(|(_, own)| own.as_const().is_some())
    }
}

impl Limit {
    pub fn is_upper(&self) -> bool {
        matches!(self.comparison, Comparison::Less | Comparison::AtMost)
    }

    pub fn is_strict(&self) -> bool {
        matches!(self.comparison, Comparison::Less | Comparison::Greater)
    }

    fn along_with(&self, is_taken_away: bool, operand: &Expr) -> Limit {
        let mut limit = self.clone();
        limit.operands.push((is_taken_away, operand.clone()));
        limit
    }

    /// `-x < c  =  x > -c`
    fn negated(&self) -> Limit {
        let operands = self.operands.iter().map(|(is_taken_away, operand)| (!is_taken_away, operand.clone()));
        Limit { comparison: self.comparison.swapped(), operands: operands.collect(), ..*self }
    }

    /// Through a rising function. A sum is refused, since the function could magnify what its rounding loses.
    fn through(&self, function: Function, more: Option<&Expr>) -> Option<Limit> {
        let [(false, only)] = &self.operands[..] else { return None };
        let operand = Expr::apply(function, [only].into_iter().chain(more).cloned().collect());
        Some(Limit { operands: vec![(false, operand)], is_rough: true, ..*self })
    }
}

impl Logic {
    /// `others` get their values along with `var`.
    pub fn limits(&self, parts: &[Id], var: Var, bound: &Vars, others: &Vars) -> Option<Limits> {
        let mut solver = Solver { logic: self, var, bound, others, numbers: Vars::new(), is_negated: false };
        let (plain, choices): (Vec<Alternatives>, Vec<Alternatives>) =
            parts.iter().filter_map(|&part| solver.formula(part)).partition(|alternatives| alternatives.len() == 1);
        let all = vec![plain.into_iter().flatten().flatten().collect()];
        let limits = |alternatives| Limits { var, alternatives, numbers: solver.numbers.clone() };
        let has_any = |alternatives: &Alternatives| alternatives.iter().all(|limits| !limits.is_empty());
        [all].into_iter().chain(choices).filter(has_any).map(limits).max_by_key(Limits::strength)
    }
}

struct Solver<'a> {
    logic: &'a Logic,
    var: Var,
    bound: &'a Vars,
    others: &'a Vars,
    numbers: Vars,
    /// Of the comparison at hand.
    is_negated: bool,
}

impl Solver<'_> {
    fn formula(&mut self, id: Id) -> Option<Alternatives> {
        if let Node::Or(branches) = self.logic.node(id) {
            return branches
                .iter()
                .map(|&branch| self.formula(branch))
                .collect::<Option<Vec<_>>>()
                .map(|all| all.concat());
        }
        // Between numbers, a comparison fails just where its opposite holds.
        let (is_negated, id) = if let Node::Not(inner) = *self.logic.node(id) { (true, inner) } else { (false, id) };
        let Node::Relation(Relation::Compare(comparison), a, b) = self.logic.node(id) else { return None };
        self.is_negated = is_negated;
        let comparison = if is_negated { comparison.opposite() } else { *comparison };
        let (comparison, own, other) = if self.is_known(b) { (comparison, a, b) } else { (comparison.swapped(), b, a) };
        if !self.is_known(other) {
            return None;
        }
        let mut side = |comparison: Comparison| {
            self.solve(own, Limit { comparison, operands: vec![(false, other.clone())], is_rough: false })
        };
        match comparison {
            Comparison::Equal => both(side(Comparison::AtMost), side(Comparison::AtLeast)),
            Comparison::Unequal => None,
            Comparison::Less | Comparison::AtMost | Comparison::Greater | Comparison::AtLeast => side(comparison),
        }
    }

    fn is_known(&self, expr: &Expr) -> bool {
        let mut is_known = !expr.reads_now();
        expr.each_var(&mut |var| is_known &= self.bound.contains(&var));
        is_known
    }

    /// Undoes the arithmetic around the variable, given that `expr` keeps the limit.
    fn solve(&mut self, expr: &Expr, limit: Limit) -> Option<Alternatives> {
        if *expr == Expr::Var(self.var) {
            return (limit.operands.len() <= MOST_OPERANDS).then(|| vec![vec![limit]]);
        }
        let Expr::Apply(function, args) = expr else { return None };
        if let Some(root) = squared(expr) {
            return self.size(root, limit.through(Function::Sqrt, None)?);
        }
        match (function, &args[..]) {
            // a + b <= c  =>  a <= c, if b is not negative
            (Function::Plus, [a, b]) if limit.is_upper() && is_size(a) && is_size(b) => {
                self.one_of(args, Limit { is_rough: true, ..limit })
            }
            (Function::Max, _) if limit.is_upper() => self.one_of(args, limit),
            (Function::Plus, [own, other] | [other, own]) if self.is_known(other) => {
                self.solve(own, limit.along_with(true, other))
            }
            (Function::Minus, [own, other]) if self.is_known(other) => self.solve(own, limit.along_with(false, other)),
            (Function::Minus, [other, own]) if self.is_known(other) => {
                self.solve(own, limit.along_with(true, other).negated())
            }
            (Function::Negative, [own]) => self.solve(own, limit.negated()),
            (Function::Abs, [own]) => self.size(own, limit),
            (Function::Sqrt, [own]) if limit.is_upper() && is_size(own) => {
                self.solve(own, limit.through(Function::Times, limit.operands.first().map(|(_, root)| root))?)
            }
            (Function::Times, [own, factor] | [factor, own]) if is_positive(factor) => {
                self.solve(own, limit.through(Function::Over, Some(factor))?)
            }
            (Function::Over, [own, divisor]) if is_positive(divisor) => {
                self.solve(own, limit.through(Function::Times, Some(divisor))?)
            }
            _ => None,
        }
    }

    /// For `abs(expr)`.
    fn size(&mut self, expr: &Expr, limit: Limit) -> Option<Alternatives> {
        let is_upper = limit.is_upper();
        let (below, above) = (self.solve(expr, limit.negated()), self.solve(expr, limit));
        if is_upper { both(below, above) } else { either(below, above) }
    }

    /// Each of `parts` keeps the limit, as long as all have values. A negated comparison holds where one has none.
    fn one_of(&mut self, parts: &[Expr], limit: Limit) -> Option<Alternatives> {
        let mut vars = Vars::new();
        parts.iter().for_each(|part| part.each_var(&mut |var| vars.extend([var])));
        let is_at_hand = |var: &Var| self.bound.contains(var) || self.others.contains(var);
        if self.is_negated && !(vars.iter().all(is_at_hand) && parts.iter().all(|part| has_value(part, 4))) {
            return None;
        }
        let found = parts.iter().find_map(|part| self.solve(part, limit.clone()))?;
        // Also where that is not needed, a text among them must be met, for the warning that it draws.
        self.numbers.extend(vars.into_iter().filter(|var| self.bound.contains(var) || self.others.contains(var)));
        Some(found)
    }
}

fn both(a: Option<Alternatives>, b: Option<Alternatives>) -> Option<Alternatives> {
    match (a, b) {
        (Some(a), Some(b)) if a.len() * b.len() <= 4 => {
            Some(a.iter().flat_map(|a| b.iter().map(move |b| [&a[..], b].concat())).collect())
        }
        (a, b) => a.or(b),
    }
}

fn either(a: Option<Alternatives>, b: Option<Alternatives>) -> Option<Alternatives> {
    Some([a?, b?].concat()).filter(|all| all.len() <= 4)
}

/// The `x` of `x * x` or `pow(x, 2)`.
fn squared(expr: &Expr) -> Option<&Expr> {
    let Expr::Apply(function, args) = expr else { return None };
    let [a, b] = &args[..] else { return None };
    let is_two = b.as_const().and_then(Term::as_number) == Some(Number::from(2i64));
    (*function == Function::Times && a == b || *function == Function::Power && is_two).then_some(a)
}

/// Whether it cannot be negative.
fn is_size(expr: &Expr) -> bool {
    squared(expr).is_some()
        || matches!(expr, Expr::Apply(Function::Abs, _))
        || matches!(expr, Expr::Apply(Function::Plus, args) if args.iter().all(is_size))
}

fn is_positive(expr: &Expr) -> bool {
    expr.as_const().and_then(Term::as_number).is_some_and(|number| number > Number::ZERO && number.parts().is_some())
}

/// Whether it has a value whenever its variables are ordinary numbers. With few products, none is too great.
fn has_value(expr: &Expr, factors: u32) -> bool {
    use Function::{Abs, Max, Min, Minus, Negative, Plus, Times};
    if let Some(root) = squared(expr) {
        return factors > 1 && has_value(root, factors / 2);
    }
    match expr {
        Expr::Var(_) => true,
        Expr::Const(term) => term.as_number().and_then(Number::parts).is_some(),
        Expr::Apply(Plus | Minus | Negative | Abs | Min | Max, args) => args.iter().all(|arg| has_value(arg, factors)),
        Expr::Apply(Times, args) => factors > 1 && args.iter().all(|arg| has_value(arg, factors / 2)),
        Expr::Apply(..) | Expr::Stamp(_) | Expr::OfText(..) | Expr::Compound(..) | Expr::List(_) => false,
    }
}
