//! Reads a table, chunk by chunk.
//!
//! Its first rows suggest how its columns are to be read. If a later cell shows otherwise, the table is read again.

use super::dialect::Dialect;
use super::evidence::Evidence;
use super::grid::Grid;
use super::quotes::late_record_end;
use super::rows::{Cells, Rows};
use crate::error::{Code, Diagnostic, Place, Result};
use crate::optimisation::Optimisation;
use crate::read::context::ReadContext;
use crate::read::field_names::is_obvious_time;
use crate::read::options::ReadOptions;
use crate::read::records::{RawLog, RecordBuilder};
use crate::read::source::Input;
use crate::read::tree::Recorder;
use crate::term::Value;
use std::collections::HashSet;

pub(crate) fn read<'a>(
    mut input: Input<'_>,
    options: &'a ReadOptions,
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<()> {
    let file = input.name.clone();
    let replay = input.replay()?;
    let mut dialect = Dialect::sniff(input.head()?, options).map_err(|fault| fault.located(&file))?;
    for (is_code, field) in dialect.codes.iter_mut().zip(&dialect.header) {
        *is_code |= options.earlier_cells(field).codes;
    }
    check_header(&dialect, &file, options, context)?;
    if dialect.has_title {
        log.faults.note(format!("the header is on line {}", dialect.header_line));
    }
    if dialect.is_header_doubtful {
        let message = "this line was taken for the header, though the one above it may be the header and lack a cell";
        let warning = Diagnostic::new(Code::DoubtfulRows, message).at(Place::line(&input.name, dialect.header_line));
        log.faults.doubt(warning.hint("say which line is the header, with `read (header: N)`"), []);
    }
    let faults = log.faults.clone();
    let evidence = read_rows(input, &dialect, options, context, log)?;
    if let Some(late) = revise(&mut dialect, &evidence, log) {
        match replay {
            Some(replay) => {
                log.tables.pop();
                log.faults = faults;
                let mut input = replay.open(&file, context.interrupt)?;
                input.head()?;
                read_rows(input, &dialect, options, context, log)?;
            }
            None => log.faults.doubt(too_late(&late).in_file(&file), []),
        }
    }
    // A column whose cells are all empty is still a field that the log has.
    if let Some(table) = log.tables.last_mut() {
        table.codes = dialect
            .header
            .iter()
            .zip(dialect.codes)
            .filter(|(_, is_code)| *is_code)
            .map(|(field, _)| field.clone())
            .collect();
        table.skipped_fields.extend(dialect.header.into_iter().filter(|field| !table.rows.fields.contains(field)));
    }
    Ok(())
}

fn check_header(dialect: &Dialect, file: &str, options: &ReadOptions, context: &ReadContext<'_>) -> Result<()> {
    let mut seen = HashSet::new();
    let Some(twice) = dialect.header.iter().find(|field| context.needs(field, options) && !seen.insert(*field)) else {
        return Ok(());
    };
    let fault = Diagnostic::new(Code::Malformed, format!("the header has the field `{twice}` twice"));
    Err(fault.at(Place::line(file, dialect.header_line)).into())
}

/// Adds a table to `log`, and gives what each of its columns has shown.
fn read_rows<'a>(
    mut input: Input<'_>,
    dialect: &Dialect,
    options: &'a ReadOptions,
    context: &ReadContext<'_>,
    log: &mut RawLog<'a>,
) -> Result<Vec<Evidence>> {
    let file = input.name.clone();
    input.skip(dialect.body);
    let header = &dialect.header;
    let evidence: Vec<Evidence> = header.iter().map(|_| Evidence::default()).collect();
    let are_numbered =
        options.by_position || options.guesses_time() && !header.iter().any(|field| is_obvious_time(field));
    // Of two columns of one name, which nothing needs, only the first is read.
    let mut seen = HashSet::new();
    let is_first: Vec<bool> = header.iter().map(|field| seen.insert(field)).collect();

    let parse = |builder: &mut RecordBuilder, grid: &mut Grid, text: &str, first_line: u64| {
        let cells = |(position, field): (usize, &String)| match builder.column(field, options, context) {
            _ if !is_first[position] => Cells::Unread,
            _ if options.declares_kind(field) && context.may_read(field) => Cells::Declared,
            Some(column) if dialect.codes[position] => Cells::Codes(column),
            Some(column) if context.packs_dates(field, options) => Cells::Times(column),
            Some(column) => Cells::Untyped(column),
            None => Cells::Unread,
        };
        let columns: Vec<Cells> = header.iter().enumerate().map(cells).collect();
        builder.faults.note_open_end(text);
        let rows =
            Rows { file: &file, text, first_line, columns: &columns, evidence: &evidence, dialect, are_numbered };
        let is_plain = !dialect.points_are_suspect() && !columns.contains(&Cells::Declared);
        if !is_plain || Optimisation::CsvGrid.attempt(|| grid.read(&rows, builder)).is_none() {
            rows.read(&mut Recorder { builder, options, context });
        }
    };
    log.read_table(input, options, context, |bytes| late_record_end(bytes, dialect.delimiter), parse)?;
    Ok(evidence)
}

/// Takes the evidence into the dialect. If that changes it, gives the field of a column that did.
fn revise(dialect: &mut Dialect, evidence: &[Evidence], log: &RawLog<'_>) -> Option<String> {
    let rows = &log.tables.last()?.rows;
    let mut late = None;
    for (position, evidence) in evidence.iter().enumerate() {
        let Some(column) = rows.fields.get_index_of(&dialect.header[position]) else { continue };
        let texts = rows.columns[column].values.iter().filter_map(|bits| log.terms.as_text(Value(bits)));
        let has_codes = evidence.has_codes(texts);
        if has_codes || evidence.has_decimal_comma() {
            dialect.codes[position] |= has_codes;
            dialect.has_commas |= evidence.has_decimal_comma();
            late = Some(dialect.header[position].clone());
        }
    }
    late
}

fn too_late(field: &str) -> Diagnostic {
    Diagnostic::new(Code::ColumnKind, format!("a late cell of `{field}` shows that earlier ones may have been misread, and a stream this long cannot be read again"))
        .hint("give a file, or say `read (text: FIELD)` for codes such as `007`, or `read (decimal: \",\")`")
}
