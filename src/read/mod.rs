//! From files to traces: one module a format.
//!
//! A format of records fills a [`Harvest`], of which `assemble` makes traces. A format of facts makes its trace itself.

mod assemble;
mod cell;
mod columns;
mod compressed;
mod csv;
mod dates;
mod dialect;
mod digit_lines;
mod document;
mod fact_lines;
mod fact_parser;
mod faults;
mod fields;
mod files;
mod format;
mod frame;
mod grid;
mod input;
mod json;
mod json_lines;
mod lines;
mod monpoly;
mod node;
#[cfg(feature = "parquet")]
mod parquet;
mod plain_fact;
mod ranges;
mod recent;
mod sheet;
mod stamps;
mod stepped;
mod xml;

pub(crate) use files::{entries, files_read};
pub use frame::Frame;

use crate::error::{Diagnostic, Error, Result};
use crate::interrupt::Interrupt;
use crate::spec::{Layout, LogFormat};
use crate::text::Stream;
use crate::trace::Trace;
use document::Document;
use faults::Faults;
use input::Input;
use sheet::Harvest;
use std::collections::HashSet;
use std::path::Path;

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

/// How to read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job<'a> {
    /// At least one.
    pub layouts: &'a [Layout],
    pub fields: &'a Fields,
    pub threads: usize,
    pub interrupt: &'a Interrupt,
}

impl<'a> Job<'a> {
    fn wants(&self, field: &str) -> bool {
        self.fields.all || self.fields.named.contains(field)
    }

    /// Whether a property names the field, or it may be needed to order or to name the records.
    fn reads(&self, field: &str, layout: &Layout) -> bool {
        self.wants(field) || fields::has_role(field, layout)
    }

    /// Whether the field, or one inside it, may be read.
    pub fn may_read(&self, field: &str) -> bool {
        let is_inside = |inner: &String| inner.strip_prefix(field).is_some_and(|rest| rest.starts_with('.'));
        let in_layout = |layout: &Layout| {
            self.reads(field, layout) || layout.fields_with_roles().any(is_inside) || !layout.pairs.is_empty()
        };
        self.fields.named.iter().any(is_inside) || self.layouts.iter().any(in_layout)
    }

    pub fn read_frame(&self, frame: Frame) -> Result<Vec<Trace>> {
        let (name, mut harvest) = (frame.name().to_owned(), self.harvest());
        let [layout @ Layout { at: None, .. }] = self.layouts else { return Err(one_place(&name)) };
        frame::read(frame, layout, self, &mut harvest)?;
        harvest.note_other_case(self.fields);
        assemble::traces(&name, harvest)
    }

