//! How often a pattern occurs, where that is not the number of points at which it is true.

use crate::eval::{Counts, Engine, Given, Probe};
use crate::spec::{Kind, Property, Var};
use crate::term::Term;
use std::collections::HashMap;

/// For the property that one atom has no match: counts each fact or record once, however long it lasts and whatever else
/// shares its time.
pub(super) fn count_facts(engine: &Engine<'_>, denial: &Property, counts: &mut Counts) {
    let [part] = denial.parts.as_slice() else { return };
    let Kind::Not(pattern) = &*part.body.kind else { return };
    let Kind::Atom(atom) = &*pattern.kind else { return };
    let vars: Vec<Var> = part.binders.iter().map(|binder| binder.var).collect();
    if !vars.iter().all(|var| atom.vars().contains(var)) {
        return;
    }
    let mut facts = HashMap::<Vec<Term>, u128>::new();
    Probe::like(engine).any_row(atom, &vars, |_, _, values, terms| {
        *facts.entry(values.iter().map(|&value| terms.term(value)).collect()).or_default() += 1;
        false
    });
    for (instance, count) in counts.distinct.iter_mut().flatten() {
        let terms = instance
            .given
            .iter()
            .filter_map(|(_, given)| if let Given::Term(term) = given { Some(term) } else { None });
        *count = facts.get(&terms.cloned().collect::<Vec<Term>>()).copied().unwrap_or(*count);
    }
}
