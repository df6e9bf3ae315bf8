//! A property as plans, and the counting of its instances.

use super::engine::{Engine, Flow};
use super::logic::{Id, Node, Vars};
use super::plan::{Search, Test};
use super::planner::Planner;
use super::translate::{Given, Reading, Translator};
use crate::spec::{Moment, Part, Property, Role, Var};
use crate::term::{Number, Value};
use crate::time::TimeSet;
use std::cmp::Ordering;
use std::sync::Arc;

/// Compiles properties so that they share indexes and common subformulas. An engine runs the plans of one compiler.
#[derive(Debug, Default)]
pub(crate) struct Compiler(pub(super) Planner);

#[derive(Debug)]
pub(crate) struct Query {
    parts: Vec<PartPlan>,
    /// The variables that range over all the values of the trace, where that can affect the counts.
    pub unrestricted: Vec<Var>,
}

#[derive(Debug)]
struct PartPlan {
    vars: Vec<Var>,
    /// The time variable that is evaluated as a set of points, in the place of the current point.
    focus: Option<Var>,
    at_every_point: bool,
    /// Whether there is any doubtful instance, where that is far cheaper to find out than which they are.
    any_doubtful: Option<Arc<Test>>,
    /// The instances that are not surely true.
    doubtful: Arc<Search>,
    /// Those of them that are surely false, if that is not all.
    violated: Option<Arc<Test>>,
    /// Whether some instance is true and not idle.
    witness: Arc<Test>,
}

/// One instance of a property.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub part: usize,
    /// The point at which the part's body is read.
    pub point: u64,
    /// For each of the part's binders.
    pub given: Vec<(Var, Given)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Counts {
    pub violations: u128,
    pub pending: u128,
    /// Whether some instance is true and not idle. It is not looked for when there is a violation.
    pub witnessed: bool,
    /// The earliest violations.
    pub examples: Vec<Instance>,
    /// A text of a log that was compared with a number or used in arithmetic.
    pub misfit: Option<String>,
}

impl Compiler {
    pub fn compile(&mut self, property: &Property, complete: bool) -> Query {
        let (reading, mut unrestricted) = (if complete { Reading::Complete } else { Reading::Surely }, Vars::new());
        let parts = property.parts.iter().map(|part| self.part(part, reading, &mut unrestricted)).collect();
        Query { parts, unrestricted: unrestricted.into_iter().collect() }
    }

    fn part(&mut self, part: &Part, reading: Reading, unrestricted: &mut Vars) -> PartPlan {
        let mut translator = Translator::new(&mut self.0.logic, &[]);
        let (unsure, violated) =
            (translator.negation(&part.body, reading.flipped()), translator.negation(&part.body, reading));
        let (doubtful, witness) = (translator.sorted(&part.binders, unsure), translator.witness(part, reading));
        let vars: Vec<Var> = part.binders.iter().map(|binder| binder.var).collect();
        let times: Vec<Var> = vars.iter().copied().filter(|var| var.role == Role::Time).collect();
        let any_doubtful =
            (times.len() + usize::from(part.at_every_point) > 1).then(|| translator.some_instance(part, unsure));
        let any_doubtful = any_doubtful
            .filter(|&id| !self.walks_points(id))
            .map(|id| self.0.test(id))
            .filter(|test| test.unrestricted.is_empty());
        // With time variables alone, each is walked only over the points from which the others can still be found.
        let leads = times
            .iter()
            .skip(1)
            .filter(|_| times.len() == vars.len() && any_doubtful.is_some() && !part.at_every_point);
        let lead =
            Some(self.0.logic.exists(leads.copied().collect(), doubtful)).filter(|&lead| !self.walks_points(lead));
        let doubtful = self.0.logic.and([doubtful].into_iter().chain(lead));
        let focused = times.iter().rev().filter(|_| !part.at_every_point).find_map(|&var| {
            let mut refocus = |id: Id| self.0.logic.refocus(id, var, Some(Moment::First));
            Some((Some(var), refocus(doubtful)?, refocus(violated)?))
        });
        let (differ, (focus, doubtful, violated)) = (unsure != violated, focused.unwrap_or((None, doubtful, violated)));
        let wanted: Vec<Var> = vars.iter().copied().filter(|var| Some(*var) != focus).collect();
        let (doubtful, violated) =
            (self.0.find_all(doubtful, &Vars::new(), &wanted), differ.then(|| self.0.test(violated)));
        unrestricted.extend(doubtful.unrestricted.iter().chain(violated.iter().flat_map(|test| &test.unrestricted)));
        PartPlan {
            vars,
            focus,
            at_every_point: part.at_every_point,
            any_doubtful: any_doubtful.map(|test| test.plan),
            doubtful: doubtful.plan,
            violated: violated.map(|test| test.plan),
            witness: self.0.test(witness).plan,
        }
    }

