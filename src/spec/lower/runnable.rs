//! Refuses the parts of a rule that a simulator, which sees one state at a time, cannot run.

use super::Lowered;
use crate::error::Code;
use crate::spec::{Atom, Binder, Expr, Formula, Kind, Role, Source, Universe};
use crate::syntax::{Fault, Span};

pub(super) fn stamp_in_effect(span: Span) -> Fault {
    Fault::new(Code::Model, span, "a rule can read only `now`, and only in its cause")
        .hint("bind it there, as `T = now`")
}

/// Whether it has a stamp, or a function of intervals.
pub(super) fn reads_clock(expr: &Expr) -> bool {
    expr.has_stamp() || expr.any(&|part| matches!(part, Expr::Apply(function, _) if function.is_about_intervals()))
}

fn reads_other_points(span: Span) -> Fault {
    Fault::new(Code::Model, span, "a rule can read only the current state")
        .hint("remember the past in an atom, with `persist`")
}

pub(super) fn runnable_binder(binder: &Binder) -> Lowered<()> {
    let fault = || {
        Fault::new(
            Code::Model,
            binder.span,
            "a rule cannot range over times, traces or a sort that is taken from the whole trace",
        )
    };
    let is_value = match binder.var.role {
        Role::Data | Role::Stamp | Role::Computed | Role::Picked => true,
        Role::Time | Role::Trace => false,
    };
    let plain = is_value && binder.sort.iter().all(|sort| runnable(sort, false).is_ok());
    if plain { Ok(()) } else { Err(fault().hint("list the sort's members, or match an atom that is given")) }
}

/// A rule sees one state. Its effect sees none.
pub(super) fn runnable(formula: &Formula, reads_state: bool) -> Lowered<()> {
    let span = formula.span;
    match &*formula.kind {
        Kind::Atom(_) if !reads_state => {
            return Err(
                Fault::new(Code::Model, span, "an effect cannot depend on the state").hint("move this to the cause")
            );
        }
        Kind::Atom(Atom { name: None, .. }) => {
            return Err(Fault::new(Code::Model, span, "a rule must name the atoms that it reads"));
        }
        Kind::Call(_) => {
            return Err(Fault::new(Code::Model, span, "a rule cannot use a recursive definition")
                .hint("derive it by rules of its own, one step at a time"));
        }
        Kind::Order(..) | Kind::With(_, Source::Now, _) => return Err(stamp_in_effect(span)),
        Kind::Relation(_, a, b) | Kind::Member(_, Universe::Range(a, b)) if reads_clock(a) || reads_clock(b) => {
            return Err(stamp_in_effect(span));
        }
        Kind::Match(value, _) if reads_clock(value) => return Err(stamp_in_effect(span)),
        Kind::With(_, Source::Aggregate { op, .. }, _) if !op.is_pointwise() => return Err(reads_other_points(span)),
        Kind::Forall(binders, _) | Kind::Exists(binders, _) | Kind::With(_, Source::Aggregate { binders, .. }, _) => {
            binders.iter().try_for_each(runnable_binder)?;
        }
        Kind::Sometime(..)
        | Kind::Throughout(..)
        | Kind::Until(..)
        | Kind::At(..)
        | Kind::In(..)
        | Kind::Across(..)
        | Kind::Verdict(..)
        | Kind::With(_, Source::Rate(_), _) => return Err(reads_other_points(span)),
        Kind::Bool(_)
        | Kind::Atom(_)
        | Kind::Relation(..)
        | Kind::Match(..)
        | Kind::Member(..)
        | Kind::Not(_)
        | Kind::And(_)
        | Kind::Or(_)
        | Kind::Implies(..)
        | Kind::Iff(..)
        | Kind::Landmark(_) => {}
    }
    formula.children().into_iter().try_for_each(|child| runnable(child, reads_state))
}
