//! The library's entry points, which join reading, simulating and checking.

mod checker;
mod reader;
mod simulator;

pub use checker::Checker;
pub use reader::Reader;
pub use simulator::Simulator;
