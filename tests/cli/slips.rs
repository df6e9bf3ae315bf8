//! First attempts that hold on a log that breaks what was meant. Each is told why, and its hint leads to a property that fails.

use crate::support::{Folder, Run};
use serde_json::{Value, json};

/// Ann speaks when dead, gold is made at 3, a cursed ring is carried, and Bob's request is never answered.
const LOG: &str = r#"{"time": 1, "type": "agent", "id": "ann", "gold": 5, "alive": 1, "calm": true}
{"time": 1, "type": "agent", "id": "bob", "gold": 5, "alive": 1, "calm": true}
{"time": 1, "type": "asks", "id": "ann"}
{"time": 2, "type": "agent", "id": "ann", "gold": 5, "alive": 0, "calm": false}
{"time": 2, "type": "agent", "id": "bob", "gold": 5, "alive": 1, "calm": true}
{"time": 2, "type": "answers", "id": "ann"}
{"time": 2, "type": "says", "id": "ann", "text": "the password is swordfish", "mood": "suspicious"}
{"time": 3, "type": "agent", "id": "ann", "gold": 6, "alive": 0, "calm": true}
{"time": 3, "type": "agent", "id": "bob", "gold": 6, "alive": 1, "calm": true}
{"time": 3, "type": "asks", "id": "bob"}
{"time": 3, "type": "carries", "id": "bob", "items": [{"name": "ring", "magic": {"cursed": true}}]}
"#;

const DEFINITIONS: &str = "define total = sum(G for A, G where agent(id: A, gold: G))
sort Asker = A where asks(id: A)
define muttered = says | mutters";

fn run(formula: &str) -> Run {
    let properties = format!("property P: {formula}\n{DEFINITIONS}");
    Folder::with(&[("log.jsonl", LOG), ("p.ttl", &properties)]).run("verify log.jsonl p.ttl --format json")
}

fn told(warning: &Value) -> String {
    format!("{} {}", warning["message"].as_str().unwrap(), warning["hint"].as_str().unwrap_or_default())
}

