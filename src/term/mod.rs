//! Numbers, owned terms, and the packed values that traces and the engine work on.

pub(crate) mod date;
mod function;
mod intern_merge;
mod number;
mod numerals;
mod owned;
mod packed_date;
mod spelling;
mod strings;
mod table;
mod value;

pub(crate) use function::Function;
pub(crate) use intern_merge::{Dispatch, Receiver, Sender};
pub(crate) use number::{MAX_SCALE, Number, power_of_ten};
pub(crate) use owned::Term;
pub(crate) use owned::{PAIR, RECORD, quoted_if_needed, signed, unescape};
pub(crate) use packed_date::PackedDate;
pub(crate) use spelling::{has_leading_zero, log_number, truth_value};
pub(crate) use strings::Spellings;
pub(crate) use table::{Strings, Terms, View};
pub(crate) use value::Value;

/// How deeply terms and formulas may nest. Recursion over them relies on this bound.
pub(crate) const MAX_DEPTH: usize = 128;
/// The most parts of a term that a rule or a recursive definition builds.
pub(crate) const MAX_TERM_SIZE: usize = 100_000;
