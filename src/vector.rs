//! Vector instructions, chosen at run time so that one binary serves every processor.

use crate::optimisation::Optimisation;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

#[inline]
fn level() -> Level {
    if Optimisation::WidestVectors.used() { Level::new() } else { Level::baseline() }
}

/// Runs `work` as compiled for the widest vectors that the processor has. Only what is inlined into it gains, so it
/// must be marked `#[inline(always)]`, and must loop by itself and not through `collect` or `extend`.
#[inline(always)]
pub(crate) fn widest<T>(work: impl FnOnce() -> T) -> T {
    dispatch!(level(), simd => simd.vectorize(work))
}

/// One bit for each of up to 64 items: whether it passes the test. Written so that it compiles to vector instructions.
#[inline(always)]
pub(crate) fn flag_bits<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    let mut word = 0;
    match items.first_chunk::<64>() {
        Some(whole) => {
            let mut flags = [0u8; 64];
            for (flag, item) in flags.iter_mut().zip(whole) {
                *flag = u8::from(test(*item));
            }
            // The multiplication gathers the low bits of eight bytes in the top byte.
            for eight in flags.as_chunks::<8>().0.iter().rev() {
                word = word << 8 | u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            }
        }
        None => items.iter().rev().for_each(|item| word = word << 1 | u64::from(test(*item))),
    }
    word
}

/// The positions of the set bits, counted from `first`.
pub(crate) fn set_bits(words: &[u64], first: u32) -> Vec<u32> {
    widest(
        #[inline(always)]
        || {
            let mut total = 0;
            for word in words {
                total += word.count_ones() as usize;
            }
            let mut places = vec![0; total + 64];
            let mut count = 0;
            for (&word, base) in words.iter().zip((first as usize..).step_by(64)) {
                count += write_places(word, base as u32, &mut places[count..]);
            }
            places.truncate(total);
            places
        },
    )
}

/// Writes `base` plus the position of each set bit, and says how many there are. It may write over 64 places.
#[inline(always)]
pub(crate) fn write_places(mut word: u64, base: u32, places: &mut [u32]) -> usize {
    let count = word.count_ones() as usize;
    // Eight are written whether or not there are as many, which spares a branch for each.
    for slots in places[..64].as_chunks_mut::<8>().0 {
        for slot in slots {
            *slot = base.wrapping_add(word.trailing_zeros());
            word &= word.wrapping_sub(1);
        }
        if word == 0 {
            break;
        }
    }
    count
}

/// Writes the position after each `mark` and each line end, from `places[1]` on. `places` must be 72 longer than
/// `bytes`, and what lies past the last is left over. Gives how many there are, and how many of them are line ends.
pub(crate) fn find_marks(bytes: &[u8], mark: u8, places: &mut [u32]) -> (usize, usize) {
    dispatch!(level(), simd => find_marks_with(simd, bytes, mark, places))
}

#[inline(always)]
fn find_marks_with<S: Simd>(simd: S, bytes: &[u8], mark: u8, places: &mut [u32]) -> (usize, usize) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let mut last = [!mark | 0x80; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    let mut lines = 0;
    let mut base = 1;
    for block in blocks.iter().chain([&last]) {
        let block = u8x64::from_slice(simd, block);
        let ends = block.simd_eq(b'\n').to_bitmask();
        let found = write_places(block.simd_eq(mark).to_bitmask() | ends, base, &mut places[count + 1..]);
        (count, lines, base) = (count + found, lines + ends.count_ones() as usize, base + 64);
    }
    (count, lines)
}

/// For each of some bytes, one bit for each place in a block of 64 that has it. The last block is filled up with `filler`.
#[inline(always)]
pub(crate) fn each_block<const N: usize>(bytes: &[u8], wanted: [u8; N], filler: u8, mut visit: impl FnMut([u64; N])) {
    let (blocks, rest) = bytes.as_chunks::<64>();
    let mut last = [filler; 64];
    last[..rest.len()].copy_from_slice(rest);
    dispatch!(level(), simd => {
        for block in blocks.iter().chain([&last]) {
            let block = u8x64::from_slice(simd, block);
            let mut places = [0; N];
            for (places, byte) in places.iter_mut().zip(wanted) {
                *places = block.simd_eq(byte).to_bitmask();
            }
            visit(places);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Each instruction set that this processor has.
    fn levels() -> Vec<Level> {
        let mut levels = vec![Level::baseline(), Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            Level::new().as_sse4_2().map(Level::Sse4_2).into_iter().chain(Level::new().as_avx2().map(Level::Avx2)),
        );
        levels.dedup_by_key(|level| format!("{level:?}"));
        levels
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn every_instruction_set_finds_what_a_plain_loop_finds(text in "[,\na-cé]{0,200}|[,\n]{60,140}") {
            let marked = text.bytes().zip(1..).filter(|(byte, _)| b",\n".contains(byte));
            let expected: Vec<u32> = marked.map(|(_, after)| after).collect();
            for level in levels() {
                let mut places = vec![0; text.len() + 72];
                let (count, lines) = dispatch!(level, simd => find_marks_with(simd, text.as_bytes(), b',', &mut places));
                prop_assert_eq!((&places[1..=count], lines), (&expected[..], text.matches('\n').count()));
            }
        }
    }
}
