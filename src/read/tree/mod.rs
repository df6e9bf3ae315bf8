//! JSON and XML documents. Both become a tree of nodes, in which `document` finds the records.

mod columns;
mod document;
mod embedded;
pub(super) mod json;
mod node;
mod open;
mod pieces;
mod places;
mod recorder;
mod streamed;
mod xes;
mod xml;

#[cfg(any(feature = "parquet", feature = "sqlite"))]
pub(super) use node::Node;
pub(super) use node::{Content, Malformed};
pub(super) use open::{read_json, read_xml};
pub(super) use recorder::Recorder;
