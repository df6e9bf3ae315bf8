//! Bad input gets a located message and status 2.

use crate::support::{Folder, verify};

/// The place, the source line and its underline, as printed for the first `marked` in the one-line `source`.
fn excerpt(file: &str, source: &str, marked: &str) -> String {
    let before = source[..source.find(marked).unwrap()].chars().count();
    let underline = " ".repeat(before) + &"^".repeat(marked.chars().count());
    format!("{file}:1:{}\n  |\n1 | {source}\n  | {underline}\n", before + 1)
}

#[test]
fn a_fault_in_a_property_file_is_underlined_and_has_a_hint() {
    // Source, underlined part, words of the message, words of the hint.
    for (source, marked, message, hint) in [
        ("property P: never kills(X, _)", "X", "nothing binds `X`", "forall X."),
        ("property P: ¬ eventually kills(X1)", "X1", "nothing binds `X1`", "quote it"),
        ("property P: never (wealth > 100)", "wealth", "not a number", "`row(wealth > 100)`"),
        ("property P: a -> b", "->", "two things", "`->>`"),
        ("property P: always (a", "(", "never closed", "close it"),
        ("property P: once[5,2] a", "[5,2]", "ends before it starts", "smaller bound first"),
        ("property P: a ->>[1,2,3] b", "[1,2,3]", "a delay is", "Only f may be"),
        ("sort Girl = {a} property P: forall X: Gril. true", "Gril", "no sort `Gril`", "`Girl`"),
        ("property P: never a(x: 1, 2)", "2", "no field name", "name all arguments"),
        ("property P: forall m: trace. never a", "never a", "over all traces", "`F @ m`"),
        ("interlevel A <= B interlevel B <= A property A: true property B: true", "A", "cycle", "lower level"),
        ("import 'lost.ttl' property P: true", "'lost.ttl'", "cannot import", "relative"),
    ] {
        let run = verify("0 a", source, "");
        run.exits(2).complains(message).complains(&excerpt("props.ttl", source, marked));
        assert!(run.stderr.lines().any(|line| line.contains("hint:") && line.contains(hint)), "{}", run.stderr);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_fault_in_a_trace_is_underlined() {
    for (source, marked, message) in [
        ("5..2 a", "5..2", "does not end after it starts"),
        ("x", "x", "expected a time"),
        ("1 a b", "b", "one fact a line"),
        ("1 a(x: 1, 2)", "2", "name all arguments"),
        ("version 2", "2", "install a newer one"),
    ] {
        let run = verify(source, "property P: true", "");
        run.exits(2).complains(message).complains(&excerpt("story.trace", source, marked));
    }
}

#[test]
fn one_run_reports_every_broken_line() {
    let properties = "property A: never a(X)\nproperty B: true\nproperty C: always (a\nproperty D: a -> b";
    for (trace, properties, places) in [
        ("0 a", properties, ["props.ttl:1:21", "props.ttl:3:20", "props.ttl:4:15"]),
        ("1 a(\n2 a\n5..2 b\nx", "property P: true", ["story.trace:1:5", "story.trace:3:1", "story.trace:4:1"]),
    ] {
        let run = verify(trace, properties, "");
        let found: Vec<_> = run.exits(2).stderr.lines().filter_map(|line| line.strip_prefix(" --> ")).collect();
        assert_eq!(found, places);
    }
}

#[test]
fn empty_or_contradictory_input_is_refused() {
    for (trace, properties, message) in [
        ("# nothing", "property P: true", "no time point"),
        ("0 a", "const N = 1", "no property"),
        ("1..3 a\n2 !a", "property P: true", "story.trace:2: a is both true and false at 2"),
        ("clock 0..3\n5 a", "property P: true", "story.trace:2: this fact lies outside"),
        ("clock 0..10 step 2\n5 a", "property P: true", "story.trace:2: the time 5 is not on the clock"),
        ("0 a", "property P: true property P: false", "declared twice"),
        ("0 a", "define d = next d property P: d", "in terms of itself"),
    ] {
        verify(trace, properties, "").exits(2).complains(message);
    }
}

#[test]
fn bad_usage_is_refused() {
    let folder = Folder::story("0 a", "property Alive: true");
    for (arguments, message) in [
        ("", "Usage"),
        ("verify story.trace", "a trace and a file of properties are needed"),
        ("verify props.ttl story.trace", "the traces come first"),
        ("verify lost.trace props.ttl", "lost.trace"),
        ("verify story.trace props.ttl --property Alvie", "did you mean `Alive`?"),
        ("diagnose story.trace props.ttl --root Top", "no property `Top`"),
        ("verify story.trace props.ttl --format prose", "prose"),
    ] {
        folder.run(arguments).exits(2).complains(message);
    }
}
