//! What the user wrote. Formulas and values share one tree, since only the spec can tell them apart.

use super::{Fault, Span};
use crate::error::Code;
use crate::term::{MAX_DEPTH, Number};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub text: String,
    pub quoted: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["=", "!=", "<", "<=", ">", ">="][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Infix {
    Plus,
    Minus,
    Times,
    Over,
    Modulo,
    Compare(Comparison),
    In,
    At,
    Implies,
    Iff,
    /// Only as the argument of `rate`.
    Given,
    /// A record, and the name of one of its fields.
    Field,
}

/// A temporal operator of one formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrefixOp {
    Always,
    Never,
    Eventually,
    Historically,
    Once,
    Next,
    Previous,
    Becomes,
}

impl PrefixOp {
    pub fn named(name: &Name) -> Option<PrefixOp> {
        use PrefixOp::{Always, Becomes, Eventually, Historically, Never, Next, Once, Previous};
        let all = [Always, Never, Eventually, Historically, Once, Next, Previous, Becomes];
        all.into_iter().find(|op| !name.quoted && op.word() == name.text)
    }

    pub fn word(self) -> &'static str {
        match self {
            PrefixOp::Always => "always",
            PrefixOp::Never => "never",
            PrefixOp::Eventually => "eventually",
            PrefixOp::Historically => "historically",
            PrefixOp::Once => "once",
            PrefixOp::Next => "next",
            PrefixOp::Previous => "previous",
            PrefixOp::Becomes => "becomes",
        }
    }
}

/// A temporal operator of two formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UntilOp {
    Until,
    Since,
}

impl UntilOp {
    pub fn word(self) -> &'static str {
        match self {
            UntilOp::Until => "until",
            UntilOp::Since => "since",
        }
    }
}

/// What an aggregate makes of its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AggregateOp {
    Count,
    Sum,
    Min,
    Max,
    Avg,
    Median,
    /// That of a sample.
    Stddev,
    /// The one value that there is. Of several, it has none.
    Only,
    /// The one value of the last point, up to this one, that has one.
    Latest,
    /// The length of the unbroken spell of points with a binding in which this point lies.
    Duration,
    /// The sum of the lengths of all such spells.
    TotalDuration,
}

impl AggregateOp {
    pub fn named(word: &str) -> Option<AggregateOp> {
        match word {
            "count" => Some(AggregateOp::Count),
            "sum" => Some(AggregateOp::Sum),
            "min" => Some(AggregateOp::Min),
            "max" => Some(AggregateOp::Max),
            "avg" => Some(AggregateOp::Avg),
            "median" => Some(AggregateOp::Median),
            "stddev" => Some(AggregateOp::Stddev),
            "value" => Some(AggregateOp::Only),
            _ => None,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            AggregateOp::Count => "count",
            AggregateOp::Sum => "sum",
            AggregateOp::Min => "min",
            AggregateOp::Max => "max",
            AggregateOp::Avg => "avg",
            AggregateOp::Median => "median",
            AggregateOp::Stddev => "stddev",
            AggregateOp::Only => "value",
            AggregateOp::Latest => "latest",
            AggregateOp::Duration => "duration",
            AggregateOp::TotalDuration => "total_duration",
        }
    }

    /// Whether its value at a point depends only on the bindings of that point.
    pub fn is_pointwise(self) -> bool {
        !matches!(self, AggregateOp::Latest | AggregateOp::Duration | AggregateOp::TotalDuration)
    }

    /// Whether its value is one of those that it is given, which need not be a number.
    pub fn picks(self) -> bool {
        matches!(self, AggregateOp::Min | AggregateOp::Max | AggregateOp::Only | AggregateOp::Latest)
    }

    /// Whether it is 0 without any binding. The others then have no value.
    pub fn starts_at_zero(self) -> bool {
        matches!(self, AggregateOp::Count | AggregateOp::Sum | AggregateOp::TotalDuration)
    }
}