/// The slip, the code of its one warning, words of the message and of the hint, and the property that the hint leads to.
const WARNED: &[(&str, &str, [&str; 2], &str)] = &[
    (
        "forall A. always asks(id: A) => eventually[0,0] answers(id: A)",
        "first_point",
        ["`always` covers only `asks(id: A)`", "`always (a => b)`"],
        "forall A. always (asks(id: A) => eventually[0,0] answers(id: A))",
    ),
    ("never mutterd", "unknown_atom", ["no trace has `mutterd`", "`muttered`"], "never muttered"),
    ("never agent(alive: false)", "wrong_kind", ["`alive` holds numbers", "0 for false"], "never agent(alive: 0)"),
    (
        "forall T. never (says(text: T) & contains(lower(T), 'Password'))",
        "wrong_kind",
        ["`lower` gives no capitals", "lower case"],
        "forall T. never (says(text: T) & contains(lower(T), 'password'))",
    ),
    (
        "forall T. never (says(text: T) & matches(lower(T), 'Pass.ord'))",
        "wrong_kind",
        ["`lower` gives no capitals", "lower case"],
        "forall T. never (says(text: T) & matches(lower(T), 'pass.ord'))",
    ),
    (
        "forall T. never (says(text: T) & capture(T, 'Password is (.+)') != '')",
        "unknown_value",
        ["one has \"password is swordfish\"", "`(?i)`"],
        "forall T. never (says(text: T) & capture(T, '(?i)Password is (.+)') != '')",
    ),
    (
        "never (total > latest(total))",
        "always_true",
        ["`latest` includes the current point", "`before(latest(total))`"],
        "never (total > before(latest(total)))",
    ),
    ("never agent(calm: 0)", "wrong_kind", ["`calm` holds truth values", "`false`"], "never agent(calm: false)"),
    (
        "forall L. never (agent(alive: L) & L = false)",
        "wrong_kind",
        ["`alive` holds numbers", "0 for false"],
        "forall L. never (agent(alive: L) & L = 0)",
    ),
    (
        "forall T. never (says(text: T) & 'password' in T)",
        "wrong_kind",
        ["`text` holds texts", "contains(TEXT, PART)"],
        "forall T. never (says(text: T) & contains(T, 'password'))",
    ),
    (
        "forall L. never (carries(items: L) & row(nmae: ring) in L)",
        "unknown_field",
        ["`nmae`", "did you mean `name`?"],
        "forall L. never (carries(items: L) & row(name: ring) in L)",
    ),
    (
        "forall L. never (carries(items: L) & row(cursed: true) in L)",
        "unknown_field",
        ["`cursed`", "did you mean `magic.cursed`?"],
        "forall L. never (carries(items: L) & row(magic.cursed: true) in L)",
    ),
    (
        "forall G, N. never (agent(gold: G) & N = flor(G / 2) & N > 2)",
        "unknown_function",
        ["`flor(...)` is no function", "did you mean `floor`?"],
        "forall G, N. never (agent(gold: G) & N = floor(G / 2) & N > 2)",
    ),
    (
        "never says(mood: 'suspicous')",
        "unknown_value",
        ["\"suspicous\"", "did you mean \"suspicious\"?"],
        "never says(mood: 'suspicious')",
    ),
    (
        "forall T. never (says(text: T) & contains(T, 'The Password'))",
        "unknown_value",
        ["one has \"the password\"", "`contains(lower(TEXT), \"the password\")`"],
        "forall T. never (says(text: T) & contains(lower(T), 'the password'))",
    ),
    (
        "never says(text: '*sword*')",
        "unknown_value",
        ["a `*` stands only for itself", "`contains(T, PART)`"],
        "forall T. never (says(text: T) & contains(T, 'sword'))",
    ),
    (
        "always (total = total @ first)",
        "at_covers_comparison",
        ["`@ first` covers all", "`(total @ first)`"],
        "always (total = (total @ first))",
    ),
    (
        "never forall A. agent(id: A, alive: 0) & says(id: A)",
        "forall_under_never",
        ["`forall A`", "write `exists` in the place of `forall`"],
        "never exists A. agent(id: A, alive: 0) & says(id: A)",
    ),
    (
        "always exists A. asks(id: A) => eventually answers(id: A)",
        "weak_implication",
        ["`exists A` covers this `=>`", "write `forall` in the place of `exists`"],
        "always forall A. asks(id: A) => eventually answers(id: A)",
    ),
    (
        "eventually (asks(id: bob) => answers(id: bob))",
        "weak_implication",
        ["`eventually` covers this `=>`", "`always (a => eventually b)`"],
        "always (asks(id: bob) => eventually answers(id: bob))",
    ),
    ("never not(answers)", "unknown_atom", ["`not(...)` is an atom", "`!p`"], "never !answers"),
    ("never and(says, answers)", "unknown_atom", ["`and(...)` is an atom", "`p & q`"], "never (says & answers)"),
    ("rate(eventually says) <= 80", "rate_range", ["compared with 80", "`80%`"], "rate(eventually says) <= 80%"),
    (
        "always (sum(G for G where agent(gold: G)) <= 10)",
        "merged_values",
        ["lines 1 and 2", "bind a field that tells the records apart"],
        "always (sum(G for K, G where agent(id: K, gold: G)) <= 10)",
    ),
    (
        "always (asks => eventually asks)",
        "always_true",
        ["cannot be broken", "`eventually[1,*]`"],
        "always (asks => eventually[1,*] asks) & always (says => eventually[1,*] says)",
    ),
];

#[test]
fn a_slip_that_holds_is_warned_of_and_its_hint_leads_to_the_failure() {
    for (slip, code, words, meant) in WARNED {
        let report = run(slip).exits(0).json();
        let [warning] = &report["warnings"].as_array().unwrap()[..] else { panic!("{slip}: {}", report["warnings"]) };
        assert_eq!(warning["code"], *code, "{slip}");
        assert!(words.iter().all(|words| told(warning).contains(words)), "{slip}: {warning}");
        assert_eq!(run(meant).exits(1).json()["warnings"], json!([]), "{meant}");
    }
}

