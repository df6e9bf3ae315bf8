//! `show` and `check`.

use crate::support::Folder;

fn show(options: &str) -> crate::support::Run {
    let trace = "clock 0..6\n1..3 likes(ann, bob)\n2 likes(cy, bob)\n4 pays(who: ann, coins: 4)\n0..2 !open";
    Folder::story(trace, "").run(&format!("show story.trace {options}"))
}

#[test]
fn show_lists_the_contents_and_draws_them() {
    show("")
        .exits(0)
        .prints("story.trace  6 points, 4 facts\nfrom 0 to 5, step 1")
        .prints("likes  (2 facts)\n    argument 1  ann, cy\n    argument 2  bob\n")
        .prints("pays  (1 record)\n    who    ann\n    coins  4\n")
        .prints("!open            ██····\nlikes(ann, bob)  ·██···\n");
}

#[test]
fn patterns_and_the_limit_choose_the_rows() {
    assert_eq!(show("likes(cy,_)").stdout, "story.trace\n                0\nlikes(cy, bob)  ··█···\n");
    assert_eq!(show("likes").stdout.matches("likes(").count(), 2);
    show("hates").prints("No fact matches.");
    show("likes --limit 1").prints("1 fact left out");
    show("likes --limit 0").prints("2 facts left out");
    show("likes(").exits(2).complains("never closed");
}

#[test]
fn a_long_log_is_summed_up() {
    let rows: String = (0..600).map(|step| format!("{step},{},{}\n", step * 2, step < 15)).collect();
    Folder::with(&[("log.csv", &format!("step,gold,poor\n{rows}"))])
        .run("show log.csv")
        .prints("time from `step`")
        .prints("gold  0 to 1198")
        .prints("poor  █▒·")
        .prints("Each cell is 10 points");
}

#[test]
fn check_needs_no_trace() {
    let folder = Folder::with(&[
        ("good.ttl", "property P: never brawl"),
        ("slip.ttl", "property P: always asks => busy"),
        ("bad.ttl", "property P: never served(G)"),
    ]);
    folder.run("check good.ttl --deny warnings").exits(0).prints("good.ttl: 1 property, 0 warnings, no error");
    folder.run("check slip.ttl").exits(0).prints("1 warning").complains("slip.ttl:1:28");
    folder.run("check slip.ttl --deny warnings").exits(1);
    folder.run("check bad.ttl good.ttl").exits(2).complains("bad.ttl:1:26").prints("good.ttl");
}
