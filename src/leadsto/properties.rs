//! `.fm` files: TTL properties. A call of a definition is replaced by its body, as in the TTL Checker.

use super::arithmetic::{function, is_comparison, triggers};
use super::build::{Builder, all, any, built_in, infix, named, node, word};
use super::entry::Entry;
use super::scope::Scope;
use super::term::{Form, Outcome, Term};
use super::translation::{IGNORED, Translation};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, Infix, Kind, Statement};

pub(super) struct Translator<'a, 't> {
    pub scope: Scope<'t>,
    pub definitions: Vec<(&'a Term<'t>, &'a Term<'t>)>,
    pub taken: Vec<String>,
}

pub(super) fn translate(clauses: &[Term<'_>], out: &mut Translation) {
    let mut translator = Translator { scope: Scope::default(), definitions: Vec::new(), taken: Vec::new() };
    for clause in clauses {
        match (translator.scope.declare(clause), clause.shape()) {
            (Err(fault), _) => out.warnings.push(fault),
            (Ok(true), _) => {}
            (_, ("denotes", [head, body])) => translator.definitions.push((head, body)),
            (_, (name, _)) if IGNORED.contains(&name) => {}
            _ => out.warnings.push(clause.fault("this term means nothing in a file of properties, and is passed over")),
        }
    }
    let closed: Vec<_> =
        translator.definitions.iter().copied().filter(|(head, _)| !head.any(&|part| part.shape().0 == ":")).collect();
    let name_of = |head: &Term<'_>| head.ground().map_or_else(|_| "unnamed".into(), |name| name.plain());
    let names: Vec<String> = closed.iter().map(|(head, _)| name_of(head)).collect();
    for (position, (head, body)) in closed.into_iter().enumerate() {
        translator.taken.clone_from(&names);
        translator.scope.names.clear();
        let is_repeat = names[..position].contains(&names[position]);
        let unfinished = matches!(head.form, Form::List(_));
        let formula = match (is_repeat, unfinished) {
            (_, true) => Err(head.fault("its name is still the editor's placeholder")),
            (true, _) => Err(head.fault("an earlier property has the same name")),
            _ => translator.formula(body),
        };
        let text = if is_repeat { format!("{} ({})", names[position], position + 1) } else { names[position].clone() };
        let name = crate::syntax::ast::Name { quoted: true, ..word(&text, head.span) };
        match formula.or_else(|fault| node(Kind::Refused(fault), body.span)) {
            Ok(formula) => out.statements.push(Statement::Property { name, description: None, formula }),
            Err(fault) => out.faults.push(fault),
        }
    }
}

impl<'t> Builder<'t> for Translator<'_, 't> {
    fn taken(&self) -> &[String] {
        &self.taken
    }

    fn is_computed(&self, term: &Term<'t>) -> bool {
        let (name, args) = term.shape();
        let is_own = matches!((name, args), ("begin" | "end" | "interval", [_]) | ("last_interval", []));
        is_own || triggers(term) || function(name, args.len()).is_some()
    }

    fn own_function(&mut self, term: &Term<'t>) -> Option<Outcome<Expr>> {
        Some(match term.shape() {
            ("last_interval", []) => named("last_interval", term.span),
            (name @ ("begin" | "end" | "interval"), [arg]) => {
                self.arithmetic(arg).and_then(|arg| built_in(name, vec![arg], term.span))
            }
            (name @ ("pareto_distance" | "nash_distance" | "epp_distance"), _) => {
                Err(term.fault(format!("the negotiation function `{name}` is not supported")))
            }
            _ => return None,
        })
    }
}

impl<'t> Translator<'_, 't> {
    /// Takes a term as it is written, since a quantifier may hide a name.
    pub fn formula(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        self.scope.charge(term, 1)?;
        let names = self.scope.names.len();
        let taken = self.taken.len();
        self.scope.depth += 1;
        let formula = self.formula_of_shape(term);
        self.scope.depth -= 1;
        self.scope.names.truncate(names);
        self.taken.truncate(taken);
        formula
    }

    fn formulas(&mut self, terms: &[Term<'t>]) -> Outcome<Vec<Expr>> {
        terms.iter().map(|term| self.formula(term)).collect()
    }

    fn formula_of_shape(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        let span = term.span;
        match term.shape() {
            (truth @ ("true" | "false"), []) => named(truth, span),
            ("not", [inner]) => node(Kind::Not(self.formula(inner)?), span),
            ("and", parts @ [_, ..]) => all(self.formulas(parts)?, span),
            ("or", parts @ [_, ..]) => any(self.formulas(parts)?, span),
            ("implies" | "imp", [a, b]) => infix(self.formula(a)?, Infix::Implies, self.formula(b)?, span),
            ("iff", [a, b]) => infix(self.formula(a)?, Infix::Iff, self.formula(b)?, span),
            (name @ ("forall" | "all" | "exists" | "ex"), [entries, body]) => {
                self.quantified(matches!(name, "forall" | "all"), entries, body, span)
            }
            ("itef", [condition, choices, body]) => self.either_way(condition, choices, body, span),
            ("external", _) => Err(term.fault("`external` calls Prolog code, and none is ever run")),
            ("holds", [_, _, _]) | ("|=", [_, _]) => self.with_totals(term, Self::state_formula),
            (name, [_, _]) if is_comparison(name) => self.with_totals(term, Self::comparison),
            _ if matches!(term.form, Form::List(_)) => Err(term.fault("this is still the editor's placeholder")),
            _ => self.called(term),
        }
    }

    /// Translates the body of the definition that the term calls.
    fn called(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        let call = term.map(|arg| self.scope.resolve(arg))?;
        let outer = std::mem::take(&mut self.scope.names);
        let candidates = self.definitions.iter().filter(|(head, _)| head.shape().0 == call.shape().0);
        let body = candidates.map(|&(head, body)| (head, body)).find(|(head, _)| {
            self.scope.names.clear();
            self.scope.match_head(head, &call)
        });
        let translated = body
            .ok_or_else(|| term.fault(format!("no definition fits this use of `{}`", call.shape().0)))
            .and_then(|(_, body)| self.formula(body));
        self.scope.names = outer;
        translated
    }

    /// `itef(C, [tev(A, B, x:S)], F)` is F with A for x where C holds, and with B elsewhere.
    fn either_way(&mut self, condition: &Term<'t>, choices: &Term<'t>, body: &Term<'t>, span: Span) -> Outcome<Expr> {
        let condition = self.formula(condition)?;
        let outer = self.scope.names.len();
        let mut cases = Vec::new();
        for (side, condition) in [condition.clone(), node(Kind::Not(condition), span)?].into_iter().enumerate() {
            for choice in choices.list()? {
                let ("tev", [yes, no, variable]) = choice.shape() else {
                    return Err(choice.fault("this must be `tev(A, B, x:Sort)`"));
                };
                let value = self.scope.resolve([yes, no][side])?;
                self.scope.names.push((Entry::of(variable, &self.scope)?.text(), value));
            }
            cases.push(all(vec![condition, self.formula(body)?], span)?);
            self.scope.names.truncate(outer);
        }
        any(cases, span)
    }
}
