//! Which fields of a record are its time and its type.

use super::sheet::Sheet;
use crate::error::{Diagnostic, Result, nearest};
use crate::spec::Layout;
use crate::term::{Terms, Value};

/// In the order of preference, and in any letter case.
const TIME_FIELDS: &[&str] = &[
    "time",
    "t",
    "timestamp",
    "step",
    "tick",
    "[step]",
    "ticks",
    "time:timestamp",
    "time_step",
    "timestep",
    "ts",
    "datetime",
    "date",
];
const TYPE_FIELDS: &[&str] =
    &["type", "event", "event_type", "action", "eventtype", "event_name", "activity", "concept:name"];

/// Whether the field may be needed to put the records in order or to name them.
pub(super) fn has_role(field: &str, layout: &Layout) -> bool {
    let named = layout.fields_with_roles().any(|name| name.eq_ignore_ascii_case(field));
    let among = |obvious: &[&str]| obvious.iter().any(|name| name.eq_ignore_ascii_case(field));
    named || layout.time.is_none() && among(TIME_FIELDS) || layout.type_field.is_none() && among(TYPE_FIELDS)
}

impl Sheet<'_> {
    fn find(&self, name: &str) -> Option<usize> {
        let fields = &self.rows.fields;
        fields.get_index_of(name).or_else(|| fields.iter().position(|field| field.eq_ignore_ascii_case(name)))
    }

    /// The column of a field that the user named as the records' `role`.
    pub fn required(&self, name: &str, role: &str) -> Result<usize> {
        self.find(name).ok_or_else(|| {
            let known = || self.rows.fields.iter().chain(&self.skipped_fields).map(String::as_str);
            let all = || format!("the fields are: {}", known().take(30).collect::<Vec<_>>().join(", "));
            let hint = nearest(name, known()).map_or_else(all, |near| format!("did you mean `{near}`?"));
            Diagnostic::new(format!("no record has the field `{name}`, which was named as the {role}"))
                .in_file(&self.file)
                .hint(hint)
                .into()
        })
    }

    fn first_value(&self, column: usize) -> Value {
        self.rows.columns[column].values.iter().find_map(|bits| Value(bits).present()).unwrap_or(Value::MISSING)
    }

    /// A field of truth values is a proposition, whatever it is called.
    pub fn time_column(&self) -> Result<Option<usize>> {
        let fits = |column: &usize| !matches!(self.first_value(*column), Value::TRUE | Value::FALSE);
        match &self.layout.time {
            Some(name) => self.required(name, "time").map(Some),
            None => Ok(TIME_FIELDS.iter().filter_map(|name| self.find(name)).find(fits)),
        }
    }

    /// A field of numbers or truth values is taken only when it is named.
    pub fn type_column(&self, terms: &Terms) -> Result<Option<usize>> {
        let fits = |column: &usize| terms.as_text(self.first_value(*column)).is_some();
        match &self.layout.type_field {
            Some(name) => self.required(name, "type").map(Some),
            None => Ok(TYPE_FIELDS.iter().filter_map(|name| self.find(name)).find(fits)),
        }
    }
}
