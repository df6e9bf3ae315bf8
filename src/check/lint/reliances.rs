//! What the properties rely on, which decides whether a reader's doubt matters.

use crate::spec::{
    AggregateOp, Arguments, Atom, Expr, Formula, Kind, Mention, Moment, Part, Pattern, Property, Relation, Source,
    Spec, Var,
};
use crate::syntax::Span;
use crate::term::date::DateForm;
use crate::term::{Number, Term};
use crate::time::Window;
use crate::trace::{Doubt, Reliance};
use std::collections::{HashMap, HashSet};

/// Of one property.
#[derive(Debug, Default)]
pub(crate) struct Reliances {
    relates_records: bool,
    pub orders_points: bool,
    measures_time: bool,
    looks_one_step: bool,
    fields: HashSet<String>,
    fields_as_times: HashSet<String>,
    ordered_fields: HashSet<String>,
    atoms: HashSet<String>,
    constants: HashSet<String>,
    /// The fields that each variable stands in.
    fields_of: HashMap<Var, Vec<String>>,
}

impl Reliances {
    /// `stamp_fields` are those that `read` statements turn into stamps.
    pub fn of(property: &Property, spec: &Spec, stamp_fields: &[&String]) -> Reliances {
        let mut reliances = Reliances::default();
        reliances.add(property, spec, stamp_fields);
        reliances
    }

    fn add(&mut self, property: &Property, spec: &Spec, stamp_fields: &[&String]) {
        self.relates_records = property.is_global() || !property.parts.iter().all(tests_each_record);
        let times: Vec<Span> = spec
            .reached(property)
            .into_iter()
            .flat_map(|(reached, _)| &reached.uses.mentions)
            .filter(|(_, mention)| matches!(mention, Mention::Unit | Mention::Date))
            .map(|(span, _)| *span)
            .collect();
        let mut formulas = Vec::new();
        gather(property, &mut formulas);
        for formula in &formulas {
            if let Kind::Atom(atom) = &*formula.kind {
                self.add_atom(atom, covers_any(formula.span, &times));
            }
        }
        // A value is picked from those inside it, which come later in the list.
        for formula in formulas.iter().rev() {
            if let Kind::With(result, Source::Aggregate { op, value, body, .. }, _) = &*formula.kind {
                self.add_computed(*result, *op, value.filter(|_| op.picks()), body);
            }
        }
        for formula in formulas {
            self.orders_points |= orders_points(formula);
            if let Kind::Sometime(window, _) | Kind::Throughout(Some(window), _) | Kind::Until(window, ..) =
                &*formula.kind
            {
                self.measures_time |= is_measured(window);
                self.looks_one_step |= window.high.is_some_and(|high| high.steps != 0 && high.offset == Number::ZERO);
            }
            if let Kind::Relation(relation, a, b) = &*formula.kind {
                self.add_relation(*relation, [a, b], covers_any(formula.span, &times), stamp_fields);
            }
        }
        self.orders_points |= self.measures_time;
    }

    /// `picked` is the variable whose values the result takes as they are.
    fn add_computed(&mut self, result: Var, op: AggregateOp, picked: Option<Var>, body: &Formula) {
        self.orders_points |= !op.is_pointwise();
        self.measures_time |= matches!(op, AggregateOp::Duration | AggregateOp::TotalDuration);
        let mut sources = Vec::from_iter(picked);
        body.walk(&mut |part| {
            if let Kind::Relation(_, Expr::Var(own), Expr::Var(source)) = &*part.kind {
                sources.extend((Some(*own) == picked).then_some(*source));
            }
        });
        let fields = sources.iter().filter_map(|var| self.fields_of.get(var)).flatten().cloned().collect();
        self.fields_of.insert(result, fields);
    }

    fn add_atom(&mut self, atom: &Atom, has_time_constant: bool) {
        self.atoms.extend(atom.name.clone());
        let fields = match &atom.args {
            Arguments::Positional(_) => return self.fields.extend(atom.name.clone()),
            Arguments::Named(fields) => fields,
        };
        for (field, pattern) in fields {
            self.fields.insert(field.clone());
            if let Pattern::Var(var) = pattern {
                self.fields_of.entry(*var).or_default().push(field.clone());
            }
            if let Pattern::Const(term) | Pattern::Test(_, term) = pattern {
                self.add_constant(term);
                if has_time_constant && term.as_number().is_some() {
                    self.fields_as_times.insert(field.clone());
                }
            }
            if matches!(pattern, Pattern::Test(comparison, _) if comparison.is_order()) {
                self.ordered_fields.insert(field.clone());
            }
        }
    }

    fn add_relation(
        &mut self,
        relation: Relation,
        sides: [&Expr; 2],
        has_time_constant: bool,
        stamp_fields: &[&String],
    ) {
        let mut fields: Vec<String> = Vec::new();
        for side in sides {
            side.each_var(&mut |var| fields.extend(self.fields_of.get(&var).into_iter().flatten().cloned()));
            if let Some(term) = side.as_const() {
                self.add_constant(term);
            }
        }
        let has_stamp = sides.into_iter().any(Expr::has_stamp);
        self.measures_time |= has_stamp;
        if has_stamp || has_time_constant || fields.iter().any(|field| stamp_fields.contains(&field)) {
            self.fields_as_times.extend(fields.iter().cloned());
        }
        if matches!(relation, Relation::Compare(comparison) if comparison.is_order()) {
            self.ordered_fields.extend(fields);
        }
    }

