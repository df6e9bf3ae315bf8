//! Makes the plan for each kind of node. The order of a conjunction's parts is chosen in `ordering`.

use super::linear::Trend;
use super::logic::{self, Id, Logic, Node, Vars};
use super::plan::{Binding, Lookup, Memo, Search, Sort, Source, Span, Test};
use super::shape::Shape;
use crate::spec::{Atom, Comparison, Expr, Pattern, Relation, Role, Universe, Var};
use crate::time::Window;
use foldhash::HashMap;
use indexmap::IndexSet;
use std::sync::Arc;

/// A rough guess at how many bindings a search finds. The cheapest goes first.
pub(super) mod cost {
    pub const ONE_VALUE: u32 = 0;
    pub const KEYED: u32 = 10;
    pub const AGGREGATE: u32 = 15;
    pub const UNKEYED: u32 = 20;
    pub const SORT: u32 = 30;
    pub const EVERY_POINT: u32 = 50;
    pub const EVERY_VALUE: u32 = 90;
}

/// Where a search may get values from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Means {
    /// Atoms, sorts and equations.
    Direct,
    /// Also the values of the trace, one after another.
    Any,
}

/// A plan, and the variables that it lets range over all the values of the trace.
#[derive(Debug)]
pub(super) struct Planned<T> {
    pub plan: Arc<T>,
    pub cost: u32,
    pub unrestricted: Vars,
}

impl<T> Clone for Planned<T> {
    fn clone(&self) -> Self {
        Planned { plan: self.plan.clone(), cost: self.cost, unrestricted: self.unrestricted.clone() }
    }
}

impl<T> Planned<T> {
    pub fn new(plan: T, cost: u32) -> Planned<T> {
        Planned { plan: Arc::new(plan), cost, unrestricted: Vars::new() }
    }

    pub fn map<U>(self, wrap: impl FnOnce(Arc<T>) -> U) -> Planned<U> {
        Planned { plan: Arc::new(wrap(self.plan)), cost: self.cost, unrestricted: self.unrestricted }
    }

    pub fn dearer(self, extra: u32) -> Planned<T> {
        Planned { cost: self.cost + extra, ..self }
    }

    fn along_with(mut self, unrestricted: &Vars) -> Planned<T> {
        self.unrestricted.extend(unrestricted);
        self
    }

    pub fn join(parts: Vec<Planned<T>>, cost: u32, wrap: impl FnOnce(Vec<Arc<T>>) -> T) -> Planned<T> {
        let unrestricted = parts.iter().flat_map(|part| part.unrestricted.iter().copied()).collect();
        Planned { plan: Arc::new(wrap(parts.into_iter().map(|part| part.plan).collect())), cost, unrestricted }
    }
}

#[derive(Debug, Default)]
pub(super) struct Planner {
    pub logic: Logic,
    atoms: IndexSet<(Arc<Atom>, usize)>,
    windows: IndexSet<Window>,
    sorts: IndexSet<Universe>,
    bindings: usize,
    /// The shapes whose answers are kept, each under its position here.
    memos: IndexSet<Vec<Node>, foldhash::fast::RandomState>,
    tests: HashMap<Id, Planned<Test>>,
    searches: HashMap<(Id, Vars, Means), Option<Planned<Search>>>,
    sources: HashMap<logic::Aggregate, Planned<Source>>,
}

impl Planner {
    /// The cost of a test only orders it among other tests.
    pub fn test(&mut self, id: Id) -> Planned<Test> {
        if let Some(known) = self.tests.get(&id) {
            return known.clone();
        }
        let mut planned = self.fresh_test(id);
        if matches!(
            self.logic.node(id),
            Node::Reach(..) | Node::Until(..) | Node::Exists(..) | Node::In(..) | Node::At(..)
        ) {
            let memo = self.memo(self.logic.shape(id));
            planned = planned.map(|test| Test::Remembered(memo, test));
        }
        if let Node::Reach(window, body) = *self.logic.node(id)
            && let Node::Atom(atom) = self.logic.node(body).clone()
            && !self.logic.free(id).is_empty()
        {
            let (span, lookup) = (self.span(window), self.lookup(&atom, &self.logic.free(id).clone()));
            planned = planned.map(|general| Test::Seen(span, lookup, general));
        }
        self.tests.insert(id, planned.clone());
        planned
    }

