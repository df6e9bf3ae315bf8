//! `coverage`.

use super::args::Cover;
use super::guard::Inputs;
use super::options::{Formats, given};
use super::output::{self, Progress};
use super::status::BAD_INPUT;
use super::values::items;
use crate::error::{Error, Result, Severity};
use crate::{Checker, Coverage, Expected, Spec};
use std::path::PathBuf;

pub(super) fn run(args: &Cover, threads: Option<usize>) -> Result<u8> {
    args.formats.allow::<Coverage>()?;
    let (traces, spec, pattern) = args.query.load()?;
    Inputs { specs: &[&spec], traces: &traces }.guard(args.formats.paths())?;
    let lists: Vec<PathBuf> =
        args.expect.iter().filter_map(|text| Some(for_variable(text).1.strip_prefix('@')?.into())).collect();
    Inputs { specs: &[&Spec::parse("")?], traces: &lists }.guard(args.formats.paths())?;
    let expected = args.expect.iter().try_fold(Expected::new(), |expected, text| expect(expected, text, &spec))?;
    let expected = given(expected, args.min_coverage, Expected::at_least);
    let progress = Progress::new("files");
    let report_progress = |done: u64, total: u64| progress.show(done, total);
    let mut checker = Checker::new(&spec).complete(args.query.complete).progress(&report_progress);
    checker = given(checker, args.query.budget, Checker::budget);
    checker = given(given(checker, args.shard, Checker::shard), threads, Checker::threads);
    let coverage = checker.coverage(pattern, &expected, traces, &args.reading.reader(threads)?)?;
    drop(progress);
    deliver(&coverage, &args.formats)
}

pub(super) fn deliver(coverage: &Coverage, formats: &Formats) -> Result<u8> {
    formats.deliver(coverage)?;
    output::to_stderr(&coverage.errors, Severity::Error);
    Ok(if coverage.errors.is_empty() { u8::from(!coverage.passed()) } else { BAD_INPUT })
}

/// Splits `K=a,b` after the variable, if there is one.
fn for_variable(text: &str) -> (Option<&str>, &str) {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    text.split_once('=').filter(|(name, _)| is_name(name)).map_or((None, text), |(name, values)| (Some(name), values))
}

fn expect(expected: Expected, text: &str, spec: &Spec) -> Result<Expected> {
    let (variable, values) = for_variable(text);
    if let Some(file) = values.strip_prefix('@') {
        let lines = crate::text::read_text(file.as_ref(), u64::MAX).map_err(|cause| Error::io(file, &cause))?;
        return Ok(expected.values(variable, lines.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())));
    }
    if spec.has_sort(values) {
        return Ok(expected.sort(variable, values));
    }
    let unquoted = items(values)
        .into_iter()
        .map(|item| item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(item));
    Ok(expected.values(variable, unquoted))
}
