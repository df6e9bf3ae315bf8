//! Which declaration each name in the text stands for.
//!
//! A name means a declaration only where lowering takes it so: in `goal(B, Roam)`, `Roam` is a value of the trace even if
//! a property has that name.

use super::lower::Lowerer;
use super::names::Names;
use super::words::Words;
use crate::syntax::ast::{Argument, Binder, Expr, Infix, Kind, Name, Planning, Sort, Statement};
use crate::syntax::{Sources, Span, Spanned, tokens};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    /// A constant, a definition, a property or the rules of one name.
    Item(String),
    Sort(String),
    /// The name of some given facts.
    Label(String),
    /// By the place that binds it.
    Variable(Span),
}

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub span: Span,
    pub symbol: Symbol,
    pub is_declaration: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Item {
    Const,
    Define { arity: usize, is_value: bool },
    Property,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    Formula,
    Value,
    /// An argument of an atom or a term.
    Pattern,
}

struct Resolver<'a> {
    sources: &'a Sources,
    items: HashMap<&'a str, Item>,
    sorts: HashSet<&'a str>,
    scope: Vec<&'a Name>,
    found: Vec<Reference>,
}

/// In the order of their spans.
pub(super) fn references(statements: &[Statement], sources: &Sources) -> Vec<Reference> {
    let names = Names::collect(statements.iter(), sources, &mut Vec::new());
    let lowerer = Lowerer::new(&names, sources, Words::of_model(statements));
    let mut resolver =
        Resolver { sources, items: HashMap::new(), sorts: HashSet::new(), scope: Vec::new(), found: Vec::new() };
    statements.iter().for_each(|statement| resolver.declare(statement, &lowerer));
    statements.iter().for_each(|statement| resolver.statement(statement));
    // Short forms are written out, so one name may have been met several times.
    resolver.found.sort_by_key(|reference| (reference.span, !reference.is_declaration));
    resolver.found.dedup_by_key(|reference| reference.span);
    resolver.found
}

impl<'a> Resolver<'a> {
    fn declare(&mut self, statement: &'a Statement, lowerer: &Lowerer<'_>) {
        let (name, item) = match statement {
            Statement::Const(name, _) => (name, Item::Const),
            Statement::Define(name, parameters, body) => {
                (name, Item::Define { arity: parameters.len(), is_value: lowerer.defines_value(parameters, body) })
            }
            Statement::Property { name, .. }
            | Statement::Rule { name, .. }
            | Statement::Planning(Planning { name, .. }) => (name, Item::Property),
            Statement::Sort(name, _) => {
                self.sorts.insert(&name.text);
                return self.add(name.span, Symbol::Sort(name.text.clone()), true);
            }
            Statement::Given { name: Some(name), .. } => {
                return self.add(name.span, Symbol::Label(name.text.clone()), true);
            }
            _ => return,
        };
        self.items.entry(&name.text).or_insert(item);
        self.add(name.span, Symbol::Item(name.text.clone()), true);
    }

    fn add(&mut self, span: Span, symbol: Symbol, is_declaration: bool) {
        self.found.push(Reference { span, symbol, is_declaration });
    }

    fn statement(&mut self, statement: &'a Statement) {
        self.scope.clear();
        match statement {
            Statement::Const(_, value) => self.expr(value, Position::Value),
            Statement::Sort(_, sort) => self.sort(sort),
            Statement::Define(name, parameters, body) => {
                parameters.iter().for_each(|parameter| self.bind(parameter));
                let is_value = matches!(self.items.get(&*name.text), Some(Item::Define { is_value: true, .. }));
                self.expr(body, if is_value { Position::Value } else { Position::Formula });
            }
            Statement::Property { formula, .. } | Statement::Rule { formula, .. } => {
                self.expr(formula, Position::Formula);
            }
            Statement::Planning(Planning { formula, motive, .. }) => {
                let body = self.under_foralls(formula);
                [body].into_iter().chain(motive).for_each(|formula| self.expr(formula, Position::Formula));
            }
            Statement::Given { facts, .. } => {
                self.expr(facts, Position::Formula);
                statement.expressions()[1..].iter().for_each(|time| self.expr(time, Position::Value));
            }
            Statement::Interlevel { parent, children } => self.properties([parent].into_iter().chain(children)),
            Statement::Allow(_, properties) => self.properties(properties.iter().flatten()),
            Statement::Read(_, options) => {
                let is_number = |option: &&Argument| {
                    option.field.as_ref().is_some_and(|field| matches!(&*field.text, "step" | "header"))
                };
                options.iter().filter(is_number).for_each(|option| self.expr(&option.value, Position::Value));
            }
            Statement::Clock { .. } => {
                statement.expressions().into_iter().for_each(|time| self.expr(time, Position::Value));
            }
            Statement::Closed(atoms) => atoms.iter().for_each(|atom| self.expr(atom, Position::Pattern)),
            Statement::Narrate(term, text) => self.template(term, text),
            Statement::Import(_) | Statement::Absent(_) | Statement::Version => {}
        }
    }