    fn fresh_test(&mut self, id: Id) -> Planned<Test> {
        let bound = self.logic.free(id).clone();
        match self.logic.node(id).clone() {
            Node::Bool(truth) => Planned::new(Test::Bool(truth), 0),
            Node::Order(comparison, a, b) => Planned::new(Test::Order(comparison, a, b), 0),
            Node::Landmark(landmark) => Planned::new(Test::Landmark(landmark), 3),
            Node::Across(trace, body) => self.test(body).map(|body| Test::Across(trace, body)),
            Node::Overrun(window) => Planned::new(Test::Overrun(window), 0),
            Node::Member(var, universe) => Planned::new(Test::Member(var, self.sort(universe)), 0),
            Node::Atom(atom) => Planned::new(Test::Atom(self.lookup(&atom, &bound)), 2),
            Node::Relation(relation, a, b) => {
                let trend = match Trend::of_difference(&a, &b) {
                    Trend::Rising | Trend::Falling if !matches!(relation, Relation::Compare(_)) => Trend::Unknown,
                    trend => trend,
                };
                Planned::new(
                    Test::Relation(relation, a, b, trend),
                    if trend == Trend::Unknown { cost::EVERY_POINT } else { 1 },
                )
            }
            Node::Match(value, pattern) => self.matching(value, pattern, false, &bound).map(Test::Any),
            Node::Not(body) => self.test(body).map(Test::Not),
            Node::And(parts) => self.tests(&parts, Test::And),
            Node::Or(parts) => self.tests(&parts, Test::Or),
            Node::Reach(window, body) => self.test(body).map(|body| Test::Reach(self.span(window), body)).dearer(4),
            Node::Until(window, hold, goal) => {
                let (window, held) = (self.span(window), self.span(window.stretched_to_own_point()));
                let both = vec![self.test(hold), self.test(goal)];
                Planned::join(both, 12, |both| Test::Until(window, held, both[0].clone(), both[1].clone()))
            }
            Node::At(moment, body) => self.test(body).map(|body| Test::At(moment, body)),
            Node::In(trace, body) => self.test(body).map(|body| Test::In(trace, body)),
            Node::Exists(vars, body) => self.find_all(body, &bound, &vars).map(Test::Any).dearer(cost::KEYED),
            Node::With(var, source, body) => {
                let body = self.test(body).map(Search::Filter);
                self.with(var, &source, body).map(Test::Any)
            }
        }
    }

    pub fn tests(&mut self, parts: &[Id], wrap: fn(Vec<Arc<Test>>) -> Test) -> Planned<Test> {
        let mut parts: Vec<Planned<Test>> = parts.iter().map(|&part| self.test(part)).collect();
        parts.sort_by_key(|part| part.cost);
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let cost = parts.last().map_or(0, |dearest| dearest.cost);
        Planned::join(parts, cost, wrap)
    }

    /// A search that gives values to all the node's unbound variables, if its atoms and equations can.
    pub fn search(&mut self, id: Id, bound: &Vars) -> Option<Planned<Search>> {
        self.search_by(Means::Direct, id, bound)
    }

    pub fn search_by(&mut self, means: Means, id: Id, bound: &Vars) -> Option<Planned<Search>> {
        let bound = bound & self.logic.free(id);
        let unbound: Vec<Var> = self.logic.free(id).difference(&bound).copied().collect();
        if unbound.is_empty() {
            return Some(self.test(id).map(Search::Filter));
        }
        let key = (id, bound, means);
        if let Some(known) = self.searches.get(&key) {
            return known.clone();
        }
        let planned = self.fresh_search(means, id, &key.1, unbound);
        self.searches.insert(key, planned.clone());
        planned
    }

