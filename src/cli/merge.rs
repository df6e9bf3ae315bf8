//! `merge`.

use super::args::Merge;
use super::options::{Denied, Formats};
use crate::check::{Options, Report, merge};
use crate::error::{Code, Diagnostic, Result};
use crate::mutate::{self, MutationReport};
use crate::read::files_below;
use crate::report::lists_mutants;
use crate::spec::Spec;
use std::path::{Path, PathBuf};

pub(super) fn run(args: &Merge) -> Result<u8> {
    let mut files = Vec::new();
    for path in &args.shards {
        files.extend(reports_in(path)?);
    }
    args.reporting.guard_inputs(&[&Spec::parse("")?], &files)?;
    if files.first().is_some_and(|file| lists_mutants(file)) {
        return merge_mutants(&files, args);
    }
    let load = |file: &PathBuf| Ok((file.display().to_string(), Report::load(file)?));
    let shards: Vec<(String, Report)> = files.iter().map(load).collect::<Result<_>>()?;
    let adjust = |settings: &mut Options| {
        settings.brief |= args.reporting.is_brief();
        settings.deny_vacuous |= args.reporting.denies(Denied::Vacuous);
        settings.deny_warnings |= args.reporting.denies(Denied::Warnings);
    };
    super::verify::deliver(&merge(shards.into_iter(), adjust)?, &args.reporting)
}

fn merge_mutants(files: &[PathBuf], args: &Merge) -> Result<u8> {
    if args.reporting.denies(Denied::Vacuous) || args.reporting.denies(Denied::Warnings) {
        let fault = Diagnostic::new(Code::Usage, "`--deny` is for the shards of `verify`, and these are of `mutate`");
        return Err(fault.into());
    }
    let formats = Formats { format: args.reporting.format, report: args.reporting.report.clone() };
    formats.allow::<MutationReport>()?;
    let load = |file: &PathBuf| Ok((file.display().to_string(), MutationReport::load(file)?));
    let report = mutate::merge(files.iter().map(load).collect::<Result<Vec<_>>>()?.into_iter())?;
    formats.deliver(&report).map(|()| u8::from(!report.passed()))
}

/// A file itself, or the `.json` files in a folder and those below it.
fn reports_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = files_below(path)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    Ok(files)
}
