//! The table of formats, and which of them a file has.

use super::context::ReadContext;
use super::facts::{converted, leadsto_tr, monpoly, trace};
use super::options::ReadOptions;
use super::records::RawLog;
use super::source::{Input, PARQUET_SIGNATURE, SQLITE_SIGNATURE};
use super::{csv, json_lines, text_log, tree};
use crate::error::Result;
use crate::term::Number;
use crate::trace::Trace;
use std::borrow::Cow;

pub(super) struct Format {
    /// What `format:` calls it. These are its extensions too.
    names: &'static [&'static str],
    /// Whether a file is of this format whatever its name.
    has_signature: fn(&Head<'_>) -> bool,
    /// Whether a file whose name says nothing is of this format, given that it is of none before it in the table.
    looks_like: fn(&Head<'_>) -> bool,
    pub reader: Reader,
}

#[derive(Clone, Copy)]
pub(super) enum Reader {
    Facts(fn(Input<'_>, &ReadContext<'_>) -> Result<Vec<Trace>>),
    /// Records in one place, which one statement describes.
    Table(for<'a> fn(Input<'_>, &'a ReadOptions, &ReadContext<'_>, &mut RawLog<'a>) -> Result<()>),
    /// Records in any number of places, with a statement for each.
    Places(for<'a> fn(Input<'_>, &[&'a ReadOptions], &ReadContext<'_>, &mut RawLog<'a>) -> Result<()>),
}

const fn format(names: &'static [&'static str], looks_like: fn(&Head<'_>) -> bool, reader: Reader) -> Format {
    Format { names, has_signature: |_| false, looks_like, reader }
}

pub(super) const SQLITE: &str = "sqlite";

static FORMATS: &[Format] = &[
    Format {
        has_signature: |head| converted::is_heading(head.bytes),
        ..format(&[], |_| false, Reader::Facts(converted::read))
    },
    Format {
        has_signature: |head| head.bytes.starts_with(PARQUET_SIGNATURE),
        ..format(&["parquet"], |_| false, Reader::Table(read_parquet))
    },
    Format {
        has_signature: |head| head.bytes.starts_with(SQLITE_SIGNATURE),
        ..format(&[SQLITE], |_| false, Reader::Places(read_sqlite))
    },
    format(
        &["jsonl", "ndjson"],
        |head| head.line().starts_with('{') && head.has_json_lines(),
        Reader::Places(json_lines::read),
    ),
    format(&["json"], looks_like_json, Reader::Places(tree::read_json)),
    format(&["tr"], looks_like_leadsto, Reader::Facts(leadsto_tr::read)),
    format(&["xml", "xes"], |head| head.line().starts_with('<'), Reader::Places(tree::read_xml)),
    format(&["monpoly"], looks_like_monpoly, Reader::Facts(monpoly::read)),
    format(&["trace"], looks_like_trace, Reader::Facts(trace::read)),
    format(&["csv", "tsv"], |head| !head.text.contains('\0'), Reader::Table(csv::read)),
];

/// Chosen by a `pattern`, and by nothing else.
static TEXT_LOG: Format = format(&[], |_| false, Reader::Places(text_log::read));

#[cfg(feature = "parquet")]
use super::parquet::read as read_parquet;

#[cfg(feature = "sqlite")]
use super::sqlite::read as read_sqlite;

#[cfg(not(feature = "parquet"))]
fn read_parquet(input: Input<'_>, _: &ReadOptions, _: &ReadContext<'_>, _: &mut RawLog<'_>) -> Result<()> {
    built_without("Parquet", &input)
}

#[cfg(not(feature = "sqlite"))]
fn read_sqlite(input: Input<'_>, _: &[&ReadOptions], _: &ReadContext<'_>, _: &mut RawLog<'_>) -> Result<()> {
    built_without("SQLite", &input)
}

#[cfg(not(all(feature = "parquet", feature = "sqlite")))]
fn built_without(format: &str, input: &Input<'_>) -> Result<()> {
    use crate::error::{Code, Diagnostic};
    let fault = Diagnostic::new(Code::Format, format!("this tracecheck was built without {format}"));
    Err(fault.in_file(&input.name).hint(format!("install it with `--features {}`", format.to_lowercase())).into())
}

impl Format {
    /// Its first name. `None` for a text log, and for converted facts.
    pub fn name(&self) -> Option<&'static str> {
        self.names.first().copied()
    }

    pub fn is_database(&self) -> bool {
        self.names == [SQLITE]
    }
}

fn named(name: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.names.iter().any(|known| known.eq_ignore_ascii_case(name)))
}

/// The first name of the format that has this one. Fails with a message that lists the names.
pub(crate) fn format_named(name: &str) -> Result<&'static str, String> {
    named(name).map(|format| format.names[0]).ok_or_else(|| {
        let mut names: Vec<&str> = FORMATS.iter().flat_map(|format| format.names).copied().collect();
        names.sort_unstable();
        format!("the formats are {}", names.join(", "))
    })
}

pub(super) fn is_known_extension(extension: &str) -> bool {
    named(extension).is_some_and(|format| !format.is_database())
}

pub(super) fn is_database_extension(extension: &str) -> bool {
    matches!(extension, "sqlite" | "sqlite3" | "db")
}

/// The extension in lower case, less that of a compression.
pub(super) fn extension(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let name = [".gz", ".zst", ".zstd"].iter().find_map(|packed| name.strip_suffix(packed)).unwrap_or(&name);
    std::path::Path::new(name).extension().unwrap_or_default().to_string_lossy().into_owned()
}

/// A signature comes first, then what the user says, then the file's name, and last its content. `None` for a file that
/// is not text.
pub(super) fn recognise(name: &str, head: &[u8], options: &ReadOptions) -> Option<&'static Format> {
    // A monitor comes here for each piece, and this is many times as fast as `String::from_utf8_lossy`.
    let text = encoding_rs::UTF_8.decode_without_bom_handling(&head[..head.len().min(1 << 16)]).0;
    let head = Head { bytes: head, text };
    if let Some(format) = FORMATS.iter().find(|format| (format.has_signature)(&head)) {
        return Some(format);
    }
    if head.bytes.starts_with(ZIP_SIGNATURE) {
        return None;
    }
    if let Some(name) = options.format {
        return named(name);
    }
    if options.pattern.is_some() {
        return Some(&TEXT_LOG);
    }
    let by_content = FORMATS.iter().find(|format| (format.looks_like)(&head))?;
    // People give either extension to either kind of JSON.
    match format_named(&extension(name)) {
        Ok("jsonl") if head.is_one_json_value() => named("json"),
        Ok("json") if head.has_json_lines() => named("jsonl"),
        Ok(SQLITE) | Err(_) => Some(by_content),
        Ok(name) => named(name),
    }
}

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// The start of a file.
struct Head<'a> {
    bytes: &'a [u8],
    text: Cow<'a, str>,
}

