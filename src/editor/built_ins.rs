//! A line of help for each word and sign of the language.

use crate::syntax::Token;

/// The word, how it is written, and what it means.
pub(super) type Help = (&'static str, &'static str, &'static str);

/// The words that start a statement, or a part of one.
pub(super) const STATEMENTS: &[Help] = &[
    ("property", "property Name \"description\": F", "A formula to check. It is read at the first point."),
    (
        "interlevel",
        "interlevel Top <= A & B",
        "Says that `Top` follows from `A` and `B`. A diagnosis walks down these.",
    ),
    ("group", "group Top = A & B", "The property `A & B` and its `interlevel` statement, in one."),
    ("const", "const Patience = 8", "A value that does not depend on the trace."),
    ("sort", "sort Dish = {pie, stew}", "A set of values: a list, a range `1..6`, or `G where F`."),
    ("define", "define fed(G) = F", "A name for a formula or a computed value."),
    ("absent", "absent brawl", "These atoms, fields or values may be missing from the traces: do not warn."),
    ("allow", "allow CODE for Name", "Silences a warning, for some properties or for all."),
    ("read", "read (time: day)", "How to read a log."),
    ("import", "import \"guests.ttl\"", "The statements of another file, whose path is relative to this one."),
    ("version", "version 1", "The version of the language."),
    ("clock", "clock 0..24 step 1", "The time points of a model's run."),
    (
        "given",
        "given Name: facts at T",
        "Facts that a model starts from. In `rate(F given G)`: among the traces with `G`.",
    ),
    ("rule", "rule Name: A ->> B", "A law that a model runs. It is also a property."),
    ("persist", "persist Name: p unless F", "The atom stays true until `F`."),
    ("closed", "closed p(_)", "These atoms are false where a run does not make them true."),
    ("narrate", "narrate orders(G): \"{G} orders\"", "The story's words for an atom or a term."),
    ("action", "action Name: does(A, go(P)) & F ->> G", "A rule that a character can plan with."),
    ("infer", "infer Name: A ->> B", "A rule that a character who plans takes into account."),
    ("plan", "plan Name: F ->> achieve(WHO, GOAL)", "Makes a character search for a plan."),
];

/// The words that can start a formula or a value.
pub(super) const OPERATORS: &[Help] = &[
    ("forall", "forall X, Y: Sort. F", "`F` is true for all values. It covers all that follows."),
    ("exists", "exists X, Y: Sort. F", "`F` is true for some values. It covers all that follows."),
    ("always", "always[a,b] F", "`F` is true now and at every later point, or at those in the window."),
    ("never", "never[a,b] F", "`F` is false now and at every later point, or at those in the window."),
    ("eventually", "eventually[a,b] F", "`F` is true now or at some later point, or at one in the window."),
    ("historically", "historically[a,b] F", "`F` is true now and at every earlier point, or at those in the window."),
    ("once", "once[a,b] F", "`F` is true now or at some earlier point, or at one in the window."),
    ("next", "next F", "`F` is true one point later."),
    ("previous", "previous F", "`F` is true one point earlier. Nothing is true before the first."),
    ("becomes", "becomes F", "`F` is true now, and was not at the point before."),
    ("until", "F until[a,b] G", "`G` is true now or later, and `F` at each point before that one."),
    ("since", "F since[a,b] G", "`G` is true now or earlier, and `F` at each point after that one."),
    ("in", "X in [a, b]", "`X` is an item of the list, or a member of the sort."),
    ("mod", "a mod b", "The remainder, with the sign of `b`."),
    ("now", "now", "The current point, or its stamp."),
    ("first", "F @ first", "The first point, or its stamp."),
    ("last", "F @ last", "The last point, or its stamp."),
    ("state", "state(t) |= F", "`F` is true at the time `t`."),
    ("row", "row(field: X)", "A record of any name, or of none, has these fields."),
    ("count", "count(X, Y where F)", "How many combinations of values make `F` true at this point."),
    ("sum", "sum(E for X, Y where F)", "The sum of `E`, taken once for each combination of values."),
    ("avg", "avg(E for X, Y where F)", "The mean of `E`, taken once for each combination of values."),
    ("min", "min(E for X, Y where F), min(a, b)", "The least of some values."),
    ("max", "max(E for X, Y where F), max(a, b)", "The greatest of some values."),
    ("median", "median(E for X, Y where F)", "The median of `E`, taken once for each combination of values."),
    ("stddev", "stddev(E for X, Y where F)", "The standard deviation of the sample. It needs two values."),
    ("value", "value(N where F)", "The one value that makes `F` true at this point."),
    ("before", "before(E)", "The value of `E` one point earlier."),
    ("after", "after(E)", "The value of `E` one point later."),
    ("latest", "latest(E)", "`E` at the last point, up to now, at which it has a value."),
    ("known", "known(E)", "`E` has a value."),
    ("duration", "duration(F)", "The length of the unbroken spell of `F` that this point lies in."),
    ("total_duration", "total_duration(F)", "The sum of the lengths of all the spells of `F`."),
    ("if", "if(F, a, b)", "`a` where the formula `F` is true, and `b` elsewhere."),
    ("rate", "rate(F given G)", "The share of the traces on which `F` holds, among those on which `G` does."),
    ("applies", "applies(Name)", "That property is not vacuous on this trace."),
    ("chance", "chance(0.3 => a, else => b)", "An effect that a run draws by lot."),
    ("holds", "holds(state(t), p, true)", "At `t` the trace says that `p` is true, false or unknown."),
    ("contains", "contains(T, \"ale\")", "The text has this part, or the list has this item."),
    ("matches", "matches(T, \"^a.e$\")", "The regular expression matches somewhere in the text."),
    ("capture", "capture(T, \"#(\\d+)\")", "The first group of the first match of the regular expression."),
    ("length", "length(X)", "The number of items of a list, or of characters of a text."),
    ("lower", "lower(T)", "The text in lower case."),
    ("abs", "abs(x)", "The number without its sign."),
    ("sign", "sign(x)", "-1, 0 or 1."),
    ("floor", "floor(x)", "The greatest whole number that is not greater."),
    ("ceiling", "ceiling(x)", "The least whole number that is not less."),
    ("round", "round(x)", "The nearest whole number, with halves away from zero."),
    ("truncate", "truncate(x)", "The number without its fraction."),
    ("pow", "pow(a, b)", "`a` to the power of `b`."),
    ("sqrt", "sqrt(x)", "The square root. A negative number has none."),
    ("exp", "exp(x)", "e to the power of `x`."),
    ("log", "log(x)", "The natural logarithm."),
    ("log10", "log10(x)", "The logarithm to the base 10."),
    ("sin", "sin(x)", "The sine of an angle in radians."),
    ("cos", "cos(x)", "The cosine of an angle in radians."),
    ("tan", "tan(x)", "The tangent of an angle in radians."),
    ("asin", "asin(x)", "The angle in radians that has this sine."),
    ("acos", "acos(x)", "The angle in radians that has this cosine."),
    ("atan", "atan(x)", "The angle in radians that has this tangent."),
    ("tanh", "tanh(x)", "The hyperbolic tangent."),
];

const SIGNS: &[Help] = &[
    ("->>", "A ->>[e,f] B", "Whenever `A` is true, `B` is true one step later, or from `e` to `f` after that step."),
    ("=>", "F => G", "If `F` is true at this point, so is `G`."),
    ("<=>", "F <=> G", "Both are true at this point, or neither is."),
    ("!", "!F", "`F` is false or unknown."),
    ("~", "~p", "The trace says that the atom `p` is false."),
    ("@", "F @ t", "`F` is true at the time `t`. For a value, write `(E @ t)`."),
];

/// For a token that the files do not declare, and the one after it.
pub(super) fn help(token: &Token, next: Option<&Token>) -> Option<&'static Help> {
    let word = match token {
        Token::Word(word) => return STATEMENTS.iter().chain(OPERATORS).find(|(known, ..)| known == word),
        Token::Name(name) if next == Some(&Token::Open) => name,
        Token::Name(name) if matches!(name.as_str(), "now" | "first" | "last") && next != Some(&Token::Colon) => name,
        Token::Aggregate(op) => op.word(),
        Token::Forall => "forall",
        Token::Exists => "exists",
        Token::LeadsTo => "->>",
        Token::Implies => "=>",
        Token::Iff => "<=>",
        Token::Not => "!",
        Token::KnownFalse => "~",
        Token::At => "@",
        _ => return None,
    };
    OPERATORS.iter().chain(SIGNS).find(|(known, ..)| *known == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_statement_operator_and_function_has_help() {
        let words = crate::syntax::STATEMENTS.iter().chain(crate::syntax::PREFIXES).copied();
        for word in words.chain(crate::term::Function::names()) {
            assert!(STATEMENTS.iter().chain(OPERATORS).any(|(known, ..)| *known == word), "{word}");
        }
    }
}
