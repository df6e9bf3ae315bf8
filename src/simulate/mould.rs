//! The terms that effects make, prepared so that a firing spells out no name.

use crate::eval::Monitor;
use crate::spec::{Expr, Var};
use crate::term::{Term, Value};
use smallvec::SmallVec;

#[derive(Debug)]
pub(super) enum Mould<'s> {
    Var(Var),
    Constant(Constant),
    Compound(Constant, Vec<Mould<'s>>),
    Computed(&'s Expr),
}

/// A term, and its place among the [`Constants`] of a run.
#[derive(Debug)]
pub(super) struct Constant(Term, usize);

/// The values of the constants that a run has used. Others stay out of its trace, where they would pass for present.
#[derive(Debug)]
pub(super) struct Constants(Vec<Option<Value>>);

impl Constants {
    pub fn new(count: usize) -> Constants {
        Constants(vec![None; count])
    }

    #[inline]
    fn value(&mut self, Constant(term, place): &Constant, monitor: &mut Monitor<'_>) -> Value {
        *self.0[*place].get_or_insert_with(|| monitor.terms().value(term))
    }
}

impl<'s> Mould<'s> {
    /// `constants` counts those of all the moulds of a model.
    pub fn new(expr: &'s Expr, constants: &mut usize) -> Mould<'s> {
        let mut constant = |term: Term| Constant(term, std::mem::replace(constants, *constants + 1));
        match expr {
            Expr::Var(var) => Mould::Var(*var),
            Expr::Const(term) => Mould::Constant(constant(term.clone())),
            Expr::Compound(name, parts) => Mould::Compound(
                constant(Term::text(name)),
                parts.iter().map(|part| Mould::new(part, constants)).collect(),
            ),
            _ => Mould::Computed(expr),
        }
    }

    /// `None` if some part has no value.
    #[inline]
    pub fn cast(&self, monitor: &mut Monitor<'_>, constants: &mut Constants) -> Option<Value> {
        match self {
            Mould::Var(var) => monitor.get(*var).present(),
            Mould::Constant(constant) => Some(constants.value(constant, monitor)),
            Mould::Compound(name, parts) => Mould::cast_compound(name, parts, monitor, constants),
            Mould::Computed(expr) => monitor.value(expr).present(),
        }
    }

    fn cast_compound(
        name: &Constant,
        parts: &[Mould<'_>],
        monitor: &mut Monitor<'_>,
        constants: &mut Constants,
    ) -> Option<Value> {
        let mut args = SmallVec::<[Value; 4]>::new();
        for part in parts {
            args.push(part.cast(monitor, constants)?);
        }
        let name = constants.value(name, monitor);
        Some(monitor.terms().compound(name, &args))
    }
}
