//! How each property fares in each setting of some parameters.

use super::rates::{Rate, RateTally};
use super::shown::{Bindings, Shown};
use super::statistics::estimate;
use crate::error::{Code, Diagnostic};
use crate::term::Value;
use crate::trace::{Column, Schema, Table, Trace};
use serde::{Deserialize, Serialize};

/// One property on the traces of one setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Group {
    /// The value of each parameter.
    pub by: Bindings,
    /// The property's name.
    pub property: String,
    /// On how many of the traces it holds. A property over all traces has one verdict on them together.
    pub holds: u64,
    /// On how many it fails.
    pub fails: u64,
    /// On how many it is open.
    pub open: u64,
    /// The share on which it holds.
    pub rate: f64,
    /// The 95% Wilson interval of that share.
    pub interval: [f64; 2],
    /// The values of the property's own rates on these traces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rates: Vec<Rate>,
}

impl Group {
    /// `None` if the property was checked on none of the traces.
    pub(super) fn new(
        by: &Bindings,
        property: &str,
        [holds, open, fails]: [u64; 3],
        rates: Vec<Rate>,
    ) -> Option<Group> {
        let (rate, interval) = estimate(holds, holds + open + fails)?;
        Some(Group { by: by.clone(), property: property.into(), holds, fails, open, rate, interval, rates })
    }
}

/// The traces of one setting so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SettingTally {
    pub traces: u64,
    /// For each property: on how many it holds, is open and fails.
    pub verdicts: Vec<[u64; 3]>,
    pub rated: Vec<RateTally>,
}

impl SettingTally {
    pub fn new(properties: usize, rates: usize) -> SettingTally {
        SettingTally { traces: 0, verdicts: vec![[0; 3]; properties], rated: vec![RateTally::default(); rates] }
    }

    /// Whether a shard of so many traces can have it, for the properties of `like`.
    pub fn fits(&self, like: &SettingTally, traces: u64) -> bool {
        self.traces <= traces
            && (self.verdicts.len(), self.rated.len()) == (like.verdicts.len(), like.rated.len())
            && self.verdicts.as_flattened().iter().all(|count| *count <= self.traces)
            && self.rated.iter().all(|tally| tally.fits(self.traces))
    }

    pub fn add(&mut self, more: &SettingTally) {
        self.traces += more.traces;
        self.verdicts
            .as_flattened_mut()
            .iter_mut()
            .zip(more.verdicts.as_flattened())
            .for_each(|(own, more)| *own += more);
        self.rated.iter_mut().zip(&more.rated).for_each(|(own, more)| own.add(*more));
    }
}

/// The one value that each field has in the records of a trace, or each atom of that name as its only argument.
pub(super) fn setting_of(trace: &Trace, fields: &[String]) -> Result<Bindings, Diagnostic> {
    let values = fields.iter().map(|field| Ok((field.clone(), parameter(trace, field)?)));
    values.collect::<Result<Vec<_>, Diagnostic>>().map(Bindings::of)
}

fn parameter(trace: &Trace, field: &str) -> Result<Shown, Diagnostic> {
    let columns: Vec<&Column> = trace.tables.iter().filter_map(|table| column_named(field, table, trace)).collect();
    if columns.is_empty() {
        let fault = Diagnostic::new(Code::Group, format!("this trace has no field `{field}` to be grouped by"));
        let hint = trace.nearest_field(field).map_or_else(
            || "a part of the path becomes a field with `read (file: \"{beta}/log.csv\")`".into(),
            |near| format!("did you mean `{near}`?"),
        );
        return Err(fault.in_file(trace.name()).hint(hint));
    }
    let mut values = columns.iter().flat_map(|column| column.values.iter()).filter_map(|bits| Value(bits).present());
    let Some(first) = values.next() else { return Ok(Shown::null()) };
    let shown = |value: Value| Shown::of(&trace.terms.term(value));
    let Some(other) = values.find(|value| *value != first) else { return Ok(shown(first)) };
    let message =
        format!("`{field}` is both {} and {} in this trace, so it is in no one group", shown(first), shown(other));
    let hint = format!(
        "group by a parameter of the run; if this is several runs, divide them, as with `read (split: [{field}, seed])`"
    );
    Err(Diagnostic::new(Code::Group, message).in_file(trace.name()).hint(hint))
}

fn column_named<'t>(field: &str, table: &'t Table, trace: &Trace) -> Option<&'t Column> {
    match (&table.schema, table.columns.as_slice()) {
        (Schema::Records { fields, .. }, columns) => Some(&columns[fields.get_index_of(field)?]),
        (Schema::Atoms { name }, [only]) if table.truth && trace.terms.find_text(field) == Some(*name) => Some(only),
        (Schema::Atoms { .. }, _) => None,
    }
}
