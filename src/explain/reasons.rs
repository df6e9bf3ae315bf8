//! Walks down a formula to the part that gives it its truth value.

use super::citation::Citation;
use super::explanation::{CitedFact, Explanation};
use super::narrator::Narrator;
use crate::eval::{Given, Instance, Probe, Reading};
use crate::spec::{
    Binder, Comparison, Expr, Formula, Kind, Moment, Part, Pattern, Property, Question, Relation, Role, Spec, Var,
};
use crate::syntax::Span;
use crate::time::{Reach, TimeSet, Window};
use std::collections::HashSet;

const MOST_REASONS: usize = 6;
/// How many parts of a formula one explanation looks at.
const MOST_VISITS: usize = 300;

pub(crate) struct Explainer<'s, 't> {
    pub(super) spec: &'s Spec,
    pub(super) probe: Probe<'t>,
    pub(super) narrator: Narrator<'s>,
    /// The reading in which a formula counts as true.
    pub(super) sure: Reading,
    pub(super) given: Vec<(Var, Given)>,
    /// The properties that have explanations of their own in the report.
    explained: HashSet<&'s str>,
    pub(super) found: Explanation,
    pub(super) cited: Vec<Citation<'t>>,
    pub(super) in_miss: bool,
    /// Whether "it" would not say which part a nearest miss is about.
    pub(super) ambiguous: bool,
    /// On the way to the part that broke, and not among the circumstances.
    blaming: bool,
    /// The text of the instance's body, inside which the broken part is underlined.
    body: Span,
    broken: Span,
    /// Under a negation that is true, where an absent atom is no miss.
    pub(super) denied: bool,
    /// The calls of recursive definitions that have been followed, each with the point at which it was.
    pub(super) followed: HashSet<(String, u64)>,
    visits: usize,
}

/// `None` where the trace is too large to say more in good time.
pub(super) type Told = Option<()>;

/// On a log with gaps: the stamps at which a window opens and closes, where no point need lie.
pub(super) type Limits = [Option<crate::term::Number>; 2];
pub(super) const NO_LIMITS: Limits = [None; 2];

/// What a `never` forbids. Its negation has no text of its own, so quoting that would say the opposite.
fn forbidden(body: &Formula) -> Option<&Formula> {
    let Kind::Not(forbidden) = &*body.kind else { return None };
    (forbidden.span == body.span).then_some(forbidden)
}

impl<'s, 't> Explainer<'s, 't> {
    pub fn new(spec: &'s Spec, probe: Probe<'t>, complete: bool) -> Explainer<'s, 't> {
        let found = Explanation::of(spec.sources.place(Span::default()));
        let narrator = Narrator::new(&spec.templates);
        let sure = if complete { Reading::Complete } else { Reading::Surely };
        let given = Vec::new();
        let cited = Vec::new();
        Explainer {
            spec,
            probe,
            narrator,
            sure,
            given,
            explained: HashSet::new(),
            found,
            cited,
            in_miss: false,
            ambiguous: false,
            blaming: false,
            body: Span::default(),
            broken: Span::default(),
            denied: false,
            followed: HashSet::new(),
            visits: 0,
        }
    }

    /// The same, in a report that explains these properties by themselves.
    pub fn beside(self, explained: HashSet<&'s str>) -> Explainer<'s, 't> {
        Explainer { explained, ..self }
    }

    /// Starts on a formula whose variables have these values.
    pub(super) fn reset(&mut self, given: Vec<(Var, Given)>, body: Span, blaming: bool) {
        self.found = Explanation::of(self.spec.sources.place(body));
        (self.given, self.body, self.blaming, self.in_miss, self.visits) = (given, body, blaming, false, 0);
        self.broken = body;
        self.ambiguous = false;
        self.cited.clear();
        self.followed.clear();
    }

