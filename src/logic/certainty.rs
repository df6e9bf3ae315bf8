//! Formulas on a trace that is still growing: where they are true whatever comes, and where nothing can change them.
//!
//! A trace says how far it may still change by atoms of its own, the [`Frontier`]s. Each holds from some point to the end.

use super::node::{Aggregate, Id, Node, Source};
use super::store::Logic;
use crate::spec::{AggregateOp, Arguments, Atom, Comparison, Moment, Pattern, Role, Universe, Var};
use crate::time::Window;
use foldhash::HashMap;

/// No atom of a user's can start so.
pub(super) const OWN_ATOM: char = '\0';

/// A way in which the last points of a trace may still change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frontier {
    /// More may become true here.
    Open,
    /// What is true here may cease to be, and points may be put in after this one. Such a point has all the other marks too.
    Unstable,
    /// Further points may have this stamp.
    Tied,
    /// The point after this one is not known.
    Last,
}

impl Frontier {
    pub fn name(self) -> String {
        format!("{OWN_ATOM}{self:?}")
    }
}

impl Logic {
    pub(super) fn own_atom(&mut self, name: String, vars: &[Var]) -> Id {
        let args = Arguments::Positional(vars.iter().copied().map(Pattern::Var).collect());
        self.add(Node::Atom(Atom { name: Some(name), args, truth: true }))
    }
}

/// The part of a window from its own point on, if it can hold a later point.
pub(super) fn ahead(window: Window) -> Option<Window> {
    let looks_ahead = window.max_points.is_none_or(|points| points > 0)
        && window.high.is_none_or(|high| !high.offset.is_negative() || high.steps > 0);
    looks_ahead.then_some(Window { low: None, min_points: Some(0), ..window })
}

/// Whether a leaf names this point.
pub(super) fn names(node: &Node, moment: Moment) -> bool {
    if let Node::Relation(_, a, b) | Node::Member(_, Universe::Range(a, b)) = node {
        a.has_stamp_of(moment) || b.has_stamp_of(moment)
    } else if let Node::Match(value, _) = node {
        value.has_stamp_of(moment)
    } else {
        // The first point of what is kept is never asked about, so only the last can be in the wrong order.
        matches!(node, Node::Order(_, a, b) if moment == Moment::Last && [a, b].contains(&&moment))
    }
}

pub(crate) struct Certainty<'a> {
    logic: &'a mut Logic,
    /// Whether some variable runs over all the values of the trace, to which any record may add.
    has_growing_domain: bool,
    /// By the formula, and by whether it is asked for where it is certain and not where it is possible.
    bounds: HashMap<(Id, bool), Id>,
    unsettled: HashMap<Id, Id>,
}

