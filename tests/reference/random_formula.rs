//! Makes closed formulas that fit a trace, and that the reference can evaluate in a bounded number of steps.

use crate::dice::Dice;
use crate::formula::{Delay, Expr, Formula, Name, Sort, Window};
use crate::random_story::value;
use crate::story::{Form, Story};
use crate::value::Value;

const COMPARISONS: [Name; 6] = ["<", "<=", ">", ">=", "!=", "="];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Takes its values from the trace.
    Unsorted,
    Sorted,
    Number,
    Time,
    Trace,
    Hidden,
}

/// What a formula may still use.
#[derive(Clone)]
pub struct Room {
    depth: usize,
    /// How often the reference may evaluate its atoms.
    work: usize,
    scope: Vec<Kind>,
}

impl Room {
    pub fn new(depth: usize, work: usize) -> Room {
        Room { depth, work, scope: Vec::new() }
    }

    /// For an operand that is evaluated so many times.
    fn inner(&self, times: usize) -> Room {
        Room { depth: self.depth.saturating_sub(1), work: self.work / times.max(1), scope: self.scope.clone() }
    }

    fn variables(&self, kinds: &[Kind]) -> Vec<Expr> {
        (0..self.scope.len()).filter(|&position| kinds.contains(&self.scope[position])).map(Expr::Variable).collect()
    }
}

pub struct Author {
    dice: Dice,
    form: Form,
    step: i64,
    points: usize,
    values: usize,
    /// In a property over all traces, nothing is written whose meaning there the manual leaves open.
    global: bool,
}

impl Author {
    pub fn new(tape: &[u8], stories: &[Story]) -> Author {
        let points = stories.iter().map(|story| story.stamps.len()).sum();
        let values = stories.iter().map(|story| story.values().len()).sum();
        let (form, step) = (stories[0].form, stories[0].step);
        Author { dice: Dice::of_tape(tape), form, step, points, values, global: false }
    }

    /// Mostly with instances at every point, whose counts show a fault at any of them.
    pub fn property(&mut self, room: &Room) -> Formula {
        let each = Room { depth: room.depth, ..room.inner(self.points) };
        match self.dice.below(if room.depth == 0 { 2 } else { 12 }) {
            0 => self.formula(room),
            1..4 => self.formula(&each).under(self.dice.pick(&["always", "always", "never"]), None),
            4 => self.connected(&each, "=>").under("always", None),
            5 => self.leads_to(room),
            6 => self.property(&room.inner(2)).join("&", self.property(&room.inner(2))),
            7 => self.quantified(&each, "forall").under("always", None),
            8 => self.over_time(room, "forall"),
            _ => {
                let (sorts, inner) = self.binders(&each);
                let inner = Room { work: inner.work * self.points, ..inner };
                Formula::Quantified("forall", sorts, self.property(&inner).into())
            }
        }
    }

    pub fn formula(&mut self, room: &Room) -> Formula {
        if room.depth == 0 || room.work < 4 {
            return self.leaf(room);
        }
        match self.dice.below(27) {
            0 | 1 => self.leaf(room),
            2 | 3 => self.formula(&room.inner(1)).prefixed("!"),
            4 | 5 => self.formula(&room.inner(2)).prefixed(self.dice.pick(&["next", "previous", "becomes"])),
            6..11 => {
                let sign = self.dice.pick(&["&", "&", "|", "=>", "<=>"]);
                self.connected(room, sign)
            }
            11..15 => self.temporal(room),
            15 | 16 => self.until(room),
            17 => self.quantified(room, "forall"),
            18 | 19 => self.quantified(room, "exists"),
            20 | 21 => {
                let word = self.dice.pick(&["exists", "forall"]);
                self.over_time(room, word)
            }
            22 => self.moved(room),
            23 => self.equation(room),
            24 | 25 => Formula::Compare(self.amount(room), self.dice.pick(&COMPARISONS), self.number(room)),
            _ => self.named(room),
        }
    }

    fn connected(&mut self, room: &Room, sign: Name) -> Formula {
        self.formula(&room.inner(2)).join(sign, self.formula(&room.inner(2)))
    }

    fn leaf(&mut self, room: &Room) -> Formula {
        match self.dice.below(if room.scope.is_empty() { 5 } else { 16 }) {
            0..3 if !self.dice.one_in(30) => Formula::Atom(self.dice.pick(&["p", "q", "r"]), Vec::new()),
            0..3 => Formula::Constant(self.dice.one_in(2)),
            4 if self.dice.one_in(3) => self.comparison(room),
            3..12 => self.atom(room),
            _ => self.comparison(room),
        }
    }

