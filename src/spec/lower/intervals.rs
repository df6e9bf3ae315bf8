//! The sorts and functions of classic TTL that speak of intervals, and of traces on one clock.

use super::{Lowered, Lowerer};
use crate::spec::{Atom, Expr, Formula, Kind, Landmark, Moment, Partition, Role, Var};
use crate::syntax::ast::{self, Kind as Ast};
use crate::syntax::{Fault, Span};
use crate::term::{Function, Term};

impl Lowerer<'_> {
    /// The id of the partition of the property at hand.
    fn partition(&mut self, span: Span) -> Lowered<u32> {
        self.needs_clock(span)?;
        self.uses.has_intervals = true;
        Ok(self.position.partition)
    }

    fn interval_function(&mut self, function: Function, argument: Expr, span: Span) -> Lowered<Expr> {
        Ok(Expr::Apply(function, vec![argument, Expr::Const(Term::Number(u64::from(self.partition(span)?).into()))]))
    }

    /// A variable of the sort `interval` or `whole_time`: a time point of a kind, and the value that its name stands for.
    pub(super) fn landmark_variable(&mut self, is_interval: bool, span: Span) -> Lowered<(Var, Formula, Expr)> {
        let (var, id) = (self.fresh(Role::Time), self.partition(span)?);
        let (landmark, stamp) = (
            if is_interval { Landmark::IntervalStart(id) } else { Landmark::WholeStamp },
            Expr::Stamp(Moment::Var(var)),
        );
        let sort = Formula::new(Kind::At(Moment::Var(var), Formula::new(Kind::Landmark(landmark), span)), span);
        Ok((
            var,
            sort,
            if is_interval { self.interval_function(Function::IntervalNumber, stamp, span)? } else { stamp },
        ))
    }

    /// `begin(I)`, `end(I)`, `time(I)`, `interval(T)` and `last_interval`, if the expression is one of them.
    pub(super) fn interval_value(&mut self, written: &ast::Expr) -> Option<Lowered<Expr>> {
        let (name, argument) = match &*written.kind {
            Ast::Name(name) if name.text == "last_interval" && self.variable(name).is_none() => (name, None),
            Ast::Call(name, args) if args.len() == 1 && args[0].field.is_none() => (name, Some(&args[0].value)),
            _ => return None,
        };
        let function = match (name.text.as_str(), argument) {
            _ if name.quoted || self.meaning(name).is_some() => return None,
            ("begin" | "time", Some(_)) => Function::Begin,
            ("end", Some(_)) => Function::End,
            ("interval", Some(_)) => Function::IntervalAt,
            (_, None) => Function::LastInterval,
            _ => return None,
        };
        let argument = argument.map_or(Ok(Expr::Const(Term::Number(0u64.into()))), |argument| self.number(argument));
        Some(argument.and_then(|argument| match argument.interval_start().filter(|_| function == Function::Begin) {
            Some(start) => Ok(Expr::Stamp(start)),
            None => self.interval_function(function, argument, written.span),
        }))
    }
}

/// The atoms that cut a property's time: all that it reads, true or false, each in the trace that it names, if it names one.
pub(super) fn partition_of(id: u32, formula: &Formula) -> Partition {
    fn collect(formula: &Formula, trace: Option<&Term>, atoms: &mut indexmap::IndexSet<(Option<Term>, Atom)>) {
        match &*formula.kind {
            Kind::Atom(atom) => {
                atoms.extend([true, false].map(|truth| (trace.cloned(), Atom { truth, ..atom.clone() })))
            }
            Kind::Across(name, body) => collect(body, name.as_const(), atoms),
            _ => formula.children().into_iter().for_each(|child| collect(child, trace, atoms)),
        }
    }
    let mut atoms = indexmap::IndexSet::new();
    collect(formula, None, &mut atoms);
    Partition { id, atoms: atoms.into_iter().collect() }
}

pub(super) fn not_on_one_clock(span: Span) -> Fault {
    let fault = Fault::new(
        span,
        "a property that compares traces by intervals puts them on one clock, so it cannot take one trace by itself",
    );
    fault.hint("write `state(m, t) |= F`, or check this in a property of its own")
}
