//! Hands the comparisons of a conjunction down to the atom that gives their variable its values.

use super::planner::Planner;
use super::types::{Generator, Lookup};
use crate::logic::{Id, Limits, Vars};
use std::sync::Arc;

impl Planner {
    /// The generator with the limits that `parts` set on its atom. `None` if there are none. Constant limits count only
    /// if `rereads`, which says that the same rows will be looked at again and again.
    pub(super) fn narrowed(
        &self,
        generator: &Generator,
        parts: &[Id],
        bound: &Vars,
        rereads: bool,
    ) -> Option<Generator> {
        let inner = |body: &Generator, rereads: bool| self.narrowed(body, parts, bound, rereads).map(Arc::new);
        if let Generator::Atom(lookup, _) = generator {
            let others: Vars = lookup.free.iter().copied().collect();
            let mut limits: Vec<Limits> =
                lookup.free.iter().filter_map(|&var| self.logic.limits(parts, var, bound, &others)).collect();
            let best = limits.iter().filter(|own| rereads || !own.are_constant()).map(Limits::strength).max()?;
            limits.retain(|own| own.strength() == best);
            Some(Generator::Atom(Lookup { limits, ..lookup.clone() }, None))
        } else if let Generator::Reach(span, body) = generator {
            Some(Generator::Reach(*span, inner(body, span.window.is_unbounded() && !bound.is_empty())?))
        } else if let Generator::Until(until, goal) = generator {
            Some(Generator::Until(until.clone(), inner(goal, rereads)?))
        } else if let Generator::At(moment, body) = generator {
            Some(Generator::At(*moment, inner(body, rereads)?))
        } else if let Generator::Walk(var, span, body) = generator {
            Some(Generator::Walk(*var, *span, inner(body, rereads)?))
        } else {
            None
        }
    }
}
