//! The formats of a report that is a flat list of items: relations, mutants, changes or values.

use super::findings::Finding;
use super::junit::Case;
use super::table::Table;
use super::{Format, github, job_summary, json, junit, page, sarif};
use crate::error::{Code, Diagnostic, Result};
use crate::workflow::Escape;
use serde::Serialize;
use std::io::{self, Write};
use std::path::Path;

pub(crate) trait Listing: Serialize {
    /// What the items are, in lower case.
    const ITEMS: &str;

    /// The text report, without its totals.
    fn lines(&self) -> Vec<String>;
    fn totals(&self) -> String;
    fn findings(&self) -> Vec<Finding<'_>>;
    fn cases(&self) -> Vec<Case>;
    /// The data of the HTML report.
    fn page(&self) -> serde_json::Value;

    /// Whether it has `figures`.
    const HAS_CSV: bool = false;

    /// The items, for a spreadsheet.
    fn figures(&self) -> Table {
        Table { header: Vec::new(), rows: Vec::new() }
    }

    /// By default the text report as an indented block, in which users' text stays text.
    fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "## {}{}\n", Self::ITEMS[..1].to_uppercase(), &Self::ITEMS[1..])?;
        self.write_text("    ", out)
    }

    fn write_text(&self, indent: &str, out: &mut dyn Write) -> io::Result<()> {
        let mut lines = self.lines().into_iter().chain([String::new(), self.totals()]);
        lines.try_for_each(|line| writeln!(out, "{}", format!("{indent}{line}").trim_end()))
    }

    fn allow_format(format: Format) -> Result<()> {
        if format == Format::Csv && !Self::HAS_CSV {
            let fault = Diagnostic::new(Code::Usage, format!("there is no CSV report of {}", Self::ITEMS));
            return Err(fault.hint("scripts can read `--format json`").into());
        }
        Ok(())
    }

    fn write_as(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        Self::allow_format(format).map_err(io::Error::other)?;
        match format {
            Format::Text => Escape::LOOKALIKE.write(out, |out| self.write_text("", out)),
            Format::Markdown => Escape::LOOKALIKE.write(out, |out| self.write_markdown(out)),
            Format::Csv => self.figures().write_csv(out),
            Format::Json => Escape::JSON.write(out, |out| json::write(self, out)),
            Format::Junit => {
                Escape::XML.write(out, |out| junit::write_suites(&[(Self::ITEMS, self.cases())].into(), &[], out))
            }
            Format::Sarif => Escape::JSON.write(out, |out| sarif::write_findings(self.findings(), out)),
            Format::Github => {
                github::write_findings(self.findings(), out)?;
                writeln!(out, "{}", self.totals())
            }
            Format::Html => Escape::JSON.write(out, |out| page::write(&self.page(), out)),
        }
    }

    fn save_as(&self, format: Format, path: &Path) -> Result<()> {
        Self::allow_format(format)?;
        job_summary::save(format == Format::Markdown, path, |out| self.write_as(format, out))
    }
}
