//! What a property's patterns and comparisons need of the values that they meet.

use super::sites::{Site, Sites};
use crate::spec::{Arguments, Comparison, Expr, Formula, Kind, Pattern, Relation, Source, TextFunction, Universe, Var};
use crate::syntax::Span;
use crate::term::Term;
use std::collections::HashMap;

/// How many of a variable's sites are looked at.
const MOST_SITES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Demand {
    pub span: Span,
    /// The demand is met if one value of one of these meets it.
    pub sites: Vec<Site>,
    pub need: Need,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Need {
    /// A value of the kind of one of these constants.
    Like(Vec<Term>),
    /// A number, to compute with or to put in order.
    Number,
    List,
    /// A list, or a text that is not the print of one.
    Length,
    /// A text that has this part.
    Part(String),
    /// A text that this regular expression matches.
    Matched(String),
    /// This very text, which has a `*` in it.
    Starred(String),
    /// A compound term of this name.
    Compound(String),
    /// That the compound terms of this name have this field.
    Field(String, String),
    /// That no numeral stands for one of these numbers, or with none for any, since a sort gives only the number itself
    /// unless an atom that must be true supplies the numeral.
    OwnSpelling(Vec<Term>),
    /// A value of a kind that one of these sites has too.
    Shared(Vec<Site>),
}

/// Where a variable stands, and in which alternative of each disjunction around that place. The body of an aggregate
/// counts as one too, since the formula can be true without it.
#[derive(Clone)]
struct Occurrence {
    sites: Sites,
    span: Span,
    alternatives: Vec<(*const Kind, usize)>,
}

#[derive(Default)]
struct Gatherer {
    occurrences: HashMap<Var, Vec<Occurrence>>,
    alternatives: Vec<(*const Kind, usize)>,
    demands: Vec<Demand>,
}

pub(super) fn demands(formula: &Formula) -> Vec<Demand> {
    let mut gatherer = Gatherer::default();
    gatherer.atoms(formula);
    let mut parts = Vec::new();
    formula.walk(&mut |part| parts.push(part));
    // A value is worked out from those inside it.
    parts.iter().rev().for_each(|part| gatherer.computed(part));
    // In `row(a: 1) in L`, the pattern stands before the list that its value comes from.
    parts.iter().chain(&parts).for_each(|part| gatherer.flow(part));
    parts.iter().rev().for_each(|part| gatherer.computed(part));
    formula.walk(&mut |part| gatherer.uses(part));
    let mut joined: Vec<_> = std::mem::take(&mut gatherer.occurrences).into_iter().collect();
    joined.sort_by_key(|(var, _)| *var);
    joined.iter().for_each(|(_, occurrences)| gatherer.joins(occurrences));
    gatherer.demands
}

impl Gatherer {
    fn demand(&mut self, span: Span, sites: &[Sites], need: impl Fn(bool) -> Need) {
        let broad = Demand { span, sites: sites.iter().map(|sites| sites.broad.clone()).collect(), need: need(false) };
        let narrow = Demand { span, sites: sites.iter().map(|sites| sites.narrow.clone()).collect(), need: need(true) };
        if !sites.is_empty() {
            let narrow = Some(narrow).filter(|narrow| *narrow != broad);
            self.demands.extend([broad].into_iter().chain(narrow));
        }
    }

    fn sites(&self, expr: &Expr) -> Vec<Sites> {
        let Expr::Var(var) = expr else { return Vec::new() };
        self.occurrences.get(var).into_iter().flatten().map(|occurrence| occurrence.sites.clone()).collect()
    }

    fn stands_at(&mut self, var: Var, sites: Sites, span: Span) {
        let known = self.occurrences.entry(var).or_default();
        if known.len() < MOST_SITES && known.iter().all(|other| other.sites.narrow != sites.narrow) {
            known.push(Occurrence { sites, span, alternatives: self.alternatives.clone() });
        }
    }

    fn atoms(&mut self, formula: &Formula) {
        if let Kind::Atom(atom) = &*formula.kind {
            for position in Sites::of_atom(atom) {
                self.pattern(position.pattern, position.sites, formula.span);
            }
        }
        for (position, child) in formula.children().into_iter().enumerate() {
            let is_choice = matches!(&*formula.kind, Kind::Or(_))
                || matches!(&*formula.kind, Kind::With(_, Source::Aggregate { body, .. }, _) if std::ptr::eq(body, child));
            let outer = self.alternatives.len();
            self.alternatives.extend(is_choice.then_some((std::sync::Arc::as_ptr(&formula.kind), position)));
            self.atoms(child);
            self.alternatives.truncate(outer);
        }
    }

    fn pattern(&mut self, pattern: &Pattern, sites: Sites, span: Span) {
        match pattern {
            Pattern::Any => {}
            Pattern::Var(var) => self.stands_at(*var, sites, span),
            Pattern::Const(term) => self.compared(span, &[sites], Comparison::Equal, term),
            Pattern::Test(comparison, term) => self.compared(span, &[sites], *comparison, term),
            Pattern::List(items) => {
                self.demand(span, std::slice::from_ref(&sites), |_| Need::List);
                items.iter().for_each(|item| self.pattern(item, sites.items(), span));
            }
            Pattern::Compound(name, args) => {
                let own = std::slice::from_ref(&sites);
                self.demand(span, own, |_| Need::Compound(name.clone()));
                if let Arguments::Named(fields) = args {
                    fields
                        .iter()
                        .for_each(|(field, _)| self.demand(span, own, |_| Need::Field(name.clone(), field.clone())));
                }
                for position in sites.inside(name, args) {
                    self.pattern(position.pattern, position.sites, span);
                }
            }
        }
    }

    fn compared(&mut self, span: Span, sites: &[Sites], comparison: Comparison, constant: &Term) {
        match (comparison, constant) {
            // `X != unknown` is how a property keeps clear of a mark that a trace may or may not have.
            (Comparison::Unequal, Term::Text(_)) => {}
            (_, Term::Number(_)) if comparison.is_order() => self.demand(span, sites, |_| Need::Number),
            (Comparison::Equal, Term::Text(text)) if text.contains('*') && text.contains(char::is_alphanumeric) => {
                self.demand(span, sites, |_| Need::Starred(text.clone()));
            }
            _ => self.demand(span, sites, |_| Need::Like(vec![constant.clone()])),
        }
    }

    /// Variables that get their values from other variables.
    fn flow(&mut self, formula: &Formula) {
        if let Kind::Relation(Relation::In, Expr::Var(item), list)
        | Kind::Relation(Relation::Contains, list, Expr::Var(item)) = &*formula.kind
        {
            for sites in self.sites(list) {
                self.stands_at(*item, sites.items(), formula.span);
            }
        } else if let Kind::Match(value, pattern) = &*formula.kind {
            for sites in self.sites(value) {
                self.pattern(pattern, sites, formula.span);
            }
        }
    }

    fn computed(&mut self, formula: &Formula) {
        let Kind::With(result, Source::Aggregate { op, value: Some(value), body, .. }, _) = &*formula.kind else {
            return;
        };
        let sites = self.aggregated(*value, body);
        if op.picks() {
            sites.into_iter().for_each(|sites| self.stands_at(*result, sites, formula.span));
        } else {
            self.demand(formula.span, &sites, |_| Need::Number);
        }
    }

    /// The sites of what an aggregate takes, if that is one variable.
    fn aggregated(&self, value: Var, body: &Formula) -> Vec<Sites> {
        let mut given = Vec::new();
        body.walk(&mut |part| {
            if let Kind::Relation(Relation::Compare(Comparison::Equal), a, b) = &*part.kind
                && *a == Expr::Var(value)
            {
                given.push(b);
            }
        });
        match given[..] {
            [] => self.sites(&Expr::Var(value)),
            [only] => self.sites(only),
            _ => Vec::new(),
        }
    }

    fn uses(&mut self, formula: &Formula) {
        let span = formula.span;
        if let Kind::Relation(relation, a, b) = &*formula.kind {
            [a, b].into_iter().for_each(|side| self.arithmetic(side, span));
            match relation {
                Relation::Compare(comparison) => self.comparison(*comparison, a, b, span),
                Relation::In => {
                    self.demand(span, &self.sites(b), |_| Need::List);
                    self.item_of(a, b, span);
                }
                Relation::Contains => {
                    self.item_of(b, a, span);
                    if let Some(Term::Text(part)) = b.as_const() {
                        self.demand(span, &self.sites(a), |_| Need::Part(part.clone()));
                    }
                }
                Relation::Matches => self.matched(a, b, span),
            }
        } else if let Kind::Member(var, universe) = &*formula.kind {
            let members = match universe {
                Universe::Members(members) => members.to_vec(),
                Universe::Range(..) | Universe::Numbers { .. } => vec![Term::Number(crate::term::Number::ZERO)],
                Universe::Traces => return,
            };
            let sites = self.sites(&Expr::Var(*var));
            self.like_one_of(span, &sites, &members);
            if let Universe::Members(_) | Universe::Range(..) = universe
                && members.iter().any(|member| member.as_number().is_some())
                && self.occurrences.get(var).into_iter().flatten().all(|own| !own.alternatives.is_empty())
            {
                let listed = if let Universe::Members(_) = universe { members } else { Vec::new() };
                self.demand(span, &sites, |_| Need::OwnSpelling(listed.clone()));
            }
        }
    }

    fn like_one_of(&mut self, span: Span, sites: &[Sites], constants: &[Term]) {
        if !constants.is_empty() {
            self.demand(span, sites, |_| Need::Like(constants.to_vec()));
        }
    }

    fn item_of(&mut self, item: &Expr, list: &Expr, span: Span) {
        if let Some(Term::List(items)) = list.as_const() {
            self.like_one_of(span, &self.sites(item), items);
        } else if let Some(item) = item.as_const() {
            let items: Vec<Sites> = self.sites(list).iter().map(Sites::items).collect();
            self.compared(span, &items, Comparison::Equal, item);
        }
    }

    fn comparison(&mut self, comparison: Comparison, a: &Expr, b: &Expr, span: Span) {
        for (side, other) in [(a, b), (b, a)] {
            match other {
                Expr::Const(term) => self.compared(span, &self.sites(side), comparison, term),
                Expr::Stamp(_) | Expr::Apply(..) => {
                    self.compared(span, &self.sites(side), comparison, &Term::Number(crate::term::Number::ZERO));
                }
                Expr::Var(_) | Expr::Compound(..) | Expr::List(_) | Expr::OfText(..) => {}
            }
        }
        self.shared(span, &self.sites(a), &self.sites(b));
    }

    fn arithmetic(&mut self, expr: &Expr, span: Span) {
        for part in expr.parts() {
            if matches!(expr, Expr::Apply(..)) {
                self.demand(span, &self.sites(part), |_| Need::Number);
            } else if matches!(expr, Expr::OfText(TextFunction::Length, _)) {
                self.demand(span, &self.sites(part), |_| Need::Length);
            }
            self.arithmetic(part, span);
        }
        if let (Expr::OfText(TextFunction::Capture, _), [text, regex]) = (expr, expr.parts()) {
            self.matched(text, regex, span);
        }
    }

    fn matched(&mut self, text: &Expr, regex: &Expr, span: Span) {
        if let Some(Term::Text(regex)) = regex.as_const() {
            self.demand(span, &self.sites(text), |_| Need::Matched(regex.clone()));
        }
    }

    fn shared(&mut self, span: Span, own: &[Sites], others: &[Sites]) {
        let side =
            |is_narrow: bool| others.iter().map(move |sites| if is_narrow { &sites.narrow } else { &sites.broad });
        if !others.is_empty() && own.iter().all(|sites| others.iter().all(|other| other.broad != sites.broad)) {
            self.demand(span, own, |is_narrow| Need::Shared(side(is_narrow).cloned().collect()));
        }
    }

    /// A variable that stands in two places joins them, unless they are alternatives.
    fn joins(&mut self, occurrences: &[Occurrence]) {
        for (position, later) in occurrences.iter().enumerate() {
            let is_alternative = |earlier: &Occurrence| {
                let mut pairs = earlier.alternatives.iter().zip(&later.alternatives);
                pairs.any(|(a, b)| a.0 == b.0 && a.1 != b.1)
            };
            let earlier = occurrences[..position].iter().filter(|earlier| !is_alternative(earlier));
            let earlier: Vec<Sites> = earlier.map(|earlier| earlier.sites.clone()).collect();
            self.shared(later.span, std::slice::from_ref(&later.sites), &earlier);
        }
    }
}
