//! The report on what changed between two builds.

use super::Format;
use super::findings::{Finding, Level};
use super::junit::{Case, Problem};
use super::listing::Listing;
use super::page::{self, Sheet};
use super::table::{Table, plain_markdown};
use super::words::{counted, percent};
use crate::check::{Change, ChangeKind, Comparison, Move, Share, Verdict};
use crate::error::{Result, printable, shortened};
use serde_json::Value;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

/// Of one property.
const MOST_NEW_FAILURES: usize = 3;

impl Comparison {
    /// Writes it in a format of reports.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_as(format, out)
    }

    /// Writes it to a file, as [`Report::save`](crate::Report::save) does.
    pub fn save(&self, format: Format, path: impl AsRef<Path>) -> Result<()> {
        self.save_as(format, path.as_ref())
    }

    /// The worst first.
    fn sorted(&self) -> Vec<&Change> {
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        changes.sort_by_key(|change| change.change);
        changes
    }
}

/// The text report.
impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(out, |bytes| self.write(Format::Text, bytes))
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_lowercase())
    }
}

fn share(Share { count, of, rate }: Share) -> String {
    format!("{} ({count} of {of})", percent(rate))
}

fn measure(own: &Move) -> String {
    let setting = if own.by.is_empty() { String::new() } else { format!(" with {}", own.by.listed()) };
    shortened(&own.measure, 60) + &setting
}

/// What was measured, its value before and now, and the p-value. Of a setting, only what has moved is told.
fn measurements(change: &Change) -> Vec<[String; 4]> {
    let cells = |(name, [old, new], p): Measured| {
        let p = p.map(|p| if p < 0.001 { "< 0.001".into() } else { format!("{p:.3}") });
        [Some(name), old.map(share), new.map(share), p].map(Option::unwrap_or_default)
    };
    measured(change).into_iter().map(cells).collect()
}

type Measured = (String, [Option<Share>; 2], Option<f64>);

fn measured(change: &Change) -> Vec<Measured> {
    let told = change.moves.iter().filter(|own| own.by.is_empty() || own.change != ChangeKind::Same);
    let mut rows: Vec<Measured> = told.map(|own| (measure(own), [Some(own.old), Some(own.new)], Some(own.p))).collect();
    rows.extend(rows.is_empty().then(|| ("holds".into(), [change.old, change.new], None)));
    rows
}

fn table(changes: &[&Change]) -> Table {
    let rows = changes.iter().flat_map(|change| {
        measurements(change).into_iter().enumerate().map(|(position, measured)| {
            let names = [change.change.to_string(), change.property.clone()];
            names.map(|name| if position == 0 { name } else { String::new() }).into_iter().chain(measured).collect()
        })
    });
    Table::of_texts(["Change", "Property", "Share", "Before", "Now", "p"].map(String::from).into(), rows)
}

fn remarks(change: &Change) -> Vec<String> {
    let name = &change.property;
    let mut remarks = Vec::new();
    if !change.new_failures.is_empty() {
        let ways: Vec<String> =
            change.new_failures.iter().take(MOST_NEW_FAILURES).map(|own| shortened(&own.listed(), 120)).collect();
        let more = Some(change.new_failures.len() - ways.len()).filter(|more| *more > 0);
        let more = more.map(|more| format!(", and in {}", counted(more as u64, "more way"))).unwrap_or_default();
        remarks.push(format!("{name} did not fail before with {}{more}.", ways.join("; ")));
    }
    if change.may_be_noise() {
        remarks.push(format!("{name} is {} by a margin that chance alone can give.", change.change));
    }
    if change.rates_unknown {
        remarks.push(format!("Of {name} only the verdicts were compared: the reports share no value of its rates."));
    }
    if change.formula_changed {
        remarks.push(format!("{name} has another formula than before."));
    }
    if change.became_vacuous {
        remarks.push(format!("{name} now holds only vacuously: it never applies."));
    }
    remarks.iter().map(|remark| printable(remark)).collect()
}

fn account(change: &Change) -> String {
    let line = |[measure, old, new, _]: [String; 4]| printable(&format!("{measure}: {old} before, {new} now"));
    measurements(change).into_iter().map(line).chain(remarks(change)).collect::<Vec<_>>().join("\n")
}

