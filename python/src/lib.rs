//! `tracecheck._native`: the Rust library as Python classes. The package's own modules give them their friendly form.

mod check;
mod compare;
mod coverage;
mod inputs;
mod monitor;
mod mutate;
mod prove;
mod report;
mod settings;
mod spec;
mod work;

use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs the `tracecheck` command, whose own name is the first argument, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tracecheck::run_command(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::check::{Check, simulate};
    #[pymodule_export]
    use super::compare::Comparison;
    #[pymodule_export]
    use super::coverage::Coverage;
    #[pymodule_export]
    use super::inputs::{Frame, Input, Trace};
    #[pymodule_export]
    use super::monitor::Monitor;
    #[pymodule_export]
    use super::mutate::MutationReport;
    #[pymodule_export]
    use super::prove::ProofReport;
    #[pymodule_export]
    use super::report::{Report, read_baseline};
    #[pymodule_export]
    use super::run_command;
    #[pymodule_export]
    use super::spec::Spec;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
