//! What changed between the reports of two builds.

use super::failures::Failure;
use super::groups::Group;
use super::outcome::{Report, Summary};
use super::rates::Rate;
use super::shown::Bindings;
use super::statistics::{fisher, for_each_seed, holm};
use crate::error::{Code, Diagnostic, Place, Result};
use serde::Serialize;
use std::num::NonZeroU64;

/// The chance that any share of two reports of one model is said to have moved.
const RISK: f64 = 0.05;

/// How each property fares in a new report, beside an old one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// Of the JSON format.
    pub version: u32,
    /// How many traces the old report has, and how many the new one.
    pub traces: [u64; 2],
    /// In the order of the new report, and then those that it lacks.
    pub changes: Vec<Change>,
}

/// What became of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It failed on no trace before, and does now.
    Broken,
    /// A share has moved the wrong way, beyond noise.
    Worse,
    /// It failed before, and does on no trace now.
    Mended,
    /// A share has moved the right way, beyond noise.
    Better,
    /// Only the new report has checked it.
    Added,
    /// Only the old one has.
    Removed,
    /// Nothing has moved beyond noise.
    Same,
}

/// One property in both reports.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The property's name.
    pub property: String,
    /// What became of it.
    pub change: ChangeKind,
    /// Where it is declared.
    pub place: Place,
    /// On how many traces it held before. A property over all traces has one verdict.
    pub old: Option<Share>,
    /// On how many it holds now.
    pub new: Option<Share>,
    /// Each share that was tested.
    pub moves: Vec<Move>,
    /// The bindings with which it fails now and did not before, if both reports have them all.
    pub new_failures: Vec<Bindings>,
    /// Whether it applied before, and now holds only vacuously.
    pub became_vacuous: bool,
    /// Whether it is written otherwise than before, but for white space. A change in a definition does not show.
    pub formula_changed: bool,
    /// Whether it has a `rate` whose values the reports do not give, so that only its verdicts were compared.
    pub rates_unknown: bool,
}

/// A count among a number of traces.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The count.
    pub count: u64,
    /// The number of traces, at least 1.
    pub of: u64,
    /// The one divided by the other.
    pub rate: f64,
}

/// One share in both reports.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// `fails`, `open`, or the text of a `rate(...)`.
    pub measure: String,
    /// The setting, unless it is about all the traces.
    #[serde(skip_serializing_if = "Bindings::is_empty")]
    pub by: Bindings,
    /// Before.
    pub old: Share,
    /// Now.
    pub new: Share,
    /// The p-value of Fisher's exact test, adjusted by Holm's method for all the tests of the comparison.
    pub p: f64,
    /// `Worse` or `Better` if `p` is at most 0.05, and else `Same`.
    pub change: ChangeKind,
}

impl ChangeKind {
    pub(crate) fn is_alarm(self) -> bool {
        self <= ChangeKind::Worse
    }
}

impl Share {
    fn new(count: u64, of: u64) -> Option<Share> {
        (of > 0 && count <= of).then(|| Share { count, of, rate: count as f64 / of as f64 })
    }
}

impl Comparison {
    /// Fails for a shard, for a new report with errors, and for reports that have no property in common.
    pub fn new(old: &Report, new: &Report) -> Result<Comparison> {
        allow(old, "old")?;
        allow(new, "new")?;
        if let Some(error) = new.errors.first() {
            let message = format!("the new report is of a check that had errors, first: {}", error.message);
            return Err(Diagnostic::new(Code::Report, message)
                .hint("what was not checked must not pass for unchanged")
                .into());
        }
        let gone = checked(old).filter(|summary| checked(new).all(|other| other.property != summary.property));
        let mut changes: Vec<Change> = checked(new).chain(gone).map(|summary| change(summary, old, new)).collect();
        if changes.iter().all(|change| change.old.is_none() || change.new.is_none()) {
            let fault = Diagnostic::new(Code::Report, "no property was checked in both reports");
            return Err(fault.hint("nothing passes by being empty").into());
        }
        let p_values: Vec<f64> = changes.iter().flat_map(|change| &change.moves).map(|own| own.p).collect();
        for (own, p) in changes.iter_mut().flat_map(|change| &mut change.moves).zip(holm(&p_values)) {
            own.p = p;
            own.change = if p <= RISK { own.change } else { ChangeKind::Same };
        }
        for change in &mut changes {
            change.change = change.moves.iter().map(|own| own.change).fold(change.change, ChangeKind::min);
        }
        Ok(Comparison { version: 1, traces: [old.trace_count, new.trace_count], changes })
    }

