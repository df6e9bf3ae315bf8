//! Delivers the report of `prove`, `mutate`, `compare` or `coverage`.

use super::options::Formats;
use super::output;
use crate::error::Result;
use crate::report::Listing;
use std::path::PathBuf;

impl Formats {
    /// Refuses, before the work, a format that the report does not have.
    pub fn allow<L: Listing>(&self) -> Result<()> {
        self.report.iter().map(|(format, _)| *format).chain([self.format]).try_for_each(L::allow_format)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.report.iter().map(|(_, path)| path)
    }

    pub fn deliver(&self, listing: &impl Listing) -> Result<()> {
        self.report.iter().try_for_each(|(format, path)| listing.save_as(*format, path))?;
        output::report_to_stdout(self.format == crate::Format::Csv, |out, _| listing.write_as(self.format, out))
    }
}
