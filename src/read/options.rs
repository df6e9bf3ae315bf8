//! How the records of a log are to be read: what `read` statements and the reading flags say.

use super::file_pattern::FilePattern;
use crate::term::{Number, Term};
use crate::trace::{Cells, ScriptPlace};
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Of one place of records. What is `None` is left to the reader to find out.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// The name of every record, in the place of a type field.
    pub name: Option<String>,
    /// Files beside the log, or in folders beside it.
    pub file: Option<FilePattern>,
    /// The first name of a format.
    pub format: Option<&'static str>,
    pub encoding: Option<String>,
    /// Where in a document the records are, as `games.{game}.missions.*`.
    pub at: Option<String>,
    /// The table or view of a database.
    pub table: Option<String>,
    pub pattern: Option<Regex>,
    /// The lines of a text log that are no records.
    pub ignore: Option<Regex>,
    pub delimiter: Option<u8>,
    /// The decimal mark.
    pub decimal: Option<u8>,
    /// The line of a table's header.
    pub header: Option<u64>,
    pub time: Option<String>,
    /// A record's stamp is its position, even if it has a field that looks like a time.
    pub by_position: bool,
    /// The records hold throughout.
    pub timeless: bool,
    /// The field that says when a record ends.
    pub until: Option<String>,
    /// A record lasts until the next of its name that agrees with it in these fields.
    pub hold: Option<Vec<String>>,
    pub step: Option<Step>,
    pub dates: Option<Dates>,
    pub type_field: Option<String>,
    /// Orders the records that share a stamp.
    pub order: Vec<String>,
    /// The fields whose values tell the traces apart. With none, the records are one trace.
    pub split: Option<Vec<String>>,
    pub each_record: Option<bool>,
    /// Fields that are taken from enclosing objects.
    pub inherit: Vec<String>,
    /// Lists of objects that become fields: the list, the key that names the field, and the key of its value.
    pub pairs: Vec<[String; 3]>,
    /// Values that mean that a field is missing.
    pub none: Vec<Term>,
    /// Fields that are texts, whatever they look like.
    pub text: Vec<String>,
    /// Fields that hold JSON, or a Python list or dict, inside a text.
    pub json: Vec<String>,
    /// Fields that are read as the time field is.
    pub times: Vec<String>,
    pub skip_broken: bool,
    /// The fields that say where in the story's own source a record comes from.
    pub source: Option<ScriptPlace>,
    /// For a piece of a longer log: what the fields have shown in those before it.
    pub earlier: Option<Arc<BTreeMap<String, Cells>>>,
}

/// The time between neighbouring points of the clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Above 0.
    pub length: Number,
    /// It was written with a unit, as `1h`, so the stamps must be seconds.
    pub in_seconds: bool,
}

/// How the time field is written, where that cannot be seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Dates {
    /// Since 1970, in units of `10^-places` seconds.
    Epoch { places: u32 },
    /// Dates whose stamps count months, not seconds.
    Months,
    /// As `strftime` takes it.
    Format(String),
}

impl Dates {
    pub fn parse(text: &str) -> Result<Dates, &'static str> {
        match text {
            "seconds" => Ok(Dates::Epoch { places: 0 }),
            "milliseconds" => Ok(Dates::Epoch { places: 3 }),
            "microseconds" => Ok(Dates::Epoch { places: 6 }),
            "nanoseconds" => Ok(Dates::Epoch { places: 9 }),
            "months" => Ok(Dates::Months),
            format if format.contains('%') => Ok(Dates::Format(format.into())),
            _ => Err(
                "dates are `seconds`, `milliseconds`, `microseconds`, `nanoseconds`, `months`, or a format such as \"%d/%m/%Y\"",
            ),
        }
    }
}

impl ReadOptions {
    /// The fields that are needed whether or not a property names them.
    pub fn fields_with_roles(&self) -> impl Iterator<Item = &String> {
        self.inherited_roles().chain(&self.until).chain(self.source.iter().flat_map(ScriptPlace::fields))
    }

    /// The end is not among them: a record without one lasts, whatever the objects around it do.
    pub(super) fn inherited_roles(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.split, &self.hold].into_iter().flatten().flatten();
        [&self.time, &self.type_field].into_iter().flatten().chain(lists).chain(&self.order)
    }

    pub(super) fn earlier_cells(&self, field: &str) -> Cells {
        self.earlier.as_ref().and_then(|earlier| earlier.get(field).copied()).unwrap_or_default()
    }

    pub fn has_spans(&self) -> bool {
        self.until.is_some() || self.hold.is_some() || self.step.is_some()
    }

    /// Whether `times` lists a field that `until` did not put there.
    pub(super) fn lists_times(&self) -> bool {
        let is_implied = |field: &String| {
            self.until.is_some() && [&self.until, &self.time].iter().any(|own| own.as_ref() == Some(field))
        };
        !self.times.iter().all(is_implied)
    }

    pub(super) fn guesses_time(&self) -> bool {
        self.time.is_none() && !self.by_position && !self.timeless
    }

    pub(super) fn is_one_trace(&self) -> bool {
        self.split.as_ref().is_some_and(Vec::is_empty)
    }

    pub(super) fn declares_kind(&self, field: &str) -> bool {
        self.text.iter().chain(&self.json).any(|name| name == field)
    }

    /// With what the flags say in the place of what it says itself.
    pub fn overridden(&self, flags: &ReadOptions) -> ReadOptions {
        let mut options = self.clone();
        for (own, flag) in [
            (&mut options.at, &flags.at),
            (&mut options.time, &flags.time),
            (&mut options.type_field, &flags.type_field),
            (&mut options.encoding, &flags.encoding),
        ] {
            *own = flag.clone().or(own.take());
        }
        options.dates = flags.dates.clone().or(options.dates);
        options.by_position &= flags.time.is_none();
        options.split = flags.split.clone().or(options.split);
        options.each_record = flags.each_record.or(options.each_record);
        options.skip_broken |= flags.skip_broken;
        options
    }
}
