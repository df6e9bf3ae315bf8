//! A property's plan as an indented tree, for `tracecheck check --plan`.

use super::notation::{Notation, window_text};
use super::property::{PartPlan, Query};
use super::types::{Call, Filter, Generator, Lookup, Source, Until};
use crate::logic::Trend;
use crate::spec::{Landmark, Property};
use std::collections::HashSet;

/// A line of the tree.
#[derive(Clone, Copy)]
enum Step<'q> {
    Filter(&'q Filter),
    Generator(&'q Generator),
    Source(&'q Source),
}

/// The text of a step, and the steps under it.
type Description<'q> = (String, Vec<Step<'q>>);

struct Printer<'p> {
    notation: Notation<'p>,
    lines: Vec<String>,
    /// Plans share their parts, so a full tree could be exponentially longer than the formula.
    printed: HashSet<*const ()>,
}

impl Query {
    /// `property` is the one that was compiled.
    pub fn describe(&self, property: &Property) -> Vec<String> {
        let mut printer = Printer { notation: Notation::new(property), lines: Vec::new(), printed: HashSet::new() };
        for part in &self.parts {
            printer.part(part);
        }
        printer.lines
    }
}

impl Printer<'_> {
    fn part(&mut self, part: &PartPlan) {
        let mut heading = String::from("instances");
        if !part.vars.is_empty() {
            heading += &format!(" for each {}", self.notation.vars(&part.vars));
        }
        heading += &match part.focus {
            Some(focus) => format!(", with {} as the current point", self.notation.var(focus)),
            None if part.at_every_point => ", at every point".into(),
            None => ", at the first point".into(),
        };
        if part.horizon.is_some() {
            heading += ", in chunks if that pays";
        }
        self.lines.push(heading);
        if let Some(any) = &part.any_doubtful {
            self.section("none is violated or pending, unless", Step::Filter(any));
        }
        match &part.violated {
            Some(violated) => {
                self.section("violated or pending", Step::Generator(&part.doubtful));
                self.section("of those, violated", Step::Filter(violated));
            }
            None => self.section("violated", Step::Generator(&part.doubtful)),
        }
        for awaited in &part.awaited {
            self.section("pending, and once for the values that may yet come", Step::Generator(awaited));
        }
        self.section("not vacuous", Step::Filter(&part.witness));
    }

    fn section(&mut self, title: &str, step: Step<'_>) {
        self.lines.push(format!("  {title}:"));
        self.step(step, 2);
    }

    fn step(&mut self, step: Step<'_>, depth: usize) {
        let (address, (text, children)) = match step {
            Step::Generator(Generator::Filter(filter)) => return self.step(Step::Filter(filter), depth),
            Step::Filter(filter) => (std::ptr::from_ref(filter).cast(), self.filter(filter)),
            Step::Generator(generator) => (std::ptr::from_ref(generator).cast(), self.generator(generator)),
            Step::Source(source) => (std::ptr::from_ref(source).cast(), self.source(source)),
        };
        let indent = "  ".repeat(depth);
        if !self.printed.insert(address) && !children.is_empty() {
            self.lines.push(format!("{indent}{text} (as above)"));
            return;
        }
        self.lines.push(format!("{indent}{text}"));
        for child in children {
            self.step(child, depth + 1);
        }
    }

    fn filter<'q>(&mut self, filter: &'q Filter) -> Description<'q> {
        let notation = &mut self.notation;
        let leaf = |text: String| (text, Vec::new());
        let over = |text: String, body: &'q Filter| (text, vec![Step::Filter(body)]);
        match filter {
            Filter::Bool(truth) => leaf(truth.to_string()),
            Filter::Atom(lookup) => leaf(format!("look up {}", notation.atom(lookup))),
            Filter::Relation(relation, a, b, trend) => {
                let method = match trend {
                    Trend::Flat => "",
                    Trend::Rising | Trend::Falling => ", by bisection",
                    Trend::Unknown => ", point by point",
                };
                leaf(format!("{}{method}", notation.relation(*relation, a, b)))
            }
            Filter::Order(comparison, a, b) => {
                leaf(format!("{} {} {}", notation.moment(*a), comparison.symbol(), notation.moment(*b)))
            }
            Filter::Member(var, sort) => {
                leaf(format!("{} is in {}", notation.var(*var), notation.universe(&sort.universe)))
            }
            Filter::Overrun(window) => leaf(format!("the trace ends within {}", window_text(*window))),
            Filter::Landmark(Landmark::IntervalStart(_)) => leaf("an interval starts".into()),
            Filter::Landmark(Landmark::WholeStamp) => leaf("the stamp is whole".into()),
            Filter::Not(body) => over("not".into(), body),
            Filter::And(parts) => ("and".into(), parts.iter().map(|part| Step::Filter(part)).collect()),
            Filter::Or(parts) => ("or".into(), parts.iter().map(|part| Step::Filter(part)).collect()),
            Filter::Reach(span, body) => over(format!("within {}", window_text(span.window)), body),
            Filter::AtomInWindow(span, lookup, _) => {
                leaf(format!("look up {} within {}", notation.atom(lookup), window_text(span.window)))
            }
            Filter::Until(until, goal) => describe_until(until, Step::Filter(goal)),
            Filter::At(moment, body) => over(format!("at {}", notation.moment(*moment)), body),
            Filter::In(trace, body) => over(format!("in the trace {}", notation.expr(trace)), body),
            Filter::Across(trace, body) => over(format!("at this point of the trace {}", notation.expr(trace)), body),
            Filter::Any(generator) => ("any".into(), vec![Step::Generator(generator)]),
            Filter::Call(call) => self.call(call),
            Filter::Memoised(_, body) => self.filter(body),
        }
    }

    fn generator<'q>(&mut self, generator: &'q Generator) -> Description<'q> {
        let notation = &mut self.notation;
        let leaf = |text: String| (text, Vec::new());
        let over = |text: String, body: &'q Generator| (text, vec![Step::Generator(body)]);
        match generator {
            Generator::Filter(filter) => self.filter(filter),
            Generator::Join(steps) => ("join".into(), steps.iter().map(|step| Step::Generator(step)).collect()),
            Generator::Call(call) => self.call(call),
            Generator::Atom(lookup, _) => leaf(self.scan(lookup)),
            Generator::Match { value, pattern, items } => {
                let each = if *items { "each item of " } else { "" };
                leaf(format!("match {} with {each}{}", notation.pattern(&pattern.pattern), notation.expr(value)))
            }
            Generator::Member(var, sort) => {
                leaf(format!("{} from {}", notation.var(*var), notation.universe(&sort.universe)))
            }
            Generator::ActiveDomain(var, _) => leaf(format!("{} from every value of the trace", notation.var(*var))),
            Generator::Respell(var, _) => leaf(format!("{} in each spelling that the log has", notation.var(*var))),
            Generator::Or(branches) => {
                ("union".into(), branches.iter().map(|branch| Step::Generator(branch)).collect())
            }
            Generator::With(var, source, body) => {
                (format!("compute {}", notation.var(*var)), vec![Step::Source(source), Step::Generator(body)])
            }
            Generator::Distinct(vars, body) => over(format!("distinct {}", notation.vars(vars)), body),
            Generator::Kept(_, _, body) => self.generator(body),
            Generator::Reach(span, body) => over(format!("within {}", window_text(span.window)), body),
            Generator::Until(until, goal) => describe_until(until, Step::Generator(goal)),
            Generator::At(moment, body) => over(format!("at {}", notation.moment(*moment)), body),
            Generator::In(trace, body) => over(format!("in the trace {}", notation.expr(trace)), body),
            Generator::Across(trace, body) => {
                over(format!("at this point of the trace {}", notation.expr(trace)), body)
            }
            Generator::Walk(var, span, body) => {
                over(format!("{} from each point within {}, where", notation.var(*var), window_text(span.window)), body)
            }
        }
    }

    fn call<'q>(&mut self, call: &'q Call) -> Description<'q> {
        let args: Vec<String> = call.args.iter().map(|arg| self.notation.expr(arg)).collect();
        let text = format!("({}) in recursive relation {}", args.join(", "), call.relation);
        let Some(rules) = &call.rules else { return (text, Vec::new()) };
        let method = if rules.strata.is_some() { "point by point" } else { "for all points at once" };
        let steps = rules.rules.iter().map(|rule| Step::Generator(&rule.all)).collect();
        (format!("{text}, derived {method}"), steps)
    }

    fn scan(&mut self, lookup: &Lookup) -> String {
        let mut text = format!("{} from {}", self.notation.vars(&lookup.free), self.notation.atom(lookup));
        if !lookup.keys.is_empty() {
            text += &format!(", indexed by {}", self.notation.vars(&lookup.keys));
        }
        let limited: Vec<String> = lookup.limits.iter().map(|limits| self.notation.var(limits.var)).collect();
        if !limited.is_empty() {
            text += &format!(", in a range of {}", limited.join(" or "));
        }
        text
    }

    fn source<'q>(&mut self, source: &'q Source) -> Description<'q> {
        match source {
            Source::Rate(_) => ("a rate".into(), Vec::new()),
            Source::Aggregate { op, value, body, over_points, .. } => {
                let mut text = format!("{op:?}").to_lowercase();
                if let Some(value) = value {
                    text += &format!(" of {}", self.notation.var(*value));
                }
                text += if *over_points { " over the points of" } else { " over" };
                (text, vec![Step::Generator(body)])
            }
        }
    }
}

fn describe_until<'q>(until: &'q Until, goal: Step<'q>) -> Description<'q> {
    let window = until.window.window;
    let operator = if window.is_future() { "until" } else { "since" };
    (format!("the first {operator} the second, within {}", window_text(window)), vec![Step::Filter(&until.hold), goal])
}
