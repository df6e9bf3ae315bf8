//! A simulator that tries every binding of every rule at every point. It runs only models without chance.

use crate::model::{Amount, Atom, Binder, Effect, Formula, Model, Rule, Shape, Term};
use crate::print::filled;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

/// A point, and an atom as a trace writes it.
pub type Facts = BTreeSet<(i64, String)>;

type Literal = (Shape, Vec<usize>, bool);

struct State<'a> {
    point: i64,
    literals: &'a [Literal],
}

fn value(term: Term, scope: &[usize]) -> Option<usize> {
    match term {
        Term::Variable(position) => Some(scope[position]),
        Term::Constant(value) => Some(value),
        Term::Successor(position) => Some((scope[position] + 1) % 4),
        Term::Any => None,
    }
}

fn extensions(scope: &[usize], binder: Binder) -> Vec<Vec<usize>> {
    let count = if binder.sorted { 2 } else { binder.kind.spellings().len() };
    (0..count).map(|value| [scope, &[value]].concat()).collect()
}

fn bindings(binders: &[Binder]) -> Vec<Vec<usize>> {
    binders
        .iter()
        .fold(vec![Vec::new()], |all, &binder| all.iter().flat_map(|scope| extensions(scope, binder)).collect())
}

fn compare<T: Ord>(a: T, sign: &str, b: T) -> bool {
    match sign {
        "=" => a == b,
        "!=" => a != b,
        "<" => a < b,
        _ => a >= b,
    }
}

impl State<'_> {
    fn has(&self, atom: &Atom, scope: &[usize]) -> bool {
        let fits = |(&arg, &found): (&Term, &usize)| value(arg, scope).is_none_or(|wanted| wanted == found);
        let mut alike =
            self.literals.iter().filter(|(shape, _, truth)| shape.0 == atom.shape.0 && *truth == atom.truth);
        alike.any(|(_, args, _)| atom.args.iter().zip(args).all(fits))
    }

    fn holds(&self, formula: &Formula, scope: &[usize]) -> bool {
        match formula {
            Formula::Atom(atom) => self.has(atom, scope),
            Formula::Not(body) => !self.holds(body, scope),
            Formula::And(parts) => parts.iter().all(|part| self.holds(part, scope)),
            Formula::Or(parts) => parts.iter().any(|part| self.holds(part, scope)),
            Formula::Exists(binder, body) => extensions(scope, *binder).iter().any(|scope| self.holds(body, scope)),
            Formula::Forall(binder, a, b) => {
                extensions(scope, *binder).iter().all(|scope| !self.holds(a, scope) || self.holds(b, scope))
            }
            Formula::Compare(_, a, sign, b) => {
                self.amount(a, scope).zip(value(*b, scope)).is_some_and(|(a, b)| compare(a, sign, b))
            }
            Formula::Now(sign, point) => compare(self.point, sign, *point),
        }
    }

    fn amount(&self, amount: &Amount, scope: &[usize]) -> Option<usize> {
        match amount {
            Amount::Term(term) => value(*term, scope),
            Amount::If(test, a, b) => value(if self.holds(test, scope) { *a } else { *b }, scope),
            Amount::Aggregate(name, binder, body) => {
                let met = extensions(scope, *binder).into_iter().filter(|inner| self.holds(body, inner));
                let values = met.map(|inner| inner[scope.len()]);
                match *name {
                    "count" => Some(values.count()),
                    "sum" => Some(values.sum()),
                    "min" => values.min(),
                    _ => values.max(),
                }
            }
        }
    }
}

/// What is known at each point.
struct Timeline(Vec<Vec<Literal>>);

impl Timeline {
    fn set(&mut self, effect: &Effect, scope: &[usize], points: Range<i64>) {
        match effect {
            Effect::Set(atom) => {
                let literal = (atom.shape, atom.args.iter().filter_map(|&arg| value(arg, scope)).collect(), atom.truth);
                let states = self.0.iter_mut().zip(0..).filter(|(_, point)| points.contains(point));
                states
                    .filter(|(state, _)| !state.contains(&literal))
                    .for_each(|(state, _)| state.push(literal.clone()));
            }
            Effect::Both(a, b) => [a, b].iter().for_each(|part| self.set(part, scope, points.clone())),
            Effect::Each(binder, body) => {
                extensions(scope, *binder).iter().for_each(|scope| self.set(body, scope, points.clone()))
            }
            Effect::One(..) | Effect::Chance(..) => panic!("the model has chance in it"),
        }
    }

    /// `streaks` says for how many points the cause has held, for each binding.
    fn fire(&mut self, rule: &Rule, point: i64, streaks: &mut HashMap<Vec<usize>, i64>) {
        let (binders, cause, delay, effect) = spelled_out(rule);
        let [delay, held, lasts] = match delay[..] {
            [e, _, g, h] => [e, g, h],
            [e, _] => [e, 1, 1],
            _ => [0, 1, 1],
        };
        for scope in bindings(binders) {
            let holds = State { point, literals: &self.0[point as usize] }.holds(&cause, &scope);
            let streak = streaks.entry(scope.clone()).or_default();
            *streak = if holds { *streak + 1 } else { 0 };
            if holds && *streak >= held {
                self.set(&effect, &scope, point + delay + held.min(1)..point + 1 + delay + lasts);
            }
        }
    }

    fn close(&mut self, closed: Shape) {
        let ever: Vec<Literal> = self.0.iter().flatten().filter(|literal| literal.0 == closed).cloned().collect();
        for state in &mut self.0 {
            let absent = ever.iter().filter(|literal| !state.contains(literal));
            let denied: Vec<Literal> = absent.map(|(shape, args, _)| (*shape, args.clone(), false)).collect();
            state.extend(denied);
        }
    }

    fn facts(&self) -> Facts {
        let text = |(shape, args, truth): &Literal| {
            format!("{}{}", if *truth { "" } else { "!" }, filled(*shape, args.iter().copied().map(Term::Constant)))
        };
        self.0.iter().zip(0..).flat_map(|(state, point)| state.iter().map(move |each| (point, text(each)))).collect()
    }
}

fn spelled_out(rule: &Rule) -> (&[Binder], Formula, &[i64], Effect) {
    match rule {
        Rule::LeadsTo { binders, cause, delay, effect } => (binders, cause.clone(), delay, effect.clone()),
        Rule::Persist { binders, atom, unless } => {
            let goes_on = unless.iter().map(|unless| Formula::Not(unless.clone().into()));
            (
                binders,
                Formula::And(goes_on.chain([Formula::Atom(atom.clone())]).collect()),
                &[],
                Effect::Set(atom.clone()),
            )
        }
    }
}

/// Fails with the first point at which an atom is both true and false.
pub fn run(model: &Model) -> Result<Facts, i64> {
    let mut timeline = Timeline(vec![Vec::new(); model.points as usize]);
    for given in &model.givens {
        let starts = std::iter::successors(Some(given.start), |start| Some(start + given.period?));
        for start in starts.take_while(|start| *start < model.points) {
            timeline.set(&given.effect, &[], start..start + given.length);
        }
    }
    let mut streaks = vec![HashMap::new(); model.rules.len()];
    for point in 0..model.points {
        model.rules.iter().zip(&mut streaks).for_each(|(rule, streaks)| timeline.fire(rule, point, streaks));
    }
    model.closed.into_iter().for_each(|closed| timeline.close(closed));
    let facts = timeline.facts();
    let clash = facts.iter().find(|(point, atom)| facts.contains(&(*point, format!("!{atom}")))).map(|fact| fact.0);
    clash.map_or(Ok(facts), Err)
}
