//! The prover's report, in the formats that the checker's has.

use super::Format;
use super::findings::{Finding, Level};
use super::junit::{Case, Problem};
use super::listing::Listing;
use super::page;
use super::words::counted;
use crate::check::Verdict;
use crate::error::printable;
use crate::prove::{Judgement, ProofReport, ProofVerdict, Widening};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::Path;

const VERDICTS: [ProofVerdict; 4] =
    [ProofVerdict::Proved, ProofVerdict::Refuted, ProofVerdict::Bounded, ProofVerdict::Unsupported];

impl ProofReport {
    /// Writes the report, in any format but CSV.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_as(format, out)
    }

    /// Writes the report to a file, as [`Report::save`](crate::Report::save) does.
    pub fn save(&self, format: Format, path: impl AsRef<Path>) -> crate::Result<()> {
        self.save_as(format, path.as_ref())
    }
}

impl Listing for ProofReport {
    const ITEMS: &str = "interlevel relations";

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for relation in &self.relations {
            let mark = match relation.verdict {
                ProofVerdict::Proved => '✓',
                ProofVerdict::Refuted => '✗',
                ProofVerdict::Bounded | ProofVerdict::Unsupported => '?',
            };
            lines.push(format!("{mark} {:<11}  {}", relation.verdict, statement(relation)));
            lines.extend(account(relation).iter().map(|line| format!("    {line}")));
        }
        lines
    }

    fn page(&self) -> Value {
        let verdict = match self.count(ProofVerdict::Refuted) {
            1.. => Verdict::Fails,
            0 if self.passed() => Verdict::Holds,
            0 => Verdict::Open,
        };
        let mut room = page::MOST_BYTES / 2;
        let relation = |own: &Judgement| {
            let picture = own
                .picture
                .as_ref()
                .filter(|picture| room.checked_sub(page::size(picture)).inspect(|left| room = *left).is_some());
            json!({ "relation": own, "formulas": own.formulas, "place": own.place.to_string(), "remarks": remarks(own), "picture": picture })
        };
        let mut data = page::of_sheets(verdict, self.totals(), &[]);
        data["relations"] = self.relations.iter().map(relation).collect();
        data
    }

    fn cases(&self) -> Vec<Case> {
        self.relations.iter().map(case).collect()
    }

    /// `6 relations, at step 1: 5 proved, 1 refuted`.
    fn totals(&self) -> String {
        let counts = VERDICTS.into_iter().filter(|&verdict| self.count(verdict) > 0);
        let counts: Vec<String> = counts.map(|verdict| format!("{} {verdict}", self.count(verdict))).collect();
        format!("{}, at step {}: {}", counted(self.relations.len() as u64, "relation"), self.step, counts.join(", "))
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        let mut findings: Vec<Finding<'_>> = self.relations.iter().map(finding).collect();
        findings.retain(|finding| !finding.message.is_empty());
        findings.sort_by_key(|finding| finding.level);
        findings
    }
}

/// The text report.
impl std::fmt::Display for ProofReport {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        super::display(out, |bytes| self.write(Format::Text, bytes))
    }
}

fn statement(relation: &Judgement) -> String {
    printable(&format!("{} <= {}", relation.parent, relation.children.join(" & ")))
}

fn headline(relation: &Judgement) -> String {
    format!("{} is {}", statement(relation), relation.verdict)
}

/// All that is known besides the verdict, as lines that no user's text can break in two.
fn account(relation: &Judgement) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(trace) = &relation.trace {
        lines.push(format!("On this trace {} fails, and none of its children does:", relation.parent));
        lines.extend(trace.lines().map(|line| format!("  {line}")));
    }
    if !relation.story.is_empty() {
        lines.push("As a story:".into());
        lines.extend(relation.story.iter().map(|line| format!("  {line}")));
    }
    lines.iter().map(|line| printable(line)).chain(remarks(relation)).collect()
}

/// The same, without the counterexample.
fn remarks(relation: &Judgement) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(Widening { earlier, later }) = relation.widening {
        let changes = [(earlier, format!("starts {earlier} earlier")), (later, format!("ends {later} later"))];
        let changes: Vec<String> = changes.into_iter().filter(|(by, _)| *by > 0.0).map(|(_, words)| words).collect();
        lines.push(format!("The relation is proved if the window of {} {}.", relation.parent, changes.join(" and ")));
    }
    if let Some((length, cast)) = relation.length.zip(relation.cast) {
        let cast = if cast > 0 { format!(" and {}", counted(cast as u64, "name")) } else { String::new() };
        lines.push(match length {
            0 => "There is no proof, and no counterexample was found.".into(),
            _ => format!("There is no proof, and no counterexample of up to {}{cast}.", counted(length, "point")),
        });
        lines.push(if relation.out_of_budget {
            "The budget ran out: raise it with --budget, or for long windows choose a longer --step.".into()
        } else if relation.unconfirmed {
            "The relation seems to be wrong on a story without end, but `verify` shows no gap where that is cut off. \
             A child with `exists` over later times may fail at the end of each trace: write it with `->>`."
                .into()
        } else {
            "Search further with --length and --cast.".into()
        });
    }
    let lists = [
        ("The prover cannot encode", &relation.unsupported),
        ("The proof did not need", &relation.unneeded),
        ("Anything follows from these children, since they cannot hold together", &relation.contradictory),
        ("True of every story, and so no test", &relation.tautologies),
    ];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    lines.extend(lists.map(|(words, items)| format!("{words}: {}.", items.join(", "))));
    lines.iter().map(|line| printable(line)).collect()
}

fn finding(relation: &Judgement) -> Finding<'_> {
    let level = match relation.verdict {
        ProofVerdict::Refuted => Level::Error,
        ProofVerdict::Proved if relation.contradictory.is_empty() => Level::Note,
        ProofVerdict::Proved | ProofVerdict::Bounded | ProofVerdict::Unsupported => Level::Warning,
    };
    let (title, message) = (headline(relation), account(relation).join("\n"));
    Finding { level, rule: &relation.parent, code: None, title, message, place: Some(&relation.place), facts: &[] }
}

fn case(relation: &Judgement) -> Case {
    let element = match relation.verdict {
        ProofVerdict::Proved => None,
        ProofVerdict::Refuted => Some("failure"),
        ProofVerdict::Bounded | ProofVerdict::Unsupported => Some("skipped"),
    };
    let text = account(relation).join("\n");
    let problem = element.map(|element| Problem { element, message: headline(relation), text: text.clone() });
    Case { name: relation.parent.clone(), problem, output: Some(text).filter(|text| !text.is_empty()) }
}