impl Head<'_> {
    /// The first that is neither blank nor a comment.
    fn line(&self) -> &str {
        self.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default()
    }

    /// Whether the first line is a whole object, and another follows.
    fn has_json_lines(&self) -> bool {
        let mut lines = self.bytes.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        lines.next().is_some_and(|first| first.starts_with(b"{") && first.ends_with(b"}"))
            && lines.next().is_some_and(|second| second.starts_with(b"{"))
    }

    fn is_one_json_value(&self) -> bool {
        let text = self.text.trim_start();
        text.starts_with("[{") || matches!(text.lines().next().map(str::trim), Some("{" | "["))
    }
}

fn looks_like_json(head: &Head<'_>) -> bool {
    let opens_array = |rest: &str| rest.trim_start().chars().next().is_none_or(|next| "{[]".contains(next));
    head.line().starts_with('{') || head.line().strip_prefix('[').is_some_and(opens_array)
}

fn looks_like_leadsto(head: &Head<'_>) -> bool {
    head.text.lines().any(|line| line.starts_with("atom_trace(") || line.starts_with("times("))
}

fn looks_like_monpoly(head: &Head<'_>) -> bool {
    head.line().strip_prefix('@').is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic))
}

fn looks_like_trace(head: &Head<'_>) -> bool {
    let line = head.line();
    let first_word = line.split_whitespace().next().unwrap_or_default();
    let is_span = first_word.split("..").all(|time| Number::parse(time).is_some());
    let is_row_of_numbers = line.contains(' ') && line.split_whitespace().all(|word| Number::parse(word).is_some());
    line.is_empty()
        || is_span && !is_row_of_numbers
        || matches!(first_word, "clock" | "version") && !line.contains('\t')
}
