//! Aggregates that take two records for one, since an aggregate counts equal values of its variables once.

use super::vocabulary::{Fit, Misfit};
use crate::eval::{Key, Probe};
use crate::spec::{AggregateOp, Atom, Binder, Expr, Formula, Kind, Moment, Relation, Role, Source, Var};
use crate::syntax::Span;
use crate::term::{Number, Term};
use crate::time::Window;
use crate::trace::Table;
use foldhash::HashMap;

/// The atom whose facts an aggregate adds up.
#[derive(Clone, Debug)]
pub(super) struct Addends {
    pub span: Span,
    op: AggregateOp,
    atom: Atom,
    /// Facts that agree in these count once.
    vars: Vec<Var>,
    /// The points whose facts are taken together.
    window: Window,
    names: String,
}

/// What lies between an aggregate and an atom in it.
#[derive(Clone)]
struct Path {
    hidden: Vec<Var>,
    window: Window,
    /// Whether one of the aggregate's variables holds the atom's time.
    is_timed: bool,
}

pub(super) fn addends(formula: &Formula) -> Vec<Addends> {
    let mut found = Vec::new();
    formula.walk(&mut |part| {
        if let Kind::With(_, Source::Aggregate { op, binders, body, .. }, test) = &*part.kind {
            found.extend(of_aggregate(*op, binders, body, asks_for_one(test), part.span));
        }
    });
    found
}

/// Whether it is `N <= 1`, `N > 1` or the like.
fn asks_for_one(test: &Formula) -> bool {
    let Kind::Relation(Relation::Compare(comparison), Expr::Var(_), Expr::Const(Term::Number(limit))) = &*test.kind
    else {
        return false;
    };
    let [one, two] = [1, 2].map(|count| comparison.accepts(Number::from(count as i64).cmp(limit)));
    one != two
}

fn of_aggregate(op: AggregateOp, binders: &[Binder], body: &Formula, is_unique: bool, span: Span) -> Option<Addends> {
    let has_time = binders.iter().any(|binder| binder.var.role == Role::Time);
    let mut atoms = Vec::new();
    needed_atoms(body, binders, Path { hidden: Vec::new(), window: Window::HERE, is_timed: false }, &mut atoms);
    // The one atom that has all the variables is the one whose facts are meant.
    atoms.retain(|(atom, path)| {
        path.is_timed == has_time
            && binders.iter().all(|binder| binder.var.role == Role::Time || atom.vars().contains(&binder.var))
    });
    let (atom, path) = atoms.into_iter().next()?;
    let is_inner = |var: &Var| path.hidden.contains(var) || binders.iter().any(|binder| binder.var == *var);
    let tests_key = is_unique && path.window == Window::HERE && !atom.vars().iter().all(is_inner);
    let takes_each_fact = match op {
        AggregateOp::Sum | AggregateOp::Avg | AggregateOp::Median | AggregateOp::Stddev => true,
        // Any other count is plainly one of distinct values or of points.
        AggregateOp::Count => has_time && atom.name.is_some() || tests_key,
        AggregateOp::Min
        | AggregateOp::Max
        | AggregateOp::Only
        | AggregateOp::Latest
        | AggregateOp::Duration
        | AggregateOp::TotalDuration => false,
    };
    let mut vars: Vec<Var> = atom.vars().into_iter().filter(|var| !path.hidden.contains(var)).collect();
    vars.sort_unstable();
    vars.dedup();
    let names = binders.iter().map(|binder| binder.name.as_str()).collect::<Vec<_>>().join(", ");
    takes_each_fact.then(|| Addends { span, op, atom: atom.clone(), vars, window: path.window, names })
}

/// The atoms without which the formula is false.
fn needed_atoms<'f>(formula: &'f Formula, binders: &[Binder], mut path: Path, found: &mut Vec<(&'f Atom, Path)>) {
    let kind = &*formula.kind;
    if let Kind::Atom(atom) = kind {
        return found.push((atom, path));
    } else if let Kind::Exists(hidden, _) = kind {
        path.hidden.extend(hidden.iter().map(|binder| binder.var));
    } else if let Kind::Sometime(window, _) = kind {
        path.window = *window;
    } else if let Kind::At(Moment::Var(time), _) = kind {
        path.is_timed = binders.iter().any(|binder| binder.var == *time);
    } else if !matches!(kind, Kind::And(_) | Kind::At(..)) {
        return;
    }
    let is_sort = |child: &Formula| matches!(kind, Kind::Exists(_, body) if !std::ptr::eq(body, child));
    for child in formula.children().into_iter().filter(|child| !is_sort(child)) {
        needed_atoms(child, binders, path.clone(), found);
    }
}

impl Addends {
    pub(super) fn fit(&self, probe: &mut Probe<'_>) -> Fit {
        let trace = probe.trace();
        let is_one_point = self.window.min_points.is_some() && self.window.min_points == self.window.max_points;
        if is_one_point && probe.are_plainly_distinct(&self.atom, &self.vars) {
            return Fit::Unknown;
        }
        let [low, high] = self.window.lengths(&trace.clock);
        let zero = |is_own_point: bool| is_own_point.then_some(Number::ZERO);
        let ends =
            low.or(zero(self.window.min_points == Some(0))).zip(high.or(zero(self.window.max_points == Some(0))));
        let width = ends.and_then(|(low, high)| high.minus(low));
        let are_together = |table: &Table, earlier: usize, later: usize| {
            let (end, start) = (table.times.end(earlier), table.times.start(later));
            // Outside a log, a fact that is written twice is one fact.
            let are_two =
                || trace.log.is_some() || table.atom(earlier, &trace.terms) != table.atom(later, &trace.terms);
            if start < end {
                return are_two();
            }
            let gap = trace.clock.stamp(start).minus(trace.clock.stamp(end - 1));
            !is_one_point && width.zip(gap).is_none_or(|(width, gap)| gap <= width)
        };

        let mut latest: HashMap<Key, usize> = HashMap::default();
        let mut current: (*const Table, u64) = (std::ptr::null(), 0);
        let mut pair = None;
        probe.any_row(&self.atom, &self.vars, |table, row, values, _| {
            if !std::ptr::eq(table, current.0) || is_one_point && table.times.start(row) >= current.1 {
                latest.clear();
                current = (table, 0);
            }
            current.1 = current.1.max(table.times.end(row));
            let earlier = latest.insert(Key::from_fn(values.len(), |index| values[index]), row);
            pair = earlier
                .filter(|&earlier| earlier != row && are_together(table, earlier, row))
                .map(|earlier| (table, earlier, row));
            pair.is_some()
        });
        let Some((table, earlier, later)) = pair else { return Fit::Unknown };
        let which = match [earlier, later].map(|row| table.lines.get(row)) {
            [a, b] if a != b => format!("lines {a} and {b} of {}", table.file),
            _ => format!("two records of {}", trace.name()),
        };
        let message =
            format!("`{}` counts equal values of `{}` once, so it takes {which} for one", self.op.word(), self.names);
        let hint = if is_one_point && self.op == AggregateOp::Count {
            "bind a field that tells the records apart; if none does, `read (each_record: true)` gives each a point, and `count(t: time where ... @ t)` then counts them"
        } else if is_one_point {
            "bind a field that tells the records apart, as `K` in `sum(V for K, V where row(id: K, x: V))`"
        } else {
            "bind the time too, as in `sum(V for t: time, V where row(x: V) @ t & t <= now)`, and a field that tells records of one time apart"
        };
        Fit::No(Misfit::new(message, hint))
    }
}
