//! Parquet. A record's line is the number of its row.

use super::context::ReadContext;
use super::options::ReadOptions;
use super::records::{RawLog, RecordBuilder};
use super::source::Input;
use super::tree::{Content, Node, Recorder};
use crate::error::{Code, Diagnostic, Error, Place, Result};
use ::parquet::basic::{LogicalType, TimeUnit};
use ::parquet::file::reader::{FileReader, SerializedFileReader};
use ::parquet::record::{Field, Row};
use ::parquet::schema::types::Type;
use jiff::Timestamp;

/// How many rows are gathered before they are packed.
const BATCH_ROWS: u64 = 8192;

pub(super) fn read<'a>(
    input: Input<'_>,
    options: &'a ReadOptions,
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    let file = input.name.clone();
    let bytes = bytes::Bytes::from(input.whole()?.into_bytes());
    // The library panics on some damaged files and on some types.
    let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| rows(&file, bytes, options, context, log)));
    read.unwrap_or_else(|_| Err(unreadable(&file, &"it is damaged, or has a type that is not supported")))
}

fn unreadable(file: &str, cause: &dyn std::fmt::Display) -> Error {
    Diagnostic::new(Code::Malformed, format!("this Parquet file cannot be read: {cause}")).in_file(file).into()
}

fn rows<'a>(
    file: &str,
    bytes: bytes::Bytes,
    options: &'a ReadOptions,
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    let reader = SerializedFileReader::new(bytes).map_err(|cause| unreadable(file, &cause))?;
    let mut builder = RecordBuilder::default();
    // The record interface gives timestamps in nanoseconds as plain integers.
    let in_nanoseconds = |kind: Option<&LogicalType>| matches!(kind, Some(LogicalType::Timestamp(stamp)) if stamp.unit == TimeUnit::NANOS);
    let schema = reader.metadata().file_metadata().schema();
    let (read, unread): (Vec<_>, Vec<_>) =
        schema.get_fields().iter().cloned().partition(|field| context.may_read(field.name()));
    unread.iter().for_each(|field| _ = builder.column(field.name(), options, context));
    // One column is needed in any case, to have the rows.
    let fields = if read.is_empty() { unread.into_iter().take(1).collect() } else { read };
    let nanoseconds: Vec<bool> =
        fields.iter().map(|field| in_nanoseconds(field.get_basic_info().logical_type_ref())).collect();
    let projection = Type::group_type_builder(schema.name()).with_fields(fields).build();
    let projection = projection.map_err(|cause| unreadable(file, &cause))?;
    log.is_typed = true;
    log.open_table(file, options);
    for (row, line) in reader.get_row_iter(Some(projection)).map_err(|cause| unreadable(file, &cause))?.zip(1..) {
        let row = row.map_err(|cause| unreadable(file, &cause))?;
        match (Recorder { builder: &mut builder, options, context })
            .fields(&object(&row, &nanoseconds), &mut String::new())
        {
            Ok(()) => builder.batch.end_row(line),
            Err(fault) => {
                builder.broken(|| Diagnostic::new(Code::Malformed, fault.message).at(Place::line(file, line)))
            }
        }
        if line % BATCH_ROWS == 0 {
            context.interrupt.check()?;
            log.absorb(builder.take())?;
        }
    }
    log.absorb(builder.take())
}

fn object<'r>(row: &'r Row, nanoseconds: &[bool]) -> Node<'r> {
    let members = row
        .get_column_iter()
        .enumerate()
        // As in any table, an empty cell is missing.
        .filter(|(_, (_, field))| !matches!(field, Field::Str(text) if text.is_empty()))
        .map(|(position, (name, field))| (name.into(), node(field, nanoseconds.get(position) == Some(&true))));
    Node { offset: 0, content: Content::Object(members.collect()) }
}

fn node(field: &Field, in_nanoseconds: bool) -> Node<'_> {
    let date = |count: i64, unit: i128| {
        Content::Text(
            Timestamp::from_nanosecond(i128::from(count) * unit)
                .map_or_else(|_| count.to_string(), |date| date.to_string())
                .into(),
        )
    };
    let content = match field {
        Field::Group(row) => return object(row, &[]),
        Field::Str(text) => Content::Text(text.into()),
        Field::ListInternal(list) => Content::List(list.elements().iter().map(|item| node(item, false)).collect()),
        Field::MapInternal(map) => {
            let key = |key: &Field| if let Field::Str(text) = key { text.clone() } else { key.to_string() };
            Content::Object(map.entries().iter().map(|(name, value)| (key(name).into(), node(value, false))).collect())
        }
        Field::Long(count) if in_nanoseconds => date(*count, 1),
        Field::TimestampMicros(count) => date(*count, 1_000),
        Field::TimestampMillis(count) => date(*count, 1_000_000),
        Field::Float(number) => Content::Bare(format!("{number:?}").into()),
        Field::Double(number) => Content::Bare(format!("{number:?}").into()),
        other => Content::Bare(other.to_string().into()),
    };
    Node { offset: 0, content }
}