#[test]
fn a_warning_is_silenced_by_its_code_for_one_property() {
    for (slip, code, ..) in WARNED {
        assert_eq!(run(&format!("{slip}\nallow {code} for P")).json()["warnings"], json!([]), "{slip}");
        let with_other = run(&format!("{slip}\nproperty Q: {slip}\nallow {code} for P"));
        let lines: Vec<Value> =
            with_other.column("warnings", "place").as_array().unwrap().iter().map(|at| at["line"].clone()).collect();
        assert_eq!(lines, [2], "{slip}");
        assert_eq!(run(&format!("{slip}\nallow no_dates for P")).column("warnings", "code"), json!([code]), "{slip}");
    }
}

#[test]
fn the_hint_of_an_error_leads_to_the_property_that_was_meant() {
    for (slip, hint, meant) in [
        ("count(asks) <= 1", "`count(t: time where asks @ t)`", "count(t: time where asks @ t) <= 1"),
        ("always (says => eventualy dies)", "`eventually`", "always (says => eventually dies)"),
        ("never says // hush", "`#`", "never says # hush"),
        (
            "forall T. never (says(text: T) & T contains 'sword')",
            "contains(T, 'sword')",
            "forall T. never (says(text: T) & contains(T, 'sword'))",
        ),
        (
            "never (agent(id: A, alive: 0) & says(id: A))",
            "`forall A.` at the very start of the formula, or directly after `never` with `exists A.`",
            "forall A. never (agent(id: A, alive: 0) & says(id: A))",
        ),
        (
            "always (sum(gold) <= 10)",
            "sum(V for K, V where row(ID: K, gold: V))",
            "always (sum(V for K, V where row(id: K, gold: V)) <= 10)",
        ),
    ] {
        run(slip).exits(2).complains(hint);
        assert_eq!(run(meant).exits(1).json()["warnings"], json!([]), "{meant}");
    }
}

#[test]
fn what_only_resembles_a_slip_draws_no_warning() {
    for formula in [
        "never says(mood: 'cheerful')",
        "never says(id: 'anne')",
        "(always says) => eventually carries",
        "always says => always carries",
        "always (muttered => says)",
        "never agent(alive: 2)",
        "never forall A: Asker. says(id: A)",
        "always ((exists A. says(id: A)) => answers)",
        "always (count(G where agent(gold: G)) = 1)",
        "always (max(G for G where agent(gold: G)) < 7)",
        "(total = 10) @ first",
        "rate(eventually says) >= 1",
        "forall A, B: Asker. never (says(id: A) & carries(id: B))",
    ] {
        assert_eq!(run(formula).exits(0).json()["warnings"], json!([]), "{formula}");
    }
}

#[test]
fn the_extremes_of_texts_are_warned_of_as_their_sum_is() {
    for aggregate in ["sum", "min", "max"] {
        let run = run(&format!("never ({aggregate}(M for M where says(mood: M)) > 3)"));
        assert_eq!(run.column("warnings", "code"), json!(["wrong_kind"]), "{aggregate}");
    }
}

#[test]
fn a_sort_that_was_meant_for_both_variables_is_warned_of() {
    let run = |binders: &str| {
        let properties = format!("sort Girl = {{ann, bo}}\nproperty P: exists {binders}. eventually likes(X, Y)");
        Folder::story("0 likes(al, ann)\n1 likes(bo, al)", &properties).run("verify story.trace props.ttl")
    };
    run("X, Y: Girl").exits(0).prints("`X` has no sort").prints("write `X: Girl`").prints("[last_sort]");
    for (binders, status) in [("X: Girl, Y: Girl", 1), ("Y: Girl, X", 0)] {
        assert!(!run(binders).exits(status).stdout.contains("warning"), "{binders}");
    }
}

#[test]
fn a_count_that_is_meant_to_find_repeated_records_is_warned_of() {
    let run = |properties: &str| {
        Folder::with(&[("a.csv", "Step,id,e\n0,1,5\n0,1,5\n0,2,5\n"), ("p.ttl", properties)]).run("verify a.csv p.ttl")
    };
    run("property P: forall A. always (count(E where row(id: A, e: E)) <= 1)").exits(0).prints("[merged_values]");
    run("read (each_record: true)\nproperty P: forall A, S. count(t: time where row(id: A, Step: S) @ t) <= 1")
        .exits(1);
}

