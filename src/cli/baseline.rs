//! `--baseline` and `--update-baseline`.

use super::options::Reporting;
use super::output;
use crate::error::{Code, Diagnostic, Result};
use crate::report::counted;
use crate::{Baseline, Checker, Report};
use std::path::PathBuf;

impl Reporting {
    /// One that is to be written need not be there yet.
    pub fn load_baseline(&self) -> Result<Option<Baseline>> {
        let Some(path) = &self.gating.baseline else { return Ok(None) };
        match path.metadata() {
            Ok(file) if file.len() > 0 || !self.gating.update_baseline => Baseline::load(path).map(Some),
            _ if self.gating.update_baseline => Ok(Some(Baseline::default())),
            _ => {
                let fault = Diagnostic::new(Code::Io, "there is no such baseline").in_file(&path.display().to_string());
                Err(fault.hint("add `--update-baseline` to write it").into())
            }
        }
    }

    pub fn with_baseline<'s>(&self, checker: Checker<'s>) -> Result<Checker<'s>> {
        Ok(self.load_baseline()?.into_iter().fold(checker, Checker::baseline))
    }

    /// The baseline is an input unless it is updated, and then an output.
    pub fn baseline_paths(&self) -> [Option<&PathBuf>; 2] {
        [false, true]
            .map(|is_output| self.gating.baseline.as_ref().filter(|_| self.gating.update_baseline == is_output))
    }

    /// A shard leaves that to the merge.
    pub fn update_baseline(&self, report: &Report) -> Result<()> {
        let Some(path) =
            self.gating.baseline.as_ref().filter(|_| self.gating.update_baseline && report.shard().is_none())
        else {
            return Ok(());
        };
        let baseline = report.to_baseline()?;
        baseline.save(path)?;
        for summary in
            report.properties.iter().filter(|summary| summary.children.is_empty() && !report.is_over_all(summary))
        {
            if summary.failures.iter().any(|failure| !failure.known && failure.bindings.is_empty()) {
                output::note(&format!(
                    "note: an entry for `{}` has no bindings, so it accepts any violation; start the formula with `forall` to tell them apart",
                    summary.property
                ));
            }
        }
        let added =
            report.properties.iter().flat_map(|summary| &summary.failures).filter(|failure| !failure.known).count();
        let removed = report.baseline.as_ref().map_or(0, |unmatched| unmatched.gone.len());
        let all = counted(baseline.failures().len() as u64, "known failure");
        output::note(&format!("{} now has {all}: {added} added, {removed} removed", path.display()));
        Ok(())
    }
}
