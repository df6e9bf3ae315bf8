//! The commands and their arguments. Help and completions are made from these definitions.

use super::options::{Checking, Constants, Formats, Gating, Reading, Reporting, Running};
use super::values::{length_of_time, pair, parsed, share, size, stamp};
use crate::Shard;
use crate::term::Number;
use clap::{Args, Parser, Subcommand};
use std::num::{NonZeroU64, NonZeroUsize};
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
    /// Write a starter project: a model, its properties and a CI file
    Init {
        /// The bundled story world to start from
        #[arg(value_enum, default_value_t)]
        world: super::init::World,
        /// The folder to write to [default: the current one]
        #[arg(short, long, value_name = "FOLDER")]
        output: Option<PathBuf>,
    },
    /// Check every property, then diagnose each failing root
    #[command(override_usage = "tracecheck verify [OPTIONS] <TRACE>... <PROPS.ttl>\n       tracecheck verify [OPTIONS] <TRACE>... [PROPS.ttl] -e <FORMULA>", after_help = EXIT_STATUS)]
    Verify(Verify),
    /// Check only what the top-down walk of the interlevel relations needs
    #[command(override_usage = "tracecheck diagnose [OPTIONS] <TRACE>... <PROPS.ttl>\n       tracecheck diagnose [OPTIONS] <TRACE>... [PROPS.ttl] -e <FORMULA>", after_help = EXIT_STATUS)]
    Diagnose(Verify),
    /// Follow a growing log or a pipe, and report each violation as soon as it is certain
    #[command(after_help = EXIT_STATUS)]
    Watch(Watch),
    /// Decide whether each parent follows from its children, in every story
    #[command(
        after_help = "Exit status: 0 all are proved, 1 one is refuted, 2 bad input or usage, 3 one is undecided."
    )]
    Prove(Prove),
    /// List every match of a pattern: story sifting
    #[command(override_usage = "tracecheck find [OPTIONS] <TRACE>... <QUERY>")]
    Find(Find),
    /// Count on how many traces a pattern such as 'knot(name: K)' takes each value
    #[command(
        override_usage = "tracecheck coverage [OPTIONS] <TRACE>... <PATTERN>",
        after_help = "Exit status: 0 done, 1 the coverage is below --min-coverage, 2 bad input or usage."
    )]
    Coverage(Cover),
    /// Say what broke, what was mended and which rates moved between two JSON reports
    #[command(after_help = "Exit status: 0 nothing is broken or worse, 1 something is, 2 bad input or usage.")]
    Compare(Compare),
    /// Say what is in a trace, and draw its timeline
    Show(Show),
    /// Report the errors and warnings of a file of properties or a model, without a trace
    Check(Check),
    /// Lay out .ttl files in one style, changing only white space
    #[command(after_help = "Exit status: 0 done, 1 --check found a file that is not formatted, 2 bad input or usage.")]
    Fmt(Fmt),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    #[cfg(feature = "lsp")]
    Lsp {
        /// Some editors add this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Run a model and write its trace
    Simulate(Simulate),
    /// Run a model many times and check each run, writing no traces
    #[command(after_help = EXIT_STATUS)]
    Explore(Explore),
    /// Plant faults in a model, one at a time, and see whether the properties notice them
    #[command(after_help = "Exit status: 0 done, 1 the score is below --min-score, 2 bad input or usage.")]
    Mutate(Mutate),
    /// Join the JSON reports of all the shards of a check into the report of the whole
    #[command(after_help = EXIT_STATUS)]
    Merge(Merge),
    /// Tell how an atom came to be true or to end, or why it never came
    Why(WhyArgs),
    /// Write a planning problem of a model as PDDL
    Pddl(Pddl),
    /// Tell a trace as a story
    Narrate(Narrate),
    /// Write a trace as .trace, .tr or JSON Lines, or a .lt or .fm file as .ttl
    Convert(Convert),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Args)]
