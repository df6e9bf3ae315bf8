//! The values that a formula works out, and the facts that they come from.

use super::reasons::{Explainer, Told};
use crate::eval::{Given, Reading};
use crate::spec::{AggregateOp, Binder, Comparison, Expr, Formula, Kind, Relation, Role, Source, Var};
use crate::time::{Run, TimeSet};

/// How many of the bindings that an aggregate counts, or of the spells of a formula, are cited.
const MOST_CITED: usize = 8;

/// Whether the source is a field, a value at another point or a duration, whose formula has the text of all of it.
fn is_named(source: &Source) -> Option<&Formula> {
    let Source::Aggregate { op, body, .. } = source else { return None };
    let is_choice = matches!(*body.kind, Kind::Or(_));
    (!op.is_pointwise() || *op == AggregateOp::Only && !is_choice).then_some(body)
}

impl Explainer<'_, '_> {
    pub(super) fn show_computed(
        &mut self,
        formula: &Formula,
        var: Var,
        source: &Source,
        body: &Formula,
        point: u64,
        truth: bool,
    ) -> Told {
        if matches!(source, Source::Now) {
            return self.with_given(vec![(var, Given::Point(point))], |this| this.show(body, point, truth));
        }
        let Some(value) = self.computed_value(formula, var, source, point)? else {
            return self.conclude(|this| match is_named(source) {
                Some(named) => format!("{} has no value{}", this.quote_text(named), this.when(formula, point)),
                None => format!(
                    "{} compares with something that has no value{}",
                    this.quote(formula),
                    this.when(formula, point)
                ),
            });
        };
        if let Some(named) = is_named(source) {
            self.say(|this| format!("{} is {}", this.quote_text(named), this.given_text(&value)));
        }
        self.with_given(vec![(var, value)], |this| this.show(body, point, truth));
        let Source::Aggregate { op, binders, body: counted, .. } = source else { return Some(()) };
        let sure = std::mem::replace(&mut self.sure, Reading::Complete);
        let shown = self.cite_sources(*op, binders, counted, point);
        self.sure = sure;
        shown
    }

    /// The inner `None` says that it has none.
    fn computed_value(&mut self, formula: &Formula, var: Var, source: &Source, point: u64) -> Option<Option<Given>> {
        let result = Var { slot: self.spec.slots, role: Role::Data };
        let named = Kind::Relation(Relation::Compare(Comparison::Equal), Expr::Var(result), Expr::Var(var));
        let asked = formula.with_kind(Kind::With(var, source.clone(), formula.with_kind(named)));
        let found = self.probe.bindings(&asked, &[], &self.given, self.sure, point, 1)?;
        Some(found.into_iter().flatten().find(|(known, _)| *known == result).map(|(_, value)| value))
    }

    fn cite_sources(&mut self, op: AggregateOp, binders: &[Binder], body: &Formula, point: u64) -> Told {
        if op.is_pointwise() {
            return self.cite_bindings(binders, body, point);
        }
        let end = if op == AggregateOp::Latest { point + 1 } else { self.probe.trace().points() };
        let points = self.where_is(body, true, &TimeSet::range(0, end))?;
        let spells: Vec<Run> = points.runs().to_vec();
        if op == AggregateOp::Latest {
            return self.cite_bindings(binders, body, spells.last()?.end - 1);
        }
        if op == AggregateOp::TotalDuration {
            return spells.iter().take(MOST_CITED).try_for_each(|spell| self.cite_bindings(binders, body, spell.start));
        }
        let spell = spells.into_iter().find(|spell| spell.end > point)?;
        self.say(|this| format!("that spell lasts {}", this.stretch(&TimeSet::range(spell.start, spell.end))));
        self.cite_bindings(binders, body, spell.start)?;
        self.cite_bindings(binders, body, spell.end - 1)
    }

    fn cite_bindings(&mut self, binders: &[Binder], body: &Formula, point: u64) -> Told {
        let mut bindings = self.probe.bindings(body, binders, &self.given, Reading::Complete, point, MOST_CITED + 1)?;
        if bindings.len() > MOST_CITED {
            bindings.truncate(MOST_CITED);
            self.say(|_| format!("(only {MOST_CITED} of its bindings are cited)"));
        }
        self.aside(|this| {
            bindings.into_iter().try_for_each(|values| this.with_given(values, |this| this.show(body, point, true)))
        })
    }
}
