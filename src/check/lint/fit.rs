//! Whether the values of a trace are of the kinds that a property needs.

use super::demands::{Demand, Need};
use super::sites::Site;
use super::vocabulary::{Fit, Misfit, absence_hint};
use crate::error::{nearest, shortened};
use crate::eval::Probe;
use crate::term::{Function, RECORD, Term, Terms, Value, View};
use crate::trace::Trace;
use regex::Regex;
use wildmatch::WildMatch;

/// The most characters of a value that a message shows.
const LONGEST_SAMPLE: usize = 40;
/// Among so many objects, the field that may be meant is looked for.
const MOST_OBJECTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ValueKind {
    Truth,
    Number,
    Text,
    List,
    Compound,
}

impl ValueKind {
    fn of(value: Value, terms: &Terms) -> ValueKind {
        match terms.view(value) {
            View::Bool(_) => ValueKind::Truth,
            View::Number(_) => ValueKind::Number,
            View::Text(_) | View::Missing => ValueKind::Text,
            View::List(_) => ValueKind::List,
            View::Compound(..) => ValueKind::Compound,
        }
    }

    /// As a site knows it.
    fn at(self, site: &Site) -> ValueKind {
        if site.is_positional && self == ValueKind::Compound { ValueKind::Text } else { self }
    }

    fn plural(self) -> &'static str {
        ["truth values", "numbers", "texts", "lists", "objects"][self as usize]
    }

    fn singular(self) -> &'static str {
        ["a truth value", "a number", "a text", "a list", "an object"][self as usize]
    }
}

/// The first value of some sites.
struct Sample<'d> {
    site: &'d Site,
    kind: ValueKind,
    term: Term,
}

impl Sample<'_> {
    /// `` `alive` holds numbers, such as 1 ``
    fn description(&self) -> String {
        let text = shortened(&self.term.to_string(), LONGEST_SAMPLE);
        format!("{} holds {}, such as `{text}`", self.site.label, self.kind.plural())
    }

    fn misfit(&self, needed: ValueKind) -> Fit {
        let hint = match (self.kind, needed) {
            (ValueKind::Truth, _) => "test it against `true` or `false`",
            (ValueKind::Number, ValueKind::Truth) => "test it against a number, such as 1 for true and 0 for false",
            (ValueKind::Text, ValueKind::List) => "for a part of a text, write `contains(TEXT, PART)`",
            (ValueKind::List, _) => "bind the list, as `L`, and look into it: `exists X. X in L & ...`",
            (ValueKind::Compound, _) => "match the object's fields, as in `row(name: X)`",
            (ValueKind::Number | ValueKind::Text, _) => "`tracecheck show` lists some values of each field",
        };
        Fit::No(Misfit::new(format!("{}, and this needs {}", self.description(), needed.singular()), hint))
    }
}

/// `Err` has the first value, if none passes the test.
fn search<'d>(
    sites: &'d [Site],
    probe: &mut Probe<'_>,
    mut test: impl FnMut(Value, &Terms, &Site) -> bool,
) -> Result<(), Option<Sample<'d>>> {
    let mut first = None;
    for site in sites {
        let passes = |value: Value, terms: &Terms| {
            first.get_or_insert_with(|| Sample { site, kind: ValueKind::of(value, terms), term: terms.term(value) });
            test(value, terms, site)
        };
        if site.any_value(probe, passes) {
            return Ok(());
        }
    }
    Err(first)
}

impl Demand {
    pub(super) fn fit(&self, probe: &mut Probe<'_>) -> Fit {
        // A text of a log that is used as a number, or looks like a list, has a warning of its own when it is met.
        let is_log = probe.trace().log.is_some();
        match &self.need {
            Need::Like(constants) => self.like(constants, probe),
            Need::Number => self.of_kind(ValueKind::Number, probe, |value, terms, _| {
                terms.as_number(value).is_some() || is_log && terms.as_text(value).is_some()
            }),
            Need::List => self.of_kind(ValueKind::List, probe, |value, terms, _| {
                matches!(terms.view(value), View::List(_)) || is_log && terms.looks_like_list(value)
            }),
            Need::Length => self.length(probe),
            Need::Part(part) => self.part(part, probe),
            Need::Matched(regex) => self.matched(regex, probe),
            Need::Starred(text) => self.starred(text, probe),
            Need::Compound(name) => self.compound(name, probe),
            Need::Field(name, field) => self.field(name, field, probe),
            Need::OwnSpelling(numbers) => self.own_spelling(numbers, probe),
            Need::Shared(others) => self.shared(others, probe),
        }
    }

    fn of_kind(&self, kind: ValueKind, probe: &mut Probe<'_>, test: impl FnMut(Value, &Terms, &Site) -> bool) -> Fit {
        match search(&self.sites, probe, test) {
            Ok(()) => Fit::Yes,
            Err(sample) => sample.map_or(Fit::Unknown, |sample| sample.misfit(kind)),
        }
    }

