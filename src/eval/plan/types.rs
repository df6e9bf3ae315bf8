//! The forms of a plan.
//!
//! Every plan runs within a context, the set of points at which its answer matters, and answers with part of it.

use crate::logic::{Limits, Trend};
use crate::spec::{AggregateOp, Atom, Comparison, Expr, Landmark, Moment, Pattern, Relation, Universe, Var};
use crate::time::Window;
use std::sync::Arc;

/// Finds where a formula holds, all its variables having values.
#[derive(Debug)]
pub(crate) enum Filter {
    Bool(bool),
    Atom(Lookup),
    /// With the trend of its left side less its right.
    Relation(Relation, Expr, Expr, Trend),
    Order(Comparison, Moment, Moment),
    Member(Var, Sort),
    Overrun(Window),
    Landmark(Landmark),
    Not(Arc<Filter>),
    And(Vec<Arc<Filter>>),
    Or(Vec<Arc<Filter>>),
    Reach(Span, Arc<Filter>),
    /// An atom with variables in a window, which is looked up for each point of a scattered context. The inner filter
    /// says the same, and serves a context of long runs.
    AtomInWindow(Span, Lookup, Arc<Filter>),
    Until(Until, Arc<Filter>),
    At(Moment, Arc<Filter>),
    In(Expr, Arc<Filter>),
    Across(Expr, Arc<Filter>),
    /// Where the generator finds anything.
    Any(Arc<Generator>),
    Memoised(Memo, Arc<Filter>),
    Call(Call),
}

impl Filter {
    /// Whether it only tests the values of variables.
    pub fn reads_no_atom(&self) -> bool {
        if let Filter::And(parts) | Filter::Or(parts) = self {
            return parts.iter().all(|part| part.reads_no_atom());
        }
        self.is_timeless() || matches!(self, Filter::Member(..))
    }

    /// Whether it is made of comparisons that are the same at every point.
    pub fn is_timeless(&self) -> bool {
        if let Filter::Not(body) = self {
            return body.is_timeless();
        }
        matches!(self, Filter::Relation(_, a, b, Trend::Flat) if !a.reads_now() && !b.reads_now())
    }
}

/// Finds values for variables that have none, each binding once, with the points at which the formula holds for it.
#[derive(Debug)]
pub(crate) enum Generator {
    Filter(Arc<Filter>),
    /// A nested-loop join: each step runs for each binding of those before it.
    Join(Vec<Arc<Generator>>),
    /// If the lookup has no key, there is a second one that has all the variables as its keys.
    Atom(Lookup, Option<Lookup>),
    /// Matches a value, or with `items` each item of a list.
    Match {
        value: Expr,
        pattern: Binding,
        items: bool,
    },
    Member(Var, Sort),
    /// Every value of the trace, or at least those that keep the limits.
    ActiveDomain(Var, Option<Limits>),
    /// The variable's value as it is, and then each other spelling of it in the log, such as `"1.10"` for 1.1, that passes
    /// the filter. An equation gives one value, though it holds for all of them, and an atom after it may have any.
    Respell(Var, Arc<Filter>),
    /// May find a binding more than once, so it stands only under `Distinct` or `Any`. So does `With`.
    Or(Vec<Arc<Generator>>),
    With(Var, Arc<Source>, Arc<Generator>),
    Distinct(Vec<Var>, Arc<Generator>),
    /// The values of these variables are kept for each key that is asked for often.
    Kept(Memo, Vec<Var>, Arc<Generator>),
    Reach(Span, Arc<Generator>),
    Until(Until, Arc<Generator>),
    At(Moment, Arc<Generator>),
    In(Expr, Arc<Generator>),
    Across(Expr, Arc<Generator>),
    /// Gives a time variable each point, within the window of the context, at which the inner generator finds something.
    Walk(Var, Span, Arc<Generator>),
    Call(Call),
}

impl Generator {
    /// The first step of a join and the others, or else the generator itself.
    pub fn first_step(&self) -> (&Generator, &[Arc<Generator>]) {
        let steps = if let Generator::Join(steps) = self { steps.split_first() } else { None };
        steps.map_or((self, &[]), |(first, later)| (first, later))
    }

