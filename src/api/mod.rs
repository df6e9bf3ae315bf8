//! The library's entry points, which join reading, simulating and checking.

mod checker;
mod reader;

pub use checker::Checker;
pub use reader::Reader;
