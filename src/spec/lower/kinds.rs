//! Whether an expression is a value, a formula or a pattern, as far as its text and the declarations show.

use super::Lowerer;
use super::inquiry::Question;
use super::values::arithmetic;
use crate::spec::names::Meaning;
use crate::spec::words::Word;
use crate::syntax::ast::{self, Infix, Kind as Ast, Name};
use crate::term::Function;

impl Lowerer<'_> {
    pub(super) fn names_variable(&self, written: &ast::Expr) -> bool {
        let Ast::Name(name) = &*written.kind else { return false };
        match &*self.inquiry.parameters.borrow() {
            Some(parameters) => !name.quoted && parameters.contains(&name.text),
            None => self.variable(name).is_some(),
        }
    }

    /// Whether a definition is plainly of a value, and not of a formula.
    pub(crate) fn defines_value(&self, parameters: &[Name], body: &ast::Expr) -> bool {
        self.inquiry.answer(Question::DefinedValue { needs_number: self.position.needs_number }, body, || {
            let own = parameters.iter().map(|parameter| parameter.text.clone()).collect();
            let outer = self.inquiry.parameters.replace(Some(own));
            let is_value = self.names_variable(body) || self.is_value(body);
            self.inquiry.parameters.replace(outer);
            is_value
        })
    }

    /// Whether it is plainly a value, and not a formula.
    pub(super) fn is_value(&self, written: &ast::Expr) -> bool {
        self.inquiry.answer(Question::Value, written, || match &*written.kind {
            Ast::Name(name) => self.names_value(name, 0),
            Ast::Call(name, args) => match self.word(name, args) {
                Some(word) => !matches!(word, Word::Known | Word::Applies),
                None => self.names_value(name, args.len()),
            },
            Ast::Infix(Infix::At, inner, _) => self.is_value(inner),
            Ast::Infix(Infix::Field, ..) => true,
            Ast::Infix(infix, ..) => arithmetic(*infix).is_some(),
            Ast::Number(_) | Ast::Duration(_) | Ast::List(_) | Ast::Negative(_) | Ast::Aggregate(..) => true,
            Ast::And(_)
            | Ast::Or(_)
            | Ast::Not(_)
            | Ast::KnownFalse(_)
            | Ast::Prefix(..)
            | Ast::Until(..)
            | Ast::LeadsTo(..)
            | Ast::State(..)
            | Ast::Forall(..)
            | Ast::Exists(..)
            | Ast::Refused(_)
            | Ast::Sift(..) => false,
        })
    }

    fn names_value(&self, name: &Name, arity: usize) -> bool {
        match self.meaning(name) {
            Some(Meaning::Define(parameters, body)) => self.defines_value(parameters, body),
            Some(Meaning::Const(_)) => true,
            Some(Meaning::Property(..)) | None => {
                !name.quoted && (Function::named(&name.text, arity).is_some() || matches!(&*name.text, "if" | "rate"))
            }
        }
    }

    /// Whether it is a term that can match more than one value.
    pub(super) fn is_open_pattern(&self, written: &ast::Expr) -> bool {
        self.inquiry.answer(Question::OpenPattern, written, || {
            if let Ast::Call(_, args) = &*written.kind {
                !self.is_value(written)
                    && args.iter().any(|arg| arg.field.is_some() || self.is_open_pattern(&arg.value))
            } else if let Ast::List(items) = &*written.kind {
                items.iter().any(|item| self.is_open_pattern(item))
            } else {
                written.word() == Some("_")
            }
        })
    }
}
