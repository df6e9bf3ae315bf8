//! What GitHub reads: the job summary, SARIF, annotations, and everything that reaches a job's log.

use crate::support::{Folder, Run};
use serde_json::{Value, json};

fn summarise(folder: &Folder, target: &str) {
    let mut command = folder.command(&format!("verify story.trace props.ttl --report markdown={target}"));
    Run::of(command.env("GITHUB_STEP_SUMMARY", folder.path("summary"))).exits(1);
}

#[test]
fn the_job_summary_is_added_to_and_no_other_file() {
    let folder = Folder::story("1 brawl", "property Calm: never brawl");
    folder.write("summary", "Built");
    ["summary", "./summary", "other.md", "other.md"].iter().for_each(|target| summarise(&folder, target));
    let report = folder.content("other.md");
    assert_eq!(report.matches("## tracecheck").count(), 1);
    assert_eq!(folder.content("summary"), format!("Built\n\n{report}\n\n{report}"));
}

#[test]
fn the_job_summary_is_cut_outside_a_fence_to_what_github_shows() {
    let folder = Folder::story("1 brawl", "property Calm: never brawl");
    summarise(&folder, "whole.md");
    let before = "x".repeat((1 << 20) - folder.content("whole.md").len());
    folder.write("summary", &before);
    summarise(&folder, "summary");
    let summary = folder.content("summary");
    let added = summary.strip_prefix(&before).unwrap();
    assert!(summary.len() <= 1 << 20 && added.contains("| Calm |") && added.contains("is left out"), "{added}");
    assert!(!added.contains("```"), "{added}");
}

/// Each property fails on each run.
fn many_runs(runs: usize, properties: &str) -> Folder {
    let rows: String = (0..runs).map(|run| format!("{run},1,brawl\n")).collect();
    Folder::with(&[("runs.csv", &format!("run,time,type\n{rows}")), ("props.ttl", properties)])
}

fn sarif_run(run: &Run) -> Value {
    run.json()["runs"][0].take()
}

#[test]
fn sarif_has_5000_results_with_every_kind_among_them_and_counts_the_rest() {
    let failing: String = (0..6).map(|number| format!("property P{number}: never brawl\n")).collect();
    let folder = many_runs(900, &format!("{failing}property Slip: never brawls"));
    let run = sarif_run(folder.run("verify runs.csv props.ttl --split run --format sarif").exits(1));
    let results = run["results"].as_array().unwrap();
    let rules: Vec<&str> = results.iter().map(|result| result["ruleId"].as_str().unwrap()).collect();
    assert_eq!(rules[..7], ["P0", "P1", "P2", "P3", "P4", "P5", "tracecheck/warning"]);
    assert_eq!((results.len(), &run["properties"]["omittedResults"]), (5000, &json!(6 * 900 + 1 - 5000)));
    assert!(run["invocations"][0]["toolExecutionNotifications"][0].to_string().contains("401 more results"));
}

#[test]
fn sarif_stays_under_ten_megabytes() {
    let folder = many_runs(700, &format!("property P \"{}\": never brawl", "long ".repeat(4000)));
    let printed = folder.run("verify runs.csv props.ttl --split run --format sarif");
    let run = sarif_run(&printed);
    let kept = run["results"].as_array().unwrap().len();
    assert!(printed.stdout.len() < 10_000_000 && kept > 100, "{kept}");
    assert_eq!(run["properties"]["omittedResults"], 700 - kept);
    assert!(run["tool"]["driver"]["rules"][0]["shortDescription"]["text"].as_str().unwrap().len() <= 1024);
}

