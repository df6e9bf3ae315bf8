//! `compare`.

use crate::support::{Folder, Run, run_in_repository};
use serde_json::json;
use tracecheck::{Checker, Comparison, Report, Simulator, Spec};

/// A log of 200 runs, in which each atom is true in so many.
fn log(counts: &[(&str, usize)]) -> String {
    let row = |run: usize| {
        format!("{run},0{}\n", counts.iter().map(|(_, count)| format!(",{}", run < *count)).collect::<String>())
    };
    format!(
        "run,time{}\n{}",
        counts.iter().map(|(name, _)| format!(",{name}")).collect::<String>(),
        (0..200).map(row).collect::<String>()
    )
}

fn compare(old: (&[(&str, usize)], &str), new: (&[(&str, usize)], &str), options: &str) -> Run {
    let folder = Folder::with(&[]);
    for (name, (counts, properties)) in [("old", old), ("new", new)] {
        folder.write("log.csv", &log(counts));
        folder.write("props.ttl", properties);
        folder.run(&format!("verify log.csv props.ttl --split run --brief --report json={name}.json"));
    }
    folder.run(&format!("compare old.json new.json {options}"))
}

#[test]
fn each_kind_of_change_has_its_name_and_only_two_fail() {
    for (before, now, change, status) in [
        (0, 1, "broken", 1),
        (20, 60, "worse", 1),
        (20, 28, "same", 0),
        (0, 0, "same", 0),
        (60, 20, "better", 0),
        (1, 0, "mended", 0),
    ] {
        let run =
            compare((&[("a", before)], "property A: never a"), (&[("a", now)], "property A: never a"), "--format json");
        assert_eq!(run.exits(status).column("changes", "change"), json!([change]));
        assert_eq!(
            [&run.json()["changes"][0]["old"]["count"], &run.json()["changes"][0]["new"]["count"]],
            [200 - before, 200 - now]
        );
    }
    let counts = [("a", 5)];
    let run = compare(
        (&counts, "property A: never a\nproperty B: a"),
        (&counts, "property A: never a\nproperty C: a"),
        "--format json",
    );
    assert_eq!(run.exits(0).column("changes", "change"), json!(["same", "added", "removed"]));
}

#[test]
fn a_rate_is_worse_when_it_moves_towards_its_bound_or_anywhere_between_two() {
    for (bound, now, change) in [
        ("rate(a) >= 10%", 60, "worse"),
        ("rate(a) >= 10%", 140, "better"),
        ("1 - rate(a) > 10%", 60, "better"),
        ("10% <= rate(a) <= 90%", 140, "worse"),
        ("10% <= rate(a) <= 90%", 105, "same"),
    ] {
        let property = format!("property Ending: {bound}");
        let run = compare((&[("a", 100)], &property), (&[("a", now)], &property), "--format json");
        assert_eq!(run.column("changes", "change"), json!([change]), "{bound}");
    }
}

#[test]
fn each_use_of_a_definition_and_each_member_of_a_sort_is_a_rate_of_its_own() {
    let (old, new) = ([("good", 100), ("bad", 20)], [("good", 40), ("bad", 20)]);
    let ending = "define ending(E) = E = good & good | E = bad & bad\n";
    for property in [
        "define share(E) = rate(ending(E))\nproperty P: share(bad) >= 5% & share(good) >= 5%",
        "property P: forall E: {bad, good}. rate(ending(E)) >= 5%",
    ] {
        let property = format!("{ending}{property}");
        compare((&old, &property), (&old, &property), "").exits(0);
        let moved = compare((&old, &property), (&new, &property), "--format csv");
        moved.exits(1).prints("rate(ending(E)) with E = good,100,200,40,200,");
    }
    let unlisted = format!("{ending}property P: forall E. (E = good) => rate(ending(E)) >= 5%");
    compare((&old, &unlisted), (&new, &unlisted), "").prints("only the verdicts were compared");
}

#[test]
fn a_first_failure_within_noise_says_so_and_can_be_let_pass() {
    let run = |now: usize, options: &str| {
        compare((&[("a", 0)], "property A: never a"), (&[("a", now)], "property A: never a"), options)
    };
    run(2, "--format markdown").exits(1).prints("| broken | A |").prints("chance alone");
    run(2, "--beyond-noise").exits(0);
    run(12, "--beyond-noise").exits(1);
}