impl<'a> Certainty<'a> {
    pub fn new(logic: &'a mut Logic, has_growing_domain: bool) -> Certainty<'a> {
        Certainty { logic, has_growing_domain, bounds: HashMap::default(), unsettled: HashMap::default() }
    }

    /// True only where the formula is true on every continuation of the trace, the empty one included.
    pub fn certain(&mut self, id: Id) -> Id {
        self.bound(id, true)
    }

    fn mark(&mut self, frontier: Frontier) -> Id {
        self.logic.own_atom(frontier.name(), &[])
    }

    /// With `is_certain`, `known & !doubt`; and else `known | doubt`.
    fn apart_from(&mut self, known: Id, doubt: Id, is_certain: bool) -> Id {
        if is_certain {
            let sure = self.logic.not(doubt);
            self.logic.and([known, sure])
        } else {
            self.logic.or([known, doubt])
        }
    }

    /// Without `is_certain`: true at least where the formula is true on some continuation.
    fn bound(&mut self, id: Id, is_certain: bool) -> Id {
        if let Some(&known) = self.bounds.get(&(id, is_certain)) {
            return known;
        }
        let unstable = self.mark(Frontier::Unstable);
        let (known, doubt) = match self.logic.node(id).clone() {
            Node::Not(body) => {
                let body = self.bound(body, !is_certain);
                (self.logic.not(body), None)
            }
            Node::And(parts) => {
                let parts: Vec<Id> = parts.into_iter().map(|part| self.bound(part, is_certain)).collect();
                (self.logic.and(parts), None)
            }
            Node::Or(parts) => {
                let parts: Vec<Id> = parts.into_iter().map(|part| self.bound(part, is_certain)).collect();
                (self.logic.or(parts), None)
            }
            Node::Atom(atom) if is_certain && !is_own(&atom) => (id, Some(unstable)),
            Node::Overrun(_) if !is_certain => (id, Some(unstable)),
            Node::Reach(window, body) => {
                let body = self.bound(body, is_certain);
                (self.logic.reach(window, body), Some(if is_certain { unstable } else { self.beyond(window) }))
            }
            Node::Until(window, hold, goal) => {
                let [hold, goal] = [hold, goal].map(|side| self.bound(side, is_certain));
                let doubt =
                    if is_certain || ahead(window).is_none() { unstable } else { self.held_beyond(window, hold) };
                (self.logic.add(Node::Until(window, hold, goal)), Some(doubt))
            }
            Node::At(moment @ (Moment::First | Moment::Var(_)), body) => {
                let body = self.bound(body, is_certain);
                (self.logic.at(moment, body), None)
            }
            Node::Exists(vars, body) if is_certain => {
                let body = self.certain(body);
                (self.logic.exists(vars, body), None)
            }
            Node::With(var, Source::Aggregate(aggregate), body) => {
                let (body, doubt) = (self.bound(body, is_certain), self.unsettled_value(&aggregate));
                (self.logic.add(Node::With(var, Source::Aggregate(aggregate), body)), Some(doubt))
            }
            Node::Bool(_)
            | Node::Atom(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Overrun(_)
            | Node::Landmark(_)
            | Node::At(..)
            | Node::In(..)
            | Node::Across(..)
            | Node::Exists(..)
            | Node::With(..)
            | Node::Call(_) => (id, Some(self.unsettled(id))),
        };
        let bound = doubt.map_or(known, |doubt| self.apart_from(known, doubt, is_certain));
        self.bounds.insert((id, is_certain), bound);
        bound
    }

    /// Where the window may come to hold a point that the trace does not have yet.
    fn beyond(&mut self, window: Window) -> Id {
        let Some(later) = ahead(window) else { return self.mark(Frontier::Unstable) };
        match (later.max_points, later.high) {
            (Some(points), _) => {
                let last = self.mark(Frontier::Last);
                self.logic.reach(Window { max_points: Some(points - 1), ..Window::FUTURE }, last)
            }
            (None, Some(_)) => {
                let tied = self.mark(Frontier::Tied);
                let either = [self.logic.add(Node::Overrun(later)), self.logic.reach(later, tied)];
                self.logic.or(either)
            }
            (None, None) => self.logic.boolean(true),
        }
    }

    /// Where `hold` lasts as far as the trace is stable, and the window goes further.
    fn held_beyond(&mut self, window: Window, hold: Id) -> Id {
        let unstable = self.mark(Frontier::Unstable);
        let lapse = self.logic.not(hold);
        let lapse = self.apart_from(lapse, unstable, true);
        let lapses = self.logic.reach(Window::FUTURE, lapse);
        let beyond = self.beyond(window);
        self.apart_from(beyond, lapses, true)
    }

    /// A formula without variables that is true, from some point on, wherever a continuation could change this one.
    pub fn unsettled(&mut self, id: Id) -> Id {
        if let Some(&known) = self.unsettled.get(&id) {
            return known;
        }
        let node = self.logic.node(id).clone();
        let is_of_time = |vars: &[Var]| vars.iter().any(|var| var.role == Role::Time);
        let unsettled = match &node {
            Node::Atom(atom) if !is_own(atom) => self.mark(Frontier::Open),
            Node::Overrun(_) => id,
            Node::Reach(window, _) | Node::Until(window, ..) => {
                let inside = self.any_unsettled(node.children());
                let either =
                    [self.beyond(*window), ahead(*window).map_or(inside, |later| self.logic.reach(later, inside))];
                self.logic.or(either)
            }
            Node::At(Moment::First, body) => {
                let inside = self.unsettled(*body);
                self.logic.at(Moment::First, inside)
            }
            Node::Exists(vars, _) if self.has_growing_domain || is_of_time(vars) => self.logic.boolean(true),
            Node::With(_, Source::Aggregate(aggregate), body) => {
                let either = [self.unsettled_value(aggregate), self.unsettled(*body)];
                self.logic.or(either)
            }
            Node::Call(call) if !call.is_inner && !self.has_growing_domain => {
                let bodies = self.logic.circles[&call.circle].relations.iter().map(|(_, body)| *body).collect();
                self.any_unsettled(bodies)
            }
            Node::Call(call) => self.logic.boolean(!call.is_inner),
            Node::At(..) | Node::In(..) | Node::Across(..) | Node::With(..) => self.logic.boolean(true),
            Node::Not(_) | Node::And(_) | Node::Or(_) | Node::Exists(..) => self.any_unsettled(node.children()),
            Node::Bool(_)
            | Node::Atom(_)
            | Node::Relation(..)
            | Node::Order(..)
            | Node::Match(..)
            | Node::Member(..)
            | Node::Landmark(_) => self.logic.boolean(names(&node, Moment::Last)),
        };
        self.unsettled.insert(id, unsettled);
        unsettled
    }

    pub fn any_unsettled(&mut self, ids: Vec<Id>) -> Id {
        let each: Vec<Id> = ids.into_iter().map(|id| self.unsettled(id)).collect();
        self.logic.or(each)
    }

    fn unsettled_value(&mut self, aggregate: &Aggregate) -> Id {
        let reads_no_later = aggregate.window() == Window::HERE || aggregate.op == AggregateOp::Latest;
        let times: Vec<Var> = aggregate.vars.iter().copied().filter(|var| var.role == Role::Time).collect();
        let parts = self.logic.conjuncts(aggregate.body);
        let is_past = |var: &Var| parts.iter().any(|&part| is_no_later(self.logic.node(part), Moment::Var(*var)));
        if !reads_no_later || self.has_growing_domain || !times.iter().all(is_past) {
            return self.logic.boolean(true);
        }
        // What is unsettled at an earlier point is so here too.
        let here = |part: Id| {
            let Node::At(Moment::Var(var), body) = *self.logic.node(part) else { return part };
            if times.contains(&var) { body } else { part }
        };
        let either = [self.any_unsettled(parts.into_iter().map(here).collect()), self.mark(Frontier::Unstable)];
        self.logic.or(either)
    }
}

/// Whether the node says that this moment is no later than now.
fn is_no_later(node: &Node, moment: Moment) -> bool {
    matches!(*node, Node::Order(Comparison::Less | Comparison::AtMost, own, Moment::Now)
        | Node::Order(Comparison::Greater | Comparison::AtLeast, Moment::Now, own) if own == moment)
}

fn is_own(atom: &Atom) -> bool {
    atom.name.as_ref().is_some_and(|name| name.starts_with(OWN_ATOM))
}

impl Logic {
    /// A formula without variables that holds at least where this one does, and that the records of that point decide.
    pub fn trigger(&mut self, id: Id) -> Id {
        let node = self.node(id).clone();
        if let Node::Atom(_) = node {
            self.exists(self.free(id).iter().copied().collect(), id)
        } else if let Node::Exists(_, body) | Node::With(_, _, body) = node {
            self.trigger(body)
        } else if let Node::Or(parts) = node {
            let each: Vec<Id> = parts.into_iter().map(|part| self.trigger(part)).collect();
            self.or(each)
        } else {
            let always = self.boolean(true);
            let parts = if let Node::And(parts) = node { parts } else { Vec::new() };
            parts.into_iter().map(|part| self.trigger(part)).find(|own| *own != always).unwrap_or(always)
        }
    }

    /// Whether one more record of the last stamp can make the formula certain somewhere. That takes an atom which it
    /// needs at that stamp, and the formula must not also need something to be absent at its own point.
    pub fn is_eager(&self, id: Id) -> bool {
        let node = self.node(id);
        let looks_ahead = |id: Id| matches!(self.node(id), Node::Reach(window, _) | Node::Until(window, ..) if ahead(*window).is_some());
        if let Node::Not(body) = node {
            let is_past = |window: &Window| ahead(*window).is_none() && !window.holds_own_point();
            if let Node::Reach(window, inner) = self.node(*body) {
                is_past(window) || matches!(self.node(*inner), Node::Not(_))
            } else {
                !matches!(self.node(*body), Node::Atom(_))
            }
        } else if let Node::And(parts) = node {
            parts.iter().all(|&part| self.is_eager(part)) || parts.iter().any(|&part| looks_ahead(part))
        } else {
            !matches!(node, Node::With(..))
        }
    }
}
