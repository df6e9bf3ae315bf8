//! The report on the values that a pattern takes.

use super::findings::{ERROR_RULE, Finding, Level, WARNING_RULE, of_diagnostic};
use super::junit::{Case, Problem};
use super::listing::Listing;
use super::page::{self, Sheet};
use super::table::{Table, plain_markdown};
use super::words::counted;
use super::{Format, json};
use crate::check::{Bindings, Coverage, CoveredValue, Shown, Verdict};
use crate::error::{Diagnostic, Result, Severity, printable};
use serde_json::Value;
use std::io::{self, Write};
use std::path::Path;

impl Coverage {
    /// Writes it in a format of reports.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_as(format, out)
    }

    /// Writes it to a file, as [`Report::save`](crate::Report::save) does.
    pub fn save(&self, format: Format, path: impl AsRef<Path>) -> Result<()> {
        self.save_as(format, path.as_ref())
    }

    /// Reads its JSON, or that of a shard.
    pub fn load(path: impl AsRef<Path>) -> Result<Coverage> {
        json::load(path.as_ref(), Coverage::VERSION)
    }

    fn cells(&self, bindings: &Bindings) -> impl Iterator<Item = Shown> {
        self.variables.iter().map(|name| bindings.get(name).cloned().unwrap_or(Shown::text(String::new())))
    }

    fn table(&self, header: &[&str], figures: impl Fn(&CoveredValue) -> Vec<String>, of_missing: &[&str]) -> Table {
        let row = |bindings: &Bindings, figures: Vec<String>| {
            self.cells(bindings).chain(figures.into_iter().map(Shown::text)).collect()
        };
        let reached = self.values.iter().map(|value| row(&value.bindings, figures(value)));
        let missing =
            self.missing.iter().map(|bindings| row(bindings, of_missing.iter().map(|&cell| cell.into()).collect()));
        let header = self.variables.iter().cloned().chain(header.iter().map(|&name| name.into())).collect();
        Table { header, rows: reached.chain(missing).collect() }
    }

    fn overview(&self) -> Table {
        let figures = |value: &CoveredValue| {
            let share = super::words::percent(value.traces as f64 / self.trace_count as f64);
            let note = if value.unexpected { "not expected" } else { "" };
            vec![value.traces.to_string(), share, value.occurrences.to_string(), note.into()]
        };
        self.table(&["Traces", "Share", "Occurrences", ""], figures, &["0", "0.0%", "0", "never reached"])
    }

    fn never_reached(&self) -> String {
        let names: Vec<String> =
            self.missing.iter().take(200).map(|own| printable(&format!("Never reached: {}", own.listed()))).collect();
        names.join("\n")
    }
}

/// The text report.
impl std::fmt::Display for Coverage {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        super::display(out, |bytes| self.write(Format::Text, bytes))
    }
}

impl Listing for Coverage {
    const ITEMS: &str = "coverage";
    const HAS_CSV: bool = true;

    fn lines(&self) -> Vec<String> {
        let warnings = self.warnings.iter().map(|warning| format!("\n{}", warning.render(Severity::Warning, false)));
        self.overview().lines().into_iter().chain(warnings).collect()
    }

    fn totals(&self) -> String {
        let mut totals =
            format!("{} on {}", counted(self.values.len() as u64, "value"), counted(self.trace_count, "trace"));
        if let (Some(expected), Some(share)) = (self.expected, self.share) {
            // Rounded down, so that 100% means all.
            let percent = (share * 1000.0).floor() / 10.0;
            totals += &format!(
                "; {} of {expected} expected were reached: {percent:.1}%",
                expected.saturating_sub(self.missing.len() as u64)
            );
        }
        if let Some(least) = self.min_share.filter(|_| self.is_short()) {
            totals += &format!(", which is below {}%", (least * 1e6).round() / 1e4);
        }
        match self.shard() {
            Some(shard) => format!("Shard {shard}, {totals}. What is missing is told by `tracecheck merge`."),
            None => totals,
        }
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        let level = if self.is_short() { Level::Error } else { Level::Note };
        let missing = self.missing.first().map(|_| Finding {
            level,
            rule: Self::ITEMS,
            code: None,
            title: self.totals(),
            message: self.never_reached(),
            place: None,
            facts: &[],
        });
        let errors = self.errors.iter().map(|error| of_diagnostic(error, Level::Error, ERROR_RULE));
        errors
            .chain(missing)
            .chain(self.warnings.iter().map(|warning| of_diagnostic(warning, Level::Warning, WARNING_RULE)))
            .collect()
    }

    fn cases(&self) -> Vec<Case> {
        let problem =
            self.is_short().then(|| Problem { element: "failure", message: self.totals(), text: self.never_reached() });
        let error = |error: &Diagnostic| Case {
            name: "input".into(),
            problem: Some(Problem {
                element: "error",
                message: error.message.clone(),
                text: error.render(Severity::Error, false),
            }),
            output: None,
        };
        let whole = Case { name: Self::ITEMS.into(), problem, output: Some(self.totals()) };
        [whole].into_iter().chain(self.errors.iter().map(error)).collect()
    }

    fn page(&self) -> Value {
        let mut table = self.overview();
        let reached = self.values.iter().map(|value| (vec![value.traces as f64 / self.trace_count as f64], false));
        // What is missing comes first, so that it is not what a long table leaves out.
        table.rows.rotate_left(self.values.len());
        let marks = self.missing.iter().map(|_| (vec![0.0], true)).chain(reached);
        let verdict = if self.passed() { Verdict::Holds } else { Verdict::Fails };
        let mut data = page::of_sheets(verdict, self.totals(), &[Sheet::new("Coverage", table, marks)]);
        data["errors"] = self.errors.iter().map(|error| error.render(Severity::Error, false)).collect();
        data["warnings"] = self.warnings.iter().map(|warning| warning.render(Severity::Warning, false)).collect();
        data
    }

    fn figures(&self) -> Table {
        self.table(
            &["traces", "occurrences"],
            |value| vec![value.traces.to_string(), value.occurrences.to_string()],
            &["0", "0"],
        )
    }

    fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "## Coverage: {}\n", self.totals())?;
        self.overview().write_markdown(out)?;
        self.errors
            .iter()
            .chain(&self.warnings)
            .try_for_each(|fault| writeln!(out, "- {}", plain_markdown(&fault.message)))
    }
}
