//! Warnings about names that the properties use and the traces lack, or the other way round.

use super::likeness::{is_misspelling, look_alike};
use super::vocabulary::{Content, FieldOf, Vocabulary, absence_hint};
use crate::error::{Allowed, Code, nearest};
use crate::spec::Mention;
use crate::syntax::{Fault, PREFIXES, Span};
use crate::trace::Trace;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// How many names and fields are remembered beside those that properties mention, to offer as near ones.
const MOST_OTHERS: usize = 2000;

/// The mentions of the properties that are being checked.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    /// Each with the warnings that all its properties silence.
    all: BTreeMap<(Span, Mention), Allowed>,
    names: HashSet<String>,
    constants: BTreeSet<String>,
    fields_of: BTreeSet<FieldOf>,
}

impl Mentions {
    pub fn extend(&mut self, mentions: &[(Span, Mention)], allowed: Allowed) {
        for (span, mention) in mentions {
            match mention {
                Mention::Atom(name, _) | Mention::Field(name) | Mention::Hides(name, _) => {
                    self.names.insert(name.clone());
                }
                Mention::FieldOf(name, field, _) => {
                    self.fields_of.insert((name.clone(), field.clone()));
                }
                Mention::Constant(name) | Mention::Quoted(name) | Mention::Functor(name) => {
                    self.constants.insert(name.clone());
                }
                Mention::Operand(_)
                | Mention::Call(..)
                | Mention::Unit
                | Mention::Date
                | Mention::LikeDefinition(..) => {}
            }
            let known = self.all.entry((*span, mention.clone())).or_insert(allowed);
            *known = known.and(allowed);
        }
    }

    /// The fields of a log that can affect a verdict, or the warning about a name that hides one.
    pub fn fields(&self) -> HashSet<String> {
        let fields = self.all.keys().filter_map(|(_, mention)| match mention {
            Mention::Field(name) | Mention::Atom(name, Some(0)) => Some(name.clone()),
            Mention::Atom(..)
            | Mention::FieldOf(..)
            | Mention::Constant(_)
            | Mention::Quoted(_)
            | Mention::Functor(_)
            | Mention::Operand(_)
            | Mention::Call(..)
            | Mention::Hides(..)
            | Mention::Unit
            | Mention::Date
            | Mention::LikeDefinition(..) => None,
        });
        fields.collect()
    }

    pub fn vocabulary(&self, trace: &Trace) -> Vocabulary {
        Vocabulary::of(trace, &self.constants, &self.fields_of)
    }

    /// Joins two vocabularies. Of the names that no property mentions, it keeps the first in the alphabet, so that the
    /// result does not depend on the order of the traces.
    pub fn merge(&self, all: &mut Vocabulary, more: Vocabulary) {
        all.join(more);
        if all.atoms.len() + all.fields.len() > MOST_OTHERS {
            let mut others = 0;
            all.atoms.retain(|(name, _)| self.keeps(name, &mut others));
            others = 0;
            all.fields.retain(|name| self.keeps(name, &mut others));
        }
    }

    /// Whether a name stays in the vocabulary. `others` counts the names so far that no property mentions.
    fn keeps(&self, name: &str, others: &mut usize) -> bool {
        if self.names.contains(name) {
            return true;
        }
        *others += 1;
        *others <= MOST_OTHERS
    }

    /// One warning for each mention that the traces do not bear out, at its first place.
    pub fn warnings(&self, seen: &Vocabulary, declared: &HashSet<String>) -> Vec<Fault> {
        let mut warned = BTreeSet::new();
        let mut warnings: Vec<Fault> = Vec::new();
        for ((span, mention), allowed) in &self.all {
            if !warned.contains(mention)
                && let Some(warning) =
                    seen.warning(*span, mention, declared).filter(|warning| !allowed.has(warning.code))
            {
                warned.insert(mention);
                // That a name is a field, or like a definition, says more than that the traces lack it.
                let says_more = matches!(mention, Mention::Operand(_) | Mention::LikeDefinition(..));
                warnings.retain(|known| !says_more || known.span != *span);
                warnings.push(warning);
            }
        }
        warnings
    }

    /// For a check without traces: the atoms that look like operators.
    pub fn operator_warnings(&self, declared: &HashSet<String>) -> Vec<Fault> {
        let warning = |((span, mention), allowed): (&(Span, Mention), &Allowed)| {
            let Mention::Atom(name, Some(arity)) = mention else { return None };
            operator_warning(*span, name, *arity)
                .filter(|warning| !allowed.has(warning.code) && !declared.contains(name))
        };
        self.all.iter().filter_map(warning).collect()
    }
}

