//! Completion, hover and highlighting.

use crate::client::{Client, edited};
use serde_json::json;

/// What each choice would write.
fn offers(client: &mut Client, marked: &str) -> Vec<String> {
    let items = client.ask("completion", marked);
    items.as_array().unwrap().iter().map(|item| item["textEdit"]["newText"].as_str().unwrap().into()).collect()
}

#[test]
fn records_fields_and_values_come_from_the_sample() {
    let mut client = Client::at_the_inn();
    let mut offers =
        |rest: &str| offers(&mut client, &format!("property P \"🍺\": forall G. always ({rest}\nproperty Q: true"));
    assert_eq!(offers("ord§")[..4], ["orders", "serves", "\"bar fight\"", "G"]);
    assert_eq!(offers("serves(§"), ["time: ", "guest: ", "note: "]);
    assert_eq!(
        offers("orders(guest: G, §))")[2..],
        ["dish.name: ", "tags.0: ", "tags.1: ", "tags: ", "\"head count\": "]
    );
    assert_eq!(offers("orders(guest: §"), ["ann", "\"B2\"", "G"]);
    assert_eq!(offers("serves(guest != §"), ["ann", "G"]);
    assert_eq!(offers("orders(guest in [ann, §"), ["ann", "\"B2\"", "G"]);
    assert_eq!(offers("orders(dish.name: §"), ["\"apple pie\"", "G"]);
    assert_eq!(offers("orders(tags: §"), ["hot", "next", "G"]);
    assert_eq!(offers("row(type: §")[..2], ["orders", "serves"]);
    assert_eq!(offers("serves(guest: G).§"), ["time", "guest", "note"]);
    assert_eq!(offers("# orders(§"), [""; 0]);
}

#[test]
fn a_choice_replaces_the_word_that_is_being_typed() {
    let mut client = Client::at_the_inn();
    for (typed, label, whole) in [
        ("orders(dish.na§", "dish.name", "orders(dish.name: "),
        ("orders(head§ > 2)", "head count", "orders(\"head count\" > 2)"),
        ("orders(dish.§", "dish.name", "orders(dish.name: "),
        ("orders(dish.name: \"apple p§", "apple pie", "orders(dish.name: \"apple pie\""),
        ("orders(dish.name: \"§\")", "apple pie", "orders(dish.name: \"apple pie\")"),
        ("orders(guest: 'a§')", "ann", "orders(guest: 'ann')"),
    ] {
        let marked = format!("property P: eventually {typed}");
        let items = client.ask("completion", &marked);
        let item = items.as_array().unwrap().iter().find(|item| item["label"] == label).expect(typed);
        assert_eq!(
            edited(&marked.replace('§', ""), &json!([item["textEdit"]])),
            format!("property P: eventually {whole}")
        );
    }
}

#[test]
fn the_arguments_of_nested_terms_are_completed() {
    let trace = "0 belief(bob, dates(ann, al))\n1 belief(bo, rich(bob))\n";
    let mut client = Client::with_options(&[("story.trace", trace)], json!({"trace": "story.trace"}));
    assert_eq!(offers(&mut client, "property P: never belief(§"), ["bob", "bo"]);
    assert_eq!(offers(&mut client, "property P: never belief(_, §"), ["dates", "rich"]);
    assert_eq!(offers(&mut client, "define d(X) = belief(_, dates(X, §"), ["al", "X"]);
}

#[test]
fn the_place_decides_which_declarations_and_words_are_offered() {
    let mut client = Client::with(&[("cast.ttl", "sort Guest = {ann}\nproperty A: true\nconst Most = 3")]);
    let mut offers = |rest: &str| offers(&mut client, &format!("import \"cast.ttl\"\n{rest}"));
    assert_eq!(offers("pro§")[0], "property");
    assert_eq!(offers("property P: forall G: §")[..2], ["Guest", "time"]);
    assert_eq!(offers("interlevel A <= §"), ["A"]);
    assert_eq!(offers("allow §")[0], "first_point");
    assert_eq!(offers("read (time: t, §")[0], "file: ");
    assert_eq!(offers("property P: §")[..4], ["P", "A", "Most", "forall"]);
    assert_eq!(offers("property §"), [""; 0]);
}

#[test]
fn hover_shows_a_declaration_with_its_comment_and_explains_a_built_in() {
    let mut client = Client::at_the_inn();
    client.write("terms.ttl", "const A = 1  # not this\n# Who has ``` ordered.\ndefine hungry(G) = orders(guest: G)");
    let mut hover = |rest: &str| {
        let params = client.open("props.ttl", &format!("import \"terms.ttl\"\n{rest}"));
        client.verdicts(&params);
        client.request("textDocument/hover", params).unwrap()["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    assert_eq!(
        hover("property P: never hun§gry(_)"),
        "````tracecheck\n# Who has ``` ordered.\ndefine hungry(G) = orders(guest: G)\n````"
    );
    assert!(hover("property §P: never hungry(_)").contains("✗ fails, 2 violations\nfrom 1 to 2"));
    assert!(hover("property P: §once hungry(_)").contains("at some earlier point"));
    assert!(hover("property P: never ord§ers").contains("guest: ann, B2"));
    assert_eq!(hover("property P: never orders(guest: §once)"), "");
}

#[test]
fn a_word_is_highlighted_as_what_it_is_there() {
    let tokens = Client::with(&[]).ask("semanticTokens/full", "# 🍺\nproperty P: forall X. next a(next: X, b: next)");
    let rows: Vec<Vec<u64>> = tokens["data"]
        .as_array()
        .unwrap()
        .chunks(5)
        .map(|row| row[..4].iter().map(|n| n.as_u64().unwrap()).collect())
        .collect();
    let (keyword, comment, variable, property, field, atom) = (0, 1, 4, 7, 9, 10);
    let expected = [
        [0, 0, 4, comment],
        [1, 0, 8, keyword],
        [0, 9, 1, property],
        [0, 3, 6, keyword],
        [0, 7, 1, variable],
        [0, 3, 4, keyword],
        [0, 5, 1, atom],
        [0, 2, 4, field],
        [0, 6, 1, variable],
        [0, 3, 1, field],
    ];
    assert_eq!(rows, expected);
}
