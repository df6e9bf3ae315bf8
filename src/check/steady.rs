//! Whether a longer trace could settle what is still due at the end of this one.

use crate::spec::{Formula, Kind, Property, Spec};
use crate::term::Number;
use crate::trace::Trace;

/// Whether more time might change the property's verdict. `is_due` says whether a property has pending instances.
pub(crate) fn is_unfinished(spec: &Spec, index: usize, trace: &Trace, is_due: impl Fn(usize) -> bool) -> bool {
    spec.with_named(index).any(is_due) && !is_steady_for(trace, &spec.properties[index])
}

/// Whether the trace ends in a state that has lasted for longer than the property's windows. What is due at its end is
/// then what was due, and was met, at the points before.
fn is_steady_for(trace: &Trace, property: &Property) -> bool {
    let [back, ahead] = reach(&property.formula, trace.clock.step());
    trace.clock.is_stepped() && trace.points() - last_change(trace) > back.saturating_add(ahead)
}

fn last_change(trace: &Trace) -> u64 {
    let rows = trace.tables.iter().flat_map(|table| (0..table.len()).map(move |row| (&table.times, row)));
    let edges = rows.flat_map(|(times, row)| [times.start(row), times.end(row)]);
    edges.filter(|&point| point < trace.points()).max().unwrap_or(0)
}

/// How many points the windows reach back, and ahead.
fn reach(formula: &Formula, step: Number) -> [u64; 2] {
    let mut inner = formula.children();
    if let Kind::Verdict(named, _) = &*formula.kind {
        inner.push(&named.formula);
    }
    let reaches = inner.into_iter().map(|child| reach(child, step));
    let [back, ahead] = reaches.fold([0, 0], |most, own| [most[0].max(own[0]), most[1].max(own[1])]);
    let (Kind::Sometime(window, _) | Kind::Throughout(Some(window), _) | Kind::Until(window, ..)) = &*formula.kind
    else {
        return [back, ahead];
    };
    let [low, high] = window.in_steps(step).map(|bound| bound.unwrap_or(0));
    [
        back.saturating_add(low.min(high).min(0).unsigned_abs()),
        ahead.saturating_add(low.max(high).max(0).unsigned_abs()),
    ]
}
