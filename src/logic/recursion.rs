//! The formulas by which a recursive definition is worked out from what has newly become true.

use super::node::{Call, Id, Node, Source, Vars};
use super::store::Logic;
use crate::time::Window;

/// One inner call of a formula.
pub(crate) struct Derivative {
    pub call: Call,
    /// The windows that the call stands in, the innermost first.
    pub windows: Vec<Window>,
    /// The ways of making the formula true that use the call, with the variables of the `exists` around it set free.
    /// `None` if they cannot be told from the others.
    pub formula: Option<Id>,
}

impl Logic {
    pub fn call(&mut self, call: Call) -> Id {
        self.add(Node::Call(call))
    }

    /// With F' for a derivative of F: `(F & G)' = F' & G`, `(F | G)' = F'`, `(exists X. F)' = F'` and
    /// `(reach(W) F)' = reach(W) F'`.
    pub fn derivatives(&mut self, id: Id) -> Vec<Derivative> {
        if !self.has_inner_call(id) {
            return Vec::new();
        }
        let node = self.node(id).clone();
        if let Node::Call(call) = node {
            return vec![Derivative { call, windows: Vec::new(), formula: Some(id) }];
        }
        let mut all = Vec::new();
        for part in node.children() {
            for Derivative { call, mut windows, formula } in self.derivatives(part) {
                let formula = formula.and_then(|formula| self.around_derivative(&node, part, formula));
                if let Node::Reach(window, _) = node {
                    windows.push(window);
                }
                all.push(Derivative { call, windows, formula });
            }
        }
        all
    }

    fn around_derivative(&mut self, node: &Node, part: Id, derivative: Id) -> Option<Id> {
        if let Node::And(parts) = node {
            let freed = self.free(derivative) - self.free(part);
            let others: Vec<Id> = parts.iter().copied().filter(|other| *other != part).collect();
            let is_captured = others.iter().any(|&other| self.binds_any(other, &freed));
            return (!is_captured).then(|| self.and([derivative].into_iter().chain(others)));
        }
        if let Node::Reach(window, _) = node {
            return Some(self.reach(*window, derivative));
        }
        matches!(node, Node::Or(_) | Node::Exists(..)).then_some(derivative)
    }

    /// A formula that stands twice, as in `becomes`, binds the same variables twice.
    fn binds_any(&self, id: Id, vars: &Vars) -> bool {
        let is_bound = |own: &[_]| own.iter().any(|var| vars.contains(var));
        let binds = |node: &Node| {
            matches!(node, Node::Exists(own, _) if is_bound(own))
                || matches!(node, Node::With(_, Source::Aggregate(aggregate), _) if is_bound(&aggregate.vars))
        };
        !vars.is_empty() && self.any_within(&[id], binds)
    }

    /// A formula that implies `body` wherever `own` was true one point earlier. In a monotone circle, `own` lasts
    /// as long as it holds.
    pub fn after_being_true(&mut self, body: Id, own: Id) -> Id {
        self.assuming(body, own, false)
    }

    fn assuming(&mut self, id: Id, own: Id, is_earlier: bool) -> Id {
        if id == own && is_earlier {
            return self.boolean(true);
        }
        let node = self.node(id).clone();
        let mut each = |parts: &[Id], is_earlier: bool| -> Vec<Id> {
            parts
                .iter()
                .map(|&part| if self.has_inner_call(part) { self.assuming(part, own, is_earlier) } else { part })
                .collect()
        };
        if let Node::And(parts) = &node {
            let parts = each(parts, is_earlier);
            self.and(parts)
        } else if let Node::Or(parts) = &node {
            let parts = each(parts, is_earlier);
            self.or(parts)
        } else if let Node::Exists(vars, body) = node {
            let body = each(&[body], is_earlier)[0];
            self.exists(vars, body)
        } else if let Node::Reach(window, body) = node
            && window == Window::NEXT.mirrored()
            && !is_earlier
        {
            let body = each(&[body], true)[0];
            if *self.node(body) == Node::Bool(true) { body } else { self.reach(window, body) }
        } else {
            id
        }
    }
}
