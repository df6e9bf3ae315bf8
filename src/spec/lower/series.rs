//! Values that are read from the trace, or at other points: fields, `before`, `after`, `latest`, `@` and durations.

use super::values::equation;
use super::{Hoisted, Lowered, Lowerer};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::{AggregateOp, Expr, Formula, Kind, Moment, Role, Source, Var};
use crate::syntax::ast::{self, Argument, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use crate::time::Window;

/// The formula that gives a variable some value, and that value.
struct Giving {
    var: Var,
    formula: Formula,
    value: Expr,
}

impl Lowerer<'_> {
    /// `agent(id: A).wealth  =  value(V where agent(id: A, wealth: V))`
    pub(super) fn field(&mut self, record: &ast::Expr, field: &ast::Expr, span: Span) -> Lowered<Expr> {
        let (Ast::Call(name, args), Ast::Name(field)) = (&*record.kind, &*field.kind) else {
            return Err(Fault::new(Code::Formula, record.span, "a record is needed here"));
        };
        if matches!(self.meaning(name), Some(Meaning::Define(..))) || self.word(name, args).is_some() {
            let fault = Fault::new(Code::Formula, record.span, format!("`{}` is no record here", name.text));
            return Err(fault.hint("take the field of the record itself, as in `before(agent(id: A).wealth)`"));
        }
        let var = self.fresh(Role::Data);
        // No name that can be typed is empty, so this one hides none.
        let hole = Name { text: String::new(), quoted: false, span: field.span };
        let asked = Argument { field: Some(field.clone()), value: ast::Expr::new(Ast::Name(hole), field.span)? };
        let args: Vec<Argument> = args.iter().cloned().chain([asked]).collect();
        let outer = self.scope.clone();
        self.scope = outer.with(vec![(String::new(), Expr::Var(var).into())]);
        let body = self.around(span, |this| this.atom(name, &args, true, span));
        self.scope = outer;
        Ok(self.picked(AggregateOp::Only, Giving { var, formula: body?, value: Expr::Var(var) }))
    }

    fn giving(&mut self, written: &ast::Expr) -> Lowered<Giving> {
        let var = self.fresh(Role::Data);
        let mut value = Expr::Var(var);
        let formula = self.around(written.span, |this| {
            value = this.number(written)?;
            Ok(equation(var, value.clone()))
        })?;
        Ok(Giving { var, formula, value })
    }

    fn picked(&mut self, op: AggregateOp, Giving { var, formula, value }: Giving) -> Expr {
        let source = Source::Aggregate { op, binders: Vec::new(), value: Some(var), body: formula };
        self.computed_like(source, &value)
    }

    /// The value of a source that hands on `value`. It is a stamp, or spelt as in the trace, if that is.
    pub(super) fn computed_like(&mut self, source: Source, value: &Expr) -> Expr {
        let is_from_trace = match value {
            Expr::Var(var) => matches!(var.role, Role::Data | Role::Picked),
            Expr::OfText(function, _) => *function != crate::spec::TextFunction::Length,
            Expr::Const(_) | Expr::Stamp(_) | Expr::Compound(..) | Expr::List(_) | Expr::Apply(..) => false,
        };
        let result = self.fresh(if is_from_trace { Role::Picked } else { Role::Computed });
        if self.is_time(value) {
            self.stamp_vars.insert(result);
        }
        self.hoisted.push(Hoisted::With(result, source));
        Expr::Var(result)
    }

    /// `before(E)  =  value(V where previous (V = E))`, and `after(E)` likewise.
    pub(super) fn shifted(&mut self, window: Window, written: &ast::Expr, span: Span) -> Lowered<Expr> {
        self.needs_trace(span)?;
        self.note_current_point();
        let giving = self.giving(written)?;
        let nowhere = window.is_future().then(|| unwritten(Kind::Bool(false), span));
        let open = self.beyond_end_of(&giving.value, span).or(nowhere);
        let formula = self.node(Kind::Sometime(window, giving.formula), span);
        let result = self.picked(AggregateOp::Only, Giving { formula, ..giving });
        Ok(self.open_where(result, open.map(|open| Kind::Sometime(window, open)), span))
    }

    pub(super) fn latest(&mut self, written: &ast::Expr, span: Span) -> Lowered<Expr> {
        self.needs_trace(span)?;
        let giving = self.giving(written)?;
        let formula = self.node(Kind::And(vec![giving.formula]), span);
        Ok(self.picked(AggregateOp::Latest, Giving { formula, ..giving }))
    }

    /// `(E @ t)  =  value(V where (V = E) @ t)`
    pub(super) fn value_at(&mut self, written: &ast::Expr, when: &ast::Expr, span: Span) -> Lowered<Expr> {
        let mut inner = None;
        let there = |this: &mut Self| Ok(inner.insert(this.giving(written)?).formula.clone());
        let formula = self.around(span, |this| this.at_written(written, when, span, there))?;
        let giving = inner.ok_or_else(|| Fault::new(Code::Formula, span, "a value is needed here"))?;
        let open = match self.beyond_end_of(&giving.value, span) {
            Some(open) => Some(self.around(span, |this| this.at_value(when, span, |_| Ok(open)))?),
            None => None,
        };
        let result = self.picked(AggregateOp::Only, Giving { formula, ..giving });
        Ok(self.open_where(result, open.map(|open| (*open.kind).clone()), span))
    }

    pub(super) fn spells(&mut self, op: AggregateOp, written: &ast::Expr, span: Span) -> Lowered<Expr> {
        self.needs_trace(span)?;
        let body = self.formula(written)?;
        let body = self.node(Kind::And(vec![body]), span);
        Ok(self.computed(Source::Aggregate { op, binders: Vec::new(), value: None, body }))
    }

    fn open_where(&mut self, result: Expr, open: Option<Kind>, span: Span) -> Expr {
        if let (Expr::Var(var), Some(open)) = (&result, open) {
            self.beyond_end.insert(*var, unwritten(open, span));
        }
        result
    }

    /// The formula that is open where one of these values lies after the trace, if any can.
    pub(super) fn beyond_end(&self, vars: Vec<Var>, span: Span) -> Option<Formula> {
        let parts: Vec<Formula> = vars.iter().filter_map(|var| self.beyond_end.get(var).cloned()).collect();
        (!parts.is_empty()).then(|| unwritten(Kind::Or(parts), span))
    }

    fn beyond_end_of(&self, value: &Expr, span: Span) -> Option<Formula> {
        let mut vars = Vec::new();
        value.each_var(&mut |var| vars.push(var));
        self.beyond_end(vars, span)
    }

    /// An argument is worked out at the call, so whether it lies after the trace is settled there too.
    pub(super) fn pin_beyond_end(&mut self, argument: &Expr, span: Span) {
        argument.each_var(&mut |var| {
            if let Some(open) = self.beyond_end.get(&var).filter(|open| !matches!(*open.kind, Kind::At(..))).cloned() {
                let here = self.fresh(Role::Time);
                self.hoisted.push(Hoisted::With(here, Source::Now));
                self.beyond_end.insert(var, unwritten(Kind::At(Moment::Var(here), open), span));
            }
        });
    }
}

fn unwritten(kind: Kind, span: Span) -> Formula {
    Formula::new(kind, Span { start: span.end, ..span })
}