    /// Whether a time variable of the formula's outer quantifiers is left, which no window took the place of.
    fn walks_points(&self, id: Id) -> bool {
        match self.0.logic.node(id) {
            Node::Exists(vars, body) => vars.iter().any(|var| var.role == Role::Time) || self.walks_points(*body),
            Node::And(parts) | Node::Or(parts) => parts.iter().any(|&part| self.walks_points(part)),
            Node::Reach(_, body) | Node::At(_, body) => self.walks_points(*body),
            _ => false,
        }
    }
}

/// A violation while it is a candidate for the report.
struct Example {
    time: Option<Number>,
    part: usize,
    point: u64,
    values: Vec<Value>,
}

/// The earliest `most` examples.
struct Earliest {
    most: usize,
    kept: Vec<Example>,
    /// Once `most` are kept: the time after which an example is too late.
    horizon: Option<Option<Number>>,
}

impl Engine<'_> {
    /// Fails with the variable at fault, if one is known, when it takes more than `budget` steps.
    pub fn count(&mut self, query: &Query, examples: usize, budget: u64) -> Result<Counts, Option<Var>> {
        (self.work, self.budget) = (0, budget);
        self.values.terms.take_misfit();
        self.count_parts(query, examples)
            .map_err(|stop| if let super::engine::Stop::OverBudget(var) = stop { var } else { None })
    }

    fn count_parts(&mut self, query: &Query, most: usize) -> Flow<Counts> {
        let (mut counts, mut earliest) = (Counts::default(), Earliest { most, kept: Vec::new(), horizon: None });
        for (index, part) in query.parts.iter().enumerate() {
            if part.any_doubtful.as_ref().map(|any| self.holds_at_first(any)).transpose()? == Some(false) {
                continue;
            }
            let context =
                if part.at_every_point || part.focus.is_some() { self.everywhere() } else { TimeSet::point(0) };
            self.search(&part.doubtful, &context, &mut |this, doubtful| {
                let all = doubtful.len();
                let violated = if let Some(test) = &part.violated { this.test(test, &doubtful)? } else { doubtful };
                counts.violations += u128::from(violated.len());
                counts.pending += u128::from(all - violated.len());
                this.offer(&mut earliest, index, part, &violated)
            })?;
        }
        let is_telling = query.unrestricted.is_empty() && self.trace().log.is_some();
        counts.misfit = self.values.terms.take_misfit().filter(|_| is_telling).map(Into::into);
        for part in query.parts.iter().filter(|_| counts.violations == 0) {
            counts.witnessed = counts.witnessed || self.holds_at_first(&part.witness)?;
        }
        self.trim(&mut earliest);
        counts.examples = earliest.kept.into_iter().map(|example| self.instance(example, query)).collect();
        Ok(counts)
    }

    fn holds_at_first(&mut self, test: &Test) -> Flow<bool> {
        Ok(!self.test(test, &TimeSet::point(0))?.is_empty())
    }

    fn offer(&mut self, earliest: &mut Earliest, index: usize, part: &PartPlan, violated: &TimeSet) -> Flow {
        for point in violated.points().take(earliest.most) {
            part.focus.inspect(|&focus| self.set(focus, Value::from_point(point)));
            let first_time = || part.vars.iter().find(|var| var.role == Role::Time).map(|&var| self.get(var).point());
            let time =
                if part.at_every_point { Some(point) } else { first_time() }.map(|point| self.clock().stamp(point));
            let first_stamp =
                || self.values.terms.as_number(self.get(*part.vars.iter().find(|var| var.role == Role::Stamp)?));
            let time = time.or_else(first_stamp);
            if earliest.horizon.is_some_and(|horizon| time > horizon) {
                break;
            }
            let values = part.vars.iter().map(|&var| self.get(var)).collect();
            earliest.kept.push(Example {
                time,
                part: index,
                point: if part.at_every_point { point } else { 0 },
                values,
            });
            self.hold(earliest.kept.len())?;
            if earliest.kept.len() > earliest.most.saturating_mul(2).saturating_add(16) {
                self.trim(earliest);
            }
        }
        Ok(())
    }

    fn trim(&self, earliest: &mut Earliest) {
        let by_values = |a: &Example, b: &Example| {
            let orders = a.values.iter().zip(&b.values).map(|(&a, &b)| self.values.terms.total_order(a, b));
            orders.into_iter().find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        earliest
            .kept
            .sort_by(|a, b| (a.time, a.point, a.part).cmp(&(b.time, b.point, b.part)).then_with(|| by_values(a, b)));
        earliest.kept.truncate(earliest.most);
        earliest.horizon = earliest.kept.last().filter(|_| earliest.kept.len() == earliest.most).map(|last| last.time);
    }

    fn instance(&self, example: Example, query: &Query) -> Instance {
        let given = |(&var, value): (&Var, Value)| match var.role {
            Role::Time => (var, Given::Point(value.point())),
            _ => (var, Given::Term(self.values.terms.term(value))),
        };
        Instance {
            part: example.part,
            point: example.point,
            given: query.parts[example.part].vars.iter().zip(example.values).map(given).collect(),
        }
    }
}
