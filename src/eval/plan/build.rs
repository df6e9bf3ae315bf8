//! Makes the plan for each kind of node. The order of a conjunction's parts is chosen in `join_order`.

use super::planner::{Planned, Planner, Range, cost};
use super::types::{Filter, Generator, Source, Until};
use crate::logic::{self, Id, Node, Trend, Vars};
use crate::optimisation::Optimisation;
use crate::spec::{Comparison, Expr, Pattern, Relation, Role, Universe, Var};
use crate::time::Window;
use std::sync::Arc;

impl Planner {
    /// The cost of a filter only orders it among other filters.
    pub fn filter(&mut self, id: Id) -> Planned<Filter> {
        if let Some(known) = self.filters.get(&id) {
            return known.clone();
        }
        let mut planned = self.new_filter(id);
        let node = self.logic.node(id);
        if matches!(node, Node::Reach(..) | Node::Until(..) | Node::Exists(..) | Node::In(..) | Node::At(..)) {
            let memo = self.slots.memo(self.logic.alpha_key(id), !self.logic.has_inner_call(id));
            planned = planned.map(|filter| Filter::Memoised(memo, filter));
        }
        if let Node::Reach(window, body) = *node
            && let Node::Atom(atom) = self.logic.node(body)
            && !self.logic.free(id).is_empty()
            && Optimisation::AtomInWindow.used()
        {
            let span = self.slots.span(window);
            let lookup = self.slots.lookup(atom, self.logic.free(id));
            planned = planned.map(|general| Filter::AtomInWindow(span, lookup, general));
        }
        self.filters.insert(id, planned.clone());
        planned
    }

    fn new_filter(&mut self, id: Id) -> Planned<Filter> {
        let bound = self.logic.free(id).clone();
        match self.logic.node(id).clone() {
            Node::Bool(truth) => Planned::new(Filter::Bool(truth), 0),
            Node::Order(comparison, a, b) => Planned::new(Filter::Order(comparison, a, b), 0),
            Node::Landmark(landmark) => Planned::new(Filter::Landmark(landmark), 3),
            Node::Overrun(window) => Planned::new(Filter::Overrun(window), 0),
            Node::Member(var, universe) => Planned::new(Filter::Member(var, self.slots.sort(universe)), 0),
            Node::Atom(atom) => Planned::new(Filter::Atom(self.slots.lookup(&atom, &bound)), 2),
            Node::Call(call) => self.call(&call, &bound, Filter::Call).dearer(3),
            Node::Relation(relation, a, b) => relation_filter(relation, a, b),
            Node::Match(value, pattern) => self.matching(value, pattern, false, &bound).map(Filter::Any),
            Node::Not(body) => self.filter(body).map(Filter::Not),
            Node::And(parts) => self.cheapest_first(&parts, Filter::And),
            Node::Or(parts) => self.cheapest_first(&parts, Filter::Or),
            Node::Reach(window, body) => {
                self.filter(body).map(|body| Filter::Reach(self.slots.span(window), body)).dearer(4)
            }
            Node::Until(window, hold, goal) => {
                let (until, unrestricted) = self.until(window, hold);
                let planned = self.filter(goal).along_with(&unrestricted).map(|goal| Filter::Until(until, goal));
                Planned { cost: 12, ..planned }
            }
            Node::At(moment, body) => self.filter(body).map(|body| Filter::At(moment, body)),
            Node::In(trace, body) => self.filter(body).map(|body| Filter::In(trace, body)),
            Node::Across(trace, body) => self.filter(body).map(|body| Filter::Across(trace, body)),
            Node::Exists(vars, body) => self.join_scope(body, &bound, &vars).map(any).dearer(cost::KEYED),
            Node::With(var, source, body) => {
                let body = self.filter(body).map(Generator::Filter);
                self.with(var, &source, body).map(Filter::Any)
            }
        }
    }

    /// Also gives the variables that `hold` leaves unrestricted.
    fn until(&mut self, window: Window, hold: Id) -> (Until, Vars) {
        let hold = self.filter(hold);
        let on_the_way = self.slots.span(window.stretched_to_own_point());
        (Until { window: self.slots.span(window), on_the_way, hold: hold.plan, is_steady: false }, hold.unrestricted)
    }

    pub(super) fn cheapest_first(&mut self, parts: &[Id], wrap: fn(Vec<Arc<Filter>>) -> Filter) -> Planned<Filter> {
        let mut parts: Vec<Planned<Filter>> = parts.iter().map(|&part| self.filter(part)).collect();
        parts.sort_by_key(|part| part.cost);
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let cost = parts.last().map_or(0, |dearest| dearest.cost);
        Planned::combine(parts, cost, wrap)
    }

