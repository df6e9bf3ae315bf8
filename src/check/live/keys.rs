//! Finds the properties that treat each value of one variable by itself, as `always (asks(who: X) => once ...(who: X))` does.

use crate::spec::{Arguments, Formula, Kind, Part, Pattern, Property, Role, Source, Var};
use crate::time::{Bound, Window};
use indexmap::IndexSet;

/// In each part of a keyed property, every atom has one of the outer variables, the key, in a field. An instance then
/// depends only on the records that have its key, and on the latest stamp. It can become a certain violation only
/// when such a record comes, or when a deadline of one passes.
#[derive(Clone, Debug, Default)]
pub(super) struct Keying {
    pub fields: IndexSet<String>,
    /// The far ends of the windows that look ahead.
    pub deadlines: IndexSet<Bound>,
}

impl Keying {
    /// `None` if the property is not keyed.
    pub fn of(property: &Property) -> Option<Keying> {
        let mut all = Keying::default();
        for part in &property.parts {
            all.add(part.binders.iter().find_map(|binder| Keying::of_part(part, binder.var))?);
        }
        Some(all)
    }

    pub fn add(&mut self, more: Keying) {
        self.fields.extend(more.fields);
        self.deadlines.extend(more.deadlines);
    }

    fn of_part(part: &Part, key: Var) -> Option<Keying> {
        let (Kind::Implies(trigger, _) | Kind::Not(trigger)) = &*part.body.kind else { return None };
        let is_plain = part.binders.iter().all(|binder| binder.var.role == Role::Data);
        let mut keying = Keying::default();
        let mut formulas = part.binders.iter().flat_map(|binder| &binder.sort).chain([&part.body]);
        let is_keyed = formulas.all(|formula| keying.take(formula, key, false));
        (part.at_every_point && is_plain && needs_record(trigger) && is_keyed).then_some(keying)
    }

    /// Says whether the formula is keyed. A window inside another would have deadlines that no record marks.
    fn take(&mut self, formula: &Formula, key: Var, is_in_window: bool) -> bool {
        if let Kind::Atom(atom) = &*formula.kind {
            let Arguments::Named(fields) = &atom.args else { return false };
            let own = fields.iter().find(|(_, pattern)| *pattern == Pattern::Var(key));
            self.fields.extend(own.map(|(field, _)| field.clone()));
            return own.is_some();
        }
        let Some((window, sought)) = search(formula) else {
            let mut children = formula.children().into_iter();
            return reads_own_point(&formula.kind) && children.all(|child| self.take(child, key, is_in_window));
        };
        self.deadlines.extend(window.high.filter(|_| window.is_future()));
        !is_in_window && is_in_stamps(window) && needs_record(sought) && self.take(sought, key, true)
    }
}

/// The window of `once`, `eventually` or `never`, and what is looked for in it.
fn search(formula: &Formula) -> Option<(&Window, &Formula)> {
    if let Kind::Throughout(Some(window), body) = &*formula.kind
        && let Kind::Not(sought) = &*body.kind
    {
        return Some((window, sought));
    }
    if let Kind::Sometime(window, sought) = &*formula.kind { Some((window, sought)) } else { None }
}

fn reads_own_point(kind: &Kind) -> bool {
    match kind {
        Kind::Bool(_) | Kind::Atom(_) | Kind::Relation(..) | Kind::Match(..) | Kind::Member(..) => true,
        Kind::Not(_) | Kind::And(_) | Kind::Or(_) | Kind::Implies(..) | Kind::Iff(..) => true,
        Kind::Forall(binders, _) | Kind::Exists(binders, _) => binders.iter().all(|own| own.var.role == Role::Data),
        Kind::With(_, Source::Aggregate { op, binders, .. }, _) => {
            op.is_pointwise() && binders.iter().all(|own| own.var.role == Role::Data)
        }
        Kind::With(_, Source::Rate(_) | Source::Now, _)
        | Kind::Order(..)
        | Kind::Sometime(..)
        | Kind::Throughout(..)
        | Kind::Until(..)
        | Kind::At(..)
        | Kind::In(..)
        | Kind::Across(..)
        | Kind::Landmark(_)
        | Kind::Verdict(..)
        | Kind::Call(_) => false,
    }
}

/// Whether it is bounded, and sees the same records whatever other points the clock has.
fn is_in_stamps(window: &Window) -> bool {
    !window.is_unbounded()
        && [window.low, window.high].iter().flatten().all(|bound| bound.steps == 0)
        && [window.min_points, window.max_points].iter().flatten().all(|points| *points == 0)
}

/// Whether it is false at a point that has no record with the key.
fn needs_record(formula: &Formula) -> bool {
    if let Kind::And(parts) = &*formula.kind {
        parts.iter().any(needs_record)
    } else if let Kind::Or(parts) = &*formula.kind {
        parts.iter().all(needs_record)
    } else if let Kind::Exists(_, body) | Kind::With(_, _, body) = &*formula.kind {
        needs_record(body)
    } else {
        matches!(&*formula.kind, Kind::Atom(_))
    }
}
