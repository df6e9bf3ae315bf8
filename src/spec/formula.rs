//! The core language: names resolved, definitions expanded, and derived operators written out.

use super::scope::Scope;
use super::terms::{Atom, Expr, Moment, Pattern, Var};
use super::uses::{Mention, Partition};
use crate::error::Allowed;
pub(crate) use crate::syntax::ast::{AggregateOp, Comparison};
use crate::syntax::{Fault, Span};
use crate::term::Term;
use crate::time::Window;
use std::cmp::Ordering;
use std::sync::Arc;

/// A statement about two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Compare(Comparison),
    In,
    Contains,
    Matches,
}

#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub var: Var,
    pub name: String,
    pub span: Span,
    /// What the variable must satisfy to be of its sort.
    pub sort: Option<Formula>,
}

/// A set of values that does not depend on the time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Universe {
    Members(Arc<[Term]>),
    /// The integers from one to the other, both included.
    Range(Expr, Expr),
    Traces,
    /// Too many to run over.
    Numbers {
        whole: bool,
    },
}

/// A kind of time point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Landmark {
    /// In the partition with this id.
    IntervalStart(u32),
    WholeStamp,
}

/// Where a computed variable gets its one value at each point.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// Over the distinct bindings that make `body` true. `body` gives `value` its value.
    Aggregate { op: AggregateOp, binders: Vec<Binder>, value: Option<Var>, body: Formula },
    /// The share of the traces on which the spec's rated property with this index holds.
    Rate(usize),
    /// The current point.
    Now,
}

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub kind: Arc<Kind>,
    pub span: Span,
    /// What the names in its text mean.
    pub scope: Scope,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Bool(bool),
    Atom(Atom),
    Relation(Relation, Expr, Expr),
    /// Compares the positions of two points.
    Order(Comparison, Moment, Moment),
    Match(Expr, Pattern),
    Member(Var, Universe),
    Not(Formula),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Implies(Formula, Formula),
    Iff(Formula, Formula),
    /// At some point of the window, which may lie in the past.
    Sometime(Window, Formula),
    /// At every point of the window. `None` is an `always` written without one, which splits into instances.
    Throughout(Option<Window>, Formula),
    /// `until` or `since`, as the window looks ahead or back.
    Until(Window, Formula, Formula),
    At(Moment, Formula),
    /// In another trace, from its first point.
    In(Expr, Formula),
    /// In another trace of the same clock, at the same point.
    Across(Expr, Formula),
    Landmark(Landmark),
    Forall(Vec<Binder>, Formula),
    Exists(Vec<Binder>, Formula),
    With(Var, Source, Formula),
    Verdict(Arc<Property>, Question),
    Call(Call),
}

/// A use of a recursive definition.
#[derive(Clone, Debug)]
pub(crate) struct Call {
    /// `None` inside the circle itself.
    pub circle: Option<Arc<Circle>>,
    pub member: usize,
    /// Constants, and variables that have values.
    pub args: Vec<Expr>,
}

/// Definitions that refer to each other.
#[derive(Debug)]
pub(crate) struct Circle {
    pub id: u32,
    pub members: Vec<Member>,
    /// The members that refer to each other within one point, each group after those that it needs there.
    pub strata: Vec<Vec<usize>>,
    /// Whether no call stands under a negation or in an aggregate.
    pub is_monotone: bool,
    pub passes_previous: bool,
    /// Whether the end of the trace can leave a member open.
    pub looks_ahead: bool,
}

/// The definition of a value is a relation whose last parameter is that value.
#[derive(Debug)]
pub(crate) struct Member {
    pub parameters: Vec<Var>,
    pub definition: Arc<Property>,
}

impl Call {
    /// Those of its circle, for a call from outside.
    pub fn definitions(&self) -> impl Iterator<Item = &Arc<Property>> {
        self.circle.iter().flat_map(|circle| &circle.members).map(|member| &member.definition)
    }
}

/// What is asked of a whole property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Holds,
    /// Whether it has an instance that is not idle.
    Applies,
}

