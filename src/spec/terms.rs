//! The expressions and patterns of the core language.

use crate::syntax::ast::Comparison;
use crate::term::{Function, Term};

/// Every binder in a spec has a slot of its own, so nothing is ever captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Var {
    pub slot: u32,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Role {
    Data,
    /// Holds a time point, and is read through a [`Moment`].
    Time,
    /// A time variable in a property over all traces, which holds a stamp.
    Stamp,
    Trace,
    /// Holds the result of an aggregate, which may have no value.
    Computed,
    /// Holds a value as the trace spells it, such as that of a field, or none.
    Picked,
}

impl Role {
    pub fn may_lack_value(self) -> bool {
        matches!(self, Role::Computed | Role::Picked)
    }

    /// Such a variable has another value each time that the same thing goes wrong.
    pub fn says_when_or_where(self) -> bool {
        matches!(self, Role::Time | Role::Stamp | Role::Trace)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextFunction {
    /// Of a list too.
    Length,
    Lower,
    Capture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Moment {
    Now,
    First,
    Last,
    Var(Var),
    Point(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expr {
    Const(Term),
    Var(Var),
    Stamp(Moment),
    Compound(String, Vec<Expr>),
    List(Vec<Expr>),
    Apply(Function, Vec<Expr>),
    OfText(TextFunction, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Any,
    Const(Term),
    Var(Var),
    /// A value that compares so with a constant.
    Test(Comparison, Term),
    List(Vec<Pattern>),
    Compound(String, Arguments),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arguments {
    /// With none, an atom also matches any record of its name, and a true field of its name.
    Positional(Vec<Pattern>),
    /// Other fields do not matter.
    Named(Vec<(String, Pattern)>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    /// `None` matches every record.
    pub name: Option<String>,
    pub args: Arguments,
    /// False asks whether the atom is known to be false.
    pub truth: bool,
}

impl Expr {
    /// A call, already worked out if its arguments are constants and it has a value.
    pub fn apply(function: Function, args: Vec<Expr>) -> Expr {
        let numbers: Option<Vec<_>> = args.iter().map(|arg| arg.as_const()?.as_number()).collect();
        let folded = numbers.and_then(|numbers| function.apply(&numbers));
        folded.map_or(Expr::Apply(function, args), |number| Expr::Const(Term::Number(number)))
    }

    pub fn compound(name: &str, args: Vec<Expr>) -> Expr {
        match args.iter().map(|arg| arg.as_const().cloned()).collect::<Option<Vec<Term>>>() {
            _ if args.is_empty() => Expr::Const(Term::text(name)),
            Some(args) => Expr::Const(Term::Compound(name.into(), args)),
            None => Expr::Compound(name.into(), args),
        }
    }

    pub fn list(items: Vec<Expr>) -> Expr {
        let constants: Option<Vec<Term>> = items.iter().map(|item| item.as_const().cloned()).collect();
        constants.map_or(Expr::List(items), |items| Expr::Const(Term::List(items)))
    }

    pub fn as_const(&self) -> Option<&Term> {
        if let Expr::Const(term) = self { Some(term) } else { None }
    }

    /// Whether it passes the test, or a part of it at any depth does.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    pub fn has_stamp(&self) -> bool {
        self.any(&|part| matches!(part, Expr::Stamp(_)))
    }

    pub fn has_stamp_of(&self, moment: Moment) -> bool {
        self.any(&|part| *part == Expr::Stamp(moment))
    }

    /// The point at which an interval starts, if this is a variable of the sort `interval`.
    pub fn interval_start(&self) -> Option<Moment> {
        let Expr::Apply(Function::IntervalNumber, args) = self else { return None };
        if let Expr::Stamp(start) = args[0] { Some(start) } else { None }
    }

    pub fn parts(&self) -> &[Expr] {
        match self {
            Expr::Compound(_, parts) | Expr::List(parts) | Expr::Apply(_, parts) | Expr::OfText(_, parts) => parts,
            Expr::Const(_) | Expr::Var(_) | Expr::Stamp(_) => &[],
        }
    }

    pub fn size(&self) -> usize {
        self.as_const().map_or(1, Term::size) + self.parts().iter().map(Expr::size).sum::<usize>()
    }

    pub fn each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Expr::Var(var) | Expr::Stamp(Moment::Var(var)) => visit(*var),
            Expr::Const(_) | Expr::Stamp(Moment::Now | Moment::First | Moment::Last | Moment::Point(_)) => {}
            Expr::Compound(_, parts) | Expr::List(parts) | Expr::Apply(_, parts) | Expr::OfText(_, parts) => {
                for part in parts {
                    part.each_var(visit);
                }
            }
        }
    }

    pub fn reads_now(&self) -> bool {
        self.has_stamp_of(Moment::Now)
    }

    /// With each variable, constant and stamp replaced.
    pub fn map_leaves(&self, change: &mut impl FnMut(&Expr) -> Expr) -> Expr {
        let mut all = |parts: &[Expr]| parts.iter().map(|part| part.map_leaves(change)).collect();
        match self {
            Expr::Compound(name, args) => Expr::compound(name, all(args)),
            Expr::List(items) => Expr::list(all(items)),
            Expr::Apply(function, args) => Expr::apply(*function, all(args)),
            Expr::OfText(function, args) => Expr::OfText(*function, all(args)),
            Expr::Const(_) | Expr::Var(_) | Expr::Stamp(_) => change(self),
        }
    }

    /// The pattern that matches just this, if nothing in it is computed.
    pub fn to_pattern(&self) -> Option<Pattern> {
        self.to_pattern_with(&mut |_| None)
    }

    /// `computed` gives the pattern for each part that is not made of variables and constants alone.
    pub fn to_pattern_with(&self, computed: &mut impl FnMut(&Expr) -> Option<Pattern>) -> Option<Pattern> {
        let mut all = |parts: &[Expr]| parts.iter().map(|part| part.to_pattern_with(computed)).collect::<Option<_>>();
        match self {
            Expr::Const(term) => Some(Pattern::Const(term.clone())),
            Expr::Var(var) => Some(Pattern::Var(*var)),
            Expr::Compound(name, args) => Some(Pattern::Compound(name.clone(), Arguments::Positional(all(args)?))),
            Expr::List(items) => Some(Pattern::List(all(items)?)),
            Expr::Stamp(_) | Expr::Apply(..) | Expr::OfText(..) => computed(self),
        }
    }
}

impl Arguments {
    pub fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Arguments::Positional(patterns) => patterns.iter().collect(),
            Arguments::Named(fields) => fields.iter().map(|(_, pattern)| pattern).collect(),
        }
    }

    fn map_vars(&self, change: &mut impl FnMut(Var) -> Pattern) -> Arguments {
        match self {
            Arguments::Positional(args) => Arguments::Positional(args.iter().map(|arg| arg.map_vars(change)).collect()),
            Arguments::Named(fields) => {
                Arguments::Named(fields.iter().map(|(name, value)| (name.clone(), value.map_vars(change))).collect())
            }
        }
    }
}

impl Pattern {
    pub fn each_var(&self, visit: &mut impl FnMut(Var)) {
        match self {
            Pattern::Var(var) => visit(*var),
            Pattern::List(items) => {
                for item in items {
                    item.each_var(visit);
                }
            }
            Pattern::Compound(_, args) => {
                for arg in args.patterns() {
                    arg.each_var(visit);
                }
            }
            Pattern::Any | Pattern::Const(_) | Pattern::Test(..) => {}
        }
    }

    pub fn map_vars(&self, change: &mut impl FnMut(Var) -> Pattern) -> Pattern {
        match self {
            Pattern::Var(var) => change(*var),
            Pattern::List(items) => Pattern::List(items.iter().map(|item| item.map_vars(change)).collect()),
            Pattern::Compound(name, args) => Pattern::Compound(name.clone(), args.map_vars(change)),
            Pattern::Any | Pattern::Const(_) | Pattern::Test(..) => self.clone(),
        }
    }
}

impl Atom {
    /// Each occurrence of a variable, from left to right.
    pub fn vars(&self) -> Vec<Var> {
        let mut vars = Vec::new();
        for arg in self.args.patterns() {
            arg.each_var(&mut |var| vars.push(var));
        }
        vars
    }

    pub fn map_vars(&self, mut change: impl FnMut(Var) -> Pattern) -> Atom {
        Atom { name: self.name.clone(), args: self.args.map_vars(&mut change), truth: self.truth }
    }
}
