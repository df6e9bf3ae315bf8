//! Runs searches: which values make a formula hold, and where within a context.

use super::engine::{Engine, Flow, Sink, Stop, slot};
use super::index::Index;
use super::key::Key;
use super::matcher::Matcher;
use super::plan::{Binding, Lookup, Search, Sort, Span};
use crate::spec::{Expr, Universe, Var};
use crate::term::{Number, Value, View};
use crate::time::{Run, Runs, TimeSet, Union, push_run};
use indexmap::IndexMap;
use smallvec::SmallVec;
use std::sync::Arc;

pub(super) type Map<K, V> = IndexMap<K, V, foldhash::fast::RandomState>;

/// A binding that is held in memory counts as this many steps, which bounds memory along with time.
pub(super) const STEPS_FOR_HOLDING: u64 = 24;

impl<'t> Engine<'t> {
    /// The sink gets no empty set.
    pub(super) fn search(&mut self, search: &Search, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        if context.is_empty() {
            return Ok(());
        }
        let clock = self.clock();
        match search {
            Search::Filter(test) => {
                let points = self.test(test, context)?;
                self.emit(points, sink)
            }
            Search::Chain(steps) => self.chain(steps, context, sink),
            Search::Atom(lookup, _) if self.state.is_some() => self.search_state(lookup, context, sink),
            Search::Atom(lookup, grouped) => self
                .search_atom(lookup, grouped.as_ref(), context, sink)
                .map_err(|stop| stop.blaming(lookup.free.first())),
            Search::Match { value, pattern, items } => self.search_match(value, pattern, *items, context, sink),
            Search::Member(var, sort) => {
                self.search_sort(*var, sort, context, sink).map_err(|stop| stop.blaming(Some(var)))
            }
            Search::Domain(var) => self.search_domain(*var, context, sink).map_err(|stop| stop.blaming(Some(var))),
            Search::Or(branches) => branches.iter().try_for_each(|branch| self.search(branch, context, sink)),
            Search::With(var, source, body) => self.search_with(*var, source, body, context, sink),
            Search::Distinct(vars, body) => self.distinct(vars, body, context, sink),
            Search::Reach(span, body) => {
                if let (Some(point), Search::Atom(lookup, _)) = (context.only_point(), &**body) {
                    return self
                        .search_seen(span, lookup, point, sink)
                        .map_err(|stop| stop.blaming(lookup.free.first()));
                }
                let window = self.window(span);
                let sink =
                    &mut |this: &mut Self, found: TimeSet| this.emit(window[0].apply(&found, clock).and(context), sink);
                self.search(body, &window[1].cover(context, clock), sink)
            }
            Search::Until(span, held, hold, goal) => {
                let wider = self.window(span)[1].cover(context, clock);
                self.search(goal, &wider, &mut |this, goal| {
                    let points = this.hold_until(span, held, hold, &goal, context)?;
                    this.emit(points, sink)
                })
            }
            Search::At(moment, body) => self
                .search(body, &TimeSet::point(self.point(*moment, 0)), &mut |this, _| this.emit(context.clone(), sink)),
            Search::In(name, body) => {
                self.search_in(name, body, &TimeSet::point(0), &mut |this, _| this.emit(context.clone(), sink))
            }
            Search::Across(name, body) => self.search_in(name, body, context, sink),
            Search::Walk(var, span, body) => {
                self.walk(*var, span, body, context, sink).map_err(|stop| stop.blaming(Some(var)))
            }
        }
    }

    #[inline]
    pub(super) fn emit(&mut self, points: TimeSet, sink: Sink<'_, 't>) -> Flow {
        self.spend(1 + points.weight() / 4)?;
        if points.is_empty() { Ok(()) } else { sink(self, points) }
    }

    fn emit_value(&mut self, var: Var, value: Value, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        self.set(var, value);
        self.emit(context.clone(), sink)
    }

    /// Refuses to hold more bindings in memory than the budget allows.
    pub(super) fn hold(&self, bindings: usize) -> Flow {
        if (bindings as u64).saturating_mul(STEPS_FOR_HOLDING) > self.budget {
            Err(Stop::OverBudget(None))
        } else {
            Ok(())
        }
    }

    fn chain(&mut self, steps: &[Arc<Search>], points: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let [step, rest @ ..] = steps else {
            return if points.is_empty() { Ok(()) } else { sink(self, points.clone()) };
        };
        match (&**step, points.only_point()) {
            (Search::Filter(test), Some(point)) if self.holds(test, point)? => self.chain(rest, points, sink),
            (Search::Filter(_), Some(_)) => Ok(()),
            (Search::Filter(test), None) => {
                let points = self.test(test, points)?;
                self.chain(rest, &points, sink)
            }
            (search, _) if rest.is_empty() => self.search(search, points, sink),
            (search, _) => self.search(search, points, &mut |this, points| this.chain(rest, &points, sink)),
        }
    }

    #[inline(always)]
    pub(super) fn bind_row(&mut self, vars: &[Var], index: &Index, first_column: usize, row: usize) {
        for (&var, column) in vars.iter().zip(&index.columns[first_column..]) {
            self.set(var, Value(column.get(row)));
        }
    }

    /// The rows that have the lookup's keys and may be true in `context`, by their free variables and then by time.
    #[inline(always)]
    pub(super) fn rows_by_binding(
        &mut self,
        index: &Index,
        lookup: &Lookup,
        context: &TimeSet,
        hull: Run,
        rows: &mut SmallVec<[u32; 32]>,
    ) -> Flow {
        index.each_in(index.group(lookup.keys.iter().map(|&key| self.get(key))), context, hull, |row| {
            rows.push(row as u32)
        });
        if !rows.is_sorted_by(|a, b| index.compare_free(*a, *b).is_le()) {
            rows.sort_by(|a, b| index.compare_free(*a, *b));
        }
        self.spend(rows.len() as u64)
    }

