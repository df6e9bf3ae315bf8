//! The warnings about values that an evaluation meets: a text where another kind is needed, or several where one is.

use crate::error::Code;
use crate::eval::Several;
use crate::spec::{Expr, Kind, Property, Relation, Source, Spec, TextFunction};
use crate::syntax::Fault;
use crate::term::date::iso;
use regex::Regex;

pub(crate) fn type_mismatch(property: &Property, text: &str, spec: &Spec) -> Fault {
    let (kind, hint) = if takes_patterns(property, spec) && Regex::new(text).is_err() {
        ("a regular expression", "it is none, or too large a one; `contains` looks for a text as it stands")
    } else if text.starts_with(['[', '(', '{']) {
        (
            "a list or a number",
            "if its field holds JSON or a Python list, give its `read` statement the option `json: FIELD`, as in `read (json: FIELD)`",
        )
    } else if iso(text).is_some() {
        ("a number", "to have its field read as the time is, say `read (times: FIELD)`")
    } else {
        (
            "a number",
            "if it marks a missing value, say `read (none: \"...\")`; for `1,234`, say `read (decimal: \".\")` or `\",\"`",
        )
    };
    let text: String = text.chars().take(60).collect();
    let message = format!("`{}` uses the text {text:?} as {kind}, which makes that comparison false", property.name);
    Fault::new(Code::WrongKind, property.span, message).hint(hint)
}

/// Whether a regular expression of the property comes from the trace.
fn takes_patterns(property: &Property, spec: &Spec) -> bool {
    let captures =
        |expr: &Expr| matches!(expr, Expr::OfText(TextFunction::Capture, args) if args[1].as_const().is_none());
    let mut found = false;
    for (owner, _) in spec.reached(property) {
        owner.formula.walk(&mut |formula| {
            if let Kind::Relation(relation, a, b) = &*formula.kind {
                found |=
                    *relation == Relation::Matches && b.as_const().is_none() || a.any(&captures) || b.any(&captures);
            }
        });
    }
    found
}

pub(crate) fn several_values(property: &Property, several: &Several, spec: &Spec) -> Fault {
    let Several { var, trace, time, values: [one, other], .. } = several;
    let mut span = None;
    for (owner, _) in spec.reached(property) {
        owner.formula.walk(&mut |formula| {
            if let Kind::With(_, Source::Aggregate { value, body, .. }, _) = &*formula.kind {
                span = span.or((*value == Some(*var)).then_some(body.span));
            }
        });
    }
    let message =
        format!("this has several values at {time} in {trace}, such as `{one}` and `{other}`, and so has none");
    let hint =
        "name a field that tells the records apart, as `id` in `agent(id: A).wealth`, or choose with `min` or `max`";
    Fault::new(Code::SeveralValues, span.unwrap_or(property.span), message).hint(hint)
}