pub(super) struct Verify {
    /// Traces (files, folders, or - for standard input), then the file of properties
    #[arg(required = true, num_args = 1.., value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Check this formula, and not the file's properties; the file may then be left out (repeatable)
    #[arg(short = 'e', long, value_name = "FORMULA", allow_hyphen_values = true)]
    pub formula: Vec<String>,
    /// Check a single log that is larger than this piece by piece, as `watch` does: 500M, or 2G [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,
    #[command(flatten)]
    pub constants: Constants,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum WatchFormat {
    /// Each violation with its explanation, and at the end the report
    #[default]
    Text,
    /// One JSON object for each violation
    Jsonl,
}

#[derive(Debug, Args)]
pub(super) struct Watch {
    /// A file, a named pipe, or - for standard input
    pub log: PathBuf,
    #[arg(value_name = "PROPS.ttl")]
    pub properties: PathBuf,
    /// Stop at the first violation
    #[arg(long)]
    pub fail_fast: bool,
    /// Allow a record's time to lie this much before that of an earlier record: 5, or 30s
    #[arg(long, value_name = "TIME", value_parser = length_of_time)]
    pub lateness: Option<f64>,
    /// Take a file to have ended once it has not grown for this long: 0, 30s or 5m [default: never]
    #[arg(long, value_name = "TIME", value_parser = length_of_time)]
    pub idle: Option<f64>,
    /// The format of standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: WatchFormat,
    #[command(flatten)]
    pub constants: Constants,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub gating: Gating,
}

#[derive(Debug, Args)]
pub(super) struct Prove {
    /// The file with the interlevel relations
    #[arg(value_name = "PROPS.ttl")]
    pub properties: PathBuf,
    /// Decide only the relation of this parent (repeatable)
    #[arg(long, value_name = "NAME")]
    pub property: Vec<String>,
    /// Save the counterexamples: the first to a .trace file, or all to a folder
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The time from one point of a story to the next [default: the step of the file's clock or read, or 1]
    #[arg(long, value_name = "TIME", value_parser = length_of_time)]
    pub step: Option<f64>,
    /// The most points in which a counterexample may change [default: enough for all the windows]
    #[arg(long, value_name = "POINTS")]
    pub length: Option<NonZeroU64>,
    /// The most names that a counterexample may add [default: 3]
    #[arg(long, value_name = "NAMES")]
    pub cast: Option<usize>,
    /// The steps that one relation may take [default: 200 million]
    #[arg(long, value_name = "STEPS")]
    pub budget: Option<u64>,
    #[command(flatten)]
    pub constants: Constants,
    #[command(flatten)]
    pub formats: Formats,
}

#[derive(Debug, Args)]
pub(super) struct Mutate {
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// The properties that are put to the test
    #[arg(value_name = "PROPS.ttl")]
    pub properties: PathBuf,
    /// The most runs of each mutant, with seeds that count up; a model without chance is run once
    #[arg(long, value_name = "N", default_value = "100")]
    pub runs: NonZeroU64,
    /// Change only the rules, facts or declarations of this name (repeatable)
    #[arg(long, value_name = "NAME")]
    pub rule: Vec<String>,
    /// Fail if less than this share is noticed of the mutants that change a story: 0.9, or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub min_score: Option<f64>,
    /// Try only part I of N of the mutants; `merge` joins the JSON reports
    #[arg(long, value_name = "I/N", value_parser = parsed::<Shard>)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub formats: Formats,
}

#[derive(Debug, Args)]
pub(super) struct Query {
    /// Traces, perhaps a .ttl file as for --from, then the query: 'A, B, t: time where FORMULA', a formula, or the name of a definition
    #[arg(required = true, num_args = 1.., value_name = "TRACE... QUERY")]
    pub arguments: Vec<String>,
    /// A .ttl file whose definitions, sorts and constants the query may use
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub constants: Constants,
    /// Take each trace as the whole story, so that nothing is open
    #[arg(long)]
    pub complete: bool,
    /// The steps that the query may take on one trace
    #[arg(long, value_name = "STEPS")]
    pub budget: Option<u64>,
}

#[derive(Debug, Args)]
pub(super) struct Find {
    #[command(flatten)]
    pub query: Query,
    /// List only the earliest N matches
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// How to list them
    #[arg(long, value_enum, default_value_t)]
    pub format: crate::report::ListFormat,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub(super) struct Cover {
    #[command(flatten)]
    pub query: Query,
    /// The values that should be reached: a,b,c or a sort's name, or @FILE with one a line. VARIABLE= may stand before them (repeatable)
    #[arg(long, value_name = "VALUES")]
    pub expect: Vec<String>,
    /// Fail if less than this share of them is reached: 0.9, or 90%
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub min_coverage: Option<f64>,
    /// Search only the I-th of N parts of the files; `merge` joins the JSON reports
    #[arg(long, value_name = "I/N", value_parser = parsed::<Shard>)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub formats: Formats,
}

#[derive(Debug, Args)]
pub(super) struct Compare {
    /// The JSON report of the earlier build, or a folder with those of its shards
    #[arg(value_name = "OLD.json")]
    pub old: PathBuf,
    /// That of the later build
    #[arg(value_name = "NEW.json")]
    pub new: PathBuf,
    /// Call a property broken or mended only if that is beyond noise, since a rare failure comes and goes by chance
    #[arg(long)]
    pub beyond_noise: bool,
    #[command(flatten)]
    pub formats: Formats,
}

#[derive(Debug, Args)]
pub(super) struct Show {
    /// A file, or - for standard input
    pub trace: PathBuf,
    /// Draw only the atoms that match one of these, as 'belief(BoyB, _)' or a name
    pub patterns: Vec<String>,
    /// A .ttl file that says how to read the log
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The most rows of the timeline
    #[arg(long, value_name = "N", default_value_t = 40)]
    pub limit: usize,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub(super) struct Check {
    /// Files of properties or models, or - for standard input
    #[arg(required = true, value_name = "PROPS.ttl")]
    pub files: Vec<PathBuf>,
    /// Make these a failure
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    pub deny: Vec<String>,
    /// Print how each property would be evaluated
    #[arg(long)]
    pub plan: bool,
    /// The format of standard output
    #[arg(long, value_enum, default_value_t)]
    pub format: CheckFormat,
    #[command(flatten)]
    pub constants: Constants,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum CheckFormat {
    /// A line for each file, with the messages on standard error
    #[default]
    Text,
    /// One object, with the errors and the warnings of all the files
    Json,
}

#[derive(Debug, Args)]
pub(super) struct Fmt {
    /// Files to rewrite, folders to search for them, or - to copy standard input to standard output
    #[arg(default_value = ".", value_name = "PATH")]
    pub files: Vec<PathBuf>,
    /// Write nothing, and list the files that would change
    #[arg(long)]
    pub check: bool,
}

#[derive(Debug, Args)]
pub(super) struct Convert {
    /// A trace of any format, a .lt model or a .fm file of properties
    pub input: PathBuf,
    /// The same as --output
    #[arg(value_name = "OUTPUT", conflicts_with = "output")]
    pub target: Option<PathBuf>,
    /// The file to write, whose extension gives the format [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The format of a trace, where no extension gives it [default: trace]
    #[arg(long, value_enum)]
    pub format: Option<crate::write::TraceFormat>,
    #[command(flatten)]
    pub constants: Constants,
    /// A .ttl file that says how to read the log
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub(super) struct Simulate {
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// The file to write [default: standard output]. With --runs: a folder, or a file name to be numbered
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// The format of a trace, where no extension gives it [default: trace]
    #[arg(long, value_enum)]
    pub format: Option<crate::write::TraceFormat>,
    /// Write this many runs, with seeds that count up
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroU64>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Debug, Args)]
pub(super) struct Explore {
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// The properties to check [default: the model's own]
    #[arg(value_name = "PROPS.ttl")]
    pub properties: Option<PathBuf>,
    /// How many runs of each setting, with seeds that count up [default: 100, or at most 10000 with --until-sure]
    #[arg(long, value_name = "N")]
    pub runs: Option<NonZeroU64>,
    /// Explore each of these values of a constant (repeatable)
    #[arg(long, value_name = "CONST=a,b,c", value_parser = pair)]
    pub sweep: Vec<(String, String)>,
    /// Stop once a sequential test has decided each bound on a rate; one that it cannot decide is open
    #[arg(long)]
    pub until_sure: bool,
    /// How sure that is [default: 95%]
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "until_sure")]
    pub confidence: Option<f64>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub checking: Checking,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Debug, Args)]
pub(super) struct Merge {
    /// The JSON reports, or folders that hold them
    #[arg(required = true, value_name = "SHARD.json")]
    pub shards: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

#[derive(Debug, Args)]
pub(super) struct WhyArgs {
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// As 'performs(GirlA, date(_))'; with '!' before it, to ask why it ended
    pub atom: String,
    /// Ask why it is, or is not, true at this time
    #[arg(long, value_name = "TIME", value_parser = stamp, allow_negative_numbers = true)]
    pub at: Option<Number>,
    /// List every firing, with its premises and what was true all along
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Debug, Args)]
pub(super) struct Pddl {
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// The `plan` statement whose first search to write [default: the first that fires]
    #[arg(long, value_name = "NAME")]
    pub plan: Option<String>,
    /// The folder for domain.pddl and problem.pddl [default: both to standard output]
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub running: Running,
}

#[derive(Debug, Args)]
pub(super) struct Narrate {
    /// A file, or - for standard input
    pub trace: PathBuf,
    /// The file with the `narrate` templates
    #[arg(value_name = "MODEL.ttl")]
    pub model: PathBuf,
    /// Tell only the facts that match one of these, as 'line(speaker: Mae)' or a name
    pub patterns: Vec<String>,
    /// Tell only what begins at this time or later
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub since: Option<String>,
    /// Tell only what begins at this time or earlier
    #[arg(long, value_name = "TIME", allow_negative_numbers = true)]
    pub until: Option<String>,
    #[command(flatten)]
    pub reading: Reading,
}
