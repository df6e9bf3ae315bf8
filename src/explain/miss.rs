//! What came closest to making a false formula true.

use super::Explainer;
use super::phrases::{length_text, shortened};
use super::reasons::{Limits, NO_LIMITS, Told};
use crate::eval::{Given, Probe};
use crate::spec::{Arguments, Atom, Binder, Expr, Formula, Kind, Pattern, Relation, Var};
use crate::term::{Number, Term, signed};
use crate::time::{TimeSet, Window};

/// The most premises of a conjunction, and parts of an atom, that are tried in turn.
const MOST_TRIED: usize = 12;
/// Among how many bindings the one nearest to a bound is sought.
const MOST_COMPARED: usize = 1000;

/// The premises that held together, and those that did not.
pub(super) struct Shortfall {
    pub lacking: Vec<Formula>,
    /// Values for which the others held.
    pub values: Vec<(Var, Given)>,
    /// Where they held.
    pub point: u64,
    pub sentence: String,
}

/// The parts that must all hold for some values of the variables, which are added to `binders`.
pub(super) fn premises(formula: &Formula, binders: &mut Vec<Binder>) -> Vec<Formula> {
    if let Kind::And(parts) = &*formula.kind {
        return parts.iter().flat_map(|part| premises(part, binders)).collect();
    }
    if let Kind::Exists(more, body) = &*formula.kind
        && more.iter().any(|binder| binder.name != "_")
    {
        binders.extend(more.iter().cloned());
        return premises(body, binders);
    }
    vec![formula.clone()]
}

/// The sides of `<`, `<=`, `>` or `>=`.
fn bound_sides(formula: &Formula) -> Option<[Expr; 2]> {
    if let Kind::Order(comparison, a, b) = &*formula.kind {
        return comparison.is_order().then_some([Expr::Stamp(*a), Expr::Stamp(*b)]);
    }
    let Kind::Relation(Relation::Compare(comparison), a, b) = &*formula.kind else { return None };
    comparison.is_order().then(|| [a.clone(), b.clone()])
}

fn nearest(points: &TimeSet, to: u64) -> Option<u64> {
    let before = points.and(&TimeSet::range(0, to)).hull().map(|hull| hull.end - 1);
    let after = points.minus(&TimeSet::range(0, to)).hull().map(|hull| hull.start);
    after.into_iter().chain(before).min_by_key(|point| point.abs_diff(to))
}

/// The pattern with one constant or test at a time made a wildcard, the last first.
fn loosened(pattern: &Pattern) -> Vec<Pattern> {
    match pattern {
        Pattern::Any | Pattern::Var(_) => Vec::new(),
        Pattern::Const(Term::Compound(name, args)) => loosened(&Pattern::Compound(
            name.clone(),
            Arguments::Positional(args.iter().cloned().map(Pattern::Const).collect()),
        )),
        Pattern::Compound(name, args) => {
            loosened_arguments(args).into_iter().map(|args| Pattern::Compound(name.clone(), args)).collect()
        }
        Pattern::Const(_) | Pattern::Test(..) | Pattern::List(_) => vec![Pattern::Any],
    }
}

fn loosened_arguments(args: &Arguments) -> Vec<Arguments> {
    let replaced = |position: usize, pattern: Pattern| {
        let mut args = args.clone();
        match &mut args {
            Arguments::Positional(args) => args[position] = pattern,
            Arguments::Named(fields) => fields[position].1 = pattern,
        }
        args
    };
    let each = args
        .patterns()
        .into_iter()
        .enumerate()
        .rev()
        .flat_map(|(position, pattern)| loosened(pattern).into_iter().map(move |pattern| (position, pattern)));
    each.take(MOST_TRIED).map(|(position, pattern)| replaced(position, pattern)).collect()
}

/// The fields with all their tests made wildcards, if there are several tests.
fn without_tests(args: &Arguments) -> Option<Arguments> {
    let Arguments::Named(fields) = args else { return None };
    let is_test = |pattern: &Pattern| matches!(pattern, Pattern::Test(..));
    let opened = fields
        .iter()
        .map(|(field, pattern)| (field.clone(), if is_test(pattern) { Pattern::Any } else { pattern.clone() }));
    (fields.iter().filter(|(_, pattern)| is_test(pattern)).count() > 1).then(|| Arguments::Named(opened.collect()))
}

