//! The reports of shards merge into the report of one machine.

use crate::support::{Folder, Run};

const MODEL: &str = "const Odds = 0.6
clock 0..8
given asks(ann) at 1
rule Answer: forall X. asks(X) ->> chance(Odds => answers(X), else => sulks(X))
rule Rare: forall X. sulks(X) ->> chance(0.05 => leaves(X))";
const PARTS: &str = "property Answered: forall X. asks(X) ->>[0,3] answers(X)\nproperty Stays: never leaves(_)";
const PROPERTIES: &str = r#"import "parts.ttl"
property Calm: never sulks(_)
property Slip: never slks(_)
property Idle: always (asks(bob) => answers(bob))
property Mostly: rate(Answered) >= 0.9
property Rarely: rate(eventually leaves(_)) < 0.5
property Often: rate(Answered) >= 0.9
interlevel Calm <= Answered & Stays
interlevel Mostly <= Calm"#;

fn story() -> Folder {
    Folder::with(&[("model.ttl", MODEL), ("story/props.ttl", PROPERTIES), ("story/parts.ttl", PARTS)])
}

fn shard(folder: &Folder, command: &str, index: usize, count: usize) -> Run {
    folder.run(&format!("{command} --shard {index}/{count} --report json=shards/{index}.json"))
}

fn assert_merges(folder: &Folder, command: &str, count: usize) {
    (1..=count).for_each(|index| _ = shard(folder, command, index, count).prints(&format!("Shard {index}/{count}")));
    for format in ["json", "text", "html", "junit", "sarif", "markdown", "github"] {
        let whole = folder.run(&format!("{command} --format {format}"));
        assert!(whole.status > 0 && !whole.stdout.is_empty());
        assert_eq!(folder.run(&format!("merge shards --format {format}")), whole, "{format} of {count}");
    }
}

#[test]
fn seeds_merge_in_every_format() {
    for count in [1, 3, 7] {
        assert_merges(&story(), "explore model.ttl story/props.ttl --runs 150 --seed 9 --set Odds=0.7", count);
    }
}

#[test]
fn files_merge_with_their_errors_and_with_empty_shards() {
    for (runs, count) in [(70, 4), (2, 5)] {
        let folder = story();
        folder.run(&format!("simulate model.ttl --runs {runs} -o runs")).exits(0);
        assert_merges(&folder, "verify runs story/props.ttl --deny vacuous", count);
        assert_merges(&folder, "verify runs absent.csv story/props.ttl", count);
    }
}

#[test]
fn the_merge_needs_no_other_file_and_decides_rates_and_denials() {
    let (folder, command) = (story(), "explore model.ttl story/props.ttl --runs 40 --deny warnings --property");
    for (property, status, complaint) in
        [("Rarely", 0, ""), ("Often", 1, ""), ("Slip", 1, "warnings, and they are denied")]
    {
        let part = |index| {
            folder.run(&format!("{command} {property} --shard {index}/2 --format json")).exits(0).stdout.clone()
        };
        Folder::with(&[("a.json", &part(1)), ("b.json", &part(2))])
            .run("merge b.json a.json")
            .exits(status)
            .complains(complaint);
    }
}

#[test]
fn shards_that_do_not_make_one_whole_are_refused() {
    let command = "explore model.ttl story/props.ttl --runs 9";
    let others = [
        (format!("{command} --shard 1/2"), "shard 1/2 is there twice"),
        (format!("{command} --shard 1/2"), "shard 2/2 is missing"),
        (format!("{command} --shard 2/3"), "is one of 3"),
        (format!("{command} --shard 2/2 --seed 1"), "another model or other seeds"),
        (format!("{command} --shard 2/2 --set Odds=0.1"), "another model or other seeds"),
        (format!("{command} --shard 2/2 --without Rare"), "another model or other seeds"),
        (format!("{command} --shard 2/2 --complete"), "other options"),
        ("explore model.ttl story/parts.ttl --runs 9 --shard 2/2".into(), "other properties"),
        (command.into(), "not that of a shard"),
    ];
    let folder = story();
    shard(&folder, command, 1, 2);
    for (other, complaint) in others {
        folder.run(&format!("{other} --report json=other.json"));
        assert!(folder.run("merge shards/1.json other.json").exits(2).complains(complaint).stdout.is_empty());
    }
    folder.run("merge model.ttl").exits(2).complains("model.ttl:1: this is not a JSON report");
    folder.run("merge shards --report json=shards/1.json").exits(2).complains("will not be written over");
    folder.run(&format!("{command} --shard 0/2")).exits(2).complains("shards count from 1");
}

#[test]
fn shards_of_other_files_and_damaged_shards_are_refused() {
    let folder =
        Folder::with(&[("a.trace", "0 p"), ("b.trace", "0 p"), ("c.trace", "0 p"), ("p.ttl", "property P: p")]);
    let first = folder.run("verify a.trace b.trace p.ttl --shard 1/2 --format json").stdout;
    let second = |files: &str| folder.run(&format!("verify {files} p.ttl --shard 2/2 --format json")).stdout;
    let merge = |second: &str| Folder::with(&[("1.json", &first), ("2.json", second)]).run("merge .");
    let good = second("a.trace b.trace");
    merge(&good).exits(0).prints("2 traces");
    merge(&second("a.trace c.trace")).exits(2).complains("other traces");
    merge(&good[..good.len() / 2]).exits(2).complains("was the file cut off?");
    merge(&good.replace("\"holds\": 1", "\"holds\": 18446744073709551615")).exits(2).complains("damaged");
}

#[test]
fn a_property_that_compares_traces_is_refused_by_name() {
    let properties = "property Own: p\nproperty Alike: forall a: trace, b: trace. state(a, 0) |= p => state(b, 0) |= p";
    let folder = Folder::story("0 p", properties);
    folder
        .run("verify story.trace props.ttl --shard 1/2")
        .exits(2)
        .complains("`Alike` compares traces with one another");
    folder.run("verify story.trace props.ttl --shard 1/2 --property Own").exits(0);
}

#[test]
fn files_of_one_name_in_another_order_are_other_inputs_but_another_root_is_not() {
    let files =
        [("r/a/log.trace", "0 ok"), ("r/b/log.trace", "0 bad"), ("s/a/log.trace", "0 ok"), ("s/b/log.trace", "0 bad")];
    let folder = Folder::with(&[&files[..], &[("p.ttl", "property P: never bad")]].concat());
    shard(&folder, "verify r/a r/b p.ttl", 1, 2);
    shard(&folder, "verify r/b r/a p.ttl", 2, 2);
    folder.run("merge shards").exits(2).complains("other traces");
    shard(&folder, "verify s p.ttl", 2, 2);
    folder.run("merge shards").exits(1);
}
