//! The command line. Help and completions are made from these definitions.

use crate::{Checker, Format, Reader, Spec};
use clap::{Args, Parser, Subcommand};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Checks temporal properties on the traces of stories and simulations, and finds the component at fault.
#[derive(Debug, Parser)]
#[command(name = "tracecheck", version, after_help = EXIT_STATUS)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

const EXIT_STATUS: &str =
    "Exit status: 0 all hold, 1 a property fails, 2 bad input or usage, 3 none fails but one is open.";

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Check every property, then diagnose each failing root
    #[command(override_usage = "tracecheck verify [OPTIONS] <TRACE>... <PROPS.ttl>", after_help = EXIT_STATUS)]
    Verify(Verify),
    /// Check only what the top-down walk of the interlevel relations needs
    #[command(override_usage = "tracecheck diagnose [OPTIONS] <TRACE>... <PROPS.ttl>", after_help = EXIT_STATUS)]
    Diagnose(Verify),
}

#[derive(Debug, Args)]
pub(super) struct Verify {
    /// Traces (files, folders, or - for standard input), then the file of properties
    #[arg(required = true, num_args = 1.., value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub reporting: Reporting,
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
    /// How many counterexamples to give for each failure
    #[arg(long, value_name = "N", default_value_t = 3)]
    examples: usize,
    /// The steps that one property may take on one trace [default: 200 million, and 500 for each fact]
    #[arg(long, value_name = "STEPS")]
    budget: Option<u64>,
}

#[derive(Debug, Args)]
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
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reporting")]
pub(super) struct Reporting {
    /// The format of standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

/// Applies a builder's method if its option was given.
pub(super) fn given<B, T>(builder: B, option: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => set(builder, value),
        None => builder,
    }
}

impl Checking {
    pub fn checker<'s>(&self, spec: &'s Spec, threads: Option<usize>) -> Checker<'s> {
        let checker = Checker::new(spec).complete(self.complete).examples(self.examples);
        let checker = self.root.iter().fold(self.property.iter().fold(checker, Checker::property), Checker::root);
        given(given(checker, self.budget, Checker::budget), threads, Checker::threads)
    }
}

impl Reading {
    pub fn reader(&self) -> Reader {
        let reader = given(Reader::new().each_record(self.each_record), self.time.as_ref(), Reader::time);
        given(given(reader, self.type_field.as_ref(), Reader::type_field), self.split.as_ref(), Reader::split)
    }
}
