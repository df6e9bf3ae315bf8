//! Each lint at its edges: the nearest formulas that draw its warning, and the nearest that do not.

mod aggregates;
mod kinds;
mod names;
mod reliances;
mod shapes;

use tracecheck::{Checker, Diagnostic, Reader, Spec};

/// A formula, perhaps with further statements after it, and words of its one warning. Without words, it draws none.
type Case<'a> = (&'a str, &'a str);

/// Each as `[code] message (hint)`.
fn told(warnings: &[Diagnostic]) -> Vec<String> {
    let told = |own: &Diagnostic| format!("[{}] {} ({})", own.code, own.message, own.hint.as_deref().unwrap_or(""));
    warnings.iter().map(told).collect()
}

fn spec(formula: &str) -> Spec {
    Spec::parse(&format!("property P: {formula}")).unwrap_or_else(|error| panic!("{formula}\n{error}"))
}

/// The format of each trace is told from its text.
fn warnings(traces: &[&str], formula: &str) -> Vec<Diagnostic> {
    let spec = spec(formula);
    let traces = traces.iter().flat_map(|text| Reader::new().for_spec(&spec).parse("log", text).unwrap());
    Checker::new(&spec).threads(1).examples(0).check(traces).unwrap().warnings
}

#[track_caller]
fn assert_warnings(traces: &[&str], cases: &[Case]) {
    let differs = |(formula, words): &Case| {
        let found = told(&warnings(traces, formula));
        let is_right =
            if words.is_empty() { found.is_empty() } else { matches!(&found[..], [only] if only.contains(words)) };
        (!is_right).then(|| format!("{formula}\n    expected {words:?}, found {found:?}\n"))
    };
    let faults: String = cases.iter().filter_map(differs).collect();
    assert!(faults.is_empty(), "\n{faults}");
}
