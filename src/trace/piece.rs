//! A trace that is the latest piece of a longer one: atoms that stand for the rest, and points that are known from one
//! piece to the next.

use super::{Column, Ints, Postings, Schema, Table, Times, Trace};
use crate::term::{Number, Term, Terms, Value};
use crate::time::Run;
use std::sync::Arc;

/// A value on its way to a trace with another table of terms.
#[derive(Clone, Debug)]
pub(crate) struct CarriedValue {
    term: Term,
    /// Whether it is a text such as `007`, which stands for a number.
    is_numeral: bool,
}

impl CarriedValue {
    pub fn new(value: Value, terms: &Terms) -> CarriedValue {
        CarriedValue {
            term: terms.term(value),
            is_numeral: terms.as_text(value).is_some() && terms.as_number(value).is_some(),
        }
    }

    fn in_terms(&self, terms: &mut Terms) -> Value {
        match &self.term {
            Term::Text(text) if self.is_numeral => terms.find_text(text).unwrap_or_else(|| terms.literal(text)),
            term => terms.value(term),
        }
    }
}

/// A point, by its stamp and by how many earlier points have that stamp too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Mark {
    pub stamp: Number,
    ties: u64,
}

impl Trace {
    /// The first of the points that have this one's stamp.
    pub(crate) fn first_tie(&self, point: u64) -> u64 {
        self.clock.first_from(self.clock.stamp(point), point)
    }

    pub(crate) fn mark(&self, point: u64) -> Mark {
        Mark { stamp: self.clock.stamp(point), ties: point - self.first_tie(point) }
    }

    /// `None` if this trace does not have it.
    pub(crate) fn point_of(&self, mark: Mark) -> Option<u64> {
        Some(self.clock.first_from(mark.stamp, 0) + mark.ties)
            .filter(|point| *point < self.points() && self.mark(*point) == mark)
    }

    /// Adds atoms of one name and arity, which are true at these points.
    pub(crate) fn add_atoms(&mut self, name: &str, rows: &[Vec<CarriedValue>], points: Run) {
        let Some(first) = rows.first().filter(|_| points.start < points.end) else { return };
        let terms = Arc::make_mut(&mut self.terms);
        let column =
            |position: usize| Column::from(rows.iter().map(|row| row[position].in_terms(terms).0).collect::<Ints>());
        let columns = (0..first.len()).map(column).collect();
        let name = terms.text(name);
        let [starts, ends, lines] = [points.start, points.end, 0].map(|each| Ints::repeated(each as i64, rows.len()));
        self.by_name.entry(name).or_default().push(self.tables.len());
        self.tables.push(Table {
            schema: Schema::Atoms { name },
            truth: true,
            columns,
            times: Times { starts, ends: (points.end - points.start > 1).then_some(ends) },
            file: "".into(),
            lines,
            postings: Postings::default(),
        });
    }

    /// Without the atoms that were added since it had so many tables.
    pub(crate) fn with_first_tables(mut self, count: usize) -> Trace {
        self.tables.truncate(count);
        self.indexed()
    }
}
