//! The state of a question about an expression, whose answer rests on others. Definitions may name each other in circles.

use crate::syntax::ast;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;

/// More questions than those about the deepest formula that can be expanded.
const MOST_DEPTH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Value,
    OpenPattern,
    /// Of the body of a definition. Where a number is needed, more calls are functions.
    DefinedValue {
        needs_number: bool,
    },
}

type Answers = RefCell<HashMap<(Question, usize), bool>>;

#[derive(Debug, Default)]
pub(super) struct Inquiry {
    /// By the address of the expression, which may be that of another once the outermost question is answered.
    passing: Answers,
    /// Those about definitions, which stay where they are.
    lasting: Answers,
    depth: Cell<usize>,
    /// Those of the definition that the question has entered, which sees no other variable.
    pub parameters: RefCell<Option<Vec<String>>>,
}

impl Inquiry {
    /// A question that comes back to itself is answered no. Of one that goes too deep, the answer is that which has the
    /// expression expanded, and so refused.
    pub fn answer(&self, question: Question, written: &ast::Expr, work_out: impl FnOnce() -> bool) -> bool {
        let answers = if let Question::DefinedValue { .. } = question { &self.lasting } else { &self.passing };
        let (key, depth) = ((question, std::ptr::from_ref::<ast::Kind>(&written.kind).addr()), self.depth.get());
        if let Some(&known) = answers.borrow().get(&key) {
            return known;
        }
        if depth > MOST_DEPTH {
            return question != Question::OpenPattern;
        }
        answers.borrow_mut().insert(key, false);
        self.depth.set(depth + 1);
        let answer = work_out();
        self.depth.set(depth);
        answers.borrow_mut().insert(key, answer);
        if depth == 0 {
            self.passing.take();
        }
        answer
    }
}
