//! The windows and bounds that a formula demands, and copies of them that demand more.

use crate::explain::length_text;
use crate::spec::{Arguments, Atom, Comparison, Expr, Formula, Kind, Pattern, Relation};
use crate::term::{Function, Number, Term};
use crate::time::{Bound, Window};
use crate::trace::Trace;

/// A part of a formula, and whether making it true helps to make the whole true.
#[derive(Clone, Copy)]
pub(super) struct Signed<'f> {
    pub formula: &'f Formula,
    pub is_positive: bool,
}

impl<'f> Signed<'f> {
    /// The parts directly inside that have a sign. Those of `<=>`, of aggregates and of `becomes` have none.
    pub fn parts(self) -> Vec<Signed<'f>> {
        let same = |formula: &'f Formula| Signed { formula, ..self };
        let other = |formula: &'f Formula| Signed { formula, is_positive: !self.is_positive };
        match &*self.formula.kind {
            Kind::Not(body) => vec![other(body)],
            Kind::Implies(condition, consequence) => vec![other(condition), same(consequence)],
            Kind::Or(parts) if parts.len() == 1 => Vec::new(),
            Kind::And(parts) | Kind::Or(parts) => parts.iter().map(same).collect(),
            Kind::Until(_, hold, goal) => vec![same(hold), same(goal)],
            Kind::Sometime(_, body)
            | Kind::Throughout(_, body)
            | Kind::At(_, body)
            | Kind::In(_, body)
            | Kind::Across(_, body)
            | Kind::Forall(_, body)
            | Kind::Exists(_, body)
            | Kind::With(_, _, body) => vec![same(body)],
            Kind::Bool(_)
            | Kind::Atom(_)
            | Kind::Relation(..)
            | Kind::Order(..)
            | Kind::Match(..)
            | Kind::Member(..)
            | Kind::Iff(..)
            | Kind::Landmark(_)
            | Kind::Call(_)
            | Kind::Verdict(..) => Vec::new(),
        }
    }
}

/// Something that can be made to demand more by a margin.
pub(super) struct Limit<'f> {
    pub part: Signed<'f>,
    form: Form,
}

enum Form {
    /// With its far end, as a distance; and whether to demand more is to shorten it.
    Window { window: Window, reach: Number, shortens: bool },
    /// `value` is demanded to lie below `bound`, or above it.
    Bound { value: Bounded, is_upper: bool, bound: Expr },
}

enum Bounded {
    Expr(Expr),
    /// The field at this position of an atom.
    Field(usize),
}

/// Those in what the formula demands, and not in its conditions.
pub(super) fn limits<'f>(part: Signed<'f>, trace: &Trace, found: &mut Vec<Limit<'f>>) {
    found.extend(forms(part, trace).into_iter().map(|form| Limit { part, form }));
    let conditions = usize::from(matches!(&*part.formula.kind, Kind::Implies(..)));
    part.parts().into_iter().skip(conditions).for_each(|inner| limits(inner, trace, found));
}

fn forms(Signed { formula, is_positive }: Signed<'_>, trace: &Trace) -> Vec<Form> {
    let window = |window: Window, seeks: bool| {
        let ahead = if window.is_future() { window } else { window.mirrored() };
        let [near, reach] = ahead.lengths(&trace.clock);
        let reach = reach.filter(|reach| Some(*reach) != near)?;
        Some(Form::Window { window, reach, shortens: seeks == is_positive })
    };
    let bound = |value: Bounded, comparison: Comparison, bound: Expr| {
        let is_upper = matches!(comparison, Comparison::Less | Comparison::AtMost) == is_positive;
        let is_number = bound.as_const().is_none_or(|term| term.as_number().is_some());
        (comparison.is_order() && is_number).then_some(Form::Bound { value, is_upper, bound })
    };
    let kind = &*formula.kind;
    if let Kind::Sometime(own, _) | Kind::Until(own, ..) = kind {
        window(*own, true).into_iter().collect()
    } else if let Kind::Throughout(Some(own), _) = kind {
        window(*own, false).into_iter().collect()
    } else if let Kind::Relation(Relation::Compare(comparison), a, b) = kind {
        let (value, comparison, limit) =
            if a.as_const().is_some() { (b, comparison.swapped(), a) } else { (a, *comparison, b) };
        bound(Bounded::Expr(value.clone()), comparison, limit.clone()).into_iter().collect()
    } else if let Kind::Atom(Atom { args: Arguments::Named(fields), .. }) = kind {
        let test = |(position, (_, pattern)): (usize, &(String, Pattern))| {
            let Pattern::Test(comparison, limit) = pattern else { return None };
            bound(Bounded::Field(position), *comparison, Expr::Const(limit.clone()))
        };
        fields.iter().enumerate().filter_map(test).collect()
    } else {
        Vec::new()
    }
}

