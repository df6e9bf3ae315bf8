//! From first-order logic to temporal formulas without variables.
//!
//! An atom, a quantifier and whatever cannot be encoded each become an unknown, and *axioms* tie the unknowns together.
//!
//! **For a proof, every axiom is true at every point of every story**, once the fresh names are given suitable values.
//! An axiom that is left out can cost a proof, and never gives a false one. For a search, axioms also say that witnesses
//! come from the cast, and the checker has the last word on what is found.

mod axioms;
mod computed;
mod instances;
mod times;
mod values;
mod witnesses;

use super::budget::{Budget, Work};
use super::claim::{Claim, Placed};
use super::shape::{Env, Fact, Shape};
use super::temporal::{Prop, Temporal};
use crate::logic::{Id, Node, Source};
use crate::spec::{Comparison, Role, Universe};
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

const STEPS_PER_FORMULA: u64 = 40;
const COMPUTED: &str = "an aggregate or a computed value";

/// What a search may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage<'a> {
    pub cast: &'a [Shape],
    /// How many points a time variable runs over.
    pub points: i64,
}

/// What an unknown other than an atom stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Meaning {
    /// A form of formula, with the values of its free variables.
    Formula(usize, Vec<Option<Shape>>),
    Compare(Comparison, Shape, Shape),
    Member(Shape, Universe),
    /// The value is somewhere in the story.
    Occurs(Shape),
    /// The formula is true in the tail.
    InTheEnd(Prop),
}

/// An `exists` with the values of its free variables, and its unknown.
#[derive(Clone, Debug)]
struct Quantifier {
    id: Id,
    env: Env,
    prop: Prop,
}

/// Something that may have to be true, and then has a witness.
#[derive(Clone, Debug)]
enum Existential {
    Quantifier(Quantifier),
    Wildcard(Fact, Prop),
}

pub(super) struct Grounder<'a> {
    claim: &'a Claim,
    /// `None` for a proof.
    stage: Option<Stage<'a>>,
    budget: &'a Budget,
    pub temporal: Temporal,
    pub axioms: Vec<Prop>,
    /// What could not be encoded, in a user's words.
    pub unsupported: IndexSet<&'static str>,
    done: HashMap<(Id, Env, bool), Prop>,
    unknowns: IndexMap<Meaning, Prop>,
    /// The form of each aggregate, with the values that it takes from outside.
    computed: IndexSet<(Vec<Node>, Vec<Option<Shape>>)>,
    facts: IndexMap<Fact, Prop>,
    /// The facts that something may need to be true. If there is a story, there is one in which all others are false.
    possible: IndexSet<Fact>,
    /// The same for quantifiers: the form of each, and the values of its free variables.
    possible_quantifiers: IndexSet<(usize, Vec<Option<Shape>>)>,
    /// The quantifiers that may have to be false, and so need instances.
    universals: Vec<Quantifier>,
    instances: HashSet<(usize, Env)>,
    existentials: Vec<Existential>,
    /// The fresh names and points.
    fresh: Vec<Shape>,
    /// In a proof about `last`: true from a point on which nothing changes any more.
    tail: Option<Prop>,
}