#[test]
fn a_released_report_is_read() {
    run_in_repository("compare tests/compat/report.json tests/compat/report.json").exits(0).prints(" same");
}

#[test]
fn what_was_not_checked_does_not_pass() {
    compare((&[("a", 0)], "property A: never a"), (&[("a", 9)], "property B: never a"), "")
        .exits(2)
        .complains("in both");
    let folder = Folder::with(&[("runs/a.trace", "0 a"), ("runs/b.trace", "0 a("), ("props.ttl", "property A: a")]);
    folder.run("verify runs/a.trace props.ttl --report json=old.json");
    folder.run("verify runs props.ttl --report json=new.json");
    folder.run("compare old.json new.json").exits(2).complains("had errors");
    folder.run("verify runs props.ttl --shard 1/2 --report json=new.json");
    folder.run("compare old.json new.json").exits(2).complains("only shard 1/2");
}

/// How many of 200 pairs of reports of one model raise an alarm: as it is, and beyond noise.
fn false_alarms(chances: &[f64]) -> [usize; 2] {
    let coin = |(n, chance): (usize, &f64)| {
        format!("rule R{n}: toss ->> chance({chance} => bad({n}), else => good)\nproperty P{n}: never bad({n})\n")
    };
    let spec = Spec::parse(&format!(
        "clock 0..2\ngiven toss at 0\n{}",
        chances.iter().enumerate().map(coin).collect::<String>()
    ))
    .unwrap();
    let (checker, simulator) = (Checker::new(&spec).brief(true).examples(0), Simulator::new(&spec).unwrap());
    let reports: Vec<Report> =
        (0..=200).map(|build| checker.explore(&simulator, build * 60..(build + 1) * 60).unwrap()).collect();
    let comparisons = reports.windows(2).map(|pair| Comparison::new(&pair[0], &pair[1]).unwrap());
    comparisons.fold([0, 0], |[all, beyond], own| {
        [all + usize::from(!own.passed()), beyond + usize::from(!own.beyond_noise().passed())]
    })
}

#[test]
fn two_runs_of_one_model_raise_an_alarm_at_most_one_time_in_twenty() {
    let [common, _] = false_alarms(&[0.2, 0.3, 0.4, 0.5, 0.5, 0.6, 0.7, 0.9]);
    assert!(common <= 10, "{common} of 200");
    // A failure that comes about once in a report is often seen for the first time.
    let [rare, beyond_noise] = false_alarms(&[0.01, 0.5]);
    assert!(rare > 10 && beyond_noise <= 10, "{rare} and {beyond_noise} of 200");
}

#[test]
fn the_settings_of_a_sweep_share_their_seeds_and_so_are_no_further_evidence() {
    let model =
        "clock 0..3  const K = 1  given go at 0  rule Toss: go ->> chance(0.3 => bad)  property Fine: never bad";
    let folder = Folder::with(&[("coin.ttl", model)]);
    let explore = |options: &str| folder.run(&format!("explore coin.ttl --brief --format json {options}")).json();
    let swept = explore("--sweep K=1,2,3,4,5,6,7,8 --report json=old.json");
    assert_eq!(swept["properties"][1]["interval"], explore("")["properties"][1]["interval"]);
    // These seeds fail 32 times in 100, and the first ones 21 times.
    let other = explore("--sweep K=1,2,3,4,5,6,7,8 --seed 100 --report json=new.json");
    assert_eq!([&swept, &other].map(|report| &report["properties"][1]["fails"]), [168, 256]);
    folder.run("compare old.json new.json").exits(0);
}

#[test]
fn a_property_that_was_rewritten_is_remarked_on() {
    let counts: &[(&str, usize)] = &[("a", 0), ("b", 0)];
    let run = compare(
        (counts, "property P: never a  property Q: never b"),
        (counts, "property P: never  a  property Q: never (a & b)"),
        "--format json",
    );
    assert_eq!(run.exits(0).column("changes", "formula_changed"), json!([false, true]));
}