    fn harvest(&self) -> Harvest<'a> {
        Harvest { faults: Faults::new(self.layouts.iter().any(|layout| layout.skip_broken)), ..Harvest::default() }
    }

    /// The traces in one of the [`units`](Job::units). `-` is standard input.
    pub fn read(&self, unit: &Path) -> Result<Vec<Trace>> {
        let shown = |path: &Path| if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() };
        let (mut harvest, files) = (self.harvest(), files::of_unit(unit, self.layouts)?);
        for (path, layouts) in &files {
            let name = shown(path);
            let open = || std::fs::File::open(path).map_err(|cause| Error::io(&name, &cause));
            let stream: Stream<'_> =
                if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(open()?) };
            match self.file(&name, stream, layouts, &mut harvest)? {
                Some(_) if files.len() > 1 => {
                    return Err(Diagnostic::new("only logs of records can make one trace together")
                        .in_file(&name)
                        .into());
                }
                Some(traces) => return Ok(traces),
                None => {}
            }
        }
        assemble::traces(&shown(unit), harvest)
    }

    /// The traces in a stream that stands by itself.
    pub fn read_stream(&self, name: &str, stream: Stream<'_>) -> Result<Vec<Trace>> {
        let (mut harvest, layouts): (_, Vec<&Layout>) = (self.harvest(), self.layouts.iter().collect());
        self.file(name, stream, &layouts, &mut harvest)?.map_or_else(|| assemble::traces(name, harvest), Ok)
    }

    /// Gives the traces of a file of facts, and adds those of a file of records to the harvest.
    fn file(
        &self,
        name: &str,
        stream: Stream<'_>,
        layouts: &[&'a Layout],
        harvest: &mut Harvest<'a>,
    ) -> Result<Option<Vec<Trace>>> {
        let stream = Box::new(self.interrupt.guard(stream));
        let mut input = Input::new(name, stream, layouts.iter().find_map(|layout| layout.encoding.as_deref()))?;
        let refusal = |message: &str, hint: &str| Err(Diagnostic::new(message).in_file(name).hint(hint).into());
        let Some(format) = format::recognise(name, input.head()?, layouts[0]) else {
            return refusal(
                "this is not a text file, nor of a format that can be read",
                "save a spreadsheet as CSV, and unpack an archive",
            );
        };
        let is_flat = layouts.len() == 1 && layouts[0].at.is_none();
        match format {
            LogFormat::Stepped => return Ok(Some(vec![stepped::read(input, self.threads, harvest.faults.skipping)?])),
            LogFormat::MonPoly => return Ok(Some(vec![monpoly::read(input, harvest.faults.skipping)?])),
            LogFormat::Ranges => return ranges::read(input, harvest.faults.skipping).map(Some),
            LogFormat::FactLines => return Ok(Some(vec![fact_lines::read(input, harvest.faults.skipping)?])),
            LogFormat::Text => lines::read(input, layouts, self, harvest)?,
            LogFormat::JsonLines if is_flat => json_lines::read(input, layouts[0], self, harvest)?,
            LogFormat::JsonLines | LogFormat::Json | LogFormat::Xml => {
                self.document(input, format == LogFormat::Xml, layouts, harvest)?
            }
            _ if !is_flat => return Err(one_place(name)),
            LogFormat::Csv => csv::read(input, layouts[0], self, harvest)?,
            #[cfg(feature = "parquet")]
            LogFormat::Parquet => parquet::read(input, layouts[0], self, harvest)?,
            #[cfg(not(feature = "parquet"))]
            LogFormat::Parquet => {
                return refusal("this tracecheck was built without Parquet", "install it with `--features parquet`");
            }
        }
        harvest.note_other_case(self.fields);
        Ok(None)
    }

    fn document(
        &self,
        input: Input<'_>,
        is_xml: bool,
        layouts: &[&'a Layout],
        harvest: &mut Harvest<'a>,
    ) -> Result<()> {
        let (file, chunk) = (&input.name.clone(), input.whole()?);
        let text = chunk.text(&mut harvest.faults);
        let text = &*if is_xml { text.as_ref().into() } else { json::without_nan(&text) };
        let (tops, is_xes) = if is_xml {
            xml::parse(text).map(|(top, is_xes)| (vec![top], is_xes)).map_err(|fault| fault.located(file, text, 1))?
        } else {
            match json::parse(text) {
                // Only a last value that was cut off can be passed over: after any other fault, more might follow.
                (tops, Some(fault)) if fault.cut_off && !tops.is_empty() => {
                    harvest.faults.push(|| fault.located(file, text, 1));
                    (tops, false)
                }
                (_, Some(fault)) => return Err(fault.located(file, text, 1).into()),
                (tops, None) => (tops, false),
            }
        };
        let tops =
            if is_xml || layouts.iter().any(|layout| layout.at.is_some()) { tops } else { columns::as_rows(tops) };
        let document = Document { file, text, tops, is_xml, is_xes };
        layouts.iter().try_for_each(|layout| document.read(layout, self, harvest))
    }
}

fn one_place(table: &str) -> Error {
    let fault = Diagnostic::new("a table has its records in one place").in_file(table);
    fault.hint("give it one `read` statement, without `at`; name other files with `file`").into()
}
