//! The meaning of formulas, point by point and binding by binding.

use crate::formula::{Delay, Expr, Formula, Name, Sort, Window};
use crate::intervals::Intervals;
use crate::recursion::Derivation;
use crate::story::{Fact, Story};
use crate::value::{Ratio, Value};
use std::collections::BTreeSet;

/// In this order, Kleene's `&` is the minimum and `|` the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    False,
    Open,
    True,
}

impl Truth {
    fn of(truth: bool) -> Truth {
        if truth { Truth::True } else { Truth::False }
    }

    fn not(self) -> Truth {
        [Truth::True, Truth::Open, Truth::False][self as usize]
    }

    fn any(truths: impl Iterator<Item = Truth>) -> Truth {
        let mut best = Truth::False;
        for truth in truths {
            best = best.max(truth);
            if best == Truth::True {
                break;
            }
        }
        best
    }
}

/// What a variable or an expression stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Value(Value),
    Point(usize),
    Trace(usize),
}

/// The traces that a property is checked on.
pub struct World<'a> {
    stories: &'a [Story],
    /// Of each trace, and then of all.
    values: Vec<BTreeSet<Value>>,
    /// Whether the property is over all traces.
    global: bool,
    intervals: Intervals,
}

impl<'a> World<'a> {
    pub fn new(stories: &'a [Story], property: &Formula) -> World<'a> {
        let all = stories.iter().flat_map(Story::values).collect();
        let values = stories.iter().map(Story::values).chain([all]).collect();
        let uncut = World { stories, values, global: stories.len() > 1, intervals: Intervals::default() };
        World { intervals: Intervals::of(property, uncut.start(true)), ..uncut }
    }

    pub fn start(&'a self, complete: bool) -> Place<'a> {
        let values = &self.values[self.stories.len()];
        Place { world: self, story: &self.stories[0], values, point: 0, complete, derivation: None, scope: &[] }
    }
}

/// Everything that the truth of a formula depends on.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    world: &'a World<'a>,
    pub story: &'a Story,
    values: &'a BTreeSet<Value>,
    pub point: usize,
    pub complete: bool,
    /// Inside a recursive definition.
    pub derivation: Option<&'a Derivation<'a>>,
    pub scope: &'a [Bound],
}

impl<'a> Place<'a> {
    pub fn at(self, point: usize) -> Place<'a> {
        Place { point, ..self }
    }

    pub fn with(self, scope: &'a [Bound]) -> Place<'a> {
        Place { scope, ..self }
    }

    pub fn completed(self) -> Place<'a> {
        Place { complete: true, ..self }
    }

    pub fn truth(self, formula: &Formula) -> Truth {
        match formula {
            Formula::Constant(truth) => Truth::of(*truth),
            Formula::Atom(..) | Formula::Record(..) => self.is_among(formula, &self.story.facts),
            Formula::KnownFalse(atom) => self.is_among(atom, &self.story.denied).max(self.has_flag_of_zero(atom)),
            Formula::Holds(time, atom, word) => self.moved(std::slice::from_ref(time), &said(atom, word)),
            Formula::Compare(a, _, b) if self.lies_beyond(a) || self.lies_beyond(b) => Truth::Open,
            Formula::Compare(a, sign, b) => Truth::of(self.compare(a, sign, b)),
            Formula::Known(value) if self.lies_beyond(value) => Truth::Open,
            Formula::Known(value) => Truth::of(self.value(value).is_some()),
            Formula::Chain(..) | Formula::Bounded(..) => self.truth(&formula.spelt_out(self.scope.len()).unwrap()),
            Formula::Recursive(arguments, body) => self.recursive(body, arguments),
            Formula::Again(arguments) => self.again(arguments),
            Formula::In(item, list) => Truth::of(self.is_item(item, list)),
            Formula::Contains(whole, part) => Truth::of(self.contains(whole, part)),
            Formula::Matches(text, regex) => {
                Truth::of(matches!(self.value(text), Some(Value::Text(text)) if is_found(regex, &text)))
            }
            Formula::Prefix(word, body) => self.prefix(word, body),
            Formula::Connective(a, sign, b) => connect(self.truth(a), sign, || self.truth(b)),
            Formula::Temporal(word, window, body) => self.temporal(word, *window, body),
            Formula::Until(hold, word, window, goal) => {
                self.until(*word == "until", *window, |there| there.truth(hold), |there| there.truth(goal))
            }
            Formula::LeadsTo(a, delay, b) => self.truth(&self.rule(a, *delay, b).under("always", None)),
            Formula::Quantified(word, sorts, body) => {
                let truths = self.bindings(sorts).into_iter().map(|scope| self.with(&scope).truth(body));
                if *word == "exists" { Truth::any(truths) } else { Truth::any(truths.map(Truth::not)).not() }
            }
            Formula::At(body, place) => self.moved(std::slice::from_ref(place), body),
            Formula::State(place, body) => self.moved(place, body),
            Formula::Defined(arguments, body) => self.with(&self.arguments(arguments)).truth(body),
            Formula::Property(body) => self.at(0).with(&[]).instances(body).verdict(),
        }
    }

