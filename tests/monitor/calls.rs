//! What each call of a monitor gives, and what a violation carries.

use crate::{followed, monitor, promised, spec, whole};
use tracecheck::{Baseline, Checker, Monitor, Reader, Report, Switches, Verdict, Violation};

const ANSWERED: &str = "forall X. always (a(x: X) => eventually[0,2] b(x: X))";

/// Each as its property, its time, its values and its causes.
fn told(violations: &[Violation]) -> Vec<String> {
    let told = |one: &Violation| {
        let values = one.time.iter().chain(one.bindings.get("X")).map(|shown| shown.as_str());
        let causes = one.causes.iter().map(String::as_str);
        [one.property.as_str()].into_iter().chain(values).chain(causes).collect::<Vec<&str>>().join(" ")
    };
    violations.iter().map(told).collect()
}

fn fed(monitor: &mut Monitor, text: &str) -> Vec<String> {
    told(&monitor.feed(text.as_bytes()).unwrap())
}

/// Gives all violations, those of the end too.
fn in_pieces(mut monitor: Monitor, log: &str, size: usize) -> (Vec<Violation>, Report) {
    let mut found: Vec<Violation> =
        log.as_bytes().chunks(size).flat_map(|piece| monitor.feed(piece).unwrap()).collect();
    let (last, report) = monitor.finish().unwrap();
    found.extend(last);
    (found, report)
}

fn table(rows: impl Iterator<Item = String>) -> String {
    rows.fold("t,type,x\n".into(), |all, row| all + &row + "\n")
}

#[test]
fn pending_instances_are_those_neither_met_nor_reported() {
    let mut monitor = monitor(ANSWERED);
    assert_eq!(monitor.pending().unwrap(), []);
    assert_eq!(fed(&mut monitor, "t,type,x\n1,a,ann\n2,a,bob\n2,a,cy\n3,b,cy\n"), [""; 0]);
    assert_eq!(told(&monitor.pending().unwrap()), ["P 1 ann", "P 2 bob"]);
    assert_eq!(fed(&mut monitor, "4,c,\n"), ["P 1 ann"]);
    assert_eq!(told(&monitor.pending().unwrap()), ["P 2 bob"]);
    let (last, report) = monitor.stop().unwrap();
    assert_eq!((last.len(), report.results[0].violations, report.results[0].pending), (0, 1, 1));
}

#[test]
fn a_group_is_reported_once_for_each_member_that_fails() {
    let mut monitor = monitor("never a  property Q: never b  property R: never c  group G = P & Q & R");
    assert_eq!(fed(&mut monitor, "t,type\n1,d\n"), [""; 0]);
    assert_eq!(fed(&mut monitor, "2,a\n"), ["P 2", "G P"]);
    assert_eq!(fed(&mut monitor, "3,a\n"), ["P 3"]);
    assert_eq!(fed(&mut monitor, "4,b\n"), ["Q 4", "G P Q"]);
}

#[test]
fn a_property_of_all_runs_is_violated_only_when_the_log_ends() {
    let started = || {
        let mut monitor = monitor("rate(never a) > 0.5  read (split: x)");
        assert_eq!(fed(&mut monitor, "t,type,x\n1,a,1\n1,b,2\n"), [""; 0]);
        monitor
    };
    let (last, _) = started().finish().unwrap();
    assert_eq!((told(&last), &last[0].trace), (vec!["P".to_owned()], &None));
    assert_eq!(started().stop().unwrap().0, []);
}

#[test]
fn known_failures_are_passed_over_and_counted() {
    let spec = spec("forall X. never a(x: X)");
    let earlier = Reader::new().parse("log", "t,type,x\n1,a,ann\n").unwrap();
    let baseline = Checker::new(&spec).baseline(Baseline::default()).check(earlier).unwrap().to_baseline().unwrap();
    let checker = Checker::new(&spec).baseline(baseline).examples(1);
    let log = table((0..12).map(|time| format!("{time},a,{}", if time == 7 { "bob" } else { "ann" })));
    let (found, report) = Switches::TINY.run(|| in_pieces(checker.monitor("log", &Reader::new()).unwrap(), &log, 9)).0;
    assert_eq!(told(&found), ["P 7 bob"]);
    let result = &report.results[0];
    assert_eq!((result.violations, result.known, report.passed()), (12, 11, false));
    let [example] = &result.counterexamples[..] else { panic!("{result:?}") };
    assert_eq!((example.bindings["X"].as_str(), example.explanation.is_some()), ("bob", true));
    assert_eq!(promised(&report), promised(&checker.check(Reader::new().parse("log", log).unwrap()).unwrap()));
}

