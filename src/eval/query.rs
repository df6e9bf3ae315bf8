//! A property as plans.

use super::logic::{Id, Node, Vars};
use super::plan::{Search, Test};
use super::planner::Planner;
use super::stretch::Outlook;
use super::translate::{Reading, Translator};
use crate::spec::{Moment, Part, Property, Role, Var};
use crate::time::Window;
use std::sync::Arc;

/// Compiles properties so that they share indexes and common subformulas. An engine runs the plans of one compiler.
#[derive(Debug, Default)]
pub(crate) struct Compiler(pub(super) Planner);

#[derive(Debug)]
pub(crate) struct Query {
    pub(super) parts: Vec<PartPlan>,
    /// The variables that range over all the values of the trace, where that can affect the counts.
    pub unrestricted: Vec<Var>,
}

#[derive(Debug)]
pub(super) struct PartPlan {
    pub vars: Vec<Var>,
    /// The time variable that is evaluated as a set of points, in the place of the current point.
    pub focus: Option<Var>,
    pub at_every_point: bool,
    /// Whether there is any doubtful instance, where that is far cheaper to find out than which they are.
    pub any_doubtful: Option<Arc<Test>>,
    /// The instances that are not surely true.
    pub doubtful: Arc<Search>,
    /// Those of them that are surely false, if that is not all.
    pub violated: Option<Arc<Test>>,
    /// Whether some instance is true and not idle.
    pub witness: Arc<Test>,
    /// Whether there is such an instance at a point.
    pub met: Option<Arc<Test>>,
    /// How far it looks from a point, if it can be checked in stretches.
    pub outlook: Option<Outlook>,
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
        let is_spread = (part.at_every_point || focus.is_some()) && any_doubtful.is_none();
        let met = match self.0.logic.node(witness) {
            Node::Reach(Window::EVERYWHERE, met) if part.at_every_point => Some(*met),
            _ => None,
        };
        let outlook =
            is_spread.then(|| Outlook::new(&self.0.logic, [doubtful, violated].into_iter().chain(met))).flatten();
        let (doubtful, violated) =
            (self.0.find_all(doubtful, &Vars::new(), &wanted), differ.then(|| self.0.test(violated)));
        unrestricted.extend(doubtful.unrestricted.iter().chain(violated.iter().flat_map(|test| &test.unrestricted)));
        PartPlan {
            vars,
            focus,
            at_every_point: part.at_every_point,
            outlook: outlook
                .filter(|_| starts_from_rows(&doubtful.plan) == Some(true) && doubtful.unrestricted.is_empty()),
            any_doubtful: any_doubtful.map(|test| test.plan),
            doubtful: doubtful.plan,
            violated: violated.map(|test| test.plan),
            witness: self.0.test(witness).plan,
            met: met.map(|met| self.0.test(met).plan),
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

/// Whether the search gets its first values from an atom, so that it does less in a smaller context. `None` if it gets none.
fn starts_from_rows(search: &Search) -> Option<bool> {
    match search {
        Search::Filter(_) => None,
        Search::Atom(..) => Some(true),
        Search::Chain(steps) => steps.iter().find_map(|step| starts_from_rows(step)),
        Search::Or(branches) => Some(branches.iter().all(|branch| starts_from_rows(branch) == Some(true))),
        Search::Distinct(_, body) | Search::Reach(_, body) => starts_from_rows(body),
        _ => Some(false),
    }
}
