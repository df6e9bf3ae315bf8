//! Writes out actions, inferences and a goal for every value of their variables.

use super::problem::{Condition, Operator, Problem};
use crate::error::Code;
use crate::spec::{
    Arguments, Atom, Binder, Comparison, Effect, Expr, Formula, Kind, Pattern, Relation, Request, Schema, Universe, Var,
};
use crate::syntax::{Fault, Span};
use crate::term::Term;
use indexmap::IndexSet;
use std::collections::{HashMap, HashSet};

/// The most bindings of variables that one problem may take.
const MAX_BINDINGS: usize = 2_000_000;

type Grounded<T> = Result<T, Fault>;

struct Grounder<'a> {
    facts: &'a HashSet<Term>,
    /// The names of the atoms that something sets. All others are read from the facts at once.
    changing: HashSet<&'a str>,
    values: HashMap<Var, Term>,
    atoms: IndexSet<Term>,
    bindings: usize,
}

/// The problem that `planner` has when it takes `facts` to be true. `values` are those of the request's variables.
pub(crate) fn ground(
    schemas: &[&Schema],
    request: &Request,
    planner: &Term,
    values: HashMap<Var, Term>,
    facts: &HashSet<Term>,
) -> Grounded<Problem> {
    let known = || schemas.iter().filter(|schema| request.social || schema.deed.is_some());
    let changing = known().flat_map(|schema| set_by(schema)).collect();
    let mut grounder = Grounder { facts, changing, values, atoms: IndexSet::new(), bindings: 0 };
    let goal = grounder.condition(&request.goal, true)?;
    let mut operators = Vec::new();
    for schema in known() {
        let found = grounder.each(&schema.binders, &mut |this| this.operator(schema, planner, request.social))?;
        operators.extend(found.into_iter().flatten());
    }
    let start = grounder.atoms.iter().map(|atom| facts.contains(atom)).collect();
    Ok(Problem { atoms: grounder.atoms.into_iter().collect(), start, operators, goal })
}

/// Refuses inferences whose result would depend on their order.
pub(crate) fn check_inferences(schemas: &[&Schema]) -> Grounded<()> {
    let inferences = || schemas.iter().filter(|schema| schema.deed.is_none());
    let inferred: HashSet<&str> = inferences().flat_map(|schema| set_by(schema)).collect();
    for schema in inferences() {
        if schema.effect.atoms().iter().any(|(_, truth)| !truth) {
            return Err(
                Fault::new(Code::Model, schema.span, "an inference can only make atoms true").hint("use an `action`")
            );
        }
        refuse_negated(&schema.condition, false, &inferred)?;
    }
    Ok(())
}

fn refuse_negated(formula: &Formula, negated: bool, inferred: &HashSet<&str>) -> Grounded<()> {
    let inner = |part: &Formula, negated: bool| refuse_negated(part, negated, inferred);
    match &*formula.kind {
        Kind::Atom(Atom { name: Some(name), .. }) if negated && inferred.contains(name.as_str()) => {
            Err(Fault::new(Code::Model, formula.span, "an inference cannot rest on the absence of an inferred atom"))
        }
        Kind::Not(body) => inner(body, !negated),
        Kind::Implies(a, b) => inner(a, !negated).and_then(|()| inner(b, negated)),
        Kind::Iff(a, b) => inner(a, true).and_then(|()| inner(b, true)),
        Kind::Bool(_)
        | Kind::Atom(_)
        | Kind::Relation(..)
        | Kind::Order(..)
        | Kind::Match(..)
        | Kind::Member(..)
        | Kind::And(_)
        | Kind::Or(_)
        | Kind::Sometime(..)
        | Kind::Throughout(..)
        | Kind::Until(..)
        | Kind::At(..)
        | Kind::In(..)
        | Kind::Across(..)
        | Kind::Landmark(_)
        | Kind::Call(_)
        | Kind::Forall(..)
        | Kind::Exists(..)
        | Kind::With(..)
        | Kind::Verdict(..) => formula.children().into_iter().try_for_each(|child| inner(child, negated)),
    }
}

fn set_by(schema: &Schema) -> impl Iterator<Item = &str> {
    schema.effect.atoms().into_iter().filter_map(|(atom, _)| match atom {
        Expr::Compound(name, _) | Expr::Const(Term::Compound(name, _) | Term::Text(name)) => Some(name.as_str()),
        Expr::Const(_) | Expr::Var(_) | Expr::Stamp(_) | Expr::List(_) | Expr::Apply(..) | Expr::OfText(..) => None,
    })
}

