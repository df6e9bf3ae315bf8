//! Errors, warnings, their fixes, and verdicts.

use crate::client::{Client, INN, edited, marked};
use serde_json::json;

#[test]
fn an_error_leaves_the_warnings_and_verdicts_of_what_does_not_depend_on_it() {
    let mut client = Client::at_the_inn();
    let text = "define broken \"🍺\" = (\nproperty Uses: never broken\nproperty Above: Uses\nproperty Unbound: never orders(guest: G)\n\
        property Calm: never 'bar fight'\nproperty Slip: never orders(gest: ann)\ninterlevel Above <= Calm";
    let params = client.open("props.ttl", text);
    let found = client.diagnostics(&params, &["syntax", "unbound", "unknown_field", "fails"]);
    let marks: Vec<&str> = found.iter().map(|one| marked(text, &one["range"])).collect();
    assert_eq!(marks, ["\"🍺\"", "G", "gest", "Calm"]);
    assert_eq!(client.verdicts(&params), ["Calm ✗ fails, 1 violation", "Slip ✓ holds"]);
}

#[test]
fn no_verdict_is_shown_where_an_error_could_change_it() {
    let mut client = Client::at_the_inn();
    for first in [
        "read (tiem: t)",
        "import \"lost.ttl\"",
        "const A = 1\nraed (time: t)",
        "const A = 1\n  defin brawl = orders",
        "define: brawl = orders",
    ] {
        let params = client.open("props.ttl", &format!("{first}\nproperty Calm: never brawl"));
        assert_eq!(client.verdicts(&params), [""; 0], "{first}");
    }
}

#[test]
fn a_file_is_read_with_the_unsaved_text_of_the_one_that_imports_it() {
    let mut client = Client::at_the_inn();
    let laws = client.open("laws.ttl", "property Calm: forall G: Guest. never brawl(G)");
    client.diagnostics(&laws, &["unknown_name"]);
    let props = client.open("props.ttl", "import \"laws.ttl\"\nsort Guest = {ann}\ndefine brawl(G) = serves(guest: G)");
    client.diagnostics(&laws, &["fails"]);

    client.open("laws.ttl", "property Calm: (");
    let found = client.diagnostics(&props, &["syntax"]);
    assert_eq!(marked(&client.text("props.ttl"), &found[0]["range"]), "\"laws.ttl\"");
    client.notify("textDocument/didClose", props.clone());
    client.diagnostics(&props, &[]);
}

#[test]
fn each_quick_fix_does_what_its_hint_says() {
    let mut client = Client::at_the_inn();
    for (wrong, title, right) in [
        ("always (orders §-> serves)", "Write `->>`", "always (orders ->> serves)"),
        ("always (orders -§-> serves)", "Write `=>`", "always (orders => serves)"),
        ("always (orders <§-> serves)", "Write `<=>`", "always (orders <=> serves)"),
        ("never (now =§== 3)", "Remove it", "never (now = 3)"),
        ("eventually[0,§Wiat] orders\nconst Wait = 3", "Write `Wait`", "eventually[0,Wait] orders\nconst Wait = 3"),
        (
            "always orders => §eventually serves",
            "Let `always` cover all that follows",
            "always (orders => eventually serves)",
        ),
        ("§alwys (orders => serves)", "Write `always`", "always (orders => serves)"),
        ("never (orders &§& serves)", "Remove it", "never (orders & serves)"),
        ("never (orders §and serves)", "Write `&`", "never (orders & serves)"),
        ("always not §orders", "Write `!`", "always !orders"),
        ("never orders §// why", "Write `#`", "never orders # why"),
        ("never orders(guest: §“ann”)", "Write `\"ann\"`", "never orders(guest: \"ann\")"),
        ("always now < §2025-03-14", "Write `\"2025-03-14\"`", "always now < \"2025-03-14\""),
        ("never orders(guest: §G)", "Write `_`", "never orders(guest: _)"),
        ("never orders(guest: §G)", "Start with `forall G.`", "forall G. never orders(guest: G)"),
        ("forall G: §tme. always G = now", "Write `time`", "forall G: time. always G = now"),
        ("always orders => §serves", "Let `always` cover all that follows", "always (orders => serves)"),
        ("§rate(never orders) <= 80", "Write `80%`", "rate(never orders) <= 80%"),
        ("never §ordres(guest: ann)", "Write `orders`", "never orders(guest: ann)"),
        ("never §bar_fight", "Write `\"bar fight\"`", "never \"bar fight\""),
        ("never orders(§dish.nmae: _)", "Write `dish.name`", "never orders(dish.name: _)"),
        ("never orders(§head_count: 3)", "Write `\"head count\"`", "never orders(\"head count\": 3)"),
        (
            "never serves(note: §'with the complements')",
            "Write `\"with the compliments\"`",
            "never serves(note: \"with the compliments\")",
        ),
        (
            "never orders(guest: §zachary)  # why",
            "Add `absent zachary`",
            "never orders(guest: zachary)  # why\nabsent zachary",
        ),
        ("§orders", "Add `allow first_point for P`", "orders\nallow first_point for P"),
    ] {
        let mut params = client.open("props.ttl", &format!("property P \"🍺\": {wrong}"));
        client.verdicts(&params);
        params["range"] = json!({"start": params["position"], "end": params["position"]});
        let actions = client.request("textDocument/codeAction", params).unwrap();
        let action = actions.as_array().unwrap().iter().find(|action| action["title"] == title);
        let edits =
            &action.unwrap_or_else(|| panic!("{wrong}: {actions:#}"))["edit"]["changes"][client.uri("props.ttl")];
        assert_eq!(edited(&client.text("props.ttl"), edits), format!("property P \"🍺\": {right}"));
    }
}

