//! `find` and `show`.

use super::args::{Find, Query, Show};
use super::options::given;
use super::{BAD_INPUT, output};
use crate::error::{Result, Severity, printable};
use crate::explain::{all_atoms, timeline, with_namesakes};
use crate::report::{ListFormat, write_contents, write_matches, write_timeline};
use crate::spec::Atom;
use crate::{Checker, Spec, Trace};
use std::path::{Path, PathBuf};

fn spec_from(path: Option<&Path>) -> Result<Spec> {
    path.map_or_else(|| Spec::parse(""), Spec::load)
}

impl Query {
    /// The traces, the spec and the query itself.
    pub(super) fn load(&self) -> Result<(Vec<PathBuf>, Spec, &str)> {
        let (query, files) = self.arguments.split_last().map_or(("", &[][..]), |(query, files)| (query, files));
        let is_spec = |file: &&Path| file.extension().is_some_and(|extension| extension == "ttl");
        let from = self.from.as_deref().or(files.last().map(Path::new).filter(is_spec));
        let traces = files.iter().map(PathBuf::from).filter(|file| Some(file.as_path()) != from);
        Ok((traces.collect(), self.constants.apply(spec_from(from)?)?, query))
    }
}

pub(super) fn find(args: &Find, threads: Option<usize>) -> Result<u8> {
    let (traces, spec, query) = args.query.load()?;
    let checker = given(
        given(Checker::new(&spec).complete(args.query.complete), args.query.budget, Checker::budget),
        threads,
        Checker::threads,
    );
    let matches = checker.find_in_inputs(query, args.limit, traces, &args.reading.reader(threads)?)?;
    output::report_to_stdout(args.format == ListFormat::Csv, |out, _| write_matches(&matches, args.format, out))?;
    output::to_stderr(&matches.warnings, Severity::Warning);
    output::to_stderr(&matches.errors, Severity::Error);
    Ok(if matches.errors.is_empty() { 0 } else { BAD_INPUT })
}

pub(super) fn show(args: &Show, threads: Option<usize>) -> Result<u8> {
    let spec = spec_from(args.from.as_deref())?;
    let patterns: Vec<Atom> = args.patterns.iter().map(|pattern| spec.atom(pattern)).collect::<Result<_>>()?;
    let traces = args.reading.reader(threads)?.for_spec(&spec).read(&args.trace)?;
    let show = |trace: &Trace, out: &mut dyn std::io::Write| {
        let chosen = if patterns.is_empty() { all_atoms(trace) } else { with_namesakes(&patterns, trace) };
        if patterns.is_empty() {
            write_contents(trace, out)?
        } else {
            writeln!(out, "{}", printable(trace.name()))?
        }
        write_timeline(trace, &timeline(trace, &chosen, args.limit), out)
    };
    output::to_stdout(|out| traces.iter().try_for_each(|trace| show(trace, out))).map(|()| 0)
}
