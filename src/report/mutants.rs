//! The report on a model's mutants.

use super::findings::{Finding, Level, WARNING_RULE, of_diagnostic};
use super::junit::{Case, Problem};
use super::listing::Listing;
use super::page::{self, Sheet};
use super::table::Table;
use super::words::counted;
use super::{Format, json};
use crate::check::Verdict;
use crate::error::{Result, Severity, printable, shortened};
use crate::mutate::{Difference, Mutant, MutantOutcome, MutationReport, REMOVE_RULE};
use indexmap::IndexMap;
use serde_json::Value;
use std::io::{self, Write};
use std::path::Path;

const OUTCOMES: [MutantOutcome; 6] = {
    use MutantOutcome::{Caught, Equivalent, Gap, Invalid, Pinned, Survived};
    [Pinned, Gap, Caught, Survived, Equivalent, Invalid]
};
/// How many atoms of a difference are named, and how many leaves of a rule.
const MOST_ATOMS: usize = 2;
const MOST_LEAVES: usize = 5;
/// With fewer rules than this, one leaf may rightly be blamed for most.
const MANY_RULES: usize = 6;

impl MutationReport {
    /// Writes the report, in any format but CSV.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        self.write_as(format, out)
    }

    /// Writes the report to a file, as [`Report::save`](crate::Report::save) does.
    pub fn save(&self, format: Format, path: impl AsRef<Path>) -> Result<()> {
        self.save_as(format, path.as_ref())
    }

    /// Reads the JSON report, or that of a shard.
    pub fn load(path: impl AsRef<Path>) -> Result<MutationReport> {
        json::load(path.as_ref(), MutationReport::VERSION)
    }

    fn with_outcome(&self, outcome: MutantOutcome) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().filter(move |mutant| mutant.outcome == outcome)
    }

    /// The mutants that show something to mend.
    fn faults(&self) -> impl Iterator<Item = &Mutant> {
        self.with_outcome(MutantOutcome::Survived).chain(self.with_outcome(MutantOutcome::Gap))
    }

    /// Those that change a story.
    fn by_rule(&self) -> IndexMap<&str, Vec<&Mutant>> {
        let mut rules: IndexMap<&str, Vec<&Mutant>> = IndexMap::new();
        for mutant in self.mutants.iter().filter(|mutant| mutant.outcome.changes_a_story()) {
            rules.entry(&mutant.rule).or_default().push(mutant);
        }
        rules
    }

    /// For each rule, the leaves that noticed its mutants, those that noticed most first.
    fn guard_table(&self) -> Vec<String> {
        let header = ["Rule", "Noticed", "By these leaves"].map(String::from);
        let rows: Vec<[String; 3]> =
            [header].into_iter().chain(self.guards().into_iter().map(|(row, _)| row)).collect();
        let [rules, counts] =
            [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
        rows.iter().map(|[rule, count, guards]| format!("{rule:rules$}  {count:>counts$}  {guards}")).collect()
    }

    /// The rows of that table, each with the share that was noticed.
    fn guards(&self) -> Vec<([String; 3], f64)> {
        let row = |(rule, mutants): (&str, Vec<&Mutant>)| {
            let catches = |leaf: &String| mutants.iter().filter(|mutant| mutant.failing.contains(leaf)).count();
            let mut guards: Vec<(&String, usize)> = self.leaves.iter().map(|leaf| (leaf, catches(leaf))).collect();
            guards.retain(|(_, count)| *count > 0);
            guards.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            let guards: Vec<String> = guards.iter().map(|(leaf, count)| format!("{leaf} {count}")).collect();
            let (noticed, changing) = MutationReport::tally(mutants.iter().copied());
            let cells = [shortened(rule, 30), format!("{noticed} of {changing}"), some_of(&guards, MOST_LEAVES)];
            (cells, noticed as f64 / changing as f64)
        };
        self.by_rule().into_iter().map(row).collect()
    }

    fn remarks(&self) -> Vec<String> {
        let leaves =
            |is_chosen: &dyn Fn(&String) -> bool| self.leaves.iter().filter(|leaf| is_chosen(leaf)).cloned().collect();
        let mut pinned = self.by_rule();
        pinned.retain(|_, mutants| mutants.iter().any(|mutant| !mutant.causes.is_empty()));
        let is_scapegoat = |leaf: &String| {
            let blamed = pinned.values().filter(|mutants| mutants.iter().any(|mutant| mutant.causes.contains(leaf)));
            pinned.len() >= MANY_RULES && 2 * blamed.count() > pinned.len()
        };
        let removals = self.with_outcome(MutantOutcome::Equivalent).filter(|mutant| mutant.change == REMOVE_RULE);
        let lists: [(&str, Vec<String>); 4] = [
            (
                "These rules make no difference to any run",
                removals.map(|mutant| format!("{} (line {})", mutant.rule, mutant.place.line)).collect(),
            ),
            (
                "These noticed no mutant",
                leaves(&|leaf| self.mutants.iter().all(|mutant| !mutant.failing.contains(leaf))),
            ),
            ("These are blamed for faults in most rules, so they do not say where a fault is", leaves(&is_scapegoat)),
            ("These fail without any mutant, on some run", self.already_failing.clone()),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lists.map(|(words, names)| format!("{words}: {}.", names.join(", "))).collect()
    }

    fn score_sentence(&self) -> String {
        let (noticed, changing) = MutationReport::tally(self.mutants.iter());
        let score = match (&self.shard, self.score) {
            (Some(shard), _) => return format!("This is shard {}; `tracecheck merge` gives the score.", shard.part),
            (None, None) => "There is no score, since no mutant changes a story".into(),
            // Rounded down, so that a score which falls short is not shown as enough.
            (None, Some(_)) => {
                let percent = (1000 * noticed / changing.max(1)) as f64 / 10.0;
                format!("Score {percent}%: {noticed} of the {changing} that change a story are noticed")
            }
        };
        match self.min_score.filter(|_| !self.passed()) {
            Some(least) => format!("{score}, and {}% must be.", (least * 1e8).round() / 1e6),
            None => score + ".",
        }
    }
}

impl Listing for MutationReport {
    const ITEMS: &str = "mutants";

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for mutant in self.faults() {
            let place = &mutant.place;
            lines.push(format!("✗ {:<8}  {}: {}", mutant.outcome, mutant.rule, mutant.change));
            let source = [place.before.trim_start(), &place.marked, &place.after].concat();
            lines.push(format!("    {}:{}: {}", place.file, place.line, shortened(&source, 160)));
            lines.extend([format!("    {}", account(mutant)), String::new()]);
        }
        lines.extend(self.guard_table());
        let remarks = self.remarks();
        if self.shard.is_none() && !remarks.is_empty() {
            lines.push(String::new());
            lines.extend(remarks);
        }
        for warning in &self.warnings {
            lines.push(String::new());
            lines.extend(warning.render(Severity::Warning, false).lines().map(String::from));
        }
        lines.iter().map(|line| printable(line)).collect()
    }

    fn totals(&self) -> String {
        let counts = OUTCOMES.map(|outcome| (self.with_outcome(outcome).count(), outcome));
        let counts =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, outcome)| format!(", {count} {outcome}"));
        let (mutants, runs) = (counted(self.mutants.len() as u64, "mutant"), counted(self.runs, "run"));
        format!("{mutants} on {runs}{}. {}", counts.collect::<String>(), self.score_sentence())
    }

    fn findings(&self) -> Vec<Finding<'_>> {
        let finding =
            |level, rule, title, message, place| Finding { level, rule, code: None, title, message, place, facts: &[] };
        let too_low = (!self.passed()).then(|| {
            finding(Level::Error, "tracecheck/score", "The score is too low".into(), self.score_sentence(), None)
        });
        let faults = self.faults().map(|mutant| {
            finding(Level::Warning, mutant.rule.as_str(), headline(mutant), account(mutant), Some(&mutant.place))
        });
        let warnings = self.warnings.iter().map(|warning| of_diagnostic(warning, Level::Warning, WARNING_RULE));
        too_low.into_iter().chain(warnings).chain(faults).collect()
    }

    fn page(&self) -> Value {
        let row = |mutant: &Mutant| {
            let sequel = match mutant.outcome {
                MutantOutcome::Survived | MutantOutcome::Gap => account(mutant),
                MutantOutcome::Pinned => format!("Cause: {}.", mutant.causes.join(", ")),
                MutantOutcome::Caught => format!("Noticed by {}.", some_of(&mutant.failing, MOST_LEAVES)),
                MutantOutcome::Equivalent | MutantOutcome::Invalid => mutant.error.clone().unwrap_or_default(),
            };
            vec![
                mutant.outcome.to_string(),
                mutant.rule.clone(),
                mutant.change.clone(),
                sequel,
                mutant.place.to_string(),
            ]
        };
        let is_fault = |mutant: &Mutant| matches!(mutant.outcome, MutantOutcome::Survived | MutantOutcome::Gap);
        let mutants = || self.faults().chain(self.mutants.iter().filter(|mutant| !is_fault(mutant)));
        let table = Table::of_texts(
            ["Outcome", "Rule", "Change", "What came of it", "Place"].map(String::from).into(),
            mutants().map(row),
        );
        let (rules, shares): (Vec<_>, Vec<_>) =
            self.guards().into_iter().map(|(row, share)| (row.into(), (vec![share], share < 1.0))).unzip();
        let rules = Table::of_texts(["Rule", "Noticed", "By these leaves"].map(String::from).into(), rules.into_iter());
        let sheets = [
            Sheet::of_lines("Remarks", if self.shard.is_none() { self.remarks() } else { Vec::new() }),
            Sheet::new("Rules", rules, shares),
            Sheet::new("Mutants", table, mutants().map(|mutant| (Vec::new(), is_fault(mutant)))),
        ];
        let mut data =
            page::of_sheets(if self.passed() { Verdict::Holds } else { Verdict::Fails }, self.totals(), &sheets);
        data["warnings"] = self.warnings.iter().map(|warning| warning.render(Severity::Warning, false)).collect();
        data
    }

    /// Only the score can fail, since a suite may let some mutants survive.
    fn cases(&self) -> Vec<Case> {
        let too_low = || Problem { element: "failure", message: self.score_sentence(), text: self.lines().join("\n") };
        let score = Case { name: "score".into(), problem: (!self.passed()).then(too_low), output: Some(self.totals()) };
        let cases = self.mutants.iter().filter(|mutant| mutant.outcome.changes_a_story()).map(|mutant| {
            let survival = || Problem { element: "skipped", message: headline(mutant), text: account(mutant) };
            let name = format!("{}: {} ({})", mutant.rule, mutant.change, mutant.place);
            Case { name, problem: (!mutant.outcome.is_noticed()).then(survival), output: None }
        });
        [score].into_iter().chain(cases).collect()
    }
}