    /// A generator for all the node's unbound variables, if there is one within `range`.
    pub(super) fn generator(&mut self, range: Range, id: Id, bound: &Vars) -> Option<Planned<Generator>> {
        let bound = bound & self.logic.free(id);
        let unbound: Vec<Var> = self.logic.free(id).difference(&bound).copied().collect();
        if unbound.is_empty() {
            return Some(self.filter(id).map(Generator::Filter));
        }
        let key = (id, bound.clone(), range);
        if let Some(known) = self.generators.get(&key) {
            return known.clone();
        }
        // A call that lacks an input would otherwise be asked to guard itself without end.
        self.generators.insert(key.clone(), None);
        let planned = self.new_generator(range, id, &bound, unbound);
        debug_assert!(planned.as_ref().is_none_or(|planned| !planned.plan.may_repeat()));
        self.generators.insert(key, planned.clone());
        planned
    }

    fn new_generator(&mut self, range: Range, id: Id, bound: &Vars, unbound: Vec<Var>) -> Option<Planned<Generator>> {
        let distinct = |body: Planned<Generator>| body.map(|body| Generator::Distinct(unbound.clone(), body)).dearer(1);
        match self.logic.node(id).clone() {
            Node::Atom(atom) if bound.is_empty() => {
                let grouped = self.slots.lookup(&atom, &unbound.iter().copied().collect());
                Some(Planned::new(Generator::Atom(self.slots.lookup(&atom, bound), Some(grouped)), cost::UNKEYED))
            }
            Node::Atom(atom) => Some(Planned::new(Generator::Atom(self.slots.lookup(&atom, bound), None), cost::KEYED)),
            Node::Call(call) => {
                let has_inputs = self.inputs_of(&call).iter().all(|&input| is_known(&call.args[input], bound));
                let is_keyed = call.args.iter().any(|arg| is_known(arg, bound));
                let cost = if is_keyed { cost::KEYED } else { cost::UNKEYED };
                has_inputs.then(|| self.call(&call, bound, Generator::Call).dearer(cost + 1))
            }
            Node::Relation(Relation::Compare(Comparison::Equal), a, b) => {
                self.solve_for(&a, &b, false, bound).or_else(|| self.solve_for(&b, &a, false, bound))
            }
            Node::Relation(Relation::In, item, list) => self.solve_for(&item, &list, true, bound),
            Node::Match(value, pattern) if is_known(&value, bound) => Some(self.matching(value, pattern, false, bound)),
            Node::Member(var, universe) if unbound == [var] && !matches!(universe, Universe::Numbers { .. }) => {
                Some(Planned::new(Generator::Member(var, self.slots.sort(universe)), cost::SORT))
            }
            Node::And(_) => self.join_within(range, id, bound, &unbound),
            Node::Or(branches) => {
                let branches: Vec<Planned<Generator>> = branches
                    .iter()
                    .map(|&branch| self.join_within(range, branch, bound, &unbound))
                    .collect::<Option<_>>()?;
                let cost = branches.iter().map(|branch| branch.cost).max()?;
                Some(distinct(Planned::combine(branches, cost, Generator::Or)))
            }
            Node::Reach(window, body) => {
                let body = self.inner_generator(range, body, bound)?;
                let extra = if is_narrow(window) { 2 } else { 4 };
                let is_long_join = window.is_unbounded() && matches!(*body.plan, Generator::Join(_));
                let planned = body.map(|body| Generator::Reach(self.slots.span(window), body)).dearer(extra);
                Some(if is_long_join { self.kept(planned, id, bound, unbound) } else { planned })
            }
            Node::Until(window, hold, goal) if unbound.iter().all(|var| self.logic.free(goal).contains(var)) => {
                let (until, unrestricted) = self.until(window, hold);
                let is_steady = self.logic.free(hold).is_subset(bound);
                let goal = self.inner_generator(range, goal, bound)?.along_with(&unrestricted);
                let planned = goal.map(|goal| Generator::Until(Until { is_steady, ..until }, goal)).dearer(4);
                Some(if is_steady { planned } else { self.kept(planned, id, bound, unbound) })
            }
            Node::At(moment, body) if is_known(&Expr::Stamp(moment), bound) => {
                Some(self.inner_generator(range, body, bound)?.map(|body| Generator::At(moment, body)))
            }
            Node::In(trace, body) if is_known(&trace, bound) => {
                let body = self.inner_generator(range, body, bound)?;
                // A variable from outside ranges over more values than this one trace has.
                let is_complete = unbound.iter().all(|var| !body.unrestricted.contains(var));
                is_complete.then(|| body.map(|body| Generator::In(trace, body)).dearer(1))
            }
            Node::Across(trace, body) if is_known(&trace, bound) => {
                Some(self.inner_generator(range, body, bound)?.map(|body| Generator::Across(trace, body)))
            }
            Node::Exists(vars, body) => {
                self.join_within(range, body, bound, &[vars, unbound.clone()].concat()).map(distinct)
            }
            Node::With(var, source, body) => {
                if let logic::Source::Aggregate(aggregate) = &source
                    && !self.logic.group_vars(aggregate).is_subset(bound)
                {
                    return None;
                }
                let body = self.inner_generator(range, body, &(bound | &Vars::from([var])))?;
                Some(distinct(self.with(var, &source, body)))
            }
            Node::Bool(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Landmark(_)
            | Node::Not(_)
            | Node::Until(..)
            | Node::At(..)
            | Node::In(..)
            | Node::Across(..) => None,
        }
    }

    /// For a generator that would look at all the history of its key, however few points are asked for.
    fn kept(&mut self, planned: Planned<Generator>, id: Id, bound: &Vars, unbound: Vec<Var>) -> Planned<Generator> {
        if !Optimisation::KeptSpells.used() {
            return planned;
        }
        let memo = self.slots.own_memo(bound, !self.logic.has_inner_call(id));
        planned.map(|body| Generator::Kept(memo, unbound, body))
    }

    /// Time variables inside a temporal operator are left to the conjunction that binds them, which sees their bounds.
    fn inner_generator(&mut self, range: Range, body: Id, bound: &Vars) -> Option<Planned<Generator>> {
        if self.logic.free(body).iter().any(|var| var.role == Role::Time && !bound.contains(var)) {
            return None;
        }
        match range {
            Range::Restricted => self.generator(range, body, bound),
            Range::ActiveDomain => Some(self.join_all(body, bound, &[])),
        }
    }

    fn join_within(&mut self, range: Range, id: Id, bound: &Vars, wanted: &[Var]) -> Option<Planned<Generator>> {
        match range {
            Range::Restricted => self.join_restricted(id, bound, wanted),
            Range::ActiveDomain => Some(self.join_all(id, bound, wanted)),
        }
    }

    fn solve_for(&mut self, unknown: &Expr, known: &Expr, items: bool, bound: &Vars) -> Option<Planned<Generator>> {
        if !is_known(known, bound) {
            return None;
        }
        Some(self.matching(known.clone(), unknown.to_pattern()?, items, bound))
    }

    fn matching(&mut self, value: Expr, pattern: Pattern, items: bool, bound: &Vars) -> Planned<Generator> {
        let cost = if value.reads_now() { cost::EVERY_POINT } else { cost::ONE_VALUE + u32::from(items) };
        Planned::new(Generator::Match { value, pattern: self.slots.binding(pattern, bound), items }, cost)
    }

    fn with(&mut self, var: Var, source: &logic::Source, body: Planned<Generator>) -> Planned<Generator> {
        let source = match source {
            logic::Source::Rate(index) => Planned::new(Source::Rate(*index), 0),
            logic::Source::Aggregate(aggregate) => self.aggregate(aggregate),
        };
        let body = body.along_with(&source.unrestricted);
        body.map(|body| Generator::With(var, source.plan, body)).dearer(cost::AGGREGATE)
    }

    fn aggregate(&mut self, aggregate: &logic::Aggregate) -> Planned<Source> {
        if let Some(known) = self.sources.get(aggregate) {
            return known.clone();
        }
        let logic::Aggregate { op, value, over_points, .. } = *aggregate;
        let body = self.join_scope(aggregate.body, &self.logic.group_vars(aggregate), &aggregate.vars);
        let memo =
            self.slots.memo(self.logic.alpha_key_of_aggregate(aggregate), !self.logic.has_inner_call(aggregate.body));
        let planned = body.map(|body| Source::Aggregate { op, value, body, over_points, memo });
        self.sources.insert(aggregate.clone(), planned.clone());
        planned
    }
}

/// `Distinct` finds all bindings before it gives one, and here the first will do.
fn any(generator: Arc<Generator>) -> Filter {
    Filter::Any(if let Generator::Distinct(_, body) = &*generator { body.clone() } else { generator })
}

fn relation_filter(relation: Relation, a: Expr, b: Expr) -> Planned<Filter> {
    let mut trend = Trend::of_difference(&a, &b);
    if matches!(trend, Trend::Rising | Trend::Falling) {
        let can_bisect = matches!(relation, Relation::Compare(_)) && Optimisation::Bisection.used();
        if !can_bisect {
            trend = Trend::Unknown;
        }
    }
    let cost = if trend == Trend::Unknown { cost::EVERY_POINT } else { 1 };
    Planned::new(Filter::Relation(relation, a, b, trend), cost)
}

/// Whether the window bounds the stamps, or is one point ahead.
fn is_narrow(window: Window) -> bool {
    window.low.is_some() || window.high.is_some() || window.min_points == window.max_points && window.is_future()
}

pub(super) fn is_known(expr: &Expr, bound: &Vars) -> bool {
    let mut known = true;
    expr.each_var(&mut |var| known &= bound.contains(&var));
    known
}
