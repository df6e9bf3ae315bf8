//! The values of short texts, by their bytes. Most texts of a log are a few names, over and over.

use crate::term::Value;

const SLOTS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Recent(Vec<(u128, Value)>);

impl Recent {
    /// The value that `read` makes of `text[start..end]`. Every `read` that it is given must agree with the others.
    #[inline(always)]
    pub fn value(
        &mut self,
        text: &str,
        start: usize,
        end: usize,
        read: impl FnOnce(&str) -> Option<Value>,
    ) -> Option<Value> {
        let length = end - start;
        let window = text.as_bytes()[start..].first_chunk::<16>().filter(|_| length < 16);
        let key = window
            .map(|window| u128::from_le_bytes(*window) & !(u128::MAX << (length * 8)) | (length as u128 + 1) << 120);
        match key.and_then(|key| self.0.get(slot(key)).filter(|(known, _)| *known == key)) {
            Some(&(_, value)) => Some(value),
            None => self.learn(key, &text[start..end], read),
        }
    }

    #[inline(never)]
    fn learn(&mut self, key: Option<u128>, text: &str, read: impl FnOnce(&str) -> Option<Value>) -> Option<Value> {
        let value = read(text)?;
        if let Some(key) = key {
            if self.0.is_empty() {
                self.0.resize(SLOTS, (0, Value::MISSING));
            }
            self.0[slot(key)] = (key, value);
        }
        Some(value)
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }
}

#[inline(always)]
fn slot(key: u128) -> usize {
    ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % SLOTS
}
