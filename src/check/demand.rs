//! What the report still has room for, so that threads do not work out what would be thrown away.

use std::sync::atomic::{AtomicBool, Ordering};

/// It only saves work: the collector, which sees the traces in order, decides what is kept.
#[derive(Debug)]
pub(super) struct Demand {
    /// For each property: whether it has been explained on enough traces.
    explained: Vec<AtomicBool>,
}

impl Demand {
    pub fn new(properties: usize, explaining: bool) -> Demand {
        Demand { explained: (0..properties).map(|_| AtomicBool::new(!explaining)).collect() }
    }

    pub fn wants_explanation(&self, property: usize) -> bool {
        !self.explained[property].load(Ordering::Relaxed)
    }

    pub fn satisfy(&self, property: usize) {
        self.explained[property].store(true, Ordering::Relaxed);
    }
}
