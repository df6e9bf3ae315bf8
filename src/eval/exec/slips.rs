//! What an evaluation meets that is false by the language's rules, and is hardly ever meant.

use crate::spec::Var;
use crate::term::Term;

#[derive(Clone, Debug, Default)]
pub(crate) struct Slips {
    /// The last text that stood where a number or a list was needed.
    pub type_mismatch: Option<String>,
    /// Of the patterns that are no regular expression, the first in the alphabet.
    pub bad_regex: Option<String>,
    /// The earliest.
    pub several: Option<Several>,
}

/// A place where one value was asked for, and there were several.
#[derive(Clone, Debug)]
pub(crate) struct Several {
    /// The variable that takes them.
    pub var: Var,
    pub trace: String,
    pub point: u64,
    pub time: String,
    /// The least two.
    pub values: [Term; 2],
}

impl Slips {
    pub fn is_empty(&self) -> bool {
        self.type_mismatch.is_none() && self.bad_regex.is_none() && self.several.is_none()
    }

    /// Adds those of later points.
    pub fn extend(&mut self, later: Slips) {
        self.type_mismatch = later.type_mismatch.or(self.type_mismatch.take());
        self.bad_regex = self.bad_regex.take().into_iter().chain(later.bad_regex).min();
        self.several = self.several.take().into_iter().chain(later.several).min_by_key(|several| several.point);
    }
}
