//! Temporal operators, windows, and formulas read at another point or in another trace.

use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::{Binder, Comparison, Delay, Expr, Formula, Kind, Mention, Moment, Relation, Role};
use crate::syntax::ast::{self, PrefixOp, UntilOp};
use crate::syntax::{Fault, Span};
use crate::term::Number;
use crate::time::{Bound, Window};

impl Lowerer<'_> {
    /// Lowers something that is read at other points than the first.
    pub(super) fn elsewhere<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.at(Position { at_first: false, ..self.position }, lower)
    }

    fn operand(&mut self, body: &ast::Expr, looks_back: bool) -> Lowered<Formula> {
        if looks_back { self.formula(body) } else { self.elsewhere(|this| this.formula(body)) }
    }

    pub(super) fn prefix(
        &mut self,
        op: PrefixOp,
        window: Option<&ast::Window>,
        body: &ast::Expr,
        span: Span,
    ) -> Lowered<Kind> {
        self.needs_trace(span)?;
        let word = op.word();
        self.mention(Span { end: span.start + word.len() as u32, ..span }, Mention::Hides(word.into(), "a keyword"));
        let window = window.map(|window| self.window(window)).transpose()?;
        let looks_back = match op {
            PrefixOp::Historically | PrefixOp::Once | PrefixOp::Previous | PrefixOp::Becomes => true,
            PrefixOp::Always | PrefixOp::Never | PrefixOp::Eventually | PrefixOp::Next => false,
        };
        if matches!(op, PrefixOp::Previous | PrefixOp::Becomes | PrefixOp::Next) {
            self.note_current_point();
        }
        let written = body;
        let body = if op == PrefixOp::Never {
            self.negated(|this| this.operand(body, looks_back))?
        } else {
            self.operand(body, looks_back)?
        };
        if matches!(op, PrefixOp::Previous | PrefixOp::Next) {
            self.doubt_shift(op, written, &body, span);
        }
        let ahead = window.unwrap_or(Window::FUTURE);
        Ok(match op {
            PrefixOp::Always => Kind::Throughout(window, body),
            PrefixOp::Never => Kind::Throughout(window, body.negated()),
            PrefixOp::Eventually => Kind::Sometime(ahead, body),
            PrefixOp::Historically => Kind::Throughout(Some(ahead.mirrored()), body),
            PrefixOp::Once => Kind::Sometime(ahead.mirrored(), body),
            PrefixOp::Next => Kind::Sometime(Window::NEXT, body),
            PrefixOp::Previous => Kind::Sometime(Window::NEXT.mirrored(), body),
            PrefixOp::Becomes => {
                let before = Formula::new(Kind::Sometime(Window::NEXT.mirrored(), body.clone()), span);
                // One conjunction inside a disjunction, so that the two halves are not taken for two instances.
                Kind::Or(vec![self.node(Kind::And(vec![body, before.negated()]), span)])
            }
        })
    }

    pub(super) fn until(
        &mut self,
        op: UntilOp,
        window: Option<&ast::Window>,
        hold: &ast::Expr,
        goal: &ast::Expr,
        span: Span,
    ) -> Lowered<Kind> {
        self.needs_trace(span)?;
        let ahead = window.map_or(Ok(Window::FUTURE), |window| self.window(window))?;
        let (window, looks_back) = match op {
            UntilOp::Until => (ahead, false),
            UntilOp::Since => (ahead.mirrored(), true),
        };
        let hold = self.operand(hold, looks_back)?;
        let goal = self.operand(goal, looks_back)?;
        Ok(Kind::Until(window, hold, goal))
    }

    pub(super) fn leads_to(
        &mut self,
        cause: &ast::Expr,
        delay: Option<&ast::Window>,
        effect: &ast::Expr,
        span: Span,
    ) -> Lowered<Kind> {
        self.needs_trace(span)?;
        let delay = self.delay(delay)?;
        let cause = self.negated(|this| this.operand(cause, false))?;
        let effect = self.operand(effect, false)?;
        Ok(Kind::Throughout(None, delay.implication(cause, effect, span)))
    }

    pub(super) fn delay(&mut self, written: Option<&ast::Window>) -> Lowered<Delay> {
        let Some(written) = written else {
            return Ok(Delay { least: Number::ZERO, most: Some(Number::ZERO), lengths: None });
        };
        let delay = match self.bounds(written)?[..] {
            _ if !written.low_included || !written.high_included => None,
            [Some(least), most] => Some(Delay { least, most, lengths: None }),
            [Some(least), most, Some(g), Some(h)] => Some(Delay { least, most, lengths: Some((g, h)) }),
            _ => None,
        };
        let hint = "the effect comes between e and f later; the cause lasts g, and the effect h. Only f may be `*`";
        delay.ok_or_else(|| Fault::new(Code::Formula, written.span, "a delay is `[e,f]` or `[e,f,g,h]`").hint(hint))
    }

    fn window(&mut self, written: &ast::Window) -> Lowered<Window> {
        let [Some(low), high] = self.bounds(written)?[..] else {
            return Err(Fault::new(
                Code::Formula,
                written.span,
                "a window has two bounds, and only the second may be `*`",
            ));
        };
        let high = high.map(|high| Bound { included: written.high_included, ..Bound::at(high) });
        Ok(Window::ahead(Bound { included: written.low_included, ..Bound::at(low) }, high))
    }

    fn bounds(&mut self, written: &ast::Window) -> Lowered<Vec<Option<Number>>> {
        let mut bounds = Vec::new();
        for bound in &written.bounds {
            bounds.push(bound.as_ref().map(|bound| self.bound(bound)).transpose()?);
        }
        match bounds[..] {
            [Some(low), Some(high), ..] if low > high && !self.position.unapplied => {
                Err(Fault::new(Code::Formula, written.span, "this window ends before it starts")
                    .hint("write the smaller bound first, also for the past"))
            }
            _ => Ok(bounds),
        }
    }

    fn bound(&mut self, written: &ast::Expr) -> Lowered<Number> {
        let value = self.value(written)?;
        match value.expr.as_const().and_then(|term| term.as_number()) {
            Some(number) if !number.is_negative() => Ok(number),
            Some(_) => Err(Fault::new(Code::Formula, written.span, "a bound cannot be negative")
                .hint("`once`, `historically` and `since` look back")),
            None if self.position.unapplied && value.bare.is_none() => Ok(Number::ZERO),
            None => {
                let hint = "declare it with `const`, or use a time variable: `exists u: time. u >= now & u <= now + N & F @ u`";
                let near = self.constant_like(&self.sources.text(written.span));
                Err(Fault::new(Code::Formula, written.span, "a bound must be a constant number").hint(hint).offer(near))
            }
        }
    }

    /// `state(t) |= F` and `state(m, t) |= F`.
    pub(super) fn in_state(
        &mut self,
        place: &[ast::Expr],
        span: Span,
        body: impl FnOnce(&mut Self) -> Lowered<Formula>,
    ) -> Lowered<Kind> {
        match place {
            [rest @ .., port] if rest.len() == 2 || rest.len() == 1 && is_port(port) => {
                let port = self.pattern(port)?;
                self.ports.push(port);
                let port = Some(self.ports.len() - 1);
                self.at(Position { port, ..self.position }, |this| this.in_plain_state(rest, span, body))
            }
            _ => self.in_plain_state(place, span, body),
        }
    }

    fn in_plain_state(
        &mut self,
        place: &[ast::Expr],
        span: Span,
        body: impl FnOnce(&mut Self) -> Lowered<Formula>,
    ) -> Lowered<Kind> {
        match place {
            [when] => self.at_value(when, span, body),
            [trace, when] => {
                // The name of a trace is no value in any trace, so it draws no warning.
                let mentions = self.uses.mentions.len();
                let trace = self.value(trace)?.expr;
                self.uses.mentions.truncate(mentions);
                self.uses.compares_traces = true;
                if !self.position.aligned {
                    return self
                        .in_trace(trace, span, |this| this.around(span, |this| this.at_value(when, span, body)));
                }
                self.at_value(when, span, |this| {
                    let body = this.at(Position { between_traces: false, ..this.position }, body)?;
                    Ok(Formula::new(Kind::Across(trace, body), span))
                })
            }
            _ => Err(Fault::new(Code::Formula, span, "a state is `state(t)`, `state(m, t)` or `state(m, t, PORT)`")),
        }
    }

    fn in_trace(&mut self, trace: Expr, span: Span, body: impl FnOnce(&mut Self) -> Lowered<Formula>) -> Lowered<Kind> {
        if self.position.aligned {
            return Err(super::intervals::not_on_one_clock(span));
        }
        self.uses.compares_traces = true;
        Ok(Kind::In(trace, self.at(Position { between_traces: false, at_first: true, ..self.position }, body)?))
    }

    /// `written @ when`, where `written` is a formula or a value.
    pub(super) fn at_written(
        &mut self,
        written: &ast::Expr,
        when: &ast::Expr,
        span: Span,
        body: impl FnOnce(&mut Self) -> Lowered<Formula>,
    ) -> Lowered<Kind> {
        let mut lowered = None;
        let kind = self.at_value(when, span, |this| body(this).inspect(|body| lowered = Some(body.clone())))?;
        lowered.inspect(|lowered| self.doubt_at(written, lowered, when));
        Ok(kind)
    }

    /// `F @ when`.
    pub(super) fn at_value(
        &mut self,
        when: &ast::Expr,
        span: Span,
        body: impl FnOnce(&mut Self) -> Lowered<Formula>,
    ) -> Lowered<Kind> {
        let operand = self.value(when)?;
        if let Some(span) = operand.bare {
            return Err(Fault::new(Code::Unbound, span, "nothing binds this, so it is not a time")
                .hint("bind it, as in `exists t: time. ...`"));
        }
        if matches!(operand.expr, Expr::Var(var) if var.role == Role::Trace) {
            return self.in_trace(operand.expr, span, body);
        }
        self.needs_clock(span)?;
        let operand = operand.expr.interval_start().map_or(operand, |start| Expr::Stamp(start).into());
        let body = if operand.expr == Expr::Stamp(Moment::Now) { body(self)? } else { self.elsewhere(body)? };
        if let Expr::Stamp(moment) = operand.expr {
            return Ok(Kind::At(moment, body));
        }
        let var = self.fresh(Role::Time);
        let own = Expr::Stamp(Moment::Var(var));
        let time = self.beside(operand.expr, &own, when.span);
        let stamped = Kind::Relation(Relation::Compare(Comparison::Equal), own, time);
        let both = Kind::And(vec![self.node(stamped, when.span), Formula::new(Kind::At(Moment::Var(var), body), span)]);
        Ok(Kind::Exists(vec![Binder { var, name: "_".into(), span, sort: None }], Formula::new(both, span)))
    }
}

fn is_port(written: &ast::Expr) -> bool {
    matches!(&*written.kind, ast::Kind::Call(name, _) if matches!(&*name.text, "input" | "output" | "internal"))
}
