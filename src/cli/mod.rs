//! The `tracecheck` command: arguments, files, colour and exit status.

mod args;
mod baseline;
mod batch;
mod check;
mod compare;
mod convert;
mod coverage;
mod follow;
mod format;
mod guard;
mod help;
mod init;
mod inspect;
mod listing;
mod merge;
mod models;
mod options;
mod output;
mod prove;
mod status;
mod values;
mod verify;
mod watch;

use crate::error::{Result, Severity};
use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use status::BAD_INPUT;
use std::ffi::OsString;

/// Runs the `tracecheck` command, whose own name is the first argument, and returns its exit status.
pub fn run_command(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match help::command().try_get_matches_from(arguments).and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(usage) => {
            output::usage(&usage);
            return if usage.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    dispatch(&cli).unwrap_or_else(|error| {
        output::to_stderr(error.diagnostics(), Severity::Error);
        BAD_INPUT
    })
}

fn dispatch(cli: &Cli) -> Result<u8> {
    let threads = cli.threads.map(usize::from);
    match &cli.command {
        Command::Init { world, output } => init::run(*world, output.as_deref().unwrap_or("".as_ref())),
        Command::Verify(args) => verify::run(args, false, threads),
        Command::Diagnose(args) => verify::run(args, true, threads),
        Command::Watch(args) => watch::run(args),
        Command::Prove(args) => prove::run(args, threads),
        Command::Find(args) => inspect::find(args, threads),
        Command::Coverage(args) => coverage::run(args, threads),
        Command::Compare(args) => compare::run(args),
        Command::Show(args) => inspect::show(args, threads),
        Command::Check(args) => check::run(args),
        Command::Fmt(args) => format::run(args),
        #[cfg(feature = "lsp")]
        Command::Lsp { .. } => {
            let is_shut_down = crate::lsp::serve().map_err(|cause| crate::Error::io("the language server", &cause))?;
            Ok(u8::from(!is_shut_down))
        }
        Command::Simulate(args) => models::simulate(args, threads),
        Command::Explore(args) => models::explore(args, threads),
        Command::Mutate(args) => models::mutate(args, threads),
        Command::Merge(args) => merge::run(args),
        Command::Why(args) => models::why(args),
        Command::Pddl(args) => models::pddl(args),
        Command::Narrate(args) => models::narrate(args, threads),
        Command::Convert(args) => convert::run(args, threads),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "tracecheck", &mut script);
            output::to_stdout(|out| out.write_all(&script)).map(|()| 0)
        }
    }
}
