//! `.lt` files: the settings and the facts of a LEADSTO model.

use super::arithmetic::number;
use super::build::{Builder, named, node, numeral, word};
use super::closed::repeated_variable;
use super::prolog::prolog_text;
use super::scope::Scope;
use super::sorts::MAX_COMBINATIONS;
use super::term::{self, Form, Outcome, Term};
use super::translation::{IGNORED, Run, Translation};
use crate::syntax::ast::{Binder, Expr, Kind, Sort, Statement, When};
use crate::syntax::{Fault, Span};
use crate::term::Number;

/// Times are rounded to this many places, which takes in any that a person writes.
pub(crate) const TIME_PLACES: u32 = 9;

pub(super) struct Translator<'t> {
    pub scope: Scope<'t>,
    pub taken: Vec<String>,
    pub closed: Vec<Term<'t>>,
    pub lambda: Option<Number>,
    /// The most decimal places of any time so far, which settles the step.
    pub places: u32,
    /// The variables that stand for the `random(N)` of the effect at hand.
    pub draws: Vec<Binder>,
    pub statements: Vec<Statement>,
    start: Number,
    end: Number,
}

/// To [`TIME_PLACES`], halves going up.
pub(crate) fn rounded(time: Number) -> Number {
    let halved = time.plus(Number::decimal(5, TIME_PLACES + 1)).unwrap_or(time);
    if time.parts().is_some_and(|(_, places)| places <= TIME_PLACES) {
        time
    } else {
        Number::decimal(halved.ticks(TIME_PLACES).0, TIME_PLACES)
    }
}

pub(super) fn translate<'t>(clauses: &[Term<'t>], settings: &[(String, String)], whole: Span, out: &mut Translation) {
    let mut translator = Translator {
        scope: Scope::default(),
        taken: Vec::new(),
        closed: Vec::new(),
        lambda: None,
        places: 0,
        draws: Vec::new(),
        statements: Vec::new(),
        start: Number::ZERO,
        end: 200u64.into(),
    };
    let mut rest = Vec::new();
    for clause in clauses {
        let clause = if let ("qterm", [Term { form: Form::Name(text), span, .. }]) = clause.shape() {
            term::inside(text, *span)
        } else {
            Ok(clause.clone())
        };
        let declared = clause.and_then(|clause| {
            translator.scope.declare(&clause).map(|declared| rest.extend((!declared).then_some(clause)))
        });
        out.faults.extend(declared.err());
    }
    let applied = translator.apply_settings(&rest, settings, whole, out);
    out.faults.extend(applied.err());
    rest.retain(|clause| translator.setting(clause).map_err(|fault| out.faults.push(fault)) == Ok(false));
    for (clause, number) in rest.iter().scan(0, |rules, clause| {
        Some((clause, *rules + 1)).inspect(|_| *rules += usize::from(clause.shape().0 == "leadsto"))
    }) {
        translator.scope.names.clear();
        let translated = match clause.shape() {
            ("leadsto", _) => translator.rule(clause, &format!("leadsto_{number}")),
            ("interval" | "between" | "at" | "periodic", _) => translator.facts(clause, &mut out.warnings),
            (name, _) if IGNORED.contains(&name) || name == "model" => Ok(()),
            _ => {
                out.warnings.push(clause.fault("this term means nothing in a model, and is passed over"));
                Ok(())
            }
        };
        out.faults.extend(translated.err());
    }
    out.faults.extend(translator.heading(whole).map(|heading| out.statements.extend(heading)).err());
    out.statements.append(&mut translator.statements);
}

impl<'t> Builder<'t> for Translator<'t> {
    fn taken(&self) -> &[String] {
        &self.taken
    }

    fn own_function(&mut self, term: &Term<'t>) -> Option<Outcome<Expr>> {
        let (("random", [count]), span) = (term.shape(), term.span) else { return None };
        let name = format!("Drawn{}", self.draws.len() + 1);
        let draw = self.arithmetic(count).and_then(|count| {
            let last = super::build::infix(count, crate::syntax::ast::Infix::Minus, numeral(Number::ONE, span)?, span)?;
            Ok(Binder { name: word(&name, span), sort: Some(Sort::Range(numeral(Number::ZERO, span)?, last)) })
        });
        Some(draw.map(|draw| self.draws.push(draw)).and_then(|()| named(&name, span)))
    }
}

