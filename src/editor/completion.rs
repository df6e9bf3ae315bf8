//! What can be typed at the cursor: the sample's names, fields and values, the declared names, and the language's words.

use super::built_ins::{self, Help};
use super::contents::{Contents, Slot};
use super::cursor::{Call, Cursor, Place};
use super::highlight::{Kind, kind_of};
use super::program::View;
use crate::error::Code;
use crate::spec::{BUILT_IN_SORTS, READ_OPTIONS};
use crate::syntax::{Token, is_special, looks_like_variable};
use crate::term::{RECORD, Term, quoted_if_needed};
use indexmap::IndexMap;
use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Completion {
    pub label: String,
    pub kind: Kind,
    pub detail: String,
    /// As it must be written to mean that.
    pub text: String,
}

type Slots = IndexMap<Slot, Contents>;

/// The word to replace, and the choices, the likeliest first. It waits until the sample has been read.
pub(crate) fn completions(view: &View, offset: usize) -> (Range<usize>, Vec<Completion>) {
    let cursor = Cursor::at(view.text(), offset);
    let sample =
        matches!(cursor.place, Place::Formula(_) | Place::FieldOf(_)).then(|| view.program.sample().ok()).flatten();
    let nothing = Contents::default();
    let atoms = sample.iter().flatten().next().map_or(&nothing, |sample| &sample.contents);
    let offers = Offers { declared: declarations(view), variables: &cursor.variables, atoms };
    let mut found = match &cursor.place {
        Place::Nothing => Vec::new(),
        Place::Statement => built_ins::STATEMENTS.iter().map(built_in).collect(),
        Place::Sort => offers.declared(&[Kind::Sort]).chain(words(BUILT_IN_SORTS, Kind::Sort)).collect(),
        Place::Property => offers.declared(&[Kind::Property]).collect(),
        Place::Warning => Code::WARNINGS.iter().map(|code| plain(code.name(), Kind::Value, "")).collect(),
        Place::FieldOf(name) => fields(atoms.compounds.get(name), "").collect(),
        Place::Formula(calls) => offers.in_formula(calls),
    };
    let has_operator = view.text()[cursor.word.end..].trim_start_matches(' ').starts_with([':', '<', '>', '=', '!']);
    for field in found.iter_mut().filter(|own| has_operator && own.kind == Kind::Field) {
        field.text.truncate(field.text.trim_end_matches(": ").len());
    }
    (cursor.word, found)
}

struct Offers<'a> {
    /// Each with its description.
    declared: IndexMap<(&'a str, bool), (Kind, &'a str)>,
    variables: &'a [String],
    atoms: &'a Contents,
}

/// By the name, and whether it is that of a sort.
fn declarations(view: &View) -> IndexMap<(&str, bool), (Kind, &str)> {
    let heads = view.analysis().entries().filter_map(|entry| {
        let (kind, name) = (kind_of(entry.word()?)?, entry.tokens.get(1)?.1.name()?);
        let description = if let Some((_, Token::Quoted(text), _)) = entry.tokens.get(2) { text } else { "" };
        Some(((name, kind == Kind::Sort), (kind, description)))
    });
    heads.collect()
}

