//! `Suite` is a whole test program, so this target starts itself again as one, and reads what that prints.

use libtest_mimic::{Arguments, Trial};
use std::process::{Command, ExitCode};
use std::{env, fs};
use tracecheck::Suite;

/// Names the suite that the process is to be.
const ROLE: &str = "TRACECHECK_TEST_SUITE";

const FILES: [(&str, &str); 7] = [
    ("props.ttl", "property Answered: forall X. asks(X) ->>[0,4] answers(X)\nproperty Calm: never brawl"),
    ("slip.ttl", "property Slip: never aks(_)"),
    ("model.ttl", "clock 0..12  given asks(ann) at 1  rule Reply: forall X. asks(X) ->>[0,0,1,1] answers(X)"),
    ("mute.ttl", "clock 0..12  given asks(ann) at 1"),
    ("runs/good.trace", "clock 0..12\n1 asks(ann)\n2 answers(ann)"),
    ("runs/late.trace", "clock 0..12\n1 asks(ann)\n9 answers(ann)"),
    ("short.trace", "1 asks(ann)"),
];

/// A test's name, the suite's two files, its arguments, whether it passes, and parts of what it prints.
type Case = (&'static str, &'static str, &'static [&'static str], bool, &'static [&'static str]);

const CASES: [Case; 9] = [
    (
        "each_property_is_a_case",
        "props.ttl model.ttl",
        &[],
        true,
        &["test Answered ... ok", "test Calm ... ok", "3 passed"],
    ),
    (
        "a_failing_property_is_a_failing_case_with_its_explanation",
        "props.ttl runs",
        &[],
        false,
        &["test Answered ... FAILED", "test Calm ... ok", "at 1, with X = ann", "3 steps too late", "late.trace:3"],
    ),
    (
        "failing_seeds_are_named",
        "props.ttl mute.ttl",
        &[],
        false,
        &["test Answered ... FAILED", "fails on seed 0, seed 1"],
    ),
    ("a_filter_chooses_cases", "props.ttl runs", &["Calm"], true, &["1 passed", "2 filtered out"]),
    ("cases_are_listed_without_reading_traces", "props.ttl missing", &["--list"], true, &["Answered: test"]),
    ("an_open_property_does_not_pass", "props.ttl short.trace", &[], false, &["test Answered ... FAILED", "1 pending"]),
    (
        "a_slip_fails_a_case_of_its_own",
        "slip.ttl runs",
        &[],
        false,
        &["test no_warnings ... FAILED", "did you mean `asks`?"],
    ),
    ("missing_traces_fail_every_case", "props.ttl missing", &[], false, &["3 failed", "missing"]),
    ("missing_properties_fail", "missing.ttl runs", &[], false, &["test load ... FAILED", "missing.ttl"]),
];

fn suite(role: &str) -> Suite {
    match role.split_once(' ').unwrap() {
        (properties, model) if model.ends_with(".ttl") => Suite::of_seeds(properties, model, 0..5),
        (properties, traces) => Suite::of_traces(properties, traces),
    }
}

fn assert_case((_, role, arguments, passes, parts): Case) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("runs")).unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.env(ROLE, role).arg("--color=never").args(arguments).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    // The names of cases are padded to one width.
    let words = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(output.status.success(), passes, "{printed}");
    parts.iter().for_each(|part| assert!(words.contains(part), "no {part:?} in:\n{printed}"));
}

fn main() -> ExitCode {
    if let Ok(role) = env::var(ROLE) {
        return suite(&role).run();
    }
    let trial = |case: Case| {
        Trial::test(case.0, move || {
            assert_case(case);
            Ok(())
        })
    };
    libtest_mimic::run(&Arguments::from_args(), CASES.map(trial).into()).exit_code()
}
