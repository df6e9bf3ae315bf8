//! Range searches, batches and the other shortcuts for ordinary questions change no result, on clean logs and on logs with
//! values of every kind where numbers are expected.

#[path = "../benches/growth/questions.rs"]
mod questions;
#[path = "../benches/growth/town.rs"]
mod town;

use questions::questions;
use town::{DEFINITIONS, Log};
use tracecheck::{Checker, Optimisation, Spec, Switches, Trace};

/// Long and tiny numbers, those that round, and no numbers at all.
const ODD_VALUES: &[&str] = &[
    "",
    "unknown",
    "inf",
    "-0.000000000000000000000007",
    "123456789012345678901234567890",
    "0.30000000000000004",
    "-3",
    "007",
];

/// With an odd value in some of the last three cells of its rows, and some rows twice.
fn spoilt(text: &str, seed: usize) -> String {
    let spoil = |(position, line): (usize, &str)| {
        let mut cells: Vec<&str> = line.split(',').collect();
        let cell = cells.len() - 1 - position % 3;
        if position % 7 == 6 {
            cells[cell] = ODD_VALUES[(position / 7 + seed) % ODD_VALUES.len()];
        }
        format!("{}\n", cells.join(",")).repeat(1 + usize::from(position % 11 == 10))
    };
    text.lines().enumerate().map(spoil).collect()
}

/// Each of `wanted` must be used under some setting.
fn assert_agree(log: Log, text: &str, statement: &str, wanted: &[Optimisation]) {
    let own = questions(7).into_iter().filter(|(own, _)| *own == log);
    let properties: String =
        own.zip(0..).map(|((_, formula), number)| format!("property P{number}: {formula}\n")).collect();
    let spec = Spec::parse(&format!("{statement}{DEFINITIONS}{properties}")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.csv");
    std::fs::write(&path, text).unwrap();
    let check = |threads: usize| {
        let checker = Checker::new(&spec).examples(2).threads(threads);
        let mut results = checker.check_inputs([&path], &tracecheck::Reader::new()).unwrap().results;
        // An explanation shows any one witness.
        results
            .iter_mut()
            .flat_map(|result| &mut result.counterexamples)
            .for_each(|example| example.explanation = None);
        results
    };
    let (plainest, _) = Switches::ALL_OFF.run(|| check(1));
    assert_eq!(plainest.len(), properties.lines().count());
    let settings = [
        (Switches::DEFAULT, 1),
        (Switches::TINY, 2),
        (Switches::TINY.without(Optimisation::Chunks), 1),
        (Switches::TINY.without(Optimisation::Chunks).without(Optimisation::Batches), 2),
    ];
    let mut missed = wanted.to_vec();
    for (switches, threads) in settings {
        let (results, counters) = switches.run(|| check(threads));
        assert_eq!(results.len(), plainest.len());
        for ((result, expected), property) in results.iter().zip(&plainest).zip(properties.lines()) {
            assert_eq!(result, expected, "{property} with {switches:?}");
        }
        missed.retain(|optimisation| counters.of(*optimisation) == 0);
    }
    assert!(missed.is_empty(), "nothing reached {missed:?}");
}

#[test]
fn questions_about_events() {
    use Optimisation::{Batches, Chains, RunningExtremes, SortedGroups, ValueTree, ValuesFromOccasions};
    let text = Log::Events.text(90, 4, 1);
    assert_agree(
        Log::Events,
        &text,
        "",
        &[Batches, Chains, RunningExtremes, SortedGroups, ValueTree, ValuesFromOccasions],
    );
    assert_agree(Log::Events, &spoilt(&Log::Events.text(70, 3, 2), 0), "", &[Batches]);
}

#[test]
fn questions_about_snapshots() {
    use Optimisation::{Batches, ColumnArithmetic, Portions, SortedPoints, TotalOfEachPoint};
    let text = Log::Snapshots.text(48, 8, 1);
    assert_agree(Log::Snapshots, &text, "", &[Batches, ColumnArithmetic, Portions, SortedPoints, TotalOfEachPoint]);
    for seed in [0, 4] {
        assert_agree(Log::Snapshots, &spoilt(&text, seed), "", &[Batches]);
    }
}

#[test]
fn questions_about_records_that_last() {
    assert_agree(Log::Crowd, &Log::Crowd.text(40, 0, 3), "read (step: 0.5, hold: id)", &[Optimisation::Limits]);
}

#[test]
fn a_range_too_large_for_the_budget_is_refused_before_it_is_walked() {
    let trace = Trace::parse("0 p(1)").unwrap();
    let check = |formula: &str| {
        let spec = Spec::parse(&format!("property P: {formula}")).unwrap();
        Switches::DEFAULT.run(|| Checker::new(&spec).check([&trace]).unwrap())
    };
    let (report, counters) = check("forall X: 1..1000000000000. X * X != 2");
    assert!(report.errors[0].message.contains("the values of `X`"), "{:?}", report.errors);
    assert!(counters.steps() < 100);
    assert_eq!(check("(exists X: 1..1000000000000. X * X > 50) & p(1)").0.results.len(), 1);
}