impl<'a> Grounder<'a> {
    pub fn new(claim: &'a Claim, stage: Option<Stage<'a>>, budget: &'a Budget) -> Grounder<'a> {
        Grounder {
            claim,
            stage,
            budget,
            temporal: Temporal::new(),
            axioms: Vec::new(),
            unsupported: IndexSet::new(),
            done: HashMap::default(),
            unknowns: IndexMap::new(),
            computed: IndexSet::new(),
            facts: IndexMap::new(),
            possible: IndexSet::new(),
            possible_quantifiers: IndexSet::new(),
            universals: Vec::new(),
            instances: HashSet::default(),
            existentials: Vec::new(),
            fresh: Vec::new(),
            tail: None,
        }
    }

    /// For each premise, the position of its child and a formula that is true at every point.
    pub fn premises(&mut self) -> Work<Vec<(usize, Prop)>> {
        let mut premises = Vec::new();
        for &(child, placed) in &self.claim.premises {
            let is_read_once = !self.claim.logic.reads_now(placed.formula);
            let (points, body) = self.placed(placed, is_read_once)?;
            premises.push((child, self.temporal.implies(points, body)));
        }
        Ok(premises)
    }

    /// A formula that is true at some point.
    pub fn goal(&mut self, goal: Placed) -> Work<Prop> {
        let (points, body) = self.placed(goal, true)?;
        let parts = [vec![points], self.temporal.conjuncts(body)].concat();
        Ok(self.temporal.and(parts))
    }

    /// The facts that a story may need, and their unknowns.
    pub fn possible(&self) -> impl Iterator<Item = (&Fact, Prop)> {
        self.possible.iter().map(|fact| (fact, self.facts[fact]))
    }

    /// `is_wanted` says whether the formula stands where it may have to be true, or where it may have to be false.
    fn formula(&mut self, id: Id, env: &Env, is_wanted: bool) -> Work<Prop> {
        self.budget.spend(STEPS_PER_FORMULA)?;
        let free = self.claim.logic.free(id);
        let env: Env =
            env.iter().filter(|(var, _)| free.contains(var)).map(|(var, value)| (*var, value.clone())).collect();
        let key = (id, env, is_wanted);
        if let Some(&known) = self.done.get(&key) {
            return Ok(known);
        }
        let prop = self.encode(id, &key.1, is_wanted)?.unwrap_or_else(|what| {
            self.unsupported.insert(what);
            self.unknown_for(id, &key.1)
        });
        self.done.insert(key, prop);
        Ok(prop)
    }

    /// The inner error names what cannot be encoded.
    fn encode(&mut self, id: Id, env: &Env, is_wanted: bool) -> Work<Result<Prop, &'static str>> {
        let node = self.claim.logic.node(id);
        // A computed value is that of the point at which it was bound, so it must not be carried to another.
        let stays_here = matches!(node, Node::Not(_) | Node::And(_) | Node::Or(_) | Node::With(..));
        if !stays_here && env.values().any(Shape::is_computed) {
            return Ok(self.computed_bound(node, env).ok_or(COMPUTED));
        }
        let mut all =
            |parts: &[Id]| parts.iter().map(|&part| self.formula(part, env, is_wanted)).collect::<Work<Vec<_>>>();
        Ok(match node {
            Node::Bool(truth) => Ok(Prop::constant(*truth)),
            Node::Atom(atom) if atom.vars().iter().any(|var| var.role != Role::Data) => Err("a time inside an atom"),
            Node::Atom(atom) => Ok(self.fact(Fact::of(atom, env), is_wanted)),
            Node::Not(body) => Ok(!self.formula(*body, env, !is_wanted)?),
            Node::And(parts) => {
                let parts = all(parts)?;
                Ok(self.temporal.and(parts))
            }
            Node::Or(parts) => {
                let parts = all(parts)?;
                Ok(self.temporal.or(parts))
            }
            Node::Reach(window, body) => {
                let body = self.formula(*body, env, is_wanted)?;
                Ok(self.reach(*window, body))
            }
            Node::Until(window, hold, goal) => {
                let sides = all(&[*hold, *goal])?;
                Ok(self.until(*window, sides[0], sides[1]))
            }
            Node::At(moment, body) => {
                let grounded = self.formula(*body, env, is_wanted)?;
                self.at(*moment, *body, grounded, env)
            }
            Node::Order(..) => self.between_points(node, env),
            Node::Relation(relation, a, b) => match Shape::of_expr(a, env).zip(Shape::of_expr(b, env)) {
                Some((a, b)) => self.relation(*relation, &a, &b),
                None => self.between_points(node, env),
            },
            Node::Match(value, pattern) => Shape::of_expr(value, env)
                .and_then(|value| self.matches(&Shape::of_pattern(pattern, env), &value))
                .ok_or("a pattern on a value"),
            Node::Member(var, universe) => self.member(&env[var], universe, env),
            Node::Exists(vars, _) if vars.iter().all(|var| matches!(var.role, Role::Data | Role::Time)) => {
                let quantifier = Quantifier { id, env: env.clone(), prop: self.unknown_for(id, env) };
                let prop = quantifier.prop;
                if is_wanted {
                    self.possible_quantifiers.insert(self.form_with_values(id, env));
                    self.existentials.push(Existential::Quantifier(quantifier));
                } else {
                    self.universals.push(quantifier);
                }
                Ok(prop)
            }
            Node::With(var, Source::Aggregate(aggregate), body) => {
                Ok(self.with_computed((*var, aggregate, *body), env, is_wanted)?)
            }
            Node::With(_, Source::Rate(_), _) => Err("a rate"),
            Node::Exists(..) | Node::In(..) | Node::Across(..) => Err("other traces"),
            Node::Landmark(_) => Err("intervals or whole times"),
            Node::Overrun(_) => Err("the end of the trace"),
            Node::Call(_) => Err("a recursive definition"),
        })
    }

    fn form_with_values(&self, id: Id, env: &Env) -> (usize, Vec<Option<Shape>>) {
        let (form, free) = self.claim.form(id);
        (form, free.iter().map(|var| env.get(var).cloned()).collect())
    }

    fn unknown_for(&mut self, id: Id, env: &Env) -> Prop {
        let (form, values) = self.form_with_values(id, env);
        let meaning = Meaning::Formula(form, values);
        self.unknown_that(meaning, self.claim.logic.reads_now(id) || env.values().any(Shape::varies))
    }

    /// For what is the same at every point.
    fn unknown(&mut self, meaning: Meaning) -> Prop {
        self.unknown_that(meaning, false)
    }

    fn unknown_that(&mut self, meaning: Meaning, varies: bool) -> Prop {
        *self.unknowns.entry(meaning).or_insert_with(|| self.temporal.unknown(varies))
    }

    fn fact(&mut self, fact: Fact, is_wanted: bool) -> Prop {
        if fact.shape.is_bare() && self.facts.contains_key(&Fact { truth: !fact.truth, ..fact.clone() }) {
            self.unsupported.insert("that `~p` excludes a bare `p`, which a record `p(...)` makes true as well");
        }
        let prop = *self.facts.entry(fact.clone()).or_insert_with(|| self.temporal.unknown(true));
        if is_wanted && self.possible.insert(fact.clone()) && fact.shape.has_wildcard() {
            self.existentials.push(Existential::Wildcard(fact, prop));
        }
        prop
    }

    fn add_implication(&mut self, conditions: &[Prop], consequence: Prop) {
        let mut parts: Vec<Prop> = conditions.iter().flat_map(|&part| self.temporal.conjuncts(part)).collect();
        parts.push(!consequence);
        let axiom = !self.temporal.and(parts);
        self.axioms.extend((axiom != Prop::TRUE).then_some(axiom));
    }
}