#[test]
fn in_a_flood_the_first_violations_are_explained_and_then_a_few_of_each_small_piece() {
    let explained = |monitor: &mut Monitor, text: &str| {
        monitor.feed(text.as_bytes()).unwrap().iter().filter(|one| one.explanation.is_some()).count()
    };
    let rows = |times: std::ops::Range<u32>| times.map(|time| format!("{time},a,v{time}\n")).collect::<String>();
    let mut monitor =
        Checker::new(&spec("forall X. never a(x: X)")).examples(3).monitor("log", &Reader::new()).unwrap();
    assert_eq!(explained(&mut monitor, &format!("t,type,x\n{}", rows(0..50))), 20);
    assert_eq!(explained(&mut monitor, &rows(50..100)), 3);
    assert_eq!(explained(&mut monitor, &rows(100..3000)), 0);
}

#[test]
fn a_fact_that_lasts_is_reported_point_by_point_unless_it_is_very_long() {
    let found = |log: &str| in_pieces(monitor("never a"), log, log.len()).0;
    assert_eq!(told(&found("0 b\n1..4 a\n9 b\n")), ["P 1", "P 2", "P 3"]);
    assert_eq!(found("0 b\n1..1001 a\n2000 b\n").len(), 1000);
    let long = found("0 b\n1..1002 a\n2000 b\n");
    assert_eq!((long.len(), long[0].episode.as_ref().map(|episode| episode.violations)), (1, Some(1001)));
}

#[test]
fn where_the_text_is_cut_changes_nothing() {
    // Every hundredth request goes unanswered, and a cell with a line break may be cut in two.
    let row = |time: u32| match time % 2 {
        0 => format!("{time},a,v{time}"),
        _ if time % 200 == 1 => format!("{time},c,\"two\nlines\""),
        _ => format!("{time},b,v{}", time - 1),
    };
    let log = table((0..3000).map(row));
    let expected: Vec<String> = (0..3000).step_by(200).map(|time| format!("P {time} v{time}")).collect();
    let line_break = log.match_indices("two\n").nth(4).unwrap().0 + 1;
    for read in ["", "read (skip_broken: true)"] {
        let properties = format!("{ANSWERED}  {read}");
        for size in [1000, 8192, line_break, log.len()] {
            let (found, report) = Switches::TINY.run(|| in_pieces(monitor(&properties), &log, size)).0;
            assert_eq!(told(&found), expected, "{size} {read}");
            assert_eq!(promised(&report), promised(&whole(&properties, &log)), "{size} {read}");
        }
    }
}

#[test]
fn a_large_piece_is_still_split_into_its_runs() {
    let log = table((0..3000).map(|row| format!("{},{},{}", row / 2, if row == 2001 { "a" } else { "b" }, row % 2)));
    let (found, report) = Switches::TINY.run(|| in_pieces(monitor("never a  read (split: x)"), &log, 9000)).0;
    let checked = whole("never a  read (split: x)", &log);
    assert_eq!((told(&found), &found[0].trace), (vec!["P 1000".to_owned()], &checked.results[1].trace));
    assert_eq!(promised(&report), promised(&checked));
}

