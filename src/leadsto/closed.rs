//! Which atoms the `cwa` patterns of a model cover.

use super::arithmetic::{number, triggers};
use super::term::{Form, Term};

/// Whether an atom is an instance of a pattern: surely, surely not, or `None` if that depends on its variables.
pub(super) fn is_instance(atom: &Term<'_>, pattern: &Term<'_>) -> Option<bool> {
    match (&atom.form, &pattern.form) {
        (_, Form::Variable(_)) => Some(true),
        (Form::Bound(_), _) => None,
        _ if triggers(atom) => number(atom).ok().map(|value| pattern.form == Form::Number(value)),
        (Form::Compound(..), Form::Compound(..)) | (Form::List(_), Form::List(_)) if is_alike(atom, pattern) => {
            let parts: Vec<_> = atom.parts().iter().zip(pattern.parts()).map(|(a, b)| is_instance(a, b)).collect();
            if parts.contains(&Some(false)) { Some(false) } else { (!parts.contains(&None)).then_some(true) }
        }
        _ => Some(atom.ground().is_ok_and(|atom| pattern.ground().is_ok_and(|pattern| atom == pattern))),
    }
}

fn is_alike(a: &Term<'_>, b: &Term<'_>) -> bool {
    a.shape().0 == b.shape().0 && a.parts().len() == b.parts().len()
}

/// Whether an atom that the antecedent negates may be closed for some values of the variable and not for others.
pub(super) fn is_split_by(variable: &Term<'_>, antecedent: &Term<'_>, patterns: &[Term<'_>]) -> bool {
    let is_tested = |(argument, pattern): (&Term<'_>, &Term<'_>)| {
        !matches!(pattern.form, Form::Variable(_)) && argument.any(&|part| part.shape() == variable.shape())
    };
    antecedent.any(&|term| {
        let ("not", [atom]) = term.shape() else { return false };
        patterns
            .iter()
            .any(|pattern| is_alike(atom, pattern) && atom.parts().iter().zip(pattern.parts()).any(is_tested))
    })
}

/// The second occurrence of a Prolog variable. The patterns of the core language cannot ask for equal arguments.
pub(super) fn repeated_variable<'a, 't>(pattern: &'a Term<'t>, seen: &mut Vec<&'a str>) -> Option<&'a Term<'t>> {
    match &pattern.form {
        Form::Variable(name) if name != "_" && seen.contains(&name.as_ref()) => Some(pattern),
        Form::Variable(name) => {
            seen.push(name);
            None
        }
        _ => pattern.parts().iter().find_map(|part| repeated_variable(part, seen)),
    }
}
