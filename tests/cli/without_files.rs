//! Properties that are in no file: `check -`, and `-e`.

use crate::support::{Folder, Run};
use serde_json::json;

fn ask(folder: &Folder, arguments: &str, formulas: &[&str]) -> Run {
    Run::of(folder.command(arguments).args(formulas.iter().flat_map(|formula| ["-e", formula])))
}

#[test]
fn check_reads_standard_input_and_prints_json() {
    let folder = Folder::with(&[("cast.ttl", "sort Guest = {ann}"), ("bad.ttl", "property P: never p(X)")]);
    let text = "import \"cast.ttl\"\nproperty P: forall G: Guest. p(G)";
    folder.run_with_input("check -", text).exits(0).prints("<stdin>: 1 property, 1 warning");
    let run = folder.run_with_input("check - bad.ttl --format json", text);
    assert_eq!(run.exits(2).json()["files"], json!([{"name": "<stdin>", "properties": ["P"]}]));
    assert_eq!(
        [run.column("errors", "code"), run.column("warnings", "code")],
        [json!(["unbound"]), json!(["first_point"])]
    );
    assert_eq!((&run.json()["warnings"][0]["place"]["line"], run.stderr.as_str()), (&json!(2), ""));
    folder.run_with_input("check - --format json --deny warnings", text).exits(1);
}

#[test]
fn a_formula_is_checked_with_or_without_the_declarations_of_a_file() {
    let folder = Folder::story(
        "0 p(1)\n1 p(2)",
        "const Most = 1\ndefine large = exists N. p(N) & N > Most\nproperty Other: never p(_)",
    );
    for command in ["verify", "diagnose"] {
        ask(&folder, &format!("{command} story.trace"), &["always p(_) # why"]).exits(0);
        let run =
            ask(&folder, &format!("{command} story.trace props.ttl --format json"), &["never large", "Other | true"]);
        assert_eq!(run.exits(1).column("results", "property"), json!(["formula 1", "formula 2"]));
        assert_eq!(run.column("results", "verdict"), json!(["fails", "holds"]));
    }
    ask(&folder, "verify story.trace props.ttl --set Most=2", &["never large"]).exits(0);
    ask(&folder, "verify story.trace", &["always p(_) absent q"]).exits(2).complains("<-e>:1:13");
    ask(&folder, "verify props.ttl", &["true"]).exits(2).complains("a trace");
}

#[test]
fn the_shards_of_a_formula_merge() {
    let folder = Folder::with(&[("runs/a.trace", "0 p"), ("runs/b.trace", "0 q"), ("props.ttl", "define d = p")]);
    for shard in 1..=2 {
        ask(
            &folder,
            &format!("verify runs props.ttl --shard {shard}/2 --report json={shard}.json"),
            &["rate(always d) = 0.5"],
        );
    }
    folder.run("merge 1.json 2.json").exits(0).prints("formula 1");
}
