//! Social planning: the bundled Othello and its variants, and the planning statements on small models.

use std::process::Command;
use tracecheck::{Checker, Simulator, Spec, Trace, Verdict};

const PLOT: [&str; 14] = [
    "iago, request(emilia, handkerchief)",
    "emilia, go(bedroom)",
    "emilia, steal(handkerchief, desdemona)",
    "emilia, go(garden)",
    "emilia, give(handkerchief, iago)",
    "iago, go(lodging)",
    "iago, drop(handkerchief)",
    "cassio, take(handkerchief)",
    "iago, go(palace)",
    "iago, invite(othello, lodging)",
    "othello, go(lodging)",
    "othello, kill(cassio)",
    "othello, go(bedroom)",
    "othello, kill(desdemona)",
];

fn load(name: &str, settings: &[(&str, &str)]) -> Spec {
    let spec = Spec::load(format!("{}/properties/othello/{name}.ttl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    settings.iter().fold(spec, |spec, (name, value)| spec.with_constant(name, value).unwrap())
}

/// Every run must satisfy the rules that made it.
fn run(model: &Spec) -> Trace {
    let trace = Simulator::new(model).unwrap().run(0).unwrap();
    assert_eq!(Checker::new(model).check([&trace]).unwrap().verdict(), Verdict::Holds);
    trace
}

fn variant(settings: &[(&str, &str)]) -> Trace {
    run(&load("model", settings))
}

/// The arguments of each fact of this name, in the order of their starts.
fn facts(trace: &Trace, name: &str) -> Vec<String> {
    let arguments = |line: &str| Some(line.split_once(&format!(" {name}("))?.1.strip_suffix(')')?.to_string());
    trace.to_text().lines().filter_map(arguments).collect()
}

fn holds(formula: &str, trace: &Trace) -> bool {
    let spec = Spec::parse(&format!("property Claim: {formula}")).unwrap();
    Checker::new(&spec).check([trace]).unwrap().verdict() == Verdict::Holds
}

/// The exit status and the output of a command line, run at the root of the repository.
fn command(line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tracecheck"));
    let output = command.args(line.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn iago_finds_the_handkerchief_plot_and_the_others_play_it_out() {
    let trace = variant(&[]);
    assert_eq!(facts(&trace, "done"), PLOT);
    // Cassio's death is Othello's own idea.
    let foreseen = PLOT.iter().filter(|deed| **deed != "othello, kill(cassio)").zip(1..);
    let foreseen: Vec<String> = foreseen.map(|(deed, place)| format!("iago, {place}, does({deed})")).collect();
    let mut planned = facts(&trace, "plan_step");
    planned.retain(|step| step.starts_with("iago"));
    assert_eq!(planned, foreseen);
    assert_eq!(Checker::new(&load("props", &[])).check([&trace]).unwrap().verdict(), Verdict::Holds);
}

#[test]
fn a_reckless_iago_shows_the_handkerchief_himself() {
    let deeds = facts(&variant(&[("Aim", "reckless_revenge")]), "done");
    assert_eq!(deeds[..5], PLOT[..5]);
    assert_eq!(deeds[5..], ["iago, go(palace)", "othello, kill(iago)", PLOT[12], PLOT[13]]);
}

#[test]
fn iago_kills_desdemona_himself_if_her_death_is_all_he_wants() {
    assert_eq!(facts(&variant(&[("Aim", "desdemona_dead")]), "done"), ["iago, go(bedroom)", "iago, kill(desdemona)"]);
}

#[test]
fn emilia_kills_othello_in_the_garden() {
    let trace = variant(&[("Aim", "othello_dead"), ("IagoCanKill", "false"), ("DeathsMayBeAsked", "true")]);
    assert!(holds("eventually (done(emilia, kill(othello)) & located(othello, garden))", &trace));
}

#[test]
fn iago_just_asks_othello_if_he_may() {
    let deeds = facts(&variant(&[("DeathsMayBeAsked", "true")]), "done");
    assert_eq!(deeds, ["iago, go(palace)", "iago, incite(othello, desdemona)", PLOT[12], PLOT[13]]);
}

#[test]
fn a_search_without_a_plan_says_why() {
    let unreachable = variant(&[("Aim", "othello_dead"), ("IagoCanKill", "false")]);
    assert_eq!(facts(&unreachable, "planned"), ["iago, impossible"]);
    assert_eq!(facts(&variant(&[("Budget", "3")]), "planned"), ["iago, over_budget"]);
}

#[test]
fn the_plot_is_found_in_few_states() {
    assert_eq!(facts(&variant(&[("Budget", "100")]), "planned")[0], "iago, steps(13)");
}

#[test]
fn the_plot_needs_every_mental_rule() {
    let model = load("model", &[]);
    for rule in ["Perception", "FolkPsychology", "Greed", "Curiosity", "Obedience", "Jealousy"] {
        let trace = Simulator::without(&model, [rule]).unwrap().run(0).unwrap();
        assert_eq!(facts(&trace, "planned"), ["iago, impossible"], "{rule}");
    }
}

#[test]
fn iago_times_out_and_plans_again_when_cassio_is_out() {
    let story = "eventually (timed_out(iago, does(cassio, take(_))) & eventually (planned(iago, steps(_))
        & eventually (killed(othello, desdemona) & !wants(othello, dead(iago)))))";
    assert!(holds(story, &run(&load("errand", &[]))));
}

#[test]
fn diagnosis_finds_the_mind_that_iago_misjudged() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("run.trace").display().to_string();
    for (left_out, leaf) in
        [("EmiliaIsObedient", "EmiliaObeys"), ("CassioIsGreedy", "CassioCovets"), ("OthelloIsJealous", "OthelloRages")]
    {
        assert_eq!(command(&format!("simulate properties/othello/model.ttl --without {left_out} -o {trace}")).0, 0);
        let (status, text) = command(&format!("diagnose {trace} properties/othello/props.ttl"));
        assert!(status == 1 && text.contains(&format!("Cause: {leaf} (")), "{text}");
    }
}

#[test]
fn a_broken_rule_is_blamed_and_not_the_plan_that_needed_it() {
    let (model, properties) = (load("model", &[]), load("props", &[]));
    for (rule, leaf) in [("Obedience", "EmiliaObeys"), ("Greed", "CassioCovets"), ("Perception", "Perception")] {
        let trace = Simulator::without(&model, [rule]).unwrap().run(0).unwrap();
        let report = Checker::new(&properties).top_down(true).check([&trace]).unwrap();
        assert_eq!(report.diagnoses[0].causes, [leaf], "{rule}");
    }
}

#[test]
fn a_newcomer_keeps_his_name_in_the_story() {
    let trace = Trace::parse("0 done(roderigo, go(garden))").unwrap();
    let told = load("model", &[]).narrate(&trace);
    assert!(told[0].text.starts_with("Roderigo "), "{}", told[0].text);
}

#[test]
fn the_commands_of_the_manual_run() {
    let folder = tempfile::tempdir().unwrap();
    let lines = include_str!("../docs/worlds/othello.md").lines().filter_map(|line| line.strip_prefix("tracecheck "));
    let said: Vec<(i32, String)> = lines
        .map(|line| command(&line.replace('\'', "").replace("out/", &format!("{}/", folder.path().display()))))
        .collect();
    let expected = ["", "Othello kills Desdemona.", "26 hold", "Othello wants Desdemona dead", "Tragedy", ""];
    assert_eq!(said.len(), expected.len());
    for ((status, text), expected) in said.iter().zip(expected) {
        assert!(*status == 0 && text.contains(expected), "{text}");
    }
    let domain = std::fs::read_to_string(folder.path().join("domain.pddl")).unwrap();
    assert!(domain.contains("-does-iago-drop-handkerchief\n") && domain.contains("(:derived"));
}

const DOOR: &str = "clock 0..3  sort Who = {ann, bob}  given start at 0  given strong(bob)
    action Ask: forall A: Who, B: Who. does(A, ask(B)) & A != B ->> asked(B)
    action Open: forall A: Who. does(A, open) & strong(A) & !locked ->> opened for willing(A)
    infer Kindness: forall A: Who. asked(A) ->> willing(A) ";

#[test]
fn a_plan_counts_on_others_only_with_a_motive_and_on_what_its_maker_believes() {
    for (rest, outcome) in [
        ("plan P: start ->> contrive(ann, opened)", "ann, steps(2)"),
        ("plan P: start ->> achieve(ann, opened)", "ann, impossible"),
        ("plan P: start ->> achieve(bob, opened)", "bob, steps(1)"),
        ("plan P: start ->> achieve(bob, !opened, 0)", "bob, steps(0)"),
        ("plan P: start ->> contrive(ann, opened & !asked(bob))", "ann, impossible"),
        ("plan P: start ->> contrive(ann, opened & !opened)", "ann, impossible"),
        ("plan P: start ->> contrive(ann, opened, 1)", "ann, over_budget"),
        ("plan P: start ->> contrive(ann, opened)  given supposes(ann, locked)", "ann, impossible"),
        ("plan P: start ->> contrive(ann, opened)  given locked & doubts(bob, locked)", "ann, impossible"),
        ("plan P: start ->> contrive(ann, opened)  given locked & doubts(ann, locked)", "ann, steps(2)"),
    ] {
        assert_eq!(facts(&run(&Spec::parse(&format!("{DOOR} {rest}")).unwrap()), "planned"), [outcome], "{rest}");
    }
}

#[test]
fn what_cannot_be_planned_is_refused() {
    for (rest, message) in [
        ("plan P: start ->> opened", "a plan leads to"),
        ("plan P: start ->> achieve(ann, opened, -1)", "a budget is"),
        ("plan P: start ->> achieve(ann, asked(_))", "a planner cannot work with this"),
        ("action Rain: cloudy ->> wet", "an action starts with"),
        ("infer Doubt: start ->> !opened", "only make atoms true"),
        ("infer Spite: !willing(bob) ->> cross", "absence of an inferred atom"),
        ("action Toss: does(ann, toss) ->> chance(0.5 => heads)  plan P: start ->> achieve(ann, heads)", "certain"),
    ] {
        let error =
            Spec::parse(&format!("{DOOR} {rest}")).and_then(|model| Simulator::new(&model)?.run(0)).unwrap_err();
        assert!(error.to_string().contains(message), "{rest}: {error}");
    }
}

#[test]
fn the_statement_words_are_names_elsewhere() {
    let model = Spec::parse("clock 0..3  given plan(action) & infer at 0  rule plan: plan(action) & infer ->> action");
    assert!(holds("next action", &run(&model.unwrap())));
}