    fn fresh_search(&mut self, means: Means, id: Id, bound: &Vars, unbound: Vec<Var>) -> Option<Planned<Search>> {
        let distinct =
            |search: Planned<Search>| search.map(|search| Search::Distinct(unbound.clone(), search)).dearer(1);
        match self.logic.node(id).clone() {
            Node::Atom(atom) => {
                let grouped = bound.is_empty().then(|| self.lookup(&atom, &unbound.iter().copied().collect()));
                Some(Planned::new(
                    Search::Atom(self.lookup(&atom, bound), grouped),
                    if bound.is_empty() { cost::UNKEYED } else { cost::KEYED },
                ))
            }
            Node::Relation(Relation::Compare(Comparison::Equal), a, b) => {
                self.solve_for(&a, &b, false, bound).or_else(|| self.solve_for(&b, &a, false, bound))
            }
            Node::Relation(Relation::In, item, list) => self.solve_for(&item, &list, true, bound),
            Node::Match(value, pattern) => is_known(&value, bound).then(|| self.matching(value, pattern, false, bound)),
            Node::Across(trace, body) if is_known(&trace, bound) => {
                Some(self.inner_search(means, body, bound)?.map(|body| Search::Across(trace, body)))
            }
            Node::Member(var, universe) if unbound == [var] && !matches!(universe, Universe::Numbers { .. }) => {
                Some(Planned::new(Search::Member(var, self.sort(universe)), cost::SORT))
            }
            Node::And(_) => self.find_by(means, id, bound, &unbound),
            Node::Or(branches) => {
                let branches: Vec<_> = branches
                    .iter()
                    .map(|&branch| self.find_by(means, branch, bound, &unbound))
                    .collect::<Option<_>>()?;
                let cost = branches.iter().map(|branch| branch.cost).max()?;
                Some(distinct(Planned::join(branches, cost, Search::Or)))
            }
            Node::Reach(window, body) => {
                let extra = if window.low.is_some()
                    || window.high.is_some()
                    || window.min_points == window.max_points && window.is_future()
                {
                    2
                } else {
                    4
                };
                Some(
                    self.inner_search(means, body, bound)?
                        .map(|body| Search::Reach(self.span(window), body))
                        .dearer(extra),
                )
            }
            Node::Until(window, hold, goal) if unbound.iter().all(|var| self.logic.free(goal).contains(var)) => {
                let (hold, goal) = (self.test(hold), self.inner_search(means, goal, bound)?);
                let (window, held) = (self.span(window), self.span(window.stretched_to_own_point()));
                Some(
                    goal.along_with(&hold.unrestricted)
                        .map(|goal| Search::Until(window, held, hold.plan, goal))
                        .dearer(4),
                )
            }
            Node::At(moment, body) if is_known(&Expr::Stamp(moment), bound) => {
                Some(self.inner_search(means, body, bound)?.map(|body| Search::At(moment, body)))
            }
            Node::In(trace, body) if is_known(&trace, bound) => {
                // A variable from outside ranges over more values than this one trace has.
                let body = self.inner_search(means, body, bound)?;
                let complete = unbound.iter().all(|var| !body.unrestricted.contains(var));
                complete.then(|| body.map(|body| Search::In(trace, body)).dearer(1))
            }
            Node::Exists(vars, body) => {
                self.find_by(means, body, bound, &[vars, unbound.clone()].concat()).map(distinct)
            }
            Node::With(var, source, body) => {
                let grouped = matches!(&source, logic::Source::Aggregate(aggregate) if !self.logic.group_vars(aggregate).is_subset(bound));
                let body = if grouped { None } else { self.inner_search(means, body, &(bound | &Vars::from([var]))) }?;
                Some(distinct(self.with(var, &source, body)))
            }
            _ => None,
        }
    }

