//! From the core language, with its three truth values, to two-valued logic.
//!
//! Each formula has two readings: where it is surely true, and where it is possibly true. Where the end of the
//! trace cannot matter they are the same node, and nothing is evaluated twice.

use super::node::{Aggregate, Call, Id, Node, Source};
use super::store::{Definitions, Logic};
use crate::optimisation::Optimisation;
use crate::spec::{
    self, AggregateOp, Binder, Circle, Comparison, Expr, Formula, Kind, Moment, Part, Pattern, Property, Question,
    Role, Universe, Var,
};
use crate::term::Term;
use crate::time::Window;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reading {
    Surely,
    Possibly,
    /// The trace is the whole story, and nothing is open.
    Complete,
}

impl Reading {
    /// The reading under a negation.
    pub fn flipped(self) -> Reading {
        match self {
            Reading::Surely => Reading::Possibly,
            Reading::Possibly => Reading::Surely,
            Reading::Complete => Reading::Complete,
        }
    }
}

/// A value that is put in the place of a variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Given {
    Term(Term),
    Point(u64),
}

pub(crate) struct Translator<'a> {
    logic: &'a mut Logic,
    given: &'a [(Var, Given)],
    /// By address. Each entry keeps its formula alive, so that the address is not used again.
    done: HashMap<(*const Kind, Reading), (Arc<Kind>, Id)>,
    /// The circle whose definitions are being translated.
    circle: Option<&'a Circle>,
    /// The properties whose names are taken to be true, and the positions of those that were met.
    assumed: &'a [&'a Arc<Property>],
    pub relied_on: BTreeSet<usize>,
}

