//! Holds each kernel, in each form of set and on each kind of clock, against its definition on plain truth values.

use super::set::Form;
use super::{Bound, Clock, MAX_POINTS, Reach, Run, Runs, TimeSet, Union, Window, push_run, until, words};
use crate::term::Number;
use proptest::prelude::*;
use std::rc::Rc;

/// Noise that is thin, even or thick; or stretches of lengths around those of words.
fn flags(len: usize) -> impl Strategy<Value = Vec<bool>> {
    let noise = |share: f64| prop::collection::vec(prop::bool::weighted(share), len);
    let length = prop_oneof![4 => 1..12usize, 1 => 60..70usize, 1 => 120..140usize];
    let stretches = prop::collection::vec((any::<bool>(), length), 1..14).prop_map(move |stretches| {
        stretches.into_iter().flat_map(|(flag, length)| vec![flag; length]).cycle().take(len).collect()
    });
    prop_oneof![noise(0.03), noise(0.5), noise(0.9), stretches]
}

/// The stamps in tenths, with the step in tenths. They are even, uneven with repeats, or too wide for 64 bits.
fn stamps() -> impl Strategy<Value = (Vec<i128>, i128)> {
    let len = prop::sample::select(&[1usize, 2, 9, 63, 64, 65, 128, 130, 200, 200][..]);
    let even = (len.clone(), -20..20i128, 1..4i128, any::<bool>()).prop_map(|(len, first, stride, stepped)| {
        ((0..len as i128).map(|point| first + point * stride).collect(), if stepped { stride } else { 1 })
    });
    let gaps = len.prop_flat_map(|len| prop::collection::vec(prop_oneof![0..3i128, 0..9i128], len));
    let uneven = (gaps, prop::sample::select(&[-7, 1 << 70][..]))
        .prop_map(|(gaps, mut stamp)| (gaps.into_iter().map(|gap| (stamp += gap, stamp).1).collect(), 1));
    prop_oneof![even, uneven]
}

/// A future window, whose bounds are in hundredths and so may fall between stamps.
fn future_window() -> impl Strategy<Value = Window> {
    let bound = |(hundredths, steps, included): (i128, i8, bool)| Bound {
        offset: Number::decimal(hundredths, 2),
        steps,
        included,
    };
    let offset = || {
        prop_oneof![
            Just(0),
            (0..9i128).prop_map(|tenths| tenths * 10),
            0..90i128,
            (55..140i128).prop_map(|tenths| tenths * 10)
        ]
    };
    let end = move || (offset(), 0..2i8, any::<bool>()).prop_map(bound);
    let timed = (end(), prop::option::weighted(0.8, end())).prop_map(|(low, high)| Window::ahead(low, high));
    prop_oneof![8 => timed, 1 => Just(Window::NEXT), 1 => Just(Window::FUTURE), 1 => Just(Window::HERE)]
}

#[derive(Debug)]
struct Scene {
    stamps: Vec<i128>,
    step: i128,
    a: Vec<bool>,
    b: Vec<bool>,
}

fn scene() -> impl Strategy<Value = Scene> {
    let with_sets = |(stamps, step): (Vec<i128>, i128)| {
        (flags(stamps.len()), flags(stamps.len())).prop_map(move |(a, b)| Scene { stamps: stamps.clone(), step, a, b })
    };
    stamps().prop_flat_map(with_sets)
}

impl Scene {
    fn clock(&self) -> Clock {
        match self.step {
            1 => Clock::listed(1, self.stamps.clone()),
            step => Clock::even(1, step, self.stamps[0], step, self.stamps.len() as u64),
        }
    }

    /// Whether the window's bounds on time admit this many tenths.
    fn admits(&self, window: Window, tenths: i128) -> bool {
        let excess = |bound: Bound| (tenths - i128::from(bound.steps) * self.step) * 10 - bound.offset.ticks(2).0;
        window.low.is_none_or(|low| excess(low) > 0 || excess(low) == 0 && low.included)
            && window.high.is_none_or(|high| excess(high) < 0 || excess(high) == 0 && high.included)
    }

    fn sees(&self, window: Window, from: usize, to: usize) -> bool {
        (window.min_points.unwrap_or(i64::MIN)..=window.max_points.unwrap_or(i64::MAX))
            .contains(&(to as i64 - from as i64))
            && self.admits(window, self.stamps[to] - self.stamps[from])
    }

    fn each(&self, holds: impl Fn(usize) -> bool) -> Vec<u64> {
        (0..self.stamps.len()).filter(|&point| holds(point)).map(|point| point as u64).collect()
    }
}

/// The set as runs, and as words unless it is empty.
fn forms(flags: &[bool]) -> Vec<TimeSet> {
    let mut runs = Runs::new();
    flags.iter().zip(0..).for_each(|(&flag, point)| push_run(&mut runs, point, point + u64::from(flag)));
    let words = (!runs.is_empty()).then(|| TimeSet(Form::Words(Rc::new(words::from_runs(&runs, flags.len() as u64)))));
    [TimeSet::from_runs(runs)].into_iter().chain(words).collect()
}

