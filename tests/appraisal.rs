//! The bundled double appraisal world: its emotions, the three ways to choose and the diagnosis of planted faults.

mod world;

use world::{Run, World, assert_near};

const APPRAISAL: World = World("appraisal");

/// The steps from an act to the emotions that it causes.
const LAG: usize = 3;

/// Ann alone, with `facts` about her.
fn ann(steps: usize, facts: &str) -> Run {
    APPRAISAL.simulate_cast("emotion.ttl", &format!("clock 0..{steps} given character(ann) & present(ann) {facts}"))
}

/// What an act stirs in Ann, as `emotion base`.
fn stirred(run: &Run, act: &str) -> Vec<String> {
    let atoms = run.atoms("stirs(real, ann, ", 2).into_iter().filter(|atom| atom.contains(&format!(" {act},")));
    let ends = atoms.map(|atom| (atom.split_once(',').unwrap().0, atom.rsplit_once(' ').unwrap().1));
    ends.map(|(emotion, base)| format!("{emotion} {}", base.trim_end_matches(')'))).collect()
}

#[test]
fn reactions_give_the_emotions_of_the_occ_table() {
    let table: [(&str, &str, &[&str]); 18] = [
        ("witness", "6, 0, 0, 0", &["joy 6"]),
        ("witness", "-6, 0, 0, 0", &["distress 6"]),
        ("witness", "2, 4, 0, 0", &["happy_for 3"]),
        ("witness", "2, -4, 0, 0", &["gloating 3"]),
        ("witness", "-2, 4, 0, 0", &["resentment 3"]),
        ("witness", "-2, -4, 0, 0", &["pity 3"]),
        ("actor", "0, 0, 5, 0", &["pride 5"]),
        ("actor", "0, 0, -5, 0", &["shame 5"]),
        ("witness", "0, 0, 5, 0", &["admiration 5"]),
        ("witness", "0, 0, -5, 0", &["reproach 5"]),
        ("actor", "3, 0, 5, 0", &["gratification 4"]),
        ("actor", "-3, 0, -5, 0", &["remorse 4"]),
        ("witness", "3, 0, -1, 0", &["gratitude 1"]),
        ("witness", "-3, 0, -5, 0", &["anger 4"]),
        ("witness", "0, 0, 0, 10", &["love 7"]),
        ("witness", "1, 0, 0, -10", &["hate 7", "joy 1"]),
        ("witness", "-2, -4, -6, 0", &["anger 4", "pity 3"]),
        ("target", "-2, -4, 0, 0", &["distress 2"]),
    ];
    let facts = table.iter().enumerate().map(|(n, (role, variables, _))| {
        let cast_as = |part| if *role == part { "ann" } else { "bob" };
        let (actor, target) = (cast_as("actor"), cast_as("target"));
        format!("given reaction(ann, act{n}, {role}, {variables}) given does({actor}, act{n}, {target}) at 0\n")
    });
    let run = ann(3, &facts.collect::<String>());
    for (n, (_, variables, emotions)) in table.iter().enumerate() {
        assert_eq!(stirred(&run, &format!("act{n}")), *emotions, "{variables}");
    }
}

#[test]
fn a_change_in_a_goals_likelihood_gives_the_prospect_emotions() {
    let table = [
        (0.2, 0.4, "hope 6", 0.6),
        (0.5, 0.9, "relief 10", 1.0),
        (0.6, 0.4, "satisfaction 10", 1.0),
        (0.6, -0.3, "fear 7", 0.3),
        (0.5, -0.9, "disappointment 10", 0.0),
        (0.4, -0.4, "fears_confirmed 10", 0.0),
    ];
    let facts = table.iter().enumerate().map(|(n, (was, step, ..))| {
        format!(
            "given goal(ann, g{n}, 10) & prospect(ann, act{n}, target, g{n}, {step})
             given likelihood(ann, g{n}, {was}) & does(bob, act{n}, ann) at 0\n"
        )
    });
    let run = ann(3, &facts.collect::<String>());
    for (n, (_, _, emotion, likelihood)) in table.into_iter().enumerate() {
        assert_eq!(stirred(&run, &format!("act{n}")), [emotion]);
        assert_near(run.number(&format!("likelihood(ann, g{n},"), 2), likelihood);
    }
}

const GIFT: &str = "given reaction(ann, gift, target, 6, 0, 0, 0) given does(bob, gift, ann) at 0";
const JOY: &str = "feels(ann, joy, deed(bob, gift,";
const MOOD: &str = "mood(ann,";

#[test]
fn the_worked_figures_of_intensity_mood_and_decay() {
    let run = ann(14, GIFT);
    assert_near(run.number(JOY, LAG), 6.0);
    assert_near(run.number(MOOD, LAG), 1.8);
    assert_near(run.number(JOY, LAG + 10), 3.779763);
    assert_near(run.number(MOOD, LAG + 10), 1.603618);

    let run =
        ann(14, &format!("{GIFT} given reaction(ann, smile, target, 4, 0, 0, 0) given does(bob, smile, ann) at 10"));
    assert_near(run.number("feels(ann, joy, deed(bob, smile,", LAG + 10), 4.481085);
}

#[test]
fn a_threshold_is_taken_off_and_a_slight_mood_is_none() {
    let run = ann(4, &format!("{GIFT} given threshold(ann, joy, 5)"));
    assert_near(run.number(JOY, LAG), 1.0);
    assert_near(run.number(MOOD, LAG), 0.0);
    assert!(ann(4, &format!("{GIFT} given threshold(ann, joy, 6)")).atoms(JOY, LAG).is_empty());
}

