//! The compiled regular expressions of an evaluation. A trace may supply any number of them, so not all are kept.

use foldhash::HashMap;
use regex::{Regex, RegexBuilder};

/// A regular expression that compiles to at most so many bytes has the weight 1.
const SMALL_BYTES: usize = 100 << 10;
/// That of any other, which may take up to 10 MB.
const LARGE_WEIGHT: usize = 100;
const MOST_WEIGHT: usize = 4_000;

#[derive(Debug, Default)]
pub(super) struct Regexes {
    /// Each with its weight.
    by_text: HashMap<String, (Option<Regex>, usize)>,
    weight: usize,
    /// Of the patterns that were asked for in vain, the first in the alphabet.
    pub refused: Option<String>,
}

impl Regexes {
    /// `None` if the pattern is no regular expression, or too large a one.
    pub fn get(&mut self, pattern: &str) -> Option<&Regex> {
        if !self.by_text.contains_key(pattern) {
            // Any one will do. Dropping all, or the oldest, would lose each just before a join comes round to it again.
            while self.weight >= MOST_WEIGHT
                && let Some((_, (_, weight))) = self.by_text.extract_if(|_, _| true).next()
            {
                self.weight -= weight;
            }
            let (regex, weight) = match RegexBuilder::new(pattern).size_limit(SMALL_BYTES).build() {
                Ok(small) => (Some(small), 1),
                Err(_) => Regex::new(pattern).map_or((None, 1), |large| (Some(large), LARGE_WEIGHT)),
            };
            self.weight += weight;
            self.by_text.insert(pattern.into(), (regex, weight));
        }
        let regex = self.by_text[pattern].0.as_ref();
        if regex.is_none() && self.refused.as_deref().is_none_or(|known| pattern < known) {
            self.refused = Some(pattern.into());
        }
        regex
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_are_kept_and_fewer_large_ones() {
        for (prefix, most) in [("", MOST_WEIGHT), (r"\w{3}", MOST_WEIGHT / LARGE_WEIGHT)] {
            let mut regexes = Regexes::default();
            for number in 0..most + 5 {
                assert!(regexes.get(&format!("{prefix}{number}")).unwrap().is_match(&format!("abc{number}")));
            }
            assert_eq!(regexes.by_text.len(), most);
        }
    }
}
