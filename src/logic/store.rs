//! Hash-consing: equal subformulas are one node, whose free variables are worked out once.

use super::node::{Aggregate, Id, Node, Source, Vars};
use crate::spec::{Expr, Moment, Universe, Var};
use crate::time::Window;
use foldhash::HashMap;
use indexmap::IndexSet;

#[derive(Debug, Default)]
pub(crate) struct Logic {
    nodes: IndexSet<Node, foldhash::fast::RandomState>,
    /// For each node.
    dependencies: Vec<Dependencies>,
    pub(super) negations: HashMap<Id, Id>,
    /// By the id of their circle.
    pub circles: HashMap<u32, Definitions>,
}

/// The relations of one circle: one for each member, in each reading that can differ.
#[derive(Clone, Debug)]
pub(crate) struct Definitions {
    /// The parameters and the body of each.
    pub relations: Vec<(Vec<Var>, Id)>,
    pub strata: Vec<Vec<usize>>,
    pub is_monotone: bool,
    pub passes_previous: bool,
}

/// What the truth of a formula depends on, besides the trace.
#[derive(Clone, Debug, Default)]
struct Dependencies {
    free: Vars,
    reads_now: bool,
    has_inner_call: bool,
}

impl Logic {
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }

    /// Whether one of these formulas, or one inside them, passes the test. Each is tested once, however often it stands.
    pub fn any_within(&self, roots: &[Id], test: impl Fn(&Node) -> bool) -> bool {
        let mut seen: IndexSet<Id> = roots.iter().copied().collect();
        let mut next = 0;
        while let Some(node) = seen.get_index(next).map(|id| self.node(*id)) {
            if test(node) {
                return true;
            }
            seen.extend(node.children());
            next += 1;
        }
        false
    }

    pub fn free(&self, id: Id) -> &Vars {
        &self.dependencies[id.0].free
    }

    /// Whether the node's truth can differ from one point to another.
    pub fn reads_now(&self, id: Id) -> bool {
        self.dependencies[id.0].reads_now
    }

    /// Whether the node's truth can change while a recursive definition is worked out.
    pub fn has_inner_call(&self, id: Id) -> bool {
        self.dependencies[id.0].has_inner_call
    }

    /// The node as it is. The constructors, such as [`and`](Self::and), simplify it first.
    pub(super) fn add(&mut self, node: Node) -> Id {
        if let Some(index) = self.nodes.get_index_of(&node) {
            return Id(index);
        }
        self.dependencies.push(self.dependencies_of(&node));
        Id(self.nodes.insert_full(node).0)
    }

    /// The variables that an aggregate takes from outside.
    pub fn group_vars(&self, aggregate: &Aggregate) -> Vars {
        self.free(aggregate.body).iter().copied().filter(|var| !aggregate.vars.contains(var)).collect()
    }

    /// Whether it is a relation between values, or the negation of one, that is the same at every point.
    pub(super) fn is_comparison(&self, id: Id) -> bool {
        let inner = if let Node::Not(inner) = self.node(id) { *inner } else { id };
        matches!(self.node(inner), Node::Relation(..)) && !self.reads_now(id)
    }

    pub fn conjuncts(&self, id: Id) -> Vec<Id> {
        if let Node::And(parts) = self.node(id) {
            parts.clone()
        } else if *self.node(id) == Node::Bool(true) {
            Vec::new()
        } else {
            vec![id]
        }
    }

    fn dependencies_of(&self, node: &Node) -> Dependencies {
        let has_inner_call = node.children().into_iter().any(|child| self.has_inner_call(child));
        let mut found = Dependencies { has_inner_call, ..Dependencies::default() };
        match node {
            Node::Call(call) => {
                call.args.iter().for_each(|arg| found.add_expr(arg));
                (found.reads_now, found.has_inner_call) = (true, call.is_inner);
            }
            Node::Bool(_) => {}
            Node::Atom(atom) => {
                found.free.extend(atom.vars());
                found.reads_now = true;
            }
            Node::Overrun(_) | Node::Landmark(_) => found.reads_now = true,
            Node::Relation(_, a, b) => {
                found.add_expr(a);
                found.add_expr(b);
            }
            Node::Order(_, a, b) => {
                found.add_moment(*a);
                found.add_moment(*b);
            }
            Node::Match(value, pattern) => {
                found.add_expr(value);
                pattern.each_var(&mut |var| found.free.extend([var]));
            }
            Node::Member(var, universe) => {
                found.free.insert(*var);
                if let Universe::Range(low, high) = universe {
                    found.add_expr(low);
                    found.add_expr(high);
                }
            }
            Node::Not(body) => found.add(&self.dependencies[body.0]),
            Node::And(parts) | Node::Or(parts) => {
                for part in parts {
                    found.add(&self.dependencies[part.0]);
                }
            }
            Node::Reach(window, body) => {
                found.free.extend(self.free(*body));
                found.reads_now = *window != Window::EVERYWHERE;
            }
            Node::Until(_, hold, goal) => {
                found.free = self.free(*hold) | self.free(*goal);
                found.reads_now = true;
            }
            Node::At(moment, body) => {
                found.free.extend(self.free(*body));
                found.add_moment(*moment);
            }
            Node::In(trace, body) => {
                found.free.extend(self.free(*body));
                found.add_expr(trace);
            }
            Node::Across(trace, body) => {
                found.add(&self.dependencies[body.0]);
                found.add_expr(trace);
            }
            Node::Exists(vars, body) => {
                found.add(&self.dependencies[body.0]);
                found.free.retain(|var| !vars.contains(var));
            }
            Node::With(var, source, body) => {
                found.add(&self.dependencies[body.0]);
                found.free.remove(var);
                if let Source::Aggregate(aggregate) = source {
                    found.free.extend(self.group_vars(aggregate));
                    found.reads_now |= !aggregate.is_same_everywhere() && self.reads_now(aggregate.body);
                }
            }
        }
        found
    }
}

impl Dependencies {
    fn add(&mut self, other: &Dependencies) {
        self.free.extend(&other.free);
        self.reads_now |= other.reads_now;
    }

    fn add_expr(&mut self, expr: &Expr) {
        expr.each_var(&mut |var| self.free.extend([var]));
        self.reads_now |= expr.reads_now();
    }

    fn add_moment(&mut self, moment: Moment) {
        self.add_expr(&Expr::Stamp(moment));
    }
}
