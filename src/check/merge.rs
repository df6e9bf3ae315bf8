//! Joins the reports of shards into the report that one machine would have made.

use super::checklist::{Checklist, Compiled};
use super::collect::{Collector, ShardReport};
use super::options::Options;
use super::outcome::Report;
use super::settings::Settings;
use super::shard::Shard;
use super::sift::with_query;
use super::sweep::join_settings;
use crate::error::{Code, Diagnostic, Error, Result};
use std::sync::Arc;

/// How many missing or unlike shards are named.
const MOST_NAMED: usize = 10;
pub(crate) const SAME_COMMAND: &str = "run the same command for every shard, changing only I in --shard I/N";

impl Report {
    /// The report of a whole check, from those of all its [shards](crate::Checker::shard) in any order. Fails if one is
    /// missing or there twice, or if they are not of the same check.
    pub fn merge(shards: impl IntoIterator<Item = Report>) -> Result<Report> {
        let named = shards.into_iter().zip(1..).map(|(report, number)| (format!("report {number}"), report));
        merge(named, &|_| {})
    }
}

/// Each report comes with what errors call it. `adjust` may change the reporting flags.
pub(crate) fn merge(reports: impl Iterator<Item = (String, Report)>, adjust: &dyn Fn(&mut Options)) -> Result<Report> {
    let mut shards: Vec<ShardReport> =
        reports.map(|(name, report)| ShardReport::new(name, report)).collect::<Result<_>>()?;
    shards.sort_by_key(|shard| shard.state.part.index);
    let first = shards.first().ok_or_else(no_shards)?;
    Error::unless_empty(shards.iter().filter_map(|shard| difference(shard, first)).take(MOST_NAMED).collect())?;
    let parts: Vec<_> = shards.iter().map(|shard| (shard.name.as_str(), shard.state.part)).collect();
    Error::unless_empty(miscounted(&parts, first.state.part.count))?;

    let replay = first.report.replay.clone();
    if !first.state.sweep.is_empty() {
        return Ok(Report { replay, ..merge_sweep(&shards, adjust)? });
    }

    let mut options = first.state.options.clone();
    for shard in &shards {
        shard.state.add_reporting_to(&mut options);
    }
    adjust(&mut options);
    let mut spec = first.state.properties.open()?;
    if let Some(query) = &first.state.covered {
        spec = with_query(&spec, query)?;
    }
    let settings = Settings {
        options,
        baseline: first.state.baseline.clone().map(Arc::new),
        sampling: first.state.sampling,
        is_sifting: first.state.covered.is_some(),
        covered: first.state.covered.clone(),
        ..Settings::default()
    };
    let compiled = Compiled::new(&spec, &settings)?;
    let checklist = Checklist::new(&spec, &settings, &compiled);
    checklist.allow_shards()?;

    let mut collector = Collector::new(&checklist);
    for shard in shards {
        collector.add_shard(shard)?;
    }
    Ok(Report { replay, ..collector.finish()? })
}

/// The shards have the same settings.
fn merge_sweep(shards: &[ShardReport], adjust: &dyn Fn(&mut Options)) -> Result<Report> {
    let mut settings = Vec::new();
    for (position, (by, _)) in shards[0].state.sweep.iter().enumerate() {
        let own = |shard: &ShardReport| {
            let report = serde_json::from_str(&shard.state.sweep[position].1);
            Ok((shard.name.clone(), report.map_err(|_| shard.fault("this shard's report is damaged"))?))
        };
        let reports: Vec<(String, Report)> = shards.iter().map(own).collect::<Result<_>>()?;
        settings.push((by.clone(), merge(reports.into_iter(), adjust)?));
    }
    Ok(join_settings(settings).ok_or_else(no_shards)?)
}

/// How a shard differs from the first, if it belongs to another check.
fn difference(shard: &ShardReport, first: &ShardReport) -> Option<Diagnostic> {
    let own = &shard.state;
    let other = &first.state;
    let difference = if own.properties.content() != other.properties.content() {
        "was made from other properties".into()
    } else if own.part.count != other.part.count {
        format!("is one of {}, another number", own.part.count)
    } else if own.options != other.options
        || own.sampling.confidence() != other.sampling.confidence()
        || own.covered != other.covered
    {
        "was checked with other options".into()
    } else if own.baseline != other.baseline {
        "was checked with another baseline".into()
    } else if !own.sweep.iter().map(|(by, _)| by).eq(other.sweep.iter().map(|(by, _)| by)) {
        "sweeps other settings".into()
    } else if own.inputs == other.inputs {
        return None;
    } else if shard.report.replay.is_some() {
        "has another model or other seeds".into()
    } else {
        "was given other traces, or other options for reading them,".into()
    };
    let fault = shard.fault(format!("this shard {difference} than {}", first.name));
    Some(fault.hint(SAME_COMMAND))
}

pub(crate) fn no_shards() -> Diagnostic {
    Diagnostic::new(Code::Shard, "there is no shard to merge").hint("nothing passes by being empty")
}

/// The shards that are out of range, there twice, or missing. Each has the name of its file, and they are sorted by index.
pub(crate) fn miscounted(shards: &[(&str, Shard)], count: u64) -> Vec<Diagnostic> {
    let fault = |name: &str, message: String| Diagnostic::new(Code::Shard, message).in_file(name);
    let mut faults = Vec::new();
    for (name, part) in shards {
        if Shard::new(part.index, count).is_err() {
            faults.push(fault(name, format!("there is no shard {part}")));
        }
    }
    for ((earlier, part), (later, later_part)) in shards.iter().zip(shards.iter().skip(1)) {
        if later_part == part {
            faults.push(fault(later, format!("shard {part} is there twice: here, and in {earlier}")));
        }
    }
    let is_missing = |index: &u64| shards.binary_search_by_key(index, |(_, part)| part.index).is_err();
    for index in (1..=count).filter(is_missing).take(MOST_NAMED) {
        faults.push(Diagnostic::new(Code::Shard, format!("shard {index}/{count} is missing")));
    }
    faults
}
