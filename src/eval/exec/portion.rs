//! Divides the bindings of a join among threads, by the values that its first atom gives.

use super::budget::Flow;
use super::engine::{Engine, Sink};
use crate::eval::plan::Generator;
use crate::term::Value;
use crate::time::TimeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portion {
    /// From 0.
    pub number: usize,
    pub of: usize,
}

impl Portion {
    pub const WHOLE: Portion = Portion { number: 0, of: 1 };

    /// The values are those of the trace, so they have the same bits in every engine.
    #[inline]
    pub(super) fn has(self, values: impl Iterator<Item = Value>) -> bool {
        let hash = values
            .fold(0u64, |hash, value| (hash.rotate_left(23) ^ value.0 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        (((hash >> 32) * self.of as u64) >> 32) as usize == self.number
    }

    pub fn can_divide(generator: &Generator) -> bool {
        matches!(generator.first_step(), (Generator::Atom(..), [_, ..]))
    }
}

impl<'t> Engine<'t> {
    pub(super) fn generate_portion(
        &mut self,
        generator: &Generator,
        context: &TimeSet,
        portion: Portion,
        sink: Sink<'_, 't>,
    ) -> Flow {
        let ((first @ Generator::Atom(lookup, _), later), 2..) = (generator.first_step(), portion.of) else {
            return self.generate(generator, context, sink);
        };
        self.generate(first, context, &mut |this, points| {
            if portion.has(this.bindings.each(&lookup.free)) { this.join(later, &points, sink) } else { Ok(()) }
        })
    }
}
