//! The slips that show only in the way that a formula is written, and the hints for names that nothing binds.

use super::{Lowered, Lowerer};
use crate::error::{Code, nearest};
use crate::spec::names::Meaning;
use crate::spec::words::Word;
use crate::spec::{AggregateOp, Comparison, Expr, Formula, Kind, Mention, Operand};
use crate::syntax::ast::{self, Infix, Kind as Ast, Name, PrefixOp};
use crate::syntax::{Fault, PREFIXES, Span};
use crate::term::{Function, Number, Term};

impl Lowerer<'_> {
    fn warn(&mut self, fault: Fault) {
        self.uses.warnings.push(fault);
    }

    /// To be called for whatever reads the current point.
    pub(super) fn note_current_point(&mut self) {
        self.uses.reads_first_point |= self.position.at_first;
    }

    pub(super) fn doubt_first_point(&mut self, span: Span) {
        self.note_current_point();
        if self.position.at_first {
            let span = self.position.call.unwrap_or(span);
            let fault = Fault::new(Code::FirstPoint, span, "this is read at the trace's first point alone");
            self.warn(fault.hint("temporal operators bind tightly, so bracket all that they cover: `always (a => b)`. If it is meant, add `@ first`"));
        }
    }

    /// `always a => eventually b` is `(always a) => eventually b`. With a bare `b`, that is doubted by itself.
    pub(super) fn doubt_always_before_implication(&mut self, condition: &ast::Expr, demand: &ast::Expr) {
        let (Ast::Prefix(PrefixOp::Always, None, covered), Ast::Prefix(then, ..)) = (&*condition.kind, &*demand.kind)
        else {
            return;
        };
        let is_bracketed = |part: &ast::Expr| self.sources.text(part.span).starts_with('(');
        let looks_ahead = matches!(then, PrefixOp::Eventually | PrefixOp::Never | PrefixOp::Next);
        if self.position.at_first && looks_ahead && !is_bracketed(condition) && !is_bracketed(covered) {
            let covered = self.sources.text(covered.span);
            let message = format!("`always` covers only `{covered}`, so this is read at the trace's first point alone");
            let hint = format!("for each point, write `always (a => b)`. If it is meant, write `(always {covered})`");
            self.warn(Fault::new(Code::FirstPoint, demand.span, message).hint(hint));
        }
    }

    /// An atom that no trace has may be a misspelt use of a definition, though not inside that definition.
    pub(super) fn mention_like_definition(&mut self, name: &Name, arity: Option<usize>) {
        let fits = |meaning: &Meaning<'_>| matches!(meaning, Meaning::Define(parameters, body) if Some(parameters.len()) == arity && !body.span.covers(name.span));
        let definitions = self.names.items.iter().filter(|(_, (_, meaning))| !name.quoted && fits(meaning));
        if let Some(near) = nearest(&name.text, definitions.map(|(own, _)| *own)) {
            self.mention(name.span, Mention::LikeDefinition(name.text.clone(), near.into()));
        }
    }

    /// Each side comes with its text.
    pub(super) fn doubt_comparison(&mut self, comparison: Comparison, sides: [(&Operand, &ast::Expr); 2]) {
        let [(a, left), (_, right)] = sides;
        let whole = left.span.to(right.span);
        // Sides that were made up in translating a LEADSTO file share one span.
        let are_apart = left.span.end <= right.span.start;
        if are_apart && self.tight_text(left.span) == self.tight_text(right.span) && a.expr.as_const().is_none() {
            let side = self.sources.text(left.span);
            let fault = Fault::new(Code::AlwaysTrue, whole, format!("this compares `{side}` with itself"));
            self.warn(fault.hint(format!(
                "an operator before or after a comparison covers both its sides; for the value at another time write `before({side})` or `({side} @ first)`"
            )));
        }
        for ((side, written), (other, other_written)) in [(sides[0], sides[1]), (sides[1], sides[0])] {
            let own = self.tight_text(written.span);
            if self.tight_text(other_written.span) == format!("latest({own})") && other.bare.is_none() {
                let own = self.sources.text(written.span);
                let message = format!("`latest` includes the current point, so this compares `{own}` with itself");
                let hint = format!("for its last earlier value, write `before(latest({own}))`");
                self.warn(Fault::new(Code::AlwaysTrue, whole, message).hint(hint));
            }
            if self.rate_values.contains(&side.expr)
                && let Some(limit) =
                    other.expr.as_const().and_then(Term::as_number).filter(|limit| *limit > Number::ONE)
            {
                let message = format!("a rate lies between 0 and 1, and this one is compared with {limit}");
                self.warn(
                    Fault::new(Code::RateRange, whole, message).hint(format!("for a percentage, write `{limit}%`")),
                );
            }
            // Two terms that the property builds can be compared, whatever the traces have.
            if other.bare.is_none() || !matches!(&*other_written.kind, Ast::Call(..)) {
                self.mention_operand(side, written, other.expr.as_const().is_some());
            }
            if !comparison.is_order() {
                self.mention_quoted(written);
            }
        }
    }

    /// A bare call may be meant as a function. A bare name that stands against a constant may be meant as a field.
    pub(super) fn mention_operand(&mut self, operand: &Operand, written: &ast::Expr, against_constant: bool) {
        if operand.bare != Some(written.span) {
            return;
        }
        if let Ast::Call(name, args) = &*written.kind {
            self.mention(name.span, Mention::Call(name.text.clone(), args.len()));
        } else if let Ast::Name(name) = &*written.kind
            && against_constant
        {
            self.mention(name.span, Mention::Operand(name.text.clone()));
        }
    }

    /// A quoted text, or those of a list, that a trace is expected to have.
    pub(super) fn mention_quoted(&mut self, written: &ast::Expr) {
        if let Ast::Name(name @ Name { quoted: true, .. }) = &*written.kind {
            self.mention(name.span, Mention::Quoted(name.text.clone()));
        } else if let Ast::List(items) = &*written.kind {
            items.iter().for_each(|item| self.mention_quoted(item));
        }
    }

    /// `a = b @ t` is `(a = b) @ t`. `lowered` is what stands before the `@`.
    pub(super) fn doubt_at(&mut self, written: &ast::Expr, lowered: &Formula, when: &ast::Expr) {
        let Ast::Infix(operator, left, right) = &*written.kind else { return };
        let has_brackets = written.span.start < left.span.start;
        if has_brackets || !matches!(operator, Infix::Compare(_)) && !self.is_value(written) {
            return;
        }
        // At the first point, a comparison that is moved as a whole has no other point to be compared with.
        let may_mean_two_points = !self.position.at_first && sides_change(lowered) == [true; 2];
        if may_mean_two_points || self.share_a_changing_value(left, right) {
            let [whole, right, at] = [written.span, right.span, when.span].map(|span| self.sources.text(span));
            let message = format!("`@ {at}` covers all of `{whole}`, so both sides are read there");
            let hint =
                format!("for the right side alone, write `({right} @ {at})`; for both, write `({whole}) @ {at}`");
            self.uses.warnings.retain(|warning| (warning.code, warning.span) != (Code::AlwaysTrue, written.span));
            self.warn(Fault::new(Code::AtCoversComparison, written.span.to(when.span), message).hint(hint));
        }
    }

    /// `previous(a) < b` is `previous (a < b)`. `lowered` is all that the operator covers.
    pub(super) fn doubt_shift(&mut self, op: PrefixOp, written: &ast::Expr, lowered: &Formula, span: Span) {
        let Ast::Infix(Infix::Compare(_), left, right) = &*written.kind else { return };
        let has_brackets = written.span.start < left.span.start;
        let looks_called = self.sources.text(left.span).starts_with('(');
        if has_brackets || !sides_change(lowered)[1] || !looks_called && !self.share_a_changing_value(left, right) {
            return;
        }
        let (word, whole) = (op.word(), self.sources.text(written.span));
        let function = if op == PrefixOp::Next { "after" } else { "before" };
        let message = format!("`{word}` covers all of `{whole}`, so both sides are read at that point");
        let hint = format!("for one side alone, write `{function}(...)`; for both, write `{word} ({whole})`");
        self.uses.warnings.retain(|warning| (warning.code, warning.span) != (Code::AlwaysTrue, written.span));
        self.warn(Fault::new(Code::ShiftCoversComparison, span, message).hint(hint));
    }

    fn share_a_changing_value(&self, left: &ast::Expr, right: &ast::Expr) -> bool {
        let own = self.changing_values(left);
        self.changing_values(right).iter().any(|value| own.contains(value))
    }

    /// The texts of the aggregates and defined values in an expression.
    fn changing_values(&self, written: &ast::Expr) -> Vec<String> {
        let is_defined = |name: &Name| matches!(self.meaning(name), Some(Meaning::Define(..)));
        let changes = matches!(&*written.kind, Ast::Aggregate(..) | Ast::Infix(Infix::Field, ..))
            || matches!(&*written.kind, Ast::Name(name) | Ast::Call(name, _) if is_defined(name));
        if changes {
            return vec![self.tight_text(written.span)];
        }
        let is_shifted = matches!(&*written.kind, Ast::Call(name, args) if self.word(name, args).is_some());
        if is_shifted || matches!(&*written.kind, Ast::Infix(Infix::At, ..)) {
            return Vec::new();
        }
        written.kind.children().into_iter().flat_map(|child| self.changing_values(child)).collect()
    }

    /// Without the spaces around its operators and brackets.
    fn tight_text(&self, span: Span) -> String {
        let text = self.sources.text(span);
        if text.contains(['"', '\'']) { text } else { text.replace(' ', "") }
    }

    pub(super) fn unbound_variable(&self, name: &Name) -> Fault {
        let text = &name.text;
        let binding = if self.sources.name(name.span.file) == "<query>" {
            format!("bind it, as in `{text} where ...`")
        } else if self.position.negated {
            format!(
                "bind it with `forall {text}.` at the very start of the formula, or directly after `never` with `exists {text}.`"
            )
        } else {
            format!(
                "for some value, put `exists {text}.` before the atom; for each member of a sort, start the formula with `forall {text}: SORT.`"
            )
        };
        let hint = format!("{binding}; write `_` for any value; or quote it, '{text}', to mean that name");
        Fault::new(Code::Unbound, name.span, format!("nothing binds `{text}`")).hint(hint)
    }

    /// A name that nothing binds is a text, so using it as a number is a slip: most often a field was meant.
    pub(super) fn refuse_bare(&self, operand: &Operand, comparison: Option<Span>) -> Lowered<()> {
        let Some(span) = operand.bare else { return Ok(()) };
        let text = self.sources.text(span);
        let text = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&text);
        if let Some((name, rest)) = text.split_once('(') {
            let fault = Fault::new(Code::Unbound, span, format!("`{text}` is a term, and not a number"));
            return Err(fault.hint(call_hint(name.trim(), rest.strip_suffix(')').unwrap_or(rest))));
        }
        let as_field = match comparison.filter(|whole| whole.start == span.start && whole.file == span.file) {
            Some(whole) => format!("`row({})`", self.sources.text(whole)),
            None => format!("`row({text}: N)` and use N"),
        };
        let fault = Fault::new(Code::Unbound, span, format!("nothing binds `{text}`, so it is not a number"));
        let hint = format!("for a field of a record write {as_field}; for a text, quote it");
        Err(fault.hint(hint).offer(self.constant_like(text)))
    }

    pub(super) fn constant_like(&self, text: &str) -> Option<&str> {
        let constants = self.names.items.iter().filter(|(_, (_, meaning))| matches!(meaning, Meaning::Const(_)));
        nearest(text, constants.map(|(name, _)| *name)).filter(|near| !near.eq_ignore_ascii_case(text))
    }
}

