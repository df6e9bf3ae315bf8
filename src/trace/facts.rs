//! Facts with spans, as `.trace` files and the simulator give them, on their way to a trace.

use super::{Batch, Column, Ints, Postings, Rows, Shape, Table, Times, Trace};
use crate::error::{Diagnostic, Place, Result};
use crate::term::{Number, Terms, Value};
use crate::time::{Clock, MAX_POINTS};
use indexmap::IndexMap;
use std::sync::Arc;

/// The column that holds the names of atoms with named fields. No field can have this name.
pub(crate) const NAME_FIELD: &str = "\0name";

/// `clock START..END step STEP`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DeclaredClock {
    pub span: Option<(Number, Number)>,
    pub step: Option<Number>,
    pub line: u64,
}

/// An atom that has a truth value from `start` to `end`, or for one step if `end` is missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fact<'a> {
    pub name: Value,
    pub args: &'a [Value],
    pub truth: bool,
    pub start: Value,
    pub end: Value,
    pub line: u64,
}

/// Facts of one shape. The first two columns are the start and the end.
#[derive(Debug, Default)]
struct Group {
    columns: Vec<Vec<i64>>,
    lines: Vec<i64>,
    named: Batch,
}

/// A name and an arity, or neither for records; and the truth value.
type GroupKey = (Value, usize, bool);

/// Collects facts in any order.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub terms: Terms,
    groups: IndexMap<GroupKey, Group, foldhash::fast::RandomState>,
}

impl Facts {
    pub fn with_terms(terms: Terms) -> Facts {
        Facts { terms, ..Facts::default() }
    }

    pub fn add(&mut self, fact: Fact<'_>) {
        let is_record = fact.args.first().is_some_and(|&first| self.terms.as_field(first).is_some());
        let (name, args) = if is_record { (Value::MISSING, &[][..]) } else { (fact.name, fact.args) };
        let new = || Group { columns: vec![Vec::new(); args.len() + 2], ..Group::default() };
        let group = self.groups.entry((name, args.len(), fact.truth)).or_insert_with(new);
        group.columns[0].push(fact.start.0);
        group.columns[1].push(fact.end.0);
        group.columns[2..].iter_mut().zip(args).for_each(|(column, value)| column.push(value.0));
        group.lines.push(fact.line as i64);
        if is_record {
            let fields = fact.args.iter().filter_map(|&arg| self.terms.as_field(arg));
            let fields = fields.map(|(field, value)| (self.terms.as_text(field).unwrap_or_default(), value));
            for (field, value) in [(NAME_FIELD, fact.name)].into_iter().chain(fields) {
                let column = group.named.column(field);
                group.named.set(column, value);
            }
            group.named.end_row(fact.line);
        }
    }

    /// Adds the facts of a later part of the same file.
    pub fn absorb(&mut self, mut other: Facts) {
        let renamed = self.terms.absorb(&other.terms);
        let rename = |bits: i64| Value(bits).entry().map_or(bits, |index| renamed[index].0);
        for ((name, arity, truth), mut group) in other.groups.drain(..) {
            let own = self.groups.entry((Value(rename(name.0)), arity, truth)).or_default();
            own.columns.resize_with(arity + 2, Vec::new);
            own.columns
                .iter_mut()
                .zip(&group.columns)
                .for_each(|(own, more)| own.extend(more.iter().map(|&v| rename(v))));
            own.lines.extend(&group.lines);
            let named = group.named.take();
            let columns: Vec<usize> = named.fields.iter().map(|field| own.named.column(field)).collect();
            for row in 0..named.len() {
                for (&column, values) in columns.iter().zip(&named.columns) {
                    values.get(row).present().map(|value| own.named.set(column, Value(rename(value.0))));
                }
                own.named.end_row(0);
            }
        }
    }

    /// The most decimal places of any start or end.
    fn places(&self) -> u32 {
        let places = |&time: &i64| match Value(time).as_decimal() {
            Some((_, places)) => places,
            None if time == Value::MISSING.0 => 0,
            None => self.terms.as_number(Value(time)).and_then(Number::parts).map_or(0, |(_, places)| places),
        };
        self.groups
            .values()
            .flat_map(|group| &group.columns[..2])
            .filter_map(|times| times.iter().map(places).max())
            .max()
            .unwrap_or(0)
    }

    /// The facts on a clock with a point at every step.
    pub fn stepped(self, file: &str, declared: DeclaredClock) -> Result<Trace> {
        let grid = Grid::fit(&self, file, declared)?;
        let clock = Clock::even(grid.scale, grid.step, grid.first, grid.step, grid.len);
        self.finish(file, clock, |terms, time, line| {
            grid.point(terms, time).ok_or_else(|| grid.off_grid(terms, time, file, line))
        })
    }

    /// The facts on a given clock. Their times are points of it.
    pub fn at_points(self, file: &str, clock: Clock) -> Result<Trace> {
        self.finish(file, clock, |_, time, _| Ok(time.point() as i64))
    }

