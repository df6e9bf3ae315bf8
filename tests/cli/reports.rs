//! The formats for CI, reports in files, `--deny`, and many traces.

use crate::support::{Folder, run_in_repository};
use serde_json::json;

const GOOD: &str = "clock 0..12\n1 asks(ann)\n2 answers(ann)";
const LATE: &str = "clock 0..12\n1 asks(ann)\n9 answers(ann)";
const PROPS: &str = "property Answered \"Whoever asks is answered\":
    forall X. asks(X) ->>[0,4] answers(X)
property Calm: never brawl";
const FORMATS: [&str; 6] = ["text", "json", "junit", "sarif", "github", "markdown"];

fn folder() -> Folder {
    Folder::with(&[
        ("runs/good.trace", GOOD),
        ("runs/late.trace", LATE),
        ("short.trace", "1 asks(ann)"),
        ("broken.trace", "1 asks("),
        ("props.ttl", PROPS),
        ("top.ttl", "import \"props.ttl\"\nproperty Top: Answered\ninterlevel Top <= Answered & Calm"),
        ("idle.ttl", "property Idle: always (snow => answers(ann))"),
        ("slip.ttl", "property Slip: never aks(ann)"),
        ("model.ttl", "clock 0..12  given asks(ann) at 1"),
    ])
}

#[test]
fn each_format_says_what_went_wrong_for_whom_when_and_where() {
    for format in FORMATS.iter().filter(|format| **format != "json") {
        folder()
            .run(&format!("verify runs/late.trace top.ttl --format {format}"))
            .exits(1)
            .prints("Whoever asks is answered")
            .prints("at 1, with X = ann")
            .prints("props.ttl:2:32")
            .prints("runs/late.trace:2, at 1: asks(ann)")
            .prints("it is true at 9, 3 steps too late")
            .prints("Cause: Answered");
    }
}

#[test]
fn junit_has_a_case_for_each_property_and_trace() {
    folder()
        .run("verify runs short.trace broken.trace props.ttl --format junit")
        .exits(2)
        .prints(r#"<testsuites name="tracecheck" tests="7" failures="1" errors="1">"#)
        .prints(r#"<testcase classname="runs/good.trace" name="Answered"/>"#)
        .prints(r#"<failure message="Answered fails on runs/late.trace: 1 violation">"#)
        .prints(r#"<skipped message="Answered is open on short.trace"#);
}

#[test]
fn sarif_points_at_the_broken_part_and_the_facts() {
    let result = folder().run("verify runs props.ttl --format sarif").json()["runs"][0]["results"][0].take();
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("Answered"), &json!("error")));
    let region = json!({ "startLine": 2, "startColumn": 32, "endColumn": 42 });
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "props.ttl" }, "region": region })
    );
    let answer = json!({ "artifactLocation": { "uri": "runs/late.trace" }, "region": { "startLine": 3 } });
    assert_eq!(result["relatedLocations"][1]["physicalLocation"], answer);
}

#[test]
fn a_simulated_run_has_a_replay_and_no_file_to_point_at() {
    let run = folder().run("explore model.ttl props.ttl --runs 1 --seed 7 --format sarif");
    run.prints("Replay: tracecheck simulate model.ttl -o run.trace --seed 7");
    assert_eq!(run.json()["runs"][0]["results"][0]["relatedLocations"], json!([]));
}

#[test]
fn github_annotates_the_cause_first() {
    let run = folder().run("verify runs/late.trace top.ttl --format github");
    let starts = [
        "::error file=props.ttl,line=2,col=32,endColumn=42,title=Answered fails",
        "::error file=top.ttl,line=2,",
        "3 properties: 1 holds, 2 fail",
    ];
    assert_eq!(run.stdout.lines().count(), starts.len(), "{run:#?}");
    run.stdout.lines().zip(starts).for_each(|(line, start)| assert!(line.starts_with(start), "{line}"));
}

#[test]
fn every_failure_of_the_broken_soap_leads_to_its_cause() {
    let explore = |format: &str| {
        let files = "properties/soap/model.ttl properties/soap/props.ttl";
        run_in_repository(&format!("explore {files} --without GBID1 --runs 1 --format {format}")).stdout
    };
    let (annotations, markdown) = (explore("github"), explore("markdown"));
    let errors: Vec<_> = annotations.lines().filter(|line| line.starts_with("::error")).collect();
    assert!(errors.len() == 3 && errors[0].contains("title=GBID1 fails"), "{annotations}");
    assert!(errors[1..].iter().all(|error| error.contains("Cause: GBID1")), "{annotations}");
    let first_failure = markdown.lines().find(|line| line.starts_with("###") && line.contains(" fails on "));
    assert!(first_failure.unwrap().starts_with("### GBID1"), "{markdown}");
}

#[test]
fn markdown_has_a_row_for_each_property() {
    folder()
        .run("verify runs/late.trace props.ttl --format markdown")
        .prints("| Answered | ✗ FAILS | 1 violation | Whoever asks is answered |\n| Calm | ✓ holds |");
}

#[test]
fn one_run_writes_several_reports() {
    let (folder, targets) = (folder(), FORMATS.map(|format| format!("--report {format}=out/{format}")).join(" "));
    folder.run(&format!("verify runs props.ttl {targets}")).exits(1).prints("✗ FAILS");
    for format in FORMATS {
        let printed = folder.run(&format!("verify runs props.ttl --format {format}")).stdout;
        assert_eq!(folder.content(&format!("out/{format}")), printed);
    }
}