    fn search_atom(
        &mut self,
        lookup: &Lookup,
        grouped: Option<&Lookup>,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let Some(hull) = context.hull() else { return Ok(()) };
        if let Some(grouped) = grouped.filter(|_| context.len() > self.visible_points() / 4) {
            return self.search_groups(grouped, context, hull, sink);
        }
        let index = self.index(lookup);
        let mut rows = SmallVec::new();
        self.rows_by_binding(&index, lookup, context, hull, &mut rows)?;
        for same in rows.chunk_by(|a, b| index.compare_free(*a, *b).is_eq()) {
            let mut runs = Runs::new();
            same.iter()
                .for_each(|&row| push_run(&mut runs, index.times.start(row as usize), index.times.end(row as usize)));
            self.bind_row(&lookup.free, &index, lookup.keys.len(), same[0] as usize);
            self.emit(TimeSet::from_runs(runs).and(context), sink)?;
        }
        Ok(())
    }

    /// When most of the trace is asked for, the index by all the variables has the bindings ready.
    fn search_groups(&mut self, lookup: &Lookup, context: &TimeSet, hull: Run, sink: Sink<'_, 't>) -> Flow {
        let (index, mut row) = (self.index(lookup), 0);
        while row < index.len() {
            let rows = index.group_from(row);
            self.bind_row(&lookup.keys, &index, 0, row);
            row = rows.end;
            let (points, seen) = index.points(rows, context, hull);
            self.spend(seen)?;
            self.emit(points, sink)?;
        }
        Ok(())
    }

    fn search_match(
        &mut self,
        value: &Expr,
        pattern: &Binding,
        items: bool,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let matcher = slot(&mut self.matchers, pattern.slot, || {
            Matcher::new(&pattern.pattern, &mut pattern.bound.clone(), &mut self.values.terms)
        });
        let mut offer = |this: &mut Self, value: Value, points: TimeSet| {
            let fits = matcher.matches(value, &this.values.terms, &mut this.values.env);
            if fits { this.emit(points, sink) } else { this.spend(1) }
        };
        if !items && !value.reads_now() {
            let value = self.value(value, 0);
            return offer(self, value, context.clone());
        }
        let mut found: Map<Value, Runs> = Map::default();
        let pieces: Vec<Run> = if value.reads_now() {
            self.spend(context.len())?;
            self.hold(context.len() as usize)?;
            context.points().map(|start| Run { start, end: start + 1 }).collect()
        } else {
            context.hull().into_iter().collect()
        };
        for piece in pieces {
            let value = self.value(value, piece.start);
            let values = match self.values.terms.view(value) {
                View::List(list) if items => list,
                _ if items => &[],
                _ => std::slice::from_ref(&value),
            };
            values.iter().for_each(|&value| push_run(found.entry(value).or_default(), piece.start, piece.end));
        }
        found.into_iter().try_for_each(|(value, runs)| offer(self, value, TimeSet::from_runs(runs).and(context)))
    }

    fn search_sort(&mut self, var: Var, sort: &Sort, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        match &sort.universe {
            Universe::Members(members) => self
                .members(sort.slot, members)
                .iter()
                .try_for_each(|&value| self.emit_value(var, value, context, sink)),
            Universe::Traces => {
                (0..self.labels().len()).try_for_each(|trace| self.emit_value(var, self.labels()[trace], context, sink))
            }
            Universe::Numbers { .. } => Ok(()),
            Universe::Range(low, high) => {
                let Some((low, high)) = self.range(low, high) else { return Ok(()) };
                let numbers = std::iter::successors(Some(low), |number| number.plus(Number::ONE))
                    .take_while(|number| *number <= high);
                numbers.into_iter().try_for_each(|number| {
                    let value = self.values.terms.number(number);
                    self.emit_value(var, value, context, sink)
                })
            }
        }
    }

    fn search_domain(&mut self, var: Var, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let traces = if self.between_traces { self.traces } else { std::slice::from_ref(self.trace()) };
        for position in 0.. {
            let Some(value) = self.kept().domain.get(position, traces, &traces[0].terms) else { break };
            self.emit_value(var, value, context, sink)?;
        }
        Ok(())
    }

    fn distinct(&mut self, vars: &[Var], body: &Search, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let mut found: Map<Key, Union> = Map::default();
        self.search(body, context, &mut |this, points| {
            found.entry(this.key(vars)).or_default().add(points);
            this.hold(found.len())
        })?;
        found.into_iter().try_for_each(|(values, points)| {
            self.bind(vars, &values);
            self.emit(points.finish(), sink)
        })
    }

    fn search_in(&mut self, name: &Expr, body: &Search, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let (Some(trace), outer) = (self.trace_named(name), (!self.between_traces).then_some(self.current)) else {
            return Ok(());
        };
        let back = &mut |this: &mut Self, points| this.visit(outer, |this| sink(this, points));
        self.visit(Some(trace), |this| this.search(body, context, back))
    }

    fn walk(&mut self, var: Var, span: &Span, body: &Search, context: &TimeSet, sink: Sink<'_, 't>) -> Flow {
        let (window, clock) = (self.window(span), self.clock());
        self.search(body, &window[1].cover(context, clock), &mut |this, found| {
            found.points().try_for_each(|point| {
                this.set(var, Value::from_point(point));
                this.emit(window[0].apply(&TimeSet::point(point), clock).and(context), sink)
            })
        })
    }
}