/// The text report.
impl std::fmt::Display for MutationReport {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        super::display(out, |bytes| self.write(Format::Text, bytes))
    }
}

fn headline(mutant: &Mutant) -> String {
    let fate = if mutant.outcome.is_noticed() { "ends in a gap" } else { "survives" };
    printable(&format!("A mutant of {} {fate}: {}", mutant.rule, mutant.change))
}

/// For a survivor or a gap.
fn account(mutant: &Mutant) -> String {
    let Some(Difference { seed, time, lost, gained }) = &mutant.difference else {
        return printable(&format!("These fail, and the diagnosis reaches no leaf: {}.", mutant.failing.join(", ")));
    };
    let sides = [("lacks", lost), ("has", gained)].into_iter().filter(|(_, atoms)| !atoms.is_empty());
    let sides: Vec<String> = sides.map(|(verb, atoms)| format!("{verb} {}", some_of(atoms, MOST_ATOMS))).collect();
    printable(&format!("With seed {seed}, its story first differs at {time}, where it {}.", sides.join(", and ")))
}

fn some_of(items: &[String], most: usize) -> String {
    let named: Vec<String> = items.iter().take(most).map(|item| shortened(item, 120)).collect();
    let more = items.len().checked_sub(most + 1).map(|more| format!(" and {} more", more + 1));
    named.join(", ") + &more.unwrap_or_default()
}