    fn properties(&mut self, names: impl Iterator<Item = &'a Name>) {
        for name in names {
            if self.items.get(&*name.text) == Some(&Item::Property) {
                self.add(name.span, Symbol::Item(name.text.clone()), false);
            }
        }
    }

    /// The variables of a template are the names of its term that stand in the braces of its text.
    fn template(&mut self, term: &'a Expr, text: &Name) {
        let (span, sources) = (text.span, self.sources);
        let written = &sources.file_text(span.file)[span.range()];
        let mut told = Vec::new();
        for (open, _) in written.replace("{{", "  ").match_indices('{') {
            let (start, inside) = (span.start as usize + open, written[open..].split('}').next().unwrap_or_default());
            let name = |(from, token, to): Spanned| {
                Some((token.name()?.to_owned(), Span::new(span.file, start + from, start + to)))
            };
            told.extend(tokens(inside).into_iter().filter_map(name));
        }
        let mut parts = term.kind.children();
        parts.reverse();
        while let Some(part) = parts.pop() {
            parts.extend(part.kind.children().into_iter().rev());
            if let Kind::Name(name) = &*part.kind
                && !name.quoted
                && self.variable(&name.text).is_none()
                && told.iter().any(|(word, _)| *word == name.text)
            {
                self.bind(name);
            }
        }
        self.expr(term, Position::Pattern);
        told.into_iter().for_each(|(text, span)| self.name(&Name { text, quoted: false, span }, Position::Value));
    }

    fn bind(&mut self, name: &'a Name) {
        self.scope.push(name);
        self.add(name.span, Symbol::Variable(name.span), true);
    }

    fn bind_all(&mut self, binders: &'a [Binder]) {
        for binder in binders {
            binder.sort.iter().for_each(|sort| self.sort(sort));
            self.bind(&binder.name);
        }
    }

