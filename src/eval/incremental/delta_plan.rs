//! Plans that find, when an atom changes, the bindings for which a condition may have changed with it.

use crate::eval::index::numbered;
use crate::eval::plan::{Compiler, Filter, Generator, Planned};
use crate::logic::{Id, Logic, Node, Reading, Source, Translator, Vars};
use crate::spec::{Arguments, Atom, Binder, Formula, Pattern, Var};
use indexmap::IndexSet;
use std::sync::Arc;

/// A condition on one state.
#[derive(Debug)]
pub(crate) struct DeltaPlan {
    pub vars: Vec<Var>,
    pub(super) all: Arc<Generator>,
    pub(super) filter: Arc<Filter>,
    pub(super) triggers: Vec<Trigger>,
}

/// One occurrence of an atom in a condition.
#[derive(Debug)]
pub(super) struct Trigger {
    /// With its variables numbered from 0.
    pub atom: Atom,
    /// For each of them: the condition's variable that it gives a value, unless it is local to a negation or an aggregate.
    pub binds: Vec<Option<Var>>,
    pub polarity: Polarity,
    /// Whether a change that can make the condition false surely does.
    pub decisive: bool,
    /// Whether two atoms can give the same values.
    pub repeats: bool,
    pub generator: Arc<Generator>,
}

/// How an occurrence of an atom bears on its condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Polarity {
    Positive,
    Negative,
    /// In an aggregate.
    Mixed,
}

impl Polarity {
    /// Whether the atom's coming, or else its going, can make the condition true.
    pub fn can_make_true(self, came: bool) -> bool {
        match self {
            Polarity::Positive => came,
            Polarity::Negative => !came,
            Polarity::Mixed => true,
        }
    }

    pub fn can_make_false(self, came: bool) -> bool {
        self.can_make_true(!came)
    }

    fn flipped(self) -> Polarity {
        match self {
            Polarity::Positive => Polarity::Negative,
            Polarity::Negative => Polarity::Positive,
            Polarity::Mixed => Polarity::Mixed,
        }
    }
}

/// The bindings that meet a condition which reads no atom.
#[derive(Debug)]
pub(crate) struct Choices {
    pub vars: Vec<Var>,
    /// The other variables of the condition.
    pub(super) outer: Vec<Var>,
    pub(super) generator: Arc<Generator>,
}

/// A condition as a join. The variables of an outer `exists` join like the others, so that a change leads straight to
/// the bindings that it concerns.
struct Join {
    parts: Vec<Id>,
    vars: Vec<Var>,
    /// Whether it has variables beyond those that tell one binding from another.
    has_hidden_vars: bool,
}

/// Fails with a variable that nothing gives values.
fn restricted<T>(planned: Planned<T>) -> Result<Arc<T>, Var> {
    match planned.unrestricted.first() {
        Some(&var) => Err(var),
        None => Ok(planned.plan),
    }
}

fn has_wildcard(args: &Arguments) -> bool {
    fn is_wild(pattern: &Pattern) -> bool {
        match pattern {
            Pattern::Const(_) | Pattern::Var(_) => false,
            Pattern::List(items) => items.iter().any(is_wild),
            Pattern::Compound(_, args) => has_wildcard(args),
            Pattern::Any | Pattern::Test(..) => true,
        }
    }
    match args {
        // A name alone matches any record of that name, and named fields leave the others open.
        Arguments::Positional(args) => args.is_empty() || args.iter().any(is_wild),
        Arguments::Named(_) => true,
    }
}

impl Compiler {
    fn condition(&mut self, binders: &[Binder], condition: &Formula, hidden: Option<Var>) -> (Vec<Var>, Id) {
        let mut translator = Translator::new(&mut self.planner.logic, &[]);
        let body = translator.formula(condition, Reading::Complete);
        let body = translator.sorted(binders, body);
        let vars = binders.iter().map(|binder| binder.var).collect();
        (vars, self.planner.logic.exists(hidden.into_iter().collect(), body))
    }

    /// A condition that constants make false has lost its atoms, but it needs no values either.
    fn bindings(&mut self, id: Id, outer: &Vars, vars: &[Var]) -> Result<Arc<Generator>, Var> {
        let needed = if *self.planner.logic.node(id) == Node::Bool(false) { &[] } else { vars };
        restricted(self.planner.join_all(id, outer, needed))
    }