#[test]
fn the_sample_follows_the_settings_the_project_file_and_its_own_changes() {
    let mut client = Client::with(&[("inn.jsonl", INN), ("calm.trace", "0 serves")]);
    let params = client.open("props.ttl", "property Calm: never orders\nabsent orders");
    assert_eq!(client.verdicts(&params), [""; 0]);
    client.notify("workspace/didChangeConfiguration", json!({"settings": {"tracecheck": {"trace": "inn.jsonl"}}}));
    assert_eq!(client.verdicts(&params), ["Calm ✗ fails, 2 violations"]);
    for (file, text, verdict) in [
        ("tracecheck.json", r#"{"trace": "inn.jsonl", "traces": {"props.ttl": "calm.trace"}}"#, "Calm ✓ holds"),
        ("calm.trace", "0 serves\n1 orders", "Calm ✗ fails, 1 violation"),
    ] {
        client.write(file, text);
        client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
        assert_eq!(client.verdicts(&params), [verdict]);
    }
    for (project, code) in [(r#"{"trace": "lost.csv"}"#, "io"), (r#"{"sample": "inn.jsonl"}"#, "usage")] {
        client.write("tracecheck.json", project);
        client.notify("textDocument/didSave", params.clone());
        client.diagnostics(&params, &[code]);
    }
}

#[test]
fn a_change_on_the_disk_is_noticed_without_a_word_from_the_editor() {
    let mut client = Client::with(&[("calm.trace", "0 serves"), ("terms.ttl", "define brawl = fights")]);
    let params =
        client.open("props.ttl", "import \"terms.ttl\"\nproperty Calm: never brawl\nproperty Ends: never serves");
    assert_eq!(client.verdicts(&params), [""; 0]);
    for (file, text, codes) in [
        ("tracecheck.json", r#"{"trace": "calm.trace"}"#, &["fails"][..]),
        ("calm.trace", "0 serves\n1 fights", &["fails", "fails"]),
        ("terms.ttl", "define brawl = serves & fights", &["fails"]),
    ] {
        client.write(file, text);
        assert_eq!(client.diagnostics(&params, codes).len(), codes.len());
    }
}

#[test]
fn a_misspelt_statement_leaves_the_one_before_it_whole() {
    let mut client = Client::at_the_inn();
    let params = client.open("props.ttl", "const Wait = 5\nproprety Q: true\nproperty P: eventually[0,Wait] serves");
    client.diagnostics(&params, &["syntax"]);
    assert_eq!(client.verdicts(&params), ["P ✓ holds"]);
}

#[test]
fn turtle_is_left_alone() {
    let mut client = Client::with(&[]);
    let params = client.open("data.ttl", "# people\n@prefix ex: <http://example.org/> .\nex:a ex:b   ex:c .");
    client.diagnostics(&params, &[]);
    assert!(client.request("textDocument/formatting", params).unwrap().is_null());
}

#[test]
fn a_stored_project_file_still_names_its_sample() {
    let files = [
        ("tracecheck.json", include_str!("../compat/tracecheck.json")),
        ("story.trace", "0 bell"),
        ("seed-1.trace", "0 served"),
    ];
    let mut client = Client::with(&files);
    for (file, verdict) in [("story.ttl", "Rings ✓ holds"), ("words.ttl", "Rings ✗ fails, 1 violation")] {
        let params = client.open(file, "property Rings: bell @ first");
        assert_eq!(client.verdicts(&params), [verdict]);
    }
}