#[test]
fn every_sarif_result_has_a_file_and_a_line() {
    let folder = Folder::story("1 brawl", "property Calm: never brawl");
    let mut report = folder.run("verify story.trace absent.csv props.ttl --format json").exits(2).json();
    report["warnings"] = json!([{ "message": "about nothing in particular" }]);
    let sarif = |report: &Value| {
        let mut text = Vec::new();
        let report = tracecheck::Report::from_json(&report.to_string()).unwrap();
        report.write(tracecheck::Format::Sarif, &mut text).unwrap();
        serde_json::from_slice::<Value>(&text).unwrap()["runs"][0].take()
    };
    let place = |result: &Value| {
        let location = &result["locations"][0]["physicalLocation"];
        json!([location["artifactLocation"]["uri"], location["region"]["startLine"]])
    };
    let places: Value = sarif(&report)["results"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(places, json!([["props.ttl", 1], ["absent.csv", 1], ["props.ttl", 1]]));

    (report["properties"], report["results"], report["errors"]) = (json!([]), json!([]), json!([]));
    let run = sarif(&report);
    assert_eq!(run["results"], json!([]));
    assert_eq!(
        run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"],
        "about nothing in particular"
    );
}

#[test]
fn each_failing_property_has_one_annotation_and_causes_come_first() {
    let properties = "property Alone: never brawl
        property Top: Rare & Often
        property Rare: never fire
        property Often: never brawl
        interlevel Top <= Rare & Often";
    let folder = many_runs(30, properties);
    folder.write("runs.csv", &(folder.content("runs.csv") + "29,2,fire\n"));
    let run = folder.run("verify runs.csv absent.csv props.ttl --split run --format github");
    let titles = run.stdout.lines().filter_map(|line| line.strip_prefix("::error ")?.split_once("title="));
    let subjects: Vec<_> = titles.map(|(_, title)| title.split_once(" fails on ").map(|(name, _)| name)).collect();
    assert_eq!(subjects, [Some("Often"), Some("Rare"), Some("Alone"), Some("Top"), None], "{run:#?}");
    run.prints("Over all traces it holds on 29 of 30").prints("and 22 more");
}

#[test]
fn a_property_that_is_open_only_on_a_late_trace_is_annotated() {
    let folder = many_runs(60, "property Ends: always (fire => eventually[1,5] brawl)");
    folder.write("runs.csv", &(folder.content("runs.csv") + "59,2,fire\n"));
    let run = folder.run("verify runs.csv props.ttl --split run --format github");
    assert_eq!(run.exits(3).stdout.matches("title=Ends is open").count(), 1, "{run:#?}");
}

/// As the runner looks for them.
fn commands(text: &str) -> Vec<&str> {
    text.split(['\n', '\r']).filter(|line| line.contains("##[") || line.trim_start().starts_with("::")).collect()
}

const LOG: &str = r###"{"time": 1, "type": "::error::a", "text": "##[error]b"}
{"time": 2, "type": "says", "text": "::error::c"}
{"time": 3, "type": "says", "text": "d ##[error]e\n::error::f"}
"###;

fn loud_folder() -> Folder {
    Folder::with(&[
        ("::error::g.jsonl", LOG),
        ("broken.jsonl", "{\"time\": 1}\n##[error]h\n"),
        ("model.ttl", "clock 0..2 given p('##[error]i') narrate says(text: X): \"{X}\""),
        ("old.lt", "end_time(2). interval([], range(0, 1), p('##[error]j'))."),
        ("props.ttl", "property P \"::error::k\": forall X. never says(text: X)\nproperty Q: never '::error::aa'"),
    ])
}

#[test]
fn no_command_prints_a_workflow_command_of_the_user() {
    let folder = loud_folder();
    let log = "::error::g.jsonl";
    let reports = ["text", "json", "junit", "sarif", "markdown", "html"]
        .map(|format| format!("verify {log} broken.jsonl props.ttl --format {format}"));
    let traces = ["trace", "tr", "jsonl"].into_iter().flat_map(|format| {
        ["simulate model.ttl", "convert ::error::g.jsonl"].map(|it| format!("{it} --format {format}"))
    });
    let others = [
        &format!("show {log}"),
        &format!("narrate {log} model.ttl"),
        "why model.ttl p(_)",
        "convert old.lt",
        "check ##[error]l.ttl",
        "show a --limit ##[error]m",
        "init -o ##[error]n",
    ];
    let arguments = reports.into_iter().chain(traces).chain(others.map(Into::into));
    let found = ["text", "jsonl", "csv"].map(|format| {
        let mut command = folder.command(&format!("find {log} --format {format}"));
        command.arg("X where eventually says(text: X)").env("GITHUB_ACTIONS", "true");
        command
    });
    for mut command in arguments.map(|arguments| folder.command(&arguments)).chain(found) {
        let run = Run::of(&mut command);
        let printed = run.stdout + &run.stderr;
        assert!(printed.contains("error]"), "{command:?}: {printed}");
        assert_eq!(commands(&printed), [""; 0], "{command:?}");
    }
    let annotations = folder.run(&format!("verify {log} props.ttl --format github")).stdout;
    assert_eq!(commands(&annotations.replace("%0A", "\n")).len(), annotations.lines().count() - 1, "{annotations}");
    assert!(annotations.contains("error]e") && !annotations.contains("##["), "{annotations}");
}

#[test]
fn formats_for_programs_keep_the_value() {
    let folder = loud_folder();
    for format in ["trace", "tr", "jsonl"] {
        folder.write(&format!("run.{format}"), &folder.run(&format!("simulate model.ttl --format {format}")).stdout);
        let query = "X where eventually p(X)";
        assert_eq!(folder.ask(&format!("find run.{format} --format jsonl"), query).json()["X"], "##[error]i");
        let mut csv = folder.command(&format!("find run.{format} --format csv"));
        Run::of(csv.arg(query).env_remove("GITHUB_ACTIONS")).prints("##[error]i");
    }
    let junit = folder.run("verify ::error::g.jsonl props.ttl --format junit").stdout;
    let text = quick_xml::escape::unescape(&junit).unwrap();
    assert!(text.contains("d ##[error]e"), "{junit}");
}

#[test]
fn the_manual_and_the_template_use_the_same_actions() {
    let folder = Folder::with(&[]);
    folder.run("init").exits(0);
    let workflow = folder.content(".github/workflows/story.yml");
    let (_, rest) = workflow.split_once("uses: ").unwrap();
    assert!(include_str!("../../docs/ci.md").contains(&format!("uses: {}\n", rest.lines().next().unwrap())));
}

#[test]
fn any_report_is_cut_to_fit_the_job_summary() {
    let earlier = "x".repeat((1 << 20) - 120);
    let folder =
        Folder::with(&[("p.ttl", "property A: a  property B: b  interlevel A <= B"), ("summary.md", &earlier)]);
    Run::of(folder.command("prove p.ttl --report markdown=summary.md").env("GITHUB_STEP_SUMMARY", "summary.md"))
        .exits(1);
    let summary = folder.content("summary.md");
    assert!(summary.len() <= 1 << 20 && summary.ends_with("holds only 1 MiB.\n"), "{}", &summary[earlier.len()..]);
}