fn headline(change: &Change) -> String {
    printable(&format!("{} is {}", change.property, change.change))
}

impl Listing for Comparison {
    const ITEMS: &str = "changes";
    const HAS_CSV: bool = true;

    /// What never fails, in either report, is only counted.
    fn lines(&self) -> Vec<String> {
        let mut changes = self.sorted();
        let remarks: Vec<String> = changes.iter().flat_map(|change| remarks(change)).collect();
        changes.retain(|change| change.change != ChangeKind::Same || !change.moves.is_empty());
        let table = if changes.is_empty() { Vec::new() } else { table(&changes).lines() };
        table.into_iter().chain(remarks.first().map(|_| String::new())).chain(remarks).collect()
    }

    fn totals(&self) -> String {
        let sorted = self.sorted();
        let kinds =
            sorted.chunk_by(|a, b| a.change == b.change).map(|alike| format!("{} {}", alike.len(), alike[0].change));
        let [old, new] = self.traces;
        let properties = counted(sorted.len() as u64, "property");
        format!(
            "{properties}, on {} before and {new} now: {}",
            counted(old, "trace"),
            kinds.collect::<Vec<_>>().join(", ")
        )
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        let changed = self.sorted().into_iter().filter(|change| change.change != ChangeKind::Same);
        let findings = changed.map(|change| Finding {
            level: if change.change.is_alarm() { Level::Error } else { Level::Note },
            rule: &change.property,
            code: None,
            title: headline(change),
            message: account(change),
            place: Some(&change.place),
            facts: &[],
        });
        findings.collect()
    }

    fn cases(&self) -> Vec<Case> {
        let case = |change: &Change| Case {
            name: change.property.clone(),
            problem: change.change.is_alarm().then(|| Problem {
                element: "failure",
                message: headline(change),
                text: account(change),
            }),
            output: Some(account(change)),
        };
        self.changes.iter().map(case).collect()
    }

    fn page(&self) -> Value {
        let changes = self.sorted();
        let marks = changes.iter().flat_map(|change| {
            let mark = |(_, shares, _): Measured| {
                (shares.iter().flatten().map(|own| own.rate).collect(), change.change.is_alarm())
            };
            measured(change).into_iter().map(mark)
        });
        let remarks = Sheet::of_lines("Remarks", changes.iter().flat_map(|change| remarks(change)).collect());
        let verdict = if self.passed() { Verdict::Holds } else { Verdict::Fails };
        page::of_sheets(verdict, self.totals(), &[remarks, Sheet::new("Changes", table(&changes), marks)])
    }

    fn figures(&self) -> Table {
        let mut rows = Vec::new();
        for change in &self.changes {
            let mut add = |measure: String, shares: [Option<Share>; 2], p: String| {
                let counts = shares.map(|own| {
                    own.map_or_else(Default::default, |own| [own.count, own.of].map(|count| count.to_string()))
                });
                rows.push(
                    [&[change.property.clone(), change.change.to_string(), measure], counts.as_flattened(), &[p]]
                        .concat(),
                );
            };
            add("holds".into(), [change.old, change.new], String::new());
            change.moves.iter().for_each(|own| add(measure(own), [Some(own.old), Some(own.new)], own.p.to_string()));
        }
        let header = ["property", "change", "share", "old", "old_of", "new", "new_of", "p"];
        Table::of_texts(header.map(String::from).into(), rows.into_iter())
    }

    fn write_markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "## {} tracecheck: {}\n", if self.passed() { "✓" } else { "✗" }, self.totals())?;
        let (same, changed): (Vec<&Change>, Vec<&Change>) =
            self.sorted().into_iter().partition(|change| change.change == ChangeKind::Same);
        if !changed.is_empty() {
            table(&changed).write_markdown(out)?;
        }
        self.sorted()
            .into_iter()
            .flat_map(remarks)
            .try_for_each(|remark| writeln!(out, "- {}", plain_markdown(&remark)))?;
        if !same.is_empty() {
            writeln!(out, "\n<details><summary>The same, within noise: {}</summary>\n", same.len())?;
            table(&same).write_markdown(out)?;
            writeln!(out, "</details>")?;
        }
        Ok(())
    }
}
