//! The report for a terminal.

use super::{baseline, evidence, groups, tree, words};
use crate::check::{Bindings, Diagnosis, Failure, Outcome, Report, Summary, Verdict};
use crate::error::{Severity, printable};
use crate::explain::Explanation;
use anstyle::{AnsiColor, Style};
use std::io::{Result, Write};

/// More traces than this are summed up property by property.
const TRACES_IN_FULL: u64 = 3;
/// Of the ways in which one property fails.
const FAILURES_IN_FULL: usize = 3;
const FAILURES_NAMED: usize = 20;

struct Printer<'a> {
    report: &'a Report,
    colour: bool,
    out: &'a mut dyn Write,
    /// Of the longest name of a property.
    width: usize,
}

pub(super) fn write(report: &Report, colour: bool, out: &mut dyn Write) -> Result<()> {
    let width = report.properties.iter().map(|summary| summary.property.chars().count()).max().unwrap_or(0).min(32);
    let mut page = Printer { report, colour, out, width };
    if report.trace_count > TRACES_IN_FULL || report.replay.is_some() {
        page.summary()?;
    }
    for trace in report.traces.iter().filter(|_| report.trace_count <= TRACES_IN_FULL && report.replay.is_none()) {
        let title =
            format!("{}  {}", page.styled(Style::new().bold(), &trace.name), page.faint(&words::reading(trace)));
        page.section(&title, Some(&trace.name))?;
    }
    if (2..=TRACES_IN_FULL).contains(&report.trace_count) && report.replay.is_none() {
        page.rates()?;
    }
    if report.results.iter().any(|outcome| outcome.trace.is_none()) {
        page.section(&page.styled(Style::new().bold(), "All traces together"), None)?;
    }
    if let Some(table) = groups::overview(report) {
        page.list("By setting", &table.lines())?;
    }
    baseline::sections(report).iter().try_for_each(|(title, lines)| page.list(title, lines))?;
    for lines in report.properties.iter().map(evidence::lines) {
        if let Some((heading, others)) = lines.split_first() {
            page.line(&page.styled(Style::new().bold(), heading))?;
            others.iter().chain([&String::new()]).try_for_each(|line| page.line(&printable(line)))?;
        }
    }
    for warning in &report.warnings {
        writeln!(page.out, "{}\n", warning.render(Severity::Warning, colour))?;
    }
    writeln!(page.out, "{}", page.styled(Style::new().bold(), &words::totals(report)))
}

