//! Why a formula is false, why an atom is true, and what happened, in words.

// A new variant must be a compile error wherever it has to be thought about.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod citation;
mod cited;
mod computed;
mod explanation;
mod miss;
mod narrator;
mod phrases;
mod picture;
mod quote;
mod reasons;
mod recursion;
mod timeline;
mod why;

pub use explanation::{CitedFact, Explanation};
pub(crate) use narrator::Narrator;
pub use narrator::StoryLine;
pub(crate) use phrases::{length_text, time_text};
pub(crate) use picture::{Picture, Scene};
pub(crate) use reasons::Explainer;
pub(crate) use timeline::{Timeline, all_atoms, rows_matching, timeline, with_namesakes};
pub(crate) use why::{Line, Question, Step, Why, why};
