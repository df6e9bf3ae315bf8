//! Questions about parts of a formula, with values put in for its variables. Explanations are made of the answers.

use super::count::{Counts, Resources, as_given};
use super::exec::{Engine, Position, Stop, until_enough};
use super::index::{Index, Selection, numbered, selections};
use super::plan::Compiler;
use crate::logic::{Given, Id, Reading, Translator, Vars};
use crate::spec::{Atom, Binder, Expr, Formula, Pattern, Property, Var};
use crate::term::{Number, Term, Terms, Value};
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
        let variables = engine.bindings.env.len() as u32;
        let mut probe = if engine.scope.is_between_traces() {
            Probe::with(Engine::over_all(engine.scope.traces, variables, engine.scope.rates.clone()))
        } else {
            Probe::new(engine.trace(), variables)
        };
        probe.engine.bindings.intervals.clone_from(&engine.bindings.intervals);
        probe.engine.heed(&engine.budget.interrupt);
        probe
    }

    fn with(mut engine: Engine<'t>) -> Probe<'t> {
        // One more variable, in which to catch a computed value.
        engine.bindings.env.push(Value::MISSING);
        let facts: usize = engine.scope.traces.iter().map(Trace::facts).sum();
        engine.budget.limit = BASE_STEPS + STEPS_PER_FACT * facts as u64;
        Probe { compiler: Compiler::default(), engine }
    }

    pub fn trace(&self) -> &'t Trace {
        self.engine.trace()
    }

    /// The trace's table of terms, with room for more.
    pub fn terms(&mut self) -> &mut Terms {
        &mut self.engine.bindings.terms
    }

    /// The same, with another budget for each question.
    pub fn allowing(mut self, steps: u64) -> Probe<'t> {
        self.engine.budget.limit = steps;
        self
    }

    /// The counts of a property, with its earliest violation.
    pub fn count(&mut self, property: &Property, complete: bool, resources: Resources) -> Option<Counts> {
        let query = self.compiler.compile(property, complete);
        self.engine.count(&[(&query, 1)], resources).pop()?.ok()
    }

    /// Asks the next questions in the trace of this name.
    pub fn enter(&mut self, name: &Term) -> Option<()> {
        self.engine.scope.position = self.engine.trace_named(&Expr::Const(name.clone()))?;
        Some(())
    }

    /// Where questions are asked, to come back to.
    pub fn whereabouts(&self) -> Position {
        self.engine.scope.position
    }

    pub fn go_back(&mut self, whereabouts: Position) {
        self.engine.scope.position = whereabouts;
    }

    fn translate(&mut self, formula: &Formula, binders: &[Binder], given: Givens<'_>, reading: Reading) -> Id {
        self.engine.budget.spent = 0;
        let mut translator = Translator::new(&mut self.compiler.planner.logic, given);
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
        let free = self.compiler.planner.logic.free(id).iter().copied().collect();
        let closed = self.compiler.planner.logic.exists(free, id);
        self.engine.filter(&self.compiler.planner.filter(closed).plan, within).ok()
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
            own.chain(self.compiler.planner.logic.free(id).iter().copied()).collect::<Vars>().into_iter().collect();
        let generator = self.compiler.planner.join_all(id, &Vars::new(), &vars).plan;
        let mut found = Vec::new();
        let flow = self.engine.generate(&generator, &TimeSet::point(point), &mut |engine, _| {
            let value = |var: Var| as_given(var, engine.bindings.get(var), &engine.bindings.terms);
            found.push(vars.iter().map(|&var| (var, value(var))).collect());
            if found.len() < most { Ok(()) } else { Err(Stop::Enough) }
        });
        until_enough(flow).ok()?;
        Some(found)
    }

    /// `None` also if it has no value, or a variable that is not given.
    pub fn value(&mut self, expr: &Expr, given: Givens<'_>, point: u64) -> Option<Term> {
        let expr = Translator::new(&mut self.compiler.planner.logic, given).expr(expr);
        let mut is_closed = true;
        expr.each_var(&mut |_| is_closed = false);
        if !is_closed {
            return None;
        }
        let value = self.engine.value(&expr, point).present()?;
        Some(self.engine.bindings.terms.term(value))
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

    /// Visits the rows that match an atom, table by table in the order of time, until `visit` gives true. It gets the
    /// values of `vars` too.
    pub fn any_row(
        &mut self,
        atom: &Atom,
        vars: &[Var],
        mut visit: impl FnMut(&'t Table, usize, &[Value], &Terms) -> bool,
    ) -> bool {
        let selections = selections(&numbered(atom, vars), self.engine.trace(), &mut self.engine.bindings.terms);
        let terms = &self.engine.bindings.terms;
        selections.iter().flat_map(Selection::blocks).any(|block| {
            let mut found = false;
            block.each(vars.len(), terms, |row, values| {
                found = found || visit(block.table, row as usize, values, terms)
            });
            found
        })
    }

    /// Whether it is plain at a glance that no two facts of one point agree in all of `vars`.
    pub fn are_plainly_distinct(&mut self, atom: &Atom, vars: &[Var]) -> bool {
        let trace = self.engine.trace();
        Index::new(&numbered(atom, vars), 0, vars.len(), trace, None, &mut self.engine.bindings.terms)
            .has_rising_column()
    }

    /// Visits at least those that are true somewhere in `run`, if there is one.
    pub fn each_row_near(&mut self, atom: &Atom, run: Option<Run>, mut visit: impl FnMut(&'t Table, usize)) {
        let vars: Vec<Var> = atom.vars().into_iter().collect::<Vars>().into_iter().collect();
        for selection in selections(&numbered(atom, &vars), self.engine.trace(), &mut self.engine.bindings.terms) {
            let selection = selection.near(run);
            selection.each(vars.len(), &self.engine.bindings.terms, |row, _| visit(selection.table, row as usize));
        }
    }
}
