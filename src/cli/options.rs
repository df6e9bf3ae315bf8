//! The groups of options that several commands share, and what each group sets up.

use super::values::{formats, pair, parsed, report_target};
use crate::{Checker, Format, Options, Reader, ReaderOptions, Shard, Spec};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

#[derive(Debug, Args)]
#[command(next_help_heading = "Running")]
pub(super) struct Running {
    /// The seed of the run, or of the first of several
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Leave out the rules and given facts of this name (repeatable)
    #[arg(long, value_name = "RULE")]
    pub without: Vec<String>,
    #[command(flatten)]
    pub constants: Constants,
    /// The most distinct atoms of a run, past which it counts as running away
    #[arg(long = "max-atoms", value_name = "N", default_value_t = crate::simulate::DEFAULT_LIMIT)]
    pub limit: usize,
}

#[derive(Debug, Args)]
pub(super) struct Constants {
    /// Give a constant another value (repeatable)
    #[arg(long, value_name = "CONST=VALUE", value_parser = pair)]
    pub set: Vec<(String, String)>,
}

impl Constants {
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|(name, value)| format!("--set={name}={value}"))
    }

    pub fn apply(&self, spec: Spec) -> crate::Result<Spec> {
        self.set.iter().try_fold(spec, |spec, (name, value)| spec.with_constant(name, value))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Denied {
    /// A property that never applied on any trace
    Vacuous,
    /// Any warning
    Warnings,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Checking")]
pub(super) struct Checking {
    /// Take each trace as the whole story, so that nothing is open
    #[arg(long)]
    complete: bool,
    /// Check only this property (repeatable)
    #[arg(long, value_name = "NAME")]
    property: Vec<String>,
    /// Start the diagnosis at this property (repeatable)
    #[arg(long, value_name = "NAME")]
    root: Vec<String>,
    /// Show what this property rests on where it holds (repeatable)
    #[arg(long, value_name = "NAME")]
    explain: Vec<String>,
    /// Give the rates for each value of this field, which has one value in each trace (repeatable)
    #[arg(long, value_name = "FIELD")]
    by: Vec<String>,
    /// How many counterexamples to give for each failure
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    /// The steps that one property may take on one trace [default: 200 million, and 500 for each fact]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
    /// Check only the I-th of N parts of the files or seeds; `merge` joins the JSON reports
    #[arg(long, value_name = "I/N", value_parser = parsed::<Shard>)]
    shard: Option<Shard>,
}

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Reading logs")]
pub(super) struct Reading {
    /// The field that holds a record's time [default: time, t, timestamp, step, tick, ...]
    #[arg(long, value_name = "FIELD")]
    time: Option<String>,
    /// The field that holds a record's name [default: type, event, event_type, action, ...]
    #[arg(long = "type", value_name = "FIELD")]
    type_field: Option<String>,
    /// Make one trace for each value of this field
    #[arg(long, value_name = "FIELD")]
    split: Option<String>,
    /// Make each record a time point of its own
    #[arg(long)]
    each_record: bool,
    /// Where in a JSON or XML document the records are, as 'games.*.missions.*'
    #[arg(long, value_name = "PATH")]
    records: Option<String>,
    /// How times are written: seconds or milliseconds since 1970, months, or a format such as %d/%m/%Y
    #[arg(long, value_name = "FORM")]
    dates: Option<String>,
    /// The encoding, if it is none of UTF-8, UTF-16 and Latin-1
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Pass over broken lines, and count them in the report
    #[arg(long)]
    skip_broken: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Reporting {
    /// The format of standard output
    #[arg(long, value_parser = formats(), default_value = "text")]
    pub format: Format,
    #[command(flatten)]
    pub gating: Gating,
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Gating {
    /// Also write a report to a file, or add it to a stream or the job summary (repeatable)
    #[arg(long, value_name = "FORMAT=PATH", value_parser = report_target)]
    pub report: Vec<(Format, PathBuf)>,
    /// Make these a failure (repeatable)
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    pub deny: Vec<Denied>,
    /// List only the first 20 traces, and the first 20 on which each property fails; the rates count them all
    #[arg(long)]
    pub brief: bool,
    /// A file of known failures, which do not fail the run
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Write the failures of this run to that file, keeping its reasons
    #[arg(long, requires = "baseline")]
    pub update_baseline: bool,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Formats {
    /// The format of standard output
    #[arg(long, value_parser = formats(), default_value = "text")]
    pub format: Format,
    /// Also write a report to a file, or add it to a stream or the job summary (repeatable)
    #[arg(long, value_name = "FORMAT=PATH", value_parser = report_target)]
    pub report: Vec<(Format, PathBuf)>,
}

/// Applies a builder's method if its option was given.
pub(super) fn given<B, T>(builder: B, option: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => set(builder, value),
        None => builder,
    }
}

impl Checking {
    /// A checker that keeps what the formats need, and no more.
    pub fn checker<'s>(&self, spec: &'s Spec, reporting: &Reporting, threads: Option<usize>) -> Checker<'s> {
        let options = Options {
            top_down: false,
            complete: self.complete,
            properties: self.property.clone(),
            roots: self.root.clone(),
            examples: self.examples,
            explain: self.explain.clone(),
            by: self.by.clone(),
            budget: self.budget,
            brief: reporting.is_brief(),
            // A shard cannot know which formats the merge will be asked for.
            timelines: reporting.wants(Format::Html) || self.shard.is_some(),
            deny_vacuous: reporting.denies(Denied::Vacuous),
            deny_warnings: reporting.denies(Denied::Warnings),
        };
        let checker = given(Checker::new(spec).options(options), self.shard, Checker::shard);
        given(checker, threads, Checker::threads)
    }
}

impl Reporting {
    pub fn wants(&self, format: Format) -> bool {
        self.format == format || self.gating.report.iter().any(|(wanted, _)| *wanted == format)
    }

    /// Whether no format is to list every trace.
    pub fn is_brief(&self) -> bool {
        self.gating.brief || ![Format::Json, Format::Junit, Format::Sarif].into_iter().any(|format| self.wants(format))
    }

    pub fn denies(&self, what: Denied) -> bool {
        self.gating.deny.contains(&what)
    }
}

impl Reading {
    pub fn arguments(&self) -> Vec<String> {
        let Reading { time, type_field, split, each_record, records, dates, encoding, skip_broken } = self;
        let valued = [
            ("time", time),
            ("type", type_field),
            ("split", split),
            ("records", records),
            ("dates", dates),
            ("encoding", encoding),
        ];
        let valued = valued.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        let flags = [each_record.then_some("--each-record"), skip_broken.then_some("--skip-broken")];
        valued.chain(flags.into_iter().flatten().map(String::from)).collect()
    }

    pub fn reader(&self, threads: Option<usize>) -> crate::Result<Reader> {
        let options = ReaderOptions {
            time: self.time.clone(),
            type_field: self.type_field.clone(),
            split: self.split.clone(),
            each_record: self.each_record,
            records: self.records.clone(),
            dates: self.dates.clone(),
            encoding: self.encoding.clone(),
            skip_broken: self.skip_broken,
        };
        given(Reader::new(), threads, Reader::threads).options(options)
    }
}
