//! What to say, in Markdown, about the word under the pointer.

use super::built_ins::help;
use super::contents::Slot;
use super::program::View;
use crate::error::Place;
use crate::report::{failure_lines, verdict_line};
use crate::spec::{Reference, Symbol};
use crate::syntax::ast::Statement;
use crate::syntax::{Span, Token};
use crate::term::quoted_if_needed;
use std::ops::Range;

const MOST_DECLARATIONS: usize = 5;

/// Nothing here waits for the sample, so what it shows is there only once it has been checked.
pub(crate) fn hover(view: &View, offset: usize) -> Option<(Range<usize>, String)> {
    if let Some(reference) = view.reference_at(offset).filter(|reference| offset < reference.span.end as usize) {
        return Some((reference.span.range(), declared(view, reference).join("\n\n")));
    }
    let tokens = &view.entry_of(view.span(offset..offset + 1))?.tokens;
    let index = tokens.iter().position(|(start, _, end)| (*start..*end).contains(&offset))?;
    let ((start, token, end), next) = (&tokens[index], tokens.get(index + 1).map(|(_, next, _)| next));
    let built_in =
        || help(token, next).map(|(_, form, meaning)| format!("{}\n\n{meaning}", fenced(form, "tracecheck")));
    Some((*start..*end, of_sample(view, token).or_else(built_in)?))
}

fn declared(view: &View, reference: &Reference) -> Vec<String> {
    let sources = &view.analysis().sources;
    let declarations = view.declarations(&reference.symbol).take(MOST_DECLARATIONS);
    let entries = declarations.filter_map(|name| Some((name, view.entry_of(name)?)));
    let line = |place: Place| [place.before.trim_start(), &place.marked, &place.after].concat();
    let blocks = entries.map(|(name, entry)| match reference.symbol {
        Symbol::Variable(_) => line(sources.place(name)),
        _ if entry.tokens.is_empty() => line(sources.place(name)),
        _ => sources.block(with_comments(view, entry.span)),
    });
    let mut parts = vec![fenced(&blocks.collect::<Vec<_>>().join("\n"), "tracecheck")];
    let Symbol::Item(name) = &reference.symbol else { return parts };
    let relations = view.analysis().trees.iter().flat_map(|tree| tree.statements()).filter_map(|statement| {
        let Statement::Interlevel { parent, children } = statement else { return None };
        let is_about = children.iter().chain([parent]).any(|own| own.text == *name);
        let children: Vec<_> = children.iter().map(|child| quoted_if_needed(&child.text)).collect();
        is_about.then(|| format!("{} <= {}", quoted_if_needed(&parent.text), children.join(" & ")))
    });
    parts.extend(relations.reduce(|all, next| all + "\n" + &next).map(|all| fenced(&all, "tracecheck")));
    let report = view.program.trial.get().and_then(|trial| trial.report.as_ref());
    if let Some((report, summary)) = report.and_then(|report| Some((report, report.summary(name)?))) {
        let lines: Vec<String> =
            verdict_line(summary, report).into_iter().chain(failure_lines(summary, report)).collect();
        parts.push(fenced(&lines.join("\n"), "text"));
    }
    parts
}

/// The statement, and the lines of comment directly above it.
fn with_comments(view: &View, mut span: Span) -> Span {
    let text = view.analysis().sources.file_text(span.file);
    let earlier = view.analysis().trees[span.file as usize].comments_between(0, span.start as usize);
    for comment in earlier.iter().rev() {
        let gap = &text[comment.end as usize..span.start as usize];
        let has_own_line =
            text[..comment.start as usize].rsplit('\n').next().is_some_and(|line| line.trim().is_empty());
        if !has_own_line || !gap.trim().is_empty() || gap.matches('\n').count() > 1 {
            break;
        }
        span.start = comment.start;
    }
    span
}

/// The fields of a record, with some of their values.
fn of_sample(view: &View, token: &Token) -> Option<String> {
    view.program.trial.get()?.report.as_ref()?;
    let (sample, name) = (view.program.sample().ok()??, token.name()?);
    let lines = sample.contents.compounds.get(name)?.iter().take(40).map(|(slot, contents)| match slot {
        Slot::Field(field) => format!("\n    {}: {}", quoted_if_needed(field), contents.examples()),
        Slot::Argument(index) => format!("\n    argument {}: {}", index + 1, contents.examples()),
    });
    Some(format!(
        "In the sample:\n\n{}",
        fenced(&format!("{}{}", quoted_if_needed(name), lines.collect::<String>()), "text")
    ))
}

/// The fence is longer than any run of backticks in the text, so the text stays text.
fn fenced(text: &str, language: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
