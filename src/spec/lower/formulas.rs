//! Connectives, comparisons, and the names that stand for formulas.

use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::words::Word;
use crate::spec::{Comparison, Expr, Formula, Kind, Mention, Operand, Pattern, Question, Relation, Role, TextFunction};
use crate::syntax::ast::{self, Argument, Infix, Kind as Ast, Name, PrefixOp};
use crate::syntax::{Fault, Span};
use crate::term::{Term, date};

impl Lowerer<'_> {
    pub(crate) fn formula(&mut self, expr: &ast::Expr) -> Lowered<Formula> {
        let lower = |this: &mut Self| this.around(expr.span, |this| this.formula_kind(expr));
        self.at(Position { needs_number: false, ..self.position }, |this| this.deeper(expr.span, lower))
    }

    fn formulas(&mut self, exprs: &[ast::Expr]) -> Lowered<Vec<Formula>> {
        exprs.iter().map(|expr| self.formula(expr)).collect()
    }

    /// `F <=> G` reads each side twice, so a chain of n would cost 2^n. `<=>` is associative, and a balanced tree of the
    /// same sides costs n^2. A short chain keeps the grouping that was written, which its explanation follows.
    fn equivalence(&mut self, a: &ast::Expr, b: &ast::Expr) -> Lowered<Kind> {
        const SHORT_CHAIN: usize = 4;
        fn balanced(sides: &[Formula]) -> Formula {
            let [first, .., last] = sides else { return sides[0].clone() };
            let (left, right) = sides.split_at(sides.len() / 2);
            Formula::new(Kind::Iff(balanced(left), balanced(right)), first.span.to(last.span))
        }
        let (mut sides, mut open) = (Vec::new(), vec![b, a]);
        while let Some(side) = open.pop() {
            if let Ast::Infix(Infix::Iff, a, b) = &*side.kind { open.extend([b, a]) } else { sides.push(side) }
        }
        if sides.len() <= SHORT_CHAIN {
            return Ok(Kind::Iff(self.formula(a)?, self.formula(b)?));
        }
        let sides: Vec<Formula> = sides.into_iter().map(|side| self.formula(side)).collect::<Lowered<_>>()?;
        Ok((*balanced(&sides).kind).clone())
    }

    fn formula_kind(&mut self, expr: &ast::Expr) -> Lowered<Kind> {
        let span = expr.span;
        Ok(match &*expr.kind {
            Ast::Name(name) => self.named_formula(name, &[], span)?,
            Ast::Call(name, args) => self.named_formula(name, args, span)?,
            Ast::Refused(fault) => return Err(fault.clone()),
            Ast::KnownFalse(atom) => self.atom_with_truth(atom, false)?,
            Ast::Not(body) => Kind::Not(self.negated(|this| this.formula(body))?),
            Ast::And(parts) => Kind::And(self.formulas(parts)?),
            Ast::Or(parts) => Kind::Or(self.formulas(parts)?),
            Ast::Infix(Infix::Implies, a, b) => {
                self.doubt_always_before_implication(a, b);
                Kind::Implies(self.negated(|this| this.formula(a))?, self.formula(b)?)
            }
            Ast::Infix(Infix::Iff, a, b) => self.equivalence(a, b)?,
            Ast::Infix(Infix::Compare(comparison), a, b) => self.comparison(*comparison, a, b)?,
            Ast::Infix(Infix::In, item, list) => self.membership(item, list)?,
            Ast::Infix(Infix::At, body, when) => self.at_written(body, when, span, |this| this.formula(body))?,
            Ast::Infix(Infix::Given, ..) => {
                return Err(Fault::new(Code::Formula, span, "`given` stands only in `rate(F given G)`"));
            }
            Ast::State(args, body) => self.in_state(args, span, |this| this.formula(body))?,
            Ast::Prefix(op, window, body) => self.prefix(*op, window.as_ref(), body, span)?,
            Ast::Until(op, window, hold, goal) => self.until(*op, window.as_ref(), hold, goal, span)?,
            Ast::LeadsTo(cause, delay, effect) => self.leads_to(cause, delay.as_ref(), effect, span)?,
            Ast::Forall(binders, body) => {
                self.bind(binders, |this, binders| Ok(Kind::Forall(binders, this.formula(body)?)))?
            }
            Ast::Exists(binders, body) => {
                self.bind(binders, |this, binders| Ok(Kind::Exists(binders, this.formula(body)?)))?
            }
            Ast::List(items) if items.len() == 1 && !self.is_value(&items[0]) => {
                (*self.formula(&items[0])?.kind).clone()
            }
            Ast::Infix(Infix::Field, ..) => {
                return Err(not_a_formula(span).hint("compare it, as in `agent(id: A).alive = true`"));
            }
            Ast::Infix(Infix::Plus | Infix::Minus | Infix::Times | Infix::Over | Infix::Modulo, ..)
            | Ast::Number(_)
            | Ast::Duration(_)
            | Ast::List(_)
            | Ast::Negative(_)
            | Ast::Aggregate(..)
            | Ast::Sift(..) => return Err(not_a_formula(span)),
        })
    }

    fn named_formula(&mut self, name: &Name, args: &[Argument], span: Span) -> Lowered<Kind> {
        if args.is_empty() && self.variable(name).is_some() {
            let fault =
                Fault::new(Code::Formula, span, format!("`{}` is a variable, and a formula is needed here", name.text));
            return Err(
                fault.hint(format!("compare it, as in `{0} = true`, or quote it to mean the atom '{0}'", name.text))
            );
        }
        let positional = args.iter().all(|arg| arg.field.is_none());
        let word = self.word(name, args);
        // Among arguments, as in `duration(once(p))`, the parser takes an operator for the name of a term.
        if let (true, [operand], Some(op)) = (positional, args, PrefixOp::named(name)) {
            return self.prefix(op, None, &operand.value, span);
        }
        match (self.meaning(name), name.text.as_str(), args) {
            _ if name.quoted => self.atom(name, args, true, span),
            (Some(Meaning::Define(..)), ..) if self.place_in_circle(name).is_some() => {
                self.recursive_formula(name, args, span)
            }
            (Some(Meaning::Define(..)), ..) => {
                self.call(name, args, |this, body| Ok((*this.formula(body)?.kind).clone()))
            }
            (Some(Meaning::Property(..)), _, []) => self.verdict(name, Question::Holds),
            _ if word == Some(Word::Applies) => {
                self.verdict(self.applied_property(args).unwrap_or(name), Question::Applies)
            }
            (_, _, [operand]) if word == Some(Word::Known) => self.known(&operand.value),
            (_, _, [operand]) if word.is_some() && matches!(*operand.value.kind, Ast::Infix(Infix::Field, ..)) => {
                Err(not_a_formula(span).hint(format!("compare it, as in `{}(...) > 0`", name.text)))
            }
            (Some(Meaning::Const(_)), _, []) => {
                let Expr::Const(Term::Bool(truth)) = self.named_value(name)?.expr else {
                    return Err(not_a_formula(span));
                };
                Ok(Kind::Bool(truth))
            }
            (_, "true" | "false", []) => Ok(Kind::Bool(name.text == "true")),
            (_, "chance", _) if !super::models::branches(args).is_empty() => self.any_branch(args, span),
            (_, "rate", [_]) if positional => {
                Err(not_a_formula(span).hint("compare it, as in `rate(F) >= 0.9`, or quote it to mean an atom"))
            }
            (_, "contains" | "matches", [text, part]) if positional => self.text_test(name, &text.value, &part.value),
            (_, "holds", [state, atom, truth]) if is_state(&state.value) => {
                self.holds(&state.value, &atom.value, &truth.value, span)
            }
            _ => self.atom(name, args, true, span),
        }
    }

    pub(super) fn verdict(&mut self, name: &Name, question: Question) -> Lowered<Kind> {
        let property = self.property(name)?;
        property.refusal.clone().map_or(Ok(()), Err)?;
        if self.position.aligned && property.uses.compares_traces && !property.is_aligned() {
            return Err(super::intervals::not_on_one_clock(name.span));
        }
        if !property.is_global() {
            self.needs_trace(name.span)?;
        }
        self.mention(name.span, Mention::Hides(name.text.clone(), "a property"));
        self.inherit(&property.uses, name.span)?;
        Ok(Kind::Verdict(property, question))
    }

    /// `holds(state(m, t), p, true)`.
    fn holds(&mut self, state: &ast::Expr, atom: &ast::Expr, truth: &ast::Expr, span: Span) -> Lowered<Kind> {
        let place: Vec<ast::Expr> = state.kind.children().into_iter().cloned().collect();
        self.in_state(&place, span, |this| {
            let mut known = |truth: bool| this.around(atom.span, |this| this.atom_with_truth(atom, truth));
            match truth.word() {
                Some(word @ ("true" | "false")) => known(word == "true"),
                Some("unknown") => Ok(Formula::new(Kind::Or(vec![known(true)?, known(false)?]), atom.span).negated()),
                _ => Err(Fault::new(Code::Formula, truth.span, "this must be `true`, `false` or `unknown`")),
            }
        })
    }

    fn text_test(&mut self, name: &Name, text: &ast::Expr, part: &ast::Expr) -> Lowered<Kind> {
        self.mention(name.span, Mention::Hides(name.text.clone(), "built in"));
        let whole = self.value(text)?;
        let sought = self.value(part)?.expr;
        self.mention_operand(&whole, text, sought.as_const().is_some());
        let whole = whole.expr;
        if name.text == "contains" {
            return Ok(Kind::Relation(Relation::Contains, whole, sought));
        }
        sought.as_const().map(|pattern| super::functions::regex(&pattern.plain(), part, Code::Formula)).transpose()?;
        Ok(Kind::Relation(Relation::Matches, whole, sought))
    }

    fn membership(&mut self, item: &ast::Expr, list: &ast::Expr) -> Lowered<Kind> {
        if self.is_open_pattern(item) {
            let list = self.value(list)?.expr;
            let scope = self.scope.clone();
            let is_element =
                |var| Formula { scope, ..Formula::new(Kind::Relation(Relation::In, Expr::Var(var), list), item.span) };
            let element = self.some_value(|var| Some(is_element(var)));
            return Ok(Kind::Match(Expr::Var(element), self.pattern(item)?));
        }
        let operand = self.value(item)?;
        let value = operand.expr.clone();
        if self.names_sort(list) {
            let equal = |var| {
                Formula::new(Kind::Relation(Relation::Compare(Comparison::Equal), Expr::Var(var), value), item.span)
            };
            let member = self.some_value(|var| Some(equal(var)));
            let sort = self.sort(&ast::Sort::Named(list.clone()), member, list.span)?;
            return Ok((*sort.kind).clone());
        }
        let items = self.value(list)?;
        if let Some(span) = items.bare {
            return Err(Fault::new(Code::Formula, span, "a list, a variable or a sort is needed here"));
        }
        self.mention_operand(&operand, item, items.expr.as_const().is_some());
        self.mention_quoted(item);
        self.mention_quoted(list);
        let items = self.beside(items.expr, &value, list.span);
        Ok(Kind::Relation(Relation::In, value, items))
    }

    fn comparison(&mut self, comparison: Comparison, left: &ast::Expr, right: &ast::Expr) -> Lowered<Kind> {
        if !comparison.is_order() && (self.is_open_pattern(left) || self.is_open_pattern(right)) {
            let (pattern, value) = if self.is_open_pattern(right) { (right, left) } else { (left, right) };
            let whole = left.span.to(right.span);
            let mut may_be_missing = false;
            let fits = self.around(whole, |this| {
                let value = this.value(value)?.expr;
                may_be_missing = !matches!(value, Expr::Var(var) if var.role == Role::Data);
                Ok(Kind::Match(value, this.pattern(pattern)?))
            })?;
            if comparison == Comparison::Equal {
                return Ok((*fits.kind).clone());
            } else if !may_be_missing {
                return Ok(Kind::Not(fits));
            }
            let is_known = self.around(whole, |this| Ok(Kind::Match(this.value(value)?.expr, Pattern::Any)))?;
            // Inside a disjunction, so that the two halves are not taken for two instances.
            return Ok(Kind::Or(vec![self.node(Kind::And(vec![is_known, fits.negated()]), whole)]));
        }
        let is_number = |side: &ast::Expr| matches!(*side.kind, Ast::Number(_) | Ast::Duration(_) | Ast::Negative(_));
        let needs_number = comparison.is_order() || is_number(left) || is_number(right);
        let position = Position { needs_number, ..self.position };
        let (a, b) = self.at(position, |this| Ok((this.value(left)?, this.value(right)?)))?;
        let whole = left.span.to(right.span);
        for (side, other, written) in [(&a, &b, right), (&b, &a, left)] {
            if comparison.is_order() || is_numeric(other, written) {
                self.refuse_bare(side, Some(whole))?;
            }
        }
        self.doubt_comparison(comparison, [(&a, left), (&b, right)]);
        if let (Some(a), Some(b)) = (a.expr.interval_start(), b.expr.interval_start()) {
            return Ok(Kind::Order(comparison, a, b));
        }
        Ok(match (self.beside(a.expr.clone(), &b.expr, left.span), self.beside(b.expr, &a.expr, right.span)) {
            (Expr::Stamp(a), Expr::Stamp(b)) => Kind::Order(comparison, a, b),
            (a, b) => Kind::Relation(Relation::Compare(comparison), a, b),
        })
    }

    /// One side of a comparison or of arithmetic. Beside a time, a date stands for its seconds.
    pub(super) fn beside(&mut self, side: Expr, other: &Expr, span: Span) -> Expr {
        if self.is_time(other)
            && let Expr::Const(term) = side
        {
            Expr::Const(self.date_as_stamp(term, span))
        } else {
            side
        }
    }

    pub(super) fn is_time(&self, value: &Expr) -> bool {
        matches!(value, Expr::Var(var) if var.role == Role::Stamp || self.stamp_vars.contains(var)) || value.has_stamp()
    }

    pub(super) fn date_as_stamp(&mut self, term: Term, span: Span) -> Term {
        if let Term::List(items) = term {
            return Term::List(items.into_iter().map(|item| self.date_as_stamp(item, span)).collect());
        }
        let Some(moment) = (if let Term::Text(text) = &term { date::iso(text) } else { None }) else { return term };
        self.mention(span, Mention::Date);
        Term::Number(date::seconds(moment))
    }
}

pub(super) fn not_a_formula(span: Span) -> Fault {
    Fault::new(Code::Formula, span, "this is a value, and a formula is needed here").hint("compare it with something")
}

fn is_state(expr: &ast::Expr) -> bool {
    matches!(&*expr.kind, Ast::Call(name, _) if name.text == "state" && !name.quoted)
}

fn is_numeric(operand: &Operand, written: &ast::Expr) -> bool {
    let counts = matches!(&*written.kind, Ast::Aggregate(aggregator, ..) if !aggregator.op.picks());
    let is_number = match &operand.expr {
        Expr::Const(term) => term.as_number().is_some(),
        Expr::Stamp(_) | Expr::Apply(..) => true,
        Expr::OfText(function, _) => *function == TextFunction::Length,
        Expr::Var(_) | Expr::Compound(..) | Expr::List(_) => false,
    };
    counts || is_number
}
