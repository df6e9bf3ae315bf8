//! What a property needs of the traces.

use super::terms::Atom;
use crate::term::Term;

/// Something that a trace is expected to have, or not to have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    /// The arity is `None` for an atom with named fields.
    Atom(String, Option<usize>),
    Field(String),
    /// A field of the records of a name, or of any; and whether it is matched with one plain value.
    FieldOf(Option<String>, String, bool),
    Constant(String),
    /// A text in quotes that an atom must have.
    Quoted(String),
    /// An unquoted name that is compared with a constant, where a field may be meant.
    Operand(String),
    /// The name and the arity of a term that is compared, where a function may be meant.
    Call(String, usize),
    /// The name of a term that looks like the call of a function.
    Functor(String),
    /// A name that is not read as an atom, and what it is instead.
    Hides(String, &'static str),
    /// A length of time with a unit.
    Unit,
    /// A date that a time is compared with.
    Date,
    /// The name of an atom, and that of a definition which is spelt almost the same.
    LikeDefinition(String, String),
}

impl Mention {
    pub const WITH_PARAMETERS: &str = "a definition with parameters";
}

/// What cuts a property's time into intervals.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    pub id: u32,
    /// Each with the name of its trace, if it is read in only one.
    pub atoms: Vec<(Option<Term>, Atom)>,
}