    fn atom(&mut self, room: &Room) -> Formula {
        let (name, arity) = self.dice.pick(&[("u", 1), ("w", 2)]);
        if !self.form.has_records() {
            return Formula::Atom(name, (0..arity).map(|_| self.pattern(room)).collect());
        }
        let any_name = self.form == Form::FlagsCsv || !self.form.is_stepped() && self.dice.one_in(4);
        let names = self.dice.pick(&[&["x", "y"][..arity], &["x", "y"][arity - 1..arity]]);
        let field = |&field: &Name| match self.dice.one_in(5) {
            true => (field, self.dice.pick(&COMPARISONS[..5]), self.number(room)),
            false => (field, ":", self.pattern(room)),
        };
        Formula::Record(if any_name { "row" } else { name }, names.iter().map(field).collect())
    }

    fn pattern(&mut self, room: &Room) -> Expr {
        let variables = room.variables(&[Kind::Unsorted, Kind::Sorted, Kind::Number]);
        match self.dice.below(14) {
            0 | 1 => Expr::Wildcard,
            2 if self.form.is_stepped() => Expr::Compound("f", vec![self.pattern(room)]),
            3 if self.form.is_stepped() => Expr::Compound("g", vec![self.pattern(room), self.pattern(room)]),
            4 if self.dice.one_in(2) => self.number(room),
            6.. if !variables.is_empty() => self.dice.pick(&variables),
            _ => Expr::Constant(value(&mut self.dice, false)),
        }
    }

    fn comparison(&mut self, room: &Room) -> Formula {
        let sign = self.dice.pick(&COMPARISONS);
        let (unsorted, sorted) = (room.variables(&[Kind::Unsorted]), room.variables(&[Kind::Sorted, Kind::Number]));
        match self.dice.below(6) {
            0 if !unsorted.is_empty() => Formula::Compare(self.dice.pick(&unsorted), sign, self.dice.pick(&unsorted)),
            // An equation, negated or not, would widen the variable's range, which only `equation` tells the reference.
            1 if !unsorted.is_empty() => {
                Formula::Compare(self.dice.pick(&unsorted), self.dice.pick(&COMPARISONS[..4]), self.number(room))
            }
            2 if !sorted.is_empty() => Formula::In(self.dice.pick(&sorted), self.members()),
            3 | 4 => Formula::Compare(self.time(room), sign, self.time(room)),
            _ => Formula::Compare(self.number(room), sign, self.number(room)),
        }
    }

    /// Never a bare variable without a sort.
    fn number(&mut self, room: &Room) -> Expr {
        let sorted = room.variables(&[Kind::Sorted, Kind::Number]);
        let any = room.variables(&[Kind::Unsorted, Kind::Sorted, Kind::Number, Kind::Time]);
        let small = Expr::Constant(Value::whole(self.dice.below(4) as i64));
        match self.dice.below(8) {
            2 | 3 if !sorted.is_empty() => self.dice.pick(&sorted),
            4 | 5 if !any.is_empty() => {
                arithmetic(self.dice.pick(&any), self.dice.pick(&["+", "-", "*", "mod"]), small)
            }
            6 if !any.is_empty() => {
                let pair = arithmetic(self.dice.pick(&any), self.dice.pick(&["-", "+", "/"]), self.dice.pick(&any));
                Expr::Function(self.dice.pick(&["abs", "floor"]), vec![pair])
            }
            7 if !any.is_empty() => {
                let doubled = arithmetic(self.dice.pick(&any), "*", Expr::Constant(Value::whole(2)));
                Expr::Function(self.dice.pick(&["min", "max"]), vec![doubled, small])
            }
            _ => small,
        }
    }

    fn point(&mut self, room: &Room) -> Expr {
        let variables = room.variables(&[Kind::Time]);
        match variables.is_empty() || self.dice.one_in(4) {
            true => Expr::Point(self.dice.pick(&["now", "now", "first", "last"])),
            false => self.dice.pick(&variables),
        }
    }

    fn time(&mut self, room: &Room) -> Expr {
        let (point, length) = (self.point(room), Expr::Constant(Value::time(self.length())));
        match self.dice.below(9) {
            0..4 => point,
            4 | 5 => arithmetic(point, "+", length),
            6 => arithmetic(point, "-", length),
            7 => arithmetic(point, "-", self.point(room)),
            _ => length,
        }
    }

    /// Mostly a few steps; some lie between the steps, and some span more than a word of points.
    fn length(&mut self) -> i64 {
        let steps = self.dice.pick(&[0, 1, 1, 2, 2, 3, 5, 10, 63, 64, 65, 129]);
        steps * self.step + if self.dice.one_in(8) { self.step / 2 } else { 0 }
    }