#[test]
fn intensity_and_mood_stop_at_ten() {
    let run = ann(4, "given reaction(ann, hit, target, -10, 0, 0, 0) given mood(ann, -10) & does(bob, hit, ann) at 0");
    assert_near(run.number("feels(ann, distress,", LAG), 10.0);
    assert_near(run.number(MOOD, LAG), -10.0);
}

#[test]
fn an_emotion_decays_at_its_own_rate_until_it_is_dropped() {
    let run = ann(14, &format!("{GIFT} given decay(ann, joy, 10)"));
    assert_near(run.number(JOY, LAG + 8), 6.0 * 0.5_f64.powf(80.0 / 15.0));
    assert!(run.atoms(JOY, LAG + 9).is_empty());
}

#[test]
fn a_renewed_emotion_replaces_the_old_and_leaves_the_mood_alone() {
    let run = ann(14, &format!("{GIFT} every 10"));
    assert_near(run.number(JOY, LAG + 10), 6.481085);
    assert_near(run.number(MOOD, LAG + 10), 1.603618);
}

#[test]
fn hope_leaves_the_mood_alone() {
    let goal = "given goal(ann, win, 10) & prospect(ann, cheer, target, win, 0.5)";
    let run = ann(4, &format!("{goal} given likelihood(ann, win, 0.2) & does(bob, cheer, ann) at 0"));
    assert_near(run.number("feels(ann, hope,", LAG), 7.0);
    assert_near(run.number(MOOD, LAG), 0.0);
}

/// Ann most wants to ask, would herself be most hurt by a snub, and could hurt Bob most by a jeer. A boast would move
/// Bob and Cy by more in sum, but by less each.
fn choice(mode: &str) -> Run {
    let cast = format!(
        "clock 0..9 given selects_by(ann, {mode}) & goal(ann, win, 10)
         given forall X: {{ann, bob, cy}}. character(X) & present(X)
         given turn(ann) & likelihood(ann, win, 0.1) & feels(ann, anger, past, 2) & mood(ann, -1) at 0
         given can(ann, boast, bob, 1) & can(ann, jeer, bob, 2) & can(ann, snub, bob, 3) & can(ann, ask, bob, 4)
         given prospect(ann, ask, actor, win, 0.5) & forall Act: {{boast, jeer, snub}}. copes(ann, anger, Act)
         given reaction(ann, snub, target, -5, 0, 0, 0) & reaction(bob, jeer, target, -8, 0, 0, 0)
         given reaction(bob, boast, target, -7, 0, 0, 0) & reaction(cy, boast, witness, -7, 0, 0, 0)"
    );
    APPRAISAL.simulate_cast("selection.ttl", &cast)
}

#[test]
fn the_three_modes_choose_differently_and_feel_the_same_meanwhile() {
    let [single, da, dam] = ["single", "da", "dam"].map(choice);
    assert_eq!(single.atoms("does", 6), ["(ann, ask, bob)"]);
    assert_eq!(da.atoms("does", 6), ["(ann, snub, bob)"]);
    assert_eq!(dam.atoms("does", 6), ["(ann, jeer, bob)"]);
    // Bob does not mind a snub, however much Ann would.
    assert!(da.number("scores(ann, snub,", 5) > 5.0);
    assert_near(dam.number("scores(ann, snub,", 5), 0.0);
    for (state, time) in ["feels", "mood", "likelihood"].into_iter().flat_map(|state| (0..8).map(move |t| (state, t))) {
        assert!(!single.atoms(state, time).is_empty());
        assert_eq!(da.atoms(state, time), single.atoms(state, time));
        assert_eq!(dam.atoms(state, time), single.atoms(state, time));
    }
}

#[test]
fn every_property_of_the_scene_holds() {
    APPRAISAL.assert_all_hold_in_earnest(&APPRAISAL.simulate("model.ttl", ""));
}

fn assert_pinned(faults: &[(&str, &str)]) {
    for (fault, leaf) in faults {
        APPRAISAL.assert_only_cause(&APPRAISAL.simulate("model.ttl", fault), "props.ttl", leaf);
    }
}

#[test]
fn each_fault_of_staging_and_feeling_is_pinned_on_its_leaf() {
    assert_pinned(&[
        ("--without Vera", "Personalities"),
        ("--without Turns", "TakingTurns"),
        ("--without Perceive", "Perceives"),
        ("--without Appraise", "Appraises"),
        ("--without Expect", "Expects"),
        ("--without Feel", "Arouses"),
        ("--without Decay", "Fades"),
        ("--without Mood", "Moods"),
        ("--set Leak=true", "Untouched"),
    ]);
}

#[test]
fn each_fault_of_choosing_is_pinned_on_its_leaf() {
    assert_pinned(&[
        ("--without Propose", "Proposes"),
        ("--without Reappraise", "Reappraises"),
        ("--without Imagine", "Imagines"),
        ("--without Weigh", "Scores"),
        ("--set Appetite=-1", "GreatestImpact"),
        ("--without Choose", "OneAct"),
    ]);
}

#[test]
fn the_documented_commands_run() {
    let outputs = APPRAISAL.outputs_of(include_str!("../docs/worlds/appraisal.md"));
    let expected = ["Vera mocks Milo.", "Choose   Vera mocks Milo", "20 hold", "Cause: Untouched"];
    assert_eq!(outputs.len(), expected.len());
    for (output, expected) in outputs.iter().zip(expected) {
        assert!(output.contains(expected), "no {expected:?} in {output}");
    }
}
