//! Properties as plans for a trace that grows at its end, and may forget its start.

use super::planner::Planner;
use super::property::{Compiler, Counted, PartPlan, Query};
use super::types::{Filter, Generator};
use crate::logic::{Carry, Certainty, Id, Lookback, Node, Obstacle, Reading, Translator, Vars};
use crate::spec::{Moment, Part, Property, Role, Var};
use crate::time::Clock;
use std::collections::BTreeMap;
use std::sync::Arc;

/// They are those of one compiler, and need an engine with one more variable than the spec has.
#[derive(Debug)]
pub(crate) struct LivePlans {
    pub queries: Vec<LiveQuery>,
    /// For each property: why it needs the whole trace. If one does, nothing is carried.
    pub obstacles: Vec<Option<Obstacle>>,
    /// By their numbers.
    pub carries: Vec<CarryPlan>,
    lookback: Lookback,
}

#[derive(Debug)]
pub(crate) struct LiveQuery {
    /// As for a trace that has ended.
    pub plain: Query,
    /// Its violations are those that no continuation can undo.
    pub certain: Query,
    /// Its violations are all the instances that are violated or pending.
    pub doubtful: Query,
    /// Holds where a continuation could change something. Before the first such point, `plain` has the last word.
    pub(in crate::eval) unsettled: Arc<Filter>,
    /// Holds at least where an instance can be violated, and reads only that point.
    pub(in crate::eval) trigger: Arc<Filter>,
    /// Whether a violation can be certain before its stamp has passed.
    pub is_eager: bool,
    pub is_carried: bool,
    /// Whether a window is measured in steps of the trace.
    pub counts_steps: bool,
    roots: Vec<Id>,
}

#[derive(Debug)]
pub(crate) struct CarryPlan {
    pub(in crate::eval) vars: Vec<Var>,
    pub(in crate::eval) values: Arc<Generator>,
}

/// The formulas of one part, read at the point of an instance if it has one.
#[derive(Clone)]
struct Formulas {
    counted: Counted,
    any_doubtful: Option<Arc<Filter>>,
    /// That the variables are of their sorts.
    sorts: Id,
    /// That the instance is true and not idle. `None` for a part whose instances have no point of their own.
    met: Option<Id>,
}

impl Formulas {
    fn roots(&self) -> impl Iterator<Item = Id> {
        [self.counted.doubtful, self.counted.violated].into_iter().chain(self.met)
    }
}

impl LivePlans {
    /// `slots` is the number of the spec's variables. With `keeps_all`, something else needs the whole trace.
    pub fn new(properties: &[&Property], complete: bool, slots: u32, keeps_all: bool) -> LivePlans {
        let mut builder = Builder {
            compiler: Compiler::default(),
            complete,
            spare: Var { slot: slots, role: Role::Data },
            cut: BTreeMap::new(),
            carries: Vec::new(),
            lookback: Lookback::default(),
        };
        let ordinary: Vec<Query> =
            properties.iter().map(|property| builder.compiler.compile(property, complete)).collect();
        let mut each = |may_forget: bool| {
            let built =
                properties.iter().zip(&ordinary).map(|(property, query)| builder.query(property, query, may_forget));
            built.unzip::<_, _, Vec<LiveQuery>, Vec<Option<Obstacle>>>()
        };
        let (queries, obstacles) = each(true);
        if keeps_all || obstacles.iter().any(Option::is_some) {
            return LivePlans { queries: each(false).0, obstacles, carries: Vec::new(), lookback: Lookback::default() };
        }
        LivePlans { queries, obstacles, carries: builder.carries, lookback: builder.lookback }
    }

    /// As [`Lookback::needs`], given the first unsettled point of each query.
    pub fn needs(&self, unsettled: &[u64], clock: &Clock) -> (u64, BTreeMap<usize, u64>) {
        let roots = self
            .queries
            .iter()
            .zip(unsettled)
            .flat_map(|(query, &point)| query.roots.iter().map(move |&id| (id, point)));
        self.lookback.needs(roots, clock)
    }
}

struct Builder {
    compiler: Compiler,
    complete: bool,
    spare: Var,
    /// Each formula, as it reads a trace that has forgotten its start.
    cut: BTreeMap<Id, Result<Id, Obstacle>>,
    carries: Vec<CarryPlan>,
    lookback: Lookback,
}