impl Explainer<'_, '_> {
    fn everywhere(&self) -> TimeSet {
        TimeSet::range(0, self.probe.trace().points())
    }

    pub(super) fn limits_of(&self, window: Window, point: u64) -> Limits {
        let clock = &self.probe.trace().clock;
        window.lengths(clock).map(|length| clock.stamp(point).plus(length.filter(|_| !clock.is_stepped())?))
    }

    /// `within 3600 s after 10:00`, for a window that has both its ends, on a log with gaps.
    pub(super) fn written_window(&mut self, limits: Limits, point: u64) -> Option<String> {
        let trace = self.probe.trace();
        let now = self.probe.stamp(point);
        let ends = match limits {
            [Some(low), Some(high)] => [low, high],
            [None, Some(high)] if high >= now => [now, high],
            [Some(low), None] if low <= now => [low, now],
            _ => return None,
        };
        self.found.window.get_or_insert(ends.map(Number::to_f64));
        let (side, near, far) = if ends[0] >= now { ("after", ends[0], ends[1]) } else { ("before", ends[1], ends[0]) };
        let [near, far] = [near.minus(now)?.abs(), far.minus(now)?.abs()];
        let reach =
            if near == Number::ZERO { "within".into() } else { format!("from {} to", length_text(trace, near)) };
        Some(format!("{reach} {} {side} {}", length_text(trace, far), self.time(point)))
    }

    fn offer(&mut self, miss: String, show: impl FnOnce(&mut Self) -> Told) -> Told {
        self.found.nearest_miss = Some(miss);
        self.in_miss = true;
        let shown = self.aside(show);
        self.in_miss = false;
        shown
    }

    /// An atom that is not true at `point`: a record there that differs in one field, or else the atom at another time.
    pub(super) fn miss_atom(&mut self, formula: &Formula, atom: &Atom, point: u64) -> Told {
        // With its only field loosened, a record that says whom it is about would be about someone else.
        let is_record = matches!(&*formula.kind, Kind::Atom(written @ Atom { args: Arguments::Named(fields), .. }) if fields.len() > 1 || written.vars().is_empty());
        is_record
            .then(|| self.miss_similar(atom, point, true))
            .flatten()
            .or_else(|| self.miss_window(formula, &TimeSet::point(point), NO_LIMITS, point))
    }

    /// An atom that differs in one place.
    fn miss_similar(&mut self, atom: &Atom, point: u64, same_time: bool) -> Told {
        // A field that the instance's own variables fill says whom it is about, so the others are loosened first.
        let mut tries = loosened_arguments(&atom.args);
        let own: Vec<String> = self
            .given
            .iter()
            .filter(|(_, given)| matches!(given, Given::Term(_)))
            .map(|(_, given)| self.given_text(given))
            .collect();
        let keeps_own = |args: &Arguments| {
            args.patterns()
                .iter()
                .filter(|arg| matches!(arg, Pattern::Const(term) if own.contains(&term.to_string())))
                .count()
        };
        let most = tries.iter().map(keeps_own).max()?;
        tries.retain(|args| keeps_own(args) == most);
        tries.extend(without_tests(&atom.args));
        let row = tries.into_iter().find_map(|args| {
            self.nearest_row(&Atom { args, ..atom.clone() }, point).filter(|row| !same_time || row.point == point)
        })?;
        let similar = row.table.atom(row.row, &self.probe.trace().terms);
        let told = self.narrator.tell(&similar, row.table.truth).filter(|story| !story.is_empty()).map_or_else(
            || format!("`{}`", shortened(&signed(&similar, row.table.truth))),
            |story| format!("“{story}”"),
        );
        self.offer(format!("at {} there is {told} instead", self.time(row.point)), |this| {
            this.cite(row);
            Some(())
        })
    }

