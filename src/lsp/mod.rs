//! The language server: the protocol and the threads around [`editor`](crate::editor).
//!
//! The thread that reads messages only keeps the texts. Each request has a thread of its own, and two more publish the
//! problems, so nothing that is slow holds up an edit.

mod client;
mod lines;
mod publisher;
mod requests;
mod server;

pub(crate) use server::serve;
