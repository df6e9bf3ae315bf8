//! The values that a search may put in a story.

use super::claim::Claim;
use super::shape::{Env, Fact, Shape};
use crate::logic::Node;
use crate::spec::{Expr, Universe};
use crate::term::{Number, Term};
use indexmap::IndexSet;
use std::collections::BTreeSet;

const NAMES: [&str; 6] = ["ann", "bob", "cy", "dee", "eve", "fay"];

/// The values that a claim mentions.
#[derive(Debug, Default)]
pub(super) struct Mentioned {
    constants: IndexSet<Shape>,
    /// The numbers that something is compared with.
    limits: BTreeSet<Number>,
    /// Whether it has a variable or a wildcard.
    pub needs_cast: bool,
}

impl Mentioned {
    pub fn of(claim: &Claim) -> Mentioned {
        let mut mentioned = Mentioned::default();
        let env = Env::new();
        for &id in &claim.formulas {
            let node = claim.logic.node(id);
            mentioned.needs_cast |= matches!(node, Node::Exists(..));
            if let Node::Atom(atom) = node {
                Fact::of(atom, &env).shape.parts().into_iter().for_each(|part| mentioned.add(part));
            } else if let Node::Relation(_, a, b) = node {
                for side in [a, b] {
                    mentioned.limits.extend(Shape::of_expr(side, &env).and_then(|side| side.as_const()?.as_number()));
                    mentioned.add_values(side);
                }
            } else if let Node::Match(value, pattern) = node {
                mentioned.add_values(value);
                mentioned.add(&Shape::of_pattern(pattern, &env));
            } else if let Node::Member(_, Universe::Members(members)) = node {
                mentioned.constants.extend(members.iter().map(Shape::of_term));
            }
        }
        mentioned
    }

    /// The expression's value, or else those of its parts that have no variable, as `a` in `f(X, a)`.
    fn add_values(&mut self, expr: &Expr) {
        match Shape::of_expr(expr, &Env::new()) {
            Some(value) => self.add(&value),
            None => expr.parts().iter().for_each(|part| self.add_values(part)),
        }
    }

    fn add(&mut self, shape: &Shape) {
        self.needs_cast |= matches!(shape, Shape::Any | Shape::Test(..));
        if let Shape::Test(_, limit) = shape {
            self.limits.extend(limit.as_number());
        } else if shape.is_value() {
            self.constants.insert(shape.clone());
        }
        shape.parts().into_iter().for_each(|part| self.add(part));
    }

    pub fn has_constants(&self) -> bool {
        !self.constants.is_empty()
    }

    /// So many names that the claim does not mention, and a number at, below and above each limit.
    pub fn cast(&self, names: usize, with_constants: bool) -> Vec<Shape> {
        let numbered = (NAMES.len() + 1..).map(|number| format!("name{number}"));
        let all_names = NAMES.into_iter().map(String::from).chain(numbered).map(|name| Shape::Const(Term::Text(name)));
        let mut cast: IndexSet<Shape> = all_names.filter(|name| !self.constants.contains(name)).take(names).collect();
        cast.extend(self.numbers().into_iter().map(|number| Shape::Const(Term::Number(number))));
        if with_constants {
            cast.extend(self.constants.iter().cloned());
        }
        cast.into_iter().collect()
    }

    fn numbers(&self) -> BTreeSet<Number> {
        let one = Number::from(1_i64);
        let mut numbers = self.limits.clone();
        numbers.extend(self.limits.first().and_then(|least| least.minus(one)));
        numbers.extend(self.limits.last().and_then(|most| most.plus(one)));
        for (&low, &high) in self.limits.iter().zip(self.limits.iter().skip(1)) {
            let halfway = || low.plus(high)?.over(Number::from(2_i64));
            numbers.extend(low.plus(one).filter(|next| *next < high).or_else(halfway));
        }
        numbers
    }
}
