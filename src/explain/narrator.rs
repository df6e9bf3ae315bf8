//! Tells terms by the spec's templates.

use crate::eval::Matcher;
use crate::spec::{Expr, Pattern, Piece, Template};
use crate::term::{Term, Terms, Value, signed};
use crate::trace::{Table, Trace};

/// Templates can call one another in a circle, so the telling of one term may use only so many.
const MOST_TEMPLATE_USES: usize = 400;
const NOT: &str = "not";

pub(crate) struct Narrator<'s> {
    templates: &'s [Template],
    terms: Terms,
    matchers: Vec<Matcher>,
    uses_left: usize,
}

/// One sentence of a story.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct StoryLine {
    /// When its fact begins, as the trace writes times.
    pub time: String,
    /// The sentence.
    pub text: String,
}

impl<'s> Narrator<'s> {
    pub fn new(templates: &'s [Template]) -> Narrator<'s> {
        let mut terms = Terms::default();
        let matchers =
            templates.iter().map(|template| Matcher::new(&template.pattern, &mut Vec::new(), &mut terms)).collect();
        Narrator { templates, terms, matchers, uses_left: 0 }
    }

    /// That the atom is true, or is not. `None` if no template tells it, and empty if one leaves it out.
    pub fn tell(&mut self, atom: &Term, truth: bool) -> Option<String> {
        self.uses_left = MOST_TEMPLATE_USES;
        let positive = self.told(atom);
        if truth || positive.as_ref().is_some_and(String::is_empty) {
            positive
        } else {
            self.told(&Term::Compound(NOT.into(), vec![atom.clone()]))
        }
    }

    /// The first template that matches tells the term. A bare name tells the records that no template with fields does.
    fn told(&mut self, term: &Term) -> Option<String> {
        self.uses_left = self.uses_left.checked_sub(1).filter(|_| term.size() < 2000 && !self.templates.is_empty())?;
        let value = self.terms.value(term);
        let matching = self.templates.iter().zip(&self.matchers).find_map(|(template, matcher)| {
            let mut env = vec![Value::MISSING; template.variables];
            matcher.matches(value, &self.terms, &mut env).then_some((template, env))
        });
        let is_general = matching.as_ref().is_none_or(|(template, _)| template.pattern == Pattern::Any);
        let by_name = self.templates.iter().find(|template| is_general && names_record(&template.pattern, term));
        let matching = by_name.map(|template| (template, Vec::new())).or(matching);
        let Some((template, env)) = matching else { return self.negation(term) };
        let values: Vec<Term> = env.into_iter().map(|value| self.terms.term(value)).collect();
        let piece = |piece: &Piece| match piece {
            Piece::Words(words) => words.clone(),
            Piece::Told(expr) => {
                let filled = expr.map_leaves(&mut |leaf| {
                    if let Expr::Var(var) = leaf {
                        Expr::Const(values[var.slot as usize].clone())
                    } else {
                        leaf.clone()
                    }
                });
                filled.as_const().map_or_else(|| "?".into(), |term| self.part(term))
            }
        };
        Some(template.pieces.iter().map(piece).collect())
    }

    fn part(&mut self, term: &Term) -> String {
        match (self.told(term), term) {
            (Some(told), _) => told,
            (None, Term::List(items)) => items.iter().map(|item| self.part(item)).collect::<Vec<_>>().join(", "),
            (None, term) => term.plain(),
        }
    }

    /// `not(P)` without a template of its own.
    fn negation(&mut self, term: &Term) -> Option<String> {
        let denied = |term: &Term| {
            if let Term::Compound(name, args) = term
                && name == NOT
                && args.len() == 1
            {
                Some(args[0].clone())
            } else {
                None
            }
        };
        let inner = denied(term)?;
        match denied(&inner) {
            Some(positive) => self.told(&positive),
            None => Some(format!("it is not so that {}", self.told(&inner)?)),
        }
    }

    /// A fact without a template stands as it is written. `None` for one that a template leaves out.
    pub fn line(&mut self, trace: &Trace, table: &Table, row: usize) -> Option<StoryLine> {
        let atom = table.atom(row, &trace.terms);
        let text = match self.tell(&atom, table.truth) {
            Some(told) => sentence(&told)?,
            None => signed(atom, table.truth),
        };
        Some(StoryLine { time: super::time_text(trace, table.times.start(row)), text })
    }
}

fn names_record(pattern: &Pattern, term: &Term) -> bool {
    matches!((pattern, term), (Pattern::Const(Term::Text(name)), Term::Compound(own, args))
        if name == own && args.iter().all(|arg| arg.as_field().is_some()))
}

/// With a capital and a full stop.
fn sentence(told: &str) -> Option<String> {
    let mut letters = told.chars();
    let text: String = letters.next()?.to_uppercase().chain(letters).collect();
    Some(if text.ends_with(['.', '!', '?']) { text } else { text + "." })
}
