//! From files to traces: one module a format.

mod assemble;
mod cell;
mod csv;
mod dates;
mod fields;
mod files;
mod format;
mod input;
mod json;
mod json_lines;
mod monpoly;
mod node;
mod sheet;
mod stamps;
mod stepped;

pub(crate) use files::expand;

use crate::error::{Error, Result};
use crate::spec::Layout;
use crate::trace::Trace;
use format::Format;
use input::Input;
use sheet::Harvest;
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

/// How to read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job<'a> {
    pub layout: &'a Layout,
    /// The fields to read, if not all.
    pub fields: Option<&'a HashSet<String>>,
    pub threads: usize,
}

impl Job<'_> {
    fn wants(&self, field: &str) -> bool {
        self.fields.is_none_or(|fields| fields.contains(field))
    }

    /// The traces in a file. `-` is standard input.
    pub fn file(&self, path: &Path) -> Result<Vec<Trace>> {
        let name = path.display().to_string();
        if name == "-" {
            return self.stream("<stdin>", std::io::stdin());
        }
        self.stream(&name, std::fs::File::open(path).map_err(|cause| Error::io(&name, &cause))?)
    }

    pub fn stream(&self, name: &str, reader: impl Read + Send) -> Result<Vec<Trace>> {
        let (mut input, mut harvest) = (Input::new(name, reader)?, Harvest::default());
        match Format::of_name(name).map_or_else(|| input.head().map(Format::of_content), Ok)? {
            Format::Stepped => return Ok(vec![stepped::read(input, self.threads)?]),
            Format::MonPoly => return Ok(vec![monpoly::read(input)?]),
            Format::Csv => csv::read(input, self.layout, self, &mut harvest)?,
            Format::JsonLines => json_lines::read(input, self.layout, self, &mut harvest)?,
        }
        assemble::traces(name, harvest)
    }
}
