//! How the records of a log are to be read: what `read` statements and the reading flags say.

use crate::term::Term;
use regex::Regex;

/// One place of records. What is `None` is left to the reader to find out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The name of every record, in the place of a type field.
    pub name: Option<String>,
    /// A file beside the log, in which `*` matches anything.
    pub file: Option<String>,
    pub format: Option<LogFormat>,
    pub encoding: Option<String>,
    /// Where in a document the records are, as `games.{game}.missions.*`.
    pub at: Option<String>,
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
    pub dates: Option<Dates>,
    pub type_field: Option<String>,
    /// Orders the records that share a stamp.
    pub order: Vec<String>,
    pub split: Option<String>,
    pub each_record: bool,
    /// Fields that are taken from enclosing objects.
    pub inherit: Vec<String>,
    /// Lists of objects that become fields: the list, the key that names the field, and the key of its value.
    pub pairs: Vec<[String; 3]>,
    /// Values that mean that a field is missing.
    pub none: Vec<Term>,
    pub skip_broken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LogFormat {
    Stepped,
    /// LEADSTO's `.tr`.
    Ranges,
    /// The JSON Lines that `convert` makes of a trace of facts.
    FactLines,
    Csv,
    JsonLines,
    Json,
    Xml,
    Text,
    MonPoly,
    Parquet,
}

impl LogFormat {
    /// By a name that is also its usual extension.
    pub fn named(name: &str) -> Option<LogFormat> {
        match name.to_ascii_lowercase().as_str() {
            "trace" => Some(LogFormat::Stepped),
            "tr" => Some(LogFormat::Ranges),
            "csv" | "tsv" => Some(LogFormat::Csv),
            "jsonl" | "ndjson" => Some(LogFormat::JsonLines),
            "json" => Some(LogFormat::Json),
            "xml" | "xes" => Some(LogFormat::Xml),
            "monpoly" => Some(LogFormat::MonPoly),
            "parquet" => Some(LogFormat::Parquet),
            _ => None,
        }
    }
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

impl Layout {
    /// The fields that are needed whether or not a property names them.
    pub fn fields_with_roles(&self) -> impl Iterator<Item = &String> {
        [&self.time, &self.type_field, &self.split].into_iter().flatten().chain(&self.order)
    }

    /// With what the flags say in the place of what it says itself.
    pub fn overridden(&self, flags: &Layout) -> Layout {
        let mut layout = self.clone();
        for (own, flag) in [
            (&mut layout.at, &flags.at),
            (&mut layout.time, &flags.time),
            (&mut layout.type_field, &flags.type_field),
            (&mut layout.split, &flags.split),
            (&mut layout.encoding, &flags.encoding),
        ] {
            *own = flag.clone().or(own.take());
        }
        layout.dates = flags.dates.clone().or(layout.dates);
        layout.by_position &= flags.time.is_none();
        layout.each_record |= flags.each_record;
        layout.skip_broken |= flags.skip_broken;
        layout
    }
}
