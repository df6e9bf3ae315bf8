//! Makes traces over the flags `p`, `q` and `r`, and the relations `u(x)` and `w(x, y)`.

use crate::dice::Dice;
use crate::formula::Name;
use crate::story::{Fact, Form, Story};
use crate::value::Value;

pub const FORMS: [Form; 10] = [
    Form::Stepped { declared: false, records: false },
    Form::Stepped { declared: true, records: false },
    Form::Stepped { declared: true, records: true },
    Form::MonPoly,
    Form::MonPoly,
    Form::JsonLines { each_record: false },
    Form::JsonLines { each_record: true },
    Form::TypedCsv { each_record: false },
    Form::TypedCsv { each_record: true },
    Form::FlagsCsv,
];

pub fn story(form: Form, length: usize, seed: u64) -> Story {
    let dice = &mut Dice::of_seed(seed);
    let unit = match form {
        Form::Stepped { declared: true, .. } => dice.pick(&[100, 50, 25, 200, 10]),
        _ => dice.pick(&[100, 100, 10]),
    };
    let stamps = stamps(dice, form, length, unit);
    let on_grid = |step: &i64| stamps.iter().all(|stamp| stamp % step == 0);
    let step = if form.is_stepped() { unit } else { [100, 10].into_iter().find(on_grid).unwrap_or(1) };
    let mut signals: Vec<Signal> = cast(dice, form).into_iter().map(|fact| Signal::new(dice, fact)).collect();
    let point = |&stamp: &i64| {
        let facts = signals.iter_mut().filter_map(|signal| signal.next(dice)).collect();
        as_written(dice, form, stamp, facts)
    };
    let facts = stamps.iter().map(point).collect();
    Story { form, step, stamps, facts }
}

pub fn value(dice: &mut Dice, nested: bool) -> Value {
    match dice.below(if nested { 8 } else { 6 }) {
        0..3 => Value::Text(dice.pick(&["a", "b", "c"])),
        3..6 => Value::whole(dice.below(4) as i64),
        6 => Value::Compound("f", vec![value(dice, nested)]),
        _ => Value::Compound("g", vec![value(dice, false), value(dice, false)]),
    }
}

fn stamps(dice: &mut Dice, form: Form, length: usize, unit: i64) -> Vec<i64> {
    let gaps: &[i64] = match form {
        Form::Stepped { .. } => &[1],
        _ if form == Form::MonPoly || form.each_record() => {
            dice.pick(&[&[1][..], &[0, 1], &[0, 0, 0, 1, 2], &[0, 1, 1, 2, 7]])
        }
        _ => dice.pick(&[&[1][..], &[2], &[10], &[1, 2, 3], &[1, 1, 1, 1, 1, 1, 2, 70]]),
    };
    // A step of a tenth that is not declared has to show in some time.
    let mut stamp = unit * if unit == 10 { 3 } else { dice.pick(&[0, 0, 1, 5]) };
    let next = |_| {
        let following = stamp + unit * dice.pick(gaps);
        std::mem::replace(&mut stamp, following)
    };
    (0..length).map(next).collect()
}

/// The facts that may come true.
fn cast(dice: &mut Dice, form: Form) -> Vec<Fact> {
    let mut facts = ["p", "q", "r"].map(|name| Fact { name, ..Fact::default() }).to_vec();
    for _ in 0..dice.pick(&[2, 5, 9, 14]) {
        let (name, arity) = dice.pick(&[("u", 1), ("w", 2)]);
        let values: Vec<Value> = (0..arity).map(|_| value(dice, form.is_stepped())).collect();
        facts.push(match form.has_records() {
            true => {
                let fields = ["x", "y"].into_iter().zip(values).filter(|_| arity == 1 || !dice.one_in(8));
                Fact { name, fields: fields.collect(), ..Fact::default() }
            }
            false => Fact { name, arguments: values, ..Fact::default() },
        });
    }
    facts.sort();
    facts.dedup();
    facts
}

/// A fact that comes and goes, as dense noise, rare events or long spans.
struct Signal {
    fact: Fact,
    on: bool,
    /// The mean lengths of its absences and of its spans.
    lengths: [usize; 2],
}

impl Signal {
    fn new(dice: &mut Dice, fact: Fact) -> Signal {
        let lengths = dice.pick(&[[2, 2], [2, 2], [4, 1], [1, 6], [5, 5], [40, 1], [1, 60], [70, 70], [400, 2]]);
        Signal { fact, on: dice.one_in(2), lengths }
    }

    fn next(&mut self, dice: &mut Dice) -> Option<Fact> {
        self.on ^= dice.one_in(self.lengths[usize::from(self.on)]);
        self.on.then(|| self.fact.clone())
    }
}

/// A point's facts as the form can hold them. A log needs a record at each point, and keeps time and type as fields.
fn as_written(dice: &mut Dice, form: Form, stamp: i64, mut facts: Vec<Fact>) -> Vec<Fact> {
    match form {
        Form::Stepped { .. } | Form::MonPoly => return facts,
        Form::FlagsCsv => facts = vec![flags(dice, &facts)],
        _ if facts.is_empty() => facts.push(Fact { name: "idle", ..Fact::default() }),
        _ if form.each_record() => facts = vec![dice.pick(&facts)],
        _ => {}
    }
    for fact in &mut facts {
        fact.fields.push(("time", Value::time(stamp)));
        fact.fields.extend((!fact.name.is_empty()).then_some(("type", Value::Text(fact.name))));
    }
    facts
}

fn flags(dice: &mut Dice, facts: &[Fact]) -> Fact {
    let flag = |name: Name| (name, Value::whole(facts.iter().any(|fact| fact.name == name).into()));
    let mut fields = if facts.is_empty() { Vec::new() } else { dice.pick(facts).fields };
    fields.extend(["p", "q", "r"].map(flag));
    Fact { fields, ..Fact::default() }
}