    /// Time variables inside a temporal operator are left to the conjunction that binds them, which sees their bounds.
    fn inner_search(&mut self, means: Means, body: Id, bound: &Vars) -> Option<Planned<Search>> {
        let times_known = self.logic.free(body).iter().all(|var| var.role != Role::Time || bound.contains(var));
        match means {
            _ if !times_known => None,
            Means::Direct => self.search(body, bound),
            Means::Any => Some(self.find_all(body, bound, &[])),
        }
    }

    fn find_by(&mut self, means: Means, id: Id, bound: &Vars, wanted: &[Var]) -> Option<Planned<Search>> {
        match means {
            Means::Direct => self.find(id, bound, wanted),
            Means::Any => Some(self.find_all(id, bound, wanted)),
        }
    }

    fn solve_for(&mut self, unknown: &Expr, known: &Expr, items: bool, bound: &Vars) -> Option<Planned<Search>> {
        let pattern = unknown.to_pattern().filter(|_| is_known(known, bound))?;
        Some(self.matching(known.clone(), pattern, items, bound))
    }

    fn matching(&mut self, value: Expr, pattern: Pattern, items: bool, bound: &Vars) -> Planned<Search> {
        let cost = if value.reads_now() { cost::EVERY_POINT } else { cost::ONE_VALUE + u32::from(items) };
        self.bindings += 1;
        let pattern = Binding { slot: self.bindings - 1, pattern, bound: bound.iter().copied().collect() };
        Planned::new(Search::Match { value, pattern, items }, cost)
    }

    fn with(&mut self, var: Var, source: &logic::Source, body: Planned<Search>) -> Planned<Search> {
        let source = match source {
            logic::Source::Rate(index) => Planned::new(Source::Rate(*index), 0),
            logic::Source::Aggregate(aggregate) => self.aggregate(aggregate),
        };
        body.along_with(&source.unrestricted).map(|body| Search::With(var, source.plan, body)).dearer(cost::AGGREGATE)
    }

    pub fn aggregate(&mut self, aggregate: &logic::Aggregate) -> Planned<Source> {
        if let Some(known) = self.sources.get(aggregate) {
            return known.clone();
        }
        let (groups, &logic::Aggregate { total, value, over_points, .. }) =
            (self.logic.group_vars(aggregate), aggregate);
        let (body, memo) = (
            self.find_all(aggregate.body, &groups, &aggregate.vars),
            self.memo(self.logic.shape_of_aggregate(aggregate)),
        );
        let planned = body.map(|body| Source::Aggregate { total, value, body, over_points, memo });
        self.sources.insert(aggregate.clone(), planned.clone());
        planned
    }

    fn lookup(&mut self, atom: &Atom, bound: &Vars) -> Lookup {
        let vars: IndexSet<Var> = atom.vars().into_iter().collect();
        let (keys, free): (Vec<Var>, Vec<Var>) = vars.into_iter().partition(|var| bound.contains(var));
        let atom = Arc::new(super::scan::numbered(atom, &[keys.as_slice(), &free].concat()));
        Lookup { slot: self.atoms.insert_full((atom.clone(), keys.len())).0, atom, keys, free }
    }

    pub fn span(&mut self, window: Window) -> Span {
        Span { slot: self.windows.insert_full(window).0, window }
    }

    fn sort(&mut self, universe: Universe) -> Sort {
        Sort { slot: self.sorts.insert_full(universe.clone()).0, universe }
    }

    fn memo(&mut self, Shape { nodes, free }: Shape) -> Memo {
        Memo { slot: self.memos.insert_full(nodes).0, keys: free }
    }
}

fn is_known(expr: &Expr, bound: &Vars) -> bool {
    let mut known = true;
    expr.each_var(&mut |var| known &= bound.contains(&var));
    known
}
