//! Questions about parts of a formula, with values put in for its variables. Explanations are made of the answers.

use super::engine::{Engine, Stop, until_enough};
use super::logic::{Id, Vars};
use super::query::Compiler;
use super::scan::{numbered, selections};
use super::translate::{Given, Reading, Translator};
use crate::spec::{Atom, Binder, Expr, Formula, Pattern, Role, Var};
use crate::term::{Number, Term};
use crate::time::{Run, TimeSet};
use crate::trace::{Table, Trace};

/// The steps that one question may take: this many, and so many more for each fact.
const BASE_STEPS: u64 = 2_000_000;
const STEPS_PER_FACT: u64 = 20;

type Givens<'a> = &'a [(Var, Given)];

/// Every answer is `None` if finding it would take too long.
pub(crate) struct Probe<'t> {
    compiler: Compiler,
    engine: Engine<'t>,
}

impl<'t> Probe<'t> {
    pub fn new(trace: &'t Trace, variables: u32) -> Probe<'t> {
        Probe::with(Engine::new(std::slice::from_ref(trace), variables))
    }

    /// One that sees what `engine` sees.
    pub fn like(engine: &Engine<'t>) -> Probe<'t> {
        let variables = engine.values.env.len() as u32;
        let mut probe = if engine.between_traces {
            Probe::with(Engine::over_all(engine.traces, variables, engine.rates.clone()))
        } else {
            Probe::new(engine.trace(), variables)
        };
        probe.engine.values.intervals.clone_from(&engine.values.intervals);
        probe.engine.interrupt = engine.interrupt.clone();
        probe
    }

    fn with(mut engine: Engine<'t>) -> Probe<'t> {
        // One more variable, in which to catch a computed value.
        engine.values.env.push(crate::term::Value::MISSING);
        engine.budget = BASE_STEPS + STEPS_PER_FACT * engine.traces.iter().map(Trace::facts).sum::<usize>() as u64;
        Probe { compiler: Compiler::default(), engine }
    }

    pub fn trace(&self) -> &'t Trace {
        self.engine.trace()
    }

    /// Asks the next questions in the trace of this name.
    pub fn enter(&mut self, name: &Term) -> Option<()> {
        self.engine.current = self.engine.trace_named(&Expr::Const(name.clone()))?;
        self.engine.between_traces = false;
        Some(())
    }

    /// Where questions are asked, to come back to.
    pub fn whereabouts(&self) -> (usize, bool) {
        (self.engine.current, self.engine.between_traces)
    }

    pub fn go_back(&mut self, whereabouts: (usize, bool)) {
        (self.engine.current, self.engine.between_traces) = whereabouts;
    }

    fn translate(&mut self, formula: &Formula, binders: &[Binder], given: Givens<'_>, reading: Reading) -> Id {
        self.engine.work = 0;
        let mut translator = Translator::new(&mut self.compiler.0.logic, given);
        let body = translator.formula(formula, reading);
        translator.sorted(binders, body)
    }

    /// The points of `within` at which the formula holds, for some values of the variables that are not given.
    pub fn points(
        &mut self,
        formula: &Formula,
        given: Givens<'_>,
        reading: Reading,
        within: &TimeSet,
    ) -> Option<TimeSet> {
        let id = self.translate(formula, &[], given, reading);
        let free = self.compiler.0.logic.free(id).iter().copied().collect();
        let closed = self.compiler.0.logic.exists(free, id);
        self.engine.test(&self.compiler.0.test(closed).plan, within).ok()
    }

    /// Up to `most` bindings, of the binders and of all other variables that are not given, for which the formula holds at `point`.
    pub fn bindings(
        &mut self,
        formula: &Formula,
        binders: &[Binder],
        given: Givens<'_>,
        reading: Reading,
        point: u64,
        most: usize,
    ) -> Option<Vec<Vec<(Var, Given)>>> {
        let id = self.translate(formula, binders, given, reading);
        let own = binders.iter().map(|binder| binder.var).filter(|var| !given.iter().any(|(known, _)| known == var));
        let vars: Vec<Var> =
            own.chain(self.compiler.0.logic.free(id).iter().copied()).collect::<Vars>().into_iter().collect();
        let (search, mut found) = (self.compiler.0.find_all(id, &Vars::new(), &vars).plan, Vec::new());
        let searched = self.engine.search(&search, &TimeSet::point(point), &mut |engine, _| {
            let value = |var: Var| {
                if var.role == Role::Time {
                    Given::Point(engine.get(var).point())
                } else {
                    Given::Term(engine.values.terms.term(engine.get(var)))
                }
            };
            found.push(vars.iter().map(|&var| (var, value(var))).collect());
            if found.len() < most { Ok(()) } else { Err(Stop::Enough) }
        });
        until_enough(searched).ok().map(|()| found)
    }

    /// `None` also if it has no value, or a variable that is not given.
    pub fn value(&mut self, expr: &Expr, given: Givens<'_>, point: u64) -> Option<Term> {
        let (expr, mut closed) = (Translator::new(&mut self.compiler.0.logic, given).expr(expr), true);
        expr.each_var(&mut |_| closed = false);
        let value = closed.then(|| self.engine.value(&expr, point))?.present()?;
        Some(self.engine.values.terms.term(value))
    }

    pub fn stamp(&self, point: u64) -> Number {
        self.trace().clock.stamp(point)
    }

    /// The atom with the given values put in.
    pub fn filled(atom: &Atom, given: Givens<'_>) -> Atom {
        atom.map_vars(|var| match given.iter().find(|(known, _)| *known == var) {
            Some((_, Given::Term(term))) => Pattern::Const(term.clone()),
            _ => Pattern::Var(var),
        })
    }

    /// Visits the rows that match an atom, in which a variable matches anything.
    pub fn each_row(&mut self, atom: &Atom, visit: impl FnMut(&'t Table, usize)) {
        self.each_row_near(atom, None, visit);
    }

    /// Visits at least those that are true somewhere in `run`, if there is one.
    pub fn each_row_near(&mut self, atom: &Atom, run: Option<Run>, mut visit: impl FnMut(&'t Table, usize)) {
        let vars: Vec<Var> = atom.vars().into_iter().collect::<Vars>().into_iter().collect();
        for selection in selections(&numbered(atom, &vars), self.engine.trace(), &mut self.engine.values.terms) {
            let selection = selection.near(run);
            selection.each(vars.len(), &self.engine.values.terms, |row, _| visit(selection.table, row as usize));
        }
    }
}
