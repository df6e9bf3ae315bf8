//! Values: constants, terms, arithmetic and aggregates.

use super::{Hoisted, Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::{
    AggregateOp, Comparison, Expr, Formula, Kind, Mention, Moment, Operand, Relation, Role, Source, Var,
};
use crate::syntax::ast::{self, Aggregator, Argument, Infix, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use crate::term::{Function, PAIR, Term};

pub(super) fn arithmetic(infix: Infix) -> Option<Function> {
    match infix {
        Infix::Plus => Some(Function::Plus),
        Infix::Minus => Some(Function::Minus),
        Infix::Times => Some(Function::Times),
        Infix::Over => Some(Function::Over),
        Infix::Modulo => Some(Function::Modulo),
        Infix::Compare(_) | Infix::In | Infix::At | Infix::Implies | Infix::Iff | Infix::Given | Infix::Field => None,
    }
}

/// Whether no declaration and no variable can give the name another value.
pub(super) fn is_value_word(name: &str) -> bool {
    matches!(name, "_" | "now" | "first" | "last" | "true" | "false")
}

pub(super) fn equation(var: Var, value: Expr) -> Kind {
    Kind::Relation(Relation::Compare(Comparison::Equal), Expr::Var(var), value)
}

impl Lowerer<'_> {
    /// A value on a side of a comparison or in arithmetic, where `abs(X)` is a function.
    pub(super) fn value(&mut self, written: &ast::Expr) -> Lowered<Operand> {
        self.deeper(written.span, |this| this.value_kind(written))
    }

    /// A value as an argument of an atom or a term, where `abs(X)` is a term too.
    pub(super) fn term(&mut self, written: &ast::Expr) -> Lowered<Operand> {
        if let Ast::Call(name, args) = &*written.kind
            && !self.is_computed_argument(written)
        {
            self.deeper(written.span, |this| this.compound(name, args, written.span))
        } else {
            self.value(written)
        }
    }

    /// Whether a call that stands as an argument is worked out: a function with arithmetic in it, or a definition of a value.
    pub(super) fn is_computed_argument(&self, written: &ast::Expr) -> bool {
        match &*written.kind {
            Ast::Call(name, args) => match self.meaning(name) {
                Some(Meaning::Define(parameters, body)) => {
                    parameters.len() == args.len() && self.defines_value(parameters, body)
                }
                _ if name.quoted => false,
                _ if name.text == "if" => {
                    args.len() == 3 && !matches!(*args[0].value.kind, Ast::Name(_) | Ast::Call(..))
                }
                _ => {
                    Function::named(&name.text, args.len()).is_some()
                        && args.iter().any(|arg| self.is_computed_argument(&arg.value))
                }
            },
            Ast::Infix(Infix::At | Infix::Field, ..) | Ast::Aggregate(..) => true,
            Ast::Infix(infix, ..) => arithmetic(*infix).is_some(),
            Ast::Name(_)
            | Ast::Number(_)
            | Ast::Duration(_)
            | Ast::List(_)
            | Ast::Negative(_)
            | Ast::And(_)
            | Ast::Or(_)
            | Ast::Not(_)
            | Ast::KnownFalse(_)
            | Ast::Prefix(..)
            | Ast::Until(..)
            | Ast::LeadsTo(..)
            | Ast::State(..)
            | Ast::Forall(..)
            | Ast::Exists(..)
            | Ast::Refused(_)
            | Ast::Sift(..) => false,
        }
    }

    /// A value as an argument of a definition.
    pub(super) fn argument(&mut self, written: &ast::Expr) -> Lowered<Operand> {
        if written.word() == Some("_") {
            return Ok(Expr::Var(self.some_value(|_| None)).into());
        }
        let operand = self.at(Position { needs_number: false, ..self.position }, |this| this.value(written))?;
        self.pin_beyond_end(&operand.expr, written.span);
        Ok(Operand { expr: self.pinned(operand.expr), argument: operand.argument.or(Some(written.span)), ..operand })
    }

    /// The same value, with `now` replaced by a variable for the point that is current here.
    pub(super) fn pinned(&mut self, expr: Expr) -> Expr {
        if !expr.reads_now() {
            return expr;
        }
        let here = self.fresh(Role::Time);
        self.hoisted.push(Hoisted::With(here, Source::Now));
        let pin = &mut |leaf: &Expr| if leaf.reads_now() { Expr::Stamp(Moment::Var(here)) } else { leaf.clone() };
        expr.map_leaves(pin)
    }

    pub(super) fn number(&mut self, written: &ast::Expr) -> Lowered<Expr> {
        let operand = self.at(Position { needs_number: true, ..self.position }, |this| this.value(written))?;
        self.refuse_bare(&operand, None).map(|()| operand.expr)
    }

    pub(crate) fn constant(&mut self, written: &ast::Expr) -> Lowered<Term> {
        let hoisted = self.hoisted.len();
        let value = self.term(written).map(|operand| operand.expr);
        self.hoisted.truncate(hoisted);
        let Expr::Const(term) = value? else {
            return Err(Fault::new(Code::Formula, written.span, "a constant is needed here"));
        };
        Ok(term)
    }

    fn value_kind(&mut self, written: &ast::Expr) -> Lowered<Operand> {
        if let Some(value) = self.interval_value(written) {
            return value.map(Operand::from);
        }
        let span = written.span;
        let expr = match &*written.kind {
            Ast::Name(name) => return self.named_value(name),
            Ast::Call(name, args) => return self.called_value(name, args, span),
            Ast::Number(number) => Expr::Const(Term::Number(*number)),
            Ast::Duration(seconds) => {
                self.mention(span, Mention::Unit);
                Expr::Const(Term::Number(*seconds))
            }
            Ast::List(items) => Expr::list(items.iter().map(|item| Ok(self.term(item)?.expr)).collect::<Lowered<_>>()?),
            Ast::Negative(inner) => Expr::apply(Function::Negative, vec![self.number(inner)?]),
            Ast::Infix(Infix::At, value, when) => self.value_at(value, when, span)?,
            Ast::Infix(Infix::Field, record, field) => self.field(record, field, span)?,
            Ast::Infix(infix, a, b) => match arithmetic(*infix) {
                Some(function) => {
                    let (left, right) = (self.number(a)?, self.number(b)?);
                    Expr::apply(
                        function,
                        vec![self.beside(left.clone(), &right, a.span), self.beside(right, &left, b.span)],
                    )
                }
                None => return Err(not_a_value(span)),
            },
            Ast::Aggregate(aggregator, value, binders, body) => {
                self.aggregate(*aggregator, value.as_ref(), binders, body, span)?
            }
            Ast::And(_)
            | Ast::Or(_)
            | Ast::Not(_)
            | Ast::KnownFalse(_)
            | Ast::Prefix(..)
            | Ast::Until(..)
            | Ast::LeadsTo(..)
            | Ast::State(..)
            | Ast::Forall(..)
            | Ast::Exists(..)
            | Ast::Refused(_)
            | Ast::Sift(..) => return Err(not_a_value(span)),
        };
        Ok(expr.into())
    }

    pub(super) fn named_value(&mut self, name: &Name) -> Lowered<Operand> {
        if let Some(operand) = self.variable(name).cloned() {
            operand.expr.each_var(&mut |var| self.lowest_slot = self.lowest_slot.min(var.slot));
            self.grow(operand.expr.size(), 0, name.span)?;
            return Ok(operand);
        }
        if is_value_word(&name.text) && matches!(self.meaning(name), Some(Meaning::Const(_))) {
            let message =
                format!("`{}` has a meaning of its own here, and is not the constant of that name", name.text);
            self.uses.warnings.push(Fault::new(Code::HiddenName, name.span, message).hint("rename the constant"));
        }
        let moment = match (name.text.as_str(), self.meaning(name)) {
            _ if name.quoted => return Ok(Expr::Const(Term::text(&name.text)).into()),
            ("true" | "false", _) => return Ok(Expr::Const(Term::Bool(name.text == "true")).into()),
            ("now", _) => match self.position.now {
                Some(stamp) => return Ok(Expr::Var(stamp).into()),
                None => {
                    self.note_current_point();
                    Moment::Now
                }
            },
            ("first", _) => Moment::First,
            ("last", _) => Moment::Last,
            ("_", _) => {
                return Err(Fault::new(
                    Code::Formula,
                    name.span,
                    "`_` matches anything, so it has no value of its own",
                ));
            }
            (text, Some(Meaning::Const(body))) => {
                let declared = self.names.items[text].0;
                let value = self.expand(declared, name.span, Vec::new(), |this| this.value(body))?;
                return value.expr.as_const().map(|_| value.clone()).ok_or_else(|| {
                    Fault::new(Code::Formula, body.span, "a constant is needed here")
                        .hint("use `define` for a value that depends on the trace")
                });
            }
            (_, Some(Meaning::Define([], body))) if self.defines_value(&[], body) => {
                return self.called_value(name, &[], name.span);
            }
            _ => return self.bare_name(name),
        };
        self.needs_clock(name.span)?;
        Ok(Expr::Stamp(moment).into())
    }

    fn bare_name(&mut self, name: &Name) -> Lowered<Operand> {
        if crate::syntax::looks_like_variable(&name.text) && !self.names.declared.contains(&name.text) {
            return Err(self.unbound_variable(name));
        }
        self.mention(name.span, Mention::Constant(name.text.clone()));
        Ok(Operand { expr: Expr::Const(Term::text(&name.text)), bare: Some(name.span), argument: None })
    }

    fn called_value(&mut self, name: &Name, args: &[Argument], span: Span) -> Lowered<Operand> {
        if matches!(self.meaning(name), Some(Meaning::Define(..))) {
            if self.place_in_circle(name).is_some() {
                return self.recursive_value(name, args, span).map(Operand::from);
            }
            return self.call(name, args, Self::value);
        }
        if let Some(value) = self.word(name, args).and_then(|word| self.function(word, args, span)) {
            return value.map(Operand::from);
        }
        let built_in = !name.quoted && args.iter().all(|arg| arg.field.is_none());
        let expr = match (name.text.as_str(), args, Function::named(&name.text, args.len())) {
            ("rate", [body], _) if built_in => self.rate(&body.value, span)?,
            ("if", [condition, yes, no], _) if built_in => {
                self.choice(&condition.value, [&yes.value, &no.value], span)?
            }
            (_, _, Some(function)) if built_in => {
                Expr::apply(function, args.iter().map(|arg| self.number(&arg.value)).collect::<Lowered<_>>()?)
            }
            _ => return self.compound(name, args, span),
        };
        Ok(expr.into())
    }

    pub(super) fn compound(&mut self, name: &Name, written: &[Argument], span: Span) -> Lowered<Operand> {
        let mut args = Vec::new();
        for arg in written {
            let value = self.term(&arg.value)?.expr;
            args.push(match &arg.field {
                Some(field) => Expr::compound(PAIR, vec![Expr::Const(Term::text(&field.text)), value]),
                None => value,
            });
        }
        Ok(Operand { expr: Expr::compound(&name.text, args), bare: (!name.quoted).then_some(span), argument: None })
    }

    pub(super) fn computed(&mut self, source: Source) -> Expr {
        let var = self.fresh(Role::Computed);
        self.hoisted.push(Hoisted::With(var, source));
        Expr::Var(var)
    }

    fn aggregate(
        &mut self,
        Aggregator { op, span }: Aggregator,
        value: Option<&ast::Expr>,
        binders: &[ast::Binder],
        body: &ast::Expr,
        whole: Span,
    ) -> Lowered<Expr> {
        if let (AggregateOp::Only, None, [only]) = (op, value, binders) {
            return self.only_value(only, body, whole);
        }
        let takes_value = op != AggregateOp::Count;
        match value {
            Some(value) if !takes_value => {
                return Err(Fault::new(
                    Code::Formula,
                    value.span,
                    "`count` takes only variables: `count(X, Y where F)`",
                ));
            }
            None if takes_value => {
                let word = op.word();
                return Err(Fault::new(
                    Code::Formula,
                    span,
                    format!("`{word}` needs a value: `{word}(E for X, Y where F)`"),
                ));
            }
            _ => {}
        }
        let mut picks_time = false;
        let source = self.bind(binders, |this, binders| {
            let mut body = this.formula(body)?;
            let Some(written) = value else { return Ok(Source::Aggregate { op, binders, value: None, body }) };
            let value = this.fresh(Role::Data);
            let given = this.around(written.span, |this| {
                let taken = this.number(written)?;
                picks_time = op.picks() && this.is_time(&taken);
                Ok(equation(value, taken))
            })?;
            body = Formula::new(Kind::And(vec![body, given]), written.span);
            Ok(Source::Aggregate { op, binders, value: Some(value), body })
        })?;
        let result = self.computed(source);
        result.each_var(&mut |var| self.stamp_vars.extend(picks_time.then_some(var)));
        Ok(result)
    }

    /// `value(N where F)`
    fn only_value(&mut self, binder: &ast::Binder, written: &ast::Expr, span: Span) -> Lowered<Expr> {
        let (source, named) = self.bind(std::slice::from_ref(binder), |this, binders| {
            let mut parts = vec![this.formula(written)?];
            let named = this.named_value(&binder.name)?.expr;
            let value = if let Expr::Var(var) = named { var } else { this.fresh(Role::Data) };
            parts.extend((named != Expr::Var(value)).then(|| this.node(equation(value, named.clone()), span)));
            let body = this.node(Kind::And(parts), span);
            Ok((Source::Aggregate { op: AggregateOp::Only, binders, value: Some(value), body }, named))
        })?;
        Ok(self.computed_like(source, &named))
    }

    /// `if(F, a, b)  =  value(V where F & V = a | !F & V = b)`
    fn choice(&mut self, condition: &ast::Expr, branches: [&ast::Expr; 2], span: Span) -> Lowered<Expr> {
        let condition = self.formula(condition)?;
        let value = self.fresh(Role::Data);
        let mut cases = Vec::new();
        for (condition, branch) in [condition.clone(), condition.negated()].into_iter().zip(branches) {
            let given = self.around(branch.span, |this| Ok(equation(value, this.value(branch)?.expr)))?;
            cases.push(Formula::new(Kind::And(vec![condition, given]), span));
        }
        let body = Formula::new(Kind::Or(cases), span);
        Ok(self.computed(Source::Aggregate { op: AggregateOp::Only, binders: Vec::new(), value: Some(value), body }))
    }
}

pub(super) fn not_a_value(span: Span) -> Fault {
    Fault::new(Code::Formula, span, "this is a formula, and a value is needed here")
        .hint("`if(F, 1, 0)` makes a number of a formula")
}
