//! Finds what matches an atom: rows of a trace (`scan`, `sorted`), or atoms of a simulation's state (`state`, `live`).

mod atom_matcher;
mod band;
mod bloom;
mod by_value;
mod directory;
mod key;
mod pattern;
mod scan;
mod sorted;
mod span_ends;
mod state;
mod state_index;
mod value_order;

pub(crate) use atom_matcher::AtomMatcher;
pub(crate) use band::{Band, Places};
pub(crate) use by_value::ByValue;
pub(crate) use key::Key;
pub(crate) use pattern::{Matcher, compare};
pub(crate) use scan::{Selection, numbered, points_of, selections};
pub(crate) use sorted::Index;
pub(crate) use span_ends::SpanEnds;
pub(crate) use state::{AtomId, Change, State};
