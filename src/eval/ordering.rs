//! Orders the parts of a conjunction: tests as soon as they can run, then the cheapest source of new values.
//!
//! When nothing can give a variable its values, the planner tries a weaker formula that can, then splits a
//! disjunction, and last lets the variable run over every value of the trace. So every formula has a plan.

use super::linear::{as_window, overlap};
use super::logic::{Id, Node, Vars};
use super::plan::{Search, Test};
use super::planner::{Means, Planned, Planner, cost};
use crate::spec::{Comparison, Expr, Moment, Relation, Role, Var};
use crate::time::Window;

/// How many disjunctions of one conjunction may be split, each of which multiplies the plan.
const MAX_SPLITS: usize = 4;

/// A conjunction that is being planned.
#[derive(Clone)]
struct Progress {
    parts: Vec<Id>,
    bound: Vars,
    /// The variables that are still without values.
    wanted: Vars,
    steps: Vec<Planned<Search>>,
    /// Of the first search, which decides how often the rest runs.
    cost: Option<u32>,
    guarded: Vars,
}

/// A search that settles some parts of the conjunction and binds some variables.
struct Step {
    search: Planned<Search>,
    settles: Vec<Id>,
    binds: Vars,
}

impl Progress {
    fn take(&mut self, step: Step) {
        self.parts.retain(|part| !step.settles.contains(part));
        self.wanted.retain(|var| !step.binds.contains(var));
        self.bound.extend(step.binds);
        self.cost.get_or_insert(step.search.cost);
        self.steps.push(step.search);
    }

    fn finish(mut self) -> Planned<Search> {
        if self.steps.len() == 1 {
            self.steps.remove(0)
        } else {
            Planned::join(self.steps, self.cost.unwrap_or(0), Search::Chain)
        }
    }
}

impl Planner {
    /// A search for `wanted` and the formula's other unbound variables, if none must run over every value.
    pub fn find(&mut self, id: Id, bound: &Vars, wanted: &[Var]) -> Option<Planned<Search>> {
        let mut progress = self.start(id, bound, wanted);
        self.advance(&mut progress);
        progress.wanted.is_empty().then(|| progress.finish())
    }

    /// A search for `wanted` and the formula's other unbound variables.
    pub fn find_all(&mut self, id: Id, bound: &Vars, wanted: &[Var]) -> Planned<Search> {
        let progress = self.start(id, bound, wanted);
        self.complete(progress, MAX_SPLITS)
    }

    fn start(&self, id: Id, bound: &Vars, wanted: &[Var]) -> Progress {
        let wanted = wanted.iter().chain(self.logic.free(id)).copied().filter(|var| !bound.contains(var)).collect();
        Progress {
            parts: self.logic.conjuncts(id),
            bound: bound.clone(),
            wanted,
            steps: Vec::new(),
            cost: None,
            guarded: Vars::new(),
        }
    }

    fn complete(&mut self, mut progress: Progress, splits: usize) -> Planned<Search> {
        loop {
            self.advance(&mut progress);
            let Some(var) = self.least_defined(&progress) else { return progress.finish() };
            let step = self.split(&progress, splits).or_else(|| self.through_equation(var, &progress));
            let step = step.unwrap_or_else(|| {
                let search =
                    Planned { unrestricted: Vars::from([var]), ..Planned::new(Search::Domain(var), cost::EVERY_VALUE) };
                Step { search, settles: Vec::new(), binds: Vars::from([var]) }
            });
            progress.take(step);
        }
    }

    /// Goes as far as it can without running over every value.
    fn advance(&mut self, progress: &mut Progress) {
        loop {
            let ready: Vec<Id> =
                progress.parts.extract_if(.., |part| self.logic.free(*part).is_subset(&progress.bound)).collect();
            if !ready.is_empty() {
                progress.steps.push(self.tests(&ready, Test::And).map(Search::Filter));
            }
            match self.cheapest(progress) {
                // Walking all the points of a clock is a last resort too.
                Some(step) if step.search.cost < cost::EVERY_POINT => progress.take(step),
                _ if self.add_guard(progress) => {}
                Some(step) => progress.take(step),
                None => return,
            }
        }
    }

    fn cheapest(&mut self, progress: &Progress) -> Option<Step> {
        let mut steps = Vec::new();
        for &part in &progress.parts {
            let binds = self.logic.free(part) - &progress.bound;
            steps.extend(self.search(part, &progress.bound).map(|search| Step { search, settles: vec![part], binds }));
        }
        let times = progress.wanted.iter().filter(|var| var.role == Role::Time);
        steps.extend(times.map(|&var| self.walk(var, progress)));
        steps.into_iter().min_by_key(|step| step.search.cost)
    }

    /// Gives a time variable the points at which the parts about it alone hold.
    fn walk(&mut self, var: Var, progress: &Progress) -> Step {
        let (mut window, mut local) = (Window::EVERYWHERE, Vec::new());
        for &part in progress.parts.iter() {
            let mut times = self
                .logic
                .free(part)
                .iter()
                .filter(|other| other.role == Role::Time && !progress.bound.contains(other));
            if times.next() != Some(&var) || times.next().is_some() {
                continue;
            }
            match as_window(self.logic.node(part), Moment::Var(var)) {
                Some((Moment::Now, bound)) => window = overlap(window, bound),
                _ => local.extend(self.logic.refocus(part, var, None).map(|refocused| (part, refocused))),
            }
        }
        let all = self.logic.and(local.iter().map(|(_, refocused)| *refocused));
        if self.find(all, &progress.bound, &[]).is_none() {
            local.retain(|(_, refocused)| self.search(*refocused, &progress.bound).is_some());
        }
        let body = self.logic.and(local.iter().map(|(_, refocused)| *refocused));
        let (inner, mut binds) = (self.find_all(body, &progress.bound, &[]), self.logic.free(body) - &progress.bound);
        let cost = match self.selectivity(body, &progress.bound) {
            _ if window == Window::HERE => cost::EVERY_POINT - 1,
            Some(cost) => cost + 3,
            None => cost::EVERY_POINT + u32::from(window == Window::EVERYWHERE),
        };
        binds.insert(var);
        let search = Planned { cost, ..inner.map(|inner| Search::Walk(var, self.span(window), inner)) };
        Step { search, settles: local.into_iter().map(|(part, _)| part).collect(), binds }
    }

