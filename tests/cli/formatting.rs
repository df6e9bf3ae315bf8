//! `fmt`.

use crate::support::{Folder, run_in_repository};

fn formatted(text: &str) -> String {
    Folder::with(&[]).run_with_input("fmt -", text).exits(0).stdout.clone()
}

#[test]
fn the_bundled_files_are_formatted() {
    run_in_repository("fmt --check properties python/examples").exits(0);
}

#[test]
fn the_style() {
    let long = "a_rather_long_name_of_an_atom(with_one_argument, and_another)";
    let text = format!(
        "\u{feff}\n\n# One.   \n\n\n\nconst  N=-1 # two\nsort S={{a,b}}  sort R=1 .. N+1\nread(time:t)\n\
         property P\"said\":forall X,Y:S.always(!p(X)=>once[ 0, N )q( a:Y ).n>=2)\n\
         property Q:(a->>{long})&(b->>{long})\n\
         rule R:forall X.{long}&{long} # three\n  # four\n->>[0,1]c\ndefine d=∀x:S[p(x)∧¬q]"
    );
    let expected = format!(
        "\u{feff}# One.\n\nconst N = -1  # two\nsort S = {{a, b}}\nsort R = 1..N + 1\nread (time: t)\n\
         property P \"said\":\n    forall X, Y: S. always (!p(X) => once[0,N) q(a: Y).n >= 2)\n\
         property Q:\n    (a ->> {long})\n    & (b ->> {long})\n\
         rule R:\n    forall X. {long}\n        & {long}  # three\n        # four\n        ->>[0,1] c\ndefine d = ∀x: S [p(x) ∧ ¬q]\n"
    );
    assert_eq!(formatted(&text), expected);
    assert_eq!(formatted(" \n"), "");
}

#[test]
fn brackets_nested_without_end_are_no_danger() {
    let text = format!("property P: {}p{}\n", "(".repeat(20_000), ")".repeat(20_000));
    assert_eq!(formatted(&text), text.replace(": ", ":\n    "));
}

#[test]
fn only_files_of_properties_that_can_be_read_are_rewritten() {
    let files = [
        ("a/good.ttl", "const A = 1\n"),
        ("a/loose.ttl", "const A = 1\nconst B=2"),
        ("a/rdf.ttl", "@prefix   a: <x> ."),
        ("b/broken.ttl", "const A=1\nproperty P: (p"),
    ];
    let folder = Folder::with(&files);
    assert_eq!(folder.run("fmt --check a").exits(1).stdout.replace('\\', "/"), "a/loose.ttl:2: not formatted\n");
    assert_eq!(folder.content("a/loose.ttl"), files[1].1);

    std::fs::write(folder.path("b/latin.ttl"), b"const A='\xe9'").unwrap();
    folder.run("fmt").exits(2).complains("never closed").complains("not in UTF-8").prints("loose.ttl");
    assert_eq!(folder.content("a/loose.ttl"), "const A = 1\nconst B = 2\n");
    assert_eq!([folder.content("a/rdf.ttl"), folder.content("b/broken.ttl")], [files[2].1, files[3].1]);
    folder.run("fmt --check a").exits(0);
    folder.run("fmt a/rdf.ttl").exits(2).complains("RDF Turtle");
}

#[test]
fn a_file_that_is_too_large_to_load_is_not_formatted() {
    let folder = Folder::with(&[("huge.ttl", "")]);
    std::fs::File::options().write(true).open(folder.path("huge.ttl")).unwrap().set_len((64 << 20) + 1).unwrap();
    for command in ["fmt", "check"] {
        folder.run(&format!("{command} huge.ttl")).exits(2).complains("at most 64 MB");
    }
}
