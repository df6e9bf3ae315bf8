//! The words that are special somewhere.

use super::ast::AggregateOp;

/// Special only where a statement starts. Two operands never stand side by side, so a word after one starts a statement.
pub(crate) const STATEMENTS: &[&str] = &[
    "import",
    "const",
    "sort",
    "define",
    "property",
    "interlevel",
    "group",
    "absent",
    "read",
    "version",
    "clock",
    "rule",
    "persist",
    "given",
    "closed",
    "narrate",
    "action",
    "infer",
    "plan",
    "allow",
];
/// Keywords where an operand could start, except in an atom's arguments.
pub(crate) const PREFIXES: &[&str] =
    &["always", "never", "eventually", "historically", "once", "next", "previous", "becomes"];
/// Keywords only after an operand.
pub(super) const INFIXES: &[&str] =
    &["until", "since", "mod", "in", "for", "where", "step", "unless", "at", "during", "every"];
pub(super) const TAKE_WINDOWS: &[&str] = &["always", "never", "eventually", "historically", "once", "until", "since"];
/// Calls whose arguments are formulas or sums, in which keywords keep their meaning.
pub(super) const FUNCTIONS: &[&str] = &["rate", "abs", "min", "max", "floor", "if", "chance"];

/// Calls that may be terms of a trace, and otherwise take a formula or a computed value.
pub(super) const TERMS_OR_FUNCTIONS: &[&str] = &["duration", "total_duration", "before", "after", "latest", "known"];

/// Names that the language gives a meaning as values, formulas or calls.
const BUILT_IN: &[&str] = &[
    "forall",
    "exists",
    "now",
    "first",
    "last",
    "true",
    "false",
    "row",
    "state",
    "holds",
    "contains",
    "matches",
    "else",
    "begin",
    "end",
    "time",
    "interval",
    "last_interval",
];

/// One capital, perhaps with digits; or a name with a prime.
pub(crate) fn looks_like_variable(name: &str) -> bool {
    let mut letters = name.chars();
    letters.next().is_some_and(char::is_uppercase) && letters.all(|c| c.is_ascii_digit()) || name.ends_with('\'')
}

/// Whether a name has to be quoted to be sure to mean only itself.
pub(crate) fn is_special(name: &str) -> bool {
    let is_function = (1..=2).any(|arity| crate::term::Function::named(name, arity).is_some());
    looks_like_variable(name)
        || is_function
        || AggregateOp::named(name).is_some()
        || [STATEMENTS, PREFIXES, INFIXES, FUNCTIONS, BUILT_IN].iter().any(|words| words.contains(&name))
}
