//! The files of the LEADSTO simulator and the TTL Checker, translated to the syntax tree of `.ttl` files.
//! From there on they are checked and run like any other.

mod arithmetic;
mod build;
mod closed;
mod entry;
mod model;
mod properties;
mod quantifiers;
mod rules;
mod scope;
mod sorts;
mod states;
pub(crate) mod term;
pub(crate) mod token;
mod totals;

pub(crate) use model::rounded;

use crate::syntax::ast::Statement;
use crate::syntax::{Fault, Span};
use crate::term::Term;

/// Metadata and drawing hints.
const IGNORED: &[&str] = &["content", "specification", "display", "display_number_range"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Model,
    Properties,
}

/// One of a family of runs.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub label: Term,
    /// The constants that make it this one.
    pub settings: Vec<(String, String)>,
}

#[derive(Debug, Default)]
pub(crate) struct Translation {
    pub statements: Vec<Statement>,
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
    pub constants: Vec<String>,
    pub runs: Vec<Run>,
}

impl Language {
    pub fn of_file(name: &str) -> Option<Language> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "lt" => Some(Language::Model),
            "fm" => Some(Language::Properties),
            _ => None,
        }
    }

    /// `settings` give constants of a model other values.
    pub fn translate(self, file: u32, text: &str, settings: &[(String, String)]) -> Translation {
        let mut out = Translation::default();
        let clauses: Vec<_> = term::clauses(file, text)
            .filter_map(|clause| clause.map_err(|fault| out.faults.push(fault)).ok())
            .collect();
        match self {
            _ if !out.faults.is_empty() => {}
            Language::Model => model::translate(&clauses, settings, Span::new(file, 0, 0), &mut out),
            Language::Properties => properties::translate(&clauses, &mut out),
        }
        out
    }
}

/// A value as Prolog writes it.
pub(crate) fn prolog_text(term: &Term) -> String {
    let parts = || term.parts().iter().map(prolog_text).collect::<Vec<_>>();
    match term {
        Term::Text(name) => prolog_name(name),
        Term::List(_) => format!("[{}]", parts().join(", ")),
        Term::Compound(name, args) if name == "|" && args.len() == 2 => format!("({})", parts().join("| ")),
        Term::Compound(name, _) => format!("{}({})", prolog_name(name), parts().join(", ")),
        plain => plain.to_string(),
    }
}

pub(crate) fn prolog_name(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return name.into();
    }
    format!("'{}'", name.replace('\\', "\\\\").replace('\'', "''").replace('\n', "\\n").replace('\r', "\\r"))
}
