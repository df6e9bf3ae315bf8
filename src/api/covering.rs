//! Measures which values a pattern takes.

use super::binding::bound;
use super::{Checker, Input, Reader};
use crate::check::{Coverage, Goal, MOST_EXPECTED, Shown};
use crate::error::{Code, Diagnostic, Error, Result};
use crate::spec::Spec;
use crate::syntax::ast::{Kind, Sort, Statement};
use crate::trace::Trace;
use indexmap::{IndexMap, IndexSet};

/// The values that a pattern should take, for [`Checker::coverage`]. Where the pattern has one variable, its name can be
/// left out.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    lists: Vec<(Option<String>, List)>,
    min_share: Option<f64>,
}

#[derive(Clone, Debug)]
enum List {
    Values(Vec<String>),
    Sort(String),
}

impl Expected {
    /// Only the members of the sorts that the pattern itself gives its variables.
    pub fn new() -> Expected {
        Expected::default()
    }

    /// Expects these values, each as a report shows it, without quotes.
    pub fn values(mut self, variable: Option<&str>, values: impl IntoIterator<Item = impl ToString>) -> Expected {
        self.lists.push((
            variable.map(Into::into),
            List::Values(values.into_iter().map(|value| value.to_string()).collect()),
        ));
        self
    }

    /// Expects the members of a sort that the spec declares.
    pub fn sort(mut self, variable: Option<&str>, sort: impl Into<String>) -> Expected {
        self.lists.push((variable.map(Into::into), List::Sort(sort.into())));
        self
    }

    /// The coverage [passes](Coverage::passed) only if it reaches this share of them, from 0 to 1.
    pub fn at_least(mut self, share: f64) -> Expected {
        self.min_share = Some(share);
        self
    }
}

impl Checker<'_> {
    /// Counts on how many traces, and how often, the variables of a pattern take each value. The pattern is a formula
    /// with free variables, or a query as for [`find`](Self::find).
    ///
    /// ```
    /// use tracecheck::{Checker, Expected, Reader, Spec, Trace};
    ///
    /// let runs = [Trace::parse("0 enters(hall)\n2 enters(cellar)")?, Trace::parse("0 enters(hall)")?];
    /// let expected = Expected::new().values(None, ["hall", "cellar", "attic"]);
    /// let coverage = Checker::new(&Spec::parse("")?).coverage("enters(R)", &expected, runs, &Reader::new())?;
    /// assert_eq!(coverage.values[0].traces, 2);
    /// assert_eq!(coverage.missing[0]["R"].as_str(), "attic");
    /// # Ok::<(), tracecheck::Error>(())
    /// ```
    pub fn coverage(
        &self,
        pattern: &str,
        expected: &Expected,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
        reader: &Reader,
    ) -> Result<Coverage> {
        let (query, spec) = bound(self.spec, pattern)?;
        let goal = goal(self.spec, &spec, expected)?;
        let mut checker = self.sifting(&spec, 0).brief(true);
        (checker.shard, checker.settings.covered) = (self.shard, Some(query));
        Ok(Coverage::new(checker.check_inputs(inputs, reader)?, goal))
    }
}

fn usage(message: String, hint: &str) -> Error {
    Diagnostic::new(Code::Usage, message).hint(hint).into()
}

fn too_many() -> Error {
    usage(
        format!("more than {MOST_EXPECTED} values are expected"),
        "give a smaller sort, or measure one variable at a time",
    )
}

/// `asked` is `spec` with the query.
fn goal(spec: &Spec, asked: &Spec, expected: &Expected) -> Result<Goal> {
    let binders = asked.properties.last().into_iter().flat_map(|denial| &denial.parts[0].binders);
    let variables: Vec<String> =
        binders.filter(|binder| !binder.var.role.says_when_or_where()).map(|binder| binder.name.clone()).collect();
    if variables.is_empty() {
        return Err(usage(
            "this pattern has no variable".into(),
            "use a single capital, as in `knot(name: K)`, or write `Knot where knot(name: Knot)`",
        ));
    }
    let mut lists = IndexMap::<String, IndexSet<Shown>>::new();
    for (variable, list) in &expected.lists {
        let name = match (variable, variables.as_slice()) {
            (None, [only]) => only,
            (Some(name), _) if variables.contains(name) => name,
            _ => {
                let message = format!("expected values must be for one of the variables {}", variables.join(", "));
                return Err(usage(message, &format!("name it, as in `--expect {}=a,b`", variables[0])));
            }
        };
        let values = match list {
            List::Values(values) => values.iter().map(|value| as_written(value)).collect(),
            List::Sort(sort) => members(spec, sort)?,
        };
        if values.is_empty() {
            return Err(usage(
                format!("no value is expected of `{name}`"),
                "give a list, or a sort that lists its members",
            ));
        }
        lists.entry(name.clone()).or_default().extend(values);
    }
    for (name, sort) in written_sorts(asked).into_iter().filter(|(name, _)| variables.contains(name)) {
        if !lists.contains_key(&name) {
            lists.extend(
                Some((name, IndexSet::from_iter(members(spec, &sort)?))).filter(|(_, values)| !values.is_empty()),
            );
        }
    }
    let lists = lists.into_iter().map(|(name, values)| (name, values.into_iter().collect())).collect();
    let goal = Goal { variables, lists, min_share: expected.min_share };
    if goal.min_share.is_some() && goal.lists.is_empty() {
        return Err(usage("a threshold needs expected values".into(), "give them with `--expect`"));
    }
    if !goal.is_within_limit() {
        return Err(too_many());
    }
    Ok(goal)
}

/// `007` and `1.10` are names, and not the numbers 7 and 1.1.
fn as_written(value: &str) -> Shown {
    Some(Shown::typed(value)).filter(|shown| shown.as_str() == value).unwrap_or_else(|| Shown::text(value.into()))
}

/// The variables of the query that have a sort, each with its text.
fn written_sorts(asked: &Spec) -> Vec<(String, String)> {
    let Some(Statement::Property { formula, .. }) = asked.statements.last() else { return Vec::new() };
    let Kind::Forall(binders, _) = &*formula.kind else { return Vec::new() };
    let is_declared = |name: &str| asked.has_sort(name);
    let sorted = binders.iter().filter_map(|binder| match binder.sort.as_ref()? {
        Sort::Named(name) if name.word().is_some_and(|word| !is_declared(word)) => None,
        sort => Some((binder.name.text.clone(), crate::syntax::print::sort(sort))),
    });
    sorted.collect()
}

/// Those that it has on any trace.
fn members(spec: &Spec, sort: &str) -> Result<Vec<Shown>> {
    let found = Checker::new(spec).find(&format!("X: {sort} where true"), Some(MOST_EXPECTED + 1), [Trace::blank()])?;
    if found.errors.iter().any(|error| error.code == Code::Budget.name()) {
        return Err(too_many());
    }
    Error::unless_empty(found.errors)?;
    Ok(found.rows.into_iter().filter_map(|mut row| row.pop()).collect())
}
