//! `rate(F)`, `rate(F given G)` and `applies(P)`.

use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::{AggregateOp, Binder, Expr, Formula, Kind, OpenRate, Property, Rated, Source, Var};
use crate::syntax::ast::{self, Argument, Infix, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use crate::term::Function;
use std::sync::Arc;

impl Lowerer<'_> {
    /// `span` is that of the whole call. A rate without outer variables is tallied trace by trace, so no trace need be
    /// kept for it.
    pub(super) fn rate(&mut self, argument: &ast::Expr, span: Span) -> Lowered<Expr> {
        let (written, condition) = if let Ast::Infix(Infix::Given, written, condition) = &*argument.kind {
            (written, Some(condition))
        } else {
            (argument, None)
        };
        let first_own_slot = self.slots;
        let outer_lowest = std::mem::replace(&mut self.lowest_slot, u32::MAX);
        let property = self.of_one_trace(written)?;
        let given = condition.map(|condition| self.of_one_trace(condition)).transpose()?;
        let is_closed = self.lowest_slot >= first_own_slot;
        self.lowest_slot = self.lowest_slot.min(outer_lowest);
        if self.position.aligned && !is_closed {
            return Err(super::intervals::not_on_one_clock(argument.span));
        }
        for inner in [&property].into_iter().chain(&given) {
            let has_intervals = inner.uses.has_intervals && !is_closed;
            self.inherit(&crate::spec::Uses { has_intervals, ..inner.uses.clone() }, argument.span)?;
        }
        let applied = if given.is_none() { property.application() } else { None };
        let text = self.sources.text(span) + &self.scope.arguments();
        let rated = Rated { span, text, property, given, applied };
        let value = if is_closed {
            self.uses.rates.push(self.rated.len());
            self.rated.push(rated);
            self.computed(Source::Rate(self.rated.len() - 1))
        } else {
            self.open_rate(rated)
        };
        self.rate_values.insert(value.clone());
        Ok(value)
    }

    fn of_one_trace(&mut self, written: &ast::Expr) -> Lowered<Arc<Property>> {
        let inside = Position { global: false, aligned: false, between_traces: false, at_first: true, ..self.position };
        let (formula, uses) = self.apart(inside, |this| this.formula(written))?;
        if uses.compares_traces || !uses.rates.is_empty() {
            return Err(Fault::new(Code::Formula, written.span, "`rate` takes a property of one trace"));
        }
        Ok(Arc::new(Property::new(self.sources.text(written.span), None, written.span, formula, uses)))
    }

    /// `rate(F given G)  =  count(m: trace where F @ m & G @ m) / count(m: trace where G @ m)`
    fn open_rate(&mut self, rated: Rated) -> Expr {
        let mut counts: Vec<(Var, Var)> = Vec::new();
        let mut count = |properties: Vec<&Arc<Property>>| {
            let trace: Binder = self.trace_binder(rated.span);
            let each = properties.into_iter().map(|property| property.holding_in(trace.var)).collect();
            let body = Formula::new(Kind::And(each), rated.span);
            let trace_var = trace.var;
            let value =
                self.computed(Source::Aggregate { op: AggregateOp::Count, binders: vec![trace], value: None, body });
            value.each_var(&mut |count| counts.push((count, trace_var)));
            value
        };
        let holding = count([&rated.property].into_iter().chain(&rated.given).collect());
        let all = count(rated.given.iter().collect());
        self.uses.open_rates.push(OpenRate { rated, counts });
        Expr::apply(Function::Over, vec![holding, all])
    }

    /// The property in `applies(P)`. With any other argument, `applies` is an atom.
    pub(super) fn applied_property<'e>(&self, args: &'e [Argument]) -> Option<&'e Name> {
        let [Argument { field: None, value }] = args else { return None };
        let Ast::Name(name) = &*value.kind else { return None };
        (matches!(self.meaning(name), Some(Meaning::Property(..))) && self.variable(name).is_none()).then_some(name)
    }
}