impl Vocabulary {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.atoms.iter().map(|(name, _)| name.as_str())
    }

    fn warning(&self, span: Span, mention: &Mention, declared: &HashSet<String>) -> Option<Fault> {
        match mention {
            Mention::Atom(name, _)
            | Mention::Field(name)
            | Mention::FieldOf(_, name, _)
            | Mention::Constant(name)
            | Mention::Quoted(name)
            | Mention::Operand(name)
            | Mention::LikeDefinition(name, _)
                if declared.contains(name) =>
            {
                None
            }
            Mention::Atom(name, arity) => self.atom_warning(span, name, *arity),
            Mention::Field(name) => (!self.fields.contains(name)).then(|| {
                let fault = Fault::new(Code::UnknownField, span, format!("no trace has the field `{name}`"));
                match name.rmatch_indices('.').map(|(dot, _)| &name[..dot]).find(|outer| self.fields.contains(*outer)) {
                    Some(outer) => {
                        let outer = crate::term::quoted_if_needed(outer);
                        fault.hint(format!(
                            "if `{outer}` holds JSON inside a text, say `read (json: {outer})`; {}",
                            absence_hint(name)
                        ))
                    }
                    None => fault.hint(absence_hint(name)).offer(nearest(name, self.fields.iter().map(String::as_str))),
                }
            }),
            Mention::FieldOf(name, field, is_plain) => {
                self.field_warning(span, &(name.clone(), field.clone()), *is_plain)
            }
            Mention::Call(..) => None,
            Mention::LikeDefinition(name, near) => {
                let is_known = self.names().any(|known| known == name) || self.fields.contains(name);
                (!is_known).then(|| Fault::new(Code::UnknownAtom, span, format!("no trace has `{name}`")).offer(Some(near)))
            }
            Mention::Operand(name) => self.fields.contains(name).then(|| {
                let field = crate::term::quoted_if_needed(name);
                Fault::new(Code::UnknownValue, span, format!("`{name}` is a text here, and not the field of that name"))
                    .hint(format!("bind the field, as in `exists X. row({field}: X) & ...`, and write `X` here; for the text, quote it"))
            }),
            Mention::Quoted(text) => self.respelling(text).map(|near| {
                Fault::new(Code::UnknownValue, span, format!("no trace has the value {text:?}"))
                    .hint(format!("did you mean {near:?}? Or {}", absence_hint(text)))
            }),
            // On one clock, traces go by names such as `trace1`.
            Mention::Constant(name)
                if name.strip_prefix("trace").is_some_and(|number| number.parse::<u32>().is_ok()) =>
            {
                None
            }
            Mention::Constant(name) => (!self.constants.contains(name)).then(|| {
                let place = if self.has_logs { " in a field that the properties read" } else { "" };
                Fault::new(Code::UnknownValue, span, format!("no trace has the value `{name}`{place}"))
                    .hint(format!("if it is a variable, bind it; {}", absence_hint(name)))
                    .offer(self.respelling(name).map(crate::term::quoted_if_needed).as_deref())
            }),
            Mention::Hides(name, what) => {
                (self.names().any(|known| known == name) || self.has_logs && *what != Mention::WITH_PARAMETERS && self.is_flag(name)).then(|| {
                    Fault::new(Code::HiddenName, span, format!("`{name}` is {what} here, which hides the trace's own `{name}`"))
                        .hint(format!("quote it, '{name}', to mean the trace's"))
                })
            }
            Mention::Functor(name) => (!self.constants.contains(name)).then(|| {
                let fault = Fault::new(Code::UnknownFunction,
                    span,
                    format!("as an argument, `{name}(...)` is a term, and no trace has one of that name"),
                );
                fault.hint(format!("to work it out, write `{name}(...) + 0`, or bind it first: `N = {name}(...)`"))
            }),
            Mention::Date => (!self.dated).then(|| {
                Fault::new(Code::NoDates, span, "this date counts seconds since 1970, but no trace has dates")
                    .hint("say how the log writes its times, with `dates`")
            }),
            Mention::Unit => (!self.dated && !self.in_seconds).then(|| {
                Fault::new(Code::NoDates, span, "this length is in seconds, but no trace has dates")
                    .hint("write a plain number, in the unit of the trace's stamps")
            }),
        }
    }

    /// If the traces lack this value: one of theirs that differs only in case or punctuation, or else by a letter or two.
    fn respelling(&self, text: &str) -> Option<&str> {
        if self.constants.contains(text) {
            return None;
        }
        let known = || self.constants.iter().map(String::as_str);
        known().find(|known| look_alike(known, text)).or_else(|| known().find(|known| is_misspelling(text, known)))
    }

    /// Warns if the records of a name lack a field, or hold lists or objects in it. A name or a field that occurs
    /// nowhere has a warning of its own.
    fn field_warning(&self, span: Span, field_of: &FieldOf, is_plain: bool) -> Option<Fault> {
        let (name, field) = field_of;
        let holds = |content| self.contents.contains(&(field_of.clone(), content));
        let (code, message, hint) =
            match [Content::Plain, Content::List, Content::Object].into_iter().find(|&content| holds(content)) {
                Some(Content::List) if is_plain => (
                    Code::WrongKind,
                    format!("`{field}` holds lists, and no list equals one value"),
                    format!("bind the list and look into it: `exists L. row({field}: L) & value in L`"),
                ),
                Some(Content::Object) if is_plain => (
                    Code::WrongKind,
                    format!("`{field}` holds objects, and no object equals one value"),
                    format!("name a field inside it, as `{field}.name`"),
                ),
                None if self.fields.contains(field) => {
                    let name = name.as_ref().filter(|name| self.atoms.contains(&((*name).clone(), None)))?;
                    let absent = absence_hint(field);
                    (
                        Code::UnknownField,
                        format!("no `{name}` record has the field `{field}`"),
                        format!("`tracecheck show` lists the fields of each name; {absent}"),
                    )
                }
                _ => return None,
            };
        Some(Fault::new(code, span, message).hint(hint))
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
        if let Some(warning) = arity.and_then(|arity| operator_warning(span, name, arity)) {
            return Some(warning);
        }
        let describe = |arity: Option<usize>| match arity {
            None => "named fields".to_owned(),
            Some(1) => "1 argument".to_owned(),
            Some(count) => format!("{count} arguments"),
        };
        if let Some(&other) = shapes.first() {
            let fault = Fault::new(Code::UnknownAtom, span, format!("no trace has `{name}` with {}", describe(arity)));
            return Some(fault.hint(format!("the traces have `{name}` with {}", describe(other))));
        }
        let fault = Fault::new(Code::UnknownAtom, span, format!("no trace has `{name}`"));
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
        let mut known: Vec<&str> = self.names().collect();
        if bare {
            known.extend(self.fields.iter().map(String::as_str));
        }
        let is_prefix = |start: &str| start.ends_with(['.', ':', '/']) || !start.contains(char::is_alphanumeric);
        let ends_alike = || self.names().find(|known| known.strip_suffix(name).is_some_and(is_prefix));
        if let Some(near) = nearest(name, known).or_else(ends_alike) {
            return Some(fault.offer(Some(near)));
        }
        if let Some(field) = self.fields.iter().find(|field| may_name_records(field)).filter(|_| self.atoms.is_empty())
        {
            let field = crate::term::quoted_if_needed(field);
            return Some(
                fault.hint(format!("the records have no type; if that is `{field}`, say `read (type: {field})`")),
            );
        }
        let has_only_records = self.has_logs && self.atoms.iter().all(|(_, arity)| arity.is_none());
        (has_only_records && arity.is_some_and(|arity| arity > 0)).then(|| {
            fault.hint(format!("a log's records have named fields, as in `{name}(id: _)`; the built-in tests are `contains`, `matches` and `in`"))
        })
    }
}