impl Printer<'_> {
    /// The text is made printable too.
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

    fn verdict_or_known(&self, verdict: Option<Verdict>, is_known: bool) -> String {
        if is_known { self.styled(AnsiColor::Yellow.on_default(), "✗ known") } else { self.verdict(verdict) }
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
            .try_for_each(|diagnosis| self.diagnosis(diagnosis, ""))
    }

    fn outcome(&mut self, outcome: &Outcome) -> Result<()> {
        let description = self.report.summary(&outcome.property).and_then(|summary| summary.description.as_deref());
        let remarks = [printable(&words::counts(outcome)), self.faint(description.unwrap_or_default())];
        let remarks: Vec<String> = remarks.into_iter().filter(|remark| !remark.is_empty()).collect();
        let setting = Some(&outcome.by).filter(|_| outcome.trace.is_none()).cloned().unwrap_or_default();
        let name = printable(&words::way(&outcome.property, None, &setting));
        self.line(&format!(
            "  {}  {name:width$}  {}",
            self.verdict_or_known(Some(outcome.verdict), outcome.is_known()),
            remarks.join("  "),
            width = self.width
        ))?;
        if outcome.is_known() { Ok(()) } else { self.counterexamples(outcome) }
    }

    /// The first counterexample is explained in full, and the others in a line each.
    fn counterexamples(&mut self, outcome: &Outcome) -> Result<()> {
        for (position, example) in outcome.counterexamples.iter().enumerate() {
            let (heading, explanation) = (example.heading(), example.explanation.as_deref());
            match explanation.filter(|_| position == 0) {
                Some(explanation) => self.explanation(&heading, explanation)?,
                None => {
                    let reason = explanation.map(|explanation| explanation.reasons.join("; ").replace(":;", ":"));
                    let parts: Vec<String> =
                        [heading].into_iter().chain(reason).filter(|part| !part.is_empty()).collect();
                    parts.first().map_or(Ok(()), |_| self.line(&format!("      {}", printable(&parts.join(": ")))))?;
                }
            }
        }
        outcome
            .unlisted()
            .map_or(Ok(()), |more| self.line(&format!("      {}", self.faint(&format!("and {more} more")))))
    }

    fn explanation(&mut self, heading: &str, explanation: &Explanation) -> Result<()> {
        if !heading.is_empty() {
            self.line(&format!("      {}", self.styled(Style::new().bold(), &format!("{heading}:"))))?;
        }
        let mut lines = vec![self.faint(&explanation.broken.to_string())];
        for (source, carets) in words::excerpts(explanation) {
            lines.push(format!("  {}", printable(&source)));
            lines.extend(carets.map(|carets| format!("  {}", self.styled(AnsiColor::Red.on_default(), &carets))));
        }
        lines.extend(explanation.reasons.iter().map(|reason| printable(reason)));
        let facts = |near_miss: bool| {
            explanation
                .facts
                .iter()
                .filter(move |fact| fact.near_miss == near_miss)
                .map(|fact| format!("  {}", self.faint(&words::cited(fact))))
        };
        lines.extend(facts(false));
        lines.extend(explanation.nearest_miss.iter().map(|miss| printable(&format!("nearest miss: {miss}"))));
        lines.extend(facts(true));
        lines.iter().try_for_each(|line| self.line(&format!("        {line}")))
    }

    fn checked(&self) -> impl Iterator<Item = &Summary> {
        self.report.properties.iter().filter(|summary| summary.checked() > 0 && !self.report.is_over_all(summary))
    }

    fn rates(&mut self) -> Result<()> {
        let mut lines = vec![self.styled(Style::new().bold(), &words::traces(self.report))];
        for summary in self.checked() {
            lines.push(format!(
                "  {}  {:width$}  {}",
                self.verdict_or_known(summary.verdict(), summary.is_known()),
                printable(&summary.property),
                words::share(summary),
                width = self.width
            ));
            lines.extend(words::failing_traces(summary).map(|names| format!("      {}", printable(&names))));
        }
        lines.push(String::new());
        lines.iter().try_for_each(|line| self.line(line))
    }

    /// The rates, the causes by frequency, and the first failure of each property.
    fn summary(&mut self) -> Result<()> {
        let (report, bold) = (self.report, Style::new().bold());
        self.rates()?;
        let ranking = words::ranked_causes(report);
        if !ranking.is_empty() {
            self.list("Causes, most frequent first", &ranking)?;
        }
        for summary in report.properties.iter().filter(|summary| !summary.failing.is_empty()) {
            let is_first = |outcome: &&Outcome| outcome.property == summary.property && outcome.fails_anew();
            let Some(first) = report.results.iter().find(is_first) else { continue };
            let trace = words::run(&summary.failing[0], &first.by);
            let failures = words::new_failures(summary, report);
            if failures.is_empty() {
                self.line(&self.styled(bold, &format!("First failure of {}: {trace}", summary.property)))?;
                self.replay(first.trace.as_deref(), &first.by)?;
                self.outcome(first)?;
            } else {
                self.failures(summary, &failures)?;
            }
            self.line("")?;
            let own = |diagnosis: &&Diagnosis| diagnosis.root == summary.property && diagnosis.trace == first.trace;
            report
                .diagnoses
                .iter()
                .filter(own)
                .try_for_each(|diagnosis| self.diagnosis(diagnosis, &format!(" on {trace}")))?;
        }
        Ok(())
    }

    fn replay(&mut self, trace: Option<&str>, by: &Bindings) -> Result<()> {
        let command = words::replay(self.report, trace, by);
        command.map_or(Ok(()), |command| self.line(&format!("      replay: {}", printable(&command))))
    }

    /// The first few in full, and the next in a line each.
    fn failures(&mut self, summary: &Summary, failures: &[&Failure]) -> Result<()> {
        let ways =
            words::counted(failures.len() as u64, if self.report.baseline.is_some() { "new way" } else { "way" });
        let title = self.styled(Style::new().bold(), &format!("{} fails in {ways}", summary.property));
        self.line(&format!("{title}  {}", self.faint(summary.description.as_deref().unwrap_or_default())))?;
        for (position, failure) in failures.iter().take(FAILURES_NAMED).enumerate() {
            let name = words::way("", failure.part.as_deref(), &failure.bindings);
            let parts = [name.trim_start(), &words::occurrence(failure, self.report)];
            self.line(&format!("  {}", printable(parts.join(": ").trim_start_matches(": "))))?;
            if position < FAILURES_IN_FULL {
                self.replay(failure.trace.as_deref(), &failure.by)?;
                if let Some(explanation) = &failure.example.explanation {
                    self.explanation(&failure.example.heading(), explanation)?;
                }
            }
        }
        let more = Some(failures.len().saturating_sub(FAILURES_NAMED)).filter(|more| *more > 0);
        more.map_or(Ok(()), |more| self.line(&format!("  {}", self.faint(&format!("and {more} more")))))
    }

    fn list(&mut self, title: &str, lines: &[String]) -> Result<()> {
        self.line(&self.styled(Style::new().bold(), title))?;
        lines.iter().try_for_each(|line| self.line(&format!("  {}", printable(line))))?;
        self.line("")
    }

    fn diagnosis(&mut self, diagnosis: &Diagnosis, on_trace: &str) -> Result<()> {
        self.line(&self.styled(Style::new().bold(), &format!("Diagnosis of {}{on_trace}", diagnosis.root)))?;
        let rows = tree::rows(diagnosis, self.report);
        let width =
            rows.iter().map(|row| row.branches.chars().count() + row.name.chars().count()).max().unwrap_or(0).min(200);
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