    fn like(&self, constants: &[Term], probe: &mut Probe<'_>) -> Fit {
        let terms = probe.terms();
        let spellings: Vec<Value> = constants.iter().flat_map(|constant| terms.spellings(constant)).collect();
        let mut kinds: Vec<ValueKind> = spellings.into_iter().map(|value| ValueKind::of(value, terms)).collect();
        kinds.dedup();
        self.of_kind(kinds[0], probe, |value, terms, site| {
            let own = ValueKind::of(value, terms).at(site);
            let is_numeral = |kind: &ValueKind| *kind == ValueKind::Number && terms.as_number(value).is_some();
            kinds.iter().any(|kind| kind.at(site) == own || is_numeral(kind))
        })
    }

    /// `Err` has what `near` first finds in a text, if no text is `exact`.
    fn texts(
        &self,
        probe: &mut Probe<'_>,
        exact: impl Fn(&str) -> bool,
        near: impl Fn(&str) -> Option<&str>,
    ) -> Result<(), Option<String>> {
        let mut found = None;
        let is_exact = |value: Value, terms: &Terms, _: &Site| {
            let Some(text) = terms.as_text(value) else { return false };
            if found.is_none() {
                found = near(text).map(|near| near.chars().take(LONGEST_SAMPLE).collect());
            }
            exact(text)
        };
        search(&self.sites, probe, is_exact).map_err(|_| found)
    }

    fn length(&self, probe: &mut Probe<'_>) -> Fit {
        let has_length = |value: Value, terms: &Terms, _: &Site| match terms.view(value) {
            View::Text(text) => !(terms.looks_like_list(value) && text.ends_with([']', ')', '}'])),
            View::List(_) | View::Number(_) => true,
            View::Missing | View::Bool(_) | View::Compound(..) => false,
        };
        match search(&self.sites, probe, has_length) {
            Ok(()) => Fit::Yes,
            Err(Some(sample)) if sample.kind == ValueKind::Text => Fit::No(Misfit::new(
                format!("{}, so `length` counts their characters", sample.description()),
                "to have them read as lists, give the `read` statement the option `json: FIELD`",
            )),
            Err(sample) => sample.map_or(Fit::Unknown, |sample| sample.misfit(ValueKind::List)),
        }
    }

    fn part(&self, part: &str, probe: &mut Probe<'_>) -> Fit {
        let Ok(any_case) = Regex::new(&format!("(?i){}", regex::escape(part))) else { return Fit::Unknown };
        match self.texts(probe, |text| text.contains(part), |text| Some(any_case.find(text)?.as_str())) {
            Ok(()) => Fit::Yes,
            Err(None) => Fit::Unknown,
            Err(Some(near)) => Fit::No(Misfit::new(
                format!("no text in {} has {part:?}, and one has {near:?}", self.sites[0].label),
                format!("for any case, write `contains(lower(TEXT), {:?})`", part.to_lowercase()),
            )),
        }
    }

    fn matched(&self, regex: &str, probe: &mut Probe<'_>) -> Fit {
        let (Ok(exact), Ok(any_case)) = (Regex::new(regex), Regex::new(&format!("(?i){regex}"))) else {
            return Fit::Unknown;
        };
        match self.texts(probe, |text| exact.is_match(text), |text| Some(any_case.find(text)?.as_str())) {
            Ok(()) => Fit::Yes,
            Err(None) => Fit::Unknown,
            Err(Some(near)) => Fit::No(Misfit::new(
                format!("no text in {} matches `{regex}`, and one has {near:?}", self.sites[0].label),
                "for any case, start the regular expression with `(?i)`",
            )),
        }
    }

    fn starred(&self, starred: &str, probe: &mut Probe<'_>) -> Fit {
        let glob = WildMatch::new(starred);
        match self.texts(probe, |text| text == starred, |text| glob.matches(text).then_some(text)) {
            Ok(()) => Fit::Yes,
            Err(None) => Fit::Unknown,
            Err(Some(near)) => Fit::No(Misfit::new(
                format!("a `*` stands only for itself, so {starred:?} does not match {near:?}"),
                "bind the text, as `T`, and test it with `contains(T, PART)` or `matches(T, REGEX)`",
            )),
        }
    }

    fn compound(&self, name: &str, probe: &mut Probe<'_>) -> Fit {
        let is_log = probe.trace().log.is_some();
        let may_match = |value: Value, terms: &Terms, _: &Site| match terms.as_compound(value) {
            Some((own, _)) => !is_log || name == RECORD || terms.as_text(own) != Some(RECORD),
            None => !is_log && terms.as_text(value).is_some(),
        };
        match search(&self.sites, probe, may_match) {
            Ok(()) => Fit::Yes,
            Err(None) => Fit::Unknown,
            Err(Some(sample)) if sample.kind == ValueKind::Compound => Fit::No(Misfit::new(
                format!("{}, and none is called `{name}`", sample.description()),
                format!("the objects of a log have no name, so write `row(...)` in the place of `{name}(...)`"),
            )),
            Err(Some(sample)) => sample.misfit(ValueKind::Compound),
        }
    }

