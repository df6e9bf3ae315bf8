//! Warnings about names that the properties use and the traces lack, or the other way round.

use crate::error::nearest;
use crate::spec::Mention;
use crate::syntax::{Fault, Span};
use crate::term::Value;
use crate::trace::{Shape, Trace};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeSet, HashSet};

/// How many names and fields are remembered beside those that properties mention, to offer as near ones.
const MOST_OTHERS: usize = 2000;

/// The names that some traces have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vocabulary {
    /// With their arity, which is `None` for records.
    atoms: BTreeSet<(String, Option<usize>)>,
    fields: BTreeSet<String>,
    /// Only those that properties mention.
    constants: BTreeSet<String>,
    dated: bool,
    has_logs: bool,
}

/// The mentions of the properties that are being checked.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    all: BTreeSet<(Span, Mention)>,
    names: HashSet<String>,
    constants: BTreeSet<String>,
}

impl Mentions {
    pub fn extend(&mut self, mentions: &[(Span, Mention)]) {
        for (span, mention) in mentions {
            match mention {
                Mention::Atom(name, _) | Mention::Field(name) | Mention::Hides(name, _) => {
                    self.names.extend([name.clone()])
                }
                Mention::Constant(name) | Mention::Functor(name) => self.constants.extend([name.clone()]),
                Mention::Unit => {}
            }
            self.all.insert((*span, mention.clone()));
        }
    }

    /// The fields of a log that can affect a verdict, or the warning about a name that hides one.
    pub fn fields(&self) -> HashSet<String> {
        let fields = self.all.iter().filter_map(|(_, mention)| match mention {
            Mention::Field(name) | Mention::Atom(name, Some(0)) => Some(name.clone()),
            _ => None,
        });
        fields.collect()
    }

    pub fn vocabulary(&self, trace: &Trace) -> Vocabulary {
        let mut found =
            Vocabulary { dated: trace.date(0).is_some(), has_logs: trace.log.is_some(), ..Vocabulary::default() };
        for table in &trace.tables {
            match &table.shape {
                Shape::Atoms { name } => {
                    found.atoms.extend([(trace.terms.term(*name).plain(), Some(table.columns.len()))])
                }
                Shape::Records { fields, .. } => {
                    found.fields.extend(fields.iter().cloned());
                    let names =
                        table.shape.naming_columns().flat_map(|names| table.columns[names].distinct(trace.terms.len()));
                    found.atoms.extend(names.map(|name: Value| (trace.terms.term(name).plain(), None)));
                }
            }
        }
        found.fields.extend(trace.log.iter().flat_map(|log| log.skipped_fields.iter().cloned()));
        found.constants = self.constants.iter().filter(|name| trace.terms.find_text(name).is_some()).cloned().collect();
        found
    }

    /// Keeps the first names in the alphabet, so that the result does not depend on the order of the traces.
    pub fn merge(&self, all: &mut Vocabulary, more: Vocabulary) {
        all.atoms.extend(more.atoms);
        all.fields.extend(more.fields);
        all.constants.extend(more.constants);
        (all.dated, all.has_logs) = (all.dated | more.dated, all.has_logs | more.has_logs);
        let keeper = || {
            let mut others = 0..;
            move |name: &String| self.names.contains(name) || others.next() < Some(MOST_OTHERS)
        };
        if all.atoms.len() + all.fields.len() > MOST_OTHERS {
            let mut keep = keeper();
            all.atoms.retain(|(name, _)| keep(name));
            all.fields.retain(keeper());
        }
    }

    /// One warning for each slip, at its first place.
    pub fn warnings(&self, seen: &Vocabulary, declared: &HashSet<String>) -> Vec<Fault> {
        let mut warned = BTreeSet::new();
        let first = self.all.iter().filter(|(_, mention)| warned.insert(mention));
        first.filter_map(|(span, mention)| seen.warning(*span, mention, declared)).collect()
    }
}

