//! A property, and its split into instances.

use super::{Binder, Formula, Kind, Partition};
use crate::syntax::{Fault, Span};

#[derive(Debug)]
pub(crate) struct Property {
    pub name: String,
    pub description: Option<String>,
    /// Of the name.
    pub span: Span,
    pub formula: Formula,
    pub parts: Vec<Part>,
    pub uses: Uses,
    /// Why it cannot be checked, for a property of a `.fm` file, where that leaves the others as they are.
    pub refusal: Option<Fault>,
}

/// What a property's text refers to, its definitions and the properties that it names included.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub mentions: Vec<(Span, Mention)>,
    /// Indexes of the spec's rated properties.
    pub rates: Vec<usize>,
    /// Whether it looks into traces other than through the rates of closed formulas.
    pub compares_traces: bool,
    pub has_intervals: bool,
    pub partitions: Vec<Partition>,
    /// How deep its formula is once everything is expanded.
    pub depth: usize,
}

/// Something that a trace is expected to have, or not to have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mention {
    /// The arity is `None` for an atom with named fields.
    Atom(String, Option<usize>),
    Field(String),
    /// A field of the records of a name, or of any; and whether it is matched with one plain value.
    FieldOf(Option<String>, String, bool),
    Constant(String),
    /// A text in quotes that an atom must have.
    Quoted(String),
    /// The name of a term that looks like the call of a function.
    Functor(String),
    /// A name that is not read as an atom, and what it is instead.
    Hides(String, &'static str),
    /// A length of time with a unit.
    Unit,
    /// A date that a time is compared with.
    Date,
}

/// A family of instances: one for each binding of `binders`, and for each time point if `at_every_point`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub binders: Vec<Binder>,
    pub at_every_point: bool,
    pub body: Formula,
}

impl Property {
    pub fn new(name: String, description: Option<String>, span: Span, formula: Formula, uses: Uses) -> Property {
        let mut parts = Vec::new();
        split(Part { binders: Vec::new(), at_every_point: false, body: formula.clone() }, &mut parts);
        Property { name, description, span, formula, parts, uses, refusal: None }
    }

    pub fn refused(name: String, span: Span, fault: Fault) -> Property {
        let refusal = Fault { message: format!("`{name}` cannot be checked: {}", fault.message), ..fault };
        Property {
            refusal: Some(refusal),
            ..Property::new(name, None, span, Formula::new(Kind::Bool(false), span), Uses::default())
        }
    }

    /// Whether it is checked on all traces put on one clock.
    pub fn is_aligned(&self) -> bool {
        self.uses.compares_traces && self.uses.has_intervals
    }

    /// Whether it is checked once over all traces.
    pub fn is_global(&self) -> bool {
        self.uses.compares_traces || !self.uses.rates.is_empty()
    }
}

fn split(mut part: Part, parts: &mut Vec<Part>) {
    match &*part.body.kind.clone() {
        Kind::Forall(binders, body) => {
            part.binders.extend(binders.iter().cloned());
            split(Part { body: body.clone(), ..part }, parts);
        }
        Kind::And(sides) if !part.at_every_point => {
            sides.iter().for_each(|side| split(Part { body: side.clone(), ..part.clone() }, parts));
        }
        Kind::Throughout(None, body) if !part.at_every_point => {
            split(Part { at_every_point: true, body: body.clone(), ..part }, parts);
        }
        _ => parts.push(part),
    }
}

impl Part {
    /// The condition without which an instance is idle, and what it then asks for.
    pub fn as_implication(&self) -> Option<(&Formula, &Formula)> {
        if let Kind::Implies(condition, consequence) = &*self.body.kind { Some((condition, consequence)) } else { None }
    }
}
