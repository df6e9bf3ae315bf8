//! Story sifting: the matches of a query are the violations of the property that it has none.

use super::outcome::Report;
use super::shown::Shown;
use crate::error::{Diagnostic, Result};
use crate::spec::{Part, Spec};
use crate::syntax::Fault;
use crate::syntax::ast::{self, Argument, Binder, Kind, PrefixOp, Statement};

/// What a query found: a table with a column for each of its variables.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Matches {
    /// `trace` if there are several, `time` if the query is read at every point, and then its variables.
    pub columns: Vec<String>,
    /// Trace by trace, earliest first.
    pub rows: Vec<Vec<Shown>>,
    /// How many matches there are, listed or not.
    pub total: u128,
    /// How many more the end of the trace leaves undecided.
    pub pending: u128,
    /// Likely mistakes in the query.
    pub warnings: Vec<Diagnostic>,
    /// Traces that could not be read or searched.
    pub errors: Vec<Diagnostic>,
}

/// The spec with one more property, the last, which says that the query has no match. A query that reads
/// the current point is tried at every point.
pub(crate) fn with_query(spec: &Spec, query: &str) -> Result<Spec> {
    let denial =
        |at_every_point: bool| spec.with_phrase("query", query, |phrase| no_match(spec, phrase, at_every_point));
    let mut asked = denial(false)?;
    if asked.properties.last().is_some_and(|denial| denial.uses.reads_first_point) {
        asked = denial(true)?;
    }
    asked.foreign.warnings.clear();
    Ok(asked)
}

fn no_match(spec: &Spec, phrase: ast::Expr, at_every_point: bool) -> Result<ast::Expr, Fault> {
    let node = |kind: Kind| ast::Expr::new(kind, phrase.span);
    let (binders, body) = match (&*phrase.kind, phrase.word().and_then(|name| parameters(spec, name))) {
        (Kind::Sift(binders, body), _) => (binders.clone(), body.clone()),
        (Kind::Name(name), Some(parameters)) => {
            let args = parameters
                .iter()
                .map(|name| Ok(Argument { field: None, value: node(Kind::Name(name.clone()))? }))
                .collect::<Result<_, Fault>>()?;
            (
                parameters.iter().map(|name| Binder { name: name.clone(), sort: None }).collect(),
                node(Kind::Call(name.clone(), args))?,
            )
        }
        _ => (Vec::new(), phrase.clone()),
    };
    node(Kind::Forall(
        binders,
        node(if at_every_point { Kind::Prefix(PrefixOp::Never, None, body) } else { Kind::Not(body) })?,
    ))
}

fn parameters<'s>(spec: &'s Spec, definition: &str) -> Option<&'s [ast::Name]> {
    spec.statements.iter().find_map(|statement| {
        let Statement::Define(name, parameters, _) = statement else { return None };
        (name.text == definition).then_some(parameters.as_slice())
    })
}

impl Matches {
    pub(crate) fn new(report: Report, query: &Part, limit: usize) -> Matches {
        // No variable can have the name in brackets, and no spreadsheet takes it for a formula.
        let own = |name: &str| {
            if query.binders.iter().any(|binder| binder.name == name) { format!("({name})") } else { name.into() }
        };
        let several = report.trace_count > 1 && report.results.iter().any(|outcome| outcome.trace.is_some());
        let names = query.binders.iter().map(|binder| binder.name.clone());
        let columns = several
            .then(|| own("trace"))
            .into_iter()
            .chain(query.at_every_point.then(|| own("time")))
            .chain(names)
            .collect();
        let (total, pending) = report
            .results
            .iter()
            .fold((0, 0), |(total, pending), outcome| (total + outcome.violations, pending + outcome.pending));
        let rows = report.results.into_iter().flat_map(|outcome| {
            outcome.counterexamples.into_iter().map(move |found| {
                let time = found.date.map(Shown::text).or(found.time).filter(|_| query.at_every_point);
                let values = query.binders.iter().filter_map(|binder| found.bindings.get(&binder.name).cloned());
                outcome
                    .trace
                    .clone()
                    .filter(|_| several)
                    .map(Shown::text)
                    .into_iter()
                    .chain(time)
                    .chain(values)
                    .collect()
            })
        });
        Matches {
            columns,
            rows: rows.take(limit).collect(),
            total,
            pending,
            warnings: report.warnings,
            errors: report.errors,
        }
    }
}
