//! The calls that are functions only where the trace has no atom or term like them.

use super::{Lowered, Lowerer, Position};
use crate::error::Code;
use crate::spec::names::Meaning;
use crate::spec::words::Word;
use crate::spec::{AggregateOp, Expr, Kind, Pattern, TextFunction};
use crate::syntax::ast::{self, Argument, Kind as Ast, Name};
use crate::syntax::{Fault, Span};
use crate::time::Window;
use regex::Regex;

impl Lowerer<'_> {
    /// The function that a call stands for, if it is one of those.
    pub(super) fn word(&self, name: &Name, args: &[Argument]) -> Option<Word> {
        let word = Word::called(name, args.len())?;
        let is_left = self.left.has(word) && !self.position.needs_number;
        if is_left || self.meaning(name).is_some() || args.iter().any(|arg| arg.field.is_some()) {
            return None;
        }
        let first = &args[0].value;
        let fits = match word {
            Word::Length | Word::Lower => !self.is_open_pattern(first),
            Word::Capture => !self.is_open_pattern(first) && self.may_be_regex(&args[1].value),
            Word::Duration | Word::TotalDuration => self.may_be_formula(first),
            Word::Before | Word::After | Word::Latest | Word::Known => self.is_computed(first),
            Word::Applies => self.applied_property(args).is_some(),
        };
        let mut words = self.words.get();
        words.add(fits.then_some(word));
        self.words.set(words);
        fits.then_some(word)
    }

    fn may_be_regex(&self, written: &ast::Expr) -> bool {
        let is_quoted = matches!(&*written.kind, Ast::Name(name) if name.quoted);
        is_quoted || self.names_variable(written) || written.word().is_some() && self.is_value(written)
    }

    fn may_be_formula(&self, written: &ast::Expr) -> bool {
        let is_value_word = matches!(written.word(), Some("_" | "now" | "first" | "last"));
        !is_value_word && !self.names_variable(written) && !self.is_value(written)
    }

    /// Whether it is more than a mere name, variable or term.
    pub(super) fn is_computed(&self, written: &ast::Expr) -> bool {
        if let Ast::Name(name) = &*written.kind {
            let is_defined = matches!(self.meaning(name), Some(Meaning::Define(..))) && self.is_value(written);
            return !self.names_variable(written) && (is_defined || written.word() == Some("now"));
        }
        if let Ast::Negative(inner) = &*written.kind {
            return !matches!(*inner.kind, Ast::Number(_));
        }
        !matches!(*written.kind, Ast::Number(_) | Ast::Duration(_) | Ast::List(_))
            && (self.is_value(written) || matches!(*written.kind, Ast::Infix(ast::Infix::At, ..)))
    }

    /// `None` for a word that makes a formula.
    pub(super) fn function(&mut self, word: Word, args: &[Argument], span: Span) -> Option<Lowered<Expr>> {
        let first = &args[0].value;
        Some(match word {
            Word::Length => self.of_text(TextFunction::Length, args),
            Word::Lower => self.of_text(TextFunction::Lower, args),
            Word::Capture => self.of_text(TextFunction::Capture, args),
            Word::Duration => self.spells(AggregateOp::Duration, first, span),
            Word::TotalDuration => self.elsewhere(|this| this.spells(AggregateOp::TotalDuration, first, span)),
            Word::Before => self.shifted(Window::NEXT.mirrored(), first, span),
            Word::After => self.elsewhere(|this| this.shifted(Window::NEXT, first, span)),
            Word::Latest => self.latest(first, span),
            Word::Known | Word::Applies => return None,
        })
    }

    fn of_text(&mut self, function: TextFunction, written: &[Argument]) -> Lowered<Expr> {
        let mut args = Vec::new();
        for Argument { value, .. } in written {
            let operand = self.value(value)?;
            self.mention_operand(&operand, value, true);
            if let (false, Some(pattern)) = (args.is_empty(), operand.expr.as_const()) {
                regex(&pattern.plain(), value, Code::Formula)?;
            }
            args.push(operand.expr);
        }
        Ok(Expr::OfText(function, args))
    }

    /// `known(E)`: `E` matches `_`.
    pub(super) fn known(&mut self, written: &ast::Expr) -> Lowered<Kind> {
        let operand = self.at(Position { needs_number: true, ..self.position }, |this| this.value(written))?;
        Ok(Kind::Match(operand.expr, Pattern::Any))
    }
}

pub(super) fn regex(pattern: &str, written: &ast::Expr, code: Code) -> Lowered<Regex> {
    Regex::new(pattern).map_err(|cause| {
        let cause = cause.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned();
        Fault::new(code, written.span, format!("this is not a regular expression: {cause}"))
    })
}
