//! The declarations of a file, with each property under its parent.

use super::highlight::{Kind, kind_of};
use super::program::View;
use crate::spec::Symbol;
use crate::syntax::ast::Statement;
use crate::syntax::{Entry, Token};
use indexmap::IndexMap;
use std::collections::HashSet;
use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Heading {
    pub name: String,
    pub description: String,
    pub kind: Kind,
    pub statement: Range<usize>,
    /// That of its name.
    pub range: Range<usize>,
    pub children: Vec<Heading>,
}

/// So long a chain of relations is an error, and its rest is listed apart.
const DEEPEST: usize = 200;

/// A property with several parents stands under the first.
pub(crate) fn outline(view: &View) -> Vec<Heading> {
    let mut children: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for statement in view.analysis().trees.iter().flat_map(|tree| tree.statements()) {
        if let Statement::Interlevel { parent, children: named } = statement {
            children.entry(&parent.text).or_default().extend(named.iter().map(|child| child.text.as_str()));
        }
    }
    let mut left: Vec<Option<Heading>> = view.tree().entries.iter().map(|entry| heading(view, entry)).collect();
    let properties = left.iter().flatten().filter(|heading| heading.kind == Kind::Property);
    let below: HashSet<&str> = properties.filter_map(|own| children.get(&*own.name)).flatten().copied().collect();
    let mut tops = Vec::new();
    // The second round takes what a cycle left over.
    for is_last_round in [false, true] {
        for position in 0..left.len() {
            let top = left[position]
                .take_if(|own| is_last_round || own.kind != Kind::Property || !below.contains(&*own.name));
            tops.extend(top.map(|top| with_children(top, &children, &mut left, 0)));
        }
    }
    tops
}

fn with_children(
    mut parent: Heading,
    children: &IndexMap<&str, Vec<&str>>,
    left: &mut [Option<Heading>],
    depth: usize,
) -> Heading {
    let named = children.get(&*parent.name).filter(|_| parent.kind == Kind::Property && depth < DEEPEST);
    for name in named.into_iter().flatten() {
        let is_it = |own: &mut Heading| own.kind == Kind::Property && own.name == *name;
        while let Some(child) = left.iter_mut().find_map(|own| own.take_if(is_it)) {
            parent.children.push(with_children(child, children, left, depth + 1));
        }
    }
    parent
}

/// It is taken from the tokens, so that a statement does not vanish while it is being typed.
fn heading(view: &View, entry: &Entry) -> Option<Heading> {
    let (start, name, end) = entry.tokens.get(1)?;
    let declared = view.analysis().references_in(entry.span).first();
    let is_label = declared.is_some_and(|first| matches!(first.symbol, Symbol::Label(_)));
    let description =
        entry.tokens.get(2).and_then(|(_, token, _)| token.name().filter(|_| matches!(token, Token::Quoted(_))));
    Some(Heading {
        name: name.name().filter(|name| !name.trim().is_empty())?.into(),
        description: description.unwrap_or_default().into(),
        kind: kind_of(entry.word()?).or(is_label.then_some(Kind::Constant))?,
        statement: entry.span.range(),
        range: *start..*end,
        children: Vec::new(),
    })
}
