//! Warnings about shapes of formulas that are almost surely not meant, whatever the trace.

use super::tautology::is_always_true;
use crate::error::Code;
use crate::spec::{Arguments, Atom, Binder, Expr, Formula, Kind, Pattern, Property, Relation, TextFunction, Var};
use crate::syntax::{Fault, Sources};
use crate::term::{RECORD, Term, quoted_if_needed};

/// The warnings, and the variables that they are about.
pub(crate) fn shape_warnings(property: &Property, sources: &Sources) -> (Vec<Fault>, Vec<Var>) {
    let mut warnings = property.uses.warnings.clone();
    let mut blamed = Vec::new();
    property.formula.walk(&mut |formula| {
        if let Some((quantified, binders)) = forall_under_never(formula) {
            blamed.extend(binders.iter().map(|binder| binder.var));
            let names = names(binders);
            let message =
                format!("under `never`, `forall {names}` forbids only that this is true of every value at once");
            let hint = "to forbid it for each value, write `exists` in the place of `forall`";
            warnings.push(Fault::new(Code::ForallUnderNever, quantified.span, message).hint(hint));
        }
        if let Some((warning, binders)) = exists_over_implication(formula, sources) {
            blamed.extend(binders.iter().map(|binder| binder.var));
            warnings.push(warning);
        }
        warnings.extend(eventually_over_implication(formula, sources));
        warnings.extend(in_what_is_no_list(formula));
        warnings.extend(capital_against_lower(formula));
    });
    // A warning that names the slip is better than one that names its effect.
    if warnings.iter().all(|warning| warning.code == Code::FirstPoint) {
        for part in property.parts.iter().filter(|part| is_always_true(&part.body)) {
            let message = format!("`{}` cannot be broken here, on any trace", property.name);
            let hint = "look for tests that exclude each other, or for a condition that meets its own demand: `eventually` and `once` include the current point, unless their window starts later, as `eventually[1,*]` does";
            warnings.push(Fault::new(Code::AlwaysTrue, part.body.span, message).hint(hint));
        }
    }
    (warnings, blamed)
}

/// The hint takes its sort from the first atom in which the variable stands.
pub(crate) fn unrestricted_warning(Binder { name, span, var, .. }: &Binder, property: &Property) -> Fault {
    let is_own = |pattern: &Pattern| *pattern == Pattern::Var(*var);
    let mut source = None;
    property.formula.walk(&mut |formula| {
        let Kind::Atom(Atom { name: record, args, .. }) = &*formula.kind else { return };
        let args = match args {
            Arguments::Named(fields) => {
                let own = fields.iter().find(|(_, pattern)| is_own(pattern));
                own.map(|(field, _)| format!("{}: {name}", quoted_if_needed(field)))
            }
            Arguments::Positional(args) => args
                .iter()
                .any(is_own)
                .then(|| args.iter().map(|arg| if is_own(arg) { name } else { "_" }).collect::<Vec<&str>>().join(", ")),
        };
        let record = record.as_deref().map_or(RECORD.into(), quoted_if_needed);
        source = source.take().or(args.map(|args| format!("{record}({args})")));
    });
    let message = format!("no atom restricts `{name}`, so it ranges over every value in the trace");
    let mut hint = format!(
        "give it a sort, as in `{name}: Kind`, with `sort Kind = {name} where ...` and an atom that all its values pass"
    );
    hint.extend(source.map(|atom| format!("; `{atom}` would leave out those for which this is never true")));
    Fault::new(Code::Unrestricted, *span, message).hint(hint)
}