/// The operator of an aggregate, and where its word stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aggregator {
    pub op: AggregateOp,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: Box<Kind>,
    pub span: Span,
    depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Name(Name),
    Number(Number),
    /// A number of seconds that was written with a unit.
    Duration(Number),
    Call(Name, Vec<Argument>),
    List(Vec<Expr>),
    Negative(Expr),
    Infix(Infix, Expr, Expr),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Expr),
    KnownFalse(Expr),
    Prefix(PrefixOp, Option<Window>, Expr),
    Until(UntilOp, Option<Window>, Expr, Expr),
    LeadsTo(Expr, Option<Window>, Expr),
    /// `state(...) |= F`.
    State(Vec<Expr>, Expr),
    Forall(Vec<Binder>, Expr),
    Exists(Vec<Binder>, Expr),
    /// In the place of a property of another language that could not be translated.
    Refused(Fault),
    /// `A, B where F`, which stands only as a whole query.
    Sift(Vec<Binder>, Expr),
    Aggregate(Aggregator, Option<Expr>, Vec<Binder>, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub field: Option<Name>,
    pub value: Expr,
}

/// A bound of `None` is `*`.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub bounds: Vec<Option<Expr>>,
    pub low_included: bool,
    pub high_included: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub name: Name,
    pub sort: Option<Sort>,
}

#[derive(Clone, Debug)]
pub(crate) enum Sort {
    Named(Expr),
    Range(Expr, Expr),
    Members(Vec<Expr>),
    Where(Name, Expr),
    /// That of the variable in this bound, as `t` in `exists u >= t + 1`.
    OfBound(Expr),
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Import(Name),
    Const(Name, Expr),
    Sort(Name, Sort),
    Define(Name, Vec<Name>, Expr),
    Property {
        name: Name,
        description: Option<String>,
        formula: Expr,
    },
    Interlevel {
        parent: Name,
        children: Vec<Name>,
    },
    Absent(Vec<Name>),
    /// The codes of some warnings, and the properties for which they are silenced, unless that is all.
    Allow(Vec<Name>, Option<Vec<Name>>),
    Read(Option<Name>, Vec<Argument>),
    Version,
    Clock {
        start: Expr,
        end: Expr,
        step: Option<Expr>,
    },
    Rule {
        name: Name,
        description: Option<String>,
        formula: Expr,
    },
    Given {
        name: Option<Name>,
        facts: Expr,
        when: Option<When>,
    },
    Closed(Vec<Expr>),
    Narrate(Expr, Name),
    Planning(Planning),
}

/// A rule that has a part in planning.
#[derive(Clone, Debug)]
pub(crate) struct Planning {
    pub purpose: Purpose,
    pub name: Name,
    pub description: Option<String>,
    pub formula: Expr,
    /// It may use the variables of the formula's leading quantifiers.
    pub motive: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Action,
    Inference,
    Plan,
}

/// When given facts hold. Without an end, they last one step.
#[derive(Clone, Debug)]
pub(crate) struct When {
    pub start: Expr,
    pub end: Option<Expr>,
    pub every: Option<Expr>,
}

/// The newest version of the language. A file without a `version` statement has version 1.
const VERSION: i64 = 1;

impl Statement {
    /// `group Top = A & B` is the property `A & B` and the relation `Top <= A & B`. The two have their name in one place.
    pub fn group(name: Name, description: Option<String>, children: Vec<Name>) -> Result<Vec<Statement>, Fault> {
        // In a formula, a name in quotes would be an atom.
        let parts =
            children.iter().map(|child| Expr::new(Kind::Name(Name { quoted: false, ..child.clone() }), child.span));
        let span = Span { start: children[0].span.start, ..children[children.len() - 1].span };
        let formula = Expr::new(Kind::And(parts.collect::<Result<_, _>>()?), span)?;
        let property = Statement::Property { name: name.clone(), description, formula };
        Ok(vec![property, Statement::Interlevel { parent: name, children }])
    }

    pub fn version(file: u32, start: usize, version: Number, end: usize) -> Result<Statement, Fault> {
        let fault = Fault::new(
            Code::Syntax,
            Span::new(file, start, end),
            format!("this tracecheck reads the language up to version {VERSION}"),
        );
        if matches!(version.to_i64(), Some(1..=VERSION)) {
            Ok(Statement::Version)
        } else {
            Err(fault.hint("install a newer one"))
        }
    }

