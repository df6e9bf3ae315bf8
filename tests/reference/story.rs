//! Traces with every point stored, and their text in each format.

use crate::calendar::Zone;
use crate::formula::Name;
use crate::value::{Value, joined};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Stepped { declared: bool, records: bool },
    MonPoly,
    JsonLines { each_record: bool, dated: bool },
    TypedCsv { each_record: bool, dated: bool },
    FlagsCsv,
}

impl Form {
    pub fn extension(self) -> &'static str {
        match self {
            Form::Stepped { .. } => "trace",
            Form::MonPoly => "log",
            Form::JsonLines { .. } => "jsonl",
            Form::TypedCsv { .. } | Form::FlagsCsv => "csv",
        }
    }

    pub fn has_records(self) -> bool {
        !matches!(self, Form::Stepped { records: false, .. } | Form::MonPoly)
    }

    pub fn is_stepped(self) -> bool {
        matches!(self, Form::Stepped { .. })
    }

    pub fn each_record(self) -> bool {
        matches!(self, Form::JsonLines { each_record: true, .. } | Form::TypedCsv { each_record: true, .. })
    }

    pub fn is_dated(self) -> bool {
        matches!(self, Form::JsonLines { dated: true, .. } | Form::TypedCsv { dated: true, .. })
    }

    pub fn has_lists(self) -> bool {
        matches!(self, Form::Stepped { .. } | Form::JsonLines { .. })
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

    /// At any depth.
    pub fn values(&self) -> Vec<Value> {
        let fields = self.fields.iter().map(|field| &field.1);
        self.arguments.iter().chain(fields).flat_map(Value::with_parts).collect()
    }

    fn atom(&self) -> String {
        let fields = self.fields.iter().map(|(name, value)| format!("{name}: {value}"));
        let inside = joined(self.arguments.iter().map(Value::to_string).chain(fields), ", ");
        if inside.is_empty() { self.name.into() } else { format!("{}({inside})", self.name) }
    }

    fn json(&self) -> String {
        let member = |(name, value): &(Name, Value)| format!("{name:?}: {}", value.json());
        format!("{{{}}}", joined(self.fields.iter().map(member), ", "))
    }
}

/// A line of a `.trace` file, or a record of a log.
pub struct Span<'a> {
    pub fact: &'a Fact,
    pub truth: bool,
    pub start: i64,
    pub end: i64,
}

#[derive(Clone, Debug)]
pub struct Story {
    pub form: Form,
    pub step: i64,
    /// The least gap that may lie between two different stamps. On a dated log it is often far more than the step.
    pub pace: i64,
    /// How a dated log writes its times.
    pub zone: Option<Zone>,
    pub stamps: Vec<i64>,
    /// What is true, for each point.
    pub facts: Vec<Vec<Fact>>,
    /// What is known to be false, for each point.
    pub denied: Vec<Vec<Fact>>,
}

impl Story {
    pub fn values(&self) -> BTreeSet<Value> {
        self.facts.iter().chain(&self.denied).flatten().flat_map(Fact::values).collect()
    }

    pub fn date(&self, stamp: i64) -> Option<String> {
        self.zone.map(|zone| zone.date(stamp))
    }

    pub fn has_a_point_at_every_step(&self) -> bool {
        self.stamps.windows(2).all(|pair| pair[1] - pair[0] == self.step)
    }

    /// In a `.trace` file a fact lasts as long as it can. In a log it lasts one step.
    pub fn spans(&self) -> Vec<Span<'_>> {
        let mut by_fact: BTreeMap<(&Fact, bool), Vec<Span>> = BTreeMap::new();
        for (truth, points) in [(true, &self.facts), (false, &self.denied)] {
            for (&stamp, facts) in self.stamps.iter().zip(points) {
                for fact in facts {
                    let spans = by_fact.entry((fact, truth)).or_default();
                    let continued = spans.pop_if(|span| self.form.is_stepped() && span.end == stamp);
                    let start = continued.map_or(stamp, |span| span.start);
                    spans.push(Span { fact, truth, start, end: stamp + self.step });
                }
            }
        }
        by_fact.into_values().flatten().collect()
    }

    pub fn last_stamp(&self) -> i64 {
        self.stamps[self.stamps.len() - 1]
    }

    /// As a program would write it while the story runs.
    pub fn text_in_order(&self) -> String {
        match self.form {
            Form::Stepped { declared, .. } => self.stepped(declared, true),
            _ => self.text(),
        }
    }

    pub fn text(&self) -> String {
        match self.form {
            Form::Stepped { declared, .. } => self.stepped(declared, false),
            Form::MonPoly => self.monpoly(),
            Form::JsonLines { .. } => joined(self.facts.iter().flatten().map(Fact::json), "\n"),
            Form::TypedCsv { .. } => self.csv(&["time", "type", "x", "y"]),
            Form::FlagsCsv => self.csv(&["time", "p", "q", "r", "x", "y"]),
        }
    }

    fn stepped(&self, declared: bool, in_order: bool) -> String {
        let line = |span: &Span| {
            let lasts_one_step = span.end - span.start == self.step;
            let end = if lasts_one_step { String::new() } else { format!("..{}", Value::time(span.end)) };
            format!("{}{end} {}{}\n", Value::time(span.start), if span.truth { "" } else { "!" }, span.fact.atom())
        };
        let mut spans = self.spans();
        if in_order {
            spans.sort_by_key(|span| span.start);
        }
        let lines: String = spans.iter().map(line).collect();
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