    /// Why the instance is false.
    pub fn explain(&mut self, part: &Part, instance: &Instance) -> Explanation {
        let whereabouts = self.probe.whereabouts();
        self.reset(instance.given.clone(), part.body.span, true);
        self.show(&part.body, instance.point, false);
        self.probe.go_back(whereabouts);
        if self.found.reasons.is_empty() {
            let reason = format!("{} is false", self.quote(&part.body));
            self.found.reasons.push(reason);
        }
        let formulas = self.spec.properties.iter().map(|property| property.formula.span);
        let whole = formulas.into_iter().find(|whole| whole.covers(self.body)).unwrap_or(self.body);
        let lines = self.spec.sources.lines(whole, self.broken);
        let now = self.time(instance.point);
        let placed = self.found.facts.iter().filter(|fact| !fact.near_miss && fact.source.is_some());
        Explanation {
            source: placed.min_by_key(|fact| fact.time != now).and_then(|fact| fact.source.clone()),
            broken: self.spec.sources.place(self.broken),
            lines: if lines.len() > 1 { lines } else { Vec::new() },
            ..self.found.clone()
        }
    }

    /// Why the instance is true: the reasons, and the facts.
    pub fn justify(&mut self, part: &Part, instance: &Instance) -> (Vec<String>, Vec<CitedFact>) {
        self.reset(instance.given.clone(), part.body.span, true);
        self.denied = true;
        match part.as_implication() {
            Some((condition, consequence)) => self.together([(condition, true), (consequence, true)], instance.point),
            None => self.show(&part.body, instance.point, true),
        };
        self.denied = false;
        let facts = self.found.facts.iter().filter(|fact| !fact.near_miss).cloned().collect();
        (self.found.reasons.clone(), facts)
    }

    /// The points of `within` at which the formula surely has this truth value.
    pub(super) fn where_is(&mut self, formula: &Formula, truth: bool, within: &TimeSet) -> Option<TimeSet> {
        let points =
            self.probe.points(formula, &self.given, if truth { self.sure } else { self.sure.flipped() }, within)?;
        Some(if truth { points } else { within.minus(&points) })
    }

    pub(super) fn is(&mut self, formula: &Formula, truth: bool, point: u64) -> Option<bool> {
        Some(!self.where_is(formula, truth, &TimeSet::point(point))?.is_empty())
    }

    pub(super) fn say(&mut self, reason: impl FnOnce(&mut Self) -> String) {
        if self.blaming && self.found.reasons.len() < MOST_REASONS {
            let reason = reason(self);
            self.found.reasons.extend((!self.found.reasons.contains(&reason)).then_some(reason));
        } else if self.blaming && self.found.reasons.len() == MOST_REASONS {
            self.found.reasons.push("(more reasons are left out)".into());
        }
    }

    /// A reason below which there is nothing more to show.
    pub(super) fn conclude(&mut self, reason: impl FnOnce(&mut Self) -> String) -> Told {
        self.say(reason);
        Some(())
    }

    pub(super) fn wants_miss(&self) -> bool {
        self.blaming && self.found.nearest_miss.is_none()
    }

    /// Shows something that is part of the picture, but not to blame.
    pub(super) fn aside(&mut self, show: impl FnOnce(&mut Self) -> Told) -> Told {
        let blaming = std::mem::replace(&mut self.blaming, false);
        let shown = show(self);
        self.blaming = blaming;
        shown
    }

