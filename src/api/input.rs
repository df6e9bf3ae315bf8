//! What traces are read from.

use crate::error::{Code, Diagnostic, Result};
use crate::read::{Frame, ReadContext, ReadOptions, RunName};
use crate::trace::Trace;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Something to check. A path, a [`Frame`] and a [`Trace`] each convert to one. So does the name that a report
/// gives one of the traces in a file, such as `log.jsonl#run=614`.
#[derive(Clone, Debug)]
pub struct Input(Source);

#[derive(Clone, Debug)]
enum Source {
    Path(PathBuf),
    Run(RunName),
    Memory { name: String, content: Arc<Vec<u8>>, form: Form },
    Frame(Box<Frame>),
    Frames { name: String, frames: Vec<Frame> },
    Trace(Box<Trace>),
}

/// What is known of some bytes, whatever a `read` statement says.
#[derive(Clone, Copy, Debug)]
enum Form {
    Unknown,
    Utf8,
    JsonLines,
}

impl Form {
    fn applied_to(self, options: &ReadOptions) -> ReadOptions {
        match self {
            Form::Unknown => options.clone(),
            Form::Utf8 => ReadOptions { encoding: None, ..options.clone() },
            Form::JsonLines => ReadOptions { format: Some("jsonl"), encoding: None, ..options.clone() },
        }
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Input {
        let path = path.as_ref();
        Input(RunName::of(path).map_or_else(|| Source::Path(path.into()), Source::Run))
    }
}

impl From<Frame> for Input {
    fn from(frame: Frame) -> Input {
        Input(Source::Frame(frame.into()))
    }
}

impl From<Trace> for Input {
    fn from(trace: Trace) -> Input {
        Input(Source::Trace(trace.into()))
    }
}

impl Input {
    /// Records as JSON Lines in memory. `name` stands in reports.
    pub fn json_lines(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Input {
        Input::memory(name.into(), text.into(), Form::JsonLines)
    }

    /// Frames that make one trace together, which reports call `name`. The name of each frame names its records, and
    /// picks its `read` statement.
    ///
    /// ```
    /// use tracecheck::{Checker, Frame, Input, Reader, Spec};
    ///
    /// let totals = Frame::new("totals").integers("step", [Some(1)]).integers("coins", [Some(5)]);
    /// let agent = Frame::new("agent").integers("step", [Some(1); 2]).integers("coins", [Some(2), Some(3)]);
    /// let spec = Spec::parse("property P: always totals(coins: sum(C for C where agent(coins: C)) + 0)")?;
    /// assert!(Checker::new(&spec).check_inputs([Input::frames("run", [totals, agent])], &Reader::new())?.passed());
    /// # Ok::<(), tracecheck::Error>(())
    /// ```
    pub fn frames(name: impl Into<String>, frames: impl IntoIterator<Item = Frame>) -> Input {
        Input(Source::Frames { name: name.into(), frames: frames.into_iter().collect() })
    }

    /// The content of a file.
    pub(super) fn bytes(name: String, content: Vec<u8>) -> Input {
        Input::memory(name, content, Form::Unknown)
    }

    pub(super) fn text(name: &str, text: &str) -> Input {
        Input::memory(name.into(), text.into(), Form::Utf8)
    }

    fn memory(name: String, content: Vec<u8>, form: Form) -> Input {
        Input(Source::Memory { name, content: Arc::new(content), form })
    }

    pub(super) fn path(&self) -> Option<&PathBuf> {
        if let Source::Path(path) = &self.0 { Some(path) } else { None }
    }

    pub(super) fn trace(&self) -> Option<&Trace> {
        if let Source::Trace(trace) = &self.0 { Some(trace) } else { None }
    }

    /// For one of the [`units`].
    pub(super) fn read(self, context: &ReadContext<'_>) -> Result<Vec<Trace>> {
        match self.0 {
            Source::Path(path) => context.read(&path),
            Source::Run(name) => Ok(vec![name.read(context)?]),
            Source::Memory { name, content, form } => {
                let statements: Vec<_> = context.statements.iter().map(|options| form.applied_to(options)).collect();
                let context = ReadContext { statements: &statements, ..*context };
                let traces = context.read_stream(&name, Box::new(content.as_slice()));
                // Facts need no other file.
                if !traces.as_ref().is_ok_and(|traces| traces.iter().all(|trace| trace.log.is_none())) {
                    require_one_file(&name, &statements)?;
                }
                traces
            }
            Source::Frame(frame) => {
                require_one_file(frame.name(), context.statements)?;
                context.read_frame(*frame)
            }
            Source::Frames { name, frames } => context.read_frames(&name, frames),
            Source::Trace(trace) => Ok(vec![*trace]),
        }
    }
}

/// Records in memory can stand for one file. They would be read once for each of several.
fn require_one_file(name: &str, statements: &[ReadOptions]) -> Result<()> {
    let files: Vec<_> = statements.iter().map(|options| options.file.as_ref().map(|file| &file.text)).collect();
    if files.iter().all(|file| *file == files[0]) {
        return Ok(());
    }
    let fault = Diagnostic::new(Code::Usage, "the `read` statements describe several files, and this log is in memory");
    Err(fault.in_file(name).hint("save it beside the others, and give its path").into())
}

/// What is read in one go, with the files of a folder in its place; and the files in folders that were passed over.
pub(super) fn units(
    inputs: impl IntoIterator<Item = Input>,
    context: &ReadContext<'_>,
) -> Result<(Vec<Input>, Vec<PathBuf>)> {
    let mut inputs = inputs.into_iter().peekable();
    let mut units = Vec::new();
    let mut others = Vec::new();
    while inputs.peek().is_some() {
        let paths = std::iter::from_fn(|| inputs.next_if(|input| input.path().is_some()));
        let paths: Vec<PathBuf> = paths.filter_map(|input| input.path().cloned()).collect();
        let (files, passed_over) = context.units(&paths)?;
        units.extend(files.into_iter().map(Input::from).chain(inputs.next()));
        others.extend(passed_over);
    }
    Ok((units, others))
}

/// Names that do not depend on where a machine keeps the files: their paths below the folder that they all share.
pub(super) fn portable_names(units: &[Input]) -> impl Iterator<Item = String> {
    let mut folders = units.iter().filter_map(|unit| unit.path()?.parent());
    let first = folders.next().unwrap_or(Path::new(""));
    let shared = folders.fold(first.iter().count(), |shared, folder| {
        first.iter().zip(folder).take(shared).take_while(|(a, b)| a == b).count()
    });
    units.iter().map(move |unit| match &unit.0 {
        Source::Path(path) => path.iter().skip(shared).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
        Source::Memory { name, .. } | Source::Frames { name, .. } => name.clone(),
        Source::Run(RunName { file, label }) => format!("{}#{label}", file.file_name().unwrap_or_default().display()),
        Source::Frame(frame) => frame.name().into(),
        Source::Trace(trace) => trace.name().into(),
    })
}
