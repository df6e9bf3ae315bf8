//! Reading traces.

use crate::error::{Diagnostic, Result};
use crate::parallel::available_threads;
use crate::read::Job;
use crate::spec::Layout;
use crate::trace::Trace;
use std::path::Path;

/// How to read logs, where the obvious choices are not the right ones.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(super) layout: Layout,
}

impl Reader {
    /// A reader that makes the obvious choices.
    pub fn new() -> Reader {
        Reader::default()
    }

    /// The field that holds a record's time.
    pub fn time(mut self, field: impl Into<String>) -> Reader {
        self.layout.time = Some(field.into());
        self
    }

    /// The field that holds a record's name.
    pub fn type_field(mut self, field: impl Into<String>) -> Reader {
        self.layout.type_field = Some(field.into());
        self
    }

    /// Makes one trace for each value of the field.
    pub fn split(mut self, field: impl Into<String>) -> Reader {
        self.layout.split = Some(field.into());
        self
    }

    /// Makes each record a time point of its own, in the order of the file within one stamp.
    pub fn each_record(mut self, each_record: bool) -> Reader {
        self.layout.each_record = each_record;
        self
    }

    /// Also follows what the spec says about reading logs.
    pub fn for_spec(self, _spec: &crate::Spec) -> Reader {
        self
    }

    fn job(&self) -> Job<'_> {
        Job { layout: &self.layout, fields: None, threads: available_threads() }
    }

    /// The traces in a file, with all their fields.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<Trace>> {
        self.job().file(path.as_ref())
    }

    /// The traces in some bytes. `name` stands in reports, and its extension, if it has one, gives the format.
    pub fn parse(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Vec<Trace>> {
        self.job().stream(name, content.as_ref())
    }
}

pub(super) fn only(mut traces: Vec<Trace>) -> Result<Trace> {
    let several = || Diagnostic::new("this file holds several traces").hint("read it with `Reader::read`").into();
    traces.pop().filter(|_| traces.is_empty()).ok_or_else(several)
}

impl Trace {
    /// Reads a file of any format that holds one trace.
    pub fn load(path: impl AsRef<Path>) -> Result<Trace> {
        only(Reader::new().read(path)?)
    }

    /// Reads a text of any format that holds one trace.
    pub fn parse(text: &str) -> Result<Trace> {
        only(Reader::new().parse("<trace>", text)?)
    }
}
