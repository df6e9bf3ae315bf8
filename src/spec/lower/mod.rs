//! From what the user wrote to the core language.

mod atoms;
mod binders;
mod formulas;
mod functions;
mod inquiry;
mod intervals;
mod kinds;
mod models;
mod partition;
mod planning;
mod rates;
#[allow(clippy::wildcard_enum_match_arm, reason = "an option's value is one of a few plain forms, or an error")]
mod read_statements;
mod recursion;
mod runnable;
mod series;
mod slips;
mod stories;
mod temporal;
mod values;

#[cfg(feature = "lsp")]
pub(crate) use read_statements::READ_OPTIONS;

use super::circles::Circles;
use super::names::{Meaning, Names};
use super::{
    Binder, Expr, Formula, Kind, Mention, Operand, Pattern, Property, Rated, Role, Scope, Source, Uses, Var, Words,
};
use crate::error::Code;
use crate::leadsto::Language;
use crate::syntax::ast::{self, Name};
use crate::syntax::{Fault, Sources, Span};
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// The most parts of all formulas together, once definitions are expanded.
const MAX_PARTS: usize = 2_000_000;
/// The deepest formula, once definitions and the names of properties are expanded.
const MAX_EXPANDED_DEPTH: usize = 200;

pub(crate) type Lowered<T> = Result<T, Fault>;

/// Something that a value needs bound around the formula in which it stands.
#[derive(Debug)]
enum Hoisted {
    With(Var, Source),
    /// Some value, with what must hold of it.
    Some(Var, Option<Formula>),
}

/// Where in a formula the lowering is.
#[derive(Clone, Copy, Debug, Default)]
struct Position {
    /// In a property over all traces, where time variables hold stamps.
    global: bool,
    /// In a property over all traces that puts them on one clock, where time variables stay points.
    aligned: bool,
    /// The id of the partition that `interval` means here.
    partition: u32,
    /// In a property over all traces, but in none of them.
    between_traces: bool,
    /// Atoms here are read at the first point alone.
    at_first: bool,
    /// Under an odd number of negations, conditions and `never`s.
    negated: bool,
    /// The outermost call of the definition that is being expanded.
    call: Option<Span>,
    /// Checking a definition on its own, where a parameter might stand for anything.
    unapplied: bool,
    /// In the cause of a rule that is to be run, where this variable holds the current stamp.
    now: Option<Var>,
    /// Where no term can stand, so that a call is a function whatever the trace has.
    needs_number: bool,
    /// Under `state(m, t, input(A))`: the index of the port that its atoms are at.
    port: Option<usize>,
    /// The circle of recursive definitions that is being lowered.
    circle: Option<usize>,
    depth: usize,
}

#[derive(Debug)]
pub(crate) struct Lowerer<'a> {
    names: &'a Names<'a>,
    sources: &'a Sources,
    scope: Scope,
    hoisted: Vec<Hoisted>,
    position: Position,
    /// The declarations that are being expanded, to find recursion.
    expanding: Vec<Span>,
    uses: Uses,
    /// The lowest slot that a name has referred to, which tells whether a formula is closed.
    lowest_slot: u32,
    parts: usize,
    properties: HashMap<&'a str, Lowered<Arc<Property>>>,
    /// The fields that `read` statements turn into stamps, and the variables that have stood in them so far.
    stamp_fields: Vec<String>,
    stamp_vars: HashSet<Var>,
    rate_values: HashSet<Expr>,
    /// For a value that may lie after the trace: the formula that is open where it does, and false elsewhere.
    beyond_end: HashMap<Var, Formula>,
    /// The sort that each variable was given, for those that it bounds, with the scope in which it was written.
    written_sorts: HashMap<Var, (ast::Sort, Scope)>,
    ports: Vec<Pattern>,
    circles: Circles,
    /// The words that are left to the trace, and those that have been taken for functions.
    left: Words,
    pub words: Cell<Words>,
    inquiry: inquiry::Inquiry,
    pub slots: u32,
    pub rated: Vec<Rated>,
}

