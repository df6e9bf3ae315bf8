//! Comparisons between the fields of different records, such as `abs(row(id: A).x - row(id: B).x) <= 8`, as joins.
//!
//! Taken as they stand, these must be tried for every pair of keys. A field that has a value has it from some record, so
//! such a comparison implies one between the variables of two atoms, and an index can find the pairs that pass that.

use super::node::{Aggregate, Id, Node, Source, Vars};
use super::store::Logic;
use crate::spec::{AggregateOp, Comparison, Expr, Pattern, Relation, Var};

/// A conjunction implies its `join`, or one of `lacking`.
pub(crate) struct FieldJoin {
    pub join: Id,
    /// That a field has no value, for those under a negation, which then holds.
    pub lacking: Vec<Id>,
}

/// A field in a comparison: the variable that holds its value, and the atom that would give that variable the value.
struct Field {
    var: Var,
    aggregate: Aggregate,
    atom: Id,
}

impl Logic {
    /// `None` unless some part compares a field whose keys need values with one of other keys, or with a variable of `bound`.
    pub fn field_join(&mut self, parts: &[Id], bound: &Vars) -> Option<FieldJoin> {
        let (mut vars, mut implied, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        for &part in parts {
            let Some((fields, test)) = self.compared_fields(part) else { continue };
            let keys: Vec<Vars> = fields.iter().map(|field| self.group_vars(&field.aggregate)).collect();
            let meets_bound = !self.free(test).is_disjoint(bound);
            let is_apart = |a: &Vars| {
                !a.is_subset(bound) && (meets_bound || keys.iter().any(|b| !b.is_empty() && a.is_disjoint(b)))
            };
            if !keys.iter().any(is_apart) || fields.iter().any(|field| vars.contains(&field.var)) {
                continue;
            }
            implied.push(test);
            for Field { var, aggregate, atom } in fields {
                vars.push(var);
                implied.push(atom);
                if let Node::Not(_) = self.node(test) {
                    let is_known = self.relation(Relation::Compare(Comparison::Equal), Expr::Var(var), Expr::Var(var));
                    let is_unknown = self.not(is_known);
                    lacking.push(self.add(Node::With(var, Source::Aggregate(aggregate), is_unknown)));
                }
            }
        }
        if vars.is_empty() {
            return None;
        }
        // The comparisons of the keys themselves, such as `A < B`, leave fewer pairs.
        let join = self.and(implied);
        let tests = parts
            .iter()
            .copied()
            .filter(|&part| self.is_comparison(part) && self.free(part).is_subset(&(self.free(join) | bound)));
        let all: Vec<Id> = tests.chain([join]).collect();
        let all = self.and(all);
        // Moved inwards, the quantifiers would hide the comparisons from the atoms.
        Some(FieldJoin { join: self.add(Node::Exists(vars, all)), lacking })
    }

    /// The fields, and the comparison or its negation.
    fn compared_fields(&mut self, mut id: Id) -> Option<(Vec<Field>, Id)> {
        let mut fields = Vec::new();
        while let Node::With(var, Source::Aggregate(aggregate), body) = self.node(id).clone() {
            let (AggregateOp::Only, &[value], Node::Atom(atom)) =
                (aggregate.op, &aggregate.vars[..], self.node(aggregate.body))
            else {
                return None;
            };
            if !atom.vars().contains(&value)
                || !self.free(body).contains(&var)
                || atom.vars().iter().any(|key| key.role.may_lack_value() && *key != value)
            {
                return None;
            }
            let atom = atom.map_vars(|own| Pattern::Var(if own == value { var } else { own }));
            fields.push(Field { var, aggregate, atom: self.add(Node::Atom(atom)) });
            id = body;
        }
        self.is_comparison(id).then_some((fields, id))
    }
}