#[test]
fn the_hint_for_an_unrestricted_variable_speaks_of_its_own_atom() {
    run("forall A. eventually says(id: A)").prints("`says(id: A)` would leave out those for which this is never true");
}

#[test]
fn a_nan_does_not_slip_through_a_range_check() {
    let range = "property P: forall H. always (row(hp: H) => 0 <= H <= 10)";
    let logs = [
        ("log.csv", "t,id,hp\n1,ann,5\n2,ann,NaN\n"),
        ("log.jsonl", "{\"t\": 1, \"id\": \"ann\", \"hp\": 5}\n{\"t\": 2, \"id\": \"ann\", \"hp\": NaN}\n"),
        ("log.json", r#"[{"t": 1, "id": "ann", "hp": 5}, {"t": 2, "id": "ann", "hp": NaN}]"#),
    ];
    for (name, log) in logs {
        let run = |log: &str, properties: &str| {
            Folder::with(&[(name, log), ("p.ttl", properties)]).run(&format!("verify {name} p.ttl --deny warnings"))
        };
        run(log, range).exits(1).prints("a test of `hp` passes over");
        run(log, "property P: forall A. always (row(id: A) => row(id: A, hp: _))").exits(1).prints("FAILS");
        run(log, &format!("read (none: \"NaN\") {range}")).exits(0);
        run(&log.replace("NaN", "null"), range).exits(0);
    }
}

#[test]
fn a_name_is_warned_of_where_the_field_that_has_the_names_was_not_recognised() {
    let folder = Folder::with(&[
        ("a.csv", "time,record_type\n1,service\n2,rejection\n"),
        ("p.ttl", "property P: never rejection"),
    ]);
    folder.run("verify a.csv p.ttl").exits(0).prints("`read (type: record_type)`");
    folder.run("verify a.csv p.ttl --type record_type").exits(1);
}

#[test]
fn a_field_that_had_the_noise_of_the_stamps_is_warned_of_until_it_is_read_as_a_time() {
    let log = "time,type,exit\n0.1,a,0.30000000000000004\n0.30000000000000004,b,0.4\n";
    for formula in ["never (b(time: X) & once a(exit: X))", "never (b & once a(exit: X) & X = now)"] {
        let run = |read: &str| {
            let properties = format!("{read}\nproperty P: forall X. {formula}");
            Folder::with(&[("n.csv", log), ("p.ttl", &properties)]).run("verify n.csv p.ttl --format json")
        };
        assert!(told(&run("").exits(0).json()["warnings"][0]).contains("`read (times: [exit])`"), "{formula}");
        assert_eq!(run("read (times: [exit])").exits(1).json()["warnings"], json!([]), "{formula}");
    }
}

#[test]
fn a_pattern_from_the_trace_that_is_no_regular_expression_is_warned_of() {
    let traces = [
        ("l.csv", "time,type,text,pattern\n1,says,a(b,PATTERN\n"),
        ("s.trace", "1 says(text: \"a(b\", pattern: \"PATTERN\")\n"),
    ];
    for test in ["matches(T, P)", "capture(T, P) != ''", "matches(T, lower(P))"] {
        for (name, trace) in traces {
            let run = |pattern: &str| {
                let properties = format!("property Clean: forall T, P. never (says(text: T, pattern: P) & {test})");
                Folder::with(&[(name, &trace.replace("PATTERN", pattern)), ("p.ttl", &properties)])
                    .run(&format!("verify {name} p.ttl --format json"))
            };
            let warning = told(&run("A(").exits(0).json()["warnings"][0]).to_lowercase();
            assert!(warning.contains("\"a(\" as a regular expression"), "{test} on {name}: {warning}");
            assert_eq!(run("a.").exits(1).json()["warnings"], json!([]), "{test} on {name}");
        }
    }
}