    fn add_constant(&mut self, term: &Term) {
        if let Term::Text(text) = term {
            self.constants.insert(text.clone());
        }
        for part in term.parts() {
            self.add_constant(part);
        }
    }

    pub fn matters(&self, doubt: &Doubt) -> bool {
        doubt.matters_if.iter().all(|reliance| self.has(reliance))
    }

    fn has(&self, reliance: &Reliance) -> bool {
        match reliance {
            Reliance::RelatesRecords => self.relates_records,
            Reliance::OrdersPoints => self.orders_points,
            Reliance::MeasuresTime => self.measures_time,
            Reliance::LooksOneStep => self.looks_one_step,
            Reliance::HasDateUnlike(form) => {
                self.constants.iter().filter_map(|text| DateForm::of(text)).any(|other| !form.sorts_with(other))
            }
            Reliance::Reads(field) => self.fields.contains(field),
            Reliance::Ignores(field) => !self.fields.contains(field),
            Reliance::TreatsAsTime(field) => self.fields_as_times.contains(field),
            Reliance::Orders(field) => self.ordered_fields.contains(field),
            Reliance::NamesOneOf(names) => names.iter().any(|name| self.atoms.contains(name)),
            Reliance::HasConstant(text) => self.constants.contains(text),
            Reliance::Confuses { blocks, fields } => {
                let is_read = |name: &Option<String>| name.as_ref().is_none_or(|name| self.fields.contains(name));
                let read: Vec<&Vec<i64>> =
                    fields.iter().filter(|(name, _)| is_read(name)).map(|(_, values)| values).collect();
                let keys: HashSet<Vec<i64>> =
                    (0..*blocks).map(|block| read.iter().map(|values| values[block]).collect()).collect();
                // A record that comes a little late cuts a block in two, so a few may share their key.
                keys.len() * 4 <= blocks * 3
            }
        }
    }
}

/// The formulas of the property's instances, and those of the properties that it names.
fn gather<'p>(property: &'p Property, found: &mut Vec<&'p Formula>) {
    let mut todo = vec![property];
    let mut seen = HashSet::new();
    while let Some(property) = todo.pop() {
        for part in &property.parts {
            let sorts = part.binders.iter().flat_map(|binder| &binder.sort);
            for root in sorts.chain([without_outer_eventually(part)]) {
                root.walk(&mut |formula| {
                    found.push(formula);
                    if let Kind::Verdict(named, _) = &*formula.kind
                        && seen.insert(&named.name)
                    {
                        todo.push(named);
                    } else if let Kind::Call(call) = &*formula.kind {
                        let new = call.definitions().filter(|definition| seen.insert(&definition.name));
                        todo.extend(new.map(|definition| &**definition));
                    }
                });
            }
        }
    }
}

/// From the first point, `eventually` without a window sees every point, in whatever order.
fn without_outer_eventually(part: &Part) -> &Formula {
    if let Kind::Sometime(window, body) = &*part.body.kind
        && !part.at_every_point
        && window.is_future()
        && window.holds_own_point()
        && window.high.is_none()
        && window.max_points.is_none()
    {
        return body;
    }
    &part.body
}

fn orders_points(formula: &Formula) -> bool {
    if let Kind::Sometime(window, _) = &*formula.kind {
        return *window != Window::EVERYWHERE;
    }
    matches!(&*formula.kind, Kind::Throughout(..) | Kind::Until(..) | Kind::Order(..) | Kind::At(Moment::Last, _))
}

fn is_measured(window: &Window) -> bool {
    [window.low, window.high].iter().flatten().any(|bound| bound.offset != Number::ZERO || bound.steps != 0)
}

/// `never p(...)` or `always (p(X) => X < 3)`, whose verdict is the same wherever the records lie.
fn tests_each_record(part: &Part) -> bool {
    let (condition, consequence) = match (part.as_implication(), &*part.body.kind) {
        (Some((condition, consequence)), _) => (condition, Some(consequence)),
        (None, Kind::Not(condition)) => (condition, None),
        (None, _) => return false,
    };
    part.at_every_point
        && own_atoms(condition) == Some(1)
        && consequence.is_none_or(|formula| own_atoms(formula) == Some(0))
}

/// How many atoms it has, if it is made of only atoms, comparisons and connectives, and no atom is negated.
fn own_atoms(formula: &Formula) -> Option<usize> {
    let counts: Vec<usize> = formula.children().into_iter().map(own_atoms).collect::<Option<_>>()?;
    let inside: usize = counts.iter().sum();
    match &*formula.kind {
        Kind::Atom(_) => Some(1),
        Kind::Relation(_, a, b) if a.has_stamp() || b.has_stamp() => None,
        Kind::Bool(_) | Kind::Relation(..) | Kind::Match(..) | Kind::Member(..) => Some(0),
        // Either of some records is as good as one.
        Kind::Or(_) => counts.into_iter().max(),
        Kind::And(_) | Kind::Exists(..) => Some(inside),
        Kind::Not(_) | Kind::Implies(..) | Kind::Iff(..) | Kind::Forall(..) => (inside == 0).then_some(0),
        Kind::Order(..)
        | Kind::Sometime(..)
        | Kind::Throughout(..)
        | Kind::Until(..)
        | Kind::At(..)
        | Kind::In(..)
        | Kind::Across(..)
        | Kind::Landmark(_)
        | Kind::With(..)
        | Kind::Call(_)
        | Kind::Verdict(..) => None,
    }
}

fn covers_any(span: Span, others: &[Span]) -> bool {
    others.iter().any(|other| span.covers(*other))
}
