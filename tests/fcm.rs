//! The bundled fuzzy cognitive maps: their arithmetic, the pig's story and the diagnosis of planted faults.

mod world;

use world::{Run, World, assert_near};

const FCM: World = World("fcm");
const CONCEPTS: [&str; 4] = ["pig_escapes", "pig_worried", "red_relaxed", "wolf_happy"];

fn value(run: &Run, concept: &str, time: usize) -> f64 {
    run.number(&format!("value({concept},"), time)
}

#[track_caller]
fn assert_state(run: &Run, time: usize, expected: [f64; 4]) {
    for (concept, expected) in CONCEPTS.into_iter().zip(expected) {
        assert_near(value(run, concept, time), expected);
    }
}

/// The first step that moved nothing by more than the tolerance. `settled` comes one step later.
fn settling_step(run: &Run) -> Option<usize> {
    (0..23).find(|step| !run.atoms("settled", step + 1).is_empty())
}

#[test]
fn the_papers_rule_passes_on_changes_and_then_rests() {
    let run = FCM.simulate("model.ttl", "--set Freedom=1");
    assert_state(&run, 3, [0.0, 0.8, 0.2, 0.9]);
    assert_state(&run, 4, [1.0, 0.8, 0.2, 0.9]);
    assert_state(&run, 5, [1.0, 0.0, 0.9, 0.0]);
    assert_state(&run, 6, [1.0, 0.0, 1.0, 0.0]);
    assert_state(&run, 23, [1.0, 0.0, 1.0, 0.0]);
}

#[test]
fn the_modified_kosko_rule_with_a_sigmoid_settles_at_step_eight() {
    let run =
        FCM.simulate("model.ttl", "--set Escaped=1 --set Freedom=1 --set Rule=modified_kosko --set Activation=sigmoid");
    assert_state(&run, 1, [1.0, 0.622459, 0.557248, 0.579324]);
    assert_state(&run, 8, [1.0, 0.435747, 0.751204, 0.425661]);
    assert_eq!(settling_step(&run), Some(8));
}

#[test]
fn the_kosko_rule_with_tanh_settles_at_step_six() {
    let run = FCM
        .simulate("model.ttl", "--set Escaped=1 --set Freedom=1 --set Rule=kosko --set Activation=tanh --set Low=-1");
    assert_state(&run, 1, [1.0, -0.291313, 0.029991, -0.522665]);
    assert_state(&run, 6, [1.0, -0.902960, 0.886796, -0.851365]);
    assert_eq!(settling_step(&run), Some(6));
}

#[test]
fn the_rescaled_rule_centres_every_value() {
    let run = FCM.simulate("model.ttl", "--set Escaped=1 --set Freedom=1 --set Rule=rescaled --set Low=-1");
    let centred = |x: f64| 2.0 * x - 1.0;
    assert_near(value(&run, "wolf_happy", 1), centred(0.9) - 0.9 * centred(1.0) + 0.4 * centred(0.8));
}

#[test]
fn each_activation_is_its_function_of_the_slope_times_the_input() {
    type Function = fn(f64) -> f64;
    let functions: [(&str, Function); 6] = [
        ("linear", |x| x),
        ("ramp", |x| x.clamp(-1.0, 1.0)),
        ("threshold", |x| f64::from(x > 0.0)),
        ("trivalent", |x| f64::from(x > 0.0) - f64::from(x < 0.0)),
        ("sigmoid", |x| 1.0 / (1.0 + (-x).exp())),
        ("tanh", f64::tanh),
    ];
    for (name, function) in functions {
        let cast = format!(
            "clock 0..2 given propagation(kosko) & activation({name}, 2) & bounds(-9, 9)
             given value(source, 1) at 0
             given forall N: -3..3. edge(source, N, N / 4) & value(N, 0) at 0"
        );
        let run = FCM.simulate_cast("map.ttl", &cast);
        for n in -3..=3 {
            assert_near(value(&run, &n.to_string(), 1), function(f64::from(n) / 2.0));
        }
    }
}

#[test]
fn a_sigmoid_drifts_under_the_papers_rule_with_no_event() {
    assert_state(&FCM.simulate("model.ttl", "--set Activation=sigmoid --without Escape"), 23, [0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn an_event_overrides_the_edges_and_stays_in_bounds() {
    let cast = "clock 0..4 given propagation(kosko) & activation(linear, 1) & bounds(0, 1) & edge(a, b, 0.5)
                given value(a, 1) & value(b, 0) at 0 given sets(b, 7) at 1";
    let run = FCM.simulate_cast("map.ttl", cast);
    assert_eq!([0, 1, 2, 3].map(|time| value(&run, "b", time)), [0.0, 0.5, 1.0, 0.5]);
}

#[test]
fn the_ring_oscillates_with_a_period_of_six() {
    let run = FCM.simulate("ring.ttl", "");
    let state = |time| ["a", "b", "c"].map(|concept| value(&run, concept, time));
    assert_eq!(state(1), [0.0, 1.0, 0.0]);
    assert_eq!((0..24).filter(|&time| state(time) == state(0)).collect::<Vec<_>>(), [0, 6, 12, 18]);
    assert_eq!(settling_step(&run), None);
    FCM.assert_only_cause(&run, "stability.ttl", "NoOscillation");
}

#[test]
fn behaviours_follow_the_concepts_and_every_property_holds() {
    let run = FCM.simulate("model.ttl", "");
    assert_eq!(run.atoms("behaves", 6), ["(pig, trembles)", "(red, hides)", "(wolf, grins)"]);
    assert_eq!(run.atoms("behaves", 8), ["(pig, dances)", "(red, sings)", "(wolf, howls)"]);
    FCM.assert_all_hold_in_earnest(&run);
}

#[test]
fn without_feedback_nobody_turns() {
    let run = FCM.simulate("model.ttl", "--without Feedback");
    assert_eq!(run.atoms("behaves", 35), ["(pig, trembles)", "(red, hides)", "(wolf, grins)"]);
}

#[test]
fn each_planted_fault_is_pinned_on_its_leaf() {
    for (fault, leaf) in [
        ("--set Escaped=1", "Start"),
        ("--without Event", "EventsLand"),
        ("--set Relief=0.8", "Signs"),
        ("--without Update", "Propagates"),
        ("--without Behave", "BehavioursFollow"),
        ("--set Slope=5", "MoodsTurn"),
        ("--without Manners", "Manners"),
    ] {
        FCM.assert_only_cause(&FCM.simulate("model.ttl", fault), "props.ttl", leaf);
    }
    for (fault, leaf) in [
        ("--set Freedom=1 --set High=2", "Bounded"),
        ("--set Rule=kosko --set Freedom=0.01 --set Low=-1 --set Slope=1.5", "NoDrift"),
    ] {
        FCM.assert_only_cause(&FCM.simulate("model.ttl", fault), "stability.ttl", leaf);
    }
}

#[test]
fn the_documented_commands_run() {
    let outputs = FCM.outputs_of(include_str!("../docs/worlds/fcm.md"));
    let expected = [
        "The wolf howls.",
        "The wolf grins.",
        "Escape  the pig finds a loose board",
        "2 of 2",
        "Cause: Signs",
        "NoOscillation",
    ];
    assert_eq!(outputs.len(), expected.len());
    for (output, expected) in outputs.iter().zip(expected) {
        assert!(output.contains(expected), "no {expected:?} in {output}");
    }
}
