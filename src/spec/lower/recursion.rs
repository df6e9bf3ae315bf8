//! Definitions that refer to themselves. They are not expanded, but lowered once, as relations.

use super::values::{equation, not_a_value};
use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::circles::{Circles, circular, edges};
use crate::spec::names::Meaning;
use crate::spec::{
    AggregateOp, Call, Circle, Comparison, Expr, Formula, Kind, Member, Property, Relation, Role, Source, Var,
};
use crate::syntax::ast::{self, Argument, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use std::sync::Arc;

impl Lowerer<'_> {
    /// A name in a definition may also be a variable or a term. So the definitions whose texts name each other are lowered
    /// on trial, as if they were circles, and the calls that this leaves show which really are.
    pub(crate) fn find_circles(&mut self) {
        let named = |(_, meaning): &(&Name, Meaning<'_>)| {
            let mut items = Vec::new();
            if let Meaning::Define(_, body) = meaning {
                self.add_named(body, &mut items);
            }
            items
        };
        let suspects = circular(&self.names.items.values().map(named).collect::<Vec<_>>());
        let mut called = vec![Vec::new(); self.names.items.len()];
        let mut trial = Lowerer::new(self.names, self.sources, self.left);
        trial.circles = Circles::of(suspects.clone());
        for (circle, items) in suspects.iter().enumerate() {
            for &item in items {
                let position = Position { circle: Some(circle), unapplied: true, ..Position::default() };
                // One that cannot be lowered shows its own fault later, if it stays in the circle.
                called[item] = match trial.member(item, position) {
                    Ok(member) => edges(&member.definition.formula).iter().map(|edge| items[edge.callee]).collect(),
                    Err(_) => items.clone(),
                };
            }
            trial.circles.places.retain(|item, _| !items.contains(item));
            for real in circular(&called).into_iter().filter(|real| items.contains(&real[0])) {
                let index = trial.circles.members.len();
                trial.circles.places.extend(real.iter().enumerate().map(|(member, &item)| (item, (index, member))));
                trial.circles.members.push(real);
            }
        }
        self.circles = Circles::of(circular(&called));
    }

    fn add_named(&self, written: &ast::Expr, items: &mut Vec<usize>) {
        if let Ast::Name(name) | Ast::Call(name, _) = &*written.kind
            && matches!(self.meaning(name), Some(Meaning::Define(..)))
        {
            items.extend(self.names.items.get_index_of(name.text.as_str()));
        }
        written.kind.children().into_iter().for_each(|child| self.add_named(child, items));
    }

    /// The circle of a recursive definition, and its position there.
    pub(super) fn place_in_circle(&self, name: &Name) -> Option<(usize, usize)> {
        let item = self.names.items.get_index_of(name.text.as_str())?;
        self.circles.places.get(&item).copied()
    }

    pub(super) fn circle(&mut self, index: usize, used: &Name) -> Lowered<Arc<Circle>> {
        match self.circles.lowered.get(&index) {
            Some(Some(lowered)) => return lowered.clone(),
            Some(None) => return Err(super::defined_by_itself(used, used.span)),
            None => self.circles.lowered.insert(index, None),
        };
        let position = Position { circle: Some(index), depth: self.position.depth, ..Position::default() };
        let id = self.fresh(Role::Data).slot;
        let members = self.circles.members[index].clone().into_iter().map(|item| self.member(item, position));
        let lowered = members.collect::<Lowered<_>>().and_then(|members| Circle::new(id, members)).map(Arc::new);
        self.circles.lowered.insert(index, Some(lowered.clone()));
        lowered
    }

    fn member(&mut self, item: usize, position: Position) -> Lowered<Member> {
        let name = self.names.items[item].0;
        let (_, written, body) = self.definition(name, None)?;
        let mut parameters: Vec<Var> = written.iter().map(|_| self.fresh(Role::Data)).collect();
        let scope = written.iter().zip(&parameters).map(|(name, var)| (name.text.clone(), Expr::Var(*var).into()));
        let scope: Vec<_> = scope.collect();
        let result = self.defines_value(written, body).then(|| self.fresh(Role::Data));
        parameters.extend(result);
        let lower = |this: &mut Self| match result {
            Some(result) => this.around(body.span, |this| Ok(equation(result, this.value(body)?.expr))),
            None => this.formula(body),
        };
        let (formula, uses) = self.apart(position, |this| this.expand(name, name.span, scope.clone(), lower))?;
        if uses.compares_traces || uses.has_intervals || !uses.rates.is_empty() {
            let message = format!("`{}` is recursive, so it cannot speak of other traces or of intervals", name.text);
            return Err(Fault::new(Code::Declaration, name.span, message));
        }
        Ok(Member {
            parameters,
            definition: Arc::new(Property::new(name.text.clone(), None, name.span, formula, uses)),
        })
    }

    /// `result` takes the value of a definition that has one.
    fn recursive_call(&mut self, name: &Name, written: &[Argument], result: Option<Var>, span: Span) -> Lowered<Kind> {
        let (_, parameters, body) = self.definition(name, Some(written))?;
        match (self.defines_value(parameters, body), result) {
            (true, None) => return Err(super::formulas::not_a_formula(span)),
            (false, Some(_)) => return Err(not_a_value(span)),
            _ => self.needs_trace(span)?,
        }
        self.doubt_first_point(span);
        let Some((index, member)) = self.place_in_circle(name) else {
            return Err(Fault::unknown_name(name.span, "definition", &name.text));
        };
        let circle = (self.position.circle != Some(index)).then(|| self.circle(index, name)).transpose()?;
        let mut args = Vec::new();
        for arg in written {
            let value = self.argument(&arg.value)?.expr;
            let is_plain = value.as_const().is_some() || matches!(value, Expr::Var(Var { role: Role::Data, .. }));
            let equal = Relation::Compare(Comparison::Equal);
            args.push(if is_plain { value } else { Expr::Var(self.related_value(equal, value, arg.value.span)) });
        }
        args.extend(result.map(Expr::Var));
        let call = Call { circle, member, args };
        call.definitions().try_for_each(|definition| self.inherit(&definition.uses, span))?;
        Ok(Kind::Call(call))
    }

    pub(super) fn recursive_formula(&mut self, name: &Name, args: &[Argument], span: Span) -> Lowered<Kind> {
        self.recursive_call(name, args, None, span)
    }

    pub(super) fn recursive_value(&mut self, name: &Name, args: &[Argument], span: Span) -> Lowered<Expr> {
        let result = self.fresh(Role::Data);
        let body: Formula = self.around(span, |this| this.recursive_call(name, args, Some(result), span))?;
        Ok(self.computed(Source::Aggregate { op: AggregateOp::Only, binders: Vec::new(), value: Some(result), body }))
    }
}
