//! `simulate`, `narrate` and `explore`.

use crate::support::Folder;
use serde_json::json;

const MODEL: &str = r#"clock 0..8
const Luck = 1
const Care = 1
given Order: orders(mira) at 0
rule Cook: forall G. orders(G) ->> chance(Luck => ready(G))
rule Serve: forall G. ready(G) & !closing ->> chance(Care => served(G))
narrate mira: "Mira"
narrate orders(G): "{G} orders"
narrate ready(_): ""
narrate served(G): "{G} is served"
"#;

const PROPERTIES: &str = "
property Fed: forall G. orders(G) ->>[0,3] served(G)
property Cooks: forall G. orders(G) ->> ready(G)
property Serves: forall G. ready(G) ->> served(G)
interlevel Fed <= Cooks & Serves
";

const STORY: &str = "clock 0..8 step 1\n0       orders(mira)\n1       ready(mira)\n2       served(mira)\n";
const CHANCY: &str = "--set Luck=0.9 --set Care=0.5";

pub fn tavern() -> Folder {
    Folder::with(&[("model.ttl", MODEL), ("props.ttl", PROPERTIES)])
}

#[test]
fn simulate_writes_a_trace_that_meets_the_rules() {
    let folder = tavern();
    assert_eq!(folder.run("simulate model.ttl").exits(0).stdout, STORY);
    folder.run("simulate model.ttl -o out.trace").exits(0);
    assert_eq!(folder.files(".")["out.trace"], STORY);
    folder.run("verify out.trace model.ttl").exits(0);
}

#[test]
fn rules_and_constants_can_be_changed() {
    let (folder, unserved) = (tavern(), STORY.replace("2       served(mira)\n", ""));
    assert_eq!(folder.run("simulate model.ttl --without Serve").exits(0).stdout, unserved);
    assert_eq!(folder.run("simulate model.ttl --set Care=0").exits(0).stdout, unserved);
    assert_eq!(folder.run("simulate model.ttl --without Order").exits(0).stdout, "clock 0..8 step 1\n");
    folder.run("simulate model.ttl --without Serv").exits(2).complains("Serve");
    folder.run("simulate model.ttl --set Cares=0").exits(2).complains("Care`");
}

#[test]
fn a_seed_gives_the_same_bytes_alone_and_on_any_number_of_threads() {
    let folder = tavern();
    for threads in [1, 2] {
        folder
            .run(&format!("simulate model.ttl {CHANCY} --seed 5 --runs 12 -o on{threads} --threads {threads}"))
            .exits(0);
    }
    let runs = folder.files("on1");
    assert_eq!((runs.len(), &runs), (12, &folder.files("on2")));
    assert!(runs.values().any(|run| run == STORY) && runs.values().any(|run| run != STORY));
    for seed in 5..9 {
        let alone = folder.run(&format!("simulate model.ttl {CHANCY} --seed {seed}"));
        assert_eq!(alone.stdout, runs[&format!("seed-0{seed}.trace")]);
    }
    folder.run("simulate model.ttl --runs 2").exits(2).complains("-o FOLDER");
}

#[test]
fn a_failed_run_leaves_the_files_as_they_were() {
    let folder = Folder::with(&[("model.ttl", "clock 0..9  given a  rule R: a ->> ~a"), ("old.trace", "0 kept\n")]);
    let before = folder.files(".");
    for options in ["-o new.trace", "-o old.trace", "-o new.trace --runs 3"] {
        folder.run(&format!("simulate model.ttl {options}")).exits(2).complains("contradiction at 1");
        assert_eq!(folder.files("."), before);
    }
}

#[test]
fn narrate_tells_the_story() {
    let folder = Folder::with(&[("model.ttl", MODEL), ("props.ttl", PROPERTIES), ("story.trace", STORY)]);
    assert_eq!(folder.run("narrate story.trace model.ttl").exits(0).stdout, "0  Mira orders.\n2  Mira is served.\n");
    folder.run("narrate story.trace props.ttl").exits(2).complains("no narration");
}

#[test]
fn explore_gives_the_rates_of_the_runs_that_simulate_writes() {
    let folder = tavern();
    folder.run(&format!("simulate model.ttl {CHANCY} --runs 100 -o runs")).exits(0);
    let fed = folder.files("runs").values().filter(|run| run.contains("served")).count();
    let explore =
        |threads| folder.run(&format!("explore model.ttl props.ttl {CHANCY} --format json --threads {threads}"));
    assert_eq!(explore(1), explore(2));
    let row = &explore(1).exits(1).json()["properties"][0];
    assert_eq!(
        [&row["holds"], &row["fails"], &row["rate"]],
        [&json!(fed), &json!(100 - fed), &json!(fed as f64 / 100.0)]
    );
    let [low, high] = [0, 1].map(|end| row["interval"][end].as_f64().unwrap());
    assert!(low < 0.45 && 0.45 < high && high - low < 0.2, "{row}");
}

#[test]
fn explore_gives_the_wilson_interval() {
    tavern().run("explore model.ttl props.ttl --runs 50").exits(0).prints("100.0% (95% interval 92.9 to 100.0)");
}

#[test]
fn explore_ranks_the_causes() {
    for (options, ranking) in [(CHANCY, ["Serves", "Cooks"]), ("--set Luck=0.5 --set Care=0.9", ["Cooks", "Serves"])] {
        let report = tavern().run(&format!("explore model.ttl props.ttl {options}")).stdout;
        let (_, causes) = report.split_once("Causes").unwrap_or_else(|| panic!("{report}"));
        let [first, second] = ranking.map(|name| causes.find(name).unwrap());
        assert!(first < second, "{report}");
    }
}

#[test]
fn the_reported_command_replays_the_failure() {
    let folder = tavern();
    let report = folder.run(&format!("explore model.ttl props.ttl {CHANCY} --max-atoms 99 --property Cooks"));
    let replay = report.stdout.lines().find_map(|line| line.trim().strip_prefix("replay: tracecheck ")).unwrap();
    assert!(replay.contains("--max-atoms 99"), "{replay}");
    folder.run(replay).exits(0);
    folder.run("verify run.trace props.ttl --property Cooks").exits(1);
}

#[test]
fn a_plan_may_rest_on_arithmetic_and_on_sorts() {
    let model = "clock 0..9  sort N = 0..3  sort Low = {1, 2}  given pos(0)  given go at 0
        action Up: forall X: N. does(ann, up(X)) & pos(X - 1) & X in Low ->> pos(X)
        plan G: go ->> achieve(ann, pos(GOAL))";
    let story = |goal: &str| Folder::with(&[("m.ttl", &model.replace("GOAL", goal))]).run("simulate m.ttl");
    story("2").exits(0).prints("up(1)").prints("up(2)");
    assert!(!story("3").exits(0).stdout.contains("up("));
}

#[test]
fn what_a_simulation_cannot_work_out_is_refused() {
    for (model, message) in [
        ("clock 0..5  rule R: forall X: 1..last. a ->> b(X)", "a rule cannot range over"),
        ("clock 0..5  rule R: a & last_interval >= 0 ->> b", "a rule can read only `now`"),
        ("clock 0..5  rule R: a ->> b(last_interval)", "a rule can read only `now`"),
        ("clock 1e36..1e36+10 step 0.001", "more than 37 digits"),
    ] {
        Folder::with(&[("m.ttl", model)]).run("simulate m.ttl").exits(2).complains(message);
    }
}
