//! What a number of runs says about the chance behind them.

use libm::{exp, lgamma, log, log1p};
use std::num::NonZeroU64;

/// The share, and its 95% Wilson interval. `None` without a run.
pub(crate) fn estimate(count: u64, runs: u64) -> Option<(f64, [f64; 2])> {
    const Z: f64 = 1.959_963_984_540_054;
    let runs = runs as f64;
    let share = count as f64 / runs;
    // (p + z^2/2n +- z sqrt(p(1-p)/n + z^2/4n^2)) / (1 + z^2/n)
    let centre = share + Z * Z / (2.0 * runs);
    let spread = Z * (share * (1.0 - share) / runs + Z * Z / (4.0 * runs * runs)).sqrt();
    let bound = |side: f64| rounded(((centre + side * spread) / (1.0 + Z * Z / runs)).clamp(0.0, 1.0));
    (runs > 0.0).then(|| (share, [bound(-1.0), bound(1.0)]))
}

pub(super) fn rounded(share: f64) -> f64 {
    (share * 1e6).round() / 1e6
}

/// An interval that may be looked at after every run: the chance that it ever misses the true value is at most `risk`.
///
/// It is Robbins' confidence sequence. The likelihood of the runs, averaged over Jeffreys' prior and divided by that of
/// the true value, is a martingale of mean 1, which reaches `1 / risk` with at most that chance (Ville's inequality).
pub(super) fn sequential_interval(count: u64, runs: u64, risk: f64) -> [f64; 2] {
    let (hits, misses) = (count as f64, (runs - count) as f64);
    let averaged = lgamma(hits + 0.5) + lgamma(misses + 0.5) - lgamma(hits + misses + 1.0) - 2.0 * lgamma(0.5);
    let is_plausible = |chance: f64| hits * log(chance) + misses * log1p(-chance) > averaged + log(risk);
    let share = hits / (hits + misses);
    let edge = |end: f64| {
        let (mut inside, mut outside) = (share, end);
        for _ in 0..48 {
            let middle = inside.midpoint(outside);
            *(if is_plausible(middle) { &mut inside } else { &mut outside }) = middle;
        }
        outside
    };
    [if count == 0 { 0.0 } else { edge(0.0) }, if count == runs { 1.0 } else { edge(1.0) }]
}

/// A count among the runs of all the settings of a sweep, as one among its seeds. Runs with one seed may all end alike, so
/// they are worth no more than one.
pub(super) fn for_each_seed([count, runs]: [u64; 2], settings: Option<NonZeroU64>) -> [u64; 2] {
    let settings = settings.map_or(1, u64::from);
    let seeds = runs.div_ceil(settings);
    [((count + settings / 2) / settings).min(seeds), seeds]
}

/// Fisher's exact test of whether two shares, each a count and a number of runs, have one chance behind them. The
/// p-value is twice the smaller tail.
pub(super) fn fisher([a, of_a]: [u64; 2], [b, of_b]: [u64; 2]) -> f64 {
    if u128::from(a) * u128::from(of_b) > u128::from(b) * u128::from(of_a) {
        return fisher([b, of_b], [a, of_a]);
    }
    let ways = |n: u64, k: u64| lgamma(n as f64 + 1.0) - lgamma(k as f64 + 1.0) - lgamma((n - k) as f64 + 1.0);
    let both = a + b;
    let mut tail = 0.0;
    // `a` is at most its mean, so the terms soon vanish.
    for own in (both.saturating_sub(of_b)..=a).rev() {
        let term = exp(ways(of_a, own) + ways(of_b, both - own) - ways(of_a + of_b, both));
        tail += term;
        if term <= tail * f64::EPSILON {
            break;
        }
    }
    (2.0 * tail).min(1.0)
}

/// Holm's adjustment: the chance that any of the results is at most `x` by luck alone is at most `x`.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut least: f64 = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        least = least.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = least.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    #[test]
    fn fisher_gives_twice_the_hypergeometric_tail() {
        // The lady tasting tea: 1 in 70 to name all four cups, and 17 in 70 to name three or more.
        assert!((fisher([0, 4], [4, 4]) - 2.0 / 70.0).abs() < 1e-12);
        assert!((fisher([3, 4], [1, 4]) - 34.0 / 70.0).abs() < 1e-12);
        assert_eq!(fisher([5, 10], [50, 100]), 1.0);
        assert_eq!(fisher([0, 10], [0, 10]), 1.0);
    }

    #[test]
    fn holm_scales_each_value_by_the_tests_that_are_left_and_keeps_their_order() {
        assert_eq!(holm(&[0.25, 0.0625, 0.1875]), [0.375, 0.1875, 0.375]);
    }

    #[test]
    fn the_sequential_interval_seldom_misses_however_often_it_is_looked_at() {
        let mut dice = ChaCha8Rng::seed_from_u64(1);
        for chance in [0.5, 0.9, 0.02] {
            let ever_misses = |_: &u32| {
                let mut count = 0;
                (1..=400).any(|runs| {
                    count += u64::from(f64::from(dice.next_u32()) < chance * f64::from(u32::MAX));
                    let [low, high] = sequential_interval(count, runs, 0.05);
                    !(low..=high).contains(&chance)
                })
            };
            let misses = (0..400).filter(ever_misses).count();
            assert!((1..=20).contains(&misses), "{misses} of 400 at {chance}");
        }
    }
}
