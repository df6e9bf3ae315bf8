//! The text of a model. A `depth` is the number of variables in scope.

use crate::model::{Amount, Atom, Binder, Effect, Formula, Given, Kind, Model, Rule, Shape, Term};

fn term(term: Term, kind: Kind) -> String {
    match term {
        Term::Variable(position) => format!("V{position}"),
        Term::Constant(value) => kind.spellings()[value].into(),
        Term::Successor(position) => format!("(V{position} + 1) mod 4"),
        Term::Any => "_".into(),
    }
}

pub fn filled((text, kinds): Shape, args: impl IntoIterator<Item = Term>) -> String {
    args.into_iter().zip(kinds).fold(text.into(), |text, (arg, &kind)| text.replacen('$', &term(arg, kind), 1))
}

fn atom(atom: &Atom) -> String {
    format!("{}{}", if atom.truth { "" } else { "~" }, filled(atom.shape, atom.args.clone()))
}

fn binder(binder: Binder, depth: usize) -> String {
    let sort = if binder.kind == Kind::Thing { ": Pair" } else { ": 0..1" };
    format!("V{depth}{}", if binder.sorted { sort } else { "" })
}

fn prefix(binders: &[Binder]) -> String {
    binders.iter().enumerate().map(|(depth, &each)| format!("forall {}. ", binder(each, depth))).collect()
}

fn effect(whole: &Effect, depth: usize) -> String {
    match whole {
        Effect::Set(set) => atom(set),
        Effect::Both(a, b) => format!("{} & {}", effect(a, depth), effect(b, depth)),
        Effect::Each(each, body) => format!("(forall {}. {})", binder(*each, depth), effect(body, depth + 1)),
        Effect::One(one, body) => format!("(exists {}. {})", binder(*one, depth), effect(body, depth + 1)),
        Effect::Chance(a, None) => format!("chance(0.7 => {})", effect(a, depth)),
        Effect::Chance(a, Some(b)) => format!("chance(0.4 => {}, else => {})", effect(a, depth), effect(b, depth)),
    }
}

fn decimal(hundredths: i64) -> String {
    (hundredths as f64 / 100.0).to_string()
}

impl Model {
    pub fn text(&self) -> String {
        let clock = format!("clock {}..{} step {}", self.stamp(0), self.stamp(self.points), self.length(1));
        let closed = self.closed.map(|shape| format!("closed {}", filled(shape, std::iter::repeat(Term::Any))));
        let givens = self.givens.iter().map(|given| self.given(given));
        let rules = self.rules.iter().enumerate().map(|(number, rule)| self.rule(number, rule));
        let lines = [clock, "sort Pair = {a, b}".into()].into_iter().chain(closed).chain(givens).chain(rules);
        lines.map(|line| line + "\n").collect()
    }

    pub fn stamp(&self, point: i64) -> String {
        decimal(self.start + point * self.step)
    }

    fn length(&self, steps: i64) -> String {
        decimal(steps * self.step)
    }

    fn given(&self, given: &Given) -> String {
        let when = match given.length {
            1 => format!("at {}", self.stamp(given.start)),
            length => format!("during {}..{}", self.stamp(given.start), self.stamp(given.start + length)),
        };
        let every = given.period.map(|period| format!(" every {}", self.length(period))).unwrap_or_default();
        format!("given Facts: {} {when}{every}", effect(&given.effect, 0))
    }

    /// Rules share their names in pairs.
    fn rule(&self, number: usize, rule: &Rule) -> String {
        let name = format!("Rule{}", number / 2);
        match rule {
            Rule::LeadsTo { binders, cause, delay, effect: result } => {
                let delay: Vec<String> = delay.iter().map(|&steps| self.length(steps)).collect();
                let delay = if delay.is_empty() { String::new() } else { format!("[{}]", delay.join(",")) };
                let (cause, result) = (self.formula(cause, binders.len()), effect(result, binders.len()));
                format!("rule {name}: {}{cause} ->>{delay} {result}", prefix(binders))
            }
            Rule::Persist { binders, atom: kept, unless } => {
                let unless = unless.as_ref().map(|unless| format!(" unless {}", self.formula(unless, binders.len())));
                format!("persist {name}: {}{}{}", prefix(binders), atom(kept), unless.unwrap_or_default())
            }
        }
    }

    fn formula(&self, formula: &Formula, depth: usize) -> String {
        let inner = |body: &Formula| self.formula(body, depth + 1);
        let joined = |parts: &[Formula], sign| {
            format!("({})", parts.iter().map(|part| self.formula(part, depth)).collect::<Vec<_>>().join(sign))
        };
        match formula {
            Formula::Atom(read) => atom(read),
            Formula::Not(body) => format!("!{}", self.formula(body, depth)),
            Formula::And(parts) if parts.is_empty() => "true".into(),
            Formula::And(parts) => joined(parts, " & "),
            Formula::Or(parts) => joined(parts, " | "),
            Formula::Exists(some, body) => format!("(exists {}. {})", binder(*some, depth), inner(body)),
            Formula::Forall(each, a, b) => format!("(forall {}. {} => {})", binder(*each, depth), inner(a), inner(b)),
            Formula::Compare(kind, a, sign, b) => {
                format!("({} {sign} {})", self.amount(a, *kind, depth), term(*b, *kind))
            }
            Formula::Now(sign, point) => format!("(now {sign} {})", self.stamp(*point)),
        }
    }

    fn amount(&self, amount: &Amount, kind: Kind, depth: usize) -> String {
        match amount {
            Amount::Term(plain) => term(*plain, kind),
            Amount::Aggregate(name, each, body) => {
                let of = if *name == "count" { String::new() } else { format!("V{depth} for ") };
                format!("{name}({of}{} where {})", binder(*each, depth), self.formula(body, depth + 1))
            }
            Amount::If(test, a, b) => {
                format!("if({}, {}, {})", self.formula(test, depth), term(*a, kind), term(*b, kind))
            }
        }
    }
}
