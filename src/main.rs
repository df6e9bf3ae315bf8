//! The `tracecheck` command.

fn main() -> std::process::ExitCode {
    tracecheck::run_command(std::env::args_os()).into()
}
