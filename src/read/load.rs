//! Reads the files, the stream or the frame that some traces are in.

use super::context::ReadContext;
use super::files::files_of_unit;
use super::format::{Reader, recognise};
use super::frame::{self, Frame};
use super::options::ReadOptions;
use super::records::{RawLog, assemble};
use super::source::Input;
use crate::error::{Code, Diagnostic, Error, Result};
use crate::text::Stream;
use crate::trace::Trace;
use std::fs::File;
use std::path::Path;

impl<'a> ReadContext<'a> {
    /// The traces in one of the [`units`](Self::units). `-` is standard input.
    pub fn read(&self, unit: &Path) -> Result<Vec<Trace>> {
        let mut log = RawLog::new(self.new_faults());
        let files = files_of_unit(unit, self.statements)?;
        for (path, statements) in &files {
            let name = shown(path);
            let earlier = log.tables.len();
            let Some(traces) = self.read_file(self.open(path, statements)?, statements, &mut log)? else {
                log.add_path_fields(earlier, path, self)?;
                continue;
            };
            if files.len() > 1 {
                return Err(Diagnostic::new(Code::Format, "only logs of records can make one trace together")
                    .in_file(&name)
                    .into());
            }
            return Ok(traces);
        }
        self.assemble(&shown(unit), log)
    }

    /// The traces in a stream that stands by itself.
    pub fn read_stream(&self, name: &str, stream: Stream<'_>) -> Result<Vec<Trace>> {
        self.read_input(self.input(name, stream, &self.statements.iter().collect::<Vec<_>>())?)
    }

    pub(super) fn read_input(&self, input: Input<'_>) -> Result<Vec<Trace>> {
        let (name, mut log) = (input.name.clone(), RawLog::new(self.new_faults()));
        let statements: Vec<&ReadOptions> = self.statements.iter().collect();
        match self.read_file(input, &statements, &mut log)? {
            Some(traces) => Ok(traces),
            None => self.assemble(&name, log),
        }
    }

    pub fn read_frame(&self, frame: Frame) -> Result<Vec<Trace>> {
        let name = frame.name().to_owned();
        let mut log = RawLog::new(self.new_faults());
        let statements: Vec<&ReadOptions> = self.statements.iter().collect();
        frame::read(frame, only_statement(&statements, &name)?, self, &mut log)?;
        self.assemble(&name, log)
    }

    /// The traces that some frames make together. Each gives its records its name, and follows the statement of that
    /// name, or else the one without any, or else the flags.
    pub fn read_frames(&self, name: &str, frames: Vec<Frame>) -> Result<Vec<Trace>> {
        let names: Vec<&str> = frames.iter().map(Frame::name).collect();
        let fault = |message: String| {
            let hint = format!("the frames are: {}", names.join(", "));
            Error::from(Diagnostic::new(Code::ReadOption, message).in_file(name).hint(hint))
        };
        if let Some(unused) =
            self.statements.iter().flat_map(|options| &options.name).find(|own| !names.contains(&own.as_str()))
        {
            return Err(fault(format!("a `read` statement is about `{unused}`, and no frame has that name")));
        }
        let statement = |frame: &&str| {
            let named = |name: Option<&str>| {
                self.statements.iter().filter(|options| options.name.as_deref() == name).collect::<Vec<_>>()
            };
            let found = [named(Some(frame)), named(None), vec![self.flags]].into_iter().find(|found| !found.is_empty());
            let options = only_statement(&found.unwrap_or_default(), frame)?;
            Ok(ReadOptions { name: Some((*frame).into()), ..options.clone() })
        };
        let statements: Vec<ReadOptions> = names.iter().map(statement).collect::<Result<_>>()?;
        let context = ReadContext { statements: &statements, ..*self };
        let mut log = RawLog::new(context.new_faults());
        for (frame, options) in frames.into_iter().zip(&statements) {
            frame::read(frame, options, &context, &mut log)?;
        }
        self.assemble(name, log)
    }

    fn assemble(&self, name: &str, mut log: RawLog<'_>) -> Result<Vec<Trace>> {
        log.note_other_case(self.fields);
        assemble(name, log)
    }

    fn input<'s>(&self, name: &str, stream: Stream<'s>, statements: &[&ReadOptions]) -> Result<Input<'s>> {
        let encoding = statements.iter().find_map(|options| options.encoding.as_deref());
        Input::new(name, Box::new(self.interrupt.guard(stream)), encoding)
    }

    fn open(&self, path: &Path, statements: &[&ReadOptions]) -> Result<Input<'static>> {
        let name = shown(path);
        if is_stdin(path) {
            return self.input(&name, Box::new(std::io::stdin()), statements);
        }
        let file = File::open(path).map_err(|cause| Error::io(&name, &cause))?;
        let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let mut input = self.input(&name, Box::new(file), statements)?;
        input.regular_file = is_regular.then(|| path.into());
        Ok(input)
    }

    /// Gives the traces of a file of facts. The records of any other file are added to `log`.
    fn read_file(
        &self,
        mut input: Input<'_>,
        statements: &[&'a ReadOptions],
        log: &mut RawLog<'a>,
    ) -> Result<Option<Vec<Trace>>> {
        let name = &input.name.clone();
        let Some(format) = recognise(name, input.head()?, statements[0]) else {
            let fault = Diagnostic::new(Code::Format, "this is not a text file, nor of a format that can be read")
                .in_file(name);
            return Err(fault.hint("save a spreadsheet as CSV, and unpack an archive").into());
        };
        let is_of_records = !matches!(format.reader, Reader::Facts(_));
        if is_of_records && !format.is_database() && statements.iter().any(|options| options.table.is_some()) {
            let fault = Diagnostic::new(Code::ReadOption, "`table` names a table, and this file is no SQLite database");
            return Err(fault.in_file(name).into());
        }
        match format.reader {
            Reader::Facts(read) => {
                let traces = read(input, self)?;
                traces.iter().try_for_each(|trace| require_step(trace, statements))?;
                return Ok(Some(traces));
            }
            Reader::Table(read) => read(input, only_statement(statements, name)?, self, log)?,
            Reader::Places(read) => read(input, statements, self, log)?,
        }
        Ok(None)
    }
}

/// A file decompressed, and in UTF-8 if it has a byte order mark.
pub(crate) fn decoded_file(path: &Path) -> Result<impl std::io::Read + use<>> {
    let name = shown(path);
    let file = File::open(path).map_err(|cause| Error::io(&name, &cause))?;
    Ok(Input::new(&name, Box::new(file), None)?.into_reader())
}

/// A file of facts has its own clock. It may be a converted log, so a step that it has anyway is no fault.
fn require_step(trace: &Trace, statements: &[&ReadOptions]) -> Result<()> {
    let mut steps = statements.iter().filter_map(|options| options.step);
    if steps.all(|step| trace.clock.is_stepped() && step.length == trace.clock.step()) {
        return Ok(());
    }
    let message = "`step` is for records, and these facts have another clock of their own";
    Err(Diagnostic::new(Code::ReadOption, message).in_file(trace.name()).into())
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

fn shown(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

fn only_statement<'a>(statements: &[&'a ReadOptions], table: &str) -> Result<&'a ReadOptions> {
    if let [options @ ReadOptions { at: None, .. }] = statements {
        return Ok(options);
    }
    let fault = Diagnostic::new(Code::ReadOption, "a table has its records in one place").in_file(table);
    Err(fault.hint("give it one `read` statement, without `at`; name other files with `file`").into())
}
