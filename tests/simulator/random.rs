//! Generates models that can be run: each variable has a sort, or a guard that gives it its values.

use crate::dice::Dice;
use crate::model::Kind::{Number, Thing};
use crate::model::{Amount, Atom, Binder, Effect, Formula, Given, Kind, Model, Rule, Shape, Term};

/// The only shape that is ever set false, which keeps contradictions rare.
const DENIED: Shape = ("u($)", &[Thing]);
const CLOSED: Shape = ("q($)", &[Thing]);
const SHAPES: [Shape; 9] = [
    ("p($)", &[Thing]),
    CLOSED,
    ("r($, $)", &[Thing, Thing]),
    ("n($, $)", &[Thing, Number]),
    ("s", &[]),
    ("w(f($, [$]))", &[Thing, Number]),
    ("w(h($))", &[Thing]),
    ("m(k: $, who: $)", &[Number, Thing]),
    DENIED,
];
const SIGNS: [&str; 4] = ["=", "!=", "<", ">="];

struct Author {
    dice: Dice,
    with_chance: bool,
    /// A model uses few shapes, so that its rules feed one another.
    shapes: Vec<Shape>,
}

pub fn model(mut dice: Dice, with_chance: bool) -> Model {
    let shapes = vec![dice.pick(&SHAPES), dice.pick(&SHAPES), dice.pick(&SHAPES), dice.pick(&[SHAPES[3], SHAPES[5]])];
    let mut author = Author { dice, with_chance, shapes };
    let rules = (0..2 + author.dice.below(5)).map(|_| author.rule()).collect();
    let givens = (0..6 + author.dice.below(10)).map(|_| author.given()).collect();
    let (start, step) = (author.dice.pick(&[0, 300, -50]), author.dice.pick(&[100, 10, 25, 200]));
    Model { start, step, points: 16, closed: author.dice.one_in(3).then_some(CLOSED), givens, rules }
}

fn with(scope: &[Kind], binder: Binder) -> Vec<Kind> {
    [scope, &[binder.kind]].concat()
}

impl Author {
    fn steps(&mut self, below: usize) -> i64 {
        self.dice.below(below) as i64
    }

    fn given(&mut self) -> Given {
        let period = (!self.dice.one_in(3)).then(|| 1 + self.steps(8));
        Given { effect: self.effect(&[], 1), start: self.steps(14) - 6, length: 1 + self.steps(4), period }
    }

