//! Lets a trace forget its past.
//!
//! A formula that looks back without a bound is cut at a point. What it came to there is *carried*: it stands in the trace
//! as atoms at that point, and the formula reads nothing earlier.

use super::certainty::{OWN_ATOM, ahead, names};
use super::node::{Aggregate, Id, Node, Source};
use super::store::Logic;
use crate::spec::{AggregateOp, Comparison, Expr, Moment, Relation, Role, Var};
use crate::time::{Clock, Reach, Window};
use std::collections::BTreeMap;

/// Why a property needs all of a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    OpenFuture,
    OtherPoint,
    OverAllTime,
    OverPoints,
    Duration,
    Recursion,
    EveryValue,
    UnlistedPast,
}

/// The atoms through which one formula is carried.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CarryAtom {
    /// True up to the cut, and at it.
    Before,
    /// True at the cut.
    Cut,
    /// True at the cut, of each binding that is carried.
    Values,
}

impl CarryAtom {
    pub fn name(self, carry: usize) -> String {
        format!("{OWN_ATOM}{self:?} {carry}")
    }
}

/// How one formula is carried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carry {
    pub number: usize,
    /// Whether it is the bindings for which it is false that can be listed, as for `once !p(X)`.
    pub is_inverted: bool,
}

const PAST: Window = Window { max_points: Some(0), ..Window::EVERYWHERE };

impl Logic {
    /// The window through which the node itself reads back to the start of the trace, and the formula that it seeks there.
    pub fn unbounded_past(&self, id: Id) -> Option<(Window, Id)> {
        if let Node::Reach(window, sought) | Node::Until(window, _, sought) = *self.node(id) {
            (window.low.is_none() && window.min_points.is_none()).then_some((window, sought))
        } else if let Node::With(_, Source::Aggregate(aggregate), _) = self.node(id) {
            (aggregate.op == AggregateOp::Latest).then_some((PAST, aggregate.body))
        } else {
            None
        }
    }

    /// What in the node itself, apart from those inside it, keeps the past from being forgotten.
    pub fn obstacle(&self, id: Id) -> Option<Obstacle> {
        let node = self.node(id);
        let has_time = |vars: &[Var]| vars.iter().any(|var| var.role == Role::Time);
        match node {
            Node::Reach(window, _) | Node::Until(window, ..) => {
                let is_open = ahead(*window).is_some_and(|later| later.high.is_none() && later.max_points.is_none());
                is_open.then_some(if window.is_future() { Obstacle::OpenFuture } else { Obstacle::OverAllTime })
            }
            Node::With(_, Source::Aggregate(aggregate), _) if aggregate.op == AggregateOp::Latest => {
                (aggregate.vars.len() != 1).then_some(Obstacle::UnlistedPast)
            }
            Node::With(_, Source::Aggregate(aggregate), _) => {
                if has_time(&aggregate.vars) || aggregate.over_points {
                    Some(Obstacle::OverPoints)
                } else {
                    (aggregate.window() != Window::HERE).then_some(Obstacle::Duration)
                }
            }
            Node::Exists(vars, _) => has_time(vars).then_some(Obstacle::OtherPoint),
            Node::Call(_) => Some(Obstacle::Recursion),
            Node::At(..) | Node::In(..) | Node::Across(..) | Node::Landmark(_) | Node::With(..) => {
                Some(Obstacle::OtherPoint)
            }
            Node::Relation(..) | Node::Order(..) | Node::Match(..) | Node::Member(..) => {
                (names(node, Moment::First) || names(node, Moment::Last)).then_some(Obstacle::OtherPoint)
            }
            Node::Bool(_) | Node::Atom(_) | Node::Overrun(_) | Node::Not(_) | Node::And(_) | Node::Or(_) => None,
        }
    }

