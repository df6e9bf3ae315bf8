//! What the report still has room for, so that threads do not work out what would be thrown away.

use super::failures::{Failure, Way};
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// Of how many failing traces the report keeps a picture, however alike they are.
const PICTURED_FAILURES: usize = 3;

/// It only saves work: the collector, which sees the traces in order, decides what is kept.
#[derive(Debug)]
pub(super) struct ReportQuota {
    /// For each property: whether it has been explained on enough traces.
    explained: Vec<AtomicBool>,
    /// The room that is left after the traces that the collector has taken.
    pictures: Mutex<PictureQuota>,
    /// For each property: whether its failures are still told apart.
    told_apart: Vec<AtomicBool>,
    /// On the traces that the collector has taken.
    soonest: Mutex<Soonest>,
}

/// By the index of the property: how soon each of its failures has come.
pub(super) type Soonest = HashMap<(usize, Way), f64>;

/// What a thread knows while it examines traces that follow one another.
#[derive(Debug)]
pub(crate) struct Turn {
    pub(super) pictures: PictureQuota,
    /// On these traces, which the collector has not seen yet.
    pub(super) soonest: Soonest,
    /// Whether the report may have other traces too.
    pub(super) is_one_of_many: bool,
    /// Whether its next trace is the one whose evidence the HTML report shows.
    pub is_sampled: bool,
}

impl Turn {
    pub(super) fn without_pictures(mut self) -> Turn {
        self.pictures.is_picturing = false;
        self
    }
}

/// The room for pictures. A thread works on a copy, which may not count some earlier traces yet. So a copy may admit a
/// picture that the collector drops, but never refuses one that the collector wants.
#[derive(Clone, Debug)]
pub(super) struct PictureQuota {
    is_picturing: bool,
    /// Whether the first trace is still to come, which gets a picture even if nothing fails on it.
    first: bool,
    /// How many more failing traces get one in any case.
    failures: usize,
    /// Those that have one.
    faults: HashSet<Failing>,
}

/// The index of a property that fails, and whether a diagnosis blames it. The first trace with each gets a picture.
pub(super) type Failing = (usize, bool);

impl PictureQuota {
    /// Whether the next trace gets a picture.
    pub fn admits(&mut self, faults: &[Failing]) -> bool {
        if !self.is_picturing {
            return false;
        }
        let as_failure = !faults.is_empty() && self.failures > 0;
        self.failures -= usize::from(as_failure);
        let known = self.faults.len();
        self.faults.extend(faults);
        std::mem::take(&mut self.first) || as_failure || self.faults.len() > known
    }
}

impl ReportQuota {
    pub fn new(properties: usize, explaining: bool, picturing: bool) -> ReportQuota {
        ReportQuota {
            explained: (0..properties).map(|_| AtomicBool::new(!explaining)).collect(),
            pictures: Mutex::new(PictureQuota {
                is_picturing: picturing,
                first: picturing,
                failures: PICTURED_FAILURES,
                faults: HashSet::new(),
            }),
            told_apart: (0..properties).map(|_| AtomicBool::new(true)).collect(),
            soonest: Mutex::default(),
        }
    }

    pub fn turn(&self, is_one_of_many: bool) -> Turn {
        let pictures = self.pictures.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Turn { pictures, soonest: Soonest::new(), is_one_of_many, is_sampled: false }
    }

    /// Whether no earlier trace is known on which the failure comes as soon. `own` is that of the thread's turn.
    pub fn is_soonest(&self, property: usize, failure: &Failure, own: &mut Soonest) -> bool {
        let key = (property, failure.way());
        let taken = self.soonest.lock().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        taken.is_none_or(|taken| failure.after < taken) && lower(own, key, failure.after)
    }

    /// For the collector.
    pub fn note_failures(&self, property: usize, failures: &[Failure]) {
        let mut soonest = self.soonest.lock().unwrap_or_else(PoisonError::into_inner);
        for failure in failures.iter().filter(|failure| failure.example.explanation.is_some()) {
            lower(&mut soonest, (property, failure.way()), failure.after);
        }
    }

    pub fn wants_failures(&self, property: usize) -> bool {
        self.told_apart[property].load(Ordering::Relaxed)
    }

    pub fn give_up_failures(&self, property: usize) {
        self.told_apart[property].store(false, Ordering::Relaxed);
    }

    /// For the collector, which must ask once for each trace.
    pub fn admits_picture(&self, faults: &[Failing]) -> bool {
        self.pictures.lock().unwrap_or_else(PoisonError::into_inner).admits(faults)
    }

    pub fn wants_explanation(&self, property: usize) -> bool {
        !self.explained[property].load(Ordering::Relaxed)
    }

    pub fn stop_explaining(&self, property: usize) {
        self.explained[property].store(true, Ordering::Relaxed);
    }
}

/// Whether it was a new record.
fn lower(soonest: &mut Soonest, key: (usize, Way), after: f64) -> bool {
    let known = soonest.entry(key).or_insert(f64::INFINITY);
    let is_sooner = after < *known;
    *known = known.min(after);
    is_sooner
}
