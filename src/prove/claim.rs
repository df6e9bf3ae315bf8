//! An interlevel relation in two-valued logic: what the children say, and the ways in which the parent can fail.

use crate::logic::{Id, Logic, Node, Reading, Translator};
use crate::spec::{Moment, Property, Var};
use crate::term::Number;
use crate::time::{Bound, Window};
use indexmap::IndexSet;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

/// A formula, and the points that it is read at: for a premise all of them, and for a goal some one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    /// `None` is every point.
    pub moment: Option<Moment>,
    pub formula: Id,
}

#[derive(Debug)]
pub(super) struct Claim {
    pub logic: Logic,
    step: Number,
    /// The steps from one point to the next. In a proof it is 1.
    stride: i64,
    /// Each with the position of its child.
    pub premises: Vec<(usize, Placed)>,
    /// The parent fails just if one of these is true, or a part of it that a child repeats is false.
    pub goals: Vec<Placed>,
    /// The children that repeat a part of the parent, or that it or another child names.
    pub repeated: BTreeSet<usize>,
    /// For each formula in it, how many points its windows reach from where it is read.
    reaches: HashMap<Id, i64>,
    /// All its formulas, each after those inside it.
    pub formulas: IndexSet<Id>,
    forms: RefCell<Forms>,
}

/// Numbers formulas so that those which differ only in the names of their variables have one number. Each use of a
/// definition has variables of its own.
#[derive(Debug, Default)]
struct Forms {
    keys: IndexSet<Vec<Node>>,
    known: HashMap<Id, (usize, Rc<[Var]>)>,
}

impl Forms {
    fn of(&mut self, logic: &Logic, id: Id) -> (usize, Rc<[Var]>) {
        let number = || {
            let key = logic.alpha_key(id);
            (self.keys.insert_full(key.nodes).0, key.free.into())
        };
        self.known.entry(id).or_insert_with(number).clone()
    }
}

impl Claim {
    /// Without a parent, the claim is that the children cannot hold together.
    pub fn new(parent: Option<&Arc<Property>>, children: &[&Arc<Property>], step: Number) -> Claim {
        let mut logic = Logic::default();
        // A & B(A)  <=>  A & B(true). No property names itself, however indirectly, so no child is lost by that.
        let mut translator = Translator::new(&mut logic, &[]).assuming(children);
        let mut holds = |property: &Arc<Property>| translator.verdict(property, Reading::Complete);
        let children: Vec<Id> = children.iter().map(|child| holds(child)).collect();
        let parent = parent.map(holds);
        let mut repeated = translator.relied_on;

        let mut given = Vec::new();
        for (position, &child) in children.iter().enumerate() {
            given.extend(logic.conjuncts(child).into_iter().map(|part| (position, part)));
        }
        let mut forms = Forms::default();
        let mut givers = HashMap::new();
        for &(position, part) in &given {
            givers.entry(forms.of(&logic, part).0).or_insert(position);
        }
        let mut goals = Vec::new();
        for part in parent.map_or_else(Vec::new, |parent| logic.conjuncts(parent)) {
            if let Some(position) = givers.get(&forms.of(&logic, part).0) {
                repeated.insert(*position);
            } else {
                let broken = logic.not(part);
                goals.push(as_goal(&logic, broken));
            }
        }
        if parent.is_none() {
            goals.push(Placed { moment: Some(Moment::First), formula: logic.boolean(true) });
        }
        let premises = given.into_iter().map(|(position, part)| (position, as_premise(&mut logic, part))).collect();

        let (reaches, formulas, forms) = (HashMap::new(), IndexSet::new(), RefCell::new(forms));
        Claim { logic, step, stride: 1, premises, goals, repeated, reaches, formulas, forms }.in_strides(1)
    }

    /// For a search that looks only at every so many steps.
    pub fn in_strides(self, stride: i64) -> Claim {
        let mut claim = Claim { stride, reaches: HashMap::new(), ..self };
        for placed in claim.all_placed() {
            claim.measure(placed.formula);
        }
        claim
    }

    /// The least and the greatest difference of positions that the window holds.
    pub fn in_points(&self, window: Window) -> [Option<i64>; 2] {
        let [low, high] = window.in_steps(self.step);
        [low.map(|low| -(-low).div_euclid(self.stride)), high.map(|high| high.div_euclid(self.stride))]
    }

    fn all_placed(&self) -> Vec<Placed> {
        self.premises.iter().map(|(_, premise)| premise).chain(&self.goals).copied().collect()
    }