fn unplannable(span: Span) -> Fault {
    Fault::new(Code::Model, span, "a planner cannot work with this")
        .hint("it takes atoms without `_`, `~` or field names, comparisons, connectives, and variables of listed sorts")
}

impl Grounder<'_> {
    /// What `make` gives for each binding.
    fn each<T>(&mut self, binders: &[Binder], make: &mut dyn FnMut(&mut Self) -> Grounded<T>) -> Grounded<Vec<T>> {
        let Some((binder, rest)) = binders.split_first() else { return Ok(vec![make(self)?]) };
        let Some(Kind::Member(_, universe)) = binder.sort.as_ref().map(|sort| &*sort.kind) else {
            return Err(unplannable(binder.span));
        };
        let mut made = Vec::new();
        for member in self.members(universe, binder.span)? {
            self.bindings += 1;
            if self.bindings > MAX_BINDINGS {
                return Err(Fault::new(
                    Code::Limit,
                    binder.span,
                    format!("planning takes more than {MAX_BINDINGS} bindings"),
                ));
            }
            self.values.insert(binder.var, member);
            made.extend(self.each(rest, make)?);
        }
        Ok(made)
    }

    fn members(&self, universe: &Universe, span: Span) -> Grounded<Vec<Term>> {
        let whole = |end: &Expr| {
            self.term(end, span)?.as_number().and_then(|end| end.to_i64()).ok_or_else(|| unplannable(span))
        };
        match universe {
            Universe::Members(members) => Ok(members.to_vec()),
            Universe::Range(low, high) => {
                Ok((whole(low)?..=whole(high)?).take(MAX_BINDINGS + 1).map(|n| Term::Number(n.into())).collect())
            }
            Universe::Traces | Universe::Numbers { .. } => Err(unplannable(span)),
        }
    }

    fn term(&self, expr: &Expr, span: Span) -> Grounded<Term> {
        let filled = expr.map_leaves(&mut |leaf| {
            if let Expr::Var(var) = leaf
                && let Some(value) = self.values.get(var)
            {
                Expr::Const(value.clone())
            } else {
                leaf.clone()
            }
        });
        if let Expr::Const(term) = filled {
            Ok(term)
        } else {
            Err(Fault::new(Code::Model, span, "this has no value in a plan"))
        }
    }

    fn matched(&self, pattern: &Pattern) -> Option<Term> {
        match pattern {
            Pattern::Const(term) => Some(term.clone()),
            Pattern::Var(var) => self.values.get(var).cloned(),
            Pattern::List(items) => items.iter().map(|item| self.matched(item)).collect::<Option<_>>().map(Term::List),
            Pattern::Compound(name, args) => self.applied(name, args),
            Pattern::Any | Pattern::Test(..) => None,
        }
    }

    fn applied(&self, name: &str, args: &Arguments) -> Option<Term> {
        let Arguments::Positional(args) = args else { return None };
        let args: Vec<Term> = args.iter().map(|arg| self.matched(arg)).collect::<Option<_>>()?;
        Some(if args.is_empty() { Term::text(name) } else { Term::Compound(name.into(), args) })
    }

    /// The condition under which the formula has the given truth value.
    fn condition(&mut self, formula: &Formula, truth: bool) -> Grounded<Condition> {
        let span = formula.span;
        let constant = |is: bool| Condition::constant(is == truth);
        Ok(match &*formula.kind {
            Kind::Bool(is) => constant(*is),
            Kind::Atom(Atom { name: Some(name), args, truth: true }) => {
                let atom = self.applied(name, args).ok_or_else(|| unplannable(span))?;
                if self.changing.contains(name.as_str()) {
                    Condition::Is(self.atoms.insert_full(atom).0, truth)
                } else {
                    constant(self.facts.contains(&atom))
                }
            }
            Kind::Relation(Relation::Compare(comparison), a, b) => {
                constant(compare(*comparison, &self.term(a, span)?, &self.term(b, span)?))
            }
            Kind::Member(var, universe) => {
                constant(self.members(universe, span)?.contains(&self.term(&Expr::Var(*var), span)?))
            }
            Kind::Not(body) => self.condition(body, !truth)?,
            Kind::And(parts) => self.joined(truth, parts.iter().map(|part| (part, truth)))?,
            Kind::Or(parts) => self.joined(!truth, parts.iter().map(|part| (part, truth)))?,
            Kind::Implies(a, b) => self.joined(!truth, [(a, !truth), (b, truth)])?,
            Kind::Iff(a, b) => Condition::join(
                false,
                vec![self.joined(true, [(a, true), (b, truth)])?, self.joined(true, [(a, false), (b, !truth)])?],
            ),
            // So `pos(X - 1)` and `X in Sort` are written out.
            Kind::Exists(binders, body) if binders.iter().any(|binder| binder.sort.is_none()) => {
                let (var, value) = equated(binders, body).ok_or_else(|| unplannable(binders[0].span))?;
                self.values.insert(var, self.term(value, span)?);
                self.condition(body, truth)?
            }
            Kind::Forall(binders, body) | Kind::Exists(binders, body) => {
                let all = matches!(*formula.kind, Kind::Forall(..)) == truth;
                Condition::join(all, self.each(binders, &mut |this| this.condition(body, truth))?)
            }
            Kind::Atom(_)
            | Kind::Relation(Relation::In | Relation::Contains | Relation::Matches, ..)
            | Kind::Order(..)
            | Kind::Match(..)
            | Kind::Sometime(..)
            | Kind::Throughout(..)
            | Kind::Until(..)
            | Kind::At(..)
            | Kind::In(..)
            | Kind::Across(..)
            | Kind::Landmark(_)
            | Kind::Call(_)
            | Kind::With(..)
            | Kind::Verdict(..) => return Err(unplannable(span)),
        })
    }

    /// Stops at the first part that settles the whole.
    fn joined<'f>(&mut self, all: bool, parts: impl IntoIterator<Item = (&'f Formula, bool)>) -> Grounded<Condition> {
        let mut conditions = Vec::new();
        for (part, truth) in parts {
            conditions.push(self.condition(part, truth)?);
            if conditions.last() == Some(&Condition::constant(!all)) {
                break;
            }
        }
        Ok(Condition::join(all, conditions))
    }

    fn effects(&mut self, effect: &Effect, span: Span) -> Grounded<Vec<(usize, bool)>> {
        Ok(match effect {
            Effect::Set { atom, truth, span } => {
                let atom = self.term(atom, *span)?;
                vec![(self.atoms.insert_full(atom).0, *truth)]
            }
            Effect::All(parts) => {
                parts.iter().map(|part| self.effects(part, span)).collect::<Grounded<Vec<_>>>()?.concat()
            }
            Effect::Over { binders, condition, one: false, effect } => {
                let chosen = &mut |this: &mut Self| {
                    let applies = this.condition(condition, true)? == Condition::constant(true);
                    if applies { this.effects(effect, span) } else { Ok(Vec::new()) }
                };
                self.each(binders, chosen)?.concat()
            }
            Effect::Over { one: true, .. } | Effect::Chance(..) | Effect::Plan(_) => {
                return Err(Fault::new(
                    Code::Model,
                    span,
                    "a planner needs effects that are certain, and no more than arithmetic in them",
                ));
            }
        })
    }

    /// `None` if it cannot enter this planner's plans.
    fn operator(&mut self, schema: &Schema, planner: &Term, social: bool) -> Grounded<Option<Operator>> {
        let deed = schema.deed.as_ref().map(|deed| self.term(deed, schema.span)).transpose()?;
        let is_foreign = deed.as_ref().is_some_and(|deed| deed.parts().first() != Some(planner));
        // The action of another can enter only a social plan, and only where its performer has a motive.
        let motive = match &schema.motive {
            _ if !is_foreign => None,
            Some(motive) if social => Some(motive),
            _ => return Ok(None),
        };
        let condition = self.joined(true, [&schema.condition].into_iter().chain(motive).map(|part| (part, true)))?;
        if condition == Condition::constant(false) {
            return Ok(None);
        }
        let mut effects = self.effects(&schema.effect, schema.span)?;
        effects.sort_by_key(|&(_, truth)| truth);
        Ok(Some(Operator { deed, foreign: is_foreign, condition, effects }))
    }
}

/// The variable and the value of `exists X. X = value & ...`.
fn equated<'f>(binders: &[Binder], body: &'f Formula) -> Option<(Var, &'f Expr)> {
    let ([binder], Kind::And(parts)) = (binders, &*body.kind) else { return None };
    parts.iter().find_map(|part| {
        let Kind::Relation(Relation::Compare(Comparison::Equal), own, value) = &*part.kind else { return None };
        (*own == Expr::Var(binder.var)).then_some((binder.var, value))
    })
}

fn compare(comparison: Comparison, a: &Term, b: &Term) -> bool {
    let ordered = matches!((a, b), (Term::Number(_), Term::Number(_)) | (Term::Text(_), Term::Text(_)));
    (ordered || !comparison.is_order()) && comparison.accepts(a.cmp(b))
}