    fn is_among(self, atom: &Formula, facts_by_point: &[Vec<Fact>]) -> Truth {
        Truth::of(facts_by_point[self.point].iter().any(|fact| self.describes(atom, fact)))
    }

    fn has_flag_of_zero(self, atom: &Formula) -> Truth {
        let Formula::Atom(name, arguments) = atom else { return Truth::False };
        let is_zero = |fact: &Fact| fact.name.is_empty() && fact.field(name) == Some(&Value::whole(0));
        Truth::of(arguments.is_empty() && self.story.facts[self.point].iter().any(is_zero))
    }

    pub fn describes(self, atom: &Formula, fact: &Fact) -> bool {
        match atom {
            Formula::Atom(name, arguments) => self.is_atom(fact, name, arguments),
            Formula::Record(name, fields) => self.is_record(fact, name, fields),
            _ => unreachable!("{atom:?} is no atom"),
        }
    }

    fn is_atom(self, fact: &Fact, name: Name, arguments: &[Expr]) -> bool {
        match fact.name {
            "" => arguments.is_empty() && fact.field(name) == Some(&Value::whole(1)),
            _ => fact.name == name && self.all_match(arguments, &fact.arguments),
        }
    }

    fn is_record(self, fact: &Fact, name: Name, fields: &[(Name, Name, Expr)]) -> bool {
        let has = |(field, sign, expr): &(Name, Name, Expr)| {
            fact.field(field).is_some_and(|value| match *sign {
                ":" => self.matches(expr, value),
                _ => self.value(expr).is_some_and(|other| related(value, sign, &other)),
            })
        };
        (name == "row" || name == fact.name) && fields.iter().all(has)
    }

    fn all_match(self, patterns: &[Expr], values: &[Value]) -> bool {
        patterns.len() == values.len() && patterns.iter().zip(values).all(|(one, value)| self.matches(one, value))
    }

    fn matches(self, pattern: &Expr, value: &Value) -> bool {
        match (pattern, value) {
            (Expr::Wildcard, _) => true,
            (Expr::Compound(name, patterns), Value::Compound(other, parts)) => {
                name == other && self.all_match(patterns, parts)
            }
            (Expr::List(patterns), Value::List(items)) => self.all_match(patterns, items),
            _ => self.value(pattern).as_ref() == Some(value),
        }
    }

    fn is_item(self, item: &Expr, list: &Expr) -> bool {
        matches!(self.value(list), Some(Value::List(items)) if items.iter().any(|other| self.matches(item, other)))
    }

    fn contains(self, whole: &Expr, part: &Expr) -> bool {
        match (self.value(whole), self.value(part)) {
            (Some(Value::Text(text)), Some(Value::Text(part))) => text.contains(&*part),
            (Some(Value::List(items)), Some(item)) => items.contains(&item),
            _ => false,
        }
    }

    fn compare(self, a: &Expr, sign: Name, b: &Expr) -> bool {
        for (pattern, other) in [(a, b), (b, a)] {
            if pattern.is_pattern() {
                return self.value(other).is_some_and(|value| self.matches(pattern, &value) == (sign == "="));
            }
        }
        match (self.bound(a), self.bound(b)) {
            (Some(Bound::Point(a)), Some(Bound::Point(b))) | (Some(Bound::Trace(a)), Some(Bound::Trace(b))) => {
                related(&Value::whole(a as i64), sign, &Value::whole(b as i64))
            }
            (Some(a), Some(b)) => related(&self.as_value(a), sign, &self.as_value(b)),
            _ => false,
        }
    }

