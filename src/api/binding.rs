//! Makes a query of a pattern with free variables.

use crate::check::with_query;
use crate::error::{Code, Result};
use crate::spec::Spec;
use indexmap::IndexSet;

/// The pattern as a query that binds its free variables, and the spec with that query.
pub(super) fn bound(spec: &Spec, pattern: &str) -> Result<(String, Spec)> {
    let mut free = IndexSet::<String>::new();
    let mut query = pattern.to_owned();
    loop {
        let error = match with_query(spec, &query) {
            Ok(asked) => return Ok((query, asked)),
            Err(error) => error,
        };
        let unbound = error.diagnostics().first().filter(|fault| fault.code == Code::Unbound.name());
        let name = unbound.and_then(|fault| fault.place.as_ref()).map(|place| place.marked.clone());
        if !name.is_some_and(|name| crate::syntax::looks_like_variable(&name) && free.insert(name)) {
            return Err(error);
        }
        query = format!("{} where {pattern}", Vec::from_iter(free.iter().cloned()).join(", "));
    }
}
