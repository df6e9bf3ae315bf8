//! Tests that drive the real binary. They are one target, so that they are linked once.

mod baseline;
mod codes;
mod compare;
mod coverage;
mod diagnosis;
mod episodes;
mod errors;
mod evidence;
mod explanations;
mod find;
mod formatting;
mod formulas;
mod gate;
mod github;
mod html;
mod init;
mod inputs;
mod inspect;
mod literature;
mod manual;
mod models;
#[cfg(target_os = "linux")]
mod mutate;
#[cfg(unix)]
mod outputs;
mod plain_text;
mod plans;
mod playthroughs;
mod prove;
mod rates;
mod readers;
mod readme;
mod recursion;
mod reports;
mod shards;
mod slips;
#[cfg(unix)]
#[cfg(unix)]
mod stale_runs;
mod support;
mod sweeps;
mod terminal;
mod values;
mod verdicts;
mod warnings;
mod watch;
mod why;
mod without_files;