    /// A formula that is true at no point of `seen`, the window of `point`.
    pub(super) fn miss_window(&mut self, body: &Formula, seen: &TimeSet, limits: Limits, point: u64) -> Told {
        if let Kind::Throughout(Some(window), inner) = &*body.kind
            && self.miss_too_brief(*window, inner, seen).is_some()
        {
            return Some(());
        }
        let elsewhere = self.where_is(body, true, &self.everywhere())?;
        let trace = self.probe.trace();
        let (first, last) = seen.hull().map_or((point, point), |hull| (hull.start, hull.end - 1));
        // What came before the trigger is no answer to it, so it is the miss only if nothing came after. The past mirrors that.
        let onward = match seen.hull() {
            Some(_) if last > point => elsewhere.minus(&TimeSet::range(0, point)),
            Some(_) if first < point => elsewhere.and(&TimeSet::range(0, point + 1)),
            None if limits.iter().flatten().any(|limit| *limit > self.probe.stamp(point)) => {
                elsewhere.minus(&TimeSet::range(0, point))
            }
            _ => TimeSet::default(),
        };
        let elsewhere = if onward.is_empty() { elsewhere } else { onward };
        let candidates =
            [nearest(&elsewhere, last).map(|hit| (hit, last)), nearest(&elsewhere, first).map(|hit| (hit, first))];
        let Some((hit, edge)) = candidates.into_iter().flatten().min_by_key(|(hit, edge)| hit.abs_diff(*edge)) else {
            return self.miss_never(body, seen, limits, point);
        };
        let limit = limits[usize::from(hit > edge)].filter(|limit| (*limit < self.probe.stamp(hit)) == (hit > edge));
        let gap =
            length_text(trace, self.probe.stamp(hit).minus(limit.unwrap_or_else(|| self.probe.stamp(edge)))?.abs());
        let miss = format!("{} is true at {}", self.subject(body), self.time(hit));
        let miss = match (seen.is_empty() && limit.is_none(), hit > edge) {
            (true, _) => miss,
            (_, true) => format!("{miss}, {gap} too late"),
            (_, false) => format!("{miss}, {gap} too early"),
        };
        self.offer(miss, |this| this.show(body, hit, true))
    }

    fn subject(&mut self, formula: &Formula) -> String {
        if self.ambiguous { self.quote(formula) } else { "it".into() }
    }

    /// Something that had to last, and came in time but lapsed.
    fn miss_too_brief(&mut self, window: Window, body: &Formula, seen: &TimeSet) -> Told {
        let start = self.where_is(body, true, seen)?.hull()?.start;
        let lapse = nearest(&self.where_is(body, false, &self.seen_from(window, start))?, start)?;
        let miss = format!("{} is true at {}, but not at {}", self.quote(body), self.time(start), self.time(lapse));
        self.offer(miss, |this| this.show(body, start, true))
    }

    fn miss_never(&mut self, body: &Formula, seen: &TimeSet, limits: Limits, point: u64) -> Told {
        match &*body.kind {
            Kind::Throughout(Some(_), inner) if self.where_is(inner, true, seen)?.is_empty() => {
                self.ambiguous |= inner.span != body.span;
                return self.miss_window(inner, seen, limits, point);
            }
            Kind::Atom(atom) if self.miss_similar(&Probe::filled(atom, &self.given), point, false).is_some() => {
                let never = format!("{} is never true in this trace", self.subject(body));
                self.found.nearest_miss = self.found.nearest_miss.take().map(|miss| format!("{never}; {miss}"));
            }
            Kind::And(_) | Kind::Exists(..) if self.miss_premises(body, &[], seen, point).is_some() => {}
            Kind::Bool(_)
            | Kind::Atom(_)
            | Kind::Relation(..)
            | Kind::Order(..)
            | Kind::Match(..)
            | Kind::Member(..)
            | Kind::Not(_)
            | Kind::And(_)
            | Kind::Or(_)
            | Kind::Implies(..)
            | Kind::Iff(..)
            | Kind::Sometime(..)
            | Kind::Throughout(..)
            | Kind::Until(..)
            | Kind::At(..)
            | Kind::In(..)
            | Kind::Across(..)
            | Kind::Landmark(_)
            | Kind::Forall(..)
            | Kind::Exists(..)
            | Kind::With(..)
            | Kind::Call(_)
            | Kind::Verdict(..) => {
                self.found.nearest_miss = Some(format!("none, as {} is never true in this trace", self.subject(body)))
            }
        }
        Some(())
    }