    fn prefix(self, word: Name, body: &Formula) -> Truth {
        match word {
            "!" => self.truth(body).not(),
            "next" if self.point + 1 < self.story.stamps.len() => self.at(self.point + 1).truth(body),
            "next" if !self.complete => Truth::Open,
            "previous" if self.point > 0 => self.at(self.point - 1).truth(body),
            "becomes" => self.truth(body).min(self.prefix("previous", body).not()),
            _ => Truth::False,
        }
    }

    fn temporal(self, word: Name, window: Option<Window>, body: &Formula) -> Truth {
        let future = !matches!(word, "once" | "historically");
        let somewhere = |goal: &dyn Fn(Place) -> Truth| self.until(future, window, |_| Truth::True, goal);
        match word {
            "eventually" | "once" => somewhere(&|there| there.truth(body)),
            "never" => somewhere(&|there| there.truth(body)).not(),
            _ => somewhere(&|there| there.truth(body).not()).not(),
        }
    }

    fn until(
        self,
        future: bool,
        window: Option<Window>,
        hold: impl Fn(Place) -> Truth,
        goal: impl Fn(Place) -> Truth,
    ) -> Truth {
        let window = window.unwrap_or(Window::closed(0, None));
        let stamps = &self.story.stamps;
        let mut found = Truth::False;
        let mut held = Truth::True;
        for offset in 0..if future { stamps.len() - self.point } else { self.point + 1 } {
            let point = if future { self.point + offset } else { self.point - offset };
            let distance = (stamps[point] - stamps[self.point]).abs();
            if window.is_passed(distance) || found >= held {
                return found;
            }
            if window.is_reached(distance) {
                found = found.max(held.min(goal(self.at(point))));
            }
            held = held.min(hold(self.at(point)));
        }
        if future && self.outlasts_the_trace(window) { found.max(held.min(Truth::Open)) } else { found }
    }

    fn outlasts_the_trace(self, window: Window) -> bool {
        let step = self.story.step;
        let now = self.story.stamps[self.point];
        let last = self.story.last_stamp();
        let multiples_from = |time: i64| (time / step..).map(move |count| count * step);
        let start = multiples_from(now + window.low).find(|time| window.is_reached(time - now)).unwrap();
        let beyond = multiples_from(last).find(|&time| time > last).unwrap();
        let overruns = if window.high.is_some() { !window.is_passed(start.max(beyond) - now) } else { start > last };
        overruns && !self.complete
    }

    /// What `cause ->> effect` asks at each point.
    pub fn rule(self, cause: &Formula, delay: Delay, effect: &Formula) -> Formula {
        let lasting = |formula: &Formula, length| match length {
            0 => formula.clone(),
            _ => formula
                .clone()
                .under("always", Some(Window { high_included: false, ..Window::closed(0, Some(length)) })),
        };
        let (cause, wait, (e, f), effect) = match delay {
            Delay::Bare => (cause.clone(), self.story.step, (0, Some(0)), effect.clone()),
            Delay::Short(e, f) => (cause.clone(), self.story.step, (e, f), effect.clone()),
            Delay::Full(e, f, g, h) => (lasting(cause, g), g, (e, f), lasting(effect, h)),
        };
        cause.join("=>", effect.under("eventually", Some(Window::closed(wait + e, f.map(|f| wait + f)))))
    }

    /// The truth of `body` after each of the moves in turn.
    fn moved(self, moves: &[Expr], body: &Formula) -> Truth {
        let Some((first, rest)) = moves.split_first() else { return self.truth(body) };
        match self.bound(first) {
            Some(Bound::Point(point)) => self.at(point).moved(rest, body),
            Some(Bound::Trace(trace)) => {
                let story = &self.world.stories[trace];
                let values = &self.world.values[trace];
                Place { story, values, ..self.at(0) }.moved(rest, body)
            }
            Some(Bound::Value(stamp)) => {
                let stamps = &self.story.stamps;
                let from = stamps.partition_point(|&other| Value::time(other) < stamp);
                let points = (from..stamps.len()).take_while(|&point| Value::time(stamps[point]) == stamp);
                Truth::any(points.map(|point| self.at(point).moved(rest, body)))
            }
            None => Truth::False,
        }
    }

