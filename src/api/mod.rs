//! The library's entry points, which join reading, simulating and checking.

mod binding;
mod building;
mod checker;
mod covering;
mod events;
mod exploring;
mod facts;
mod input;
mod monitor;
mod mutator;
mod narrating;
mod original;
mod prover;
mod reader;
mod reader_options;
mod rereading;
mod running;
mod simulator;
mod snapshot;
mod streaming;
#[cfg(feature = "harness")]
mod suite;
mod testing;

pub use building::TraceBuilder;
pub use checker::Checker;
pub use covering::Expected;
pub(crate) use exploring::with_setting;
pub use facts::{Fact, Number, Term};
pub use input::Input;
pub use monitor::Monitor;
pub use mutator::Mutator;
pub use narrating::Excerpt;
pub use prover::Prover;
pub use reader::Reader;
pub use reader_options::ReaderOptions;
pub use simulator::Simulator;
#[cfg(feature = "harness")]
pub use suite::Suite;
