//! `merge`.

use super::args::Merge;
use super::options::{Denied, Formats, Reporting};
use crate::check::{Coverage, Options, Report, merge};
use crate::error::{Code, Diagnostic, Result};
use crate::mutate::{self, MutationReport};
use crate::read::files_below;
use crate::report::Stored;
use crate::spec::Spec;
use std::path::{Path, PathBuf};

pub(super) fn run(args: &Merge) -> Result<u8> {
    let mut files = Vec::new();
    for path in &args.shards {
        files.extend(reports_in(path)?);
    }
    args.reporting.guard_inputs(&[&Spec::parse("")?], &files)?;
    let stored = files.first().map_or(Stored::Check, |file| Stored::of(file));
    if stored != Stored::Check {
        return merge_listings(&files, stored, &args.reporting);
    }
    let shards = load_all(&files, |file| Report::load(file))?;
    require_baseline(shards.as_slice(), &args.reporting)?;
    let adjust = |settings: &mut Options| {
        settings.brief |= args.reporting.is_brief();
        settings.deny_vacuous |= args.reporting.denies(Denied::Vacuous);
        settings.deny_warnings |= args.reporting.denies(Denied::Warnings);
    };
    super::verify::deliver(&merge(shards, &adjust)?, &args.reporting)
}

/// Only a shard that had the baseline has told its violations apart by it.
fn require_baseline(shards: &[(String, Report)], reporting: &Reporting) -> Result<()> {
    let Some(baseline) = reporting.load_baseline()? else { return Ok(()) };
    let lacks =
        |report: &Report| report.shard_state.as_ref().is_some_and(|state| state.baseline.as_ref() != Some(&baseline));
    let Some((name, _)) = shards.iter().find(|(_, report)| lacks(report)) else { return Ok(()) };
    let fault = Diagnostic::new(Code::Shard, "this shard was not checked with that baseline").in_file(name);
    Err(fault
        .hint("give each shard the same `--baseline`, and `--update-baseline` too if the file is not there yet")
        .into())
}

fn merge_listings(files: &[PathBuf], stored: Stored, reporting: &Reporting) -> Result<u8> {
    if !reporting.gating.deny.is_empty() || reporting.gating.baseline.is_some() {
        let command = if stored == Stored::Mutants { "mutate" } else { "coverage" };
        let message = format!("`--deny` and `--baseline` are for the shards of `verify`, and these are of `{command}`");
        return Err(Diagnostic::new(Code::Usage, message).into());
    }
    let formats = Formats { format: reporting.format, report: reporting.gating.report.clone() };
    if stored == Stored::Coverage {
        formats.allow::<Coverage>()?;
        return super::coverage::deliver(
            &Coverage::merge_named(load_all(files, |file| Coverage::load(file))?)?,
            &formats,
        );
    }
    formats.allow::<MutationReport>()?;
    let report = mutate::merge(load_all(files, |file| MutationReport::load(file))?)?;
    formats.deliver(&report).map(|()| u8::from(!report.passed()))
}

/// Each with the name of its file.
pub(super) fn load_all<T>(
    files: &[PathBuf],
    load: impl Fn(&Path) -> Result<T>,
) -> Result<std::vec::IntoIter<(String, T)>> {
    let named = files.iter().map(|file| Ok((file.display().to_string(), load(file)?)));
    named.collect::<Result<Vec<_>>>().map(Vec::into_iter)
}

/// A file itself, or the `.json` files in a folder and those below it.
pub(super) fn reports_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = files_below(path)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    Ok(files)
}
