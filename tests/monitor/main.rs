//! A monitor on small streams: with which line each violation comes, what it forgets, and what it refuses.

mod calls;

use serde_json::{Value, json};
use tracecheck::{Checker, Monitor, Optimisation, Reader, Report, Spec, Switches, Violation};

fn spec(properties: &str) -> Spec {
    Spec::parse(&format!("property P: {properties}")).unwrap_or_else(|error| panic!("{properties}\n{error}"))
}

fn monitor(properties: &str) -> Monitor {
    Checker::new(&spec(properties)).monitor("log", &Reader::new()).unwrap()
}

/// Feeds line by line, with the switches under which even a short log is forgotten. A line `--` ends a step. Gives the
/// time of each violation, with the line that brought it or else `end`.
fn followed(properties: &str, log: &str) -> tracecheck::Result<(String, Report)> {
    let follow = || {
        let (mut monitor, mut told) = (monitor(properties), Vec::new());
        let mut tell = |found: Vec<Violation>, line: &str| {
            told.extend(
                found.iter().map(|one| format!("{} by {line}", one.time.as_ref().map_or("", |at| at.as_str()))),
            );
        };
        for line in log.lines() {
            tell(if line == "--" { monitor.end_step() } else { monitor.feed(format!("{line}\n").as_bytes()) }?, line);
        }
        let (last, report) = monitor.finish()?;
        tell(last, "end");
        Ok((told.join("; "), report))
    };
    Switches::TINY.run(follow).0
}

fn whole(properties: &str, log: &str) -> Report {
    let spec = spec(properties);
    Checker::new(&spec).check(Reader::new().for_spec(&spec).parse("log", log.replace("--\n", "")).unwrap()).unwrap()
}

/// All that a monitor promises of a long log.
fn promised(report: &Report) -> Value {
    let mut all = serde_json::to_value(report).unwrap();
    for result in all["results"].as_array_mut().unwrap() {
        result["counterexamples"].as_array_mut().unwrap().iter_mut().for_each(|own| own["explanation"] = Value::Null);
    }
    let mut warnings: Vec<&str> = report.warnings.iter().map(|warning| warning.code.as_str()).collect();
    warnings.sort_unstable();
    let size = |trace: &tracecheck::TraceSummary| json!([trace.name, trace.points, trace.facts, trace.skipped_lines]);
    json!([all["results"], report.traces.iter().map(size).collect::<Vec<_>>(), warnings])
}

/// Each case is a property, a log with `/` for its line ends, and when the violations come.
#[track_caller]
fn assert_streams(header: &str, cases: &[(&str, &str, &str)]) {
    let differs = |(properties, log, expected): &(&str, &str, &str)| {
        let log = format!("{header}{}\n", log.replace('/', "\n"));
        let (told, report) = followed(properties, &log).unwrap_or_else(|error| panic!("{properties}\n{error}"));
        let [watched, checked] = [report, whole(properties, &log)].map(|report| promised(&report));
        (told != *expected || watched != checked)
            .then(|| format!("{properties}\n    expected {expected:?}, found {told:?}\n    {watched}\n    {checked}\n"))
    };
    let faults: String = cases.iter().filter_map(differs).collect();
    assert!(faults.is_empty(), "\n{faults}");
}

