//! `watch`, on pipes and files that are written while it runs.

use crate::support::{Folder, Run};
use serde_json::{Value, json};
use std::fs::OpenOptions;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const ANSWERED: &str = "property Answered: forall X. always (asks(who: X) => eventually[0,2] answers(who: X))";
const HEADER: &str = "time,type,who\n";

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(folder: &Folder, arguments: &str) -> Watching {
        Watching::of(&mut folder.command(&format!("watch {arguments}")))
    }

    fn of(command: &mut std::process::Command) -> Watching {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watching { child, lines }
    }

    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The limit only keeps a broken build from hanging.
    #[track_caller]
    fn violation(&self) -> Value {
        let line = self.lines.recv_timeout(Duration::from_secs(120)).expect("no violation was reported");
        let all: Value = serde_json::from_str(&line).unwrap();
        json!([all["property"], all["time"], all["bindings"]])
    }

    /// Waits for it to end by itself. The output is what has not been taken yet.
    fn end(mut self) -> Run {
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        let stdout = self.lines.iter().map(|line| line + "\n").collect();
        Run { status: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }

    fn close(mut self) -> Run {
        drop(self.child.stdin.take());
        self.end()
    }
}

fn append(folder: &Folder, text: &str) {
    OpenOptions::new().append(true).open(folder.path("log.csv")).unwrap().write_all(text.as_bytes()).unwrap();
}

fn with_log(rows: &str, properties: &str) -> Folder {
    Folder::with(&[("log.csv", &format!("{HEADER}{rows}")), ("props.ttl", properties)])
}

#[test]
fn a_violation_down_an_open_pipe_gets_its_answer_in_every_format() {
    let positional = "property Answered: forall X. always (asks(X) => eventually[0,2] answers(X))";
    let text = format!("read (pattern: \"(?<time>[0-9]+) (?<who>[a-z]+) (?<type>[a-z]+)\")\n{ANSWERED}");
    for (properties, log) in [
        (ANSWERED, "time,type,who\n1,asks,ann\n4,asks,bob\n"),
        (ANSWERED, "\u{feff}time;type;who\r\n1;asks;ann\r\n4;asks;bob\r\n"),
        (ANSWERED, "{\"time\":1,\"type\":\"asks\",\"who\":\"ann\"}\n{\"time\":4,\"type\":\"asks\",\"who\":\"bob\"}\n"),
        (&text, "1 ann asks\n4 bob asks\n"),
        (positional, "@1 asks(ann)\n@4 asks(bob)\n"),
        (positional, "1 asks(ann)\n4 asks(bob)\n"),
    ] {
        let folder = Folder::with(&[("props.ttl", properties)]);
        let mut watching = Watching::start(&folder, "- props.ttl --format jsonl");
        watching.send(log);
        assert_eq!(watching.violation(), json!(["Answered", 1, {"X": "ann"}]), "{log}");
        assert_eq!(watching.close().exits(1).stdout, "", "{log}");
    }
}

#[test]
fn a_half_written_line_is_waited_for() {
    let folder = with_log("1,asks,ann\n4,asks,bob\n5,answers,b", ANSWERED);
    let watching = Watching::start(&folder, "log.csv props.ttl --format jsonl");
    assert_eq!(watching.violation()[2], json!({"X": "ann"}));
    append(&folder, "ob\n7,asks,cy\n10,waits,cy\n");
    assert_eq!(watching.violation()[2], json!({"X": "cy"}));
    folder.write("log.csv", HEADER);
    watching.end().exits(2).complains("was cut");
}

#[test]
fn a_file_that_is_replaced_is_noticed() {
    let folder = with_log("1,asks,ann\n4,asks,bob\n", ANSWERED);
    let watching = Watching::start(&folder, "log.csv props.ttl --format jsonl");
    watching.violation();
    folder.write("new.csv", &folder.content("log.csv"));
    std::fs::rename(folder.path("new.csv"), folder.path("log.csv")).unwrap();
    watching.end().exits(2).complains("was replaced");
}

