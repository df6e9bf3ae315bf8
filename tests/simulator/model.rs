//! Models as the tests see them. Times count steps, and every value is a small number that its kind gives a spelling.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Thing,
    Number,
}

impl Kind {
    pub fn spellings(self) -> &'static [&'static str] {
        match self {
            Kind::Thing => &["a", "b", "g(a)"],
            Kind::Number => &["0", "1", "2", "3"],
        }
    }
}

/// The text of an atom, with a `$` for each argument.
pub type Shape = (&'static str, &'static [Kind]);

#[derive(Clone, Copy, Debug)]
pub enum Term {
    /// By its position in the scope.
    Variable(usize),
    Constant(usize),
    /// The next number, modulo 4.
    Successor(usize),
    Any,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub shape: Shape,
    pub args: Vec<Term>,
    pub truth: bool,
}

/// A sorted variable ranges over the first two values of its kind.
#[derive(Clone, Copy, Debug)]
pub struct Binder {
    pub kind: Kind,
    pub sorted: bool,
}

#[derive(Clone, Debug)]
pub enum Formula {
    Atom(Atom),
    Not(Box<Formula>),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Exists(Binder, Box<Formula>),
    /// With a premise and a conclusion.
    Forall(Binder, Box<Formula>, Box<Formula>),
    Compare(Kind, Amount, &'static str, Term),
    Now(&'static str, i64),
}

#[derive(Clone, Debug)]
pub enum Amount {
    Term(Term),
    /// `count`, or a function of the values of the variable.
    Aggregate(&'static str, Binder, Box<Formula>),
    If(Box<Formula>, Term, Term),
}

#[derive(Clone, Debug)]
pub enum Effect {
    Set(Atom),
    Both(Box<Effect>, Box<Effect>),
    Each(Binder, Box<Effect>),
    One(Binder, Box<Effect>),
    Chance(Box<Effect>, Option<Box<Effect>>),
}

#[derive(Clone, Debug)]
pub enum Rule {
    /// The delay has no, two or four numbers.
    LeadsTo {
        binders: Vec<Binder>,
        cause: Formula,
        delay: Vec<i64>,
        effect: Effect,
    },
    Persist {
        binders: Vec<Binder>,
        atom: Atom,
        unless: Option<Formula>,
    },
}

#[derive(Clone, Debug)]
pub struct Given {
    pub effect: Effect,
    pub start: i64,
    pub length: i64,
    pub period: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Model {
    /// In hundredths.
    pub start: i64,
    /// In hundredths.
    pub step: i64,
    pub points: i64,
    pub closed: Option<Shape>,
    pub givens: Vec<Given>,
    pub rules: Vec<Rule>,
}
