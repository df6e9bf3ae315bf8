//! The names that some traces have, as far as the lints need them.

use super::likeness::{is_misspelling, look_alike};
use crate::spec::Words;
use crate::term::{Term, Value, View, quoted_if_needed};
use crate::trace::{Schema, Table, Trace};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The name of some records, or `None` for all records, and one of their fields.
pub(super) type FieldOf = (Option<String>, String);

/// For a name that no trace has.
pub(super) fn absence_hint(name: &str) -> String {
    format!("if it is meant to be absent, say `absent {}`", quoted_if_needed(name))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Vocabulary {
    /// With their arity, which is `None` for records.
    pub atoms: BTreeSet<(String, Option<usize>)>,
    pub fields: BTreeSet<String>,
    /// Only those that properties mention, and those that differ from a missing one only a little.
    pub constants: BTreeSet<String>,
    /// What each field that the properties mention holds.
    pub contents: BTreeSet<(FieldOf, Content)>,
    pub dated: bool,
    /// Some trace has no dates, but times that are known to be seconds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_seconds: bool,
    pub has_logs: bool,
    /// The functions that the properties call, and that some trace has as atoms or terms.
    #[serde(skip_serializing_if = "Words::is_empty")]
    pub words: Words,
    /// The keys of the suspicions that some trace has cleared, and what the first trace to confirm another showed.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub cleared: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub misfits: BTreeMap<String, Misfit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    Plain,
    List,
    Object,
}

/// What one trace says of a suspicion.
pub(super) enum Fit {
    /// There is nothing to it, whatever the other traces have.
    Yes,
    No(Misfit),
    Unknown,
}

/// The words of a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Misfit {
    pub message: String,
    pub hint: String,
}

impl Misfit {
    pub(super) fn new(message: String, hint: impl Into<String>) -> Misfit {
        Misfit { message, hint: hint.into() }
    }
}

impl Vocabulary {
    pub(super) fn of(trace: &Trace, constants: &BTreeSet<String>, fields_of: &BTreeSet<FieldOf>) -> Vocabulary {
        let mut found = Vocabulary {
            dated: trace.date(0).is_some() || trace.log.as_ref().is_some_and(|log| log.has_stamp_fields),
            in_seconds: trace.log.as_ref().is_some_and(|log| log.in_seconds),
            has_logs: trace.log.is_some(),
            ..Vocabulary::default()
        };
        for table in &trace.tables {
            match &table.schema {
                Schema::Atoms { name } => {
                    found.atoms.insert((trace.terms.term(*name).plain(), Some(table.columns.len())));
                }
                Schema::Records { fields, .. } => {
                    found.fields.extend(fields.iter().filter(|field| *field != crate::trace::NAME_FIELD).cloned());
                    let names = table
                        .schema
                        .naming_columns()
                        .flat_map(|names| table.columns[names].distinct(trace.terms.len()));
                    found.atoms.extend(names.map(|name: Value| (trace.terms.term(name).plain(), None)));
                    found.contents.extend(
                        fields_of.iter().filter_map(|field| Some((field.clone(), content(field, table, trace)?))),
                    );
                }
            }
        }
        found.fields.extend(trace.log.iter().flat_map(|log| log.skipped_fields.iter().cloned()));
        let texts = || (0..trace.terms.len()).filter_map(|entry| trace.terms.as_text(Value::from_entry(entry)));
        for name in constants {
            if trace.terms.find_text(name).is_some() || has_as_truth_value(name, trace) {
                found.constants.insert(name.clone());
            } else if let Some(alike) = texts()
                .filter(|text| look_alike(text, name) || is_misspelling(name, text))
                .min_by_key(|text| (!look_alike(text, name), *text))
            {
                found.constants.insert(alike.into());
            }
        }
        found
    }

    pub(super) fn join(&mut self, more: Vocabulary) {
        self.atoms.extend(more.atoms);
        self.fields.extend(more.fields);
        self.constants.extend(more.constants);
        self.contents.extend(more.contents);
        self.dated |= more.dated;
        self.in_seconds |= more.in_seconds;
        self.has_logs |= more.has_logs;
        self.words = self.words.or(more.words);
        for key in more.cleared {
            self.misfits.remove(&key);
            self.cleared.insert(key);
        }
        for (key, misfit) in more.misfits.into_iter().filter(|(key, _)| !self.cleared.contains(key)) {
            self.misfits.entry(key).or_insert(misfit);
        }
    }
}

/// Whether the name is how the log spells a truth value, as Python's `False` is in a table.
fn has_as_truth_value(name: &str, trace: &Trace) -> bool {
    ["true", "false"].iter().any(|word| name.eq_ignore_ascii_case(word)) && {
        let spellings = crate::term::Terms::extending(trace.terms.clone()).spellings(&Term::text(name));
        spellings.iter().any(|value| matches!(*value, Value::TRUE | Value::FALSE))
    }
}

/// What a field holds in one table: `Plain` if any of its values is plain, and `None` if no record of the name has it.
fn content((name, field): &FieldOf, table: &Table, trace: &Trace) -> Option<Content> {
    let Schema::Records { fields, .. } = &table.schema else { return None };
    let column = &table.columns[fields.get_index_of(field)?];
    let naming: Vec<usize> = table.schema.naming_columns().collect();
    let wanted = name.as_ref().map(|name| (name, trace.terms.find_text(name)));
    let has_name = |row: &usize| {
        wanted.is_none_or(|(name, text)| {
            let is_name = |value: Value| match text {
                Some(text) => value == text,
                // A record can be named by a number, which is no text of the trace.
                None => value.as_decimal().is_some() && trace.terms.term(value).plain() == *name,
            };
            naming.iter().any(|&names| is_name(table.columns[names].get(*row)))
        })
    };
    let mut contents = (0..table.len()).filter(has_name).filter_map(|row| match trace.terms.view(column.get(row)) {
        View::Missing => None,
        View::List(_) => Some(Content::List),
        View::Compound(..) => Some(Content::Object),
        View::Bool(_) | View::Number(_) | View::Text(_) => Some(Content::Plain),
    });
    let first = contents.next()?;
    Some(if first == Content::Plain || contents.any(|content| content == Content::Plain) {
        Content::Plain
    } else {
        first
    })
}