impl Limit<'_> {
    /// The position of the field that it bounds, if it stands in an atom.
    pub fn field(&self) -> Option<usize> {
        if let Form::Bound { value: Bounded::Field(position), .. } = self.form { Some(position) } else { None }
    }

    /// For a window: the step of the clock, of which every margin is a multiple, and the greatest margin that there can be.
    pub fn steps(&self, trace: &Trace) -> Option<(Number, Number)> {
        let Form::Window { reach, shortens, .. } = self.form else { return None };
        let span = trace.clock.stamp(trace.points() - 1).minus(trace.clock.stamp(0))?;
        Some((trace.clock.step(), if shortens { reach } else { span }))
    }

    /// The part, demanding more by `margin`. With `strictly`, a value may not lie on the new bound either.
    pub fn tightened(&self, margin: Number, strictly: bool) -> Option<Formula> {
        let Signed { formula, is_positive } = self.part;
        let mut kind = (*formula.kind).clone();
        match &self.form {
            Form::Window { window, reach, shortens } => {
                let high = Some(Bound::at(if *shortens { reach.minus(margin)? } else { reach.plus(margin)? }));
                let changed = if window.is_future() {
                    Window { high, ..*window }
                } else {
                    Window { high, ..window.mirrored() }.mirrored()
                };
                if let Kind::Sometime(own, _) | Kind::Until(own, ..) | Kind::Throughout(Some(own), _) = &mut kind {
                    *own = changed;
                }
            }
            Form::Bound { value, is_upper, bound } => {
                let shift = if *is_upper { Function::Minus } else { Function::Plus };
                let bound = Expr::apply(shift, vec![bound.clone(), Expr::Const(Term::Number(margin))]);
                let demanded = if strictly { Comparison::Less } else { Comparison::AtMost };
                let demanded = if *is_upper { demanded } else { demanded.swapped() };
                let comparison = if is_positive { demanded } else { demanded.opposite() };
                match (value, &mut kind) {
                    (Bounded::Expr(value), _) => {
                        kind = Kind::Relation(Relation::Compare(comparison), value.clone(), bound)
                    }
                    (Bounded::Field(position), Kind::Atom(Atom { args: Arguments::Named(fields), .. })) => {
                        fields[*position].1 = Pattern::Test(comparison, bound.as_const()?.clone());
                    }
                    (Bounded::Field(_), _) => return None,
                }
            }
        }
        Some(formula.with_kind(kind))
    }

    /// How near the trace came, given the greatest margin with which the property holds.
    pub fn words(&self, margin: Number, trace: &Trace) -> Option<String> {
        Some(match &self.form {
            Form::Window { reach, shortens: true, .. } => {
                let [taken, allowed] = [reach.minus(margin)?, *reach].map(|length| length_text(trace, length));
                let has_same_unit = |(_, unit): &(&str, &str)| allowed.contains(&format!(" {unit}"));
                format!(
                    "answered at {} of {allowed}",
                    taken.split_once(' ').filter(has_same_unit).map_or(&*taken, |(number, _)| number)
                )
            }
            Form::Window { reach, shortens: false, .. } => {
                let [kept, asked] = [reach.plus(margin)?, *reach].map(|length| length_text(trace, length));
                format!("kept up for {kept}, with {asked} asked")
            }
            Form::Bound { is_upper, bound, .. } => match bound.as_const().and_then(Term::as_number) {
                Some(bound) if *is_upper => format!("at most {} of {bound}", bound.minus(margin)?),
                Some(bound) => format!("at least {}, against {bound}", bound.plus(margin)?),
                None => format!("{margin} to spare"),
            },
        })
    }
}