#[test]
fn a_violation_comes_with_the_first_line_that_makes_it_certain() {
    assert_streams(
        "t,type,x\n",
        &[
            ("never a", "0,c,/1,c,/1,a,/2,c,", "1 by 1,a,"),
            ("never (a & b)", "0,c,/1,a,/1,c,/1,b,/2,c,", "1 by 1,b,"),
            ("never (a & once b)", "0,b,/1,c,/1,a,/2,c,", "1 by 1,a,"),
            ("never (a & !previous b)", "0,c,/1,c,/1,a,/2,c,", "1 by 1,a,"),
            ("never (a & !once[1,2] b)", "0,c,/1,c,/1,a,/2,c,", "1 by 1,a,"),
            ("never (a & !historically[1,1] c)", "0,b,/1,c,/1,a,/2,c,", "1 by 1,a,"),
            ("always (a => b)", "1,a,/1,c,/2,a,/2,b,/3,c,", "1 by 2,a,"),
            ("always (a => b)", "1,a,/--/2,c,", "1 by --"),
            ("always (a => once b)", "0,c,/1,a,/1,c,/2,c,/3,a,/3,b,", "1 by 2,c,"),
            ("always (a => next b)", "1,a,/2,c,/2,c,/3,c,/4,c,", "1 by 3,c,"),
            ("always (a => next b)", "1,a,/--/2,c,/--/3,c,", "1 by --"),
            ("always (a => next !b)", "1,a,/2,c,/2,b,/3,c,", "1 by 2,b,"),
            ("always (a => eventually[0,2] b)", "1,a,/3,c,/3,c,/4,c,/5,c,", "1 by 4,c,"),
            ("always (a => eventually[0,2) b)", "1,a,/2,c,/3,c,/4,c,", "1 by 3,c,"),
            ("always (a & !b => never[0,2] c)", "1,a,/2,b,/2,c,/3,b,", "1 by 2,c,"),
            ("always (a => !c until[0,5] b)", "1,a,/2,c,/3,a,/4,b,", "1 by 3,a,"),
            ("always (a => !c since b)", "0,b,/1,c,/2,a,/3,b,", "2 by 3,b,"),
            ("always (count(X where a(x: X)) != 1)", "1,a,1/1,a,2/2,a,1/3,a,1/3,a,2", "2 by 3,a,1"),
            ("never (a & exists X. b(x: X) & !c(x: X))", "1,a,/1,b,1/1,c,1/2,a,/2,b,1/3,c,2", "2 by 3,c,2"),
            ("never (b & latest(a().x) = 1)", "1,a,1/2,c,/3,c,/4,b,/5,c,/6,a,2/7,b,", "4 by 5,c,"),
            ("never (count(t: time where a @ t & t <= now) > 1)", "1,a,/2,a,/3,c,", "2 by 3,c,; 3 by end"),
            ("never (b & count(t: time where a @ t) = 1)", "1,a,/1,b,/2,c,/3,c,/4,a,", ""),
            ("never (b & count(t: time where a @ t & t >= now) = 0)", "1,b,/2,c,/3,c,/4,a,", ""),
            ("always (a => exists t: time. t > now & b @ t)", "1,a,/2,c,/3,c,/4,b,/5,a,", "5 by end"),
            ("never (a & last - now < 2)", "1,a,/2,c,/3,c,/4,a,", "4 by end"),
            ("always (b => k)  define k = a | previous k", "1,b,/2,c,/3,a,/4,b,/5,c,", "1 by 2,c,"),
            ("always (b => k)  define k = next a | previous k", "1,b,/2,c,/2,a,/3,c,/4,b,", ""),
            ("always (b => exists X. X > 1 & !a(x: X))  allow unrestricted", "0,b,/1,c,/1,c,5", ""),
        ],
    );
}

#[test]
fn records_that_are_points_of_their_own_need_no_later_time() {
    assert_streams("type\n", &[("always (a => once b)", "c/c/a/c/c/c/a/b/a", "2 by a; 6 by a")]);
    let each = |formula: &str| format!("{formula}  read (each_record: true)");
    assert_streams(
        "t,type,n\n",
        &[
            (&each("always (a => once b)"), "0,c,/1,c,/1,a,/1,b,/2,a,", "1 by 1,a,"),
            (&each("always (a => eventually[0,0] b)"), "1,a,/1,c,/1,b,/2,a,/2,c,/3,b,", "2 by 3,b,"),
            ("always (a => once b)  read (each_record: true, order: n)", "0,c,1/1,a,2/1,b,1/2,c,1", ""),
        ],
    );
    assert_streams(
        "",
        &[
            ("always (a => once b)", "@1 c();/@2 a();/@2 b();", "2 by @2 a();"),
            ("always (a => b)", "@1 c()/@2 a()/b()/@3 a()/@4 c()", "3 by @4 c()"),
        ],
    );
}

