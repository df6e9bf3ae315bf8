//! Makes traces of the records that were read: splits them, puts them in order and gives them a clock.

use super::sheet::{Harvest, Sheet};
use super::stamps::{self, Keys};
use crate::error::{Diagnostic, Place, Result};
use crate::term::{Terms, Value};
use crate::trace::{Column, Ints, LogInfo, Postings, Rows, Shape, Table, Times, Trace};
use indexmap::IndexMap;
use std::sync::Arc;

/// Records whose time and type fields are known.
struct Records {
    file: Arc<str>,
    rows: Rows,
    time: Option<usize>,
    names: Option<usize>,
    /// `None` where a record's stamp is its position.
    stamps: Option<Ints>,
    dated: bool,
}

pub(super) fn traces(name: &str, Harvest { mut terms, mut sheets, mut faults }: Harvest<'_>) -> Result<Vec<Trace>> {
    faults.check()?;
    let Some(sheet) = sheets.pop().filter(|sheet| sheet.rows.len() > 0) else {
        return Err(Diagnostic::new("this trace has no time point")
            .in_file(name)
            .hint("nothing passes by being empty")
            .into());
    };
    let (layout, time, names) = (sheet.layout, sheet.time_column()?, sheet.type_column(&terms)?);
    let stamps = time.map(|column| stamps::of_sheet(&sheet, column, &mut terms)).transpose()?;
    let groups = layout.split.as_ref().map(|field| split(&sheet, field)).transpose()?;
    let field = |column: Option<usize>| column.map(|column| sheet.rows.fields[column].clone());
    let info = LogInfo {
        time_field: field(time),
        type_field: field(names),
        skipped_fields: sheet.skipped_fields.into_iter().collect(),
        dates: None,
    };
    let dated = stamps.as_ref().is_some_and(|(_, dated)| *dated);
    let records = Records {
        file: sheet.file.into(),
        rows: sheet.rows,
        time,
        names,
        stamps: stamps.map(|(stamps, _)| stamps),
        dated,
    };
    let terms = Arc::new(terms);
    let Some((groups, field)) = groups.zip(layout.split.as_ref()) else {
        return Ok(vec![records.into_trace(name.into(), &terms, info, layout.each_record)?]);
    };
    let trace = |(value, rows): (Value, Vec<u32>)| {
        let name = format!("{name}#{field}={}", terms.term(value).plain());
        records.gather(&rows).into_trace(name, &terms, info.clone(), layout.each_record)
    };
    groups.into_iter().map(trace).collect()
}

/// The rows for each value of the field, in the order of first appearance.
fn split(sheet: &Sheet<'_>, field: &str) -> Result<IndexMap<Value, Vec<u32>>> {
    let (column, mut groups) =
        (&sheet.rows.columns[sheet.required(field, "one to split by")?], IndexMap::<Value, Vec<u32>>::new());
    for row in 0..sheet.rows.len() {
        let lacking =
            || Diagnostic::new(format!("this record lacks the field `{field}`, which says what trace it is in"));
        let value = column
            .get(row)
            .present()
            .ok_or_else(|| lacking().at(Place::line(&sheet.file, sheet.rows.lines.get(row) as u64)))?;
        groups.entry(value).or_default().push(row as u32);
    }
    Ok(groups)
}

impl Records {
    fn gather(&self, rows: &[u32]) -> Records {
        let stamps = self.stamps.as_ref().map(|stamps| stamps.gather(rows));
        Records { file: self.file.clone(), rows: self.rows.gather(rows), stamps, ..*self }
    }

    fn into_trace(mut self, name: String, terms: &Arc<Terms>, mut info: LogInfo, each_record: bool) -> Result<Trace> {
        let positions = Ints::Line { first: 0, stride: Value::small(1).0, len: self.rows.len() };
        let too_long = |stamp| {
            Diagnostic::new(format!("the time {stamp} has too many digits to be exact beside the others"))
                .in_file(&self.file)
        };
        let mut keys = Keys::new(self.stamps.take().unwrap_or(positions), terms).map_err(too_long)?;
        if !keys.keys.is_sorted() {
            let mut order: Vec<u32> = (0..self.rows.len() as u32).collect();
            order.sort_by_key(|&row| keys.keys.get(row as usize));
            (self.rows, keys.keys) = (self.rows.gather(&order), keys.keys.gather(&order));
        }
        let (clock, starts) = keys.into_clock(each_record);
        if let Some(time) = self.time.filter(|_| self.dated) {
            let firsts = (0..starts.len()).filter(|&row| row == 0 || starts.get(row) != starts.get(row - 1));
            info.dates = Some(Column::from(firsts.map(|row| self.rows.columns[time].get(row).0).collect::<Ints>()));
        }
        let Rows { fields, columns, lines } = self.rows;
        let (shape, times) = (Shape::Records { fields, names: self.names }, Times { starts, ends: None });
        let table = Table { shape, truth: true, columns, times, file: self.file, lines, postings: Postings::default() };
        Ok(Trace::new(name, clock, terms.clone(), vec![table], Some(info)))
    }
}