    fn field(&self, name: &str, field: &str, probe: &mut Probe<'_>) -> Fit {
        let mut objects = Vec::new();
        let has_field = |value: Value, terms: &Terms, _: &Site| {
            let is_named = terms.as_compound(value).is_some_and(|(own, _)| terms.as_text(own) == Some(name));
            objects.extend((is_named && objects.len() < MOST_OBJECTS).then(|| terms.term(value)));
            is_named && terms.member(value, field).is_some()
        };
        let sample = match search(&self.sites, probe, has_field) {
            Ok(()) => return Fit::Yes,
            Err(Some(sample)) if !objects.is_empty() => sample,
            Err(_) => return Fit::Unknown,
        };
        let mut known = Vec::new();
        objects.iter().for_each(|object| add_paths(object, "", &mut known));
        let ends_alike = || known.iter().map(String::as_str).find(|path| path.ends_with(&format!(".{field}")));
        let hint = match nearest(field, known.iter().map(String::as_str)).or_else(ends_alike) {
            Some(near) => format!("did you mean `{near}`?"),
            None => absence_hint(field),
        };
        Fit::No(Misfit::new(format!("no object in {} has the field `{field}`", sample.site.label), hint))
    }

    fn own_spelling(&self, numbers: &[Term], probe: &mut Probe<'_>) -> Fit {
        if !probe.terms().has_numerals() {
            return Fit::Unknown;
        }
        let mut found = None;
        let is_numeral = |value: Value, terms: &Terms, site: &Site| {
            let numeral = terms.as_text(value).zip(terms.as_number(value));
            let numeral = numeral.filter(|(_, number)| numbers.is_empty() || numbers.contains(&Term::Number(*number)));
            found = numeral.map(|(text, number)| {
                let message =
                    format!("{} holds {text:?}, which the member {number} of this sort may not match", site.label);
                Misfit::new(
                    message,
                    format!("list the members as the log spells them, as {text:?}; or leave out the sort, and compare"),
                )
            });
            found.is_some()
        };
        _ = search(&self.sites, probe, is_numeral);
        found.map_or(Fit::Unknown, Fit::No)
    }

    fn shared(&self, others: &[Site], probe: &mut Probe<'_>) -> Fit {
        let has_terms = self.sites.iter().chain(others).any(|site| site.is_positional);
        let kind = |value: Value, terms: &Terms| match ValueKind::of(value, terms) {
            _ if terms.as_number(value).is_some() => ValueKind::Number,
            ValueKind::Compound if has_terms => ValueKind::Text,
            kind @ (ValueKind::Truth | ValueKind::Number | ValueKind::Text | ValueKind::List | ValueKind::Compound) => {
                kind
            }
        };
        // The other side is searched once for each kind that this side has, which is nearly always one.
        let mut tried = Vec::new();
        let mut samples = None;
        loop {
            let mut next = None;
            let own = search(&self.sites, probe, |value, terms, _| {
                next = Some(kind(value, terms)).filter(|kind| !tried.contains(kind));
                next.is_some()
            });
            let Some(wanted) = next else {
                let (Err(Some(own)), Some(other)) = (own, samples) else { return Fit::Unknown };
                return disjoint(&own, &other);
            };
            match search(others, probe, |value, terms, _| kind(value, terms) == wanted) {
                Ok(()) => return Fit::Yes,
                Err(None) => return Fit::Unknown,
                Err(sample) => samples = sample,
            }
            tried.push(wanted);
        }
    }
}

fn disjoint(own: &Sample<'_>, other: &Sample<'_>) -> Fit {
    let message = format!("{}, while {}, so they never match", own.description(), other.description());
    Fit::No(Misfit::new(message, "`tracecheck show` lists some values of each field"))
}

/// The dotted names of an object's fields.
fn add_paths(object: &Term, prefix: &str, paths: &mut Vec<String>) {
    for (field, value) in object.parts().iter().filter_map(Term::as_field) {
        paths.push(format!("{prefix}{field}"));
        add_paths(value, &format!("{prefix}{field}."), paths);
    }
}

/// Whether the trace has terms like a call that the property compares.
pub(super) fn call_fit(name: &str, arity: usize, trace: &Trace) -> Fit {
    if trace.terms.has_compound(name, arity) {
        return Fit::Yes;
    }
    let hint = match nearest(name, Function::names().chain(["length", "lower", "capture"])).filter(|near| *near != name)
    {
        Some(near) => format!("did you mean `{near}`?"),
        None => {
            format!("docs/language.md lists the functions; for a term that is meant to be absent, say `absent {name}`")
        }
    };
    Fit::No(Misfit::new(format!("`{name}(...)` is no function, and no trace has such a term"), hint))
}
