//! What the variables and parameters mean at one place in a formula.

use super::terms::Expr;
use crate::syntax::Span;
use std::sync::Arc;

/// A value, and how it was written.
#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub expr: Expr,
    /// The unquoted name or compound that it is, if nothing binds or defines that name.
    pub bare: Option<Span>,
    /// The argument that it is, if it stands for a parameter.
    pub argument: Option<Span>,
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Operand {
        Operand { expr, bare: None, argument: None }
    }
}

/// Each formula keeps its scope, so that an explanation can put values in for its names. Scopes share their outer levels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope(Option<Arc<Level>>);

#[derive(Debug)]
struct Level {
    names: Vec<(String, Operand)>,
    outer: Scope,
}

impl Scope {
    /// With more names, which hide those that it has.
    pub fn with(&self, names: Vec<(String, Operand)>) -> Scope {
        Scope(Some(Arc::new(Level { names, outer: self.clone() })))
    }

    /// ` with E = good`, for the parameters that are given constants. It tells the uses of one definition apart.
    pub fn arguments(&self) -> String {
        let levels = std::iter::successors(self.0.as_deref(), |level| level.outer.0.as_deref());
        let given = levels
            .flat_map(|level| &level.names)
            .filter_map(|(name, own)| Some(format!("{name} = {}", own.expr.as_const()?)));
        given.reduce(|all, next| format!("{all}, {next}")).map(|all| format!(" with {all}")).unwrap_or_default()
    }

    pub fn get(&self, name: &str) -> Option<&Operand> {
        let levels = std::iter::successors(self.0.as_deref(), |level| level.outer.0.as_deref());
        let mut names = levels.flat_map(|level| level.names.iter().rev());
        names.find(|(known, _)| known == name).map(|(_, operand)| operand)
    }
}
