//! `check`.

use super::args::{Check, CheckFormat};
use super::output;
use super::status::BAD_INPUT;
use crate::check::{Compiled, Settings};
use crate::error::{Code, Diagnostic, Error, Result, Severity, printable};
use crate::report::counted;
use crate::workflow::Escape;
use crate::{Simulator, Spec};
use serde::Serialize;
use std::path::Path;

/// What `--format json` prints.
#[derive(Debug, Default, Serialize)]
struct Findings {
    version: u32,
    /// Those without an error.
    files: Vec<File>,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
struct File {
    name: String,
    properties: Vec<String>,
}

pub(super) fn run(args: &Check) -> Result<u8> {
    let is_text = args.format == CheckFormat::Text;
    if args.plan && !is_text {
        return Err(Diagnostic::new(Code::Usage, "plans are printed only as text").into());
    }
    let mut all = Findings { version: 1, ..Findings::default() };
    for path in &args.files {
        match load(path, args) {
            Ok(spec) => {
                let (name, warnings) = (spec.sources.name(0).to_owned(), spec.warnings());
                if is_text {
                    print(&spec, &warnings, args.plan)?;
                }
                all.files.push(File { name, properties: spec.properties().map(Into::into).collect() });
                all.warnings.extend(warnings);
            }
            Err(Error(errors)) => {
                output::to_stderr(if is_text { &errors } else { &[] }, Severity::Error);
                all.errors.extend(errors);
            }
        }
    }
    if !is_text {
        output::verbatim_to_stdout(|out, _| {
            Escape::JSON.write(out, |out| writeln!(out, "{}", serde_json::to_string_pretty(&all)?))
        })?;
    }
    Ok(if all.errors.is_empty() { u8::from(!args.deny.is_empty() && !all.warnings.is_empty()) } else { BAD_INPUT })
}

fn load(path: &Path, args: &Check) -> Result<Spec> {
    const STDIN: &str = "<stdin>";
    let from_stdin = || crate::text::read_stdin().map_err(|cause| Error::io(STDIN, &cause));
    let spec = if path == Path::new("-") { Spec::parse_named(STDIN, &from_stdin()?) } else { Spec::load(path) };
    let spec = args.constants.apply(spec?)?;
    Error::unless_empty(spec.refusals())?;
    if spec.is_one_model() {
        Simulator::new(&spec)?;
    }
    Ok(spec)
}

fn print(spec: &Spec, warnings: &[Diagnostic], with_plans: bool) -> Result<()> {
    if with_plans && !spec.properties.is_empty() {
        print_plans(spec)?;
    }
    output::to_stderr(warnings, Severity::Warning);
    let counts = [counted(spec.properties.len() as u64, "property"), counted(warnings.len() as u64, "warning")];
    output::to_stdout(|out| writeln!(out, "{}: {}, no error", printable(spec.sources.name(0)), counts.join(", ")))
}

fn print_plans(spec: &Spec) -> Result<()> {
    let compiled = Compiled::new(spec, &Settings::default())?;
    output::to_stdout(|out| {
        for (name, lines) in compiled.plans(spec) {
            writeln!(out, "{}", printable(name))?;
            for line in lines {
                writeln!(out, "  {}", printable(&line))?;
            }
            writeln!(out)?;
        }
        Ok(())
    })
}
