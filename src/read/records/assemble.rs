//! Makes traces of the records that were read: splits them, puts them in order and gives them a clock.

use super::dated::written_dates;
use super::keys::Keys;
use super::kinds::declare_texts;
use super::lasting::{self, Ending, Lasting};
use super::order::{RecordId, sort_by_time};
use super::raw::{RawLog, RawTable};
use super::roles::find;
use super::runs::several_runs;
use super::split::split;
use super::steps::{declared_step, stepped_clock};
use super::typed::Records;
use crate::error::{Code, Diagnostic, Result};
use crate::read::options::Step;
use crate::term::{Strings, Terms, Value};
use crate::time::Clock;
use crate::trace::{DateUnit, Doubt, Ints, IntsBuilder, LogInfo, Reliance, Remarks, ScriptPlace, Table, Times, Trace};
use indexmap::IndexSet;
use std::borrow::Cow;
use std::sync::Arc;

pub(crate) fn assemble(name: &str, log: RawLog<'_>) -> Result<Vec<Trace>> {
    let RawLog { mut terms, mut tables, mut faults, is_typed, is_sequence, in_seconds, .. } = log;
    faults.check()?;
    let each_record = tables.iter().map(|table| table.options.each_record).max().flatten();
    let step = declared_step(name, &tables)?;
    tables.retain(|table| table.rows.len() > 0);
    tables.iter_mut().for_each(RawTable::add_absent_roles);
    let lasting = lasting::of_tables(&mut tables)?;
    let only_texts = declare_texts(&mut tables, &mut terms);
    terms.finish_log(if is_typed { Strings::Typed } else { Strings::Untyped }, &only_texts);
    let split_fields = tables.iter().find_map(RawTable::split_fields).unwrap_or_default();
    for table in tables.iter().filter(|table| !table.options.timeless) {
        for field in &split_fields {
            table.required(field, "one to split by")?;
        }
    }
    let mut info = LogInfo { has_spans: step.is_some(), script_places: script_places(&tables)?, ..LogInfo::default() };
    let all: Vec<Records> = tables
        .into_iter()
        .zip(lasting)
        .map(|(table, lasting)| Records::new(table, lasting, &mut info, &mut terms, &mut faults))
        .collect::<Result<_>>()?;
    info.in_seconds = info.time_field.as_ref().is_some_and(|field| in_seconds.contains(field));
    let assembly = Assembly { terms: Arc::new(terms), info, remarks: faults.finish()?, each_record, step, is_sequence };
    if split_fields.is_empty() {
        return Ok(vec![assembly.trace(name.into(), all)?]);
    }
    let parts = split(&all, &split_fields, &assembly.terms)?;
    let traces: Vec<Trace> =
        parts.map(|(label, records)| assembly.trace(format!("{name}#{label}"), records)).collect::<Result<_>>()?;
    if traces.is_empty() { Err(Diagnostic::empty_trace(name).into()) } else { Ok(traces) }
}