    /// Takes a first failure, or a last one, for a change only if a share has moved beyond noise. A rare failure comes and
    /// goes by chance.
    pub fn beyond_noise(mut self) -> Comparison {
        for change in self.changes.iter_mut().filter(|change| change.may_be_noise()) {
            change.change = ChangeKind::Same;
        }
        self
    }

    /// Whether nothing is broken or worse.
    pub fn passed(&self) -> bool {
        !self.changes.iter().any(|change| change.change.is_alarm())
    }
}

impl Change {
    /// Whether it is broken or mended, though its shares are within noise of what they were.
    pub(crate) fn may_be_noise(&self) -> bool {
        matches!(self.change, ChangeKind::Broken | ChangeKind::Mended)
            && !self.moves.is_empty()
            && self.moves.iter().all(|own| own.change == ChangeKind::Same && own.old.of.max(own.new.of) > 1)
    }
}

fn allow(report: &Report, which: &str) -> Result<()> {
    let of_summaries = report.properties.iter().flat_map(|summary| [summary.holds, summary.fails, summary.open]);
    let of_groups = report.groups.iter().flat_map(|group| [group.holds, group.fails, group.open]);
    let rates =
        report.results.iter().map(|outcome| &outcome.rates).chain(report.groups.iter().map(|group| &group.rates));
    if of_summaries
        .chain(of_groups)
        .chain(rates.flatten().map(|rate| rate.traces))
        .any(|count| count > Report::TOO_MANY_TRACES)
    {
        return Err(
            Diagnostic::new(Code::Report, format!("the {which} report is damaged: a count is too large")).into()
        );
    }
    let Some(shard) = report.shard() else { return Ok(()) };
    let fault = Diagnostic::new(Code::Shard, format!("the {which} report is only shard {shard}"));
    Err(fault.hint("merge the shards first, or name the folder that has them all").into())
}

fn checked(report: &Report) -> impl Iterator<Item = &Summary> {
    report.properties.iter().filter(|summary| summary.checked() > 0)
}

/// Its moves are as if all were beyond noise, and have not yet had their say in its kind.
fn change(summary: &Summary, old: &Report, new: &Report) -> Change {
    let [before, now] = [old, new].map(|report| checked(report).find(|own| own.property == summary.property));
    let [old_share, new_share] = [before, now].map(|own| own.and_then(|own| Share::new(own.holds, own.checked())));
    let mut change = Change {
        property: summary.property.clone(),
        change: if now.is_some() { ChangeKind::Added } else { ChangeKind::Removed },
        place: summary.place.clone(),
        old: old_share,
        new: new_share,
        moves: Vec::new(),
        new_failures: Vec::new(),
        became_vacuous: false,
        formula_changed: false,
        rates_unknown: false,
    };
    let (Some(before), Some(now)) = (before, now) else { return change };
    change.change = match (before.fails, now.fails) {
        (0, 1..) => ChangeKind::Broken,
        (1.., 0) => ChangeKind::Mended,
        _ => ChangeKind::Same,
    };
    let [earlier, later] = [(old, before), (new, now)].map(|(report, summary)| samples(report, summary));
    // The shares over all traces depend on the mix of settings.
    let is_same_mix =
        earlier.len() == 1 || later.len() == 1 || earlier.iter().map(|own| &own.by).eq(later.iter().map(|own| &own.by));
    for sample in later.iter().filter(|sample| is_same_mix || !sample.by.is_empty()) {
        change
            .moves
            .extend(earlier.iter().filter(|other| other.by == sample.by).flat_map(|other| moves(other, sample)));
    }
    if before.fails == 0 || !before.failures.is_empty() {
        let is_new = |own: &&Failure| {
            before.failures.iter().all(|other| (&other.part, &other.bindings) != (&own.part, &own.bindings))
        };
        let new_failures = now.failures.iter().filter(is_new).map(|failure| failure.bindings.clone());
        change.new_failures = new_failures.filter(|bindings| !bindings.is_empty()).collect();
    }
    change.rates_unknown = change.moves.is_empty() && new.is_over_all(now) && now.formula.contains("rate(");
    let [was, is] = [before, now].map(|own| own.formula.split_whitespace().collect::<String>());
    change.formula_changed = !was.is_empty() && was != is;
    change.became_vacuous = now.vacuous == now.checked() && before.vacuous < before.checked();
    change
}

