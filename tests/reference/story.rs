//! Traces with every point stored, and their text in each format.

use crate::formula::Name;
use crate::value::{Value, joined};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Stepped { declared: bool, records: bool },
    MonPoly,
    JsonLines { each_record: bool },
    TypedCsv { each_record: bool },
    FlagsCsv,
}

impl Form {
    pub fn has_records(self) -> bool {
        !matches!(self, Form::Stepped { records: false, .. } | Form::MonPoly)
    }

    pub fn is_stepped(self) -> bool {
        matches!(self, Form::Stepped { .. })
    }

    pub fn each_record(self) -> bool {
        matches!(self, Form::JsonLines { each_record: true } | Form::TypedCsv { each_record: true })
    }
}

/// A record without a type has the empty name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fact {
    pub name: Name,
    pub arguments: Vec<Value>,
    pub fields: Vec<(Name, Value)>,
}

impl Fact {
    pub fn field(&self, name: Name) -> Option<&Value> {
        self.fields.iter().find(|field| field.0 == name).map(|field| &field.1)
    }

    fn atom(&self) -> String {
        let fields = self.fields.iter().map(|(name, value)| format!("{name}: {value}"));
        let inside = joined(self.arguments.iter().map(Value::to_string).chain(fields), ", ");
        if inside.is_empty() { self.name.into() } else { format!("{}({inside})", self.name) }
    }

    fn json(&self) -> String {
        let member = |(name, value): &(Name, Value)| match value {
            Value::Text(text) => format!("{name:?}: {text:?}"),
            _ => format!("{name:?}: {value}"),
        };
        format!("{{{}}}", joined(self.fields.iter().map(member), ", "))
    }
}

#[derive(Clone, Debug)]
pub struct Story {
    pub form: Form,
    pub step: i64,
    pub stamps: Vec<i64>,
    /// For each point.
    pub facts: Vec<Vec<Fact>>,
}

impl Story {
    pub fn values(&self) -> BTreeSet<Value> {
        let facts = self.facts.iter().flatten();
        let values = facts.flat_map(|fact| fact.arguments.iter().chain(fact.fields.iter().map(|field| &field.1)));
        values.flat_map(Value::with_parts).collect()
    }

    pub fn last_stamp(&self) -> i64 {
        self.stamps[self.stamps.len() - 1]
    }

    /// A file's extension and its content.
    pub fn file(&self) -> (&'static str, String) {
        match self.form {
            Form::Stepped { declared, .. } => ("trace", self.stepped(declared)),
            Form::MonPoly => ("log", self.monpoly()),
            Form::JsonLines { .. } => ("jsonl", joined(self.facts.iter().flatten().map(Fact::json), "\n")),
            Form::TypedCsv { .. } => ("csv", self.csv(&["time", "type", "x", "y"])),
            Form::FlagsCsv => ("csv", self.csv(&["time", "p", "q", "r", "x", "y"])),
        }
    }

    fn stepped(&self, declared: bool) -> String {
        let mut spans: BTreeMap<&Fact, Vec<(i64, i64)>> = BTreeMap::new();
        for (&stamp, facts) in self.stamps.iter().zip(&self.facts) {
            for fact in facts {
                let spans = spans.entry(fact).or_default();
                let start = spans.pop_if(|span| span.1 == stamp).map_or(stamp, |span| span.0);
                spans.push((start, stamp + self.step));
            }
        }
        let line = |fact: &Fact, (start, end): (i64, i64)| match end - start == self.step {
            true => format!("{} {}\n", Value::time(start), fact.atom()),
            false => format!("{}..{} {}\n", Value::time(start), Value::time(end), fact.atom()),
        };
        let lines: String = spans.iter().flat_map(|(fact, spans)| spans.iter().map(|&span| line(fact, span))).collect();
        let step = if declared { format!(" step {}", Value::time(self.step)) } else { String::new() };
        format!("clock {}..{}{step}\n{lines}", Value::time(self.stamps[0]), Value::time(self.last_stamp() + self.step))
    }

    fn monpoly(&self) -> String {
        let event = |fact: &Fact| format!("{}({})", fact.name, joined(&fact.arguments, ","));
        let points = self.stamps.iter().zip(&self.facts);
        let line = |(&stamp, facts): (&i64, &Vec<Fact>)| {
            format!("@{} {}\n", Value::time(stamp), joined(facts.iter().map(event), " "))
        };
        points.map(line).collect()
    }

    fn csv(&self, columns: &[Name]) -> String {
        let cell = |fact: &Fact, column| fact.field(column).map(Value::to_string).unwrap_or_default();
        let row = |fact: &Fact| joined(columns.iter().map(|column| cell(fact, column)), ",");
        format!("{}\n{}\n", columns.join(","), joined(self.facts.iter().flatten().map(row), "\n"))
    }
}
