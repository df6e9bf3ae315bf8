//! What an editor asks about `.ttl` files. It speaks of paths and byte offsets, and knows no protocol.
//!
//! A `workspace` is the state of the files at one moment. It gives each file as a `view` of the `program` that it is part
//! of, and the other modules answer one kind of question about a view.

mod built_ins;
mod completion;
mod contents;
mod cursor;
mod fixes;
mod highlight;
mod hover;
mod importers;
mod navigation;
mod outline;
mod problems;
mod program;
mod project;
mod sample;
mod workspace;

pub(crate) use completion::{Completion, completions};
pub(crate) use fixes::fixes;
pub(crate) use highlight::{Kind, highlights};
pub(crate) use hover::hover;
pub(crate) use navigation::{Places, definition, name_at, references, rename};
pub(crate) use outline::{Heading, outline};
pub(crate) use problems::{Problem, problems, verdicts};
pub(crate) use program::View;
pub(crate) use workspace::Workspace;