#[test]
fn a_report_never_replaces_an_input() {
    let folder = folder();
    for input in ["top.ttl", "props.ttl", "runs/late.trace", "./runs/../runs/good.trace"] {
        let before = folder.content(input);
        folder
            .run(&format!("verify runs top.ttl --report json={input}"))
            .exits(2)
            .complains("will not be written over");
        assert_eq!(folder.content(input), before);
    }
    folder.run("explore model.ttl props.ttl --report json=model.ttl").exits(2).complains("will not be written over");
}

#[test]
fn a_bad_report_target_is_an_error() {
    for (target, complaint) in
        [("junit", "`=` is missing"), ("pdf=a", "not one of"), ("json=props.ttl/a", "props.ttl/a")]
    {
        folder().run(&format!("verify runs props.ttl --report {target}")).exits(2).complains(complaint);
    }
}

#[test]
fn what_is_denied_fails_in_every_format() {
    let signs =
        [("junit", "<failure "), ("sarif", r#""level": "error""#), ("github", "::error "), ("markdown", "### Denied")];
    for (file, denied, other) in [("idle.ttl", "vacuous", "warnings"), ("slip.ttl", "warnings", "vacuous")] {
        for (format, sign) in signs {
            let run = |deny: &str| folder().run(&format!("verify runs {file} --format {format} --deny {deny}"));
            run(denied).exits(1).prints(sign).complains("denied");
            assert!(!run(other).exits(0).stdout.contains(sign), "{format}");
        }
        for (deny, passes) in [(denied, false), (other, true)] {
            let json = folder().run(&format!("verify runs {file} --format json --deny {deny}")).stdout;
            assert_eq!(tracecheck::Report::from_json(&json).unwrap().passed(), passes, "{file} read back");
        }
    }
}

#[test]
fn many_traces_are_summed_up_with_the_failing_ones_named() {
    let names: Vec<String> = (0..50).map(|run| format!("runs/{run:02}.trace")).collect();
    let traces = names.iter().zip(0..).map(|(name, run)| (name.as_str(), if run % 25 == 24 { LATE } else { GOOD }));
    let folder = Folder::with(&traces.chain([("props.ttl", PROPS)]).collect::<Vec<_>>());
    let run = |format: &str| folder.run(&format!("verify runs props.ttl --format {format}"));
    run("text")
        .exits(1)
        .prints("holds on 48 of 50: 96.0% (95% interval 86.5 to 98.9)")
        .prints("fails on runs/24.trace, runs/49.trace")
        .prints("soonest on runs/24.trace");
    run("markdown").prints("holds on 48 of 50").prints("runs/24.trace:3");
    run("github").prints("Over all traces it holds on 48 of 50").prints("It fails on runs/24.trace, runs/49.trace.");
    run("junit").prints(r#"tests="100" failures="2""#);
    assert_eq!(run("json").json()["properties"][0]["failing"], json!(["runs/24.trace", "runs/49.trace"]));
}

#[test]
fn one_run_among_thousands_shows_in_the_rate_and_in_junit() {
    let rows = (0..3000).map(|run| format!("{run},0,a\n{run},1,{}\n", if run == 1500 { "bad" } else { "b" }));
    let log = "run,time,type\n".to_owned() + &rows.collect::<String>();
    let run = |formula: &str, options: &str| {
        let folder = Folder::with(&[("l.csv", &log), ("p.ttl", &format!("property P: {formula}"))]);
        folder.run(&format!("verify l.csv p.ttl --split run --brief {options}"))
    };
    run("never bad", "").exits(1).prints("2999 of 3000: 99.9%");
    run("always (a => eventually[0,9] b)", "--format junit").exits(3).prints("<skipped");
}

#[test]
fn a_run_that_is_denied_says_so_in_its_files() {
    let folder =
        Folder::story("clock 0..9\n7 a", "property Idle: always (a & next a => b)  property Due: a ->>[0,20] b");
    for format in ["text", "markdown"] {
        let run = folder.run(&format!("verify story.trace props.ttl --deny vacuous --format {format}"));
        run.exits(1).prints("the run fails, since vacuity is denied");
    }
}

#[test]
fn the_settings_of_a_sweep_are_different_junit_cases() {
    let model = "clock 0..3  const C = 0.5  given chance(C => a) at 0";
    let folder = Folder::with(&[("m.ttl", model), ("p.ttl", "property R: rate(eventually a) >= 0.5")]);
    let run = folder.run("explore m.ttl p.ttl --runs 20 --sweep C=0.1,0.9 --format junit");
    run.exits(1).prints(r#"name="R with C = 0.1""#).prints(r#"name="R with C = 0.9""#);
}

#[test]
fn the_sarif_of_mutants_lists_each_rule_once_and_has_the_low_score_as_a_result() {
    let model = "clock 0..6  given a at 0  rule R: a ->> b & c";
    let folder = Folder::with(&[("m.ttl", model), ("p.ttl", "property P: eventually a")]);
    let sarif = folder.run("mutate m.ttl p.ttl --min-score 90% --format sarif").exits(1).json()["runs"][0].take();
    assert_eq!(sarif["tool"]["driver"]["rules"].as_array().unwrap().iter().filter(|rule| rule["id"] == "R").count(), 1);
    assert_eq!([&sarif["results"][0]["ruleId"], &sarif["results"][0]["level"]], ["tracecheck/score", "error"]);
}

#[test]
fn a_child_that_was_checked_under_another_parent_is_not_called_unexamined() {
    let properties = "property Top: always a  property M: eventually a  property L: eventually[0,9] a
        property N: eventually[0,8] a  property K: eventually[0,7] a
        interlevel Top <= M & L & N  interlevel M <= L  interlevel N <= K";
    let run = Folder::story("clock 0..10\n7 a", properties).run("diagnose story.trace props.ttl");
    assert_eq!(run.exits(1).stdout.matches("1 below not examined").count(), 1, "{}", run.stdout);
}
