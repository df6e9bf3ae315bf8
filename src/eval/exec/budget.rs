//! Counts the steps of an evaluation, so that a hopeless one ends with an error.

use crate::interrupt::Interrupt;
use crate::spec::Var;
use crate::term::Number;

/// A binding that is held in memory counts as this many steps, which bounds memory along with time.
pub(super) const STEPS_FOR_HOLDING: u64 = 24;

/// Why an evaluation ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// Whoever started the generator has seen enough.
    Enough,
    /// With the variable that was getting its values then, once that is known.
    OverBudget(Option<Var>),
}

pub(crate) type Flow<T = ()> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub spent: u64,
    pub limit: u64,
    /// Once it is raised, every step is over the budget.
    pub interrupt: Interrupt,
    /// Whether every binding of the running generator is wanted.
    pub runs_to_the_end: bool,
}

impl Budget {
    pub fn unlimited() -> Budget {
        Budget { spent: 0, limit: u64::MAX, interrupt: Interrupt::default(), runs_to_the_end: false }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Flow {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.limit || self.interrupt.is_raised() { Err(Stop::OverBudget(None)) } else { Ok(()) }
    }

    /// Fails at once where so many steps are sure to come, and are too many.
    pub fn foresee(&self, steps: Number) -> Flow {
        let is_hopeless = self.runs_to_the_end && steps > self.limit.into();
        if is_hopeless { Err(Stop::OverBudget(None)) } else { Ok(()) }
    }

    /// Refuses to hold more bindings in memory than the limit allows.
    pub fn hold(&self, bindings: usize) -> Flow {
        let steps = (bindings as u64).saturating_mul(STEPS_FOR_HOLDING);
        if steps > self.limit { Err(Stop::OverBudget(None)) } else { Ok(()) }
    }
}

impl Stop {
    /// Names the variable at fault, unless one further in has been named.
    pub(super) fn blaming(self, var: Option<&Var>) -> Stop {
        if self == Stop::OverBudget(None) { Stop::OverBudget(var.copied()) } else { self }
    }

    pub fn culprit(self) -> Option<Var> {
        match self {
            Stop::Enough => None,
            Stop::OverBudget(var) => var,
        }
    }
}

/// Lets a generator that was stopped by its own sink count as finished.
pub(crate) fn until_enough(flow: Flow) -> Flow {
    if flow == Err(Stop::Enough) { Ok(()) } else { flow }
}
