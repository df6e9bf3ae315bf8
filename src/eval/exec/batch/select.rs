//! Finds the rows of a batch that pass a filter.

use super::arithmetic::Calculator;
use super::columns::{Batch, Chosen, marked, others};
use super::scanner::Scanner;
use crate::eval::exec::budget::Flow;
use crate::eval::exec::engine::Engine;
use crate::eval::exec::join::Map;
use crate::eval::exec::shape::Shape;
use crate::eval::index::Key;
use crate::eval::plan::{Filter, Generator, Source};
use crate::optimisation::Optimisation;
use crate::spec::{AggregateOp, Relation, Var};
use crate::term::Value;
use std::cell::RefCell;
use std::sync::Arc;

/// A filter in a form that suits batches.
pub(super) enum Test<'p> {
    /// One that reads no fact.
    Plain(&'p Filter),
    Not(Box<Test<'p>>),
    All(Vec<Test<'p>>),
    Either(Vec<Test<'p>>),
    /// At the next or the previous point.
    Shifted(i64, Box<Test<'p>>),
    Seen(Box<RefCell<Scanner<'p>>>),
    /// With the variable given the number of bindings that the row sees.
    Counted(Var, Box<RefCell<Scanner<'p>>>, Box<Test<'p>>),
    /// One that depends on only these of the batch's variables. It is asked once for each of their bindings.
    ByKey(Vec<Var>, &'p Filter),
    /// With the variable given the source's value, which depends on only these of the batch's variables.
    Computed(Var, Vec<Var>, &'p Source, Box<Test<'p>>),
}

impl Test<'_> {
    /// Whether it does the less work, the more rows it gets at once.
    pub fn gathers_keys(&self) -> bool {
        match self {
            Test::Plain(_) | Test::Seen(_) => false,
            Test::Not(body) | Test::Shifted(_, body) | Test::Counted(_, _, body) => body.gathers_keys(),
            Test::All(parts) | Test::Either(parts) => parts.iter().any(Test::gathers_keys),
            Test::ByKey(keys, _) => !keys.is_empty(),
            Test::Computed(_, keys, _, body) => !keys.is_empty() || body.gathers_keys(),
        }
    }
}

/// Those of the batch's `vars` that are among `keys`, unless that is all of them: the engine gathers those by itself.
fn some_of(vars: &[Var], keys: &[Var]) -> Option<Vec<Var>> {
    Some(vars.iter().copied().filter(|var| keys.contains(var)).collect::<Vec<Var>>())
        .filter(|own| own.len() < vars.len())
}

impl Engine<'_> {
    /// `None` if the filter gains nothing from a batch that has these variables.
    pub(super) fn test<'p>(&mut self, filter: &'p Filter, vars: &[Var]) -> Option<Test<'p>> {
        let mut all =
            |parts: &'p [Arc<Filter>]| parts.iter().map(|part| self.test(part, vars)).collect::<Option<Vec<_>>>();
        match filter {
            Filter::Bool(_) | Filter::Relation(..) | Filter::Order(..) | Filter::Member(..) => {
                Some(Test::Plain(filter))
            }
            Filter::Overrun(_) | Filter::Landmark(_) => Some(Test::ByKey(Vec::new(), filter)),
            Filter::Not(body) if matches!(**body, Filter::Relation(..)) => Some(Test::Plain(filter)),
            Filter::Not(body) => Some(Test::Not(self.test(body, vars)?.into())),
            Filter::And(parts) => all(parts).map(Test::All),
            Filter::Or(parts) => all(parts).map(Test::Either),
            Filter::Atom(lookup) if lookup.keys.is_empty() => Some(Test::ByKey(Vec::new(), filter)),
            Filter::Atom(_) | Filter::AtomInWindow(..) => self.seen_test(filter),
            Filter::Memoised(memo, body) => {
                let by_key = some_of(vars, &memo.keys).map(|keys| Test::ByKey(keys, filter));
                // A search that has more to test may fail on many rows, so it is better shared.
                let is_direct = Shape::of_filter(body).is_some_and(|shape| shape.is_direct());
                match by_key {
                    Some(Test::ByKey(keys, _)) if keys.is_empty() || !is_direct => Some(Test::ByKey(keys, filter)),
                    _ => self.seen_test(body).or_else(|| self.test(body, vars)).or(by_key),
                }
            }
            Filter::Reach(span, body) => Some(Test::Shifted(span.window.shift()?, self.test(body, vars)?.into())),
            Filter::Any(generator) => self.computed_test(generator, vars),
            Filter::Until(..) | Filter::At(..) | Filter::In(..) | Filter::Across(..) | Filter::Call(_) => None,
        }
    }

    fn seen_test<'p>(&mut self, filter: &'p Filter) -> Option<Test<'p>> {
        Some(Test::Seen(RefCell::new(self.scanner(Shape::of_filter(filter)?)?).into()))
    }

    fn computed_test<'p>(&mut self, generator: &'p Generator, vars: &[Var]) -> Option<Test<'p>> {
        let Generator::With(var, source, body) = generator else { return None };
        let (Source::Aggregate { memo, .. }, Generator::Filter(body)) = (&**source, &**body) else { return None };
        let longer = [vars, &[*var]].concat();
        if let Some(keys) = some_of(vars, &memo.keys) {
            return Some(Test::Computed(*var, keys, source, self.test(body, &longer)?.into()));
        }
        let Source::Aggregate { op: AggregateOp::Count, value: None, body: counted, over_points: false, .. } =
            &**source
        else {
            return None;
        };
        let shape = Shape::of_generator(counted).filter(|shape| !shape.sees_whole_past())?;
        let scanner = Optimisation::CountEachRow.attempt(|| self.scanner(shape))?;
        Some(Test::Counted(*var, RefCell::new(scanner).into(), self.test(body, &longer)?.into()))
    }

    pub(super) fn select(&mut self, test: &Test<'_>, batch: &Batch) -> Flow<Chosen> {
        if batch.len() == 0 {
            return Ok(Chosen::new());
        }
        match test {
            Test::Plain(filter) => self.select_plain(filter, batch),
            Test::Not(body) => Ok(others(&self.select(body, batch)?, batch.len())),
            Test::All(parts) => self.select_each(parts, true, batch),
            Test::Either(parts) => Ok(others(&self.select_each(parts, false, batch)?, batch.len())),
            Test::Shifted(shift, body) => {
                let moved = |point: &u64| point.checked_add_signed(*shift).filter(|point| *point < self.clock().len());
                let inside = marked(batch.points.iter().map(|point| moved(point).is_some()));
                let mut there = batch.gather(&inside);
                there.points = there.points.iter().filter_map(moved).collect();
                Ok(self.select(body, &there)?.into_iter().map(|row| inside[row as usize]).collect())
            }
            Test::Seen(scanner) => self.select_seeing(&mut scanner.borrow_mut(), batch),
            Test::Counted(var, scanner, body) => {
                let counts = self.counts(&mut scanner.borrow_mut(), batch)?;
                self.select(body, &batch.along_with(*var, counts))
            }
            Test::ByKey(keys, filter) => self.select_by_key(keys, filter, batch),
            Test::Computed(var, keys, source, body) => {
                let values = self.values_by_key(keys, source, batch)?;
                self.select(body, &batch.along_with(*var, values))
            }
        }
    }

    /// The rows for which each part has this truth. A part is asked only where those before it have.
    fn select_each(&mut self, parts: &[Test<'_>], truth: bool, batch: &Batch) -> Flow<Chosen> {
        let mut left = batch.all();
        for part in parts {
            let fewer = (left.len() < batch.len()).then(|| batch.gather(&left));
            let passed = self.select(part, fewer.as_ref().unwrap_or(batch))?;
            let kept = if truth { passed } else { others(&passed, left.len()) };
            left = kept.into_iter().map(|row| left[row as usize]).collect();
        }
        Ok(left)
    }

    /// How many different bindings each row sees.
    fn counts(&mut self, scanner: &mut Scanner<'_>, batch: &Batch) -> Flow<Vec<Value>> {
        let mut found = vec![Vec::new(); scanner.shape.lookup.free.len()];
        let mut counts = Vec::with_capacity(batch.len());
        for (row, &point) in batch.points.iter().enumerate() {
            batch.load(row, &mut self.bindings);
            found.iter_mut().for_each(Vec::clear);
            let steps = self.scan(scanner, point, &mut found);
            let len = found[0].len();
            // The work grows with the square, so a large count soon makes the batches give way to the engine.
            self.budget.spend(steps + (len * len / 2) as u64)?;
            let is_new = |&later: &usize| match &found[..] {
                [only] => !only[..later].contains(&only[later]),
                _ => !(0..later).any(|earlier| found.iter().all(|values| values[earlier] == values[later])),
            };
            counts.push(Value::small((0..len).filter(is_new).count() as i64));
        }
        Ok(counts)
    }

    fn select_plain(&mut self, filter: &Filter, batch: &Batch) -> Flow<Chosen> {
        let mut calculator = Calculator::new(batch, &self.bindings);
        let (is_negated, relation) = if let Filter::Not(body) = filter { (true, &**body) } else { (false, filter) };
        if let Filter::Relation(Relation::Compare(comparison), a, b, _) = relation
            && let comparison = if is_negated { comparison.opposite() } else { *comparison }
            && let Some(mut marks) = Optimisation::ColumnArithmetic.attempt(|| calculator.compare(comparison, a, b))
        {
            let unsure =
                if calculator.unsure.contains(&true) { marked(calculator.unsure.into_iter()) } else { Chosen::new() };
            for row in unsure {
                batch.load(row as usize, &mut self.bindings);
                marks[row as usize] = self.holds(filter, batch.points[row as usize])?;
            }
            self.budget.spend(1 + batch.len() as u64 / 4)?;
            return Ok(marked(marks.into_iter()));
        }
        let holds = |(row, &point): (usize, &u64)| {
            batch.load(row, &mut self.bindings);
            self.holds(filter, point)
        };
        Ok(marked(batch.points.iter().enumerate().map(holds).collect::<Flow<Vec<bool>>>()?.into_iter()))
    }

    fn select_by_key(&mut self, keys: &[Var], filter: &Filter, batch: &Batch) -> Flow<Chosen> {
        let mut marks = vec![false; batch.len()];
        for rows in self.rows_by_key(keys, batch)? {
            batch.load(rows[0] as usize, &mut self.bindings);
            let points = self.filter(filter, &batch.points_of(&rows))?;
            let runs = points.runs();
            let mut runs = runs.iter().peekable();
            for row in rows {
                let point = batch.points[row as usize];
                while runs.next_if(|run| run.end <= point).is_some() {}
                marks[row as usize] = runs.peek().is_some_and(|run| run.start <= point);
            }
        }
        Ok(marked(marks.into_iter()))
    }

    fn values_by_key(&mut self, keys: &[Var], source: &Source, batch: &Batch) -> Flow<Vec<Value>> {
        let mut values = vec![Value::MISSING; batch.len()];
        for rows in self.rows_by_key(keys, batch)? {
            batch.load(rows[0] as usize, &mut self.bindings);
            let steps = self.steps(source, &batch.points_of(&rows))?;
            let mut steps = steps.0.iter().peekable();
            for row in rows {
                let point = batch.points[row as usize];
                while steps.next_if(|(run, _)| run.end <= point).is_some() {}
                debug_assert!(steps.peek().is_some_and(|(run, _)| run.start <= point), "steps cover their context");
                values[row as usize] = steps.peek().map_or(Value::MISSING, |(_, value)| *value);
            }
        }
        Ok(values)
    }

    fn rows_by_key(&mut self, keys: &[Var], batch: &Batch) -> Flow<Vec<Chosen>> {
        self.budget.spend(batch.len() as u64)?;
        let columns: Vec<&[Value]> = keys.iter().filter_map(|&key| batch.column(key)).collect();
        if columns.is_empty() {
            return Ok(vec![batch.all()]);
        }
        let mut groups: Map<Key, Chosen> = Map::default();
        for row in 0..batch.len() {
            groups.entry(Key::from_fn(columns.len(), |key| columns[key][row])).or_default().push(row as u32);
        }
        Ok(groups.into_values().collect())
    }
}
