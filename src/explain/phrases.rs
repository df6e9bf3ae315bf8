//! Formulas, atoms and times as they read in a sentence.

use super::Explainer;
use crate::eval::{Given, Probe};
use crate::spec::{Arguments, Atom, Formula, Kind, Moment, Pattern, Source};
use crate::term::{Number, RECORD, Term, quoted_if_needed};
use crate::time::Window;
use crate::trace::Trace;

/// The most characters of a formula or atom that a sentence quotes.
const LONGEST_QUOTE: usize = 240;

/// As the trace writes it.
pub(crate) fn time_text(trace: &Trace, point: u64) -> String {
    trace.date(point).unwrap_or_else(|| trace.clock.stamp(point).to_string())
}

pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `3 steps`, or `90 s` in a dated log.
pub(super) fn length_text(trace: &Trace, length: Number) -> String {
    let steps = length.over(trace.clock.step()).unwrap_or(length);
    match trace.date(0) {
        Some(_) => {
            match length.over(Number::from(86_400u64)).filter(|days| *days == days.floor() && *days > Number::ONE) {
                Some(days) => format!("{days} days"),
                None => format!("{length} s"),
            }
        }
        None if trace.clock.step() != Number::ONE => length.to_string(),
        None if steps == Number::ONE => "1 step".into(),
        None => format!("{steps} steps"),
    }
}

fn pattern_text(pattern: &Pattern) -> String {
    match pattern {
        Pattern::Any | Pattern::Var(_) | Pattern::Test(..) => "_".into(),
        Pattern::Const(term) => term.to_string(),
        Pattern::List(items) => format!("[{}]", items.iter().map(pattern_text).collect::<Vec<_>>().join(", ")),
        Pattern::Compound(name, args) => call_text(name, args),
    }
}

fn call_text(name: &str, args: &Arguments) -> String {
    let field = |(field, pattern): &(String, Pattern)| match pattern {
        Pattern::Test(comparison, limit) => format!("{} {} {limit}", quoted_if_needed(field), comparison.symbol()),
        pattern => format!("{}: {}", quoted_if_needed(field), pattern_text(pattern)),
    };
    let args: Vec<String> = match args {
        Arguments::Positional(args) => args.iter().map(pattern_text).collect(),
        Arguments::Named(fields) => fields.iter().map(field).collect(),
    };
    if args.is_empty() {
        quoted_if_needed(name).into()
    } else {
        format!("{}({})", quoted_if_needed(name), args.join(", "))
    }
}

pub(super) fn atom_text(atom: &Atom) -> String {
    format!("{}{}", if atom.truth { "" } else { "~" }, pattern_label(atom))
}

/// With `_` for each variable, and no sign of its truth value.
pub(super) fn pattern_label(atom: &Atom) -> String {
    call_text(atom.name.as_deref().unwrap_or(RECORD), &atom.args)
}

/// The one term that the atom matches, if it has no variable or wildcard.
pub(super) fn ground(atom: &Atom) -> Option<Term> {
    fn call(name: &str, args: &Arguments) -> Option<Term> {
        let args: Vec<Term> = match args {
            Arguments::Positional(args) => args.iter().map(term).collect::<Option<_>>()?,
            Arguments::Named(fields) => {
                fields.iter().map(|(field, value)| Some(Term::field(field, term(value)?))).collect::<Option<_>>()?
            }
        };
        Some(if args.is_empty() { Term::text(name) } else { Term::Compound(name.into(), args) })
    }
    fn term(pattern: &Pattern) -> Option<Term> {
        match pattern {
            Pattern::Const(term) => Some(term.clone()),
            Pattern::List(items) => items.iter().map(term).collect::<Option<_>>().map(Term::List),
            Pattern::Compound(name, args) => call(name, args),
            _ => None,
        }
    }
    call(atom.name.as_deref().unwrap_or(RECORD), &atom.args)
}

/// The effect of `->>[e,f,g,h]` and its `h`. The window is not written around the effect, so the two have one text.
fn lasting(formula: &Formula) -> Option<(&Formula, Number)> {
    match &*formula.kind {
        Kind::Throughout(Some(window), body) if body.span == formula.span => Some((body, window.high?.offset)),
        _ => None,
    }
}

/// Whether it is the same at every point, as in classic TTL, where each atom has a time of its own.
pub(super) fn is_timeless(formula: &Formula) -> bool {
    match &*formula.kind {
        Kind::At(moment, _) if *moment != Moment::Now => true,
        Kind::In(..) | Kind::Sometime(Window::EVERYWHERE, _) => true,
        Kind::Relation(_, a, b) => !a.reads_now() && !b.reads_now(),
        Kind::Order(_, a, b) => ![a, b].contains(&&Moment::Now),
        Kind::Atom(_) | Kind::Sometime(..) | Kind::Throughout(..) | Kind::Until(..) | Kind::With(_, Source::Now, _) => {
            false
        }
        _ => formula.children().into_iter().all(is_timeless),
    }
}

impl Explainer<'_, '_> {
    /// ` at 7`, or nothing where the point plays no part.
    pub(super) fn when(&self, formula: &Formula, point: u64) -> String {
        if is_timeless(formula) { String::new() } else { format!(" at {}", self.time(point)) }
    }

    pub(super) fn time(&self, point: u64) -> String {
        time_text(self.probe.trace(), point)
    }

    /// The formula in backquotes, with the values of its variables put in, and in the story's words too if it is an atom.
    pub(super) fn quote(&mut self, formula: &Formula) -> String {
        if let Some((body, length)) = lasting(formula) {
            let (quoted, trace) = (self.quote(body), self.probe.trace());
            let is_momentary = length <= trace.clock.step();
            return if is_momentary { quoted } else { format!("{quoted}, lasting {},", length_text(trace, length)) };
        }
        let Kind::Atom(atom) = &*formula.kind else {
            return format!("`{}`", shortened(&self.source_with_values(formula)));
        };
        let atom = Probe::filled(atom, &self.given);
        let story =
            ground(&atom).and_then(|term| self.narrator.tell(&term, atom.truth)).filter(|story| !story.is_empty());
        let text = shortened(&atom_text(&atom));
        story.map_or_else(|| format!("`{text}`"), |story| format!("“{story}” (`{text}`)"))
    }

    /// A name is replaced only inside the text that its quantifier reaches over, not in a definition that is called there.
    fn source_with_values(&self, formula: &Formula) -> String {
        let (text, span, mut out) = (self.spec.sources.text(formula.span), formula.span, String::new());
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut rest, mut quote) = (text.as_str(), None);
        while let Some(first) = rest.chars().next() {
            let (word, after) = rest.split_at(if is_word(first) {
                rest.find(|c| !is_word(c)).unwrap_or(rest.len())
            } else {
                first.len_utf8()
            });
            quote = if matches!(first, '"' | '\'') && quote.is_none_or(|open| open == first) {
                quote.xor(Some(first))
            } else {
                quote
            };
            let in_scope = self.scopes.iter().rfind(|(name, _, scope)| {
                name == word && scope.file == span.file && scope.start <= span.start && span.end <= scope.end
            });
            let value = in_scope
                .filter(|_| quote.is_none() && !after.starts_with([':', '(']))
                .and_then(|(_, var, _)| self.given.iter().rfind(|(known, _)| known == var));
            out += &value.map_or_else(|| word.into(), |(_, given)| self.given_text(given));
            rest = after;
        }
        out
    }

    pub(super) fn given_text(&self, given: &Given) -> String {
        match given {
            Given::Term(term) => term.to_string(),
            Given::Point(point) => self.time(*point),
        }
    }
}