#[test]
fn fail_fast_does_not_wait_for_the_end() {
    let folder = with_log("1,asks,ann\n2,asks,bob\n9,asks,cy\n", ANSWERED);
    let run = Watching::start(&folder, "log.csv props.ttl --format jsonl --fail-fast").end();
    assert_eq!(run.exits(1).stdout.lines().count(), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_gives_the_report_so_far_and_fails_nothing_that_may_still_come() {
    let folder = with_log("1,asks,ann\n4,asks,bob\n", &format!("{ANSWERED}\nproperty Ends: eventually ends"));
    let watching = Watching::start(&folder, "log.csv props.ttl --format jsonl --report json=report.json");
    watching.violation();
    let child = nix::unistd::Pid::from_raw(watching.child.id() as i32);
    nix::sys::signal::kill(child, nix::sys::signal::SIGINT).unwrap();
    watching.end().exits(1).complains("every record is kept, since `Ends` looks ahead without a bound");
    let report: Value = serde_json::from_str(&folder.content("report.json")).unwrap();
    assert_eq!([&report["results"][0]["verdict"], &report["results"][1]["verdict"]], ["fails", "open"]);
}

#[cfg(unix)]
#[test]
fn a_job_in_the_background_of_a_script_can_be_stopped_too() {
    use nix::sys::signal::{SIGINT, SIGTERM, kill};
    for signal in [SIGINT, SIGTERM] {
        let folder = with_log("1,asks,ann\n4,asks,bob\n", ANSWERED);
        let script = "trap '' INT; exec \"$0\" watch log.csv props.ttl --format jsonl --report json=report.json";
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_tracecheck")]);
        let watching = Watching::of(shell.current_dir(folder.command("").get_current_dir().unwrap()));
        watching.violation();
        kill(nix::unistd::Pid::from_raw(watching.child.id() as i32), signal).unwrap();
        watching.end().exits(1);
        assert!(folder.content("report.json").contains("fails"));
    }
}

#[test]
fn what_the_story_so_far_breaks_does_not_hold_so_far() {
    let properties = "property Stop: never stops\nproperty Brief: never (duration(waits) > 1)
        property Rare: never (count(t: time where waits @ t & now - 3 < t <= now) > 1)";
    let folder = with_log("1,waits,a\n2,waits,a\n3,waits,a\n9,stops,a\n", properties);
    let run = folder.run("watch log.csv props.ttl --fail-fast --report json=report.json");
    let report: Value = serde_json::from_str(&folder.content("report.json")).unwrap();
    assert_eq!([1, 2].map(|index| &report["results"][index]["verdict"]), ["open", "fails"], "{run:#?}");
}

#[test]
fn a_late_record_is_an_error_unless_it_is_allowed() {
    let folder = with_log("1,asks,ann\n5,waits,bob\n3,answers,ann\n", ANSWERED);
    let run = |options: &str| folder.run(&format!("watch log.csv props.ttl --idle 0 {options}"));
    run("").exits(2).complains("comes late").complains("log.csv:4").complains("--lateness 2");
    run("--lateness 1").exits(2);
    run("--lateness 2").exits(0);
    folder.write("log.csv", "time,type,who\n2,asks,a\n3,answers,a\n1,asks,a\n4,waits,a\n5,waits,a\n9,waits,a\n");
    run("--lateness 2 --deny warnings").exits(0);
}

#[test]
fn the_runs_of_a_split_log_have_their_own_times() {
    let folder = Folder::with(&[("props.ttl", ANSWERED)]);
    let mut watching = Watching::start(&folder, "- props.ttl --format jsonl --split run");
    watching.send("run,time,type,who\na,1,asks,ann\nb,50,asks,bob\nb,60,waits,bob\n");
    assert_eq!(watching.violation()[2], json!({"X": "bob"}));
    watching.send("a,2,answers,ann\na,70,waits,ann\n");
    assert_eq!(watching.close().exits(1).stdout, "");
}

#[test]
fn a_violation_names_its_cause() {
    let tree = "property Fed: always (hungry => eventually[0,2] eats)\nproperty Cooks: always (hungry => eventually[0,1] cooks)
        property Eats: always (cooks => eventually[0,1] eats)\ninterlevel Fed <= Cooks & Eats";
    let folder = Folder::story("1 hungry\n2 cooks\n9 sleeps\n", tree);
    folder.run("watch story.trace props.ttl --idle 0").exits(1).prints("✗ Fed fails at 1").prints("    Cause: Eats.");
}

#[test]
fn the_last_report_is_that_of_verify() {
    let folder = with_log("1,asks,ann\n4,asks,bob\n5,answers,bob\n6,asks,cy", ANSWERED);
    for format in ["text", "json", "sarif"] {
        folder.run(&format!("watch log.csv props.ttl --idle 0 --report {format}=watched")).exits(1);
        folder.run(&format!("verify log.csv props.ttl --report {format}=verified")).exits(1);
        assert_eq!(folder.content("watched"), folder.content("verified"));
    }
}

/// Longer than a log that is kept whole. The greeting that the last answer needs has long been forgotten as a line.
#[test]
fn a_log_past_the_limit_on_memory_gives_the_same_results() {
    let row = |time: u32| {
        let answer = if time % 7000 == 6999 { "shrugs" } else { "answers" };
        format!("{time},asks,a-guest-with-a-long-name-{time}\n{time},{answer},a-guest-with-a-long-name-{time}\n")
    };
    let rows =
        format!("0,greets,ann\n{}30000,thanks,ann\n30000,thanks,bob\n", (0..30_000).map(row).collect::<String>());
    let properties = format!("{ANSWERED}\nproperty Met: forall X. always (thanks(who: X) => once greets(who: X))");
    let folder = with_log(&rows, &properties);
    let [whole, pieces] =
        ["", "--memory-limit 1M"].map(|option| folder.run(&format!("verify log.csv props.ttl --format json {option}")));
    assert_eq!(pieces.exits(1).column("results", "violations"), json!([4, 1]));
    let unexplained = |run: &Run| {
        let mut results = run.json()["results"].take();
        let examples =
            results.as_array_mut().unwrap().iter_mut().flat_map(|result| result["counterexamples"].as_array_mut());
        examples.flatten().for_each(|example| example["explanation"] = example["explanation"]["facts"][0].take());
        results
    };
    assert_eq!(unexplained(&pieces), unexplained(&whole));
    assert_eq!(pieces.json()["traces"], whole.json()["traces"]);
    pieces.prints("no longer at hand");

    folder.write("props.ttl", "property Ends: eventually thanks");
    folder.run("verify log.csv props.ttl --memory-limit 1M").exits(0).prints("it was read whole");
}

#[test]
fn what_cannot_be_followed_is_refused() {
    let folder = Folder::with(&[
        ("log.xml", "<log><e time='1' type='asks'/></log>\n"),
        ("none.csv", ""),
        ("props.ttl", ANSWERED),
    ]);
    folder.run("watch log.xml props.ttl --idle 0").exits(2).complains("cannot be followed");
    folder.run("watch none.csv props.ttl --idle 0").exits(2).complains("nothing passes by being empty");
    folder.run("watch lost.csv props.ttl").exits(2).complains("lost.csv");
}
