//! Runs generators: which values make a formula hold, and where within a context.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use crate::eval::index::{Key, Matcher};
use crate::eval::plan::{Binding, Filter, Generator, Sort, Span};
use crate::optimisation::Optimisation;
use crate::spec::{Expr, Universe, Var};
use crate::term::{Number, Value, View};
use crate::time::{Run, Runs, TimeSet, Union, push_run};
use indexmap::IndexMap;
use std::sync::Arc;

pub(super) type Map<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

impl<'t> Engine<'t> {
    /// The sink gets no empty set.
    pub(in crate::eval) fn generate(&mut self, generator: &Generator, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        if context.is_empty() {
            return Ok(());
        }
        match generator {
            Generator::Filter(filter) => {
                let points = self.filter(filter, context)?;
                self.emit(points, sink)
            }
            Generator::Call(call) => self.generate_call(call, context, sink),
            Generator::Join(steps) => self.join(steps, context, sink),
            Generator::Atom(lookup, grouped) => self.generate_atom(lookup, grouped.as_ref(), context, sink),
            Generator::Match { value, pattern, items } => self.generate_matches(value, pattern, *items, context, sink),
            Generator::Member(var, sort) => {
                self.generate_members(*var, sort, context, sink).map_err(|stop| stop.blaming(Some(var)))
            }
            Generator::ActiveDomain(var, limits) => {
                // A variable that runs over the active domain meets texts as a matter of course.
                let mismatch = self.bindings.terms.type_mismatch();
                let flow = self.generate_domain(*var, limits.as_ref(), context, sink);
                self.bindings.terms.restore_type_mismatch(mismatch);
                flow.map_err(|stop| stop.blaming(Some(var)))
            }
            Generator::Respell(var, filter) => self.respell(*var, filter, context, sink),
            Generator::Or(branches) => branches.iter().try_for_each(|branch| self.generate(branch, context, sink)),
            Generator::With(var, source, body) => self.generate_with(*var, source, body, context, sink),
            Generator::Distinct(vars, body) => self.distinct(vars, body, context, sink),
            Generator::Kept(memo, vars, body) => self.generate_kept(memo, vars, body, context, sink),
            Generator::Reach(span, body) => self.generate_within(span, body, context, sink),
            Generator::Until(until, goal) => self.generate_until(until, goal, context, sink),
            Generator::At(moment, body) => {
                let point = TimeSet::point(self.point(*moment, 0));
                self.generate(body, &point, &mut |this, _| this.emit(context.clone(), sink))
            }
            Generator::In(name, body) => {
                self.generate_in(name, body, &TimeSet::point(0), &mut |this, _| this.emit(context.clone(), sink))
            }
            Generator::Across(name, body) => self.generate_in(name, body, context, sink),
            Generator::Walk(var, span, body) => {
                self.walk(*var, span, body, context, sink).map_err(|stop| stop.blaming(Some(var)))
            }
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, points: TimeSet, sink: Sink<'_, 't>) -> Flow {
        self.budget.spend(1 + points.weight() / 4)?;
        if points.is_empty() { Ok(()) } else { sink(self, points) }
    }

    pub(super) fn emit_value(&mut self, var: Var, value: Value, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        self.bindings.set(var, value);
        self.emit(context.clone(), sink)
    }

    pub(super) fn join(&mut self, steps: &[Arc<Generator>], points: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let [step, rest @ ..] = steps else {
            return if points.is_empty() { Ok(()) } else { sink(self, points.clone()) };
        };
        match (&**step, points.only_point()) {
            (Generator::Filter(filter), Some(point)) if self.holds(filter, point)? => self.join(rest, points, sink),
            (Generator::Filter(_), Some(_)) => Ok(()),
            (Generator::Filter(filter), None) => {
                let points = self.filter(filter, points)?;
                self.join(rest, &points, sink)
            }
            (generator, _) if rest.is_empty() => self.generate(generator, points, sink),
            (generator, _) => self.generate(generator, points, &mut |this, points| this.join(rest, &points, sink)),
        }
    }

    fn generate_within(&mut self, span: &Span, body: &Generator, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        if let Some(point) = context.only_point()
            && let Generator::Atom(lookup, _) = body
            && Optimisation::RowsInWindow.used()
        {
            return self
                .generate_in_window(span, lookup, point, sink)
                .map_err(|stop| stop.blaming(lookup.free.first()));
        }
        let window = self.window(span);
        let clock = self.clock();
        self.generate(body, &window.inverse.cover(context, clock), &mut |this, found| {
            this.emit(window.forward.apply(&found, clock).and(context), sink)
        })
    }

    fn generate_matches(
        &mut self,
        value: &Expr,
        pattern: &Binding,
        items: bool,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let matcher = self.caches.matchers.get_or_make(pattern.slot, || {
            Matcher::new(&pattern.pattern, &mut pattern.bound.clone(), &mut self.bindings.terms)
        });
        let mut offer = |this: &mut Self, value: Value, points: TimeSet| {
            let fits = matcher.matches(value, &this.bindings.terms, &mut this.bindings.env);
            if fits { this.emit(points, sink) } else { this.budget.spend(1) }
        };
        if !items && !value.reads_now() {
            let value = self.value(value, 0);
            return offer(self, value, context.clone());
        }
        for (value, runs) in self.values_over_time(value, items, context)? {
            offer(self, value, TimeSet::from_runs(runs).and(context))?;
        }
        Ok(())
    }

    /// Each value that `expr` takes in `context`, or with `items` each item of such a value, and where it does.
    fn values_over_time(&mut self, expr: &Expr, items: bool, context: &TimeSet) -> Flow<Map<Value, Runs>> {
        let pieces: Vec<Run> = if expr.reads_now() {
            self.budget.spend(context.len())?;
            self.budget.hold(context.len() as usize)?;
            context.points().map(|start| Run { start, end: start + 1 }).collect()
        } else {
            context.hull().into_iter().collect()
        };
        let mut found: Map<Value, Runs> = Map::default();
        for piece in pieces {
            let value = self.value(expr, piece.start);
            let values = match (items, self.bindings.terms.view(value)) {
                (false, _) => std::slice::from_ref(&value),
                (true, View::List(list)) => list,
                (true, _) => {
                    self.bindings.terms.note_no_list(value);
                    &[]
                }
            };
            for &value in values {
                push_run(found.entry(value).or_default(), piece.start, piece.end);
            }
        }
        Ok(found)
    }

    fn generate_members(&mut self, var: Var, sort: &Sort, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        match &sort.universe {
            Universe::Members(members) => {
                for &value in self.members(sort.slot, members).iter() {
                    self.emit_value(var, value, context, sink)?;
                }
            }
            Universe::Traces => {
                for trace in 0..self.scope.labels.len() {
                    self.emit_value(var, self.scope.labels[trace], context, sink)?;
                }
            }
            Universe::Range(low, high) => {
                let Some((low, high)) = self.range(low, high) else { return Ok(()) };
                self.budget.foresee(high.minus(low).unwrap_or(high))?;
                let integers = std::iter::successors(Some(low), |integer| integer.plus(Number::ONE));
                for integer in integers.take_while(|integer| *integer <= high) {
                    let value = self.bindings.terms.number(integer);
                    self.emit_value(var, value, context, sink)?;
                }
            }
            Universe::Numbers { .. } => debug_assert!(false, "the planner only filters by these"),
        }
        Ok(())
    }

    fn respell(&mut self, var: Var, filter: &Filter, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        sink(self, context.clone())?;
        if !self.bindings.terms.has_numerals() {
            return Ok(());
        }
        let value = self.bindings.get(var);
        for other in self.bindings.terms.other_spellings(value) {
            self.bindings.set(var, other);
            let points = self.filter(filter, context)?;
            self.emit(points, sink)?;
        }
        self.bindings.set(var, value);
        Ok(())
    }

    fn distinct(&mut self, vars: &[Var], body: &Generator, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let mut found: Map<Key, Union> = Map::default();
        self.generate(body, context, &mut |this, points| {
            found.entry(this.bindings.key(vars)).or_default().add(points);
            this.budget.hold(found.len())
        })?;
        for (values, points) in found {
            self.bindings.set_all(vars, &values);
            self.emit(points.finish(), sink)?;
        }
        Ok(())
    }

    /// The body runs in the named trace, and the sink where this was called.
    fn generate_in(&mut self, name: &Expr, body: &Generator, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let Some(inner) = self.trace_named(name) else { return Ok(()) };
        let outer = self.scope.position;
        let sink = &mut |this: &mut Self, points| this.visit(outer, |this| sink(this, points));
        self.visit(inner, |this| this.generate(body, context, sink))
    }

    fn walk(&mut self, var: Var, span: &Span, body: &Generator, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let window = self.window(span);
        let clock = self.clock();
        self.generate(body, &window.inverse.cover(context, clock), &mut |this, found| {
            for point in found.points() {
                this.bindings.set(var, Value::from_point(point));
                this.emit(window.forward.apply(&TimeSet::point(point), clock).and(context), sink)?;
            }
            Ok(())
        })
    }
}