    /// Whether it may find one binding several times.
    pub fn may_repeat(&self) -> bool {
        match self {
            Generator::Or(_) | Generator::With(..) => true,
            Generator::Join(steps) => steps.iter().any(|step| step.may_repeat()),
            Generator::Reach(_, body)
            | Generator::Until(_, body)
            | Generator::At(_, body)
            | Generator::In(_, body)
            | Generator::Across(_, body)
            | Generator::Kept(_, _, body)
            | Generator::Walk(_, _, body) => body.may_repeat(),
            Generator::Filter(_)
            | Generator::Atom(..)
            | Generator::Match { .. }
            | Generator::Member(..)
            | Generator::ActiveDomain(..)
            | Generator::Respell(..)
            | Generator::Call(_)
            | Generator::Distinct(..) => false,
        }
    }
}

/// All of an `until` or `since` but its goal.
#[derive(Clone, Debug)]
pub(crate) struct Until {
    /// Where the goal must lie.
    pub window: Span,
    /// The same, stretched back to the current point: where `hold` can matter.
    pub on_the_way: Span,
    pub hold: Arc<Filter>,
    /// Whether the hold has none of the variables that the goal binds. No goal then counts that lies beyond a point at which
    /// it fails.
    pub is_steady: bool,
}

/// An atom whose `keys` have values and whose `free` variables get them.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    /// Of the index, which all lookups with the same numbered atom and as many keys share.
    pub slot: usize,
    /// Of the index that has the same columns, and is sorted by time alone.
    pub slot_in_order: usize,
    /// With the keys, then the free variables, numbered from 0.
    pub atom: Arc<Atom>,
    pub keys: Vec<Var>,
    pub free: Vec<Var>,
    /// Each on one of the free variables. Rows that do not keep them may be left out, since a later filter would drop them.
    pub limits: Vec<Limits>,
}

/// A pattern, and those of its variables that have values already.
#[derive(Debug)]
pub(crate) struct Binding {
    pub slot: usize,
    pub pattern: Pattern,
    pub bound: Vec<Var>,
}

/// A window, and where its fit to each clock is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub slot: usize,
    pub window: Window,
}

#[derive(Debug)]
pub(crate) struct Sort {
    pub slot: usize,
    pub universe: Universe,
}

/// Where answers are kept, by the values of the variables that they depend on.
#[derive(Debug)]
pub(crate) struct Memo {
    pub slot: usize,
    pub keys: Vec<Var>,
    /// False inside a recursive definition, where the answers change.
    pub is_kept: bool,
}

/// An atom of a relation that a circle of recursive definitions derives.
#[derive(Debug)]
pub(crate) struct Call {
    pub circle: u32,
    /// `None` inside the circle itself.
    pub rules: Option<Arc<Rules>>,
    pub relation: usize,
    pub args: Vec<Expr>,
    /// The positions of the arguments that have values.
    pub known: Vec<usize>,
    /// Those of them that the definition cannot find by itself. It is worked out for the values that are asked for.
    pub inputs: Vec<usize>,
}

/// How the relations of a circle are derived. After those of the rules come as many more, which hold the inputs that
/// have been asked for.
#[derive(Debug)]
pub(crate) struct Rules {
    pub rules: Vec<Rule>,
    /// If the points must be taken one after another: the groups of rules, in their order within a point.
    pub strata: Option<Vec<Vec<usize>>>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub parameters: Vec<Var>,
    pub all: Arc<Generator>,
    /// Where an atom that was true one point earlier stays so.
    pub lasts: Option<Arc<Filter>>,
    pub triggers: Vec<Trigger>,
}

/// What a new atom of a relation may add to a rule.
#[derive(Debug)]
pub(crate) struct Trigger {
    pub relation: usize,
    pub args: Vec<Expr>,
    /// The windows through which it is seen, the innermost first.
    pub windows: Vec<Span>,
    /// `None` if the whole rule must be run again.
    pub generator: Option<Arc<Generator>>,
}

#[derive(Debug)]
pub(crate) enum Source {
    Aggregate { op: AggregateOp, value: Option<Var>, body: Arc<Generator>, over_points: bool, memo: Memo },
    Rate(usize),
}