    fn finish(self, file: &str, clock: Clock, point: impl Fn(&Terms, Value, u64) -> Result<i64>) -> Result<Trace> {
        let (file, mut tables): (Arc<str>, _) = (file.into(), Vec::new());
        for ((name, _, truth), mut group) in self.groups {
            let (starts, ends) = group.columns.split_at_mut(1);
            for ((start, end), &line) in starts[0].iter_mut().zip(&mut ends[0]).zip(&group.lines) {
                *start = point(&self.terms, Value(*start), line as u64)?;
                *end = Value(*end).present().map_or(Ok(*start + 1), |end| point(&self.terms, end, line as u64))?;
                if *start < 0 || *end > clock.len() as i64 {
                    let fault =
                        Diagnostic::new("this fact lies outside the trace's clock").at(Place::line(&file, line as u64));
                    return Err(fault.hint("widen the `clock` line, or leave it out; its end is not included").into());
                }
            }
            tables.push(group.into_table(name, truth, file.clone()));
        }
        Ok(Trace::new(file.to_string(), clock, Arc::new(self.terms), tables, None))
    }
}

impl Group {
    fn into_table(mut self, name: Value, truth: bool, file: Arc<str>) -> Table {
        let instants = self.columns[0].iter().zip(&self.columns[1]).all(|(start, end)| start + 1 == *end);
        let order = (!self.columns[0].is_sorted()).then(|| {
            let mut order: Vec<u32> = (0..self.lines.len() as u32).collect();
            order.sort_by_key(|&row| self.columns[0][row as usize]);
            order
        });
        let pack = |items: &Vec<i64>| {
            let packed = Ints::from_slice(items);
            order.as_ref().map(|order| packed.gather(order)).unwrap_or(packed)
        };
        let times = Times { starts: pack(&self.columns[0]), ends: (!instants).then(|| pack(&self.columns[1])) };
        let (shape, columns) = if name == Value::MISSING {
            let named = self.named.take();
            let Rows { fields, columns, .. } = order.as_ref().map(|order| named.gather(order)).unwrap_or(named);
            (Shape::Records { names: fields.get_index_of(NAME_FIELD), fields }, columns)
        } else {
            (Shape::Atoms { name }, self.columns[2..].iter().map(|values| Column::from(pack(values))).collect())
        };
        Table { shape, truth, columns, times, file, lines: pack(&self.lines), postings: Postings::default() }
    }
}

/// The points of a stepped clock, in ticks.
struct Grid {
    scale: u32,
    step: i128,
    first: i128,
    len: u64,
}

impl Grid {
    fn fit(facts: &Facts, file: &str, declared: DeclaredClock) -> Result<Grid> {
        let fault = |message: &str| Diagnostic::new(message).at(Place::line(file, declared.line));
        let scale_of = |number: Number| number.parts().map_or(0, |(_, scale)| scale);
        let declared_numbers = declared.span.into_iter().flat_map(|(start, end)| [start, end]).chain(declared.step);
        let scale = declared_numbers.map(scale_of).fold(facts.places(), u32::max);
        let step = declared.step.map_or(1, |step| step.ticks(scale).0);
        let mut grid = Grid { scale, step, first: 0, len: 0 };
        let (first, end) = match declared.span {
            Some((start, end)) => (start.ticks(scale).0, end.ticks(scale).0),
            None => grid
                .extent(facts)
                .ok_or_else(|| fault("this trace has no time point").hint("nothing passes by being empty"))?,
        };
        if step <= 0 || end <= first {
            return Err(fault("this trace has no time point")
                .hint("a clock runs forwards, with a step above 0")
                .into());
        }
        let len = u64::try_from((end - first + step - 1) / step).ok().filter(|len| *len <= MAX_POINTS);
        grid.len =
            len.ok_or_else(|| fault("this clock has more than 10^17 steps").hint("round the times to fewer places"))?;
        grid.first = first;
        Ok(grid)
    }

    /// From the earliest start to the latest end.
    fn extent(&self, facts: &Facts) -> Option<(i128, i128)> {
        let spans = facts.groups.values().flat_map(|group| group.columns[0].iter().zip(&group.columns[1]));
        let ticks = |time: i64| self.ticks(&facts.terms, Value(time));
        let spans = spans
            .filter_map(|(&start, &end)| ticks(start).map(|start| (start, ticks(end).unwrap_or(start + self.step))));
        spans.reduce(|(first, last), (start, end)| (first.min(start), last.max(end)))
    }

    #[inline(always)]
    fn ticks(&self, terms: &Terms, time: Value) -> Option<i128> {
        match time.as_decimal() {
            Some((digits, scale)) if scale == self.scale => Some(digits.into()),
            None if time == Value::MISSING => None,
            _ => Some(terms.as_number(time)?.ticks(self.scale)).filter(|(_, exact)| *exact).map(|(ticks, _)| ticks),
        }
    }

    #[inline(always)]
    fn point(&self, terms: &Terms, time: Value) -> Option<i64> {
        let ticks = self.ticks(terms, time)? - self.first;
        let steps = if self.step == 1 { ticks } else { (ticks % self.step == 0).then(|| ticks / self.step)? };
        Some(steps.clamp(-1, i128::from(MAX_POINTS) + 1) as i64)
    }

    fn off_grid(&self, terms: &Terms, time: Value, file: &str, line: u64) -> crate::Error {
        let (step, first) = (Number::decimal(self.step, self.scale), Number::decimal(self.first, self.scale));
        let message =
            format!("the time {} is not on the clock, which starts at {first} and has step {step}", terms.term(time));
        Diagnostic::new(message).at(Place::line(file, line)).hint("declare a finer step in the `clock` line").into()
    }
}