    fn under_foralls(&mut self, mut formula: &'a Expr) -> &'a Expr {
        while let Kind::Forall(binders, body) = &*formula.kind {
            self.bind_all(binders);
            formula = body;
        }
        formula
    }

    fn variable(&self, name: &str) -> Option<Span> {
        self.scope.iter().rfind(|bound| bound.text == name).map(|bound| bound.span)
    }

    fn sort(&mut self, sort: &'a Sort) {
        match sort {
            Sort::Named(name) => _ = self.sort_name(name),
            Sort::Range(low, high) => [low, high].into_iter().for_each(|end| self.expr(end, Position::Value)),
            Sort::Members(members) => members.iter().for_each(|member| self.expr(member, Position::Pattern)),
            Sort::Where(member, body) => {
                self.bind(member);
                self.expr(body, Position::Formula);
                self.scope.pop();
            }
            // The bound is met again in the body.
            Sort::OfBound(_) => {}
        }
    }

    /// Whether it is the name of a declared sort.
    fn sort_name(&mut self, written: &Expr) -> bool {
        let Kind::Name(name) = &*written.kind else { return false };
        let is_sort = self.sorts.contains(&*name.text);
        if is_sort {
            self.add(name.span, Symbol::Sort(name.text.clone()), false);
        }
        is_sort
    }

    fn expr(&mut self, expr: &'a Expr, position: Position) {
        use Position::{Formula, Value};
        let outer = self.scope.len();
        match &*expr.kind {
            Kind::Name(name) => self.name(name, position),
            Kind::Call(name, args) => self.call(name, args, position),
            Kind::Infix(Infix::Field, record, _) => self.expr(record, Formula),
            Kind::Infix(Infix::Implies | Infix::Iff | Infix::Given, left, right) => {
                [left, right].into_iter().for_each(|side| self.expr(side, Formula));
            }
            Kind::Infix(Infix::At, inner, time) => {
                self.expr(inner, position);
                self.expr(time, Value);
            }
            Kind::Infix(infix, left, right) => {
                self.expr(left, Value);
                self.right_side(*infix, right);
            }
            Kind::Forall(binders, body) | Kind::Exists(binders, body) | Kind::Sift(binders, body) => {
                self.bind_all(binders);
                self.expr(body, Formula);
            }
            Kind::Aggregate(_, value, binders, body) => {
                self.bind_all(binders);
                value.iter().for_each(|value| self.expr(value, Value));
                self.expr(body, Formula);
            }
            Kind::State(place, body) => {
                place.iter().for_each(|part| self.expr(part, Value));
                self.expr(body, Formula);
            }
            // A list in the place of a formula is a pair of brackets, as papers print them.
            Kind::List(items) => items.iter().for_each(|item| self.expr(item, position)),
            Kind::Negative(inner) => self.expr(inner, Value),
            // The bounds of a window are constants, which mean the same in either position.
            Kind::And(_)
            | Kind::Or(_)
            | Kind::Not(_)
            | Kind::KnownFalse(_)
            | Kind::Prefix(..)
            | Kind::Until(..)
            | Kind::LeadsTo(..) => expr.kind.children().into_iter().for_each(|part| self.expr(part, Formula)),
            Kind::Number(_) | Kind::Duration(_) | Kind::Refused(_) => {}
        }
        self.scope.truncate(outer);
    }

    fn right_side(&mut self, infix: Infix, right: &'a Expr) {
        if infix != Infix::In || right.word().is_none() || !self.sort_name(right) {
            self.expr(right, Position::Value);
        }
    }

    fn name(&mut self, name: &Name, position: Position) {
        let symbol = match (self.variable(&name.text), self.items.get(&*name.text)) {
            _ if name.quoted => return,
            (Some(bound), _) => Symbol::Variable(bound),
            (None, Some(Item::Const | Item::Define { arity: 0, is_value: true })) => Symbol::Item(name.text.clone()),
            (None, Some(_)) if position == Position::Formula => Symbol::Item(name.text.clone()),
            (None, _) => return,
        };
        self.add(name.span, symbol, false);
    }

    fn call(&mut self, name: &Name, args: &'a [Argument], position: Position) {
        let item = self.items.get(&*name.text).filter(|_| !name.quoted).copied();
        let is_defined = match item {
            Some(Item::Define { arity, is_value }) => position != Position::Pattern || is_value && arity == args.len(),
            _ => false,
        };
        if is_defined {
            self.add(name.span, Symbol::Item(name.text.clone()), false);
        }
        let is_built_in = item.is_none() && !name.quoted && args.iter().all(|arg| arg.field.is_none());
        for (index, arg) in args.iter().enumerate() {
            let is_computed =
                position != Position::Pattern || !matches!(*arg.value.kind, Kind::Name(_) | Kind::Call(..));
            let inner = match (name.text.as_str(), index) {
                _ if is_defined => Position::Value,
                _ if !is_built_in || !is_computed => Position::Pattern,
                ("rate" | "applies" | "duration" | "total_duration" | "if", 0) | ("chance", _) => Position::Formula,
                ("abs" | "min" | "max" | "if" | "before" | "after" | "latest" | "known", _) => Position::Value,
                _ => Position::Pattern,
            };
            match inner {
                Position::Pattern if arg.field.is_none() => self.argument(&arg.value),
                _ => self.expr(&arg.value, inner),
            }
        }
    }

    /// In `gold > Least` and `0 < gold < Most`, `gold` is a field.
    fn argument(&mut self, value: &'a Expr) {
        match &*value.kind {
            Kind::Infix(infix @ (Infix::Compare(_) | Infix::In), field, limit) if field.word().is_some() => {
                self.right_side(*infix, limit);
            }
            Kind::And(parts) if parts.len() == 2 => {
                parts[0].kind.children().into_iter().take(1).for_each(|limit| self.expr(limit, Position::Value));
                self.argument(&parts[1]);
            }
            _ => self.expr(value, Position::Pattern),
        }
    }
}
