//! Writes formulas as a `.ttl` file.

use crate::formula::{Delay, Expr, Formula, Sort, Window};
use crate::value::{Value, joined};

/// A file with the formula as its property `Main`.
pub fn spec(formula: &Formula) -> String {
    let mut printer = Printer::default();
    let main = printer.formula(formula, 0);
    format!("{}property Main: {main}\n", printer.statements.concat())
}

/// `scope` is everywhere the number of variables in scope.
#[derive(Default)]
struct Printer {
    statements: Vec<String>,
}

impl Printer {
    fn formula(&mut self, formula: &Formula, scope: usize) -> String {
        let mut sub = |formula: &Formula| self.formula(formula, scope);
        let text = match formula {
            Formula::Constant(truth) => return truth.to_string(),
            Formula::Atom(name, arguments) => return format!("{name}{}", self.arguments(arguments, scope)),
            Formula::Record(name, fields) => {
                let fields = fields.iter().map(|(field, sign, to)| format!("{field} {sign} {}", self.expr(to, scope)));
                return format!("{name}({})", joined(fields, ", "));
            }
            Formula::Defined(arguments, body) => return self.definition(arguments, body, scope),
            Formula::Property(body) => {
                let body = self.formula(body, 0);
                return self.declare("property", &format!(": {body}"));
            }
            Formula::Compare(a, sign, b) => format!("{} {sign} {}", self.expr(a, scope), self.expr(b, scope)),
            Formula::In(item, list) => format!("{} in [{}]", self.expr(item, scope), joined(list, ", ")),
            Formula::Prefix(word, body) => format!("{word} {}", sub(body)),
            Formula::Connective(a, sign, b) => format!("{} {sign} {}", sub(a), sub(b)),
            Formula::Temporal(word, span, body) => format!("{word}{} {}", window(span), sub(body)),
            Formula::Until(a, word, span, b) => format!("{} {word}{} {}", sub(a), window(span), sub(b)),
            Formula::LeadsTo(a, timing, b) => format!("{} ->>{} {}", sub(a), delay(timing), sub(b)),
            Formula::Quantified(word, sorts, body) => {
                format!("{word} {}. {}", self.binders(sorts, scope), self.formula(body, scope + sorts.len()))
            }
            Formula::At(body, place) => format!("{} @ {}", sub(body), self.expr(place, scope)),
            Formula::State(place, body) => {
                format!("state{} |= {}", self.arguments(place, scope), self.formula(body, scope))
            }
        };
        format!("({text})")
    }

    fn expr(&mut self, expr: &Expr, scope: usize) -> String {
        match expr {
            Expr::Constant(value) => value.to_string(),
            Expr::Variable(position) => variable(*position),
            Expr::Wildcard => "_".into(),
            Expr::Point(word) => word.to_string(),
            Expr::Compound(name, parts) | Expr::Function(name, parts) => {
                format!("{name}{}", self.arguments(parts, scope))
            }
            Expr::Arithmetic(a, sign, b) => format!("({} {sign} {})", self.expr(a, scope), self.expr(b, scope)),
            Expr::Aggregate(name, of, sorts, body) => {
                let inner = scope + sorts.len();
                let of = if *name == "count" { String::new() } else { format!("{} for ", self.expr(of, inner)) };
                format!("{name}({of}{} where {})", self.binders(sorts, scope), self.formula(body, inner))
            }
            Expr::If(test, a, b) => {
                format!("if({}, {}, {})", self.formula(test, scope), self.expr(a, scope), self.expr(b, scope))
            }
            Expr::Rate(body) => format!("rate({})", self.formula(body, scope)),
        }
    }

    fn arguments(&mut self, arguments: &[Expr], scope: usize) -> String {
        bracketed(joined(arguments.iter().map(|argument| self.expr(argument, scope)), ", "))
    }

    fn definition(&mut self, arguments: &[Expr], body: &Formula, scope: usize) -> String {
        let parameters = bracketed(joined((0..arguments.len()).map(variable), ", "));
        let body = self.formula(body, arguments.len());
        self.declare("define", &format!("{parameters} = {body}")) + &self.arguments(arguments, scope)
    }

    fn binders(&mut self, sorts: &[Sort], scope: usize) -> String {
        joined(sorts.iter().zip(scope..).map(|(sort, position)| variable(position) + &self.sort(sort)), ", ")
    }

    fn sort(&mut self, sort: &Sort) -> String {
        let name = match sort {
            Sort::Unsorted | Sort::Equated(_) => return String::new(),
            Sort::Members(members) => self.declare("sort", &format!(" = {{{}}}", joined(members, ", "))),
            Sort::Range(low, high) => format!("{low}..{high} "),
            Sort::Where(body) => {
                let body = self.formula(body, 1);
                self.declare("sort", &format!(" = {} where {body}", variable(0)))
            }
            Sort::Time => "time".into(),
            Sort::Trace => "trace".into(),
        };
        format!(": {name}")
    }

    /// Adds a statement under a new name, and returns the name.
    fn declare(&mut self, word: &str, rest: &str) -> String {
        let name = format!("{word}{}", self.statements.len());
        self.statements.push(format!("{word} {name}{rest}\n"));
        name
    }
}

fn variable(position: usize) -> String {
    format!("V{position}")
}

fn bracketed(list: String) -> String {
    if list.is_empty() { list } else { format!("({list})") }
}

fn bound(high: Option<i64>) -> String {
    high.map_or("*".into(), |high| Value::time(high).to_string())
}

fn window(window: &Option<Window>) -> String {
    let Some(window) = window else { return String::new() };
    let open = if window.low_included { '[' } else { '(' };
    let close = if window.high_included { ']' } else { ')' };
    format!("{open}{},{}{close}", Value::time(window.low), bound(window.high))
}

fn delay(delay: &Delay) -> String {
    match *delay {
        Delay::Bare => String::new(),
        Delay::Short(e, f) => format!("[{},{}]", Value::time(e), bound(f)),
        Delay::Full(e, f, g, h) => format!("[{}]", joined([Some(e), f, Some(g), Some(h)].map(bound), ",")),
    }
}
