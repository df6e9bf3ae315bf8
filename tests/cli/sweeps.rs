//! `--sweep`, `--by` and `--until-sure`.

use crate::support::Folder;
use serde_json::json;

fn coin(properties: &str) -> Folder {
    let model = "clock 0..5\nconst Bias = 0.5\nconst Day = 0\ngiven toss at Day\nrule Toss: toss ->> chance(Bias => heads, else => tails)";
    Folder::with(&[("model.ttl", model), ("props.ttl", &format!("property Heads: never tails\n{properties}"))])
}

const EXPLORE: &str = "explore model.ttl props.ttl";

#[test]
fn each_setting_of_a_sweep_is_what_it_is_by_itself() {
    let folder = coin("const Day = 0\nproperty Often: rate(Heads) >= 0.5\nproperty Timely: toss @ Day");
    let report = folder.run(&format!("{EXPLORE} --sweep Bias=0.2,1 --sweep Day=0,2 --format json")).exits(1).json();
    let groups = report["groups"].as_array().unwrap();
    assert_eq!((groups.len(), &report["trace_count"], &report["warnings"]), (12, &json!(400), &json!([])));
    assert_eq!(groups[3]["by"], json!({"Bias": 0.2, "Day": 2}));
    for group in groups {
        let alone = folder
            .run(&format!(
                "{EXPLORE} --set Bias={} --set Day={} --format json",
                group["by"]["Bias"], group["by"]["Day"]
            ))
            .json();
        let summary =
            alone["properties"].as_array().unwrap().iter().find(|own| own["property"] == group["property"]).unwrap();
        ["holds", "fails", "open", "rate", "interval"]
            .iter()
            .for_each(|member| assert_eq!(group[member], summary[member]));
    }
}

#[test]
fn a_failing_run_is_named_with_its_parameters_and_its_command_replays_it() {
    let folder = coin("");
    let run = folder.run(&format!("{EXPLORE} --sweep Bias=1,0.5"));
    let (_, command) = run.prints(" with Bias = 0.5").stdout.split_once("replay: tracecheck ").unwrap();
    folder.run(command.lines().next().unwrap()).exits(0);
    folder.run("verify run.trace props.ttl").exits(1);
}

#[test]
fn a_wrong_sweep_is_refused() {
    for (options, complaint) in [
        ("--sweep Bais=1,2", "did you mean `Bias`?"),
        ("--sweep Bias=0.5,0.50", "each once"),
        ("--sweep Bias=", "needs some values"),
        ("--sweep Bias=0,1 --set Bias=1", "given values twice"),
    ] {
        coin("").run(&format!("{EXPLORE} {options}")).exits(2).complains(complaint);
    }
}

fn batch() -> Folder {
    let folder = Folder::with(&[("props.ttl", "property Few: never row(sick > 5)\nproperty Mostly: rate(Few) >= 0.5")]);
    for (run, (beta, sick)) in [(10.0, 9), (0.5, 1), (10.0, 7), (0.5, 8), (2.0, 0)].into_iter().enumerate() {
        folder.write(&format!("runs/{run}.csv"), &format!("step,beta,sick\n0,{beta},0\n1,{beta},{sick}\n"));
    }
    folder
}

#[test]
fn traces_are_grouped_by_a_field_in_the_order_of_its_values() {
    let run = batch().run("verify runs props.ttl --by beta --format csv");
    let counts: Vec<String> =
        run.exits(1).stdout.lines().map(|line| line.split(',').take(4).collect::<Vec<_>>().join(" ")).collect();
    let few = ["beta property holds fails", "0.5 Few 1 1", "2 Few 1 0", "10 Few 0 2"];
    let mostly =
        ["0.5 Mostly 1 0", "2 Mostly 1 0", "10 Mostly 0 1", "0.5 rate(Few) 1 1", "2 rate(Few) 1 0", "10 rate(Few) 0 2"];
    assert_eq!(counts, [&few[..], &mostly].concat());
    batch().run("verify runs props.ttl --by beta").prints("runs/0.csv (beta = 10)");
    batch().run("verify runs props.ttl --by sick").exits(2).complains("`sick` is both 0 and 9");
    batch().run("verify runs props.ttl --by bata").exits(2).complains("did you mean `beta`?");
}

#[test]
fn shards_of_groups_and_of_a_sweep_merge() {
    for (folder, command) in [
        (batch(), "verify runs props.ttl --by beta".to_owned()),
        (coin("property Often: rate(Heads) >= 0.5"), format!("{EXPLORE} --sweep Bias=0.2,0.9,1")),
    ] {
        (1..=3).for_each(|shard| {
            _ = folder.run(&format!("{command} --shard {shard}/3 --report json=shards/{shard}.json"))
        });
        assert_eq!(folder.run("merge shards --format json"), folder.run(&format!("{command} --format json")));
    }
}

#[test]
fn a_sequential_test_stops_when_the_whole_interval_is_on_one_side() {
    for (bound, status, is_early) in [
        ("rate(Heads) >= 0.3", 0, true),
        ("rate(Heads) >= 0.7", 1, true),
        ("0.3 <= rate(Heads) <= 0.7", 0, true),
        ("abs(rate(Heads) - 0.5) < 0.2", 0, true),
        ("rate(Heads) > rate(never toss)", 0, true),
        ("rate(Heads) >= 0.5 & rate(Heads) = 1", 1, true),
        ("rate(Heads) >= 0.5", 3, false),
        ("0.49 <= rate(Heads) <= 0.51", 3, false),
        ("rate(Heads given never toss) > 0.1", 3, false),
    ] {
        let folder = coin(&format!("property Bound: {bound}"));
        let run = |threads: u8| {
            folder.run(&format!("{EXPLORE} --property Bound --until-sure --runs 600 --format json --threads {threads}"))
        };
        let report = run(1).exits(status).json();
        assert_eq!(
            (report["trace_count"] != 600, &report["results"][0]["settled"]),
            (is_early, &json!(is_early)),
            "{bound}"
        );
        assert_eq!(run(3).json(), report);
    }
}

#[test]
fn a_rate_that_the_runs_cannot_settle_says_so() {
    let folder = coin("property Bound: rate(Heads) >= 0.49");
    let command = format!("{EXPLORE} --property Bound --runs 60");
    folder.run(&command).prints("these runs do not settle it (95% interval");
    folder.run(&format!("{command} --until-sure --confidence 99%")).exits(3).prints("do not settle it (99% interval");
    (1..=2).for_each(|shard| {
        _ = folder.run(&format!("{command} --until-sure --shard {shard}/2 --report json=shards/{shard}.json"))
    });
    folder.run("merge shards").exits(3).prints("do not settle it");
    coin("").run(&format!("{EXPLORE} --until-sure")).exits(2).complains("nothing to be sure of");
    let each = coin("property Each: forall D: 0..1. rate(toss @ D) > 0.1");
    each.run(&format!("{EXPLORE} --until-sure")).exits(2).complains("cannot decide `Each`");
}
