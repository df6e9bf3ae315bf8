//! What `verify` learns from a whole log, as far as the records so far show it; and whether later ones contradict it.

use crate::error::{Code, Diagnostic, Result};
use crate::read::{Framing, Layout};
use crate::term::quoted_if_needed;
use crate::trace::{Cells, Trace};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Learned {
    pub layout: Layout,
    /// The fields with these roles, once a record has been read.
    roles: Option<[Option<String>; 2]>,
    /// Whether a violation has been reported or a record forgotten, so that the earlier ones cannot be read anew.
    pub is_relied_on: bool,
}

impl Learned {
    pub fn new(layout: Layout) -> Learned {
        Learned { layout, roles: None, is_relied_on: false }
    }

    pub fn contradiction(&self, message: String, hint: String) -> Diagnostic {
        Diagnostic::new(Code::Stream, message).in_file(&self.layout.name).hint(hint)
    }

    /// Whether a piece that was read by itself has the roles of the others.
    pub fn has_roles_of(&self, trace: &Trace) -> bool {
        let log = trace.log.as_ref();
        self.roles
            .as_ref()
            .zip(log)
            .is_some_and(|([time, name], log)| *time == log.time_field && *name == log.type_field)
    }

    pub fn is_numbered(&self) -> bool {
        matches!(self.roles, Some([None, _])) && self.layout.framing != Framing::Facts
    }

    pub fn add(&mut self, trace: &Trace) -> Result<()> {
        let Some(log) = &trace.log else { return Ok(()) };
        let [time, name] = self.roles.clone().filter(|_| self.is_relied_on).unwrap_or([log.time_field.clone(), None]);
        let is_renamed = name.is_some() && log.type_field.is_some() && name != log.type_field;
        for (role, is_other, earlier, later) in
            [("time", time != log.time_field, &time, &log.time_field), ("type", is_renamed, &name, &log.type_field)]
        {
            if is_other {
                let [earlier, later] =
                    [earlier, later].map(|field| field.as_deref().map_or("position".into(), quoted_if_needed));
                let message =
                    format!("the first records take their {role} from `{earlier}`, and later ones from `{later}`");
                return Err(self
                    .contradiction(message, format!("say `read ({role}: {earlier})`, or `read ({role}: {later})`"))
                    .into());
            }
        }
        self.roles = Some([time, log.type_field.clone().or(name)]);
        log.cells.iter().try_for_each(|(field, cells)| self.add_cells(field, *cells))
    }

    fn add_cells(&mut self, field: &str, cells: Cells) -> Result<()> {
        let earlier =
            self.layout.statements[0].earlier.as_ref().and_then(|all| all.get(field).copied()).unwrap_or_default();
        let (all, name) = (earlier.or(cells), quoted_if_needed(field));
        let is_declared = self.layout.statements.iter().any(|options| options.text.iter().any(|own| own == field));
        if self.is_relied_on && !is_declared {
            if earlier.marks && earlier.marks_are_missing() != all.marks_are_missing() {
                let message = format!("later values of `{field}` show that a mark such as `NA` in it was misread");
                let hint = format!("say `read (none: NA)` if it means a missing value, and else `read (text: {name})`");
                return Err(self.contradiction(message, hint).into());
            }
            if earlier.fractions && !earlier.codes && all.codes {
                let message = format!(
                    "a later cell of `{field}` is a code such as `007`, and the first ones were read as numbers"
                );
                return Err(self.contradiction(message, format!("say `read (text: {name})`")).into());
            }
        }
        if all != earlier {
            for known in self.layout.statements.iter_mut().flat_map(|options| &mut options.earlier) {
                Arc::make_mut(known).insert(field.into(), all);
            }
        }
        Ok(())
    }

    /// Once the log has ended: fails if an option names a field that no record had.
    pub fn require_roles(&self) -> Result<()> {
        for options in &self.layout.statements {
            let is_seen = |field: &&String| {
                options.earlier.iter().flat_map(|all| all.keys()).any(|own| own.eq_ignore_ascii_case(field))
            };
            if let Some(field) = options
                .fields_with_roles()
                .find(|field| self.roles.is_some() && !is_seen(field) && *field != "position")
            {
                let fault = Diagnostic::new(
                    Code::Records,
                    format!("no record has the field `{field}`, which the `read` statement names"),
                );
                return Err(fault.in_file(&self.layout.name).into());
            }
        }
        Ok(())
    }
}
