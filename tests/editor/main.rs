//! The language server, through the real binary.

mod client;
mod completion;
mod navigation;
mod problems;
mod protocol;
