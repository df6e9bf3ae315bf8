//! All that a reader is told.

use super::faults::Faults;
use super::field_names::{has_role, is_clue, is_obvious_time};
use super::options::ReadOptions;
use crate::interrupt::Interrupt;
use crate::optimisation::Optimisation;
use std::collections::HashSet;

/// The fields of a log that are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    pub named: HashSet<String>,
    pub all: bool,
}

impl Fields {
    pub fn everything() -> Fields {
        Fields { all: true, ..Fields::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadContext<'a> {
    /// The options of each `read` statement. There is at least one.
    pub statements: &'a [ReadOptions],
    /// Those of records that no statement is about.
    pub flags: &'a ReadOptions,
    pub fields: &'a Fields,
    pub threads: usize,
    pub interrupt: &'a Interrupt,
}

impl ReadContext<'_> {
    pub(super) fn wants(&self, field: &str) -> bool {
        self.fields.all || self.fields.named.contains(field)
    }

    /// Whether a property names the field, or it may be needed to order or to name the records.
    pub(super) fn needs(&self, field: &str, options: &ReadOptions) -> bool {
        // A field that one statement splits by also says which trace the records of another belong to.
        let mut splits = self.statements.iter().flat_map(|statement| statement.split.iter().flatten());
        self.wants(field) || has_role(field, options) || splits.any(|name| name.eq_ignore_ascii_case(field))
    }

    /// Whether an object in this field is needed as one value, and not only for the fields inside it.
    pub(super) fn needs_whole(&self, field: &str, options: &ReadOptions) -> bool {
        let mut keys = [&options.hold, &options.split].into_iter().flatten().flatten();
        self.fields.named.contains(field) || keys.any(|key| key == field)
    }

    pub(super) fn reads(&self, field: &str, options: &ReadOptions) -> bool {
        self.needs(field, options) || is_clue(field, options)
    }

    /// Whether the field can serve as nothing but the time, so that its dates need not be kept as texts.
    pub(super) fn packs_dates(&self, field: &str, options: &ReadOptions) -> bool {
        let is_field = |name: &String| name.eq_ignore_ascii_case(field);
        let has_other_use = |options: &ReadOptions| {
            let roles = options.fields_with_roles().filter(|name| is_field(name)).count();
            roles > usize::from(options.time.as_ref().is_some_and(is_field))
                || options.dates.is_some()
                || options.has_spans()
                || options.lists_times()
                || !options.none.is_empty()
        };
        let is_time = options.time.as_ref().map_or_else(|| options.guesses_time() && is_obvious_time(field), is_field);
        is_time
            && !self.wants(field)
            && !self.statements.iter().chain([options]).any(has_other_use)
            && Optimisation::PackedDates.is_on()
    }

    /// Whether the field, or one inside it, may be read.
    pub fn may_read(&self, field: &str) -> bool {
        let is_inside = |inner: &String| is_inside(inner, field);
        let is_needed = |options: &ReadOptions| {
            self.reads(field, options) || options.fields_with_roles().any(is_inside) || !options.pairs.is_empty()
        };
        self.fields.named.iter().any(is_inside) || self.statements.iter().any(is_needed)
    }

    pub(super) fn new_faults(&self) -> Faults {
        Faults::new(self.statements.iter().any(|options| options.skip_broken))
    }
}

/// As `agent.id` is inside `agent`.
pub(crate) fn is_inside(field: &str, outer: &str) -> bool {
    field.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'))
}