/// For an atom that is likely meant as an operator, as other languages write it.
fn operator_warning(span: Span, name: &str, arity: usize) -> Option<Fault> {
    let meant = match (name.to_lowercase().as_str(), arity) {
        ("not" | "neg", 1) => "!p".into(),
        ("and", 2..) => "p & q".into(),
        ("or", 2..) => "p | q".into(),
        ("implies", 2) => "p => q".into(),
        ("iff", 2) => "p <=> q".into(),
        ("xor", 2) => "!(p <=> q)".into(),
        (word @ ("until" | "since"), 2) => format!("p {word} q"),
        ("globally", 1) => "always p".into(),
        ("finally" | "sometime" | "sometimes", 1) => "eventually p".into(),
        ("prev" | "yesterday", 1) => "previous p".into(),
        (word, 1) => {
            let is_slip =
                |operator: &&str| word == *operator || operator.len() > 5 && strsim::osa_distance(word, operator) == 1;
            format!("{} p", PREFIXES.iter().copied().find(is_slip).filter(|operator| *operator != name)?)
        }
        _ => return None,
    };
    let fault = Fault::new(Code::UnknownAtom, span, format!("`{name}(...)` is an atom, and no operator"));
    Some(fault.hint(format!("write `{meant}`; for an atom that may be missing, say `absent {name}`")))
}

/// As `record_type` or `ActionName` may.
fn may_name_records(field: &str) -> bool {
    let field = field.to_lowercase();
    let is_naming = |word: &str| word.starts_with("event") || word.starts_with("action") || word == "kind";
    field.ends_with("type") || field.split(|c: char| !c.is_alphanumeric()).any(is_naming)
}