impl<'a> Lowerer<'a> {
    pub fn new(names: &'a Names<'a>, sources: &'a Sources, left: Words) -> Lowerer<'a> {
        Lowerer {
            names,
            sources,
            scope: Scope::default(),
            hoisted: Vec::new(),
            position: Position::default(),
            expanding: Vec::new(),
            uses: Uses::default(),
            lowest_slot: u32::MAX,
            parts: 0,
            properties: HashMap::new(),
            stamp_fields: Vec::new(),
            stamp_vars: HashSet::new(),
            slots: 0,
            rated: Vec::new(),
            rate_values: HashSet::new(),
            beyond_end: HashMap::new(),
            written_sorts: HashMap::new(),
            ports: Vec::new(),
            circles: Circles::default(),
            left,
            words: Cell::default(),
            inquiry: inquiry::Inquiry::default(),
        }
    }

    /// The property that `used` names, which must be one.
    pub fn property(&mut self, used: &Name) -> Lowered<Arc<Property>> {
        let Some(&(name, Meaning::Property(description, formula))) = self.names.items.get(used.text.as_str()) else {
            return Err(Fault::unknown_name(used.span, "property", &used.text));
        };
        if let Some(done) = self.properties.get(name.text.as_str()) {
            return done.clone();
        }
        let is_foreign = Language::of_file(self.sources.name(name.span.file)) == Some(Language::Properties);
        let lowered = self.expand(name, used.span, Vec::new(), |this| {
            let (formula, uses) = this.whole(|this| {
                // The TTL Checker gives one verdict for all traces, whatever the formula reads.
                (this.uses.compares_traces, this.uses.has_intervals) = (is_foreign, is_foreign);
                this.formula(formula)
            })?;
            let property = Property::new(name.text.clone(), description.map(Into::into), name.span, formula, uses);
            let allowed = this.names.allowed_for.get(name.text.as_str()).copied().unwrap_or_default();
            Ok(Arc::new(Property { allowed, ..property }))
        });
        let lowered = lowered.or_else(|fault| {
            if is_foreign { Ok(Arc::new(Property::refused(name.text.clone(), name.span, fault))) } else { Err(fault) }
        });
        self.properties.insert(&name.text, lowered.clone());
        lowered
    }

    /// Lowers the formula of a property. If it turns out to be about all traces, that is done again as such.
    fn whole(&mut self, lower: impl Fn(&mut Self) -> Lowered<Formula>) -> Lowered<(Formula, Uses)> {
        let start = Position { at_first: true, depth: self.position.depth, ..Position::default() };
        let (formula, uses) = self.apart(start, &lower)?;
        if !uses.compares_traces && uses.rates.is_empty() {
            return Ok((formula, uses));
        }
        let aligned = uses.compares_traces && uses.has_intervals;
        self.apart(Position { global: !aligned, aligned, between_traces: true, ..start }, &lower)
    }

    /// Lowers a formula, and says what it alone uses.
    fn apart(&mut self, position: Position, lower: impl Fn(&mut Self) -> Lowered<Formula>) -> Lowered<(Formula, Uses)> {
        let outer = std::mem::take(&mut self.uses);
        let partition = self.fresh(Role::Data).slot;
        let formula = self.at(Position { partition, ..position }, lower);
        let mut uses = std::mem::replace(&mut self.uses, outer);
        uses.mentions.sort();
        uses.mentions.dedup();
        uses.rates.sort_unstable();
        uses.rates.dedup();
        uses.depth = uses.depth.saturating_sub(position.depth);
        let formula = formula?;
        if uses.has_intervals {
            uses.partitions.push(partition::partition_of(partition, &formula));
        }
        uses.partitions.sort_by_key(|partition| partition.id);
        uses.partitions.dedup_by_key(|partition| partition.id);
        Ok((formula, uses))
    }

    fn inherit(&mut self, uses: &Uses, span: Span) -> Lowered<()> {
        self.uses.rates.extend(&uses.rates);
        self.uses.compares_traces |= uses.compares_traces;
        self.uses.has_intervals |= uses.has_intervals;
        self.uses.partitions.extend(uses.partitions.iter().cloned());
        self.grow(uses.rates.len() + uses.partitions.len(), uses.depth + 4, span)
    }

    /// Finds the faults of a declaration that no property may be using.
    pub fn check_unused(&mut self, name: &'a Name, meaning: Meaning<'a>) -> Lowered<()> {
        if let Some((circle, _)) = self.place_in_circle(name) {
            return self.circle(circle, name).map(drop);
        }
        let (parameters, body) = match meaning {
            Meaning::Const(_) => return self.named_value(name).map(drop),
            Meaning::Define(parameters, body) => (parameters, body),
            Meaning::Property(..) => return Ok(()),
        };
        let scope: Vec<_> =
            parameters.iter().map(|name| (name.text.clone(), Expr::Var(self.fresh(Role::Data)).into())).collect();
        let position = Position { unapplied: true, ..Position::default() };
        self.expand(name, name.span, scope, |this| {
            let as_formula = this.at(position, |this| this.formula(body)).map(drop);
            as_formula.or_else(|fault| {
                let as_value =
                    this.at(position, |this| this.around(body.span, |this| this.value(body).map(|_| Kind::Bool(true))));
                as_value.map(drop).map_err(|other| if this.defines_value(parameters, body) { other } else { fault })
            })
        })
    }

    fn at<T>(&mut self, position: Position, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = std::mem::replace(&mut self.position, position);
        let lowered = lower(self);
        self.position = outer;
        lowered
    }

    fn negated<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.at(Position { negated: !self.position.negated, ..self.position }, lower)
    }

