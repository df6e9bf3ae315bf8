//! Turns hints into edits.

use super::problems::Problem;
use super::program::View;
use crate::error::{Code, Severity};
use crate::spec::Symbol;
use crate::syntax::{Token, tokens};
use crate::term::{quoted_if_needed, unescape};
use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Fix {
    pub title: String,
    pub range: Range<usize>,
    pub text: String,
}

/// The edits that the hint of the problem describes, and then the one that silences a warning.
pub(crate) fn fixes(view: &View, problem: &Problem) -> Vec<Fix> {
    let mut found = Vec::new();
    if problem.diagnostic.place.is_some() && problem.severity != Severity::Note {
        found.extend(respelling(view, problem));
        found.extend(binding(view, problem));
        found.extend(replacements(view, problem));
        found.extend(bracketing(view, problem));
        found.extend(absence(view, problem));
    }
    found.extend(allowance(view, problem));
    found
}

fn replace(range: Range<usize>, text: impl Into<String>) -> Fix {
    let text = text.into();
    Fix { title: if text.is_empty() { "Remove it".into() } else { format!("Write `{text}`") }, range, text }
}

fn hint(problem: &Problem) -> &str {
    problem.diagnostic.hint.as_deref().unwrap_or_default()
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// A mark may cover a whole call or atom, so the name to change is the one in it that is most like the new one.
fn respelling(view: &View, problem: &Problem) -> Option<Fix> {
    let value = between(hint(problem), "did you mean \"", "\"? Or").map(|value| format!("\"{value}\""));
    let meant = value.as_deref().or(between(hint(problem), "did you mean `", "`?"))?;
    let quoted = meant.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let meant = quoted.map_or(meant.into(), unescape);
    let marked = &view.text()[problem.range.clone()];
    let is_path = |text: &str| text.split('.').all(|part| quoted_if_needed(part) == part);
    let whole = is_path(marked).then(|| (0, Token::Name(marked.into()), marked.len()));
    let names = whole.map_or_else(|| tokens(marked), |whole| vec![whole]).into_iter();
    let distance = |token: &Token| Some(strsim::osa_distance(token.name()?, &meant));
    let (start, token, end) = names.filter(|name| name.1.name().is_some()).min_by_key(|name| distance(&name.1))?;
    let text = match quoted_if_needed(&meant) {
        _ if matches!(token, Token::Name(_)) && quoted.is_none() && is_path(&meant) => meant.to_string(),
        text if text.starts_with('"') => text.into_owned(),
        text => format!("\"{text}\""),
    };
    Some(replace(problem.range.start + start..problem.range.start + end, text))
}

fn replacements(view: &View, problem: &Problem) -> Vec<Fix> {
    let (range, text) = (problem.range.clone(), view.text());
    let (marked, before, after) = (&text[range.clone()], &text[..range.start], &text[range.end..]);
    let quoted = || replace(range.clone(), format!("'{marked}'"));
    let options: &[&str] = match (Code::named(&problem.diagnostic.code), marked) {
        (Some(Code::Syntax), "->") if before.ends_with('<') => return vec![replace(range.start - 1..range.end, "<=>")],
        (Some(Code::Syntax), "->") => {
            let arrow = before.trim_end_matches('-').len()..range.end;
            return vec![replace(arrow.clone(), "=>"), replace(arrow, "->>")];
        }
        (Some(Code::Syntax), "and") => &["&"],
        (Some(Code::Syntax), "or") => &["|"],
        (Some(Code::Syntax), "implies") => &["=>"],
        (Some(Code::Syntax), ";") => &[""],
        (Some(Code::Syntax), "=" | "&" | "|") if before.ends_with(marked) => {
            return vec![replace(range.start..text.len() - after.trim_start_matches(marked).len(), "")];
        }
        (Some(Code::Syntax), "/" | "-") if after.starts_with(marked) => {
            return vec![replace(range.start..range.end + 1, "#")];
        }
        (Some(Code::Syntax), "“" | "‘") => {
            let end = after.lines().next().and_then(|line| line.find(['”', '’']));
            let straight =
                |end: usize| replace(range.start..range.end + end + '”'.len_utf8(), format!("\"{}\"", &after[..end]));
            return end.map(straight).into_iter().collect();
        }
        (Some(Code::Syntax), _) if hint(problem).starts_with("write \"") => {
            return vec![replace(range, format!("\"{marked}\""))];
        }
        (Some(Code::Syntax), _) if hint(problem).starts_with("\"not\"") => {
            let word = before.trim_end().strip_suffix("not");
            return word.map(|start| replace(start.len()..range.start, "!")).into_iter().collect();
        }
        (Some(Code::Unbound), _) if hint(problem).contains("write `_`") && is_used_once(view, problem, marked) => {
            return vec![replace(range.clone(), "_"), quoted()];
        }
        (Some(Code::HiddenName), _) if quoted_if_needed(marked) == marked => return vec![quoted()],
        (Some(Code::RateRange), _) => {
            let limit = between(hint(problem), "write `", "%`");
            let is_limit = |(start, _, end): &(usize, Token, usize)| Some(&marked[*start..*end]) == limit;
            let found = tokens(marked).into_iter().rfind(is_limit).zip(limit);
            let percentage = |((start, _, end), limit): ((usize, Token, usize), &str)| {
                replace(range.start + start..range.start + end, format!("{limit}%"))
            };
            return found.map(percentage).into_iter().collect();
        }
        _ => &[],
    };
    options.iter().map(|option| replace(range.clone(), *option)).collect()
}

/// A name that stands twice in a formula joins two places, which `_` would not.
fn is_used_once(view: &View, problem: &Problem, name: &str) -> bool {
    let own = view.entry_of(view.span(problem.range.clone())).into_iter().flat_map(|entry| &entry.tokens);
    own.filter(|(start, _, end)| &view.text()[*start..*end] == name).count() == 1
}

/// The formula of the property or rule that the problem lies in.
fn formula_around(view: &View, problem: &Problem) -> Option<Range<usize>> {
    let entry = view.entry_of(view.span(problem.range.clone()))?;
    let colon = entry.tokens.iter().position(|(_, token, _)| *token == Token::Colon)?;
    let start = entry.tokens.get(colon + 1).filter(|_| matches!(entry.word(), Some("property" | "rule")))?.0;
    Some(start..entry.span.end as usize)
}

fn binding(view: &View, problem: &Problem) -> Option<Fix> {
    let binder = between(hint(problem), "bind it with `", "` at the very start")?;
    let start = formula_around(view, problem)?.start;
    Some(Fix { title: format!("Start with `{binder}`"), range: start..start, text: format!("{binder} ") })
}

/// `always a => b` becomes `always (a => b)`.
fn bracketing(view: &View, problem: &Problem) -> Option<Fix> {
    let formula = formula_around(view, problem).filter(|_| problem.diagnostic.code == Code::FirstPoint.name())?;
    let own = view.entry_of(view.span(formula.clone()))?.tokens.iter().filter(|token| token.0 >= formula.start);
    let mut own = own.skip_while(|(_, token, _)| !matches!(token, Token::Word(_) | Token::Open));
    let (Token::Word(word @ ("always" | "never" | "eventually")), (start, next, _)) = (&own.next()?.1, own.next()?)
    else {
        return None;
    };
    let covered =
        Some(*start..formula.end).filter(|_| *start < problem.range.start && !matches!(next, Token::OpenWindow(_)))?;
    let text = format!("({})", &view.text()[covered.clone()]);
    Some(Fix { title: format!("Let `{word}` cover all that follows"), range: covered, text })
}

fn absence(view: &View, problem: &Problem) -> Option<Fix> {
    Some(addition(view, problem, format!("absent {}", between(hint(problem), "say `absent ", "`")?)))
}

fn allowance(view: &View, problem: &Problem) -> Option<Fix> {
    let code = Some(&problem.diagnostic.code).filter(|_| problem.severity == Severity::Warning)?;
    let entry = view.entry_of(view.span(problem.range.clone())).filter(|_| problem.diagnostic.place.is_some());
    let declared = entry.filter(|entry| matches!(entry.word(), Some("property" | "rule"))).and_then(|entry| {
        let name = view.analysis().references_in(entry.span).first()?;
        matches!(name.symbol, Symbol::Item(_)).then(|| &view.text()[name.span.range()])
    });
    Some(addition(
        view,
        problem,
        format!("allow {code}{}", declared.map_or(String::new(), |name| format!(" for {name}"))),
    ))
}

/// A new statement, on the line after the one that has the problem.
fn addition(view: &View, problem: &Problem, statement: String) -> Fix {
    let text = view.text();
    let end =
        view.entry_of(view.span(problem.range.clone())).map_or(text.trim_end().len(), |entry| entry.span.end as usize);
    let end = text[end..].find(['\r', '\n']).map_or(text.len(), |at| end + at);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Fix { title: format!("Add `{statement}`"), range: end..end, text: format!("{newline}{statement}") }
}
