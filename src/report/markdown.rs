//! Markdown, for a job summary or a comment on a pull request.

use super::findings::{account, failure_account, failure_headline, headline};
use super::table::plain_markdown as plain;
use super::{baseline, evidence, groups, tree, words};
use crate::check::{Diagnosis, Outcome, Report, Summary, Verdict};
use crate::error::{Severity, printable};
use std::io::{Result, Write};

/// How many of a property's failures are written out, and how many more are named.
const FAILURES_IN_FULL: usize = 3;
const MOST_FAILURES: usize = 100;

/// The fence is longer than any row of backticks in the text.
fn block(lines: &[String], out: &mut dyn Write) -> Result<()> {
    let longest = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    writeln!(out, "{fence}text\n{}\n{fence}\n", lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
}

fn list(title: &str, lines: &[String], out: &mut dyn Write) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, "### {}\n", plain(title))?;
    lines.iter().try_for_each(|line| writeln!(out, "- {}", plain(line)))?;
    writeln!(out)
}

fn mark(verdict: Option<Verdict>) -> &'static str {
    match verdict {
        Some(Verdict::Holds) => "✓ holds",
        Some(Verdict::Open) => "? open",
        Some(Verdict::Fails) => "✗ FAILS",
        None => "not checked",
    }
}

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let traces = match report.traces.as_slice() {
        [only] => format!("{} ({})", only.name, words::reading(only)),
        _ => words::counted(report.trace_count, "trace"),
    };
    writeln!(out, "## tracecheck: {}\n\nChecked on {}.\n", words::totals(report), plain(&traces))?;
    writeln!(out, "| Property | Verdict | Result | Description |\n|---|---|---|---|")?;
    report
        .properties
        .iter()
        .filter(|summary| summary.checked() > 0)
        .try_for_each(|summary| row(summary, report, out))?;
    writeln!(out)?;
    if let Some(table) = groups::overview(report) {
        writeln!(out, "### By setting\n")?;
        table.write_markdown(out)?;
    }
    let ranking = words::ranked_causes(report);
    if report.trace_count > 1 && !ranking.is_empty() {
        writeln!(
            out,
            "### Causes, most frequent first\n\n{}\n",
            ranking.iter().map(|line| format!("1. {}", plain(line))).collect::<Vec<_>>().join("\n")
        )?;
    }
    report
        .diagnoses
        .iter()
        .filter(|diagnosis| !diagnosis.failing.is_empty())
        .take(FAILURES_IN_FULL)
        .try_for_each(|diagnosis| drawn(diagnosis, report, out))?;
    let (causes, others): (Vec<_>, Vec<_>) = report.properties.iter().partition(|summary| summary.cause > 0);
    for summary in causes.into_iter().chain(others) {
        let ways = words::new_failures(summary, report);
        for own in ways.iter().take(FAILURES_IN_FULL) {
            writeln!(out, "### {}\n", plain(&failure_headline(summary, own, report)))?;
            block(&failure_account(summary, own, report), out)?;
        }
        let others: Vec<String> =
            ways.iter().skip(FAILURES_IN_FULL).map(|own| failure_headline(summary, own, report)).collect();
        list(&format!("Other failures of {}", summary.property), &others[..others.len().min(MOST_FAILURES)], out)?;
        let outcomes =
            report.results.iter().filter(|outcome| outcome.property == summary.property && outcome.fails_anew());
        outcomes
            .take(if ways.is_empty() { FAILURES_IN_FULL } else { 0 })
            .try_for_each(|outcome| failure(outcome, report, out))?;
    }
    baseline::sections(report).iter().try_for_each(|(title, lines)| list(title, lines, out))?;
    for lines in report.properties.iter().map(evidence::lines) {
        if let Some((heading, others)) = lines.split_first() {
            writeln!(out, "### {}\n", plain(heading))?;
            block(others, out)?;
        }
    }
    let denials = report.denials();
    for (title, diagnostics, severity) in [
        ("Errors", &report.errors, Severity::Error),
        ("Denied", &denials, Severity::Error),
        ("Warnings", &report.warnings, Severity::Warning),
    ] {
        if !diagnostics.is_empty() {
            writeln!(out, "### {title}\n")?;
        }
        diagnostics.iter().try_for_each(|diagnostic| {
            block(&diagnostic.render(severity, false).lines().map(Into::into).collect::<Vec<_>>(), out)
        })?;
    }
    Ok(())
}

fn row(summary: &Summary, report: &Report, out: &mut dyn Write) -> Result<()> {
    let result = match report.outcome(&summary.property).filter(|_| summary.checked() == 1) {
        Some(only) => words::counts(only),
        None => {
            [words::share(summary)].into_iter().chain(words::failing_traces(summary)).collect::<Vec<_>>().join("; ")
        }
    };
    writeln!(
        out,
        "| {} | {} | {} | {} |",
        plain(&summary.property),
        if summary.is_known() { "✗ known" } else { mark(summary.verdict()) },
        plain(&result),
        plain(summary.description.as_deref().unwrap_or_default())
    )
}

fn drawn(diagnosis: &Diagnosis, report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(
        out,
        "### Diagnosis of {} on {}\n",
        plain(&diagnosis.root),
        plain(diagnosis.trace.as_deref().unwrap_or("all traces"))
    )?;
    let line = |row: tree::Row<'_>| {
        format!("{}{}  {}  {}", row.branches, row.name, mark(row.verdict), row.note).trim_end().to_owned()
    };
    block(&tree::rows(diagnosis, report).into_iter().map(line).collect::<Vec<_>>(), out)?;
    writeln!(out, "{}\n", plain(&words::conclusions(diagnosis, report).join(" ")))
}

fn failure(outcome: &Outcome, report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "### {}\n", plain(&headline(outcome)))?;
    block(&account(outcome, report), out)
}
