//! Where a log may differ from the stories that a proof is about.

use super::claim::Claim;
use super::shape::{Env, Fact, Shape};
use crate::logic::Node;
use crate::spec::{Comparison, Expr, Relation, Spec, Universe};
use crate::term::{Term, log_number, truth_value};
use std::collections::BTreeSet;

/// Why a proof of the claim may not hold of a log, in a user's words.
pub(super) fn doubt(claim: &Claim, spec: &Spec) -> Option<&'static str> {
    let shares_stamps = spec
        .read_statements
        .iter()
        .any(|read| read.each_record == Some(true) && !read.by_position || read.format == Some("monpoly"));
    if claim.goals.is_empty() {
        None
    } else if shares_stamps && claim.reads_stamps() {
        Some("windows of time over points that share a stamp, as with `each_record` or MonPoly's logs")
    } else if Constants::of(claim).may_be_read_otherwise() {
        Some("a text that a log reads as a number or a truth value; write that value in its place")
    } else {
        None
    }
}

#[derive(Default)]
struct Constants {
    all: BTreeSet<Term>,
    /// Whether something is put in order with what need not be a number.
    orders_texts: bool,
}

impl Constants {
    fn of(claim: &Claim) -> Constants {
        let mut constants = Constants::default();
        let env = Env::new();
        for &id in &claim.formulas {
            let node = claim.logic.node(id);
            if let Node::Atom(atom) = node {
                constants.add_shape(&Fact::of(atom, &env).shape);
            } else if let Node::Match(value, pattern) = node {
                constants.add_expr(value);
                constants.add_shape(&Shape::of_pattern(pattern, &env));
            } else if let Node::Relation(relation @ (Relation::Compare(_) | Relation::In), a, b) = node {
                constants.add_expr(a);
                constants.add_expr(b);
                if let Relation::Compare(comparison) = relation {
                    constants.add_order(*comparison, a.as_const().or(b.as_const()));
                }
            } else if let Node::Member(_, Universe::Members(members)) = node {
                members.iter().for_each(|member| constants.add_shape(&Shape::of_term(member)));
            }
        }
        constants
    }

    fn add_shape(&mut self, shape: &Shape) {
        if let Shape::Test(comparison, limit) = shape {
            self.add_order(*comparison, Some(limit));
            self.add_shape(&Shape::of_term(limit));
        }
        self.all.extend(shape.as_const().cloned());
        shape.parts().into_iter().for_each(|part| self.add_shape(part));
    }

    fn add_expr(&mut self, expr: &Expr) {
        if let Some(term) = expr.as_const() {
            self.add_shape(&Shape::of_term(term));
        }
        expr.parts().iter().for_each(|part| self.add_expr(part));
    }

    fn add_order(&mut self, comparison: Comparison, limit: Option<&Term>) {
        self.orders_texts |= comparison.is_order() && limit.and_then(Term::as_number).is_none();
    }

    /// A proof takes `"7"` and `"True"` for texts, which equal no other constant and are no numbers.
    fn may_be_read_otherwise(&self) -> bool {
        let truth = |term: &Term| match term {
            Term::Bool(truth) => Some(*truth),
            Term::Text(text) => truth_value(text),
            Term::Number(_) | Term::List(_) | Term::Compound(..) => None,
        };
        self.all.iter().any(|term| {
            let Term::Text(text) = term else { return false };
            let has_twin = || self.all.iter().any(|other| other != term && truth(other) == truth(term));
            log_number(text).is_some() || truth(term).is_some() && (self.orders_texts || has_twin())
        })
    }
}
