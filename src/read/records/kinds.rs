//! The kinds of value that can be told only from a whole column.

use super::raw::RawTable;
use super::roles::find;
use super::stamps::are_whole;
use crate::error::{Code, Diagnostic, Place, Result, nearest};
use crate::read::faults::Faults;
use crate::read::options::Dates;
use crate::read::scalar::{Calendar, is_date};
use crate::term::date::DateForm;
use crate::term::{Number, PackedDate, Term, Terms, Value, View, quoted_if_needed};
use crate::trace::{Cells, Ints, Reliance};
use foldhash::HashSet;

/// What R, Python, C and spreadsheets write for a missing value. Among texts, `NA` may as well be Namibia.
const MISSING_MARKS: &[&str] =
    &["NA", "N/A", "n/a", "<NA>", "NaT", "None", "-nan", "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!"];
/// So many values of a column of dates are compared for their forms.
const FORM_SAMPLE: usize = 256;

/// Makes texts of all the values of the fields that are declared so, and gives those that stand in no other field.
pub(super) fn declare_texts(tables: &mut [RawTable<'_>], terms: &mut Terms) -> HashSet<Value> {
    let mut declared = HashSet::default();
    for table in tables.iter_mut() {
        for column in table.options.text.iter().filter_map(|field| table.rows.fields.get_index_of(field)) {
            let values = &mut table.rows.columns[column].values;
            *values = values.map(|bits| as_text(Value(bits), terms, &mut declared).0);
        }
    }
    if declared.is_empty() {
        return declared;
    }
    for table in tables.iter() {
        let others =
            table.rows.fields.iter().zip(&table.rows.columns).filter(|(field, _)| !table.options.text.contains(field));
        for (_, column) in others {
            column.values.for_each(|bits| _ = declared.remove(&Value(bits)));
        }
    }
    declared
}

fn as_text(value: Value, terms: &mut Terms, texts: &mut HashSet<Value>) -> Value {
    let text = match terms.view(value) {
        View::Missing | View::Compound(..) => return value,
        View::Text(_) => value,
        View::Bool(_) | View::Number(_) => terms.text(&terms.term(value).plain()),
        View::List(items) => {
            let mut items = items.to_vec();
            for item in &mut items {
                *item = as_text(*item, terms, texts);
            }
            return terms.list(&items);
        }
    };
    texts.insert(text);
    text
}

fn blanked(values: &Ints, marks: &[Value]) -> Ints {
    values.map(|bits| if marks.contains(&Value(bits)) { Value::MISSING.0 } else { bits })
}

fn missing_marks(terms: &Terms) -> Vec<Value> {
    MISSING_MARKS.iter().filter_map(|mark| terms.find_text(mark)).collect()
}

/// Whether there are other values than the marks, and all of them are numbers, truth values or dates.
fn are_among_numbers(marks: &[Value], values: &Ints, terms: &Terms) -> bool {
    let mut others =
        values.iter().filter_map(|bits| Value(bits).present()).filter(|value| !marks.contains(value)).peekable();
    let holds_date = |value: Value| PackedDate::of(value).is_some() || terms.as_text(value).is_some_and(is_date);
    match others.peek().copied() {
        Some(first) if holds_date(first) => others.take(FORM_SAMPLE).all(holds_date),
        Some(_) => others.all(|value| matches!(value, Value::TRUE | Value::FALSE) || terms.as_number(value).is_some()),
        None => false,
    }
}

impl RawTable<'_> {
    /// Takes out the values that `none` lists, and marks such as `NA` among numbers, truth values or dates.
    pub fn drop_missing(&mut self, terms: &mut Terms, faults: &mut Faults) {
        let mut none: Vec<Value> = Vec::new();
        for marker in &self.options.none {
            none.extend(terms.spellings(marker));
            none.extend(terms.find_text(&Term::plain(marker)));
        }
        if !none.is_empty() {
            for column in &mut self.rows.columns {
                column.values = blanked(&column.values, &none);
            }
        }
        let marks = missing_marks(terms);
        if self.options.earlier.is_some() {
            self.note_cells(&marks, terms);
        }
        if marks.is_empty() {
            return;
        }
        for column in 0..self.rows.columns.len() {
            let field = &self.rows.fields[column];
            let values = &self.rows.columns[column].values;
            let found: Vec<Value> = marks.iter().copied().filter(|mark| values.contains(mark.0)).collect();
            let are_missing = || match self.cells.iter().find(|(own, _)| own == field) {
                Some((_, cells)) => cells.marks_are_missing(),
                None => are_among_numbers(&found, values, terms),
            };
            if found.is_empty() || self.options.text.contains(field) || !are_missing() {
                continue;
            }
            for mark in found.iter().filter_map(|&mark| terms.as_text(mark)) {
                faults.note(format!("`{mark}` in `{field}` is a missing value"));
                faults.has_nan |= mark == "-nan";
                let warning = self.remark(
                    Code::ColumnKind,
                    format!(
                        "`{mark}` among the values of `{field}` was read as a missing value, which nothing matches"
                    ),
                );
                let hint =
                    format!("ask for `!row({0}: _)`, or keep it with `read (text: {0})`", quoted_if_needed(field));
                faults.doubt(warning.hint(hint), [Reliance::HasConstant(mark.into())]);
            }
            self.rows.columns[column].values = blanked(&self.rows.columns[column].values, &found);
        }
    }

    /// Adds what each column shows to what the earlier pieces of the log did.
    fn note_cells(&mut self, marks: &[Value], terms: &Terms) {
        for (field, column) in self.rows.fields.iter().zip(&self.rows.columns) {
            let values = || column.values.iter().filter_map(|bits| Value(bits).present());
            let is_whole = are_whole(&column.values);
            let numbers = is_whole || are_among_numbers(marks, &column.values, terms);
            let own = Cells {
                numbers,
                fractions: !is_whole
                    && numbers
                    && values().any(|value| value.as_decimal().is_some_and(|(_, places)| places > 0)),
                texts: !numbers && values().any(|value| !marks.contains(&value)),
                marks: !is_whole && marks.iter().any(|mark| column.values.contains(mark.0)),
                codes: self.codes.contains(field),
            };
            if own != Cells::default() {
                self.cells.push((field.clone(), own.or(self.options.earlier_cells(field))));
            }
        }
    }

    /// The records of a piece of a log may all lack a field that an option names. Those of the first piece must have
    /// their time and their type, so that a misspelt one is told at once.
    pub fn add_absent_roles(&mut self) {
        let Some(earlier) = &self.options.earlier else { return };
        let is_needed = |field: &&String| {
            earlier.is_empty()
                && [&self.options.time, &self.options.type_field].iter().any(|own| own.as_ref() == Some(field))
        };
        for field in self.options.fields_with_roles().filter(|field| !is_needed(field) && *field != "position") {
            if find(&self.rows, field).is_none() {
                self.rows.fields.insert(field.clone());
                self.rows.columns.push(Ints::repeated(Value::MISSING.0, self.rows.len()).into());
            }
        }
    }

    /// A program writes `NaN` when its arithmetic has gone wrong, and a check of a range is meant to find that.
    pub fn doubt_nan(&self, terms: &Terms, faults: &mut Faults) {
        let is_declared = self.options.none.iter().any(|marker| marker.plain().to_lowercase().ends_with("nan"));
        if !faults.has_nan || is_declared {
            return;
        }
        for (column, field) in self.rows.fields.iter().enumerate() {
            let first = self.first_value(column);
            let is_word = terms.as_text(first).is_some() && terms.as_number(first).is_none();
            if self.rows.columns[column].values.contains(Value::MISSING.0) && !is_word {
                let message = format!(
                    "the log has `NaN`, which is read as a missing value, and a test of `{field}` passes over the records that lack it"
                );
                let hint = format!(
                    "require the value, as in `always (row(id: A) => row(id: A, {}: _))`; if it may be missing, say `read (none: \"NaN\")`",
                    quoted_if_needed(field)
                );
                faults.doubt(self.remark(Code::ColumnKind, message).hint(hint), [Reliance::Orders(field.clone())]);
            }
        }
    }

    /// A field that no record has may just be absent from this run, unless another has nearly its name.
    pub fn doubt_misspelt_options(&self, faults: &mut Faults) {
        for name in self.options.text.iter().chain(&self.options.json).chain(&self.options.times) {
            let is_there = |field: &str| {
                field.strip_prefix(name.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            if !self.all_fields().any(is_there)
                && let Some(near) = nearest(name, self.all_fields())
            {
                let warning = self.remark(
                    Code::UnknownField,
                    format!("no record has the field `{name}`, which the `read` statement names"),
                );
                faults.doubt(warning.hint(format!("did you mean `{near}`?")), []);
            }
        }
    }

    /// Turns the fields that `times` lists into stamps. `ends` is the column that `until` names, with whether the
    /// starts are dates. The caller then has the stamps of the time field already.
    pub fn read_times(&mut self, time: Option<usize>, ends: Option<(usize, bool)>, terms: &mut Terms) -> Result<()> {
        let listed = self.options.times.iter().filter_map(|field| find(&self.rows, field));
        let columns: Vec<usize> = listed.filter(|&column| ends.is_none() || Some(column) != time).collect();
        if columns.is_empty() {
            return Ok(());
        }
        // Any of these fields may show whether days or months come first.
        let all = columns.iter().chain(&time).flat_map(|&column| self.rows.columns[column].values.iter());
        let calendar = Calendar::new(self.options.dates.as_ref(), all.filter_map(|bits| terms.as_text(Value(bits))));
        let marks = missing_marks(terms);
        for column in columns.into_iter().collect::<indexmap::IndexSet<usize>>() {
            let dated = ends.filter(|(ends, _)| *ends == column).map(|(_, dated)| dated);
            if self.options.dates.is_none() && dated != Some(true) && are_whole(&self.rows.columns[column].values) {
                continue;
            }
            let stamp = |row: usize| {
                let value = self.rows.columns[column].get(row);
                if value == Value::MISSING || marks.contains(&value) || terms.as_text(value) == Some("") {
                    return Ok(Value::MISSING.0);
                }
                let like_the_start = |(stamp, is_date): (Number, bool)| match dated {
                    Some(dated) if dated != is_date => {
                        Err("a start and its end are both dates, or both numbers".into())
                    }
                    _ => Ok(stamp),
                };
                let stamp = calendar.stamp(value, terms).and_then(like_the_start).map_err(|hint: String| {
                    let field = &self.rows.fields[column];
                    let fault = Diagnostic::new(
                        Code::Time,
                        format!("`{field}` holds {}, which cannot be read as a time", terms.term(value)),
                    );
                    fault.at(Place::line(&self.file, self.rows.lines.get(row) as u64)).hint(hint)
                })?;
                Ok(terms.number(stamp).0)
            };
            self.rows.columns[column] = (0..self.rows.len()).map(stamp).collect::<Result<Ints>>()?.into();
        }
        Ok(())
    }

    /// Fields that hold times, and were not made stamps.
    pub fn doubt_times(&self, time: Option<usize>, terms: &Terms, faults: &mut Faults) {
        let raw_time = time.and_then(|time| terms.as_number(self.first_value(time)));
        let holds_dates = |column: &usize| terms.as_text(self.first_value(*column)).is_some_and(is_date);
        let dated = (0..self.rows.columns.len()).filter(holds_dates);
        let shared_form = common_form(&dated.flat_map(|column| self.date_forms(column, terms)).collect());
        for (column, field) in self.rows.fields.iter().enumerate() {
            if self.options.times.iter().chain(&self.options.text).any(|name| name.eq_ignore_ascii_case(field))
                || self.options.until.is_some() && Some(column) == time
            {
                continue;
            }
            let first = self.first_value(column);
            let hint = || format!("to have it read as the time is, say `read (times: {})`", quoted_if_needed(field));
            if let Some(number) = terms.as_number(first) {
                if self.scales_numbers() && raw_time.is_some_and(|time| is_of_like_size(number, time)) {
                    let warning = self.remark(
                        Code::ColumnKind,
                        format!(
                            "`{field}` holds the log's own numbers, while stamps and lengths of time are in other units"
                        ),
                    );
                    faults.doubt(warning.hint(hint()), [Reliance::TreatsAsTime(field.clone())]);
                }
            } else if terms.as_text(first).is_some_and(is_date) {
                let warning = self
                    .remark(Code::ColumnKind, format!("`{field}` holds dates, which were read as texts"))
                    .hint(hint());
                faults.doubt(warning.clone(), [Reliance::TreatsAsTime(field.clone())]);
                let unlike = shared_form.map(Reliance::HasDateUnlike);
                faults.doubt(warning, unlike.into_iter().chain([Reliance::Orders(field.clone())]));
            }
        }
    }

    /// Whether a number in the time field has another number as its stamp.
    fn scales_numbers(&self) -> bool {
        !matches!(self.options.dates, None | Some(Dates::Epoch { places: 0 }))
    }

    /// The forms of a sample of a column's dates, with `None` for any that is not ISO.
    fn date_forms(&self, column: usize, terms: &Terms) -> HashSet<Option<DateForm>> {
        let sample = (0..self.rows.len()).step_by(self.rows.len().div_ceil(FORM_SAMPLE)).chain([self.rows.len() - 1]);
        let texts = sample.filter_map(|row| terms.as_text(self.rows.columns[column].get(row)));
        texts.filter(|text| is_date(text)).map(DateForm::of).collect()
    }
}

/// The one form in which all these dates are in the order of the alphabet.
fn common_form(forms: &HashSet<Option<DateForm>>) -> Option<DateForm> {
    let forms: Vec<DateForm> = forms.iter().copied().collect::<Option<_>>()?;
    let sorts_with_all = |form: &DateForm| forms.iter().all(|other| form.sorts_with(*other));
    forms.iter().all(sorts_with_all).then(|| forms.iter().copied().max())?
}

fn is_of_like_size(a: Number, b: Number) -> bool {
    (0.5..=2.0).contains(&(a.to_f64() / b.to_f64()))
}