    /// The scope, extended in every way that the sorts allow.
    pub fn bindings(self, sorts: &[Sort]) -> Vec<Vec<Bound>> {
        sorts.iter().fold(vec![self.scope.to_vec()], |scopes, sort| {
            let members = self.members(sort);
            let extend = |scope: &Vec<Bound>, member| [&scope[..], std::slice::from_ref(member)].concat();
            scopes.iter().flat_map(|scope| members.iter().map(|member| extend(scope, member))).collect()
        })
    }

    fn members(self, sort: &Sort) -> Vec<Bound> {
        let world = self.world;
        let points = 0..self.story.stamps.len();
        let all = self.values.iter().cloned();
        let ever = |body: &Formula, value: &Value| {
            let scope = [Bound::Value(value.clone())];
            points.clone().any(|point| self.completed().at(point).with(&scope).truth(body) == Truth::True)
        };
        let values: BTreeSet<Value> = match sort {
            Sort::Unsorted => all.collect(),
            Sort::Equated(expr) => {
                // The expression stands inside the variable's scope, though it does not name it.
                let scope = [self.scope, &[Bound::Point(0)]].concat();
                all.chain(self.with(&scope).value(expr)).collect()
            }
            Sort::Members(members) => members.iter().cloned().collect(),
            Sort::Range(low, high) => (*low..=*high).map(Value::whole).collect(),
            Sort::Where(body) => all.filter(|value| ever(body, value)).collect(),
            Sort::Time if world.global => {
                world.stories.iter().flat_map(|story| &story.stamps).map(|&stamp| Value::time(stamp)).collect()
            }
            Sort::Time => return points.map(Bound::Point).collect(),
            Sort::Interval => world.intervals.numbers().map(Value::whole).collect(),
            Sort::Trace => return (0..world.stories.len()).map(Bound::Trace).collect(),
        };
        values.into_iter().map(Bound::Value).collect()
    }

    pub fn arguments(self, arguments: &[Expr]) -> Vec<Bound> {
        arguments.iter().map(|argument| self.bound(argument).expect("a variable or a constant")).collect()
    }

    pub fn bound(self, expr: &Expr) -> Option<Bound> {
        let number = match expr {
            Expr::Constant(value) => return Some(Bound::Value(value.clone())),
            Expr::Quoted(text) => return Some(Bound::Value(Value::text(text))),
            Expr::Variable(position) => return Some(self.scope[*position].clone()),
            Expr::Point("now") => return Some(Bound::Point(self.point)),
            Expr::Point("first") => return Some(Bound::Point(0)),
            Expr::Point(_) => return Some(Bound::Point(self.story.stamps.len() - 1)),
            Expr::List(items) => return Some(Bound::Value(Value::List(self.all_values(items)?))),
            Expr::Compound(name, parts) => return Some(Bound::Value(Value::Compound(name, self.all_values(parts)?))),
            Expr::If(test, a, b) => {
                return self.value(if self.completed().truth(test) == Truth::True { a } else { b }).map(Bound::Value);
            }
            Expr::Field(..) | Expr::Only(..) | Expr::Moved(..) | Expr::At(..) | Expr::OfText(..) => {
                return self.picked(expr).map(Bound::Value);
            }
            Expr::Spell(name, body) => self.spell(name, body),
            Expr::Wildcard => None,
            Expr::Length(hundredths) | Expr::Date(hundredths, _) => Some(Ratio::hundredths(*hundredths)),
            Expr::OfIntervals(name, argument) => self.world.intervals.apply(name, self.number(argument)?),
            Expr::LastInterval => self.world.intervals.numbers().last().map(Ratio::whole),
            Expr::Arithmetic(a, sign, b) => calculate(sign, &[self.number(a)?, self.number(b)?]),
            Expr::Function(name, parts) => {
                calculate(name, &parts.iter().map(|part| self.number(part)).collect::<Option<Vec<_>>>()?)
            }
            Expr::Aggregate(name, of, sorts, body) => self.aggregate(name, of, sorts, body),
            Expr::Rate(body) => self.rate(body),
        };
        number.map(|number| Bound::Value(Value::Number(number)))
    }

    pub fn as_value(self, bound: Bound) -> Value {
        match bound {
            Bound::Value(value) => value,
            Bound::Point(point) => Value::time(self.story.stamps[point]),
            Bound::Trace(_) => unreachable!("no formula takes a trace for a value"),
        }
    }