#[test]
fn a_monitor_that_keeps_much_puts_its_work_off_until_the_log_has_grown_or_it_is_asked() {
    let mut monitor = monitor("never (a & b @ first)");
    let rows = |times: std::ops::Range<u32>| times.map(|time| format!("{time},b,{time:0>200}x\n")).collect::<String>();
    assert_eq!(fed(&mut monitor, &format!("t,type,x\n{}100,a,\n101,c,\n", rows(0..100))), ["P 100"]);
    assert_eq!(fed(&mut monitor, "102,a,\n103,c,\n"), ["P 102"]);
    assert_eq!(fed(&mut monitor, &rows(104..2000)), [""; 0]);
    assert_eq!(fed(&mut monitor, "2000,a,\n2001,c,\n"), [""; 0]);
    assert_eq!(told(&monitor.catch_up().unwrap()), ["P 2000"]);
    assert_eq!(fed(&mut monitor, &format!("2002,a,\n{}", rows(2003..2050))), [""; 0]);
    assert_eq!(fed(&mut monitor, &rows(2050..2200)), ["P 2002"]);
}

#[test]
fn a_record_within_the_lateness_can_still_answer() {
    let spec = spec(ANSWERED);
    let mut monitor = Checker::new(&spec).lateness(3.0).monitor("log", &Reader::new()).unwrap();
    for line in ["t,type,x", "1,a,ann", "1,a,bob", "5,c,", "2,b,ann", "6,c,"] {
        assert_eq!(fed(&mut monitor, &format!("{line}\n")), [""; 0], "{line}");
    }
    assert_eq!(fed(&mut monitor, "9,c,\n"), ["P 1 bob"]);
    let error = monitor.feed(b"5,a,cy\n").unwrap_err();
    assert_eq!(monitor.end_step().unwrap_err().to_string(), error.to_string());
}

#[test]
fn a_last_line_without_its_end_counts_only_if_the_story_has_ended() {
    let started = || {
        let mut monitor = monitor("never a");
        assert_eq!(fed(&mut monitor, "t,type\n1,b\n2,a"), [""; 0]);
        monitor
    };
    assert_eq!(started().finish().unwrap().1.results[0].verdict, Verdict::Fails);
    assert_eq!(started().stop().unwrap().1.traces[0].facts, 1);
}

#[test]
fn a_short_log_gets_the_very_report_of_a_check_and_a_long_one_its_results() {
    let json = |report: &Report| serde_json::to_value(report).unwrap();
    for read in ["", "read (split: x)"] {
        let properties = format!("always (a(x: _) => eventually[0,2] b(x: _))  {read}");
        let row = |row: u32| format!("{},{},{:0>100}x", row / 2, if row == 9 { "a" } else { "c" }, row % 2);
        let short = table((0..40).map(row)) + "20,b,other\n";
        assert_eq!(json(&in_pieces(monitor(&properties), &short, 500).1), json(&whole(&properties, &short)), "{read}");
        let long = table((0..30_000).map(row));
        let watched = in_pieces(monitor(&properties), &long, 50_000).1;
        assert_eq!(promised(&watched), promised(&whole(&properties, &long)), "{read}");
    }
}

#[test]
fn a_line_that_never_ends_is_refused() {
    let mut monitor = monitor("never a");
    assert_eq!(fed(&mut monitor, "t,type\n1,b\n"), [""; 0]);
    let error = monitor.feed(&vec![b'b'; (128 << 20) + 1]).unwrap_err().to_string();
    assert!(error.contains("log:3") && error.contains("longer than 128 MB"), "{error}");
}

#[test]
fn a_broken_line_among_split_runs_is_an_error_or_is_counted() {
    let log = "t,type,x\n1,b,1\n1,b,2\n\n2,b,1,more\n3,a,1\n3,b,2\n";
    let error = followed("never a  read (split: x)", log).unwrap_err().to_string();
    assert!(error.contains("log:5"), "{error}");
    let skipping = "never a  read (split: x, skip_broken: true)";
    let (told, report) = followed(skipping, log).unwrap();
    assert_eq!((told.as_str(), report.traces[0].skipped_lines), ("3 by 3,a,1", 1));
    assert_eq!(promised(&report), promised(&whole(skipping, log)));
}

#[test]
fn a_log_without_records_is_an_error_and_no_pass() {
    for log in ["", "t,type\n", "t,type\n\n\n"] {
        assert!(followed("never a", log).unwrap_err().to_string().contains("no "), "{log:?}");
        let mut monitor = monitor("never a");
        assert_eq!(fed(&mut monitor, log), [""; 0]);
        assert!(monitor.finish().is_err(), "{log:?}");
    }
}
