//! Instances of the quantifiers that may have to be false, by chaining forwards from the facts that may have to be true.

use super::values::members;
use super::{Grounder, Meaning, Quantifier};
use crate::logic::{Id, Node};
use crate::prove::budget::Work;
use crate::prove::shape::{Env, Fact, Shape};
use crate::prove::temporal::Prop;
use crate::spec::{Comparison, Expr, Relation, Role, Universe, Var};
use indexmap::IndexSet;

/// Rules can build values without end. Chaining stops at these limits.
const MOST_ROUNDS: usize = 40;
const LARGEST_VALUE: usize = 40;
const STEPS_PER_BINDING: u64 = 10;

/// Where the values of variables come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sources {
    SortsAndEquations,
    FactsToo,
}

impl Grounder<'_> {
    /// Adds instances until they bring nothing new. In a search, it adds the witnesses too.
    pub fn saturate(&mut self) -> Work<()> {
        for _ in 0..MOST_ROUNDS {
            let before = (self.axioms.len(), self.instances.len());
            self.cast_witnesses()?;
            for index in 0..self.universals.len() {
                self.instantiate(index)?;
            }
            if before == (self.axioms.len(), self.instances.len()) {
                break;
            }
        }
        Ok(())
    }

    /// `F(a) => exists X. F(X)`, if `a` is among the values of `X`.
    fn instantiate(&mut self, index: usize) -> Work<()> {
        let Quantifier { id, env, prop } = self.universals[index].clone();
        let Node::Exists(vars, body) = self.claim.logic.node(id) else { return Ok(()) };
        let partial = self.bindings(*body, true, env.clone(), Sources::FactsToo)?;
        let mut values = IndexSet::new();
        if partial.iter().any(|binding| vars.iter().any(|var| !binding.contains_key(var))) {
            values.extend(self.fresh.iter().filter(|fresh| matches!(fresh, Shape::Fresh(_))).cloned());
            values.extend(self.possible.iter().flat_map(|fact| fact.shape.values_inside()).cloned());
        }
        let values: Vec<Shape> = values.into_iter().collect();
        let unrestricted = self.unrestricted(vars, *body, &env);
        for binding in self.completed(partial, vars, &values)? {
            if binding.values().any(|value| value.size() > LARGEST_VALUE)
                || !self.instances.insert((index, binding.clone()))
            {
                continue;
            }
            let mut conditions: Vec<Prop> =
                unrestricted.iter().map(|var| self.unknown(Meaning::Occurs(binding[var].clone()))).collect();
            conditions.push(self.formula(*body, &binding, false)?);
            self.add_implication(&conditions, prop);
        }
        Ok(())
    }

    /// Each binding, with each of the values or points for the variables that it lacks.
    pub(super) fn completed(&mut self, mut bindings: Vec<Env>, vars: &[Var], values: &[Shape]) -> Work<Vec<Env>> {
        for var in vars {
            let choices = if var.role == Role::Time { self.points()? } else { values.to_vec() };
            let mut longer = Vec::new();
            for binding in bindings {
                if binding.contains_key(var) {
                    longer.push(binding);
                    continue;
                }
                for choice in &choices {
                    self.budget.spend(STEPS_PER_BINDING * (binding.len() as u64 + 1))?;
                    longer.push(binding.clone().into_iter().chain([(*var, choice.clone())]).collect());
                }
            }
            bindings = longer;
        }
        Ok(bindings)
    }

    fn points(&mut self) -> Work<Vec<Shape>> {
        let count = self.stage.map_or(1, |stage| stage.points);
        self.budget.spend(STEPS_PER_BINDING * count.unsigned_abs())?;
        let first = self.temporal.first();
        let mut points: Vec<Shape> = (0..count).map(|point| Shape::Point(self.temporal.shift(-point, first))).collect();
        points.extend(self.fresh.iter().filter(|fresh| matches!(fresh, Shape::Point(_))).cloned());
        Ok(points)
    }

    /// The extensions of `env` with which the formula may have this truth. Variables that it does not restrict stay open.
    pub(super) fn bindings(&self, id: Id, truth: bool, env: Env, sources: Sources) -> Work<Vec<Env>> {
        self.budget.spend(STEPS_PER_BINDING)?;
        let logic = &self.claim.logic;
        let with = |var: Var, values: Vec<Shape>| -> Vec<Env> {
            values.into_iter().map(|value| env.clone().into_iter().chain([(var, value)]).collect()).collect()
        };
        Ok(match (logic.node(id), truth) {
            (Node::Atom(atom), true) if sources == Sources::FactsToo => {
                let Fact { shape, truth } = Fact::of(atom, &env);
                self.budget.spend(self.possible.len() as u64)?;
                let mut found = IndexSet::new();
                for fact in self.possible.iter().filter(|fact| fact.truth == truth) {
                    let mut new = Env::new();
                    if shape.bind(&fact.shape, &mut new) {
                        new.extend(env.clone());
                        found.insert(new);
                    }
                }
                found.into_iter().collect()
            }
            (Node::And(parts), true) | (Node::Or(parts), false) => {
                // Sorts and equations come last, when they have the least left to choose.
                let mut parts = parts.clone();
                parts.sort_by_key(|&part| {
                    matches!(logic.node(part), Node::Member(..) | Node::Relation(..) | Node::Match(..))
                });
                let mut found = vec![env];
                for part in parts {
                    let each = found.into_iter().map(|env| self.bindings(part, truth, env, sources));
                    found = each.collect::<Work<Vec<_>>>()?.concat();
                }
                found
            }
            (Node::Or(parts), true) | (Node::And(parts), false) => {
                let mut found = IndexSet::new();
                for &part in parts {
                    found.extend(self.bindings(part, truth, env.clone(), sources)?);
                }
                found.into_iter().collect()
            }
            (Node::Not(body), _) => self.bindings(*body, !truth, env, sources)?,
            (Node::Reach(window, body), false) if window.holds_own_point() => {
                self.bindings(*body, false, env, sources)?
            }
            (Node::Reach(_, body) | Node::Until(_, _, body), true) | (Node::At(_, body), _) => {
                self.bindings(*body, truth, env, sources)?
            }
            (Node::Exists(vars, body), true) => {
                let mut found = if sources == Sources::FactsToo { self.like_quantifiers(id, &env)? } else { vec![] };
                found.extend(self.bindings(*body, true, env, sources)?);
                found.iter_mut().for_each(|binding| binding.retain(|var, _| !vars.contains(var)));
                found.into_iter().collect::<IndexSet<Env>>().into_iter().collect()
            }
            (Node::Member(var, universe), true) if !env.contains_key(var) => match members(universe, &env) {
                Some(members) => {
                    let names = self.fresh.iter().filter(|fresh| matches!(fresh, Shape::Fresh(_))).cloned();
                    with(*var, members.into_iter().chain(names).collect())
                }
                None => vec![env],
            },
            (Node::Relation(relation, a, b), true) => match equation(*relation, a, b, &env) {
                Some((var, values)) => with(var, values),
                None => vec![env],
            },
            (Node::Match(value, pattern), true) => {
                let mut extended = env.clone();
                let value = Shape::of_expr(value, &env);
                let is_bound = value.is_some_and(|value| Shape::of_pattern(pattern, &env).bind(&value, &mut extended));
                vec![if is_bound { extended } else { env }]
            }
            _ => vec![env],
        })
    }

    /// The extensions of `env` with which the quantifier is one that may have to be true.
    fn like_quantifiers(&self, id: Id, env: &Env) -> Work<Vec<Env>> {
        self.budget.spend(self.possible_quantifiers.len() as u64)?;
        let (form, free) = self.claim.form(id);
        let extended = |values: &[Option<Shape>]| {
            let mut env = env.clone();
            let mut known = free.iter().zip(values).filter_map(|(var, value)| Some((*var, value.as_ref()?)));
            known.all(|(var, value)| env.entry(var).or_insert_with(|| value.clone()) == value).then_some(env)
        };
        let alike = self.possible_quantifiers.iter().filter(|(other, _)| *other == form);
        Ok(alike.filter_map(|(_, values)| extended(values)).collect())
    }

    /// The variables for which the body could be true of a value that is neither in the story nor given by the body.
    pub(super) fn unrestricted(&self, vars: &[Var], body: Id, env: &Env) -> Vec<Var> {
        vars.iter().copied().filter(|&var| var.role == Role::Data && !self.restricts(body, true, var, env)).collect()
    }

    fn restricts(&self, id: Id, truth: bool, var: Var, env: &Env) -> bool {
        let inner = |part: &Id| self.restricts(*part, truth, var, env);
        match (self.claim.logic.node(id), truth) {
            _ if !self.claim.logic.free(id).contains(&var) => false,
            (Node::Atom(_), true) => true,
            (Node::Member(member, Universe::Members(_) | Universe::Range(..)), true) => *member == var,
            (Node::Relation(relation, a, b), true) => {
                equation(*relation, a, b, env).is_some_and(|(given, _)| given == var)
            }
            (Node::And(parts), true) | (Node::Or(parts), false) => parts.iter().any(inner),
            (Node::Or(parts), true) | (Node::And(parts), false) => parts.iter().all(inner),
            (Node::Not(body), _) => self.restricts(*body, !truth, var, env),
            (Node::Reach(window, body), false) => window.holds_own_point() && inner(body),
            (Node::Reach(_, body) | Node::Until(_, _, body) | Node::Exists(_, body), true) | (Node::At(_, body), _) => {
                inner(body)
            }
            _ => false,
        }
    }
}

/// The variable that `X = a` or `X in [a, b]` gives its values, and those.
fn equation(relation: Relation, a: &Expr, b: &Expr, env: &Env) -> Option<(Var, Vec<Shape>)> {
    let open =
        |side: &Expr| if let Expr::Var(var) = side { Some(*var).filter(|var| !env.contains_key(var)) } else { None };
    if relation == Relation::Compare(Comparison::Equal) {
        return [(a, b), (b, a)]
            .into_iter()
            .find_map(|(var, value)| Some((open(var)?, vec![Shape::of_expr(value, env)?])));
    }
    let (Relation::In, Shape::Tuple(None, items)) = (relation, Shape::of_expr(b, env)?) else { return None };
    Some((open(a)?, items))
}
