//! The `tracecheck` command: arguments, files, colour and exit status.

mod args;
mod output;
mod verify;

use crate::error::{Result, Severity};
use args::{Cli, Command};
use clap::Parser;
use std::ffi::OsString;

const BAD_INPUT: u8 = 2;

/// Runs the `tracecheck` command, whose own name is the first argument, and returns its exit status.
pub fn run_command(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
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
        Command::Verify(args) => verify::run(args, false, threads),
        Command::Diagnose(args) => verify::run(args, true, threads),
    }
}
