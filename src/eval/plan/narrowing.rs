//! Hands the comparisons of a conjunction down to the atom that gives their variable its values.

use super::planner::Planner;
use super::types::{Generator, Lookup};
use crate::logic::{Id, Limits, Vars};
use std::sync::Arc;

impl Planner {
    /// The generator with the limits that `parts` set on its atom. `None` if there are none.
    pub(super) fn narrowed(&self, generator: &Generator, parts: &[Id], bound: &Vars) -> Option<Generator> {
        let inner = |body: &Generator| self.narrowed(body, parts, bound).map(Arc::new);
        if let Generator::Atom(lookup, _) = generator {
            let others: Vars = lookup.free.iter().copied().collect();
            let each = lookup.free.iter().filter_map(|&var| self.logic.limits(parts, var, bound, &others));
            let limits = each.max_by_key(Limits::strength)?;
            Some(Generator::Atom(Lookup { limits: Some(limits), ..lookup.clone() }, None))
        } else if let Generator::Reach(span, body) = generator {
            Some(Generator::Reach(*span, inner(body)?))
        } else if let Generator::Until(until, goal) = generator {
            // The kept bindings must not depend on more than their keys.
            Some(Generator::Until(until.clone(), inner(goal).filter(|_| !until.is_kept())?))
        } else if let Generator::At(moment, body) = generator {
            Some(Generator::At(*moment, inner(body)?))
        } else {
            None
        }
    }
}
