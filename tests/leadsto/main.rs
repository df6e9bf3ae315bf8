//! Tests of the `.lt`, `.fm` and `.tr` files of the LEADSTO simulator and the TTL Checker.

mod models;
mod mutations;
mod properties;
#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "it is shared with the tests of the command line")]
mod support;