    pub fn value(self, expr: &Expr) -> Option<Value> {
        self.bound(expr).map(|bound| self.as_value(bound))
    }

    fn all_values(self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn number(self, expr: &Expr) -> Option<Ratio> {
        self.value(expr)?.number()
    }

    fn aggregate(self, name: Name, of: &Expr, sorts: &[Sort], body: &Formula) -> Option<Ratio> {
        let inside = self.completed();
        let scopes = inside.bindings(sorts).into_iter().filter(|scope| inside.with(scope).truth(body) == Truth::True);
        calculate(name, &scopes.filter_map(|scope| inside.with(&scope).number(of)).collect::<Vec<_>>())
    }

    fn rate(self, body: &Formula) -> Option<Ratio> {
        let holds = |story| {
            let world = World::new(std::slice::from_ref(story), body);
            Ratio::whole((world.start(self.complete).instances(body).verdict() == Truth::True).into())
        };
        calculate("avg", &self.world.stories.iter().map(holds).collect::<Vec<_>>())
    }
}

/// What `holds(state(t), atom, word)` asks at `t`.
fn said(atom: &Formula, word: Name) -> Formula {
    let known_false = Formula::KnownFalse(atom.clone().into());
    match word {
        "true" => atom.clone(),
        "false" => known_false,
        _ => atom.clone().join("|", known_false).prefixed("!"),
    }
}

fn is_found(regex: Name, text: &str) -> bool {
    // With the ends marked in the text too, an anchor is a character like any other.
    let marked = format!("^{text}$");
    let fits = |(wanted, found): (u8, &u8)| wanted == *found || wanted == b'.' && !b"^$".contains(found);
    marked.as_bytes().windows(regex.len()).any(|part| regex.bytes().zip(part).all(fits))
}

fn connect(a: Truth, sign: Name, b: impl Fn() -> Truth) -> Truth {
    match (a, sign) {
        (Truth::False, "&") | (Truth::True, "|") => a,
        (_, "&") => a.min(b()),
        (_, "|") => a.max(b()),
        (_, "=>") => connect(a.not(), "|", b),
        _ => {
            let b = b();
            a.not().max(b).min(b.not().max(a))
        }
    }
}

fn related(a: &Value, sign: Name, b: &Value) -> bool {
    let ordered = matches!((a, b), (Value::Number(_), Value::Number(_)) | (Value::Text(_), Value::Text(_)));
    match sign {
        "=" => a == b,
        "!=" => a != b,
        "<" => ordered && a < b,
        "<=" => ordered && a <= b,
        ">" => ordered && a > b,
        _ => ordered && a >= b,
    }
}

fn calculate(name: Name, numbers: &[Ratio]) -> Option<Ratio> {
    match (name, numbers) {
        ("+" | "sum", _) => Some(numbers.iter().copied().fold(Ratio::whole(0), Ratio::plus)),
        ("count", _) => Some(Ratio::whole(numbers.len() as i64)),
        ("avg", _) => calculate("sum", numbers)?.over(calculate("count", numbers)?),
        ("median", _) => {
            let mut sorted = numbers.to_vec();
            sorted.sort();
            calculate("avg", sorted.get(sorted.len().checked_sub(1)? / 2..=sorted.len() / 2)?)
        }
        ("stddev", [_, _, ..]) => {
            let mean = calculate("avg", numbers)?;
            let squares: Vec<Ratio> =
                numbers.iter().map(|number| number.minus(mean).times(number.minus(mean))).collect();
            Some(calculate("sum", &squares)?.over(Ratio::whole(numbers.len() as i64 - 1))?.root())
        }
        ("stddev", _) => None,
        ("min", _) => numbers.iter().copied().min(),
        ("max", _) => numbers.iter().copied().max(),
        ("-", &[a, b]) => Some(a.minus(b)),
        ("*", &[a, b]) => Some(a.times(b)),
        ("/", &[a, b]) => a.over(b),
        ("mod", &[a, b]) => Some(a.minus(a.over(b)?.floor().times(b))),
        ("abs", &[a]) => Some(a.abs()),
        ("floor", &[a]) => Some(a.floor()),
        _ => unreachable!("no function {name} of {} numbers", numbers.len()),
    }
}
