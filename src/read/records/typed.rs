//! Records whose time and type fields are known.

use super::lasting::Lasting;
use super::noise::{on_grid, without_noise};
use super::raw::RawTable;
use super::stamps::{self, Stamps, are_whole};
use crate::error::{Code, Diagnostic, Place, Result};
use crate::read::faults::Faults;
use crate::read::options::Dates;
use crate::term::{Number, Terms, Value, quoted_if_needed};
use crate::trace::{Column, DateUnit, Ints, LogInfo, NAME_FIELD, Postings, Reliance, Rows, Schema, Table, Times};
use foldhash::HashSet;
use std::sync::Arc;

/// Those of one file and statement.
#[derive(Clone)]
pub(super) struct Records {
    pub file: Arc<str>,
    pub rows: Rows,
    /// The columns that have these roles.
    pub time: Option<usize>,
    pub names: Option<usize>,
    pub order: Vec<usize>,
    /// `None` where a record's stamp is its position.
    stamps: Option<Stamps>,
    pub offsets: Option<Ints>,
    pub timeless: bool,
    pub lasting: Lasting,
    /// In a dated log: the time of each record, as it was written.
    pub dates: Option<Column>,
    /// And its end, with `until`.
    pub end_dates: Option<Column>,
    pub date_unit: DateUnit,
    /// Whether the user has said that they are one run.
    pub is_one_run: bool,
    pub is_numbered_on_purpose: bool,
}

impl Records {
    pub fn new(
        mut table: RawTable<'_>,
        lasting: Lasting,
        info: &mut LogInfo,
        terms: &mut Terms,
        faults: &mut Faults,
    ) -> Result<Records> {
        let options = table.options;
        table.doubt_misspelt_options(faults);
        table.drop_missing(terms, faults);
        table.doubt_nan(terms, faults);
        let time = table.time_column(terms, faults)?.map(|column| table.with_day(column, terms));
        let mut names = table.type_column(terms, faults)?;
        let order = options.order.iter().map(|field| table.required(field, "order")).collect::<Result<_>>()?;
        let (mut stamps, dated) =
            time.map(|column| stamps::of_table(&table, column, terms, faults)).transpose()?.unzip();
        let until = if let Lasting::Until(column) = lasting { Some(column) } else { None };
        if let (Some(time), Some(Stamps::Read(stamps)), Some(false), None) = (time, &mut stamps, dated, until) {
            round_noise(&mut table, [time, time], stamps, terms, faults);
        }
        let written = |column: Option<usize>| Some(table.rows.columns[column.filter(|_| dated == Some(true))?].clone());
        let (dates, end_dates) = (written(time), written(until));
        table.doubt_times(time, terms, faults);
        table.read_times(time, until.zip(dated), terms)?;
        if let Some(until) = until {
            let (Some(time), Some(own)) = (time.filter(|time| *time != until), &mut stamps) else {
                let fault = table.remark(Code::Time, "these records have an end, and no field for their start".into());
                return Err(fault.hint("name it, as in `read (time: start, until: end)`").into());
            };
            let mut starts = own.of(&table.rows).clone();
            if dated == Some(false) {
                round_spans(&mut table, time, until, &mut starts, terms, faults);
            }
            drop_backward_spans(&table, until, &mut starts, terms, faults)?;
            table.rows.columns[time] = starts.into();
            *own = Stamps::Column(time);
        }

        let field = |column: Option<usize>| column.map(|column| table.rows.fields[column].clone());
        info.time_field = info.time_field.take().or(field(time));
        info.type_field = info.type_field.take().or(field(names));
        info.has_stamp_fields |= options.lists_times();
        info.has_spans |= options.has_spans();
        info.cells.extend(table.cells);
        info.skipped_fields.extend(table.skipped_fields);
        if let Some(name) = &options.name {
            names = Some(table.rows.fields.insert_full(NAME_FIELD.into()).0);
            table.rows.columns.push(Ints::repeated(terms.text_or_number(name).0, table.rows.len()).into());
        }
        let records = Records {
            file: table.file.into(),
            rows: table.rows,
            time,
            names,
            order,
            stamps,
            offsets: table.offsets,
            timeless: options.timeless,
            lasting,
            dates,
            end_dates,
            date_unit: match options.dates {
                Some(Dates::Months) => DateUnit::Months,
                Some(Dates::Epoch { places }) => DateUnit::Epoch { places },
                Some(Dates::Format(_)) | None => DateUnit::Seconds,
            },
            is_one_run: options.is_one_trace(),
            is_numbered_on_purpose: !options.guesses_time() || !options.order.is_empty(),
        };
        Ok(if faults.skipping { records.with_good_stamps() } else { records })
    }

    fn with_good_stamps(self) -> Records {
        let Some(stamps) = self.stamps().filter(|stamps| !are_whole(stamps)) else { return self };
        let good: Vec<u32> =
            (0..stamps.len() as u32).filter(|&row| stamps.get(row as usize) != Value::MISSING.0).collect();
        self.gather(&good)
    }

    pub fn stamps(&self) -> Option<&Ints> {
        self.stamps.as_ref().map(|stamps| stamps.of(&self.rows))
    }

    pub fn value(&self, column: usize, row: u32) -> Value {
        self.rows.columns[column].get(row as usize)
    }