/// A named formula. Other formulas can refer to it, through [`Kind::Verdict`].
#[derive(Debug)]
pub(crate) struct Property {
    pub name: String,
    pub description: Option<String>,
    /// Of the name.
    pub span: Span,
    pub formula: Formula,
    pub parts: Vec<Part>,
    pub uses: Uses,
    /// The warnings that are silenced for it.
    pub allowed: Allowed,
    /// Why it cannot be checked, for a property of a `.fm` file, where that leaves the others as they are.
    pub refusal: Option<Fault>,
}

/// What a property's text refers to, its definitions included.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub mentions: Vec<(Span, Mention)>,
    /// The slips in the way that it is written.
    pub warnings: Vec<Fault>,
    /// The variables without a sort that stand before one with a sort, as `X` in `X, Y: Girl`. Each is given that sort
    /// here, and comes with its text.
    pub before_sorts: Vec<(Binder, String)>,
    pub open_rates: Vec<OpenRate>,
    /// Whether it reads the current point where that is the first.
    pub reads_first_point: bool,

    // The rest covers the properties that it names too.
    /// Indexes of the spec's rates.
    pub rates: Vec<usize>,
    /// Whether it looks into traces other than through the rates of closed formulas.
    pub compares_traces: bool,
    pub has_intervals: bool,
    pub partitions: Vec<Partition>,
    /// How deep its formula is once everything is expanded.
    pub depth: usize,
}

/// `rate(F)` or `rate(F given G)`.
#[derive(Clone, Debug)]
pub(crate) struct Rated {
    pub span: Span,
    /// As reports call it.
    pub text: String,
    pub property: Arc<Property>,
    pub given: Option<Arc<Property>>,
    /// Without `given`, and if `F` can be vacuous: the property that it is not.
    pub applied: Option<Arc<Property>>,
}

/// A rate that depends on outer variables, and so is written out as a quotient of two counts of traces.
#[derive(Clone, Debug)]
pub(crate) struct OpenRate {
    pub rated: Rated,
    /// The variable that holds each count, and the one that runs over the traces in it.
    pub counts: Vec<(Var, Var)>,
}

/// A family of instances: one for each binding of `binders`, and for each time point if `at_every_point`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub binders: Vec<Binder>,
    pub at_every_point: bool,
    pub body: Formula,
}

impl Formula {
    pub fn new(kind: Kind, span: Span) -> Formula {
        Formula { kind: Arc::new(kind), span, scope: Scope::default() }
    }

    pub fn negated(self) -> Formula {
        Formula { span: self.span, scope: self.scope.clone(), kind: Arc::new(Kind::Not(self)) }
    }

    /// Whether it was put in for what lies after the trace, and has no text of its own.
    pub fn is_unwritten(&self) -> bool {
        self.span.start == self.span.end && !matches!(*self.kind, Kind::Atom(_) | Kind::Relation(..))
    }

    /// The formulas directly inside this one, sorts included.
    pub fn children(&self) -> Vec<&Formula> {
        fn sorts(binders: &[Binder]) -> impl Iterator<Item = &Formula> {
            binders.iter().flat_map(|binder| &binder.sort)
        }
        match &*self.kind {
            Kind::Bool(_)
            | Kind::Atom(_)
            | Kind::Relation(..)
            | Kind::Order(..)
            | Kind::Match(..)
            | Kind::Member(..) => vec![],
            Kind::And(parts) | Kind::Or(parts) => parts.iter().collect(),
            Kind::Implies(a, b) | Kind::Iff(a, b) | Kind::Until(_, a, b) => vec![a, b],
            Kind::Forall(binders, body) | Kind::Exists(binders, body) => sorts(binders).chain([body]).collect(),
            Kind::With(_, Source::Aggregate { binders, body: counted, .. }, body) => {
                sorts(binders).chain([counted, body]).collect()
            }
            Kind::Not(body) | Kind::Sometime(_, body) | Kind::Throughout(_, body) => vec![body],
            Kind::At(_, body)
            | Kind::In(_, body)
            | Kind::Across(_, body)
            | Kind::With(_, Source::Rate(_) | Source::Now, body) => vec![body],
            Kind::Verdict(..) | Kind::Landmark(_) | Kind::Call(_) => vec![],
        }
    }

