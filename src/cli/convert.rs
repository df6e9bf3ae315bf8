//! `convert`.

use super::args::Convert;
use super::batch::Batch;
use super::guard::Inputs;
use super::options::Reading;
use super::output;
use super::status::BAD_INPUT;
use crate::check::fingerprint;
use crate::error::{Code, Diagnostic, Result, Severity};
use crate::leadsto::Language;
use crate::workflow::Escape;
use crate::write::{self, TraceFormat};
use crate::{Spec, Trace};
use std::io::Write;
use std::path::Path;

pub(super) fn run(args: &Convert, threads: Option<usize>) -> Result<u8> {
    let target = args.output.as_deref().or(args.target.as_deref()).filter(|path| *path != Path::new("-"));
    let source = args.input.display().to_string();
    if Language::of_file(&source).is_some() {
        return convert_spec(args, target);
    }
    let spec = args.constants.apply(args.from.as_ref().map_or_else(|| Spec::parse(""), Spec::load)?)?;
    let traces = args.reading.reader(threads)?.for_spec(&spec).read(&args.input)?;
    let format = output::trace_format(target, args.format)?;
    let keeps_clock = |trace: &&Trace| trace.clock.is_stepped() || trace.is_plain_log() && format == TraceFormat::Jsonl;
    let changed = traces.iter().filter(|trace| !keeps_clock(trace)).map(|trace| {
        let warning = Diagnostic::new(
            Code::Conversion,
            "the converted trace has one point at every step, which this log has not",
        )
        .in_file(trace.name());
        warning.hint("`next`, `previous` and `always` may give other verdicts on it")
    });
    let has_ties = |trace: &&Trace| {
        let is_tied = |point: u64| trace.clock.stamp(point - 1) == trace.clock.stamp(point);
        keeps_clock(trace) && !trace.clock.is_stepped() && (1..trace.points()).any(is_tied)
    };
    let merged = traces.iter().find(has_ties).map(|trace| {
        let warning = Diagnostic::new(Code::Conversion, "the converted log does not say that each record is a point");
        warning.in_file(trace.name()).hint("read it with `--each-record` too")
    });
    let skipped = traces.iter().take(1).filter_map(Trace::skipped_lines);
    let renamed = traces.iter().find(|trace| trace.label.is_some() && format != TraceFormat::Tr).map(|trace| {
        let warning =
            Diagnostic::new(Code::Conversion, "only a `.tr` file keeps the names of its traces").in_file(trace.name());
        warning.hint("properties will know the converted ones as `trace1`, `trace2` and so on")
    });
    output::to_stderr(
        &skipped.chain(changed.take(1)).chain(merged).chain(renamed).collect::<Vec<_>>(),
        Severity::Warning,
    );
    let inputs = Inputs { specs: &[&spec], traces: std::slice::from_ref(&args.input) };
    save_traces(&traces, format, target, &inputs).map(|()| 0)
}

/// Several traces go into one `.tr` file, or else into a file each.
pub(super) fn save_traces(
    traces: &[Trace],
    format: TraceFormat,
    target: Option<&Path>,
    inputs: &Inputs<'_>,
) -> Result<()> {
    let is_one_file = traces.len() == 1 || format == TraceFormat::Tr;
    match target {
        Some(path) if is_one_file => inputs.guard([path]).and_then(|()| format.save(traces, path)),
        None if is_one_file => output::verbatim_to_stdout(|out, _| format.print(traces, out)),
        None => Err(Diagnostic::new(Code::Usage, "several traces need a place for their files")
            .hint("add `-o FOLDER`, or `-o FILE.tr` for one file")
            .into()),
        Some(path) => {
            let source = fingerprint(traces.iter().map(Trace::name));
            let batch = Batch::new(path, "run", 1..traces.len() as u64 + 1, format, source, inputs)?;
            traces.iter().zip(1..).try_for_each(|(trace, number)| batch.save(number, &format.text(trace)))?;
            batch.finish()
        }
    }
}

/// A property that cannot be translated is an error, and stands in the output as a comment.
fn convert_spec(args: &Convert, target: Option<&Path>) -> Result<u8> {
    if args.format.is_some() || args.from.is_some() || args.reading != Reading::default() {
        return Err(
            Diagnostic::new(Code::Usage, "the options for traces do not apply to a model or to properties").into()
        );
    }
    let spec = args.constants.apply(Spec::load(&args.input)?)?;
    spec.one_run()?;
    let refusals = spec.refusals();
    let write =
        |out: &mut dyn Write| Escape::TERM.write(out, |out| spec.as_ttl().try_for_each(|line| writeln!(out, "{line}")));
    match target {
        Some(path) => {
            Inputs { specs: &[&spec], traces: &[] }.guard([path])?;
            write::write_file(path, write)?;
        }
        None => output::verbatim_to_stdout(|out, _| write(out))?,
    }
    output::to_stderr(&spec.sources.diagnostics(spec.foreign.warnings.clone()), Severity::Warning);
    output::to_stderr(&refusals, Severity::Error);
    Ok(if refusals.is_empty() { 0 } else { BAD_INPUT })
}
