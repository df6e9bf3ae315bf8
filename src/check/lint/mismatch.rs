//! The warnings about values that an evaluation meets: a text where another kind is needed, or several where one is.

use crate::error::Code;
use crate::eval::{Several, Slips};
use crate::spec::{Kind, Property, Source, Spec};
use crate::syntax::Fault;
use crate::term::date::iso;

/// The most characters of a text that a message shows.
const LONGEST_SAMPLE: usize = 60;

pub(crate) fn slip_warnings(property: &Property, slips: &Slips, spec: &Spec) -> impl Iterator<Item = Fault> + use<> {
    let hint = "it is none, or too large a one; `contains` looks for a text as it stands";
    let warnings = [
        slips.type_mismatch.as_ref().map(|text| type_mismatch(property, text)),
        slips.bad_regex.as_ref().map(|text| misused(property, text, "a regular expression").hint(hint)),
        slips.several.as_ref().map(|several| several_values(property, several, spec)),
    ];
    warnings.into_iter().flatten()
}

fn type_mismatch(property: &Property, text: &str) -> Fault {
    let (kind, hint) = if text.starts_with(['[', '(', '{']) {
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
    misused(property, text, kind).hint(hint)
}

fn misused(property: &Property, text: &str, kind: &str) -> Fault {
    let text: String = text.chars().take(LONGEST_SAMPLE).collect();
    let message = format!("`{}` uses the text {text:?} as {kind}, which makes that comparison false", property.name);
    Fault::new(Code::WrongKind, property.span, message)
}

fn several_values(property: &Property, several: &Several, spec: &Spec) -> Fault {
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