    /// The variables that stand in this formula itself, and not in those inside it. Left out are the variable that
    /// a sort is said of, and one that names a trace.
    pub fn each_own_var(&self, visit: &mut impl FnMut(Var)) {
        match &*self.kind {
            Kind::Atom(atom) => atom.vars().into_iter().for_each(visit),
            Kind::Relation(_, a, b) | Kind::Member(_, Universe::Range(a, b)) => {
                a.each_var(visit);
                b.each_var(visit);
            }
            Kind::Call(call) => call.args.iter().for_each(|arg| arg.each_var(visit)),
            Kind::Match(value, pattern) => {
                value.each_var(visit);
                pattern.each_var(visit);
            }
            Kind::Order(_, a, b) => [a, b].into_iter().for_each(|moment| Expr::Stamp(*moment).each_var(visit)),
            Kind::At(moment, _) => Expr::Stamp(*moment).each_var(visit),
            Kind::Bool(_)
            | Kind::Member(_, Universe::Members(_) | Universe::Traces | Universe::Numbers { .. })
            | Kind::Not(_)
            | Kind::And(_)
            | Kind::Or(_)
            | Kind::Implies(..)
            | Kind::Iff(..)
            | Kind::Sometime(..)
            | Kind::Throughout(..)
            | Kind::Until(..)
            | Kind::In(..)
            | Kind::Across(..)
            | Kind::Landmark(_)
            | Kind::Forall(..)
            | Kind::Exists(..)
            | Kind::With(..)
            | Kind::Verdict(..) => {}
        }
    }

    /// Whether every other variable that it has is bound inside it.
    pub fn is_closed_but_for(&self, own: Var) -> bool {
        let mut bound = vec![own];
        let mut used = Vec::new();
        self.walk(&mut |formula| {
            formula.each_own_var(&mut |var| used.push(var));
            if let Kind::With(var, source, _) = &*formula.kind {
                bound.push(*var);
                if let Source::Aggregate { value, .. } = source {
                    bound.extend(value);
                }
            }
        });
        used.into_iter().all(|var| bound.contains(&var) || self.own_binder(var).is_some())
    }

    /// Where a variable of this formula is bound.
    pub fn own_binder(&self, var: Var) -> Option<&Binder> {
        let mut found = None;
        self.walk(&mut |formula| {
            if let Kind::Forall(binders, _)
            | Kind::Exists(binders, _)
            | Kind::With(_, Source::Aggregate { binders, .. }, _) = &*formula.kind
            {
                found = found.or_else(|| binders.iter().find(|binder| binder.var == var));
            }
        });
        found
    }

    /// Where a variable of this formula, or of a property that it names, is bound.
    pub fn binder(&self, var: Var) -> Option<&Binder> {
        let mut found = self.own_binder(var);
        self.walk(&mut |formula| {
            if let Kind::Verdict(named, _) = &*formula.kind {
                found = found.or_else(|| named.formula.binder(var));
            }
        });
        found
    }

    /// Visits this formula and all those inside it, but not those of the properties that it names.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Formula)) {
        visit(self);
        for child in self.children() {
            child.walk(visit);
        }
    }
}

impl Comparison {
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn swapped(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Greater => Comparison::Less,
            Comparison::AtLeast => Comparison::AtMost,
            Comparison::Equal | Comparison::Unequal => self,
        }
    }

    /// The negation, between values that have an order.
    pub fn opposite(self) -> Comparison {
        match self {
            Comparison::Equal => Comparison::Unequal,
            Comparison::Unequal => Comparison::Equal,
            Comparison::Less => Comparison::AtLeast,
            Comparison::AtMost => Comparison::Greater,
            Comparison::Greater => Comparison::AtMost,
            Comparison::AtLeast => Comparison::Less,
        }
    }

    pub fn is_order(self) -> bool {
        !matches!(self, Comparison::Equal | Comparison::Unequal)
    }
}
