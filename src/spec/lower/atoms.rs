//! Atoms and the patterns in them.

use super::slips::as_misspelt_operator;
use super::{Hoisted, Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::words::Word;
use crate::spec::{Arguments, Atom, Comparison, Expr, Formula, Kind, Mention, Pattern, Relation, Role, Var};
use crate::syntax::ast::{self, Argument, Infix, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use crate::term::{RECORD, Term};

const AT_PORT: &str = "|";

impl Lowerer<'_> {
    pub(super) fn atom_with_truth(&mut self, written: &ast::Expr, truth: bool) -> Lowered<Kind> {
        let (name, args) = if let Ast::Call(name, args) = &*written.kind {
            (name, args.as_slice())
        } else if let Ast::Name(name) = &*written.kind
            && self.variable(name).is_none()
        {
            (name, &[][..])
        } else {
            return Err(Fault::new(Code::Formula, written.span, "an atom is needed here"));
        };
        if matches!(self.meaning(name), Some(Meaning::Define(..))) {
            return Err(Fault::new(
                Code::Formula,
                written.span,
                format!("`{}` is a definition, and an atom is needed here", name.text),
            ));
        }
        self.atom(name, args, truth, written.span)
    }

    pub(super) fn atom(&mut self, name: &Name, written: &[Argument], truth: bool, span: Span) -> Lowered<Kind> {
        if let Some(apart) = without_chains(written) {
            return self.atom(name, &apart, truth, span);
        }
        self.needs_trace(span)?;
        if !self.names.timeless.contains(&name.text) {
            self.doubt_first_point(span);
        }
        let args = self.arguments(written).map_err(|fault| as_misspelt_operator(name, fault))?;
        if let Some(port) = self.position.port {
            return Ok(self.at_port(port, name, args, truth));
        }
        let arity = if let Arguments::Positional(args) = &args { Some(args.len()) } else { None };
        let any_record = name.text == RECORD && !name.quoted && arity.unwrap_or(0) == 0;
        if let Arguments::Named(fields) = &args {
            for (field, (_, pattern)) in written.iter().filter_map(field_name).zip(fields) {
                let is_plain = matches!(pattern, Pattern::Const(term) | Pattern::Test(_, term) if !matches!(term, Term::List(_) | Term::Compound(..)));
                self.mention(field.span, Mention::Field(field.text.clone()));
                self.mention(
                    field.span,
                    Mention::FieldOf((!any_record).then(|| name.text.clone()), field.text.clone(), is_plain),
                );
            }
        }
        let mention = if any_record {
            Mention::Hides(RECORD.into(), "built in")
        } else {
            Mention::Atom(name.text.clone(), arity)
        };
        self.mention(name.span, mention);
        self.mention_like_definition(name, arity);
        Ok(Kind::Atom(Atom { name: (!any_record).then(|| name.text.clone()), args, truth }))
    }

    /// A trace has the atom `p` at the port `input(A)` as `'|'(input(A), p)`.
    fn at_port(&mut self, port: usize, name: &Name, args: Arguments, truth: bool) -> Kind {
        let inner = if args == Arguments::Positional(Vec::new()) {
            Pattern::Const(Term::text(&name.text))
        } else {
            Pattern::Compound(name.text.clone(), args)
        };
        self.mention(name.span, Mention::Constant(name.text.clone()));
        self.mention(name.span, Mention::Atom(AT_PORT.into(), Some(2)));
        let args = Arguments::Positional(vec![self.ports[port].clone(), inner]);
        Kind::Atom(Atom { name: Some(AT_PORT.into()), args, truth })
    }

    fn arguments(&mut self, written: &[Argument]) -> Lowered<Arguments> {
        if let Some(apart) = without_chains(written) {
            return self.arguments(&apart);
        }
        if written.iter().all(|arg| field_name(arg).is_none()) {
            return Ok(Arguments::Positional(
                written.iter().map(|arg| self.pattern(&arg.value)).collect::<Lowered<_>>()?,
            ));
        }
        let mut fields = Vec::new();
        for arg in written {
            let Some(name) = field_name(arg) else {
                let fault =
                    Fault::new(Code::Formula, arg.value.span, "this argument has no field name, while others have");
                return Err(fault.hint("name all arguments, or none"));
            };
            let pattern = if let Ast::Infix(relation, _, limit) = &*arg.value.kind
                && arg.field.is_none()
            {
                self.field_test(*relation, limit, arg.value.span)?
            } else {
                self.pattern(&arg.value)?
            };
            let pattern =
                if self.stamp_fields.contains(&name.text) { self.of_stamp(pattern, arg.value.span) } else { pattern };
            if !fields.iter().any(|(field, earlier)| *field == name.text && self.join_tests(earlier, &pattern)) {
                fields.push((name.text.clone(), pattern));
            }
        }
        Ok(Arguments::Named(fields))
    }

    /// Where two tests of one field have each made a variable, the first takes on the test of the second, so that a search
    /// knows both ends of `A - 1 <= x <= A + 1`. False if they are no such patterns.
    fn join_tests(&mut self, earlier: &Pattern, later: &Pattern) -> bool {
        let (&Pattern::Var(kept), &Pattern::Var(spare)) = (earlier, later) else { return false };
        let test_of = |var: Var| {
            self.hoisted.iter().enumerate().find_map(|(position, hoisted)| {
                let Hoisted::Some(own, Some(test)) = hoisted else { return None };
                let Kind::Relation(relation @ Relation::Compare(comparison), Expr::Var(tested), limit) = &*test.kind
                else {
                    return None;
                };
                let test = test.with_kind(Kind::Relation(*relation, Expr::Var(kept), limit.clone()));
                (*own == var && *tested == var && comparison.is_order()).then_some((position, test))
            })
        };
        let (Some((first, low)), Some((second, high))) = (test_of(kept), test_of(spare)) else { return false };
        // The second limit may need values that were hoisted after the first.
        self.hoisted[second] = Hoisted::Some(kept, Some(high.with_kind(Kind::And(vec![low, high.clone()]))));
        self.hoisted.remove(first);
        true
    }

    /// The pattern of a field that holds stamps, where a date stands for its seconds.
    fn of_stamp(&mut self, pattern: Pattern, span: Span) -> Pattern {
        match pattern {
            Pattern::Const(term) => Pattern::Const(self.date_as_stamp(term, span)),
            Pattern::Test(comparison, term) => Pattern::Test(comparison, self.date_as_stamp(term, span)),
            Pattern::Var(var) => {
                self.stamp_vars.insert(var);
                pattern
            }
            Pattern::Any | Pattern::List(_) | Pattern::Compound(..) => pattern,
        }
    }

    /// The pattern for `field >= limit` or `field in limit`, all of which `span` covers.
    fn field_test(&mut self, relation: Infix, written: &ast::Expr, span: Span) -> Lowered<Pattern> {
        if relation == Infix::Compare(Comparison::Equal) {
            return self.pattern(written);
        }
        if relation == Infix::In && self.names_sort(written) {
            let member = self.fresh(Role::Data);
            let sort = self.sort(&ast::Sort::Named(written.clone()), member, written.span)?;
            self.hoisted.push(Hoisted::Some(member, Some(sort)));
            return Ok(Pattern::Var(member));
        }
        let needs_number = matches!(relation, Infix::Compare(comparison) if comparison.is_order());
        let limit = self.at(Position { needs_number, ..self.position }, |this| this.value(written))?;
        let relation =
            if let Infix::Compare(comparison) = relation { Relation::Compare(comparison) } else { Relation::In };
        if !matches!(relation, Relation::Compare(comparison) if comparison.is_order()) {
            self.mention_quoted(written);
        }
        if relation != Relation::Compare(Comparison::Unequal) {
            self.refuse_bare(&limit, None)?;
        }
        Ok(match (relation, limit.expr) {
            (Relation::Compare(comparison), Expr::Const(limit)) => Pattern::Test(comparison, limit),
            (_, limit) => Pattern::Var(self.related_value(relation, limit, span)),
        })
    }

    pub(super) fn pattern(&mut self, written: &ast::Expr) -> Lowered<Pattern> {
        self.deeper(written.span, |this| match &*written.kind {
            _ if written.word() == Some("_") => Ok(Pattern::Any),
            Ast::List(items) => Ok(Pattern::List(items.iter().map(|item| this.pattern(item)).collect::<Lowered<_>>()?)),
            Ast::Call(name, args) if !args.is_empty() && !this.is_computed_argument(written) => {
                let is_function = !name.quoted && crate::term::Function::named(&name.text, args.len()).is_some();
                if is_function || Word::called(name, args.len()).is_some() && this.is_computed(&args[0].value) {
                    this.mention(name.span, Mention::Functor(name.text.clone()));
                }
                Ok(Pattern::Compound(name.text.clone(), this.arguments(args)?))
            }
            Ast::Name(_)
            | Ast::Number(_)
            | Ast::Duration(_)
            | Ast::Call(..)
            | Ast::Negative(_)
            | Ast::Infix(..)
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
            | Ast::Sift(..)
            | Ast::Aggregate(..) => {
                let value = this.term(written)?.expr;
                this.mention_quoted(written);
                let equal = Relation::Compare(Comparison::Equal);
                let pattern = value.to_pattern_with(&mut |part| {
                    Some(Pattern::Var(this.related_value(equal, part.clone(), written.span)))
                });
                Ok(pattern.unwrap_or(Pattern::Any))
            }
        })
    }

    /// A variable for some value that stands in `relation` to `other`.
    pub(super) fn related_value(&mut self, relation: Relation, other: Expr, span: Span) -> Var {
        let place = self.node(Kind::Bool(true), span);
        self.some_value(|var| Some(place.with_kind(Kind::Relation(relation, Expr::Var(var), other))))
    }

    /// A variable that is bound, around the formula at hand, to some value that meets the condition.
    pub(super) fn some_value(&mut self, condition: impl FnOnce(Var) -> Option<Formula>) -> Var {
        let var = self.fresh(Role::Data);
        self.hoisted.push(Hoisted::Some(var, condition(var)));
        var
    }
}

/// The field in `actor: X`, `wealth >= 10` or `kind in [a, b]`.
fn field_name(arg: &Argument) -> Option<&Name> {
    if arg.field.is_some() {
        return arg.field.as_ref();
    }
    let Ast::Infix(Infix::Compare(_) | Infix::In, left, _) = &*arg.value.kind else { return None };
    if let Ast::Name(name) = &*left.kind { Some(name) } else { None }
}

/// With each `2 <= wealth < 9` written as `wealth >= 2, wealth < 9`. `None` if there is none.
fn without_chains(args: &[Argument]) -> Option<Vec<Argument>> {
    let apart = |arg: &Argument| {
        let Ast::And(parts) = &*arg.value.kind else { return None };
        let [low, high] = parts.as_slice() else { return None };
        let Ast::Infix(Infix::Compare(comparison), limit, field) = &*low.kind else { return None };
        let turned = Ast::Infix(Infix::Compare(comparison.swapped()), field.clone(), limit.clone());
        let tests = [ast::Expr::new(turned, low.span).ok()?, high.clone()].map(|value| Argument { field: None, value });
        let is_chain = arg.field.is_none()
            && tests.iter().all(|test| field_name(test).is_some_and(|name| name.span == field.span));
        is_chain.then(|| tests.to_vec())
    };
    let has_chain = args.iter().any(|arg| apart(arg).is_some());
    has_chain.then(|| args.iter().flat_map(|arg| apart(arg).unwrap_or_else(|| vec![arg.clone()])).collect())
}