impl Builder {
    /// `ordinary` is the property's usual plan.
    fn query(&mut self, property: &Property, ordinary: &Query, may_forget: bool) -> (LiveQuery, Option<Obstacle>) {
        let whole: Vec<Formulas> = property.parts.iter().map(|part| self.formulas(part)).collect();
        let roots: Vec<Id> = whole.iter().flat_map(Formulas::roots).collect();
        let has_points = whole.iter().all(|own| own.met.is_some()) && !property.uses.has_intervals;
        let mut obstacle = None;
        let mut cut = whole.clone();
        if may_forget {
            let each = whole.iter().map(|own| self.cut_formulas(own));
            obstacle = each.collect::<Result<Vec<Formulas>, Obstacle>>().map(|all| cut = all).err();
        }
        let is_carried = !cut.iter().flat_map(Formulas::roots).eq(roots.iter().copied());

        let planner = &mut self.compiler.planner;
        let mut unrestricted = Vars::new();
        let plain: Vec<PartPlan> = property
            .parts
            .iter()
            .zip(&cut)
            .map(|(part, own)| plain_plan(planner, part, own, &mut unrestricted))
            .collect();
        let has_growing_domain = !ordinary.unsupplied.is_empty();
        let is_settling = has_points && ordinary.unrestricted.is_empty();
        obstacle = obstacle
            .or((!has_points).then_some(Obstacle::OtherPoint))
            .or((!ordinary.unrestricted.is_empty()).then_some(Obstacle::EveryValue))
            .or((!unrestricted.is_empty()).then_some(Obstacle::UnlistedPast));

        let certain = |(part, own): (&Part, &Formulas)| {
            let violated = planner.logic.and([own.counted.violated, own.sorts]);
            let mut doubtful = Certainty::new(&mut planner.logic, has_growing_domain).certain(violated);
            // Any fact may cut time anew, and so change the numbers of the intervals.
            if property.uses.has_intervals {
                doubtful = planner.logic.boolean(false);
            }
            let counted = Counted { doubtful, violated: doubtful, may_be_open: false, ..own.counted };
            planner.part_plan(part, counted, None, &mut Vars::new())
        };
        let certain: Vec<PartPlan> = property.parts.iter().zip(&cut).map(certain).collect();
        let doubtful =
            plain.iter().map(|own| PartPlan { violated: None, awaited: Vec::new(), ..own.clone() }).collect();

        let logic = &mut planner.logic;
        let always = logic.boolean(true);
        let unsettled = if is_settling { Certainty::new(logic, false).any_unsettled(roots.clone()) } else { always };
        let triggers: Vec<Id> =
            whole.iter().map(|own| if is_settling { logic.trigger(own.counted.violated) } else { always }).collect();
        let trigger = logic.or(triggers);
        let is_eager = !is_settling || whole.iter().any(|own| logic.is_eager(own.counted.violated));
        let counts_steps = logic.any_within(&roots, |node| {
            matches!(node, Node::Reach(window, _) | Node::Until(window, ..)
                if window.low.iter().chain(&window.high).any(|bound| bound.steps != 0))
        });
        let of = |parts| Query {
            parts,
            unrestricted: ordinary.unrestricted.clone(),
            unsupplied: ordinary.unsupplied.clone(),
        };
        let query = LiveQuery {
            plain: of(plain),
            certain: of(certain),
            doubtful: of(doubtful),
            unsettled: planner.filter(unsettled).plan,
            trigger: planner.filter(trigger).plan,
            is_eager,
            is_carried,
            counts_steps,
            roots,
        };
        (query, obstacle)
    }

    fn formulas(&mut self, part: &Part) -> Formulas {
        let reading = if self.complete { Reading::Complete } else { Reading::Surely };
        let planner = &mut self.compiler.planner;
        let (counted, any_doubtful) = planner.counted(part, reading);
        let always = planner.logic.boolean(true);
        let mut translator = Translator::new(&mut planner.logic, &[]);
        let met = translator.met(part, reading);
        let [met, sorts] = [met, always].map(|body| translator.sorted(&part.binders, body));
        let logic = &mut planner.logic;
        let (met, sorts) = match counted.focus {
            None => (part.at_every_point.then_some(met), Some(sorts)),
            Some(focus) => {
                (logic.refocus(met, focus, Some(Moment::First)), logic.refocus(sorts, focus, Some(Moment::First)))
            }
        };
        let has_one_point =
            part.binders.iter().all(|binder| binder.var.role != Role::Time || Some(binder.var) == counted.focus);
        Formulas { counted, any_doubtful, sorts: sorts.unwrap_or(counted.doubtful), met: met.filter(|_| has_one_point) }
    }

    fn cut_formulas(&mut self, own: &Formulas) -> Result<Formulas, Obstacle> {
        let counted = Counted {
            doubtful: self.cut(own.counted.doubtful)?,
            violated: self.cut(own.counted.violated)?,
            ..own.counted
        };
        Ok(Formulas { counted, met: own.met.map(|met| self.cut(met)).transpose()?, ..own.clone() })
    }

    fn cut(&mut self, id: Id) -> Result<Id, Obstacle> {
        if let Some(known) = self.cut.get(&id) {
            return *known;
        }
        let cut = self.cut_anew(id);
        self.cut.insert(id, cut);
        cut
    }

    fn cut_anew(&mut self, id: Id) -> Result<Id, Obstacle> {
        self.compiler.planner.logic.obstacle(id).map_or(Ok(()), Err)?;
        let children = self.compiler.planner.logic.node(id).children();
        let children: Vec<Id> = children.into_iter().map(|child| self.cut(child)).collect::<Result<_, _>>()?;
        let planner = &mut self.compiler.planner;
        let inner = planner.logic.with_children(id, &children);
        let Some((_, sought)) = planner.logic.unbounded_past(inner) else {
            self.lookback.add(&planner.logic, id, None);
            return Ok(inner);
        };
        let number = self.carries.len();
        let can_be_inverted = !matches!(planner.logic.node(id), Node::With(..));
        for is_inverted in [false, true].into_iter().filter(|is_inverted| can_be_inverted || !is_inverted) {
            let cut = planner.logic.cut(inner, Carry { number, is_inverted });
            let (carried, vars) = planner.logic.for_carry(cut, sought, is_inverted, self.spare);
            let values = planner.join_all(carried, &Vars::new(), &vars);
            if values.unrestricted.is_empty() && vars.iter().all(|var| var.role != Role::Time) {
                self.carries.push(CarryPlan { vars, values: values.plan });
                self.lookback.add(&planner.logic, id, Some(number));
                return Ok(cut);
            }
        }
        Err(Obstacle::UnlistedPast)
    }
}

fn plain_plan(planner: &mut Planner, part: &Part, own: &Formulas, unrestricted: &mut Vars) -> PartPlan {
    let mut plan = planner.part_plan(part, own.counted, own.any_doubtful.clone(), unrestricted);
    plan.witness_at_point = own.met.map(|met| {
        let others = plan.vars.iter().copied().filter(|var| Some(*var) != plan.focus).collect();
        let some = planner.logic.exists(others, met);
        planner.filter(some).plan
    });
    plan
}