impl<'a> Translator<'a> {
    pub fn new(logic: &'a mut Logic, given: &'a [(Var, Given)]) -> Translator<'a> {
        Translator { logic, given, done: HashMap::default(), circle: None, assumed: &[], relied_on: BTreeSet::new() }
    }

    pub fn assuming(self, assumed: &'a [&'a Arc<Property>]) -> Translator<'a> {
        Translator { assumed, ..self }
    }

    pub fn formula(&mut self, formula: &Formula, reading: Reading) -> Id {
        let key = (Arc::as_ptr(&formula.kind), reading);
        if let Some((_, id)) = self.done.get(&key) {
            return *id;
        }
        let id = self.kind(&formula.kind, reading);
        self.done.insert(key, (formula.kind.clone(), id));
        id
    }

    /// Where the negation of the formula holds in this reading.
    pub fn negation(&mut self, formula: &Formula, reading: Reading) -> Id {
        let id = self.formula(formula, reading.flipped());
        self.logic.not(id)
    }

    fn kind(&mut self, kind: &Kind, reading: Reading) -> Id {
        match kind {
            Kind::Bool(truth) => self.logic.boolean(*truth),
            Kind::Atom(atom) => self.logic.add(Node::Atom(atom.map_vars(|var| self.pattern(var)))),
            Kind::Relation(relation, a, b) => self.logic.relation(*relation, self.expr(a), self.expr(b)),
            Kind::Order(comparison, a, b) => self.logic.add(Node::Order(*comparison, self.moment(*a), self.moment(*b))),
            // known(E)  =  E = E
            Kind::Match(value, Pattern::Any) => {
                self.logic.relation(spec::Relation::Compare(Comparison::Equal), self.expr(value), self.expr(value))
            }
            Kind::Match(value, pattern) => {
                let pattern = pattern.map_vars(&mut |var| self.pattern(var));
                self.logic.add(Node::Match(self.expr(value), pattern))
            }
            Kind::Member(var, universe) => self.member(*var, universe),
            Kind::Landmark(landmark) => self.logic.add(Node::Landmark(*landmark)),
            Kind::Not(body) => self.negation(body, reading),
            Kind::And(parts) => {
                let parts = self.formulas(parts, reading);
                self.logic.and(parts)
            }
            Kind::Or(parts) => {
                let parts = self.formulas(parts, reading);
                self.logic.or(parts)
            }
            Kind::Implies(a, b) => self.implication(a, b, reading),
            // F <=> G  =  (F => G) & (G => F)
            Kind::Iff(a, b) => {
                let both = [self.implication(a, b, reading), self.implication(b, a, reading)];
                self.logic.and(both)
            }
            Kind::Sometime(window, body) => {
                let body = self.formula(body, reading);
                self.sometime(*window, body, reading)
            }
            // always(W) F  =  !eventually(W) !F
            Kind::Throughout(window, body) => {
                let exception = self.negation(body, reading.flipped());
                let broken = self.sometime(window.unwrap_or(Window::FUTURE), exception, reading.flipped());
                self.logic.not(broken)
            }
            Kind::Until(window, hold, goal) => self.until(*window, hold, goal, reading),
            Kind::At(moment, body) => {
                let body = self.formula(body, reading);
                self.logic.at(self.moment(*moment), body)
            }
            Kind::In(trace, body) => {
                let body = self.formula(body, reading);
                self.logic.add(Node::In(self.expr(trace), body))
            }
            Kind::Across(trace, body) => {
                let body = self.formula(body, reading);
                self.logic.add(Node::Across(self.expr(trace), body))
            }
            Kind::Exists(binders, body) => {
                let body = self.formula(body, reading);
                self.exists(binders, body)
            }
            // forall X. F  =  !exists X. !F
            Kind::Forall(binders, body) => {
                let exception = self.negation(body, reading.flipped());
                let broken = self.exists(binders, exception);
                self.logic.not(broken)
            }
            Kind::With(var, source, body) => self.with(*var, source, body, reading),
            Kind::Call(call) => self.call(call, reading),
            Kind::Verdict(property, Question::Holds) => self.named(property, reading),
            Kind::Verdict(property, Question::Applies) => self.applies(property, reading),
        }
    }

    fn call(&mut self, call: &spec::Call, reading: Reading) -> Id {
        let Some(circle) = call.circle.as_deref().or(self.circle) else { return self.logic.boolean(false) };
        let readings = readings(circle);
        if call.circle.is_some() && !self.logic.circles.contains_key(&circle.id) {
            let mut inside = Translator { circle: Some(circle), ..Translator::new(self.logic, &[]) };
            let mut relations = Vec::new();
            for member in &circle.members {
                let body = &member.definition.formula;
                relations
                    .extend(readings.iter().map(|&reading| (member.parameters.clone(), inside.formula(body, reading))));
            }
            let of_member = |member: &usize| member * readings.len()..(member + 1) * readings.len();
            let strata = circle.strata.iter().map(|stratum| stratum.iter().flat_map(of_member).collect()).collect();
            let Circle { is_monotone, passes_previous, .. } = *circle;
            self.logic.circles.insert(circle.id, Definitions { relations, strata, is_monotone, passes_previous });
        }
        let relation = call.member * readings.len() + readings.iter().position(|own| *own == reading).unwrap_or(0);
        let args = call.args.iter().map(|arg| self.expr(arg)).collect();
        self.logic.add(Node::Call(Call { circle: circle.id, relation, is_inner: call.circle.is_none(), args }))
    }

    fn formulas(&mut self, formulas: &[Formula], reading: Reading) -> Vec<Id> {
        formulas.iter().map(|formula| self.formula(formula, reading)).collect()
    }

    fn member(&mut self, var: Var, universe: &Universe) -> Id {
        // A given value was found in its sort.
        if self.given(var).is_some() {
            return self.logic.boolean(true);
        }
        let universe = match universe {
            Universe::Range(low, high) => Universe::Range(self.expr(low), self.expr(high)),
            Universe::Members(_) | Universe::Traces | Universe::Numbers { .. } => universe.clone(),
        };
        self.logic.add(Node::Member(var, universe))
    }

    fn given(&self, var: Var) -> Option<&Given> {
        self.given.iter().find(|(known, _)| *known == var).map(|(_, given)| given)
    }

    fn pattern(&self, var: Var) -> Pattern {
        if let Some(Given::Term(term)) = self.given(var) { Pattern::Const(term.clone()) } else { Pattern::Var(var) }
    }

    fn moment(&self, moment: Moment) -> Moment {
        let Moment::Var(var) = moment else { return moment };
        if let Some(Given::Point(point)) = self.given(var) { Moment::Point(*point) } else { moment }
    }

    pub fn expr(&self, expr: &Expr) -> Expr {
        expr.map_leaves(&mut |leaf| match leaf {
            Expr::Var(var) => {
                if let Some(Given::Term(term)) = self.given(*var) {
                    Expr::Const(term.clone())
                } else {
                    leaf.clone()
                }
            }
            Expr::Stamp(moment) => Expr::Stamp(self.moment(*moment)),
            Expr::Const(_) | Expr::Compound(..) | Expr::List(_) | Expr::Apply(..) | Expr::OfText(..) => leaf.clone(),
        })
    }

    /// `F => G  =  !F | G`
    fn implication(&mut self, condition: &Formula, consequence: &Formula, reading: Reading) -> Id {
        let either = [self.negation(condition, reading), self.formula(consequence, reading)];
        self.logic.or(either)
    }

    /// Where the window holds the missing future, if that counts in this reading.
    fn overrun(&mut self, window: Window, reading: Reading) -> Id {
        let possible = reading == Reading::Possibly && window.is_future() && window != Window::FUTURE;
        self.logic.add(if possible { Node::Overrun(window) } else { Node::Bool(false) })
    }

    /// `eventually(W) F  =  reach(W) F | overrun(W)`
    fn sometime(&mut self, window: Window, body: Id, reading: Reading) -> Id {
        let either = [self.logic.reach(window, body), self.overrun(window, reading)];
        self.logic.or(either)
    }

    /// `F until(W) G` is also possible where `overrun(W) & !reach(FUTURE) !F`.
    fn until(&mut self, window: Window, hold: &Formula, goal: &Formula, reading: Reading) -> Id {
        let hold = self.formula(hold, reading);
        let goal = self.formula(goal, reading);
        let lapse = self.logic.not(hold);
        let lapses = self.logic.reach(Window::FUTURE, lapse);
        let held_to_the_end = [self.overrun(window, reading), self.logic.not(lapses)];
        let either = [self.logic.add(Node::Until(window, hold, goal)), self.logic.and(held_to_the_end)];
        self.logic.or(either)
    }

    /// `body`, for bindings that are of their sorts.
    pub fn sorted(&mut self, binders: &[Binder], body: Id) -> Id {
        let sorts = binders.iter().flat_map(|binder| &binder.sort).map(|sort| self.formula(sort, Reading::Complete));
        let parts: Vec<Id> = [body].into_iter().chain(sorts).collect();
        self.logic.and(parts)
    }

    fn exists(&mut self, binders: &[Binder], body: Id) -> Id {
        let body = self.sorted(binders, body);
        self.logic.exists(binders.iter().map(|binder| binder.var).collect(), body)
    }

    fn with(&mut self, var: Var, source: &spec::Source, body: &Formula, reading: Reading) -> Id {
        let body = self.formula(body, reading);
        let source = match source {
            // with t = now. F  =  exists t. t = now & F
            spec::Source::Now => {
                let here = self.logic.add(Node::Order(Comparison::Equal, Moment::Var(var), Moment::Now));
                let body = self.logic.and([here, body]);
                return self.logic.exists(vec![var], body);
            }
            spec::Source::Rate(index) => Source::Rate(*index),
            spec::Source::Aggregate { op, binders, value, body } => {
                Source::Aggregate(self.aggregate(*op, binders, *value, body))
            }
        };
        self.logic.add(Node::With(var, source, body))
    }

    fn aggregate(&mut self, op: AggregateOp, binders: &[Binder], value: Option<Var>, body: &Formula) -> Aggregate {
        let body = self.formula(body, Reading::Complete);
        let body = self.sorted(binders, body);
        let mut vars: Vec<Var> = binders.iter().map(|binder| binder.var).collect();
        vars.extend(value.filter(|value| !vars.contains(value)));
        let aggregate = Aggregate { op, vars, value, body, over_points: false };
        Optimisation::CountOverPoints.attempt(|| self.over_points(&aggregate)).unwrap_or(aggregate)
    }

    /// `count(t, X where F @ t)` is the sum, over X, of the size of F's set of points.
    fn over_points(&mut self, aggregate: &Aggregate) -> Option<Aggregate> {
        let is_time = |var: &Var| var.role == Role::Time;
        // A count that depends on an outer point is a running total, which is cheaper to update than to redo.
        if aggregate.op != AggregateOp::Count || self.logic.group_vars(aggregate).iter().any(is_time) {
            return None;
        }
        let mut times = aggregate.vars.iter().copied().filter(is_time);
        let (counted, body) = times.find_map(|var| Some((var, self.logic.refocus(aggregate.body, var, None)?)))?;
        let vars = aggregate.vars.iter().copied().filter(|var| *var != counted).collect();
        Some(Aggregate { vars, body, over_points: true, ..*aggregate })
    }

    /// That some instance of the part meets `condition`.
    pub fn some_instance(&mut self, part: &Part, condition: Id) -> Id {
        let found = self.exists(&part.binders, condition);
        if part.at_every_point {
            self.logic.reach(Window::EVERYWHERE, found)
        } else {
            self.logic.at(Moment::First, found)
        }
    }

    /// That some instance of the part is true and not idle. `reading` is `Surely` or `Complete`.
    pub fn witness(&mut self, part: &Part, reading: Reading) -> Id {
        let met = self.met(part, reading);
        self.some_instance(part, met)
    }

    /// That the instance is true and not idle.
    pub fn met(&mut self, part: &Part, reading: Reading) -> Id {
        let met = match part.as_implication() {
            Some((condition, consequence)) => {
                vec![self.formula(condition, reading.flipped()), self.formula(consequence, reading)]
            }
            None => vec![self.formula(&part.body, reading)],
        };
        self.logic.and(met)
    }

    /// That no instance of the property is false in the flipped reading.
    fn unbroken(&mut self, property: &Property, reading: Reading) -> Id {
        let broken = |part: &Part| {
            let exception = self.negation(&part.body, reading.flipped());
            self.some_instance(part, exception)
        };
        let broken: Vec<Id> = property.parts.iter().map(broken).collect();
        let broken = self.logic.or(broken);
        self.logic.not(broken)
    }

    /// That some instance is not idle. This is never open: an open condition makes its instance pending.
    fn applies(&mut self, property: &Property, reading: Reading) -> Id {
        let reading = if reading == Reading::Complete { reading } else { Reading::Possibly };
        let applies = |part: &Part| {
            let condition = match part.as_implication() {
                Some((condition, _)) => self.formula(condition, reading),
                None => self.logic.boolean(true),
            };
            self.some_instance(part, condition)
        };
        let parts: Vec<Id> = property.parts.iter().map(applies).collect();
        self.logic.or(parts)
    }

    /// The name of a property stands for its verdict, unless the property is assumed.
    fn named(&mut self, property: &Arc<Property>, reading: Reading) -> Id {
        let Some(position) = self.assumed.iter().position(|assumed| Arc::ptr_eq(assumed, property)) else {
            return self.verdict(property, reading);
        };
        self.relied_on.insert(position);
        self.logic.boolean(true)
    }

    /// A property holds if it has no violation, and either no pending instance or a true one that is not idle.
    pub fn verdict(&mut self, property: &Property, reading: Reading) -> Id {
        let settled = self.unbroken(property, reading);
        let unviolated = if reading == Reading::Surely { self.unbroken(property, Reading::Possibly) } else { settled };
        if settled == unviolated {
            return settled;
        }
        let witnesses: Vec<Id> = property.parts.iter().map(|part| self.witness(part, reading)).collect();
        let shown = self.logic.or([settled].into_iter().chain(witnesses));
        self.logic.and([unviolated, shown])
    }
}

/// Those in which the members of a circle can differ.
fn readings(circle: &Circle) -> &'static [Reading] {
    if circle.looks_ahead { &[Reading::Complete, Reading::Surely, Reading::Possibly] } else { &[Reading::Complete] }
}