    /// The same node over other formulas, given in the order of [`Node::children`].
    pub fn with_children(&mut self, id: Id, children: &[Id]) -> Id {
        match self.node(id).clone() {
            own if own.children() == children => id,
            Node::Not(_) => self.not(children[0]),
            Node::And(_) => self.and(children.iter().copied()),
            Node::Or(_) => self.or(children.iter().copied()),
            Node::Reach(window, _) => self.add(Node::Reach(window, children[0])),
            Node::Until(window, ..) => self.add(Node::Until(window, children[0], children[1])),
            Node::Exists(vars, _) => self.add(Node::Exists(vars, children[0])),
            Node::With(var, Source::Aggregate(aggregate), _) => {
                self.add(Node::With(var, Source::Aggregate(Aggregate { body: children[0], ..aggregate }), children[1]))
            }
            // These have no children, or are obstacles.
            Node::Bool(_)
            | Node::Atom(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Landmark(_)
            | Node::Call(_)
            | Node::At(..)
            | Node::In(..)
            | Node::Across(..)
            | Node::With(..) => id,
        }
    }

    /// The variables whose values are carried for a node with an [unbounded past](Self::unbounded_past).
    pub fn carried_vars(&self, id: Id) -> Vec<Var> {
        let owner =
            if let Node::With(_, Source::Aggregate(aggregate), _) = self.node(id) { aggregate.body } else { id };
        self.free(owner).iter().copied().collect()
    }

    /// `once F  =  once (F & !before | carried)`, and likewise for `since` and `latest`.
    pub fn cut(&mut self, id: Id, carry: Carry) -> Id {
        let Some((_, sought)) = self.unbounded_past(id) else { return id };
        let vars = self.carried_vars(id);
        let before = self.own_atom(CarryAtom::Before.name(carry.number), &[]);
        let after = self.not(before);
        let mut carried = self.own_atom(CarryAtom::Values.name(carry.number), &vars);
        if carry.is_inverted {
            let both = [self.own_atom(CarryAtom::Cut.name(carry.number), &[]), self.not(carried)];
            carried = self.and(both);
        }
        let either = [self.and([sought, after]), carried];
        let mut children = self.node(id).children();
        let position = usize::from(matches!(self.node(id), Node::Until(..)));
        children[position] = self.or(either);
        self.with_children(id, &children)
    }

    /// What is to be carried at the current point for such a node: a formula, and its variables in the order of
    /// [`carried_vars`](Self::carried_vars). `sought` is what the node seeks, apart from any cut; `spare` is unused elsewhere.
    pub fn for_carry(&mut self, id: Id, sought: Id, is_inverted: bool, spare: Var) -> (Id, Vec<Var>) {
        let mut vars = self.carried_vars(id);
        let so_far = if let Node::With(var, Source::Aggregate(aggregate), _) = self.node(id).clone() {
            vars.iter_mut().filter(|own| aggregate.vars.contains(own)).for_each(|own| *own = spare);
            let given = self.exists(aggregate.vars.clone(), aggregate.body);
            let is_spare = self.relation(Relation::Compare(Comparison::Equal), Expr::Var(spare), Expr::Var(var));
            let both = [self.reach(PAST, given), self.add(Node::With(var, Source::Aggregate(aggregate), is_spare))];
            self.and(both)
        } else if let Node::Until(_, hold, goal) = *self.node(id) {
            self.add(Node::Until(PAST, hold, goal))
        } else {
            self.add(Node::Reach(PAST, self.node(id).children()[0]))
        };
        if !is_inverted {
            return (so_far, vars);
        }
        let neither = [self.not(sought), self.not(so_far)];
        (self.and(neither), vars)
    }
}

/// How far back some formulas read from a point.
#[derive(Debug, Default)]
pub(crate) struct Lookback {
    /// For each node: its children, each with the window through which it is read and the number of its carry.
    nodes: BTreeMap<Id, Vec<(Id, Window, Option<usize>)>>,
}

impl Lookback {
    pub fn add(&mut self, logic: &Logic, id: Id, carry: Option<usize>) {
        let node = logic.node(id);
        let edges = match (node, logic.unbounded_past(id)) {
            (Node::With(_, _, body), Some((window, sought))) => {
                vec![(sought, window, carry), (*body, Window::HERE, None)]
            }
            (Node::Reach(window, _) | Node::Until(window, ..), _) => {
                node.children().into_iter().map(|child| (child, *window, carry)).collect()
            }
            _ => node.children().into_iter().map(|child| (child, Window::HERE, None)).collect(),
        };
        self.nodes.insert(id, edges);
    }

    /// For formulas that are still to be read from some points on: the first point that is needed, and for each carry
    /// the first point after its cut.
    pub fn needs(&self, roots: impl Iterator<Item = (Id, u64)>, clock: &Clock) -> (u64, BTreeMap<usize, u64>) {
        let mut todo = BTreeMap::<Id, u64>::new();
        let lower = |todo: &mut BTreeMap<Id, u64>, id: Id, point: u64| {
            let known = todo.entry(id).or_insert(point);
            *known = point.min(*known);
        };
        let mut first = clock.len() - 1;
        roots.for_each(|(id, point)| lower(&mut todo, id, point.min(first)));
        let mut cuts = BTreeMap::new();
        // A node is made after those inside it, so it has its least point when its turn comes.
        while let Some((id, point)) = todo.pop_last() {
            first = first.min(point);
            for &(child, window, carry) in self.nodes.get(&id).into_iter().flatten() {
                let seen = Reach::new(window.mirrored(), clock).seers_of_point(point, clock);
                let from = point.min(if carry.is_some() { seen.end } else { seen.start });
                cuts.extend(carry.map(|number| (number, from)));
                lower(&mut todo, child, from);
            }
        }
        (first, cuts)
    }
}
