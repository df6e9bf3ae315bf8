//! Reads a log while it grows. The lines that are still needed are kept as text, and the usual readers read them again.

mod backlog;
mod layout;

pub(crate) use backlog::Backlog;
pub(crate) use layout::{Framing, Layout};