/// What may be meant by a call that is no function.
fn call_hint(name: &str, argument: &str) -> String {
    match AggregateOp::named(name) {
        Some(AggregateOp::Count) => format!(
            "to count the times at which it occurs, write `count(t: time where {argument} @ t)`; to count values at one point, `count(X where ...)`"
        ),
        Some(_) => format!(
            "for that field of all the records at one point, write `{name}(V for K, V where row(ID: K, {argument}: V))`, where the field ID tells the records apart"
        ),
        None if matches!(name, "before" | "after" | "latest") => format!(
            "a variable is the same at every point, so give `{name}` the value itself, as in `{name}(agent(id: A).wealth)`"
        ),
        None if matches!(name, "len" | "size") => "did you mean `length`?".into(),
        None => match nearest(name, Function::names().chain(Word::names())).filter(|near| *near != name) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "there is no function `{name}` with these arguments; for an atom's number, bind a variable in it"
            ),
        },
    }
}

/// The arguments of `alwys (a => b)` are no values, but the fault is in its name.
pub(super) fn as_misspelt_operator(name: &Name, fault: Fault) -> Fault {
    match nearest(&name.text, PREFIXES.iter().copied()).filter(|_| !name.quoted && fault.code == Code::Formula) {
        Some(near) => Fault::unknown_name(name.span, "operator", &name.text).offer(Some(near)),
        None => fault,
    }
}

/// For each side of a comparison: whether it has a value that is worked out at the current point.
fn sides_change(formula: &Formula) -> [bool; 2] {
    if let Kind::With(_, _, body) = &*formula.kind {
        return sides_change(body);
    }
    let changes = |side: &Expr| {
        let mut changes = false;
        side.each_var(&mut |var| changes |= var.role.may_lack_value());
        changes
    };
    if let Kind::Relation(_, a, b) = &*formula.kind { [a, b].map(changes) } else { [false; 2] }
}