fn names(binders: &[Binder]) -> String {
    binders.iter().map(|binder| binder.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// `never forall X. F & G`, and `never forall X. p(X)` where `X` has no sort.
fn forall_under_never(formula: &Formula) -> Option<(&Formula, &[Binder])> {
    let forbidden = if let Kind::Throughout(_, body) = &*formula.kind
        && let Kind::Not(forbidden) = &*body.kind
    {
        forbidden
    } else if let Kind::Not(body) = &*formula.kind
        && let Kind::Sometime(_, forbidden) = &*body.kind
    {
        forbidden
    } else {
        return None;
    };
    let Kind::Forall(binders, body) = &*forbidden.kind else { return None };
    let mut body = body;
    while let Kind::Forall(_, inner) | Kind::Exists(_, inner) = &*body.kind {
        body = inner;
    }
    // The test of a field against a variable is a conjunction too, which has the span of its atom.
    let is_conjunction = matches!(&*body.kind, Kind::And(parts) if parts.iter().all(|part| part.span != body.span));
    let needs_atom = matches!(&*body.kind, Kind::And(_) | Kind::Atom(_));
    let has_no_sort = binders.iter().any(|binder| binder.sort.is_none());
    (is_conjunction || needs_atom && has_no_sort).then_some((forbidden, binders))
}

fn mentions(formula: &Formula, binders: &[Binder]) -> bool {
    let is_bound = |var: Var| binders.iter().any(|binder| binder.var == var);
    let mut found = false;
    formula.walk(&mut |part| part.each_own_var(&mut |var| found |= is_bound(var)));
    found
}

/// `exists X. p(X) => q` is true as soon as some value is no `p`.
fn exists_over_implication<'f>(formula: &'f Formula, sources: &Sources) -> Option<(Fault, &'f [Binder])> {
    let Kind::Exists(binders, body) = &*formula.kind else { return None };
    let Kind::Implies(condition, consequence) = &*body.kind else { return None };
    if binders.iter().any(|binder| binder.name == "_") || !mentions(condition, binders) {
        return None;
    }
    let names = names(binders);
    let message = format!(
        "`exists {names}` covers this `=>`, so any value that makes `{}` false will do",
        sources.text(condition.span)
    );
    let hint = if mentions(consequence, binders) {
        "if every value that meets the condition must, write `forall` in the place of `exists`; if some must, write `&` in the place of `=>`"
    } else {
        "close the `exists` in brackets before the `=>`, or write `forall` in its place"
    };
    Some((Fault::new(Code::WeakImplication, formula.span, message).hint(hint), binders))
}

/// `eventually (p => q)` is true as soon as `p` is false once.
fn eventually_over_implication(formula: &Formula, sources: &Sources) -> Option<Fault> {
    let Kind::Sometime(window, body) = &*formula.kind else { return None };
    let Kind::Implies(condition, _) = &*body.kind else { return None };
    let has_no_end = window.is_future() && window.high.is_none() && window.max_points.is_none();
    // The effect of `->>` has the span of its window's body.
    (has_no_end && formula.span != body.span).then(|| {
        let message = format!(
            "`eventually` covers this `=>`, so any point at which `{}` is false will do",
            sources.text(condition.span)
        );
        let hint = "for a response, write `always (a => eventually b)`; for both at one point, `eventually (a & b)`";
        Fault::new(Code::WeakImplication, formula.span, message).hint(hint)
    })
}

fn in_what_is_no_list(formula: &Formula) -> Option<Fault> {
    let Kind::Relation(Relation::In, _, list) = &*formula.kind else { return None };
    let list = list.as_const().filter(|term| !matches!(term, Term::List(_)))?;
    let fault = Fault::new(Code::WrongKind, formula.span, format!("`in` needs a list, and `{list}` is none"));
    Some(fault.hint(format!("write `[{list}]`; for a part of a text, `contains(TEXT, PART)`")))
}

/// `contains(lower(T), "Order")`
fn capital_against_lower(formula: &Formula) -> Option<Fault> {
    let Kind::Relation(relation, a, b) = &*formula.kind else { return None };
    let is_lower = |side: &Expr| matches!(side, Expr::OfText(TextFunction::Lower, _));
    let constant = if is_lower(a) { b.as_const()? } else { a.as_const().filter(|_| is_lower(b))? };
    let needs_capital = |text: &&String| match relation {
        Relation::Compare(comparison) if comparison.is_order() => false,
        // After one of these marks, a capital may be a part of a class, a flag, an escape or one of several choices.
        Relation::Matches => {
            text.split(['\\', '[', '?', '|', '*']).next().is_some_and(|start| start.contains(char::is_uppercase))
        }
        Relation::Compare(_) | Relation::In | Relation::Contains => **text != text.to_lowercase(),
    };
    let texts = constant.parts().iter().chain([constant]);
    let text =
        texts.filter_map(|term| if let Term::Text(text) = term { Some(text) } else { None }).find(needs_capital)?;
    let fault = Fault::new(Code::WrongKind, formula.span, format!("`lower` gives no capitals, and {text:?} has some"));
    Some(fault.hint("write it in lower case"))
}