    fn rule(&mut self) -> Rule {
        if self.dice.one_in(5) {
            return self.persistence();
        }
        let (mut binders, mut scope, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.dice.below(4) {
            let binder = self.binder();
            scope.push(binder.kind);
            binders.push(binder);
            parts.push((binder, scope.len() - 1));
        }
        let mut parts: Vec<Formula> = parts.into_iter().map(|(binder, at)| self.source(binder, &scope, at)).collect();
        parts.extend((0..self.dice.below(3)).map(|_| self.formula(&scope, 2)));
        Rule::LeadsTo { binders, cause: Formula::And(parts), delay: self.delay(), effect: self.effect(&scope, 2) }
    }

    fn persistence(&mut self) -> Rule {
        let shape = self.dice.pick(&self.shapes);
        let binders = shape.1.iter().map(|&kind| Binder { kind, sorted: self.dice.one_in(4) }).collect();
        let atom = Atom { shape, args: (0..shape.1.len()).map(Term::Variable).collect(), truth: shape != DENIED };
        Rule::Persist { binders, atom, unless: (!self.dice.one_in(4)).then(|| self.formula(shape.1, 1)) }
    }

    fn delay(&mut self) -> Vec<i64> {
        let (least, slack) = (self.steps(3), if self.with_chance { self.steps(4) } else { 0 });
        match self.dice.below(4) {
            0 => Vec::new(),
            1 => vec![least, least + slack],
            2 => vec![least, least + slack, 1 + self.steps(3), 1 + self.steps(3)],
            _ => vec![least + 1, least + 1 + slack, 0, self.steps(3)],
        }
    }

    fn binder(&mut self) -> Binder {
        Binder { kind: self.dice.pick(&[Thing, Thing, Number]), sorted: self.dice.one_in(4) }
    }

    /// A known variable, its successor, or a constant.
    fn term(&mut self, kind: Kind, known: &[Kind]) -> Term {
        let variables: Vec<usize> = (0..known.len()).filter(|&position| known[position] == kind).collect();
        match self.dice.below(5) {
            0 if kind == Number && !variables.is_empty() => Term::Successor(self.dice.pick(&variables)),
            0..4 if !variables.is_empty() => Term::Variable(self.dice.pick(&variables)),
            _ => Term::Constant(self.dice.below(kind.spellings().len())),
        }
    }

    fn atom(&mut self, shape: Shape, scope: &[Kind], wild: bool) -> Atom {
        let args =
            shape.1.iter().map(|&kind| if wild && self.dice.one_in(3) { Term::Any } else { self.term(kind, scope) });
        Atom { shape, args: args.collect(), truth: shape != DENIED || self.dice.one_in(4) }
    }

    /// An atom that binds the variable at a position, and reads only those before it.
    fn matching(&mut self, scope: &[Kind], at: usize) -> Formula {
        let shapes: Vec<Shape> = self.shapes.iter().copied().filter(|shape| shape.1.contains(&scope[at])).collect();
        let shape = self.dice.pick(&shapes);
        let slots: Vec<usize> = (0..shape.1.len()).filter(|&slot| shape.1[slot] == scope[at]).collect();
        let mut atom = self.atom(shape, &scope[..at], true);
        atom.args[self.dice.pick(&slots)] = Term::Variable(at);
        Formula::Atom(atom)
    }

    fn guard(&mut self, binder: Binder, scope: &[Kind], at: usize) -> Formula {
        match self.dice.below(5) {
            3 if binder.sorted => Formula::And(Vec::new()),
            4 => Formula::Or(vec![self.matching(scope, at), self.matching(scope, at)]),
            _ => self.matching(scope, at),
        }
    }

    /// A guard, or an equation with a count.
    fn source(&mut self, binder: Binder, scope: &[Kind], at: usize) -> Formula {
        if binder.kind == Thing || !self.dice.one_in(3) {
            return self.guard(binder, scope, at);
        }
        let (counted, inner) = (Binder { kind: Thing, sorted: false }, [scope, &[Thing]].concat());
        let shape = self.shapes[3];
        let mut atom = self.atom(shape, &inner[..at], true);
        atom.args[0] = Term::Variable(scope.len());
        Formula::Compare(
            Number,
            Amount::Aggregate("count", counted, Formula::Atom(atom).into()),
            "=",
            Term::Variable(at),
        )
    }

    fn guarded(&mut self, binder: Binder, scope: &[Kind], depth: usize) -> [Formula; 2] {
        let inner = with(scope, binder);
        let rest = if self.dice.one_in(3) { Formula::And(Vec::new()) } else { self.formula(&inner, depth - 1) };
        [self.guard(binder, &inner, scope.len()), rest]
    }

    fn formula(&mut self, scope: &[Kind], depth: usize) -> Formula {
        let (binder, shape) = (self.binder(), self.dice.pick(&self.shapes));
        match self.dice.below(if depth == 0 { 6 } else { 14 }) {
            0..3 => Formula::Atom(self.atom(shape, scope, true)),
            3 | 4 => Formula::Not(Formula::Atom(self.atom(shape, scope, true)).into()),
            5 if self.dice.one_in(3) => Formula::Now(self.dice.pick(&SIGNS), self.steps(16)),
            5 => {
                let sign = self.dice.pick(if binder.kind == Thing { &SIGNS[..2] } else { &SIGNS });
                let left = Amount::Term(self.term(binder.kind, scope));
                Formula::Compare(binder.kind, left, sign, self.term(binder.kind, scope))
            }
            6 => Formula::Not(self.formula(scope, depth - 1).into()),
            7 => Formula::And(vec![self.formula(scope, depth - 1), self.formula(scope, depth - 1)]),
            8 | 9 => Formula::Or(vec![self.formula(scope, depth - 1), self.formula(scope, depth - 1)]),
            10 => Formula::Exists(binder, Formula::And(self.guarded(binder, scope, depth).into()).into()),
            11 => {
                let [premise, conclusion] = self.guarded(binder, scope, depth);
                Formula::Forall(binder, premise.into(), conclusion.into())
            }
            _ => Formula::Compare(Number, self.amount(scope, depth), self.dice.pick(&SIGNS), self.term(Number, scope)),
        }
    }

    fn amount(&mut self, scope: &[Kind], depth: usize) -> Amount {
        if self.dice.one_in(4) {
            return Amount::If(
                self.formula(scope, depth - 1).into(),
                self.term(Number, scope),
                self.term(Number, scope),
            );
        }
        let binder = self.binder();
        let name = if binder.kind == Thing { "count" } else { self.dice.pick(&["sum", "min", "max"]) };
        Amount::Aggregate(name, binder, Formula::And(self.guarded(binder, scope, depth).into()).into())
    }

    fn effect(&mut self, scope: &[Kind], depth: usize) -> Effect {
        let (binder, shape) = (Binder { sorted: true, ..self.binder() }, self.dice.pick(&self.shapes));
        match self.dice.below(if self.with_chance { 8 } else { 5 }) * depth.min(1) {
            0..3 => {
                Effect::Set(Atom { truth: shape != DENIED || self.dice.one_in(12), ..self.atom(shape, scope, false) })
            }
            3 => Effect::Both(self.effect(scope, depth - 1).into(), self.effect(scope, depth - 1).into()),
            4 => Effect::Each(binder, self.effect(&with(scope, binder), depth - 1).into()),
            5 => Effect::One(binder, self.effect(&with(scope, binder), depth - 1).into()),
            6 => Effect::Chance(self.effect(scope, depth - 1).into(), None),
            _ => Effect::Chance(self.effect(scope, depth - 1).into(), Some(self.effect(scope, depth - 1).into())),
        }
    }
}