#[test]
fn what_is_forgotten_changes_no_result() {
    let lines = |line: &dyn Fn(u32) -> String| (0..40).map(line).collect::<Vec<String>>().join("\n") + "\n";
    let name = |time: u32| ["a", "c", "c", "b", "c", "a", "c"][time as usize % 7];
    let table = |more: &dyn Fn(u32) -> String| {
        "t,type,x,end\n".to_owned() + &lines(&|time| format!("{},{},{},{}", 2 * time, name(time), time % 3, more(time)))
    };
    let logs = [
        ("", table(&|_| String::new())),
        ("read (until: end)", table(&|time| (2 * time + [1, 2, 3, 17][time as usize % 4]).to_string())),
        ("read (hold: [x])", table(&|_| String::new())),
        ("read (split: x)", table(&|_| String::new())),
        ("read (time: position)", table(&|_| String::new())),
        ("read (skip_broken: true)", table(&|time| if time % 9 == 4 { "1,2".into() } else { String::new() })),
        ("", lines(&|time| format!("@{}\n  {}()\n  c()", time / 2 * 3, name(time)))),
        ("", lines(&|time| format!("{time}..{} {}", time + [1, 2, 9][time as usize % 3], name(time)))),
    ];
    for (read, log) in &logs {
        for formula in [
            "always (a => eventually[0,3] b)",
            "always (c => once[1,4] a)",
            "always (c => !b since a)",
            "always (c => previous (!a since[3,*] b))",
            "always (b => historically[0,5] !a)",
        ] {
            let properties = format!("{formula}  {read}");
            assert_eq!(monitor(&properties).kept(), []);
            let (_, report) = followed(&properties, log).unwrap_or_else(|error| panic!("{properties}\n{error}"));
            assert_eq!(promised(&report), promised(&whole(&properties, log)), "{properties}\n{log}");
        }
    }
}

#[test]
fn warnings_outlive_the_records_that_drew_them() {
    let rows: String = (3..30).map(|time| format!("{time},a,1\n")).collect();
    for (formula, log, code) in [
        ("never (a().x > 5)", format!("t,type,x\n1,a,1\n1,a,2\n{rows}30,a,3\n30,a,4\n"), "several_values"),
        ("never a(x > 5)", format!("t,type,x\n1,a,1\n1,a,NaN\n{rows}30,a,1\n30,a,NaN\n"), "column_kind"),
    ] {
        let (_, report) = followed(formula, &log).unwrap();
        let [warning] = &report.warnings[..] else { panic!("{formula}: {:?}", report.warnings) };
        assert_eq!([&warning.code, &warning.message], [code, &whole(formula, &log).warnings[0].message]);
    }
}

#[test]
fn later_records_may_not_contradict_what_a_violation_rested_on() {
    let later: String = (2..9).map(|step| format!("{{\"time\": {step}, \"step\": {step}}}\n")).collect();
    let retimed = format!("{{\"step\": 1, \"a\": true}}\n{later}");
    let renamed = "{\"t\": 1, \"action\": \"a\"}\n{\"t\": 1, \"type\": \"b\"}\n{\"t\": 1, \"type\": \"b\"}\n";
    let fractions = "t,type,x\n1,a,1.10\n2,b,007\n";
    let marks = "t,type,x\n1,b,1\n1,a,NA\n2,b,word\n";
    for (formula, log, message) in [
        ("never a", &*retimed, "take their time from `step`"),
        ("never a", renamed, "take their type from `action`"),
        ("never a(x: _)", fractions, "a later cell of `x` is a code"),
        ("never (a | b(x: 1))", marks, "a mark such as `NA` in it was misread"),
        ("a ->> b", "t,type\n1,a\n3,c\n3.5,c\n", "a later time makes the step 0.1"),
        ("never a  read (order: n)", "{\"t\": 1, \"type\": \"a\"}\n", "no record has the field `n`"),
        ("never a", "t,type\n1,a\n--\n1,b\n", "comes after the end of its step"),
    ] {
        let error = followed(formula, log).map(|(told, _)| told).expect_err(message).to_string();
        assert!(error.contains(message), "{error}");
    }
    // Before that, the log is read anew; and what a statement says is never in doubt.
    assert_streams(
        "t,type,x\n",
        &[
            ("never b(x: '007')", "1,a,1.10/1,b,007", "1 by 1,b,007"),
            ("never a(x: _)  read (text: x)", "1,a,1.10/2,b,007", "1 by 1,a,1.10"),
            ("never a(x: _)", "1,a,007/2,b,1.10/3,b,008", "1 by 1,a,007"),
            ("never a(x: _)", "1,a,1.10/2,b,1.5", "1 by 1,a,1.10"),
            ("never a(x: _)", "1,a,1/2,b,007", "1 by 1,a,1"),
            ("a ->> b", "1,a,/1.5,c,/3,c,", "1 by 1.5,c,"),
            ("never a", "1,a,/1.5,c,/2,a,", "1 by 1,a,; 2 by 2,a,"),
            ("forall X. never (a(x: X) & once b(x: X))", "1,b,007/2,c,1/3,c,1/4,c,1/5,a,7.0/6,a,007", "6 by 6,a,007"),
        ],
    );
}

