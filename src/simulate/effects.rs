//! Works out which atoms a firing sets.

use super::program::{Action, Program};
use super::term_template::Constants;
use crate::error::Code;
use crate::eval::DeltaTracker;
use crate::spec::Branch;
use crate::syntax::{Fault, Span};
use crate::term::Value;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// ChaCha gives the same numbers on every machine.
pub(super) struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed))
    }

    /// Nothing is drawn when there is no choice, so that adding such a rule leaves the other draws as they were.
    pub fn below(&mut self, count: u64) -> u64 {
        if count <= 1 { 0 } else { ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u64 }
    }

    fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Performs the effects of one run.
pub(super) struct Performer {
    pub dice: Dice,
    constants: Constants,
    /// The atoms that the firing at hand sets, each with its truth value.
    pub settings: Vec<(Value, bool)>,
    /// The most of those.
    limit: usize,
    /// If they are kept: the branches that have been drawn for that firing.
    pub draws: Option<Vec<Option<Span>>>,
}

impl Performer {
    pub fn new(program: &Program<'_>, seed: u64, limit: usize, keeps_draws: bool) -> Performer {
        Performer {
            dice: Dice::new(seed),
            constants: Constants::new(program.constants),
            settings: Vec::new(),
            limit,
            draws: keeps_draws.then(Vec::new),
        }
    }

    pub fn perform(&mut self, action: &Action<'_>, tracker: &mut DeltaTracker<'_>) -> Result<(), Fault> {
        match action {
            Action::Set { atom, truth, span } => {
                self.settings
                    .push((atom.instantiate(tracker, &mut self.constants).ok_or_else(|| no_value(*span))?, *truth));
                Ok(())
            }
            Action::All(actions) => actions.iter().try_for_each(|action| self.perform(action, tracker)),
            Action::Chance(branches, span) => {
                let drawn = draw(branches, *span, tracker, &mut self.dice)?;
                self.draws.iter_mut().for_each(|draws| draws.push(drawn.map(|(branch, _)| branch.span)));
                drawn.map_or(Ok(()), |(_, action)| self.perform(action, tracker))
            }
            Action::Over { choices, one, action, span } => {
                let bindings = tracker.choices(choices).filter(|_| self.settings.len() <= self.limit);
                let all = bindings.ok_or_else(|| Fault::new(Code::Limit, *span, "this has too many bindings"))?;
                let mut bindings = &all[..];
                if *one {
                    let chosen = bindings.get(self.dice.below(bindings.len() as u64) as usize);
                    bindings = std::slice::from_ref(chosen.ok_or_else(|| no_value(*span))?);
                }
                bindings.iter().try_for_each(|values| {
                    tracker.bind(&choices.vars, values);
                    self.perform(action, tracker)
                })
            }
        }
    }
}

fn draw<'a, 's>(
    branches: &'a [(&'s Branch, Action<'s>)],
    span: Span,
    tracker: &DeltaTracker<'_>,
    dice: &mut Dice,
) -> Result<Option<&'a (&'s Branch, Action<'s>)>, Fault> {
    let drawn = dice.fraction();
    let mut total = 0.0;
    let mut chosen = None;
    for (odds, branch) in branches.iter().filter_map(|branch| Some((branch.0.odds.as_ref()?, branch))) {
        let odds = tracker.number(odds).ok_or_else(|| no_value(span))?.to_f64();
        total += odds;
        if odds < 0.0 || total > 1.0 + 1e-9 {
            return Err(Fault::new(
                Code::Simulation,
                span,
                "these probabilities are below 0, or add up to more than 1",
            ));
        }
        // A total that falls short of 1 only by rounding leaves no room for doing nothing.
        chosen = chosen.or((drawn < total || total > 1.0 - 1e-12).then_some(branch));
    }
    Ok(chosen.or(branches.iter().find(|(branch, _)| branch.odds.is_none())))
}

pub(super) fn no_value(span: Span) -> Fault {
    Fault::new(Code::Simulation, span, "this has no value")
        .hint("look for a division by zero, a number that grows without end, or arithmetic on a name")
}
