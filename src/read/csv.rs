//! CSV and TSV.

use super::Job;
use super::dialect::{Dialect, parser};
use super::grid::Grid;
use super::input::{Input, after_last_line, count_lines};
use super::sheet::{Harvest, Sink};
use crate::error::{Diagnostic, Place, Result};
use crate::spec::Layout;
use memchr::memchr;

struct Table<'a> {
    file: &'a str,
    dialect: Dialect,
    delimiter: u8,
}

pub(super) fn read<'a>(
    mut input: Input<'_>,
    layout: &'a Layout,
    job: &Job<'_>,
    harvest: &mut Harvest<'a>,
) -> Result<()> {
    let file = input.name.clone();
    let dialect = Dialect::sniff(input.head()?, layout).map_err(|fault| fault.located(&file))?;
    let is_read = |field: &&String| job.reads(field, layout);
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) = dialect.header.iter().filter(is_read).find(|field| !seen.insert(*field)) {
        return Err(Diagnostic::new(format!("the header has the field `{twice}` twice"))
            .at(Place::line(&file, dialect.header_line))
            .into());
    }
    if dialect.has_title {
        harvest.faults.note(format!("the header is on line {}", dialect.header_line));
    }
    input.skip(dialect.body);
    let table = Table { file: &file, delimiter: dialect.delimiter, dialect };
    let delimiter = table.delimiter;
    harvest.read_chunks(
        &file,
        layout,
        job,
        input.chunks(move |bytes| scan_quotes(bytes, delimiter).0),
        |sink, grid: &mut Grid, text, line| {
            let columns: Vec<Option<usize>> =
                table.dialect.header.iter().map(|field| sink.column(field, layout, job)).collect();
            sink.faults.note_open_end(text);
            let is_plain = memchr(b'"', text.as_bytes()).is_none() && !table.dialect.points_are_suspect();
            if !is_plain || grid.read(text, line, &columns, &table.dialect, sink).is_none() {
                table.any_rows(text, line, &columns, sink);
            }
        },
    )?;
    // A column whose cells are all empty is still a field that the log has.
    harvest.sheets.last_mut().into_iter().for_each(|sheet| {
        sheet
            .skipped_fields
            .extend(table.dialect.header.iter().filter(|field| !sheet.rows.fields.contains(*field)).cloned())
    });
    Ok(())
}

/// The end of the last whole record, and where a quote opens that is not closed. A quote opens only at the start of a cell.
fn scan_quotes(bytes: &[u8], delimiter: u8) -> (Option<usize>, Option<usize>) {
    let (mut cut, mut at) = (None, 0);
    loop {
        let quote = memchr(b'"', &bytes[at..]).map(|offset| at + offset);
        cut = after_last_line(&bytes[at..quote.unwrap_or(bytes.len())]).map(|end| at + end).or(cut);
        let Some(open) = quote else { return (cut, None) };
        at = open + 1;
        let mut inside = open == 0 || [delimiter, b'\n', b'\r'].contains(&bytes[open - 1]);
        while inside {
            let Some(close) = memchr(b'"', &bytes[at..]) else { return (cut, Some(open)) };
            inside = bytes.get(at + close + 1) == Some(&b'"');
            at += close + 1 + usize::from(inside);
        }
    }
}

impl Table<'_> {
    fn any_rows(&self, text: &str, first_line: u64, columns: &[Option<usize>], sink: &mut Sink) {
        let (bytes, (cut, open)) = (text.as_bytes(), scan_quotes(text.as_bytes(), self.delimiter));
        let place = |start: usize, end: usize| {
            let place = Place::within(self.file, text, start, end);
            Place { line: place.line + first_line - 1, ..place }
        };
        let whole = if open.is_some() { cut.unwrap_or(0) } else { bytes.len() };
        let (mut reader, mut record) = (parser(&bytes[..whole], self.delimiter), csv::StringRecord::new());
        let (mut line, mut counted) = (first_line, 0);
        while reader.read_record(&mut record).unwrap_or(false) {
            let reported = record.position().map_or(0, |position| position.byte() as usize);
            let start = reported + bytes[reported..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            (line, counted) = (line + count_lines(&bytes[counted..start]), start);
            let blank_from = |from: usize| record.iter().skip(from).all(|cell| cell.trim().is_empty());
            if blank_from(0) {
                continue;
            }
            if record.len() < self.dialect.least_cells || !blank_from(columns.len()) {
                let message = format!("this row has {} cells, and the header has {}", record.len(), columns.len());
                sink.broken(|| {
                    Diagnostic::new(message)
                        .at(place(start, text.len()))
                        .hint("was the file cut off, or does a cell lack its quotes?")
                });
                continue;
            }
            let mut cells = columns.iter().zip(&record).filter_map(|(column, text)| Some(((*column)?, text)));
            match cells.find(|(column, text)| self.dialect.value(text, &mut sink.terms).map(|value| sink.set(*column, value)).is_none()) {
                None => sink.batch.end_row(line),
                Some((_, text)) => sink.broken(|| {
                    let fault = Diagnostic::new(format!("the point in `{text}` could be a decimal mark or set off thousands, as other numbers here have a decimal comma"));
                    fault.at(place(start, start)).hint("say which mark is the decimal one: `read (decimal: \",\")`")
                }),
            }
        }
        if let Some(open) = open {
            sink.broken(|| {
                Diagnostic::new("this quote is never closed").at(place(open, open + 1)).hint("was the file cut off?")
            });
        }
    }
}
