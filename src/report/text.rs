//! The report for a terminal.

use super::{tree, words};
use crate::check::{Diagnosis, Outcome, Report, Verdict};
use crate::error::{Severity, printable};
use anstyle::{AnsiColor, Style};
use std::io::{Result, Write};

struct Page<'a> {
    report: &'a Report,
    colour: bool,
    out: &'a mut dyn Write,
    /// Of the longest name of a property.
    width: usize,
}

pub(super) fn write(report: &Report, colour: bool, out: &mut dyn Write) -> Result<()> {
    let width = report.properties.iter().map(|summary| summary.property.chars().count()).max().unwrap_or(0).min(32);
    let mut page = Page { report, colour, out, width };
    for trace in &report.traces {
        let title =
            format!("{}  {}", page.styled(Style::new().bold(), &trace.name), page.faint(&words::reading(trace)));
        page.section(&title, Some(&trace.name))?;
    }
    if report.results.iter().any(|outcome| outcome.trace.is_none()) {
        page.section(&page.styled(Style::new().bold(), "All traces together"), None)?;
    }
    for warning in &report.warnings {
        writeln!(page.out, "{}\n", warning.render(Severity::Warning, colour))?;
    }
    writeln!(page.out, "{}", page.styled(Style::new().bold(), &words::totals(report)))
}

impl Page<'_> {
    /// All users' text passes through here.
    fn styled(&self, style: Style, text: &str) -> String {
        if self.colour && !text.is_empty() { format!("{style}{}{style:#}", printable(text)) } else { printable(text) }
    }

    fn faint(&self, text: &str) -> String {
        self.styled(Style::new().dimmed(), text)
    }

    fn verdict(&self, verdict: Option<Verdict>) -> String {
        match verdict {
            Some(Verdict::Holds) => self.styled(AnsiColor::Green.on_default(), "✓ holds"),
            Some(Verdict::Open) => self.styled(AnsiColor::Yellow.on_default(), "? open "),
            Some(Verdict::Fails) => self.styled(AnsiColor::Red.on_default().bold(), "✗ FAILS"),
            None => self.faint("- not checked"),
        }
    }

    fn line(&mut self, line: &str) -> Result<()> {
        writeln!(self.out, "{}", line.trim_end())
    }

    fn section(&mut self, title: &str, trace: Option<&str>) -> Result<()> {
        let report = self.report;
        self.line(title)?;
        report
            .results
            .iter()
            .filter(|outcome| outcome.trace.as_deref() == trace)
            .try_for_each(|outcome| self.outcome(outcome))?;
        self.line("")?;
        report
            .diagnoses
            .iter()
            .filter(|diagnosis| diagnosis.trace.as_deref() == trace)
            .try_for_each(|diagnosis| self.diagnosis(diagnosis))
    }

    fn outcome(&mut self, outcome: &Outcome) -> Result<()> {
        let description = self.report.summary(&outcome.property).and_then(|summary| summary.description.as_deref());
        let remarks = [printable(&words::counts(outcome)), self.faint(description.unwrap_or_default())];
        let remarks: Vec<String> = remarks.into_iter().filter(|remark| !remark.is_empty()).collect();
        let name = printable(&outcome.property);
        self.line(&format!(
            "  {}  {name:width$}  {}",
            self.verdict(Some(outcome.verdict)),
            remarks.join("  "),
            width = self.width
        ))?;
        for example in outcome.counterexamples.iter().filter(|example| !example.heading().is_empty()) {
            self.line(&format!("      {}", printable(&example.heading())))?;
        }
        match outcome.violations - outcome.counterexamples.len() as u128 {
            0 => Ok(()),
            more => self.line(&format!("      {}", self.faint(&format!("and {more} more")))),
        }
    }

    fn diagnosis(&mut self, diagnosis: &Diagnosis) -> Result<()> {
        self.line(&self.styled(Style::new().bold(), &format!("Diagnosis of {}", diagnosis.root)))?;
        let rows = tree::rows(diagnosis, self.report);
        let width = rows.iter().map(|row| row.branches.chars().count() + row.name.chars().count()).max().unwrap_or(0);
        for row in rows {
            let note = if row.verdict == Some(Verdict::Fails) && !row.note.is_empty() {
                self.styled(Style::new().bold(), &format!("◀ {}", row.note))
            } else {
                self.faint(&row.note)
            };
            self.line(&format!(
                "  {:width$}  {}  {note}",
                row.branches + &printable(row.name),
                self.verdict(row.verdict)
            ))?;
        }
        words::conclusions(diagnosis, self.report)
            .iter()
            .try_for_each(|sentence| self.line(&format!("  {}", printable(sentence))))?;
        self.line("")
    }
}
