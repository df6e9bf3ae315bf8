//! What a counterexample says: the part that broke, why, what came closest, and the facts that show it.

use crate::support::{Folder, verify};
use serde_json::Value;

const STORY: &str = "clock 0..20
1 asks(ann)
9 answers(ann)
2 asks(bob)
3 answers(cy)
0..6 rich(bob)
4..8 kind(ann)
4..8 kind(bob)
5 pays(who: ann, coins: 4)
10 spark
11..13 fire
0..3 !open(door)
";

/// A formula, the part that broke, the reasons, and the nearest miss.
type Case = (&'static str, &'static str, &'static str, Option<&'static str>);

fn explanation(trace: &str, properties: &str) -> Value {
    verify(trace, properties, "--format json").exits(1).json()["results"][0]["counterexamples"][0]["explanation"].take()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

/// The cited line of `STORY` has the atom, and covers the time.
fn replay(fact: &Value) {
    let line = STORY.lines().nth(fact["line"].as_u64().unwrap() as usize - 1).unwrap();
    let (span, atom) = line.split_once(' ').unwrap();
    let number = |text: &str| text.parse::<u32>().unwrap();
    let times = span.split_once("..").map_or_else(|| number(span)..number(span) + 1, |(a, b)| number(a)..number(b));
    assert!(fact["file"] == "story.trace" && fact["atom"] == atom, "{fact} is not `{line}`");
    assert!(times.contains(&number(fact["time"].as_str().unwrap())), "{fact} is outside `{line}`");
}

fn assert_cases(cases: &[Case]) {
    let mut differences = Vec::new();
    for &(formula, broken, reasons, miss) in cases {
        let found = explanation(STORY, &format!("property P: {formula}"));
        let said = items(&found["reasons"]).map(|reason| reason.as_str().unwrap()).collect::<Vec<_>>().join(" / ");
        let told = (found["broken"]["marked"].as_str().unwrap(), said.as_str(), found["nearest_miss"].as_str());
        differences.extend((told != (broken, reasons, miss)).then(|| format!("{formula}\n    {told:?}")));
        items(&found["facts"]).for_each(replay);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn an_answer_at_the_wrong_time_is_measured() {
    assert_cases(&[
        (
            "forall X. always (asks(X) => eventually[0,5] answers(X))",
            "eventually[0,5] answers(X)",
            "`answers(ann)` is never true from 1 to 6",
            Some("it is true at 9, 3 steps too late"),
        ),
        (
            "spark ->>[0,2] answers(ann)",
            "answers(ann)",
            "`answers(ann)` is never true from 11 to 13",
            Some("it is true at 9, 2 steps too early"),
        ),
        (
            "asks(ann) ->> answers(ann)",
            "answers(ann)",
            "`answers(ann)` is not true at 2",
            Some("it is true at 9, 7 steps too late"),
        ),
        (
            "always (spark => previous fire)",
            "fire",
            "`fire` is not true at 9",
            Some("it is true at 11, 2 steps too late"),
        ),
        (
            "always (spark => once[0,3] asks(ann))",
            "once[0,3] asks(ann)",
            "`asks(ann)` is never true from 7 to 10",
            Some("it is true at 1, 6 steps too early"),
        ),
        (
            "always (spark => eventually[2,3] becomes fire)",
            "eventually[2,3] becomes fire",
            "`becomes fire` is never true from 12 to 13",
            Some("it is true at 11, 1 step too early"),
        ),
    ]);
}

#[test]
fn an_effect_that_is_too_brief_is_not_called_absent() {
    assert_cases(&[
        (
            "spark ->>[0,0,1,3] fire",
            "fire",
            "`fire`, lasting 3 steps, is not true at 11",
            Some("`fire` is true at 11, but not at 13"),
        ),
        (
            "spark ->>[3,4,1,1] fire",
            "fire",
            "`fire` is never true from 14 to 15",
            Some("it is true at 12, 2 steps too early"),
        ),
        (
            "always (spark => eventually[0,2] always[0,4] fire)",
            "eventually[0,2] always[0,4] fire",
            "`always[0,4] fire` is never true from 10 to 12",
            Some("`fire` is true at 11, but not at 13"),
        ),
        (
            "always (spark => eventually[4,5] always[0,2] fire)",
            "eventually[4,5] always[0,2] fire",
            "`always[0,2] fire` is never true from 14 to 15",
            Some("`fire` is true at 12, 2 steps too early"),
        ),
    ]);
}

#[test]
fn what_never_happens_gets_its_closest_relative() {
    assert_cases(&[
        (
            "eventually answers(bob)",
            "eventually answers(bob)",
            "`answers(bob)` is never true from 0 to 19",
            Some("it is never true in this trace; at 3 there is `answers(cy)` instead"),
        ),
        (
            "eventually snow",
            "eventually snow",
            "`snow` is never true from 0 to 19",
            Some("none, as it is never true in this trace"),
        ),
        (
            "pays(who: ann, coins: 5) @ 5",
            "pays(who: ann, coins: 5)",
            "`pays(who: ann, coins: 5)` is not true at 5",
            Some("at 5 there is `pays(who: ann, coins: 4)` instead"),
        ),
    ]);
}

#[test]
fn a_missing_witness_gets_the_premises_that_held() {
    assert_cases(&[
        (
            "eventually exists X. asks(X) & rich(X) & famous(X)",
            "eventually exists X. asks(X) & rich(X) & famous(X)",
            "`exists X. asks(X) & rich(X) & famous(X)` is never true from 0 to 19",
            Some("2 of 3 premises held at 2; `famous(bob)` never did"),
        ),
        (
            "always (spark => exists X. kind(X) & rich(X))",
            "exists X. kind(X) & rich(X)",
            "nothing makes `exists X. kind(X) & rich(X)` true at 10",
            Some("none of 2 premises held; `kind(_)` did not; `rich(_)` did not"),
        ),
    ]);
}

#[test]
fn classic_ttl_speaks_only_of_its_own_times() {
    assert_cases(&[
        (
            "forall t: time, X. state(t) |= asks(X) => exists u: time. u > t & u <= t + 5 & state(u) |= answers(X)",
            "exists u: time. u > t & u <= t + 5 & state(u) |= answers(X)",
            "nothing makes `exists u: time. u > 1 & u <= 1 + 5 & state(u) |= answers(ann)` true",
            Some("2 of 3 premises held; `9 <= 1 + 5` did not, by 3"),
        ),
        (
            "forall t: time. spark @ t => exists u: time. u >= t - 3 & rich(bob) @ u",
            "exists u: time. u >= t - 3 & rich(bob) @ u",
            "nothing makes `exists u: time. u >= 10 - 3 & rich(bob) @ u` true",
            Some("1 of 2 premises held; `5 >= 10 - 3` did not, by 2"),
        ),
        ("spark @ 12", "spark", "`spark` is not true at 12", Some("it is true at 10, 2 steps too early")),
        ("spark @ 40", "spark @ 40", "the trace has no point at `40`", None),
    ]);
}

#[test]
fn computed_values_are_worked_out() {
    assert_cases(&[
        (
            "always (spark | count(X where kind(X)) <= 1 & true)",
            "(spark | count(X where kind(X)) <= 1 & true)",
            "`spark` is not true at 4 / `count(X where kind(X)) <= 1` is false: it comes to `2 <= 1`",
            Some("`spark` is true at 10, 6 steps too late"),
        ),
        (
            "sum(C for C, t: time where pays(coins: C) @ t) > 9",
            "sum(C for C, t: time where pays(coins: C) @ t) > 9",
            "`sum(C for C, t: time where pays(coins: C) @ t) > 9` is false: it comes to `4 > 9`",
            None,
        ),
        (
            "always (spark => avg(C for C where pays(coins: C)) > 9)",
            "avg(C for C where pays(coins: C)) > 9",
            "`avg(C for C where pays(coins: C)) > 9` compares with something that has no value at 10",
            None,
        ),
        (
            "forall C. always (pays(coins: C) => C * 2 > 10)",
            "C * 2 > 10",
            "`4 * 2 > 10` is false: it comes to `8 > 10`",
            None,
        ),
        (
            "rate(eventually fire) < 0.5",
            "rate(eventually fire) < 0.5",
            "`rate(eventually fire) < 0.5` is false: it comes to `1 < 0.5`",
            None,
        ),
    ]);
}

#[test]
fn connectives_blame_the_parts_that_decide() {
    assert_cases(&[
        (
            "forall X. never (kind(X) & rich(X))",
            "(kind(X) & rich(X))",
            "`kind(bob)` is true at 4 / `rich(bob)` is true at 4",
            None,
        ),
        (
            "always (kind(bob) <=> rich(bob))",
            "(kind(bob) <=> rich(bob))",
            "`kind(bob)` is not true at 0 / `rich(bob)` is true at 0",
            Some("`kind(bob)` is true at 4, 4 steps too late"),
        ),
        ("always (asks(ann) => !~open(door))", "~open(door)", "`~open(door)` is true at 1", None),
        (
            "always (asks(ann) => rich(bob) until answers(ann))",
            "rich(bob)",
            "`rich(bob)` must hold from 1 to 8, as `answers(ann)` holds at 9 / `rich(bob)` is not true at 6",
            Some("it is true at 5, 1 step too early"),
        ),
        ("forall m: trace. (never fire) @ m", "fire", "in the trace story.trace: / `fire` is true at 11", None),
    ]);
}

#[test]
fn an_aggregate_cites_what_it_counted() {
    let found = explanation(STORY, "property P: always (count(X where kind(X)) <= 1)");
    assert_eq!(items(&found["facts"]).map(|fact| &fact["atom"]).collect::<Vec<_>>(), ["kind(ann)", "kind(bob)"]);
}

#[test]
fn templates_put_it_in_the_words_of_the_story() {
    for delay in ["[0,4]", "[0,4,1,1]"] {
        let properties = format!(
            r#"narrate asks(X): "{{X}} asks"  narrate answers(X): "{{X}} is answered"
            property P: forall X. asks(X) ->>{delay} answers(X)"#
        );
        verify(STORY, &properties, "")
            .prints("“ann is answered” (`answers(ann)`) is never true from 2 to 6")
            .prints("story.trace:2, at 1: asks(ann)  “ann asks”")
            .prints("story.trace:3, at 9: answers(ann)  “ann is answered”");
    }
}

#[test]
fn a_dated_log_is_explained_in_dates() {
    let log = "time,type,who\n2024-01-01,asks,ann\n2024-01-02,rests,ann\n2024-01-06,answers,ann\n";
    let properties = "property P: forall X. always (asks(who: X) => eventually[0,1d] answers(who: X))";
    let folder = crate::support::Folder::with(&[("log.csv", log), ("props.ttl", properties)]);
    folder.run("verify log.csv props.ttl").prints("4 days too late").prints("log.csv:4, at 2024-01-06");
}

/// Every pair of operators, around atoms and under an implication.
fn generated_properties() -> String {
    let shapes = [
        "!#",
        "next #",
        "previous #",
        "becomes #",
        "eventually[1,3] #",
        "once[1,4] #",
        "always[0,2] #",
        "historically[0,3] #",
        "# until[0,6] fire",
        "rich(bob) since #",
        "# & kind(ann)",
        "# | spark",
        "# <=> ~open(door)",
        "# @ 4",
        "exists Y. kind(Y) & #",
        "forall Y. kind(Y) => #",
        "count(Y where kind(Y) & #) = 1",
    ];
    let inner = shapes.iter().flat_map(|shape| ["answers(X)", "rich(X)"].map(|atom| shape.replace('#', atom)));
    let formulas = inner.flat_map(|inner| shapes.map(|outer| outer.replace('#', &format!("({inner})"))));
    let property = |(n, formula)| format!("property P{n}: forall X. always (asks(X) | kind(X) => ({formula}))\n");
    formulas.enumerate().map(property).collect()
}

#[test]
fn generated_properties_cite_only_facts_of_the_trace() {
    let report = verify(STORY, &generated_properties(), "--format json").exits(1).json();
    let examples: Vec<_> = items(&report["results"]).flat_map(|result| items(&result["counterexamples"])).collect();
    assert!(examples.len() > 1000, "only {} counterexamples", examples.len());
    for found in examples.iter().map(|example| &example["explanation"]) {
        assert!(items(&found["reasons"]).count() > 0 && items(&found["facts"]).count() > 0, "{found:#}");
        assert!(!found["nearest_miss"].to_string().contains(" 0 steps"), "{found:#}");
        items(&found["facts"]).for_each(replay);
    }
}

#[test]
fn a_nearest_miss_says_nothing_that_the_trace_does_not() {
    let miss = |trace: &str, properties: &str| explanation(trace, properties)["nearest_miss"].to_string();
    let denied = "clock 0..5\n0..5 !likes(ann, bob)";
    let unloved = "property P: eventually ~likes(ann, cid)";
    assert!(miss(denied, unloved).contains("`!likes(ann, bob)`"));
    assert!(miss(denied, &format!("{unloved} narrate likes(A, B): \"{{A}} likes {{B}}\"")).contains("not"));

    let gaps = Folder::with(&[("l.csv", "time,type\n0,a\n3,c\n20,b\n47,x\n")]);
    gaps.ask("verify l.csv -e", "always (a & !eventually[0,5] x => b)").prints("20 steps too late");

    let premises: Vec<String> = (1..=14).map(|number| format!("p{number}(X)")).collect();
    let facts: String = premises[1..].iter().map(|premise| format!("0 {}\n", premise.replace('X', "a"))).collect();
    let told = miss(&facts, &format!("property P: exists X. {}", premises.join(" & ")));
    assert!(told.contains("11 of the first 12 premises held"), "{told}");
}
