//! Recognises the plans that ask for the rows of one atom in a window.
//!
//! Many plans come to this: `next p(X)`, `once (p(T) & T > S)`, `previous (!p(A) since p(A, B))`.

use crate::eval::plan::{Filter, Generator, Lookup, Span, Until};
use smallvec::SmallVec;
use std::sync::Arc;

/// The form of such a plan.
#[derive(Clone, Copy)]
pub(super) struct Shape<'p> {
    /// By how many points `next` and `previous` move the one that looks.
    pub shift: i64,
    pub window: Option<&'p Span>,
    /// What must hold on the way.
    hold: Option<&'p Filter>,
    pub lookup: &'p Lookup,
    /// What else must hold for the row's binding.
    pub rest: &'p [Arc<Filter>],
    /// Whether that is read at the row's point, or at the one that looks.
    pub is_rest_at_row: bool,
}

impl<'p> Shape<'p> {
    fn of_atom(lookup: &'p Lookup) -> Shape<'p> {
        Shape { shift: 0, window: None, hold: None, lookup, rest: &[], is_rest_at_row: true }
    }

    pub fn of_generator(generator: &'p Generator) -> Option<Shape<'p>> {
        if let Generator::Atom(lookup, _) = generator {
            Some(Shape::of_atom(lookup))
        } else if let Generator::Reach(span, body) = generator {
            Shape::of_generator(body)?.within(span)
        } else if let Generator::Until(until, goal) = generator {
            Shape::of_generator(goal)?.until(until)
        } else {
            None
        }
    }

    pub fn of_filter(filter: &'p Filter) -> Option<Shape<'p>> {
        match filter {
            Filter::Atom(lookup) => Some(Shape::of_atom(lookup)),
            Filter::AtomInWindow(span, lookup, _) => Shape::of_atom(lookup).within(span),
            Filter::Memoised(_, body) => Shape::of_filter(body),
            Filter::Reach(span, body) => Shape::of_filter(body)?.within(span),
            Filter::Until(until, goal) => Shape::of_filter(goal)?.until(until),
            Filter::And(parts) => parts.iter().find_map(|part| {
                let Filter::Atom(lookup) = &**part else { return None };
                (!lookup.keys.is_empty()).then_some(Shape { rest: parts, ..Shape::of_atom(lookup) })
            }),
            Filter::Any(generator) => {
                let Generator::Join(steps) = &**generator else { return None };
                let [first, last] = &steps[..] else { return None };
                let (shape, Generator::Filter(rest)) = (Shape::of_generator(first)?, &**last) else { return None };
                let is_rest_at_row = shape.window.is_none() && shape.shift == 0;
                Some(Shape { rest: std::slice::from_ref(rest), is_rest_at_row, ..shape })
            }
            Filter::Bool(_)
            | Filter::Relation(..)
            | Filter::Order(..)
            | Filter::Member(..)
            | Filter::Overrun(_)
            | Filter::Landmark(_)
            | Filter::Not(_)
            | Filter::Or(_)
            | Filter::At(..)
            | Filter::In(..)
            | Filter::Across(..)
            | Filter::Call(_) => None,
        }
    }

    fn within(self, span: &'p Span) -> Option<Shape<'p>> {
        match span.window.shift() {
            _ if !self.is_rest_at_row => None,
            // A step there and back again would not notice the end of the trace.
            Some(shift) => (self.shift * shift >= 0).then_some(Shape { shift: self.shift + shift, ..self }),
            None => (self.window.is_none() && self.shift == 0).then_some(Shape { window: Some(span), ..self }),
        }
    }

    fn until(self, until: &'p Until) -> Option<Shape<'p>> {
        let is_plain = self.window.is_none() && self.shift == 0 && self.is_rest_at_row;
        is_plain.then_some(Shape { window: Some(&until.window), hold: Some(&until.hold), ..self })
    }

    /// Whether the first row that is found is likely to settle it.
    pub fn is_direct(&self) -> bool {
        self.rest.is_empty() || !self.lookup.limits.is_empty()
    }

    pub fn has_rest(&self) -> bool {
        !self.rest.is_empty()
    }

    pub fn sees_whole_past(&self) -> bool {
        self.window.is_some_and(|span| span.window.low.is_none() && span.window.min_points.is_none())
    }

    pub fn sees_own_point(&self) -> bool {
        self.window.is_none_or(|span| span.window.holds_own_point())
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// The atoms that end the way, if it holds just where none of them is true.
    pub fn barriers(&self) -> Option<SmallVec<[&'p Lookup; 2]>> {
        let barrier = |filter: &'p Filter| {
            let Filter::Not(body) = filter else { return None };
            let Filter::Atom(lookup) = &**body else { return None };
            lookup.keys.iter().all(|key| !self.lookup.free.contains(key)).then_some(lookup)
        };
        match self.hold {
            None => Some(SmallVec::new()),
            Some(Filter::And(parts)) => parts.iter().map(|part| barrier(part)).collect(),
            Some(only) => barrier(only).map(|lookup| SmallVec::from_iter([lookup])),
        }
    }
}