    fn bounds(&mut self) -> (i64, Option<i64>) {
        let low = if self.dice.one_in(2) { self.length() } else { 0 };
        (low, (!self.dice.one_in(4)).then(|| low + self.length()))
    }

    pub fn window(&mut self) -> Option<Window> {
        if self.dice.below(4) == 0 {
            return None;
        }
        let (low, high) = self.bounds();
        let mut included = || high == Some(low) || !self.dice.one_in(3);
        Some(Window { low, low_included: included(), high, high_included: included() })
    }

    /// About how many points lie within a distance.
    fn reach(&self, distance: Option<i64>) -> usize {
        distance.map_or(self.points, |distance| self.points.min((distance / self.step + 1) as usize))
    }

    fn temporal(&mut self, room: &Room) -> Formula {
        let window = self.window();
        let inner = room.inner(self.reach(window.and_then(|window| window.high)));
        let word = self.dice.pick(&["eventually", "always", "once", "historically", "never"]);
        if inner.work == 0 { self.leaf(room) } else { self.formula(&inner).under(word, window) }
    }

    fn until(&mut self, room: &Room) -> Formula {
        let window = self.window();
        let inner = room.inner(2 * self.reach(window.and_then(|window| window.high)));
        if inner.work == 0 {
            return self.leaf(room);
        }
        let word = self.dice.pick(&["until", "since"]);
        Formula::Until(self.formula(&inner).into(), word, window, self.formula(&inner).into())
    }

    fn leads_to(&mut self, room: &Room) -> Formula {
        let ((e, f), g, h) = (self.bounds(), self.length(), self.length());
        let delay = self.dice.pick(&[Delay::Bare, Delay::Short(e, f), Delay::Full(e, f, g, h)]);
        let inner = room.inner(self.points * self.reach(f) * self.reach(Some(h)));
        if room.work < self.points {
            return self.leaf(room);
        }
        Formula::LeadsTo(self.formula(&inner).into(), delay, self.formula(&inner).into())
    }

    fn members(&mut self) -> Vec<Value> {
        (0..=self.dice.below(3)).map(|_| value(&mut self.dice, false)).collect()
    }

    fn binders(&mut self, room: &Room) -> (Vec<Sort>, Room) {
        let mut inner = room.inner(1);
        let sorts = (0..self.dice.pick(&[1, 1, 2])).map(|_| self.binder(&mut inner)).collect();
        (sorts, inner)
    }

    fn binder(&mut self, room: &mut Room) -> Sort {
        let (sort, kind, size) = match self.dice.below(10) {
            0..5 if room.work > self.values => (Sort::Unsorted, Kind::Unsorted, self.values),
            5 if room.work > self.points => (Sort::Time, Kind::Time, self.points),
            6 if room.work > self.values * self.points && !self.global => {
                let work = room.work / (self.values * self.points).max(1);
                let body = self.formula(&Room { depth: 1, work, scope: vec![Kind::Unsorted] });
                (Sort::Where(body), Kind::Unsorted, self.values)
            }
            7 | 8 => (Sort::Members(self.members()), Kind::Sorted, 3),
            _ => (Sort::Range(self.dice.pick(&[0, 1]), self.dice.pick(&[1, 2, 4])), Kind::Number, 4),
        };
        room.work /= size.max(1);
        room.scope.push(kind);
        sort
    }

    /// Often with an atom as a guard, as people write them.
    fn quantified(&mut self, room: &Room, word: Name) -> Formula {
        let (sorts, inner) = self.binders(room);
        let body = self.formula(&inner);
        let body = if self.dice.one_in(2) { guarded(word, self.atom(&inner), body) } else { body };
        Formula::Quantified(word, sorts, body.into())
    }

    /// A time variable, bounded by other times, with something true there, and perhaps a further one.
    fn over_time(&mut self, room: &Room, word: Name) -> Formula {
        let mut inner = room.inner(self.points);
        if inner.work == 0 {
            return self.leaf(room);
        }
        inner.scope.push(Kind::Time);
        let variable = Expr::Variable(room.scope.len());
        let mut guard = Formula::At(self.formula(&inner.inner(2)).into(), variable.clone());
        for _ in 0..self.dice.below(3) {
            let bound = Formula::Compare(variable.clone(), self.dice.pick(&COMPARISONS), self.time(room));
            guard = bound.join("&", guard);
        }
        let next = self.dice.pick(&["exists", "forall"]);
        let rest = match self.dice.below(4) {
            0 => self.formula(&inner),
            1 => self.moved(&inner),
            _ => self.over_time(&inner, next),
        };
        Formula::Quantified(word, vec![Sort::Time], guarded(word, guard, rest).into())
    }