impl Vocabulary {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.atoms.iter().map(|(name, _)| name.as_str())
    }

    fn warning(&self, span: Span, mention: &Mention, declared: &HashSet<String>) -> Option<Fault> {
        let expected =
            |name: &str| format!("if it is meant to be absent, say `absent {}`", crate::term::quoted_if_needed(name));
        match mention {
            Mention::Atom(name, _) | Mention::Field(name) | Mention::Constant(name) if declared.contains(name) => None,
            Mention::Atom(name, arity) => self.atom_warning(span, name, *arity),
            Mention::Field(name) => (!self.fields.contains(name)).then(|| {
                let near = nearest(name, self.fields.iter().map(String::as_str));
                Fault::new(span, format!("no trace has the field `{name}`")).hint(expected(name)).offer(near)
            }),
            // On one clock, traces go by names such as `trace1`.
            Mention::Constant(name)
                if name.strip_prefix("trace").is_some_and(|number| number.parse::<u32>().is_ok()) =>
            {
                None
            }
            Mention::Constant(name) => (!self.constants.contains(name)).then(|| {
                let place = if self.has_logs { " in a field that the properties read" } else { "" };
                Fault::new(span, format!("no trace has the value `{name}`{place}"))
                    .hint(format!("if it is a variable, bind it; {}", expected(name)))
            }),
            Mention::Hides(name, what) => {
                (self.names().any(|known| known == name) || self.has_logs && self.is_flag(name)).then(|| {
                    Fault::new(span, format!("`{name}` is {what} here, which hides the trace's own `{name}`"))
                        .hint(format!("quote it, '{name}', to mean the trace's"))
                })
            }
            Mention::Functor(name) => (!self.constants.contains(name)).then(|| {
                let fault = Fault::new(
                    span,
                    format!("as an argument, `{name}(...)` is a term, and no trace has one of that name"),
                );
                fault.hint(format!("to work it out, write `{name}(...) + 0`, or bind it first: `N = {name}(...)`"))
            }),
            Mention::Unit => (!self.dated).then(|| {
                Fault::new(span, "this length is in seconds, but no trace has dates")
                    .hint("write a plain number, in the unit of the trace's stamps")
            }),
        }
    }

    /// Whether a field of this name may make an atom: only records without a type have such atoms.
    fn is_flag(&self, name: &str) -> bool {
        self.fields.contains(name) && self.atoms.iter().all(|(_, arity)| arity.is_some())
    }

    fn atom_warning(&self, span: Span, name: &str, arity: Option<usize>) -> Option<Fault> {
        let shapes: Vec<Option<usize>> =
            self.atoms.iter().filter(|(known, _)| known == name).map(|(_, arity)| *arity).collect();
        let bare = arity == Some(0);
        if shapes.contains(&arity) || bare && (shapes.contains(&None) || self.is_flag(name)) {
            return None;
        }
        let describe = |arity: Option<usize>| match arity {
            None => "named fields".to_owned(),
            Some(1) => "1 argument".to_owned(),
            Some(count) => format!("{count} arguments"),
        };
        if let Some(&other) = shapes.first() {
            let fault = Fault::new(span, format!("no trace has `{name}` with {}", describe(arity)));
            return Some(fault.hint(format!("the traces have `{name}` with {}", describe(other))));
        }
        let fault = Fault::new(span, format!("no trace has `{name}`"));
        if bare && self.fields.contains(name) {
            return Some(
                fault.hint(format!("it is a field of records that have a type, so write `row({name}: true)`")),
            );
        }
        if self.has_logs && self.atoms.is_empty() && !bare {
            return Some(
                fault.hint("the records have no type; name the field that holds it with --type, or write `row(...)`"),
            );
        }
        let flags = self.fields.iter().map(String::as_str).filter(|_| bare);
        nearest(name, self.names().chain(flags)).map(|near| fault.offer(Some(near)))
    }
}
