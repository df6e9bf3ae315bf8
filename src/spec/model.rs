//! The parts of a spec that can be run and told: a clock, given facts, rules and narration.

use super::{Atom, Binder, Delay, Expr, Formula, Pattern, Var};
use crate::syntax::ast::{self, Statement};
use crate::syntax::{Fault, Span};
use crate::term::Number;
use indexmap::IndexMap;
use std::borrow::Cow;

/// The name of the atom that holds the current stamp while a rule that reads `now` is run. No trace can have it.
pub(crate) const NOW_ATOM: &str = "\0now";

#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub clock: Option<ModelClock>,
    pub rules: Vec<Rule>,
    pub givens: Vec<Given>,
    /// Atoms that are false wherever they are not true.
    pub closed: Vec<Atom>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ModelClock {
    pub start: Number,
    pub end: Number,
    pub step: Number,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub name: String,
    pub span: Span,
    pub binders: Vec<Binder>,
    /// It has no temporal operator. Where it reads `now`, it matches the atom [`NOW_ATOM`].
    pub cause: Formula,
    /// The variable that holds the current stamp, if the cause reads it.
    pub now: Option<Var>,
    pub delay: Delay,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub name: Option<String>,
    pub span: Span,
    pub binders: Vec<Binder>,
    /// `None` for facts that hold throughout.
    pub when: Option<When>,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub(crate) struct When {
    pub start: Expr,
    pub end: Option<Expr>,
    pub every: Option<Expr>,
}

/// What a firing brings about. Nothing in it reads the state, so it means the same at the time of the cause and of the effect.
#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Set {
        atom: Expr,
        truth: bool,
        span: Span,
    },
    All(Vec<Effect>),
    /// Each branch has a probability, or takes what the others leave.
    Chance(Vec<(Option<Expr>, Effect)>, Span),
    /// For each binding that meets the condition, or with `one` for one of them, drawn evenly.
    Over {
        binders: Vec<Binder>,
        condition: Formula,
        one: bool,
        effect: Box<Effect>,
    },
}

impl Effect {
    /// Each atom that it may set, with the truth value.
    pub fn atoms(&self) -> Vec<(&Expr, bool)> {
        match self {
            Effect::Set { atom, truth, .. } => vec![(atom, *truth)],
            Effect::All(effects) => effects.iter().flat_map(Effect::atoms).collect(),
            Effect::Chance(branches, _) => branches.iter().flat_map(|(_, effect)| effect.atoms()).collect(),
            Effect::Over { effect, .. } => effect.atoms(),
        }
    }
}

/// How to tell the terms that match a pattern. Its variables are numbered from 0.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    pub pattern: Pattern,
    pub variables: usize,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Words(String),
    /// A term that is told in its turn.
    Told(Expr),
}

/// The statements, with the rules of each name made one property, where the first of them stands.
pub(super) fn with_rules_as_properties<'a>(
    statements: &'a [Statement],
    faults: &mut Vec<Fault>,
) -> Vec<Cow<'a, Statement>> {
    let mut groups: IndexMap<&str, Vec<ast::Expr>> = IndexMap::new();
    for statement in statements {
        if let Statement::Rule { name, formula, .. } = statement {
            groups.entry(&name.text).or_default().push(formula.clone());
        }
    }
    let as_property = |statement: &'a Statement| {
        let Statement::Rule { name, description, formula } = statement else { return Some(Cow::Borrowed(statement)) };
        let formula = ast::Expr::new(ast::Kind::And(groups.swap_remove(name.text.as_str())?), formula.span);
        let formula = formula.map_err(|fault| faults.push(fault)).ok()?;
        Some(Cow::Owned(Statement::Property { name: name.clone(), description: description.clone(), formula }))
    };
    statements.iter().filter_map(as_property).collect()
}
