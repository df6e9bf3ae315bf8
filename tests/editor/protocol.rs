//! Edits, cancelling, and the end of a session.

use crate::client::{Client, edited};
use serde_json::{Value, json};

#[test]
fn edits_count_utf16_units_and_stay_inside_the_text() {
    let mut client = Client::with(&[]);
    let mut params = client.open("props.ttl", "const A=\"🍺x\"\r\nconst B=2\r\n");
    let change = |[line, from, to]: [u32; 3], text: &str| json!({"range": {"start": {"line": line, "character": from}, "end": {"line": line, "character": to}}, "text": text});
    params["contentChanges"] = json!([change([0, 11, 12], "y"), change([1, 8, 99], "3"), change([7, 0, 0], "# end")]);
    client.notify("textDocument/didChange", params.clone());
    let edits = client.request("textDocument/formatting", params).unwrap();
    assert_eq!(
        edited("const A=\"🍺y\"\r\nconst B=3\r\n# end", &edits),
        "const A = \"🍺y\"\r\nconst B = 3\r\n# end\r\n"
    );
}

#[test]
fn a_slow_check_holds_nothing_up_and_can_be_cancelled() {
    let trace: String = (0..3000).map(|n| format!("0 n({n})\n")).collect();
    let mut client = Client::with_options(&[("many.trace", &trace)], json!({"trace": "many.trace"}));
    let slow = "property §P: forall A, B, C. never (n(A) & n(B) & n(C) & sin(A * B + C) > 2)";
    let params = client.open("props.ttl", slow);
    let [cancelled, outdated] = [(); 2].map(|()| client.send("textDocument/codeLens", params.clone()));
    assert!(client.request("textDocument/hover", params).unwrap().is_object());
    client.notify("$/cancelRequest", json!({"id": cancelled}));
    assert_eq!(client.response(cancelled).unwrap_err().0, -32800);

    let params = client.open("props.ttl", "property P: never n(7)");
    assert_eq!(client.response(outdated).unwrap_err().0, -32801);
    assert_eq!(client.verdicts(&params), ["P ✗ fails, 1 violation"]);
}

#[test]
fn every_request_is_answered_at_every_place_of_a_half_typed_text() {
    let mut client = Client::at_the_inn();
    let text = "import \"é\" read (time: t)\ndefine 𝒇(X) = count(Y: 1..2 where orders(dish.name: 'a\\'', X in [Y]).x) #c\r\n\
        property P \"🍺\": ∀t' [𝒇(t') ->>(0,*] ¬p]\nnarrate p(X): \"{é {X}\" }) interlevel P <= P";
    for (end, _) in text.char_indices() {
        let mut params =
            client.open("props.ttl", &format!("{}§{}", &text[..end], if end % 2 == 0 { &text[end..] } else { "" }));
        params["range"] = json!({"start": {"line": 0, "character": 0}, "end": params["position"]});
        for method in
            ["completion", "hover", "references", "documentSymbol", "formatting", "codeAction", "semanticTokens/full"]
        {
            client.request(&format!("textDocument/{method}"), params.clone()).unwrap();
        }
    }
}

#[test]
fn a_bad_request_is_an_error_and_the_status_says_whether_there_was_a_shutdown() {
    for (is_shut_down, status) in [(true, 0), (false, 1)] {
        let mut client = Client::with(&[]);
        assert_eq!(client.request("textDocument/colour", json!({})).unwrap_err().0, -32601);
        assert_eq!(client.request("textDocument/hover", json!({"position": 3})).unwrap_err().0, -32602);
        if is_shut_down {
            assert_eq!(client.request("shutdown", Value::Null), Ok(Value::Null));
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}