impl Offers<'_> {
    fn declared<'o>(&'o self, kinds: &'o [Kind]) -> impl Iterator<Item = Completion> + 'o {
        let chosen = self.declared.iter().filter(|(_, (kind, _))| kinds.contains(kind));
        chosen.map(|((name, _), (kind, description))| Completion {
            text: quoted_if_needed(name).into(),
            ..plain(name, *kind, description)
        })
    }

    fn in_formula(&self, calls: &[Call]) -> Vec<Completion> {
        if let [Call { name, slot, .. }] = calls
            && name == "read"
        {
            return match slot {
                Slot::Field(_) => fields(self.atoms.compounds.get(RECORD), "").collect(),
                Slot::Argument(_) => words(READ_OPTIONS, Kind::Field).map(|own| followed_by(own, ": ")).collect(),
            };
        }
        let variables = self.variables.iter().map(|name| plain(name, Kind::Variable, ""));
        let Some((slots, call)) = self.innermost_term(calls) else {
            let declared = self.declared(&[Kind::Definition, Kind::Constant, Kind::Property]);
            let operators = built_ins::OPERATORS.iter().map(built_in);
            return self.compounds(self.atoms).chain(variables).chain(declared).chain(operators).collect();
        };
        let Some(contents) = slots.get(&call.slot) else {
            return if call.is_at_start { fields(Some(slots), ": ").collect() } else { variables.collect() };
        };
        let values = contents.values.iter().map(|value| match value {
            Term::Text(text) => self.of_trace(text, Kind::Value, String::new()),
            other => plain(&other.to_string(), Kind::Value, ""),
        });
        values.chain(self.compounds(contents)).chain(variables).chain(self.declared(&[Kind::Constant])).collect()
    }

    /// What the sample has in the innermost of the calls, if that is an atom or a term in one.
    fn innermost_term<'c>(&self, calls: &'c [Call]) -> Option<(&Slots, &'c Call)> {
        calls.iter().fold(None, |outer: Option<(&Slots, &Call)>, call| {
            let inside = outer.and_then(|(slots, outer)| slots.get(&outer.slot)?.compounds.get(&call.name));
            Some((inside.or(self.atoms.compounds.get(&call.name))?, call))
        })
    }

    fn compounds<'o>(&'o self, contents: &'o Contents) -> impl Iterator<Item = Completion> + 'o {
        contents.compounds.iter().filter(|(name, _)| *name != RECORD).map(|(name, slots)| {
            let slot = |slot: &Slot| if let Slot::Field(field) = slot { format!("{field}: …") } else { "…".into() };
            let slots = slots.keys().take(8).map(slot).reduce(|all, next| all + ", " + &next);
            self.of_trace(name, Kind::Atom, slots.map_or(String::new(), |slots| format!("{name}({slots})")))
        })
    }

    /// It is quoted wherever it could be taken for anything else.
    fn of_trace(&self, name: &str, kind: Kind, detail: String) -> Completion {
        let is_taken = is_special(name)
            && (kind == Kind::Atom || looks_like_variable(name) || ["now", "first", "last"].contains(&name))
            || self.declared.contains_key(&(name, false))
            || self.variables.iter().any(|own| own == name);
        let text = match quoted_if_needed(name) {
            text if is_taken && text == name => format!("\"{name}\""),
            text => text.into(),
        };
        Completion { label: name.into(), kind, detail, text }
    }
}

fn fields<'s>(slots: Option<&'s Slots>, suffix: &'s str) -> impl Iterator<Item = Completion> + 's {
    slots.into_iter().flatten().filter_map(move |(slot, contents)| {
        let Slot::Field(name) = slot else { return None };
        let mut parts = name.split('.');
        let is_plain = |part: &str| quoted_if_needed(part) == part;
        let is_path =
            parts.next().is_some_and(is_plain) && parts.all(|part| is_plain(part) || part.parse::<u32>().is_ok());
        let text = if is_path { name.clone() } else { quoted_if_needed(name).into() };
        Some(followed_by(Completion { text, ..plain(name, Kind::Field, &contents.examples()) }, suffix))
    })
}

fn plain(name: &str, kind: Kind, detail: &str) -> Completion {
    Completion { label: name.into(), kind, detail: detail.into(), text: name.into() }
}

fn followed_by(completion: Completion, suffix: &str) -> Completion {
    Completion { text: completion.text.clone() + suffix, ..completion }
}

fn words(all: &'static [&'static str], kind: Kind) -> impl Iterator<Item = Completion> {
    all.iter().map(move |word| plain(word, kind, ""))
}

fn built_in((word, form, _): &Help) -> Completion {
    plain(word, Kind::Keyword, form)
}