    /// Shows several parts that are to blame together, so that the underline stays on the whole.
    fn together<'f>(&mut self, parts: impl IntoIterator<Item = (&'f Formula, bool)>, point: u64) -> Told {
        let broken = self.broken;
        let ambiguous = std::mem::replace(&mut self.ambiguous, true);
        let shown = parts.into_iter().try_for_each(|(part, truth)| self.show(part, point, truth));
        (self.broken, self.ambiguous) = (broken, ambiguous);
        shown
    }

    /// Collects why the formula has this truth value at the point.
    pub(super) fn show(&mut self, formula: &Formula, point: u64, truth: bool) -> Told {
        self.visits = Some(self.visits + 1).filter(|visits| *visits < MOST_VISITS)?;
        if formula.is_unwritten() {
            return Some(());
        }
        if self.blaming && self.body.covers(formula.span) {
            self.broken = formula.span;
        }
        match (&*formula.kind, truth) {
            (Kind::Atom(atom), _) => self.show_atom(formula, atom, point, truth),
            (Kind::Call(call), _) => self.show_call(formula, call, point, truth),
            (Kind::Not(body), _) => {
                let denied = self.denied;
                self.denied |= truth;
                let shown = self.show(body, point, !truth);
                self.denied = denied;
                shown
            }
            (Kind::And(parts) | Kind::Or(parts), _) if parts.len() == 1 => self.show(&parts[0], point, truth),
            (Kind::Match(_, Pattern::Any), true) => Some(()),
            (Kind::And(parts), true) | (Kind::Or(parts), false) => {
                self.together(parts.iter().map(|part| (part, truth)), point)
            }
            (Kind::And(parts) | Kind::Or(parts), _) => self.show_deciding(parts, point, truth),
            (Kind::Implies(condition, consequence), false) => {
                self.aside(|this| this.show(condition, point, true));
                self.show(consequence, point, false)
            }
            (Kind::Implies(condition, _), true) if self.is(condition, false, point)? => {
                self.show(condition, point, false)
            }
            (Kind::Implies(_, consequence), true) => self.show(consequence, point, true),
            (Kind::Iff(a, b), _) => {
                let left = self.is(a, true, point)?;
                self.together([(a, left), (b, left == truth)], point)
            }
            (Kind::Sometime(window, body), _) => self.show_window(*window, body, point, true, truth),
            (Kind::Throughout(window, body), _) => {
                self.show_window(window.unwrap_or(Window::FUTURE), body, point, false, !truth)
            }
            (Kind::Until(window, hold, goal), _) => self.show_until(*window, hold, goal, point, truth),
            (Kind::At(moment, body), _) => self.show(body, self.point_of(*moment, point)?, truth),
            (Kind::In(trace, body) | Kind::Across(trace, body), _) => {
                let outer = self.probe.whereabouts();
                let name = self.probe.value(trace, &self.given, point)?;
                self.say(|_| format!("in the trace {}:", name.plain()));
                let shown = self.probe.enter(&name).and_then(|()| {
                    self.show(body, if matches!(*formula.kind, Kind::In(..)) { 0 } else { point }, truth)
                });
                self.probe.go_back(outer);
                shown
            }
            (Kind::Exists(binders, body), true) | (Kind::Forall(binders, body), false) => {
                self.show_witness(binders, body, point, truth)
            }
            (Kind::Exists(binders, body), false) if self.blaming => self.show_no_witness(formula, binders, body, point),
            (Kind::With(var, source, body), _) => self.show_computed(formula, *var, source, body, point, truth),
            (Kind::Relation(Relation::Compare(comparison), a, b), _) => {
                self.show_comparison(formula, *comparison, [a, b], point, truth)
            }
            (Kind::Verdict(property, Question::Holds), false) => self.show_named(property),
            (Kind::Verdict(property, Question::Holds), true) => {
                self.conclude(|_| format!("the property {} holds", property.name))
            }
            (Kind::Verdict(property, Question::Applies), _) => self.conclude(|_| {
                format!("the property {} {}", property.name, if truth { "applies" } else { "never applies" })
            }),
            (Kind::Forall(_, body), true) => self.conclude(|this| match forbidden(body) {
                Some(forbidden) if body.span == formula.span => {
                    format!("nothing makes {} true at {}", this.quote(forbidden), this.time(point))
                }
                _ => format!("{} is true", this.quote(formula)),
            }),
            (Kind::Exists(..), false)
            | (Kind::Relation(Relation::In | Relation::Contains | Relation::Matches, ..), _)
            | (Kind::Bool(_) | Kind::Order(..) | Kind::Match(..) | Kind::Member(..) | Kind::Landmark(_), _) => {
                self.conclude(|this| format!("{} is {truth}", this.quote(formula)))
            }
        }
    }

    /// A property that fails, and that the formula names.
    fn show_named(&mut self, property: &Property) -> Told {
        let Property { name, span, formula, .. } = property;
        if self.explained.contains(name.as_str()) {
            let place = self.spec.sources.place(*span);
            return self.conclude(|_| format!("the property {name} fails: see its explanation ({place})"));
        }
        self.say(|_| format!("the property {name} fails:"));
        self.show(formula, 0, false)
    }

    fn point_of(&self, moment: Moment, now: u64) -> Option<u64> {
        match moment {
            Moment::Now => Some(now),
            Moment::First => Some(0),
            Moment::Last => Some(self.probe.trace().points() - 1),
            Moment::Point(point) => Some(point),
            Moment::Var(var) => self.given.iter().find_map(|(known, given)| {
                if let (true, Given::Point(point)) = (*known == var, given) { Some(*point) } else { None }
            }),
        }
    }

    fn show_atom(&mut self, formula: &Formula, atom: &crate::spec::Atom, point: u64, truth: bool) -> Told {
        let atom = Probe::filled(atom, &self.given);
        self.say(|this| {
            format!("{} is {} at {}", this.quote(formula), if truth { "true" } else { "not true" }, this.time(point))
        });
        if truth {
            let row = self.nearest_row(&atom, point)?;
            self.cite(row);
        } else if self.wants_miss() && !self.denied {
            self.miss_atom(formula, &atom, point);
        }
        Some(())
    }

    /// One false part of a conjunction, or one true part of a disjunction.
    fn show_deciding(&mut self, parts: &[Formula], point: u64, truth: bool) -> Told {
        let deciding = parts.iter().find(|part| self.is(part, truth, point) == Some(true))?;
        self.show(deciding, point, truth)
    }

    /// The points that the window holds from `point`.
    pub(super) fn seen_from(&self, window: Window, point: u64) -> TimeSet {
        let clock = &self.probe.trace().clock;
        Reach::new(window.mirrored(), clock).apply(&TimeSet::point(point), clock)
    }

    /// `from 3 to 7`, which is also kept as the explanation's window.
    pub(super) fn stretch(&mut self, seen: &TimeSet) -> String {
        let Some(hull) = seen.hull() else { return "in the window, which holds no time point".into() };
        let first = hull.start;
        let last = hull.end - 1;
        self.found.window.get_or_insert([first, last].map(|point| self.probe.stamp(point).to_f64()));
        if first == last {
            format!("at {}", self.time(first))
        } else {
            format!("from {} to {}", self.time(first), self.time(last))
        }
    }

    /// `found` says whether the window holds a point at which `body` has the truth value `sought`.
    fn show_window(&mut self, window: Window, body: &Formula, point: u64, sought: bool, found: bool) -> Told {
        if let Some(forbidden) = forbidden(body).filter(|_| !sought) {
            let denied = self.denied;
            self.denied |= !found;
            let shown = self.show_window(window, forbidden, point, true, found);
            self.denied = denied;
            return shown;
        }
        let seen = self.seen_from(window, point);
        if found {
            let hits = self.where_is(body, sought, &seen)?.hull()?;
            return self.show(body, if window.is_future() { hits.start } else { hits.end - 1 }, sought);
        }
        let is_neighbour = window == Window::NEXT || window == Window::NEXT.mirrored();
        if let (1, true, Some(only)) = (seen.len(), is_neighbour || !sought, seen.hull()) {
            return self.show(body, only.start, !sought);
        }
        let limits = self.limits_of(window, point);
        self.say(|this| {
            format!(
                "{} is {} {}",
                this.quote(body),
                if !sought {
                    "true all the time"
                } else if seen.len() == 1 && limits == NO_LIMITS {
                    "not true"
                } else {
                    "never true"
                },
                this.written_window(limits, point).unwrap_or_else(|| this.stretch(&seen))
            )
        });
        match seen.hull() {
            _ if sought && self.wants_miss() && !self.denied => self.miss_window(body, &seen, limits, point),
            Some(hull) if !sought => {
                self.aside(|this| this.show(body, hull.start, true).and_then(|()| this.show(body, hull.end - 1, true)))
            }
            _ => Some(()),
        }
    }

    fn show_until(&mut self, window: Window, hold: &Formula, goal: &Formula, point: u64, truth: bool) -> Told {
        let Some(goals) = self.where_is(goal, true, &self.seen_from(window, point))?.hull() else {
            return self.show_window(window, goal, point, true, false);
        };
        let (nearest, between) = if window.is_future() {
            (goals.start, TimeSet::range(point, goals.start))
        } else {
            (goals.end - 1, TimeSet::range(goals.end, point + 1))
        };
        if truth {
            return self.show(goal, nearest, true);
        }
        let lapse = self.where_is(hold, false, &between)?.hull()?.start;
        self.say(|this| {
            format!(
                "{} must hold {}, as {} holds at {}",
                this.quote(hold),
                this.stretch(&between),
                this.quote(goal),
                this.time(nearest)
            )
        });
        self.aside(|this| this.show(goal, nearest, true));
        self.show(hold, lapse, false)
    }

    /// Runs `show` with more variables given.
    pub(super) fn with_given(&mut self, more: Vec<(Var, Given)>, show: impl FnOnce(&mut Self) -> Told) -> Told {
        let outer = self.given.len();
        self.given.extend(more);
        let shown = show(self);
        self.given.truncate(outer);
        shown
    }

    fn show_witness(&mut self, binders: &[Binder], body: &Formula, point: u64, truth: bool) -> Told {
        let sought = if truth { body.clone() } else { body.clone().negated() };
        let witness = self.probe.bindings(&sought, binders, &self.given, self.sure, point, 1)?.pop()?;
        let named = |(var, given): &(Var, Given)| {
            Some(format!(
                "{} = {}",
                binders.iter().find(|binder| binder.var == *var && binder.name != "_")?.name,
                self.given_text(given)
            ))
        };
        let values: Vec<String> = witness.iter().filter_map(named).collect();
        if !values.is_empty() {
            self.say(|_| format!("with {}:", values.join(", ")));
        }
        self.with_given(witness, |this| this.show(body, point, truth))
    }

    fn show_no_witness(&mut self, formula: &Formula, binders: &[Binder], body: &Formula, point: u64) -> Told {
        if let ([Binder { var: Var { role: Role::Time, .. }, name, .. }], Kind::And(parts)) = (binders, &*body.kind)
            && let ("_", [stamped, there]) = (name.as_str(), parts.as_slice())
        {
            return self.show_at_stamp(stamped, there, point);
        }
        self.say(|this| format!("nothing makes {} true{}", this.quote(formula), this.when(formula, point)));
        if self.wants_miss() {
            self.miss_premises(body, binders, &TimeSet::point(point), point).map(drop)
        } else {
            Some(())
        }
    }

    /// A false `F @ 12`, which the core writes as some point that has the stamp, and `F` there.
    fn show_at_stamp(&mut self, stamped: &Formula, there: &Formula, point: u64) -> Told {
        match self.probe.bindings(stamped, &[], &self.given, self.sure, point, 1)?.pop() {
            Some(moment) => self.with_given(moment, |this| this.show(there, point, false)),
            None => self.conclude(|this| format!("the trace has no point at {}", this.quote(stamped))),
        }
    }

    fn show_comparison(
        &mut self,
        formula: &Formula,
        comparison: Comparison,
        sides: [&Expr; 2],
        point: u64,
        truth: bool,
    ) -> Told {
        let [a, b] = sides.map(|side| {
            self.probe.value(side, &self.given, point).map_or("(no value)".into(), |value| value.to_string())
        });
        let worked_out = format!("`{a} {} {b}`", comparison.symbol());
        self.say(|this| match this.quote(formula) {
            written if written == worked_out => format!("{written} is {truth}"),
            written => format!("{written} is {truth}: it comes to {worked_out}"),
        });
        Some(())
    }
}