    fn measure(&mut self, id: Id) -> i64 {
        if let Some(&known) = self.reaches.get(&id) {
            return known;
        }
        let node = self.logic.node(id);
        let own = if let Node::Reach(window, _) | Node::Until(window, ..) = node {
            self.in_points(*window).into_iter().flatten().map(i64::abs).max().unwrap_or(0)
        } else {
            0
        };
        let reach = own + node.children().into_iter().map(|child| self.measure(child)).max().unwrap_or(0);
        self.reaches.insert(id, reach);
        self.formulas.insert(id);
        reach
    }

    /// The number of the formula's form, and its free variables in the order that the form has them.
    pub fn form(&self, id: Id) -> (usize, Rc<[Var]>) {
        self.forms.borrow_mut().of(&self.logic, id)
    }

    pub fn reach(&self, placed: Placed) -> i64 {
        self.reaches[&placed.formula]
    }

    /// The points that the widest goal and the widest premise take together.
    pub fn short_span(&self) -> i64 {
        let premises = self.premises.iter().map(|(_, premise)| self.reach(*premise));
        1 + self.widest_goal() + premises.max().unwrap_or(0)
    }

    /// The points that the widest goal takes, after all the premises one after another.
    pub fn long_span(&self) -> i64 {
        1 + self.widest_goal() + self.premises.iter().map(|(_, premise)| self.reach(*premise)).sum::<i64>()
    }

    fn windows(&self) -> impl Iterator<Item = Window> {
        let nodes = self.formulas.iter().map(|&id| self.logic.node(id));
        nodes.filter_map(
            |node| if let Node::Reach(window, _) | Node::Until(window, ..) = node { Some(*window) } else { None },
        )
    }

    /// Whether its truth can depend on the stamps of the points, and not only on their order.
    pub fn reads_stamps(&self) -> bool {
        let compares_stamps =
            |&id: &Id| matches!(self.logic.node(id), Node::Relation(_, a, b) if a.has_stamp() || b.has_stamp());
        self.windows().any(|window| window.low.or(window.high).is_some()) || self.formulas.iter().any(compares_stamps)
    }

    pub fn compares_with_last(&self) -> bool {
        self.formulas.iter().map(|&id| self.logic.node(id)).any(|node| {
            matches!(node, Node::Order(_, a, b) if [a, b].contains(&&Moment::Last))
                || matches!(node, Node::Relation(_, a, b) if a.has_stamp_of(Moment::Last) || b.has_stamp_of(Moment::Last))
        })
    }

    /// If all the windows are long: a number of steps that divides each, and the shortest into at least four parts.
    pub fn stride(&self) -> Option<i64> {
        let bounds = self.windows().flat_map(|window| [window.low, window.high]).flatten();
        let in_steps =
            |bound: Bound| Window { high: Some(Bound::at(bound.offset)), ..Window::EVERYWHERE }.in_steps(self.step)[1];
        let lengths: BTreeSet<i64> = bounds.filter_map(in_steps).map(i64::abs).filter(|&steps| steps > 1).collect();
        let shortest = lengths.first()?;
        let mut strides = (4..=64).filter(|parts| shortest % parts == 0).map(|parts| shortest / parts);
        strides.find(|stride| *stride >= 8 && lengths.iter().all(|length| length % stride == 0))
    }

    fn widest_goal(&self) -> i64 {
        self.goals.iter().map(|&goal| self.reach(goal)).max().unwrap_or(0)
    }
}

fn as_goal(logic: &Logic, id: Id) -> Placed {
    if let Node::Reach(Window::EVERYWHERE, formula) = *logic.node(id) {
        Placed { moment: None, formula }
    } else {
        at_its_moment(logic, id)
    }
}

fn as_premise(logic: &mut Logic, id: Id) -> Placed {
    if let Node::Not(broken) = *logic.node(id)
        && let Node::Reach(Window::EVERYWHERE, exception) = *logic.node(broken)
    {
        return Placed { moment: None, formula: logic.not(exception) };
    }
    at_its_moment(logic, id)
}

/// For a formula that is the same at every point.
fn at_its_moment(logic: &Logic, id: Id) -> Placed {
    if let Node::At(moment @ (Moment::First | Moment::Last), formula) = *logic.node(id) {
        Placed { moment: Some(moment), formula }
    } else {
        Placed { moment: None, formula: id }
    }
}