    fn moved(&mut self, room: &Room) -> Formula {
        let (body, time) = (self.formula(&room.inner(2)).into(), self.time(room));
        if self.dice.one_in(3) { Formula::State(vec![time], body) } else { Formula::At(body, time) }
    }

    fn equation(&mut self, room: &Room) -> Formula {
        let mut inner = room.inner(self.values);
        if inner.work == 0 {
            return self.leaf(room);
        }
        // The new variable holds its position, but the amount cannot name it.
        inner.scope.push(Kind::Hidden);
        let amount = self.amount(&inner);
        let equation = Formula::Compare(Expr::Variable(room.scope.len()), "=", amount.clone());
        inner.scope[room.scope.len()] = Kind::Sorted;
        let word = self.dice.pick(&["exists", "forall"]);
        let body = guarded(word, equation, self.formula(&inner));
        Formula::Quantified(word, vec![Sort::Equated(amount)], body.into())
    }

    fn amount(&mut self, room: &Room) -> Expr {
        match self.dice.below(8) {
            0 => self.number(room),
            1 => Expr::If(self.formula(room).into(), self.number(room).into(), self.number(room).into()),
            _ => self.aggregate(room),
        }
    }

    fn aggregate(&mut self, room: &Room) -> Expr {
        let name = self.dice.pick(&["count", "count", "sum", "min", "max", "avg"]);
        let (sorts, inner) = self.binders(room);
        let (body, zero) = (self.formula(&inner), Expr::Constant(Value::whole(0)));
        let body = if self.dice.one_in(2) { self.atom(&inner).join("&", body) } else { body };
        if name == "count" {
            return Expr::Aggregate(name, zero.into(), sorts, body.into());
        }
        // The guard lets only numbers through.
        let of = Expr::Variable(inner.scope.len() - 1);
        Expr::Aggregate(name, of.clone().into(), sorts, body.join("&", Formula::Compare(of, ">=", zero)).into())
    }

    fn named(&mut self, room: &Room) -> Formula {
        match self.dice.below(4) {
            0 if !self.global => Formula::Property(self.property(&Room { scope: Vec::new(), ..room.inner(1) }).into()),
            1 => self.leads_to(room),
            _ => {
                // The parameters reuse the names of the caller's variables, in another order.
                let visible = (0..room.scope.len()).rev().filter(|&position| room.scope[position] != Kind::Hidden);
                let passed: Vec<usize> = visible.filter(|_| !self.dice.one_in(4)).collect();
                let scope = passed.iter().map(|&position| room.scope[position]).collect();
                let body = self.formula(&Room { scope, ..room.inner(1) });
                Formula::Defined(passed.into_iter().map(Expr::Variable).collect(), body.into())
            }
        }
    }

    /// A property over all traces.
    pub fn global_property(&mut self, room: &Room) -> Formula {
        if self.dice.one_in(4) {
            let share = Expr::Constant(Value::time(self.dice.pick(&[0, 25, 50, 100])));
            let rated = self.property(room);
            return Formula::Compare(Expr::Rate(rated.into()), self.dice.pick(&COMPARISONS), share);
        }
        self.global = true;
        let mut inner = room.inner(9);
        let count = self.dice.pick(&[1, 2]);
        inner.scope.extend(vec![Kind::Trace; count]);
        let mut sorts = vec![Sort::Trace; count];
        if self.dice.one_in(2) {
            sorts.push(self.binder(&mut inner));
        }
        let body = self.in_a_trace(&inner).join(self.dice.pick(&["=>", "&", "|", "<=>"]), self.in_a_trace(&inner));
        Formula::Quantified(self.dice.pick(&["forall", "forall", "exists"]), sorts, body.into())
    }

    fn in_a_trace(&mut self, room: &Room) -> Formula {
        let (trace, times) = (self.dice.pick(&room.variables(&[Kind::Trace])), room.variables(&[Kind::Time]));
        let body = self.formula(room).into();
        match times.first() {
            Some(time) => Formula::State(vec![trace, time.clone()], body),
            None => Formula::At(body, trace),
        }
    }
}

fn arithmetic(a: Expr, sign: Name, b: Expr) -> Expr {
    Expr::Arithmetic(a.into(), sign, b.into())
}

fn guarded(quantifier: Name, guard: Formula, body: Formula) -> Formula {
    guard.join(if quantifier == "exists" { "&" } else { "=>" }, body)
}
