//! Definitions, references, renaming and the outline.

use crate::client::{Client, edited, marked};
use serde_json::Value;
use std::collections::BTreeMap;

/// The new text of each file that changes, or the reason why none does.
fn rename(client: &mut Client, file: &str, text: &str, name: &str) -> Result<BTreeMap<String, String>, String> {
    let mut params = client.open(file, text);
    params["newName"] = name.into();
    let edit = client.request("textDocument/rename", params).map_err(|(_, message)| message)?;
    let changes = edit["changes"].as_object().unwrap().iter().map(|(uri, edits)| (client.name(uri), edits));
    Ok(changes.map(|(name, edits)| (name.clone(), edited(&client.text(&name), edits))).collect())
}

#[test]
fn a_rename_changes_the_uses_of_a_name_and_not_its_namesakes() {
    let mut client = Client::with(&[]);
    // `%` stands where the name is meant, and `old` where the same word means something else.
    for text in [
        "property §%: always p(old, old: 1, old > 2)\nproperty Q: % & applies(%) & rate(% given %) > 0 & 'old'\nallow first_point for %\ninterlevel Q <= %",
        "const §% = 2\nproperty P: always[0,%] p(a: %, old > %, % < old < 9, b: old(1)) & forall old. q(old)\nread (time: old, step: %)",
        "define §%(X) = p(X)\nproperty P: always (%(1) & q(old(1)) & duration(%(2)) > 1 & if(%(3), 1, 2) = 1)",
        "define §%(X) = X + 1\nproperty P: always q(%(1), old(1, 2), old)",
        "sort §% = {old}\nconst old = 1\nproperty P: forall X: %. always (X in % & p(a in %, b: old))",
        "property P: (forall §%, Y > %. p(%) & exists old. q(old)) & count(old where p(old)) > 0",
        "define f(%) = sum(% * W for W where p(§%, W))\ndefine g(old) = q(old)",
        "rule §%: p ->> q(old)\nrule %: q ->> r\ngiven old: p\ngroup G = %",
        "persist Kept: forall §%. p(%) unless q(%)\naction A: forall old. does(old, go) ->> p(old) for q(old)",
        "narrate orders(§%, pie): \"{%} eats, {{old}}\"",
    ] {
        let renamed = rename(&mut client, "props.ttl", &text.replace('%', "old"), "fresh").unwrap();
        assert_eq!(renamed["props.ttl"], text.replace('§', "").replace('%', "fresh"));
    }
}

const FILES: [(&str, &str); 4] = [
    ("shared/cast.ttl", "sort Guest = {ann}"),
    ("props.ttl", "import \"shared/cast.ttl\"\nimport \"laws.ttl\"\nproperty P: forall G: Guest. always p(G)"),
    ("laws.ttl", "# 🍺\nproperty L \"🍺\": forall G: Guest. never q(G)"),
    ("other/props.ttl", "sort Guest = {bob}\nproperty P: forall G: Guest. always p(G)"),
];

#[test]
fn names_are_followed_to_the_files_that_import_and_that_are_imported() {
    let mut client = Client::with(&FILES);
    client.write("deep/model.ttl", "import \"../shared/cast.ttl\"\ngiven forall G: Guest. p(G)");
    let laws = FILES[2].1.replace("Guest", "Gu§est");
    let mut places = |method: &str, file: &str, text: &str| -> Vec<String> {
        let params = client.open(file, text);
        let found = client.request(method, params).unwrap();
        let place = |place: &Value| {
            let name = client.name(place["uri"].as_str().unwrap());
            format!("{name} {}", marked(&client.text(&name), &place["range"]))
        };
        found.as_array().unwrap().iter().map(place).collect()
    };
    assert_eq!(places("textDocument/definition", "laws.ttl", &laws), ["shared/cast.ttl Guest"]);
    assert_eq!(places("textDocument/definition", "props.ttl", &FILES[1].1.replace("laws", "la§ws")), ["laws.ttl "]);
    assert_eq!(
        places("textDocument/references", "laws.ttl", &laws),
        ["deep/model.ttl Guest", "laws.ttl Guest", "props.ttl Guest", "shared/cast.ttl Guest"]
    );
    let renamed = rename(&mut client, "laws.ttl", &laws, "Patron").unwrap();
    assert_eq!(Vec::from_iter(renamed.keys()), ["deep/model.ttl", "laws.ttl", "props.ttl", "shared/cast.ttl"]);
    assert_eq!(renamed["laws.ttl"], FILES[2].1.replace("Guest", "Patron"));
}

#[test]
fn a_rename_that_could_change_a_meaning_is_refused() {
    let mut client = Client::with(&[]);
    for (text, name, reason) in [
        ("define §a = p\nproperty P: always (a & q)", "q", "in use already"),
        ("property P: forall §X. exists Y. p(X, Y)", "Y", "in use already"),
        ("define §a = p", "always", "a meaning of its own"),
        ("define §a = p", "two words", "no plain name"),
        ("define §a = p\nproperty P: always (a &", "b", "cannot be read"),
        ("property P: always §p", "q", "that the files declare"),
    ] {
        assert!(rename(&mut client, "props.ttl", text, name).unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn the_outline_has_each_property_under_its_parent() {
    fn names(symbols: &Value) -> String {
        let one = |own: &Value| format!("{}({})", own["name"].as_str().unwrap(), names(&own["children"]));
        symbols.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }
    let text = "const K = 1\nproperty C: p &\nproperty A: p\nproperty Top: p\ngroup G = C & A\ninterlevel Top <= A & G\ngroup X = Y\ngroup Y = X";
    assert_eq!(names(&Client::with(&[]).ask("documentSymbol", text)), "K() Top(A() G(C())) X(Y())");
}