    /// A formula whose text stands in the current scope.
    fn node(&self, kind: Kind, span: Span) -> Formula {
        Formula { scope: self.scope.clone(), ..Formula::new(kind, span) }
    }

    /// One level further into the formula.
    fn deeper<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.grow(1, 1, span)?;
        self.at(Position { depth: self.position.depth + 1, ..self.position }, lower)
    }

    fn grow(&mut self, parts: usize, depth: usize, span: Span) -> Lowered<()> {
        let span = self.position.call.unwrap_or(span);
        self.parts += parts;
        self.uses.depth = self.uses.depth.max(self.position.depth + depth);
        if self.position.depth + depth > MAX_EXPANDED_DEPTH {
            return Err(Fault::new(
                Code::Limit,
                span,
                format!("with its definitions expanded, this is nested more than {MAX_EXPANDED_DEPTH} deep"),
            ));
        }
        if self.parts > MAX_PARTS {
            return Err(Fault::new(
                Code::Limit,
                span,
                format!("with their definitions expanded, the formulas have more than {MAX_PARTS} parts"),
            ));
        }
        Ok(())
    }

    /// Lowers the body of the declaration `name`, which sees only `scope` and other declarations.
    fn expand<T>(
        &mut self,
        name: &Name,
        used: Span,
        scope: Vec<(String, Operand)>,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        if self.expanding.contains(&name.span) {
            return Err(defined_by_itself(name, used));
        }
        self.expanding.push(name.span);
        let outer = std::mem::replace(&mut self.scope, Scope::default().with(scope));
        let lowered = self.deeper(used, lower);
        self.scope = outer;
        self.expanding.pop();
        lowered
    }

    /// The name, the parameters and the body of a definition. With `args`, it is being called.
    fn definition(
        &mut self,
        used: &Name,
        args: Option<&[ast::Argument]>,
    ) -> Lowered<(&'a Name, &'a [Name], &'a ast::Expr)> {
        let Some(&(name, Meaning::Define(parameters, body))) = self.names.items.get(used.text.as_str()) else {
            return Err(Fault::unknown_name(used.span, "definition", &used.text));
        };
        let Some(args) = args else { return Ok((name, parameters, body)) };
        if parameters.len() != args.len() || args.iter().any(|arg| arg.field.is_some()) {
            let message =
                format!("the definition `{}` takes {} arguments, without field names", name.text, parameters.len());
            return Err(Fault::new(Code::Formula, used.span, message)
                .hint(format!("to mean the trace's own name, quote it: '{}'", name.text)));
        }
        // A value cannot be meant as an atom, nor a call with arguments as a field that is true.
        if !self.defines_value(parameters, body) {
            let what = if parameters.is_empty() { "a definition" } else { Mention::WITH_PARAMETERS };
            self.mention(used.span, Mention::Hides(used.text.clone(), what));
        }
        Ok((name, parameters, body))
    }

    /// Expands a call of a definition. Its arguments have the values that they have at the call.
    fn call<T>(
        &mut self,
        used: &Name,
        args: &[ast::Argument],
        lower: impl FnOnce(&mut Self, &'a ast::Expr) -> Lowered<T>,
    ) -> Lowered<T> {
        let (name, parameters, body) = self.definition(used, Some(args))?;
        let mut scope = Vec::new();
        for (parameter, arg) in parameters.iter().zip(args) {
            scope.push((parameter.text.clone(), self.argument(&arg.value)?));
        }
        let position = Position { call: self.position.call.or(Some(used.span)), ..self.position };
        self.expand(name, used.span, scope, |this| this.at(position, |this| lower(this, body)))
    }

    fn meaning(&self, name: &Name) -> Option<Meaning<'a>> {
        self.names.items.get(name.text.as_str()).filter(|_| !name.quoted).map(|(_, meaning)| *meaning)
    }

    fn variable(&self, name: &Name) -> Option<&Operand> {
        self.scope.get(&name.text).filter(|_| !name.quoted)
    }

    fn fresh(&mut self, role: Role) -> Var {
        self.slots += 1;
        Var { slot: self.slots - 1, role }
    }

    fn mention(&mut self, span: Span, mention: Mention) {
        self.uses.mentions.push((span, mention));
    }

    /// Lowers a formula whose values may need something bound around it.
    fn around(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lowered<Kind>) -> Lowered<Formula> {
        let outer = std::mem::take(&mut self.hoisted);
        let kind = lower(self);
        let hoisted = std::mem::replace(&mut self.hoisted, outer);
        self.grow(hoisted.len(), hoisted.len(), span)?;
        let wrap = |body: Formula, hoisted: Hoisted| match hoisted {
            Hoisted::With(var, source) => Kind::With(var, source, body),
            Hoisted::Some(var, condition) => {
                let body = self.node(Kind::And([body].into_iter().chain(condition).collect()), span);
                Kind::Exists(vec![Binder { var, name: "_".into(), span, sort: None }], body)
            }
        };
        let inner = self.node(kind?, span);
        let conditions = hoisted.iter().filter_map(|hoisted| match hoisted {
            Hoisted::Some(_, condition) => condition.as_ref(),
            Hoisted::With(..) => None,
        });
        let mut used = Vec::new();
        conditions.chain([&inner]).for_each(|formula| formula.each_own_var(&mut |var| used.push(var)));
        let whole = hoisted.into_iter().rfold(inner, |body, hoisted| self.node(wrap(body, hoisted), span));
        Ok(match self.beyond_end(used, span) {
            Some(open) => self.node(Kind::Or(vec![whole, open]), span),
            None => whole,
        })
    }

    fn needs_clock(&self, span: Span) -> Lowered<()> {
        if self.position.aligned { Ok(()) } else { self.needs_trace(span) }
    }

    /// Refuses, in a property over all traces, what makes sense only in one of them.
    fn needs_trace(&self, span: Span) -> Lowered<()> {
        let fault = Fault::new(
            Code::Formula,
            self.position.call.unwrap_or(span),
            "this property is over all traces, so say which trace this is about",
        );
        if self.position.between_traces {
            Err(fault.hint("write `F @ m`, `state(m, t) |= F` or `rate(F)`"))
        } else {
            Ok(())
        }
    }
}

fn defined_by_itself(name: &Name, used: Span) -> Fault {
    Fault::new(Code::Declaration, used, format!("`{}` is defined in terms of itself", name.text))
        .hint(format!("to mean the trace's own name, quote it: '{}'", name.text))
}