    /// How few points the formula is likely to hold at, if an atom makes them fewer than all.
    fn selectivity(&self, id: Id, bound: &Vars) -> Option<u32> {
        match self.logic.node(id) {
            Node::Atom(_) => Some(if self.logic.free(id).is_disjoint(bound) { cost::UNKEYED } else { cost::KEYED }),
            Node::And(parts) => parts.iter().filter_map(|&part| self.selectivity(part, bound)).min(),
            Node::Or(parts) => parts.iter().try_fold(0, |worst, &part| Some(worst.max(self.selectivity(part, bound)?))),
            Node::Exists(_, body) | Node::Across(_, body) => self.selectivity(*body, bound),
            Node::Landmark(_) => Some(cost::SORT + 5),
            Node::Reach(_, body) => self.selectivity(*body, bound).map(|cost| cost.max(cost::SORT) + 1),
            Node::Order(Comparison::Equal, ..) => Some(cost::ONE_VALUE),
            _ => None,
        }
    }

    /// Adds a part that the others imply, and that can give a variable its values.
    fn add_guard(&mut self, progress: &mut Progress) -> bool {
        let open: Vec<Var> =
            progress.wanted.difference(&progress.guarded).copied().filter(|var| var.role != Role::Time).collect();
        for var in open {
            for part in progress.parts.clone() {
                let guard =
                    self.logic.guard(part, var, &progress.bound).filter(|guard| !progress.parts.contains(guard));
                if let Some(guard) = guard.filter(|&guard| self.search(guard, &progress.bound).is_some()) {
                    progress.guarded.insert(var);
                    progress.parts.push(guard);
                    return true;
                }
            }
        }
        false
    }

    /// `(a | b) & rest` as `a & rest | b & rest`, where a branch can give some variable its values.
    fn split(&mut self, progress: &Progress, splits: usize) -> Option<Step> {
        let splits = splits.checked_sub(1)?;
        let (chosen, branches) = progress.parts.iter().find_map(|&part| {
            let Node::Or(branches) = self.logic.node(part).clone() else { return None };
            let helps = branches.iter().any(|&branch| {
                let mut trial = self.start(branch, &progress.bound, &[]);
                self.advance(&mut trial);
                trial.bound.len() > progress.bound.len()
            });
            helps.then_some((part, branches))
        })?;
        let wanted: Vec<Var> = progress.wanted.iter().copied().collect();
        let plan = |branch: Id| {
            let rest = self.logic.and(progress.parts.iter().map(|&part| if part == chosen { branch } else { part }));
            let progress = self.start(rest, &progress.bound, &wanted);
            self.complete(progress, splits)
        };
        let either = Planned::join(branches.into_iter().map(plan).collect(), cost::EVERY_VALUE, Search::Or);
        let search = either.map(|either| Search::Distinct(wanted, either));
        Some(Step { search, settles: progress.parts.clone(), binds: progress.wanted.clone() })
    }

    /// Searches a part whose equation for `var` waits on an inner variable that nothing restricts. Running over the
    /// trace's values with `var` itself would miss those that only the equation gives.
    fn through_equation(&mut self, var: Var, progress: &Progress) -> Option<Step> {
        let defining: Vec<Id> = progress.parts.iter().copied().filter(|&part| self.defines(part, var)).collect();
        defining.into_iter().find_map(|part| {
            let search = Planned { cost: cost::EVERY_VALUE, ..self.search_by(Means::Any, part, &progress.bound)? };
            Some(Step { search, settles: vec![part], binds: self.logic.free(part) - &progress.bound })
        })
    }

    /// A variable that no equation defines, if there is one: an equation may give a value that the trace lacks.
    fn least_defined(&self, progress: &Progress) -> Option<Var> {
        progress.wanted.iter().copied().min_by_key(|&var| progress.parts.iter().any(|&part| self.defines(part, var)))
    }

    fn defines(&self, id: Id, var: Var) -> bool {
        match self.logic.node(id) {
            _ if !self.logic.free(id).contains(&var) => false,
            Node::Relation(Relation::Compare(Comparison::Equal), a, b) => [a, b].contains(&&Expr::Var(var)),
            Node::Relation(Relation::In, item, _) => *item == Expr::Var(var),
            Node::Member(member, universe) => {
                *member == var && !matches!(universe, crate::spec::Universe::Numbers { .. })
            }
            Node::And(parts) | Node::Or(parts) => parts.iter().any(|&part| self.defines(part, var)),
            Node::Reach(_, body) | Node::At(_, body) | Node::In(_, body) => self.defines(*body, var),
            Node::Until(_, _, body) | Node::Exists(_, body) | Node::With(_, _, body) => self.defines(*body, var),
            _ => false,
        }
    }
}