/// One property on the traces of one setting, or on all.
struct Sample<'r> {
    by: Bindings,
    /// On how many it fails, on how many it is open, and how many there are. `None` for a property over all traces.
    counts: Option<[u64; 3]>,
    rates: &'r [Rate],
    /// Of a sweep, if it spans them all.
    settings: Option<NonZeroU64>,
}

fn samples<'r>(report: &'r Report, summary: &Summary) -> Vec<Sample<'r>> {
    let is_of_each = !report.is_over_all(summary);
    let together = report.outcome(&summary.property).filter(|outcome| outcome.by.is_empty());
    let whole = Sample {
        by: Bindings::default(),
        counts: is_of_each.then_some([summary.fails, summary.open, summary.checked()]),
        rates: together.map_or(&[], |outcome| &outcome.rates),
        settings: report.settings,
    };
    let of_group = |group: &'r Group| Sample {
        by: group.by.clone(),
        counts: is_of_each.then_some([group.fails, group.open, group.holds + group.fails + group.open]),
        rates: &group.rates,
        settings: None,
    };
    [whole]
        .into_iter()
        .chain(report.groups.iter().filter(|group| group.property == summary.property).map(of_group))
        .collect()
}

fn moves(old: &Sample<'_>, new: &Sample<'_>) -> Vec<Move> {
    let test = |measure: &str, before: [u64; 2], now: [u64; 2], higher_is_better: Option<bool>| {
        let settings = old.settings;
        let (old, new_share) = (Share::new(before[0], before[1])?, Share::new(now[0], now[1])?);
        let change =
            if higher_is_better == Some(new_share.rate > old.rate) { ChangeKind::Better } else { ChangeKind::Worse };
        let p = fisher(for_each_seed(before, settings), for_each_seed(now, new.settings));
        Some(Move { measure: measure.into(), by: new.by.clone(), old, new: new_share, p, change })
    };
    let mut moves = Vec::new();
    if let (Some([failed, was_open, before]), Some([fails, open, now])) = (old.counts, new.counts) {
        // A share that is 0 in both cannot be beyond noise, and testing it would only blunt the other tests.
        moves
            .extend((failed + fails > 0).then(|| test("fails", [failed, before], [fails, now], Some(false))).flatten());
        moves.extend(
            (was_open + open > 0).then(|| test("open", [was_open, before], [open, now], Some(false))).flatten(),
        );
    }
    for (position, rate) in new.rates.iter().enumerate() {
        let is_alike = |other: &&Rate| other.formula == rate.formula;
        let earlier = old.rates.iter().filter(is_alike).nth(new.rates[..position].iter().filter(is_alike).count());
        moves.extend(earlier.and_then(|earlier| {
            test(&rate.formula, [earlier.holds, earlier.traces], [rate.holds, rate.traces], rate.higher_is_better)
        }));
    }
    moves
}
