//! `sum`, `case` and `closure`: the expressions of `.fm` files that hold formulas or variables of their own.

use super::build::{Builder, all, built_in, equal, infix, node};
use super::entry::{Entry, is_named, mentions};
use super::properties::Translator;
use super::scope::Scope;
use super::term::{Form, Outcome, Term, Variable};
use crate::syntax::ast::{AggregateOp, Aggregator, Expr, Infix, Kind};

/// The longest fold that is written out step by step.
const MOST_FOLDED: usize = 100;

fn binds(term: &Term<'_>) -> bool {
    matches!(term.shape(), ("sum", [_, _]) | ("case", [_, _, _]) | ("closure", [_, _, _, _]))
}

impl<'t> Translator<'_, 't> {
    /// Resolves a term that may hold `sum`, `case` or `closure`, and translates it. Those bind names of their own, so
    /// each is translated first, stands in as a variable meanwhile, and is put in its place afterwards.
    pub fn with_totals(
        &mut self,
        term: &Term<'t>,
        translate: fn(&mut Self, &Term<'t>) -> Outcome<Expr>,
    ) -> Outcome<Expr> {
        let mut totals = Vec::new();
        let plain = self.without_totals(term, &mut totals)?;
        let resolved = self.scope.resolve(&plain)?;
        let translated = translate(self, &resolved)?;
        if totals.is_empty() {
            Ok(translated)
        } else {
            translated.replacing(&|name| totals.get(name.strip_prefix('#')?.parse::<usize>().ok()?).cloned())
        }
    }

    fn without_totals(&mut self, term: &Term<'t>, totals: &mut Vec<Expr>) -> Outcome<Term<'t>> {
        if !binds(term) {
            return term.map(|part| self.without_totals(part, totals));
        }
        let names = self.scope.names.len();
        let taken = self.taken.len();
        totals.push(self.total(term)?);
        self.scope.names.truncate(names);
        self.taken.truncate(taken);
        let stand_in = Variable { name: format!("#{}", totals.len() - 1), sort: term.clone(), is_point: false };
        Ok(Term::leaf(Form::Bound(stand_in.into()), term.span))
    }

    fn total(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        let span = term.span;
        let number = |this: &mut Self, term: &Term<'t>| this.with_totals(term, Self::arithmetic);
        let aggregate = |this: &mut Self, op: AggregateOp, entries: &Term<'t>, value: &Term<'t>| {
            let (binders, conditions) = this.binders(entries, value)?;
            node(
                Kind::Aggregate(Aggregator { op, span }, Some(number(this, value)?), binders, all(conditions, span)?),
                span,
            )
        };
        match term.parts() {
            [entries, value] => aggregate(self, AggregateOp::Sum, entries, value),
            [condition, yes, no] => {
                let branch =
                    |this: &mut Self, term: &Term<'t>| this.with_totals(term, |this, term| this.side(term, false));
                let choice =
                    built_in("if", vec![self.formula(condition)?, branch(self, yes)?, branch(self, no)?], span)?;
                Ok(choice)
            }
            [entries, start, accumulator, step] => {
                let name = Entry::of(accumulator, &Scope::default())?.text();
                let other = step
                    .parts()
                    .iter()
                    .position(|part| is_named(part, &name))
                    .and_then(|own| step.parts().get(1 - own.min(1)))
                    .filter(|other| !mentions(other, &name));
                match (step.shape(), other) {
                    (("+", [_, _]), Some(term)) => infix(
                        number(self, start)?,
                        Infix::Plus,
                        aggregate(self, AggregateOp::Sum, entries, term)?,
                        span,
                    ),
                    ((extreme @ ("max" | "min"), [_, _]), Some(term)) => {
                        let op = if extreme == "max" { AggregateOp::Max } else { AggregateOp::Min };
                        let start = number(self, start)?;
                        let found = aggregate(self, op, entries, term)?;
                        built_in(
                            "if",
                            vec![
                                equal(found.clone(), found.clone(), span)?,
                                built_in(extreme, vec![start.clone(), found], span)?,
                                start,
                            ],
                            span,
                        )
                    }
                    _ => self.unrolled(entries, start, &name, step),
                }
            }
            _ => Err(term.fault("this has the wrong number of arguments")),
        }
    }

    /// Any other fold is written out, which takes sorts that are known without a trace.
    fn unrolled(&mut self, entries: &Term<'t>, start: &Term<'t>, accumulator: &str, step: &Term<'t>) -> Outcome<Expr> {
        let mut combinations = Vec::new();
        let listed = self.scope.each_combination(entries.list()?, &mut |scope| {
            combinations.push(scope.names.clone());
            if combinations.len() > MOST_FOLDED { Err(entries.fault("")) } else { Ok(()) }
        });
        listed.map_err(|_| entries.fault(format!("a `closure` that is not a sum, a maximum or a minimum needs listed sorts with at most {MOST_FOLDED} combinations")))?;
        let mut folded = self.with_totals(start, Self::arithmetic)?;
        let outer = self.scope.names.clone();
        // A fold in the step has more names in scope, and so a stand-in of its own.
        let own = format!("#folded{}", outer.len());
        for names in combinations {
            self.scope.names = names;
            let stand_in = Variable { name: own.clone(), sort: start.clone(), is_point: false };
            self.scope.names.push((accumulator.into(), Term::leaf(Form::Bound(stand_in.into()), start.span)));
            self.scope.charge(step, folded.size())?;
            folded =
                self.with_totals(step, Self::arithmetic)?.replacing(&|name| (name == own).then(|| folded.clone()))?;
        }
        self.scope.names = outer;
        Ok(folded)
    }
}