fn pairs(scene: &Scene) -> Vec<(TimeSet, TimeSet)> {
    forms(&scene.a).into_iter().flat_map(|a| forms(&scene.b).into_iter().map(move |b| (a.clone(), b))).collect()
}

/// Also checks the invariants, and all that a set says of itself.
#[track_caller]
fn assert_is(set: &TimeSet, expected: &[u64]) {
    let runs = set.runs();
    assert_eq!(set.points().collect::<Vec<_>>(), expected);
    assert_eq!(runs.iter().flat_map(|run| run.start..run.end).collect::<Vec<_>>(), expected);
    assert!(runs.iter().all(|run| run.start < run.end) && runs.windows(2).all(|pair| pair[0].end < pair[1].start));
    assert_eq!((set.len(), set.is_empty()), (expected.len() as u64, expected.is_empty()));
    assert_eq!(set.hull(), expected.first().zip(expected.last()).map(|(&start, last)| Run { start, end: last + 1 }));
    if let Form::Runs(_) = set.0 {
        assert_eq!(
            (set.only_point(), set.is_one_run()),
            (expected.first().copied().filter(|_| expected.len() == 1), runs.len() == 1)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sets_combine_point_by_point(scene in scene()) {
        for (a, b) in pairs(&scene) {
            assert_is(&a.and(&b), &scene.each(|point| scene.a[point] && scene.b[point]));
            assert_is(&a.minus(&b), &scene.each(|point| scene.a[point] && !scene.b[point]));
            assert_is(&a.or(&b), &scene.each(|point| scene.a[point] || scene.b[point]));
            assert_is(&a.clone().compacted(scene.a.len() as u64), &scene.each(|point| scene.a[point]));
            let mut union = Union::default();
            b.points().collect::<Vec<_>>().into_iter().rev().for_each(|point| union.add(TimeSet::point(point)));
            union.add(a);
            assert_is(&union.finish(), &scene.each(|point| scene.a[point] || scene.b[point]));
        }
    }

    #[test]
    fn a_window_finds_the_points_that_see_the_set(scene in scene(), future in future_window(), back in any::<bool>()) {
        let (clock, len, window) = (scene.clock(), scene.a.len(), if back { future.mirrored() } else { future });
        let (reach, expected) = (Reach::new(window, &clock), scene.each(|from| (0..len).any(|to| scene.a[to] && scene.sees(window, from, to))));
        for set in forms(&scene.a) {
            let found = reach.apply(&set, &clock);
            assert_is(&found, &expected);
            prop_assert!(found.minus(&reach.cover(&set, &clock)).is_empty());
        }
        for to in [0, len / 2, len - 1] {
            assert_is(&reach.apply(&TimeSet::point(to as u64), &clock), &scene.each(|from| scene.sees(window, from, to)));
            prop_assert_eq!(scene.sees(window, to, to), scene.sees(future, to, to));
        }
        prop_assert!(!window.holds_own_point() || scene.sees(window, 0, 0));
        prop_assert!(!window.excludes_own_point() || !scene.sees(window, 0, 0));
    }

    #[test]
    fn until_and_since_hold_up_to_a_goal_in_the_window(scene in scene(), future in future_window(), back in any::<bool>()) {
        let (clock, len, window) = (scene.clock(), scene.a.len(), if back { future.mirrored() } else { future });
        let reaches_a_goal = |from: usize| {
            let path: Vec<usize> = if back { (0..=from).rev().collect() } else { (from..len).collect() };
            let held = path.iter().take_while(|&&point| scene.a[point]).count();
            path.iter().take(held + 1).any(|&to| scene.b[to] && scene.sees(window, from, to))
        };
        let expected = scene.each(reaches_a_goal);
        for (hold, goal) in pairs(&scene) {
            assert_is(&until(&hold, &goal, &Reach::new(window, &clock), !back, &clock), &expected);
        }
    }

    #[test]
    fn a_window_overruns_where_it_holds_a_step_past_the_end(scene in scene(), window in future_window()) {
        prop_assume!(window.max_points.is_none());
        let last = scene.stamps[scene.stamps.len() - 1];
        let steps: Vec<i128> = (0..160).map(|count| count * scene.step).filter(|&tenths| scene.admits(window, tenths)).collect();
        let deciding = if window.high.is_some() { steps.last() } else { steps.first() };
        let expected = scene.each(|point| deciding.is_some_and(|tenths| scene.stamps[point] + tenths > last));
        assert_is(&window.overrun(&scene.clock()), &expected);
    }

    #[test]
    fn a_clock_gives_its_stamps_back(scene in scene()) {
        let (clock, len) = (scene.clock(), scene.stamps.len());
        prop_assert_eq!(clock.is_stepped(), scene.stamps.windows(2).all(|pair| pair[1] - pair[0] == scene.step));
        prop_assert_eq!(clock.end_stamp(len as u64), Number::decimal(scene.stamps[len - 1] + scene.step, 1));
        prop_assert_eq!(clock.next_whole(len as u64), len as u64);
        for (point, &stamp) in scene.stamps.iter().enumerate() {
            prop_assert_eq!(clock.stamp(point as u64), Number::decimal(stamp, 1));
            let whole = (stamp + 9).div_euclid(10) * 10;
            prop_assert_eq!(clock.next_whole(point as u64), (point..len).find(|&later| scene.stamps[later] >= whole).unwrap_or(len) as u64);
        }
    }
}

#[test]
fn windows_know_whether_they_hold_their_own_point() {
    let (zero, one) = (Bound::at(Number::ZERO), Bound::at(Number::ONE));
    let (open, stepped) = (Bound { included: false, ..zero }, Bound { steps: 1, ..zero });
    let cases = [
        (Window::ahead(zero, Some(one)), true, false),
        (Window::ahead(zero, Some(zero)), true, false),
        (Window::ahead(zero, Some(Bound { included: false, ..one })), true, false),
        (Window::ahead(zero, Some(open)), false, true),
        (Window::ahead(open, None), false, true),
        (Window::ahead(one, None), false, true),
        (Window::ahead(stepped, None), false, false),
        (Window::NEXT, false, false),
    ];
    for (window, holds, excludes) in cases {
        for window in [window, window.mirrored()] {
            assert_eq!((window.holds_own_point(), window.excludes_own_point()), (holds, excludes), "{window:?}");
        }
    }
}

#[test]
fn a_stretched_window_starts_at_its_own_point() {
    let (one, two) = (Bound::at(Number::ONE), Bound::at(2u64.into()));
    let (window, stretched) = (Window::ahead(one, Some(two)), Window::ahead(Bound::at(Number::ZERO), Some(two)));
    assert!(window.is_future() && !window.mirrored().is_future() && !Window::NEXT.mirrored().is_future());
    assert_eq!(
        (window.stretched_to_own_point(), window.mirrored().stretched_to_own_point()),
        (stretched, stretched.mirrored())
    );
    assert_eq!(Window::NEXT.stretched_to_own_point(), Window { min_points: Some(0), ..Window::NEXT });
    assert_eq!(Window::NEXT.mirrored().stretched_to_own_point(), Window::NEXT.stretched_to_own_point().mirrored());
    let clock = Clock::even(1, 5, 0, 5, 9);
    assert_eq!(window.lengths(&clock), [Some(Number::ONE), Some(2u64.into())]);
    assert_is(&Window::NEXT.overrun(&clock), &[8]);
}

#[test]
fn a_clock_keeps_stamps_of_any_scale_and_size() {
    for ticks in [vec![5, 5, 5], vec![0, 1, 1 << 70], vec![-(1 << 70), 0, 1], vec![1, 2, 4i128]] {
        let clock = Clock::listed(3, ticks.clone());
        assert_eq!((clock.scale(), clock.step(), clock.is_stepped()), (3, Number::decimal(1, 3), false));
        assert!((0..3).map(|point| clock.stamp(point)).eq(ticks.iter().map(|&ticks| Number::decimal(ticks, 3))));
        assert_eq!(clock.points_before(5, 0), ticks.iter().filter(|ticks| **ticks < 5).count() as u64);
    }
}

#[test]
fn a_window_without_an_end_reaches_across_the_longest_clock() {
    let (clock, last) = (Clock::even(0, 1, 0, 1, MAX_POINTS), MAX_POINTS - 1);
    for (window, point) in [(Window::FUTURE, last), (Window::FUTURE.mirrored(), 0), (Window::EVERYWHERE, 7)] {
        assert_eq!(Reach::new(window, &clock).apply(&TimeSet::point(point), &clock).len(), MAX_POINTS);
    }
    assert_is(&Reach::new(Window::HERE, &clock).apply(&TimeSet::point(7), &clock), &[7]);
}

#[test]
fn runs_are_counted_across_the_borders_of_words() {
    let runs = [(0, 1), (2, 5), (60, 70), (127, 129), (130, 192)].map(|(start, end)| Run { start, end });
    let words = words::from_runs(&runs, 200);
    assert_eq!([3, 4, 5, 6].map(|limit| words::has_more_runs(&words, limit)), [true, true, false, false]);
    let edges =
        words::from_runs(&[(3, 4), (64, 66), (100, 101), (191, 192)].map(|(start, end)| Run { start, end }), 200);
    assert!(words::coarse_runs(&edges).map(|run| (run.start, run.end)).eq([(3, 4), (64, 101), (191, 192)]));
}

#[test]
fn a_set_takes_the_form_that_suits_it() {
    let every = |gap: u64| {
        TimeSet::from_runs((0..64_000 / gap).map(|run| Run { start: run * gap, end: run * gap + 2 }).collect())
    };
    for (gap, is_dense, weight) in [(400, true, 1000), (640, false, 100)] {
        let from_bits = TimeSet::from_bits(every(gap).words(64_000).as_raw_slice().into(), 64_000);
        for set in [every(gap).compacted(64_000), from_bits] {
            assert_eq!(
                (matches!(set.0, Form::Words(_)), set.weight(), set.is_scattered()),
                (is_dense, weight, !is_dense)
            );
        }
    }
    assert!(!TimeSet::range(0, 4).is_scattered());
    assert!(matches!(every(6400).and(&every(4).compacted(64_000)).0, Form::Runs(_)));
}