    /// What kept the premises from holding together, anywhere in `within`.
    pub(super) fn miss_premises(
        &mut self,
        body: &Formula,
        binders: &[Binder],
        within: &TimeSet,
        point: u64,
    ) -> Option<Shortfall> {
        let mut binders = binders.to_vec();
        let mut all = premises(body, &mut binders);
        // Bounds on time come last, so that the miss is an event at the wrong time, not a time without an event.
        all.sort_by_key(|premise| matches!(*premise.kind, Kind::Order(..) | Kind::Relation(..) | Kind::Not(_)));
        let conjunction = |held: &[Formula]| {
            let sorts = binders.iter().filter(|_| !held.is_empty()).filter_map(|binder| binder.sort.clone());
            Formula::new(Kind::And(held.iter().cloned().chain(sorts).collect()), body.span)
        };
        let mut held = Vec::new();
        let mut lacking = Vec::new();
        let mut points = within.clone();
        for premise in all.iter().take(MOST_TRIED) {
            held.push(premise.clone());
            match self.where_is(&conjunction(&held), true, within)? {
                together if together.is_empty() => lacking.extend(held.pop()),
                together => points = together,
            }
        }
        let at = nearest(&points, point)?;
        let values = self.closest_values(&conjunction(&held), lacking.first()?, at)?;
        let together = Formula::new(Kind::And(held.clone()), body.span);
        let tried = if all.len() > MOST_TRIED { format!("the first {MOST_TRIED}") } else { all.len().to_string() };
        let tally = match (held.len(), all.len()) {
            (0, 1) => None,
            (0, _) => Some(format!("none of {tried} premises held")),
            (held, _) => Some(format!("{held} of {tried} premises held{}", self.when(&together, at))),
        };
        let mut sentence = String::new();
        self.with_given(values.clone(), |this| {
            let verdicts = lacking.iter().take(3).map(|premise| this.lack(premise, at));
            sentence = tally.into_iter().chain(verdicts).collect::<Vec<_>>().join("; ");
            this.offer(sentence.clone(), |this| this.show(&together, at, true))
        });
        Some(Shortfall { lacking, values, point: at, sentence })
    }

    /// Values for which `held` is true. If what lacks is a bound, they are those that overstep it least.
    fn closest_values(&mut self, held: &Formula, lacking: &Formula, point: u64) -> Option<Vec<(Var, Given)>> {
        let most = if bound_sides(lacking).is_some() { MOST_COMPARED } else { 1 };
        let mut search = |most: usize| self.probe.bindings(held, &[], &self.given, self.sure, point, most);
        let candidates = search(most).or_else(|| search(1))?;
        candidates
            .into_iter()
            .min_by_key(|values| self.overstep(lacking, &[self.given.as_slice(), values].concat(), point))
    }

    /// How far apart the sides of a bound are.
    fn overstep(&mut self, bound: &Formula, given: &[(Var, Given)], point: u64) -> Option<Number> {
        let [a, b] = bound_sides(bound)?.map(|side| self.probe.value(&side, given, point)?.as_number());
        Some(a?.minus(b?)?.abs())
    }

    fn lack(&mut self, premise: &Formula, point: u64) -> String {
        let is_rigid = matches!(*premise.kind, Kind::Order(..) | Kind::Relation(..));
        let ever = is_rigid || self.where_is(premise, true, &self.everywhere()).is_none_or(|points| !points.is_empty());
        let gap = self.overstep(premise, &self.given.clone(), point).filter(|gap| *gap != Number::ZERO);
        let by = gap.map(|gap| format!(", by {gap}")).unwrap_or_default();
        format!("{} {}{by}", self.quote(premise), if ever { "did not" } else { "never did" })
    }
}
