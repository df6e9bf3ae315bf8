//! Generates the bindings of one atom.

use super::budget::Flow;
use super::engine::{Engine, Facts, Sink};
use crate::eval::index::Index;
use crate::eval::plan::{Lookup, Span};
use crate::optimisation::Optimisation;
use crate::spec::Var;
use crate::term::Value;
use crate::time::{Run, Runs, TimeSet, push_run};
use smallvec::SmallVec;
use std::ops::{ControlFlow, Range};

/// Rows of an index.
pub(super) type Rows = SmallVec<[u32; 32]>;

impl<'t> Engine<'t> {
    /// `grouped` is the same atom with all its variables as keys, if `lookup` has none.
    pub(super) fn generate_atom(
        &mut self,
        lookup: &Lookup,
        grouped: Option<&Lookup>,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        match &mut self.facts {
            Facts::Trace { .. } => {
                self.generate_rows(lookup, grouped, context, sink).map_err(|stop| stop.blaming(lookup.free.first()))
            }
            Facts::State(state) => {
                let index = state.index(lookup.slot, &lookup.atom, lookup.keys.len(), &mut self.bindings.terms);
                for values in index.group(&self.bindings.key(&lookup.keys)) {
                    self.bindings.set_all(&lookup.free, values);
                    self.emit(context.clone(), sink)?;
                }
                Ok(())
            }
        }
    }

    fn generate_rows(
        &mut self,
        lookup: &Lookup,
        grouped: Option<&Lookup>,
        context: &TimeSet,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let Some(hull) = context.hull() else { return Ok(()) };
        if let Some(grouped) = grouped
            && context.len() > self.visible_points() / 4
            && Optimisation::GroupedScan.used()
        {
            return self.generate_groups(grouped, context, hull, sink);
        }
        let index = self.index(lookup);
        let mut rows = Rows::new();
        self.rows_by_binding(&index, lookup, context, hull, &mut rows)?;
        for same in rows.chunk_by(|a, b| index.compare_free(*a, *b).is_eq()) {
            let mut runs = Runs::new();
            for &row in same {
                push_run(&mut runs, index.times.start(row as usize), index.times.end(row as usize));
            }
            self.bind_row(&lookup.free, &index, lookup.keys.len(), same[0] as usize);
            self.emit(TimeSet::from_runs(runs).and(context), sink)?;
        }
        Ok(())
    }

    /// When much of the trace is asked for, the index by all the variables has the bindings ready.
    fn generate_groups(&mut self, lookup: &Lookup, context: &TimeSet, hull: Run, sink: Sink<'_, 't>) -> Flow {
        let index = self.index(lookup);
        let mut row = 0;
        while row < index.len() {
            let rows = index.group_from(row);
            self.bind_row(&lookup.keys, &index, 0, row);
            row = rows.end;
            let (points, seen) = index.points(rows, context, hull);
            self.budget.spend(seen)?;
            self.emit(points, sink)?;
        }
        Ok(())
    }

    /// Each binding for which an atom is true in the window of `point`.
    pub(super) fn generate_in_window(&mut self, span: &Span, lookup: &Lookup, point: u64, sink: Sink<'_, 't>) -> Flow {
        let seen = self.window(span).seen_from(point, self.clock());
        if seen.start >= seen.end {
            return Ok(());
        }
        let index = self.index(lookup);
        let mut rows = Rows::new();
        self.rows_by_binding(&index, lookup, &TimeSet::range(seen.start, seen.end), seen, &mut rows)?;
        for same in rows.chunk_by(|a, b| index.compare_free(*a, *b).is_eq()) {
            self.bind_row(&lookup.free, &index, lookup.keys.len(), same[0] as usize);
            self.budget.spend(1)?;
            sink(self, TimeSet::point(point))?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn bind_row(&mut self, vars: &[Var], index: &Index, first_column: usize, row: usize) {
        for (&var, column) in vars.iter().zip(&index.columns[first_column..]) {
            self.bindings.set(var, Value(column.get(row)));
        }
    }

    /// The rows that have the lookup's keys and may be true in `context`, by their free variables and then by time.
    #[inline]
    pub(super) fn rows_by_binding(
        &mut self,
        index: &Index,
        lookup: &Lookup,
        context: &TimeSet,
        hull: Run,
        rows: &mut Rows,
    ) -> Flow {
        let group = index.group(self.bindings.each(&lookup.keys));
        if lookup.limits.is_empty() || !self.rows_in_bands(index, lookup, &group, context, rows)? {
            index.each_in(group, context, hull, |row| rows.push(row as u32));
        }
        if !rows.is_sorted_by(|a, b| index.compare_free(*a, *b).is_le()) {
            rows.sort_by(|a, b| index.compare_free(*a, *b));
        }
        self.budget.spend(rows.len() as u64)
    }

    /// Adds, in their order, at least the rows of the group that keep the lookup's limits and are true in `context`.
    /// False if the limits do not apply.
    fn rows_in_bands(
        &mut self,
        index: &Index,
        lookup: &Lookup,
        group: &Range<usize>,
        context: &TimeSet,
        rows: &mut Rows,
    ) -> Flow<bool> {
        let bands = (group.len() > 1).then(|| self.bindings.bands(lookup, index, self.clock())).flatten();
        let (Some((values, bands)), Some(hull)) = (bands, context.hull()) else { return Ok(false) };
        let mut steps = 0;
        if index.times.ends.is_some() || context.weight() > group.len() as u64 {
            index.each_in(group.clone(), context, hull, |row| {
                steps += 1;
                rows.extend(bands.iter().any(|band| values.would_find(row, *band)).then_some(row as u32));
            });
            return self.budget.spend(steps / 4).map(|()| true);
        }
        let mut keep = |row: usize| {
            rows.push(row as u32);
            ControlFlow::Continue(())
        };
        let mut end = group.start;
        for run in context.runs().iter() {
            let start = index.first_from(group, run.start, end);
            end = index.first_from(group, run.end, start);
            steps += bands.iter().map(|band| values.each(group, start..end, *band, &mut keep)).sum::<u64>();
        }
        rows.sort_unstable();
        rows.dedup();
        self.budget.spend(steps).map(|()| true)
    }
}
