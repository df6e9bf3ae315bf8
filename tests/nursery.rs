//! The bundled nursery: its mechanisms, its planted faults, its rates and the commands of its page.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tracecheck::{Checker, Simulator, Spec, Trace, Verdict};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/properties/nursery");

/// Each leaf, with a fault that shows on seed 0.
const FAULTS: [(&str, &str); 18] = [
    ("Cast", "--without Cast"),
    ("Repertoire", "--without Burp"),
    ("Routine", "--without Meal"),
    ("Senses", "--without Sense"),
    ("Player", "--without Carry"),
    ("Toys", "--without Shelf"),
    // With these two, no baby ever acts.
    ("Goals", "--without Beat"),
    ("Goals", "--without Schedule"),
    ("Goals", "--without Sequel"),
    ("Filters", "--set Threshold=30"),
    ("Diversions", "--without Yield"),
    ("Narratives", "--set Patience=40"),
    ("Diaper", "--without Relief"),
    ("Prank", "--without Interrupt"),
    ("Drama", "--without Cue"),
    ("Associations", "--without Associate"),
    ("Rivalry", "--without Escalate"),
    ("Skills", "--set Lessons=1"),
];

/// A leaf has several clauses and is not vacuous if one of them applies. These scenes put the others to the test.
const SCENES: [&str; 26] = [
    "shelved(sock) & !rivalry(_, _, _) & next does(_, prank, find(popgun, _))",
    "exists B, T. does(B, prank, find(T, _)) & did(B, prank, find(_, _))",
    "exists B. active(B, song) & next (suspended(B, song) & active(B, _))",
    "exists B. suspended(B, prank) & next active(B, prank)",
    "exists B. ends(B, eat) & next goal(B, burp)",
    "exists B. goal(B, prank) & unfit(B, prank) & !ends(B, prank)",
    "exists B. stimulus(B, rattle) & next next begins(B, play)",
    "exists B. poll & !rivalry(B, _, _) & next next begins(B, prank)",
    "exists B, S. goal(B, soil) & bid(B, prank, S) & S >= 50",
    "abandons(_, _)",
    "does(_, song, clap)",
    "exists B. active(B, carried) & pinned(B, carried) & suspended(B, soil)",
    "exists B. soiled(B) & dozing(B, soil) & active(B, roam)",
    "exists B. does(B, soil, cry) & eventually (does(B, soil, resist_change) & eventually changed(B))",
    "does(_, prank, laugh)",
    "does(_, prank, fume)",
    "does(_, prank, blush)",
    "exists B. touched(B) & did(B, prank, _) & next ends(B, prank)",
    "exists B, G. cued(B, G) & next begins(B, G)",
    "exists L. liking(nico, player, L) & next liking(nico, player, L + 1)",
    "exists L. liking(pia, sock, L) & next liking(pia, sock, L - 1)",
    "does(_, prank, attack(shoot, popgun, _)) & eventually does(_, prank, attack(throw, porridge, _))",
    "exists A, B. rivalry(A, B, _) & praised(A) & next feels(A, B, peace, _)",
    "exists A, B. rivalry(A, B, _) & (apart(A) | apart(B)) & next feels(A, B, peace, _)",
    "truce(_, _)",
    "moves(_, walking) & once skill(_, talking, words) & once skill(_, feeding, self_feeding)",
];

fn load(name: &str) -> Spec {
    Spec::load(format!("{FOLDER}/{name}.ttl")).unwrap()
}

fn stories(model: &Spec, seeds: std::ops::Range<u64>) -> Vec<Trace> {
    let simulator = Simulator::new(model).unwrap();
    seeds.map(|seed| simulator.run(seed).unwrap()).collect()
}

fn happens(scene: &str, traces: &[Trace]) -> bool {
    let spec = Spec::parse(&format!("property Scene: eventually ({scene})")).unwrap();
    traces.iter().any(|trace| Checker::new(&spec).check([trace]).unwrap().verdict() == Verdict::Holds)
}

