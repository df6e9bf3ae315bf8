//! Counts chunk by chunk, on several threads. All the properties are counted on one chunk before the next, so that they
//! share its indexes.

use super::chunks::{Chunk, chunks};
use super::distinct::{self, Distinct};
use super::earliest::{self, Earliest};
use super::tally::{Counts, Request, Resources, Tally};
use crate::eval::exec::{Engine, Flow, Portion};
use crate::eval::plan::Query;
use crate::logic::Horizon;
use crate::optimisation::{Optimisation, threshold};
use crate::parallel::in_order;
use crate::time::TimeSet;
use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};

/// What one chunk adds to a query's tally.
struct Share {
    counts: Counts,
    examples: earliest::Exported,
    distinct: distinct::Exported,
    steps: u64,
}

/// Adds to each tally the parts of its query that can be counted so.
pub(super) fn count_in_chunks<'t>(
    engine: &mut Engine<'t>,
    requests: &[Request<'_>],
    resources: Resources,
    tallies: &mut [Flow<Tally>],
) {
    let trace = engine.trace();
    let rows = threshold(resources.chunk_rows, 2);
    let mut horizon = Horizon::default();
    let mut chosen = vec![Vec::new(); requests.len()];
    for ((query, _), chosen) in requests.iter().zip(&mut chosen) {
        for (index, part) in query.parts.iter().enumerate() {
            if let Some(own) = &part.horizon
                && chunks(own, trace, rows).is_some()
            {
                horizon.extend(own);
                chosen.push(index);
            }
        }
    }
    if chosen.iter().all(Vec::is_empty) {
        return;
    }
    let Some(chunks) = Optimisation::Chunks.attempt(|| chunks(&horizon, trace, rows)) else { return };

    let shares = shares_of_chunks(engine, requests, &chosen, chunks, resources);
    for (index, share) in shares {
        if let Ok(tally) = &mut tallies[index]
            && let Err(stop) = share.and_then(|share| add_share(engine, requests[index].0, tally, share))
        {
            tallies[index] = Err(stop);
        }
    }
    for (tally, done) in tallies.iter_mut().zip(chosen) {
        if let Ok(tally) = tally {
            tally.done = done;
        }
    }
}

/// In the order of the chunks, each with the index of its request. Those of a query end soon after it exceeds the budget.
fn shares_of_chunks<'t>(
    engine: &Engine<'t>,
    requests: &[Request<'_>],
    chosen: &[Vec<usize>],
    chunks: Vec<Chunk>,
    resources: Resources,
) -> Vec<(usize, Flow<Share>)> {
    let trace = std::slice::from_ref(engine.trace());
    let variables = engine.bindings.env.len() as u32;
    let budget = &engine.budget;
    let given_up: Vec<AtomicBool> = chosen.iter().map(|parts| AtomicBool::new(parts.is_empty())).collect();
    let work = |own: &mut Option<Engine<'t>>, chunk: Chunk| {
        let own = own.get_or_insert_with(|| Engine::new(trace, variables));
        own.budget = budget.clone();
        own.confine(chunk.horizon);
        let wanted = (0..requests.len()).filter(|&index| !given_up[index].load(Ordering::Relaxed));
        let share = |index: usize| {
            let (query, examples) = requests[index];
            let earliest = Earliest::new(examples, resources.episodes).starting_at(chunk.points.start);
            let tally = Tally::new(earliest, Distinct::new(resources.distinct));
            (index, share(own, query, tally, &chosen[index], chunk))
        };
        wanted.map(share).collect::<Vec<_>>()
    };
    let mut spent = vec![0u64; requests.len()];
    let mut all = Vec::new();
    let Ok(()) = in_order(resources.threads, chunks.into_iter(), work, |shares| {
        for (index, share) in shares {
            spent[index] = share.as_ref().map_or(u64::MAX, |share| spent[index].saturating_add(share.steps));
            given_up[index].fetch_or(spent[index] > budget.limit, Ordering::Relaxed);
            all.push((index, share));
        }
        Ok::<(), Infallible>(())
    });
    all
}

fn share(engine: &mut Engine<'_>, query: &Query, mut tally: Tally, parts: &[usize], chunk: Chunk) -> Flow<Share> {
    let context = TimeSet::range(chunk.points.start, chunk.points.end);
    engine.budget.spent = 0;
    engine.forget_slips();
    for &index in parts {
        tally.add_part(engine, query, index, &context, Portion::WHOLE)?;
    }
    let mut counts = tally.counts;
    counts.slips = engine.bindings.take_slips();
    // Looking for a witness on the whole trace takes indexes of the whole trace. One in the first chunk saves that.
    if chunk.points.start == 0 && counts.violations == 0 && Optimisation::WitnessInFirstChunk.used() {
        counts.witnessed = has_witness(engine, query, parts, chunk)?;
    }
    Ok(Share {
        counts,
        examples: tally.earliest.export(engine),
        distinct: tally.distinct.export(engine),
        steps: engine.budget.spent,
    })
}

fn has_witness(engine: &mut Engine<'_>, query: &Query, parts: &[usize], chunk: Chunk) -> Flow<bool> {
    for witness in parts.iter().filter_map(|&index| query.parts[index].witness_at_point.as_ref()) {
        if engine.holds_somewhere(witness, chunk.points, false)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn add_share(engine: &mut Engine<'_>, query: &Query, tally: &mut Tally, share: Share) -> Flow {
    let counts = &mut tally.counts;
    counts.violations += share.counts.violations;
    counts.pending += share.counts.pending;
    counts.witnessed |= share.counts.witnessed;
    counts.slips.extend(share.counts.slips);
    engine.budget.spent = tally.steps;
    engine.budget.spend(share.steps)?;
    tally.steps = engine.budget.spent;
    tally.distinct.import(engine, query, share.distinct)?;
    tally.earliest.import(engine, share.examples)
}
