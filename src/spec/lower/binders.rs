//! Variables and their sorts.

use super::values::is_value_word;
use super::{Lowered, Lowerer, Position};
use crate::error::{Code, nearest};
use crate::spec::names::BUILT_IN_SORTS;
use crate::spec::{Binder, Comparison, Expr, Formula, Kind, Moment, Relation, Role, Scope, Universe, Var};
use crate::syntax::ast::{self, Name, Sort};
use crate::syntax::{Fault, Span};
use crate::term::Term;
use crate::time::Window;

impl Lowerer<'_> {
    /// Lowers what the variables reach over.
    pub(super) fn bind<T>(
        &mut self,
        written: &[ast::Binder],
        lower: impl FnOnce(&mut Self, Vec<Binder>) -> Lowered<T>,
    ) -> Lowered<T> {
        let outer = self.scope.clone();
        let binders: Lowered<Vec<Binder>> = written.iter().map(|binder| self.binder(binder)).collect();
        if let Ok(binders) = &binders {
            self.note_before_sorts(written, binders);
        }
        let inner = Position { depth: self.position.depth + written.len() / 2, ..self.position };
        let lowered = binders.and_then(|binders| self.at(inner, |this| lower(this, binders)));
        self.scope = outer;
        lowered
    }

    /// In `X, Y: Girl` the sort is that of `Y` alone. Whether it was meant for `X` too shows only on a trace.
    fn note_before_sorts(&mut self, written: &[ast::Binder], binders: &[Binder]) {
        let mut next_sort: Option<&Sort> = None;
        for (written, binder) in written.iter().zip(binders).rev() {
            match (&written.sort, next_sort) {
                (Some(Sort::Named(name)), _) if !self.names_sort(name) => next_sort = None,
                (Some(Sort::OfBound(_)), _) => next_sort = None,
                (Some(sort), _) => next_sort = Some(sort),
                (None, Some(sort)) if !self.position.between_traces => {
                    let supposed = Binder { sort: self.sort(sort, binder.var, binder.span).ok(), ..binder.clone() };
                    self.uses.before_sorts.push((supposed, crate::syntax::print::sort(sort)));
                }
                (None, _) => {}
            }
        }
    }

    fn declare(&mut self, name: &str, value: Expr) {
        self.scope = self.scope.with(vec![(name.into(), value.into())]);
    }

    fn binder(&mut self, written: &ast::Binder) -> Lowered<Binder> {
        let Name { text: name, span, .. } = written.name.clone();
        if is_value_word(&name) {
            return Err(Fault::new(
                Code::Formula,
                span,
                format!("`{name}` has a meaning of its own, and cannot be a variable"),
            ));
        }
        let sort = match &written.sort {
            Some(Sort::OfBound(bound)) => self.sort_of_bound(bound)?,
            own => own.clone().map(|sort| (sort, self.scope.clone())),
        };
        let binder = self.binder_of_sort(sort.as_ref(), name, span)?;
        self.written_sorts.extend(sort.map(|sort| (binder.var, sort)));
        Ok(binder)
    }

    /// That of the first variable in it that has one. `now`, `first` and `last` are times.
    fn sort_of_bound(&self, bound: &ast::Expr) -> Lowered<Option<(Sort, Scope)>> {
        let mut is_time = matches!(bound.word(), Some("now" | "first" | "last"));
        if let ast::Kind::Name(name) = &*bound.kind
            && let Some(operand) = self.variable(name)
        {
            let mut sort = None;
            operand.expr.each_var(&mut |var| sort = sort.or(self.written_sorts.get(&var)));
            if sort.is_some() {
                return Ok(sort.cloned());
            }
            is_time = operand.expr.has_stamp();
        }
        if is_time {
            let time = Name { text: "time".into(), quoted: false, span: bound.span };
            return Ok(Some((Sort::Named(ast::Expr::new(ast::Kind::Name(time), bound.span)?), Scope::default())));
        }
        let mut sorts = bound.kind.children().into_iter().map(|part| self.sort_of_bound(part));
        sorts.find(|sort| !matches!(sort, Ok(None))).unwrap_or(Ok(None))
    }

    fn binder_of_sort(&mut self, written: Option<&(Sort, Scope)>, name: String, span: Span) -> Lowered<Binder> {
        let built_in = if let Some((Sort::Named(sort), _)) = written { sort.word() } else { None };
        let built_in = built_in.filter(|sort| !self.names.sorts.contains_key(sort));
        if let Some(kind @ ("interval" | "whole_time")) = built_in {
            let (var, sort, value) = self.landmark_variable(kind == "interval", span)?;
            self.declare(&name, value);
            return Ok(Binder { var, name, span, sort: Some(sort) });
        }
        let (var, sort) = match built_in {
            Some("time" | "TIME") if !self.position.global => (self.fresh(Role::Time), None),
            Some("time" | "TIME") => {
                let var = self.fresh(Role::Stamp);
                let stamped =
                    Kind::Relation(Relation::Compare(Comparison::Equal), Expr::Var(var), Expr::Stamp(Moment::Now));
                (var, Some(self.in_some_trace(somewhere(Formula::new(stamped, span)))))
            }
            Some(kind @ ("trace" | "TRACE")) => {
                self.uses.has_intervals |= kind == "TRACE";
                let var = self.fresh(Role::Trace);
                self.uses.compares_traces = true;
                (var, Some(Formula::new(Kind::Member(var, Universe::Traces), span)))
            }
            _ => {
                let var = self.fresh(Role::Data);
                let lower = |(sort, scope): &(Sort, Scope)| {
                    let outer = std::mem::replace(&mut self.scope, scope.clone());
                    let lowered = self.sort(sort, var, span);
                    self.scope = outer;
                    lowered
                };
                (var, written.map(lower).transpose()?)
            }
        };
        // A variable without a sort takes its values from the traces themselves.
        self.uses.compares_traces |= self.position.between_traces && sort.is_none();
        let value = if var.role == Role::Time { Expr::Stamp(Moment::Var(var)) } else { Expr::Var(var) };
        self.declare(&name, value);
        Ok(Binder { var, name, span, sort })
    }

    /// The formula that says that `var` is of the sort.
    pub(super) fn sort(&mut self, sort: &Sort, var: Var, span: Span) -> Lowered<Formula> {
        match sort {
            Sort::Named(name) | Sort::OfBound(name) => self.named_sort(name, var, span),
            Sort::Range(low, high) => self.around(span, |this| {
                let low = this.number(low)?;
                let high = this.number(high)?;
                Ok(Kind::Member(var, Universe::Range(this.pinned(low), this.pinned(high))))
            }),
            Sort::Members(written) => {
                let mut members = written.iter().map(|member| self.constant(member)).collect::<Lowered<Vec<Term>>>()?;
                members.sort();
                members.dedup();
                Ok(Formula::new(Kind::Member(var, Universe::Members(members.into())), span))
            }
            Sort::Where(member, body) => {
                let outer = self.scope.clone();
                self.declare(&member.text, Expr::Var(var));
                let inside = Position { at_first: false, between_traces: false, port: None, ..self.position };
                let body = self.at(inside, |this| this.formula(body));
                self.scope = outer;
                Ok(if self.position.between_traces { self.in_some_trace(somewhere(body?)) } else { somewhere(body?) })
            }
        }
    }

    pub(super) fn names_sort(&self, written: &ast::Expr) -> bool {
        written.word().is_some_and(|name| self.names.sorts.contains_key(name))
    }

    fn named_sort(&mut self, name: &ast::Expr, var: Var, span: Span) -> Lowered<Formula> {
        let text =
            if let ast::Kind::Name(name) = &*name.kind { name.text.clone() } else { self.sources.text(name.span) };
        let Some(&(declared, sort)) = self.names.sorts.get(text.as_str()) else {
            if matches!(text.as_str(), "integer" | "real") {
                return Ok(Formula::new(Kind::Member(var, Universe::Numbers { whole: text == "integer" }), span));
            }
            let fault =
                Fault::unknown_name(name.span, "sort", &text).hint(format!("declare it, as `sort {text} = {{a, b}}`, or import a file that does; properties do not see a model's declarations"));
            return Err(fault.offer(nearest(&text, self.names.sorts.keys().chain(BUILT_IN_SORTS).copied())));
        };
        self.expand(declared, name.span, Vec::new(), |this| this.sort(sort, var, span))
    }

    /// Finds the faults of a sort that no property may be using.
    pub(crate) fn check_sort(&mut self, name: &Name, sort: &Sort) -> Lowered<()> {
        let var = self.fresh(Role::Data);
        self.expand(name, name.span, Vec::new(), |this| this.sort(sort, var, name.span).map(drop))
    }

    fn in_some_trace(&mut self, body: Formula) -> Formula {
        let trace = self.trace_binder(body.span);
        let span = body.span;
        let inside = Formula::new(Kind::In(Expr::Var(trace.var), body), span);
        Formula::new(Kind::Exists(vec![trace], inside), span)
    }

    pub(super) fn trace_binder(&mut self, span: Span) -> Binder {
        let var = self.fresh(Role::Trace);
        self.uses.compares_traces = true;
        Binder { var, name: "_".into(), span, sort: Some(Formula::new(Kind::Member(var, Universe::Traces), span)) }
    }
}

fn somewhere(body: Formula) -> Formula {
    let span = body.span;
    Formula::new(Kind::Sometime(Window::EVERYWHERE, body), span)
}