    /// `persist forall X. p(X) unless q(X)` is the rule `forall X. p(X) & !q(X) ->> p(X)`.
    pub fn persistence(
        name: Name,
        description: Option<String>,
        atom: Expr,
        unless: Option<Expr>,
    ) -> Result<Statement, Fault> {
        fn rule(kept: &Expr, unless: Option<Expr>) -> Result<Expr, Fault> {
            let span = unless.as_ref().map_or(kept.span, |unless| kept.span.to(unless.span));
            let kind = match (&*kept.kind, unless) {
                (Kind::Forall(binders, body), unless) => Kind::Forall(binders.clone(), rule(body, unless)?),
                (_, None) => Kind::LeadsTo(kept.clone(), None, kept.clone()),
                (_, Some(unless)) => {
                    let goes_on = Expr::new(Kind::Not(unless.clone()), unless.span)?;
                    Kind::LeadsTo(Expr::new(Kind::And(vec![kept.clone(), goes_on]), span)?, None, kept.clone())
                }
            };
            Expr::new(kind, span)
        }
        Ok(Statement::Rule { name, description, formula: rule(&atom, unless)? })
    }
}

impl Expr {
    /// Refuses a tree so deep that walking it could overflow the stack.
    pub fn new(kind: Kind, span: Span) -> Result<Expr, Fault> {
        let depth = 1 + kind.children().iter().map(|child| child.depth).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(Fault::new(Code::Limit, span, format!("this is nested more than {MAX_DEPTH} deep")));
        }
        Ok(Expr { kind: Box::new(kind), span, depth })
    }

    pub fn size(&self) -> usize {
        1 + self.kind.children().into_iter().map(Expr::size).sum::<usize>()
    }

    /// Whether this unquoted name stands anywhere in it.
    pub fn mentions(&self, name: &str) -> bool {
        self.word() == Some(name) || self.kind.children().into_iter().any(|child| child.mentions(name))
    }

    /// With other expressions in the place of some unquoted names, wherever a value or a state formula has them.
    pub fn replacing(&self, replacement: &dyn Fn(&str) -> Option<Expr>) -> Result<Expr, Fault> {
        let one = |expr: &Expr| expr.replacing(replacement);
        let all = |exprs: &[Expr]| exprs.iter().map(one).collect::<Result<Vec<Expr>, Fault>>();
        let kind = match &*self.kind {
            Kind::Call(name, args) => Kind::Call(
                name.clone(),
                args.iter()
                    .map(|arg| Ok(Argument { field: arg.field.clone(), value: one(&arg.value)? }))
                    .collect::<Result<_, Fault>>()?,
            ),
            Kind::List(items) => Kind::List(all(items)?),
            Kind::And(parts) => Kind::And(all(parts)?),
            Kind::Or(parts) => Kind::Or(all(parts)?),
            Kind::Negative(inner) => Kind::Negative(one(inner)?),
            Kind::Not(inner) => Kind::Not(one(inner)?),
            Kind::KnownFalse(inner) => Kind::KnownFalse(one(inner)?),
            Kind::Infix(operator, left, right) => Kind::Infix(*operator, one(left)?, one(right)?),
            Kind::State(place, body) => Kind::State(all(place)?, one(body)?),
            Kind::Exists(binders, body) => Kind::Exists(binders.clone(), one(body)?),
            Kind::Aggregate(aggregator, value, binders, body) => {
                Kind::Aggregate(*aggregator, value.as_ref().map(one).transpose()?, binders.clone(), one(body)?)
            }
            Kind::Name(_) => return Ok(self.word().and_then(replacement).unwrap_or_else(|| self.clone())),
            Kind::Number(_)
            | Kind::Duration(_)
            | Kind::Prefix(..)
            | Kind::Until(..)
            | Kind::LeadsTo(..)
            | Kind::Forall(..)
            | Kind::Refused(_)
            | Kind::Sift(..) => return Ok(self.clone()),
        };
        Expr::new(kind, self.span)
    }

    /// The parts of `achieve(WHO, GOAL, BUDGET)`, after whether it is `contrive` instead.
    pub fn as_request(&self) -> Result<(bool, &Expr, &Expr, Option<&Expr>), Fault> {
        match &*self.kind {
            Kind::Call(name, args) if matches!((&*name.text, args.len()), ("achieve" | "contrive", 2 | 3)) => {
                Ok((name.text == "contrive", &args[0].value, &args[1].value, args.get(2).map(|arg| &arg.value)))
            }
            _ => Err(Fault::new(
                Code::Syntax,
                self.span,
                "a plan leads to `achieve(WHO, GOAL)` or `contrive(WHO, GOAL)`",
            )
            .hint("a third argument is the budget of the search")),
        }
    }

    /// The name, if this is an unquoted one.
    pub fn word(&self) -> Option<&str> {
        if let Kind::Name(Name { text, quoted: false, .. }) = &*self.kind { Some(text) } else { None }
    }
}
