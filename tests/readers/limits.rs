//! Past a limit comes a refusal that names it, within a cap on memory and time.

use crate::support::{EVERY_X, folder, gzip};
use std::path::Path;
use std::process::Command;

/// 1 GB of address space, and 60 s of processor time. Not every Unix can cap the former.
const CAPPED: &str = r#"ulimit -v 1000000 2>/dev/null; ulimit -t 60; exec "$0" verify --threads 1 "$@""#;

fn run_in(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", CAPPED, env!("CARGO_BIN_EXE_tracecheck")]).args(arguments).current_dir(folder);
    let output = shell.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

/// Runs the binary on the first two of the files.
fn run(files: &[(&str, impl AsRef<[u8]>)], options: &[&str]) -> (Option<i32>, String) {
    run_in(folder(files).path(), &[&[files[0].0, files[1].0], options].concat())
}

#[track_caller]
fn refused((status, errors): (Option<i32>, String), cause: &str) {
    assert!(status == Some(2) && errors.contains(cause), "{cause}: {status:?} {errors:.600}");
}

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn logs_nest_only_so_deep() {
    let logs = |depth: usize| {
        [
            ("a.trace", format!("1 e(x: {})", nested("f(", "a", ")", depth)), "more than 128 deep"),
            ("a.json", format!("[{{\"x\": {}}}]", nested("[", "1", "]", depth)), "more than 100 deep"),
            ("a.jsonl", format!("{{\"x\": {}}}\n", nested("[", "1", "]", depth)), "more than 100 deep"),
            ("a.xml", format!("<l><e t='1'>{}</e></l>", nested("<x>", "1", "</x>", depth)), "more than 100 deep"),
        ]
    };
    for ((name, deep, cause), (_, allowed, _)) in logs(10_000).into_iter().zip(logs(95)) {
        refused(run(&[(name, deep.as_str()), ("p.ttl", EVERY_X)], &[]), cause);
        assert_eq!(run(&[(name, allowed.as_str()), ("p.ttl", EVERY_X)], &[]).0, Some(1), "{name}");
    }
}

#[test]
fn formulas_nest_and_expand_only_so_far() {
    let chain = |body: &str, length: usize| {
        let link = |level: usize| format!("define d{} = {}\n", level + 1, body.replace('#', &format!("d{level}")));
        format!("define d0 = p\n{}property P: always d{length}", (0..length).map(link).collect::<String>())
    };
    for (spec, cause) in [
        (format!("property P: {}", nested("!(", "p", ")", 20_000)), "more than 128 deep"),
        (format!("property P: always {}", nested("f(", "a", ")", 20_000)), "more than 128 deep"),
        (chain("next #", 1000), "more than 200 deep"),
        (chain("(next #) & (once #)", 40), "more than 2000000 parts"),
    ] {
        refused(run(&[("a.trace", "1 p"), ("p.ttl", &spec)], &[]), cause);
    }
}

#[test]
fn imports_nest_only_so_deep_and_are_read_once() {
    let imports = |depth: usize| {
        let file = |level: usize| (format!("{level}.ttl"), format!("import \"{}.ttl\"\n", level + 1).repeat(2));
        let last = (format!("{depth}.ttl"), "property P: eventually p".into());
        let files: Vec<_> =
            [("a.trace".into(), "1 p".into())].into_iter().chain((0..depth).map(file)).chain([last]).collect();
        run(&files.iter().map(|(name, text)| (name.as_str(), text)).collect::<Vec<_>>(), &[])
    };
    refused(imports(100), "imports are nested more than 64 deep");
    assert_eq!(imports(60).0, Some(0));
}

#[test]
fn a_line_is_only_so_long() {
    // The rest of the file is a hole, which reads as zero bytes and takes no room.
    let folder = folder(&[("a.trace", "1 p\n"), ("p.ttl", EVERY_X)]);
    std::fs::File::options().write(true).open(folder.path().join("a.trace")).unwrap().set_len(200 << 20).unwrap();
    refused(run_in(folder.path(), &["a.trace", "p.ttl"]), "longer than 128 MB");
}

#[test]
fn a_file_decompresses_only_so_far() {
    let log = [gzip(b"["), gzip(&[b' '; 1 << 20]).repeat(4000)].concat();
    refused(run(&[("a.json.gz", log), ("p.ttl", EVERY_X.into())], &[]), "more than 300 times its size");
}

#[test]
fn declared_entities_are_never_expanded() {
    let doubling: String = (0..40).map(|level| format!("<!ENTITY e{} '&e{level};&e{level};'>", level + 1)).collect();
    for declarations in [format!("<!ENTITY e0 'ha'>{doubling}"), "<!ENTITY e40 SYSTEM 'p.ttl'>".into()] {
        for record in ["<e t='1' x='&e40;'/>", "<e t='1'><x>&e40;</x></e>"] {
            let log = format!("<!DOCTYPE l [{declarations}]><l>{record}</l>");
            refused(run(&[("a.xml", log.as_str()), ("p.ttl", EVERY_X)], &[]), "no other is expanded");
        }
    }
}

#[test]
fn exploding_bindings_name_the_property_and_the_variable() {
    let log: String = (0..300).map(|value| format!("1 p({value})\n")).collect();
    let spec = "property Huge: forall A, B, C, D. never (p(A) & p(B) & p(C) & p(D) & A * B + C * D = -1)";
    let outcome = run(&[("a.trace", log.as_str()), ("p.ttl", spec)], &["--budget", "100000"]);
    refused(outcome.clone(), "`Huge` was not checked");
    refused(outcome, "the values of `D`");
}

#[test]
fn inheriting_costs_no_search_of_the_parent_for_each_record() {
    let records: Vec<String> = (0..60_000).map(|id| format!("\"{id}\":{{}}")).collect();
    let spec = r#"read (at: "*", inherit: x) property P: never row(x: _)"#;
    assert_eq!(run(&[("a.json", format!("{{{}}}", records.join(",")).as_str()), ("p.ttl", spec)], &[]).0, Some(0));
}