    pub fn choices(&mut self, binders: &[Binder], condition: &Formula) -> Result<Choices, Var> {
        let (vars, id) = self.condition(binders, condition, None);
        let outer: Vars = self.planner.logic.free(id).iter().copied().filter(|var| !vars.contains(var)).collect();
        Ok(Choices { generator: self.bindings(id, &outer, &vars)?, outer: outer.into_iter().collect(), vars })
    }

    /// `hidden` is a variable of the condition that does not tell one binding from another.
    pub fn delta_plan(
        &mut self,
        binders: &[Binder],
        condition: &Formula,
        hidden: Option<Var>,
    ) -> Result<DeltaPlan, Var> {
        let (vars, id) = self.condition(binders, condition, hidden);
        let all = self.bindings(id, &Vars::new(), &vars)?;
        let filter = restricted(self.planner.filter(id))?;
        let join = Join::new(&self.planner.logic, id, &vars);
        let mut triggers = Vec::new();
        for &part in &join.parts {
            let mut occurrences = IndexSet::new();
            add_occurrences(&self.planner.logic, part, Polarity::Positive, &mut occurrences);
            for (id, polarity) in occurrences {
                triggers.extend(self.trigger(id, polarity, part, &join)?);
            }
        }
        Ok(DeltaPlan { vars, all, filter, triggers })
    }

    /// For an occurrence in `part`. `None` if it is not that of an atom.
    fn trigger(&mut self, id: Id, polarity: Polarity, part: Id, join: &Join) -> Result<Option<Trigger>, Var> {
        let logic = &mut self.planner.logic;
        let Node::Atom(atom) = logic.node(id).clone() else { return Ok(None) };
        let own: Vec<Var> = atom.vars().into_iter().collect::<IndexSet<Var>>().into_iter().collect();
        let is_outer = |var: &Var| join.vars.contains(var) && logic.free(part).contains(var);
        let binds: Vec<Option<Var>> = own.iter().map(|var| is_outer(var).then_some(*var)).collect();
        let repeats = has_wildcard(&atom.args) || binds.contains(&None);
        let decisive = !join.has_hidden_vars && (part == id && !repeats || *logic.node(part) == Node::Not(id));
        // A part that is the atom itself needs no check. It holds in the state that is searched, which is the old one
        // if the atom goes, and the new one if it comes.
        let rest = logic.and(join.parts.iter().copied().filter(|&other| part != id || other != id));
        let bound = binds.iter().flatten().copied().collect();
        let generator = restricted(self.planner.join_all(rest, &bound, &join.vars))?;
        Ok(Some(Trigger { atom: numbered(&atom, &own), binds, polarity, decisive, repeats, generator }))
    }
}

impl Join {
    fn new(logic: &Logic, condition: Id, vars: &[Var]) -> Join {
        let mut join = Join { parts: Vec::new(), vars: vars.to_vec(), has_hidden_vars: false };
        let mut todo = logic.conjuncts(condition);
        while let Some(part) = todo.pop() {
            if let Node::Exists(more, body) = logic.node(part)
                && !more.iter().any(|var| join.vars.contains(var))
            {
                join.vars.extend(more);
                join.has_hidden_vars = true;
                todo.extend(logic.conjuncts(*body));
            } else {
                join.parts.insert(0, part);
            }
        }
        join
    }
}

/// Adds each subformula that reads the state, with its polarity.
fn add_occurrences(logic: &Logic, id: Id, polarity: Polarity, found: &mut IndexSet<(Id, Polarity)>) {
    if !logic.reads_now(id) || !found.insert((id, polarity)) {
        return;
    }
    match logic.node(id) {
        Node::Not(body) => add_occurrences(logic, *body, polarity.flipped(), found),
        Node::And(parts) | Node::Or(parts) => {
            for &part in parts {
                add_occurrences(logic, part, polarity, found);
            }
        }
        Node::Exists(_, body) => add_occurrences(logic, *body, polarity, found),
        Node::With(_, Source::Aggregate(aggregate), body) => {
            add_occurrences(logic, aggregate.body, Polarity::Mixed, found);
            add_occurrences(logic, *body, polarity, found);
        }
        Node::Bool(_)
        | Node::Atom(_)
        | Node::Relation(..)
        | Node::Order(..)
        | Node::Match(..)
        | Node::Member(..)
        | Node::Overrun(_)
        | Node::Landmark(_) => {}
        // A rule's cause reads one state, so it has none of these.
        Node::Reach(..)
        | Node::Until(..)
        | Node::At(..)
        | Node::In(..)
        | Node::Across(..)
        | Node::With(..)
        | Node::Call(_) => {}
    }
}
