//! Tests of the simulator, through the library's public interface.

mod chance;
#[path = "../reference/dice.rs"]
#[allow(dead_code, reason = "models are made only from tapes")]
mod dice;
mod errors;
mod firing;
mod generated;
mod model;
mod naive;
mod narration;
mod print;
mod random;
mod support;
