//! What a reader decided, left out or was unsure of.

use crate::error::Diagnostic;
use crate::term::date::DateForm;

#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub notes: Vec<String>,
    pub doubts: Vec<Doubt>,
    pub skipped_lines: u64,
    pub first_skipped: Option<Diagnostic>,
}

/// A second plausible reading of a file. A trace is read before its properties may be known, so the reader says what
/// they would have to do for the reading to matter, and the checker warns only then.
#[derive(Clone, Debug)]
pub(crate) struct Doubt {
    pub warning: Diagnostic,
    /// One property does all of these.
    pub matters_if: Vec<Reliance>,
}

/// Something that the properties may do.
#[derive(Clone, Debug)]
pub(crate) enum Reliance {
    /// One of them is more than a test of each record by itself.
    RelatesRecords,
    /// One depends on the order of the points.
    OrdersPoints,
    /// One depends on the stamps.
    MeasuresTime,
    /// One has a `->>` without a delay.
    LooksOneStep,
    /// One has a quoted date that does not sort as a text among dates of this form.
    HasDateUnlike(DateForm),
    Reads(String),
    Ignores(String),
    /// One uses the field together with a stamp, a date or a length of time.
    TreatsAsTime(String),
    /// One compares the field by `<` or the like.
    Orders(String),
    NamesOneOf(Vec<String>),
    HasConstant(String),
    /// The fields that they read do not tell some blocks of records apart. Each field comes with a number for its value
    /// in each block, or without a name if it counts as read anyway.
    Confuses {
        blocks: usize,
        fields: Vec<(Option<String>, Vec<i64>)>,
    },
}

impl Doubt {
    pub fn new(warning: Diagnostic, matters_if: impl IntoIterator<Item = Reliance>) -> Doubt {
        Doubt { warning, matters_if: matters_if.into_iter().collect() }
    }
}

/// What has stood in a field, as far as that decides how its other values are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cells {
    /// Numbers, truth values or dates.
    pub numbers: bool,
    /// Numbers other than whole ones, which a column of codes would spell out.
    pub fractions: bool,
    pub texts: bool,
    /// Such as `NA`.
    pub marks: bool,
    /// Such as `007`, in a table.
    pub codes: bool,
}

impl Cells {
    pub fn or(self, other: Cells) -> Cells {
        Cells {
            numbers: self.numbers || other.numbers,
            fractions: self.fractions || other.fractions,
            texts: self.texts || other.texts,
            marks: self.marks || other.marks,
            codes: self.codes || other.codes,
        }
    }

    pub fn marks_are_missing(self) -> bool {
        self.numbers && !self.texts
    }
}
