//! Tests that drive the real binary. They are one target, so that they are linked once.

mod diagnosis;
mod errors;
mod formulas;
mod inputs;
mod readers;
mod readme;
mod support;
mod verdicts;
mod warnings;
