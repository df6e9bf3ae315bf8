//! Where the generators get their choices.

/// The first alternative of every choice is the simplest, so a tape that proptest shrinks gives a simpler case.
pub struct Dice(Box<dyn FnMut() -> usize>);

impl Dice {
    /// Reads the tape, and zeros after its end.
    pub fn of_tape(tape: &[u8]) -> Dice {
        let mut rest = Vec::from(tape).into_iter();
        Dice(Box::new(move || rest.next().map_or(0, usize::from)))
    }

    /// Endless noise, from Knuth's linear congruential generator.
    pub fn of_seed(mut state: u64) -> Dice {
        Dice(Box::new(move || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize
        }))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0() % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