impl<'t> Translator<'t> {
    /// Applies `--set`, and lists the runs of a family. The first of them is the one that is translated.
    fn apply_settings(
        &mut self,
        clauses: &[Term<'t>],
        settings: &[(String, String)],
        whole: Span,
        out: &mut Translation,
    ) -> Outcome<()> {
        let family =
            clauses.iter().find_map(|clause| if let ("model", [name]) = clause.shape() { Some(name) } else { None });
        let variables = family.map_or(&[][..], Term::parts).iter().filter_map(|entry| entry.parts().first());
        out.constants = self
            .scope
            .constant_names()
            .chain(variables.clone())
            .filter_map(|name| name.ground().ok())
            .map(|name| name.plain())
            .collect();
        for (name, value) in settings {
            let name = if name.contains('(') {
                term::inside(name, whole)?
            } else {
                Term::leaf(Form::Name(name.clone().into()), whole)
            };
            self.scope.set(name, term::inside(value, whole)?);
        }
        let Some(family) = family.filter(|family| family.parts().iter().all(|entry| entry.shape().0 == ":")) else {
            return Ok(());
        };
        let open: Vec<Term<'t>> = family
            .parts()
            .iter()
            .filter(|entry| settings.iter().all(|(name, _)| name != entry.parts()[0].shape().0))
            .cloned()
            .collect();
        let mut first = None;
        self.scope.each_combination(&open, &mut |scope| {
            let values = scope
                .names
                .iter()
                .map(|(name, value)| Ok((name.clone(), prolog_text(&value.ground()?))))
                .collect::<Outcome<_>>()?;
            first.get_or_insert_with(|| scope.names.clone());
            out.runs
                .push(Run { label: family.map(|entry| scope.resolve(&entry.parts()[0]))?.ground()?, settings: values });
            if out.runs.len() > MAX_COMBINATIONS { Err(family.fault("this family has too many runs")) } else { Ok(()) }
        })?;
        let first = first.ok_or_else(|| family.fault("this family has no run"))?;
        first.into_iter().for_each(|(name, value)| self.scope.set(Term::leaf(Form::Name(name.into()), whole), value));
        Ok(())
    }

    /// Takes the clause if it is a setting.
    fn setting(&mut self, clause: &Term<'t>) -> Outcome<bool> {
        match clause.shape() {
            ("start_time", [time]) => self.start = self.time(time)?,
            ("end_time", [time]) => self.end = self.time(time)?,
            ("global_lambda", [share]) => self.lambda = Some(number(&self.scope.resolve(share)?)?),
            ("cwa", [pattern]) => self.close(pattern.clone())?,
            ("qterm", [inner]) => match inner.shape() {
                ("cwa", [Term { form: Form::Name(text), span, .. }]) => self.close(term::inside(text, *span)?)?,
                _ => return self.setting(inner),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn close(&mut self, pattern: Term<'t>) -> Outcome<()> {
        if let Some(variable) = repeated_variable(&pattern, &mut Vec::new()) {
            return Err(variable.fault("a `cwa` pattern cannot have the same variable twice").hint("list its atoms"));
        }
        self.closed.push(match pattern.shape() {
            ("/", [name, arity]) => match number(arity)?
                .to_i64()
                .filter(|arity| (0..1000).contains(arity))
                .ok_or_else(|| arity.fault("an arity is needed here"))?
            {
                0 => name.clone(),
                arity => Term::new(
                    Form::Compound(
                        name.shape().0.to_owned().into(),
                        vec![Term::leaf(Form::Variable("_".into()), name.span); arity as usize],
                    ),
                    pattern.span,
                )?,
            },
            _ => pattern,
        });
        Ok(())
    }

    /// A time or a length of time, as it is written.
    pub fn time(&mut self, term: &Term<'t>) -> Outcome<Number> {
        let time = number(&self.scope.resolve(term)?)?;
        Ok(self.on_clock(time))
    }

    pub fn on_clock(&mut self, time: Number) -> Number {
        let time = rounded(time);
        self.places = self.places.max(time.parts().map_or(0, |(_, places)| places));
        time
    }

    /// The clock, and the closed atoms.
    fn heading(&mut self, span: Span) -> Outcome<Vec<Statement>> {
        let step = numeral(Number::decimal(1, self.places), span)?;
        let clock =
            Statement::Clock { start: numeral(self.start, span)?, end: numeral(self.end, span)?, step: Some(step) };
        let patterns = self.closed.clone();
        let pattern = |pattern: &Term<'t>| {
            if matches!(pattern.form, Form::Variable(_)) { self.value(pattern) } else { self.atom(pattern) }
        };
        let closed: Vec<Expr> = patterns.iter().map(pattern).collect::<Outcome<_>>()?;
        Ok([clock].into_iter().chain((!closed.is_empty()).then_some(Statement::Closed(closed))).collect())
    }

    fn facts(&mut self, clause: &Term<'t>, warnings: &mut Vec<Fault>) -> Outcome<()> {
        let (name, args) = clause.shape();
        let (entries, args) = match args.split_first() {
            Some((Term { form: Form::List(entries), .. }, rest)) => (entries.as_slice(), rest),
            _ => (&[][..], args),
        };
        let [times @ .., facts] = args else { return Err(clause.fault("this has the wrong number of arguments")) };
        self.each_combination(entries, &mut |this| {
            match this.when(name, times, clause)? {
                Some(when) => {
                    let facts = this.effect(facts)?;
                    this.statements.push(Statement::Given { name: None, facts, when: Some(when) });
                }
                None => warnings.push(clause.fault("the range of these facts is empty")),
            }
            Ok(())
        })
    }

    /// `None` for an empty range.
    fn when(&mut self, kind: &str, written: &[Term<'t>], clause: &Term<'t>) -> Outcome<Option<When>> {
        let mut times = Vec::new();
        for time in written.iter().map(|time| self.scope.resolve(time)).collect::<Outcome<Vec<_>>>()? {
            times.extend(if time.shape().0 == "range" { time.parts().to_vec() } else { vec![time] });
        }
        let first = self.start;
        let last = self.end;
        let mut value = |time: &Term<'t>| {
            Ok::<Number, Fault>(match time.shape() {
                ("mininf", []) => first,
                ("maxinf", []) => last,
                _ => self.on_clock(number(time)?),
            })
        };
        let (start, end, every) = match (kind, times.as_slice()) {
            ("at", [time]) => (value(time)?, value(time)?.plus(Number::ONE).unwrap_or(last), None),
            ("interval" | "between", [start, end]) => (value(start)?, value(end)?, None),
            ("periodic", [start, end, period]) => (value(start)?, value(end)?, Some(value(period)?)),
            _ => return Err(clause.fault("this has the wrong number of arguments")),
        };
        let span = clause.span;
        let is_unbounded = times.iter().any(|time| matches!(time.shape().0, "mininf" | "maxinf"));
        let when = When {
            start: numeral(start, span)?,
            end: Some(numeral(end.max(start), span)?),
            every: every.map(|every| numeral(every, span)).transpose()?,
        };
        Ok((start < end || is_unbounded).then_some(when))
    }

    /// As [`Scope::each_combination`], with the translator at hand.
    pub fn each_combination(
        &mut self,
        entries: &[Term<'t>],
        visit: &mut dyn FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut combinations = Vec::new();
        let outer = self.scope.names.len();
        self.scope.each_combination(entries, &mut |scope| {
            combinations.push(scope.names[outer..].to_vec());
            if combinations.len() > MAX_COMBINATIONS {
                Err(entries[0].fault(format!("these variables have more than {MAX_COMBINATIONS} combinations")))
            } else {
                Ok(())
            }
        })?;
        combinations.into_iter().try_for_each(|names| {
            self.scope.names.extend(names);
            let visited = visit(self);
            self.scope.names.truncate(outer);
            visited
        })
    }

    /// An atom, or its explicit falsity, from a resolved term.
    pub fn literal(&mut self, atom: &Term<'t>, truth: bool, span: Span) -> Outcome<Expr> {
        let atom = self.atom(atom)?;
        if truth { Ok(atom) } else { node(Kind::KnownFalse(atom), span) }
    }
}
