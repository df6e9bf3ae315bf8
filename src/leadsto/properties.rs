//! `.fm` files: TTL properties. A call of a definition is replaced by its body, as in the TTL Checker.

use super::Translation;
use super::build::{Builder, all, any, built_in, equal, infix, named, node, word};
use super::scope::{Entry, Outcome, Scope, function, is_comparison, is_infinite, number, triggers};
use super::term::{Form, Term};
use crate::syntax::Span;
use crate::syntax::ast::{Binder, Expr, Infix, Kind, Sort, Statement};

/// The longest fold that is written out step by step.
const MOST_FOLDED: usize = 100;
const IGNORED: &[&str] = &["content", "specification", "display", "display_number_range"];

pub(super) struct Translator<'a, 't> {
    pub scope: Scope<'t>,
    definitions: Vec<(&'a Term<'t>, &'a Term<'t>)>,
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
        let (is_repeat, unfinished) =
            (names[..position].contains(&names[position]), matches!(head.form, Form::List(_)));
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

fn binds(term: &Term<'_>) -> bool {
    matches!(term.shape(), ("sum", [_, _]) | ("case", [_, _, _]) | ("closure", [_, _, _, _]))
}

impl<'t> Translator<'_, 't> {
    /// Takes a term as it is written, since a quantifier may hide a name.
    pub fn formula(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        self.scope.charge(term, 1)?;
        let (names, taken) = (self.scope.names.len(), self.taken.len());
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
            _ => self.called(term, Self::formula),
        }
    }

    /// Translates the body of the definition that the term calls.
    fn called(&mut self, term: &Term<'t>, translate: fn(&mut Self, &Term<'t>) -> Outcome<Expr>) -> Outcome<Expr> {
        let call = term.map(|arg| self.scope.resolve(arg))?;
        let outer = std::mem::take(&mut self.scope.names);
        let candidates = self.definitions.iter().filter(|(head, _)| head.shape().0 == call.shape().0);
        let body = candidates.map(|&(head, body)| (head, body)).find(|(head, _)| {
            self.scope.names.clear();
            self.scope.match_head(head, &call)
        });
        let translated = body
            .ok_or_else(|| term.fault(format!("no definition fits this use of `{}`", call.shape().0)))
            .and_then(|(_, body)| translate(self, body));
        self.scope.names = outer;
        translated
    }

    /// Declares the variables, and gives the conditions that their entries have.
    fn binders(&mut self, entries: &Term<'t>, body: &Term<'t>) -> Outcome<(Vec<Binder>, Vec<Expr>)> {
        let (mut binders, mut conditions) = (Vec::new(), Vec::new());
        for written in entries.list().unwrap_or(std::slice::from_ref(entries)) {
            let entry = Entry::of(written, &self.scope)?;
            let bounds = self.bounds(&entry)?;
            let is_whole = matches!(entry.sort.shape(), ("integer" | "INTEGER", [])) && bounds.is_none();
            let is_point = is_whole && self.starts_as_time(&entry.text(), body, 0) == Some(true);
            let variable = self.scope.bind(&entry, is_point, &mut self.taken)?;
            let sort = match bounds {
                Some(range) => Some(range),
                None if is_point => Some(Sort::Named(named("whole_time", written.span)?)),
                None if is_infinite(entry.sort) && entry.condition.is_none() && !mentions(body, &entry.text()) => {
                    Some(Sort::Members(vec![super::build::numeral(0u64.into(), written.span)?]))
                }
                None => Some(self.sort(&variable.sort)?),
            };
            binders.push(Binder { name: word(&variable.name, entry.name.span), sort });
            conditions.extend(entry.condition.map(|condition| self.formula(condition)).transpose()?);
        }
        Ok((binders, conditions))
    }

    /// An integer with bounds on both sides runs over them.
    fn bounds(&mut self, entry: &Entry<'_, 't>) -> Outcome<Option<Sort>> {
        let (("integer" | "INTEGER", []), Some((sign, [first, rest]))) =
            (entry.sort.shape(), entry.condition.map(Term::shape))
        else {
            return Ok(None);
        };
        let (true, [_, last]) =
            (is_comparison(rest.shape().0) && sign.contains('<') == rest.shape().0.contains('<'), rest.shape().1)
        else {
            return Ok(None);
        };
        let (first, last) = (self.with_totals(first, Self::arithmetic)?, self.with_totals(last, Self::arithmetic)?);
        Ok(Some(if sign.contains('<') { Sort::Range(first, last) } else { Sort::Range(last, first) }))
    }

    /// Whether the first occurrence of the name, if it has one, is the time of a state.
    fn starts_as_time(&self, name: &str, term: &Term<'t>, depth: usize) -> Option<bool> {
        let is_it = |term: &Term<'t>| is_named(term, name);
        let definition = self.definitions.iter().find(|(head, _)| {
            head.shape().0 == term.shape().0 && head.parts().len() == term.parts().len() && depth < 8
        });
        match (term.shape(), definition.zip(term.parts().iter().position(is_it))) {
            _ if is_it(term) => Some(false),
            (("state", [_, time, ..]), _) if is_it(time) => Some(true),
            ((sign, [_, _]), _) if is_comparison(sign) && sign != "=" => None,
            (_, Some(((head, body), position))) => {
                self.starts_as_time(head.parts()[position].parts().first()?.shape().0, body, depth + 1)
            }
            _ => term.parts().iter().find_map(|part| self.starts_as_time(name, part, depth)),
        }
    }

    fn sort(&mut self, sort: &Term<'t>) -> Outcome<Sort> {
        match (self.numeric_sort(sort)?, sort.shape()) {
            (Some(numeric), _) => Ok(numeric),
            (_, ("interval" | "TIME_INTERVAL" | "time" | "TIME", [])) => Ok(Sort::Named(named("interval", sort.span)?)),
            (_, ("TRACE", [])) if !self.scope.defines(sort) => Ok(Sort::Named(named("TRACE", sort.span)?)),
            _ => Ok(Sort::Members(
                self.scope.members(sort)?.iter().map(|member| self.value(member)).collect::<Outcome<_>>()?,
            )),
        }
    }

    fn quantified(&mut self, universal: bool, entries: &Term<'t>, body: &Term<'t>, span: Span) -> Outcome<Expr> {
        let (binders, mut conditions) = self.binders(entries, body)?;
        let body = self.formula(body)?;
        let body = match (universal, &*body.kind) {
            _ if conditions.is_empty() => body,
            (true, Kind::Infix(Infix::Implies, condition, consequence)) => {
                conditions.push(condition.clone());
                infix(all(conditions, span)?, Infix::Implies, consequence.clone(), span)?
            }
            (true, _) => infix(all(conditions, span)?, Infix::Implies, body, span)?,
            (false, _) => all(conditions.into_iter().chain([body]).collect(), span)?,
        };
        if binders.is_empty() {
            Ok(body)
        } else {
            node(if universal { Kind::Forall(binders, body) } else { Kind::Exists(binders, body) }, span)
        }
    }

    /// `itef(C, [tev(A, B, x:S)], F)` is F with A for x where C holds, and with B elsewhere.
    fn either_way(&mut self, condition: &Term<'t>, choices: &Term<'t>, body: &Term<'t>, span: Span) -> Outcome<Expr> {
        let (condition, outer, mut cases) = (self.formula(condition)?, self.scope.names.len(), Vec::new());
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

    /// Resolves a term that may hold `sum`, `case` or `closure`, and translates it. Those bind names of their own, so
    /// each is translated first, stands in as a variable meanwhile, and is put in its place afterwards.
    fn with_totals(&mut self, term: &Term<'t>, translate: fn(&mut Self, &Term<'t>) -> Outcome<Expr>) -> Outcome<Expr> {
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
        let (names, taken) = (self.scope.names.len(), self.taken.len());
        totals.push(self.total(term)?);
        self.scope.names.truncate(names);
        self.taken.truncate(taken);
        let stand_in =
            super::scope::Variable { name: format!("#{}", totals.len() - 1), sort: term.clone(), is_point: false };
        Ok(Term::leaf(Form::Bound(stand_in.into()), term.span))
    }

    fn total(&mut self, term: &Term<'t>) -> Outcome<Expr> {
        let span = term.span;
        let number = |this: &mut Self, term: &Term<'t>| this.with_totals(term, Self::arithmetic);
        let aggregate = |this: &mut Self, name: &str, entries: &Term<'t>, value: &Term<'t>| {
            let (binders, conditions) = this.binders(entries, value)?;
            node(Kind::Aggregate(word(name, span), Some(number(this, value)?), binders, all(conditions, span)?), span)
        };
        match term.parts() {
            [entries, value] => aggregate(self, "sum", entries, value),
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
                    (("+", [_, _]), Some(term)) => {
                        infix(number(self, start)?, Infix::Plus, aggregate(self, "sum", entries, term)?, span)
                    }
                    ((extreme @ ("max" | "min"), [_, _]), Some(term)) => {
                        let (start, found) = (number(self, start)?, aggregate(self, extreme, entries, term)?);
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
        let (mut folded, outer) = (self.with_totals(start, Self::arithmetic)?, self.scope.names.clone());
        for names in combinations {
            self.scope.names = names;
            let stand_in = super::scope::Variable { name: "#folded".into(), sort: start.clone(), is_point: false };
            self.scope.names.push((accumulator.into(), Term::leaf(Form::Bound(stand_in.into()), start.span)));
            self.scope.charge(step, folded.size())?;
            folded = self
                .with_totals(step, Self::arithmetic)?
                .replacing(&|name| (name == "#folded").then(|| folded.clone()))?;
        }
        self.scope.names = outer;
        Ok(folded)
    }

    /// The inverse of `x + c`, `c - x`, `x * c` and the like, where x has an infinite sort: x, and its value given `result`.
    pub fn solved(&mut self, term: &Term<'t>, result: &Expr) -> Option<Outcome<Expr>> {
        let (sign, [a, b]) = term.shape() else { return None };
        let is_open = |term: &Term<'t>| matches!(&term.form, Form::Bound(variable) if is_infinite(&variable.sort) && !variable.is_point);
        let (unknown, known, first) = if is_open(a) { (a, b, true) } else { is_open(b).then_some((b, a, false))? };
        let (constant, span) =
            (number(known).ok().filter(|constant| sign != "*" || *constant != 0u64.into())?, term.span);
        let (operator, swapped) = match (sign, first) {
            ("+", _) => (Infix::Minus, false),
            ("-", true) => (Infix::Plus, false),
            ("-", false) => (Infix::Minus, true),
            ("*", _) => (Infix::Over, false),
            ("/", true) => (Infix::Times, false),
            _ => return None,
        };
        let value = super::build::numeral(constant, span).and_then(|constant| {
            if swapped {
                infix(constant, operator, result.clone(), span)
            } else {
                infix(result.clone(), operator, constant, span)
            }
        });
        Some(value.and_then(|value| equal(self.arithmetic(unknown)?, value, span)))
    }
}

fn is_named(term: &Term<'_>, name: &str) -> bool {
    let term = if let (":", [inner, _]) = term.shape() { inner } else { term };
    matches!(&term.form, Form::Name(own) if own == name) || term.form == Form::Variable(name)
}

fn mentions(term: &Term<'_>, name: &str) -> bool {
    term.any(&|part| is_named(part, name))
}