/// Not every record need have a place, but a field that none has is misspelt.
fn script_places(tables: &[RawTable<'_>]) -> Result<Vec<ScriptPlace>> {
    let mut places: Vec<ScriptPlace> = Vec::new();
    for table in tables {
        let Some(place) = table.options.source.as_ref().filter(|place| !places.contains(place)) else { continue };
        for field in place.fields().filter(|field| tables.iter().all(|other| find(&other.rows, field).is_none())) {
            table.required(field, "source")?;
        }
        places.push(place.clone());
    }
    Ok(places)
}

/// What the traces of one log have in common.
struct Assembly {
    terms: Arc<Terms>,
    info: LogInfo,
    remarks: Remarks,
    each_record: Option<bool>,
    step: Option<Step>,
    is_sequence: bool,
}

/// Records that would make the order contradict itself are refused, since sorting needs a true order.
fn check_comparable(name: &str, timed: &[Records]) -> Result<()> {
    let differ = |property: fn(&Records) -> usize| timed.iter().any(|records| property(records) != property(&timed[0]));
    let fault = if timed.is_empty() {
        Diagnostic::empty_trace(name)
    } else if differ(|records| records.stamps().is_some().into()) {
        Diagnostic::new(Code::Time, "some of these records have a time field, and others none")
            .hint("give each `read` a `time`, or `timeless: true`")
    } else if differ(|records| records.dates.is_some().into()) {
        Diagnostic::new(Code::Time, "some of these records have dates, and others plain numbers")
            .hint("say what the numbers are, with `dates`")
    } else if differ(|records| records.order.len()) {
        Diagnostic::new(Code::ReadOption, "the `read` statements of one trace need as many `order` fields each")
    } else {
        return Ok(());
    };
    Err(fault.in_file(name).into())
}

/// The stamps of each table in turn. Records that have none get 0.
fn all_stamps(timed: &[Records]) -> Cow<'_, Ints> {
    let mut each = timed.iter().map(|records| {
        records.stamps().map_or_else(|| Cow::Owned(Ints::repeated(0, records.rows.len())), Cow::Borrowed)
    });
    let mut all = each.next().unwrap_or_default();
    for more in each {
        all.to_mut().append(more.into_owned());
    }
    all
}

/// The stamps at which records end, of those that have an `until`.
fn all_ends(timed: &[Records]) -> Ints {
    let ending = timed.iter().filter(|records| matches!(records.lasting, Lasting::Until(_)));
    ending
        .flat_map(|records| (0..records.rows.len()).filter_map(|row| records.end(row).present()))
        .map(|end| end.0)
        .collect()
}

impl Assembly {
    fn trace(&self, name: String, mut records: Vec<Records>) -> Result<Trace> {
        records.retain(|records| records.rows.len() > 0);
        let (timeless, mut timed): (Vec<Records>, Vec<Records>) =
            records.into_iter().partition(|records| records.timeless);
        check_comparable(&name, &timed)?;
        let files: IndexSet<Arc<str>> = timed.iter().map(|records| records.file.clone()).collect();
        timed.sort_by_key(|records| files.get_index_of(&records.file));

        let mut keys = Keys::new(all_stamps(&timed), all_ends(&timed), &self.terms).map_err(|stamp| {
            Diagnostic::new(Code::Time, format!("the time {stamp} has too many digits to be exact beside the others"))
                .in_file(&name)
        })?;
        let mut remarks = self.remarks.clone();
        remarks.doubts.extend(self.doubt_runs(&timed, &keys.keys));
        let order = sort_by_time(&timed, &mut keys.keys, &self.terms);
        if timed[0].stamps().is_none() {
            remarks.doubts.extend(files_as_points(&timed, files.len()));
            keys.keys = Cow::Owned(Ints::Line { first: 0, stride: Value::small(1).0, len: keys.keys.len() });
        }
        let (clock, points) = self.clock(keys, &timed)?;
        if self.is_sequence
            && self.each_record.is_none()
            && (1..points.len()).any(|at| points.get(at) == points.get(at - 1))
        {
            remarks.doubts.push(shared_stamps(&timed[0].file));
        }
        remarks.doubts.extend(wide_spacing(&clock, &timed[0].file));
        let dates = written_dates(&timed, order.as_deref(), &points, &clock, &self.terms);
        let info = LogInfo { dates, ..self.info.clone() };

        let lasting: Vec<Lasting> = timed.iter().map(|records| records.lasting.clone()).collect();
        let sequence = (0..points.len()).map(|at| order.as_ref().map_or(0, |order| order[at].table as usize));
        let mut tables: Vec<Table> = match &order {
            Some(order) => reordered(timed, order, &points),
            None => vec![timed.remove(0).into_table(Times { starts: points, ends: None })],
        };
        let expects_ties = self.each_record.is_some();
        let ending = Ending { lasting: &lasting, clock: &clock, terms: &self.terms, expects_ties };
        remarks.doubts.extend(ending.apply(&mut tables, sequence));
        for records in timeless {
            let rows = records.rows.len();
            let throughout =
                Times { starts: Ints::repeated(0, rows), ends: Some(Ints::repeated(clock.len() as i64, rows)) };
            tables.push(records.into_table(throughout));
        }
        Ok(Trace::new(name, clock, self.terms.clone(), tables, Some(info)).with_remarks(remarks))
    }