    /// The stamp at which a record ends, which is missing unless it has an `until`.
    pub fn end(&self, row: usize) -> Value {
        if let Lasting::Until(column) = self.lasting { self.rows.columns[column].get(row) } else { Value::MISSING }
    }

    pub fn place(&self, row: usize) -> Place {
        Place::line(&self.file, self.rows.lines.get(row) as u64)
    }

    pub fn gather(&self, rows: &[u32]) -> Records {
        let gathered = |dates: &Option<Column>| dates.as_ref().map(|dates| dates.gather(rows, self.rows.len()).into());
        Records {
            file: self.file.clone(),
            rows: self.rows.gather(rows),
            order: self.order.clone(),
            stamps: self.stamps.as_ref().map(|stamps| stamps.gather(rows)),
            offsets: self.offsets.as_ref().map(|offsets| offsets.gather(rows)),
            lasting: self.lasting.clone(),
            dates: gathered(&self.dates),
            end_dates: gathered(&self.end_dates),
            ..*self
        }
    }

    pub fn into_table(self, times: Times) -> Table {
        let Rows { fields, columns, lines } = self.rows;
        Table {
            schema: Schema::Records { fields, names: self.names },
            truth: true,
            columns,
            times,
            file: self.file,
            lines,
            postings: Postings::default(),
        }
    }
}

/// A record that ends before it starts is broken. Its start becomes missing, as that of any record without a good time.
fn drop_backward_spans(
    table: &RawTable<'_>,
    until: usize,
    starts: &mut Ints,
    terms: &Terms,
    faults: &mut Faults,
) -> Result<()> {
    let ends = &table.rows.columns[until];
    let is_backward = |row: usize| {
        let (start, end) = (Value(starts.get(row)), ends.get(row));
        start != Value::MISSING && end != Value::MISSING && terms.order(end, start).is_some_and(|order| order.is_lt())
    };
    let Some(first) = (0..starts.len()).find(|&row| is_backward(row)) else { return Ok(()) };
    for row in (first..starts.len()).filter(|&row| is_backward(row)) {
        faults.push(|| {
            let field = &table.rows.fields[until];
            Diagnostic::new(Code::Time, format!("this record ends before it starts, by its field `{field}`"))
                .at(Place::line(&table.file, table.rows.lines.get(row) as u64))
                .hint("`until` names a time and not a length; if a value such as -1 means no end, say `none: -1`")
        });
        faults.go_on()?;
    }
    *starts = (0..starts.len()).map(|row| if is_backward(row) { Value::MISSING.0 } else { starts.get(row) }).collect();
    Ok(())
}

/// Starts and ends are rounded alike, so that a record still ends where the next one starts.
fn round_spans(
    table: &mut RawTable<'_>,
    time: usize,
    until: usize,
    starts: &mut Ints,
    terms: &mut Terms,
    faults: &mut Faults,
) {
    let len = starts.len();
    let ends = &table.rows.columns[until];
    if are_whole(starts) && are_whole(&ends.values) {
        return;
    }
    let mut all = starts.clone();
    all.append((0..len).map(|row| ends.get(row).0).collect());
    round_noise(table, [time, until], &mut all, terms, faults);
    *starts = all.iter().take(len).collect();
    table.rows.columns[until] = (len..all.len()).map(|index| all.get(index)).collect::<Ints>().into();
}

/// With noise, the step of the clock would be 10^-17, and no window would end on a point.
fn round_noise(
    table: &mut RawTable<'_>,
    [time, until]: [usize; 2],
    stamps: &mut Ints,
    terms: &mut Terms,
    faults: &mut Faults,
) {
    let Some(rounded) = without_noise(stamps, terms) else { return };
    let message = format!(
        "the stamps have the noise of floats, and were rounded to a step of {}",
        Number::decimal(1, rounded.places)
    );
    if rounded.merges && table.options.each_record.is_none() {
        let warning = table.remark(Code::Stamps, format!("{message}, which made some of them equal"));
        let hint = "say `read (each_record: true)` to keep their records apart, or `read (each_record: false)` if they are simultaneous";
        faults.doubt(warning.hint(hint), [Reliance::RelatesRecords]);
    }
    let moved: HashSet<i64> =
        stamps.iter().zip(rounded.stamps.iter()).filter_map(|(old, new)| (old != new).then_some(old)).collect();
    for column in (0..table.rows.columns.len()).filter(|column| ![time, until].contains(column)) {
        let (field, values) = (table.rows.fields[column].clone(), &mut table.rows.columns[column].values);
        if table.options.times.contains(&field) {
            *values = on_grid(values, rounded.places, terms);
        } else if values.iter().any(|value| moved.contains(&value)) {
            let warning = table.remark(Code::Stamps, format!("{message}, but the same numbers in `{field}` were not"));
            let warning =
                warning.hint(format!("if it holds times, say `read (times: [{}])`", quoted_if_needed(&field)));
            faults.doubt(warning.clone(), [Reliance::TreatsAsTime(field.clone())]);
            faults.doubt(warning, [Reliance::Reads(field), Reliance::Reads(table.rows.fields[time].clone())]);
        }
    }
    faults.note(message);
    table.rows.columns[time] = rounded.stamps.clone().into();
    *stamps = rounded.stamps;
}
