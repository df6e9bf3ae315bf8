//! Rules and given facts, in the form in which they are run.

use super::runnable::{reads_clock, runnable, runnable_binder, stamp_in_effect};
use super::values::equation;
use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::{
    Arguments, Atom, Binder, Branch, Comparison, Effect, Expr, Formula, Given, Kind, Model, ModelClock, NOW_ATOM,
    Pattern, Relation, Role, Rule, When,
};
use crate::syntax::ast::{self, Argument, Infix, Kind as Ast, Name, Statement};
use crate::syntax::{Fault, Span};
use crate::term::{Function, Number, Term};

/// The probabilities and effects of `chance(0.3 => a, else => b)`, or none if the arguments are not of that form.
pub(super) fn branches(args: &[Argument]) -> Vec<(Option<&ast::Expr>, &ast::Expr)> {
    let branches = args.iter().map(|arg| {
        let Ast::Infix(Infix::Implies, odds, effect) = &*arg.value.kind else { return None };
        Some(((odds.word() != Some("else")).then_some(odds), effect))
    });
    branches.collect::<Option<_>>().unwrap_or_default()
}

impl Lowerer<'_> {
    pub(crate) fn model(&mut self, statements: &[Statement], faults: &mut Vec<Fault>) -> Model {
        let mut model = Model::default();
        for statement in statements {
            let lowered = match statement {
                Statement::Clock { start, .. } if model.clock.is_some() => {
                    Err(Fault::new(Code::Model, start.span, "a model has one clock"))
                }
                Statement::Clock { start, end, step } => {
                    self.clock(start, end, step.as_ref()).map(|clock| model.clock = Some(clock))
                }
                Statement::Rule { name, formula, .. } => {
                    self.rule(name, formula, Vec::new(), Self::effect).map(|rule| model.rules.push(rule))
                }
                Statement::Planning(planning) => self.planning(planning, &mut model),
                Statement::Given { name, facts, when } => {
                    self.given(name.as_ref(), facts, when.as_ref(), Vec::new()).map(|given| model.givens.push(given))
                }
                Statement::Closed(atoms) => {
                    atoms.iter().try_for_each(|atom| self.closed(atom).map(|atom| model.closed.push(atom)))
                }
                Statement::Import(_)
                | Statement::Const(..)
                | Statement::Sort(..)
                | Statement::Define(..)
                | Statement::Property { .. }
                | Statement::Interlevel { .. }
                | Statement::Absent(_)
                | Statement::Allow(..)
                | Statement::Read(..)
                | Statement::Version
                | Statement::Narrate(..) => Ok(()),
            };
            faults.extend(lowered.err());
        }
        model
    }

    fn clock(&mut self, start: &ast::Expr, end: &ast::Expr, step: Option<&ast::Expr>) -> Lowered<ModelClock> {
        let span = start.span.to(step.unwrap_or(end).span);
        let mut number = |written: &ast::Expr| {
            let number = self.number(written)?.as_const().and_then(Term::as_number);
            let exact = number.map(Number::canonical).filter(|number| number.parts().is_some());
            exact.ok_or_else(|| {
                Fault::new(Code::Model, written.span, "a constant that is an exact decimal is needed here")
            })
        };
        let clock =
            ModelClock { start: number(start)?, end: number(end)?, step: step.map_or(Ok(Number::ONE), number)?, span };
        let places = [clock.start, clock.step].iter().filter_map(|number| Some(number.parts()?.1)).max().unwrap_or(0);
        if [clock.start, clock.end].iter().any(|stamp| stamp.ticks(places).0.unsigned_abs() >= 10u128.pow(37)) {
            return Err(Fault::new(Code::Limit, span, "the stamps of this clock have more than 37 digits"));
        }
        if clock.start < clock.end && clock.step > Number::ZERO {
            Ok(clock)
        } else {
            Err(Fault::new(Code::Model, span, "a clock runs forwards, with a step above 0"))
        }
    }

    fn closed(&mut self, written: &ast::Expr) -> Lowered<Atom> {
        if written.word() == Some("_") {
            return Ok(Atom { name: None, args: Arguments::Positional(Vec::new()), truth: true });
        }
        let lowered = self.around(written.span, |this| this.atom_with_truth(written, true))?;
        if let Kind::Atom(atom) = &*lowered.kind
            && atom.name.is_some()
        {
            Ok(atom.clone())
        } else {
            Err(Fault::new(Code::Model, written.span, "an atom of constants and `_` is needed here"))
        }
    }

    pub(super) fn rule(
        &mut self,
        name: &Name,
        written: &ast::Expr,
        mut binders: Vec<Binder>,
        lower_effect: fn(&mut Self, &ast::Expr) -> Lowered<Effect>,
    ) -> Lowered<Rule> {
        if let Ast::Forall(more, body) = &*written.kind {
            return self.bind(more, |this, more| {
                binders.extend(more);
                this.rule(name, body, binders, lower_effect)
            });
        }
        let Ast::LeadsTo(cause, delay, effect) = &*written.kind else {
            return Err(Fault::new(Code::Model, written.span, "a rule is `forall VARIABLES. CAUSE ->> EFFECT`")
                .hint("what is only to be checked is a `property`"));
        };
        binders.iter().try_for_each(runnable_binder)?;
        let now = self.fresh(Role::Data);
        let mut cause = self.at(Position { now: Some(now), ..self.position }, |this| this.formula(cause))?;
        runnable(&cause, true)?;
        let now = mentions(&cause, now).then_some(now);
        if let Some(var) = now {
            let atom =
                Atom { name: Some(NOW_ATOM.into()), args: Arguments::Positional(vec![Pattern::Var(var)]), truth: true };
            cause =
                Formula::new(Kind::And(vec![Formula::new(Kind::Atom(atom), cause.span), cause.clone()]), cause.span);
        }
        let delay = self.delay(delay.as_ref())?;
        let effect = lower_effect(self, effect)?;
        Ok(Rule { name: name.text.clone(), span: name.span, binders, cause, now, delay, effect })
    }

    /// The variables of the leading quantifiers reach over the times too.
    fn given(
        &mut self,
        name: Option<&Name>,
        facts: &ast::Expr,
        when: Option<&ast::When>,
        mut binders: Vec<Binder>,
    ) -> Lowered<Given> {
        if let Ast::Forall(more, body) = &*facts.kind {
            return self.bind(more, |this, more| {
                binders.extend(more);
                this.given(name, body, when, binders)
            });
        }
        binders.iter().try_for_each(runnable_binder)?;
        let mut times = |when: &ast::When| -> Lowered<When> {
            let start = self.plain_number(&when.start)?;
            let mut optional =
                |written: &Option<ast::Expr>| written.as_ref().map(|written| self.plain_number(written)).transpose();
            Ok(When { start, end: optional(&when.end)?, every: optional(&when.every)? })
        };
        let when = when.map(&mut times).transpose()?;
        let span = name.map_or(facts.span, |name| name.span);
        Ok(Given { name: name.map(|name| name.text.clone()), span, binders, when, effect: self.effect(facts)? })
    }

    /// Arithmetic over variables and constants.
    fn plain_number(&mut self, written: &ast::Expr) -> Lowered<Expr> {
        let outer = self.hoisted.len();
        let number = self.number(written);
        let plain = self.hoisted.drain(outer..).count() == 0;
        number.and_then(|number| match plain && !reads_clock(&number) {
            true => Ok(number),
            false => Err(Fault::new(Code::Model, written.span, "only arithmetic can stand here")
                .hint("work it out in the cause, as `P = ...`")),
        })
    }

    /// A consequent by chance is checked as the disjunction of its branches, of which doing nothing may be one.
    pub(super) fn any_branch(&mut self, args: &[Argument], span: Span) -> Lowered<Kind> {
        let mut effects = Vec::new();
        let mut total = Expr::Const(Term::Number(Number::ZERO));
        let mut has_rest = false;
        for (odds, effect) in branches(args) {
            match odds {
                Some(odds) => total = Expr::apply(Function::Plus, vec![total, self.plain_number(odds)?]),
                None if has_rest => return Err(Fault::new(Code::Model, span, "only one branch can be `else`")),
                None => has_rest = true,
            }
            effects.push(self.formula(effect)?);
        }
        let known = total.as_const().and_then(Term::as_number);
        if known.is_some_and(|total| total.to_f64() > 1.0 + 1e-9) {
            return Err(Fault::new(Code::Model, span, "these probabilities add up to more than 1"));
        }
        // As in a simulation, a total that falls short of 1 only by rounding leaves no room for doing nothing.
        let nearly_one = Number::decimal(999_999_999_999, 12);
        let nothing = match known {
            _ if has_rest => None,
            Some(known) => (known <= nearly_one).then_some(Kind::Bool(true)),
            None => Some(Kind::Relation(
                Relation::Compare(Comparison::AtMost),
                total,
                Expr::Const(Term::Number(nearly_one)),
            )),
        };
        effects.extend(nothing.map(|kind| Formula::new(kind, span)));
        Ok(Kind::Or(effects))
    }

    pub(super) fn effect(&mut self, written: &ast::Expr) -> Lowered<Effect> {
        let span = written.span;
        let over =
            |this: &mut Self, binders: Vec<Binder>, condition: Option<&ast::Expr>, one: bool, effect: &ast::Expr| {
                let condition =
                    condition.map_or(Ok(Formula::new(Kind::Bool(true), span)), |condition| this.formula(condition))?;
                binders.iter().try_for_each(runnable_binder)?;
                runnable(&condition, false)?;
                Ok(Effect::Over { binders, condition, one, effect: Box::new(this.effect(effect)?) })
            };
        self.deeper(span, |this| match &*written.kind {
            _ if written.word() == Some("true") => Ok(Effect::All(Vec::new())),
            Ast::And(parts) => Ok(Effect::All(parts.iter().map(|part| this.effect(part)).collect::<Lowered<_>>()?)),
            Ast::Not(atom) | Ast::KnownFalse(atom) => this.setting(atom, false),
            Ast::Infix(Infix::Implies, condition, effect) => over(this, Vec::new(), Some(condition), false, effect),
            Ast::Forall(binders, body) => this.bind(binders, |this, binders| {
                if let Ast::Infix(Infix::Implies, condition, effect) = &*body.kind {
                    over(this, binders, Some(condition), false, effect)
                } else {
                    over(this, binders, None, false, body)
                }
            }),
            Ast::Exists(binders, body) => this.bind(binders, |this, binders| over(this, binders, None, true, body)),
            Ast::Call(name, args) if name.text == "chance" && !branches(args).is_empty() => {
                let branch = |((odds, effect), written): ((Option<&ast::Expr>, _), &Argument)| {
                    let odds = odds.map(|odds| this.plain_number(odds)).transpose()?;
                    Ok(Branch { odds, effect: this.effect(effect)?, span: written.value.span })
                };
                Ok(Effect::Chance(branches(args).into_iter().zip(args).map(branch).collect::<Lowered<_>>()?, span))
            }
            Ast::Name(name) | Ast::Call(name, _) if matches!(this.meaning(name), Some(Meaning::Define(..))) => {
                let args = if let Ast::Call(_, args) = &*written.kind { args.as_slice() } else { &[] };
                this.with_hoisted(span, |this| this.call(name, args, Self::effect))
            }
            Ast::Name(_)
            | Ast::Number(_)
            | Ast::Duration(_)
            | Ast::Call(..)
            | Ast::List(_)
            | Ast::Negative(_)
            | Ast::Infix(..)
            | Ast::Or(_)
            | Ast::Prefix(..)
            | Ast::Until(..)
            | Ast::LeadsTo(..)
            | Ast::State(..)
            | Ast::Refused(_)
            | Ast::Sift(..)
            | Ast::Aggregate(..) => this.setting(written, true),
        })
    }

    fn setting(&mut self, written: &ast::Expr, truth: bool) -> Lowered<Effect> {
        let span = written.span;
        self.with_hoisted(span, |this| {
            let atom = if let Ast::Name(name) = &*written.kind
                && this.variable(name).is_none()
                && this.meaning(name).is_none()
                && written.word() != Some("false")
            {
                Expr::Const(Term::text(&name.text))
            } else if let Ast::Call(name, args) = &*written.kind
                && !matches!(this.meaning(name), Some(Meaning::Define(..)))
            {
                this.compound(name, &by_field(args), span)?.expr
            } else {
                let hint =
                    "an effect is made of atoms, `~atom`, `&`, `forall`, `exists` and `chance(0.3 => a, else => b)`";
                return Err(Fault::new(Code::Model, span, "this cannot be brought about").hint(hint));
            };
            if reads_clock(&atom) { Err(stamp_in_effect(span)) } else { Ok(Effect::Set { atom, truth, span }) }
        })
    }

    /// Gives an effect the computed values, such as those of `if`, that its arguments need.
    fn with_hoisted(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lowered<Effect>) -> Lowered<Effect> {
        let outer = self.hoisted.len();
        let effect = lower(self);
        let hoisted: Vec<_> = self.hoisted.drain(outer..).collect();
        hoisted.into_iter().try_rfold(effect?, |effect, hoisted| {
            let super::Hoisted::With(var, source) = hoisted else {
                return Err(Fault::new(Code::Model, span, "an effect needs a value in the place of `_`"));
            };
            let inner = self.fresh(Role::Computed);
            let condition =
                Formula::new(Kind::With(inner, source, Formula::new(equation(var, Expr::Var(inner)), span)), span);
            runnable(&condition, false)?;
            Ok(Effect::Over {
                binders: vec![Binder { var, name: "_".into(), span, sort: None }],
                condition,
                one: true,
                effect: Box::new(effect),
            })
        })
    }
}

/// A record is one atom in whatever order its fields are written. Positional arguments stay as they are.
fn by_field(args: &[Argument]) -> Vec<Argument> {
    let mut args = args.to_vec();
    args.sort_by_key(|arg| arg.field.as_ref().map(|field| field.text.clone()));
    args
}

fn mentions(formula: &Formula, var: crate::spec::Var) -> bool {
    let mut found = false;
    formula.walk(&mut |formula| formula.each_own_var(&mut |other| found |= other == var));
    found
}