    /// The clock, and each record's point.
    fn clock(&self, keys: Keys<'_>, timed: &[Records]) -> Result<(Clock, Ints)> {
        let Some(step) = self.step else { return Ok(keys.into_clock(self.each_record == Some(true))) };
        let has_seconds = timed[0].dates.is_some() && !matches!(timed[0].date_unit, DateUnit::Months);
        if step.in_seconds && !has_seconds && !self.info.in_seconds {
            let fault = Diagnostic::new(Code::Time, "the `step` is in seconds, and the stamps of this log are not");
            let hint = "write a plain number, in the unit of the stamps, or say what they are with `dates`";
            return Err(fault.in_file(&timed[0].file).hint(hint).into());
        }
        stepped_clock(keys, step.length, timed, &self.terms)
    }

    /// `keys` has the stamps of each table in turn.
    fn doubt_runs(&self, timed: &[Records], keys: &Ints) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        let mut start = 0;
        for records in timed {
            let rows = start..start + records.rows.len();
            start = rows.end;
            if records.stamps().is_some() && !records.is_one_run {
                let own = if timed.len() == 1 {
                    Cow::Borrowed(keys)
                } else {
                    Cow::Owned(rows.map(|row| keys.get(row)).collect())
                };
                doubts.extend(several_runs(records, &own, &self.info.skipped_fields, &self.terms));
            }
        }
        doubts
    }
}

fn wide_spacing(clock: &Clock, file: &str) -> Option<Doubt> {
    let spacing = clock.wider_spacing()?;
    let message =
        format!("`->>` looks one step of {} ahead, but no two points are less than {spacing} apart", clock.step());
    let hint = "for the next point, write `always (A => next B)`; for a time, `always (A => eventually[e,f] B)`";
    Some(Doubt::new(Diagnostic::new(Code::Stamps, message).in_file(file).hint(hint), [Reliance::LooksOneStep]))
}

/// Of records without a time: a program may save all its agents to one file at each step.
fn files_as_points(timed: &[Records], files: usize) -> Option<Doubt> {
    let several =
        timed.iter().find(|records| files > 1 && records.rows.len() > 1 && !records.is_numbered_on_purpose)?;
    let warning = Diagnostic::new(
        Code::OneRun,
        "the records of several files were numbered one by one, though each file may be one time point",
    );
    let hint = "take the time from the path, as in `read (file: \"{step}.json\", time: step)`; name a field with `read (time: FIELD)`; or say `read (time: position)`";
    Some(Doubt::new(warning.in_file(&several.file).hint(hint), [Reliance::RelatesRecords]))
}

fn shared_stamps(file: &str) -> Doubt {
    let warning = Diagnostic::new(
        Code::Stamps,
        "events that share a stamp were read as simultaneous, though XES orders them by their place in the file",
    );
    let hint = "say `read (each_record: true)` to give each its own point, or `read (each_record: false)`";
    Doubt::new(warning.in_file(file).hint(hint), [Reliance::OrdersPoints])
}

/// `points` has the point of each record of `order`.
fn reordered(timed: Vec<Records>, order: &[RecordId], points: &Ints) -> Vec<Table> {
    let mut own: Vec<(Vec<u32>, IntsBuilder)> = timed.iter().map(|_| Default::default()).collect();
    for (id, point) in order.iter().zip(points.iter()) {
        let (rows, starts) = &mut own[id.table as usize];
        rows.push(id.row);
        starts.push(point);
    }
    let table = |(records, (rows, starts)): (Records, (Vec<u32>, IntsBuilder))| {
        records.gather(&rows).into_table(Times { starts: starts.finish(), ends: None })
    };
    timed.into_iter().zip(own).map(table).collect()
}
