//! What the HTML report holds. How it behaves in a browser is tested by `.ci/report.test.mjs`.

use crate::support::{Folder, Run, verify};
use serde_json::{Value, json};

const ANSWERED: &str = "property Answered: forall X. always (asks(X) => eventually[0,2] answers(X))";

fn data(run: &Run) -> Value {
    let (_, rest) = run.stdout.split_once(r#"type="application/json">"#).expect(&run.stderr);
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// A view names the rows that it shares with others by their index.
fn rows(picture: &Value, view: &Value) -> Value {
    let own = |row: &Value| row.as_u64().map_or(row, |index| &picture["rows"][index as usize]).clone();
    view["rows"].as_array().unwrap().iter().map(own).collect()
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn markup_cannot_leave_the_data() {
    let markup = "</script><!--<img src=x>/*data*//*script*/";
    let run = verify(&format!("clock 0..9\n1 asks(\"{markup}\")"), ANSWERED, "--format html");
    assert!(!run.exits(1).stdout.contains("<img") && !run.stdout.contains("<!--"));
    assert_eq!(data(&run)["traces"][0]["outcomes"][0]["examples"][0]["heading"], format!("at 1, with X = {markup}"));
}

#[test]
fn the_page_refers_to_nothing_outside_it() {
    let run = verify("clock 0..9\n1 asks(ann)", ANSWERED, "--format html");
    run.prints("default-src 'none'");
    for reference in ["://", "src=", "href=", "url(", "@import", "innerHTML"] {
        assert!(!run.stdout.contains(reference), "{reference}");
    }
}

#[test]
fn thinning_spares_the_counterexample_and_says_what_it_left_out() {
    let exchange = |turn: u32| {
        let (time, other) = (turn * 10, if turn == 7000 { "bob" } else { "ann" });
        format!("{time} asks(ann)\n{} answers({other})\n{time} passes(p{turn})\n", time + 1)
    };
    let run = verify(&(0..10_000).map(exchange).collect::<String>(), ANSWERED, "--format html");
    assert!(run.exits(1).stdout.len() < 300_000, "{} bytes", run.stdout.len());
    let picture = &data(&run)["traces"][0]["picture"];
    let rows = rows(picture, &picture["properties"]["Answered"]["examples"][0]);
    let asks = rows[0]["marks"].as_array().unwrap();
    assert_eq!(rows[0]["atom"], "asks(ann)");
    for time in [69_990.0, 70_000.0, 70_010.0] {
        assert!(asks.contains(&json!({"at": [time, time + 1.0]})), "{time}");
    }
    assert_eq!(asks.iter().map(|mark| mark["merged"].as_u64().unwrap_or(1)).sum::<u64>(), 10_000);
    assert_eq!(picture["properties"]["Answered"]["examples"][0]["focus"][0], 70_000.0);
    assert_eq!(picture["overview"]["crowded"], true);
}

#[test]
fn a_quantity_is_a_curve_and_a_numbered_thing_is_not() {
    let trace = "0..2 mood(ann, 3)\n2..4 mood(ann, 5)\n1 rings(7)\n1 rings(8)";
    let run = verify(trace, "property Calm: forall M, N. never (mood(ann, M) & rings(N) & M > N)", "--format html");
    let picture = &data(&run)["traces"][0]["picture"];
    let rows = &rows(picture, &picture["properties"]["Calm"]["atoms"]);
    assert_eq!(column(rows, "atom"), json!(["mood(ann, _)", "rings(7)", "rings(8)"]));
    assert_eq!(column(&rows[0]["marks"], "values"), json!([[3.0, 3.0], [5.0, 5.0]]));
}

#[test]
fn the_first_failing_traces_are_pictured_on_any_number_of_threads() {
    let names: Vec<String> = (0..9).map(|run| format!("runs/{run}.trace")).collect();
    let text =
        |run: usize| if run.is_multiple_of(2) { "1 asks(ann)\n2 answers(ann)" } else { "1 asks(ann)\n8 answers(ann)" };
    let files = names.iter().enumerate().map(|(run, name)| (name.as_str(), text(run)));
    let folder = Folder::with(&files.chain([("props.ttl", ANSWERED)]).collect::<Vec<_>>());
    let pictured = |run: &Run| -> Vec<Value> {
        let pictures = column(&data(run)["traces"], "picture");
        pictures.as_array().unwrap().iter().filter_map(|picture| picture.get("trace").cloned()).collect()
    };
    let [one, many] =
        [1, 4].map(|threads| folder.run(&format!("verify runs props.ttl --format html --threads {threads}")));
    assert_eq!(one, many);
    assert_eq!(pictured(&one), ["runs/1.trace", "runs/3.trace", "runs/5.trace"]);
    assert_eq!(pictured(&folder.run("verify runs/0.trace runs/2.trace props.ttl --format html")), ["runs/0.trace"]);
}

#[test]
fn a_page_stays_under_five_megabytes() {
    let properties = (0..30).map(|n| format!("property P{n}: forall X, N. never (mood{n}(X, N) & N > 90)\n"));
    let folder = Folder::with(&[("props.ttl", &properties.collect::<String>())]);
    for run in 0..30 {
        let fact = |n: usize| format!("{} mood{run}(a_long_name_{}, {})\n", n / 20, n % 20, n * 37 % 101);
        folder.write(&format!("runs/{run}.trace"), &(0..4000).map(fact).collect::<String>());
    }
    let run = folder.run("verify runs props.ttl --format html");
    assert!((3_000_000..5_000_000).contains(&run.stdout.len()), "{} bytes", run.stdout.len());
}

#[test]
fn a_row_goes_on_through_a_file_for_each_step() {
    let folder =
        Folder::with(&[("props.ttl", "read (file: \"{step}.json\", time: step)\nproperty P: never row(doing: sleep)")]);
    (0..20).for_each(|step| folder.write(&format!("run/{step}.json"), r#"[{"doing": "sleep"}]"#));
    let picture = &data(&folder.run("verify run props.ttl --format html"))["traces"][0]["picture"];
    assert_eq!(rows(picture, &picture["properties"]["P"]["examples"][0])[0]["marks"], json!([{"at": [0.0, 20.0]}]));
}

#[test]
fn a_suggested_command_checks_what_the_report_did() {
    let folder = Folder::with(&[("a.csv", "tk,kind,who\n0,bad,ann\n"), ("b.csv", "tk,kind,who\n0,bad,bob\n")]);
    let run = folder
        .ask("verify a.csv b.csv -e --time tk --type kind --complete --format html", "forall X. never bad(who: X)");
    assert_eq!(
        data(run.exits(1))["properties"][0]["failures"][0]["command"],
        "tracecheck verify a.csv --complete '--formula=forall X. never bad(who: X)' --time=tk --type=kind --report html=run.html"
    );
}

#[test]
fn a_run_that_is_denied_is_not_called_open() {
    let properties = "property Idle: always (a & next a => b)  property Due: a ->>[0,20] b";
    let verdict = |options: &str| data(&verify("clock 0..9\n7 a", properties, options))["verdict"].take();
    assert_eq!([verdict("--format html"), verdict("--format html --deny vacuous")], ["open", "fails"]);
}
