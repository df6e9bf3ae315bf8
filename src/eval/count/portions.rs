//! Counts on several threads where unbounded windows rule out chunks. The threads share the indexes of the whole trace, and
//! each takes a portion of the bindings.

use super::tally::{Resources, Tally};
use crate::eval::exec::{Engine, Flow, Portion};
use crate::eval::plan::Query;
use crate::optimisation::{Optimisation, threshold};
use crate::parallel::in_order;

/// On a shorter trace, a thread would save less than it costs.
const LEAST_FACTS: usize = 1 << 17;
/// Each thread passes over all the rows of the first atom, so more would gain little.
const MOST_PORTIONS: usize = 8;

/// Adds one part of the query to the tally. False if it has not.
pub(super) fn count_in_portions<'t>(
    engine: &mut Engine<'t>,
    query: &Query,
    index: usize,
    resources: Resources,
    tally: &mut Tally,
) -> Flow<bool> {
    let (part, trace) = (&query.parts[index], engine.trace());
    let is_alone =
        engine.scope.traces.len() == 1 && !engine.scope.is_between_traces() && engine.bindings.intervals.is_empty();
    let pays = resources.threads > 1
        && trace.facts() >= threshold(LEAST_FACTS, 0)
        && (part.at_every_point || part.focus.is_some());
    if !(is_alone && pays && Portion::can_divide(&part.doubtful) && Optimisation::Portions.used()) {
        return Ok(false);
    }
    let shared = engine.shared.get_or_insert_default().clone();
    let (variables, budget) = (engine.bindings.env.len() as u32, &engine.budget);
    let work = |_: &mut (), portion: Portion| {
        let mut own = Engine::new(std::slice::from_ref(trace), variables);
        (own.shared, own.budget) = (Some(shared.clone()), budget.clone());
        let mut share = Tally::new(tally.earliest.like(), tally.distinct.like());
        let everywhere = own.everywhere();
        share.add_part(&mut own, query, index, &everywhere, portion)?;
        let has_slip = !own.bindings.take_slips().is_empty();
        Ok((!has_slip)
            .then(|| (share.counts, share.earliest.export(&own), share.distinct.export(&own), own.budget.spent)))
    };
    let of = resources.threads.min(MOST_PORTIONS);
    let mut shares = Vec::new();
    in_order(of, (0..of).map(|number| Portion { number, of }), work, |share: Flow<_>| {
        share.map(|share| shares.push(share))
    })?;
    // The value that a warning names must not depend on the number of threads, so one engine must find it.
    let Some(shares) = shares.into_iter().collect::<Option<Vec<_>>>() else { return Ok(false) };
    for (counts, examples, distinct, steps) in shares {
        tally.counts.violations += counts.violations;
        tally.counts.pending += counts.pending;
        // Portions repeat some of each other's work, so their sum could exceed a budget that one engine keeps.
        engine.budget.spent = engine.budget.spent.max(steps);
        tally.earliest.import(engine, examples)?;
        tally.distinct.import(engine, query, distinct)?;
    }
    Ok(true)
}
