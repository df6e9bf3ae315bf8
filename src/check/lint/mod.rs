//! Warnings about properties that are unlikely to mean what they say.

mod base_cases;
mod demands;
mod fit;
mod likeness;
mod mentions;
mod merges;
mod mismatch;
mod reliances;
mod shapes;
mod sites;
mod suspicions;
mod tautology;
mod vocabulary;

pub(crate) use mentions::Mentions;
pub(crate) use mismatch::slip_warnings;
pub(crate) use reliances::Reliances;
pub(crate) use shapes::{shape_warnings, unrestricted_warning};
pub(crate) use suspicions::{Cleared, Suspicions};
pub(crate) use vocabulary::Vocabulary;