fn run(command: &str, input: &[u8]) -> Output {
    let arguments = command.strip_prefix("tracecheck ").unwrap().split(' ').map(|word| word.trim_matches('\''));
    let mut child = Command::new(env!("CARGO_BIN_EXE_tracecheck"))
        .args(arguments)
        .current_dir(FOLDER)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

/// The exit status and the output of the last command of a pipeline.
fn pipeline(line: &str) -> (i32, String) {
    let mut commands = line.split(" | ");
    let first = run(commands.next().unwrap(), &[]);
    let last = commands.fold(first, |before, command| {
        assert!(before.status.success(), "{line}");
        run(command, &before.stdout)
    });
    (last.status.code().unwrap(), String::from_utf8(last.stdout).unwrap())
}

fn report(line: &str) -> Value {
    serde_json::from_str(&pipeline(&format!("{line} --format json")).1).unwrap()
}

#[test]
fn the_tree_holds_and_each_mechanism_is_put_to_the_test() {
    let traces = stories(&load("model"), 0..8);
    let report = Checker::new(&load("tree")).check(&traces).unwrap();
    assert_eq!(report.results.len(), 21 * traces.len());
    for outcome in &report.results {
        assert!(outcome.verdict == Verdict::Holds && !outcome.vacuous, "{outcome:#?}");
    }
    assert!(report.warnings.is_empty(), "{:#?}", report.warnings);
    let missing: Vec<_> = SCENES.iter().filter(|scene| !happens(scene, &traces)).collect();
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn the_seed_decides_the_story() {
    let model = load("model");
    let (traces, again) = (stories(&model, 0..2), stories(&model, 1..2));
    assert_eq!(traces[1].to_text(), again[0].to_text());
    assert_ne!(traces[0].to_text(), traces[1].to_text());
}

#[test]
fn each_planted_fault_is_pinned_on_its_leaf() {
    for (leaf, fault) in FAULTS {
        let report = report(&format!("tracecheck simulate model.ttl {fault} | tracecheck diagnose - tree.ttl"));
        assert_eq!(report["diagnoses"][0]["causes"], serde_json::json!([leaf]), "{fault}");
        assert_eq!(report["diagnoses"][0]["gaps"], serde_json::json!([]), "{fault}");
    }
}

#[test]
fn a_rate_catches_the_mistuned_filter() {
    for (weight, verdict) in [(3, "holds"), (6, "fails")] {
        let options = format!("--runs 10 --property UsualPranks --set PrankWeight={weight}");
        let report = report(&format!("tracecheck explore model.ttl props.ttl {options}"));
        assert_eq!(report["results"][0]["verdict"], verdict, "{options}");
    }
}

#[test]
fn a_mechanism_serves_another_cast() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(format!("{FOLDER}/skills.ttl"), folder.path().join("skills.ttl")).unwrap();
    let model =
        "import \"skills.ttl\" clock 0..60 step 5 given born(rex) at 0 given encouraged(rex, moving) during 5..35";
    std::fs::write(folder.path().join("pup.ttl"), model).unwrap();
    let traces = stories(&Spec::load(folder.path().join("pup.ttl")).unwrap(), 0..1);
    assert!(happens("skill(rex, moving, walking) & skill(rex, talking, cooing)", &traces));
}

#[test]
fn the_commands_of_the_page_run() {
    // A few runs cannot meet bounds that are set for 1,000, so `explore` may give either verdict.
    let expected: [(&[i32], &str); 5] = [
        (&[0], "Nico throws the sock at Pia."),
        (&[0], "Attack"),
        (&[1], "Cause: Prank"),
        (&[0, 1], "holds on 3 of 3"),
        (&[1], "FAILS  UsualPranks"),
    ];
    let page = include_str!("../docs/worlds/nursery.md");
    let lines: Vec<_> = page.lines().filter(|line| line.starts_with("tracecheck ")).collect();
    assert_eq!(lines.len(), expected.len());
    for (line, (statuses, text)) in lines.iter().zip(expected) {
        let (status, output) = pipeline(&line.replace("--runs 1000", "--runs 3"));
        assert!(statuses.contains(&status) && output.contains(text), "{line}: status {status}\n{output}");
    }
}