#[test]
fn a_monitor_says_why_it_keeps_every_record() {
    for (properties, reason) in [
        ("always (a => eventually[0,9] b)", ""),
        ("always (a => latest(b().x) > 0)", ""),
        ("always (count(X where a(x: X)) < 2)", ""),
        ("always (a => eventually b)", "looks ahead without a bound"),
        ("always (a => b @ first)", "relates points that no window ties together"),
        ("always (a => now - first > 2)", "relates points that no window ties together"),
        ("always (a => 2 < last - now)", "relates points that no window ties together"),
        ("forall X: S. always (a(x: X) => b)  sort S = X where c(x: X)", "a sort that the trace defines"),
        ("always (count(t: time where a @ t & t <= now) < 2)", "an aggregate over a time variable"),
        ("always (count(t: time where a @ t) < 2)", "an aggregate over a time variable"),
        ("always (duration(a) < 2)", "has a duration"),
        ("always k  define k = a | previous k", "a recursive definition"),
        ("forall X. always (a => b(x: X))", "every value of the trace"),
        ("forall X. always (a(x: X) => once exists Y. b(x: Y) & Y > X)", "values which are not known yet"),
        ("rate(never a) > 0", "about all the traces together"),
        ("never a  read (timeless: true)", "a timeless record"),
    ] {
        let kept: String = monitor(properties).kept().iter().map(|note| note.message.as_str()).collect();
        assert!(kept.contains(reason) && kept.is_empty() == reason.is_empty(), "{properties}: {kept}");
    }
}

#[test]
fn just_the_properties_that_treat_each_key_by_itself_are_screened() {
    let is_screened = |formula: &str| {
        let properties = format!("forall X. {formula}");
        let push = || {
            let mut monitor = monitor(&properties);
            for step in 0..36 {
                let event = json!({"time": step / 2, "type": (["b", "a"][step % 2]), "x": step / 2, "y": 1});
                monitor.push(&event).unwrap();
            }
        };
        Switches::TINY.run(push).1.of(Optimisation::ScreenByKeys) > 0
    };
    let keyed = [
        "always (a(x: X) => once[0,3] b(x: X))",
        "always (a(x: X) => eventually[0,3] b(x: X))",
        "always (a(x: X) => never[0,3] c(x: X))",
        "always (a(x: X) | c(x: X) => exists Y. once[0,3] b(x: X, y: Y) & Y > 0)",
        "always (a(x: X) => count(Y where once[0,3] b(x: X, y: Y)) = 1)",
    ];
    let others = [
        "always (a(x: X) => once[0,3] b(y: 1))",
        "always (a(x: X) => once b(x: X))",
        "always (a(x: X) => !previous b(x: X))",
        "always (a(x: X) => once[0,3] !c(x: X))",
        "always (a(x: X) => once[0,3] (b(x: X) & once[0,3] b(x: X)))",
        "always (a(x: X) => !c(x: X) since[0,3] b(x: X))",
        "always (a(x: X) => !(latest(c(x: X).y) = 1))",
        "always (once[0,3] a(x: X) => once[0,9] b(x: X))",
        "a(x: X) ->>[0,3] !c(x: X)",
    ];
    assert_eq!(keyed.into_iter().filter(|formula| !is_screened(formula)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(others.into_iter().filter(|formula| is_screened(formula)).collect::<Vec<_>>(), [""; 0]);
}
